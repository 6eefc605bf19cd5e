/* Loads fonts and icons on another core while the application starts, which leaves its own thread
 * to GTK's style sheets and to building the window. */
#pragma once

#include <gtk/gtk.h>

/* GTK must have been initialised. The result must be given to ls_adopt_fonts(). */
GThread *ls_preload_fonts(void);

/* Waits for @loader, and has all widgets use what it loaded. */
void ls_adopt_fonts(GThread *loader);

/* For when the theme's search paths are complete, since each change empties it. */
void ls_preload_icons(void);
