/* Opening an input, whose kind is recognised by its content. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

/* Inputs that cannot be opened at all. Anything wrong inside one is a diagnostic instead. */
#define LS_LOAD_ERROR (ls_load_error_quark())
GQuark ls_load_error_quark(void);
typedef enum {
  LS_LOAD_ERROR_UNREADABLE,
  LS_LOAD_ERROR_EMPTY,
  LS_LOAD_ERROR_BINARY,
  LS_LOAD_ERROR_TOO_LARGE,
} LsLoadError;

/* `{0}` and NULL give the defaults. */
typedef struct {
  const char *trace_path; /* a trace to apply to the input's module */
  GCancellable *cancellable;
  gboolean is_trial; /* skips asking whether a refused call would have been safe, which is slow */

  /* For a dump. */
  gboolean on_demand;        /* list the steps, and read none yet; see ir/timeline/deferred.h */
  const LsTimeline *earlier; /* the same dump, opened before: what has not changed is taken over */

  /* For one snapshot of a dump. */
  gboolean is_printed;    /* a printer wrote it, not a person */
  const LsTimeline *like; /* a similar one, whose functions it shares where the text is the same */
  struct LsStops *stops;  /* see ir/load/script/stops.h */
} LsLoadOptions;

/* @path is "-" for standard input. Returns a new timeline, or NULL with @error set to a message
 * that names the place and the cause. Safe to call from any thread. */
LsTimeline *ls_load_path(const char *path, const LsLoadOptions *options, GError **error);

/* The same for text in memory, such as an editor's. @length may be -1. */
LsTimeline *ls_load_text(const char *name, const char *text, gssize length,
                         const LsLoadOptions *options, GError **error);

/* For readers of inputs that hold others: adds the steps of @source to a new @timeline. */
void ls_load_source(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);
