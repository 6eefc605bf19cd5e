/* Filling the padding that a new layout adds to a buffer. */
#pragma once

#include "ir/schedule/index-map.h"

/* Moves @scope, the block that owns the buffer, to the new layout, where the padding of @inverse
 * holds @pad_value. A buffer that is only read is assumed to come padded. */
const LsStmt *ls_relayout_padded(LsArena *arena, const LsStmt *scope, const LsRelayout *relayout,
                                 const LsInverse *inverse, const LsIndexMap *pad_value);
