/* Evaluating a script into a timeline, and what the files that bind TVM's names share. */
#pragma once

#include "ir/load/load.h"
#include "ir/python/python.h"
#include "ir/timeline/schedule-run.h"

void ls_load_script(LsTimeline *timeline, const LsSource *source, const LsLoadOptions *options);

/* Applies a trace, as Python or as JSON, to the program of @timeline's first step. */
void ls_load_trace(LsTimeline *timeline, const LsSource *trace, const LsLoadOptions *options);

typedef struct {
  LsTimeline *timeline;
  GCancellable *cancellable;
  gboolean is_trial;
  /* TVM has raised an error that the script does not catch. Evaluation goes on, only to list the
   * later calls as skipped steps: what they return is opaque, and no further error is reported. */
  gboolean stopped;
} LsScript;

LsScript *ls_script(LsPy *py);
LsTimeline *ls_script_timeline(LsPy *py);

/* TVM raises @exception here, with @diag, which is in the timeline already. If the script has a
 * handler for it, @diag becomes a note and this raises. If not, the script is stopped. */
void ls_script_refuse(LsPy *py, const char *exception, LsDiag *diag);

/* Call before adding a step. Fails if there are too many, or if it is in doubt whether the call
 * runs. */
void ls_script_admit_step(LsPy *py);

/* A schedule that stands at @step is passed to @call, which is not modelled. */
void ls_script_warn_unseen(const LsPyCall *call, int step);

/* A title for a call that was not made: its text, from the method's name on. */
const char *ls_script_call_title(const LsPyCall *call);
