/* A picture painted in square patches, which are kept while its scale stays the same. Those round
 * the view are painted in idle time, so a pan finds them ready. */
#pragma once

#include "render/draw/draw.h"

#include <gtk/gtk.h>

typedef struct {
  const LsPicture *picture;
  const LsGraphLayout *layout;
  const LsPalette *palette;
  LsGraphPoint scale; /* across and down */
  int pixel_ratio;    /* of the screen */
} LsGraphLook;

/* The part @area of the scaled picture, on its background and at the origin. The caller
 * unrefs it. */
GskRenderNode *ls_graph_look_paint(LsGraphLook look, LsGraphBox area);

typedef struct LsPaintedPatches LsPaintedPatches;

LsPaintedPatches *ls_patches_new(void);
void ls_patches_free(LsPaintedPatches *patches);

/* Must be called before the picture is freed. */
void ls_patches_clear(LsPaintedPatches *patches);

/* Covers @view, which is a part of the scaled picture and stands at the origin of @snapshot. */
void ls_patches_paint(LsPaintedPatches *patches, GtkSnapshot *snapshot, LsGraphLook look,
                      LsGraphBox view);
