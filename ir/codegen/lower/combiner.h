/* How a reduction block joins two partial results, read from how it takes in one more value. */
#pragma once

#include "ir/core/module.h"

typedef struct {
  LsExprs targets; /* loads of the elements that accumulate */
  /* An identity is NULL where joining a value with itself changes nothing, as for max. */
  LsReducer reducer;
} LsCombiner;

/* FALSE unless @block's body is `out = f(out, value)` for a commutative f, for each output. */
gboolean ls_find_combiner(LsArena *arena, const LsStmt *block, LsCombiner *combiner);
