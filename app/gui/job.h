/* Background work in which the newest request wins. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* `{0}` is idle. Its owner clears it before going away. */
typedef struct {
  GCancellable *cancellable; /* of the request under way, or NULL */
  LsArena *result;           /* of the last request that finished; lives until the next one does */
} LsJob;

typedef struct {
  /* On a worker. It must touch nothing but @data and what that points to. */
  void (*work)(LsArena *arena, void *data, GCancellable *cancellable);
  /* On the main thread, unless the request was cancelled or replaced. */
  void (*done)(void *owner, void *data);
  guint delay_ms;    /* before the work starts, to let a newer request replace it */
  guint patience_ms; /* that the main thread waits, so that a quick result is in the next frame */
} LsJobKind;

/* Cancels the request under way, and takes @arena, which holds @data. */
void ls_job_start(LsJob *job, const LsJobKind *kind, void *owner, LsArena *arena, void *data);

void ls_job_cancel(LsJob *job);

/* Also frees the last result. */
void ls_job_clear(LsJob *job);

/* Whether any request of the application has yet to finish, be it a cancelled one. */
gboolean ls_jobs_are_pending(void);

/* An arena that keeps @timeline alive. */
LsArena *ls_arena_new_holding(LsTimeline *timeline);
void ls_arena_hold(LsArena *arena, LsTimeline *timeline);

/* Keeps @held alive for as long as @arena, which it returns. */
LsArena *ls_arena_holding(LsArena *arena, LsArena *held);
