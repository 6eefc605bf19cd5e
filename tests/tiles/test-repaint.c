/* A kept backdrop must never show in place of what a sketch has now. */
#include "render/draw/sketch-paint.h"

enum {
  SIDE = 10
};

static guint32 repainted_colour(LsBackdrop *backdrop, guint32 still, double covered_width) {
  g_autoptr(LsArena) arena = ls_arena_new();
  LsSketch *sketch = ls_sketch_new(arena, SIDE, SIDE, 0);
  ls_sketch_fill(sketch, (LsGraphBox){0, 0, SIDE, SIDE}, still);
  sketch->n_still = sketch->strokes.len;
  ls_sketch_fill(sketch, (LsGraphBox){SIDE - covered_width, 0, covered_width, SIDE}, 0x0000ff);
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, SIDE, SIDE);
  cairo_t *cr = cairo_create(surface);
  ls_sketch_repaint(cr, sketch, backdrop, 1);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  guint32 corner = *(const guint32 *)cairo_image_surface_get_data(surface) & 0xffffff;
  cairo_surface_destroy(surface);
  return corner;
}

static void test_backdrop_follows_the_sketch(void) {
  LsBackdrop backdrop = {0};
  g_assert_cmphex(repainted_colour(&backdrop, 0xff0000, SIDE), ==, 0x0000ff);
  g_assert_cmphex(repainted_colour(&backdrop, 0xff0000, 1), ==, 0xff0000);
  g_assert_cmphex(repainted_colour(&backdrop, 0x00ff00, 1), ==, 0x00ff00);
  ls_backdrop_clear(&backdrop);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/repaint/backdrop-follows-the-sketch", test_backdrop_follows_the_sketch);
  return g_test_run();
}
