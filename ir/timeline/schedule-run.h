/* The steps of one TensorIR schedule. A copy of the struct is a branch of the timeline. */
#pragma once

#include "ir/timeline/timeline.h"

#include <gio/gio.h>

enum {
  LS_MAX_TIMELINE_STEPS = 20000
};

typedef struct {
  LsTimeline *timeline;
  const LsProgram *program; /* after the last call that was accepted */
  LsStep *step;             /* the parent of the next step */
  const LsInstruction *trace;
} LsScheduleRun;

/* Adds @module as a step of its own. */
LsStep *ls_timeline_add_input(LsTimeline *timeline, const LsModule *module, LsSpan span);

/* Goes on from the step that has @module, or else starts with a new one. */
LsScheduleRun ls_schedule_run_start(LsTimeline *timeline, const LsModule *module, guint64 seed,
                                    LsSpan span);

/* Makes a call, and adds a step if it transforms the program. A refusal is left to the caller. */
LsOutcome ls_schedule_run_apply(LsScheduleRun *run, const LsPrimitive *primitive, LsArgs positional,
                                LsKeywords keywords, LsSpan span);

/* Adds the failed step of a refused call, with its diagnostic. The run stays where it was. */
LsStep *ls_schedule_run_fail(const LsScheduleRun *run, const LsPrimitive *primitive,
                             const LsOutcome *refused, LsSpan span);

/* Adds a step for a call that is not made, because an earlier one failed. */
void ls_schedule_run_skip(LsScheduleRun *run, const LsPrimitive *primitive, const char *title,
                          LsSpan span);
