#include "app/gui/node-view.h"

G_DEFINE_INTERFACE(LsNodeView, ls_node_view, GTK_TYPE_WIDGET)

static void ls_node_view_default_init(LsNodeViewInterface *view G_GNUC_UNUSED) {}
