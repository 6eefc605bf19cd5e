/* Each rule refuses with its own code, and its words name the culprit. */
#include "tests/schedule/operators.h"

typedef struct {
  const char *code, *program, *script;
  const char *words; /* in the message or a note */
} Case;

static const Case cases[] = {
    {"schedule/bad-argument", "dense", "sch.split(dot_i, 4)", "must be a list"},
    {"schedule/bad-argument", "dense", "sch.parallel('dot')", "must be a loop, not a string"},
    {"schedule/bad-argument", "dense", "sch.bind(dot_i, thread='x')",
     "it takes: loop, thread_axis"},
    {"schedule/unknown-function", "dense", "sch.work_on('other')", "its functions: main"},
    {"schedule/unknown-block", "rows",
     "sch.blockize(total_i); sch.reindex('total_init', ('write', 0))", "part of the init"},
    {"schedule/unknown-block", "dense", "sch.compute_inline('square'); sch.get_block('square')",
     "inline square"},
    {"schedule/ambiguous-block", "smooth",
     "sch.cache_read('left', 0, 'local', ['left']); sch.cache_read('right', 0, 'local', "
     "['right'])\n"
     "sch.get_block('double_local')",
     "2 blocks"},
    {"schedule/stale-handle", "dense",
     "a, b = sch.split(dot_i, [2, 5]); sch.split(a, [1, 2]); sch.unroll(dot_i)",
     "`i_0_0`, `i_0_1` and `i_1` took its place"},
    {"attach/stale-axis", "dense", "sch.fuse(dot_i, dot_j); sch.compute_at('square', dot_i)",
     "fuse i, j"},
    {"schedule/foreign-handle", "dense", "sch.unroll(sch.copy().split(dot_i, [2, 5])[0])",
     "another schedule"},
    {"schedule/annotated-loop", "dense", "sch.bind(dot_i, 'blockIdx.x'); sch.split(dot_i, [2, 5])",
     "bound to `blockIdx.x`"},
    {"schedule/not-only-child", "dense", "sch.compute_at('square', dot_i); sch.fuse(dot_i, dot_j)",
     "also holds `square`"},
    {"schedule/not-nested", "dense", "sch.fuse(dot_i, dot_k)",
     "`k` is not directly inside loop `i`"},
    {"schedule/not-nested", "dense", "sch.reorder(dot_k, act_j)", "not in one nest"},
    {"schedule/repeated-loop", "dense", "sch.reorder(dot_i, dot_j, dot_i)", "`i` is given twice"},
    {"schedule/not-single-block", "dense", "sch.compute_at('square', dot_i); sch.blockize(dot_i)",
     "`square` and `dot`"},
    {"schedule/bad-factor", "dense", "sch.split(dot_i, [None, 0])", "not positive"},
    {"schedule/bad-factor", "dense", "sch.split(dot_i, [None, 2**40])", "cannot hold"},
    {"schedule/bad-factor", "dense", "sch.split(dot_i, [None, None])", "only one"},
    {"schedule/factors-too-small", "dense", "sch.split(dot_i, [2, 4])", "the rule matters here"},
    {"schedule/root-block", "dense", "sch.compute_inline('root')", "root block"},
    {"schedule/not-complete", "dense",
     "sch.decompose_reduction('dot', dot_i); sch.compute_inline('dot_init')",
     "`dot_update` writes `dot` too"},
    {"schedule/not-reduction", "dense", "sch.decompose_reduction('act', act_i)", "no `T.init`"},
    {"schedule/not-complete-or-reduction", "dense",
     "sch.decompose_reduction('dot', dot_i); sch.compute_at('dot_update', act_i)",
     "reduce axis `vk`"},
    {"schedule/not-compact-dataflow", "dense",
     "sch.decompose_reduction('dot', dot_j); sch.parallel(dot_i)",
     "would be safe although TVM refuses it"},
    {"schedule/not-stage-pipeline", "smooth",
     "sch.merge(left_x, right_x); sch.split(double_x, [None, 1])\n"
     "sch.annotate_buffer_access('double', 0, 'write', lambda v: (v * 2,))\n"
     "sch.blockize(out_x); sch.compute_inline('left')",
     "not yet written"},
    {"schedule/not-only-child", "dense",
     "sch.compute_at('square', dot_i); sch.reindex('dot', ('read', 0))", "the rule matters here"},
    {"schedule/not-leaf", "dense", "sch.reindex(sch.blockize(act_j), ('read', 0))", "`act`"},
    {"schedule/uneven-access", "smooth", "sch.reindex('left', ('read', 0))",
     "double[v] and double[v + 1]"},
    {"schedule/storage-scope", "dense", "sch.cache_read('dot', 0, 'fast')", "`fast`"},
    {"schedule/buffer-index", "dense", "sch.cache_read('dot', 2, 'local')",
     "0 is `square`, 1 is `W`"},
    {"schedule/not-allocated", "dense", "sch.set_scope('act', 0, 'shared')",
     "`act` is a parameter"},
    {"schedule/several-writers", "dense",
     "sch.decompose_reduction('dot', dot_i); sch.cache_read('act', 0, 'local')",
     "`dot_init` and `dot_update`"},
    {"schedule/not-a-permutation", "dense", "sch.reorder_block_iter_var('dot', [0, 0, 1])",
     "3 axis"},
    {"schedule/merge-shape", "smooth", "sch.merge(double_x, left_x)", "has 16 iterations"},
    {"schedule/other-scope", "dense", "sch.blockize(act_j); sch.merge(dot_j, act_j)", "`act_o`"},
    {"schedule/carried-axis", "dense", "sch.parallel(dot_k)", "reduce axis `vk` of `dot`"},
    {"schedule/carried-axis", "dense", "sch.bind(dot_k, 'blockIdx.x')", "the rule matters here"},
    {"schedule/thread-axis", "dense", "sch.bind(dot_i, 'thread.x')", "`thread.x`"},
    {"schedule/inline-reduction", "dense", "sch.compute_inline('dot')", "`dot` is a reduction"},
    {"schedule/inline-buffers", "smooth", "sch.reverse_compute_inline('out')", "`left`, `right`"},
    {"schedule/inline-producer", "dense", "sch.reverse_compute_inline('act')",
     "`dot`, the producer"},
    {"schedule/inline-producer", "smooth", "sch.reverse_compute_inline('right')",
     "`left` and `right`"},
    {"schedule/inline-body", "smooth", "sch.compute_inline(sch.blockize(double_x))",
     "more than a single store"},
    {"schedule/not-an-ancestor", "dense", "sch.decompose_reduction('dot', act_i)", "around `dot`"},
    {"schedule/init-inside-reduction", "dense",
     "sch.reorder(dot_k, dot_j); sch.decompose_reduction('dot', dot_j)",
     "inside the reduce loop `k`"},
    {"schedule/no-annotation", "dense", "sch.unannotate(dot_i, 'x')", "no annotation `x`"},
    {"schedule/axis-range", "dense", "sch.rfactor(dot_k, 3)", "between -3 and 2"},
    {"schedule/bad-decision", "dense", "sch.sample_categorical([1, 2], [0.5, 0.5], 2)",
     "2 candidates"},
    {"schedule/rfactor-loop", "dense", "sch.rfactor(dot_j, 0)", "spatial axis"},
    {"schedule/rfactor-not-first", "dense",
     "sch.compute_at('square', dot_i); sch.rfactor(dot_k, 0)", "`square` comes before"},
    {"schedule/rfactor-sibling", "dense",
     "sch.reverse_compute_at('act', dot_j); sch.rfactor(dot_k, 0)", "would be safe"},
    {"schedule/unknown-reducer", "dense",
     "sch.unsafe_set_dtype('dot', 0, 'float64'); sch.rfactor(dot_k, 0)", "dot[vi, vj] starts at"},
    {"schedule/not-divisible", "dense", "sch.blockize(sch.split(act_i, [None, 4])[1])",
     "guarded by"},
    {"schedule/not-divisible", "dense", "sch.blockize(sch.split(act_j, [3, 4])[1])", "guarded by"},
    {"schedule/not-adjacent", "smooth",
     "sch.blockize([sch.get_block('double'), sch.get_block('right')])", "`left`"},
    {"attach/output-not-root", "dense", "sch.compute_at('act', dot_j)",
     "an output of the function"},
    {"attach/not-a-consumer", "smooth", "sch.compute_at('double', left_x)",
     "`right`, a consumer of `double`"},
    {"attach/not-a-consumer", "dense", "sch.compute_at('dot', square_i)",
     "takes `reverse_compute_at`"},
    {"attach/not-a-producer", "smooth", "sch.reverse_compute_at('out', right_x)",
     "`left`, a producer of `out`"},
    {"attach/other-scope", "dense", "sch.blockize(dot_j); sch.compute_at('square', dot_k)",
     "`dot_o`"},
    {"attach/already-inside", "dense",
     "sch.compute_at('square', dot_j); sch.compute_at('square', dot_i)", "inside loop `i`"},
    {"attach/no-room", "dense", "sch.compute_at('square', dot_i, index=1)", "between 0 and 0"},
    {"attach/unsolvable-region", "smooth", "sch.reverse_compute_at('left', double_x)",
     "double[v:v + 2]"},
#include "tests/schedule/layout-refusals.inc"
};

static void test_case(const void *data) {
  const Case *test = data;
  g_autoptr(LsTimeline) timeline = schedule_operator(test->program, test->script);
  const LsDiag *error = ls_test_first_error(timeline);
  g_assert_nonnull(error);
  const char *text = ls_format(timeline->arena, "%s\n%s", error->message,
                               ls_strings_join(timeline->arena, error->notes, "\n"));
  if (!ls_diag_is(error, test->code) || !strstr(text, test->words))
    g_error("expected %s with \"%s\", got %s: %s", test->code, test->words, error->code->name,
            text);
  g_assert_cmpint(ls_span_position(error->span).line, ==, timeline->source->n_lines - 1);
}

static void test_kept_annotation_warns(void) {
  g_autoptr(LsTimeline) timeline =
      schedule_operator("dense", "sch.annotate(dot_i, 'a', 1); sch.annotate(dot_i, 'a', 2)");
  g_assert_cmpint(timeline->diagnostics.len, ==, 1);
  g_assert_true(ls_diag_is(timeline->diagnostics.items[0], "schedule/annotation-kept"));
  g_assert_false(ls_timeline_step_changed(timeline, 2));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strdup_printf("/refusals/%s/%zu", cases[i].code, i);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/refusals/kept-annotation-warns", test_kept_annotation_warns);
  return g_test_run();
}
