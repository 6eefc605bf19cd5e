/* What TVM asks of a TensorIR schedule's kernels only when it lowers them. */
#pragma once

#include "ir/timeline/timeline.h"

/* If @module is a step's and binds one thread to two extents within a kernel, reports that at the
 * later `bind` and returns the error. Its first label is the loop of that call. Otherwise NULL. */
LsDiag *ls_timeline_check_launches(LsTimeline *timeline, const LsModule *module);
