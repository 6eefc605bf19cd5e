/* The arguments of a move. It keeps the preview in step with them.
 *
 * Signal: left, when the user goes back. */
#pragma once

#include "app/gui/author/author.h"

#include <adwaita.h>

#define LS_TYPE_MOVE_FORM (ls_move_form_get_type())
G_DECLARE_FINAL_TYPE(LsMoveForm, ls_move_form, LS, MOVE_FORM, AdwBin)

void ls_move_form_bind(LsMoveForm *self, LsAuthor *author);

void ls_move_form_show(LsMoveForm *self, const LsMove *move);
