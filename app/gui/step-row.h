/* One step in the list: its status or verdict, its title, and how much it changed. */
#pragma once

#include "app/gui/document.h"

#include <adwaita.h>

#define LS_TYPE_STEP_ROW (ls_step_row_get_type())
G_DECLARE_FINAL_TYPE(LsStepRow, ls_step_row, LS, STEP_ROW, AdwBin)

void ls_step_row_bind(LsStepRow *self, LsDocument *document);

/* -1 while the row is out of use. */
void ls_step_row_set_step(LsStepRow *self, int step);
