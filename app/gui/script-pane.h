/* The editor. Its cursor chooses the step, and it shows the step, the selection and the errors. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_SCRIPT_PANE (ls_script_pane_get_type())
G_DECLARE_FINAL_TYPE(LsScriptPane, ls_script_pane, LS, SCRIPT_PANE, AdwBin)

void ls_script_pane_bind(LsScriptPane *self, LsDocument *document);

/* Puts the cursor at @span, if that is in the script. */
void ls_script_pane_go_to(LsScriptPane *self, LsSpan span);

void ls_script_pane_focus(LsScriptPane *self);

/* The same with the cursor at the end of the script, which leaves the step as it is. */
void ls_script_pane_focus_end(LsScriptPane *self);
