/* The lines under the list of steps: how far a dump has been read, what the steps are compared
 * with, and which step last changed the selection. */
#pragma once

#include "app/gui/browse/browser.h"

#include <adwaita.h>

#define LS_TYPE_STEP_NOTES (ls_step_notes_get_type())
G_DECLARE_FINAL_TYPE(LsStepNotes, ls_step_notes, LS, STEP_NOTES, AdwBin)

void ls_step_notes_bind(LsStepNotes *self, LsBrowser *browser);
