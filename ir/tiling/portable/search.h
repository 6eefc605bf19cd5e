/* The two tiling algorithms. */
#pragma once

#include "ir/tiling/portable/cost.h"

typedef enum {
  LS_AXES_REORDER, /* greedy: settles one axis at a time, by priority */
  LS_HIGH_PERF,    /* searches all axes together */
} LsTilingAlgorithm;

typedef struct {
  LsTilingAlgorithm algorithm; /* autofuse_att_algorithm */
  int accuracy_level;          /* att_accuracy_level: 0 or 1 */
  bool tradeoff;               /* att_enable_multicore_ub_tradeoff */
  int buffer_threshold;        /* att_ub_threshold, in percent */
  int core_threshold;          /* att_corenum_threshold, in percent */
} LsSolveOptions;

#define LS_SOLVE_DEFAULTS                                                                          \
  ((LsSolveOptions){.accuracy_level = 1, .buffer_threshold = 20, .core_threshold = 40})

typedef struct {
  const LsHardware *hardware;
  int n_axes;
  int64_t extents[LS_MAX_TILE_AXES];
  int priority[LS_MAX_TILE_AXES]; /* the axes, in the order in which AxesReorder settles them */
  LsChoice start;
  int budget; /* the most evaluations at accuracy level 1 */
  /* Costs @choice and sets its cores: @least_cores or more, if there is work for that many.
   * Returning false ends the search. */
  bool (*evaluate)(void *data, LsChoice *choice, int64_t least_cores, LsCost *cost);
  void *data;
} LsSearchSpace;

typedef struct {
  LsChoice choice;
  LsCost cost;
} LsSearchPoint;

LS_PORTABLE LsSearchPoint ls_search(const LsSearchSpace *space, LsSolveOptions options);

/* What the thresholds of @options ask for; 0 without the trade-off. */
LS_PORTABLE int64_t ls_least_cores(const LsHardware *hardware, LsSolveOptions options);
LS_PORTABLE int64_t ls_least_buffer_bytes(const LsHardware *hardware, LsSolveOptions options);

/* The order of preference: fitting, then nearing the threshold of cores and that of the buffer,
 * then fewer cycles, then less buffer. */
LS_PORTABLE bool ls_cost_is_better(const LsHardware *hardware, LsSolveOptions options,
                                   const LsCost *a, const LsCost *b);

enum {
  LS_MAX_RUNGS = 160
};

/* Tile sizes worth trying on an axis, in rising order. */
typedef struct {
  int count;
  int64_t sizes[LS_MAX_RUNGS];
} LsLadder;

/* The powers of two and the extent. With @is_fine, also sizes that leave little or no tail,
 * and those that keep all @cores equally busy. */
LS_PORTABLE LsLadder ls_ladder(int64_t extent, int64_t cores, bool is_fine);

/* Calls @visit for at most @limit choices that span @space, until it returns false: for every
 * choice, if there are no more than that. */
LS_PORTABLE void ls_visit_grid(const LsSearchSpace *space, int limit,
                               bool (*visit)(void *data, LsChoice choice), void *data);
