/* The one place that calls Graphviz. */
#pragma once

#include "render/graph/layout.h"

/* NULL if Graphviz fails, which then has said why on standard error. */
LsGraphLayout *ls_graphviz_lay_out(LsArena *arena, const LsPicture *picture);
