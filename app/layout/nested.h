/* The layout of pictures that are too large for Graphviz. */
#pragma once

#include "render/graph/layout.h"

LsGraphLayout *ls_nested_lay_out(LsArena *arena, const LsPicture *picture);
