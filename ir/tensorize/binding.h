/* Binding the buffers that an implementation declares to windows of the program's buffers. */
#pragma once

#include "ir/arith/known.h"
#include "ir/core/module.h"
#include "ir/core/substitute.h"
#include "ir/tensorize/comparison.h"

/* A copy of @declared for one use, with variables of its own. @subst learns of both. */
const LsBuffer *ls_view_renew(LsArena *arena, const LsBuffer *declared, LsSubst *subst);

/* Adds a mismatch for each thing that @declared asks of @window and that it cannot give. TVM finds
 * these only when it lowers the program. */
void ls_view_check(LsKnown known, LsComparison *comparison, const LsBuffer *declared,
                   LsRegion window);

/* Whether @implementation moves several rows of its parameter @index as one vector, although it
 * declares no strides for TVM to check. */
gboolean ls_view_overruns_rows(LsArena *arena, const LsFunc *implementation, int index);

/* Whether the elements of @window follow one another in memory. */
gboolean ls_window_is_contiguous(LsRegion window);
