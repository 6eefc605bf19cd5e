/* What a state of a stage schedule comes to: which stage reads which once inlining is done, the
 * loops around each, and the region that each must compute. TVM works this out only at
 * `tvm.lower`; here every state has a plan, and one that cannot be lowered has faults. */
#pragma once

#include "ir/arith/interval.h"
#include "ir/te/schedule.h"

typedef struct LsPlacement LsPlacement;
typedef LS_LIST(LsPlacement *) LsPlacements;

typedef struct {
  const LsPlacement *owner;
  const LsTeAxis *axis;
} LsStageLoop;
typedef LS_LIST(LsStageLoop) LsStageLoops;

/* One read of a stage, and what it needs while the loops around that stage stand still. */
typedef struct {
  const LsPlacement *reader;
  const LsExpr *load;
  LsRanges needs;
} LsStageRead;

struct LsPlacement {
  const LsStage *stage;
  gboolean inlined;
  LsExprs bodies; /* with inlined stages written out */
  LsPlacements readers;
  LsStageLoop attach; /* `{0}` at the root */
  LsStageLoops path;  /* the loops around it, outermost first */
  const char *scope;

  /* Set where the plan has bounds and the stage has loops. In terms of the loops of @path. */
  LsRanges region; /* what it computes, and so the shape of its buffers */
  LsRanges ranges; /* one for each of `stage->axes` */
  LS_LIST(LsStageRead) reads;
};

typedef struct {
  LsDiag *diag;
  const LsTeOp *stage;       /* the one at fault */
  const LsTeOp *other;       /* the reader left outside, the stage that disagrees...; or NULL */
  const LsTeAxis *axis;      /* the one concerned, or NULL */
  const LsTeSchedule *cause; /* the state that the faulty call made */
} LsStageFault;
typedef LS_LIST(LsStageFault) LsStageFaults;

typedef struct {
  LsArena *arena;
  const LsTeSchedule *schedule;
  LsPlacements placements; /* one for each stage, in order */
  gboolean has_bounds;     /* FALSE if the stages do not even nest properly */
  LsKnown known;           /* the ranges of all loops */
  LsStageFaults faults;    /* in the order that TVM would meet them */
} LsTePlan;

/* Each fault is blamed on the call since which it has been there. */
const LsTePlan *ls_te_plan(LsArena *arena, const LsTeSchedule *schedule);

/* Attach points that are legal but costly. The plan must have no faults. */
LsStageFaults ls_te_plan_warnings(const LsTePlan *plan);

const LsPlacement *ls_te_placement(const LsTePlan *plan, const LsTeOp *stage);

/* Whether the stage is computed in loops of its own: it is neither inlined nor a placeholder. */
gboolean ls_placement_has_loops(const LsPlacement *placement);

/* Whether @placement runs inside @loop, or owns it. */
gboolean ls_placement_is_within(const LsPlacement *placement, LsStageLoop loop);

/* These three need a plan with bounds. */
const LsExpr *ls_stage_loop_extent(LsStageLoop loop);
const LsExpr *ls_placement_size(const LsTePlan *plan, const LsPlacement *placement);

/* How often an element is computed, on average; 0 if that depends on a symbolic size. */
double ls_placement_repeats(LsArena *arena, const LsPlacement *placement);

/* The GPU thread that @loop is bound to, or NULL. */
const char *ls_stage_loop_thread(LsStageLoop loop);
