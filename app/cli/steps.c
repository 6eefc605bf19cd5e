/* `loopscope steps` */
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "render/terminal/step-text.h"

LsExit ls_command_steps(LsCli *cli) {
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_JSON | LS_OPTION_VERIFY, NULL, 1, 1))
    return LS_EXIT_USAGE;
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  if (cli->json) {
    ls_cli_add_fixes(cli, timeline);
    ls_json_print(&cli->out, ls_json_of_timeline(timeline));
    return ls_cli_status(timeline);
  }
  ls_terminal_steps(&cli->out, timeline);
  return ls_cli_report(cli, timeline);
}
