/* `sch.tensorize`: a tile that matches an intrinsic's description gives way to
 * its implementation. */
#pragma once

#include "ir/schedule/primitive.h"
#include "ir/tensorize/comparison.h"
#include "ir/tensorize/intrinsic.h"

/* Its `tensor_intrin` is an intrinsic, or the name of a built-in one. */
extern const LsPrimitive ls_primitive_tensorize;

/* What tensorizing the loop or block @target would compare. NULL if it does not get that far. */
LsComparison *ls_tensorize_compare(LsArena *arena, const LsProgram *program, LsId target,
                                   const LsIntrin *intrin);
