/* A picture of a window, taken from inside the program. */
#pragma once

#include <gtk/gtk.h>

/* Runs the main loop until no background work is left and the result has been painted. */
void ls_window_settle(GtkWindow *window);

gboolean ls_window_save_png(GtkWindow *window, const char *path, GError **error);
