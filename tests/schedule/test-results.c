/* What each common primitive builds. Every result must also verify against its input. */
#include "ir/text/print.h"
#include "ir/timeline/verifier.h"
#include "tests/schedule/operators.h"

typedef struct {
  const char *name, *program, *script;
  const char *lines[5]; /* pieces of the printed result, in order */
} Case;

static const Case cases[] = {
    {"split-ragged",
     "dense",
     "sch.split(act_i, [None, 4])",
     {"for i_0, i_1, j in T.grid(3, 4, 8)", "spatial(10, i_0 * 4 + i_1)",
      "T.where(i_0 * 4 + i_1 < 10)"}},
    {"split-symbolic",
     "rows",
     "sch.split(total_i, [None, 4])",
     {"T.grid((n + T.int64(3)) // T.int64(4), T.int64(4), T.int64(12))",
      "T.where(i_0 * T.int64(4) + i_1 < n)"}},
    {"fuse",
     "dense",
     "sch.fuse(dot_i, dot_j, dot_k)",
     {"in range(480)", "i_j_k_fused // 48)", "i_j_k_fused % 48 // 6)", "i_j_k_fused % 6)"}},
    {"fuse-undoes-split",
     "dense",
     "sch.fuse(*sch.split(act_j, [2, 4]))",
     {"vi, vj = T.axis.remap(\"SS\", [i, j_0_j_1_fused])"}},
    {"reorder", "dense", "sch.reorder(dot_k, dot_i)", {"for k, j, i in T.grid(6, 8, 10)"}},
    {"reorder-axes",
     "dense",
     "sch.reorder_block_iter_var('dot', [2, 0, 1])",
     {"vk, vi, vj = T.axis.remap(\"RSS\", [k, i, j])"}},
    {"merge",
     "smooth",
     "sch.merge(left_x, right_x)",
     {"for x_m in range(16)", "T.block(\"left\")", "T.block(\"right\")", "for x in range(16)"}},
    {"unit-loop", "smooth", "sch.add_unit_loop(out_x)", {"for u, x in T.grid(1, 16)"}},
    {"kinds",
     "dense",
     "sch.parallel(dot_i); sch.vectorize(dot_j); sch.unroll(dot_k)",
     {"T.parallel(10)", "T.vectorized(8)", "T.unroll(6)"}},
    {"bind-reduction",
     "rows",
     "sch.bind(total_i, 'blockIdx.x'); sch.bind(total_k, 'threadIdx.x')",
     {"thread=\"blockIdx.x\"", "thread=\"threadIdx.x\""}},
    {"cache-read-input",
     "dense",
     "sch.cache_read('dot', 1, 'local')",
     {"W_local = T.alloc_buffer((6, 8), scope=\"local\")", "W_local[v0, v1] = W[v0, v1]",
      "T.block(\"square\")", "* W_local[vk, vj]"}},
    {"cache-read-one-consumer",
     "smooth",
     "sch.cache_read('right', 0, 'local', ['right'])",
     {"left[v] = double[v] + double[v + 1]", "T.block(\"double_local\")",
      "right[v] = double_local[v + 2]"}},
    {"cache-write",
     "dense",
     "sch.cache_write('dot', 0, 'local')",
     {"dot_local[vi, vj] = T.float32(0.0)", "dot[v0, v1] = dot_local[v0, v1]", "T.block(\"act\")"}},
    {"reindex",
     "smooth",
     "sch.reindex('right', ('read', 0))",
     {"double_reindex = T.alloc_buffer((16,))", "double_reindex[v0] = double[v0 + 2]",
      "right[v] = double_reindex[v]"}},
    {"compute-at-halo",
     "smooth",
     "sch.compute_inline('right'); o, i = sch.split(out_x, [4, 4])\n"
     "sch.compute_at('left', o); sch.compute_at('double', o)",
     {"for ax0 in range(6)", "spatial(18, x_0 * 4 + ax0)", "for ax0 in range(4)"}},
    {"compute-at-tail",
     "dense",
     "o, i = sch.split(act_i, [None, 4]); sch.compute_at('dot', o)",
     {"for ax0, ax1, ax2 in T.grid(4, 8, 6)", "T.where(i_0 * 4 + ax0 < 10)"}},
    {"compute-at-shared",
     "dense",
     "sch.bind(dot_j, 'threadIdx.x'); sch.compute_at(sch.cache_read('dot', 1, 'shared'), dot_k)",
     {"for ax0 in range(8)", "T.block(\"W_shared\")"}},
    {"reverse-compute-at",
     "dense",
     "sch.reverse_compute_at('act', dot_j, preserve_unit_loops=True)",
     {"T.block(\"dot\")", "for ax0, ax1 in T.grid(1, 1)", "T.block(\"act\")"}},
    {"inline",
     "smooth",
     "sch.compute_inline('double')",
     {"T.reads(A[v:v + 2])", "left[v] = A[v] + A[v] + (A[v + 1] + A[v + 1])"}},
    {"reverse-inline",
     "smooth",
     "sch.compute_inline('left')\n"
     "sch.reverse_compute_inline(sch.cache_write('right', 0, 'local'))",
     {"T.block(\"right\")", "right[v] = double[v + 2]"}},
    {"decompose",
     "dense",
     "sch.decompose_reduction('dot', dot_j)",
     {"for j_init in range(8)", "T.block(\"dot_init\")", "T.block(\"dot_update\")",
      "T.reads(dot[vi, vj], square[vi, vk], W[vk, vj])"}},
    {"rfactor",
     "dense",
     "o, i = sch.split(dot_k, [2, 3]); sch.rfactor(i, 0)",
     {"dot_rf = T.alloc_buffer((3, 10, 8))", "square[vi, vk_0 * 3 + vk_1]",
      "for i, j, k_1 in T.grid(10, 8, 3)", "+ dot_rf[vk_1, vi, vj]"}},
    {"blockize",
     "dense",
     "o, i = sch.split(dot_j, [2, 4]); sch.blockize(i)",
     {"T.block(\"dot_o\")", "T.writes(dot[vi_o, vj_o * 4:vj_o * 4 + 4])", "T.block(\"dot_init\")",
      "T.block(\"dot\")"}},
    {"blockize-under-a-unit-loop",
     "dense",
     "sch.blockize(sch.split(act_i, [None, 16])[1], preserve_unit_iters=False)",
     {"T.block(\"act_o\")", "T.where(i_1 < 10)"}},
    {"blockize-siblings",
     "smooth",
     "sch.blockize([sch.get_block('left'), sch.get_block('right')])",
     {"T.reads(double[0:18])", "T.writes(left[0:16], right[0:16])"}},
    {"annotate",
     "dense",
     "sch.annotate(dot_i, 'stages', [0, 1]); sch.annotate('act', 'a', 'b'); sch.unannotate('act', "
     "'a')",
     {"annotations={\"stages\": [0, 1]}", "T.writes(act[vi, vj])\n                act["}},
    {"storage",
     "dense",
     "sch.storage_align('dot', 0, -2, 16, 20); sch.set_scope('dot', 0, 'shared')",
     {"dot_shared = T.alloc_buffer((10, 8), scope=\"shared\")", "[[0, 0, 16, 4]]"}},
    {"decision-is-mended",
     "dense",
     "sch.split(dot_j, sch.sample_perfect_tile(dot_j, 2, decision=[5, 2]))",
     {"for i, j_0, j_1, k in T.grid(10, 4, 2, 6)"}},
    {"sampled-location",
     "dense",
     "sch.compute_at('square', sch.sample_compute_location('square', -2))",
     {"X[vi, vk] * X[vi, vk] * W[vk, vj]"}},
#include "tests/schedule/layout-results.inc"
};

static void test_case(const void *data) {
  const Case *test = data;
  g_autoptr(LsTimeline) timeline = schedule_operator(test->program, test->script);
  const char *text = ls_print_module(timeline->arena, ls_test_result(timeline), LS_DIALECT_TIR);
  const char *rest = text;
  for (const char *const *line = test->lines; *line; line++) {
    rest = strstr(rest, *line);
    if (!rest)
      g_error("`%s` is missing, or out of order, in:\n%s", *line, text);
  }
  ls_timeline_verify(timeline, NULL);
  g_assert_null(ls_test_first_error(timeline));
}

static void test_seeded_tiles(void) {
  static const char script[] =
      "for seed in range(1, 30):\n"
      "    sch.seed(seed)\n"
      "    a, b, c = [int(sch.get(v)) for v in sch.sample_perfect_tile(dot_j, 3, 2)]\n"
      "    assert a * b * c == 8 and c <= 2\n"
      "    sch.seed(seed)\n"
      "    assert a == int(sch.get(sch.sample_perfect_tile(dot_j, 3, 2)[0]))\n";
  g_autoptr(LsTimeline) timeline = schedule_operator("dense", script);
  g_assert_null(ls_test_first_error(timeline));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/schedule/results/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/schedule/results/seeded-tiles", test_seeded_tiles);
  return g_test_run();
}
