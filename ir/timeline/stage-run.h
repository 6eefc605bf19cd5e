/* The steps of one TE schedule. A state need be valid only where the script lowers it, or leaves it
 * at its end. Programs are made last of all, because only `tvm.lower` names their arguments. */
#pragma once

#include "ir/core/module.h"
#include "ir/timeline/timeline.h"

typedef struct {
  LsTimeline *timeline;
  const LsTeSchedule *state; /* after the last call that was accepted */
  LS_LIST(LsStep *) steps;
  int parent;                  /* of the next step */
  const LsTeSchedule *checked; /* the last state that had to be valid */
  LsParams args;               /* empty until the script names them */
  gboolean is_too_large;
} LsStageRun;

/* Adds the unscheduled program as the first step. */
LsStageRun *ls_stage_run_new(LsTimeline *timeline, const LsTeSchedule *schedule,
                             LsVariables variables);

/* Adds the step of a call. A refusal is left for the caller to report. */
void ls_stage_run_record(LsStageRun *run, const LsTeEdit *edit, LsVariables variables);

/* Goes on from the last accepted call, as a script does that catches a refusal. */
void ls_stage_run_resume(LsStageRun *run);
void ls_stage_run_skip(LsStageRun *run, const char *title, LsSpan span);

/* `tvm.lower` at @span. Returns the program, or NULL after reporting each fault at its cause. */
const LsModule *ls_stage_run_lower(LsStageRun *run, LsParams args, LsSpan span);

/* Gives the steps their programs. With @is_complete, the script ran to its end. */
void ls_stage_run_finish(LsStageRun *run, gboolean is_complete);
