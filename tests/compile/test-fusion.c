/* What is fused, what is not and why, and that the models of the manual come out right. */
#include "ir/compile/compile.h"
#include "ir/core/walk.h"
#include "ir/load/load.h"
#include "ir/timeline/verifier.h"
#include "tests/codegen/compare.h"
#include "tests/support/support.h"

#define PRELUDE                                                                                    \
  "X = te.placeholder((24, 40), name='X')\n"                                                       \
  "def each(name, f, shape=(24, 40)): return te.compute(shape, f, name=name)\n"                    \
  "def across(name, x, how=te.sum):\n"                                                             \
  "    k = te.reduce_axis((0, x.shape[1]), name='k')\n"                                            \
  "    return te.compute(x.shape[:1], lambda i: how(x[i, k], axis=k), name=name)\n"                \
  "def down(name, x):\n"                                                                           \
  "    k = te.reduce_axis((0, x.shape[0]), name='k')\n"                                            \
  "    return te.compute(x.shape[1:], lambda j: te.sum(x[k, j], axis=k), name=name)\n"             \
  "def done(*tensors): return te.create_prim_func([X, *tensors])\n"

static const LsCompilation *compile(LsTimeline *timeline, const char *flag_text) {
  LsArena *arena = timeline->arena;
  g_assert_null(ls_test_first_error(timeline));
  LsFlags flags = ls_flags_parse(arena, "test", flag_text, &timeline->diagnostics);
  const LsMachine *machine =
      ls_machine_open(arena, ls_test_path("fixtures/machines/small.json"), NULL);
  const LsCompilation *compilation = ls_timeline_compile(
      timeline, (LsCompileOptions){machine, &flags, LS_LIST_OF(LsSizes, {"n", 100}, {"m", 128})});
  g_assert_nonnull(compilation);
  return compilation;
}

/* As in "a b | c". */
static const char *kernels_text(LsArena *arena, const LsCompilation *compilation) {
  LsStrings kernels = {0};
  LS_EACH (kernel, compilation->kernels)
    ls_list_push(arena, &kernels,
                 ls_strings_join(arena, ls_operator_names(arena, kernel->operators), " "));
  return ls_strings_join(arena, kernels, " | ");
}

static const char *reasons_text(LsArena *arena, const LsCompilation *compilation) {
  LsStrings reasons = {0};
  LS_EACH (decision, compilation->decisions)
    ls_list_push(arena, &reasons,
                 ls_format(arena, "%s %s %s: %s", ls_pair_outcome_name(decision.outcome),
                           decision.first->name, decision.second->name, decision.reason));
  return ls_strings_join(arena, reasons, "\n");
}

static void assert_same_values(const LsTimeline *timeline) {
  LsArena *arena = timeline->arena;
  const LsArguments *expected =
      ls_test_interpret(arena, ls_module_entry(ls_timeline_snapshot(timeline, 0)->module), 0);
  g_assert_cmpstr(ls_test_compare_interpreted(arena, timeline->compilation->func, expected), ==,
                  NULL);
}

typedef struct {
  const char *name, *script, *kernels, *reason;
} Case;

static const Case cases[] = {
    {"inlined",
     "a = each('a', lambda i, j: te.exp(X[i, j]))\n"
     "f = done(each('b', lambda i, j: a[j, i] + 1, (40, 24)))",
     "a b", "fused a b: `a` is computed where it is read"},
    {"read-twice",
     "a = each('a', lambda i, j: te.exp(X[i, j]))\n"
     "f = done(each('b', lambda i, j: a[i, j] * a[i, j]))",
     "a b", "fused a b: `a` stays in a local tile"},
    {"output-too", "a = each('a', lambda i, j: te.exp(X[i, j]))\nf = done(a, across('s', a))",
     "a s", "fused a s: `a` is stored"},
    {"broadcast",
     "a = each('a', lambda j: te.exp(X[0, j]), (40,))\n"
     "f = done(each('b', lambda i, j: X[i, j] * a[j]))",
     "a b", "fused a b: `a` is broadcast"},
    {"horizontal", "f = done(across('s', X), across('m', X, te.max))", "s m",
     "fused s m: both read `X`"},
    {"crossed-reductions", "f = done(across('s', X), down('d', X))", "s | d",
     "refused s d: no axis of `d` could be cut into tiles: `j` is reduced by `s`"},
    {"small-shared-input",
     "Y = te.placeholder((40,), name='Y')\n"
     "f = done(Y, each('a', lambda i, j: X[i, j] + Y[j]), each('b', lambda i, j: Y[j] * 2, (7, "
     "40)))",
     "a | b", "refused a b: both read `Y`, but not element by element"},
    {"own-transpose",
     "a = each('a', lambda i, j: te.exp(X[i, j]), (24, 24))\n"
     "f = done(each('b', lambda i, j: a[i, j] + a[j, i], (24, 24)))",
     "a | b", "`i` is crossed with another"},
    {"stencil",
     "a = each('a', lambda i, j: te.exp(X[i, j]))\n"
     "f = done(each('b', lambda i, j: a[i, j] + a[i + 1, j + 1], (23, 39)))",
     "a | b", "`b` reads `a` at a computed index"},
    {"product-between",
     "a = each('a', lambda i, j: X[i, j] * 2)\n"
     "k = te.reduce_axis((0, 40), name='k')\n"
     "p = each('p', lambda i, j: te.sum(a[i, k] * X[j, k], axis=k), (24, 24))\n"
     "f = done(each('b', lambda i, j: a[i, j] + p[i, j], (24, 24)))",
     "a | p | b", "refused a b: `p` is in another kernel, and must run between them"},
    {"small-total",
     "r, c = te.reduce_axis((0, 24), name='r'), te.reduce_axis((0, 40), name='c')\n"
     "t = each('t', lambda: te.sum(X[r, c], axis=[r, c]), ())\n"
     "f = done(each('b', lambda i, j: X[i, j] / t[()]))",
     "t b", "fused t b"},
    {"large-total",
     "r, c = te.reduce_axis((0, 24), name='r'), te.reduce_axis((0, 40), name='c')\n"
     "t = each('t', lambda: te.sum(X[r, c], axis=[r, c]), ())\n"
     "f = done(each('b', lambda i, j: t[()] + j, (100, 100)))",
     "t | b", "`i` is not an axis of `t`"},
    {"doubling",
     "x = X\n"
     "for n in range(3): x = each('d', lambda i, j: x[i, j] + x[i, j])\n"
     "f = done(x)",
     "d d_1 d_2", "fused d d_1: `d` stays in a local tile"},
    {"overwritten",
     "@T.prim_func\n"
     "def main(A: T.Buffer((64,), 'float32'), B: T.Buffer((64,), 'float32'), C: T.Buffer((64,), "
     "'float32')):\n"
     "    for i in range(64):\n"
     "        with T.block('old'):\n"
     "            v = T.axis.remap('S', [i])\n"
     "            B[v] = A[v] * 2.0\n"
     "    for i in range(64):\n"
     "        with T.block('update'):\n"
     "            v = T.axis.remap('S', [i])\n"
     "            A[v] = T.float32(1)\n"
     "    for i in range(64):\n"
     "        with T.block('new'):\n"
     "            v = T.axis.remap('S', [i])\n"
     "            C[v] = A[v] + B[v]\n",
     "old | update | new", "refused update new: `update` overwrites `A`"},
};

static void test_decision(const void *data) {
  const Case *tried = data;
  g_autofree char *script = g_strconcat(PRELUDE, tried->script, "\n", NULL);
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  const LsCompilation *compilation = compile(timeline, "--disable_lifting=true");
  g_assert_cmpstr(kernels_text(timeline->arena, compilation), ==, tried->kernels);
  const char *reasons = reasons_text(timeline->arena, compilation);
  if (!strstr(reasons, tried->reason))
    g_test_fail_printf("no \"%s\" in: %s", tried->reason, reasons);
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  assert_same_values(timeline);
}

static void test_types(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(
      PRELUDE
      "at = te.placeholder((24,), name='at', dtype='int32')\n"
      "f = done(at, each('a', lambda i, j: te.exp(X[i, j]) + 1), each('b', lambda i, j: "
      "te.exp(X[i, j] + 1)),\n"
      "  each('c', lambda i, j: X[i, j].astype('float16')), across('d', X), across('e', X, "
      "te.max),\n"
      "  each('g', lambda i, j: te.max(X[i, j], 0)), each('h', lambda i, j: X[j, i], (40, 24)),\n"
      "  each('l', lambda i, j: at[i]), each('m', lambda i: X[i // 40, i % 40], (960,)),\n"
      "  each('n', lambda i, j: X[at[i], j]), each('o', lambda i, j: te.abs(X[i, j])))\n");
  LsArena *arena = timeline->arena;
  LsOperators operators =
      ls_operators_of(arena, ls_module_entry(ls_test_result(timeline))).operators;
  LsStrings types = {0};
  LS_EACH (op, operators)
    ls_list_push(arena, &types, op->type);
  g_assert_cmpstr(ls_strings_join(arena, types, " "), ==,
                  "Add Exp Cast Sum Max Maximum Transpose Broadcast Reshape Gather Abs");
}

static LsTimeline *load_model(const char *name, const char *shape) {
  g_autofree char *path = g_strdup_printf("fixtures/compile/%s.py", name), *text = NULL;
  g_assert_true(g_file_get_contents(ls_test_path(path), &text, NULL, NULL));
  g_autoptr(GRegex) line = g_regex_new("(?<=\nrows, columns = ).*", 0, 0, NULL);
  g_autofree char *script = g_regex_replace_literal(line, text, -1, 0, shape, 0, NULL);
  return ls_load_text(name, script, -1, NULL, NULL);
}

static void test_model(const void *name) {
  static const char *const shapes[] = {"37, 150", "te.var('n'), te.var('m')"};
  for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autoptr(LsTimeline) timeline = load_model(name, shapes[i]);
    const LsCompilation *compilation = compile(timeline, "");
    g_assert_cmpint(compilation->kernels.len, ==, 1);
    const LsKernel *kernel = compilation->kernels.items[0];
    g_assert_cmpfloat(kernel->chosen.cost.cycles, <, kernel->unfused_cycles);
    g_assert_cmpint(kernel->chosen.cost.buffer_bytes, <=,
                    compilation->machine->hardware.buffer_bytes);
    g_assert_cmpint(compilation->func->root->block.allocations.len, ==, 0);
    g_assert_nonnull(strstr(compilation->source, "#pragma omp parallel for"));
    g_assert_nonnull(strstr(compilation->source, "store_f32x"));

    g_autoptr(LsVerifier) verifier = ls_verifier_new(timeline);
    for (int step = compilation->last_step; step > 0; step = timeline->steps.items[step]->parent)
      g_assert_cmpint(ls_verifier_check(verifier, timeline->arena, step, NULL).verdict, ==,
                      LS_VERDICT_PROVED);
    const LsArguments *expected = ls_test_interpret(
        timeline->arena, ls_module_entry(ls_timeline_snapshot(timeline, 0)->module), 0);
    g_assert_cmpstr(
        ls_test_compare_native(timeline->arena, compilation->func, (LsCodegenOptions){0}, expected),
        ==, NULL);
  }
}

static void test_candidates_are_siblings(void) {
  g_autoptr(LsTimeline) timeline = load_model("chain", "256, 192");
  const LsKernel *kernel = compile(timeline, "")->kernels.items[0];
  g_assert_cmpint(kernel->shown.len, ==, 3);
  LS_EACH (shown, kernel->shown) {
    const LsStep *step = timeline->steps.items[shown.step];
    g_assert_cmpint(step->parent, ==, kernel->first_step);
    g_assert_cmpint(step->links.len, >, 0);
    LS_EACH (link, step->links)
      g_assert_nonnull(ls_stmt_find(ls_module_entry(step->snapshot.module)->root, link.to));
  }
  g_assert_true(
      ls_choice_equal(&ls_list_last(kernel->shown).choice, &kernel->solution->pick.choice));
  g_assert_cmpint(ls_list_last(timeline->steps)->parent, ==, kernel->last_step);
}

/* A row of 20000 floats is five times the machine's buffer. */
static void test_long_rows_are_recomputed(void) {
  g_autoptr(LsTimeline) timeline = load_model("softmax", "8, 20000");
  const LsKernel *kernel = compile(timeline, "--disable_lifting=true")->kernels.items[0];
  g_assert_cmpint(kernel->operators.len, ==, 4);
  g_assert_cmpint(kernel->chosen.cost.fit, ==, LS_FIT_YES);
  g_assert_cmpstr(kernel->plan->inlined.items[0]->name, ==, "power");
  g_assert_nonnull(strstr(timeline->compilation->decisions.items[1].reason, "computed again"));
  assert_same_values(timeline);
}

static void test_what_cannot_fit_is_lifted(void) {
  static const char script[] =
      PRELUDE "a = each('a', lambda i, j: te.exp(X[i, j % 40]), (8, 20000))\n"
              "f = done(a, across('s', a))\n";
  g_autoptr(LsTimeline) lifted = ls_test_load(script);
  const LsCompilation *compilation = compile(lifted, "");
  g_assert_cmpstr(kernels_text(lifted->arena, compilation), ==, "a | s");
  g_assert_true(compilation->kernels.items[0]->is_lifted);
  g_assert_true(
      g_str_has_prefix(reasons_text(lifted->arena, compilation),
                       "lifted a s: their fusion is rolled back: its smallest tile needs"));
  g_autoptr(LsTimeline) kept = ls_test_load(script);
  g_assert_cmpstr(kernels_text(kept->arena, compile(kept, "--disable_lifting=true")), ==, "a s");
  g_assert_true(ls_diag_is(ls_list_last(kept->diagnostics), "compile/no-fit"));
}

/* With both reductions in it, a tile would have to hold a whole matrix. */
static void test_parts_that_gain_stay_fused(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("X = te.placeholder((2, 96, 128), name='X')\n"
                   "r, c = te.reduce_axis((0, 96), name='r'), te.reduce_axis((0, 128), name='c')\n"
                   "a = te.compute(X.shape, lambda b, i, j: X[b, i, j] * 2, name='a')\n"
                   "s = te.compute((2, 96), lambda b, i: te.sum(a[b, i, c], axis=c), name='s')\n"
                   "y = te.compute(X.shape, lambda b, i, j: a[b, i, j] - s[b, i], name='y')\n"
                   "d = te.compute((2, 128), lambda b, j: te.sum(y[b, r, j], axis=r), name='d')\n"
                   "f = te.create_prim_func([X, y, d])\n");
  const LsCompilation *compilation = compile(timeline, "");
  g_assert_cmpstr(timeline->steps.items[2]->title, ==, "fuse into 1 kernel");
  g_assert_cmpstr(kernels_text(timeline->arena, compilation), ==, "a s y | d");
  g_assert_true(!compilation->kernels.items[0]->is_lifted &&
                compilation->kernels.items[1]->is_lifted);
  g_assert_nonnull(strstr(reasons_text(timeline->arena, compilation), "lifted y d"));
  assert_same_values(timeline);
}

static void test_cancelled(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/compile/softmax.py");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  g_assert_null(ls_timeline_compile(timeline, (LsCompileOptions){.cancellable = cancellable}));
  g_assert_null(timeline->compilation);
}

static void test_merged_loops_keep_their_names(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/compile/softmax.py");
  const LsStmt *outer = compile(timeline, "")->kernels.items[0]->func->root->body;
  g_assert_cmpstr(ls_stmt_name(outer), ==, "i_0");
  g_assert_cmpstr(ls_stmt_name(outer->body), ==, "i_1");
}

int main(int argc, char **argv) {
  static const char *const models[] = {"softmax", "layer-norm", "half-sum", "chain"};
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LsArena) arena = ls_arena_new();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_test_add_data_func(ls_format(arena, "/compile/decision/%s", cases[i].name), &cases[i],
                         test_decision);
  for (gsize i = 0; i < G_N_ELEMENTS(models); i++)
    g_test_add_data_func(ls_format(arena, "/compile/model/%s", models[i]), models[i], test_model);
  g_test_add_func("/compile/merged-loops-keep-their-names", test_merged_loops_keep_their_names);
  g_test_add_func("/compile/types", test_types);
  g_test_add_func("/compile/siblings", test_candidates_are_siblings);
  g_test_add_func("/compile/long-rows", test_long_rows_are_recomputed);
  g_test_add_func("/compile/no-fit", test_what_cannot_fit_is_lifted);
  g_test_add_func("/compile/parts", test_parts_that_gain_stay_fused);
  g_test_add_func("/compile/cancelled", test_cancelled);
  return g_test_run();
}
