/* The kernels of a compilation, and the reason for each pair of operators fused or kept apart. */
#pragma once

#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_FUSION_PANE (ls_fusion_pane_get_type())
G_DECLARE_FINAL_TYPE(LsFusionPane, ls_fusion_pane, LS, FUSION_PANE, AdwBin)

void ls_fusion_pane_bind(LsFusionPane *self, LsExplorer *explorer);
