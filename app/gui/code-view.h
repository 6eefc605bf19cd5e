/* The Code view: C or CUDA for the current step, its lines linked to the loops and blocks. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_CODE_VIEW (ls_code_view_get_type())
G_DECLARE_FINAL_TYPE(LsCodeView, ls_code_view, LS, CODE_VIEW, AdwBin)

void ls_code_view_bind(LsCodeView *self, LsDocument *document);
