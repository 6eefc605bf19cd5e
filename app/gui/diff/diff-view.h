/* The Diff view: what the current step did, as a caption and as two programs or one. */
#pragma once

#include "app/gui/browse/browser.h"

#include <adwaita.h>

#define LS_TYPE_DIFF_VIEW (ls_diff_view_get_type())
G_DECLARE_FINAL_TYPE(LsDiffView, ls_diff_view, LS, DIFF_VIEW, AdwBin)

void ls_diff_view_bind(LsDiffView *self, LsBrowser *browser);

void ls_diff_view_set_side_by_side(LsDiffView *self, gboolean wanted);
