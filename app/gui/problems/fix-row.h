/* One fix of a diagnostic, with its Preview and Apply buttons. */
#pragma once

#include "ir/core/diag.h"

#include <adwaita.h>

#define LS_TYPE_FIX_ROW (ls_fix_row_get_type())
G_DECLARE_FINAL_TYPE(LsFixRow, ls_fix_row, LS, FIX_ROW, AdwBin)

/* For fix number @position of the document's diagnostic number @problem. */
GtkWidget *ls_fix_row_new(const LsFix *fix, int problem, int position);
