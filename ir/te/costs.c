/* Warnings about attach points that are legal but costly. */
#include "ir/core/walk.h"
#include "ir/te/planning.h"
#include "ir/text/print.h"

/* Overlapping tiles recompute their rims, which is a fair price and stays below this. */
#define MANY_TIMES 2.0

static LsStageFault warning_about(const LsTePlan *plan, const LsPlacement *placement) {
  const LsTeOp *stage = placement->stage->origin;
  const LsTeSchedule *state = plan->schedule;
  while (state->call.stage != stage || !g_str_equal(state->call.method, "compute_at"))
    state = state->previous;
  return (LsStageFault){.stage = stage,
                        .other = placement->attach.owner->stage->origin,
                        .axis = placement->attach.axis,
                        .cause = state};
}

static void finish_warning(LsArena *arena, LsDiag *diag, const LsPlacement *placement) {
  diag->severity = LS_SEVERITY_WARNING;
  ls_diag_label(arena, diag, placement->attach.axis->id, "`%s` is attached here",
                placement->stage->origin->name);
}

/* The innermost loop around @placement that @extent depends on, or NULL. */
static const LsTeAxis *loop_behind(const LsPlacement *placement, const LsExpr *extent) {
  const LsTeAxis *found = NULL;
  LS_EACH (loop, placement->path)
    if (ls_expr_uses(extent, loop.axis->loop_var))
      found = loop.axis;
  return found;
}

static void check_steady_size(const LsTePlan *plan, const LsPlacement *placement,
                              LsStageFaults *warnings) {
  LsArena *arena = plan->arena;
  for (int i = 0; i < placement->region.len; i++) {
    const LsExpr *extent = placement->region.items[i].extent;
    const LsTeAxis *loop = loop_behind(placement, extent);
    if (!loop)
      continue;
    LsDiag *diag =
        ls_te_add_fault(arena, warnings, warning_about(plan, placement), "attach/varying-size",
                        "the size of `%s` changes from one iteration of `%s` to the next",
                        placement->stage->origin->name, loop->var->name);
    ls_diag_note(arena, diag, "its axis `%s` has `%s` elements",
                 placement->stage->op->axes.items[i]->var->name, ls_print_expr(arena, extent));
    ls_diag_note(arena, diag,
                 "a buffer of changing size cannot live in registers or shared memory");
    finish_warning(arena, diag, placement);
    return;
  }
}

static gboolean binds_thread(const LsPlacement *placement, const char *thread) {
  LS_EACH (leaf, placement->stage->leaves)
    if (g_strcmp0(ls_stage_loop_thread((LsStageLoop){placement, leaf}), thread) == 0)
      return TRUE;
  return FALSE;
}

/* Multiplies @count by @extent, or keeps it in @symbols if it is no number. */
static void multiply(LsArena *arena, double *count, LsExprs *symbols, const LsExpr *extent) {
  if (extent->kind == LS_EXPR_INT)
    *count *= (double)extent->value;
  else
    ls_list_push(arena, symbols, extent);
}

double ls_placement_repeats(LsArena *arena, const LsPlacement *placement) {
  double computed = 1;
  double declared = 1;
  LsExprs computed_symbols = {0};
  LsExprs declared_symbols = {0};
  LS_EACH (loop, placement->path) {
    const char *thread = ls_stage_loop_thread(loop);
    if (!thread || !binds_thread(placement, thread))
      multiply(arena, &computed, &computed_symbols, ls_stage_loop_extent(loop));
  }
  LS_EACH (range, placement->region)
    multiply(arena, &computed, &computed_symbols, range.extent);
  LS_EACH (axis, placement->stage->op->axes)
    multiply(arena, &declared, &declared_symbols, axis->range.extent);
  return declared > 0 && ls_exprs_equal(computed_symbols, declared_symbols) ? computed / declared
                                                                            : 0;
}

static void check_recomputing(const LsTePlan *plan, const LsPlacement *placement,
                              LsStageFaults *warnings) {
  LsArena *arena = plan->arena;
  double factor = ls_placement_repeats(arena, placement);
  /* Fetching the same data again for each tile is what a cache is for. */
  if (factor < MANY_TIMES || placement->stage->op->bodies.items[0]->kind == LS_EXPR_LOAD)
    return;
  char times[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(times, sizeof times, factor < 10 ? "%.2g" : "%.0f", factor);
  LsDiag *diag = ls_te_add_fault(
      arena, warnings, warning_about(plan, placement), "attach/recomputed",
      "each element of `%s` is computed %s times at `%s` of `%s`", placement->stage->origin->name,
      times, placement->attach.axis->var->name, placement->attach.owner->stage->origin->name);
  ls_diag_note(arena, diag, "a loop further out needs a larger buffer, but repeats less work");
  finish_warning(arena, diag, placement);
}

LsStageFaults ls_te_plan_warnings(const LsTePlan *plan) {
  LsStageFaults warnings = {0};
  LS_EACH (placement, plan->placements)
    if (placement->attach.owner) {
      check_steady_size(plan, placement, &warnings);
      check_recomputing(plan, placement, &warnings);
    }
  return warnings;
}
