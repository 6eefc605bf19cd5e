/* Pictures and layouts as bytes, for the way to the layout helper and back. */
#pragma once

#include "render/graph/layout.h"

GBytes *ls_picture_to_bytes(const LsPicture *picture);
GBytes *ls_graph_layout_to_bytes(const LsGraphLayout *layout);

/* NULL if the bytes are no picture, or no layout of @picture. */
LsPicture *ls_picture_from_bytes(LsArena *arena, GBytes *bytes);
LsGraphLayout *ls_graph_layout_from_bytes(LsArena *arena, const LsPicture *picture, GBytes *bytes);
