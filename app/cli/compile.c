/* `loopscope compile` */
#include "app/cli/commands.h"
#include "app/cli/compile-json.h"
#include "app/cli/compiling.h"
#include "ir/compile/debug.h"
#include "ir/core/write-file.h"
#include "ir/timeline/verifier.h"
#include "render/terminal/kernel-text.h"

typedef struct {
  GStrv sizes;
  char *function, *output;
  gboolean with_calls, lists_flags;
} Options;

/* Only the way from the input to the result: not the script's own schedule, nor tiles that lost. */
static void verify_stages(LsTimeline *timeline) {
  g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
  LsIntegers path = {0};
  for (int step = timeline->compilation->last_step; step >= timeline->compilation->first_step;
       step = timeline->steps.items[step]->parent)
    ls_list_insert(timeline->arena, &path, 0, step);
  LS_EACH (step, path)
    ls_verifier_record(verifier, step, NULL);
}

/* The compiled program stands to the input as the weakest step between them does. */
static const LsStep *weakest_step(const LsTimeline *timeline) {
  const LsCompilation *compilation = timeline->compilation;
  const LsStep *weakest = timeline->steps.items[compilation->last_step];
  for (const LsStep *step = weakest; step->index != compilation->first_step;
       step = timeline->steps.items[step->parent])
    weakest = step->verdict > weakest->verdict ? step : weakest;
  return weakest;
}

static void print_text(LsCli *cli, const LsTimeline *timeline, const Options *options,
                       LsKept kept) {
  LsArena *arena = cli->arena;
  ls_terminal_compilation(&cli->out, timeline, options->with_calls);
  if (cli->verify || kept.sources || kept.stages)
    ls_terminal_newline(&cli->out);
  const LsStep *weakest = cli->verify ? weakest_step(timeline) : NULL;
  if (weakest)
    ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, 0,
                      weakest->verdict == LS_VERDICT_PROVED
                          ? "Against the input: `proved` to give the same outputs."
                          : ls_format(arena, "Against the input: `%s` at step %d; %s.",
                                      ls_verdict_name(weakest->verdict), weakest->index,
                                      weakest->verdict_reason));
  if (kept.sources)
    ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, 0,
                      ls_format(arena, "The sources and their build are in `%s`.", kept.sources));
  if (kept.stages)
    ls_terminal_prose(&cli->out, LS_STYLE_PLAIN, 0,
                      ls_format(arena, "The stages are in `%s`.", kept.stages));
}

static void print_json(LsCli *cli, const LsTimeline *timeline, const LsFlags *flags, LsKept kept) {
  cJSON *document = ls_json_of_compilation(timeline, flags);
  if (cli->verify && timeline->compilation)
    ls_json_add_text(document, "verdict", ls_verdict_name(weakest_step(timeline)->verdict));
  if (kept.sources || kept.stages) {
    ls_json_add_text(document, "kernel_meta", kept.sources);
    ls_json_add_text(document, "stages", kept.stages);
  }
  ls_json_print(&cli->out, document);
}

/* A name that the program does not have is a slip, and the tiles would be for another size. */
static gboolean check_sizes(LsCli *cli, LsSizes given, LsSizes known) {
  LS_EACH (size, given) {
    gboolean is_known = FALSE;
    LS_EACH (other, known)
      is_known |= g_str_equal(size.name, other.name);
    if (is_known && size.value >= 1)
      continue;
    ls_cli_fail(cli, is_known ? "the size `%s` must be at least 1" : "the program has no size `%s`",
                size.name);
    return FALSE;
  }
  return TRUE;
}

static gboolean write_source(LsCli *cli, const char *path, const char *source) {
  g_autoptr(GError) error = NULL;
  if (source && ls_write_file(path, source, -1, &error))
    return TRUE;
  ls_cli_fail(cli, "%s", source ? error->message : "there is no C to write");
  return FALSE;
}

static LsExit list_flags(LsCli *cli) {
  ls_terminal_flags(&cli->out);
  return LS_EXIT_OK;
}

static LsExit compile(LsCli *cli, const Options *options) {
  if (cli->operands.len == 0)
    return ls_cli_fail(cli, "`compile` needs PATH\nTry `loopscope compile --help`.");
  LsCompileOptions request = {
      .has_step = cli->step >= 0, .step = cli->step, .function = options->function};
  if (!ls_cli_read_sizes(cli, options->sizes, &request.sizes) ||
      (options->output && !ls_cli_check_output(cli, options->output)))
    return LS_EXIT_USAGE;
  LsTimeline *timeline = ls_cli_open(cli, cli->operands.items[0]);
  if (!timeline || (request.has_step && !ls_cli_check_step(cli, timeline, cli->step)))
    return LS_EXIT_USAGE;
  LsFlags flags;
  gboolean is_usable = ls_cli_compile(cli, timeline, request, &flags);
  const LsCompilation *compilation = timeline->compilation;
  if (compilation)
    is_usable = check_sizes(cli, request.sizes, compilation->sizes) &&
                (!options->output || write_source(cli, options->output, compilation->source));
  if (compilation && cli->verify)
    verify_stages(timeline);
  LsKept kept = compilation && is_usable && ls_flags_get(&flags, LS_FLAG_COMPILE_DEBUG)
                    ? ls_compilation_keep(timeline)
                    : (LsKept){0};
  if (cli->json)
    print_json(cli, timeline, &flags, kept);
  else if (compilation && is_usable)
    print_text(cli, timeline, options, kept);
  if (!is_usable)
    return LS_EXIT_USAGE;
  ls_cli_flush(cli);
  return cli->json ? ls_cli_status(timeline) : ls_cli_report(cli, timeline);
}

LsExit ls_command_compile(LsCli *cli) {
  Options options = {0};
  const GOptionEntry entries[] = {
      {"size", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options.sizes,
       "Solve tiles for this value of a symbolic size", "NAME=NUMBER"},
      {"function", 0, 0, G_OPTION_ARG_STRING, &options.function,
       "The function; by default the entry", "NAME"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output, "Write the C here", "FILE.c"},
      {"schedules", 0, 0, G_OPTION_ARG_NONE, &options.with_calls,
       "List the primitives that schedule each kernel", NULL},
      {"list-flags", 0, 0, G_OPTION_ARG_NONE, &options.lists_flags,
       "List the flags and their defaults", NULL},
      G_OPTION_ENTRY_NULL,
  };
  LsExit status = LS_EXIT_USAGE;
  if (ls_cli_parse(cli, LS_OPTION_COMPILER | LS_OPTION_STEP | LS_OPTION_JSON | LS_OPTION_VERIFY,
                   entries, 0, 1)) {
    status = options.lists_flags ? list_flags(cli) : compile(cli, &options);
  }
  g_strfreev(options.sizes);
  g_free(options.function);
  g_free(options.output);
  return status;
}
