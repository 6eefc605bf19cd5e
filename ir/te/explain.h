/* A plan in words. */
#pragma once

#include "ir/te/plan.h"

/* "root", "inline", or "inside y.outer of out". */
const char *ls_te_explain_attach(const LsTePlan *plan, const LsPlacement *placement);

/* "local int32[8, 8], 64 of 256 elements". Without bounds, the declared shape. */
const char *ls_te_explain_buffer(const LsTePlan *plan, const LsPlacement *placement);

/* The loops, outermost first: "x.outer 2 blockIdx.x". */
LsStrings ls_te_explain_loops(const LsTePlan *plan, const LsPlacement *placement);

/* A line for each split and fuse: "split x by 8 → x.outer, x.inner". */
LsStrings ls_te_explain_axes(const LsTePlan *plan, const LsPlacement *placement);

typedef struct {
  const char *read; /* "down reads [y + 2, x]" */
  LsStrings needs;  /* for each dimension: "y: 4 from y.outer * 4 + 2" */
} LsSizeReason;
typedef LS_LIST(LsSizeReason) LsSizeReasons;

/* Why this size? The reads that set the edges of the stage's region. */
LsSizeReasons ls_te_explain_size(const LsTePlan *plan, const LsPlacement *placement);
