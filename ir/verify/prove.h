/* Proving that two models give the same outputs. */
#pragma once

#include "ir/verify/model.h"

typedef struct {
  gboolean holds;
  /* If it does not hold: an element for which it was not shown, unless the quota ran out. */
  const LsBuffer *buffer;
  LsIntegers indices;
  LsSizes sizes;
  gboolean is_never_written; /* @before writes that element, and @after does not */
} LsProof;

/* Neither model may have an obstacle, and their parameters must correspond. @relayout may be NULL.
 * Uses what is left of the solver's quota. @arena must be the solver's. */
LsProof ls_prove_models(LsArena *arena, LsSolver *solver, const LsModel *before,
                        const LsModel *after, const LsRelayout *relayout);
