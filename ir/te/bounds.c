/* Bound inference. Needs flow from the outputs back to their producers: a stage computes the
 * smallest box that holds what its readers read during one iteration of its attach loop. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/te/axes.h"
#include "ir/te/planning.h"

/* Whether threads of that kind see one buffer of @scope between them. */
static gboolean is_shared_between(const char *scope, const char *thread) {
  if (g_str_has_prefix(scope, "global"))
    return TRUE;
  if (g_str_has_prefix(scope, "shared"))
    return ls_te_thread_rank(thread) == 1;
  return g_str_has_prefix(scope, "warp") && g_str_equal(thread, "threadIdx.x");
}

/* Whether one buffer of @producer has to serve all iterations of @loop. */
static gboolean serves_all_of(const LsPlacement *producer, LsStageLoop loop) {
  const char *thread = ls_stage_loop_thread(loop);
  return !ls_placement_is_within(producer, loop) ||
         (thread && is_shared_between(producer->scope, thread));
}

static LsRange loop_range(LsArena *arena, LsStageLoop loop) {
  return ls_range_to(arena, ls_stage_loop_extent(loop));
}

static LsIntervals leaf_intervals(LsKnown known, const LsPlacement *producer,
                                  const LsPlacement *reader) {
  LsIntervals intervals = {0};
  LS_EACH (leaf, reader->stage->leaves) {
    LsStageLoop loop = {reader, leaf};
    LsRange range = loop_range(known.arena, loop);
    if (!ls_expr_is_int(range.extent, 1) && !serves_all_of(producer, loop))
      range = ls_range_at(known.arena, leaf->loop_var);
    ls_list_push(known.arena, &intervals, ls_interval_of_range(known, range));
  }
  return intervals;
}

/* What the root axes of @reader run over while one buffer of @producer lives. */
static LsDomain reader_domain(LsKnown known, const LsPlacement *producer,
                              const LsPlacement *reader) {
  LsArena *arena = known.arena;
  const LsStage *stage = reader->stage;
  LsDomain outer_loops = {0};
  LS_EACH (loop, reader->path)
    if (serves_all_of(producer, loop))
      ls_domain_add(arena, &outer_loops, loop.axis->loop_var, loop_range(arena, loop));

  LsIntervals positions =
      ls_stage_intervals(known, stage, reader->ranges, leaf_intervals(known, producer, reader));
  LsDomain domain = {0};
  for (int i = 0; i < stage->op->axes.len + stage->op->reduce_axes.len; i++) {
    const LsTeAxis *axis = stage->axes.items[i];
    const LsExpr *start = reader->ranges.items[i].min;
    const LsExpr *first = ls_simplify(known, ls_add(arena, positions.items[i].min, start));
    const LsExpr *last = ls_simplify(known, ls_add(arena, positions.items[i].max, start));
    LsInterval values = {ls_relax(known, first, outer_loops).min,
                         ls_relax(known, last, outer_loops).max};
    ls_domain_add(arena, &domain, axis->var, ls_interval_to_range(known, values, axis->range));
  }
  return domain;
}

/* As in TVM, the declared range takes over only where it is tighter at both ends. */
static LsRange range_needed(LsKnown known, const LsExpr *index, LsDomain domain, LsRange declared) {
  if (ls_expr_has_load(index))
    return declared;
  LsInterval needed = ls_relax(known, index, domain);
  if (!needed.min || !needed.max ||
      ls_interval_contains(known, needed, ls_interval_of_range(known, declared)))
    return declared;
  return ls_simplify_range(known, ls_interval_to_range(known, needed, declared));
}

static void gather_reads(LsKnown known, LsPlacement *producer, const LsPlacement *reader) {
  LsArena *arena = known.arena;
  LsDomain domain = reader_domain(known, producer, reader);
  LsExprs loads = {0};
  LS_EACH (body, reader->bodies)
    ls_expr_collect(arena, body, LS_EXPR_LOAD, &loads);
  LS_EACH (load, loads) {
    if (!ls_list_has(producer->stage->origin->outputs, load->buffer))
      continue;
    LsStageRead read = {.reader = reader, .load = load};
    for (int i = 0; i < load->args.len; i++)
      ls_list_push(arena, &read.needs,
                   range_needed(known, load->args.items[i], domain,
                                producer->stage->op->axes.items[i]->range));
    ls_list_push(arena, &producer->reads, read);
  }
}

static LsRange range_of_all_reads(LsKnown known, const LsPlacement *producer, int dimension) {
  LsInterval hull = ls_interval_of_range(known, producer->reads.items[0].needs.items[dimension]);
  LS_EACH (read, producer->reads)
    hull = ls_interval_hull(known, hull, ls_interval_of_range(known, read.needs.items[dimension]));
  const LsTeAxis *axis = producer->stage->op->axes.items[dimension];
  LsRange range = ls_interval_to_range(known, hull, axis->range);
  range.min = ls_cast(known.arena, axis->var->type, range.min);
  range.extent = ls_cast(known.arena, axis->var->type, range.extent);
  return ls_simplify_range(known, range);
}

static void infer_region(LsKnown known, LsPlacement *placement) {
  placement->region = ls_stage_declared_region(known.arena, placement->stage);
  if (placement->stage->is_output)
    return;
  LS_EACH (reader, placement->readers)
    gather_reads(known, placement, reader);
  /* Folding an inlined expression can leave a stage with no reader. */
  if (placement->reads.len == 0) {
    placement->attach = (LsStageLoop){0};
    placement->path.len = 0;
    return;
  }
  for (int i = 0; i < placement->region.len; i++)
    placement->region.items[i] = range_of_all_reads(known, placement, i);
}

void ls_te_infer_bounds(LsTePlan *plan) {
  for (int i = plan->placements.len - 1; i >= 0; i--) {
    LsPlacement *placement = plan->placements.items[i];
    if (!ls_placement_has_loops(placement))
      continue;
    infer_region(plan->known, placement);
    placement->ranges = ls_stage_ranges(plan->known, placement->stage, placement->region, TRUE);
    LS_EACH (leaf, placement->stage->leaves)
      plan->known = ls_known_range(plan->known, leaf->loop_var,
                                   loop_range(plan->arena, (LsStageLoop){placement, leaf}));
  }
  plan->has_bounds = TRUE;
}
