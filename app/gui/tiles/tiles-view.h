/* The Tiles view: the buffers as grids, a slider for each factor, and the plot of all
 * the choices. */
#pragma once

#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_TILES_VIEW (ls_tiles_view_get_type())
G_DECLARE_FINAL_TYPE(LsTilesView, ls_tiles_view, LS, TILES_VIEW, AdwBin)

void ls_tiles_view_bind(LsTilesView *self, LsExplorer *explorer);
