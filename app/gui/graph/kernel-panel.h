/* Beside an operator graph: the kernel that the selected operator runs, with what the step did to
 * it; or the source and the tile values that AutoFuse made of the graph. It hides itself when there
 * is neither. */
#pragma once

#include "app/gui/browse/browser.h"

#include <adwaita.h>

#define LS_TYPE_KERNEL_PANEL (ls_kernel_panel_get_type())
G_DECLARE_FINAL_TYPE(LsKernelPanel, ls_kernel_panel, LS, KERNEL_PANEL, AdwBin)

void ls_kernel_panel_bind(LsKernelPanel *self, LsBrowser *browser);

/* Says whether an operator graph is on view. To be called for each new picture. */
void ls_kernel_panel_set_wanted(LsKernelPanel *self, gboolean is_wanted);
