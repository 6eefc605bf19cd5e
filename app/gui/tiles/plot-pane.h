/* The plot of the candidates, and the picks with their reasons. */
#pragma once

#include "app/gui/tiles/explorer.h"
#include "render/tiles/plot.h"

#include <adwaita.h>

#define LS_TYPE_PLOT_PANE (ls_plot_pane_get_type())
G_DECLARE_FINAL_TYPE(LsPlotPane, ls_plot_pane, LS, PLOT_PANE, AdwBin)

void ls_plot_pane_bind(LsPlotPane *self, LsExplorer *explorer);

/* What is on view, as of the last frame. It has no sketch if there is no plot. */
const LsPlot *ls_plot_pane_get_plot(LsPlotPane *self);

/* With the sentences, for a file. There must be a survey. */
LsSketch *ls_plot_pane_sketch_for_export(LsPlotPane *self, LsArena *arena);
