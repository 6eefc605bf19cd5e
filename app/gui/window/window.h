/* The window: one document, and the panes that show it. */
#pragma once

#include "app/gui/browse/browser.h"
#include "app/gui/tiles/explorer.h"

#include <adwaita.h>

#define LS_TYPE_WINDOW (ls_window_get_type())
G_DECLARE_FINAL_TYPE(LsWindow, ls_window, LS, WINDOW, AdwApplicationWindow)

LsWindow *ls_window_new(GtkApplication *application);
LsDocument *ls_window_get_document(LsWindow *self);
LsBrowser *ls_window_get_browser(LsWindow *self);
LsExplorer *ls_window_get_explorer(LsWindow *self);

/* Asks first if there are edits to lose. @trace may be NULL. */
void ls_window_open(LsWindow *self, const char *path, const char *trace);

/* FALSE if @name is that of neither a view nor a kind of graph. */
gboolean ls_window_show_view(LsWindow *self, const char *name);

/* Has the window take up the remembered size, style and recent files, keep them up to date, and
 * keep drafts of unsaved text. @path is the file that it is about to open, or NULL. */
void ls_window_use_memory(LsWindow *self, const char *path);

/* Shows the lessons in @folder, or with NULL the built-in ones, and opens @lesson unless that is
 * NULL. FALSE with @error set if either does not exist. */
gboolean ls_window_open_course(LsWindow *self, const char *folder, const char *lesson,
                               GError **error);
