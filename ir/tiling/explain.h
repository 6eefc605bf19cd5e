/* Why a pick won, and which limit binds, in words. */
#pragma once

#include "ir/tiling/tune.h"

/* Sets the limit and the explanation from the rest of @solution. */
void ls_explain_solution(LsArena *arena, const LsTilingProblem *problem,
                         LsTilingSolution *solution);

/* The same for a pick that was measured. @rival is the model's pick, with its measured time. */
void ls_explain_tuning(LsArena *arena, const LsTilingProblem *problem, LsPgoAlgorithm algorithm,
                       const LsTileCandidate *rival, LsTilingSolution *solution);
