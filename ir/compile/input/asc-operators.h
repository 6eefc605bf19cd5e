/* What the operators of an AscGraph compute, element by element. */
#pragma once

#include "ir/core/expr.h"

/* NULL if @type is unknown, or does not take that many @operands. */
const LsExpr *ls_asc_elementwise(LsArena *arena, const char *type, LsType result, LsExprs operands);

typedef struct {
  LsExprKind combiner;
  const LsExpr *identity;
  gboolean is_mean;
} LsAscReducer;

/* FALSE if @type is not a reduction. */
gboolean ls_asc_reducer(LsArena *arena, const char *type, LsType result, LsAscReducer *reducer);
