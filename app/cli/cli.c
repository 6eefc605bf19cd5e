#include "app/cli/cli.h"

#include "app/cli/compiling.h"
#include "app/cli/json.h"
#include "ir/load/fix/deadline.h"
#include "ir/load/fix/fix.h"
#include "ir/load/load.h"
#include "ir/timeline/lowering.h"
#include "ir/timeline/verifier.h"
#include "render/terminal/diagnostic-text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static LsTerminal open_terminal(FILE *stream) {
  LsTerminal terminal = {.text = g_string_new(NULL)};
  if (!isatty(fileno(stream)))
    return terminal;
  const char *no_colour = g_getenv("NO_COLOR");
  terminal.colour = !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  struct winsize size;
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) == 0)
    terminal.width = size.ws_col;
  return terminal;
}

static gboolean drain(LsTerminal *terminal, FILE *stream) {
  gsize length = terminal->text->len;
  gboolean written =
      fwrite(terminal->text->str, 1, length, stream) == length && fflush(stream) == 0;
  g_string_truncate(terminal->text, 0);
  return written;
}

gboolean ls_cli_flush(LsCli *cli) {
  if (!drain(&cli->out, stdout))
    ls_cli_fail(cli, "cannot write to standard output: %s", g_strerror(errno));
  drain(&cli->err, stderr);
  return !ferror(stdout);
}

LsExit ls_cli_run(const LsCliCommand *command, char **argv) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsCli cli = {.command = command,
               .argv = argv,
               .arena = arena,
               .out = open_terminal(stdout),
               .err = open_terminal(stderr),
               .step = -1};
  LsExit status = command->run(&cli);
  if (!ls_cli_flush(&cli))
    status = LS_EXIT_USAGE;
  g_string_free(cli.out.text, TRUE);
  g_string_free(cli.err.text, TRUE);
  g_free(cli.trace_path);
  g_free(cli.flags);
  g_free(cli.machine);
  return status;
}

LsExit ls_cli_fail(LsCli *cli, const char *format, ...) {
  va_list args;
  va_start(args, format);
  const char *message = ls_vformat(cli->arena, format, args);
  va_end(args);
  ls_terminal_write(&cli->err, LS_STYLE_BOLD, "loopscope: ", -1);
  ls_terminal_prose(&cli->err, LS_STYLE_PLAIN, strlen("loopscope: "), message);
  return LS_EXIT_USAGE;
}

static gboolean parse_step(const char *option, const char *value, void *data, GError **error) {
  guint64 step;
  if (!g_ascii_string_to_unsigned(value, 10, 0, G_MAXINT, &step, NULL)) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "%s takes the number of a step, from 0, not `%s`", option, value);
    return FALSE;
  }
  ((LsCli *)data)->step = step;
  return TRUE;
}

static gboolean parse_dialect(const char *option, const char *value, void *data, GError **error) {
  LsCli *cli = data;
  cli->dialect = g_str_equal(value, "tirx") ? LS_DIALECT_TIRX : LS_DIALECT_TIR;
  cli->has_dialect = cli->dialect == LS_DIALECT_TIRX || g_str_equal(value, "tir");
  if (!cli->has_dialect)
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s is `tir` or `tirx`, not `%s`",
                option, value);
  return cli->has_dialect;
}

static LsOptionEntries list_options(LsCli *cli, LsSharedOptions shared, const GOptionEntry *own) {
  const struct {
    LsSharedOptions flag;
    GOptionEntry entry;
  } options[] = {
      {LS_OPTION_STEP, {"step", 0, 0, G_OPTION_ARG_CALLBACK, parse_step, "Take step N", "N"}},
      {LS_OPTION_DIALECT,
       {"dialect", 0, 0, G_OPTION_ARG_CALLBACK, parse_dialect,
        "Print as TVM up to 0.23 does, or as it does now", "tir|tirx"}},
      {LS_OPTION_JSON, {"json", 0, 0, G_OPTION_ARG_NONE, &cli->json, "Print JSON", NULL}},
      {LS_OPTION_INPUT,
       {"trace", 0, 0, G_OPTION_ARG_FILENAME, &cli->trace_path,
        "Apply a trace, as Python or JSON, to the input", "FILE"}},
      {LS_OPTION_INPUT,
       {"lower", 0, 0, G_OPTION_ARG_NONE, &cli->lower, "Add the lowering passes as steps", NULL}},
      {LS_OPTION_INPUT,
       {"compile", 0, 0, G_OPTION_ARG_NONE, &cli->compile, "Add the stages of `compile` as steps",
        NULL}},
      {LS_OPTION_INPUT | LS_OPTION_COMPILER,
       {"flags", 0, 0, G_OPTION_ARG_FILENAME, &cli->flags,
        "Compile under these, not AUTOFUSE_DFX_FLAGS", "FLAGS"}},
      {LS_OPTION_INPUT | LS_OPTION_COMPILER,
       {"machine", 0, 0, G_OPTION_ARG_FILENAME, &cli->machine,
        "Compile for this; by default the host", "host|ascend910b3|FILE"}},
      {LS_OPTION_VERIFY,
       {"verify", 0, 0, G_OPTION_ARG_NONE, &cli->verify,
        "Check that each step keeps the program's meaning", NULL}},
  };
  LsOptionEntries entries = {0};
  for (; own && own->long_name; own++)
    ls_list_push(cli->arena, &entries, *own);
  for (gsize i = 0; i < G_N_ELEMENTS(options); i++)
    if (shared & options[i].flag)
      ls_list_push(cli->arena, &entries, options[i].entry);
  return entries;
}

static gboolean fail_usage(LsCli *cli, const char *problem) {
  ls_cli_fail(cli, "%s\nTry `%s --help`.", problem, g_get_prgname());
  return FALSE;
}

gboolean ls_cli_parse(LsCli *cli, LsSharedOptions shared, const GOptionEntry *own, int min_operands,
                      int max_operands) {
  LsOptionEntries entries = list_options(cli, shared, own);
  if (cli->listed) {
    *cli->listed = entries;
    return FALSE;
  }
  ls_list_push(cli->arena, &entries, (GOptionEntry)G_OPTION_ENTRY_NULL);
  GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, cli, NULL);
  g_option_group_add_entries(group, entries.items);
  g_autoptr(GOptionContext) context = g_option_context_new(cli->command->operands);
  g_option_context_set_summary(context, cli->command->summary);
  g_option_context_set_main_group(context, group);

  g_auto(GStrv) args = g_strdupv(cli->argv);
  g_autoptr(GError) error = NULL;
  if (!g_option_context_parse_strv(context, &args, &error))
    return fail_usage(cli, error->message);
  gboolean separated = FALSE;
  for (int i = 1; args[i]; i++) {
    if (!separated && g_str_equal(args[i], "--"))
      separated = TRUE;
    else
      ls_list_push(cli->arena, &cli->operands, ls_strdup(cli->arena, args[i]));
  }
  if (cli->operands.len < min_operands)
    return fail_usage(
        cli, ls_format(cli->arena, "`%s` needs %s", cli->command->name, cli->command->operands));
  if (cli->operands.len > max_operands)
    return fail_usage(cli, ls_format(cli->arena, "`%s` is one argument too many",
                                     cli->operands.items[max_operands]));
  return TRUE;
}

gboolean ls_cli_split_assignment(LsCli *cli, const char *usage, const char *text, const char **name,
                                 const char **value) {
  const char *sign = strchr(text, '=');
  if (!sign || sign == text || !sign[1]) {
    ls_cli_fail(cli, "`%s` does not fit %s", text, usage);
    return FALSE;
  }
  *name = ls_strndup(cli->arena, text, sign - text);
  *value = sign + 1;
  return TRUE;
}

gboolean ls_cli_read_sizes(LsCli *cli, GStrv texts, LsSizes *sizes) {
  for (; texts && *texts; texts++) {
    LsSize size;
    const char *number;
    if (!ls_cli_split_assignment(cli, "--size NAME=NUMBER", *texts, &size.name, &number))
      return FALSE;
    if (!g_ascii_string_to_signed(number, 10, G_MININT64, G_MAXINT64, &size.value, NULL)) {
      ls_cli_fail(cli, "the size `%s` must be a whole number, not `%s`", size.name, number);
      return FALSE;
    }
    ls_list_push(cli->arena, sizes, size);
  }
  return TRUE;
}

static gboolean is_same_file(const char *a, const char *b) {
  GStatBuf x, y;
  return g_stat(a, &x) == 0 && g_stat(b, &y) == 0 && S_ISREG(x.st_mode) && x.st_dev == y.st_dev &&
         x.st_ino == y.st_ino;
}

gboolean ls_cli_check_output(LsCli *cli, const char *path) {
  const char *inputs[] = {cli->operands.items[0], cli->trace_path, cli->machine};
  for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++) {
    if (inputs[i] && is_same_file(inputs[i], path)) {
      ls_cli_fail(cli, "`%s` would replace its own input, %s", cli->command->name, path);
      return FALSE;
    }
  }
  return TRUE;
}

static const char *code_of(const GError *error) {
  if (g_error_matches(error, LS_LOAD_ERROR, LS_LOAD_ERROR_EMPTY))
    return "input/empty";
  if (g_error_matches(error, LS_LOAD_ERROR, LS_LOAD_ERROR_BINARY))
    return "input/binary";
  if (g_error_matches(error, LS_LOAD_ERROR, LS_LOAD_ERROR_TOO_LARGE))
    return "input/too-large";
  return "input/unreadable";
}

LsTimeline *ls_cli_open(LsCli *cli, const char *path) {
  g_autoptr(GError) error = NULL;
  LsTimeline *timeline =
      ls_load_path(path, &(LsLoadOptions){.trace_path = cli->trace_path}, &error);
  if (timeline) {
    if (cli->has_dialect)
      timeline->dialect = cli->dialect;
    return ls_arena_adopt(cli->arena, timeline, (GDestroyNotify)ls_timeline_unref);
  }
  g_autoptr(LsTimeline) empty = ls_timeline_new(path);
  LsDiag *diag = ls_diag_new(empty->arena, code_of(error), (LsSpan){0}, "%s", error->message);
  ls_timeline_add_diag(empty, diag, -1);
  ls_terminal_diagnostic(&cli->err, NULL, diag, FALSE);
  if (cli->json)
    ls_json_print(&cli->out, ls_json_of_timeline(empty));
  return NULL;
}

LsTimeline *ls_cli_load(LsCli *cli, const char *path) {
  LsTimeline *timeline = ls_cli_open(cli, path);
  if (!timeline)
    return NULL;
  if ((cli->compile || cli->flags || cli->machine) &&
      !ls_cli_compile(cli, timeline, (LsCompileOptions){0}, NULL)) {
    if (cli->json)
      ls_json_print(&cli->out, ls_json_of_timeline(timeline));
    return NULL;
  }
  if (cli->lower)
    ls_timeline_add_lowering(timeline);
  if (cli->verify)
    ls_timeline_verify(timeline, NULL);
  return timeline;
}

/* A search replays the script many times, and the first faults are those that get mended first. */
void ls_cli_add_fixes(const LsCli *cli, LsTimeline *timeline) {
  enum {
    MAX_SEARCHES = 3,
    MAX_FIXES = 2,
    MAX_SECONDS = 4, /* for them all; `fix` is more patient */
  };
  g_autoptr(LsDeadline) deadline = ls_deadline_new(MAX_SECONDS * G_TIME_SPAN_SECOND, NULL);
  const LsLoadOptions options = {.trace_path = cli->trace_path,
                                 .cancellable = ls_deadline_cancellable(deadline)};
  LsDiags first =
      ls_list_slice(timeline->diagnostics, 0, MIN(timeline->diagnostics.len, MAX_SEARCHES));
  LS_EACH (diag, first)
    diag->fixes = ls_fixes_find(timeline->arena, timeline, diag, MAX_FIXES, &options);
}

gboolean ls_cli_check_step(LsCli *cli, const LsTimeline *timeline, int step) {
  if (step >= 0 && step < timeline->steps.len)
    return TRUE;
  if (timeline->steps.len == 0)
    ls_cli_fail(cli, "%s has no steps", timeline->name);
  else
    ls_cli_fail(cli, "%s has no step %d; its last is %d", timeline->name, step,
                timeline->steps.len - 1);
  return FALSE;
}

int ls_cli_choose_step(LsCli *cli, const LsTimeline *timeline, LsExit *status) {
  int last = ls_timeline_last_shown_step(timeline);
  if (last >= 0 && cli->step >= 0 && !ls_cli_check_step(cli, timeline, cli->step)) {
    ls_cli_report(cli, timeline);
    *status = LS_EXIT_USAGE;
    return -1;
  }
  int step = last < 0 || cli->step < 0 ? last : ls_timeline_shown_step(timeline, cli->step);
  if (step < 0) {
    *status = ls_cli_report(cli, timeline);
    if (*status == LS_EXIT_OK)
      *status = ls_cli_fail(cli, "%s holds no program", timeline->name);
  } else if (cli->step >= 0 && step != cli->step) {
    ls_cli_fail(cli, "step %d has no program of its own, so this is step %d", cli->step, step);
  }
  return step;
}

LsExit ls_cli_status(const LsTimeline *timeline) {
  LS_EACH (diag, timeline->diagnostics)
    if (diag->severity == LS_SEVERITY_ERROR && ls_diag_is(diag, "input/too-large"))
      return LS_EXIT_USAGE;
  return ls_timeline_count(timeline, LS_SEVERITY_ERROR) > 0 ? LS_EXIT_ERRORS : LS_EXIT_OK;
}

LsExit ls_cli_report(LsCli *cli, const LsTimeline *timeline) {
  ls_terminal_diagnostics(&cli->err, timeline);
  return ls_cli_status(timeline);
}
