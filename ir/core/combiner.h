/* `T.comm_reducer(...)` in a lowered program. It prints as the text that it was read from, and its
 * arguments say what it computes. They name no variable, so two readings of one text are equal. */
#pragma once

#include "ir/core/expr.h"

/* Stands for a parameter of the lambda: first the running values, then the new ones. */
const LsExpr *ls_combiner_operand(LsArena *arena, LsType type, int position);

/* There are as many @results, over such operands, as @identities. */
const LsExpr *ls_combiner_new(LsArena *arena, const char *text, LsExprs results,
                              LsExprs identities);

/* The identities; none if @e, which may be NULL, is no combiner. */
LsExprs ls_combiner_identities(const LsExpr *e);

/* The results for @operands, of which there are twice as many. */
LsExprs ls_combiner_apply(LsArena *arena, const LsExpr *combiner, LsExprs operands);
