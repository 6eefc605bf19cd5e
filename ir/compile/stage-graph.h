/* The operator graph that a stage of compiling shows. */
#pragma once

#include "ir/compile/compile.h"

/* The operators of @func, in a frame for each of @kernels that has a name of its own, with each of
 * @decisions on an edge. */
const LsOpGraph *ls_stage_graph(LsArena *arena, const LsFunc *func, LsOperators operators,
                                LsKernels kernels, LsDecisions decisions);
