/* A map of the whole picture, with a frame round the part in view. A click or a drag moves the
 * view. It shows only while there is more than the view holds. */
#pragma once

#include "app/gui/graph/graph-canvas.h"

#define LS_TYPE_OVERVIEW (ls_overview_get_type())
G_DECLARE_FINAL_TYPE(LsOverview, ls_overview, LS, OVERVIEW, GtkWidget)

/* @canvas must outlive it. */
void ls_overview_bind(LsOverview *self, LsGraphCanvas *canvas);
