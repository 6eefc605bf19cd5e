/* Writing other split factors into the script that has them. */
#pragma once

#include "ir/load/load.h"
#include "ir/timeline/factors.h"

typedef struct {
  LsEdits edits;       /* none if there is a failure */
  const char *failure; /* why the script cannot say this, as a message */
  gboolean unties;     /* a number takes the place of a variable or of a sampled value */
} LsFactorEdit;

/* Changes each number where the script first gives it: in the call, in the assignment to a
 * variable, or in the decision of a sampling call. If that would change anything else up to the
 * step, the numbers go into the calls instead. Either way the edited script is replayed to make
 * sure. */
LsFactorEdit ls_factors_write(LsArena *arena, const LsFactors *factors, const LsChoice *choice,
                              const LsLoadOptions *options);
