/* One row of the list of steps: a step with its status or verdict, its title and how much it
 * changed; or a run of passes that changed nothing. */
#pragma once

#include "app/gui/steps/step-outline.h"

#include <adwaita.h>

#define LS_TYPE_STEP_ROW (ls_step_row_get_type())
G_DECLARE_FINAL_TYPE(LsStepRow, ls_step_row, LS, STEP_ROW, AdwBin)

void ls_step_row_bind(LsStepRow *self, LsBrowser *browser);

/* The step is -1 while the row is out of use. */
void ls_step_row_show(LsStepRow *self, LsOutlineRow row);
int ls_step_row_get_step(LsStepRow *self);
