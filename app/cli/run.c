/* `loopscope run` */
#include "ir/exec/run.h"
#include "app/cli/commands.h"
#include "ir/codegen/native.h"
#include "ir/exec/npy.h"
#include "render/terminal/diagnostic-text.h"

#include <errno.h>
#include <string.h>

typedef struct {
  GStrv inputs, sizes;
  char *output, *function;
  gboolean native;
  int time_limit;
} Options;

static LsExit report_excess(LsCli *cli, LsSpan span, const char *message) {
  LsDiag *diag = ls_diag_new(cli->arena, "input/too-large", span, "%s", message);
  ls_terminal_diagnostic(&cli->err, NULL, diag, FALSE);
  return LS_EXIT_USAGE;
}

static void report_error(LsCli *cli, const GError *error) {
  if (g_error_matches(error, LS_EXEC_ERROR, LS_EXEC_ERROR_TOO_LARGE))
    report_excess(cli, (LsSpan){0}, error->message);
  else
    ls_cli_fail(cli, "%s", error->message);
}

static gboolean read_inputs(LsCli *cli, GStrv texts, LsInputs *inputs) {
  for (; texts && *texts; texts++) {
    LsInput input;
    const char *path;
    g_autoptr(GError) error = NULL;
    if (!ls_cli_split_assignment(cli, "--input NAME=FILE.npy", *texts, &input.name, &path))
      return FALSE;
    input.array = ls_npy_read(cli->arena, path, &error);
    if (!input.array) {
      report_error(cli, error);
      return FALSE;
    }
    ls_list_push(cli->arena, inputs, input);
  }
  return TRUE;
}

/* NULL after a usage error. */
static LsArguments *bind_arguments(LsCli *cli, const Options *options, const LsFunc *func) {
  LsSizes sizes = {0};
  LsInputs inputs = {0};
  if (!ls_cli_read_sizes(cli, options->sizes, &sizes) ||
      !read_inputs(cli, options->inputs, &inputs))
    return NULL;
  g_autoptr(GError) error = NULL;
  LsArguments *arguments = ls_arguments_bind(cli->arena, func, inputs, sizes, &error);
  if (arguments && ls_arguments_check_given(cli->arena, func, arguments, &error))
    return arguments;
  report_error(cli, error);
  return NULL;
}

static LsExit interpret(LsCli *cli, const LsFunc *func, const LsArguments *arguments) {
  const LsTrouble *trouble =
      ls_run(cli->arena, ls_plain_new(cli->arena, func), arguments, (LsRunOptions){0});
  if (!trouble)
    return LS_EXIT_OK;
  LsSpan span = trouble->stmt ? trouble->stmt->span : (LsSpan){0};
  if (trouble->cause == LS_EXEC_ERROR_TOO_LARGE)
    return report_excess(
        cli, span, ls_format(cli->arena, "cannot run `%s`: %s", func->name, trouble->message));
  const char *place =
      span.source ? ls_format(cli->arena, "%s:%d: ", span.source->name, ls_span_position(span).line)
                  : "";
  ls_cli_fail(cli, "%scannot run `%s`: %s", place, func->name, trouble->message);
  return LS_EXIT_ERRORS;
}

static LsExit run_natively(LsCli *cli, const Options *options, const LsFunc *func,
                           LsArguments *arguments) {
  g_autoptr(GError) error = NULL;
  LsNativeOptions native = {.seconds = options->time_limit};
  if (ls_native_run(cli->arena, func, arguments, native, &error))
    return LS_EXIT_OK;
  ls_cli_fail(cli, "cannot run `%s` natively: %s", func->name, error->message);
  gboolean is_the_input = g_error_matches(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_GENERATE) ||
                          g_error_matches(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_CRASH);
  return is_the_input ? LS_EXIT_ERRORS : LS_EXIT_USAGE;
}

/* A name comes from the input, so it must not lead out of the folder, or to another's file. */
static const char *file_name(LsArena *arena, const char *name, LsStrings *taken) {
  g_autofree char *safe = g_strdelimit(g_strdup(name), "/", '_');
  for (int copy = 0;; copy++) {
    const char *file =
        copy ? ls_format(arena, "%s_%d.npy", safe, copy) : ls_format(arena, "%s.npy", safe);
    if (!ls_strings_contain(*taken, file)) {
      ls_list_push(arena, taken, file);
      return file;
    }
  }
}

static LsExit write_outputs(LsCli *cli, const char *folder, const LsArguments *arguments) {
  if (g_mkdir_with_parents(folder, 0777) != 0)
    return ls_cli_fail(cli, "cannot make the folder %s: %s", folder, g_strerror(errno));
  LsStrings taken = {0};
  LS_EACH (argument, arguments->params) {
    if (!argument.is_output)
      continue;
    g_autofree char *path =
        g_build_filename(folder, file_name(cli->arena, argument.name, &taken), NULL);
    g_autoptr(GError) error = NULL;
    if (!ls_npy_write(argument.array, path, &error))
      return ls_cli_fail(cli, "%s", error->message);
    ls_terminal_print(&cli->out, LS_STYLE_PLAIN, "%s: %s (%s)", path,
                      ls_type_name(cli->arena, ls_npy_type(argument.array->type)),
                      ls_integers_text(cli->arena, argument.array->shape));
    ls_terminal_newline(&cli->out);
  }
  return LS_EXIT_OK;
}

/* NULL after saying why there is none, and setting @status. */
static const LsFunc *choose_func(LsCli *cli, const LsTimeline *timeline, const char *name,
                                 LsExit *status) {
  int step = ls_cli_choose_step(cli, timeline, status);
  if (step < 0)
    return NULL;
  const LsModule *module = ls_timeline_snapshot(timeline, step)->module;
  const LsFunc *func = !module ? NULL
                       : name  ? ls_module_find(module, name)
                               : ls_module_entry(module);
  if (!module)
    *status = ls_cli_fail(cli, "step %d is not a loop program, so it cannot be run", step);
  else if (!func && name)
    *status = ls_cli_fail(cli, "step %d has no function `%s`", step, name);
  else if (!func)
    *status = ls_cli_fail(cli, "step %d has no function `main`; choose one with --function", step);
  return func;
}

static LsExit run(LsCli *cli, const Options *options) {
  if (!options->output)
    return ls_cli_fail(cli, "`run` needs --output DIR, the folder for the results");
  if (options->time_limit < 1)
    return ls_cli_fail(cli, "--time-limit takes a number of seconds, from 1");
  const LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  const LsFunc *func = timeline ? choose_func(cli, timeline, options->function, &status) : NULL;
  if (!func)
    return status;
  LsExit input_status = ls_cli_report(cli, timeline);
  LsArguments *arguments = bind_arguments(cli, options, func);
  if (!arguments)
    return LS_EXIT_USAGE;
  status = options->native ? run_natively(cli, options, func, arguments)
                           : interpret(cli, func, arguments);
  if (status == LS_EXIT_OK)
    status = write_outputs(cli, options->output, arguments);
  return MAX(status, input_status);
}

LsExit ls_command_run(LsCli *cli) {
  Options options = {.time_limit = LS_NATIVE_DEFAULT_SECONDS};
  const GOptionEntry entries[] = {
      {"input", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.inputs, "Give a parameter an array",
       "NAME=FILE.npy"},
      {"size", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.sizes,
       "Give a size that no input shows, or an integer parameter", "NAME=NUMBER"},
      {"output", 0, 0, G_OPTION_ARG_FILENAME, &options.output, "Write each output to DIR/NAME.npy",
       "DIR"},
      {"function", 0, 0, G_OPTION_ARG_STRING, &options.function, "Run this function of the module",
       "NAME"},
      {"native", 0, 0, G_OPTION_ARG_NONE, &options.native,
       "Build it with the C compiler, and run that", NULL},
      {"time-limit", 0, 0, G_OPTION_ARG_INT, &options.time_limit,
       "Stop a native run after this long (default " G_STRINGIFY(LS_NATIVE_DEFAULT_SECONDS) ")",
       "SECONDS"},
      G_OPTION_ENTRY_NULL,
  };
  gboolean parsed = ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, entries, 1, 1);
  LsExit status = parsed ? run(cli, &options) : LS_EXIT_USAGE;
  g_strfreev(options.inputs);
  g_strfreev(options.sizes);
  g_free(options.output);
  g_free(options.function);
  return status;
}
