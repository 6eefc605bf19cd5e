/* The buffers as grids, with the scrubber that plays their tiles in order. */
#pragma once

#include "app/gui/tiles/explorer.h"
#include "render/tiles/grids.h"

#include <adwaita.h>

#define LS_TYPE_GRID_PANE (ls_grid_pane_get_type())
G_DECLARE_FINAL_TYPE(LsGridPane, ls_grid_pane, LS, GRID_PANE, AdwBin)

void ls_grid_pane_bind(LsGridPane *self, LsExplorer *explorer);

/* What is on view, as of the last frame; NULL if that is no grid. */
const LsGrids *ls_grid_pane_get_grids(LsGridPane *self);
const LsSketch *ls_grid_pane_get_sketch(LsGridPane *self);
