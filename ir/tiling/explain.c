/* A limit binds if a candidate that breaks it would have been cheaper than the pick. */
#include "ir/tiling/explain.h"

#include "ir/text/amounts.h"
#include "ir/tiling/trials.h"

/* A gain under this fraction is no reason to name a limit. */
#define WORTH_NAMING 0.005

typedef struct {
  LsArena *arena;
  const LsTilingProblem *problem;
  const LsHardware *hardware;
  const LsTilingSolution *solution;
  const LsCost *cost; /* the pick's */
} Case;

typedef struct {
  LsTilingLimit limit;
  const char *text;
} Finding;

static const char *tiles_text(const Case *self, const LsTileCandidate *candidate) {
  return ls_choice_text(self->arena, self->problem, &candidate->choice);
}

static const char *gain_text(const Case *self, const LsTileCandidate *rival) {
  return ls_percent_text(self->arena, 1 - rival->cost.cycles / self->cost->cycles);
}

/* As in "20 KiB of 16 KiB", or the excess where the two would read alike. */
static const char *need_text(const Case *self, const LsTileCandidate *candidate) {
  gint64 needed = candidate->cost.buffer_bytes, held = self->hardware->buffer_bytes;
  const char *capacity = ls_bytes_text(self->arena, held);
  if (g_str_equal(ls_bytes_text(self->arena, needed), capacity))
    return ls_format(self->arena, "%s more than its %s", ls_bytes_text(self->arena, needed - held),
                     capacity);
  return ls_format(self->arena, "%s of %s", ls_bytes_text(self->arena, needed), capacity);
}

static gboolean is_cheaper(const Case *self, const LsTileCandidate *rival) {
  return rival->cost.cycles < self->cost->cycles * (1 - WORTH_NAMING);
}

/* Of the cheaper candidates that overflow, the one that comes nearest to fitting. */
static Finding find_buffer_limit(const Case *self) {
  const LsTileCandidate *nearest = NULL;
  for (int i = 0; i < self->solution->candidates.len; i++) {
    const LsTileCandidate *rival = &self->solution->candidates.items[i];
    if (rival->cost.fit == LS_FIT_OVERFLOWS && is_cheaper(self, rival) &&
        (!nearest || rival->cost.buffer_bytes < nearest->cost.buffer_bytes))
      nearest = rival;
  }
  if (!nearest)
    return (Finding){0};
  return (Finding){
      LS_LIMIT_BUFFER,
      ls_format(self->arena, "The local buffer binds: %s would cost %s less, but needs %s.",
                tiles_text(self, nearest), gain_text(self, nearest), need_text(self, nearest))};
}

static Finding find_missed_threshold(const Case *self) {
  LsSolveOptions options = self->solution->options;
  gboolean lacks_cores = self->cost->cores < ls_least_cores(self->hardware, options);
  if (!lacks_cores && self->cost->buffer_bytes >= ls_least_buffer_bytes(self->hardware, options))
    return (Finding){0};
  return (Finding){lacks_cores ? LS_LIMIT_CORE_THRESHOLD : LS_LIMIT_BUFFER_THRESHOLD,
                   ls_format(self->arena,
                             "%s asks for %d%% of the %s, and %s is the most that can be reached.",
                             lacks_cores ? "att_corenum_threshold" : "att_ub_threshold",
                             lacks_cores ? options.core_threshold : options.buffer_threshold,
                             lacks_cores ? "cores" : "buffer",
                             ls_percent_text(self->arena, lacks_cores ? self->cost->core_use
                                                                      : self->cost->buffer_use))};
}

static Finding find_threshold_limit(const Case *self) {
  LsSolveOptions options = self->solution->options;
  if (!options.tradeoff)
    return (Finding){0};
  LsTileCandidate best = self->solution->pick;
  LS_EACH (rival, self->solution->candidates)
    if (rival.cost.fit == LS_FIT_YES && rival.cost.cycles < best.cost.cycles)
      best = rival;
  /* The threshold may have raised its cores. */
  best.choice.cores = 0;
  best = ls_candidate_of(self->problem, best.choice, 0);
  if (!is_cheaper(self, &best))
    return (Finding){0};
  gboolean lacks_cores = best.cost.cores < ls_least_cores(self->hardware, options);
  return (Finding){lacks_cores ? LS_LIMIT_CORE_THRESHOLD : LS_LIMIT_BUFFER_THRESHOLD,
                   ls_format(self->arena,
                             "%s binds: %s would cost %s less, but uses only %s of the %s.",
                             lacks_cores ? "att_corenum_threshold" : "att_ub_threshold",
                             tiles_text(self, &best), gain_text(self, &best),
                             ls_percent_text(self->arena, lacks_cores ? best.cost.core_use
                                                                      : best.cost.buffer_use),
                             lacks_cores ? "cores" : "buffer")};
}

/* With no limit in the way, the reason lies in what the next larger tile would do. */
static Finding find_optimum(const Case *self) {
  const LsTileCandidate *pick = &self->solution->pick;
  LsTileCandidate larger = {.cost.fit = LS_FIT_REFUSED};
  LsTileCandidate crowded = larger;
  gboolean is_whole = TRUE;
  for (int i = 0; i < self->problem->axes.len; i++) {
    LsChoice choice = pick->choice;
    choice.cores = 0;
    choice.tiles[i] = MIN(2 * choice.tiles[i], self->problem->axes.items[i].extent);
    if (choice.tiles[i] <= pick->choice.tiles[i])
      continue;
    is_whole = FALSE;
    LsTileCandidate other = ls_candidate_of(self->problem, choice, 0);
    if (ls_cost_is_better(self->hardware, (LsSolveOptions){0}, &other.cost, &larger.cost))
      larger = other;
    if (other.cost.fit == LS_FIT_YES && other.cost.cores < pick->cost.cores)
      crowded = other;
  }
  if (is_whole)
    return (Finding){LS_LIMIT_EXTENT, "The shape binds: one tile holds all of it."};
  if (larger.cost.fit == LS_FIT_OVERFLOWS && larger.cost.cycles <= pick->cost.cycles)
    return (Finding){LS_LIMIT_BUFFER,
                     ls_format(self->arena, "The local buffer binds: %s needs %s.",
                               tiles_text(self, &larger), need_text(self, &larger))};
  if (crowded.cost.fit == LS_FIT_YES)
    return (Finding){LS_LIMIT_CORES,
                     ls_format(self->arena, "The cores bind: %s would keep only %d of them busy.",
                               tiles_text(self, &crowded), (int)crowded.cost.cores)};
  const LsCost *cost = self->cost;
  double moving = MAX(cost->load_cycles, cost->store_cycles);
  return (Finding){LS_LIMIT_NONE, ls_format(self->arena, "No limit binds; %s takes the longest.",
                                            cost->compute_cycles >= moving ? "computing"
                                            : cost->load_cycles == moving  ? "loading"
                                                                           : "storing")};
}

static Finding find_limit(const Case *self) {
  Finding (*const finders[])(const Case *) = {find_missed_threshold, find_threshold_limit,
                                              find_buffer_limit, find_optimum};
  Finding finding = {0};
  for (int i = 0; !finding.text; i++)
    finding = finders[i](self);
  return finding;
}

static const char *use_text(const Case *self) {
  return ls_format(self->arena, "It uses %s of the buffer and %d of %d cores.",
                   ls_percent_text(self->arena, self->cost->buffer_use), (int)self->cost->cores,
                   (int)self->hardware->cores);
}

static const char *victory_text(const Case *self) {
  const LsTilingSolution *solution = self->solution;
  int n_fitting = 0;
  LS_EACH (candidate, solution->candidates)
    n_fitting += candidate.cost.fit == LS_FIT_YES;
  return ls_format(
      self->arena, "%s picks %s, at %s modelled cycles, of %d %s that it tried (%d %s).",
      ls_tiling_algorithm_name(solution->options.algorithm), tiles_text(self, &solution->pick),
      ls_count_text(self->arena, self->cost->cycles), solution->candidates.len,
      solution->candidates.len == 1 ? "candidate" : "candidates", n_fitting,
      n_fitting == 1 ? "fits" : "fit");
}

void ls_explain_solution(LsArena *arena, const LsTilingProblem *problem,
                         LsTilingSolution *solution) {
  Case self = {arena, problem, &problem->machine->hardware, solution, &solution->pick.cost};
  if (self.cost->fit == LS_FIT_REFUSED) {
    solution->explanation = "The schedule refuses every candidate that was tried.";
  } else if (self.cost->fit == LS_FIT_OVERFLOWS) {
    solution->limit = LS_LIMIT_BUFFER;
    solution->explanation = ls_format(
        arena, "No tile fits the local buffer of %s: the smallest, %s, needs %s.",
        ls_bytes_text(arena, self.hardware->buffer_bytes), tiles_text(&self, &solution->pick),
        ls_bytes_text(arena, self.cost->buffer_bytes));
  } else {
    Finding finding = find_limit(&self);
    solution->limit = finding.limit;
    solution->explanation =
        ls_format(arena, "%s %s %s", victory_text(&self), use_text(&self), finding.text);
  }
}

void ls_explain_tuning(LsArena *arena, const LsTilingProblem *problem, LsPgoAlgorithm algorithm,
                       const LsTileCandidate *rival, LsTilingSolution *solution) {
  Case self = {arena, problem, &problem->machine->hardware, solution, &solution->pick.cost};
  int n_timed = 0;
  LS_EACH (candidate, solution->candidates)
    n_timed += candidate.measured_seconds > 0;
  const char *comparison = "The model picked it too.";
  if (!ls_choice_equal(&rival->choice, &solution->pick.choice)) {
    solution->limit = LS_LIMIT_NONE;
    comparison = ls_format(arena, "The model's pick, %s with %d of the cores, took %s.",
                           tiles_text(&self, rival), (int)rival->choice.cores,
                           ls_seconds_text(arena, rival->measured_seconds));
  }
  solution->explanation = ls_format(
      arena, "%s picks %s: at %s it is the fastest of %d measured on this computer%s. %s %s",
      ls_pgo_algorithm_name(algorithm), tiles_text(&self, &solution->pick),
      ls_seconds_text(arena, solution->pick.measured_seconds), n_timed,
      problem->machine->is_host ? "" : ls_format(arena, ", not on %s", problem->machine->name),
      use_text(&self), comparison);
}
