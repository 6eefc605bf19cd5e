/* How a reduction block joins two partial results, read from how it takes in one more value. */
#pragma once

#include "ir/core/module.h"

typedef struct {
  LsStmts stores;     /* the block's own, one for each result */
  LsExprs lhs, rhs;   /* variables for the two partial results */
  LsExprs results;    /* in terms of them */
  LsExprs identities; /* NULL where joining a value with itself changes nothing, as for max */
} LsCombiner;

/* FALSE unless @block's body is `out = f(out, value)` for a commutative f, for each output. */
gboolean ls_find_combiner(LsArena *arena, const LsStmt *block, LsCombiner *combiner);
