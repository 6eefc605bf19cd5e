/* Fixes for `stage.tensorize`. An intrinsic's axes can only stand for the stage's last ones, so
 * there is just one tile that can match, and the fixes work towards that. */
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"
#include "ir/tensorize/comparison.h"
#include "ir/tensorize/stages.h"
#include "ir/text/print.h"

typedef struct {
  LsSpot spot; /* just before the call */
  const LsStage *stage;
  const LsTePlan *plan;
  LsEdits edits;
  LsTeAxes taken; /* the loops that supply the tile */
  LsStrings outer_parts, tile;
} Recut;

static void insert_call(Recut *recut, const char *targets, const char *method, LsStrings args) {
  LsProposal *proposal = recut->spot.proposal;
  const char *stage = ls_script_text(proposal, ls_script_receiver(recut->spot.call));
  const char *call = ls_script_method_call(proposal, stage, method, args);
  const char *line = call ? ls_format(proposal->arena, "%s%s", targets, call) : NULL;
  ls_list_push(proposal->arena, &recut->edits,
               ls_script_insert_before(proposal, recut->spot.call, line));
}

/* The split that made @loop as its inner part, or NULL. */
static const LsTeSchedule *find_split(const LsTeSchedule *state, const LsTeAxis *loop) {
  while (state && !ls_list_has(state->call.made, loop))
    state = state->previous;
  return state && state->call.made.len > 1 ? state : NULL;
}

static void split_off(Recut *recut, const char *loop, const char *name, const char *extent) {
  LsProposal *proposal = recut->spot.proposal;
  LsArena *arena = proposal->arena;
  const char *outer = ls_script_new_name(proposal, ls_format(arena, "%s_outer", name));
  const char *inner = ls_script_new_name(proposal, ls_format(arena, "%s_inner", name));
  insert_call(recut, ls_format(arena, "%s, %s = ", outer, inner), "split",
              LS_LIST_OF(LsStrings, loop, ls_format(arena, "factor=%s", extent)));
  ls_list_push(arena, &recut->outer_parts, outer);
  ls_list_push(arena, &recut->tile, inner);
}

/* Gives the tile a loop over as many values of @ours as @theirs has. */
static void supply(Recut *recut, const LsTeAxis *ours, const LsTeAxis *theirs) {
  LsProposal *proposal = recut->spot.proposal;
  const LsTeAxis *loop = ls_stage_follow_axis(recut->stage, ours);
  const char *name = loop ? ls_spell_axis(recut->spot, recut->stage->origin, loop) : NULL;
  const LsExpr *wanted = theirs->range.extent;
  LsStageLoop placed = {ls_te_placement(recut->plan, recut->stage->origin), loop};
  ls_list_push(proposal->arena, &recut->taken, loop);
  if (loop && wanted->kind == LS_EXPR_INT &&
      !ls_expr_is_int(ls_stage_loop_extent(placed), wanted->value)) {
    const char *extent = ls_print_expr(proposal->arena, wanted);
    const LsTeSchedule *split = find_split(recut->spot.state, loop);
    if (!split) {
      split_off(recut, name, loop->var->name, extent);
      return;
    }
    ls_list_push(proposal->arena, &recut->edits,
                 ls_resize_part(proposal, split, ls_list_find(split->call.made, loop), extent));
  }
  ls_list_push(proposal->arena, &recut->tile, name);
}

static gboolean supply_all(Recut *recut, LsTeAxes ours, LsTeAxes theirs) {
  for (int i = 0; i < theirs.len && theirs.len <= ours.len; i++)
    supply(recut, ours.items[ours.len - theirs.len + i], theirs.items[i]);
  return theirs.len <= ours.len;
}

/* Puts the tile's loops last, and returns the first of them. TE does not mind their own order. */
static const char *move_tile_innermost(Recut *recut) {
  LsArena *arena = recut->spot.proposal->arena;
  LsTeAxes leaves = recut->stage->leaves;
  LsStrings order = {0};
  int first = 0;
  while (first < leaves.len && !ls_list_has(recut->taken, leaves.items[first]))
    first++;
  for (int i = first; i < leaves.len; i++)
    if (!ls_list_has(recut->taken, leaves.items[i]))
      ls_list_push(arena, &order,
                   ls_spell_axis(recut->spot, recut->stage->origin, leaves.items[i]));
  if (order.len == 0 && recut->outer_parts.len == 0 && first < leaves.len)
    return recut->tile.items[ls_list_find(recut->taken, leaves.items[first])];
  ls_list_extend(arena, &order, recut->outer_parts);
  ls_list_extend(arena, &order, recut->tile);
  if (order.len > 2 || recut->outer_parts.len == 0)
    insert_call(recut, "", "reorder", order);
  return recut->tile.items[0];
}

void ls_propose_stage_tile(LsProposal *proposal) {
  const LsTeSchedule *made = proposal->step ? proposal->step->stages : NULL;
  if (!made || !made->previous || !proposal->diag->comparison)
    return;
  Recut recut = {.spot = ls_spot_before(proposal, made),
                 .stage = ls_te_stage(made, made->call.stage),
                 .plan = ls_te_plan(proposal->arena, made)};
  const LsStageIntrin *intrin = ls_stage_mark(recut.stage, made->call.given.items[0])->intrin;
  if (!recut.plan->has_bounds || !supply_all(&recut, recut.stage->op->axes, intrin->op->axes) ||
      !supply_all(&recut, recut.stage->op->reduce_axes, intrin->op->reduce_axes) ||
      recut.tile.len == 0)
    return;
  const char *first = move_tile_innermost(&recut);
  ls_list_push(proposal->arena, &recut.edits,
               ls_script_replace(proposal, ls_script_argument(recut.spot.call, 0, "var"), first));
  ls_propose(proposal, recut.edits, "give `%s` the last axes of `%s`, in its own sizes",
             intrin->name, recut.stage->origin->name);
}
