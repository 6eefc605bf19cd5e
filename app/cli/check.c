/* `loopscope check` */
#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "ir/text/amounts.h"
#include "render/terminal/diagnostic-text.h"

static const char *counted(LsArena *arena, int count, const char *noun) {
  return count == 0 ? ls_format(arena, "no %ss", noun) : ls_counted(arena, count, noun);
}

/* ": 5 proved, 1 tested" */
static void print_verdicts(LsCli *cli, const LsTimeline *timeline) {
  const char *separator = ": ";
  for (LsVerdict verdict = LS_VERDICT_PROVED; verdict <= LS_VERDICT_DIFFERS; verdict++) {
    int count = 0;
    LS_EACH (step, timeline->steps)
      count += step->verdict == verdict;
    if (count == 0)
      continue;
    const char *name =
        verdict == LS_VERDICT_DIFFERS && count > 1 ? "differ" : ls_verdict_name(verdict);
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, "%s%d %s", separator, count, name);
    separator = ", ";
  }
}

static void print_summary(LsCli *cli, const LsTimeline *timeline) {
  int n_errors = ls_timeline_count(timeline, LS_SEVERITY_ERROR);
  int n_warnings = ls_timeline_count(timeline, LS_SEVERITY_WARNING);
  if (timeline->diagnostics.len > 0)
    ls_terminal_newline(&cli->out);
  ls_terminal_print(&cli->out, LS_STYLE_PLAIN, "%s: ", timeline->name);
  ls_terminal_write(&cli->out, LS_STYLE_BOLD | (n_errors ? LS_STYLE_RED : LS_STYLE_GREEN),
                    counted(cli->arena, n_errors, "error"), -1);
  if (n_warnings > 0)
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, ", %s",
                      counted(cli->arena, n_warnings, "warning"));
  if (timeline->steps.len > 1)
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, " in %s",
                      counted(cli->arena, timeline->steps.len - 1, "step"));
  print_verdicts(cli, timeline);
  ls_terminal_newline(&cli->out);
}

LsExit ls_command_check(LsCli *cli) {
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_DIALECT | LS_OPTION_JSON | LS_OPTION_VERIFY,
                    NULL, 1, 1))
    return LS_EXIT_USAGE;
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  ls_cli_add_fixes(cli, timeline);
  if (cli->json) {
    ls_json_print(&cli->out, ls_json_of_timeline(timeline));
  } else {
    ls_terminal_diagnostics(&cli->out, timeline);
    print_summary(cli, timeline);
  }
  return ls_cli_status(timeline);
}
