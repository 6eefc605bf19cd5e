#include "ir/te/edit.h"

LsTeEdit ls_te_edit(LsTeCatalogue *catalogue, const LsTeSchedule *schedule, const char *method,
                    LsSpan span) {
  LsArena *arena = ls_te_catalogue_arena(catalogue);
  LsTeSchedule *next = ls_new(arena, LsTeSchedule);
  next->root_id = schedule->root_id;
  next->stages = ls_list_copy(arena, schedule->stages);
  next->call = (LsTeCall){.method = method, .title = method, .span = span};
  next->previous = schedule;
  return (LsTeEdit){.arena = arena, .catalogue = catalogue, .next = next};
}

LsStage *ls_te_change(LsTeEdit *edit, const LsTeOp *stage) {
  const LsStage *old = ls_te_stage(edit->next, stage);
  LsStage *copy = ls_arena_copy(edit->arena, old, sizeof *old);
  copy->axes = ls_list_copy(edit->arena, old->axes);
  copy->leaves = ls_list_copy(edit->arena, old->leaves);
  copy->relations = ls_list_copy(edit->arena, old->relations);
  copy->marks = ls_list_copy(edit->arena, old->marks);
  edit->next->stages.items[ls_list_find(edit->next->stages, old)] = copy;
  return copy;
}

LsStage *ls_te_begin(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes given, const char *title, ...) {
  LsStage *copy = ls_te_change(edit, stage);
  LsTeCall *call = &edit->next->call;
  call->stage = copy->origin;
  call->given = ls_list_copy(edit->arena, given);
  va_list args;
  va_start(args, title);
  call->title = ls_vformat(edit->arena, title, args);
  va_end(args);
  return copy;
}

LsAxisMark *ls_te_change_mark(LsTeEdit *edit, LsStage *stage, const LsTeAxis *axis) {
  for (int i = 0; i < stage->marks.len; i++)
    if (stage->marks.items[i].axis == axis)
      return &stage->marks.items[i];
  ls_list_push(edit->arena, &stage->marks, (LsAxisMark){.axis = axis});
  return &ls_list_last(stage->marks);
}

LsStage *ls_stage_new(LsArena *arena, const LsTeOp *op) {
  LsStage *stage = ls_new(arena, LsStage);
  stage->id = ls_id_new();
  stage->init_id = ls_id_new();
  stage->origin = op;
  stage->attach_type = LS_ATTACH_ROOT;
  ls_stage_restart(arena, stage, op);
  return stage;
}

void ls_stage_restart(LsArena *arena, LsStage *stage, const LsTeOp *op) {
  stage->op = op;
  stage->axes = ls_te_all_axes(arena, op);
  stage->leaves = ls_list_copy(arena, stage->axes);
  stage->relations = (LsRelations){0};
}

gboolean ls_te_refuse(LsTeEdit *edit, const char *code, const char *tvm_says, const char *format,
                      ...) {
  va_list args;
  va_start(args, format);
  edit->refusal = ls_diag_newv(edit->arena, code, edit->next->call.span, format, args);
  va_end(args);
  edit->refusal->tvm_says = tvm_says;
  edit->next->call.refused = TRUE;
  return FALSE;
}

const char *ls_te_axis_names(LsArena *arena, LsTeAxes axes, const char *quote) {
  LsStrings names = {0};
  LS_EACH (axis, axes)
    ls_list_push(arena, &names, ls_format(arena, "%s%s%s", quote, axis->var->name, quote));
  return ls_strings_join(arena, names, ", ");
}

static const LsStage *stage_with_loop(const LsTeSchedule *schedule, const LsTeAxis *axis) {
  LS_EACH (stage, schedule->stages)
    if (ls_list_has(stage->leaves, axis))
      return stage;
  return NULL;
}

/* The latest call that took the loop @axis away from @stage or, if that is NULL, from any stage. */
static const LsTeCall *call_that_retired(const LsTeSchedule *schedule, const LsStage *stage,
                                         const LsTeAxis *axis) {
  for (; schedule->previous; schedule = schedule->previous) {
    const LsStage *owner = stage ? ls_te_stage(schedule->previous, stage->origin)
                                 : stage_with_loop(schedule->previous, axis);
    if (owner && ls_list_has(owner->leaves, axis))
      return &schedule->call;
  }
  return NULL;
}

static void explain_stale(LsTeEdit *edit, const LsStage *stage, const LsTeAxis *axis) {
  const LsTeSchedule *now = edit->next->previous;
  const LsStage *owner = stage_with_loop(now, axis);
  const LsTeCall *cause = call_that_retired(now, owner ? stage : NULL, axis);
  if (cause)
    ls_diag_note(edit->arena, edit->refusal, "line %d (%s) %s it",
                 ls_span_position(cause->span).line, cause->title, owner ? "moved" : "replaced");
  if (owner) {
    ls_diag_note(edit->arena, edit->refusal, "it is a loop of `%s`", owner->origin->name);
    ls_diag_label(edit->arena, edit->refusal, axis->id, "belongs to `%s`", owner->origin->name);
  }
  if (stage->leaves.len > 0)
    ls_diag_note(edit->arena, edit->refusal, "the loops of `%s` are %s", stage->origin->name,
                 ls_te_axis_names(edit->arena, stage->leaves, "`"));
  ls_diag_label(edit->arena, edit->refusal, stage->id, "has no loop `%s`", axis->var->name);
}

gboolean ls_te_require_loops(LsTeEdit *edit, const LsStage *stage, LsTeAxes axes) {
  LS_EACH (axis, axes) {
    if (ls_list_has(stage->leaves, axis))
      continue;
    gboolean was_own = ls_list_has(stage->axes, axis);
    const char *tvm_says =
        g_str_equal(edit->next->call.method, "compute_at")
            ? ls_format(edit->arena, "Cannot find the axis %s in parent's leaf_iter_vars",
                        axis->var->name)
            : ls_format(edit->arena, "Operate on iter var %s that %s", axis->var->name,
                        was_own ? "has already been split" : "is not part of the schedule");
    ls_te_refuse(edit, "attach/stale-axis", tvm_says, "`%s` is %s a loop of `%s`", axis->var->name,
                 was_own ? "no longer" : "not", stage->origin->name);
    explain_stale(edit, stage, axis);
    return FALSE;
  }
  return TRUE;
}
