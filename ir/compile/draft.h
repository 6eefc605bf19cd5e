/* A kernel on its way: its function, its plan, and the tiles that the model gives it. */
#pragma once

#include "ir/compile/compile.h"
#include "ir/fusion/scheduler.h"

/* What all drafts of one compilation share. */
typedef struct {
  LsArena *arena;
  const LsFunc *whole;
  const LsMachine *machine;
  LsSizes sizes;
  LsSolveOptions solve;
  GCancellable *cancellable;
} LsDraftContext;

typedef struct {
  LsKernel kernel; /* its `func` is the one that the latest stage has left */
  LsScheduler inlined;
  gboolean recomputes; /* it inlines more than usual, to fit the buffer */
} LsDraft;

/* With a function, and nothing else yet. */
LsDraft *ls_draft_new(const LsDraftContext *context, const char *name, LsOperators operators);

/* Plans and solves it. If no tile fits, it tries again with intermediates recomputed. An opaque
 * kernel gets only a cost; so does one that the primitives refuse, with `inlined.refusal` set. */
void ls_draft_solve(const LsDraftContext *context, LsDraft *draft);

/* The schedule for @choice, in @arena. @tile_loops may be NULL. Any thread may call it. */
LsScheduler ls_draft_schedule(LsArena *arena, const LsDraft *draft, const LsChoice *choice,
                              LsIds *tile_loops);
