/* "Where does this fit?" */
#pragma once

#include "ir/tensorize/plan.h"

typedef struct {
  LsPlans plans; /* the shortest first; each ends in the call to `tensorize` */
  /* Where there are none: why not, and the attempt that came closest if any got that far. */
  const char *obstacle;
  const LsComparison *closest;
} LsFits;

/* The ways to bring the loops of @block into the form that @intrin describes. */
LsFits ls_fit(LsArena *arena, const LsProgram *program, LsId block, const LsIntrin *intrin);
