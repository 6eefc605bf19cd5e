/* Two runs side by side: which steps correspond, and where the runs first part. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* -1 on the side that has no such step. */
typedef struct {
  int first, second;
} LsStepPair;
typedef LS_LIST(LsStepPair) LsStepPairs;

/* Every step of both, in order. Steps pair by title, whatever release or folder prefixes it; those
 * left between two pairs then pair by position. Reads no snapshot. */
LsStepPairs ls_timelines_align(LsArena *arena, const LsTimeline *first, const LsTimeline *second);

typedef struct {
  gboolean found;
  LsStepPair at;
  LsStepPair shown; /* the steps whose programs are on view there, to be compared */
  LsStrings funcs;  /* those that differ */
} LsParting;

/* The first pair whose programs differ by more than names, or of which only one failed. A pass that
 * only one run has counts only if it changes the program. Reads snapshots, so it is for a worker;
 * finds nothing if it is cancelled. */
LsParting ls_timelines_part(LsArena *arena, const LsTimeline *first, const LsTimeline *second,
                            GCancellable *cancellable);
