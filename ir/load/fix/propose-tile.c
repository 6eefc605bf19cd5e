/* Fixes for `sch.tensorize` that change the schedule. Each answers one cause, at the call that
 * brought it in where there is one; the search goes on to whatever cause is left. */
#include "ir/core/walk.h"
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/tile-call.h"
#include "ir/tensorize/fit.h"
#include "ir/tensorize/tensorize.h"
#include "ir/text/print.h"

static LsEdit retarget(const LsTileCall *tile, const LsStmt *loop) {
  return ls_script_replace(tile->proposal, tile->target, ls_spell_handle(&tile->forming, loop));
}

static LsCallPlan plan_before(const LsScheduleCall *call) {
  return (LsCallPlan){.arena = call->proposal->arena, .program = call->program};
}

static void propose_other_target(const LsTileCall *tile) {
  if (!ls_tile_cause(tile, LS_MISMATCH_LOOP_COUNT) && !ls_tile_cause(tile, LS_MISMATCH_UNIT_LOOP))
    return;
  LsStmts loops = ls_site_loops(tile->arena, tile->block, NULL);
  LS_EACH (loop, loops) {
    const LsComparison *there =
        ls_tensorize_compare(tile->arena, tile->forming.program, loop->id, tile->intrin);
    if (there && !ls_comparison_find(there, LS_MISMATCH_LOOP_COUNT) &&
        ls_comparison_cost(there) < ls_comparison_cost(tile->comparison))
      ls_propose(tile->proposal, LS_LIST_OF(LsEdits, retarget(tile, loop)),
                 "start the tile at `%s`", ls_stmt_name(loop));
  }
}

/* The call that brought in @mismatch, if it is one of @primitive. */
static gboolean find_origin(const LsTileCall *tile, const LsMismatch *mismatch,
                            const LsPrimitive *primitive, LsScheduleCall *origin) {
  return mismatch && mismatch->origin_step > 0 &&
         ls_earlier_call(tile, mismatch->origin_step, origin) &&
         origin->step->primitive == primitive;
}

/* The last factor becomes @extent, and the first takes up the rest. */
static LsEdit refactor(const LsTileCall *tile, const LsScheduleCall *split, const LsExpr *extent) {
  LsStrings factors = {0};
  LsArgs given = split->step->args.items[1].list;
  ls_list_push(tile->arena, &factors, "None");
  for (int i = 1; i < given.len - 1; i++)
    ls_list_push(tile->arena, &factors,
                 ls_format(tile->arena, "%" G_GINT64_FORMAT,
                           given.items[i].kind == LS_ARG_INT ? given.items[i].integer : 1));
  ls_list_push(tile->arena, &factors, ls_print_expr(tile->arena, extent));
  return ls_script_replace(
      tile->proposal, ls_script_argument(split->call, 1, "factors"),
      ls_format(tile->arena, "[%s]", ls_strings_join(tile->arena, factors, ", ")));
}

static void propose_factors(const LsTileCall *tile) {
  LsEdits edits = {0};
  LsStrings changes = {0};
  LS_EACH (mismatch, tile->comparison->mismatches) {
    LsScheduleCall split;
    const LsStmt *loop = ls_stmt_find(tile->comparison->ours, mismatch->ours.node);
    if (mismatch->kind != LS_MISMATCH_EXTENT || !loop ||
        !find_origin(tile, mismatch, &ls_primitive_split, &split))
      continue;
    const LsExpr *extent = ls_comparison_partner(tile->comparison, loop)->loop.range.extent;
    const LsStmt *whole = ls_schedule_call_site(&split, split.step->args.items[0].id).stmt;
    ls_list_push(tile->arena, &edits, refactor(tile, &split, extent));
    ls_list_push(tile->arena, &changes,
                 ls_format(tile->arena, "`%s` by %s", ls_stmt_name(whole), mismatch->theirs.text));
  }
  if (edits.len > 0)
    ls_propose(tile->proposal, edits, "split %s", ls_strings_join(tile->arena, changes, " and "));
}

/* The tile's loops in the order of the description's. */
static LsStmts wanted_order(const LsTileCall *tile) {
  LsStmts order = {0};
  LsStmts described = ls_stmt_collect(tile->arena, tile->comparison->theirs, LS_STMT_LOOP);
  LS_EACH (loop, described) {
    const LsStmt *ours = ls_comparison_partner(tile->comparison, loop);
    if (ours)
      ls_list_push(tile->arena, &order, ls_schedule_call_site(&tile->forming, ours->id).stmt);
  }
  return order;
}

/* Puts @order in the places that its loops have among the arguments of @reorder. None if some loop
 * is not there. */
static LsEdits permute_arguments(const LsTileCall *tile, const LsScheduleCall *reorder,
                                 LsStmts order) {
  LsArgs given = reorder->step->args.items[0].list;
  LsEdits edits = {0};
  for (int i = 0; i < given.len; i++) {
    if (!ls_list_has(order, ls_schedule_call_site(&tile->forming, given.items[i].id).stmt))
      continue;
    const LsStmt *loop = ls_schedule_call_site(reorder, order.items[edits.len]->id).stmt;
    ls_list_push(tile->arena, &edits,
                 ls_script_replace(tile->proposal, ls_script_argument(reorder->call, i, NULL),
                                   loop ? ls_spell_handle(reorder, loop) : NULL));
  }
  return edits.len == order.len ? edits : (LsEdits){0};
}

static void propose_reordering(const LsTileCall *tile, LsEdits edits, LsStmts order,
                               const char *action) {
  if (edits.len == 0)
    return;
  if (order.items[0] != tile->first_loop.stmt)
    ls_list_push(tile->arena, &edits, retarget(tile, order.items[0]));
  ls_propose(tile->proposal, edits, "%s %s", action, ls_quoted_names(tile->arena, order));
}

static void propose_order(const LsTileCall *tile) {
  const LsMismatch *cause = ls_tile_cause(tile, LS_MISMATCH_LOOP_ORDER);
  LsStmts order = wanted_order(tile);
  if (!cause || order.len == 0 || ls_list_has(order, NULL))
    return;
  LsScheduleCall reorder;
  if (find_origin(tile, cause, &ls_primitive_reorder, &reorder))
    propose_reordering(tile, permute_arguments(tile, &reorder, order), order, "order the loops as");
  LsCallPlan plan = plan_before(&tile->forming);
  if (ls_plan_call(&plan, &ls_primitive_reorder, ls_arg_of_stmts(tile->arena, order).list))
    propose_reordering(tile, ls_insert_plan(&tile->forming, &plan), order, "add a reorder of");
}

static void propose_decomposition(const LsTileCall *tile) {
  LsCallPlan plan = plan_before(&tile->forming);
  if (ls_tile_cause(tile, LS_MISMATCH_INIT) &&
      ls_plan_decompose(&plan, tile->block.stmt->id, tile->first_loop.stmt->id))
    ls_propose(tile->proposal, ls_insert_plan(&tile->forming, &plan),
               "move the initialisation of `%s` into a block of its own",
               tile->block.stmt->block.name);
}

/* The number that the axis must be a multiple of for its loops to need no guard. */
static gint64 padding_for(const LsTileCall *tile, LsAxis axis) {
  gint64 reach = 1, step = 1;
  LsStmts loops = ls_site_loops(tile->arena, tile->block, NULL);
  LS_EACH (loop, loops) {
    const LsExpr *extent = loop->loop.range.extent;
    if (!ls_expr_uses(axis.binding, loop->loop.var))
      continue;
    gboolean is_outermost = reach == 1;
    reach = extent->kind == LS_EXPR_INT && reach > 0 ? reach * extent->value : -1;
    step *= !is_outermost && extent->kind == LS_EXPR_INT ? extent->value : 1;
  }
  if (axis.range.extent->kind != LS_EXPR_INT)
    return step;
  gint64 spare = reach - axis.range.extent->value;
  return spare <= 0 ? 1 : spare < step ? step : reach;
}

static gboolean has_plain_loops(const LsStmt *block, LsIntegers padding) {
  gboolean is_plain = block && block->block.axes.len == padding.len;
  for (int i = 0; is_plain && i < padding.len; i++)
    is_plain = padding.items[i] == 1 || block->block.axes.items[i].binding->kind == LS_EXPR_VAR;
  return is_plain;
}

/* `pad_einsum` needs the loops as they were at first, so it goes as far back as it must. */
static void propose_padding(const LsTileCall *tile) {
  if (!ls_tile_cause(tile, LS_MISMATCH_PREDICATE))
    return;
  LsIntegers padding = {0};
  LS_EACH (axis, tile->block.stmt->block.axes)
    ls_list_push(tile->arena, &padding, padding_for(tile, axis));
  LsArgs args = LS_LIST_OF(LsArgs, ls_arg_of_stmt(tile->block.stmt),
                           ls_arg_of_integers(tile->arena, padding));
  for (LsScheduleCall call = tile->forming; ls_earlier_call(tile, call.step->parent, &call);) {
    LsCallPlan plan = plan_before(&call);
    if (has_plain_loops(ls_plan_site(&plan, tile->block.stmt->id).stmt, padding) &&
        ls_plan_call(&plan, &ls_primitive_pad_einsum, args)) {
      ls_propose(tile->proposal, ls_insert_plan(&call, &plan), "pad `%s` to whole tiles",
                 ls_plan_site(&plan, tile->block.stmt->id).stmt->block.name);
      return;
    }
  }
}

/* A result can be staged only while one block writes it, so this too may have to go back. */
static void propose_staging(const LsTileCall *tile, LsMismatchKind kind) {
  const LsMismatch *cause = ls_tile_cause(tile, kind);
  if (!cause)
    return;
  const char *how = kind == LS_MISMATCH_INDEX ? "transposed" : "packed";
  LsScheduleCall call = tile->forming;
  do {
    LsCallPlan plan = plan_before(&call);
    if (ls_plan_staging(&plan, tile->block.stmt->id, tile->first_loop.stmt->id, tile->comparison,
                        tile->intrin) &&
        plan.calls.len > 0) {
      ls_propose(tile->proposal, ls_insert_plan(&call, &plan), "stage `%s` through a %s copy",
                 cause->buffer->name, kind == LS_MISMATCH_SCOPE ? cause->theirs.text : how);
      return;
    }
  } while (ls_earlier_call(tile, call.step->parent, &call));
}

/* Inlining brought the producer's arithmetic into the tile. Attaching it saves as much memory. */
static void propose_attach_for_inline(const LsTileCall *tile) {
  LsScheduleCall inlining;
  if (!find_origin(tile, ls_tile_cause(tile, LS_MISMATCH_OPERATOR), &ls_primitive_compute_inline,
                   &inlining))
    return;
  LsSite consumer = ls_schedule_call_site(&inlining, tile->block.stmt->id);
  LsStmts loops = consumer.stmt ? ls_site_loops(tile->arena, consumer, NULL) : (LsStmts){0};
  const char *producer =
      ls_script_text(tile->proposal, ls_script_argument(inlining.call, 0, "block"));
  if (loops.len == 0)
    return;
  const char *call = ls_script_method_call(
      tile->proposal, ls_script_text(tile->proposal, ls_script_receiver(inlining.call)),
      "compute_at", LS_LIST_OF(LsStrings, producer, ls_spell_handle(&inlining, loops.items[0])));
  ls_propose(tile->proposal,
             LS_LIST_OF(LsEdits, ls_script_replace(tile->proposal, inlining.call, call)),
             "attach `%s` at `%s` instead of inlining it",
             ls_schedule_call_site(&inlining, inlining.step->args.items[0].id).stmt->block.name,
             ls_stmt_name(loops.items[0]));
}

void ls_propose_tile_schedule(LsProposal *proposal) {
  LsTileCall tile;
  if (!ls_tile_call_of(proposal, &tile))
    return;
  propose_padding(&tile);
  propose_decomposition(&tile);
  propose_other_target(&tile);
  propose_order(&tile);
  propose_factors(&tile);
  propose_attach_for_inline(&tile);
  propose_staging(&tile, LS_MISMATCH_SCOPE);
  propose_staging(&tile, LS_MISMATCH_INDEX);
}

/* The loop held more than one block, so no tile was formed and there is nothing to go by. */
void ls_propose_inner_tile(LsProposal *proposal) {
  LsScheduleCall call;
  if (!ls_schedule_call_of(proposal, &call) || call.step->primitive != &ls_primitive_tensorize)
    return;
  LsArgs args = call.step->args;
  const LsPyNode *target = ls_script_argument(call.call, 0, ls_primitive_tensorize.params[0].name);
  LsStmts loops = ls_stmt_collect(
      proposal->arena, ls_schedule_call_site(&call, args.items[0].id).stmt, LS_STMT_LOOP);
  LS_EACH (loop, loops) {
    const LsComparison *there =
        ls_tensorize_compare(proposal->arena, call.program, loop->id, args.items[1].intrin);
    if (there && !ls_comparison_find(there, LS_MISMATCH_LOOP_COUNT))
      ls_propose(
          proposal,
          LS_LIST_OF(LsEdits, ls_script_replace(proposal, target, ls_spell_handle(&call, loop))),
          "start the tile at `%s`", ls_stmt_name(loop));
  }
}

void ls_propose_packed_tile(LsProposal *proposal) {
  LsTileCall tile;
  if (ls_tile_call_of(proposal, &tile))
    propose_staging(&tile, LS_MISMATCH_STRIDE);
}

void ls_propose_fitted_tile(LsProposal *proposal) {
  LsTileCall tile;
  if (!ls_tile_call_of(proposal, &tile) || tile.forming.step != tile.call.step)
    return;
  LsFits fits = ls_fit(tile.arena, tile.call.program, tile.block.stmt->id, tile.intrin);
  if (fits.plans.len == 0)
    return;
  LsEdits edits = ls_insert_plan(&tile.call, &fits.plans.items[0]);
  ls_list_push(tile.arena, &edits, ls_script_remove(proposal, tile.call.call));
  ls_propose(proposal, edits, "cut a tile that fits `%s` out of `%s`", tile.intrin->name,
             tile.block.stmt->block.name);
}
