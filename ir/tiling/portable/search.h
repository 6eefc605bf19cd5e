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
