/* The colours that the grids and the plot add to those of the graphs. */
#pragma once

#include "render/graph/palette.h"

enum {
  LS_N_CORE_COLOURS = 7
};

typedef struct {
  const LsPalette *base;
  guint32 cores[LS_N_CORE_COLOURS];
  guint32 shared;    /* a tile that several cores touch */
  guint32 untouched; /* and the fill of a plot's forbidden side */
  guint32 halo, halo_line;
  guint32 lit;
  guint32 measured;
} LsTileColours;

LsTileColours ls_tile_colours(gboolean dark);
