/* The colours of pictures, as 0xRRGGBB. They follow GNOME's. */
#pragma once

#include "render/graph/picture.h"

typedef struct {
  guint32 background, text, quiet_text, line;
  guint32 fills[LS_SHAPE_GROUP + 1];
  guint32 marks[LS_GRAPH_MARK_CHANGED + 1];
  guint32 fault, selection, found;
} LsPalette;

const LsPalette *ls_palette(gboolean dark);
