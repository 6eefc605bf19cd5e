/* A widget that shows the nodes of a program at places, as the diff and the graph do. Menus,
 * tooltips and marks are written once against this. Places are in the widget's coordinates. */
#pragma once

#include "ir/core/id.h"

#include <gtk/gtk.h>

#define LS_TYPE_NODE_VIEW (ls_node_view_get_type())
G_DECLARE_INTERFACE(LsNodeView, ls_node_view, LS, NODE_VIEW, GtkWidget)

struct _LsNodeViewInterface {
  GTypeInterface parent;
  /* The node that is drawn or named at a point, or 0. */
  LsId (*node_at)(LsNodeView *self, double x, double y);
  /* Selects what a click there would select. */
  void (*pick)(LsNodeView *self, double x, double y);
  /* Where the step's own program defines @node. FALSE if that is absent or folded away. */
  gboolean (*locate)(LsNodeView *self, LsId node, graphene_rect_t *bounds);
};
