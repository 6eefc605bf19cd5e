/* A problem as the searches see it, with a record of each choice that they try. */
#pragma once

#include "ir/tiling/solve.h"

typedef struct LsTrials LsTrials;

LsTrials *ls_trials_new(const LsTilingProblem *problem, GCancellable *cancellable);
void ls_trials_free(LsTrials *trials);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsTrials, ls_trials_free)

/* Its `evaluate` costs each set of tile sizes once, and fails once it is cancelled. */
const LsSearchSpace *ls_trials_space(const LsTrials *trials);

LsTileCandidates ls_trials_candidates(LsArena *arena, const LsTrials *trials);

/* @choice with its cost and its cores, of which a kernel takes @least_cores or more if it can. */
LsTileCandidate ls_candidate_of(const LsTilingProblem *problem, LsChoice choice,
                                gint64 least_cores);
