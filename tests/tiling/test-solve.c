/* The solvers: properties on random problems, and the effect of each control.
 * `-m thorough` draws fifty times as many problems. */
#include "ir/tiling/trials.h"
#include "tests/tiling/kernels.h"

#include <string.h>

static const LsSolveOptions high_perf = {LS_HIGH_PERF, .accuracy_level = 1};

static int n_draws(int quick) {
  return g_test_thorough() ? 50 * quick : quick;
}

static const LsMachine *draw_machine(LsArena *arena, GRand *random) {
  LsMachine *machine = ls_test_machine(arena);
  LsHardware *hardware = &machine->hardware;
  hardware->cores = g_rand_int_range(random, 1, 49);
  hardware->buffer_bytes = g_rand_int_range(random, 100, 400) << g_rand_int_range(random, 0, 9);
  hardware->align_bytes = 1 << g_rand_int_range(random, 0, 7);
  hardware->vector_bytes = 16 << g_rand_int_range(random, 0, 5);
  hardware->double_buffer = g_rand_boolean(random);
  hardware->vector_masks = g_rand_boolean(random);
  hardware->transfer_cycles = g_rand_int_range(random, 0, 200);
  hardware->core_cycles = g_rand_int_range(random, 0, 100);
  return machine;
}

/* It has from @least to @most tiles to choose from, or about that. */
static const LsTilingProblem *draw_problem(LsArena *arena, GRand *random, int least, int most) {
  const LsTestKernel *kernel = ls_test_kernels[g_rand_int_range(random, 0, LS_TEST_N_KERNELS)];
  int points = g_rand_int_range(random, least, most);
  int n = g_rand_int_range(random, 1, kernel == &ls_test_matmul ? 40 : 300);
  int m = MAX(1, points / (kernel == &ls_test_matmul ? n * n : n));
  return ls_test_problem(arena, draw_machine(arena, random), kernel, m, n);
}

static LsTileCandidate exhaustive_best(const LsTilingProblem *problem, LsSolveOptions options) {
  const LsHardware *hardware = &problem->machine->hardware;
  LsTileCandidate best = {.cost.fit = LS_FIT_REFUSED};
  for (gint64 point = 0;; point++) {
    LsChoice choice = {0};
    gint64 rest = point;
    for (int i = 0; i < problem->axes.len; i++) {
      choice.tiles[i] = 1 + rest % problem->axes.items[i].extent;
      rest /= problem->axes.items[i].extent;
    }
    if (rest > 0)
      return best;
    LsTileCandidate other = ls_candidate_of(problem, choice, ls_least_cores(hardware, options));
    if (ls_cost_is_better(hardware, options, &other.cost, &best.cost))
      best = other;
  }
}

static void assert_within_limits(LsArena *arena, const LsTilingProblem *problem,
                                 const LsTilingSolution *solution) {
  const LsHardware *hardware = &problem->machine->hardware;
  LsTileCandidate pick = solution->pick;
  LsChoice smallest = {{1, 1, 1}};
  if (ls_problem_estimate(arena, problem, &smallest).cost.fit == LS_FIT_YES)
    g_assert_cmpint(pick.cost.fit, ==, LS_FIT_YES);
  LsEstimate estimate = ls_problem_estimate(arena, problem, &pick.choice);
  gint64 bytes = 0;
  LS_EACH (footprint, estimate.footprints) {
    g_assert_cmpint(footprint.bytes % hardware->align_bytes, ==, 0);
    g_assert_cmpint(footprint.bytes, >=,
                    ls_shape_count(footprint.shape) * ls_type_bytes(footprint.buffer->type));
    bytes += footprint.bytes;
  }
  g_assert_cmpint(bytes, ==, pick.cost.buffer_bytes);
  g_assert_cmpint(bytes <= hardware->buffer_bytes, ==, pick.cost.fit == LS_FIT_YES);
  g_assert_cmpfloat(estimate.cost.cycles, ==, pick.cost.cycles);
  g_assert_cmpint(pick.choice.cores, >=, 1);
  g_assert_cmpint(pick.choice.cores, <=, MIN(hardware->cores, pick.cost.tiles));
  for (int i = 0; i < problem->axes.len; i++)
    g_assert_true(pick.choice.tiles[i] >= 1 &&
                  pick.choice.tiles[i] <= problem->axes.items[i].extent);
}

static LsSolveOptions draw_options(GRand *random) {
  LsSolveOptions options = {0};
  options.algorithm = g_rand_int_range(random, 0, 4) == 0 ? LS_HIGH_PERF : LS_AXES_REORDER;
  options.accuracy_level = g_rand_int_range(random, 0, 2);
  options.tradeoff = g_rand_int_range(random, 0, 4) == 0;
  options.buffer_threshold = g_rand_int_range(random, 0, 101);
  options.core_threshold = g_rand_int_range(random, 0, 101);
  return options;
}

static void test_no_solution_breaks_a_limit(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < n_draws(100); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsTilingProblem *problem = draw_problem(arena, random, 1, 1 << (4 + i % 20));
    assert_within_limits(arena, problem,
                         ls_tiling_solve(arena, problem, draw_options(random), NULL));
  }
}

/* The grid alone covers a space of up to 10,000 tiles, so these are larger. */
static void test_high_perf_is_near_exhaustive(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  for (int i = 0; i < n_draws(16); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsTilingProblem *problem = i % 4 == 0 ? draw_problem(arena, random, 1, 3000)
                                                : draw_problem(arena, random, 12000, 30000);
    LsTileCandidate best = exhaustive_best(problem, high_perf);
    const LsTilingSolution *solution = ls_tiling_solve(arena, problem, high_perf, NULL);
    g_assert_cmpint(solution->pick.cost.fit, ==, best.cost.fit);
    if (solution->pick.cost.cycles > 1.01 * best.cost.cycles)
      g_error("problem %d: %s The best is %s at %.0f", i, solution->explanation,
              ls_choice_text(arena, problem, &best.choice), best.cost.cycles);
  }
}

static void test_more_effort_never_loses(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(4);
  for (int i = 0; i < n_draws(20); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsTilingProblem *problem = draw_problem(arena, random, 1, 1 << (4 + i % 20));
    LsCost low = ls_tiling_solve(arena, problem, (LsSolveOptions){0}, NULL)->pick.cost;
    LsCost high = ls_tiling_solve(arena, problem, LS_SOLVE_DEFAULTS, NULL)->pick.cost;
    LsCost joint = ls_tiling_solve(arena, problem, (LsSolveOptions){LS_HIGH_PERF}, NULL)->pick.cost;
    const LsHardware *hardware = &problem->machine->hardware;
    g_assert_false(ls_cost_is_better(hardware, high_perf, &low, &high));
    g_assert_false(ls_cost_is_better(hardware, high_perf, &low, &joint));
  }
}

static void test_thresholds_are_met_or_neared(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(3);
  for (int i = 0; i < n_draws(30); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsTilingProblem *problem = draw_problem(arena, random, 1, 1000);
    const LsHardware *hardware = &problem->machine->hardware;
    LsSolveOptions options = draw_options(random);
    options.tradeoff = true;
    LsCost best = exhaustive_best(problem, options).cost;
    LsCost cost = ls_tiling_solve(arena, problem, options, NULL)->pick.cost;
    g_assert_cmpint(cost.cores, >=, MIN(best.cores, ls_least_cores(hardware, options)));
    g_assert_cmpint(cost.buffer_bytes, >=,
                    MIN(best.buffer_bytes, ls_least_buffer_bytes(hardware, options)));
  }
}

static const LsTilingSolution *solve(LsArena *arena, const LsTestKernel *kernel, gint64 m, gint64 n,
                                     LsSolveOptions options) {
  const LsTilingProblem *problem = ls_test_problem(arena, ls_test_machine(arena), kernel, m, n);
  const LsTilingSolution *solution = ls_tiling_solve(arena, problem, options, NULL);
  g_test_message("%s", solution->explanation);
  return solution;
}

static void assert_says(const LsTilingSolution *solution, LsTilingLimit limit, const char *words) {
  g_assert_cmpstr(ls_tiling_limit_name(solution->limit), ==, ls_tiling_limit_name(limit));
  if (!strstr(solution->explanation, words))
    g_error("no \"%s\" in: %s", words, solution->explanation);
}

static void test_algorithm(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTilingSolution *greedy = solve(arena, &ls_test_blur, 512, 512, LS_SOLVE_DEFAULTS);
  const LsTilingSolution *joint = solve(arena, &ls_test_blur, 512, 512, high_perf);
  g_assert_cmpfloat(joint->pick.cost.cycles, <, 0.95 * greedy->pick.cost.cycles);
  g_assert_cmpint(joint->candidates.len, >, 10 * greedy->candidates.len);
  g_assert_true(g_str_has_prefix(greedy->explanation, "AxesReorder picks i = "));
  g_assert_true(g_str_has_prefix(joint->explanation, "HighPerf picks i = "));
}

static void test_accuracy_level(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTilingSolution *low = solve(arena, &ls_test_add, 1000, 3000, (LsSolveOptions){0});
  const LsTilingSolution *high = solve(arena, &ls_test_add, 1000, 3000, LS_SOLVE_DEFAULTS);
  g_assert_cmpfloat(high->pick.cost.cycles, <, low->pick.cost.cycles);
  g_assert_cmpint(high->candidates.len, >, 2 * low->candidates.len);
}

static void test_buffer_threshold(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSolveOptions options = {.accuracy_level = 1, .buffer_threshold = 70};
  g_assert_cmpfloat(solve(arena, &ls_test_add, 32, 64, options)->pick.cost.buffer_use, <, 0.7);
  options.tradeoff = true;
  const LsTilingSolution *raised = solve(arena, &ls_test_add, 32, 64, options);
  g_assert_cmpfloat(raised->pick.cost.buffer_use, >=, 0.7);
  assert_says(raised, LS_LIMIT_BUFFER_THRESHOLD, "att_ub_threshold binds");
  assert_says(
      solve(arena, &ls_test_add, 4, 64, options), LS_LIMIT_BUFFER_THRESHOLD,
      "att_ub_threshold asks for 70% of the buffer, and 28% is the most that can be reached");
}

static void test_core_threshold(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSolveOptions options = {.accuracy_level = 1, .core_threshold = 100};
  g_assert_cmpint(solve(arena, &ls_test_add, 8, 16, options)->pick.cost.cores, <, 8);
  options.tradeoff = true;
  const LsTilingSolution *raised = solve(arena, &ls_test_add, 8, 16, options);
  g_assert_cmpint(raised->pick.cost.cores, ==, 8);
  assert_says(raised, LS_LIMIT_CORE_THRESHOLD, "att_corenum_threshold binds");
  assert_says(solve(arena, &ls_test_row_sum, 2, 64, options), LS_LIMIT_CORE_THRESHOLD,
              "asks for 100% of the cores, and 25% is the most that can be reached");
}

static void test_binding_limits(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  assert_says(solve(arena, &ls_test_transpose, 4096, 4096, high_perf), LS_LIMIT_BUFFER,
              "of 16 KiB");
  assert_says(solve(arena, &ls_test_add, 1, 4, high_perf), LS_LIMIT_EXTENT, "one tile holds all");
  assert_says(solve(arena, &ls_test_row_sum, 16, 256, high_perf), LS_LIMIT_CORES, "cores bind");
  const LsTilingSolution *none = solve(arena, &ls_test_softmax, 8, 4096, LS_SOLVE_DEFAULTS);
  g_assert_cmpint(none->pick.cost.fit, ==, LS_FIT_OVERFLOWS);
  assert_says(none, LS_LIMIT_BUFFER, "No tile fits the local buffer of 16 KiB");
}

static void test_survey(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsMachine *machine = ls_test_machine(arena);
  const LsTilingProblem *small = ls_test_problem(arena, machine, &ls_test_add, 3, 50);
  g_assert_cmpint(ls_tiling_survey(arena, small, 150, NULL).len, ==, 150);
  const LsTilingProblem *large = ls_test_problem(arena, machine, &ls_test_matmul, 1000, 3000);
  LsTileCandidates spread = ls_tiling_survey(arena, large, 500, NULL);
  g_assert_cmpint(spread.len, >, 250);
  g_assert_cmpint(spread.len, <=, 500);
  g_assert_cmpint(spread.items[0].cost.fit, ==, LS_FIT_YES);
  g_assert_cmpint(ls_list_last(spread).cost.fit, ==, LS_FIT_OVERFLOWS);

  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  g_cancellable_cancel(cancelled);
  g_assert_cmpint(ls_tiling_survey(arena, large, 500, cancelled).len, ==, 0);
  g_assert_null(ls_tiling_solve(arena, large, high_perf, cancelled));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_set_nonfatal_assertions();
  g_test_add_func("/solve/no-limit-is-broken", test_no_solution_breaks_a_limit);
  g_test_add_func("/solve/near-exhaustive", test_high_perf_is_near_exhaustive);
  g_test_add_func("/solve/more-effort", test_more_effort_never_loses);
  g_test_add_func("/solve/thresholds", test_thresholds_are_met_or_neared);
  g_test_add_func("/solve/algorithm", test_algorithm);
  g_test_add_func("/solve/accuracy-level", test_accuracy_level);
  g_test_add_func("/solve/buffer-threshold", test_buffer_threshold);
  g_test_add_func("/solve/core-threshold", test_core_threshold);
  g_test_add_func("/solve/binding-limits", test_binding_limits);
  g_test_add_func("/solve/survey", test_survey);
  return g_test_run();
}
