/* What stands round the views to make them a place to work: the menu of moves, attach points,
 * previews and the tooltips of nodes. Its "content" property is the views. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_WORKBENCH (ls_workbench_get_type())
G_DECLARE_FINAL_TYPE(LsWorkbench, ls_workbench, LS, WORKBENCH, AdwBin)

void ls_workbench_bind(LsWorkbench *self, LsDocument *document);

/* Opens the menu of the selection; or with a @move, that one's form. */
void ls_workbench_show_moves(LsWorkbench *self, const char *move);

void ls_workbench_focus_attach_points(LsWorkbench *self);
void ls_workbench_focus_view(LsWorkbench *self);
