#include "ir/tiling/solve.h"

#include "ir/tiling/explain.h"
#include "ir/tiling/trials.h"

const char *ls_tiling_algorithm_name(LsTilingAlgorithm algorithm) {
  return algorithm == LS_HIGH_PERF ? "HighPerf" : "AxesReorder";
}

const char *ls_tiling_limit_name(LsTilingLimit limit) {
  static const char *const names[] = {
      [LS_LIMIT_NONE] = "none",
      [LS_LIMIT_EXTENT] = "extent",
      [LS_LIMIT_BUFFER] = "buffer",
      [LS_LIMIT_CORES] = "cores",
      [LS_LIMIT_BUFFER_THRESHOLD] = "buffer-threshold",
      [LS_LIMIT_CORE_THRESHOLD] = "core-threshold",
  };
  return names[limit];
}

const LsTilingSolution *ls_tiling_solve(LsArena *arena, const LsTilingProblem *problem,
                                        LsSolveOptions options, GCancellable *cancellable) {
  gint64 started = g_get_monotonic_time();
  g_autoptr(LsTrials) trials = ls_trials_new(problem, cancellable);
  LsSearchPoint best = ls_search(ls_trials_space(trials), options);
  if (g_cancellable_is_cancelled(cancellable))
    return NULL;
  LsTilingSolution *solution = ls_new(arena, LsTilingSolution);
  solution->options = options;
  solution->pick = (LsTileCandidate){best.choice, best.cost};
  solution->candidates = ls_trials_candidates(arena, trials);
  solution->solver_seconds = (double)MAX(1, g_get_monotonic_time() - started) / G_USEC_PER_SEC;
  ls_explain_solution(arena, problem, solution);
  return solution;
}

static bool survey_point(void *data, LsChoice choice) {
  const LsSearchSpace *space = data;
  LsCost cost;
  return space->evaluate(space->data, &choice, 0, &cost);
}

LsTileCandidates ls_tiling_survey(LsArena *arena, const LsTilingProblem *problem, int limit,
                                  GCancellable *cancellable) {
  g_autoptr(LsTrials) trials = ls_trials_new(problem, cancellable);
  LsSearchSpace space = *ls_trials_space(trials);
  ls_visit_grid(&space, limit, survey_point, &space);
  return ls_trials_candidates(arena, trials);
}
