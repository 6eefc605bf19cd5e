#include "render/draw/export.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>
#include <gio/gio.h>
#include <math.h>

#define MARGIN 20.0

/* A bitmap has two pixels to the unit, or as many as keep it within these limits. */
#define BITMAP_SCALE 2.0
#define MAX_BITMAP_SIDE 30000.0
#define MAX_BITMAP_AREA 64e6

static cairo_status_t append_bytes(void *file, const unsigned char *data, unsigned int length) {
  g_byte_array_append(file, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *new_surface(const char *format, double width, double height,
                                    GByteArray *file) {
  if (g_str_equal(format, "svg"))
    return cairo_svg_surface_create_for_stream(append_bytes, file, width, height);
  if (g_str_equal(format, "pdf"))
    return cairo_pdf_surface_create_for_stream(append_bytes, file, width, height);
  double scale = fmin(fmin(BITMAP_SCALE, MAX_BITMAP_SIDE / fmax(width, height)),
                      sqrt(MAX_BITMAP_AREA / (width * height)));
  cairo_surface_t *bitmap =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, ceil(width * scale), ceil(height * scale));
  cairo_surface_set_device_scale(bitmap, scale, scale);
  return bitmap;
}

static cairo_t *begin_file(const char *format, double width, double height, guint32 background,
                           GByteArray *file) {
  cairo_surface_t *surface = new_surface(format, width, height, file);
  cairo_t *cr = cairo_create(surface);
  cairo_surface_destroy(surface);
  ls_cairo_set_colour(cr, background, 1);
  cairo_paint(cr);
  return cr;
}

/* Takes @cr and @file. */
static GBytes *end_file(cairo_t *cr, const char *format, GByteArray *file, GError **error) {
  cairo_status_t status = cairo_status(cr);
  if (status == CAIRO_STATUS_SUCCESS && g_str_equal(format, "png"))
    status = cairo_surface_write_to_png_stream(cairo_get_target(cr), append_bytes, file);
  cairo_destroy(cr); /* which makes a vector surface write itself out */
  if (status == CAIRO_STATUS_SUCCESS)
    return g_byte_array_free_to_bytes(file);
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "cannot draw the picture: %s",
              cairo_status_to_string(status));
  g_byte_array_unref(file);
  return NULL;
}

GBytes *ls_graph_render(const LsPicture *picture, const LsGraphLayout *layout, const char *format,
                        const LsPalette *palette, GError **error) {
  LsGraphBox legend = ls_graph_legend_size(picture);
  double width = fmax(layout->width, legend.width) + 2 * MARGIN;
  double height = layout->height + 2 * MARGIN + (legend.height > 0 ? legend.height + MARGIN : 0);
  GByteArray *file = g_byte_array_new();
  cairo_t *cr = begin_file(format, width, height, palette->background, file);
  cairo_translate(cr, (width - layout->width) / 2, MARGIN);
  ls_graph_draw(cr, picture, layout, palette);
  cairo_translate(cr, (layout->width - legend.width) / 2, layout->height + MARGIN);
  ls_graph_draw_legend(cr, picture, palette);
  return end_file(cr, format, file, error);
}

GBytes *ls_sketch_render(const LsSketch *sketch, const char *format, GError **error) {
  GByteArray *file = g_byte_array_new();
  cairo_t *cr = begin_file(format, sketch->width, sketch->height, sketch->background, file);
  ls_sketch_paint(cr, sketch);
  return end_file(cr, format, file, error);
}
