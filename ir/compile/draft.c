#include "ir/compile/draft.h"

#include "ir/fusion/kernel-func.h"
#include "ir/fusion/schedule.h"

LsDraft *ls_draft_new(const LsDraftContext *context, const char *name, LsOperators operators) {
  LsDraft *draft = ls_new(context->arena, LsDraft);
  draft->kernel =
      (LsKernel){.name = name,
                 .operators = ls_list_copy(context->arena, operators),
                 .func = ls_kernel_func(context->arena, context->whole, name, operators),
                 .first_step = -1,
                 .last_step = -1};
  return draft;
}

LsScheduler ls_draft_schedule(LsArena *arena, const LsDraft *draft, const LsChoice *choice,
                              LsIds *tile_loops) {
  LsScheduler scheduler = {arena, draft->inlined.program};
  LsIds loops = ls_schedule_tiling(&scheduler, draft->kernel.plan, choice,
                                   draft->kernel.problem->machine->hardware.vector_bytes);
  if (tile_loops)
    *tile_loops = loops;
  return scheduler;
}

static LsTiledProgram build(LsArena *arena, const LsChoice *choice, void *draft) {
  LsTiledProgram program = {0};
  LsScheduler scheduler = ls_draft_schedule(arena, draft, choice, &program.tile_loops);
  program.func = scheduler.refusal ? NULL : ls_scheduler_func(&scheduler);
  return program;
}

static LsKernelAxes open_axes(LsArena *arena, const LsPlan *plan) {
  LsKernelAxes axes = {0};
  LS_EACH (axis, plan->axes)
    if (axis.kind != LS_PLAN_WHOLE)
      ls_list_push(arena, &axes,
                   (LsKernelAxis){axis.name, .is_serial = axis.kind == LS_PLAN_SERIAL});
  LS_EACH (stage, plan->stages)
    for (int i = 0; i < stage->op->loops.len; i++)
      if (stage->axes[i] != LS_NO_PLAN_AXIS && stage->axes[i] < axes.len)
        ls_list_push(arena, &axes.items[stage->axes[i]].loops, stage->op->loops.items[i]->id);
  return axes;
}

/* Leaves @draft alone, but for `inlined`, unless it gets a solution. The problem will build from
 * @home. */
static void solve_as(const LsDraftContext *context, LsDraft *draft, LsDraft *home,
                     gboolean recomputes) {
  LsArena *arena = context->arena;
  LsKernel *kernel = &draft->kernel;
  const LsPlan *plan =
      ls_plan_new(arena, kernel->operators,
                  (LsPlanOptions){context->machine->hardware.buffer_bytes, recomputes});
  if (recomputes && plan->obstacle)
    return;
  draft->inlined = ls_scheduler_start(arena, kernel->func);
  ls_schedule_inlining(&draft->inlined, plan);
  if (draft->inlined.refusal)
    return;
  const LsTilingProblem *problem =
      ls_kernel_problem(arena, context->machine, ls_scheduler_func(&draft->inlined),
                        open_axes(arena, plan), context->sizes, build, home, NULL);
  const LsTilingSolution *solution =
      problem ? ls_tiling_solve(arena, problem, context->solve, context->cancellable) : NULL;
  if (!solution)
    return;
  draft->recomputes = recomputes;
  kernel->plan = plan;
  kernel->problem = problem;
  kernel->solution = solution;
  kernel->chosen = solution->pick;
}

void ls_draft_solve(const LsDraftContext *context, LsDraft *draft) {
  LsKernel *kernel = &draft->kernel;
  if (kernel->operators.items[0]->kind != LS_OPERATOR_OPAQUE)
    solve_as(context, draft, draft, FALSE);
  if (!kernel->solution) {
    kernel->chosen.cost = ls_estimate(context->arena, context->machine,
                                      (LsTiledProgram){kernel->func}, context->sizes)
                              .cost;
  } else if (kernel->chosen.cost.fit != LS_FIT_YES && kernel->operators.len > 1) {
    LsDraft frugal = *draft;
    solve_as(context, &frugal, draft, TRUE);
    if (frugal.kernel.chosen.cost.fit == LS_FIT_YES)
      *draft = frugal;
  }
}
