/* TE asks only which elements a tile covers, and not in what order its loops visit them. So both
 * operations are written as the plainest block over their elements, and those go to the matcher. */
#include "ir/tensorize/stages.h"

#include "ir/arith/access.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/te/lower.h"
#include "ir/te/prim-func.h"
#include "ir/te/reducer.h"
#include "ir/tensorize/binding.h"

typedef struct {
  LsArena *arena;
  LsKnown known;
  const LsPlacement *placement;
  const LsStageIntrin *intrin;
  LsSpan span;
  int depth;                  /* of the tensorized axis among the stage's loops */
  const LsStmt *nest, *block; /* as lowered */
  LsStmts loops;              /* those of @nest */
  LsSubst to_tile;            /* the intrinsic's sizes and buffers in the tile's terms */
} Tile;

static const LsStmt *with_regions(LsArena *arena, LsStmt fields) {
  return ls_block_with_regions(arena, fields, (LsBuffers){0});
}

/* What an operation computes over @ranges, which has one range for each of its axes. */
typedef struct {
  const char *name;
  const LsTeOp *op;
  LsBuffers outputs;
  LsExprs bodies;
  LsRanges ranges;
  LsIds loop_ids; /* one for each axis, or none */
  LsId block_id;
} Extract;

static const LsStmt *element_of(LsArena *arena, const Extract *extract) {
  LsExprs targets = {0};
  LS_EACH (tensor, extract->outputs)
    ls_list_push(arena, &targets,
                 ls_load(arena, tensor, ls_te_axis_vars(arena, extract->op->axes)));
  return extract->bodies.items[0]->kind == LS_EXPR_REDUCE
             ? ls_te_reduce_update(arena, extract->bodies.items[0], targets)
             : ls_store_each(arena, targets, extract->bodies);
}

static const LsStmt *plain_tile(LsArena *arena, const Extract *extract, const LsExpr *guard) {
  LsTeAxes axes = ls_te_all_axes(arena, extract->op);
  LsBlock block = {.name = extract->name};
  LsStmts loops = {0};
  LsSubst values = {0};
  for (int i = 0; i < axes.len; i++) {
    const LsVar *axis = axes.items[i]->var;
    LsRange range = extract->ranges.items[i];
    const LsExpr *value = range.min;
    if (!ls_expr_is_int(range.extent, 1)) {
      LsLoop loop = {.var = ls_var(arena, axis->name, axis->type),
                     .range = ls_range_to(arena, range.extent)};
      const LsVar *var = ls_var(arena, ls_format(arena, "v_%s", axis->name), axis->type);
      ls_list_push(arena, &block.axes, (LsAxis){var, axes.items[i]->kind, loop.range, loop.var});
      LsId id = extract->loop_ids.len ? extract->loop_ids.items[i] : 0;
      ls_list_push(arena, &loops,
                   ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_LOOP, .id = id, .loop = loop}));
      value = ls_add(arena, value, var);
    }
    ls_subst_var(arena, &values, axis, value);
  }
  const LsStmt *nest = with_regions(
      arena, (LsStmt){.id = extract->block_id,
                      .block = block,
                      .body = ls_substitute_stmt(arena, &values, element_of(arena, extract))});
  for (int i = loops.len - 1; i >= 0; i--)
    nest = ls_stmt_with_body(arena, loops.items[i], nest);
  return with_regions(arena, (LsStmt){.block = {.name = "tile", .predicate = guard}, .body = nest});
}

/* The terms of the block's guard that cut through the tile, or else the others. */
static const LsExpr *guard_of(const Tile *tile, gboolean cuts_tile) {
  LsExprs inner = ls_domain_of_loops(tile->arena, tile->loops).vars;
  LsExprs terms = ls_conjuncts(tile->arena, tile->block->block.predicate);
  const LsExpr *guard = NULL;
  LS_EACH (term, terms)
    if (ls_expr_uses_any(term, inner) == cuts_tile)
      guard = ls_and(tile->arena, guard, term);
  return guard;
}

static Extract our_extract(const Tile *tile) {
  const LsStage *stage = tile->placement->stage;
  Extract extract = {.name = stage->origin->name,
                     .op = stage->op,
                     .outputs = stage->origin->outputs,
                     .bodies = tile->placement->bodies,
                     .block_id = stage->id};
  LsDomain domain = ls_domain_of_loops(tile->arena, tile->loops);
  for (int i = 0; i < stage->op->axes.len + stage->op->reduce_axes.len; i++) {
    LsAxis axis = tile->block->block.axes.items[i];
    LsInterval covered = ls_relax(tile->known, axis.binding, domain);
    ls_list_push(tile->arena, &extract.ranges,
                 ls_interval_to_range(tile->known, covered, axis.range));
    LsId driver = 0;
    LS_EACH (loop, tile->loops)
      driver = ls_expr_uses(axis.binding, loop->loop.var) ? loop->id : driver;
    LS_EACH (taken, extract.loop_ids)
      driver = taken == driver ? 0 : driver;
    ls_list_push(tile->arena, &extract.loop_ids, driver);
  }
  return extract;
}

static void bind_size(Tile *tile, const LsExpr *size, const LsExpr *value) {
  if (size->kind == LS_EXPR_VAR && !ls_subst_lookup(&tile->to_tile, size))
    ls_subst_var(tile->arena, &tile->to_tile, size, ls_cast(tile->arena, size->type, value));
}

/* Their last axes stand for our last ones, and a size that they leave open is taken from there. */
static void bind_axis_sizes(Tile *tile, LsTeAxes theirs, LsRanges ours) {
  for (int back = 1; back <= MIN(theirs.len, ours.len); back++)
    bind_size(tile, theirs.items[theirs.len - back]->range.extent,
              ours.items[ours.len - back].extent);
}

static Extract their_extract(Tile *tile, const Extract *ours) {
  const LsTeOp *op = tile->intrin->op;
  int n_spatial = ours->op->axes.len;
  bind_axis_sizes(tile, op->axes, ls_list_slice(ours->ranges, 0, n_spatial));
  bind_axis_sizes(tile, op->reduce_axes, ls_list_slice(ours->ranges, n_spatial, ours->ranges.len));
  Extract extract = {.name = op->name,
                     .op = op,
                     .outputs = op->outputs,
                     .bodies = ls_substitute_all(tile->arena, &tile->to_tile, op->bodies)};
  LsTeAxes axes = ls_te_all_axes(tile->arena, op);
  LS_EACH (axis, axes)
    ls_list_push(tile->arena, &extract.ranges,
                 ls_substitute_range(tile->arena, &tile->to_tile, axis->range));
  return extract;
}

static void add_mismatch(const Tile *tile, LsComparison *comparison, LsMismatchKind kind, LsId node,
                         const char *message) {
  ls_comparison_add(tile->arena, comparison,
                    (LsMismatch){.kind = kind, .ours.node = node, .message = message});
}

/* The loops must visit every element of the box around them, and hold nothing else. */
static void check_nest(const Tile *tile, const Extract *ours, LsComparison *comparison) {
  const LsExpr *iterations = ls_int(tile->arena, LS_INT64, 1), *elements = iterations;
  LS_EACH (loop, tile->loops)
    iterations = ls_mul(tile->arena, iterations, loop->loop.range.extent);
  LS_EACH (range, ours->ranges)
    elements = ls_mul(tile->arena, elements, range.extent);
  if (ls_stmt_collect(tile->arena, tile->nest, LS_STMT_BLOCK).len > 1)
    add_mismatch(tile, comparison, LS_MISMATCH_LOOP_FORM, tile->nest->id,
                 "another stage is attached inside the tensorized loops");
  else if (!ls_prove_equal(tile->known, iterations, elements))
    add_mismatch(tile, comparison, LS_MISMATCH_LOOP_FORM, tile->nest->id,
                 "the tensorized loops skip elements, so they cover no whole tile");
}

static LsComparison *compare(Tile *tile) {
  LsArena *arena = tile->arena;
  Extract ours = our_extract(tile);
  Extract theirs = their_extract(tile, &ours);
  LsComparison *comparison =
      ls_compare_tile(arena, tile->intrin->name, plain_tile(arena, &ours, guard_of(tile, TRUE)),
                      plain_tile(arena, &theirs, NULL));
  /* TE has no region lists, and its comparator does look through an indirect index. */
  LsMismatches found = comparison->mismatches;
  comparison->mismatches = (LsMismatches){0};
  LS_EACH (mismatch, found)
    if (mismatch->kind != LS_MISMATCH_INDIRECT &&
        ls_mismatch_class(mismatch->kind)->aspect != LS_ASPECT_REGIONS)
      ls_list_push(arena, &comparison->mismatches, mismatch);
  check_nest(tile, &ours, comparison);
  return comparison;
}

/* The part of the tensor's storage that @block touches. */
static LsRegion window_in(const LsStmt *block, const LsBuffer *tensor) {
  LS_EACH (region, block->block.writes)
    if (region.buffer->id == tensor->id)
      return region;
  LS_EACH (region, block->block.reads)
    if (region.buffer->id == tensor->id)
      return region;
  return (LsRegion){0};
}

static LsMatch bind_view(Tile *tile, const LsBuffer *declared, LsRegion window,
                         LsComparison *comparison) {
  for (int back = 1; back <= MIN(declared->shape.len, window.ranges.len); back++)
    bind_size(tile, declared->shape.items[declared->shape.len - back],
              window.ranges.items[window.ranges.len - back].extent);
  const LsBuffer *view = ls_view_renew(tile->arena, declared, &tile->to_tile);
  ls_view_check(tile->known, comparison, view, window);
  if (view->strides.len == 0 && !ls_window_is_contiguous(window))
    add_mismatch(tile, comparison, LS_MISMATCH_STRIDE, window.buffer->id,
                 ls_format(tile->arena,
                           "the rows of the tile lie apart in `%s`, but the intrinsic's `%s` is "
                           "declared without `strides`",
                           window.buffer->name, view->name));
  return (LsMatch){view, window};
}

/* Where the reduce loops outside the tile are at their start; NULL if there are none. */
static const LsExpr *first_visit(const Tile *tile) {
  const LsExpr *condition = NULL;
  for (int i = 0; i < tile->depth; i++) {
    const LsTeAxis *axis = tile->placement->stage->leaves.items[i];
    if (axis->kind == LS_AXIS_REDUCE)
      condition =
          ls_and(tile->arena, condition, ls_binary_int(tile->arena, LS_EXPR_EQ, axis->loop_var, 0));
  }
  return ls_simplify(tile->known, condition);
}

static LsDiag *check_parts(const Tile *tile, gboolean accumulates) {
  const LsStageIntrin *intrin = tile->intrin;
  const char *missing = NULL;
  if (accumulates && !intrin->update)
    missing = "update";
  else if (!intrin->body && !(accumulates && intrin->reset))
    missing = "body";
  if (!missing)
    return NULL;
  LsDiag *diag = ls_diag_new(
      tile->arena, "tensorize/init", tile->span, "%s, so `%s` needs %s %s, but it has none",
      accumulates ? "the reduction goes on outside the tile" : "the tile is computed in one call",
      intrin->name, *missing == 'u' ? "an" : "a", missing);
  ls_diag_note(tile->arena, diag, "its function can return a tuple of body, reset and update");
  diag->tvm_says = *missing == 'u' ? "Reduction update op for intrin is not defined"
                                   : "Normal store op for intrin is not defined";
  return diag;
}

/* The reset runs with only the outputs bound. */
static LsDiag *check_reset(const Tile *tile) {
  const LsStageIntrin *intrin = tile->intrin;
  int n_inputs = intrin->views.len - intrin->op->outputs.len;
  LsExprs bound = {0}, unbound = {0};
  for (int i = 0; i < intrin->views.len; i++) {
    LsExprs *vars = i < n_inputs ? &unbound : &bound;
    ls_list_push(tile->arena, vars, intrin->views.items[i]->data);
    ls_list_extend(tile->arena, vars, intrin->views.items[i]->shape);
    ls_list_extend(tile->arena, vars, intrin->views.items[i]->strides);
  }
  LS_EACH (var, unbound)
    if (var->kind == LS_EXPR_VAR && !ls_list_has(bound, var) && ls_stmt_uses(intrin->reset, var))
      return ls_diag_new(tile->arena, "tensorize/bad-intrinsic", tile->span,
                         "the reset of `%s` uses `%s`, which belongs to an input; only the outputs "
                         "are bound there",
                         intrin->name, var->name);
  return NULL;
}

static const LsStmt *code_of(const Tile *tile, const LsExpr *first) {
  LsArena *arena = tile->arena;
  const LsStageIntrin *intrin = tile->intrin;
  const LsStmt *code = intrin->body;
  if (first && intrin->reset)
    code = ls_seq(arena,
                  LS_LIST_OF(LsStmts, ls_if(arena, first, intrin->reset, NULL), intrin->update));
  else if (first)
    code = ls_if(arena, first, intrin->body, intrin->update);
  return ls_stmt_clone(arena, ls_substitute_stmt(arena, &tile->to_tile, code));
}

/* The block that takes the place of the nest, or NULL with @diag set. */
static const LsStmt *tensorize(Tile *tile, LsDiag **diag) {
  LsArena *arena = tile->arena;
  const LsStageIntrin *intrin = tile->intrin;
  LsComparison *comparison = compare(tile);
  LsBlock header = {.name = ls_format(arena, "%s by %s", tile->block->block.name, intrin->name),
                    .predicate = guard_of(tile, FALSE)};
  LsStmt fields = *with_regions(arena, (LsStmt){.block = header, .body = tile->nest});
  gboolean matches = comparison->mismatches.len == 0;
  for (int i = 0; matches && i < intrin->tensors.len; i++) {
    const LsBufferPair *pair = ls_comparison_buffer(comparison, intrin->tensors.items[i]);
    LsRegion window = pair && pair->ours ? window_in(&fields, pair->ours) : (LsRegion){0};
    if (window.buffer)
      ls_list_push(arena, &fields.block.matches,
                   bind_view(tile, intrin->views.items[i], window, comparison));
  }
  const LsExpr *first = first_visit(tile);
  *diag = comparison->mismatches.len > 0 ? ls_comparison_diag(arena, comparison, tile->span)
                                         : check_parts(tile, first != NULL);
  if (!*diag && first && intrin->reset)
    *diag = check_reset(tile);
  if (*diag)
    return NULL;
  fields.id = tile->placement->stage->leaves.items[tile->depth]->body_id;
  fields.block.meaning = tile->nest;
  fields.body = code_of(tile, first);
  return ls_stmt_new(arena, fields);
}

/* Loops of one iteration have been left out, the tensorized one among them perhaps. */
static void find_nest(Tile *tile, const LsStmt *root) {
  const LsStage *stage = tile->placement->stage;
  tile->block = ls_stmt_find(root, stage->id);
  for (int i = tile->depth; i < stage->leaves.len; i++) {
    const LsStmt *loop = ls_stmt_find(root, stage->leaves.items[i]->id);
    if (loop)
      ls_list_push(tile->arena, &tile->loops, loop);
  }
  tile->nest = tile->loops.len > 0 ? tile->loops.items[0] : tile->block;
}

static const char *tvm_wording(const LsComparison *comparison) {
  switch (comparison->mismatches.items[0]->kind) {
  case LS_MISMATCH_PREDICATE:
    return "Tensorize failed, split condition relies on var defined inside tensorize scope";
  case LS_MISMATCH_LOOP_COUNT:
  case LS_MISMATCH_INDEX:
    return "Input dimension mismatch with tensor intrin";
  case LS_MISMATCH_EXTENT:
  case LS_MISMATCH_OFFSET:
    return "Argument has an unsatisfied constraint";
  case LS_MISMATCH_STRIDE:
    return "Cannot bind a compact buffer to a strided buffer";
  case LS_MISMATCH_SCOPE:
    return "Buffer bind scope mismatch";
  default:
    return "Failed to match the compute with TensorIntrin";
  }
}

static const LsStmt *tensorize_stage(const LsTePlan *plan, const LsPlacement *placement,
                                     const LsStmt *root, LsStageFaults *faults) {
  const LsStage *stage = placement->stage;
  for (int depth = 0; depth < stage->leaves.len; depth++) {
    const LsAxisMark *mark = ls_stage_mark(stage, stage->leaves.items[depth]);
    if (!mark->intrin)
      continue;
    Tile tile = {
        plan->arena,   plan->known, placement, mark->intrin, mark->tensorized_in->call.span,
        .depth = depth};
    find_nest(&tile, root);
    if (!tile.block)
      break;
    LsDiag *diag;
    const LsStmt *block = tensorize(&tile, &diag);
    if (block)
      return ls_stmt_replace(plan->arena, root, tile.nest->id, block);
    if (diag->comparison)
      diag->tvm_says = tvm_wording(diag->comparison);
    ls_list_push(
        plan->arena, faults,
        (LsStageFault){diag, stage->origin, .axis = mark->axis, .cause = mark->tensorized_in});
    break;
  }
  return root;
}

static const LsFunc *lower(const LsTePlan *plan, LsParams args, LsStageFaults *faults) {
  const LsFunc *func = ls_te_lower(plan, args);
  const LsStmt *root = func->root;
  LS_EACH (placement, plan->placements)
    if (ls_placement_has_loops(placement))
      root = tensorize_stage(plan, placement, root, faults);
  return root == func->root ? func : ls_func_with_root(plan->arena, func, root);
}

static gboolean has_intrinsics(const LsTeSchedule *schedule) {
  LS_EACH (stage, schedule->stages)
    LS_EACH (mark, stage->marks)
      if (mark.intrin)
        return TRUE;
  return FALSE;
}

const LsTePlan *ls_tensorized_plan(LsArena *arena, const LsTeSchedule *schedule) {
  const LsTePlan *plan = ls_te_plan(arena, schedule);
  if (plan->faults.len > 0 || !has_intrinsics(schedule))
    return plan;
  LsTePlan *checked = ls_arena_copy(arena, plan, sizeof *plan);
  lower(plan, ls_te_default_args(arena, schedule), &checked->faults);
  return checked;
}

const LsFunc *ls_tensorized_func(const LsTePlan *plan, LsParams args) {
  return lower(plan, args, &(LsStageFaults){0});
}
