#include "ir/load/fix/stage-script.h"

LsSpot ls_spot_after(LsProposal *proposal, const LsTeSchedule *made) {
  LS_EACH (step, proposal->timeline->steps)
    if (step->stages == made)
      return (LsSpot){proposal, step, ls_script_call(proposal, step->span), made};
  g_assert_not_reached();
}

LsSpot ls_spot_before(LsProposal *proposal, const LsTeSchedule *made) {
  LsSpot spot = ls_spot_after(proposal, made);
  spot.state = made->previous;
  return spot;
}

/* The name that the spot's own call gave to its result number @index of @count. */
static const char *result_name(LsSpot spot, int index, int count) {
  const LsPyNode *statement = ls_script_statement(spot.proposal, spot.call);
  if (spot.state != spot.step->stages || index < 0 || !statement ||
      statement->kind != LS_PY_NODE_ASSIGN || statement->child[0] != spot.call)
    return NULL;
  const LsPyNode *target = statement->child[1];
  if (count > 1)
    target = target->kind == LS_PY_NODE_TUPLE && target->n_children == count ? target->child[index]
                                                                             : NULL;
  return target && target->kind == LS_PY_NODE_NAME ? ls_script_text(spot.proposal, target) : NULL;
}

/* A stage inside a `topi` operator has no name, and is reached through one that reads it. */
const char *ls_spell_tensor(LsSpot spot, const LsTeOp *stage) {
  LsArena *arena = spot.proposal->arena;
  LS_EACH (tensor, stage->outputs)
    if (ls_script_variable(spot.step, tensor->id))
      return ls_script_variable(spot.step, tensor->id);
  if (spot.step->stages->call.target == stage && result_name(spot, 0, 1))
    return result_name(spot, 0, 1);
  LS_EACH (reader, spot.state->stages) {
    LsBuffers inputs = ls_te_inputs(arena, reader->origin->bodies);
    int position = ls_list_find(inputs, stage->outputs.items[0]);
    if (position < 0)
      continue;
    const char *through = ls_spell_tensor(spot, reader->origin);
    return through ? ls_format(arena, "%s.op.input_tensors[%d]", through, position) : NULL;
  }
  return NULL;
}

const char *ls_spell_stage(LsSpot spot, const LsTeOp *stage) {
  const LsStage *present = ls_te_stage(spot.state, stage);
  if (!present)
    return NULL;
  if (ls_script_variable(spot.step, present->id))
    return ls_script_variable(spot.step, present->id);
  const char *schedule = ls_script_variable(spot.step, spot.state->root_id);
  const char *tensor = ls_spell_tensor(spot, stage);
  return schedule && tensor ? ls_format(spot.proposal->arena, "%s[%s]", schedule, tensor) : NULL;
}

const char *ls_spell_axis_position(LsSpot spot, const LsTeOp *stage, const LsTeAxis *axis) {
  const char *spelled = ls_spell_stage(spot, stage);
  if (!spelled)
    return NULL;
  const LsStage *present = ls_te_stage(spot.state, stage);
  const struct {
    const char *name;
    LsTeAxes axes;
  } lists[] = {{"op.axis", present->op->axes},
               {"op.reduce_axis", present->op->reduce_axes},
               {"leaf_iter_vars", present->leaves}};
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
    if (ls_list_has(lists[i].axes, axis))
      return ls_format(spot.proposal->arena, "%s.%s[%d]", spelled, lists[i].name,
                       ls_list_find(lists[i].axes, axis));
  return NULL;
}

const char *ls_spell_axis(LsSpot spot, const LsTeOp *stage, const LsTeAxis *axis) {
  LsTeAxes made = spot.step->stages->call.made;
  const char *name = result_name(spot, ls_list_find(made, axis), made.len);
  if (!name && axis)
    name = ls_script_variable(spot.step, axis->id);
  return name && !g_str_equal(name, "_") ? name : ls_spell_axis_position(spot, stage, axis);
}

const char *ls_spell_attach(LsSpot spot, const LsTeOp *stage, const LsTeOp *parent,
                            const LsTeAxis *axis) {
  LsStrings arguments =
      LS_LIST_OF(LsStrings, ls_spell_stage(spot, parent), ls_spell_axis(spot, parent, axis));
  return ls_script_method_call(spot.proposal, ls_spell_stage(spot, stage), "compute_at", arguments);
}

static gboolean is_method(LsSpot spot, const char *method) {
  return g_str_equal(spot.step->stages->call.method, method);
}

const LsPyNode *ls_spot_axis_argument(LsSpot spot, int index) {
  if (is_method(spot, "compute_at"))
    return ls_script_argument(spot.call, 1, "scope");
  if (is_method(spot, "rfactor"))
    return ls_script_argument(spot.call, 1, "axis");
  if (is_method(spot, "tile"))
    return ls_script_argument(spot.call, index, index == 0 ? "x_parent" : "y_parent");
  return ls_script_argument(spot.call, index, is_method(spot, "split") ? "parent" : "var");
}

void ls_spot_retarget(LsSpot spot, const LsTeOp *stage, LsEdits *edits) {
  gboolean by_tensor = is_method(spot, "rfactor");
  const LsPyNode *node = by_tensor || is_method(spot, "compute_at")
                             ? ls_script_argument(spot.call, 0, by_tensor ? "tensor" : "parent")
                             : ls_script_receiver(spot.call);
  const char *text = by_tensor ? ls_spell_tensor(spot, stage) : ls_spell_stage(spot, stage);
  ls_list_push(spot.proposal->arena, edits, ls_script_replace(spot.proposal, node, text));
}

void ls_spot_set_axes(LsSpot spot, LsStrings axes, LsEdits *edits) {
  LsProposal *proposal = spot.proposal;
  if (is_method(spot, "reorder") || is_method(spot, "fuse")) {
    const char *text =
        ls_list_has(axes, NULL) ? NULL : ls_strings_join(proposal->arena, axes, ", ");
    ls_list_push(proposal->arena, edits, ls_script_replace_arguments(proposal, spot.call, text));
    return;
  }
  for (int i = 0; i < axes.len; i++)
    ls_list_push(proposal->arena, edits,
                 ls_script_replace(proposal, ls_spot_axis_argument(spot, i), axes.items[i]));
}

LsEdit ls_resize_part(LsProposal *proposal, const LsTeSchedule *made, int part,
                      const char *extent) {
  LsSpot spot = ls_spot_before(proposal, made);
  if (made->call.made.len == 4)
    return ls_script_replace(
        proposal,
        part >= 2 ? ls_script_argument(spot.call, part, part == 2 ? "x_factor" : "y_factor") : NULL,
        extent);
  const LsPyNode *amount = part == 1 ? ls_script_argument(spot.call, 1, "factor")
                                     : ls_script_argument(spot.call, 2, "nparts");
  const char *axis = ls_script_text(proposal, ls_spot_axis_argument(spot, 0));
  if (amount || !axis)
    return ls_script_replace(proposal, amount, extent);
  return ls_script_replace_arguments(
      proposal, spot.call,
      ls_format(proposal->arena, "%s, %s=%s", axis, part == 1 ? "factor" : "nparts", extent));
}

const LsTeOp *ls_te_call_loop_owner(const LsTeCall *call) {
  return g_str_equal(call->method, "compute_at") ? call->target : call->stage;
}

const LsTeSchedule *ls_te_last_attach(const LsTeSchedule *state, const LsTeOp *stage) {
  while (state && !(state->call.stage == stage && g_str_has_prefix(state->call.method, "compute_")))
    state = state->previous;
  return state;
}

const LsStageFault *ls_proposal_stage_fault(const LsProposal *proposal, const LsTePlan **plan) {
  const LsTeSchedule *cause = proposal->step ? proposal->step->stages : NULL;
  if (!cause || cause->call.refused)
    return NULL;
  for (int i = proposal->timeline->steps.len - 1; i >= proposal->step->index; i--) {
    const LsTeSchedule *state = proposal->timeline->steps.items[i]->stages;
    if (!state || state->root_id != cause->root_id || state->call.refused)
      continue;
    *plan = ls_te_plan(proposal->arena, state);
    LsStageFaults faults = (*plan)->faults.len > 0 ? (*plan)->faults : ls_te_plan_warnings(*plan);
    for (int j = 0; j < faults.len; j++)
      if (faults.items[j].cause == cause &&
          g_str_equal(faults.items[j].diag->message, proposal->diag->message))
        return &faults.items[j];
  }
  return NULL;
}

gboolean ls_te_depends_on(LsArena *arena, const LsTeSchedule *state, const LsTeOp *reader,
                          const LsTeOp *producer) {
  LsBuffers downstream = ls_list_copy(arena, producer->outputs);
  LS_EACH (stage, state->stages) {
    LsBuffers inputs = ls_te_inputs(arena, stage->op->bodies);
    gboolean reads = FALSE;
    LS_EACH (input, inputs)
      reads = reads || ls_list_has(downstream, input);
    if (stage->origin == reader)
      return reads;
    if (reads)
      ls_list_extend(arena, &downstream, stage->origin->outputs);
  }
  return FALSE;
}
