/* Fixes for the thread bindings of a stage schedule. */
#include "ir/arith/simplify.h"
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"
#include "ir/text/print.h"

static LsStageLoop loop_with_id(const LsTePlan *plan, LsId id) {
  LS_EACH (placement, plan->placements)
    LS_EACH (leaf, placement->stage->leaves)
      if (leaf->id == id)
        return (LsStageLoop){placement, leaf};
  g_assert_not_reached();
}

static LsSpot bind_spot(LsProposal *proposal, LsStageLoop loop) {
  return ls_spot_before(proposal, ls_stage_mark(loop.owner->stage, loop.axis)->bound_in);
}

/* Splits the loop just before it is bound, and binds the inner part. */
static LsEdits split_before_binding(LsProposal *proposal, LsStageLoop loop, const char *how) {
  LsArena *arena = proposal->arena;
  LsSpot spot = bind_spot(proposal, loop);
  const LsPyNode *axis = ls_spot_axis_argument(spot, 0);
  const char *lane =
      ls_script_new_name(proposal, ls_format(arena, "%s_thread", loop.axis->var->name));
  const char *split =
      ls_script_method_call(proposal, ls_script_text(proposal, ls_script_receiver(spot.call)),
                            "split", LS_LIST_OF(LsStrings, ls_script_text(proposal, axis), how));
  return ls_script_pass_inner_part(proposal, axis, split, lane);
}

static void propose_matching(LsProposal *proposal, const LsTePlan *plan, LsStageLoop loop,
                             LsStageLoop model) {
  if (ls_stage_loop_extent(model)->kind != LS_EXPR_INT)
    return;
  const char *extent = ls_print_expr(proposal->arena, ls_stage_loop_extent(model));
  const LsTeSchedule *made = plan->schedule;
  while (made && !ls_list_has(made->call.made, loop.axis))
    made = made->previous;
  LsEdits edits = {0};
  if (made && made->call.made.len > 1)
    ls_list_push(proposal->arena, &edits,
                 ls_resize_part(proposal, made, ls_list_find(made->call.made, loop.axis), extent));
  else
    edits = split_before_binding(proposal, loop, ls_format(proposal->arena, "factor=%s", extent));
  ls_propose(proposal, edits, "split `%s` for %s threads, as `%s` is",
             loop.owner->stage->origin->name, extent, model.owner->stage->origin->name);
}

/* Two kernels need only stop sharing a `thread_axis` object. */
static void propose_own_thread_axis(LsProposal *proposal, LsStageLoop loop) {
  LsSpot spot = bind_spot(proposal, loop);
  const LsPyNode *thread = ls_script_argument(spot.call, 1, "thread_ivar");
  const LsPyNode *definition =
      ls_script_definition(proposal, ls_script_text(proposal, thread), spot.call);
  if (!definition || definition->kind != LS_PY_NODE_ASSIGN ||
      definition->child[0]->kind != LS_PY_NODE_CALL)
    return;
  LsEdit edit = ls_script_replace(proposal, thread, ls_script_text(proposal, definition->child[0]));
  ls_propose(proposal, LS_LIST_OF(LsEdits, edit), "give the kernel of `%s` a `%s` of its own",
             loop.owner->stage->origin->name, ls_stage_loop_thread(loop));
}

void ls_propose_thread_extent(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  LsStageLoop loop = loop_with_id(plan, fault->diag->labels.items[0].node);
  LsStageLoop model = loop_with_id(plan, fault->diag->labels.items[1].node);
  if (!loop.owner->attach.owner && loop.owner != model.owner)
    propose_own_thread_axis(proposal, loop);
  propose_matching(proposal, plan, loop, model);
  propose_matching(proposal, plan, model, loop);
}

/* Binds a loop of the parent that is as long, and attaches the stage inside it. */
static void propose_binding_parent(LsProposal *proposal, const LsTePlan *plan, LsStageLoop loop,
                                   LsStageLoop outer) {
  const LsTeOp *stage = loop.owner->stage->origin;
  const LsTeOp *parent = outer.owner->stage->origin;
  LsSpot bind = bind_spot(proposal, loop);
  LsSpot attach = ls_spot_before(proposal, ls_te_last_attach(plan->schedule, stage));
  LsEdits edits = {0};
  ls_spot_retarget(bind, parent, &edits);
  ls_spot_set_axes(bind, LS_LIST_OF(LsStrings, ls_spell_axis(bind, parent, outer.axis)), &edits);
  ls_spot_set_axes(attach, LS_LIST_OF(LsStrings, ls_spell_axis(attach, parent, outer.axis)),
                   &edits);
  ls_propose(proposal, edits, "bind `%s` of `%s` instead, and attach `%s` inside it",
             outer.axis->var->name, parent->name, stage->name);
}

void ls_propose_thread_from_zero(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  LsStageLoop loop = {ls_te_placement(plan, fault->stage), fault->axis};
  const LsPlacement *parent = loop.owner->attach.owner;
  /* Threads can fill a buffer between them only if they all see it. */
  const char *scope = loop.owner->scope;
  if (g_str_has_prefix(scope, "shared") || g_str_has_prefix(scope, "global"))
    ls_propose(proposal, split_before_binding(proposal, loop, "nparts=1"),
               "split `%s` of `%s`, so that the bound loop starts at 0", loop.axis->var->name,
               fault->stage->name);
  if (!parent)
    return;
  LS_EACH (leaf, parent->stage->leaves) {
    LsStageLoop outer = {parent, leaf};
    if (!ls_placement_is_within(loop.owner, outer) && !ls_stage_loop_thread(outer) &&
        ls_prove_equal(plan->known, ls_stage_loop_extent(outer), ls_stage_loop_extent(loop)))
      propose_binding_parent(proposal, plan, loop, outer);
  }
}
