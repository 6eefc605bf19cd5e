/* Other places for a stage that cannot stay where the script puts it. */
#include "ir/load/fix/proposers.h"
#include "ir/load/fix/stage-script.h"

enum {
  MAX_LOOPS_TRIED = 6
};

static LsStageLoops loops_around_body(LsArena *arena, const LsPlacement *placement) {
  LsStageLoops loops = ls_list_copy(arena, placement->path);
  LS_EACH (leaf, placement->stage->leaves)
    ls_list_push(arena, &loops, (LsStageLoop){placement, leaf});
  return loops;
}

/* The loops that hold every reader of @stage, outermost first. */
static LsStageLoops legal_loops(const LsTePlan *plan, const LsTeOp *stage) {
  LsArena *arena = plan->arena;
  LsTeEdit at_root =
      ls_te_edit(ls_te_catalogue_new(arena), plan->schedule, "compute_root", (LsSpan){0});
  ls_te_compute_root(&at_root, stage);
  LsPlacements readers = ls_te_placement(ls_te_plan(arena, at_root.next), stage)->readers;
  LsStageLoops common = {0};
  for (int i = 0; i < readers.len; i++) {
    LsStageLoops own = loops_around_body(arena, readers.items[i]);
    int shared = 0;
    while (shared < MIN(common.len, own.len) && common.items[shared].axis == own.items[shared].axis)
      shared++;
    common = ls_list_slice(own, 0, i == 0 ? own.len : shared);
  }
  return common;
}

/* Rewrites the call @attach; or, if the loop does not exist yet there, moves it to the end. */
static void propose_loop(LsProposal *proposal, const LsTePlan *plan, const LsTeSchedule *attach,
                         LsStageLoop loop) {
  const LsTeOp *stage = attach->call.stage;
  const LsTeOp *parent = loop.owner->stage->origin;
  LsSpot spot = ls_spot_before(proposal, attach);
  const LsStage *parent_then = ls_te_stage(spot.state, parent);
  LsEdits edits = {0};
  if (parent_then && ls_list_has(parent_then->leaves, loop.axis)) {
    ls_list_push(
        proposal->arena, &edits,
        ls_script_replace(proposal, spot.call, ls_spell_attach(spot, stage, parent, loop.axis)));
  } else {
    LsSpot end = ls_spot_after(proposal, plan->schedule);
    ls_list_push(proposal->arena, &edits, ls_script_remove(proposal, spot.call));
    ls_list_push(
        proposal->arena, &edits,
        ls_script_insert_after(proposal, end.call, ls_spell_attach(end, stage, parent, loop.axis)));
  }
  ls_propose(proposal, edits, "attach `%s` at `%s` of `%s` instead", stage->name,
             loop.axis->var->name, parent->name);
}

static gboolean can_hold_stages(LsStageLoop loop) {
  return ls_stage_mark(loop.owner->stage, loop.axis)->kind != LS_LOOP_VECTORIZED;
}

void ls_propose_legal_attach(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  const LsPlacement *placement = ls_te_placement(plan, fault->stage);
  const LsTeSchedule *attach = ls_te_last_attach(plan->schedule, fault->stage);
  LsStageLoops loops = legal_loops(plan, fault->stage);
  /* Inlining is nearest to the innermost loop. */
  int wanted = (placement->path.len > 0 ? MIN(placement->path.len, loops.len) : loops.len) - 1;
  int tried = 0;
  for (int distance = 0; distance < loops.len; distance++)
    for (int i = 0; i < loops.len; i++)
      if (ABS(i - wanted) == distance && can_hold_stages(loops.items[i]) &&
          tried++ < MAX_LOOPS_TRIED)
        propose_loop(proposal, plan, attach, loops.items[i]);
}

void ls_propose_inline_for_attach(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  const LsStage *stage = ls_te_stage(plan->schedule, fault->stage);
  if (stage->op->reduce_axes.len > 0 || stage->relations.len > 0)
    return;
  const LsPyNode *call =
      ls_spot_before(proposal, ls_te_last_attach(plan->schedule, fault->stage)).call;
  ls_propose(proposal,
             LS_LIST_OF(LsEdits, ls_script_rename_callee(proposal, call, "compute_inline"),
                        ls_script_replace_arguments(proposal, call, "")),
             "inline `%s` into its readers instead", fault->stage->name);
}

/* The stages that must join @placement in its loop: its readers outside, theirs, and so on. */
static LsPlacements readers_to_move(const LsTePlan *plan, const LsPlacement *placement) {
  LsPlacements moved = {0};
  LsPlacements pending = ls_list_copy(plan->arena, placement->readers);
  for (int i = 0; i < pending.len; i++) {
    LsPlacement *reader = pending.items[i];
    if (ls_list_has(moved, reader) || ls_placement_is_within(reader, placement->attach))
      continue;
    if (reader->stage->is_output)
      return (LsPlacements){0};
    /* One that is attached inside another comes along with that. */
    if (!reader->attach.owner || ls_placement_is_within(placement, reader->attach))
      ls_list_push(plan->arena, &moved, reader);
    LS_EACH (next, reader->readers)
      if (!ls_list_has(pending, next))
        ls_list_push(plan->arena, &pending, next);
  }
  return moved;
}

void ls_propose_attached_readers(LsProposal *proposal) {
  const LsTePlan *plan;
  const LsStageFault *fault = ls_proposal_stage_fault(proposal, &plan);
  if (!fault)
    return;
  const LsPlacement *placement = ls_te_placement(plan, fault->stage);
  const LsTeOp *parent = placement->attach.owner->stage->origin;
  LsPlacements readers = readers_to_move(plan, placement);
  LsEdits edits = {0};
  LsStrings names = {0};
  LS_EACH (reader, readers) {
    /* A reader that the script places has that call changed, since it would win over a new one. */
    const LsTeOp *origin = reader->stage->origin;
    const LsTeSchedule *own = ls_te_last_attach(plan->schedule, origin);
    LsSpot spot = own ? ls_spot_before(proposal, own) : ls_spot_after(proposal, fault->cause);
    const LsStage *parent_then = ls_te_stage(spot.state, parent);
    gboolean in_place = parent_then && ls_list_has(parent_then->leaves, placement->attach.axis);
    if (!in_place)
      spot = ls_spot_after(proposal, plan->schedule);
    const char *call = ls_spell_attach(spot, origin, parent, placement->attach.axis);
    ls_list_push(proposal->arena, &edits,
                 own && in_place ? ls_script_replace(proposal, spot.call, call)
                                 : ls_script_insert_after(proposal, spot.call, call));
    ls_list_push(proposal->arena, &names, origin->name);
  }
  if (readers.len > 0)
    ls_propose(proposal, edits, "attach `%s` at `%s` of `%s` too",
               ls_strings_join(proposal->arena, names, "`, `"), placement->attach.axis->var->name,
               parent->name);
}

/* A stage in shared or local memory that is left at the root is a kernel of its own, and its buffer
 * is gone before its reader starts. It belongs inside that reader's threads. */
void ls_propose_attached_caches(LsProposal *proposal) {
  const LsTeSchedule *last = ls_list_last(proposal->timeline->steps)->stages;
  if (!last || last->call.refused)
    return;
  const LsTePlan *plan = ls_te_plan(proposal->arena, last);
  LsSpot end = ls_spot_after(proposal, last);
  for (int i = plan->placements.len - 1; i >= 0; i--) {
    const LsPlacement *placement = plan->placements.items[i];
    if (placement->stage->attach_type != LS_ATTACH_ROOT ||
        g_str_has_prefix(placement->scope, "global"))
      continue;
    LsStageLoops loops = legal_loops(plan, placement->stage->origin);
    while (loops.len > 0 && !ls_stage_loop_thread(ls_list_last(loops)))
      loops.len--;
    if (loops.len == 0)
      continue;
    const LsTeOp *parent = ls_list_last(loops).owner->stage->origin;
    const LsTeAxis *axis = ls_list_last(loops).axis;
    const char *call = ls_spell_attach(end, placement->stage->origin, parent, axis);
    ls_propose(proposal, LS_LIST_OF(LsEdits, ls_script_insert_after(proposal, end.call, call)),
               "attach `%s` at `%s` of `%s`", placement->stage->origin->name, axis->var->name,
               parent->name);
  }
}
