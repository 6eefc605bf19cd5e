/* How generated code is built and called. */
#pragma once

#include "ir/core/module.h"

/* A product may be fused with a sum and so be rounded once, as in TVM's own builds. */
#define LS_C_PORTABLE_FLAGS "-O3 -ffp-contract=fast -fno-math-errno -fno-strict-aliasing"

/* Tuned for a Zen processor, GCC 12 loads an operand anew for each fused multiply-add. */
#define LS_C_FLAGS LS_C_PORTABLE_FLAGS " -march=native -mtune=generic -fopenmp"

/* The parameters of @func, followed by a scalar for each other variable in their shapes, strides
 * and offsets, in order of first use. A buffer is passed as a pointer to its elements. */
LsParams ls_c_signature(LsArena *arena, const LsFunc *func);

/* The widest vector of this computer. */
int ls_host_vector_bytes(void);
