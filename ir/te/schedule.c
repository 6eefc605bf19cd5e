/* The primitives that change one stage's loops, marks or attach point. */
#include "ir/te/schedule.h"

#include "ir/core/walk.h"
#include "ir/te/edit.h"
#include "ir/text/print.h"

#define NO_AXES ((LsTeAxes){0})
#define AXIS(axis) LS_LIST_OF(LsTeAxes, axis)

const LsTeSchedule *ls_te_schedule_new(const LsTeCatalogue *catalogue, LsTeOps outputs,
                                       LsSpan span) {
  LsArena *arena = ls_te_catalogue_arena(catalogue);
  LsTeSchedule *schedule = ls_new(arena, LsTeSchedule);
  schedule->root_id = ls_id_new();
  schedule->call = (LsTeCall){.method = "create_schedule", .title = "input", .span = span};
  LsTeOps ops = ls_te_ops_behind(catalogue, outputs);
  LS_EACH (op, ops) {
    LsStage *stage = ls_stage_new(arena, op);
    stage->is_output = ls_list_has(outputs, op);
    ls_list_push(arena, &schedule->stages, stage);
  }
  return schedule;
}

const LsStage *ls_te_stage(const LsTeSchedule *schedule, const LsTeOp *op) {
  LS_EACH (stage, schedule->stages)
    if (stage->origin == op || stage->op == op)
      return stage;
  return NULL;
}

const LsAxisMark *ls_stage_mark(const LsStage *stage, const LsTeAxis *axis) {
  static const LsAxisMark unmarked = {0};
  for (int i = 0; i < stage->marks.len; i++)
    if (stage->marks.items[i].axis == axis)
      return &stage->marks.items[i];
  return &unmarked;
}

const LsTeAxis *ls_stage_follow_axis(const LsStage *stage, const LsTeAxis *axis) {
  LS_EACH (relation, stage->relations) {
    if (relation.kind == LS_RELATION_FUSE && relation.inner == axis)
      axis = relation.whole;
    else if (relation.kind != LS_RELATION_FUSE && relation.whole == axis)
      axis = relation.inner;
  }
  return ls_list_has(stage->leaves, axis) ? axis : NULL;
}

const char *ls_attach_type_name(LsAttachType type) {
  switch (type) {
  case LS_ATTACH_ROOT:
    return "kGroupRoot";
  case LS_ATTACH_INLINE:
    return "kInline";
  case LS_ATTACH_SCOPE:
    return "kScope";
  }
  g_assert_not_reached();
}

static const LsTeAxis *derive(LsTeEdit *edit, LsStage *stage, const LsTeAxis *from,
                              const char *suffix) {
  const char *name = ls_format(edit->arena, "%s.%s", from->var->name, suffix);
  const LsTeAxis *axis = ls_te_derived_axis(edit->arena, name, from->kind, from->var->type);
  ls_list_push(edit->arena, &stage->axes, axis);
  ls_list_push(edit->arena, &edit->next->call.links, (LsLink){from->id, axis->id});
  return axis;
}

static gboolean split_loop(LsTeEdit *edit, LsStage *stage, const LsTeAxis *axis,
                           LsRelationKind kind, const LsExpr *amount) {
  if (!ls_te_require_loops(edit, stage, AXIS(axis)))
    return FALSE;
  if (!ls_type_is_integer(amount->type) || (amount->kind == LS_EXPR_INT && amount->value < 1))
    return ls_te_refuse(edit, "compute/bad-call", NULL,
                        "`%s` cannot be split by %s: that takes a whole number of 1 or more",
                        axis->var->name, ls_print_expr(edit->arena, amount));
  LsRelation split = {.kind = kind, .whole = axis, .amount = amount};
  split.outer = derive(edit, stage, axis, "outer");
  split.inner = derive(edit, stage, axis, "inner");
  ls_list_push(edit->arena, &stage->relations, split);
  int position = ls_list_find(stage->leaves, axis);
  stage->leaves.items[position] = split.inner;
  ls_list_insert(edit->arena, &stage->leaves, position, split.outer);
  ls_list_extend(edit->arena, &edit->next->call.made,
                 LS_LIST_OF(LsTeAxes, split.outer, split.inner));
  return TRUE;
}

gboolean ls_te_split(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis, LsRelationKind kind,
                     const LsExpr *amount) {
  gboolean in_parts = kind == LS_RELATION_SPLIT_IN_PARTS;
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "split %s of %s %s %s%s", axis->var->name,
                                 stage->name, in_parts ? "into" : "by",
                                 ls_print_expr(edit->arena, amount), in_parts ? " parts" : "");
  return split_loop(edit, changed, axis, kind, amount);
}

/* The loops in @order take, in that order, the places that they held between them. */
static void permute(LsStage *stage, LsTeAxes order) {
  int placed = 0;
  for (int i = 0; i < stage->leaves.len; i++)
    if (ls_list_has(order, stage->leaves.items[i]))
      stage->leaves.items[i] = order.items[placed++];
}

gboolean ls_te_tile(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes axes, LsExprs factors) {
  LsStage *changed = ls_te_begin(edit, stage, axes, "tile %s of %s by %s×%s",
                                 ls_te_axis_names(edit->arena, axes, ""), stage->name,
                                 ls_print_expr(edit->arena, factors.items[0]),
                                 ls_print_expr(edit->arena, factors.items[1]));
  for (int i = 0; i < 2; i++)
    if (!split_loop(edit, changed, axes.items[i], LS_RELATION_SPLIT_BY_FACTOR, factors.items[i]))
      return FALSE;
  LsTeAxes made = edit->next->call.made;
  const LsTeAxis *first_inner = made.items[1];
  made.items[1] = made.items[2];
  made.items[2] = first_inner;
  permute(changed, made);
  return TRUE;
}

static gboolean refuse_apart(LsTeEdit *edit, const LsStage *stage, const LsTeAxis *a,
                             const LsTeAxis *b) {
  ls_te_refuse(
      edit, "compute/bad-call", "Can only fuse iterations that are consecutive between each other",
      "`%s` and `%s` cannot be fused: they are not next to each other", a->var->name, b->var->name);
  ls_diag_note(edit->arena, edit->refusal, "the loops of `%s` are %s; reorder them first",
               stage->origin->name, ls_te_axis_names(edit->arena, stage->leaves, "`"));
  return FALSE;
}

/* Fuses the loop at @position with the one inside it. */
static const LsTeAxis *fuse_pair(LsArena *arena, LsStage *stage, int position) {
  const LsTeAxis *outer = stage->leaves.items[position];
  const LsTeAxis *inner = stage->leaves.items[position + 1];
  const char *name = ls_format(arena, "%s.%s.fused", outer->var->name, inner->var->name);
  const LsTeAxis *whole =
      ls_te_derived_axis(arena, name, outer->kind == inner->kind ? outer->kind : LS_AXIS_REDUCE,
                         ls_type_common(outer->var->type, inner->var->type));
  ls_list_push(arena, &stage->axes, whole);
  ls_list_push(arena, &stage->relations, (LsRelation){LS_RELATION_FUSE, whole, outer, inner, NULL});
  LsTeAxes leaves = {0};
  LS_EACH (leaf, stage->leaves)
    if (leaf != inner)
      ls_list_push(arena, &leaves, leaf == outer ? whole : leaf);
  stage->leaves = leaves;
  return whole;
}

/* Fusing nothing gives an outermost loop of one iteration, for a stage without axes to bind. */
static const LsTeAxis *add_unit_loop(LsTeEdit *edit, LsStage *stage) {
  LsRange once = {ls_int(edit->arena, LS_INT32, 0), ls_int(edit->arena, LS_INT32, 1)};
  const LsTeAxis *axis = ls_te_axis(edit->catalogue, "singleton", LS_AXIS_SPATIAL, once);
  ls_list_push(edit->arena, &stage->axes, axis);
  ls_list_insert(edit->arena, &stage->leaves, 0, axis);
  return axis;
}

static gboolean require_distinct(LsTeEdit *edit, LsTeAxes axes) {
  for (int i = 0; i < axes.len; i++)
    if (ls_list_find(axes, axes.items[i]) != i)
      return ls_te_refuse(edit, "compute/bad-call", "Same axis can not appear more than once",
                          "`%s` is given twice", axes.items[i]->var->name);
  return TRUE;
}

gboolean ls_te_fuse(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes axes) {
  LsStage *changed = ls_te_begin(edit, stage, axes, "fuse %s of %s",
                                 ls_te_axis_names(edit->arena, axes, ""), stage->name);
  if (!ls_te_require_loops(edit, changed, axes) || !require_distinct(edit, axes))
    return FALSE;
  const LsTeAxis *fused = axes.len > 0 ? axes.items[0] : add_unit_loop(edit, changed);
  for (int i = 1; i < axes.len; i++) {
    int first = ls_list_find(changed->leaves, fused);
    int second = ls_list_find(changed->leaves, axes.items[i]);
    if (ABS(first - second) != 1)
      return refuse_apart(edit, changed, fused, axes.items[i]);
    fused = fuse_pair(edit->arena, changed, MIN(first, second));
  }
  LS_EACH (axis, axes)
    ls_list_push(edit->arena, &edit->next->call.links, (LsLink){axis->id, fused->id});
  ls_list_push(edit->arena, &edit->next->call.made, fused);
  return TRUE;
}

gboolean ls_te_reorder(LsTeEdit *edit, const LsTeOp *stage, LsTeAxes order) {
  LsStage *changed = ls_te_begin(edit, stage, order, "reorder %s of %s",
                                 ls_te_axis_names(edit->arena, order, ""), stage->name);
  if (!require_distinct(edit, order) || !ls_te_require_loops(edit, changed, order))
    return FALSE;
  permute(changed, order);
  return TRUE;
}

static gboolean attach(LsStage *stage, LsAttachType type, const LsTeOp *parent,
                       const LsTeAxis *axis) {
  stage->attach_type = type;
  stage->attach_stage = parent;
  stage->attach_axis = axis;
  return TRUE;
}

gboolean ls_te_compute_at(LsTeEdit *edit, const LsTeOp *stage, const LsTeOp *parent,
                          const LsTeAxis *axis) {
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "compute %s at %s of %s", stage->name,
                                 axis->var->name, parent->name);
  edit->next->call.target = parent;
  return ls_te_require_loops(edit, ls_te_stage(edit->next, parent), AXIS(axis)) &&
         attach(changed, LS_ATTACH_SCOPE, parent, axis);
}

gboolean ls_te_compute_inline(LsTeEdit *edit, const LsTeOp *stage) {
  return attach(ls_te_begin(edit, stage, NO_AXES, "inline %s", stage->name), LS_ATTACH_INLINE, NULL,
                NULL);
}

gboolean ls_te_compute_root(LsTeEdit *edit, const LsTeOp *stage) {
  return attach(ls_te_begin(edit, stage, NO_AXES, "compute %s at the root", stage->name),
                LS_ATTACH_ROOT, NULL, NULL);
}

gboolean ls_te_set_scope(LsTeEdit *edit, const LsTeOp *stage, const char *scope) {
  ls_te_begin(edit, stage, NO_AXES, "put %s in %s", stage->name, scope)->scope =
      *scope ? scope : NULL;
  return TRUE;
}

gboolean ls_te_set_store_predicate(LsTeEdit *edit, const LsTeOp *stage, const LsExpr *predicate) {
  LsStage *changed = ls_te_begin(edit, stage, NO_AXES, "store %s only if %s", stage->name,
                                 ls_print_expr(edit->arena, predicate));
  LsExprs vars = {0};
  ls_expr_collect(edit->arena, predicate, LS_EXPR_VAR, &vars);
  changed->store_predicate = predicate;
  changed->predicate_threads = (LsTeAxes){0};
  LS_EACH (var, vars) {
    const LsTeAxis *axis = ls_te_axis_of_var(edit->catalogue, var);
    if (axis && axis->thread)
      ls_list_push(edit->arena, &changed->predicate_threads, axis);
    else if (axis && !ls_list_has(changed->axes, axis))
      return ls_te_refuse(edit, "compute/free-axis", NULL, "`%s` is not an axis of `%s`", var->name,
                          stage->name);
  }
  return TRUE;
}

gboolean ls_te_double_buffer(LsTeEdit *edit, const LsTeOp *stage) {
  LsStage *changed = ls_te_begin(edit, stage, NO_AXES, "double-buffer %s", stage->name);
  if (changed->is_output)
    return ls_te_refuse(edit, "compute/bad-call", "Cannot apply double buffer on output",
                        "`%s` is an output, so the caller owns its only buffer", stage->name);
  changed->double_buffer = TRUE;
  return TRUE;
}

gboolean ls_te_bind(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                    const LsTeAxis *thread) {
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "bind %s of %s to %s", axis->var->name,
                                 stage->name, thread->thread ? thread->thread : thread->var->name);
  if (!thread->thread)
    return ls_te_refuse(edit, "compute/bad-call", "only thread axis is allowed so far",
                        "`%s` is not a thread axis", thread->var->name);
  if (!ls_te_require_loops(edit, changed, AXIS(axis)))
    return FALSE;
  LsAxisMark *mark = ls_te_change_mark(edit, changed, axis);
  mark->kind = LS_LOOP_THREAD;
  mark->thread = thread;
  mark->bound_in = edit->next;
  return TRUE;
}

gboolean ls_te_set_loop_kind(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                             LsLoopKind kind) {
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "%s %s of %s", edit->next->call.method,
                                 axis->var->name, stage->name);
  if (kind == LS_LOOP_VECTORIZED && axis->kind == LS_AXIS_REDUCE)
    return ls_te_refuse(edit, "compute/bad-call", "Cannot vectorize on CommReduce",
                        "`%s` is a reduce axis, so its lanes would all update one element",
                        axis->var->name);
  if (!ls_te_require_loops(edit, changed, AXIS(axis)))
    return FALSE;
  LsAxisMark *mark = ls_te_change_mark(edit, changed, axis);
  if (!mark->thread)
    mark->kind = kind;
  return TRUE;
}

gboolean ls_te_pragma(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis, const char *key,
                      const LsExpr *value) {
  if (g_str_equal(key, "unroll"))
    return ls_te_set_loop_kind(edit, stage, axis, LS_LOOP_UNROLLED);
  if (g_str_equal(key, "vectorize"))
    return ls_te_set_loop_kind(edit, stage, axis, LS_LOOP_VECTORIZED);
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "pragma %s on %s of %s", key,
                                 axis->var->name, stage->name);
  if (!ls_te_require_loops(edit, changed, AXIS(axis)))
    return FALSE;
  LsAxisMark *mark = ls_te_change_mark(edit, changed, axis);
  mark->pragmas =
      ls_annotations_with(edit->arena, mark->pragmas, ls_format(edit->arena, "pragma_%s", key),
                          value ? value : ls_int(edit->arena, LS_INT32, 1));
  return TRUE;
}

gboolean ls_te_tensorize(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                         const struct LsStageIntrin *intrin) {
  LsStage *changed =
      ls_te_begin(edit, stage, AXIS(axis), "tensorize %s of %s", axis->var->name, stage->name);
  if (!ls_te_require_loops(edit, changed, AXIS(axis)))
    return FALSE;
  LsAxisMark *mark = ls_te_change_mark(edit, changed, axis);
  mark->intrin = intrin;
  mark->tensorized_in = edit->next;
  return TRUE;
}

gboolean ls_te_storage_align(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                             gint64 factor, gint64 offset) {
  LsStage *changed = ls_te_begin(edit, stage, AXIS(axis), "align the stride of %s in %s",
                                 axis->var->name, stage->name);
  if (!ls_list_has(changed->op->axes, axis))
    return ls_te_refuse(edit, "compute/bad-call", NULL, "`%s` is not a dimension of `%s`",
                        axis->var->name, stage->name);
  if (factor < 0 || factor > G_MAXINT32 || offset < 0 || offset > G_MAXINT32)
    return ls_te_refuse(edit, "compute/bad-call", NULL,
                        "the factor and the offset of an alignment must be from 0 to %d",
                        G_MAXINT32);
  LsAxisMark *mark = ls_te_change_mark(edit, changed, axis);
  mark->align_factor = factor;
  mark->align_offset = offset;
  return TRUE;
}
