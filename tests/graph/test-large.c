/* Operator graphs of the size of a model: their diff, groups, excerpts and layout. */
#include "render/diff/graph-diff.h"
#include "render/draw/draw.h"
#include "render/graph/excerpt.h"
#include "render/graph/grouping.h"
#include "render/graph/helper.h"
#include "render/graph/operators.h"

#include <string.h>

enum {
  NODES_PER_BLOCK = 5,
};

typedef struct {
  int n_blocks;
  int first_number;  /* of the names, which count on from there as TVM's do */
  const char *scope; /* goes before each name, with the block's number and a slash */
  const char
      *odd_blocks; /* a letter for each of the first: c adds a cast, g makes the relu a gelu */
} Shape;

static int add(LsOpGraph *graph, const Shape *shape, int block, const char *type, int a, int b) {
  LsArena *arena = graph->arena;
  const char *name = ls_format(arena, "lv%d", shape->first_number + graph->nodes.len);
  int node = ls_op_graph_add_node(
      graph,
      (LsOpNode){.role = g_str_equal(type, "input") ? LS_OP_INPUT : LS_OP_COMPUTE,
                 .name =
                     shape->scope ? ls_format(arena, "%s%d/%s", shape->scope, block, name) : name,
                 .type = type});
  LS_EACH (operand, LS_LIST_OF(LsIntegers, a, b))
    if (operand >= 0)
      ls_op_graph_add_edge(graph, (LsOpEdge){operand, node});
  return node;
}

/* Like blocks in a row, each with a weight, a skip connection, and the one mask that all read. */
static LsOpGraph *network(LsArena *arena, Shape shape) {
  LsOpGraph *graph = ls_op_graph_new(arena, "network");
  int value = add(graph, &shape, 0, "input", -1, -1), mask = add(graph, &shape, 0, "input", -1, -1);
  for (int block = 0; block < shape.n_blocks; block++) {
    int oddity =
        shape.odd_blocks && block < (int)strlen(shape.odd_blocks) ? shape.odd_blocks[block] : 0;
    int weight = add(graph, &shape, block, "input", -1, -1);
    int inner = add(graph, &shape, block, "matmul", value, weight);
    if (oddity == 'c')
      inner = add(graph, &shape, block, "cast", inner, -1);
    inner = add(graph, &shape, block, "multiply", inner, mask);
    inner = add(graph, &shape, block, oddity == 'g' ? "gelu" : "relu", inner, -1);
    value = add(graph, &shape, block, "add", value, inner);
  }
  return graph;
}

static const char *captions_of(LsArena *arena, const LsOpGraph *before, const LsOpGraph *after) {
  LsDiff diff = {0};
  ls_diff_graphs(arena, before, after, &diff);
  g_assert_cmpint(diff.differs, ==, diff.captions.len > 0);
  return ls_strings_join(arena, diff.captions, "; ");
}

static void test_diff_is_quiet_about_names(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsOpGraph *plain = network(arena, (Shape){40});
  g_assert_cmpstr(captions_of(arena, plain, network(arena, (Shape){40, 5})), ==, "");
  const LsOpGraph *odd = network(arena, (Shape){40, 3, .odd_blocks = "..c....g...c..g"});
  g_assert_cmpstr(captions_of(arena, plain, odd), ==,
                  "2 `cast` added; 2 `multiply`, 2 `relu` → `gelu` changed");
  g_assert_cmpstr(captions_of(arena, odd, plain), ==,
                  "2 `cast` removed; 2 `gelu` → `relu`, 2 `multiply` changed");
}

static void test_diff_sees_swapped_operands(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsOpGraph *graphs[2];
  for (int i = 0; i < 2; i++) {
    graphs[i] = network(arena, (Shape){0});
    add(graphs[i], &(Shape){0}, 0, "subtract", i, 1 - i);
  }
  g_assert_cmpstr(captions_of(arena, graphs[0], graphs[1]), ==, "1 `subtract` changed");
}

static void test_diff_marks_only_the_operand(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsDiff diff = {0};
  ls_diff_graphs(arena, network(arena, (Shape){2}), network(arena, (Shape){2, 10, NULL, "c"}),
                 &diff);
  LsStrings marked = {0};
  LS_EACH (row, diff.rows)
    for (int i = 0; row.after.marked && i < row.after.line->tokens.len; i++) {
      LsToken token = row.after.line->tokens.items[i];
      if (row.after.marked[i])
        ls_list_push(
            arena, &marked,
            ls_strndup(arena, row.after.line->text + token.start, token.end - token.start));
    }
  g_assert_cmpstr(ls_strings_join(arena, marked, " "), ==, "lv14");
}

static LsPicture *grouped(LsArena *arena, Shape shape) {
  LsPicture *picture = ls_picture_of_operators(arena, network(arena, shape));
  ls_picture_add_automatic_groups(picture);
  return picture;
}

static void test_runs_are_cut_between_blocks(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_assert_cmpint(grouped(arena, (Shape){20})->groups.len, ==, 0);
  const LsPicture *picture = grouped(arena, (Shape){400});
  int *sizes = ls_new_array(arena, int, picture->groups.len + 1);
  for (int i = 2; i < picture->nodes.len; i++) {
    int group = picture->nodes.items[i].group;
    g_assert_cmpint(++sizes[group], <=, 48);
    if ((i - 2) % NODES_PER_BLOCK > 0)
      g_assert_cmpint(group, ==, picture->nodes.items[i - 1].group);
  }
}

static void test_scopes_become_groups(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsPicture *picture = grouped(arena, (Shape){30, .scope = "/model/layer"});
  g_assert_cmpint(picture->groups.len, ==, 30);
  int group = ls_list_last(picture->nodes).group;
  g_assert_cmpstr(picture->groups.items[group - 1].title, ==, "model/layer29");
}

static void test_folding_shows_the_change(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsOpGraph *after = network(arena, (Shape){400, .odd_blocks = "........g"});
  LsPicture *picture = ls_picture_of_operators(arena, after);
  ls_picture_mark_operators(picture, network(arena, (Shape){400}), after);
  ls_picture_add_automatic_groups(picture);
  LsId changed = ls_picture_search(arena, picture, "GELU").items[0];
  gboolean *open = ls_picture_choose_open_groups(arena, picture);
  const LsPicture *folded = ls_picture_fold(arena, picture, open);
  g_assert_cmpint(folded->nodes.len, <=, 60);
  g_assert_cmpint(folded->nodes.items[ls_picture_find(folded, changed)].mark, ==,
                  LS_GRAPH_MARK_CHANGED);

  memset(open, 0, (picture->groups.len + 1) * sizeof *open);
  folded = ls_picture_fold(arena, picture, open);
  g_assert_cmpint(folded->nodes.len, ==, 12);
  g_assert_cmpint(folded->edges.len, ==, 11 + 10); /* each to the next, and the mask to the rest */
  g_assert_true(g_str_has_suffix(folded->nodes.items[0].details.items[0], "~1"));
  g_assert_cmpint(folded->nodes.items[1].mark, ==, LS_GRAPH_MARK_NONE);
}

static void test_neighbourhood(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsPicture *picture = grouped(arena, (Shape){400});
  LsIds found = ls_picture_search(arena, picture, "lv14");
  g_assert_cmpint(found.len, ==, 111);
  const LsPicture *near = ls_picture_neighbourhood(arena, picture, ls_list_slice(found, 0, 1));
  LsStrings names = {0};
  LS_EACH (node, near->nodes)
    ls_list_push(arena, &names, node.title);
  g_assert_cmpstr(ls_strings_join(arena, names, " "), ==, "lv1 lv11 lv12 lv13 lv14 lv15 lv16");
  g_assert_cmpstr(ls_list_last(near->nodes.items[0].details), ==, "↓ 399 more");
}

static gboolean holds(LsGraphBox outer, LsGraphBox inner) {
  return inner.x >= outer.x && inner.y >= outer.y &&
         inner.x + inner.width <= outer.x + outer.width &&
         inner.y + inner.height <= outer.y + outer.height;
}

static LsGraphPoint middle_of(const LsGraphPoint segment[4]) {
  return (LsGraphPoint){(segment[0].x + 3 * (segment[1].x + segment[2].x) + segment[3].x) / 8,
                        (segment[0].y + 3 * (segment[1].y + segment[2].y) + segment[3].y) / 8};
}

/* No nodes overlap, each is in its frame, and each edge joins its nodes and passes no other. */
static const LsGraphLayout *check_layout(LsArena *arena, const LsPicture *picture) {
  g_autoptr(GError) error = NULL;
  const LsGraphLayout *layout = ls_graph_lay_out(arena, picture, NULL, &error);
  g_assert_no_error(error);
  for (int i = 0; i < picture->nodes.len; i++) {
    LsGraphBox box = layout->nodes.items[i];
    int group = picture->nodes.items[i].group;
    g_assert_cmpint(ls_box_index_find(arena, layout->node_index, box).len, ==, 1);
    g_assert_true(holds(group ? layout->groups.items[group - 1].frame
                              : (LsGraphBox){0, 0, layout->width, layout->height},
                        box));
  }
  for (int i = 0; i < picture->edges.len; i++) {
    const LsGraphRoute *route = &layout->edges.items[i];
    LsGraphBox from = layout->nodes.items[picture->edges.items[i].from];
    LsGraphBox to = layout->nodes.items[picture->edges.items[i].to];
    g_assert_true(holds(ls_graph_box_grown(from, 1), ls_graph_box_at(route->curve.items[0])));
    g_assert_true(holds(ls_graph_box_grown(to, 1), ls_graph_box_at(route->tip)));
    for (int j = 0; j + 3 < route->curve.len; j += 3) {
      LsGraphBox middle = ls_graph_box_at(middle_of(&route->curve.items[j]));
      g_assert_cmpint(ls_box_index_find(arena, layout->node_index, middle).len, ==, 0);
    }
  }
  return layout;
}

static void test_layout_of_a_network(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsPicture *picture = grouped(arena, (Shape){200});
  const LsGraphLayout *layout = check_layout(arena, picture);
  g_assert_cmpfloat(layout->width, <, 1500);
  LS_EACH (edge, picture->edges)
    g_assert_cmpfloat(layout->nodes.items[edge.from].y, <, layout->nodes.items[edge.to].y);

  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1500, 400);
  cairo_t *cr = cairo_create(surface);
  int painted = ls_graph_draw(cr, picture, layout, ls_palette(FALSE));
  g_assert_cmpint(painted, >, 0);
  g_assert_cmpint(painted, <, 20);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static GBytes *paint_band(const LsPicture *picture, const LsGraphLayout *layout, double top) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1500, 200);
  cairo_t *cr = cairo_create(surface);
  cairo_translate(cr, 0, -top);
  ls_graph_draw(cr, picture, layout, ls_palette(FALSE));
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  GBytes *pixels = g_bytes_new(cairo_image_surface_get_data(surface),
                               200 * cairo_image_surface_get_stride(surface));
  cairo_surface_destroy(surface);
  return pixels;
}

static void test_search_along_an_edge_misses_nothing(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  const LsPicture *picture = grouped(arena, (Shape){40});
  const LsGraphLayout *layout = check_layout(arena, picture);
  LsGraphLayout walked = *layout;
  walked.edges = ls_list_copy(arena, layout->edges);
  int n_searched = 0;
  for (int i = 0; i < walked.edges.len; i++) {
    n_searched += walked.edges.items[i].descends && walked.edges.items[i].curve.len > 4;
    walked.edges.items[i].descends = FALSE;
  }
  g_assert_cmpint(n_searched, >, 0);
  for (int band = 0; band < 20; band++) {
    g_autoptr(GBytes) quick = paint_band(picture, layout, layout->height * band / 20);
    g_autoptr(GBytes) slow = paint_band(picture, &walked, layout->height * band / 20);
    g_assert_true(g_bytes_equal(quick, slow));
  }
}

/* With circles, edges from a node to itself, loose nodes, labels and groups at random. */
static void test_layout_of_a_tangle(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  LsPicture *picture = ls_picture_new(arena, "tangle");
  for (int i = 0; i < 12; i++)
    ls_picture_add_group(picture, (LsPictureGroup){0, "group", g_rand_int_range(random, 0, i + 1)});
  for (int i = 0; i < 300; i++)
    ls_picture_add_node(picture, (LsPictureNode){.id = i + 1,
                                                 .title = ls_format(arena, "节点 %d", i * i),
                                                 .group = g_rand_int_range(random, 0, 12)});
  for (int i = 0; i < 350; i++) {
    int from = g_rand_int_range(random, 0, 280);
    int to = i % 50 ? g_rand_int_range(random, 0, 280) : from;
    ls_picture_add_edge(picture, (LsPictureEdge){from, to, .label = i % 9 ? NULL : "label"});
  }
  check_layout(arena, picture);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/large/diff-is-quiet-about-names", test_diff_is_quiet_about_names);
  g_test_add_func("/large/diff-sees-swapped-operands", test_diff_sees_swapped_operands);
  g_test_add_func("/large/diff-marks-only-the-operand", test_diff_marks_only_the_operand);
  g_test_add_func("/large/runs-are-cut-between-blocks", test_runs_are_cut_between_blocks);
  g_test_add_func("/large/scopes-become-groups", test_scopes_become_groups);
  g_test_add_func("/large/folding-shows-the-change", test_folding_shows_the_change);
  g_test_add_func("/large/neighbourhood", test_neighbourhood);
  g_test_add_func("/large/layout-of-a-network", test_layout_of_a_network);
  g_test_add_func("/large/search-along-an-edge", test_search_along_an_edge_misses_nothing);
  g_test_add_func("/large/layout-of-a-tangle", test_layout_of_a_tangle);
  return g_test_run();
}
