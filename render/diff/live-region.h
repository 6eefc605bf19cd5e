/* How much of a temporary buffer has to be held at once. */
#pragma once

#include "render/diff/tree.h"

/* The elements of @buffer that are written in one run of the innermost loop round all its uses:
 * what TVM shrinks the allocation to. 0 if that is not a known number. */
gint64 ls_live_elements(LsArena *arena, const LsTree *tree, const LsBuffer *buffer);
