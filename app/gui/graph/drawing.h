/* From a step to what the Graph view shows of it: the whole picture, an excerpt of that, and the
 * excerpt's layout. */
#pragma once

#include "app/gui/browse/browser.h"
#include "render/graph/graph.h"
#include "render/graph/layout.h"

/* Which groups are folded, where the user has not chosen. */
typedef enum {
  LS_FOLDING_AUTOMATIC,
  LS_FOLDING_NONE,
  LS_FOLDING_ALL,
} LsFolding;

/* The user's choices. Groups are known by their titles, so that they outlast a change of step. */
typedef struct LsFolds LsFolds;

LsFolds *ls_folds_new(void);
void ls_folds_free(LsFolds *folds);
const LsFolds *ls_folds_copy(LsArena *arena, const LsFolds *folds);
void ls_folds_reset(LsFolds *folds, LsFolding folding);
void ls_folds_set(LsFolds *folds, const LsPicture *picture, int group, gboolean open);

/* Opens all that hides the node at @position. */
void ls_folds_open_round(LsFolds *folds, const LsPicture *picture, int position);

typedef struct {
  LsTimeline *timeline;
  int step;
  LsBaseline base;
  const LsGraphKind *kind;
  const char *function;
  LsDiags diagnostics;
} LsGraphSubject;

typedef struct {
  LsGraphSubject subject;
  const LsFolds *folds;
  LsIds selected; /* shown, unless the user has folded it away */
  gboolean only_neighbours;

  /* These are found. */
  struct LsWholePicture *whole;
  const LsPicture *picture;
  const LsGraphLayout *layout; /* NULL if there is a failure */
  const char *failure;
} LsDrawing;

/* Spares @drawing, which is in @arena, from making the whole picture of the same subject again. */
void ls_drawing_share_whole(LsArena *arena, LsDrawing *drawing, const LsDrawing *earlier);

/* Blocks, so it is for a worker. */
void ls_drawing_make(LsArena *arena, LsDrawing *drawing, GCancellable *cancellable);

const LsPicture *ls_drawing_get_whole(const LsDrawing *drawing);
