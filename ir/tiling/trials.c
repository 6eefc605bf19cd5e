#include "ir/tiling/trials.h"

#include "ir/tiling/kernel.h"

#include <string.h>

/* Each choice for a schedule is replayed, which takes a thousand times as long as a closed form. */
#define SCHEDULE_BUDGET 1200

struct LsTrials {
  LsArena *arena;
  const LsTilingProblem *problem;
  GCancellable *cancellable;
  LsSearchSpace space;
  LS_LIST(LsTileCandidate *) tried;
  GHashTable *by_tiles;
};

LsTileCandidate ls_candidate_of(const LsTilingProblem *problem, LsChoice choice,
                                gint64 least_cores) {
  LsTileCandidate candidate = {.choice = choice};
  if (problem->kernel) {
    candidate.cost = ls_kernel_cost(&problem->kernel->model, &problem->machine->hardware,
                                    &candidate.choice, least_cores);
  } else {
    g_autoptr(LsArena) scratch = ls_arena_new();
    candidate.cost = ls_problem_estimate(scratch, problem, &choice).cost;
    candidate.choice.cores = candidate.cost.cores;
  }
  return candidate;
}

static guint hash_tiles(const void *key) {
  const LsChoice *choice = key;
  guint hash = 0;
  for (int i = 0; i < LS_MAX_TILE_AXES; i++)
    hash = hash * 1000003u + (guint)choice->tiles[i];
  return hash;
}

static gboolean same_tiles(const void *a, const void *b) {
  const LsChoice *first = a, *second = b;
  return memcmp(first->tiles, second->tiles, sizeof first->tiles) == 0;
}

static bool evaluate(void *data, LsChoice *choice, int64_t least_cores, LsCost *cost) {
  LsTrials *trials = data;
  if (g_cancellable_is_cancelled(trials->cancellable))
    return false;
  LsTileCandidate *found = g_hash_table_lookup(trials->by_tiles, choice);
  if (!found) {
    found = ls_new(trials->arena, LsTileCandidate);
    *found = ls_candidate_of(trials->problem, *choice, least_cores);
    ls_list_push(trials->arena, &trials->tried, found);
    g_hash_table_insert(trials->by_tiles, &found->choice, found);
  }
  *choice = found->choice;
  *cost = found->cost;
  return true;
}

static LsSearchSpace schedule_space(const LsTilingProblem *problem) {
  LsSearchSpace space = {.hardware = &problem->machine->hardware,
                         .n_axes = problem->axes.len,
                         .budget = SCHEDULE_BUDGET};
  for (int i = 0; i < space.n_axes; i++) {
    space.extents[i] = problem->axes.items[i].extent;
    space.start.tiles[i] = MAX(1, problem->axes.items[i].start);
    space.priority[i] = space.n_axes - 1 - i;
  }
  return space;
}

LsTrials *ls_trials_new(const LsTilingProblem *problem, GCancellable *cancellable) {
  LsArena *arena = ls_arena_new();
  LsTrials *trials = ls_new(arena, LsTrials);
  trials->arena = arena;
  trials->problem = problem;
  trials->cancellable = cancellable;
  trials->by_tiles = ls_arena_table(arena, hash_tiles, same_tiles);
  trials->space = problem->kernel
                      ? ls_kernel_space(&problem->kernel->model, &problem->machine->hardware)
                      : schedule_space(problem);
  trials->space.evaluate = evaluate;
  trials->space.data = trials;
  return trials;
}

void ls_trials_free(LsTrials *trials) {
  ls_arena_free(trials->arena);
}

const LsSearchSpace *ls_trials_space(const LsTrials *trials) {
  return &trials->space;
}

LsTileCandidates ls_trials_candidates(LsArena *arena, const LsTrials *trials) {
  LsTileCandidates candidates = {ls_new_array(arena, LsTileCandidate, trials->tried.len + 1)};
  LS_EACH (candidate, trials->tried)
    candidates.items[candidates.len++] = *candidate;
  return candidates;
}
