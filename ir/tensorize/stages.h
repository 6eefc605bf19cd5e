/* `stage.tensorize` of Tensor Expressions. */
#pragma once

#include "ir/core/module.h"
#include "ir/te/plan.h"

/* What `te.decl_tensor_intrin` makes. */
typedef struct LsStageIntrin LsStageIntrin;
struct LsStageIntrin {
  const char *name;
  const LsTeOp *op;
  LsBuffers tensors; /* the inputs of @op, then its outputs */
  LsBuffers views;   /* the buffer that the code has for each of those */
  /* Each may be NULL. Where a reduction goes on outside the tile, @update adds to what @reset, or
   * else @body, has begun. */
  const LsStmt *body, *reset, *update;
};

/* As ls_te_plan(), with a fault too for each tensorized loop nest that does not match. */
const LsTePlan *ls_tensorized_plan(LsArena *arena, const LsTeSchedule *schedule);

/* As ls_te_lower(), with each tensorized loop nest in a block that has the intrinsic's code. */
const LsFunc *ls_tensorized_func(const LsTePlan *plan, LsParams args);
