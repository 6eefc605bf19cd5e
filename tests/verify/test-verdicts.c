/* Verdicts and faults, for programs written out step by step and for whole schedules. */
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/timeline/verifier.h"
#include "tests/support/support.h"

#include <string.h>

typedef struct {
  const char *name;
  const char *bodies[3]; /* of a function of `A` and `B`, at each step */
  const char *expected;  /* as summary() gives it */
  int length;            /* of A and B, if not 8 */
} Case;

#define COPY "for i in range(8):\n    B[i] = A[i]\n"
#define SUM "B[0] = 0.0\nfor k in range(8):\n    B[0] = B[0] + A[k]\n"
#define SCRATCH "S = T.alloc_buffer((8,), 'float32')\n"
/* An index that is not affine, which leaves a program to the interpreter. */
#define SQUARE(index) "(" index " + i * i) % 8"
#define TOTAL                                                                                      \
  "    with T.block('total'):\n"                                                                   \
  "        v = T.axis.reduce(8, i)\n"                                                              \
  "        with T.init():\n"                                                                       \
  "            S[0] = 0.0\n"
#define PEEK(indent) indent "with T.block('peek'):\n" indent "    B[0] = S[0]\n"

static const Case cases[] = {
    {"reversed-sum",
     {SUM, "B[0] = 0.0\nfor k in range(8):\n    B[0] = A[7 - k] + B[0]\n"},
     "proved"},
    {"sum-in-two-parts",
     {SUM, "B[0] = 0.0\nfor k in range(5):\n    B[0] = B[0] + A[k + 3]\n"
           "for k in range(3):\n    B[0] = B[0] + A[k]\n"},
     "proved"},
    {"term-twice",
     {SUM, "B[0] = 0.0\nfor k in range(9):\n    B[0] = B[0] + A[k % 8]\n"},
     "differs; 1 error verify/differs: `B[0]` changes from *"},
    {"maximum-twice",
     {"for k in range(8):\n    B[0] = T.max(B[0], A[k])\n",
      "for k in range(12):\n    B[0] = T.max(B[0], A[k % 8])\n"},
     "proved"},
    {"vectors",
     {COPY, "for o in range(2):\n    B[o * 4 : o * 4 + 4] = A[o * 4 : o * 4 + 4]\n"},
     "proved"},
    {"alias",
     {COPY, "G = T.decl_buffer((2, 4), 'float32', data=B.data)\n"
            "for j, i in T.grid(4, 2):\n    G[i, j] = A[i * 4 + j]\n"},
     "proved"},
    {"wider-cache",
     {COPY, "W = T.alloc_buffer((8,), 'float64')\nfor i in range(8):\n"
            "    W[i] = T.Cast('float64', A[i])\n    B[i] = T.Cast('float32', W[i])\n"},
     "proved"},
    {"integers-kept-as-doubles",
     {"N = T.alloc_buffer((1,), 'int32')\nN[0] = 0\nfor k in range(8):\n"
      "    N[0] = N[0] + T.Cast('int32', A[k] * 9.0)\nB[0] = T.Cast('float32', N[0])\n",
      "N = T.alloc_buffer((1,), 'float64')\nN[0] = T.float64(0)\nfor k in range(8):\n"
      "    N[0] = T.Cast('float64', T.Cast('int32', N[0]) + T.Cast('int32', A[k] * 9.0))\n"
      "B[0] = T.Cast('float32', T.Cast('int32', N[0]))\n"},
     "proved"},
    {"narrower-cache",
     {COPY, "W = T.alloc_buffer((8,), 'float16')\nfor i in range(8):\n"
            "    W[i] = T.Cast('float16', A[i])\n    B[i] = T.Cast('float32', W[i])\n"},
     "differs; 1 error verify/differs: `B[0]` changes from *"},
    {"recurrence",
     {"for i in range(7):\n    B[i + 1] = B[i] * A[i] - 1.0\n",
      "for o, i in T.grid(2, 4):\n    if o * 4 + i < 7:\n"
      "        B[o * 4 + i + 1] = B[o * 4 + i] * A[o * 4 + i] - 1.0\n"},
     "proved"},
    {"recurrence-reversed",
     {"for i in range(7):\n    B[i + 1] = B[i] * A[i] - 1.0\n",
      "for i in range(7):\n    B[7 - i] = B[6 - i] * A[6 - i] - 1.0\n"},
     "differs; 1 error verify/differs: `B[2]` changes from *"},
    {"any-size",
     {"for i in range(1000000000):\n    B[i] = A[i]\n",
      "for o, i in T.grid(142857143, 7):\n    if o * 7 + i < 1000000000:\n        B[o * 7 + i] = "
      "A[o * 7 + i]\n",
      "for i in range(999999999):\n    B[i] = A[i]\n"},
     "proved differs; 2 error verify/differs: `B[999999999]` is no longer written",
     1000000000},
    {"too-large-to-test",
     {"for i in range(1000000000):\n    B[i] = A[i] * 2.0\n",
      "for i in range(1000000000):\n    B[i] = A[i] + A[i]\n"},
     "unknown",
     1000000000},
    {"not-affine",
     {"for i in range(8):\n    B[0] = B[0] + A[" SQUARE("1") "]\n",
      "for j in range(8):\n    i = 7 - j\n    B[0] = B[0] + A[" SQUARE("1") "]\n"},
     "tested"},
    {"opaque-call", {COPY, COPY "T.evaluate(T.call_extern('int32', 'log', A.data))\n"}, "unknown"},
    {"never-written",
     {COPY, "for i in range(7):\n    B[i] = A[i]\n"},
     "differs; 1 error verify/differs: `B[7]` is no longer written"},
    {"out-of-bounds-once",
     {COPY, SCRATCH "for i in range(9):\n    S[i] = 0.0\n" COPY,
      SCRATCH COPY "for i in range(10):\n    S[i] = 0.0\n"},
     "tested tested; 1 error verify/out-of-bounds: * writes `S[8]`, which is out of bounds"},
    {"out-of-bounds-as-it-runs",
     {SCRATCH "for i in range(4):\n    S[i * i] = 0.0\n"},
     "; 0 error verify/out-of-bounds: * writes `S[9]`, which is out of bounds"},
    {"mended",
     {COPY, SCRATCH "S[8] = 0.0\n" COPY, COPY},
     "tested tested; 1 note verify/out-of-bounds: * writes `S[8]`, which is out of bounds"},
    {"unwritten",
     {COPY, SCRATCH "for i in range(8):\n    B[i] = S[3]\n    S[i] = A[i]\n    B[i] = S[i]\n"},
     "tested; 1 error verify/uninitialised: * reads `S[3]` before it is written"},
    {"unwritten-as-it-runs",
     {SCRATCH "for i in range(8):\n    S[i] = A[i]\n    B[i] = S[" SQUARE("0") "]\n"},
     "; 0 error verify/uninitialised: * reads `S[4]` before it is written"},
    {"unfinished",
     {SCRATCH "for i in range(8):\n" TOTAL "        S[0] = S[0] + A[v]\n" PEEK(""),
      SCRATCH "for i in range(8):\n" TOTAL "        S[0] = S[0] + A[v]\n" PEEK("    ")},
     "tested; 1 error verify/uninitialised: block `peek` reads `S[0]` before block `total` has "
     "finished it"},
    {"unfinished-recurrence",
     {SCRATCH "for i in range(8):\n" TOTAL "        S[0] = S[0] * 0.5 + A[v]\n" PEEK(""),
      SCRATCH "for i in range(8):\n" TOTAL "        S[0] = S[0] * 0.5 + A[v]\n" PEEK("    ")},
     "tested; 1 error verify/uninitialised: block `peek` reads `S[0]` before block `total` has "
     "finished it"},
    {"unfinished-as-it-runs",
     {SCRATCH "for i in range(8):\n" TOTAL "        S[0] = S[0] + A[" SQUARE("v") "]\n" PEEK(""),
      SCRATCH "for i in range(8):\n" TOTAL
              "        S[0] = S[0] + A[" SQUARE("v") "]\n" PEEK("    ")},
     "tested; 1 error verify/uninitialised: block `peek` reads `S[0]` before block `total` has "
     "finished it"},
    {"parallel-sum",
     {SUM, "B[0] = 0.0\nfor k in T.parallel(8):\n    B[0] = B[0] + A[k]\n"},
     "unknown; 1 error verify/race: two iterations of parallel loop `k` race for `B[0]`"},
    {"vector-overwrites-its-input",
     {"for i in T.vectorized(7):\n    B[i] = B[i + 1]\n"},
     "; 0 error verify/race: two iterations of vectorized loop `i` race for `B[1]`"},
    {"race-as-it-runs",
     {"for i in T.parallel(8):\n    B[" SQUARE("0") "] = A[i]\n"},
     "; 0 error verify/race: two iterations of parallel loop `i` race for `B[1]`"},
    {"scratch-of-each-iteration",
     {COPY, SCRATCH "for i in T.parallel(8):\n    S[0] = A[i]\n    B[i] = S[0]\n"},
     "proved"},
    {"shared-scratch",
     {COPY,
      "S = T.alloc_buffer((1,), 'float32', scope='shared')\n"
      "for i in T.thread_binding(8, thread='threadIdx.x'):\n    S[0] = A[i]\n    B[i] = S[0]\n"},
     "unknown; 1 error verify/race: two iterations of loop `i`, which is bound to threadIdx.x, "
     "race for `S[0]`"},
    {"no-barrier-for-global-memory",
     {"for i in T.thread_binding(8, thread='threadIdx.x'):\n    B[i] = A[i]\n    A[i] = B[7 - "
      "i]\n"},
     "; 0 error verify/race: * race for `B[*]`"},
    {"every-thread-adds",
     {"for i in T.thread_binding(8, thread='threadIdx.x'):\n    B[0] = B[0] + 1.0\n"},
     "; 0 error verify/race: all threads along threadIdx.x update one element of `B` at once"},
    {"another-threads-local",
     {"S = T.alloc_buffer((8,), 'float32', scope='local')\n"
      "for i in T.thread_binding(8, thread='threadIdx.x'):\n    S[i] = A[i]\n    B[i] = S[0]\n"},
     "; 0 error verify/uninitialised: * reads `S[0]` before it is written"},
    {"shared-beyond-its-kernel",
     {"S = T.alloc_buffer((8,), 'float32', scope='shared')\nfor i in range(8):\n    S[i] = A[i]\n"
      "for i in T.thread_binding(8, thread='threadIdx.x'):\n    B[i] = S[i]\n"},
     "; 0 error verify/out-of-scope: `S` is in shared memory, but is used beyond one kernel"},
};

/* The verdicts, and then each diagnostic with its step. */
static const char *summary(LsTimeline *timeline) {
  LsArena *arena = timeline->arena;
  ls_timeline_verify(timeline, NULL);
  LsStrings verdicts = {0}, parts = {0};
  LS_EACH (step, timeline->steps)
    if (step->verdict != LS_VERDICT_NONE)
      ls_list_push(arena, &verdicts, ls_verdict_name(step->verdict));
  ls_list_push(arena, &parts, ls_strings_join(arena, verdicts, " "));
  LS_EACH (diag, timeline->diagnostics)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%d %s %s: %s", diag->step, ls_severity_name(diag->severity),
                           diag->code->name, diag->message));
  return ls_strings_join(arena, parts, "; ");
}

/* In @pattern, `*` stands for any text within one diagnostic. */
static void assert_summary(LsTimeline *timeline, const char *pattern) {
  const char *actual = summary(timeline);
  g_auto(GStrv) parts = g_strsplit(actual, ";", -1), patterns = g_strsplit(pattern, ";", -1);
  if (g_strv_length(parts) != g_strv_length(patterns) || !g_pattern_match_simple(pattern, actual))
    g_assert_cmpstr(actual, ==, pattern);
}

static void test_case(const void *data) {
  const Case *test = data;
  g_autoptr(LsTimeline) timeline = ls_timeline_new(test->name);
  int length = test->length ? test->length : 8;
  for (int i = 0; i < (int)G_N_ELEMENTS(test->bodies) && test->bodies[i]; i++) {
    g_auto(GStrv) lines = g_strsplit(test->bodies[i], "\n", -1);
    g_autofree char *body = g_strjoinv("\n    ", lines);
    LsTimeline *loaded =
        ls_test_load(ls_format(timeline->arena,
                               "@T.prim_func\ndef f(A: T.Buffer((%d,), 'float32'), B: "
                               "T.Buffer((%d,), 'float32')):\n    %s\n",
                               length, length, body));
    ls_arena_adopt(timeline->arena, loaded, (GDestroyNotify)ls_timeline_unref);
    ls_timeline_add_step(
        timeline, (LsStep){.parent = i - 1,
                           .snapshot = {LS_SNAPSHOT_LOOPS, .module = ls_test_result(loaded)}});
  }
  assert_summary(timeline, test->expected);
}

static void test_sound_fixture(const void *path) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
  ls_timeline_verify(timeline, NULL);
  g_assert_null(ls_test_first_error(timeline));
  g_assert_cmpint(timeline->steps.len, >, 3);
  for (int i = 1; i < timeline->steps.len; i++)
    g_assert_cmpstr(ls_verdict_name(timeline->steps.items[i]->verdict), ==, "proved");
}

static void test_blames_the_call(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/verification/lost-border.py");
  assert_summary(timeline,
                 "differs proved; 1 error verify/differs: `out[0, 9]` is no longer written");
  const LsDiag *diag = ls_test_first_error(timeline);
  g_assert_nonnull(strstr(ls_span_text(timeline->arena, diag->span), "reverse_compute_at"));
  g_assert_cmpstr(diag->labels.items[0].text, ==, "never reaches `out[0, 9]`");
  g_assert_nonnull(strstr(ls_list_last(diag->notes), "TVM accepts"));
}

static void test_layouts(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("@T.prim_func\n"
                   "def f(A: T.Buffer((6, 8), 'float32'), B: T.Buffer((6, 8), 'float32')):\n"
                   "    for i, j in T.grid(6, 8):\n"
                   "        with T.block('B'):\n"
                   "            vi, vj = T.axis.remap('SS', [i, j])\n"
                   "            B[vi, vj] = A[vi, vj] - A[vi, 0]\n"
                   "sch = tir.Schedule(f)\n"
                   "sch.transform_layout('B', ('read', 0), lambda i, j: (j, i))\n"
                   "sch.transform_layout('B', ('write', 0), lambda i, j: (j // 4, i, j % 4))\n");
  assert_summary(timeline, "proved proved");

  /* The same steps with their maps mistaken. */
  for (int i = 1; i <= 2; i++) {
    LsRelayout *wrong =
        ls_arena_copy(timeline->arena, timeline->steps.items[i]->relayout, sizeof *wrong);
    const LsExpr *row = wrong->map.vars.items[0];
    wrong->map.results = ls_list_copy(timeline->arena, wrong->map.results);
    wrong->map.results.items[1] =
        ls_sub(timeline->arena, ls_int(timeline->arena, row->type, 5), row);
    timeline->steps.items[i]->relayout = wrong;
  }
  assert_summary(timeline, "differs differs; 1 error verify/differs: *; 2 error verify/differs: *");
}

static void test_bad_reducer(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(
      "decay = te.comm_reducer(lambda old, new: old * 0.5 + new, lambda t: tir.const(0, t))\n"
      "level = te.placeholder((3, 12), name='level')\n"
      "t = te.reduce_axis((0, 12), name='t')\n"
      "trend = te.compute((3,), lambda c: decay(level[c, t], axis=t), name='trend')\n"
      "s = te.create_schedule(trend.op)\n"
      "outer, inner = s[trend].split(t, factor=3)\n"
      "s.rfactor(trend, inner)\n");
  assert_summary(timeline,
                 "proved differs; 2 error verify/not-associative: the reducer of `trend` *");
  g_assert_nonnull(
      strstr(ls_test_first_error(timeline)->notes.items[0], "is 7, but f(2, f(3, 5)) is 7.5"));
}

static void test_lost_buffer(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("@T.prim_func\n"
                   "def f(A: T.Buffer((4,), 'float32'), B: T.Buffer((4,), 'float32')):\n"
                   "    with T.block('inner'):\n"
                   "        S = T.alloc_buffer((4,), 'float32')\n"
                   "        S[0] = A[0]\n"
                   "        B[0] = S[0]\n");
  const LsModule *module = ls_test_result(timeline);
  const LsFunc *func = ls_module_entry(module);
  LsStmt block = *ls_list_last(ls_stmt_collect(timeline->arena, func->root, LS_STMT_BLOCK));
  block.block.allocations = (LsBuffers){0};
  func = ls_func_with_root(timeline->arena, func,
                           ls_stmt_replace(timeline->arena, func->root, block.id, &block));
  module = ls_module_with_func(timeline->arena, module, func);
  ls_timeline_add_step(timeline, (LsStep){.snapshot = {LS_SNAPSHOT_LOOPS, .module = module}});
  assert_summary(
      timeline,
      "unknown; 1 error verify/out-of-scope: buffer `S` is used where it is not allocated");
}

static void test_cancellation(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/verification/running-minimum.py");
  g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_cmpint(ls_verifier_check(verifier, arena, 2, cancellable).verdict, ==, LS_VERDICT_NONE);
  g_assert_cmpint(ls_verifier_check(verifier, arena, 2, NULL).verdict, ==, LS_VERDICT_PROVED);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/programs/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_data_func("/schedules/threads", "fixtures/verification/shared-tile.py",
                       test_sound_fixture);
  g_test_add_data_func("/schedules/recomputed", "fixtures/verification/overlapped-filter.py",
                       test_sound_fixture);
  g_test_add_data_func("/schedules/factored", "fixtures/verification/factored-variance.py",
                       test_sound_fixture);
  g_test_add_func("/schedules/blames-the-call", test_blames_the_call);
  g_test_add_func("/schedules/layouts", test_layouts);
  g_test_add_func("/schedules/bad-reducer", test_bad_reducer);
  g_test_add_func("/schedules/lost-buffer", test_lost_buffer);
  g_test_add_func("/schedules/cancellation", test_cancellation);
  return g_test_run();
}
