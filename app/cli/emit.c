/* `loopscope emit` */
#include "app/cli/commands.h"
#include "ir/codegen/codegen.h"

#define MAX_VECTOR_BYTES 256

static LsExit emit(LsCli *cli, const char *target_name, int vector_bytes) {
  LsCodegenOptions options = {.vector_bytes = vector_bytes};
  if (target_name && !ls_target_parse(target_name, &options.target))
    return ls_cli_fail(cli, "--target is `c` or `cuda`, not `%s`", target_name);
  if (vector_bytes < 0 || vector_bytes > MAX_VECTOR_BYTES || (vector_bytes & (vector_bytes - 1)))
    return ls_cli_fail(cli, "--vector-bytes is a power of two up to %d, not %d", MAX_VECTOR_BYTES,
                       vector_bytes);
  LsTimeline *timeline = ls_cli_load(cli, cli->operands.items[0]);
  LsExit status = LS_EXIT_USAGE;
  int step = timeline ? ls_cli_choose_step(cli, timeline, &status) : -1;
  if (step < 0)
    return status;

  const LsSource *dumped = ls_timeline_snapshot(timeline, step)->kernel_source;
  if (dumped && !target_name) {
    ls_terminal_lines(&cli->out, 0, dumped->text);
    return ls_cli_report(cli, timeline);
  }
  const LsModule *module = ls_timeline_snapshot(timeline, step)->module;
  if (!module) {
    ls_cli_report(cli, timeline);
    ls_cli_fail(cli, "step %d is not a loop program, so it has no code", step);
    return LS_EXIT_ERRORS;
  }
  if (!target_name)
    options.target = ls_natural_target(module);
  LsGenerated generated = ls_generate(timeline->arena, module, options);
  LS_EACH (diag, generated.diagnostics)
    ls_timeline_add_diag(timeline, diag, step);
  if (generated.text)
    ls_terminal_lines(&cli->out, 0, generated.text);
  return ls_cli_report(cli, timeline);
}

LsExit ls_command_emit(LsCli *cli) {
  g_autofree char *target = NULL;
  int vector_bytes = 0;
  const GOptionEntry options[] = {
      {"target", 0, 0, G_OPTION_ARG_STRING, &target,
       "The language; by default CUDA if a loop is bound to threads", "c|cuda"},
      {"vector-bytes", 0, 0, G_OPTION_ARG_INT, &vector_bytes,
       "The widest vector in C; by default this machine's", "N"},
      G_OPTION_ENTRY_NULL,
  };
  if (!ls_cli_parse(cli, LS_OPTION_INPUT | LS_OPTION_STEP, options, 1, 1))
    return LS_EXIT_USAGE;
  return emit(cli, target, vector_bytes);
}
