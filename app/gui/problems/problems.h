/* The diagnostics panel: a card for each diagnostic, with those of the current step marked. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_PROBLEMS (ls_problems_get_type())
G_DECLARE_FINAL_TYPE(LsProblems, ls_problems, LS, PROBLEMS, AdwBin)

void ls_problems_bind(LsProblems *self, LsDocument *document);
