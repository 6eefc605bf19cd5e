#include "render/tiles/export.h"

#include "ir/core/write-file.h"
#include "render/graph/helper.h"

#include <string.h>

const char *ls_sketch_format_of(const char *path, GError **error) {
  const char *format = ls_graph_format_of(path, NULL);
  if (format && !g_str_equal(format, "dot"))
    return format;
  g_autofree char *name = g_filename_display_name(path);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME,
              "%s: the name of the file ends in .svg, .png or .pdf", name);
  return NULL;
}

static GBytes *render(const LsSketch *sketch, const char *format, GCancellable *cancellable,
                      GError **error) {
  if (g_str_equal(format, "svg")) {
    g_autoptr(LsArena) arena = ls_arena_new();
    const char *svg = ls_sketch_to_svg(arena, sketch);
    return g_bytes_new(svg, strlen(svg));
  }
  g_autoptr(GBytes) strokes = ls_sketch_to_bytes(sketch);
  return ls_helper_paint(strokes, format, cancellable, error);
}

gboolean ls_sketch_export(const LsSketch *sketch, const char *path, GCancellable *cancellable,
                          GError **error) {
  const char *format = ls_sketch_format_of(path, error);
  g_autoptr(GBytes) contents = format ? render(sketch, format, cancellable, error) : NULL;
  return contents && ls_write_bytes(path, contents, error);
}
