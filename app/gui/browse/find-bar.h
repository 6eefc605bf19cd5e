/* A bar for searching a view. The view does the searching.
 *
 * Signals:
 *   changed    the text is another; it is empty once the bar has been closed
 *   advance    (int direction) the user wants the next match, 1, or the previous, -1
 *   closed     the view should take the focus back */
#pragma once

#include <adwaita.h>

#define LS_TYPE_FIND_BAR (ls_find_bar_get_type())
G_DECLARE_FINAL_TYPE(LsFindBar, ls_find_bar, LS, FIND_BAR, AdwBin)

/* Gives the view that holds it the keys that open it and that move between matches. */
void ls_find_bar_serve(LsFindBar *self, GtkWidget *view, const char *placeholder);

void ls_find_bar_open(LsFindBar *self);
const char *ls_find_bar_get_text(LsFindBar *self);

/* @current counts from 0, and is -1 if the view is at none of the @count matches. */
void ls_find_bar_show_count(LsFindBar *self, int current, int count);
