/* Each fault of a stage schedule, and the line that is blamed for it. */
#include "tests/support/support.h"
#include "tests/te/operators.h"

#include <string.h>

typedef struct {
  const char *name, *script;
  const char *code;
  const char *line; /* how the blamed line starts */
  const char *says; /* in the message or a note */
} Case;

#define VECTOR "v = te.placeholder((6, 5), name='v')\nk = te.reduce_axis((0, 5), name='k')\n"

static const Case cases[] = {
    {"output-attached", SMOOTH "s[out].compute_at(s[mid], mid.op.axis[0])\ns[out].unroll(x)",
     "attach/output-not-root", "s[out].compute_at", "4 is kScope"},
    {"output-inlined", SMOOTH "s[out].compute_inline()", "attach/output-not-root",
     "s[out].compute_inline", "2 is kInline"},
    {"reader-outside", DIAMOND "s[base].compute_at(s[out], i)\ns[out].unroll(j)",
     "attach/not-a-consumer", "s[base].compute_at", "its reader `total` is outside"},
    {"reader-moved-out",
     DIAMOND "s[total].compute_at(s[out], i)\ns[base].compute_at(s[out], i)\n"
             "s[total].compute_root()\ns[out].unroll(j)",
     "attach/not-a-consumer", "s[total].compute_root", "`total` is computed at the root"},
    {"parent-inlined",
     SMOOTH "near = s.cache_read(src, 'local', [mid])\n"
            "s[near].compute_at(s[mid], mid.op.axis[0])\ns[mid].compute_inline()",
     "attach/not-a-consumer", "s[mid].compute_inline", "`mid` is inlined"},
    {"cycle",
     DIAMOND "s[base].compute_at(s[total], k)\ns[total].compute_at(s[base], base.op.axis[0])",
     "attach/cycle", "s[total].compute_at", "`total`, which is inside `base`"},
    {"split-axis", SMOOTH "s[out].split(x, factor=5)\ns[out].vectorize(x)", "attach/stale-axis",
     "s[out].vectorize", "line 7 (split x of out by 5) replaced it"},
    {"axis-of-another", PRODUCT "s.cache_write(out, 'local')\ns[out].unroll(k)",
     "attach/stale-axis", "s[out].unroll", "it is a loop of `out.local`"},
    {"attach-point-fused", SMOOTH "s[mid].compute_at(s[out], y)\ns[out].fuse(y, x)",
     "attach/stale-axis", "s[out].fuse", "where `mid` is attached"},
    {"inlined-then-split", SMOOTH "s[mid].compute_inline()\ns[mid].split(mid.op.axis[0], factor=2)",
     "attach/inlined-loops", "s[mid].split", "no loops to split"},
    {"inlined-reduction", DIAMOND "s[total].compute_inline()", "attach/inlined-reduction",
     "s[total].compute_inline", "over `k`"},
    {"thread-extents",
     SMOOTH THREADS "s[mid].compute_at(s[out], yo)\n"
                    "s[mid].bind(mid.op.axis[1], te.thread_axis('threadIdx.x'))",
     "attach/thread-extent", "s[mid].bind", "30 iterations of `mid` here, but to 6"},
    {"thread-offset",
     SMOOTH THREADS "s[mid].compute_at(s[out], yo)\n"
                    "s[mid].bind(mid.op.axis[0], te.thread_axis('threadIdx.y'))",
     "attach/thread-offset", "s[mid].bind", "starts at `y.outer * 6`"},
    {"spatial-inside-thread-reduction",
     PRODUCT "s[out].reorder(k, j)\ns[out].bind(k, te.thread_axis('threadIdx.x'))",
     "attach/thread-reduction", "s[out].bind", "`j` is inside"},
    {"recomputed", DIAMOND "s[total].compute_at(s[out], j)", "attach/recomputed",
     "s[total].compute_at", "computed 12 times"},
    {"varying-size",
     SMOOTH "o, _ = s[out].split(s[out].fuse(y, x), factor=7)\ns[mid].compute_at(s[out], o)",
     "attach/varying-size", "s[mid].compute_at", "one iteration of `y.x.fused.outer`"},
    {"nested-reduction", VECTOR "m = te.compute((6,), lambda i: te.sum(v[i, k], axis=k) / 5)",
     "compute/nested-reduction", "m =", "a larger expression"},
    {"mixed-outputs", VECTOR "m = te.compute((6,), lambda i: (te.min(v[i, k], axis=k), v[i, 0]))",
     "compute/mixed-outputs", "m =", "one reduction"},
    {"free-axis", VECTOR "m = te.compute((6,), lambda i: v[i, k])", "compute/free-axis",
     "m =", "`k`"},
    {"shared-axis",
     VECTOR "m = te.compute((6,), lambda i: te.max(v[i, k], axis=k), name='m')\n"
            "n = te.compute((6,), lambda i: te.sum(v[i, k] - m[i], axis=k))\n"
            "te.create_schedule(n.op)",
     "compute/shared-axis", "n =", "`m` already uses"},
    {"missing-argument", PRODUCT "tvm.lower(s, [a, out])", "compute/missing-argument", "tvm.lower",
     "`b`"},
    {"not-a-reader", PRODUCT "s.cache_write(out, 'local')\ns.cache_read(a, 'shared', [out])",
     "compute/not-a-reader", "s.cache_read", "`out.local` reads it"},
    {"late-cache-write", PRODUCT "s[out].split(k, factor=2)\ns.cache_write(out, 'local')",
     "compute/late-cache-write", "s.cache_write", "`k.outer`"},
    {"fuse-apart", PRODUCT "s[out].fuse(i, k)", "compute/bad-call", "s[out].fuse", "not next to"},
    {"zero-factor", PRODUCT "s[out].split(i, factor=0)", "compute/bad-call", "s[out].split",
     "1 or more"},
    {"vectorized-reduction", PRODUCT "s[out].vectorize(k)", "compute/bad-call", "s[out].vec",
     "reduce axis"},
    {"spatial-rfactor", PRODUCT "s.rfactor(out, j)", "compute/bad-call", "s.rfactor",
     "not a reduce axis"},
    {"axis-twice", PRODUCT "s[out].reorder(i, i)", "compute/bad-call", "s[out].reorder", "twice"},
};

static void test_case(const void *data) {
  const Case *expected = data;
  g_autoptr(LsTimeline) timeline = ls_test_load(expected->script);
  LsArena *arena = timeline->arena;
  g_assert_cmpint(timeline->diagnostics.len, >, 0);
  const LsDiag *diag = timeline->diagnostics.items[0];
  g_test_message("%s", diag->message);
  g_assert_cmpstr(diag->code->name, ==, expected->code);
  const char *line =
      ls_span_text(arena, ls_source_line(timeline->source, ls_span_position(diag->span).line));
  g_assert_cmpstr(ls_strndup(arena, line, MIN(strlen(line), strlen(expected->line))), ==,
                  expected->line);
  const char *text =
      ls_format(arena, "%s\n%s", diag->message, ls_strings_join(arena, diag->notes, "\n"));
  if (!strstr(text, expected->says))
    g_test_fail_printf("`%s` is not in: %s", expected->says, text);
}

static void test_mended_state(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(DIAMOND "s[base].compute_at(s[out], i)\n"
                                                        "s[total].compute_at(s[out], i)\n"
                                                        "tvm.lower(s, [src, out])");
  g_assert_cmpint(timeline->diagnostics.len, ==, 0);
  g_assert_cmpint(timeline->steps.items[1]->status, ==, LS_STEP_OK);
  g_assert_null(ls_timeline_snapshot(timeline, 1)->module);
  g_assert_nonnull(ls_timeline_snapshot(timeline, 2)->module);
}

static void test_lowered_too_early(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(DIAMOND "s[base].compute_at(s[out], i)\n"
                                                        "s[out].unroll(j)\n"
                                                        "tvm.build(s, [src, out], 'llvm')\n"
                                                        "s[total].compute_at(s[out], i)");
  g_assert_cmpint(ls_timeline_count(timeline, LS_SEVERITY_ERROR), ==, 1);
  g_assert_cmpint(timeline->steps.items[1]->status, ==, LS_STEP_FAILED);
  g_assert_cmpint(timeline->steps.items[2]->status, ==, LS_STEP_SKIPPED);
  g_assert_cmpint(timeline->steps.items[3]->status, ==, LS_STEP_SKIPPED);
}

static void test_calls_after_a_refusal(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(PRODUCT "f = s[out].fuse(i, k)\n"
                                                        "fo, fi = s[out].split(f, factor=2)\n"
                                                        "s[out].unroll(fi)\n"
                                                        "print(tvm.lower(s, [a, b, out]))");
  g_assert_cmpint(timeline->diagnostics.len, ==, 1);
  g_assert_cmpint(timeline->steps.len, ==, 4);
  g_assert_cmpint(ls_list_last(timeline->steps)->status, ==, LS_STEP_SKIPPED);
}

static void test_endless_inlining(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("chain = [te.placeholder((4,))]\n"
                   "for _ in range(24):\n"
                   "    last = chain[-1]\n"
                   "    chain.append(te.compute((4,), lambda i: last[i] * last[3 - i]))\n"
                   "s = te.create_schedule(chain[-1].op)\n"
                   "for stage in chain[1:-1]:\n"
                   "    s[stage].compute_inline()");
  g_assert_nonnull(strstr(ls_test_first_error(timeline)->message, "too large to inline"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/te/faults/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/te/states/mended", test_mended_state);
  g_test_add_func("/te/states/lowered-too-early", test_lowered_too_early);
  g_test_add_func("/te/states/after-a-refusal", test_calls_after_a_refusal);
  g_test_add_func("/te/states/endless-inlining", test_endless_inlining);
  return g_test_run();
}
