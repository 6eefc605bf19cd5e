/* Checked fixes: the script that the first fix of each fault gives. */
#include "ir/codegen/codegen.h"
#include "ir/core/walk.h"
#include "ir/load/fix/deadline.h"
#include "ir/load/fix/fix.h"
#include "ir/timeline/verifier.h"
#include "tests/support/support.h"
#include "tests/te/operators.h"

#include <string.h>

#define BLOCKS DIAMOND_OPERATORS "sch = tir.Schedule(te.create_prim_func([src, out]))\n"
#define OUT_LOOPS BLOCKS "i, j = sch.get_loops('out')\n"
#define TWO_BLOCKS                                                                                 \
  "v = te.placeholder((6, 8))\n"                                                                   \
  "sch = tir.Schedule(te.create_prim_func([v, v * 2 + 1]))\n"                                      \
  "i, j = sch.get_loops('T_multiply')\n"
#define STAGED                                                                                     \
  TWO_BLOCKS "sch.reverse_compute_inline('T_add')\n"                                               \
             "row = sch.cache_read('T_multiply', 0, 'shared')\n"                                   \
             "sch.compute_at(row, i)\n"                                                            \
             "sch.bind(i, 'blockIdx.x')\n"                                                         \
             "sch.bind(sch.split(j, [None, 2])[1], 'threadIdx.x')\n"                               \
             "ax = sch.get_loops(row)[-1]\n"
#define TILED PRODUCT "acc = s.cache_write(out, 'local')\n"
#define VECTOR "v = te.placeholder((6, 8), name='v')\nk = te.reduce_axis((0, 8), name='k')\n"

typedef struct {
  const char *name;
  const char *start;          /* which the fix leaves alone */
  const char *before, *after; /* the rest; @after is NULL if there must be no fix */
} Case;

static const Case cases[] = {
    {"turn", TILED,
     "r, c = s[acc].op.axis\n"
     "ro, co, ri, ci = s[acc].tile(r, c, 4, 4)\n"
     "s[acc].parallel(ro)  # a band for each core\n"
     "s[acc].vectorize(ci)\n"
     "s[out].compute_at(s[acc], co)\n",
     "r, c = s[out].op.axis\n"
     "ro, co, ri, ci = s[out].tile(r, c, 4, 4)\n"
     "s[out].parallel(ro)  # a band for each core\n"
     "s[acc].vectorize(s[acc].op.axis[1])\n"
     "s[acc].compute_at(s[out], co)\n"},
    {"turn-without-tiles", SMOOTH, "s[out].compute_at(s[mid], mid.op.axis[0])\n",
     "s[mid].compute_at(s[out], y)\n"},
    {"turn-and-bring-readers", DIAMOND, "s[out].compute_at(s[base], base.op.axis[0])\n",
     "s[base].compute_at(s[out], i)\ns[total].compute_at(s[out], i)\n"},
    {"inlined-output", SMOOTH, "s[out].compute_inline()\n", "s[mid].compute_inline()\n"},
    {"other-readers", DIAMOND "s[base].compute_at(s[out], i)\n", "",
     "s[total].compute_at(s[out], i)\n"},
    {"nearest-loop", TILED, "s[s.cache_read(a, 'local', [acc])].compute_at(s[out], i)\n",
     "s[s.cache_read(a, 'local', [acc])].compute_at(s[out], i)\ns[acc].compute_at(s[out], i)\n"},
    {"inlined-reduction", DIAMOND, "s[total].compute_inline()\n",
     "s[total].compute_at(s[out], i)\n"},
    {"inlined-loops", SMOOTH "s[mid].split(mid.op.axis[1], factor=5)\n",
     "s[mid].compute_inline()\n", "s[mid].compute_at(s[out], x)\n"},
    {"split-axis", SMOOTH "xo, xi = s[out].split(x, factor=5)\n", "s[out].vectorize(x)\n",
     "s[out].vectorize(xi)\n"},
    {"factored-axes", PRODUCT "ko, ki = s[out].split(k, factor=2)\npart = s.rfactor(out, ki)\n",
     "s[part].reorder(ko, ki)\n",
     "ko = s[part].op.reduce_axis[0]\nki = s[part].op.axis[0]\ns[part].reorder(ko, ki)\n"},
    {"axis-of-the-cache", TILED, "s[out].unroll(k)\n", "s[acc].unroll(k)\n"},
    {"attach-point-fused", SMOOTH, "s[mid].compute_at(s[out], y)\nyx = s[out].fuse(y, x)\n",
     "yx = s[out].fuse(y, x)\ns[mid].compute_at(s[out], yx)\n"},
    {"reduce-axis-vectorized", PRODUCT, "s[out].vectorize(k)\n", "s[out].vectorize(j)\n"},
    {"race", PRODUCT, "s[out].parallel(k)\n", "s[out].parallel(j)\n"},
    {"fuse-apart", PRODUCT, "s[out].fuse(i, k)\n", "s[out].reorder(i, k, j)\ns[out].fuse(i, k)\n"},
    {"cache-left-at-the-root", SMOOTH "s[mid].set_scope('local')\n" THREADS, "",
     "s[mid].compute_at(s[out], yi)\n"},
    {"late-cache-write", PRODUCT,
     "ko, ki = s[out].split(k, factor=2)\nacc = s.cache_write(out, 'local')\n",
     "acc = s.cache_write(out, 'local')\nko, ki = s[acc].split(k, factor=2)\n"},
    {"present-reader", TILED, "s.cache_read(a, 'shared', [out])\n",
     "s.cache_read(a, 'shared', [acc])\n"},
    {"thread-extent", SMOOTH THREADS "s[mid].compute_at(s[out], yo)\n",
     "_, t = s[mid].split(mid.op.axis[1], factor=10)\ns[mid].bind(t, "
     "te.thread_axis('threadIdx.x'))\n",
     "_, t = s[mid].split(mid.op.axis[1], factor=6)\ns[mid].bind(t, "
     "te.thread_axis('threadIdx.x'))\n"},
    {"thread-offset", SMOOTH THREADS "s[mid].compute_at(s[out], yo)\nrow = mid.op.axis[0]\n",
     "s[mid].bind(row, te.thread_axis('threadIdx.y'))\n",
     "_, y_thread = s[mid].split(row, nparts=1)\ns[mid].bind(y_thread, "
     "te.thread_axis('threadIdx.y'))\n"},
    {"nested-reduction", VECTOR,
     "m = te.compute((6,), lambda i: te.sum(v[i, k], axis=k) / 8, name='m')\n"
     "s = te.create_schedule(m.op)\n"
     "ko, ki = s[m].split(k, factor=4)\n"
     "s[m].unroll(ki)\n",
     "m_sum = te.compute((6,), lambda i: te.sum(v[i, k], axis=k), name='m_sum')\n"
     "m = te.compute((6,), lambda i: m_sum[i] / 8, name='m')\n"
     "s = te.create_schedule(m.op)\n"
     "ko, ki = s[m_sum].split(k, factor=4)\n"
     "s[m_sum].unroll(ki)\n"
     "s[m_sum].compute_at(s[m], s[m].op.axis[0])\n"},
    {"nested-reduction-in-a-def", VECTOR "def norm(i):\n    square = v[i, k] * v[i, k]\n",
     "    return te.sqrt(te.sum(square, axis=k))\n"
     "n = te.compute((6,), norm)\n",
     "    return te.sqrt(n_sum[i])\n"
     "def n_sum_element(i):\n    square = v[i, k] * v[i, k]\n    return te.sum(square, axis=k)\n"
     "n_sum = te.compute((6,), n_sum_element, name=\"n_sum\")\n"
     "n = te.compute((6,), norm)\n"},
    {"shared-axis", VECTOR "m = te.compute((6,), lambda i: te.max(v[i, k], axis=k))\n",
     "n = te.compute((6,), lambda i: te.sum(v[i, k] - m[i], axis=k))\ns = "
     "te.create_schedule(n.op)\n",
     "k = te.reduce_axis((0, 8), name='k')\n"
     "n = te.compute((6,), lambda i: te.sum(v[i, k] - m[i], axis=k))\ns = "
     "te.create_schedule(n.op)\n"},

    {"reverse-attach", TWO_BLOCKS, "sch.compute_at('T_add', i)\n",
     "sch.reverse_compute_at('T_add', i)\n"},
    {"reverse-inline", TWO_BLOCKS, "sch.compute_inline('T_add')\n",
     "sch.reverse_compute_inline('T_add')\n"},
    {"turn-blocks", OUT_LOOPS "row, k = sch.get_loops('total')\n", "sch.compute_at('out', row)\n",
     "sch.compute_at(sch.get_block(\"total\"), i)\n"},
    {"blocks-other-readers", OUT_LOOPS, "sch.compute_at('base', i)\n",
     "sch.compute_at(sch.get_block(\"total\"), i)\nsch.compute_at('base', i)\n"},
    {"attach-for-inline", OUT_LOOPS, "sch.compute_inline('total')\n",
     "sch.compute_at('total', j)\n"},
    {"stale-loop", OUT_LOOPS "jo, ji = sch.split(j, [None, 4])\n", "sch.vectorize(j)\n",
     "sch.vectorize(ji)\n"},
    {"threads-of-a-split", STAGED,
     "_, t = sch.split(ax, [2, 4])\nsch.bind(t, 'threadIdx.x')\ntvm.build(sch.mod)\n",
     "_, t = sch.split(ax, [None, 2])\nsch.bind(t, 'threadIdx.x')\ntvm.build(sch.mod)\n"},
    {"threads-of-a-whole-loop", STAGED, "sch.bind(ax, 'threadIdx.x')\ntvm.lower(sch.mod)\n",
     "_, ax0_thread = sch.split(ax, factors=[None, 2])\nsch.bind(ax0_thread, "
     "'threadIdx.x')\ntvm.lower(sch.mod)\n"},
    {"other-loop", BLOCKS "i, k = sch.get_loops('total')\n", "sch.parallel(k)\n",
     "sch.parallel(i)\n"},
    {"other-order", OUT_LOOPS,
     "# a block each\nsch.bind(i, 'blockIdx.x')\nio, ii = sch.split(i, [2, None])\n",
     "io, ii = sch.split(i, [2, None])\n# a block each\nsch.bind(io, 'blockIdx.x')\n"},
    {"deleting-is-no-fix", SMOOTH, "s[out].reorder(y, y)\n", NULL},
};

static void test_case(const void *data) {
  const Case *expected = data;
  g_autofree char *script = g_strconcat(expected->start, expected->before, NULL);
  g_autoptr(LsTimeline) timeline = ls_test_load(script);
  g_autoptr(LsArena) arena = ls_arena_new();
  if (!ls_test_first_error(timeline))
    ls_timeline_verify(timeline, NULL);
  const LsDiag *error = ls_test_first_error(timeline);
  g_assert_nonnull(error);
  LsFixes fixes = ls_fixes_find(arena, timeline, error, 1, NULL);
  g_assert_cmpint(fixes.len, ==, expected->after != NULL);
  if (!expected->after)
    return;
  g_autoptr(LsTimeline) fixed = ls_fix_preview(timeline, &fixes.items[0], NULL, NULL);
  const char *start = strstr(fixed->source->text, expected->start);
  g_test_message("%s", fixed->source->text);
  g_assert_nonnull(start);
  g_assert_cmpstr(start + strlen(expected->start), ==, expected->after);
  g_assert_null(ls_test_first_error(fixed));
  g_assert_true(fixes.items[0].checked);
  g_assert_cmpstr(fixes.items[0].evidence, ==, "same values");
}

static const LsTimeline *fix_fixture(LsArena *arena, const char *path, const char *code) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file(path);
  LsRepaired result = ls_fix_all(arena, timeline, NULL);
  g_assert_cmpint(result.remaining.len, ==, 0);
  g_assert_cmpint(result.repairs.len, ==, 1);
  g_assert_cmpstr(result.repairs.items[0].diag->code->name, ==, code);
  g_assert_cmpstr(result.repairs.items[0].fix.evidence, ==, "same values");
  return result.timeline;
}

/* The statements from the root down to the block @name. */
static LsStmts path_to(LsArena *arena, const LsModule *module, const char *name) {
  const LsStmt *root = ls_module_entry(module)->root;
  LsStmts blocks = ls_stmt_collect(arena, root, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (g_str_equal(block->block.name, name))
      return ls_stmt_path(arena, root, block->id);
  g_error("there is no block %s", name);
}

static const LsBuffer *written_by(LsStmts path) {
  return ls_list_last(path)->block.writes.items[0].buffer;
}

static void test_output_in_tile(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *fixed =
      fix_fixture(arena, "fixtures/stages/output-in-tile.py", "attach/output-not-root");
  ls_test_assert_golden("tests/load/golden/output-in-tile.fixed.txt", fixed->source->text);
  LsStmts before = path_to(arena, ls_timeline_snapshot(fixed, 3)->module, "res.local.accumulator");
  LsStmts sum = path_to(arena, ls_test_result(fixed), "res.local.accumulator");
  LsStmts copy = path_to(arena, ls_test_result(fixed), "res");
  g_assert_cmpint(ls_buffer_size(arena, written_by(before))->value, ==, 256);
  g_assert_cmpint(ls_buffer_size(arena, written_by(sum))->value, ==, 64);
  g_assert_cmpstr(ls_stmt_name(copy.items[2]), ==, "y.outer");
  g_assert_true(copy.items[2] == sum.items[2]);
}

static void test_half_precision_sum(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *fixed =
      fix_fixture(arena, "fixtures/stages/half-precision-sum.py", "compute/nested-reduction");
  ls_test_assert_golden("tests/load/golden/half-precision-sum.fixed.txt", fixed->source->text);
  const LsModule *module = ls_test_result(fixed);
  g_assert_true(ls_type_equal(written_by(path_to(arena, module, "norm_sum"))->type, LS_FLOAT32));
  g_assert_true(ls_type_equal(written_by(path_to(arena, module, "norm"))->type, LS_FLOAT16));
  const char *cuda = ls_generate(arena, module, (LsCodegenOptions){.target = LS_TARGET_CUDA}).text;
  const char *kernel = strstr(cuda, "__global__");
  g_assert_nonnull(kernel);
  g_assert_null(strstr(kernel + 1, "__global__"));
}

static void test_warning(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(DIAMOND "s[total].compute_at(s[out], j)");
  LsFixes fixes = ls_fixes_find(timeline->arena, timeline, timeline->diagnostics.items[0], 3, NULL);
  g_assert_cmpint(fixes.len, ==, 1);
  g_assert_cmpstr(fixes.items[0].title, ==, "attach `total` at `i` of `out` instead");
}

static void test_layout_is_kept(void) {
  g_autoptr(GString) script =
      g_string_new("def build():\n" DIAMOND "s[base].compute_at(s[out], i)");
  g_string_replace(script, "\n", "\r\n\t", 0);
  g_string_append(script, "\r\nbuild()");
  g_autoptr(LsTimeline) timeline = ls_test_load(script->str);
  g_autoptr(LsArena) arena = ls_arena_new();
  g_assert_true(g_str_has_suffix(ls_fix_all(arena, timeline, NULL).timeline->source->text,
                                 "i)\r\n\ts[total].compute_at(s[out], i)\r\nbuild()"));
}

/* Moving the calls about would leave the stage at the root, whatever becomes of the later error. */
static void test_later_error_hides_nothing(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load(SMOOTH "s[mid].set_scope('local')\n" THREADS "s[out].reorder(x, x)");
  g_autoptr(LsArena) arena = ls_arena_new();
  LsRepaired result = ls_fix_all(arena, timeline, NULL);
  g_assert_cmpint(result.repairs.len, ==, 0);
  g_assert_cmpint(result.remaining.len, ==, 2);
}

static void test_cancelled(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(DIAMOND "s[total].compute_inline()");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  LsFixes fixes = ls_fixes_find(timeline->arena, timeline, ls_test_first_error(timeline), 1,
                                &(LsLoadOptions){.cancellable = cancellable});
  g_assert_cmpint(fixes.len, ==, 0);
}

static void test_deadline(void) {
  g_autoptr(LsDeadline) distant = ls_deadline_new(G_TIME_SPAN_HOUR, NULL);
  g_autoptr(LsDeadline) near = ls_deadline_new(1, ls_deadline_cancellable(distant));
  while (!g_cancellable_is_cancelled(ls_deadline_cancellable(near)))
    g_thread_yield();
  g_assert_false(g_cancellable_is_cancelled(ls_deadline_cancellable(distant)));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/fixes/first/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/fixes/fixtures/output-in-tile", test_output_in_tile);
  g_test_add_func("/fixes/fixtures/half-precision-sum", test_half_precision_sum);
  g_test_add_func("/fixes/warning", test_warning);
  g_test_add_func("/fixes/layout-is-kept", test_layout_is_kept);
  g_test_add_func("/fixes/later-error-hides-nothing", test_later_error_hides_nothing);
  g_test_add_func("/fixes/cancelled", test_cancelled);
  g_test_add_func("/fixes/deadline", test_deadline);
  return g_test_run();
}
