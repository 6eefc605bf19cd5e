/* The foot of the window: how many problems there are, what is selected, and the way from step to
 * step. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_STATUS_BAR (ls_status_bar_get_type())
G_DECLARE_FINAL_TYPE(LsStatusBar, ls_status_bar, LS, STATUS_BAR, AdwBin)

void ls_status_bar_bind(LsStatusBar *self, LsDocument *document);
