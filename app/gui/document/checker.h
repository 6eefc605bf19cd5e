/* Works through a timeline in the background: a verdict for each step, and checked fixes for each
 * error, be it the timeline's or one that verification finds.
 *
 * Signals: diagnostics-changed, verdicts-changed. */
#pragma once

#include "ir/timeline/verifier.h"

#define LS_TYPE_CHECKER (ls_checker_get_type())
G_DECLARE_FINAL_TYPE(LsChecker, ls_checker, LS, CHECKER, GObject)

/* Drops all that it has found and starts on @timeline, which may be NULL. It emits nothing.
 * @trace is the path of the trace that the timeline was loaded with, or NULL. */
void ls_checker_start(LsChecker *self, LsTimeline *timeline, const char *trace);

/* The timeline's and those found so far, errors first. They last until the next start. */
LsDiags ls_checker_get_diagnostics(LsChecker *self);

/* NULL until @step has been checked. */
const LsVerification *ls_checker_get_verification(LsChecker *self, int step);
