#include "app/gui/graph/patches.h"

#include <math.h>

#define SIDE 192.0
#define OVERHANG 16.0 /* badges and shadows jut out of the picture */

typedef struct {
  LsGraphBox area;
  GskRenderNode *node;
} Patch;

struct LsPaintedPatches {
  LsGraphLook look;
  LsGraphBox view;
  GArray *kept;
  guint idle;
};

/* Not a texture, which GTK 4.8's software renderer converts again in every frame. */
GskRenderNode *ls_graph_look_paint(LsGraphLook look, LsGraphBox area) {
  int width = area.width * look.pixel_ratio, height = area.height * look.pixel_ratio;
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  cairo_surface_set_device_scale(image, look.pixel_ratio, look.pixel_ratio);
  cairo_t *cr = cairo_create(image);
  ls_cairo_set_colour(cr, look.palette->background, 1);
  cairo_paint(cr);
  cairo_translate(cr, -area.x, -area.y);
  cairo_scale(cr, look.scale.x, look.scale.y);
  ls_graph_draw(cr, look.picture, look.layout, look.palette);
  cairo_destroy(cr);

  GskRenderNode *node = gsk_cairo_node_new(&GRAPHENE_RECT_INIT(0, 0, area.width, area.height));
  cr = gsk_cairo_node_get_draw_context(node);
  cairo_set_source_surface(cr, image, 0, 0);
  cairo_paint(cr);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return node;
}

static void clear_patch(void *patch) {
  gsk_render_node_unref(((Patch *)patch)->node);
}

LsPaintedPatches *ls_patches_new(void) {
  LsPaintedPatches *patches = g_new0(LsPaintedPatches, 1);
  patches->kept = g_array_new(FALSE, FALSE, sizeof(Patch));
  g_array_set_clear_func(patches->kept, clear_patch);
  return patches;
}

void ls_patches_free(LsPaintedPatches *patches) {
  ls_patches_clear(patches);
  g_array_unref(patches->kept);
  g_free(patches);
}

void ls_patches_clear(LsPaintedPatches *patches) {
  g_array_set_size(patches->kept, 0);
  g_clear_handle_id(&patches->idle, g_source_remove);
}

static GskRenderNode *find_patch(const LsPaintedPatches *patches, LsGraphBox area) {
  for (guint i = 0; i < patches->kept->len; i++) {
    const Patch *patch = &g_array_index(patches->kept, Patch, i);
    if (patch->area.x == area.x && patch->area.y == area.y)
      return patch->node;
  }
  return NULL;
}

static GskRenderNode *add_patch(LsPaintedPatches *patches, LsGraphBox area) {
  Patch patch = {area, ls_graph_look_paint(patches->look, area)};
  g_array_append_val(patches->kept, patch);
  return patch.node;
}

static void drop_distant(LsPaintedPatches *patches, LsGraphBox view) {
  LsGraphBox near = ls_graph_box_grown(view, 2 * SIDE);
  for (guint i = patches->kept->len; i-- > 0;)
    if (!ls_graph_boxes_meet(near, g_array_index(patches->kept, Patch, i).area))
      g_array_remove_index_fast(patches->kept, i);
}

typedef LS_LIST(LsGraphBox) Areas;

/* Those of the patches that show some of the picture in @view. */
static Areas areas_in(LsArena *arena, LsGraphLook look, LsGraphBox view) {
  LsGraphBox whole = ls_graph_box_grown(
      (LsGraphBox){0, 0, look.layout->width * look.scale.x, look.layout->height * look.scale.y},
      OVERHANG * fmax(look.scale.x, 1));
  Areas areas = {0};
  for (gint64 row = floor(view.y / SIDE); row * SIDE < view.y + view.height; row++)
    for (gint64 column = floor(view.x / SIDE); column * SIDE < view.x + view.width; column++) {
      LsGraphBox area = {column * SIDE, row * SIDE, SIDE, SIDE};
      if (ls_graph_boxes_meet(area, whole))
        ls_list_push(arena, &areas, area);
    }
  return areas;
}

/* One patch at a time, so that a frame need not wait for more. */
static gboolean paint_ahead(void *data) {
  LsPaintedPatches *patches = data;
  g_autoptr(LsArena) arena = ls_arena_new();
  Areas near = areas_in(arena, patches->look, ls_graph_box_grown(patches->view, SIDE));
  LS_EACH (area, near)
    if (!find_patch(patches, area)) {
      add_patch(patches, area);
      return G_SOURCE_CONTINUE;
    }
  patches->idle = 0;
  return G_SOURCE_REMOVE;
}

void ls_patches_paint(LsPaintedPatches *patches, GtkSnapshot *snapshot, LsGraphLook look,
                      LsGraphBox view) {
  if (look.palette != patches->look.palette || look.scale.x != patches->look.scale.x ||
      look.pixel_ratio != patches->look.pixel_ratio)
    ls_patches_clear(patches);
  patches->look = look;
  patches->view = view;
  drop_distant(patches, view);
  g_autoptr(LsArena) arena = ls_arena_new();
  Areas shown = areas_in(arena, look, view);
  LS_EACH (area, shown) {
    GskRenderNode *node = find_patch(patches, area);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(area.x - view.x, area.y - view.y));
    gtk_snapshot_append_node(snapshot, node ? node : add_patch(patches, area));
    gtk_snapshot_restore(snapshot);
  }
  if (!patches->idle)
    patches->idle = g_idle_add_full(G_PRIORITY_LOW, paint_ahead, patches, NULL);
}
