/* Doing without a desktop, as over SSH, in a container or under VNC. */
#pragma once

#include <gtk/gtk.h>

/* With no session bus there is no screen reader to reach, and GTK warns when it tries. This sets
 * the environment, so it comes before GTK starts. */
void ls_do_without_session_bus(void);

/* With no compositor, shadows and round corners show as black patches. */
void ls_do_without_compositor(GdkDisplay *display);
