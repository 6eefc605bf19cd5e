#include "ir/load/fix/tile-call.h"

#include "ir/core/walk.h"
#include "ir/tensorize/tensorize.h"
#include "ir/timeline/plan-script.h"

gboolean ls_earlier_call(const LsTileCall *tile, int step, LsScheduleCall *call) {
  LsProposal about = *tile->proposal;
  about.step = about.timeline->steps.items[step];
  gboolean found = ls_schedule_call_of(&about, call);
  call->proposal = tile->proposal;
  return found;
}

static gboolean find_forming_call(LsTileCall *tile) {
  tile->forming = tile->call;
  LsArg target = tile->call.step->args.items[0];
  /* A block with none inside it is no tile, but was given in the place of one of its loops. */
  const LsStmt *given = ls_schedule_call_site(&tile->call, target.id).stmt;
  if (ls_stmt_outer_blocks(tile->arena, given->body).len == 0)
    return TRUE;
  while (target.kind == LS_ARG_BLOCK && ls_program_find(tile->forming.program, target.id, NULL))
    if (!ls_earlier_call(tile, tile->forming.step->parent, &tile->forming))
      return FALSE;
  return tile->forming.step->args.items[0].kind == LS_ARG_LOOP;
}

gboolean ls_tile_call_of(LsProposal *proposal, LsTileCall *tile) {
  *tile = (LsTileCall){
      .proposal = proposal, .arena = proposal->arena, .comparison = proposal->diag->comparison};
  if (!tile->comparison || !ls_schedule_call_of(proposal, &tile->call) ||
      tile->call.step->primitive != &ls_primitive_tensorize || !find_forming_call(tile))
    return FALSE;
  const LsStep *forming = tile->forming.step;
  tile->intrin = tile->call.step->args.items[1].intrin;
  tile->target = ls_script_argument(tile->forming.call, 0, forming->primitive->params[0].name);
  tile->first_loop = ls_schedule_call_site(&tile->forming, forming->args.items[0].id);
  LsStmts blocks = ls_stmt_outer_blocks(tile->arena, tile->first_loop.stmt);
  if (blocks.len == 1)
    tile->block = ls_schedule_call_site(&tile->forming, blocks.items[0]->id);
  return blocks.len == 1;
}

const LsMismatch *ls_tile_cause(const LsTileCall *tile, LsMismatchKind kind) {
  const LsMismatch *mismatch = ls_comparison_find(tile->comparison, kind);
  return mismatch && !mismatch->follows ? mismatch : NULL;
}

LsEdits ls_insert_plan(const LsScheduleCall *call, const LsCallPlan *plan) {
  LsStrings lines =
      ls_plan_script(plan, call->proposal->timeline, call->step->index, call->step->variables);
  LsEdits edits = {0};
  LS_EACH (line, lines)
    ls_list_push(plan->arena, &edits, ls_script_insert_before(call->proposal, call->call, line));
  return edits;
}
