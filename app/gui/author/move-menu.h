/* The moves of the selection: those that apply, and then the others with their reasons. */
#pragma once

#include "app/gui/author/author.h"

#include <adwaita.h>

#define LS_TYPE_MOVE_MENU (ls_move_menu_get_type())
G_DECLARE_FINAL_TYPE(LsMoveMenu, ls_move_menu, LS, MOVE_MENU, GtkPopover)

void ls_move_menu_bind(LsMoveMenu *self, LsAuthor *author);

/* With a @move, it opens at that one's form. */
void ls_move_menu_open(LsMoveMenu *self, const char *move);
