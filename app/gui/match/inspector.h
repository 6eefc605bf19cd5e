/* A tile beside an intrinsic's description: the checklist, the causes, the code and the pairings.
 * Pointing at a name lights it and its partner on the other side. */
#pragma once

#include "ir/tensorize/comparison.h"

#include <adwaita.h>

#define LS_TYPE_INSPECTOR (ls_inspector_get_type())
G_DECLARE_FINAL_TYPE(LsInspector, ls_inspector, LS, INSPECTOR, AdwBin)

/* @comparison may be NULL, and need not outlive the call.
 * The signal "step-chosen" carries a step that the user wants to see. */
void ls_inspector_show(LsInspector *self, const LsComparison *comparison);

/* What is lit on one side, or NULL. */
const char *ls_inspector_get_lit(LsInspector *self, gboolean is_ours);
