#include "ir/timeline/schedule-run.h"

#include "ir/tensorize/tensorize.h"
#include "ir/timeline/intrinsics.h"

LsStep *ls_timeline_add_input(LsTimeline *timeline, const LsModule *module, LsSpan span) {
  return ls_timeline_add_step(timeline,
                              (LsStep){.parent = -1,
                                       .title = "input",
                                       .span = span,
                                       .snapshot = {.kind = LS_SNAPSHOT_LOOPS, .module = module}});
}

static gboolean has_same_functions(const LsModule *a, const LsModule *b) {
  if (!a || a->funcs.len != b->funcs.len)
    return FALSE;
  for (int i = 0; i < a->funcs.len; i++)
    if (a->funcs.items[i]->root != b->funcs.items[i]->root ||
        !g_str_equal(a->funcs.items[i]->name, b->funcs.items[i]->name))
      return FALSE;
  return TRUE;
}

LsScheduleRun ls_schedule_run_start(LsTimeline *timeline, const LsModule *module, guint64 seed,
                                    LsSpan span) {
  LsScheduleRun run = {.timeline = timeline,
                       .program = ls_program_new(timeline->arena, module, seed)};
  LS_EACH (step, timeline->steps)
    if (!step->stages && has_same_functions(step->snapshot.module, module))
      run.step = step;
  if (!run.step)
    run.step = ls_timeline_add_input(timeline, module, span);
  if (!run.step->program)
    run.step->program = run.program;
  run.trace = run.step->trace;
  return run;
}

static LsStep step_of(const LsScheduleRun *run, const LsPrimitive *primitive,
                      const LsOutcome *outcome, LsSpan span) {
  return (LsStep){.parent = run->step->index,
                  .title = outcome->title,
                  .span = span,
                  .primitive = primitive,
                  .args = outcome->args};
}

static void number_samples(LsArena *arena, LsArg *result) {
  if (result->kind == LS_ARG_INT)
    result->sample = ls_id_new();
  if (result->kind != LS_ARG_LIST)
    return;
  result->list = ls_list_copy(arena, result->list);
  for (int i = 0; i < result->list.len; i++)
    number_samples(arena, &result->list.items[i]);
}

static void add_instruction(LsScheduleRun *run, const LsPrimitive *primitive,
                            const LsOutcome *outcome) {
  LsInstruction instruction = {run->trace, run->program, primitive, outcome->args, outcome->result};
  run->trace = ls_arena_copy(run->timeline->arena, &instruction, sizeof instruction);
  /* Of the branches that leave a step, the first one's queries stay with it. */
  if (run->step->trace == instruction.previous)
    run->step->trace = run->trace;
}

LsOutcome ls_schedule_run_apply(LsScheduleRun *run, const LsPrimitive *primitive, LsArgs positional,
                                LsKeywords keywords, LsSpan span) {
  LsTimeline *timeline = run->timeline;
  if (primitive == &ls_primitive_tensorize)
    ls_timeline_resolve_intrinsic(timeline, &positional, &keywords);
  LsOutcome outcome =
      ls_primitive_apply(timeline->arena, primitive, run->program, positional, keywords, span);
  if (!outcome.program)
    return outcome;
  if (primitive->role == LS_ROLE_SAMPLE)
    number_samples(timeline->arena, &outcome.result);
  if (primitive->role == LS_ROLE_TRANSFORM) {
    LsStep step = step_of(run, primitive, &outcome, span);
    step.snapshot = (LsSnapshot){.kind = LS_SNAPSHOT_LOOPS, .module = outcome.program->module};
    step.links = outcome.links;
    step.relayout = outcome.relayout;
    step.program = outcome.program;
    step.trace = run->trace;
    run->step = ls_timeline_add_step(timeline, step);
  }
  add_instruction(run, primitive, &outcome);
  run->program = outcome.program;
  LS_EACH (warning, outcome.warnings)
    ls_timeline_add_diag(timeline, warning, run->step->index);
  return outcome;
}

LsStep *ls_schedule_run_fail(const LsScheduleRun *run, const LsPrimitive *primitive,
                             const LsOutcome *refused, LsSpan span) {
  LsStep fields = step_of(run, primitive, refused, span);
  fields.status = LS_STEP_FAILED;
  LsStep *step = ls_timeline_add_step(run->timeline, fields);
  ls_timeline_add_diag(run->timeline, refused->diag, step->index);
  return step;
}

void ls_schedule_run_skip(LsScheduleRun *run, const LsPrimitive *primitive, const char *title,
                          LsSpan span) {
  LsStep fields = step_of(run, primitive, &(LsOutcome){.title = title}, span);
  fields.status = LS_STEP_SKIPPED;
  run->step = ls_timeline_add_step(run->timeline, fields);
}
