/* Programs that each stress one part of the generator. The interpreter says what they compute. */
#include "ir/codegen/child.h"
#include "tests/codegen/compare.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static const char *const paths[] = {
    "fixtures/codegen/cpu_matmul.py",    "fixtures/codegen/gpu_matmul.py",
    "fixtures/codegen/sum_then_cast.py", "fixtures/kernels/allreduce.py",
    "fixtures/kernels/carried.py",       "fixtures/kernels/exchange.py",
    "fixtures/kernels/floats.py",        "fixtures/kernels/integers.py",
    "fixtures/kernels/launched.py",      "fixtures/kernels/pool.py",
    "fixtures/kernels/symbolic.py",      "fixtures/kernels/vectors.py",
    "fixtures/kernels/edges.py",
};

static void test_program(const void *path) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
  LsArena *arena = timeline->arena;
  const LsModule *module = ls_test_result(timeline);
  const LsFunc *func = ls_module_entry(module);
  const LsArguments *expected = ls_test_interpret(arena, func, 0);
  g_assert_nonnull(expected);

  LsCodegenOptions c = {.vector_bytes = 16};
  g_assert_cmpstr(ls_test_compare_steps(arena, module, c, expected), ==, NULL);
  g_assert_cmpstr(ls_test_compare_native(arena, func, c, expected), ==, NULL);
  if (ls_natural_target(module) == LS_TARGET_C)
    return;
  LsCodegenOptions cuda = {.target = LS_TARGET_CUDA}, kernels = {.emulate_kernels = TRUE};
  g_assert_cmpstr(ls_test_compare_steps(arena, module, cuda, expected), ==, NULL);
  g_assert_cmpstr(ls_test_compare_native(arena, func, kernels, expected), ==, NULL);
}

/* One module of all the programs that suit @target, so that one call of a compiler covers them. */
static const char *generate_all(LsArena *arena, LsTarget target) {
  LsFuncs funcs = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    const LsTimeline *timeline =
        ls_arena_adopt(arena, ls_test_load_file(paths[i]), (GDestroyNotify)ls_timeline_unref);
    LsFunc fields = *ls_module_entry(ls_test_result(timeline));
    fields.name = ls_format(arena, "program%d", funcs.len);
    if (target == LS_TARGET_C || ls_natural_target(ls_test_result(timeline)) == target)
      ls_list_push(arena, &funcs, ls_func_new(arena, fields));
  }
  const LsModule *module = ls_module_new(arena, (LsModule){.funcs = funcs});
  LsGenerated generated = ls_generate(arena, module, (LsCodegenOptions){.target = target});
  g_assert_nonnull(generated.text);
  return generated.text;
}

/* @command reads `source` and writes `output`, in a folder of their own. */
static void assert_compiles_quietly(LsTarget target, const char *command) {
  g_auto(GStrv) argv = g_strsplit(command, " ", -1);
  g_autofree char *compiler = g_find_program_in_path(argv[0]);
  if (!compiler) {
    g_test_skip_printf("there is no %s", argv[0]);
    return;
  }
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *folder = ls_test_folder();
  const char *source = ls_format(arena, "%s/source", folder);
  g_assert_true(g_file_set_contents(source, generate_all(arena, target), -1, NULL));
  g_autoptr(GSubprocess) child =
      ls_child_start((LsChildCommand){(const char *const *)argv, folder, -1}, NULL);
  LsChildOutcome outcome = ls_child_wait(arena, child, 240, NULL);
  g_assert_cmpstr(outcome.output, ==, "");
  g_assert_cmpint(outcome.status + outcome.signal, ==, 0);
}

static void test_c_has_no_warnings(void) {
  assert_compiles_quietly(LS_TARGET_C,
                          "cc -Wall -Wextra -Wno-psabi -fopenmp -fsyntax-only -x c source");
}

static void test_cuda_compiles(void) {
  assert_compiles_quietly(LS_TARGET_CUDA, "nvcc -arch=sm_80 -c -o output -x cu source");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
    g_autofree char *name = g_strconcat("/codegen/programs", strrchr(paths[i], '/'), NULL);
    g_test_add_data_func(name, paths[i], test_program);
  }
  g_test_add_func("/codegen/programs/c-has-no-warnings", test_c_has_no_warnings);
  g_test_add_func("/codegen/programs/cuda-compiles", test_cuda_compiles);
  return g_test_run();
}
