/* A plan is a run of schedule calls that have been tried, one after another, and have succeeded. */
#pragma once

#include "ir/schedule/call.h"
#include "ir/tensorize/comparison.h"
#include "ir/tensorize/intrinsic.h"

typedef struct {
  const LsPrimitive *primitive;
  LsArgs args; /* positional, as a script gives them */
  LsArg result;
  const LsProgram *before, *after;
} LsPlannedCall;

typedef struct {
  LsArena *arena;
  const LsProgram *program; /* after the last call */
  LS_LIST(LsPlannedCall) calls;
} LsCallPlan;
typedef LS_LIST(LsCallPlan) LsPlans;

/* Adds the call if it succeeds; the plan is left alone if not. */
gboolean ls_plan_call(LsCallPlan *plan, const LsPrimitive *primitive, LsArgs args);

LsSite ls_plan_site(const LsCallPlan *plan, LsId id);

LsArg ls_arg_of_integers(LsArena *arena, LsIntegers integers);

/* Moves the init of @block out of the tile that starts at the loop @tile. */
gboolean ls_plan_decompose(LsCallPlan *plan, LsId block, LsId tile);

/* Gives each buffer of @block that lies in the wrong scope or the wrong way round a copy that is
 * right. @tile, unless 0, is the first loop of the tile, where small copies are attached. FALSE if
 * a copy is needed and cannot be made. */
gboolean ls_plan_staging(LsCallPlan *plan, LsId block, LsId tile, const LsComparison *comparison,
                         const LsIntrin *intrin);
