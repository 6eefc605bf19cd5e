/* Finding the boxes that meet an area, without looking at each. */
#pragma once

#include "render/graph/geometry.h"

typedef struct LsBoxIndex LsBoxIndex;

const LsBoxIndex *ls_box_index_new(LsArena *arena, const LsGraphBox *boxes, int count);

/* Their positions. Boxes that lie close together come close together, and in the same order
 * whatever the area. */
LsIntegers ls_box_index_find(LsArena *arena, const LsBoxIndex *index, LsGraphBox area);
