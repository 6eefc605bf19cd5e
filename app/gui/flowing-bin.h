/* A bin for wrapping text. Its child is as tall as its width needs, but never asks for more width
 * in order to fit a height. GTK 4.8 would let it, and the text then runs off the side of
 * its pane. */
#pragma once

#include <adwaita.h>

#define LS_TYPE_FLOWING_BIN (ls_flowing_bin_get_type())
G_DECLARE_FINAL_TYPE(LsFlowingBin, ls_flowing_bin, LS, FLOWING_BIN, AdwBin)

/* A layout manager that measures with @measure, and gives all its room to the one child. */
GtkLayoutManager *ls_flowing_layout_new(GtkCustomMeasureFunc measure);
