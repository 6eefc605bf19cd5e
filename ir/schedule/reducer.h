/* Recognising what a reduction block accumulates, and how. */
#pragma once

#include "ir/core/reducer.h"
#include "ir/schedule/call.h"

typedef struct {
  LsReducer reducer;
  LsExprs targets; /* loads of the elements that accumulate */
  LsExprs sources; /* what each iteration contributes to them */
} LsAccumulation;

/* Refuses the call unless @block's init and body are one of the reducers that TVM knows: a sum,
 * product, minimum or maximum, a pair of sums, or an argmax or argmin. */
gboolean ls_check_accumulation(LsCall *call, const LsStmt *block, LsAccumulation *accumulation);
