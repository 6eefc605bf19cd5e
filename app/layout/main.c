/* loopscope-layout FORMAT light|dark|sketch
 *
 * Reads a picture from standard input and writes its layout, or a file of it, to standard output.
 * With `sketch`, it reads a sketch and writes a file of that.
 * render/graph/helper.h starts it, and says why it is a process of its own. */
#include "app/layout/graphviz.h"
#include "app/layout/nested.h"
#include "render/draw/export.h"
#include "render/graph/wire.h"

#include <gio/gio.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

/* Graphviz's time grows steeply, but up to this many nodes and edges it takes only a moment. */
#define MAX_GRAPHVIZ_PARTS 400

static int fail(const char *message) {
  g_printerr("%s\n", message);
  return EXIT_FAILURE;
}

static GBytes *refuse(GError **error, const char *message) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, message);
  return NULL;
}

/* One with folded groups counts as large, so that it keeps its shape as they unfold. */
static gboolean is_large(const LsPicture *picture) {
  LS_EACH (node, picture->nodes)
    if (node.shape == LS_SHAPE_GROUP)
      return TRUE;
  return picture->nodes.len + picture->edges.len > MAX_GRAPHVIZ_PARTS;
}

static GBytes *answer_picture(LsArena *arena, GBytes *input, const char *format, gboolean dark,
                              GError **error) {
  LsPicture *picture = input ? ls_picture_from_bytes(arena, input) : NULL;
  if (!picture)
    return refuse(error, "its input is not a picture");
  LsGraphLayout *layout =
      is_large(picture) ? ls_nested_lay_out(arena, picture) : ls_graphviz_lay_out(arena, picture);
  if (!layout)
    return refuse(error, "Graphviz could not lay the graph out");
  if (g_str_equal(format, "layout"))
    return ls_graph_layout_to_bytes(layout);
  ls_graph_layout_index(arena, layout);
  return ls_graph_render(picture, layout, format, ls_palette(dark), error);
}

static GBytes *answer_sketch(LsArena *arena, GBytes *input, const char *format, GError **error) {
  const LsSketch *sketch = input ? ls_sketch_from_bytes(arena, input) : NULL;
  return sketch ? ls_sketch_render(sketch, format, error)
                : refuse(error, "its input is not a sketch");
}

static int serve(int argc, char **argv) {
  static const char *const formats[] = {"layout", "svg", "png", "pdf", NULL};
  if (argc != 3 || !g_strv_contains(formats, argv[1]))
    return fail("This program is a part of Loopscope. To draw a graph, run `loopscope graph`.");
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* a long layout must not outlive whoever wanted it */

  g_autoptr(LsArena) arena = ls_arena_new();
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(STDIN_FILENO, FALSE, NULL);
  g_autoptr(GBytes) input = file ? g_mapped_file_get_bytes(file) : NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) reply =
      g_str_equal(argv[2], "sketch")
          ? answer_sketch(arena, input, argv[1], &error)
          : answer_picture(arena, input, argv[1], g_str_equal(argv[2], "dark"), &error);
  if (!reply)
    return fail(error->message);
  gsize size = g_bytes_get_size(reply);
  if (fwrite(g_bytes_get_data(reply, NULL), 1, size, stdout) != size || fflush(stdout) != 0)
    return fail("cannot write the answer");
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  _exit(serve(argc, argv)); /* Graphviz leaks, which a sanitizer's exit handler would report */
}
