/* What the Diff view shows of one step. */
#pragma once

#include "app/gui/browse/browser.h"
#include "render/diff/diff.h"

typedef struct {
  const LsTimeline *timeline;
  int step;
  LsBaseline base; /* in the end, the step whose program it is compared with */
  const char *function, *search;
  const LsDiff *diff;
  LsDiffRows unified;
  const char *caption, *whole_caption;
} LsStepComparison;

/* The request for @step, as @browser would have it compared. @arena keeps its timelines alive. */
LsStepComparison *ls_step_comparison_new(LsArena *arena, LsBrowser *browser, int step);

/* The work of a job, which fills in the rest. It may read a dump's files. */
void ls_step_comparison_run(LsArena *arena, void *data, GCancellable *cancellable);
