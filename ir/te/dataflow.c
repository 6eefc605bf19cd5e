/* The primitives that add a stage: cache_read, cache_write and rfactor. A stage keeps its tensors
 * when its operation is rewritten, so its readers need no change. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/te/axes.h"
#include "ir/te/edit.h"
#include "ir/te/reducer.h"

static int position_of(const LsTeEdit *edit, const LsTeOp *stage) {
  return ls_list_find(edit->next->stages, ls_te_stage(edit->next, stage));
}

static void insert_stage(LsTeEdit *edit, int position, const LsTeOp *op, const char *scope) {
  LsStage *stage = ls_stage_new(edit->arena, op);
  stage->scope = scope && *scope ? scope : NULL;
  ls_list_insert(edit->arena, &edit->next->stages, position, stage);
  edit->next->call.target = op;
}

static LsExprs load_outputs(LsArena *arena, const LsTeOp *op, LsExprs indices) {
  LsExprs loads = {0};
  LS_EACH (output, op->outputs)
    ls_list_push(arena, &loads, ls_load(arena, output, indices));
  return loads;
}

static gboolean refuse_not_read(LsTeEdit *edit, const LsBuffer *tensor, const LsStage *reader) {
  LsArena *arena = edit->arena;
  ls_te_refuse(
      edit, "compute/not-a-reader",
      ls_format(arena, "Cannot find %s in the inputs of %s", tensor->name, reader->op->name),
      "`%s` does not read `%s`", reader->origin->name, tensor->name);
  edit->next->call.target = reader->origin;
  LS_EACH (stage, edit->next->stages) {
    LsBuffers inputs = ls_te_inputs(arena, stage->op->bodies);
    if (ls_list_has(inputs, tensor)) {
      ls_diag_note(arena, edit->refusal, "`%s` reads it", stage->origin->name);
      ls_diag_label(arena, edit->refusal, stage->id, "reads `%s`", tensor->name);
    }
  }
  return FALSE;
}

gboolean ls_te_cache_read(LsTeEdit *edit, const LsBuffer *tensor, const char *scope,
                          LsTeOps readers) {
  LsArena *arena = edit->arena;
  const LsTeOp *source = ls_te_producer(edit->catalogue, tensor);
  ls_te_begin(edit, source, (LsTeAxes){0}, "cache the reads of %s in %s", tensor->name, scope);
  LsTeAxes axes = ls_te_axes_over(edit->catalogue, tensor->shape, "ax");
  const LsExpr *element = ls_load(arena, tensor, ls_te_axis_vars(arena, axes));
  const LsTeOp *cache = ls_te_compute(
      edit->catalogue, (LsTeOp){.name = ls_format(arena, "%s.%s", tensor->name, scope),
                                .span = edit->next->call.span,
                                .axes = axes,
                                .bodies = LS_LIST_OF(LsExprs, element)});
  LsSubst to_cache = {0};
  ls_subst_buffer(arena, &to_cache, tensor, cache->outputs.items[0]);
  LS_EACH (reader, readers) {
    LsStage *stage = ls_te_change(edit, reader);
    LsBuffers inputs = ls_te_inputs(arena, stage->op->bodies);
    if (!ls_list_has(inputs, tensor))
      return refuse_not_read(edit, tensor, stage);
    LsTeOp op = *stage->op;
    op.bodies = ls_substitute_all(arena, &to_cache, op.bodies);
    stage->op = ls_te_compute(edit->catalogue, op);
  }
  insert_stage(edit, position_of(edit, source) + 1, cache, scope);
  return TRUE;
}

/* A stage's work, restated over new axes that stand for some of its loops. */
typedef struct {
  LsRanges ranges;
  LsTeAxes replaced;   /* those loops, and the axes that they come from */
  LsTeAxes old_axes;   /* those loops alone */
  LsTeAxes new_axes;   /* one for each of them */
  LsSubst to_new;      /* for the root axes among @replaced */
  const LsExpr *guard; /* or NULL */
} Restated;

/* @spatial, if set, is a reduce loop that becomes spatial. */
static Restated restate(LsTeEdit *edit, const LsStage *stage, LsTeAxes replaced, const char *suffix,
                        const LsTeAxis *spatial) {
  LsArena *arena = edit->arena;
  LsKnown known = ls_known_new(arena);
  Restated result = {.replaced = replaced};
  result.ranges = ls_stage_ranges(known, stage, ls_stage_declared_region(arena, stage), FALSE);
  LsExprs leaves = {0};
  LS_EACH (leaf, stage->leaves) {
    const LsTeAxis *axis = leaf;
    if (ls_list_has(replaced, leaf)) {
      axis = ls_te_axis(edit->catalogue, ls_format(arena, "%s%s", leaf->var->name, suffix),
                        leaf == spatial ? LS_AXIS_SPATIAL : leaf->kind,
                        ls_range_to(arena, ls_of_axis(stage, result.ranges, leaf).extent));
      ls_list_push(arena, &result.old_axes, leaf);
      ls_list_push(arena, &result.new_axes, axis);
      ls_list_push(arena, &edit->next->call.links, (LsLink){leaf->id, axis->id});
    }
    ls_list_push(arena, &leaves, axis->var);
  }
  LsExprs positions = ls_stage_positions(arena, stage, result.ranges, leaves);
  LS_EACH (axis, replaced)
    if (axis->range.min)
      ls_subst_var(arena, &result.to_new, axis->var,
                   ls_add(arena, ls_of_axis(stage, positions, axis), axis->range.min));
  result.guard = ls_stage_guard(known, stage, result.ranges, positions, replaced);
  return result;
}

static LsExprs restate_reduction(LsArena *arena, const Restated *restated, const LsExpr *reduce,
                                 LsTeAxes axes) {
  const LsExpr *condition = ls_substitute(arena, &restated->to_new, ls_te_reduce_condition(reduce));
  LsExprs sources = ls_substitute_all(arena, &restated->to_new, ls_te_reduce_sources(reduce));
  return ls_te_reduce(arena, reduce->reduction->reducer, axes, sources,
                      ls_and(arena, restated->guard, condition));
}

static LsExprs restate_bodies(LsArena *arena, const Restated *restated, const LsTeOp *op) {
  if (op->bodies.items[0]->kind == LS_EXPR_REDUCE)
    return restate_reduction(arena, restated, op->bodies.items[0], op->reduce_axes);
  LsExprs bodies = {0};
  LS_EACH (body, op->bodies) {
    body = ls_substitute(arena, &restated->to_new, body);
    if (restated->guard)
      body = ls_choose(arena, LS_EXPR_IF_THEN_ELSE, restated->guard, body,
                       ls_number(arena, body->type, 0));
    ls_list_push(arena, &bodies, body);
  }
  return bodies;
}

/* Puts @maker before @stage, which from now on only gathers its results as @gatherer says. */
static void hand_over(LsTeEdit *edit, LsStage *stage, const LsTeOp *maker, const char *scope,
                      LsTeOp gatherer) {
  gatherer.outputs = stage->origin->outputs;
  ls_stage_restart(edit->arena, stage, ls_te_compute(edit->catalogue, gatherer));
  insert_stage(edit, position_of(edit, stage->origin), maker, scope);
}

/* The cache has a dimension for each spatial loop, so earlier splits and reorders set
 * its layout. */
gboolean ls_te_cache_write(LsTeEdit *edit, const LsTeOp *stage, const char *scope) {
  LsArena *arena = edit->arena;
  LsStage *changed =
      ls_te_begin(edit, stage, (LsTeAxes){0}, "cache the writes of %s in %s", stage->name, scope);
  const LsTeOp *op = changed->op;
  if (ls_te_is_placeholder(op))
    return ls_te_refuse(edit, "compute/bad-call", "cache write only take ComputeOp as writers",
                        "`%s` is a placeholder, so no stage writes it", stage->name);
  LS_EACH (leaf, changed->leaves)
    if (leaf->kind == LS_AXIS_REDUCE && !ls_list_has(op->reduce_axes, leaf))
      return ls_te_refuse(edit, "compute/late-cache-write",
                          "Can only relayout with in data parallel dimensions",
                          "`%s` cannot be cached any more: its reduction already has the loop `%s`",
                          stage->name, leaf->var->name);

  Restated restated =
      restate(edit, changed, ls_stage_descendants(arena, changed, op->axes), ".c", NULL);
  const LsTeOp *cache =
      ls_te_compute(edit->catalogue, (LsTeOp){.name = ls_format(arena, "%s.%s", op->name, scope),
                                              .tag = op->tag,
                                              .attrs = op->attrs,
                                              .span = op->span,
                                              .axes = restated.new_axes,
                                              .bodies = restate_bodies(arena, &restated, op)});
  LsExprs positions =
      ls_stage_positions_down(arena, changed, restated.ranges, ls_te_axis_vars(arena, op->axes));
  LsExprs indices = {0};
  LS_EACH (leaf, restated.old_axes)
    ls_list_push(arena, &indices, ls_of_axis(changed, positions, leaf));
  LsTeOp copy_out = *op;
  copy_out.span = edit->next->call.span;
  copy_out.bodies = load_outputs(arena, cache, indices);
  hand_over(edit, changed, cache, scope, copy_out);
  return TRUE;
}

/* The axes that are tied to @axis by any chain of splits and fuses. */
static LsTeAxes relatives(LsArena *arena, const LsStage *stage, const LsTeAxis *axis) {
  LsTeAxes found = LS_LIST_OF(LsTeAxes, axis);
  for (int known = 0; known < found.len;) {
    known = found.len;
    found = ls_stage_descendants(arena, stage, ls_stage_ancestors(arena, stage, found));
  }
  return found;
}

static gboolean check_factoring(LsTeEdit *edit, const LsStage *stage, const LsTeAxis *axis,
                                gint64 factor_axis) {
  if (axis->kind != LS_AXIS_REDUCE)
    return ls_te_refuse(edit, "compute/bad-call", "Can only factor reduction axis",
                        "`%s` is not a reduce axis", axis->var->name);
  if (!ls_te_require_loops(edit, stage, LS_LIST_OF(LsTeAxes, axis)))
    return FALSE;
  LsTeAxes related = relatives(edit->arena, stage, axis);
  LS_EACH (spatial, stage->op->axes)
    if (ls_list_has(related, spatial))
      return ls_te_refuse(edit, "compute/bad-call", "Factor axis touches normal axis.",
                          "`%s` has been fused with the spatial axis `%s`", axis->var->name,
                          spatial->var->name);
  int rank = stage->op->axes.len;
  if (factor_axis > rank || factor_axis < -rank - 1)
    return ls_te_refuse(edit, "compute/bad-call", NULL, "`factor_axis` must be from %d to %d",
                        -rank - 1, rank);
  return TRUE;
}

/* The partial results: the same reduction, but for one loop that becomes dimension @dimension. */
static const LsTeOp *partial_op(LsTeEdit *edit, const LsStage *stage, const LsTeAxis *axis,
                                int dimension) {
  LsArena *arena = edit->arena;
  const LsTeOp *op = stage->op;
  Restated restated = restate(edit, stage, relatives(arena, stage, axis), "", axis);
  LsTeOp partial = {.name = ls_format(arena, "%s.rf", op->name), .span = op->span};
  partial.axes = ls_list_copy(arena, op->axes);
  LsTeAxes remaining = {0};
  LS_EACH (reduce_axis, op->reduce_axes)
    if (!ls_list_has(restated.replaced, reduce_axis))
      ls_list_push(arena, &remaining, reduce_axis);
  LS_EACH (fresh, restated.new_axes) {
    if (fresh->kind == LS_AXIS_SPATIAL)
      ls_list_insert(arena, &partial.axes, dimension, fresh);
    else
      ls_list_push(arena, &remaining, fresh);
  }
  partial.bodies = restate_reduction(arena, &restated, op->bodies.items[0], remaining);
  return ls_te_compute(edit->catalogue, partial);
}

gboolean ls_te_rfactor(LsTeEdit *edit, const LsTeOp *stage, const LsTeAxis *axis,
                       gint64 factor_axis) {
  LsArena *arena = edit->arena;
  LsStage *changed = ls_te_begin(edit, stage, LS_LIST_OF(LsTeAxes, axis), "rfactor %s of %s",
                                 axis->var->name, stage->name);
  if (!check_factoring(edit, changed, axis, factor_axis))
    return FALSE;
  const LsTeOp *op = changed->op;
  int dimension = (int)(factor_axis < 0 ? factor_axis + op->axes.len + 1 : factor_axis);
  const LsTeOp *partial = partial_op(edit, changed, axis, dimension);

  const LsTeAxis *across = ls_te_axis(edit->catalogue, ls_format(arena, "%s.v", axis->var->name),
                                      LS_AXIS_REDUCE, partial->axes.items[dimension]->range);
  LsTeOp total = {.name = ls_format(arena, "%s.repl", op->name), .span = edit->next->call.span};
  total.axes = ls_te_axes_over(edit->catalogue, op->outputs.items[0]->shape, "ax");
  LsLinks *links = &edit->next->call.links;
  ls_list_push(arena, links, (LsLink){axis->id, across->id});
  for (int i = 0; i < op->axes.len; i++)
    ls_list_push(arena, links, (LsLink){op->axes.items[i]->id, total.axes.items[i]->id});
  LsExprs indices = ls_te_axis_vars(arena, total.axes);
  ls_list_insert(arena, &indices, dimension, across->var);
  total.bodies =
      ls_te_reduce(arena, op->bodies.items[0]->reduction->reducer, LS_LIST_OF(LsTeAxes, across),
                   load_outputs(arena, partial, indices), NULL);
  hand_over(edit, changed, partial, NULL, total);
  return TRUE;
}
