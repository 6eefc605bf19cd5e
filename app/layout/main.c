/* loopscope-layout FORMAT light|dark
 *
 * Reads a picture from standard input and writes its layout, or a file of it, to standard output.
 * render/graph/helper.h starts it, and says why it is a process of its own. */
#include "app/layout/graphviz.h"
#include "render/draw/export.h"
#include "render/graph/wire.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static int fail(const char *message) {
  g_printerr("%s\n", message);
  return EXIT_FAILURE;
}

static LsPicture *read_picture(LsArena *arena) {
  g_autoptr(GMappedFile) input = g_mapped_file_new_from_fd(STDIN_FILENO, FALSE, NULL);
  if (!input)
    return NULL;
  g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(input);
  return ls_picture_from_bytes(arena, bytes);
}

static int serve(int argc, char **argv) {
  static const char *const formats[] = {"layout", "svg", "png", "pdf", NULL};
  if (argc != 3 || !g_strv_contains(formats, argv[1]))
    return fail("This program is a part of Loopscope. To draw a graph, run `loopscope graph`.");
  prctl(PR_SET_PDEATHSIG, SIGKILL); /* a long layout must not outlive whoever wanted it */

  g_autoptr(LsArena) arena = ls_arena_new();
  LsPicture *picture = read_picture(arena);
  if (!picture)
    return fail("its input is not a picture");
  LsGraphLayout *layout = ls_graphviz_lay_out(arena, picture);
  if (!layout)
    return fail("Graphviz could not lay the graph out");

  g_autoptr(GError) error = NULL;
  const LsPalette *palette = ls_palette(g_str_equal(argv[2], "dark"));
  g_autoptr(GBytes) reply = g_str_equal(argv[1], "layout")
                                ? ls_graph_layout_to_bytes(layout)
                                : ls_graph_render(picture, layout, argv[1], palette, &error);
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
