/* Scheduling a kernel by its plan, with the primitives that scripts use. */
#pragma once

#include "ir/fusion/plan.h"
#include "ir/fusion/scheduler.h"
#include "ir/tiling/portable/cost.h"

/* Inlines what @plan inlines, and makes the kernel's own buffers local. */
void ls_schedule_inlining(LsScheduler *scheduler, const LsPlan *plan);

/* Goes on from there: tiles, cores and vectors. @choice has a size for each of the plan's axes
 * that is not whole. Returns the loops over tiles. */
LsIds ls_schedule_tiling(LsScheduler *scheduler, const LsPlan *plan, const LsChoice *choice,
                         gint64 vector_bytes);

/* The same with tiles that are left to run time. Returns a new variable for the size of each
 * parallel axis's tiles. */
LsExprs ls_schedule_open_tiling(LsScheduler *scheduler, const LsPlan *plan, gint64 vector_bytes);
