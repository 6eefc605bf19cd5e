#include "ir/timeline/stage-run.h"

#include "ir/core/fence.h"
#include "ir/te/lower.h"
#include "ir/te/prim-func.h"
#include "ir/tensorize/stages.h"
#include "ir/timeline/intrinsics.h"

static void add_step(LsStageRun *run, LsStep fields) {
  fields.parent = run->parent;
  LsStep *step = ls_timeline_add_step(run->timeline, fields);
  ls_list_push(run->timeline->arena, &run->steps, step);
  run->parent = step->index;
}

static void add_call(LsStageRun *run, const LsTeSchedule *state, LsVariables variables) {
  add_step(run, (LsStep){.title = state->call.title,
                         .span = state->call.span,
                         .status = state->call.refused ? LS_STEP_FAILED : LS_STEP_OK,
                         .links = state->call.links,
                         .stages = state,
                         .variables = variables});
  if (!state->call.refused)
    run->state = state;
}

LsStageRun *ls_stage_run_new(LsTimeline *timeline, const LsTeSchedule *schedule,
                             LsVariables variables) {
  LsStageRun *run = ls_new(timeline->arena, LsStageRun);
  run->timeline = timeline;
  run->parent = -1;
  add_call(run, schedule, variables);
  return run;
}

void ls_stage_run_record(LsStageRun *run, const LsTeEdit *edit, LsVariables variables) {
  add_call(run, edit->next, variables);
}

void ls_stage_run_resume(LsStageRun *run) {
  run->parent = ls_list_last(run->steps)->parent;
}

void ls_stage_run_skip(LsStageRun *run, const char *title, LsSpan span) {
  add_step(run, (LsStep){.title = title, .span = span, .status = LS_STEP_SKIPPED});
}

static gboolean is_reported(const LsTimeline *timeline, const LsDiag *diag, int step) {
  LS_EACH (other, timeline->diagnostics)
    if (other->step == step && g_str_equal(other->message, diag->message))
      return TRUE;
  return FALSE;
}

/* An error fails its step, and those after it have no program to show. */
static void report(LsStageRun *run, LsStageFault fault) {
  int position = 0;
  while (run->steps.items[position]->stages != fault.cause)
    position++;
  LsStep *cause = run->steps.items[position];
  if (!is_reported(run->timeline, fault.diag, cause->index))
    ls_timeline_add_diag(run->timeline, fault.diag, cause->index);
  if (fault.diag->severity != LS_SEVERITY_ERROR)
    return;
  cause->status = LS_STEP_FAILED;
  for (int i = position + 1; i < run->steps.len; i++)
    if (run->steps.items[i]->status == LS_STEP_OK)
      run->steps.items[i]->status = LS_STEP_SKIPPED;
}

/* The plan of the present state, or NULL if it has faults. */
static const LsTePlan *check_state(LsStageRun *run) {
  const LsTePlan *plan = ls_tensorized_plan(run->timeline->arena, run->state);
  LsStageFaults faults = plan->faults.len > 0 ? plan->faults : ls_te_plan_warnings(plan);
  LS_EACH (fault, faults)
    report(run, fault);
  run->checked = run->state;
  return plan->faults.len > 0 ? NULL : plan;
}

static const LsModule *lower_module(const LsTePlan *plan, LsParams args) {
  LsFuncs funcs = LS_LIST_OF(LsFuncs, ls_tensorized_func(plan, args));
  return ls_module_new(plan->arena, (LsModule){.funcs = funcs, .dialect = LS_DIALECT_TIR});
}

typedef struct {
  LsStageRun *run;
  LsParams args;
  LsSpan span;
  gboolean is_complete;
  const LsModule *module;
} Lowering;

/* A run that is over a limit is not lowered again. */
static void lower_within_limits(void (*work)(void *data), Lowering *lowering) {
  LsStageRun *run = lowering->run;
  LsArena *arena = run->timeline->arena;
  const char *excess = run->is_too_large ? NULL : ls_fence_run(arena, work, lowering);
  if (!excess)
    return;
  run->is_too_large = TRUE;
  LsDiag *diag =
      ls_diag_new(arena, "input/too-large", lowering->span, "lowering this schedule %s", excess);
  ls_timeline_add_diag(run->timeline, diag, ls_list_last(run->steps)->index);
}

static const LsModule *lower_state(LsStageRun *run, LsParams args, LsSpan span) {
  const LsTePlan *plan = check_state(run);
  LS_EACH (stage, run->state->stages) {
    LsDiag *missing = ls_te_check_passed(run->timeline->arena, stage->op, args, span);
    if (missing) {
      ls_timeline_add_diag(run->timeline, missing, -1);
      return NULL;
    }
  }
  run->args = args;
  return plan ? lower_module(plan, args) : NULL;
}

static void lower_last_state(void *data) {
  Lowering *lowering = data;
  lowering->module = lower_state(lowering->run, lowering->args, lowering->span);
}

const LsModule *ls_stage_run_lower(LsStageRun *run, LsParams args, LsSpan span) {
  Lowering lowering = {run, args, span};
  lower_within_limits(lower_last_state, &lowering);
  return lowering.module;
}

static void lower_all_states(void *data) {
  const Lowering *lowering = data;
  LsStageRun *run = lowering->run;
  LsArena *arena = run->timeline->arena;
  if (lowering->is_complete && run->checked != run->state)
    check_state(run);
  LsParams args = run->args.len > 0 ? run->args : ls_te_default_args(arena, run->state);
  LS_EACH (step, run->steps) {
    const LsTePlan *plan =
        step->status == LS_STEP_OK ? ls_tensorized_plan(arena, step->stages) : NULL;
    if (plan && plan->faults.len == 0)
      step->snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_LOOPS, .module = lower_module(plan, args)};
  }
}

void ls_stage_run_finish(LsStageRun *run, gboolean is_complete) {
  lower_within_limits(lower_all_states,
                      &(Lowering){run, .span = run->state->call.span, .is_complete = is_complete});
  /* The step at fault in a failed match is found among the programs, which exist only now. */
  LS_EACH (diag, run->timeline->diagnostics)
    if (diag->comparison && diag->step >= 0 &&
        ls_list_has(run->steps, run->timeline->steps.items[diag->step]))
      ls_timeline_blame(run->timeline, diag);
}
