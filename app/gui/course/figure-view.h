/* A figure of a lesson: a graph, or an animation of the order of accesses, with its caption. */
#pragma once

#include "app/gui/course/tutor.h"

#include <adwaita.h>

#define LS_TYPE_FIGURE_VIEW (ls_figure_view_get_type())
G_DECLARE_FINAL_TYPE(LsFigureView, ls_figure_view, LS, FIGURE_VIEW, AdwBin)

/* @figure belongs to the tutor's present lesson. */
GtkWidget *ls_figure_view_new(LsTutor *tutor, const LsFigure *figure);
