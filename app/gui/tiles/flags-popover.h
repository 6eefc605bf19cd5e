/* The control points of AUTOFUSE_DFX_FLAGS as controls, and as the string that sets them. */
#pragma once

#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_FLAGS_POPOVER (ls_flags_popover_get_type())
G_DECLARE_FINAL_TYPE(LsFlagsPopover, ls_flags_popover, LS, FLAGS_POPOVER, GtkPopover)

void ls_flags_popover_bind(LsFlagsPopover *self, LsExplorer *explorer);
