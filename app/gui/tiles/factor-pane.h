/* A slider for each factor, and the figures that they come to. */
#pragma once

#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_FACTOR_PANE (ls_factor_pane_get_type())
G_DECLARE_FINAL_TYPE(LsFactorPane, ls_factor_pane, LS, FACTOR_PANE, AdwBin)

void ls_factor_pane_bind(LsFactorPane *self, LsExplorer *explorer);
