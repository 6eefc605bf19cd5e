/* Faults of thread bindings. They show only once bounds are known, and are blamed on `bind`. */
#include "ir/arith/simplify.h"
#include "ir/te/axes.h"
#include "ir/te/planning.h"
#include "ir/text/print.h"

static const LsAxisMark *mark_of(LsStageLoop loop) {
  return ls_stage_mark(loop.owner->stage, loop.axis);
}

static const char *owner_name(LsStageLoop loop) {
  return loop.owner->stage->origin->name;
}

static LsStageFault fault_at(LsStageLoop loop, const LsTeOp *other) {
  return (LsStageFault){.stage = loop.owner->stage->origin,
                        .other = other,
                        .axis = loop.axis,
                        .cause = mark_of(loop)->bound_in};
}

/* The stage at the root that a loop lies in: one kernel. */
static const LsPlacement *kernel_of(LsStageLoop loop) {
  return loop.owner->path.len > 0 ? loop.owner->path.items[0].owner : loop.owner;
}

static gboolean must_agree(LsStageLoop a, LsStageLoop b) {
  const char *thread = ls_stage_loop_thread(a);
  gboolean is_hardware =
      g_str_has_prefix(thread, "blockIdx") || g_str_has_prefix(thread, "threadIdx");
  return mark_of(a)->thread == mark_of(b)->thread ||
         (is_hardware && g_str_equal(thread, ls_stage_loop_thread(b)) &&
          kernel_of(a) == kernel_of(b));
}

static void report_extents(LsTePlan *plan, LsStageLoop loop, LsStageLoop earlier) {
  LsArena *arena = plan->arena;
  const char *thread = ls_stage_loop_thread(loop);
  const char *here = ls_print_expr(arena, ls_stage_loop_extent(loop));
  const char *there = ls_print_expr(arena, ls_stage_loop_extent(earlier));
  LsDiag *diag = ls_te_add_fault(arena, &plan->faults, fault_at(loop, earlier.owner->stage->origin),
                                 "attach/thread-extent",
                                 "`%s` is bound to %s iterations of `%s` here, but to %s of `%s`",
                                 thread, here, owner_name(loop), there, owner_name(earlier));
  ls_diag_label(arena, diag, loop.axis->id, "%s threads", here);
  ls_diag_label(arena, diag, earlier.axis->id, "%s threads", there);
  ls_diag_note(arena, diag, "line %d binds `%s` of `%s` to it",
               ls_span_position(mark_of(earlier)->bound_in->call.span).line,
               earlier.axis->var->name, owner_name(earlier));
  if (kernel_of(loop) != kernel_of(earlier))
    ls_diag_note(arena, diag,
                 "these are separate kernels, so this is only TVM's limit: give each a "
                 "`thread_axis` of its own");
  if (mark_of(loop)->thread != mark_of(earlier)->thread) {
    ls_diag_note(arena, diag,
                 "TVM may not notice, since these are two `thread_axis` objects, but a kernel is "
                 "launched with one number of threads");
    return;
  }
  diag->tvm_says = ls_format(
      arena, "%s domain already inferred, cannot prove their extents are the same %s vs %s", thread,
      there, here);
}

static void check_extent(LsTePlan *plan, LsStageLoop loop, LsStageLoops earlier_loops) {
  LS_EACH (earlier, earlier_loops) {
    if (!must_agree(loop, earlier))
      continue;
    if (!ls_prove_equal(plan->known, ls_stage_loop_extent(loop), ls_stage_loop_extent(earlier)))
      report_extents(plan, loop, earlier);
    return;
  }
}

static void check_start(LsTePlan *plan, LsStageLoop loop) {
  LsArena *arena = plan->arena;
  const LsExpr *start = ls_of_axis(loop.owner->stage, loop.owner->ranges, loop.axis).min;
  if (ls_expr_is_int(start, 0))
    return;
  LsDiag *diag =
      ls_te_add_fault(arena, &plan->faults, fault_at(loop, NULL), "attach/thread-offset",
                      "`%s` is bound to `%s` of `%s`, whose range starts at `%s` and not at 0",
                      ls_stage_loop_thread(loop), loop.axis->var->name, owner_name(loop),
                      ls_print_expr(arena, start));
  ls_diag_label(arena, diag, loop.axis->id, "starts at %s", ls_print_expr(arena, start));
  ls_diag_note(arena, diag,
               "TVM shifts every other loop to start at 0, but not an axis that is bound as it "
               "stands; the parts of a split always start at 0");
  diag->tvm_says = "InferBound requires every leaf iter var's min equals 0";
}

static void check_reduction_order(LsTePlan *plan, LsStageLoop loop) {
  LsTeAxes leaves = loop.owner->stage->leaves;
  LsTeAxes inside = ls_list_slice(leaves, ls_list_find(leaves, loop.axis) + 1, leaves.len);
  LS_EACH (inner, inside) {
    if (loop.axis->kind != LS_AXIS_REDUCE || inner->kind == LS_AXIS_REDUCE)
      continue;
    LsDiag *diag =
        ls_te_add_fault(plan->arena, &plan->faults, fault_at(loop, NULL), "attach/thread-reduction",
                        "threads reduce over `%s` of `%s`, but the spatial loop `%s` is inside it",
                        loop.axis->var->name, owner_name(loop), inner->var->name);
    ls_diag_label(plan->arena, diag, inner->id, "must be outside `%s`", loop.axis->var->name);
    diag->tvm_says = "Cross thread reduce cannot swap with normal data axis";
    return;
  }
}

void ls_te_check_threads(LsTePlan *plan) {
  LsStageLoops bound = {0};
  for (int i = plan->placements.len - 1; i >= 0; i--) {
    const LsPlacement *placement = plan->placements.items[i];
    LS_EACH (leaf, placement->stage->leaves) {
      LsStageLoop loop = {placement, leaf};
      if (!ls_placement_has_loops(placement) || !ls_stage_loop_thread(loop))
        continue;
      check_extent(plan, loop, bound);
      check_start(plan, loop);
      check_reduction_order(plan, loop);
      ls_list_push(plan->arena, &bound, loop);
    }
  }
}
