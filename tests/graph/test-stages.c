/* The stage graph. */
#include "render/graph/graph.h"
#include "tests/support/support.h"
#include "tests/te/operators.h"

static LsPicture *graph_at(const LsTimeline *timeline, int step) {
  const LsGraphKind *kind = ls_graph_default_kind(timeline, step);
  g_assert_cmpstr(kind->name, ==, "stages");
  return ls_graph_of_step(timeline->arena, timeline, step, kind, NULL);
}

static const LsPictureEdge *attach_edge(const LsPicture *picture, const char *stage) {
  for (int i = 0; i < picture->edges.len; i++) {
    const LsPictureEdge *edge = &picture->edges.items[i];
    if (edge->kind == LS_EDGE_ATTACH && g_str_equal(picture->nodes.items[edge->to].title, stage))
      return edge;
  }
  g_error("%s is not attached", stage);
}

static void test_attached_stage(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(SMOOTH "yo, yi = s[out].split(y, factor=6)\n"
                                                       "s[mid].compute_at(s[out], yo)");
  const LsPicture *picture = graph_at(timeline, 2);
  const LsPictureNode *mid = &picture->nodes.items[1];
  const LsPictureNode *out = &picture->nodes.items[2];
  g_assert_cmpstr(mid->aside, ==, "inside y.outer of out");
  g_assert_cmpint(mid->mark, ==, LS_GRAPH_MARK_MOVED);
  g_assert_cmpstr(ls_strings_join(timeline->arena, mid->details, "\n"), ==,
                  "global float32[8, 30], 240 of 600 elements\n"
                  "loops: y 8, x 30\n"
                  "why this size?\n"
                  "out reads [y, x]\n"
                  "needs y: 6 from y.outer * 6, x: 30 from 0\n"
                  "out reads [y + 2, x]\n"
                  "needs y: 6 from y.outer * 6 + 2, x: 30 from 0");
  g_assert_cmpstr(out->aside, ==, "output, root");
  g_assert_cmpstr(ls_list_last(out->details), ==, "split y by 6 → y.outer, y.inner");
  g_assert_cmpstr(attach_edge(picture, "mid")->label, ==, "at y.outer");
  g_assert_null(attach_edge(picture, "mid")->fault);
}

static void test_faulty_edge(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load_file("fixtures/stages/output-in-tile.py");
  const LsDiag *error = ls_test_first_error(timeline);
  const LsPicture *picture = graph_at(timeline, error->step);
  g_assert_cmpstr(attach_edge(picture, "res")->fault, ==, error->message);
  g_assert_null(attach_edge(picture, "data.local.scratchpad")->fault);
  g_assert_cmpstr(picture->nodes.items[1].details.items[0], ==,
                  "local.scratchpad uint8[8, 8], 64 of 256 elements");
}

static void test_mended_edge(void) {
  g_autoptr(LsTimeline) timeline = ls_test_load(DIAMOND "s[base].compute_at(s[out], i)\n"
                                                        "s[total].compute_at(s[out], i)");
  g_assert_null(attach_edge(graph_at(timeline, 1), "base")->fault);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/stages/attached-stage", test_attached_stage);
  g_test_add_func("/graph/stages/faulty-edge", test_faulty_edge);
  g_test_add_func("/graph/stages/mended-edge", test_mended_edge);
  return g_test_run();
}
