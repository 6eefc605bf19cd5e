/* The tiling source of a kernel: C that picks its tiles once its shapes are known. */
#pragma once

#include "ir/tiling/solve.h"

/* One C file that needs only the standard library, and defines
 *
 *     int NAME_tiling(const int64_t *sizes, int64_t *tiles, int64_t *cores);
 *
 * `sizes` has a value for each of problem->sizes, and `tiles` gets one for each axis. It returns 0,
 * or 1 if no tile fits. Its pick is ls_tiling_solve()'s. @problem is a kernel's, and @name is a C
 * identifier. */
const char *ls_tiling_source(LsArena *arena, const LsTilingProblem *problem, LsSolveOptions options,
                             const char *name);
