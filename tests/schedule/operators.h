/* Small operators to schedule in tests. */
#pragma once

#include "tests/support/support.h"

/* Loads `sch = Schedule(@name)` and then @script. Blocks and their loops:
 *
 *   dense   square(i, k) = X², dot(i, j, k) = square · W, act(i, j) = max(dot, 0); 10 × 8, k of 6
 *   smooth  double(x) of 18, left(x) and right(x) of 16 that read it, out(x) of both
 *   rows    total(i, k) over n rows of 12, with a symbolic n
 *
 * Each loop is bound to a name: dot_i, dot_j, dot_k and so on. */
LsTimeline *schedule_operator(const char *name, const char *script);
