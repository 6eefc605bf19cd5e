/* Moves: which are offered, and the lines that they write. */
#include "ir/core/edit.h"
#include "ir/core/walk.h"
#include "ir/load/author/describe.h"
#include "ir/load/author/moves.h"
#include "tests/support/support.h"

#define MATMUL                                                                                     \
  "@T.prim_func\n"                                                                                 \
  "def matmul(A: T.Buffer((64, 48)), B: T.Buffer((48, 64)), C: T.Buffer((64, 64))):\n"             \
  "    for i, j, k in T.grid(64, 64, 48):\n"                                                       \
  "        with T.block('C'):\n"                                                                   \
  "            vi, vj, vk = T.axis.remap('SSR', [i, j, k])\n"                                      \
  "            with T.init():\n"                                                                   \
  "                C[vi, vj] = T.float32(0)\n"                                                     \
  "            C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]\n"
#define SCHEDULED MATMUL "plan = tir.Schedule(matmul)\n"
#define COMPUTES                                                                                   \
  "X = te.placeholder((16, 32), name='X')\n"                                                       \
  "Y = te.compute((16, 32), lambda y, x: X[y, x] * 2, name='Y')\n"                                 \
  "Z = te.compute((14, 32), lambda y, x: Y[y, x] + Y[y + 2, x], name='Z')\n"
#define STAGES COMPUTES "s = te.create_schedule(Z.op)\n"

#define VALUES(...) LS_LIST_OF(LsStrings, __VA_ARGS__)
#define NO_VALUES ((LsStrings){0})

static LsArena *arena;

static const LsTimeline *keep(LsTimeline *timeline) {
  return ls_arena_adopt(arena, timeline, (GDestroyNotify)ls_timeline_unref);
}

/* On the last loop or block called @name. A @step of -1 is the last. */
static LsFocus focus_on(const LsTimeline *timeline, int step, const char *name) {
  LsFocus focus = {timeline, step < 0 ? timeline->steps.len - 1 : step};
  const LsModule *module =
      ls_timeline_snapshot(timeline, ls_timeline_shown_step(timeline, focus.step))->module;
  LS_EACH (func, module->funcs) {
    LsStmts nodes = ls_stmt_collect(arena, func->root, LS_STMT_LOOP);
    ls_list_extend(arena, &nodes, ls_stmt_collect(arena, func->root, LS_STMT_BLOCK));
    LS_EACH (node, nodes)
      if (g_str_equal(ls_stmt_name(node), name))
        focus.node = node->id;
  }
  g_assert_cmpuint(focus.node, !=, 0);
  return focus;
}

static LsMoveTrial try_move(const char *script, int step, const char *node, const char *move,
                            LsStrings values) {
  LsFocus focus = focus_on(keep(ls_test_load(script)), step, node);
  return ls_move_try(arena, &focus, move, values);
}

static void assert_ends_with(LsMoveTrial trial, const char *end) {
  g_assert_cmpstr(trial.refusal, ==, NULL);
  const char *text = trial.timeline->source->text;
  g_assert_cmpstr(text + strlen(text) - strlen(end), ==, end);
}

static void test_uses_the_scripts_names(void) {
  assert_ends_with(
      try_move(SCHEDULED "row, column, _ = plan.get_loops('C')\nprint(plan.mod)\n", 0, "j", "split",
               VALUES("16")),
      "plan.get_loops('C')\nj_0, j_1 = plan.split(column, factors=[None, 16])\nprint(plan.mod)\n");
  assert_ends_with(
      try_move(SCHEDULED "loops = plan.get_loops('C')", 0, "j", "reorder", VALUES("k, j")),
      "\nplan.reorder(loops[2], loops[1])");
}

static void test_fetches_handles(void) {
  assert_ends_with(
      try_move(SCHEDULED, 0, "i", "fuse", VALUES("j")),
      "i, j, k = plan.get_loops(plan.get_block(\"C\"))\ni_j_fused = plan.fuse(i, j)\n");
  assert_ends_with(try_move(SCHEDULED
                            "c = plan.get_block('C')\ni, _, _ = plan.get_loops(c)\nk = 3\n",
                            0, "k", "unroll", NO_VALUES),
                   "k2 = plan.get_loops(c)[2]\nplan.unroll(k2)\nk = 3\n");
}

static void test_names_the_function(void) {
  LsMoveTrial trial =
      try_move(MATMUL "plan = tir.Schedule(tvm.IRModule({'a': matmul, 'b': matmul}))\n", 0, "C",
               "cache_write", VALUES("C", "local"));
  assert_ends_with(
      trial, "C_local = plan.cache_write(plan.get_block(\"C\", func_name=\"b\"), 0, \"local\")\n");
}

static void test_blocks_of_one_name(void) {
  const char *script =
      SCHEDULED "plan.cache_read('C', 0, 'local')\nplan.cache_read('A_local', 0, 'local')\n";
  assert_ends_with(try_move(script, 2, "A_local", "compute_inline", NO_VALUES),
                   "plan.compute_inline(plan.get_child_blocks(plan.get_block(\"root\"))[1])\n");
}

static void test_creates_the_schedule(void) {
  assert_ends_with(try_move(MATMUL, 0, "C", "cache_read", VALUES("B", "shared")),
                   "\n\n\nsch = tir.Schedule(matmul)\nB_shared = "
                   "sch.cache_read(sch.get_block(\"C\"), 1, \"shared\")\n");

  const LsTimeline *computes =
      keep(ls_load_text("a.py", "from tvm import te\n" COMPUTES, -1, NULL, NULL));
  LsFocus focus = focus_on(computes, 0, "Y");
  LsMoveTrial trial = ls_move_try(arena, &focus, "compute_inline", NO_VALUES);
  assert_ends_with(trial, "sch = tvm.s_tir.Schedule(te.create_prim_func([X, "
                          "Z]))\nsch.compute_inline(sch.get_sblock(\"Y\"))\n");
  g_assert_true(g_str_has_prefix(trial.timeline->source->text, "from tvm import te\nimport tvm\n"));
}

static void test_leaves_loops_and_shared_helpers(void) {
  const char *helper =
      SCHEDULED "def cut(loop):\n    parts = plan.split(loop, [None, 4])\n    return parts\n"
                "i, j, k = plan.get_loops('C')\n_, inner = cut(i)\ncut(j)\n";
  assert_ends_with(try_move(helper, 1, "i_1", "unroll", NO_VALUES),
                   "_, inner = cut(i)\nplan.unroll(inner)\ncut(j)\n");

  const char *loop =
      SCHEDULED "for loop in plan.get_loops('C')[:2]:\n    plan.split(loop, [None, 4])\n";
  assert_ends_with(
      try_move(loop, 1, "i_0", "parallel", NO_VALUES),
      "[None, 4])\n"
      "i_0, i_1, j_0, j_1, k = plan.get_loops(plan.get_block(\"C\"))\nplan.parallel(i_0)\n");
  assert_ends_with(
      try_move(ls_format(arena, "%sprint(plan.mod)\n", loop), 1, "i_0", "parallel", NO_VALUES),
      "plan.parallel(i_0)\nprint(plan.mod)\n");
  g_assert_cmpstr(try_move(loop, 1, "j", "parallel", NO_VALUES).refusal, ==,
                  "it is gone by the end of line 11, where the next call can go");
}

static void test_stays_in_a_function(void) {
  const char *script = MATMUL "def main():\r\n\tplan = tir.Schedule(matmul)\r\n\ti, j, k = "
                              "plan.get_loops('C')\r\n\treturn plan\r\nmain()\r\n";
  assert_ends_with(try_move(script, 0, "i", "parallel", NO_VALUES),
                   "('C')\r\n\tplan.parallel(i)\r\n\treturn plan\r\nmain()\r\n");
}

static void test_warns_of_later_lines(void) {
  const char *script =
      SCHEDULED "i, j, k = plan.get_loops('C')\nplan.parallel(i)\nplan.vectorize(j)\n";
  LsMoveTrial trial = try_move(script, 1, "j", "split", VALUES("None, 4"));
  g_assert_cmpstr(trial.refusal, ==, NULL);
  g_assert_cmpint(trial.step, ==, 2);
  g_assert_true(g_str_has_prefix(trial.caveat, "line 13 would then fail: "));
  g_assert_cmpstr(try_move(script, 1, "k", "unroll", NO_VALUES).caveat, ==, NULL);
}

static void test_works_before_a_failed_step(void) {
  const char *script = SCHEDULED "i, j, k = plan.get_loops('C')\nplan.parallel(k)\n";
  assert_ends_with(try_move(script, 1, "i", "unroll", NO_VALUES),
                   "plan.unroll(i)\nplan.parallel(k)\n");
  g_assert_nonnull(strstr(try_move(script, 1, "k", "parallel", NO_VALUES).refusal, "reduc"));
}

static void test_bad_values_are_refused(void) {
  static const char *const factors[] = {"", "0", "None, None", "4)", "nothing", "2.5"};
  for (gsize i = 0; i < G_N_ELEMENTS(factors); i++)
    g_assert_nonnull(try_move(SCHEDULED, 0, "i", "split", VALUES(factors[i])).refusal);
  g_assert_nonnull(try_move(SCHEDULED, 0, "i", "reorder", VALUES("i, i")).refusal);
  g_assert_nonnull(try_move(SCHEDULED, 0, "i", "compute_inline", NO_VALUES).refusal);
}

static const LsMove *find_move(LsMoves list, const char *name) {
  for (int i = 0; i < list.moves.len; i++)
    if (g_str_equal(list.moves.items[i].name, name))
      return &list.moves.items[i];
  g_assert_not_reached();
}

static void test_lists_reasons(void) {
  LsFocus focus = focus_on(keep(ls_test_load(SCHEDULED)), 0, "k");
  LsMoves list = ls_moves_list(arena, &focus);
  g_assert_cmpstr(list.subject, ==, "loop `k`");
  g_assert_cmpstr(list.moves.items[0].name, ==, "split");
  g_assert_cmpstr(find_move(list, "reorder")->fields.items[0].value, ==, "i, k, j");
  g_assert_cmpstr(find_move(list, "rfactor")->trial.refusal, ==, NULL);
  g_assert_nonnull(strstr(find_move(list, "parallel")->trial.refusal, "reduc"));
  g_assert_cmpstr(find_move(list, "fuse")->trial.refusal, ==,
                  "no loop stands alone directly inside it");
  for (int i = 1; i < list.moves.len; i++)
    g_assert_false(list.moves.items[i - 1].trial.refusal && !list.moves.items[i].trial.refusal);
}

static void test_stages(void) {
  assert_ends_with(try_move(STAGES, 0, "x", "split", VALUES("8", "the inner loop")),
                   "x_outer, x_inner = s[Z].split(s[Z].op.axis[1], factor=8)\n");
  assert_ends_with(try_move(STAGES "a, b = Z.op.axis\n", 0, "y", "tile", VALUES("x", "7", "8")),
                   "y_outer, x_outer, y_inner, x_inner = s[Z].tile(a, b, 7, 8)\n");
  assert_ends_with(try_move(STAGES "a, b = Z.op.axis\n", 0, "y", "bind", VALUES("blockIdx.x")),
                   "s[Z].bind(a, te.thread_axis(\"blockIdx.x\"))\n");
  assert_ends_with(try_move(STAGES, 0, "Y", "cache_read", VALUES("X", "local")),
                   "X_local = s.cache_read(X, \"local\", [Y])\n");
  g_assert_nonnull(try_move(STAGES, 0, "Z", "compute_inline", NO_VALUES).refusal);
}

static const char *list_points(const LsTimeline *timeline, int step, const char *block) {
  LsFocus focus = focus_on(timeline, step, block);
  LsAttachPoints points = ls_attach_points(arena, &focus);
  LsStrings lines = {0};
  LS_EACH (point, points) {
    const char *loop = ls_strndup(arena, point.place, strcspn(point.place, " "));
    g_assert_cmpuint(point.loop, ==, focus_on(timeline, step, loop).node);
    ls_list_push(arena, &lines,
                 point.trial.refusal ? ls_format(arena, "%s: no", point.place)
                                     : ls_format(arena, "%s: %s, %s", point.place, point.buffer,
                                                 ls_attach_point_cost(arena, &point)));
  }
  return ls_strings_join(arena, lines, "\n");
}

/* 34 x 48 row sums, of which a tile of 8 x 16 needs 10 x 16, and one pixel 3 x 1. */
static void test_attach_points(void) {
  g_assert_cmpstr(list_points(keep(ls_test_load_file("fixtures/schedules/blur.py")), 3, "rows"), ==,
                  "y_0 of smooth: rows[10, 48], 1.88 KiB, computed 1.18×\n"
                  "x_0 of smooth: rows[10, 16], 640 B, computed 1.18×\n"
                  "y_1 of smooth: rows[3, 16], 192 B, computed 2.82×\n"
                  "x_1 of smooth: rows[3, 1], 12 B, computed 2.82×");
  g_assert_cmpstr(list_points(keep(ls_test_load(STAGES)), 0, "Y"), ==,
                  "y of Z: Y[3, 32], 384 B, computed 2.62×\n"
                  "x of Z: Y[3, 1], 12 B, computed 2.62×");
  g_assert_cmpstr(
      list_points(keep(ls_test_load_file("fixtures/schedules/matmul.py")), 4, "C_local"), ==,
      "i_0 of C: C_local[8, 64], 2 KiB, computed once\n"
      "j_0 of C: C_local[8, 16], 512 B, computed once\n"
      "k of C: C_local[8, 16], 512 B, computed 48×\n"
      "i_1 of C: C_local[1, 16], 64 B, computed 48×\n"
      "j_1 of C: C_local[1, 1], 4 B, computed 48×");
}

static const char *describe(LsFocus focus) {
  LsDescription said = ls_describe_node(arena, focus.timeline, focus.step, focus.node);
  return ls_format(arena, "%s; %s; %s", said.title, ls_strings_join(arena, said.facts, "; "),
                   said.origin);
}

static void test_descriptions(void) {
  const LsTimeline *blur = keep(ls_test_load_file("fixtures/schedules/blur.py"));
  g_assert_cmpstr(
      describe(focus_on(blur, -1, "x_1")), ==,
      "loop `x_1`; 16 iterations, vectorized; int32, 0 to 15; made by step 2, split x by 16");
  guint32 use = strstr(blur->source->text, "x_0)") - blur->source->text;
  g_assert_cmpstr(ls_describe_handle(arena, blur, "x_0", use).facts.items[0], ==,
                  "3 iterations, serial");
  g_assert_null(ls_describe_handle(arena, blur, "sch", use).title);
  LsFocus buffer = {
      blur, 5,
      ls_timeline_snapshot(blur, 0)->module->funcs.items[0]->root->block.allocations.items[0]->id};
  g_assert_cmpstr(describe(buffer), ==,
                  "buffer `rows`; float32[34, 48] in global memory; 6.38 KiB; part of the input");
  g_assert_cmpstr(ls_moves_list(arena, &buffer).subject, ==, "block `rows`");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_autoptr(LsArena) owned G_GNUC_UNUSED = arena = ls_arena_new();
  g_test_add_func("/moves/uses-the-scripts-names", test_uses_the_scripts_names);
  g_test_add_func("/moves/fetches-handles", test_fetches_handles);
  g_test_add_func("/moves/names-the-function", test_names_the_function);
  g_test_add_func("/moves/blocks-of-one-name", test_blocks_of_one_name);
  g_test_add_func("/moves/creates-the-schedule", test_creates_the_schedule);
  g_test_add_func("/moves/leaves-loops-and-shared-helpers", test_leaves_loops_and_shared_helpers);
  g_test_add_func("/moves/stays-in-a-function", test_stays_in_a_function);
  g_test_add_func("/moves/warns-of-later-lines", test_warns_of_later_lines);
  g_test_add_func("/moves/works-before-a-failed-step", test_works_before_a_failed_step);
  g_test_add_func("/moves/bad-values-are-refused", test_bad_values_are_refused);
  g_test_add_func("/moves/lists-reasons", test_lists_reasons);
  g_test_add_func("/moves/stages", test_stages);
  g_test_add_func("/moves/attach-points", test_attach_points);
  g_test_add_func("/moves/descriptions", test_descriptions);
  return g_test_run();
}
