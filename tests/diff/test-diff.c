/* The structural diff, on steps of schedules and on programs with no common history. */
#include "ir/core/walk.h"
#include "render/diff/diff.h"
#include "tests/support/support.h"

#include <string.h>

static const char two_stages[] = "@T.prim_func\n"
                                 "def main(A: T.Buffer((16, 16)), C: T.Buffer((16, 16))):\n"
                                 "    B = T.alloc_buffer((16, 16))\n"
                                 "    for i, j in T.grid(16, 16):\n"
                                 "        with T.block('B'):\n"
                                 "            vi, vj = T.axis.remap('SS', [i, j])\n"
                                 "            B[vi, vj] = A[vi, vj] * 2.0\n"
                                 "    for x, y in T.grid(16, 16):\n"
                                 "        with T.block('C'):\n"
                                 "            vx, vy = T.axis.remap('SS', [x, y])\n"
                                 "            C[vx, vy] = B[vx, vy] + 1.0\n"
                                 "sch = tir.Schedule(main)\n"
                                 "b, c = sch.get_block('B'), sch.get_block('C')\n"
                                 "i, j = sch.get_loops(b)\n"
                                 "x, y = sch.get_loops(c)\n";

static const LsTimeline *load(LsArena *arena, const char *script) {
  LsTimeline *timeline = ls_test_load(script);
  ls_test_result(timeline);
  return ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
}

static const LsTimeline *schedule(LsArena *arena, const char *calls) {
  return load(arena, ls_format(arena, "%s%s\n", two_stages, calls));
}

static const LsDiff *diff_of_last_step(LsArena *arena, const LsTimeline *timeline) {
  return ls_diff_steps(arena, timeline, timeline->steps.len - 2, timeline->steps.len - 1);
}

static const LsDiff *diff_of_results(LsArena *arena, const LsTimeline *a, const LsTimeline *b) {
  return ls_diff_snapshots(arena, ls_timeline_snapshot(a, a->steps.len - 1),
                           ls_timeline_snapshot(b, b->steps.len - 1), (LsDiffOptions){0});
}

static const char *captions_of(LsArena *arena, const LsDiff *diff) {
  return ls_strings_join(arena, diff->captions, " | ");
}

/* Each line of each side has one row, in order, and moved rows point at each other. */
static void assert_rows_sound(LsDiffRows rows) {
  int old = 0, new = 0;
  for (int i = 0; i < rows.len; i++) {
    LsDiffRow row = rows.items[i];
    g_assert_true(row.before.line || row.after.line);
    if (row.before.line)
      g_assert_cmpint(row.before.number, ==, ++old);
    if (row.after.line)
      g_assert_cmpint(row.after.number, ==, ++new);
    if (row.partner >= 0)
      g_assert_cmpint(rows.items[row.partner].partner, ==, i);
    if (row.foldable)
      g_assert_true(row.change == LS_CHANGE_NONE || row.change == LS_CHANGE_MOVED);
  }
}

typedef struct {
  const char *name, *setup, *call, *captions;
} CaptionCase;

static const CaptionCase caption_cases[] = {
    {"split", "", "sch.split(j, [None, 8])", "`j` split by 8 into `j_0` and `j_1` (2 × 8)"},
    {"split-three", "", "sch.split(j, [2, 2, 4])",
     "`j` split into `j_0`, `j_1` and `j_2` (2 × 2 × 4)"},
    {"guard", "", "sch.split(j, [None, 5])",
     "`j` split by 5 into `j_0` and `j_1` (4 × 5) | `B` is now guarded by `j_0 * 5 + j_1 < 16`"},
    {"fuse", "", "sch.fuse(i, j)", "`i` and `j` fused into `i_j_fused` (extent 256)"},
    {"reorder", "", "sch.reorder(j, i)", "loops reordered to `j`, `i`"},
    {"reorder-tile", "j_0, j_1 = sch.split(j, [4, 4])", "sch.reorder(j_1, j_0)",
     "loops reordered to `j_1`, `j_0`"},
    {"parallel", "", "sch.parallel(x)", "`x` made parallel"},
    {"bind", "", "sch.bind(y, 'threadIdx.x')", "`y` bound to `threadIdx.x`"},
    {"compute-at", "x_0, x_1 = sch.split(x, [None, 4])", "sch.compute_at(b, x_0)",
     "`B` moved under `x_0`; its live region shrinks from 256 to 64 elements"},
    {"reverse-compute-at", "", "sch.reverse_compute_at(c, j)",
     "`C` moved under `j`; the live region of `B` shrinks from 256 to 1 element"},
    {"inline", "", "sch.compute_inline(b)", "`B` inlined into `C`"},
    {"reverse-inline", "", "sch.reverse_compute_inline(c)", "`C` inlined into `B`"},
    {"cache-read", "", "sch.cache_read(b, 0, 'shared')",
     "new block `A_shared` at the root copies `A` to `A_shared`, from global to shared memory"},
};

/* The caption must not depend on whether the two programs share their ids. */
static void test_caption(const void *data) {
  const CaptionCase *test = data;
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *after = schedule(arena, ls_format(arena, "%s\n%s", test->setup, test->call));
  const LsDiff *diffs[] = {diff_of_last_step(arena, after),
                           diff_of_results(arena, schedule(arena, test->setup), after)};
  for (gsize i = 0; i < G_N_ELEMENTS(diffs); i++) {
    g_assert_cmpstr(captions_of(arena, diffs[i]), ==, test->captions);
    assert_rows_sound(diffs[i]->rows);
    assert_rows_sound(ls_diff_unified(arena, diffs[i]));
  }
}

/* The marked tokens of one side, with a space between them. */
static const char *marked_tokens(LsArena *arena, const LsDiff *diff, gboolean of_new) {
  LsStrings tokens = {0};
  LS_EACH (row, diff->rows) {
    LsDiffSide side = of_new ? row.after : row.before;
    for (int i = 0; side.marked && i < side.line->tokens.len; i++) {
      LsToken token = side.line->tokens.items[i];
      if (side.marked[i])
        ls_list_push(arena, &tokens,
                     ls_strndup(arena, side.line->text + token.start, token.end - token.start));
    }
  }
  return ls_strings_join(arena, tokens, " ");
}

static LsChange change_of(LsArena *arena, const LsTimeline *timeline, const LsDiff *diff,
                          LsStmtKind kind, const char *name) {
  LsStmts stmts = ls_stmt_collect(arena, ls_test_result(timeline)->funcs.items[0]->root, kind);
  LS_EACH (stmt, stmts)
    if (g_str_equal(ls_stmt_name(stmt), name))
      return ls_diff_find_node(diff, stmt->id)->change;
  g_assert_not_reached();
}

static void test_move(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *timeline = schedule(arena, "sch.compute_at(b, y)");
  const LsDiff *diff = diff_of_last_step(arena, timeline);
  g_assert_cmpint(change_of(arena, timeline, diff, LS_STMT_BLOCK, "B"), ==, LS_CHANGE_MOVED);
  g_assert_cmpint(change_of(arena, timeline, diff, LS_STMT_BLOCK, "C"), ==, LS_CHANGE_NONE);
  g_assert_cmpint(change_of(arena, timeline, diff, LS_STMT_LOOP, "y"), ==, LS_CHANGE_NONE);
  g_assert_cmpmem(&diff->counts, sizeof diff->counts, (&(LsDiffCounts){.removed = 2, .moved = 1}),
                  sizeof diff->counts);
  LS_EACH (row, diff->rows) {
    const LsLine *line = row.after.line;
    if (line && g_str_has_prefix(line->text, "B["))
      g_assert_cmpint(row.change, ==, LS_CHANGE_MOVED);
    if (line && g_str_has_prefix(line->text, "C["))
      g_assert_true(row.foldable);
    if (line && line->kind == LS_LINE_FUNCTION)
      g_assert_false(row.foldable);
  }
}

static void test_many_steps(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *timeline =
      schedule(arena, "f = sch.fuse(i, j)\nsch.parallel(sch.split(f, [None, 32])[0])");
  g_assert_cmpstr(captions_of(arena, ls_diff_steps(arena, timeline, 0, 3)), ==,
                  "`i` and `j` became `i_j_fused_0` and `i_j_fused_1` (8 × 32) | "
                  "`i_j_fused_0` made parallel");
}

static const LsTimeline *lowered(LsArena *arena, const char *names, int factor) {
  return load(arena, ls_format(arena,
                               "@T.prim_func\n"
                               "def main(A: T.Buffer((64,), 'int32')):\n"
                               "    for %c1 in range(8):\n"
                               "        for %c2 in T.unroll(8):\n"
                               "            cse_%c: T.int32 = %c1 * 8 + %c2\n"
                               "            A[cse_%c] = A[cse_%c] * %d\n",
                               names[0], names[0], names[1], names[0], names[0], names[1], names[1],
                               factor));
}

static void test_renames_are_quiet(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsTimeline *before = lowered(arena, "i1", 3);
  g_assert_false(diff_of_results(arena, before, lowered(arena, "k7", 3))->differs);

  const LsDiff *diff = diff_of_results(arena, before, lowered(arena, "k7", 5));
  g_assert_cmpstr(marked_tokens(arena, diff, FALSE), ==, "3");
  g_assert_cmpstr(marked_tokens(arena, diff, TRUE), ==, "5");
  g_assert_cmpstr(captions_of(arena, diff), ==, "1 store changed");
}

static const LsTimeline *with_scratch(LsArena *arena, gboolean inside) {
  const char *allocation = "S = T.decl_buffer((1,), 'int32')\n", *loop = "for i in range(8):\n";
  return load(arena, ls_format(arena,
                               "@T.prim_func\n"
                               "def main(A: T.Buffer((8,), 'int32')):\n"
                               "    %s    %s%s"
                               "        S[0] = i\n"
                               "        A[i] = S[0]\n",
                               inside ? loop : allocation, inside ? "    " : "",
                               inside ? allocation : loop));
}

static void test_moved_allocation(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsDiff *diff =
      diff_of_results(arena, with_scratch(arena, FALSE), with_scratch(arena, TRUE));
  g_assert_cmpstr(captions_of(arena, diff), ==, "`S` is now allocated under `i`");
  g_assert_cmpint(diff->counts.moved, ==, 1);
}

static const LsTimeline *module_of(LsArena *arena, const char *names, const char *values) {
  const char *script = "@I.ir_module\nclass Module:\n";
  for (int i = 0; names[i]; i++)
    script = ls_format(arena,
                       "%s    @T.prim_func\n"
                       "    def %c(A: T.Buffer((1,), 'int32')):\n"
                       "        A[0] = %c\n",
                       script, names[i], values[i]);
  return load(arena, script);
}

static void test_functions(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsDiff *diff =
      diff_of_results(arena, module_of(arena, "abcd", "1234"), module_of(arena, "abce", "1935"));
  g_assert_cmpint(diff->n_omitted_funcs, ==, 2);
  g_assert_cmpint(diff->rows.len, ==, 9);
  g_assert_cmpstr(captions_of(arena, diff), ==,
                  "in `b`: 1 store changed | function `e` added | function `d` removed");
}

static void test_start(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsDiff *diff = ls_diff_steps(arena, schedule(arena, ""), -1, 0);
  g_assert_false(diff->differs);
  g_assert_cmpint(diff->rows.len, ==, 16);
  LS_EACH (row, diff->rows)
    g_assert_true(row.change == LS_CHANGE_NONE && !row.foldable);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(caption_cases); i++) {
    g_autofree char *path = g_strconcat("/diff/caption/", caption_cases[i].name, NULL);
    g_test_add_data_func(path, &caption_cases[i], test_caption);
  }
  g_test_add_func("/diff/move", test_move);
  g_test_add_func("/diff/many-steps", test_many_steps);
  g_test_add_func("/diff/renames-are-quiet", test_renames_are_quiet);
  g_test_add_func("/diff/moved-allocation", test_moved_allocation);
  g_test_add_func("/diff/functions", test_functions);
  g_test_add_func("/diff/start", test_start);
  return g_test_run();
}
