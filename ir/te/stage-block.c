/* The block of one stage. Its axes are the operation's own, so a tensor that is stored whole is
 * indexed as the user wrote it. A buffer that holds only a region is indexed by the loops inside
 * its attach point, and each loop that the body needs for that gets an axis too. */
#include "ir/arith/access.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/te/axes.h"
#include "ir/te/lowering.h"
#include "ir/te/prim-func.h"
#include "ir/te/reducer.h"

typedef struct {
  LsRewriter rewriter;
  const LsTeLowering *lowering;
  const LsPlacement *placement;
  LsKnown known;
  LsTeAxes roots;     /* the operation's axes that this block runs over */
  LsSubst to_loops;   /* the values of those */
  LsStageLoops loops; /* all around the block, outermost first */
  LsExprs loop_values;
} Builder;

static const LsExpr *relative_index(const Builder *builder, const LsExpr *index,
                                    const LsExpr *origin) {
  LsArena *arena = builder->rewriter.arena;
  if (origin->kind != LS_EXPR_INT)
    index = ls_substitute(arena, &builder->to_loops, index);
  return ls_expr_is_int(origin, 0) ? index
                                   : ls_simplify(builder->known, ls_sub(arena, index, origin));
}

static const LsExpr *to_storage(LsRewriter *rewriter, const LsExpr *e) {
  const Builder *builder = (Builder *)rewriter;
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD)
    return e;
  const LsTensorStorage *storage = ls_te_storage(builder->lowering, e->buffer);
  LsExprs indices = ls_list_copy(rewriter->arena, e->args);
  for (int i = 0; i < storage->origin.len; i++)
    indices.items[i] = relative_index(builder, indices.items[i], storage->origin.items[i]);
  return ls_load(rewriter->arena, storage->buffer, indices);
}

/* A region may stick out of its tensor at an edge, and nothing is computed there. */
static const LsExpr *inside_tensor(const Builder *builder) {
  LsArena *arena = builder->rewriter.arena;
  const LsExpr *guard = NULL;
  for (int i = 0; i < builder->placement->region.len; i++) {
    const LsTeAxis *axis = builder->roots.items[i];
    LsRange region = builder->placement->region.items[i];
    const LsExpr *value = ls_subst_lookup(&builder->to_loops, axis->var);
    if (!ls_prove_le(builder->known, axis->range.min, region.min))
      guard = ls_and(arena, guard, ls_le(arena, axis->range.min, value));
    if (!ls_prove_le(builder->known, ls_range_end(arena, region), axis->range.extent))
      guard = ls_and(arena, guard, ls_lt(arena, value, axis->range.extent));
  }
  return guard;
}

/* The value of a thread's index where the block stores. Outside every loop of that thread, and
 * after a reduction across it, the block runs as thread 0. */
static const LsExpr *thread_index(const Builder *builder, const LsTeAxis *wanted) {
  for (int i = builder->loops.len - 1; i >= 0; i--) {
    LsStageLoop loop = builder->loops.items[i];
    gboolean reduces = loop.owner == builder->placement && loop.axis->kind == LS_AXIS_REDUCE;
    if (!reduces && g_strcmp0(ls_stage_loop_thread(loop), wanted->thread) == 0)
      return builder->loop_values.items[i];
  }
  return ls_int(builder->rewriter.arena, wanted->var->type, 0);
}

static const LsExpr *store_predicate(const Builder *builder) {
  LsArena *arena = builder->rewriter.arena;
  const LsStage *stage = builder->placement->stage;
  LsSubst values = {0};
  LS_EACH (thread, stage->predicate_threads)
    ls_subst_var(arena, &values, thread->var, thread_index(builder, thread));
  const LsExpr *predicate = ls_substitute(arena, &values, stage->store_predicate);
  predicate = ls_simplify(builder->known, ls_substitute(arena, &builder->to_loops, predicate));
  return predicate && ls_expr_is_int(predicate, TRUE) ? NULL : predicate;
}

static const LsExpr *all_of(LsArena *arena, LsExprs conditions) {
  LsExprs distinct = {0};
  const LsExpr *result = NULL;
  LS_EACH (condition, conditions) {
    LsExprs terms = ls_conjuncts(arena, condition);
    LS_EACH (term, terms) {
      if (!ls_exprs_have(distinct, term)) {
        ls_list_push(arena, &distinct, term);
        result = ls_and(arena, result, term);
      }
    }
  }
  return result;
}

static void fill_body(Builder *builder, LsStagePart part, LsStmt *stmt) {
  LsArena *arena = builder->rewriter.arena;
  const LsStage *stage = builder->placement->stage;
  LsExprs targets = {0};
  LS_EACH (tensor, stage->origin->outputs)
    ls_list_push(arena, &targets,
                 to_storage(&builder->rewriter,
                            ls_load(arena, tensor, ls_te_axis_vars(arena, stage->op->axes))));
  const LsExpr *first = builder->placement->bodies.items[0];
  if (first->kind != LS_EXPR_REDUCE) {
    LsExprs values = ls_rewrite_exprs(&builder->rewriter, builder->placement->bodies);
    stmt->body = ls_store_each(arena, targets, values);
    return;
  }
  const LsStmt *init = ls_store_each(arena, targets, first->reduction->reducer.identities);
  stmt->block.init = part == LS_STAGE_WHOLE ? init : NULL;
  stmt->body =
      part == LS_STAGE_INIT
          ? init
          : ls_te_reduce_update(arena, ls_rewrite_expr(&builder->rewriter, first), targets);
}

static gboolean block_uses(const LsStmt *stmt, const LsVar *var) {
  return ls_stmt_uses(stmt->body, var) || (stmt->block.init && ls_stmt_uses(stmt->block.init, var));
}

/* An axis's range cannot mention loops, so an extent that varies gives way to its limit. */
static LsRange steady_range(const Builder *builder, const LsExpr *extent) {
  LsArena *arena = builder->rewriter.arena;
  LsDomain around = {0};
  LS_EACH (loop, builder->placement->path)
    ls_domain_add(arena, &around, loop.axis->loop_var,
                  ls_range_to(arena, ls_stage_loop_extent(loop)));
  const LsExpr *limit = ls_relax(builder->known, extent, around).max;
  return ls_range_to(arena, limit ? limit : ls_int(arena, extent->type, G_MAXINT32));
}

static const LsVar *axis_bound_to(const LsBlock *block, const LsVar *loop_var) {
  LS_EACH (axis, block->axes)
    if (axis.binding == loop_var)
      return axis.var;
  return NULL;
}

static void add_axes(const Builder *builder, LsStagePart part, LsStmt *stmt) {
  LsArena *arena = builder->rewriter.arena;
  LsSubst to_block = {0};
  LS_EACH (root, builder->roots) {
    const LsExpr *value = ls_subst_lookup(&builder->to_loops, root->var);
    LsRange range = ls_substitute_range(arena, &to_block, root->range);
    ls_list_push(arena, &stmt->block.axes, (LsAxis){root->block_var, root->kind, range, value});
    ls_subst_var(arena, &to_block, root->var, root->block_var);
  }
  for (int i = 0; i < builder->loops.len; i++) {
    LsStageLoop loop = builder->loops.items[i];
    const LsVar *loop_var = builder->loop_values.items[i];
    if (loop_var->kind != LS_EXPR_VAR || !block_uses(stmt, loop_var))
      continue;
    const LsVar *same = axis_bound_to(&stmt->block, loop_var);
    if (same) {
      ls_subst_var(arena, &to_block, loop_var, same);
      continue;
    }
    gboolean reduces = loop.owner == builder->placement && part != LS_STAGE_INIT;
    const LsVar *var = ls_var(arena, ls_format(arena, "at_%s", loop_var->name), loop_var->type);
    ls_list_push(arena, &stmt->block.axes,
                 (LsAxis){var, reduces ? loop.axis->kind : LS_AXIS_SPATIAL,
                          steady_range(builder, ls_stage_loop_extent(loop)), loop_var});
    ls_subst_var(arena, &to_block, loop_var, var);
  }
  stmt->body = ls_substitute_stmt(arena, &to_block, stmt->body);
  stmt->block.init = ls_substitute_stmt(arena, &to_block, stmt->block.init);
}

static void find_values(Builder *builder, LsExprs leaves, LsExprs positions) {
  LsArena *arena = builder->rewriter.arena;
  const LsPlacement *placement = builder->placement;
  for (int i = 0; i < builder->roots.len; i++) {
    const LsVar *var = builder->roots.items[i]->var;
    const LsExpr *start = ls_substitute(arena, &builder->to_loops, placement->ranges.items[i].min);
    const LsExpr *value = ls_cast(arena, var->type, ls_add(arena, start, positions.items[i]));
    ls_subst_var(arena, &builder->to_loops, var, ls_simplify(builder->known, value));
  }
  LS_EACH (loop, placement->path) {
    ls_list_push(arena, &builder->loops, loop);
    ls_list_push(arena, &builder->loop_values, ls_simplify(builder->known, loop.axis->loop_var));
  }
  LS_EACH (leaf, placement->stage->leaves)
    ls_list_push(arena, &builder->loops, (LsStageLoop){placement, leaf});
  ls_list_extend(arena, &builder->loop_values, leaves);
}

static LsStmt block_header(LsArena *arena, const LsStage *stage, LsStagePart part) {
  LsStmt stmt = {.id = stage->id, .span = stage->op->span, .block.name = stage->origin->name};
  if (part == LS_STAGE_INIT) {
    stmt.id = stage->init_id;
    stmt.block.name = ls_format(arena, "%s.init", stage->origin->name);
  }
  if (stage->double_buffer)
    stmt.block.annotations = ls_annotations_with(arena, stmt.block.annotations,
                                                 "double_buffer_scope", ls_int(arena, LS_INT32, 0));
  return stmt;
}

const LsStmt *ls_te_stage_block(const LsTeLowering *lowering, const LsPlacement *placement,
                                LsStagePart part, LsKnown known, LsExprs leaves) {
  LsArena *arena = lowering->arena;
  const LsStage *stage = placement->stage;
  int n_roots = stage->op->axes.len + (part == LS_STAGE_INIT ? 0 : stage->op->reduce_axes.len);
  Builder builder = {.rewriter = {.arena = arena, .expr = to_storage},
                     .lowering = lowering,
                     .placement = placement,
                     .known = known,
                     .roots = ls_list_slice(stage->axes, 0, n_roots)};
  LsExprs positions = ls_stage_positions(arena, stage, placement->ranges, leaves);
  find_values(&builder, leaves, positions);

  LsStmt stmt = block_header(arena, stage, part);
  const LsExpr *inside_splits = ls_stage_guard(known, stage, placement->ranges, positions,
                                               ls_stage_descendants(arena, stage, builder.roots));
  stmt.block.predicate = all_of(arena, LS_LIST_OF(LsExprs, inside_splits, inside_tensor(&builder),
                                                  store_predicate(&builder)));
  fill_body(&builder, part, &stmt);
  add_axes(&builder, part, &stmt);
  return ls_block_with_regions(arena, stmt, (LsBuffers){0});
}
