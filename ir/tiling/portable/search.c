#include "ir/tiling/portable/search.h"

enum {
  EVERY_SIZE_UP_TO = 64,
  NEAR_RUNGS = 2,
  N_SEEDS = 6,          /* points of the grid that HighPerf goes on from */
  LOW_ACCURACY_CUT = 8, /* level 0 gets this fraction of the budget */
};

/* Cycles that differ by less than this fraction differ by rounding. */
#define TIE 1e-9

int64_t ls_least_cores(const LsHardware *hardware, LsSolveOptions options) {
  return options.tradeoff ? (hardware->cores * options.core_threshold + 99) / 100 : 0;
}

int64_t ls_least_buffer_bytes(const LsHardware *hardware, LsSolveOptions options) {
  return options.tradeoff ? (hardware->buffer_bytes * options.buffer_threshold + 99) / 100 : 0;
}

bool ls_cost_is_better(const LsHardware *hardware, LsSolveOptions options, const LsCost *a,
                       const LsCost *b) {
  if (a->fit != b->fit)
    return a->fit < b->fit;
  if (a->fit == LS_FIT_OVERFLOWS && a->buffer_bytes != b->buffer_bytes)
    return a->buffer_bytes < b->buffer_bytes;
  int64_t cores = ls_least_cores(hardware, options);
  if (a->cores != b->cores && (a->cores < cores || b->cores < cores))
    return a->cores > b->cores;
  int64_t bytes = ls_least_buffer_bytes(hardware, options);
  if (a->buffer_bytes != b->buffer_bytes && (a->buffer_bytes < bytes || b->buffer_bytes < bytes))
    return a->buffer_bytes > b->buffer_bytes;
  if (a->cycles < b->cycles * (1 - TIE) || b->cycles < a->cycles * (1 - TIE))
    return a->cycles < b->cycles;
  return a->buffer_bytes < b->buffer_bytes;
}

typedef struct {
  const LsSearchSpace *space;
  LsSolveOptions options;
  int evaluations_left;
  bool is_fine;
  LsLadder ladders[LS_MAX_TILE_AXES];
  LsSearchPoint seeds[N_SEEDS]; /* the best first */
  int n_seeds;
} Search;

static bool beats(const Search *search, const LsSearchPoint *a, const LsSearchPoint *b) {
  return ls_cost_is_better(search->space->hardware, search->options, &a->cost, &b->cost);
}

static LsSearchPoint point_at(Search *search, LsChoice choice) {
  const LsSearchSpace *space = search->space;
  LsSearchPoint point = {.choice = choice};
  point.choice.cores = 0;
  if (search->evaluations_left > 0 &&
      space->evaluate(space->data, &point.choice, ls_least_cores(space->hardware, search->options),
                      &point.cost)) {
    search->evaluations_left--;
    return point;
  }
  search->evaluations_left = 0;
  point.cost = (LsCost){.fit = LS_FIT_REFUSED};
  return point;
}

/* Moves @point to @size on @axis if that is better. */
static bool try_size(Search *search, LsSearchPoint *point, int axis, int64_t size) {
  if (size < 1 || size > search->space->extents[axis] || size == point->choice.tiles[axis])
    return false;
  LsChoice choice = point->choice;
  choice.tiles[axis] = size;
  LsSearchPoint other = point_at(search, choice);
  if (!beats(search, &other, point))
    return false;
  *point = other;
  return true;
}

/* The largest size on @axis that fits, with the others as they are; 0 if none does. */
static int64_t largest_fit(Search *search, LsChoice choice, int axis) {
  int64_t fits = 0, most = search->space->extents[axis];
  for (int64_t size = most; fits < most; size = fits + (most - fits + 1) / 2) {
    choice.tiles[axis] = size;
    if (point_at(search, choice).cost.fit == LS_FIT_YES)
      fits = size;
    else
      most = size - 1;
  }
  return fits;
}

/* The best size on @axis, with the others as they are. */
static void settle_axis(Search *search, LsSearchPoint *point, int axis) {
  const LsLadder *ladder = &search->ladders[axis];
  for (int i = 0; i < ladder->count; i++)
    try_size(search, point, axis, ladder->sizes[i]);
  if (!search->is_fine)
    return;
  int64_t extent = search->space->extents[axis];
  for (int64_t size = 1; extent <= EVERY_SIZE_UP_TO && size < extent; size++)
    try_size(search, point, axis, size);
  /* Just under the buffer's limit, at each alignment. */
  for (int64_t size = largest_fit(search, point->choice, axis); size > 0; size &= size - 1)
    try_size(search, point, axis, size);
  /* Between the rungs. Steps that are powers of two keep a size aligned for as long as
   * that pays. */
  int64_t step = 1;
  while (step <= point->choice.tiles[axis] / 4)
    step *= 2;
  for (; step > 0; step /= 2)
    while (try_size(search, point, axis, point->choice.tiles[axis] + step) ||
           try_size(search, point, axis, point->choice.tiles[axis] - step))
      continue;
}

/* The higher accuracy goes on from the pick of the lower one, and so never does worse. */
static LsSearchPoint axes_reorder(Search *search) {
  const LsSearchSpace *space = search->space;
  LsSearchPoint point = point_at(search, space->start);
  for (int level = 0; level <= (search->options.accuracy_level > 0); level++) {
    search->is_fine = level > 0;
    for (int i = 0; i < space->n_axes; i++) {
      int axis = space->priority[i];
      search->ladders[axis] =
          ls_ladder(space->extents[axis], space->hardware->cores, search->is_fine);
      settle_axis(search, &point, axis);
    }
  }
  return point;
}

static bool add_seed(void *data, LsChoice choice) {
  Search *search = data;
  LsSearchPoint point = point_at(search, choice);
  int place = search->n_seeds;
  for (; place > 0 && beats(search, &point, &search->seeds[place - 1]); place--)
    if (place < N_SEEDS)
      search->seeds[place] = search->seeds[place - 1];
  if (place < N_SEEDS)
    search->seeds[place] = point;
  search->n_seeds += search->n_seeds < N_SEEDS;
  return search->evaluations_left > 0;
}

/* Moves @axis by up to @reach rungs, which alone may be worse, and lets @other make up for it. */
static void trade(Search *search, LsSearchPoint *point, int axis, int other, int reach) {
  const LsLadder *ladder = &search->ladders[axis];
  int rung = 0;
  while (rung < ladder->count - 1 && ladder->sizes[rung] < point->choice.tiles[axis])
    rung++;
  for (int near = rung - reach; near <= rung + reach; near++) {
    if (near < 0 || near >= ladder->count || ladder->sizes[near] == point->choice.tiles[axis])
      continue;
    LsChoice choice = point->choice;
    choice.tiles[axis] = ladder->sizes[near];
    LsSearchPoint traded = point_at(search, choice);
    settle_axis(search, &traded, other);
    if (beats(search, &traded, point))
      *point = traded;
  }
}

static void descend(Search *search, LsSearchPoint *point, int reach) {
  int n_axes = search->space->n_axes;
  LsSearchPoint before;
  do {
    before = *point;
    for (int i = 0; i < n_axes; i++)
      settle_axis(search, point, search->space->priority[i]);
    for (int axis = 0; axis < n_axes && !beats(search, point, &before); axis++)
      for (int other = 0; other < n_axes; other++)
        if (other != axis)
          trade(search, point, axis, other, reach);
  } while (beats(search, point, &before));
}

/* A grid over all axes, then descents from its best points and from the greedy pick. */
static LsSearchPoint high_perf(Search *search, LsSearchPoint greedy) {
  ls_visit_grid(search->space, search->evaluations_left / 10, add_seed, search);
  LsSearchPoint best = greedy;
  for (int i = 0; i <= search->n_seeds; i++) {
    LsSearchPoint point = i < search->n_seeds ? search->seeds[i] : greedy;
    descend(search, &point, NEAR_RUNGS);
    if (beats(search, &point, &best))
      best = point;
  }
  descend(search, &best, LS_MAX_RUNGS);
  return best;
}

static bool meets_every_limit(const Search *search, const LsCost *cost) {
  const LsHardware *hardware = search->space->hardware;
  return cost->fit == LS_FIT_YES && cost->cores >= ls_least_cores(hardware, search->options) &&
         cost->buffer_bytes >= ls_least_buffer_bytes(hardware, search->options);
}

LsSearchPoint ls_search(const LsSearchSpace *space, LsSolveOptions options) {
  int budget = options.accuracy_level > 0 ? space->budget : space->budget / LOW_ACCURACY_CUT;
  Search search = {.space = space, .options = options, .evaluations_left = budget};
  LsSearchPoint greedy = axes_reorder(&search);
  /* One axis at a time can miss a limit that the axes would meet together. */
  if (options.algorithm == LS_HIGH_PERF || !meets_every_limit(&search, &greedy.cost))
    return high_perf(&search, greedy);
  return greedy;
}
