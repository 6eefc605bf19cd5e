/* What can be varied at a step: the factors of the splits that led to it, or the tiles of a
 * compiled kernel. The window and the terminal try other values through this alone. */
#pragma once

#include "ir/compile/compile.h"
#include "ir/tiling/tune.h"
#include "ir/timeline/factors.h"
#include "render/tiles/tour.h"

typedef struct {
  const LsMachine *machine; /* a compiled kernel keeps the one that it was compiled for */
  LsSizes sizes;
  const char *subject; /* a kernel or a function; NULL or an unknown name for the step's own */
} LsTileStudyOptions;

typedef struct {
  const LsTimeline *timeline;
  int step;           /* the one whose program is on view */
  LsStrings subjects; /* the kernels of a compiled step, or else the functions */
  int subject;
  const LsFunc *func;             /* as the step has it */
  const LsTilingProblem *problem; /* it has no axes if nothing can be varied */
  LsChoice current;
  const LsFactors *factors; /* set for the splits of a schedule */
  const LsKernel *kernel;   /* set for a compiled kernel */
} LsTileStudy;

/* NULL if no loop program is on view at @step. @timeline and the options must outlive @arena. */
const LsTileStudy *ls_tile_study_new(LsArena *arena, const LsTimeline *timeline, int step,
                                     LsTileStudyOptions options);

gboolean ls_tile_study_choices_match(const LsTileStudy *study, const LsChoice *a,
                                     const LsChoice *b);

typedef struct {
  LsChoice choice;
  LsTiledProgram program; /* it has no function if it is refused */
  const char *refusal;
  LsEstimate estimate;
} LsTileTrial;

/* Any thread may call it. */
LsTileTrial ls_tile_study_try(LsArena *arena, const LsTileStudy *study, const LsChoice *choice);

/* For a tour that has the tiles and the cores that the trial's cost counts. */
LsTourOptions ls_tile_study_tour_options(const LsTileStudy *study, const LsTileTrial *trial);

/* The loop, block or buffer of @to that stands where @id does in @from, which is the same function
 * with other tiles; 0 if there is none. */
LsId ls_tile_study_counterpart(const LsFunc *from, const LsFunc *to, LsId id);

enum {
  LS_PICK_MEASURED = LS_HIGH_PERF + 1, /* the others are the LsTilingAlgorithms */
  LS_N_PICKS,
};

/* The whole space, for a plot. */
typedef struct {
  LsTileCandidates candidates;
  const LsTilingSolution *picks[LS_N_PICKS]; /* the measured one is NULL until something is timed */
  LsTileCandidates measured;
} LsTileSurvey;

/* The study must have axes. NULL if it is cancelled. */
const LsTileSurvey *ls_tile_study_survey(LsArena *arena, const LsTileStudy *study,
                                         LsSolveOptions options, GCancellable *cancellable);

/* A copy of @survey, which must outlive it, with times from this computer: of the best that the
 * tuner finds from the pick of @algorithm, of the other pick, of the input's tiles, of @also, and
 * of a few across the plot. */
const LsTileSurvey *ls_tile_study_measure(LsArena *arena, const LsTileStudy *study,
                                          const LsTileSurvey *survey, LsTilingAlgorithm algorithm,
                                          const LsChoice *also, LsTuneOptions options,
                                          GError **error);

/* 0 if @choice has not been timed. */
double ls_tile_study_measured_seconds(const LsTileStudy *study, const LsTileSurvey *survey,
                                      const LsChoice *choice);
