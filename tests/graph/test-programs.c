/* The graphs of loop programs, and `loopscope graph`. */
#include "render/graph/graph.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define BLUR "fixtures/schedules/blur.py"

static const char *name_node(LsArena *arena, const LsPictureNode *node) {
  const char *brackets = node->shape == LS_SHAPE_DATA || node->shape == LS_SHAPE_PORT ? "[]" : "";
  return ls_format(arena, "%s%s%s%s", node->title, brackets, ls_graph_mark_sign(node->mark),
                   node->fault ? "!" : "");
}

/* The edges of a step's graph, as "from>to"; an attach edge is "from@to". */
static const char *edges_of(const LsTimeline *timeline, int step, const char *kind) {
  LsArena *arena = timeline->arena;
  const LsPicture *picture =
      ls_graph_of_step(arena, timeline, step, ls_graph_kind_find(kind), NULL);
  LsStrings parts = {0};
  LS_EACH (edge, picture->edges)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s%c%s", name_node(arena, &picture->nodes.items[edge.from]),
                           edge.kind == LS_EDGE_ATTACH ? '@' : '>',
                           name_node(arena, &picture->nodes.items[edge.to])));
  return ls_strings_join(arena, parts, " ");
}

static void test_dataflow(void) {
  g_autoptr(LsTimeline) blur = ls_test_load_file(BLUR);
  g_assert_cmpstr(edges_of(blur, 0, "dataflow"), ==,
                  "image[]>rows rows>rows[] rows[]>smooth smooth>smooth[]");
  g_assert_cmpstr(edges_of(blur, 4, "dataflow"), ==,
                  "image[]>rows→ rows→>rows[]→ rows[]→>smooth~ smooth~>smooth[]");

  const LsPicture *attached =
      ls_graph_of_step(blur->arena, blur, 4, ls_graph_kind_find("dataflow"), NULL);
  g_assert_cmpint(attached->groups.len, ==, 1);
  g_assert_cmpstr(attached->groups.items[0].title, ==, "y_0 ×4, x_0 ×3");
  LS_EACH (node, attached->nodes)
    g_assert_cmpint(node.group, ==, node.shape != LS_SHAPE_PORT);
}

static void test_loop_tree(void) {
  g_autoptr(LsTimeline) blur = ls_test_load_file(BLUR);
  g_assert_cmpstr(edges_of(blur, 1, "loops"), ==,
                  "main>rows[] main>y y>x x>rows main>y_0+ y_0+>y_1+ y_1+>x x>smooth main>y−");
  g_assert_cmpstr(edges_of(blur, 4, "loops"), ==,
                  "main>y_0 y_0>x_0 x_0>rows[]→ x_0@ax0+ ax0+>ax1+ ax1+>rows→ x_0>y_1 y_1>x_1 "
                  "x_1>smooth main>y− y−>x−");
}

static void test_failed_step(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/schedules/attach-output.py");
  const char *edges = edges_of(timeline, 4, "dataflow");
  g_assert_nonnull(strstr(edges, "acc[]>out!"));
  g_assert_null(strchr(edges, '~'));
}

static void test_program_without_blocks(void) {
  g_autoptr(LsTimeline) timeline =
      ls_test_load("@T.prim_func\n"
                   "def f(A: T.Buffer((4, 4), 'int32'), B: T.Buffer((4,), 'int32')):\n"
                   "    flat = T.Buffer((16,), 'int32', data=A.data)\n"
                   "    for i in range(16):\n"
                   "        B[i % 4] = B[i % 4] + flat[i]\n");
  g_assert_cmpstr(edges_of(timeline, 0, "dataflow"), ==, "A[]>B[…] = B[…] =>B[]");
}

static void test_command(void) {
  const char *folder = ls_test_folder();
  g_autofree char *path = g_build_filename(folder, "graph.dot", NULL);
  g_autofree char *dot = NULL;
  LsTestRun run =
      ls_test_loopscope(NULL, "graph", BLUR, "--step", "1", "--kind", "loops", "-o", path, NULL);
  g_assert_cmpint(run.status, ==, 0);
  g_assert_true(g_file_get_contents(path, &dot, NULL, NULL));
  g_assert_nonnull(strstr(dot, "label=\"y_1 ×8\\n(added)\""));
  run = ls_test_loopscope(NULL, "graph", "fixtures/schedules/attach-output.py", "-o", path, NULL);
  g_assert_cmpint(run.status, ==, 1);

  static const char *const refusals[][3] = {
      {"--kind", "pie", "the kinds are"},      {"--kind", "stages", "has no stages graph"},
      {"--function", "other", "no function"},  {"--step", "99", "99"},
      {"-o", "graph.gif", ".svg, .png, .pdf"}, {"-o", "absent/graph.svg", "absent"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(refusals); i++) {
    run = ls_test_loopscope(NULL, "graph", BLUR, "-o", path, refusals[i][0], refusals[i][1], NULL);
    g_assert_cmpint(run.status, ==, 2);
    g_assert_nonnull(strstr(run.err, refusals[i][2]));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/dataflow", test_dataflow);
  g_test_add_func("/graph/loop-tree", test_loop_tree);
  g_test_add_func("/graph/failed-step", test_failed_step);
  g_test_add_func("/graph/program-without-blocks", test_program_without_blocks);
  g_test_add_func("/graph/command", test_command);
  return g_test_run();
}
