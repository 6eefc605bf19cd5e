#include "ir/tiling/tune.h"

#include "ir/codegen/timing.h"
#include "ir/core/integer.h"
#include "ir/tiling/explain.h"
#include "ir/tiling/kernel.h"
#include "ir/tiling/trials.h"

#include <math.h>
#include <stdlib.h>

enum {
  /* The sizes of the grids from which the model proposes. */
  KERNEL_GRID = 4096,
  SCHEDULE_GRID = 256,
  LEAST_PROPOSALS = 10,
  EVERY_COUNT_UP_TO = 64, /* of cores; above it, core_select takes steps */
  /* The most tiles that pruning costs. */
  MAX_WALK = 200000,
  LEAST_STRIP_RATIO = 4, /* of its length to its width */
};

/* Pruning drops what the model takes to cost more than this many times its best. */
#define PRUNING_MARGIN 2.0

/* Proposals whose tiles are all within this ratio of each other would tell nothing new. */
#define NEAR_RATIO 1.5

const char *ls_pgo_algorithm_name(LsPgoAlgorithm algorithm) {
  return algorithm == LS_PGO_PRUNING ? "pruning" : "core_select";
}

static int compare_cycles(const void *a, const void *b) {
  const LsTileCandidate *first = a, *second = b;
  if (first->cost.cycles != second->cost.cycles)
    return first->cost.cycles < second->cost.cycles ? -1 : 1;
  for (int i = 0; i < LS_MAX_TILE_AXES; i++)
    if (first->choice.tiles[i] != second->choice.tiles[i])
      return first->choice.tiles[i] < second->choice.tiles[i] ? -1 : 1;
  return (int)(first->choice.cores - second->choice.cores);
}

static void sort_by_cycles(LsTileCandidates candidates) {
  if (candidates.len > 1)
    qsort(candidates.items, candidates.len, sizeof *candidates.items, compare_cycles);
}

typedef struct {
  LsArena *arena;
  const LsTilingProblem *problem;
  const LsTilingSolution *modelled;
  LsTuneOptions options;
} Tuner;

/* It fits, and comes as near to the thresholds as the model's pick does. */
static gboolean is_allowed(const Tuner *self, LsCost cost) {
  LsCost pick = self->modelled->pick.cost;
  const LsHardware *hardware = &self->problem->machine->hardware;
  LsSolveOptions options = self->modelled->options;
  return cost.fit == LS_FIT_YES &&
         cost.cores >= MIN(pick.cores, ls_least_cores(hardware, options)) &&
         cost.buffer_bytes >= MIN(pick.buffer_bytes, ls_least_buffer_bytes(hardware, options));
}

/* @choice on the cores that the cost model gives it. */
static LsTileCandidate with_modelled_cores(const Tuner *self, LsChoice choice) {
  choice.cores = 0;
  return ls_candidate_of(
      self->problem, choice,
      ls_least_cores(&self->problem->machine->hardware, self->modelled->options));
}

static gboolean is_near(const LsChoice *a, const LsChoice *b, double ratio) {
  for (int i = 0; i < LS_MAX_TILE_AXES; i++)
    if ((double)MAX(a->tiles[i], b->tiles[i]) > ratio * (double)MIN(a->tiles[i], b->tiles[i]))
      return FALSE;
  return a->cores == b->cores;
}

/* Adds @proposals to @chosen until it has @limit, but none within @ratio of one that it has. */
static void add_unlike(LsArena *arena, LsTileCandidates *chosen, LsTileCandidates proposals,
                       double ratio, int limit) {
  for (int i = 0; i < proposals.len && chosen->len < limit; i++) {
    gboolean is_new = TRUE;
    for (int k = 0; k < chosen->len && is_new; k++)
      is_new = !is_near(&chosen->items[k].choice, &proposals.items[i].choice, ratio);
    if (is_new)
      ls_list_push(arena, chosen, proposals.items[i]);
  }
}

/* The candidates of @grid as they run on just @cores, cheapest first. */
static LsTileCandidates on_cores(const Tuner *self, LsArena *arena, LsTileCandidates grid,
                                 gint64 cores) {
  LsTileCandidates found = {0};
  LS_EACH (candidate, grid) {
    candidate.choice.cores = cores;
    if (self->problem->kernel && candidate.cost.fit == LS_FIT_YES)
      candidate = ls_candidate_of(self->problem, candidate.choice, 0);
    if (candidate.cost.cores == cores && is_allowed(self, candidate.cost))
      ls_list_push(arena, &found, candidate);
  }
  sort_by_cycles(found);
  return found;
}

/* A machine with few cores gets several tiles for each count, or there would be little to time. */
static LsTileCandidates propose_by_cores(const Tuner *self) {
  const LsTilingProblem *problem = self->problem;
  LsTileCandidates grid =
      ls_tiling_survey(self->arena, problem, problem->kernel ? KERNEL_GRID : SCHEDULE_GRID,
                       self->options.cancellable);
  ls_list_extend(self->arena, &grid, self->modelled->candidates);
  gint64 most = problem->machine->hardware.cores;
  int each = (int)ls_ceil_div(MAX(self->options.top_n, LEAST_PROPOSALS), most);
  LsTileCandidates proposals = {0};
  for (gint64 cores = most; cores > 0; cores -= 1 + cores / EVERY_COUNT_UP_TO) {
    g_autoptr(LsArena) scratch = ls_arena_new();
    add_unlike(self->arena, &proposals, on_cores(self, scratch, grid, cores), NEAR_RATIO,
               (int)MIN((gint64)proposals.len + each, G_MAXINT));
  }
  return proposals;
}

/* Sizes double up to @step_max, and then rise by it. Where that would give more than @most sizes,
 * they rise by a multiple of it that grows with them. */
static gint64 next_size(gint64 size, gint64 extent, gint64 step_max, gint64 most) {
  gint64 step = MIN(size, step_max);
  if (extent / step_max > most)
    while (step < size * 16 / most && step < size)
      step *= 2;
  return MIN(size + step, extent);
}

typedef struct {
  const Tuner *tuner;
  gint64 sizes_per_axis;
  int left;
  LsTileCandidates found;
} Walk;

/* Returns whether anything at or beyond @choice fits: a tile that overflows ends its branch. */
static gboolean walk_axis(Walk *walk, LsChoice choice, int axis) {
  const Tuner *tuner = walk->tuner;
  const LsTilingProblem *problem = tuner->problem;
  if (walk->left <= 0 || g_cancellable_is_cancelled(tuner->options.cancellable))
    return FALSE;
  if (axis == problem->axes.len) {
    walk->left--;
    LsTileCandidate candidate = with_modelled_cores(tuner, choice);
    if (is_allowed(tuner, candidate.cost) &&
        candidate.cost.cycles <= PRUNING_MARGIN * tuner->modelled->pick.cost.cycles)
      ls_list_push(tuner->arena, &walk->found, candidate);
    return candidate.cost.fit != LS_FIT_OVERFLOWS;
  }
  gint64 extent = problem->axes.items[axis].extent;
  for (gint64 size = 1;;
       size = next_size(size, extent, MAX(1, tuner->options.step_max), walk->sizes_per_axis)) {
    choice.tiles[axis] = size;
    if (!walk_axis(walk, choice, axis + 1))
      return size > 1;
    if (size == extent)
      return TRUE;
  }
}

static LsTileCandidates propose_by_pruning(const Tuner *self) {
  int budget = self->problem->kernel ? MAX_WALK : 4 * SCHEDULE_GRID;
  double per_axis = pow(budget, 1.0 / MAX(1, self->problem->axes.len)) / 2;
  Walk walk = {.tuner = self, .sizes_per_axis = MAX(1, (gint64)per_axis), .left = budget};
  walk_axis(&walk, (LsChoice){0}, 0);
  return walk.found;
}

/* The size of the elements of a stage that reads across rows, or 0 if none does. */
static int transposed_bytes(const LsTilingProblem *problem) {
  if (!problem->kernel || problem->axes.len < 2)
    return 0;
  for (int i = 0; i < problem->kernel->model.n_stages; i++)
    if (problem->kernel->model.stages[i].operations.gathers > 0)
      return problem->kernel->model.stages[i].operations.element_bytes;
  return 0;
}

static void add_if_allowed(const Tuner *self, LsTileCandidates *found, LsChoice choice) {
  LsTileCandidate candidate = with_modelled_cores(self, choice);
  if (is_allowed(self, candidate.cost))
    ls_list_push(self->arena, found, candidate);
}

/* A C compiler can transpose a square of one vector's side in registers. */
static LsTileCandidates propose_square(const Tuner *self, gint64 lanes) {
  LsChoice choice = {0};
  for (int axis = 0; axis < self->problem->axes.len; axis++)
    choice.tiles[axis] = CLAMP(lanes, 1, self->problem->axes.items[axis].extent);
  LsTileCandidates found = {0};
  add_if_allowed(self, &found, choice);
  return found;
}

/* A strip writes whole cache lines while it reads from as few rows as that allows. Of its
 * lengths, the cheapest is proposed. */
static LsTileCandidates propose_strip(const Tuner *self, gint64 line) {
  LsTileAxes axes = self->problem->axes;
  int across = axes.len - 1, along = axes.len - 2;
  LsChoice choice = self->modelled->pick.choice;
  choice.tiles[across] = CLAMP(line, 1, axes.items[across].extent);
  gint64 shortest = LEAST_STRIP_RATIO * choice.tiles[across];
  LsTileCandidates found = {0};
  for (gint64 length = axes.items[along].extent; length >= shortest; length /= 2) {
    choice.tiles[along] = length;
    add_if_allowed(self, &found, choice);
  }
  sort_by_cycles(found);
  return ls_list_slice(found, 0, MIN(found.len, 1));
}

LsTileCandidates ls_tiling_shortlist(LsArena *arena, const LsTilingProblem *problem,
                                     const LsTilingSolution *modelled, LsTuneOptions options) {
  const Tuner *self = &(Tuner){arena, problem, modelled, options};
  LsTileCandidates proposals =
      self->options.algorithm == LS_PGO_PRUNING ? propose_by_pruning(self) : propose_by_cores(self);
  sort_by_cycles(proposals);
  LsTileCandidates chosen = {0};
  ls_list_push(self->arena, &chosen, self->modelled->pick);
  int limit = options.top_n > 0 ? options.top_n : G_MAXINT;
  /* The model underrates these two, which timed sweeps find among the fastest for a transpose. */
  int element_bytes = transposed_bytes(problem);
  if (element_bytes > 0) {
    const LsHardware *hardware = &problem->machine->hardware;
    add_unlike(arena, &chosen, propose_square(self, hardware->vector_bytes / element_bytes), 1,
               limit);
    add_unlike(arena, &chosen, propose_strip(self, hardware->align_bytes / element_bytes), 1,
               limit);
  }
  if (options.top_n > 0)
    add_unlike(arena, &chosen, proposals, NEAR_RATIO, limit);
  add_unlike(arena, &chosen, proposals, 1, limit);
  return chosen;
}

typedef struct {
  const LsTilingProblem *problem;
  LsTileCandidates candidates;
} Batch;

static const LsFunc *build_candidate(LsArena *arena, int index, void *data) {
  const Batch *batch = data;
  return batch->problem
      ->build(arena, &batch->candidates.items[index].choice, batch->problem->build_data)
      .func;
}

gboolean ls_tiling_measure(const LsTilingProblem *problem, LsTileCandidates candidates,
                           LsTuneOptions options, GError **error) {
  g_autofree double *seconds = g_new0(double, candidates.len + 1);
  LsTimingJob job = {.count = candidates.len,
                     .build = build_candidate,
                     .build_data = &(Batch){problem, candidates},
                     .sizes = problem->sizes,
                     .native = {.compiler = options.compiler, .cancellable = options.cancellable},
                     .progress = options.progress,
                     .progress_data = options.progress_data};
  if (!ls_native_time(&job, seconds, error))
    return FALSE;
  for (int i = 0; i < candidates.len; i++)
    candidates.items[i].measured_seconds = seconds[i];
  return TRUE;
}

static void record(LsArena *arena, LsTileCandidates *candidates, LsTileCandidate timed) {
  for (int i = 0; i < candidates->len; i++)
    if (ls_choice_equal(&candidates->items[i].choice, &timed.choice)) {
      candidates->items[i] = timed;
      return;
    }
  ls_list_push(arena, candidates, timed);
}

const LsTilingSolution *ls_tiling_tune(LsArena *arena, const LsTilingProblem *problem,
                                       const LsTilingSolution *modelled, LsTuneOptions options,
                                       GError **error) {
  g_autoptr(LsArena) scratch = ls_arena_new();
  LsTileCandidates timed = ls_tiling_shortlist(scratch, problem, modelled, options);
  if (!ls_tiling_measure(problem, timed, options, error))
    return NULL;
  LsTilingSolution *solution = ls_arena_copy(arena, modelled, sizeof *modelled);
  solution->candidates = ls_list_copy(arena, modelled->candidates);
  solution->pick = timed.items[0];
  LS_EACH (candidate, timed) {
    record(arena, &solution->candidates, candidate);
    if (candidate.measured_seconds > 0 &&
        (solution->pick.measured_seconds == 0 ||
         candidate.measured_seconds < solution->pick.measured_seconds))
      solution->pick = candidate;
  }
  ls_explain_tuning(arena, problem, options.algorithm, &timed.items[0], solution);
  return solution;
}
