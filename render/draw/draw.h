/* Painting a picture with Cairo, for the window and for files alike. */
#pragma once

#include "render/graph/layout.h"
#include "render/graph/palette.h"

#include <cairo.h>

/* Paints what lies within the clip of @cr, and no background. Returns the number of nodes that it
 * painted. The smaller the scale of @cr, the less detail they have. */
int ls_graph_draw(cairo_t *cr, const LsPicture *picture, const LsGraphLayout *layout,
                  const LsPalette *palette);

/* Round a node or a frame that stands at @box. */
void ls_graph_draw_ring(cairo_t *cr, LsShape shape, LsGraphBox box, guint32 colour);

/* One row that explains the marks in @picture; of no size if there are none. */
LsGraphBox ls_graph_legend_size(const LsPicture *picture);
void ls_graph_draw_legend(cairo_t *cr, const LsPicture *picture, const LsPalette *palette);

void ls_cairo_set_colour(cairo_t *cr, guint32 colour, double opacity);
