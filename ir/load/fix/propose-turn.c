/* Turning an attach round. The user tiled a producer and moved its consumer into the tiles, which
 * TE cannot do. So the tile loops go to the consumer, under the names that the user gave them, and
 * the producer moves in. Its own axes then run over one tile, as the inner parts did before. */
#include "ir/core/walk.h"
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"
#include "ir/te/axes.h"

typedef struct {
  LsProposal *proposal;
  LsArena *arena;
  const LsTeSchedule *attach; /* the state that the backward `compute_at` made */
  const LsStage *consumer, *producer;
  LsTeAxes outer;      /* the producer's spatial loops, down to the attach point */
  LsTeAxes behind;     /* those, and the axes that they were made from */
  LsTeAxes remainders; /* what the calls that made them left over: the inside of a tile */
  gboolean names_move; /* the script's names for the producer's axes now name the consumer's */
  LsEdits edits;
} Turn;

static const LsTeAxis *only_axis_in(const LsStage *stage, const LsExpr *index) {
  const LsTeAxis *found = NULL;
  LS_EACH (axis, stage->op->axes) {
    if (!ls_expr_uses(index, axis->var))
      continue;
    if (found)
      return NULL;
    found = axis;
  }
  return found;
}

/* The axis of @reader that walks along the producer's @axis, through any stages between them. */
static const LsTeAxis *counterpart(const Turn *turn, const LsStage *reader, const LsTeAxis *axis) {
  if (reader == turn->producer)
    return axis;
  LsExprs loads = {0};
  LS_EACH (body, reader->op->bodies)
    ls_expr_collect(turn->arena, body, LS_EXPR_LOAD, &loads);
  LS_EACH (load, loads)
    LS_EACH (source, turn->attach->previous->stages) {
      if (!ls_list_has(source->origin->outputs, load->buffer) ||
          (source != turn->producer &&
           !ls_te_depends_on(turn->arena, turn->attach, source->origin, turn->producer->origin)))
        continue;
      int dimension = ls_list_find(source->op->axes, counterpart(turn, source, axis));
      return dimension < 0 ? NULL : only_axis_in(reader, load->args.items[dimension]);
    }
  return NULL;
}

static gboolean any_in(LsTeAxes axes, LsTeAxes set) {
  LS_EACH (axis, axes)
    if (ls_list_has(set, axis))
      return TRUE;
  return FALSE;
}

static gboolean is_root(const Turn *turn, const LsTeAxis *axis) {
  return ls_list_has(turn->producer->op->axes, axis);
}

static void find_loops(Turn *turn) {
  LS_EACH (leaf, turn->producer->leaves) {
    if (leaf->kind == LS_AXIS_REDUCE)
      break;
    ls_list_push(turn->arena, &turn->outer, leaf);
    if (leaf == turn->attach->call.given.items[0])
      break;
  }
  turn->behind = ls_stage_ancestors(turn->arena, turn->producer, turn->outer);
  for (const LsTeSchedule *state = turn->attach; state; state = state->previous)
    LS_EACH (axis, state->call.made)
      if (any_in(state->call.made, turn->behind) && !ls_list_has(turn->behind, axis))
        ls_list_push(turn->arena, &turn->remainders, axis);
}

/* The one axis among @candidates that @axis is, or is made from; or NULL. */
static const LsTeAxis *only_source(const Turn *turn, const LsTeAxis *axis, LsTeAxes candidates) {
  LsTeAxes sources = ls_stage_ancestors(turn->arena, turn->producer, LS_LIST_OF(LsTeAxes, axis));
  const LsTeAxis *found = NULL;
  LS_EACH (candidate, candidates) {
    if (found && ls_list_has(sources, candidate))
      return NULL;
    if (ls_list_has(sources, candidate))
      found = candidate;
  }
  return found;
}

static const char *on_consumer(const Turn *turn, LsSpot spot, const LsTeAxis *axis) {
  const char *name = ls_script_variable(spot.step, axis->id);
  if (!is_root(turn, axis) || (turn->names_move && name))
    return name;
  return ls_spell_axis(spot, turn->consumer->origin, counterpart(turn, turn->consumer, axis));
}

static const char *on_producer(const Turn *turn, LsSpot spot, const LsTeAxis *axis) {
  if (ls_list_has(turn->remainders, axis))
    axis = only_source(turn, axis, turn->producer->op->axes);
  if (turn->names_move && is_root(turn, axis))
    return ls_spell_axis_position(spot, turn->producer->origin, axis);
  return ls_spell_axis(spot, turn->producer->origin, axis);
}

/* Makes `x, y = s[producer].op.axis` fetch the consumer's axes, if those correspond one to one. */
static void move_names(Turn *turn) {
  LsTeAxes roots = turn->producer->op->axes;
  if (roots.len != turn->consumer->op->axes.len)
    return;
  LsSpot spot = ls_spot_before(turn->proposal, turn->attach);
  const LsPyNode *definition = NULL;
  for (int i = 0; i < roots.len; i++) {
    if (counterpart(turn, turn->consumer, roots.items[i]) != turn->consumer->op->axes.items[i])
      return;
    const char *name = ls_script_variable(spot.step, roots.items[i]->id);
    definition = name ? ls_script_definition(turn->proposal, name, spot.call) : definition;
  }
  const char *stage = ls_spell_stage(spot, turn->consumer->origin);
  if (!stage || !definition || definition->kind != LS_PY_NODE_ASSIGN ||
      !g_str_has_suffix(ls_script_text(turn->proposal, definition->child[0]), ".op.axis"))
    return;
  turn->names_move = TRUE;
  ls_list_push(turn->arena, &turn->edits,
               ls_script_replace(turn->proposal, definition->child[0],
                                 ls_format(turn->arena, "%s.op.axis", stage)));
}

static gboolean is_order_of_a_tile(const LsTeSchedule *state, LsTeAxes order) {
  while (state && !g_str_equal(state->call.method, "tile") &&
         !g_str_equal(state->call.method, "reorder"))
    state = state->previous;
  LsTeAxes made = state ? state->call.made : (LsTeAxes){0};
  int agreed = 0;
  while (agreed < MIN(made.len, order.len) && made.items[agreed] == order.items[agreed])
    agreed++;
  return agreed == order.len;
}

/* One `reorder` becomes two: the order of the tiles, and the order within one. */
static void divide_reorder(Turn *turn, LsSpot spot, LsTeAxes order) {
  LsStrings tiles = {0};
  LsStrings within = {0};
  LsTeAxes listed = {0};
  LS_EACH (axis, order) {
    const LsTeAxis *part = only_source(turn, axis, turn->remainders);
    if (!part)
      part = ls_list_has(turn->behind, axis) ? axis
                                             : only_source(turn, axis, turn->producer->op->axes);
    if (part && !ls_list_has(listed, part)) {
      ls_list_push(turn->arena, &listed, part);
      ls_list_push(turn->arena, &tiles, on_consumer(turn, spot, part));
    }
    if (!ls_list_has(turn->behind, axis))
      ls_list_push(turn->arena, &within, on_producer(turn, spot, axis));
  }
  if (!any_in(order, turn->behind)) {
    ls_spot_set_axes(spot, within, &turn->edits);
  } else if (within.len < 2) {
    ls_spot_retarget(spot, turn->consumer->origin, &turn->edits);
    ls_spot_set_axes(spot, tiles, &turn->edits);
  } else {
    const char *line = ls_script_method_call(
        turn->proposal, ls_spell_stage(spot, turn->consumer->origin), "reorder", tiles);
    if (!is_order_of_a_tile(spot.state, listed))
      ls_list_push(turn->arena, &turn->edits,
                   ls_script_insert_before(turn->proposal, spot.call, line));
    ls_spot_set_axes(spot, within, &turn->edits);
  }
}

static void carry_over(Turn *turn, const LsTeSchedule *state) {
  LsSpot spot = ls_spot_before(turn->proposal, state);
  LsTeAxes given = state->call.given;
  gboolean moves = any_in(given, turn->behind);
  if (!moves && !any_in(given, turn->remainders) &&
      !(turn->names_move && any_in(given, turn->producer->op->axes)))
    return;
  if (g_str_equal(state->call.method, "reorder")) {
    divide_reorder(turn, spot, given);
    return;
  }
  LsStrings axes = {0};
  LS_EACH (axis, given)
    ls_list_push(turn->arena, &axes,
                 moves ? on_consumer(turn, spot, axis) : on_producer(turn, spot, axis));
  if (moves)
    ls_spot_retarget(spot, turn->consumer->origin, &turn->edits);
  ls_spot_set_axes(spot, axes, &turn->edits);
}

static void propose_moving_loops(Turn *turn, const LsTeSchedule *last) {
  find_loops(turn);
  if (turn->outer.len == 0 || turn->consumer->relations.len > 0)
    return;
  if (turn->remainders.len > 0)
    move_names(turn);
  for (const LsTeSchedule *state = last; state->previous; state = state->previous)
    if (state != turn->attach && ls_te_call_loop_owner(&state->call) == turn->producer->origin)
      carry_over(turn, state);

  LsSpot spot = ls_spot_before(turn->proposal, turn->attach);
  const char *loop = on_consumer(turn, spot, ls_list_last(turn->outer));
  const char *call = ls_script_method_call(
      turn->proposal, ls_spell_stage(spot, turn->producer->origin), "compute_at",
      LS_LIST_OF(LsStrings, ls_spell_stage(spot, turn->consumer->origin), loop));
  ls_list_push(turn->arena, &turn->edits, ls_script_replace(turn->proposal, spot.call, call));
  const char *consumer = turn->consumer->origin->name;
  const char *producer = turn->producer->origin->name;
  if (turn->remainders.len > 0)
    ls_propose(turn->proposal, turn->edits, "tile `%s`, and attach `%s` inside its tiles", consumer,
               producer);
  else
    ls_propose(turn->proposal, turn->edits, "attach `%s` inside `%s` instead", producer, consumer);
}

/* The consumer keeps its loops, and the producer goes to the one nearest to @depth. */
static void propose_plain_turn(LsProposal *proposal, const LsTeSchedule *attach,
                               const LsTeOp *producer, int depth) {
  LsSpot spot = ls_spot_before(proposal, attach);
  const LsStage *consumer = ls_te_stage(spot.state, attach->call.stage);
  for (int i = MIN(depth, consumer->leaves.len - 1); i >= 0; i--) {
    const LsTeAxis *loop = consumer->leaves.items[i];
    const char *call = ls_spell_attach(spot, producer, consumer->origin, loop);
    ls_propose(proposal, LS_LIST_OF(LsEdits, ls_script_replace(proposal, spot.call, call)),
               "attach `%s` at `%s` of `%s` instead", producer->name, loop->var->name,
               consumer->origin->name);
  }
}

/* Inlining an output asks for it to be fused with its producers, which they can do for it. */
static void propose_fusing_producers(LsProposal *proposal, const LsTePlan *plan,
                                     const LsTeSchedule *inlining) {
  const LsPlacement *output = ls_te_placement(plan, inlining->call.stage);
  LsSpot spot = ls_spot_before(proposal, inlining);
  LS_EACH (producer, plan->placements) {
    if (!ls_placement_has_loops(producer) || !ls_list_has(producer->readers, output) ||
        producer->stage->attach_type != LS_ATTACH_ROOT)
      continue;
    const LsTeOp *origin = producer->stage->origin;
    LsEdit edit =
        ls_script_replace(proposal, ls_script_receiver(spot.call), ls_spell_stage(spot, origin));
    ls_propose(proposal, LS_LIST_OF(LsEdits, edit), "fuse `%s` into `%s` instead", origin->name,
               output->stage->origin->name);
  }
}

static void turn_if_backward(LsProposal *proposal, const LsTePlan *plan, const LsStage *stage) {
  const LsTeSchedule *attach = ls_te_last_attach(plan->schedule, stage->origin);
  if (stage->attach_type == LS_ATTACH_INLINE)
    propose_fusing_producers(proposal, plan, attach);
  if (stage->attach_type != LS_ATTACH_SCOPE ||
      !ls_te_depends_on(proposal->arena, attach, stage->origin, stage->attach_stage))
    return;
  Turn turn = {.proposal = proposal,
               .arena = proposal->arena,
               .attach = attach,
               .consumer = ls_te_stage(attach->previous, stage->origin),
               .producer = ls_te_stage(attach->previous, stage->attach_stage)};
  propose_moving_loops(&turn, plan->schedule);
  propose_plain_turn(proposal, attach, stage->attach_stage,
                     ls_list_find(turn.producer->leaves, stage->attach_axis));
}

void ls_propose_turned_attach(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  const LsStage *stage = ls_te_stage(plan->schedule, fault->stage);
  gboolean is_cycle = ls_diag_is(fault->diag, "attach/cycle");
  do {
    turn_if_backward(proposal, plan, stage);
    stage = is_cycle ? ls_te_stage(plan->schedule, stage->attach_stage) : stage;
  } while (stage->origin != fault->stage);
}
