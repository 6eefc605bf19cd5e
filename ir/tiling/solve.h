/* Solving a tiling problem with the cost model, and saying why the pick won. */
#pragma once

#include "ir/tiling/portable/search.h"
#include "ir/tiling/problem.h"

#include <gio/gio.h>

typedef struct {
  LsChoice choice; /* with its cores filled in */
  LsCost cost;
  double measured_seconds; /* 0 unless it was compiled and timed on this computer */
} LsTileCandidate;
typedef LS_LIST(LsTileCandidate) LsTileCandidates;

/* What keeps the pick from being cheaper. */
typedef enum {
  LS_LIMIT_NONE,             /* no limit: any other tile costs more */
  LS_LIMIT_EXTENT,           /* the tile is the whole problem already */
  LS_LIMIT_BUFFER,           /* a cheaper tile does not fit the local buffer */
  LS_LIMIT_CORES,            /* a larger tile would leave cores idle */
  LS_LIMIT_BUFFER_THRESHOLD, /* a cheaper tile uses less buffer than att_ub_threshold asks */
  LS_LIMIT_CORE_THRESHOLD,   /* or fewer cores than att_corenum_threshold asks */
} LsTilingLimit;

typedef struct {
  LsSolveOptions options;
  /* If no tile fits, this is the one that overflows least, and its cost says so. */
  LsTileCandidate pick;
  LsTileCandidates candidates; /* each that was tried, once, in order; those that do not fit too */
  LsTilingLimit limit;
  const char *explanation; /* why it won, and which limit binds */
  double solver_seconds;   /* att_profiling, with candidates.len */
} LsTilingSolution;

/* The same problem and options always give the same pick. NULL only if it is cancelled. */
const LsTilingSolution *ls_tiling_solve(LsArena *arena, const LsTilingProblem *problem,
                                        LsSolveOptions options, GCancellable *cancellable);

/* At most @limit choices that span the whole space, for a plot: all of them if there are no more
 * than that. Those that overflow are among them. If it is cancelled, those found so far. */
LsTileCandidates ls_tiling_survey(LsArena *arena, const LsTilingProblem *problem, int limit,
                                  GCancellable *cancellable);

/* The spellings of autofuse_att_algorithm. */
const char *ls_tiling_algorithm_name(LsTilingAlgorithm algorithm);

/* As in "buffer" or "core-threshold". */
const char *ls_tiling_limit_name(LsTilingLimit limit);
