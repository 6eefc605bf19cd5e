#include "app/gui/graph/patches.h"

#include <math.h>

#define SIDE 192.0
#define OVERHANG 16.0 /* badges and shadows jut out of the picture */

typedef struct {
  LsGraphBox area;
  GdkTexture *texture;
} Patch;

struct LsPatches {
  LsGraphLook look;
  GArray *kept;
};

GdkTexture *ls_graph_look_paint(LsGraphLook look, LsGraphBox area) {
  int width = area.width * look.pixel_ratio, height = area.height * look.pixel_ratio;
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  cairo_surface_set_device_scale(surface, look.pixel_ratio, look.pixel_ratio);
  cairo_t *cr = cairo_create(surface);
  ls_cairo_set_colour(cr, look.palette->background, 1);
  cairo_paint(cr);
  cairo_translate(cr, -area.x, -area.y);
  cairo_scale(cr, look.scale.x, look.scale.y);
  ls_graph_draw(cr, look.picture, look.layout, look.palette);
  cairo_destroy(cr);
  cairo_surface_flush(surface);

  gsize stride = cairo_image_surface_get_stride(surface);
  g_autoptr(GBytes) pixels =
      g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), stride * height,
                                 (GDestroyNotify)cairo_surface_destroy, surface);
  return gdk_memory_texture_new(width, height, GDK_MEMORY_DEFAULT, pixels, stride);
}

static void clear_patch(void *patch) {
  g_object_unref(((Patch *)patch)->texture);
}

LsPatches *ls_patches_new(void) {
  LsPatches *patches = g_new0(LsPatches, 1);
  patches->kept = g_array_new(FALSE, FALSE, sizeof(Patch));
  g_array_set_clear_func(patches->kept, clear_patch);
  return patches;
}

void ls_patches_free(LsPatches *patches) {
  g_array_unref(patches->kept);
  g_free(patches);
}

void ls_patches_clear(LsPatches *patches) {
  g_array_set_size(patches->kept, 0);
}

static GdkTexture *texture_at(LsPatches *patches, LsGraphBox area) {
  for (guint i = 0; i < patches->kept->len; i++) {
    const Patch *patch = &g_array_index(patches->kept, Patch, i);
    if (patch->area.x == area.x && patch->area.y == area.y)
      return patch->texture;
  }
  Patch patch = {area, ls_graph_look_paint(patches->look, area)};
  g_array_append_val(patches->kept, patch);
  return patch.texture;
}

static void drop_distant(LsPatches *patches, LsGraphBox view) {
  LsGraphBox near = ls_graph_box_grown(view, 2 * SIDE);
  for (guint i = patches->kept->len; i-- > 0;)
    if (!ls_graph_boxes_meet(near, g_array_index(patches->kept, Patch, i).area))
      g_array_remove_index_fast(patches->kept, i);
}

void ls_patches_paint(LsPatches *patches, GtkSnapshot *snapshot, LsGraphLook look,
                      LsGraphBox view) {
  if (look.palette != patches->look.palette || look.scale.x != patches->look.scale.x ||
      look.pixel_ratio != patches->look.pixel_ratio)
    ls_patches_clear(patches);
  patches->look = look;
  drop_distant(patches, view);
  LsGraphBox whole = ls_graph_box_grown(
      (LsGraphBox){0, 0, look.layout->width * look.scale.x, look.layout->height * look.scale.y},
      OVERHANG * fmax(look.scale.x, 1));
  for (gint64 row = floor(view.y / SIDE); row * SIDE < view.y + view.height; row++)
    for (gint64 column = floor(view.x / SIDE); column * SIDE < view.x + view.width; column++) {
      LsGraphBox area = {column * SIDE, row * SIDE, SIDE, SIDE};
      if (ls_graph_boxes_meet(area, whole))
        gtk_snapshot_append_texture(
            snapshot, texture_at(patches, area),
            &GRAPHENE_RECT_INIT(area.x - view.x, area.y - view.y, SIDE, SIDE));
    }
}
