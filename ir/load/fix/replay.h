/* A script that has been loaded and verified, as the search for fixes judges it. */
#pragma once

#include "ir/load/load.h"

typedef struct {
  const LsTimeline *timeline;
  LsDiags errors; /* those of loading, then those of verification */
  int n_warnings;
  gboolean values_compared; /* every program in it was shown to compute the same as the first */
} LsReplay;

/* @timeline must outlive @arena. Without @verify, the errors are only those of loading. */
LsReplay ls_replay_of(LsArena *arena, const LsTimeline *timeline, gboolean verify,
                      const LsLoadOptions *options);

/* Loads @text in the place of @original's script, for as long as @arena lives. NULL if it cannot be
 * opened at all. */
const LsTimeline *ls_replay_text(LsArena *arena, const LsTimeline *original, const char *text,
                                 const LsLoadOptions *options);
