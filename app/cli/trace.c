/* `loopscope trace` */
#include "ir/timeline/trace.h"
#include "app/cli/commands.h"

LsExit ls_command_trace(LsCli *cli) {
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP | LS_OPTION_DIALECT | LS_OPTION_JSON,
                    NULL, 1, 1))
    return LS_EXIT_USAGE;
  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  int index = timeline ? ls_cli_choose_step(cli, timeline, &status) : -1;
  if (index < 0)
    return status;

  const LsStep *step = timeline->steps.items[index];
  if (!step->program && step->parent >= 0)
    return ls_cli_fail(cli, "step %d has no trace: only the calls of a `tir.Schedule` make one",
                       index);
  const char *text =
      (cli->json ? ls_trace_json : ls_trace_python)(cli->arena, step->trace, timeline->dialect);
  if (!text)
    return ls_cli_fail(
        cli,
        "this trace holds an index map or an expression, which can be printed only without --json");
  ls_terminal_lines(&cli->out, 0, text);
  return ls_cli_report(cli, timeline);
}
