/* Profile-guided search: the model proposes, and times measured on this computer decide. */
#pragma once

#include "ir/tiling/solve.h"

typedef enum {
  LS_PGO_CORE_SELECT, /* the model's best tiles for each number of cores */
  LS_PGO_PRUNING,     /* tile sizes in steps, less those that the model rules out */
} LsPgoAlgorithm;

typedef struct {
  LsPgoAlgorithm algorithm; /* autofuse_pgo_algo */
  int step_max;             /* autofuse_pgo_step_max */
  int top_n;                /* autofuse_pgo_topn; 0 measures every candidate */
  const char *compiler;     /* by default $CC, or else cc */
  /* Called on the tuning thread, as work is done. May be NULL. */
  void (*progress)(int done, int total, void *data);
  void *progress_data;
  GCancellable *cancellable;
} LsTuneOptions;

#define LS_TUNE_DEFAULTS ((LsTuneOptions){.step_max = 16, .top_n = 5})

/* What the search would time: @modelled's pick, and then the model's cheapest proposals, those that
 * are unlike each other first. Each fits, and keeps to the thresholds as well as the pick does. */
LsTileCandidates ls_tiling_shortlist(LsArena *arena, const LsTilingProblem *problem,
                                     const LsTilingSolution *modelled, LsTuneOptions options);

/* A copy of @modelled in which the candidates that were timed have `measured_seconds`, and the
 * fastest is the pick. @modelled's pick is always timed. The problem needs a builder.
 * NULL with @error set if it is cancelled, or there is no compiler (LS_NATIVE_ERROR). */
const LsTilingSolution *ls_tiling_tune(LsArena *arena, const LsTilingProblem *problem,
                                       const LsTilingSolution *modelled, LsTuneOptions options,
                                       GError **error);

/* Compiles and times each of @candidates in place. Of @options, the first three are not used. */
gboolean ls_tiling_measure(const LsTilingProblem *problem, LsTileCandidates candidates,
                           LsTuneOptions options, GError **error);

/* The spellings of autofuse_pgo_algo. */
const char *ls_pgo_algorithm_name(LsPgoAlgorithm algorithm);
