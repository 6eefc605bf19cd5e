/* A picture that can be panned, zoomed and clicked. Until the user moves it, it shows the whole
 * picture, or the part of most interest if the whole would be too small to read. From then on it
 * holds the selected node still when the picture changes.
 *
 * Signals:
 *   picked           (LsId node) to be selected; 0 for a click on nothing
 *   activated        (LsId node) to be opened: a node, or a group that is to fold or unfold
 *   moved            another part is in view
 *   picture-changed */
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

/* Rings the nodes that a search has found. */
void ls_graph_canvas_set_found(LsGraphCanvas *self, LsIds found);

/* The node or group that the keys act on: the one last clicked, reached or selected; or 0. */
LsId ls_graph_canvas_get_cursor(LsGraphCanvas *self);
void ls_graph_canvas_set_cursor(LsGraphCanvas *self, LsId cursor);

/* Forgets how the user has moved it. */
void ls_graph_canvas_reset(LsGraphCanvas *self);

void ls_graph_canvas_fit(LsGraphCanvas *self);
void ls_graph_canvas_zoom(LsGraphCanvas *self, double notches);

/* These two are in the picture's coordinates. */
LsGraphBox ls_graph_canvas_get_view(LsGraphCanvas *self);
void ls_graph_canvas_centre_on(LsGraphCanvas *self, LsGraphPoint point);

const LsPicture *ls_graph_canvas_get_picture(LsGraphCanvas *self);
const LsGraphLayout *ls_graph_canvas_get_layout(LsGraphCanvas *self);

/* Where the node at @position of the picture is in the widget. */
LsGraphBox ls_graph_canvas_locate(LsGraphCanvas *self, int position);
