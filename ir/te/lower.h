/* From a plan to the loop IR: a block for each stage, and each buffer allocated at its stage's
 * attach point, with the size of its region. Blocks, loops and buffers have the ids of their
 * stages, axes and tensors, so they are the same nodes in every state. */
#pragma once

#include "ir/core/module.h"
#include "ir/te/plan.h"

/* @plan must have no faults, and @args must hold every placeholder. */
const LsFunc *ls_te_lower(const LsTePlan *plan, LsParams args);

/* The placeholders, then the outputs: the arguments where a script names none. */
LsParams ls_te_default_args(LsArena *arena, const LsTeSchedule *schedule);
