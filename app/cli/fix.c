/* `loopscope fix` */
#include "ir/load/fix/fix.h"

#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "ir/core/write-file.h"
#include "render/terminal/diagnostic-text.h"

static void print_json(LsCli *cli, const LsRepaired *result) {
  cJSON *document = ls_json_new_document();
  cJSON *applied = cJSON_AddArrayToObject(document, "applied");
  LS_EACH (repair, result->repairs) {
    cJSON *item = ls_json_append_object(applied);
    ls_json_add_text(item, "code", repair.diag->code->name);
    ls_json_add_index(item, "line", ls_span_position(repair.diag->span).line);
    ls_json_add_text(item, "title", repair.fix.title);
    ls_json_add_text(item, "evidence", repair.fix.evidence);
  }
  ls_json_add_text(document, "script", result->timeline->source->text);
  LsTimeline with_remaining = *result->timeline;
  with_remaining.diagnostics = result->remaining;
  ls_json_add_diagnostics(document, &with_remaining);
  ls_json_print(&cli->out, document);
}

static void report(LsCli *cli, const LsRepaired *result) {
  LS_EACH (repair, result->repairs) {
    ls_terminal_write(&cli->err, LS_STYLE_BOLD | LS_STYLE_GREEN, "fixed", -1);
    ls_terminal_print(&cli->err, LS_STYLE_PLAIN, " %s at line %d: %s (%s)", repair.diag->code->name,
                      ls_span_position(repair.diag->span).line, repair.fix.title,
                      repair.fix.evidence);
    ls_terminal_newline(&cli->err);
  }
  LS_EACH (error, result->remaining)
    ls_terminal_diagnostic(&cli->err, result->timeline, error, TRUE);
  if (result->remaining.len > 0)
    ls_terminal_lines(&cli->err, 0, "No checked fix was found for what remains.");
  else if (result->repairs.len == 0)
    ls_terminal_lines(&cli->err, 0, "Nothing to fix.");
}

static LsExit fix(LsCli *cli, const char *output) {
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  if (!timeline)
    return LS_EXIT_USAGE;
  if (!timeline->source) {
    ls_cli_report(cli, timeline);
    return ls_cli_fail(cli, "`%s` is not a script, so it has no lines to edit", timeline->name);
  }
  LsRepaired result =
      ls_fix_all(cli->arena, timeline, &(LsLoadOptions){.trace_path = cli->trace_path});
  const LsSource *script = result.timeline->source;
  report(cli, &result);
  g_autoptr(GError) error = NULL;
  if (output && !ls_write_file(output, script->text, script->length, &error))
    return ls_cli_fail(cli, "%s", error->message);
  if (cli->json)
    print_json(cli, &result);
  else if (!output)
    g_string_append_len(cli->out.text, script->text, script->length); /* byte for byte */
  return result.remaining.len > 0 ? MAX(ls_cli_status(result.timeline), LS_EXIT_ERRORS)
                                  : LS_EXIT_OK;
}

LsExit ls_command_fix(LsCli *cli) {
  g_autofree char *output = NULL;
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       "Write the fixed script here, and not to standard output", "OUT"},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_JSON, options, 1, 1))
    return LS_EXIT_USAGE;
  return fix(cli, output);
}
