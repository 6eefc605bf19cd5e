/* Pictures made by hand: comparing, layout, drawing and export, and the helper's failures. */
#include "render/draw/draw.h"
#include "render/graph/compare.h"
#include "render/graph/dot.h"
#include "render/graph/helper.h"
#include "render/graph/wire.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <string.h>

#define AWKWARD_NAME "<b>\"%s\\N&amp;</b> 张量"

static int add_nested(LsPicture *picture, int parent, LsId id, const char *title) {
  int node = ls_picture_add_node(picture, (LsPictureNode){.id = id, .title = title});
  if (parent >= 0)
    ls_picture_add_edge(picture, (LsPictureEdge){.from = parent, .to = node, .kind = LS_EDGE_NEST});
  return node;
}

/* Each letter is a node inside the one before it, with the id @first_id + its character. */
static LsPicture *nest(LsArena *arena, const char *letters, LsId first_id) {
  LsPicture *picture = ls_picture_new(arena, "nest");
  for (int i = 0; letters[i]; i++)
    add_nested(picture, i - 1, first_id + letters[i], ls_strndup(arena, &letters[i], 1));
  return picture;
}

static const char *marks_of(LsArena *arena, const char *before, const char *after, LsId first_id) {
  LsPicture *picture = nest(arena, after, first_id);
  ls_picture_mark_changes(picture, nest(arena, before, 0));
  LsStrings parts = {0};
  LS_EACH (node, picture->nodes)
    ls_list_push(arena, &parts,
                 ls_format(arena, "%s%s", node.title, ls_graph_mark_sign(node.mark)));
  return ls_strings_join(arena, parts, " ");
}

static void test_marks(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_assert_cmpstr(marks_of(arena, "rijB", "rijB", 0), ==, "r i j B");
  g_assert_cmpstr(marks_of(arena, "rijB", "rxyjB", 0), ==, "r x+ y+ j B i−");
  g_assert_cmpstr(marks_of(arena, "rijB", "rjiB", 0), ==, "r j→ i→ B");
  /* Programs that were read separately share no ids. */
  g_assert_cmpstr(marks_of(arena, "rijB", "rjiB", 1000), ==, "r j→ i→ B");
}

static void test_circular_nesting(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsPicture *picture = nest(arena, "ab", 0);
  ls_picture_add_edge(picture, (LsPictureEdge){.from = 1, .to = 0, .kind = LS_EDGE_ATTACH});
  ls_picture_mark_changes(picture, nest(arena, "ab", 0));
  g_assert_cmpint(picture->nodes.items[0].mark, ==, LS_GRAPH_MARK_MOVED);
  g_assert_cmpint(picture->edges.items[1].mark, ==, LS_GRAPH_MARK_ADDED);
}

/* input -> [ scale -> output ], with a name that is syntax in every format. */
static LsPicture *sample(LsArena *arena) {
  LsPicture *picture = ls_picture_new(arena, AWKWARD_NAME);
  int group = ls_picture_add_group(picture, (LsPictureGroup){.id = 9, .title = AWKWARD_NAME});
  ls_picture_add_group(picture, (LsPictureGroup){.title = "empty"});
  ls_picture_add_node(picture, (LsPictureNode){.id = 1, .shape = LS_SHAPE_PORT, .title = "input"});
  ls_picture_add_node(picture, (LsPictureNode){.id = 2,
                                               .title = AWKWARD_NAME,
                                               .details = LS_LIST_OF(LsStrings, "i ×8"),
                                               .group = group,
                                               .mark = LS_GRAPH_MARK_MOVED,
                                               .fault = "`output` is read too early"});
  ls_picture_add_node(picture, (LsPictureNode){.id = 3, .title = "output", .group = group});
  ls_picture_add_edge(picture, (LsPictureEdge){.from = 0, .to = 1, .label = AWKWARD_NAME});
  ls_picture_add_edge(picture, (LsPictureEdge){.from = 1, .to = 2, .fault = "wrong way"});
  return picture;
}

static LsGraphPoint centre(LsGraphBox box) {
  return (LsGraphPoint){box.x + box.width / 2, box.y + box.height / 2};
}

static void test_layout_and_hits(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  LsPicture *picture = sample(arena);
  LsGraphLayout *layout = ls_graph_lay_out(arena, picture, NULL, &error);
  g_assert_no_error(error);

  const LsGraphBox *boxes = layout->nodes.items;
  g_assert_cmpfloat(boxes[0].y + boxes[0].height, <, boxes[1].y);
  g_assert_cmpfloat(boxes[1].y + boxes[1].height, <, boxes[2].y);
  g_assert_cmpfloat(boxes[1].width, >, 2 * boxes[2].width);
  g_assert_cmpfloat_with_epsilon(layout->edges.items[0].tip.y, boxes[1].y, 2);
  LsGraphFrame group = layout->groups.items[0];
  g_assert_true(ls_graph_boxes_meet(group.frame, boxes[2]));
  g_assert_false(ls_graph_boxes_meet(group.frame, boxes[0]));

  for (int i = 0; i < 3; i++)
    g_assert_cmpuint(ls_graph_id_at(picture, layout, centre(boxes[i])), ==, i + 1);
  g_assert_cmpuint(ls_graph_id_at(picture, layout, centre(group.title)), ==, 9);
  g_assert_cmpuint(ls_graph_id_at(picture, layout, (LsGraphPoint){-5, -5}), ==, 0);
}

static void test_only_the_visible_is_drawn(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsPicture *picture = nest(arena, "abcdefghijklmnopqrst", 0);
  LsGraphLayout *layout = ls_graph_lay_out(arena, picture, NULL, NULL);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 100, 100);
  cairo_t *cr = cairo_create(surface);
  g_assert_cmpint(ls_graph_draw(cr, picture, layout, ls_palette(TRUE)), <=, 3);
  cairo_scale(cr, 100 / layout->height, 100 / layout->height);
  g_assert_cmpint(ls_graph_draw(cr, picture, layout, ls_palette(TRUE)), ==, 20);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static void test_export(void) {
  static const struct {
    const char *name, *start;
  } files[] = {{"a.svg", "<?xml"}, {"a.PNG", "\x89PNG"}, {"a.pdf", "%PDF"}, {"a.dot", "digraph"}};
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  const char *folder = ls_test_folder();
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
    g_autofree char *contents = NULL;
    ls_graph_export(sample(arena), path, NULL, &error);
    g_assert_no_error(error);
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    g_assert_true(g_str_has_prefix(contents, files[i].start));
    g_remove(path);
  }
  g_assert_false(ls_graph_export(sample(arena), "a.gif", NULL, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME);
}

static void test_dot_keeps_names_as_text(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GString) dot = ls_picture_to_dot(sample(arena));
  g_assert_nonnull(
      strstr(dot->str, "label=\"<b>\\\"%s\\\\N&amp;amp;</b> 张量\\ni ×8\\n(moved)\\n! "));
}

static void test_truncated_bytes(void) {
  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GBytes) whole = ls_picture_to_bytes(sample(arena));
  g_autoptr(GBytes) again = ls_picture_to_bytes(ls_picture_from_bytes(arena, whole));
  g_assert_true(g_bytes_equal(whole, again));
  for (gsize size = 0; size < g_bytes_get_size(whole); size++) {
    g_autoptr(GBytes) part = g_bytes_new(g_bytes_get_data(whole, NULL), size);
    g_assert_null(ls_picture_from_bytes(arena, part));
  }
}

/* Lays a picture out with a shell script in the helper's place. */
static void assert_helper_fails(const char *script, LsGraphOptions options, const char *message) {
  const char *folder = ls_test_folder();
  g_autofree char *path = g_build_filename(folder, "helper", NULL);
  g_autofree char *real = g_strdup(g_getenv("LOOPSCOPE_LAYOUT"));
  g_autofree char *contents = g_strconcat("#!/bin/sh\n", script, NULL);
  if (script)
    g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL);
  g_setenv("LOOPSCOPE_LAYOUT", path, TRUE);

  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GError) error = NULL;
  g_assert_null(ls_graph_lay_out(arena, sample(arena), &options, &error));
  g_assert_nonnull(strstr(error->message, message));

  g_setenv("LOOPSCOPE_LAYOUT", real, TRUE);
  g_remove(path);
}

static void test_helper_failures(void) {
  LsGraphOptions plain = {0};
  assert_helper_fails(NULL, plain, "cannot start the layout helper");
  assert_helper_fails("kill -KILL $$", plain, "the layout helper died: Killed");
  assert_helper_fails("echo no fonts >&2; exit 1", plain, "the layout helper failed: no fonts");
  assert_helper_fails("echo nonsense", plain, "does not fit the graph");
  assert_helper_fails("exec sleep 600", (LsGraphOptions){.timeout_ms = 20}, "gave up laying out");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_cancellable_cancel(cancellable);
  assert_helper_fails("exec sleep 600", (LsGraphOptions){.cancellable = cancellable}, "cancelled");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/picture/marks", test_marks);
  g_test_add_func("/picture/circular-nesting", test_circular_nesting);
  g_test_add_func("/picture/layout-and-hits", test_layout_and_hits);
  g_test_add_func("/picture/only-the-visible-is-drawn", test_only_the_visible_is_drawn);
  g_test_add_func("/picture/export", test_export);
  g_test_add_func("/picture/dot-keeps-names-as-text", test_dot_keeps_names_as_text);
  g_test_add_func("/picture/truncated-bytes", test_truncated_bytes);
  g_test_add_func("/picture/helper-failures", test_helper_failures);
  return g_test_run();
}
