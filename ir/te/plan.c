#include "ir/te/plan.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/te/axes.h"
#include "ir/te/planning.h"

LsDiag *ls_te_add_fault(LsArena *arena, LsStageFaults *faults, LsStageFault fields,
                        const char *code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsSpan span = fields.cause ? fields.cause->call.span : (LsSpan){0};
  fields.diag = ls_diag_newv(arena, code, span, format, args);
  va_end(args);
  ls_list_push(arena, faults, fields);
  return fields.diag;
}

int ls_te_thread_rank(const char *thread) {
  return !g_str_has_prefix(thread, "blockIdx");
}

static gboolean has_fault(const LsTePlan *plan, const LsStageFault *fault) {
  LS_EACH (other, plan->faults)
    if (other.diag->code == fault->diag->code && other.stage == fault->stage &&
        other.other == fault->other && other.axis == fault->axis)
      return TRUE;
  return FALSE;
}

/* Goes back through the states for as long as each fault was there. */
static void blame(LsTePlan *plan) {
  int open = plan->faults.len;
  for (const LsTeSchedule *state = plan->schedule; open > 0; state = state->previous) {
    g_autoptr(LsArena) scratch = ls_arena_new();
    const LsTePlan *before = state->previous ? ls_te_place_stages(scratch, state->previous) : NULL;
    for (int i = 0; i < plan->faults.len; i++) {
      LsStageFault *fault = &plan->faults.items[i];
      if (fault->cause || (before && has_fault(before, fault)))
        continue;
      fault->cause = state;
      fault->diag->span = state->previous ? state->call.span : fault->stage->span;
      open--;
    }
  }
}

const LsTePlan *ls_te_plan(LsArena *arena, const LsTeSchedule *schedule) {
  LsTePlan *plan = ls_te_place_stages(arena, schedule);
  if (plan->faults.len > 0) {
    blame(plan);
    return plan;
  }
  ls_te_infer_bounds(plan);
  ls_te_check_threads(plan);
  return plan;
}

const LsPlacement *ls_te_placement(const LsTePlan *plan, const LsTeOp *stage) {
  LS_EACH (placement, plan->placements)
    if (placement->stage->origin == stage)
      return placement;
  return NULL;
}

gboolean ls_placement_has_loops(const LsPlacement *placement) {
  return !placement->inlined && !ls_te_is_placeholder(placement->stage->op);
}

gboolean ls_placement_is_within(const LsPlacement *placement, LsStageLoop loop) {
  LS_EACH (around, placement->path)
    if (around.owner == loop.owner && around.axis == loop.axis)
      return TRUE;
  return placement == loop.owner;
}

const LsExpr *ls_stage_loop_extent(LsStageLoop loop) {
  return ls_of_axis(loop.owner->stage, loop.owner->ranges, loop.axis).extent;
}

const LsExpr *ls_placement_size(const LsTePlan *plan, const LsPlacement *placement) {
  const LsExpr *size = ls_int(plan->arena, LS_INT64, 1);
  LS_EACH (range, placement->region)
    size = ls_mul(plan->arena, size, range.extent);
  return ls_simplify(plan->known, size);
}

const char *ls_stage_loop_thread(LsStageLoop loop) {
  const LsTeAxis *thread = ls_stage_mark(loop.owner->stage, loop.axis)->thread;
  return thread ? thread->thread : NULL;
}
