/* One diagnostic: its message, its notes, the rule behind it and its fixes. */
#pragma once

#include "app/gui/document/document.h"

#include <adwaita.h>

#define LS_TYPE_PROBLEM_CARD (ls_problem_card_get_type())
G_DECLARE_FINAL_TYPE(LsProblemCard, ls_problem_card, LS, PROBLEM_CARD, AdwBin)

/* For the diagnostic at @position among the document's. Its buttons name it by that. */
GtkWidget *ls_problem_card_new(const LsDiag *diag, int position);
