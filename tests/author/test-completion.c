/* Completions. In each script, `|` is the cursor. */
#include "ir/load/author/completion.h"

#define COMPUTES                                                                                   \
  "import tvm\n"                                                                                   \
  "from tvm import te\n"                                                                           \
  "X = te.placeholder((16, 32), name='X')\n"                                                       \
  "Y = te.compute((16, 32), lambda y, x: X[y, x] * 2, name='twice')\n"
#define BLOCKS COMPUTES "sch = tvm.tir.Schedule(te.create_prim_func([X, Y]))\n"
#define STAGES COMPUTES "s = te.create_schedule(Y.op)\n"

/* The completions of the word at the cursor, as "text: detail", with `;` between them. */
static void assert_completes(const char *script, const char *expected) {
  g_autoptr(LsArena) arena = ls_arena_new();
  int offset = (int)strcspn(script, "|");
  const char *text = ls_format(arena, "%.*s%s", offset, script, script + offset + 1);
  LsCompletions found = ls_complete(arena, text, offset, NULL);
  LsStrings matches = {0};
  LS_EACH (item, found.items)
    if (strncmp(item.word, text + found.start, offset - found.start) == 0)
      ls_list_push(arena, &matches, ls_format(arena, "%s: %s", item.text, item.detail));
  g_assert_cmpstr(ls_strings_join(arena, matches, "; "), ==, expected);
}

static void test_primitives(void) {
  assert_completes(BLOCKS "a = sch.fu|",
                   "fuse(: (*loops, preserve_unit_iters=True); fuse_reduction_epilogue(: "
                   "(reduction_block, epilogue_block)");
  assert_completes(BLOCKS "sch.get_b|", "get_block(: (name, func_name=None)");
  assert_completes(COMPUTES "p = tvm.s_tir.Schedule(te.create_prim_func([X, Y]))\np.get_s|",
                   "get_sblock(: (name, func_name=None)");
  assert_completes(BLOCKS "def plan(it):\n    it.unr|\nplan(sch)\n", "unroll(: (loop)");
  assert_completes(STAGES "s[Y].ti|", "tile(: (x_parent, y_parent, x_factor, y_factor)");
  assert_completes(STAGES "stage = s[Y]\nstage.compute_i|", "compute_inline(): ()");
  assert_completes(STAGES "s.cache_w|", "cache_write(: (tensor, scope)");
}

static void test_handles(void) {
  assert_completes(BLOCKS "row, _ = sch.get_loops('twice')\nsch.reorder(\n    |\n)\n",
                   "row: loop of 16, around twice; "
                   "sch.get_loops(sch.get_block(\"twice\"))[1]: loop of 32, around twice; "
                   "sch.get_block(\"twice\"): block twice");
  assert_completes(
      BLOCKS
      "row, _ = sch.get_loops('twice')\nrow_0, row_1 = sch.split(row, [2, 8])\nsch.unroll(ro|",
      "row_0: loop of 2, around twice; row_1: loop of 8, around twice");
  assert_completes(STAGES "s[Y].unroll(x|)", "s[Y].op.axis[1]: loop of twice");
}

static void test_strings(void) {
  assert_completes(BLOCKS "sch.get_block('t|')", "twice: block");
  assert_completes(BLOCKS "sch.bind(i, \"blockIdx.z|", "blockIdx.z: thread");
  assert_completes(BLOCKS "sch.cache_read('twice', 0, 'shared.|", "shared.dyn: scope");
}

static void test_silence(void) {
  assert_completes(BLOCKS "# sch.|", "");
  assert_completes(BLOCKS "X.|", "");
  assert_completes(BLOCKS "'''\nsch.|", "");
  assert_completes(BLOCKS "sch.get_block('twice'|", "");
  assert_completes("|", "");
  assert_completes("](.|", "");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/completion/primitives", test_primitives);
  g_test_add_func("/completion/handles", test_handles);
  g_test_add_func("/completion/strings", test_strings);
  g_test_add_func("/completion/silence", test_silence);
  return g_test_run();
}
