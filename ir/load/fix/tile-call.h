/* What the proposers of fixes for `sch.tensorize` share. */
#pragma once

#include "ir/load/fix/block-script.h"
#include "ir/tensorize/plan.h"

/* A refused `tensorize`. */
typedef struct {
  LsProposal *proposal;
  LsArena *arena;
  const LsComparison *comparison;
  const LsIntrin *intrin;
  LsScheduleCall call;
  /* The call that made the tile: the same, or an earlier `blockize`. The rest is as before that. */
  LsScheduleCall forming;
  const LsPyNode *target; /* the argument that names the tile's first loop */
  LsSite first_loop, block;
} LsTileCall;

/* FALSE unless the proposal is about a tile of one block that does not match. */
gboolean ls_tile_call_of(LsProposal *proposal, LsTileCall *tile);

/* The call that made @step. FALSE if it is none in the script. */
gboolean ls_earlier_call(const LsTileCall *tile, int step, LsScheduleCall *call);

/* The first mismatch of @kind if that is a cause, or NULL. */
const LsMismatch *ls_tile_cause(const LsTileCall *tile, LsMismatchKind kind);

/* Inserts the calls of @plan, which starts from the state before @call, in front of it. */
LsEdits ls_insert_plan(const LsScheduleCall *call, const LsCallPlan *plan);
