#include "ir/tensorize/plan.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/tensorize/binding.h"

gboolean ls_plan_call(LsCallPlan *plan, const LsPrimitive *primitive, LsArgs args) {
  args = ls_list_copy(plan->arena, args);
  LsOutcome outcome =
      ls_primitive_apply(plan->arena, primitive, plan->program, args, (LsKeywords){0}, (LsSpan){0});
  if (!outcome.program)
    return FALSE;
  /* A copy of a plan goes its own way. */
  ls_list_seal(&plan->calls);
  ls_list_push(plan->arena, &plan->calls,
               (LsPlannedCall){primitive, args, outcome.result, plan->program, outcome.program});
  plan->program = outcome.program;
  return TRUE;
}

LsSite ls_plan_site(const LsCallPlan *plan, LsId id) {
  return ls_site_in_module(plan->arena, plan->program->module, id);
}

LsArg ls_arg_of_integers(LsArena *arena, LsIntegers integers) {
  LsArgs items = {0};
  LS_EACH (integer, integers)
    ls_list_push(arena, &items, ls_arg_of_int(integer));
  return ls_arg_of_list(items);
}

/* The loops around @block that lie outside @tile; with @spatial, also outside every reduce loop.
 * @next gets the one after them. */
static LsStmts loops_outside(const LsCallPlan *plan, LsId block, LsId tile, gboolean spatial,
                             const LsStmt **next) {
  LsSite site = ls_plan_site(plan, block);
  LsStmts loops = site.stmt ? ls_site_loops(plan->arena, site, NULL) : (LsStmts){0};
  for (int i = 0; i < loops.len; i++) {
    *next = loops.items[i];
    if ((*next)->id == tile ||
        (spatial && ls_block_binds(site.stmt, LS_AXIS_REDUCE, (*next)->loop.var)))
      return ls_list_slice(loops, 0, i);
  }
  *next = NULL;
  return (LsStmts){0};
}

gboolean ls_plan_decompose(LsCallPlan *plan, LsId block, LsId tile) {
  const LsStmt *loop;
  loops_outside(plan, block, tile, TRUE, &loop);
  return loop && ls_plan_call(plan, &ls_primitive_decompose_reduction,
                              LS_LIST_OF(LsArgs, ls_arg_of_stmt(ls_plan_site(plan, block).stmt),
                                         ls_arg_of_stmt(loop)));
}

/* The indices with which @tile first touches @buffer. */
static LsExprs first_access(LsArena *arena, const LsStmt *tile, const LsBuffer *buffer) {
  LsExprs accesses = ls_stmt_accesses(arena, tile);
  LS_EACH (access, accesses)
    if (access->buffer == buffer)
      return access->args;
  return (LsExprs){0};
}

static int dimension_for(const LsComparison *comparison, LsExprs ours, const LsExpr *their_index) {
  LS_EACH (pair, comparison->axes)
    for (int i = 0; pair.ours && pair.theirs && pair.theirs->var == their_index && i < ours.len;
         i++)
      if (ls_expr_uses(ours.items[i], pair.ours->var))
        return i;
  return -1;
}

/* The layout in which the dimensions that the intrinsic walks come last, in its order. With
 * @packs, each tile is contiguous too. NULL if no order of the dimensions will do. */
static const LsIndexMap *layout_for(LsArena *arena, const LsComparison *comparison,
                                    LsBufferPair pair, gboolean packs) {
  LsExprs ours = first_access(arena, comparison->ours, pair.ours);
  LsExprs theirs = first_access(arena, comparison->theirs, pair.theirs);
  LsIndexMap *map = ls_new(arena, LsIndexMap);
  for (int i = 0; i < ours.len; i++)
    ls_list_push(arena, &map->vars,
                 ls_var(arena, ls_format(arena, "d%d", i), pair.ours->shape.items[i]->type));
  LsExprs walked = {0};
  LS_EACH (index, theirs) {
    int dimension = dimension_for(comparison, ours, index);
    if (dimension < 0)
      return NULL;
    ls_list_push(arena, &walked, map->vars.items[dimension]);
  }
  LS_EACH (var, map->vars)
    if (!ls_list_has(walked, var))
      ls_list_push(arena, &map->results, var);
  for (int i = 0; packs && i < walked.len; i++) {
    const LsExpr *size = pair.theirs->shape.items[i];
    ls_list_push(arena, &map->results, ls_floordiv(arena, walked.items[i], size));
    walked.items[i] = ls_floormod(arena, walked.items[i], size);
  }
  ls_list_extend(arena, &map->results, walked);
  return map;
}

static int position_in(LsRegions regions, const LsBuffer *buffer) {
  for (int i = 0; i < regions.len; i++)
    if (regions.items[i].buffer->id == buffer->id)
      return i;
  return -1;
}

/* Memory close to the unit is small, so a copy there holds only what one tile needs. */
static void attach_copy(LsCallPlan *plan, LsArg copy, LsId block, LsId tile, gboolean is_output) {
  const LsStmt *next;
  LsStmts outside = loops_outside(plan, block, tile, is_output, &next);
  if (outside.len > 0)
    ls_plan_call(plan, is_output ? &ls_primitive_reverse_compute_at : &ls_primitive_compute_at,
                 LS_LIST_OF(LsArgs, copy, ls_arg_of_stmt(ls_list_last(outside))));
}

static gboolean stage(LsCallPlan *plan, LsId id, LsId tile, LsBufferPair pair,
                      const LsIndexMap *layout) {
  const LsStmt *block = ls_plan_site(plan, id).stmt;
  gboolean is_output = block && position_in(block->block.writes, pair.ours) >= 0;
  if (!block)
    return FALSE;
  int position = position_in(is_output ? block->block.writes : block->block.reads, pair.ours);
  if (!ls_plan_call(plan, is_output ? &ls_primitive_cache_write : &ls_primitive_cache_read,
                    LS_LIST_OF(LsArgs, ls_arg_of_stmt(block), ls_arg_of_int(position),
                               ls_arg_of_string(pair.theirs->scope))))
    return FALSE;
  LsArg copy = ls_list_last(plan->calls).result;
  LsArgs side =
      LS_LIST_OF(LsArgs, ls_arg_of_string(is_output ? "read" : "write"), ls_arg_of_int(0));
  if (layout &&
      !ls_plan_call(plan, &ls_primitive_transform_layout,
                    LS_LIST_OF(LsArgs, copy, ls_arg_of_list(ls_list_copy(plan->arena, side)),
                               (LsArg){.kind = LS_ARG_INDEX_MAP, .index_map = layout})))
    return FALSE;
  if (!g_str_equal(pair.theirs->scope, "global"))
    attach_copy(plan, copy, id, tile, is_output);
  return TRUE;
}

static gboolean has_cause(const LsComparison *comparison, LsMismatchKind kind,
                          const LsBuffer *buffer) {
  LS_EACH (mismatch, comparison->mismatches)
    if (mismatch->kind == kind && mismatch->buffer == buffer && !mismatch->follows)
      return TRUE;
  return FALSE;
}

gboolean ls_plan_staging(LsCallPlan *plan, LsId block, LsId tile, const LsComparison *comparison,
                         const LsIntrin *intrin) {
  for (int i = 0; i < intrin->description->params.len; i++) {
    const LsBufferPair *pair =
        ls_comparison_buffer(comparison, intrin->description->params.items[i].buffer);
    if (!pair || !pair->ours)
      continue;
    gboolean turns = has_cause(comparison, LS_MISMATCH_INDEX, pair->ours);
    gboolean packs = has_cause(comparison, LS_MISMATCH_STRIDE, pair->ours) ||
                     (ls_view_overruns_rows(plan->arena, intrin->implementation, i) &&
                      (turns || !ls_window_is_contiguous((LsRegion){pair->ours, pair->window})));
    const LsIndexMap *layout =
        turns || packs ? layout_for(plan->arena, comparison, *pair, packs) : NULL;
    if ((layout || has_cause(comparison, LS_MISMATCH_SCOPE, pair->ours)) &&
        !stage(plan, block, tile, *pair, layout))
      return FALSE;
  }
  return TRUE;
}
