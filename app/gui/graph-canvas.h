/* A picture that can be panned, zoomed and clicked. It keeps the whole picture in view until the
 * user moves it; from then on it holds the selected node still when the picture changes.
 *
 * Signal: picked (LsId node); the node is 0 for a click on nothing. */
#pragma once

#include "render/graph/layout.h"

#include <gtk/gtk.h>

#define LS_TYPE_GRAPH_CANVAS (ls_graph_canvas_get_type())
G_DECLARE_FINAL_TYPE(LsGraphCanvas, ls_graph_canvas, LS, GRAPH_CANVAS, GtkWidget)

/* Borrows both, which may be NULL. */
void ls_graph_canvas_show(LsGraphCanvas *self, const LsPicture *picture,
                          const LsGraphLayout *layout, LsIds selected);

/* Pans to the selection if it is out of view. */
void ls_graph_canvas_set_selected(LsGraphCanvas *self, LsIds selected);

void ls_graph_canvas_fit(LsGraphCanvas *self);
void ls_graph_canvas_zoom(LsGraphCanvas *self, double notches);

const LsPicture *ls_graph_canvas_get_picture(LsGraphCanvas *self);

/* Where the node at @position of the picture is in the widget. */
LsGraphBox ls_graph_canvas_locate(LsGraphCanvas *self, int position);
