/* The split factors behind a step, as a tiling problem. Other values are tried by replaying the
 * step's calls with them, so the script is not evaluated again. */
#pragma once

#include "ir/tiling/problem.h"
#include "ir/timeline/timeline.h"

typedef struct {
  int step;     /* whose call has it */
  int position; /* in a split's `factors`, or among the two factors of a TE `tile`; else 0 */
  LsId split;   /* the loop that was split, in the step before */
  LsId loop;    /* the loop that has this many iterations, in @step */
  /* The split has no factor that is None, so its first one follows from the others: it is
   * ls_factors_first(), and no axis of the problem. */
  gboolean is_exact;
} LsFactor;

typedef struct {
  LS_LIST(LsFactor) factors; /* one for each axis of @problem */
  const LsTilingProblem *problem;
  LsChoice current; /* the values in the input */
  const LsTimeline *timeline;
  int step;
  LsIds tile_loops; /* as in LsTiledProgram */
} LsFactors;

/* NULL if @step has no loop program. There are no factors if nothing was split, and the problem
 * then has one choice. Past LS_MAX_TILE_AXES, the later factors keep their values.
 * @timeline must outlive @arena. */
const LsFactors *ls_factors_of_step(LsArena *arena, const LsTimeline *timeline, int step,
                                    const LsMachine *machine, LsSizes sizes);

typedef struct {
  const LsModule *module; /* NULL if a call is refused */
  LsTiledProgram program; /* the function that was scheduled; for ls_estimate() */
  const LsDiag *refusal;  /* why, with the span of that call */
  LsLinks links;          /* from the loops and blocks that calls returned to their new ids */
} LsRefactored;

/* The step's program under @choice. Any thread may call it. */
LsRefactored ls_factors_apply(LsArena *arena, const LsFactors *factors, const LsChoice *choice);

/* The first factor, under @choice, of the exact split that has factor number @index. */
gint64 ls_factors_first(const LsFactors *factors, const LsChoice *choice, int index);
