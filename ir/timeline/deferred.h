/* Steps whose snapshots are read when they are first needed, as those of a dump are.
 *
 * Until it is settled, such a step has the status LS_STEP_OK and no diagnostics in the timeline.
 * Its summary has the true ones. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* What a list of steps needs to know of one. It is small, and kept when the snapshot is not. */
typedef struct {
  LsSnapshotKind kind;
  LsStepStatus status;
  gboolean changed;        /* against the program on view at its parent */
  LsStrings changed_funcs; /* those that it changed, added or removed; Relax functions too */
  LsDiags diagnostics;     /* those from reading it that the timeline does not list */
} LsStepSummary;

/* These two never wait, so the window's thread may ask them. They say whether
 * ls_timeline_snapshot() and ls_timeline_shown_step(), or ls_timeline_summary() and
 * ls_timeline_step_changed(), would answer without reading a file. */
gboolean ls_timeline_has_snapshot(const LsTimeline *timeline, int step);
gboolean ls_timeline_has_summary(const LsTimeline *timeline, int step);

/* For any step of any timeline, from any thread. It lives as long as @arena and @timeline do. */
LsStepSummary ls_timeline_summary(LsArena *arena, const LsTimeline *timeline, int step);

/* The snapshot of @step, kept only for as long as @holder lives; for a walk through all steps,
 * which would otherwise leave them all in memory. NULL if it was cancelled. */
const LsSnapshot *ls_timeline_peek(LsArena *holder, const LsTimeline *timeline, int step,
                                   GCancellable *cancellable);

/* Called on the thread that does the work, after each step. */
typedef void (*LsProgress)(int done, int total, void *data);

/* Summarises every step, from any thread, while holding only a few snapshots in memory. @progress
 * may be NULL. FALSE if it was cancelled. */
gboolean ls_timeline_survey(const LsTimeline *timeline, LsProgress progress, void *data,
                            GCancellable *cancellable);

/* A snapshot that was handed out lives as long as its timeline. This is TRUE once those take so
 * much memory that the input should be opened again, with this as the earlier timeline. */
gboolean ls_timeline_is_heavy(const LsTimeline *timeline);

/* The rest is for loaders. */

typedef struct {
  /* Gives a timeline of its own, whose last program becomes the step's. @like, unless NULL, is what
   * it gave for a step nearby. Runs on any thread. */
  LsTimeline *(*read)(const void *origin, const LsTimeline *like, GCancellable *cancellable);
  const void *origin;
  const char *stamp; /* equal only for the same content, also in another timeline */
  LsSpan text;       /* set if what is read is a copy of this part of a larger source */
} LsOrigin;

LsStep *ls_timeline_defer_step(LsTimeline *timeline, LsStep fields, LsOrigin origin);

/* Takes over what @earlier has read and summarised of steps with the same stamps. */
void ls_timeline_inherit(LsTimeline *timeline, const LsTimeline *earlier);

/* Writes the statuses and diagnostics of the summaries so far into the timeline. */
void ls_timeline_settle(LsTimeline *timeline);

/* For timeline.c. */
const LsSnapshot *ls_deferred_snapshot(const LsTimeline *timeline, int step);
