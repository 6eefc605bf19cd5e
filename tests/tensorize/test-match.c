/* Each case breaks one thing in a script that matches, and expects that thing as the only cause. */
#include "ir/core/walk.h"
#include "ir/load/fix/fix.h"
#include "ir/tensorize/comparison.h"
#include "ir/timeline/verifier.h"
#include "tests/tensorize/variant.h"

typedef struct {
  const char *name;
  Change changes[MAX_CHANGES];
  const char *code, *message;
  const char *origin; /* the step that brought the cause in */
  const char *fixed;  /* what the repaired script has; NULL if there is no repair */
} Case;

#define SUM "Y[vm, vn] + T.float32(X[vm, vk]) * T.float32(W[vn, vk])"
#define ORDER "m_0, n_0, k_0, m_1, n_1, k_1"
#define DECOMPOSE "sch.decompose_reduction(block, k_0)\n"
#define DESCRIBED_AXES "vx, vy, vz = T.axis.remap(\"SSR\", [x, y, z])"

static const Case block_cases[] = {
    {"match", {{0}}, .code = NULL},
    {"match-blockized", {{"tensorize(m_1", "tensorize(sch.blockize(m_1)"}}, .code = NULL},
    {"match-wide-indices",
     {{"T.grid(12, 24, 16)", "T.grid(T.int64(12), T.int64(24), T.int64(16))"}},
     .code = NULL},
    {"dtype",
     {{"(4, 8), \"float16\"", "(4, 8), \"int8\""}},
     "dtype",
     "`X` holds float16",
     NULL,
     NULL},
    {"extent",
     {{"[None, 8]", "[None, 4]"}},
     "extent",
     "`k_1` runs 4 times",
     "split k by 4",
     "split(k, factors=[None, 8])"},
    {"extent-blockized",
     {{"[None, 8]", "[None, 4]"},
      {"sch.tensorize(m_1", "tile = sch.blockize(m_1)\nsch.tensorize(tile"}},
     "extent",
     "`k_1` runs 4 times",
     "split k by 4",
     "split(k, factors=[None, 8])"},
    {"too-deep",
     {{"tensorize(m_1", "tensorize(n_1"}},
     "loops",
     "has 2 loops",
     NULL,
     "tensorize(m_1"},
    {"too-shallow",
     {{"tensorize(m_1", "tensorize(k_0"}},
     "loops",
     "no place for `k_0`",
     NULL,
     "tensorize(m_1"},
    {"block-for-loop",
     {{"tensorize(m_1", "tensorize(block"}},
     "loops",
     "has 0 loops",
     NULL,
     "tensorize(m_1"},
    {"order",
     {{ORDER, "m_0, n_0, k_0, k_1, m_1, n_1"}, {"tensorize(m_1", "tensorize(k_1"}},
     "loops",
     "needs them as `m_1`, `n_1`, `k_1`",
     "reorder",
     ORDER},
    {"unrolled",
     {{DECOMPOSE, DECOMPOSE "sch.unroll(k_1)\n"}},
     "loops",
     "`k_1` is unroll",
     "unroll",
     NULL},
    {"axis-order",
     {{DESCRIBED_AXES, "vy, vx, vz = T.axis.remap(\"SSR\", [y, x, z])"}},
     "loops",
     "the other way round",
     NULL,
     DESCRIBED_AXES},
    {"unit-axis",
     {{"for x, y, z in T.grid(", "for u, x, y, z in T.grid(1, "},
      {DESCRIBED_AXES, "vu, vx, vy, vz = T.axis.remap(\"SSSR\", [u, x, y, z])"}},
     "loops",
     "runs once",
     NULL,
     "for x, y, z in T.grid(4, 2, 8)"},
    {"axis-kind",
     {{"\"SSR\", [x", "\"SSS\", [x"}},
     "axis-kind",
     "`vk_i` is a reduce axis",
     NULL,
     DESCRIBED_AXES},
    {"transposed",
     {{"W[vn, vk]", "W[vk, vn]"}, {"(24, 16)", "(16, 24)"}},
     "index",
     "`W` is indexed transposed",
     NULL,
     "lambda d0, d1: (d1, d0)"},
    {"subtracts", {{"Y[vm, vn] + T", "Y[vm, vn] - T"}}, "operator", "subtracts where", NULL, NULL},
    {"late-cast",
     {{"]) * T.float32(W", "] * W"}},
     "operator",
     "casts X[vm_i, vk_i] * W[vn_i, vk_i]",
     NULL,
     NULL},
    {"commuted-sum",
     {{SUM, "T.float32(X[vm, vk]) * T.float32(W[vn, vk]) + Y[vm, vn]"}},
     "operator",
     "the other way round",
     NULL,
     "B[vy, vz]) + C[vx, vy]"},
    {"commuted-integer-sum",
     {{SUM, "T.float32(X[vm, vk]) * T.float32(W[vn, vk]) + Y[vm, vn]"},
      {"float32", "int32"},
      {"float16", "int8"}},
     "operator",
     "the other way round",
     NULL,
     "B[vy, vz]) + C[vx, vy]"},
    {"commuted-product",
     {{SUM, "Y[vm, vn] + T.float32(W[vn, vk]) * T.float32(X[vm, vk])"}},
     "operator",
     "the other way round",
     NULL,
     "T.reads(C[0:4, 0:2], B[0:2, 0:8], A[0:4, 0:8])"},
    {"init-in-block", {{DECOMPOSE, ""}}, "init", "still initialises", NULL, DECOMPOSE},
    {"init-in-description",
     {{DESCRIBED_AXES, DESCRIBED_AXES
       "\n                with T.init():\n                    C[vx, vy] = T.float32(0)"}},
     "init",
     "has a `T.init`",
     NULL,
     DESCRIBED_AXES "\n                C[vx, vy] = C"},
    {"ragged",
     {{"(12, ", "(10, "}},
     "predicate",
     "m_0 * 4 + m_1 < 10",
     "split m by 4",
     "pad_einsum(block, [4, 1, 1])"},
    {"input-scope",
     {{"(4, 8), \"float16\"", "(4, 8), \"float16\", scope=\"shared\""}},
     "scope",
     "takes `A` from shared",
     NULL,
     "cache_read(block, 1, \"shared\")"},
    {"output-scope",
     {{"(4, 2), \"float32\"", "(4, 2), \"float32\", scope=\"local\""}},
     "scope",
     "takes `C` from local",
     NULL,
     "cache_write(block, 0, \"local\")"},
    {"region-order",
     {{"C[0:4, 0:2], A[0:4, 0:8], B[0:2, 0:8]", "A[0:4, 0:8], B[0:2, 0:8], C[0:4, 0:2]"}},
     "regions",
     "lists `Y`, `X`, `W` in the tile",
     NULL,
     "T.reads(C[0:4, 0:2], A"},
    {"stride",
     {{"\"lda\"", "8"}},
     "stride",
     "at 8, but in `X` it is 16",
     NULL,
     "[\"A_stride0\", 1]"},
    {"built-in-stride",
     {{"\"lda\"", "8"}, {"A.strides[0]", "8"}},
     "stride",
     "at 8",
     NULL,
     "d0 % 4, d1 % 8"},
    {"offset",
     {{"offset_factor=1, strides=[\"lda", "offset_factor=16, strides=[\"lda"}},
     "offset",
     "a multiple of 16",
     NULL,
     "offset_factor=1, strides=[\"lda"},
    {"no-offset",
     {{"offset_factor=1, strides=[\"lda\", 1]", "strides=[\"lda\", 1]"}},
     "offset",
     "fixes its start at 0",
     NULL,
     "[\"lda\", 1], offset_factor=1"},
    {"unknown", {{"m_1, \"mma_4x2x8", "m_1, \"mma"}}, "unknown-intrinsic", "`mma`", NULL, NULL},
    {"registered-twice",
     {{"\nsch = ", "tir.TensorIntrin.register(\"mma_4x2x8\", mma_desc, mma_impl)\nsch = "}},
     "bad-intrinsic",
     "registered already",
     NULL,
     NULL},
    {"other-parameters",
     {{"c: T.handle)", "c: T.handle, d: T.handle)"}},
     "bad-intrinsic",
     "takes 3 parameters",
     NULL,
     NULL},
};

static const Case stage_cases[] = {
    {"match", {{0}}, .code = NULL},
    {"match-any-order",
     {{"n_1, k_1)", "k_1, n_1)"}, {"tensorize(n_1", "tensorize(k_1"}},
     .code = NULL},
    {"match-open-sizes",
     {{"gemv(4, 8)", "gemv(te.var(\"rows\"), te.var(\"depth\"))"}},
     .code = NULL},
    {"match-without-reset", {{"call(\"gemv_reset\")", "None"}}, .code = NULL},
    {"match-cached-input",
     {{"m, n = ", "near = s.cache_read(W, \"global\", [Y])\nm, n = "},
      {"s[Y].tensorize", "s[near].compute_at(s[Y], k_0)\ns[Y].tensorize"}},
     .code = NULL},
    {"extent", {{"factor=8", "factor=4"}}, "extent", "runs 4 times", "split k", "factor=8"},
    {"too-deep",
     {{"tensorize(n_1", "tensorize(k_1"}},
     "loops",
     "has 1 loop",
     NULL,
     "tensorize(n_1"},
    {"ragged", {{"12", "10"}}, "predicate", "ragged", "split n", NULL},
    {"transposed",
     {{"W[n, k]", "W[k, n]"}, {"(12, 32)", "(32, 12)"}},
     "index",
     "transposed",
     NULL,
     NULL},
    {"operator", {{"X[m, k] * W", "X[m, k] + W"}}, "operator", "adds where", NULL, NULL},
    {"compact",
     {{", strides=[te.var(\"ld\"), 1]", ""}, {", ins[1].strides[0]", ""}},
     "stride",
     "without `strides`",
     NULL,
     NULL},
    {"offset",
     {{"\"offset_factor\": 1", "\"offset_factor\": 8"}},
     "offset",
     "a multiple of 8",
     NULL,
     NULL},
    {"no-update",
     {{", call(\"gemv_reset\"), call(\"gemv_update\", *operands)", ""}},
     "init",
     "needs an update",
     NULL,
     NULL},
    {"reset-reads-input",
     {{"call(\"gemv_reset\")", "call(\"gemv_reset\", *operands)"}},
     "bad-intrinsic",
     "belongs to an input",
     NULL,
     NULL},
};

/* The fixture is an example of two faults, and these mend them. */
static const Change MENDS[MAX_CHANGES] = {{"W[vk, vn]", "W[vn, vk]"},
                                          {"(16, 24)", "(24, 16)"},
                                          {"n, factors=[None, 4]", "n, factors=[None, 2]"}};

static void assert_repair(LsTimeline *timeline, const char *expected) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsRepaired repaired = ls_fix_all(arena, timeline, NULL);
  g_assert_cmpint(repaired.remaining.len, ==, expected ? 0 : 1);
  if (expected)
    assert_contains(repaired.timeline->source->text, expected);
}

static int count_causes(const LsComparison *comparison) {
  int count = 0;
  LS_EACH (mismatch, comparison->mismatches)
    count += !mismatch->follows;
  return count;
}

static void run_case(const Case *test, const char *text) {
  if (!test->code) {
    assert_verifies(text);
    return;
  }
  g_autoptr(LsTimeline) timeline = load_text(text);
  const LsDiag *error = ls_test_first_error(timeline);
  g_autofree char *code = g_strconcat("tensorize/", test->code, NULL);
  g_assert_nonnull(error);
  assert_contains(error->message, test->message);
  g_assert_cmpstr(error->code->name, ==, code);
  if (error->comparison) {
    int origin = error->comparison->mismatches.items[0]->origin_step;
    g_assert_cmpint(count_causes(error->comparison), ==, 1);
    g_assert_cmpint(origin > 0, ==, test->origin != NULL);
    if (test->origin)
      assert_contains(timeline->steps.items[origin]->title, test->origin);
  }
  assert_repair(timeline, test->fixed);
}

static void test_block(const void *data) {
  const Case *test = data;
  g_autofree char *matching = variant_text("tile-product.py", MENDS);
  g_autofree char *text = changed_text(matching, test->changes);
  run_case(test, text);
}

static void test_stage(const void *data) {
  const Case *test = data;
  g_autofree char *text = variant_text("stage-gemv.py", test->changes);
  run_case(test, text);
}

static void test_two_causes(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/tensorize/tile-product.py");
  const LsComparison *comparison = ls_test_first_error(timeline)->comparison;
  g_assert_cmpint(count_causes(comparison), ==, 2);
  g_assert_cmpint(comparison->mismatches.items[0]->kind, ==, LS_MISMATCH_EXTENT);
  g_assert_cmpint(comparison->mismatches.items[1]->kind, ==, LS_MISMATCH_INDEX);
  g_assert_nonnull(ls_comparison_find(comparison, LS_MISMATCH_REGION)->follows);
  assert_repair(timeline, "transform_layout");
}

/* A copy at the root keeps the operand's rows. One that is attached shrinks to the tile. */
static void test_stride_of_a_copy(void) {
  g_autofree char *matching = variant_text("tile-product.py", MENDS);
  g_autofree char *at_root = changed_text(
      matching, (Change[MAX_CHANGES]){
                    {"\"lda\"", "8"},
                    {DECOMPOSE, "copy = sch.cache_read(block, 0, \"global\")\n" DECOMPOSE}});
  g_autoptr(LsTimeline) warned = load_text(at_root);
  g_assert_cmpint(ls_timeline_count(warned, LS_SEVERITY_WARNING), ==, 1);
  assert_contains(warned->diagnostics.items[0]->message, "at 8, but in `X_global` it is 16");

  g_autofree char *attached = changed_text(
      at_root, (Change[MAX_CHANGES]){{DECOMPOSE, "sch.compute_at(copy, k_0)\n" DECOMPOSE}});
  g_autoptr(LsTimeline) quiet = load_text(attached);
  g_assert_cmpint(quiet->diagnostics.len, ==, 0);
}

static void test_alignment(void) {
  g_autofree char *matching = variant_text("tile-product.py", MENDS);
  g_autofree char *text = changed_text(
      matching, (Change[MAX_CHANGES]){{"strides=[\"lda", "align=128, strides=[\"lda"}});
  g_autoptr(LsTimeline) timeline = load_text(text);
  g_assert_cmpint(ls_timeline_count(timeline, LS_SEVERITY_WARNING), ==, 1);
  assert_contains(timeline->diagnostics.items[0]->message, "aligned to 64 bytes");
}

static void test_loop_around_the_init(void) {
  g_autofree char *matching = variant_text("tile-product.py", MENDS);
  g_autofree char *text =
      changed_text(matching, (Change[MAX_CHANGES]){{"tensorize(m_1", "tensorize(n_0"}});
  g_autoptr(LsTimeline) timeline = load_text(text);
  g_assert_cmpstr(ls_test_first_error(timeline)->code->name, ==, "schedule/not-single-block");
  assert_repair(timeline, "tensorize(m_1");
}

static void test_take(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/tensorize/take.py");
  const LsDiag *error = ls_test_first_error(timeline);
  const LsMismatch *cause = error->comparison->mismatches.items[0];
  g_assert_cmpstr(error->code->name, ==, "tensorize/indirect-index");
  g_assert_cmpstr(cause->ours.text, ==, cause->theirs.text);
  assert_contains(cause->underneath, "two buffer objects");
  g_assert_true(ls_comparison_is_only_form(error->comparison));
  assert_repair(timeline, "sch.tensorize(d, \"row_copy\")");
}

/* A narrower index type is a second mistake, and TVM meets it first. */
static void test_take_with_narrow_ids(void) {
  g_autofree char *text = variant_text(
      "take.py", (Change[MAX_CHANGES]){{"(tokens,), \"int64\"", "(tokens,), \"int32\""}});
  g_autoptr(LsTimeline) timeline = load_text(text);
  const LsDiag *error = ls_test_first_error(timeline);
  g_assert_cmpstr(error->code->name, ==, "tensorize/dtype");
  g_assert_null(ls_comparison_find(error->comparison, LS_MISMATCH_INDIRECT)->follows);
  g_assert_false(ls_comparison_is_only_form(error->comparison));
}

/* TVM does not compare the widths of casts, so it accepts an intrinsic that rounds differently. */
static void test_runs_by_description(void) {
  g_autofree char *matching = variant_text("tile-product.py", MENDS);
  g_autofree char *text = changed_text(
      matching,
      (Change[MAX_CHANGES]){{"T.float32(X[vm, vk])", "T.float32(T.int32(X[vm, vk] * 1000))"},
                            {"T.float32(A[vx, vz])", "T.float32(T.int8(A[vx, vz] * 1000))"}});
  g_autoptr(LsTimeline) timeline = load_text(text);
  g_assert_null(ls_test_first_error(timeline));
  ls_timeline_verify(timeline, NULL);
  g_assert_cmpint(ls_list_last(timeline->steps)->verdict, ==, LS_VERDICT_DIFFERS);
}

/* As an error log has them: the inner blocks alone, with the tile's position as free variables. */
static void test_fragments(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/tensorize/tile-product.py");
  const LsComparison *whole = ls_test_first_error(timeline)->comparison;
  const LsComparison *inner =
      ls_compare_tile(arena, "mma", ls_stmt_outer_blocks(arena, whole->ours->body).items[0],
                      ls_stmt_outer_blocks(arena, whole->theirs->body).items[0]);
  g_assert_cmpint(count_causes(inner), ==, 1);
  g_assert_cmpstr(inner->mismatches.items[0]->message, ==, "`W` is indexed transposed");
}

static void test_terminal(void) {
  LsTestRun run = ls_test_loopscope(NULL, "check", "fixtures/tensorize/tile-product.py", NULL);
  g_assert_cmpint(run.status, ==, 1);
  ls_test_assert_golden("tests/tensorize/tile-product.txt", run.out);
}

static void add_cases(const char *group, const Case *cases, gsize count, GTestDataFunc test) {
  for (gsize i = 0; i < count; i++) {
    g_autofree char *path = g_strdup_printf("/tensorize/%s/%s", group, cases[i].name);
    g_test_add_data_func(path, &cases[i], test);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  add_cases("block", block_cases, G_N_ELEMENTS(block_cases), test_block);
  add_cases("stage", stage_cases, G_N_ELEMENTS(stage_cases), test_stage);
  g_test_add_func("/tensorize/two-causes", test_two_causes);
  g_test_add_func("/tensorize/stride-of-a-copy", test_stride_of_a_copy);
  g_test_add_func("/tensorize/alignment", test_alignment);
  g_test_add_func("/tensorize/loop-around-the-init", test_loop_around_the_init);
  g_test_add_func("/tensorize/take", test_take);
  g_test_add_func("/tensorize/take-with-narrow-ids", test_take_with_narrow_ids);
  g_test_add_func("/tensorize/runs-by-description", test_runs_by_description);
  g_test_add_func("/tensorize/fragments", test_fragments);
  g_test_add_func("/tensorize/terminal", test_terminal);
  return g_test_run();
}
