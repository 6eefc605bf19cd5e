/* The program under the tiles that are being tried, with what they change marked. */
#pragma once

#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_PROGRAM_PANE (ls_program_pane_get_type())
G_DECLARE_FINAL_TYPE(LsProgramPane, ls_program_pane, LS, PROGRAM_PANE, AdwBin)

void ls_program_pane_bind(LsProgramPane *self, LsExplorer *explorer);
