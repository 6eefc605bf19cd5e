/* One figure of a tiling: a title, a value, a remark and a bar. */
#pragma once

#include "render/tiles/figures.h"

#include <adwaita.h>

#define LS_TYPE_FIGURE (ls_figure_get_type())
G_DECLARE_FINAL_TYPE(LsFigure, ls_figure, LS, FIGURE, AdwBin)

void ls_figure_show(LsFigure *self, LsFigureText text);
