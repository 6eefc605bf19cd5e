/* Seeded arguments to try a function on. */
#pragma once

#include "ir/exec/arguments.h"
#include "ir/exec/plain.h"

/* Sizes for @func: those of @wanted, and for the rest small ones that divide by little. */
LsSizes ls_sample_sizes(LsArena *arena, const LsFunc *func, LsSizes wanted);

typedef struct {
  LsSizes sizes;
  gboolean positive; /* so that roots and logarithms give numbers */
  gboolean wide;     /* every array of floats holds float64 */
} LsSample;

/* Arguments whose arrays are all zero. NULL with @why set if there are none, or if they are too
 * large for a test. */
LsArguments *ls_sample_bind(LsArena *arena, const LsFunc *func, LsSample sample, const char **why);

/* Fills every array, outputs too. Integers that may serve as indices are kept in bounds. */
void ls_sample_fill(LsArena *arena, const LsPlain *plain, LsSample sample, LsArguments *arguments);
