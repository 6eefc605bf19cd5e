/* Calling primitives one after another. After a refusal, every further call does nothing. */
#pragma once

#include "ir/schedule/call.h"

typedef struct {
  LsArena *arena;
  const LsProgram *program; /* of one function */
  LsStrings calls;          /* their titles */
  LsLinks links;            /* of all the calls, in order */
  LsDiag *refusal;
} LsScheduler;

LsScheduler ls_scheduler_start(LsArena *arena, const LsFunc *func);
const LsFunc *ls_scheduler_func(const LsScheduler *self);

/* The result of the call; None once there is a refusal. */
LsArg ls_scheduler_apply(LsScheduler *self, const LsPrimitive *primitive, LsArgs args);
#define LS_SCHEDULE(self, name, ...)                                                               \
  ls_scheduler_apply((self), &ls_primitive_##name, LS_LIST_OF(LsArgs, __VA_ARGS__))

/* A primitive that takes any number of loops. */
LsArg ls_scheduler_apply_to_loops(LsScheduler *self, const LsPrimitive *primitive, LsIds loops);

/* Unlike the primitive, it leaves the loops the names of the first nest. */
void ls_scheduler_merge(LsScheduler *self, LsIds loops);

/* The new loops, outermost first. A factor of 0 is worked out from the others. */
LsIds ls_scheduler_split(LsScheduler *self, LsId loop, LsIntegers factors);
LsIds ls_scheduler_split_by(LsScheduler *self, LsId loop, LsArgs factors);

/* Does nothing if @order, the first loops around @block, is their order already. */
void ls_scheduler_reorder(LsScheduler *self, LsId block, LsIds order);

/* The loops around @block, outermost first. */
LsIds ls_scheduler_loops(const LsScheduler *self, LsId block);

/* From each node of @before that is gone to the nodes that it has become by now. */
LsLinks ls_scheduler_links(const LsScheduler *self, const LsFunc *before);
