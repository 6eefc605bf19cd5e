/* The candidates of a study, as cost against buffer use. Modelled cycles and measured times never
 * share an axis: the times get a panel of their own. */
#pragma once

#include "render/tiles/sketch.h"
#include "render/tiles/study.h"

/* `{0}` gives the defaults. */
typedef struct {
  double width, height; /* 720 by 400 */
  gboolean dark;
  const LsTileCandidate *tried;   /* ringed; may be NULL */
  const LsTileCandidate *pointed; /* named in place of the legend; may be NULL */
  gboolean explains;              /* the sentence on each pick is added below */
} LsPlotOptions;

typedef struct {
  LsGraphPoint place;
  const LsTileCandidate *candidate; /* of the survey */
  gboolean is_measured;             /* it is in the panel of times */
} LsPlotPoint;

typedef struct {
  LsSketch *sketch;
  LS_LIST(LsPlotPoint) points;
  LsGraphPoint tried; /* where the ring is, among the modelled costs */
} LsPlot;

LsPlot ls_plot_new(LsArena *arena, const LsTileStudy *study, const LsTileSurvey *survey,
                   LsPlotOptions options);

/* The nearest candidate within reach of a pointer at @place, or NULL. */
const LsTileCandidate *ls_plot_candidate_at(const LsPlot *plot, LsGraphPoint place);

/* The nearest candidate to the ringed one in the direction (@dx, @dy), or NULL. */
const LsTileCandidate *ls_plot_neighbour(const LsPlot *plot, int dx, int dy);

/* The mark of a pick, as the plot draws it. */
void ls_plot_add_pick_mark(LsSketch *sketch, int pick, LsGraphPoint centre, gboolean dark);
