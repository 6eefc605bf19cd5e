/* How generated code is built and called. */
#pragma once

#include "ir/core/module.h"

/* Products are not fused with sums, so that the results are the interpreter's. */
#define LS_C_PORTABLE_FLAGS "-O3 -ffp-contract=off -fno-math-errno -fno-strict-aliasing"
#define LS_C_FLAGS LS_C_PORTABLE_FLAGS " -march=native -fopenmp"

/* The parameters of @func, followed by a scalar for each other variable in their shapes, strides
 * and offsets, in order of first use. A buffer is passed as a pointer to its elements. */
LsParams ls_c_signature(LsArena *arena, const LsFunc *func);
