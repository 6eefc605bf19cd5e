/* The Match view: what a tensorize step compared, and at any step, where an intrinsic would fit. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_MATCH_VIEW (ls_match_view_get_type())
G_DECLARE_FINAL_TYPE(LsMatchView, ls_match_view, LS, MATCH_VIEW, AdwBin)

void ls_match_view_bind(LsMatchView *self, LsDocument *document);
