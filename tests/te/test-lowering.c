/* Bound inference and lowering: the loops around each stage, and the shape of each buffer. */
#include "ir/core/walk.h"
#include "ir/text/print.h"
#include "tests/support/support.h"
#include "tests/te/operators.h"

#include <string.h>

typedef struct {
  const char *name, *script;
  const char *stage;
  const char *loops;  /* the extents around its block */
  const char *buffer; /* its scope and shape, or NULL if it is not allocated */
} Case;

static const Case cases[] = {
    {"root", SMOOTH, "mid", "20 30", "global 20 30"},
    {"rows", SMOOTH "s[mid].compute_at(s[out], y)", "mid", "18 3 30", "global 3 30"},
    {"element", SMOOTH "s[mid].compute_at(s[out], x)", "mid", "18 30 3", "global 3 1"},
    {"tile",
     SMOOTH "yo, xo, yi, xi = s[out].tile(y, x, 6, 10)\n"
            "s[mid].compute_at(s[out], xo)",
     "mid", "3 3 8 10", "global 8 10"},
    {"strided",
     SMOOTH "xo, xi = s[out].split(x, factor=10)\n"
            "s[out].reorder(xi, xo)\n"
            "s[mid].compute_at(s[out], xi)",
     "mid", "18 10 3 21", "global 3 21"},
    {"split-longer-than-axis", SMOOTH "s[out].split(x, factor=64)", "out", "18 30", NULL},
    {"parts", SMOOTH "s[out].split(x, nparts=4)", "out", "18 4 8", NULL},
    {"attach-follows-split",
     SMOOTH "s[mid].compute_at(s[out], y)\n"
            "s[out].split(y, factor=9)",
     "mid", "2 9 3 30", "global 3 30"},
    {"fused-within-a-row",
     SMOOTH "o, _ = s[out].split(s[out].fuse(y, x), factor=5)\n"
            "s[mid].compute_at(s[out], o)",
     "mid", "108 3 5", "global 3 5"},
    {"fused-whole-rows",
     SMOOTH "o, _ = s[out].split(s[out].fuse(y, x), factor=60)\n"
            "s[mid].compute_at(s[out], o)",
     "mid", "9 4 30", "global 4 30"},
    {"through-inlined",
     SMOOTH "near = s.cache_read(src, 'local', [mid])\n"
            "s[mid].compute_inline()\n"
            "s[near].compute_at(s[out], y)",
     "src.local", "18 3 30", "local 3 30"},
    {"private-to-a-thread", SMOOTH THREADS "s[mid].compute_at(s[out], yi)", "mid", "3 6 3 30",
     "local 3 30"},
    {"shared-by-threads",
     SMOOTH THREADS "s[mid].set_scope('shared')\n"
                    "s[mid].compute_at(s[out], yi)",
     "mid", "3 6 8 30", "shared 8 30"},
    {"cache-write",
     PRODUCT "acc = s.cache_write(out, 'local')\n"
             "s[acc].compute_at(s[out], i)",
     "out.local", "12 8 10", "local 1 8"},
    {"cache-write-takes-the-layout",
     PRODUCT "jo, ji = s[out].split(j, factor=4)\n"
             "s[out].reorder(jo, i, ji)\n"
             "s.cache_write(out, 'local')",
     "out.local", "2 12 4 10", "local 2 12 4"},
    {"rfactor",
     PRODUCT "ko, ki = s[out].split(k, factor=4)\n"
             "s.rfactor(out, ki, factor_axis=-1)",
     "out.rf", "12 8 4 3", "global 12 8 4"},
    {"reduction-fused-with-a-row",
     PRODUCT "fo, fi = s[out].split(s[out].fuse(j, k), factor=16)\n"
             "s[out].reorder(fi, fo)",
     "out.init", "12 16 5", NULL},
    {"indirect",
     "table = te.placeholder((9, 4), name='table')\n"
     "ids = te.placeholder((5,), name='ids', dtype='int32')\n"
     "out = te.compute((5, 4), lambda i, j: table[ids[i] % 9, j], name='out')\n"
     "s = te.create_schedule(out.op)\n"
     "s[s.cache_read(table, 'local', [out])].compute_at(s[out], out.op.axis[1])",
     "table.local", "5 4 9", "local 9 1"},
};

static const LsStmt *find_block(LsArena *arena, const LsFunc *func, const char *name) {
  LsStmts blocks = ls_stmt_collect(arena, func->root, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    if (g_str_equal(block->block.name, name))
      return block;
  g_error("there is no block %s", name);
}

static void test_case(const void *data) {
  const Case *expected = data;
  g_autoptr(LsTimeline) timeline = ls_test_load(expected->script);
  LsArena *arena = timeline->arena;
  const LsFunc *func = ls_module_entry(ls_test_result(timeline));
  LsStmts path = ls_stmt_path(arena, func->root, find_block(arena, func, expected->stage)->id);
  LsStrings loops = {0};
  LsStrings buffer = {0};
  LS_EACH (stmt, path) {
    if (stmt->kind == LS_STMT_LOOP)
      ls_list_push(arena, &loops, ls_print_expr(arena, stmt->loop.range.extent));
    if (stmt->kind != LS_STMT_BLOCK)
      continue;
    LS_EACH (allocation, stmt->block.allocations)
      if (g_str_equal(allocation->name, expected->stage)) {
        ls_list_push(arena, &buffer, allocation->scope);
        LS_EACH (extent, allocation->shape)
          ls_list_push(arena, &buffer, ls_print_expr(arena, extent));
      }
  }
  g_assert_cmpstr(ls_strings_join(arena, loops, " "), ==, expected->loops);
  g_assert_cmpstr(ls_strings_join(arena, buffer, " "), ==,
                  expected->buffer ? expected->buffer : "");
}

static void test_printed(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/stages/sharpen.py");
  ls_test_assert_golden("tests/te/golden/sharpen.txt",
                        ls_print_module(timeline->arena, ls_test_result(timeline), LS_DIALECT_TIR));
}

static void test_marks(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load(SMOOTH "s[mid].storage_align(mid.op.axis[0], 8, 1)\n"
                          "s[mid].double_buffer()\n"
                          "s[out].pragma(y, 'auto_unroll_max_step', 16)\n"
                          "s[out].unroll(x)\n"
                          "s[out].set_store_predicate(x < 7)");
  const char *text = ls_print_module(timeline->arena, ls_test_result(timeline), LS_DIALECT_TIR);
  g_assert_nonnull(strstr(text, "strides=(33, 1)"));
  g_assert_nonnull(strstr(text, "\"double_buffer_scope\": 0"));
  g_assert_nonnull(strstr(text, "\"pragma_auto_unroll_max_step\": 16"));
  g_assert_nonnull(strstr(text, "for x in T.unroll(30)"));
  g_assert_nonnull(strstr(text, "T.where(x < 7)"));
}

static void test_ids_last(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(SMOOTH "s[mid].compute_at(s[out], y)");
  LsArena *arena = timeline->arena;
  const LsFunc *before = ls_module_entry(ls_timeline_snapshot(timeline, 0)->module);
  const LsFunc *after = ls_module_entry(ls_test_result(timeline));
  LsStmts loops = ls_stmt_collect(arena, before->root, LS_STMT_LOOP);
  g_assert_cmpint(loops.len, ==, 4);
  LS_EACH (loop, loops)
    g_assert_nonnull(ls_stmt_find(after->root, loop->id));
  const LsStmt *old = find_block(arena, before, "mid");
  const LsStmt *moved = find_block(arena, after, "mid");
  g_assert_cmpuint(old->id, ==, moved->id);
  g_assert_cmpuint(old->block.writes.items[0].buffer->id, ==,
                   moved->block.writes.items[0].buffer->id);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/te/bounds/", cases[i].name, NULL);
    g_test_add_data_func(path, &cases[i], test_case);
  }
  g_test_add_func("/te/lowering/printed", test_printed);
  g_test_add_func("/te/lowering/marks", test_marks);
  g_test_add_func("/te/lowering/ids-last", test_ids_last);
  return g_test_run();
}
