/* The splits of a user's schedule: finding them, trying other values, and what those cost. */
#include "ir/text/print.h"
#include "ir/timeline/factors.h"
#include "tests/support/support.h"
#include "tests/tiling/kernels.h"

static const LsFactors *factors_of(LsArena *arena, LsTimeline *timeline, LsSizes sizes) {
  ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
  g_assert_null(ls_test_first_error(timeline));
  return ls_factors_of_step(arena, timeline, ls_timeline_last_shown_step(timeline),
                            ls_test_machine(arena), sizes);
}

/* @edits are pairs of old and new text, and end in NULL. */
static const LsFactors *open_edited(LsArena *arena, const char *path, const char *const *edits) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(path), &text, NULL, NULL));
  g_autoptr(GString) script = g_string_new(text);
  for (; edits && *edits; edits += 2)
    g_assert_cmpint(g_string_replace(script, edits[0], edits[1], 0), >, 0);
  return factors_of(arena, ls_test_load(script->str), (LsSizes){0});
}

static const char *printed(LsArena *arena, const LsFactors *factors, LsChoice choice) {
  LsRefactored applied = ls_factors_apply(arena, factors, &choice);
  g_assert_cmpstr(applied.refusal ? applied.refusal->message : NULL, ==, NULL);
  return ls_print_module(arena, applied.module, LS_DIALECT_TIR);
}

static LsEstimate estimate(LsArena *arena, const LsFactors *factors, LsChoice choice) {
  return ls_problem_estimate(arena, factors->problem, &choice);
}

static const char *footprints_text(LsArena *arena, LsEstimate estimated) {
  LsStrings parts = {0};
  LS_EACH (footprint, estimated.footprints)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s%s%s[%s]", footprint.is_loaded ? "load " : "",
                           footprint.is_stored ? "store " : "", footprint.buffer->name,
                           ls_integers_text(arena, footprint.shape)));
  return ls_strings_join(arena, parts, " ");
}

typedef struct {
  const char *path, *current;
  LsChoice choice;
  const char *edits[7];
} Rewrite;

static const Rewrite rewrites[] = {
    {"fixtures/schedules/blur.py",
     "y_1 = 8, x_1 = 16",
     {{5, 48}},
     {"None, 8", "None, 5", "None, 16", "None, 48"}},
    {"fixtures/schedules/matmul.py", "i_1 = 8, j_1 = 16", {{8, 7}}, {"None, 16", "None, 7"}},
    {"fixtures/schedules/matmul.py", "i_1 = 8, j_1 = 16", {{1, 16}}, {"None, 8", "None, 1"}},
    {"fixtures/schedules/ragged-rows.py", "row_1 = 4", {{9}}, {"None, 4", "None, 9"}},
    {"fixtures/stages/sharpen.py", "y.inner = 8, x.inner = 16", {{3, 24}}, {"8, 16)", "3, 24)"}},
};

static void test_replay_matches_an_edited_script(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(rewrites); i++) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const LsFactors *factors = open_edited(arena, rewrites[i].path, NULL);
    g_assert_cmpstr(ls_choice_text(arena, factors->problem, &factors->current), ==,
                    rewrites[i].current);
    const LsFactors *edited = open_edited(arena, rewrites[i].path, rewrites[i].edits);
    g_assert_cmpstr(printed(arena, factors, rewrites[i].choice), ==,
                    printed(arena, edited, edited->current));
    g_assert_cmpfloat(estimate(arena, factors, rewrites[i].choice).cost.cycles, ==,
                      estimate(arena, edited, edited->current).cost.cycles);
  }
}

static void test_exact_split(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *path = "fixtures/schedules/blur.py";
  const LsFactors *factors = open_edited(arena, path, (const char *[]){"None, 8", "4, 8", NULL});
  g_assert_true(factors->factors.items[0].is_exact);
  g_assert_cmpint(factors->factors.items[0].position, ==, 1);
  LsChoice choice = {{5, 16}};
  g_assert_cmpint(ls_factors_first(factors, &choice, 0), ==, 7);
  const LsFactors *edited = open_edited(arena, path, (const char *[]){"None, 8", "7, 5", NULL});
  g_assert_cmpstr(printed(arena, factors, choice), ==, printed(arena, edited, edited->current));
}

static void test_refusal(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsFactors *factors =
      open_edited(arena, "fixtures/schedules/blur.py",
                  (const char *[]){"sch.vectorize(x_1)", "sch.split(x_1, [2, 8])", NULL});
  LsChoice choice = {{8, 24, 8}};
  LsRefactored applied = ls_factors_apply(arena, factors, &choice);
  g_assert_null(applied.module);
  g_assert_true(ls_diag_is(applied.refusal, "schedule/factors-too-small"));
  g_assert_cmpstr(ls_span_text(arena, applied.refusal->span), ==, "sch.split(x_1, [2, 8])");
  g_assert_cmpint(estimate(arena, factors, choice).cost.fit, ==, LS_FIT_REFUSED);
}

static void test_halo_and_recomputation(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsFactors *factors = open_edited(arena, "fixtures/schedules/blur.py", NULL);
  LsEstimate estimated = estimate(arena, factors, factors->current);
  g_assert_cmpstr(footprints_text(arena, estimated), ==,
                  "load image[10, 18] rows[10, 16] store smooth[8, 16]");
  g_assert_cmpfloat(estimated.cost.tiles, ==, 12);
  g_assert_cmpint(estimated.cost.cores, ==, 6);
  /* A row sum takes 6 operations, and the average 7. */
  g_assert_cmpfloat_with_epsilon(estimated.cost.recomputation,
                                 (40 * 6 + 32 * 7) / (34.0 * 6 + 32 * 7), 1e-9);
  /* Iterations that a guard skips are no recomputation. */
  g_assert_cmpfloat_with_epsilon(estimate(arena, factors, (LsChoice){{32, 20}}).cost.recomputation,
                                 1, 1e-9);
}

static void test_accumulator_stays_local(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsFactors *factors = open_edited(arena, "fixtures/schedules/matmul.py", NULL);
  LsEstimate estimated = estimate(arena, factors, factors->current);
  g_assert_cmpstr(footprints_text(arena, estimated), ==,
                  "C_local[8, 16] load A[8, 48] load B[48, 16] store C[8, 16]");
  /* A's rows stay while `j_0` runs. */
  g_assert_cmpfloat(estimated.cost.moved_bytes, ==, 4 * (64 * 48 + 8 * 48 * 64 + 64 * 64));
  g_assert_cmpint(estimate(arena, factors, (LsChoice){{64, 64}}).cost.fit, ==, LS_FIT_OVERFLOWS);
}

static void test_stages(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsFactors *factors = open_edited(arena, "fixtures/stages/sharpen.py", NULL);
  LsEstimate estimated = estimate(arena, factors, factors->current);
  g_assert_cmpstr(footprints_text(arena, estimated), ==,
                  "load photo[10, 18] light[10, 18] around[1, 16] store sharp[8, 16]");
  g_assert_cmpfloat(estimated.cost.recomputation, >, 1);
  g_assert_cmpint(estimate(arena, factors, (LsChoice){{32, 48}}).cost.fit, ==, LS_FIT_OVERFLOWS);
}

static void test_symbolic_size(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const char *path = "fixtures/schedules/ragged-rows.py";
  const LsFactors *assumed = factors_of(arena, ls_test_load_file(path), (LsSizes){0});
  g_assert_cmpint(assumed->problem->axes.items[0].extent, ==, LS_ASSUMED_SIZE);
  const LsFactors *given =
      factors_of(arena, ls_test_load_file(path), LS_LIST_OF(LsSizes, {"n", 10}));
  g_assert_cmpint(given->problem->axes.items[0].extent, ==, 10);
  g_assert_cmpint(estimate(arena, given, given->current).cost.cores, ==, 3);
}

static void test_unsplit_program_is_cut_where_it_fits(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsTiledProgram program = {ls_test_kernel_func(arena, &ls_test_softmax)};
  LsEstimate estimated = ls_estimate(arena, ls_test_machine(arena), program,
                                     LS_LIST_OF(LsSizes, {"m", 99}, {"n", 64}));
  g_assert_cmpint(estimated.cost.fit, ==, LS_FIT_YES);
  g_assert_cmpint(estimated.cost.cores, ==, 1);
  /* Unfused, the exponentials go through memory. */
  g_assert_cmpstr(footprints_text(arena, estimated), ==, "load E[1, 64] load S[1] store Y[1, 64]");
}

static void test_loops_inside_a_block_are_no_recomputation(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsTestKernel rows = {.body = "X = T.match_buffer(x, (m, n)); Y = T.match_buffer(y, (m, n))\n"
                               "for i in range(m):\n"
                               "  with T.block('row'):\n"
                               "    vi = T.axis.spatial(m, i)\n"
                               "    for j in range(n):\n"
                               "      Y[vi, j] = X[vi, j]\n"};
  LsTiledProgram program = {ls_test_kernel_func(arena, &rows)};
  g_assert_cmpfloat(
      ls_estimate(arena, ls_test_machine(arena), program, (LsSizes){0}).cost.recomputation, ==, 1);
}

static void test_solving_a_schedule(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsFactors *factors = open_edited(arena, "fixtures/schedules/blur.py",
                                         (const char *[]){"None, 16", "None, 1", NULL});
  const LsTilingSolution *solution =
      ls_tiling_solve(arena, factors->problem, (LsSolveOptions){0}, NULL);
  g_assert_cmpint(solution->pick.cost.fit, ==, LS_FIT_YES);
  g_assert_cmpfloat(solution->pick.cost.cycles, <,
                    estimate(arena, factors, factors->current).cost.cycles / 2);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_set_nonfatal_assertions();
  g_test_add_func("/factors/replay", test_replay_matches_an_edited_script);
  g_test_add_func("/factors/exact-split", test_exact_split);
  g_test_add_func("/factors/refusal", test_refusal);
  g_test_add_func("/factors/halo", test_halo_and_recomputation);
  g_test_add_func("/factors/accumulator", test_accumulator_stays_local);
  g_test_add_func("/factors/stages", test_stages);
  g_test_add_func("/factors/symbolic-size", test_symbolic_size);
  g_test_add_func("/factors/unsplit", test_unsplit_program_is_cut_where_it_fits);
  g_test_add_func("/factors/loops-in-a-block", test_loops_inside_a_block_are_no_recomputation);
  g_test_add_func("/factors/solve", test_solving_a_schedule);
  return g_test_run();
}
