/* The Graph view: a picture of the current step, of the kind that the user has chosen. */
#pragma once

#include "app/gui/browse/browser.h"
#include "render/graph/graph.h"

#include <adwaita.h>

#define LS_TYPE_GRAPH_VIEW (ls_graph_view_get_type())
G_DECLARE_FINAL_TYPE(LsGraphView, ls_graph_view, LS, GRAPH_VIEW, AdwBin)

void ls_graph_view_bind(LsGraphView *self, LsBrowser *browser);

/* NULL leaves the choice to each step. */
void ls_graph_view_set_kind(LsGraphView *self, const LsGraphKind *kind);

/* Writes the picture on view to @path, and tells the user how that went. */
void ls_graph_view_export(LsGraphView *self, const char *path);
