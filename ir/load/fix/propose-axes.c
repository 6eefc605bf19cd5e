/* Fixes for calls on a stage schedule that name the wrong axes, or ones that have gone stale. */
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"

static const LsTeSchedule *refused_call(const LsProposal *proposal) {
  const LsTeSchedule *state = proposal->step ? proposal->step->stages : NULL;
  return state && state->call.refused ? state : NULL;
}

static void follow_links(LsArena *arena, const LsTeSchedule *state, GHashTable *ids) {
  LS_LIST(const LsTeSchedule *) history = {0};
  for (; state; state = state->previous)
    ls_list_insert(arena, &history, 0, state);
  LS_EACH (past, history)
    LS_EACH (link, past->call.links)
      if (g_hash_table_contains(ids, GUINT_TO_POINTER(link.from)))
        g_hash_table_add(ids, GUINT_TO_POINTER(link.to));
}

/* The loops of @stage that @axis is, or has become. */
static LsTeAxes successors(LsSpot spot, const LsStage *stage, const LsTeAxis *axis) {
  g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
  g_hash_table_add(ids, GUINT_TO_POINTER(axis->id));
  if (!ls_list_has(stage->leaves, axis))
    follow_links(spot.proposal->arena, spot.state, ids);
  LsTeAxes found = {0};
  LS_EACH (leaf, stage->leaves)
    if (g_hash_table_contains(ids, GUINT_TO_POINTER(leaf->id)))
      ls_list_push(spot.proposal->arena, &found, leaf);
  return found;
}

/* The axis of @stage that stands where @axis stands in the operation that declared it. */
static const LsTeAxis *namesake(LsSpot spot, const LsStage *stage, const LsTeAxis *axis) {
  gboolean reduces = axis->kind == LS_AXIS_REDUCE;
  LsTeAxes own = reduces ? stage->op->reduce_axes : stage->op->axes;
  LS_EACH (other, spot.state->stages) {
    int position = ls_list_find(reduces ? other->op->reduce_axes : other->op->axes, axis);
    if (position >= 0 && position < own.len)
      return own.items[position];
  }
  return NULL;
}

static gboolean takes_any_number(const LsTeCall *call) {
  return g_str_equal(call->method, "reorder") || g_str_equal(call->method, "fuse");
}

/* The script's text for the call's axis number @index. A variable that held an axis of the old
 * operation is given the new one, so that it keeps its name in the calls that follow. */
static const char *refetch(LsSpot spot, int index, const LsStage *stage, const LsTeAxis *fresh,
                           LsEdits *edits) {
  LsProposal *proposal = spot.proposal;
  const LsTeAxis *stale = spot.step->stages->call.given.items[index];
  const LsPyNode *argument = ls_spot_axis_argument(spot, index);
  if (argument && fresh == stale)
    return ls_script_text(proposal, argument);
  const char *spelled = ls_spell_axis(spot, stage->origin, fresh);
  gboolean is_in_use = FALSE;
  LS_EACH (other, spot.state->stages)
    is_in_use = is_in_use || ls_list_has(other->axes, stale);
  if (!spelled || !argument || argument->kind != LS_PY_NODE_NAME || is_in_use)
    return spelled;
  const char *name = ls_script_text(proposal, argument);
  ls_list_push(proposal->arena, edits,
               ls_script_insert_before(proposal, spot.call,
                                       ls_format(proposal->arena, "%s = %s", name, spelled)));
  return name;
}

/* Where a call takes one loop and the axis has become several, @outermost says which to take. */
static void propose_refetch(LsSpot spot, const LsStage *stage, gboolean outermost) {
  LsArena *arena = spot.proposal->arena;
  const LsTeCall *call = &spot.step->stages->call;
  LsEdits edits = {0};
  LsStrings spelled = {0};
  LsTeAxes used = {0};
  for (int i = 0; i < call->given.len; i++) {
    LsTeAxes fresh = successors(spot, stage, call->given.items[i]);
    const LsTeAxis *twin = namesake(spot, stage, call->given.items[i]);
    if (fresh.len == 0 && twin)
      fresh = successors(spot, stage, twin);
    if (fresh.len == 0)
      return;
    if (!takes_any_number(call))
      fresh =
          outermost ? ls_list_slice(fresh, 0, 1) : ls_list_slice(fresh, fresh.len - 1, fresh.len);
    LS_EACH (axis, fresh) {
      if (ls_list_has(used, axis))
        continue;
      ls_list_push(arena, &used, axis);
      ls_list_push(arena, &spelled,
                   fresh.len == 1 ? refetch(spot, i, stage, axis, &edits)
                                  : ls_spell_axis(spot, stage->origin, axis));
    }
  }
  ls_spot_set_axes(spot, spelled, &edits);
  LsStrings names = {0};
  LS_EACH (axis, used)
    ls_list_push(arena, &names, axis->var->name);
  ls_propose(spot.proposal, edits, "use the loop%s `%s` that `%s` has now", used.len > 1 ? "s" : "",
             ls_strings_join(arena, names, "`, `"), stage->origin->name);
}

/* The call goes to the stage that has its axes. A `reorder` of axes that now lie in two stages
 * keeps those of the stage that has most of them. */
static void propose_owner(LsSpot spot, const LsStage *owner) {
  LsArena *arena = spot.proposal->arena;
  const LsTeCall *call = &spot.step->stages->call;
  LsStrings spelled = {0};
  LS_EACH (axis, call->given) {
    LsTeAxes fresh = successors(spot, owner, axis);
    const LsTeAxis *twin = namesake(spot, owner, axis);
    if (fresh.len == 0 && ls_list_has(owner->leaves, twin))
      ls_list_push(arena, &fresh, twin);
    if (fresh.len == 1)
      ls_list_push(arena, &spelled, ls_spell_axis(spot, owner->origin, fresh.items[0]));
  }
  gboolean is_reorder = g_str_equal(call->method, "reorder");
  if (spelled.len < (is_reorder ? 2 : call->given.len))
    return;
  LsEdits edits = {0};
  ls_spot_retarget(spot, owner->origin, &edits);
  if (call->given.len > 1)
    ls_spot_set_axes(spot, spelled, &edits);
  ls_propose(spot.proposal, edits, "call `%s` %s `%s`, which has that loop", call->method,
             g_str_equal(call->method, "compute_at") ? "with" : "on", owner->origin->name);
}

void ls_propose_fresh_axes(LsProposal *proposal) {
  const LsTeSchedule *refused = refused_call(proposal);
  if (!refused)
    return;
  LsSpot spot = ls_spot_before(proposal, refused);
  const LsStage *stage = ls_te_stage(spot.state, ls_te_call_loop_owner(&refused->call));
  /* Threads and cores take the outer part of a split, and all else keeps to the inner, as an
   * attach point does in TVM. */
  gboolean outer_first = g_str_equal(refused->call.method, "parallel");
  propose_refetch(spot, stage, outer_first);
  propose_refetch(spot, stage, !outer_first);
  LS_EACH (owner, spot.state->stages) {
    gboolean has_one = FALSE;
    LS_EACH (axis, refused->call.given)
      has_one = has_one || (ls_list_has(owner->leaves, axis) && !ls_list_has(stage->leaves, axis));
    if (has_one)
      propose_owner(spot, owner);
  }
}

/* `parallel` and `vectorize` at the spatial loop nearest to the one that does not allow them. */
void ls_propose_other_axis(LsProposal *proposal) {
  const LsTeSchedule *state = proposal->step ? proposal->step->stages : NULL;
  if (!state || !(g_str_equal(state->call.method, "parallel") ||
                  g_str_equal(state->call.method, "vectorize")))
    return;
  LsSpot spot = ls_spot_before(proposal, state);
  const LsStage *stage = ls_te_stage(spot.state, state->call.stage);
  int asked = ls_list_find(stage->leaves, state->call.given.items[0]);
  for (int distance = 1; distance < stage->leaves.len; distance++)
    LS_EACH (leaf, stage->leaves) {
      if (ABS(ls_list_find(stage->leaves, leaf) - asked) != distance ||
          leaf->kind == LS_AXIS_REDUCE)
        continue;
      LsEdits edits = {0};
      ls_spot_set_axes(spot, LS_LIST_OF(LsStrings, ls_spell_axis(spot, stage->origin, leaf)),
                       &edits);
      ls_propose(proposal, edits, "call `%s` on `%s`, the nearest loop that allows it",
                 state->call.method, leaf->var->name);
    }
}

/* Brings the loops to be fused together, at the place of the outermost. */
void ls_propose_reorder_to_fuse(LsProposal *proposal) {
  const LsTeSchedule *refused = refused_call(proposal);
  if (!refused || !g_str_equal(refused->call.method, "fuse"))
    return;
  LsSpot spot = ls_spot_before(proposal, refused);
  const LsStage *stage = ls_te_stage(spot.state, refused->call.stage);
  LsTeAxes order = ls_list_copy(proposal->arena, refused->call.given);
  int passed = 0;
  LS_EACH (leaf, stage->leaves) {
    if (ls_list_has(refused->call.given, leaf))
      passed++;
    else if (passed > 0 && passed < refused->call.given.len)
      ls_list_push(proposal->arena, &order, leaf);
  }
  LsStrings spelled = {0};
  LS_EACH (axis, order)
    ls_list_push(proposal->arena, &spelled, ls_spell_axis(spot, stage->origin, axis));
  const char *line =
      ls_script_method_call(proposal, ls_spell_stage(spot, stage->origin), "reorder", spelled);
  ls_propose(proposal, LS_LIST_OF(LsEdits, ls_script_insert_before(proposal, spot.call, line)),
             "first reorder the loops of `%s`, so that they are neighbours", stage->origin->name);
}

/* An attach point that a later call did away with is chosen after that call. */
void ls_propose_later_attach(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  LsSpot attach = ls_spot_before(proposal, ls_te_last_attach(plan->schedule, fault->stage));
  LsSpot cause = ls_spot_after(proposal, fault->cause);
  ls_propose(proposal, ls_script_move(proposal, attach.call, cause.call, TRUE),
             "attach `%s` after line %d", fault->stage->name,
             ls_span_position(fault->cause->call.span).line);
}

void ls_propose_present_reader(LsProposal *proposal) {
  const LsTeSchedule *refused = refused_call(proposal);
  if (!refused)
    return;
  LsArena *arena = proposal->arena;
  LsSpot spot = ls_spot_before(proposal, refused);
  LsStrings readers = {0};
  LS_EACH (stage, spot.state->stages) {
    LsBuffers inputs = ls_te_inputs(arena, stage->op->bodies);
    gboolean is_meant = ls_te_depends_on(arena, spot.state, refused->call.target, stage->origin);
    if (is_meant && ls_list_has(inputs, refused->call.stage->outputs.items[0]))
      ls_list_push(arena, &readers, ls_spell_tensor(spot, stage->origin));
  }
  if (readers.len == 0 || ls_list_has(readers, NULL))
    return;
  const char *list = ls_strings_join(arena, readers, ", ");
  LsEdit edit = ls_script_replace(proposal, ls_script_argument(spot.call, 2, "readers"),
                                  ls_format(arena, "[%s]", list));
  ls_propose(proposal, LS_LIST_OF(LsEdits, edit), "cache `%s` for `%s`, which reads it now",
             refused->call.stage->name, list);
}
