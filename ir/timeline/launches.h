/* What TVM asks of a TensorIR schedule's kernels only when it lowers them. */
#pragma once

#include "ir/timeline/timeline.h"

/* If @module is a step's and binds one thread to two extents within a kernel, reports that at the
 * later `bind` and returns the error. Its first label is the loop of that call. Otherwise NULL. */
LsDiag *ls_timeline_check_launches(LsTimeline *timeline, const LsModule *module);

/* A GPU build refuses a store that touches a parameter under no thread loop. If @module has one,
 * reports it at @build and returns the error. A function with thread loops is taken to be for a GPU
 * even if @is_for_gpu is not set. */
LsDiag *ls_timeline_check_binding(LsTimeline *timeline, const LsModule *module, gboolean is_for_gpu,
                                  LsSpan build);
