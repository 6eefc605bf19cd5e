/* `loopscope report` */
#include "render/report/report.h"
#include "app/cli/commands.h"
#include "ir/core/write-file.h"

LsExit ls_command_report(LsCli *cli) {
  g_autofree char *output = NULL;
  LsReportOptions reporting = {0};
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write this file; - is standard output",
       "OUT.html"},
      {"verify", 0, 0, G_OPTION_ARG_NONE, &reporting.verify, "Give each step its verdict", NULL},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_DIALECT, options, 1, 1))
    return LS_EXIT_USAGE;
  if (!output)
    return ls_cli_fail(cli, "name the file to write with -o, as in `-o report.html`");
  if (!ls_cli_check_output(cli, output))
    return LS_EXIT_USAGE;
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;

  reporting.loading.trace_path = cli->trace_path;
  LsReport report = ls_html_report(cli->arena, timeline, reporting);
  g_autoptr(GError) error = NULL;
  if (g_str_equal(output, "-"))
    g_string_append(cli->out.text, report.html);
  else if (!ls_write_file(output, report.html, -1, &error))
    return ls_cli_fail(cli, "%s", error->message);
  if (report.omission)
    ls_cli_fail(cli, "the report lacks graphs: %s", report.omission);
  timeline->diagnostics = report.diagnostics;
  return ls_cli_report(cli, timeline);
}
