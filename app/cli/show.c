/* `loopscope show` */
#include "app/cli/commands.h"
#include "ir/text/print.h"
#include "render/terminal/diff-text.h"

static void print_module(LsCli *cli, const LsModule *module, LsDialect dialect) {
  if (cli->out.colour)
    ls_terminal_listing(&cli->out, ls_listing_of_module(cli->arena, module, dialect));
  else
    ls_terminal_lines(&cli->out, 0, ls_print_module(cli->arena, module, dialect));
}

/* The Relax functions go on where the module of kernels ends. */
static void print_relax(LsCli *cli, const LsSnapshot *snapshot) {
  if (snapshot->module)
    ls_terminal_newline(&cli->out);
  else
    ls_terminal_lines(&cli->out, 0, "@I.ir_module\nclass Module:");
  ls_terminal_lines(&cli->out, 0, snapshot->relax);
}

LsExit ls_command_show(LsCli *cli) {
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP | LS_OPTION_DIALECT, NULL, 1, 1))
    return LS_EXIT_USAGE;
  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  int step = timeline ? ls_cli_choose_step(cli, timeline, &status) : -1;
  if (step < 0)
    return status;

  const LsSnapshot *snapshot = ls_timeline_snapshot(timeline, step);
  if (snapshot->module)
    print_module(cli, snapshot->module, timeline->dialect);
  if (snapshot->relax)
    print_relax(cli, snapshot);
  else if (!snapshot->module)
    ls_terminal_lines(&cli->out, 0, snapshot->text);
  return ls_cli_report(cli, timeline);
}
