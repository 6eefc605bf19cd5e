/* What needs a C compiler: the measured search, and the generated tiling source. */
#include "ir/codegen/native.h"
#include "ir/tiling/source.h"
#include "ir/tiling/tune.h"
#include "tests/tiling/kernels.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
  LsArena *arena;
  LsTilingProblem problem;
  const LsTilingSolution *modelled;
  const LsFunc *slow, *fast;
} Bench;

/* The model's pick gets a kernel that really is hundreds of times slower than the others. */
static LsTiledProgram build(LsArena *arena G_GNUC_UNUSED, const LsChoice *choice, void *data) {
  const Bench *bench = data;
  return (LsTiledProgram){ls_choice_equal(choice, &bench->modelled->pick.choice) ? bench->slow
                                                                                 : bench->fast};
}

static void set_up(Bench *bench, const void *data G_GNUC_UNUSED) {
  LsArena *arena = bench->arena = ls_arena_new();
  bench->problem = *ls_test_problem(arena, ls_test_machine(arena), &ls_test_add, 96, 200);
  bench->problem.build = build;
  bench->problem.build_data = bench;
  bench->modelled = ls_tiling_solve(arena, &bench->problem, LS_SOLVE_DEFAULTS, NULL);
  LsTestKernel slow = ls_test_add;
  slow.body =
      ls_format(arena, "%s  for k in range(50):\n    Y[i, j] = T.sin(Y[i, j])\n", slow.body);
  bench->slow = ls_test_kernel_func(arena, &slow);
  bench->fast = ls_test_kernel_func(arena, &ls_test_add);
}

static void tear_down(Bench *bench, const void *data G_GNUC_UNUSED) {
  ls_arena_free(bench->arena);
  g_autoptr(GDir) dir = g_dir_open(g_get_tmp_dir(), 0, NULL);
  g_assert_cmpstr(g_dir_read_name(dir), ==, NULL);
}

static LsTileCandidates shortlist(const Bench *bench, LsPgoAlgorithm algorithm, int step_max,
                                  int top_n) {
  LsTileCandidates list = ls_tiling_shortlist(bench->arena, &bench->problem, bench->modelled,
                                              (LsTuneOptions){algorithm, step_max, top_n});
  g_assert_true(ls_choice_equal(&list.items[0].choice, &bench->modelled->pick.choice));
  LS_EACH (candidate, list) {
    g_assert_cmpint(candidate.cost.fit, ==, LS_FIT_YES);
    g_assert_cmpfloat(candidate.measured_seconds, ==, 0);
  }
  return list;
}

static void test_core_select(Bench *bench, const void *data G_GNUC_UNUSED) {
  LsTileCandidates all = shortlist(bench, LS_PGO_CORE_SELECT, 16, 0);
  unsigned counts = 0;
  LS_EACH (candidate, all)
    counts |= 1u << (candidate.choice.cores - 1);
  g_assert_cmphex(counts, ==, 0xff);
  g_assert_cmpint(shortlist(bench, LS_PGO_CORE_SELECT, 16, 3).len, ==, 3);
  g_assert_cmpint(shortlist(bench, LS_PGO_CORE_SELECT, 2, 0).len, ==, all.len);
}

static void test_pruning(Bench *bench, const void *data G_GNUC_UNUSED) {
  LsTileCandidates coarse = shortlist(bench, LS_PGO_PRUNING, 16, 0);
  for (int i = 1; i < coarse.len; i++) {
    gint64 size = coarse.items[i].choice.tiles[1];
    g_assert_true(size % 16 == 0 || (size & (size - 1)) == 0 || size == 200);
    g_assert_cmpfloat(coarse.items[i].cost.cycles, <=, 2 * coarse.items[0].cost.cycles);
  }
  g_assert_cmpint(shortlist(bench, LS_PGO_PRUNING, 2, 0).len, >, 4 * coarse.len);
  g_assert_cmpint(shortlist(bench, LS_PGO_PRUNING, 1024, 0).len, <, coarse.len);
  g_assert_cmpint(shortlist(bench, LS_PGO_PRUNING, 16, 5).len, ==, 5);
  g_assert_cmpint(shortlist(bench, LS_PGO_PRUNING, 16, 1).len, ==, 1);
}

static void test_tiles_for_a_transpose(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTilingProblem *problem =
      ls_test_problem(arena, ls_test_machine(arena), &ls_test_transpose, 512, 384);
  const LsTilingSolution *modelled = ls_tiling_solve(arena, problem, LS_SOLVE_DEFAULTS, NULL);
  LsTileCandidates list = ls_tiling_shortlist(arena, problem, modelled, LS_TUNE_DEFAULTS);
  g_assert_cmpint(list.len, ==, 5);
  g_assert_cmpstr(ls_choice_text(arena, problem, &list.items[1].choice), ==, "i = 16, j = 16");
  /* A line of this machine holds 8 floats. */
  LsChoice strip = list.items[2].choice;
  g_assert_cmpint(strip.tiles[1], ==, 8);
  g_assert_cmpint(strip.tiles[0], >=, 4 * strip.tiles[1]);
}

static void test_thresholds_hold(Bench *bench, const void *data G_GNUC_UNUSED) {
  LsSolveOptions options = {.tradeoff = true, .buffer_threshold = 60, .core_threshold = 75};
  bench->modelled = ls_tiling_solve(bench->arena, &bench->problem, options, NULL);
  for (LsPgoAlgorithm algorithm = LS_PGO_CORE_SELECT; algorithm <= LS_PGO_PRUNING; algorithm++) {
    LsTileCandidates list = shortlist(bench, algorithm, 16, 0);
    g_assert_cmpint(list.len, >, 2);
    LS_EACH (candidate, list)
      g_assert_true(candidate.cost.cores >= 6 && candidate.cost.buffer_use >= 0.6);
  }
}

static void note_progress(int done, int total, void *data) {
  int *seen = data;
  g_assert_cmpint(done, ==, seen[0] + 1);
  seen[0] = done;
  seen[1] = total;
}

static void test_the_clock_decides(Bench *bench, const void *data G_GNUC_UNUSED) {
  int seen[2] = {0};
  LsTuneOptions options = {.top_n = 2, .progress = note_progress, .progress_data = seen};
  g_autoptr(GError) error = NULL;
  const LsTilingSolution *tuned =
      ls_tiling_tune(bench->arena, &bench->problem, bench->modelled, options, &error);
  g_assert_no_error(error);
  g_assert_false(ls_choice_equal(&tuned->pick.choice, &bench->modelled->pick.choice));
  g_assert_cmpfloat(tuned->pick.measured_seconds, >, 0);
  int n_timed = 0;
  LS_EACH (candidate, tuned->candidates)
    n_timed += candidate.measured_seconds > 0;
  g_assert_cmpint(n_timed, ==, 2);
  LS_EACH (candidate, bench->modelled->candidates)
    g_assert_cmpfloat(candidate.measured_seconds, ==, 0);
  g_assert_nonnull(strstr(tuned->explanation, "of 2 measured on this computer, not on small"));
  g_assert_cmpint(seen[0], >, 2);
  g_assert_cmpint(seen[0], ==, seen[1]);
}

static void cancel_now(int done G_GNUC_UNUSED, int total G_GNUC_UNUSED, void *cancellable) {
  g_cancellable_cancel(cancellable);
}

static void test_cancel(Bench *bench, const void *data G_GNUC_UNUSED) {
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  LsTuneOptions options = {
      .progress = cancel_now, .progress_data = cancellable, .cancellable = cancellable};
  g_autoptr(GError) error = NULL;
  g_assert_null(ls_tiling_tune(bench->arena, &bench->problem, bench->modelled, options, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_no_compiler(Bench *bench, const void *data G_GNUC_UNUSED) {
  g_autoptr(GError) error = NULL;
  g_assert_null(ls_tiling_tune(bench->arena, &bench->problem, bench->modelled,
                               (LsTuneOptions){.compiler = "no-such-cc"}, &error));
  g_assert_error(error, LS_NATIVE_ERROR, LS_NATIVE_ERROR_COMPILER);
  g_assert_nonnull(strstr(error->message, "there is no C compiler `no-such-cc`"));
}

static const char *run(LsArena *arena, const char *command) {
  char *out;
  int status;
  g_assert_true(g_spawn_command_line_sync(command, &out, NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
  return ls_arena_adopt(arena, out, g_free);
}

/* A program that prints the status, the cores and the tiles for the sizes that it is given. */
static const char *build_tiler(LsArena *arena, const LsTilingProblem *problem,
                               LsSolveOptions options) {
  const char *path = ls_format(arena, "%s/tiler", g_get_tmp_dir());
  const char *source = ls_format(
      arena,
      "%s#include <stdio.h>\n#include <stdlib.h>\n"
      "int main(int argc, char **argv) {\n"
      "  int64_t sizes[] = {atol(argv[1]), atol(argv[argc - 1])}, tiles[3] = {0}, cores;\n"
      "  int status = k_tiling(sizes, tiles, &cores);\n"
      "  printf(\"%%d %%d: %%d %%d %%d\", status, (int)cores, (int)tiles[0],\n"
      "         (int)tiles[1], (int)tiles[2]);\n"
      "}\n",
      ls_tiling_source(arena, problem, options, "k"));
  g_assert_true(g_file_set_contents_full(path, source, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  run(arena, ls_format(arena, "cc -std=c99 -pedantic -Wall -Werror -x c '%s' -o '%s.out' -lm", path,
                       path));
  g_remove(path);
  return ls_format(arena, "%s.out", path);
}

static void test_source_agrees_with_the_solver(void) {
  static const struct {
    const LsTestKernel *kernel;
    LsSolveOptions options;
  } cases[] = {
      {&ls_test_softmax, {LS_AXES_REORDER, 1}},
      {&ls_test_blur, {LS_HIGH_PERF, 0}},
      {&ls_test_matmul, {LS_AXES_REORDER, 0, true, 50, 75}},
  };
  static const int shapes[][2] = {{1, 1}, {12, 40}, {1000, 77}, {37, 5000}};
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsMachine *machine = ls_test_machine(arena);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const LsTestKernel *kernel = cases[i].kernel;
    const char *tiler =
        build_tiler(arena, ls_test_problem(arena, machine, kernel, 64, 64), cases[i].options);
    for (gsize k = 0; k < G_N_ELEMENTS(shapes); k++) {
      int m = shapes[k][0], n = shapes[k][1];
      const LsTilingProblem *problem = ls_test_problem(arena, machine, kernel, m, n);
      LsTileCandidate pick = ls_tiling_solve(arena, problem, cases[i].options, NULL)->pick;
      const int64_t *tiles = pick.choice.tiles;
      g_assert_cmpstr(run(arena, ls_format(arena, "'%s' %d %d", tiler, m, n)), ==,
                      ls_format(arena, "%d %d: %d %d %d", pick.cost.fit != LS_FIT_YES,
                                (int)pick.choice.cores, (int)tiles[0], (int)tiles[1],
                                (int)tiles[2]));
    }
    g_remove(tiler);
  }
}

int main(int argc, char **argv) {
  g_autofree char *scratch = g_strdup("/tmp/loopscope-test-XXXXXX");
  g_setenv("TMPDIR", g_mkdtemp(scratch), TRUE);
  g_test_init(&argc, &argv, NULL);
  g_test_add("/tune/core-select", Bench, NULL, set_up, test_core_select, tear_down);
  g_test_add("/tune/pruning", Bench, NULL, set_up, test_pruning, tear_down);
  g_test_add("/tune/thresholds", Bench, NULL, set_up, test_thresholds_hold, tear_down);
  g_test_add("/tune/measured", Bench, NULL, set_up, test_the_clock_decides, tear_down);
  g_test_add("/tune/cancel", Bench, NULL, set_up, test_cancel, tear_down);
  g_test_add("/tune/no-compiler", Bench, NULL, set_up, test_no_compiler, tear_down);
  g_test_add_func("/tune/tiles-for-a-transpose", test_tiles_for_a_transpose);
  g_test_add_func("/source/agrees", test_source_agrees_with_the_solver);
  int status = g_test_run();
  g_rmdir(scratch);
  return status;
}
