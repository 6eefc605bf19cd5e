#include "ir/te/axes.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"

/* A list with an unset item for each axis of @stage. */
#define PER_AXIS(List, arena, stage)                                                               \
  ((List){ls_arena_alloc((arena), sizeof *((List *)0)->items * (stage)->axes.len),                 \
          (stage)->axes.len, 0})

static void add_missing(LsArena *arena, LsTeAxes *axes, const LsTeAxis *axis) {
  if (!ls_list_has(*axes, axis))
    ls_list_push(arena, axes, axis);
}

/* Adds the whole if a part is in @axes, or with @to_parts the parts if the whole is. */
static void spread(LsArena *arena, LsTeAxes *axes, LsRelation relation, gboolean to_parts) {
  if (to_parts && ls_list_has(*axes, relation.whole)) {
    add_missing(arena, axes, relation.outer);
    add_missing(arena, axes, relation.inner);
  }
  if (!to_parts && (ls_list_has(*axes, relation.outer) || ls_list_has(*axes, relation.inner)))
    add_missing(arena, axes, relation.whole);
}

LsTeAxes ls_stage_descendants(LsArena *arena, const LsStage *stage, LsTeAxes axes) {
  axes = ls_list_copy(arena, axes);
  LS_EACH (relation, stage->relations)
    spread(arena, &axes, relation, relation.kind != LS_RELATION_FUSE);
  return axes;
}

LsTeAxes ls_stage_ancestors(LsArena *arena, const LsStage *stage, LsTeAxes axes) {
  axes = ls_list_copy(arena, axes);
  for (int i = stage->relations.len - 1; i >= 0; i--) {
    LsRelation relation = stage->relations.items[i];
    spread(arena, &axes, relation, relation.kind == LS_RELATION_FUSE);
  }
  return axes;
}

LsRanges ls_stage_declared_region(LsArena *arena, const LsStage *stage) {
  LsRanges region = {0};
  LS_EACH (axis, stage->op->axes)
    ls_list_push(arena, &region, axis->range);
  return region;
}

static LsTeAxes axes_behind_threads(LsArena *arena, const LsStage *stage) {
  LsTeAxes bound = {0};
  LS_EACH (leaf, stage->leaves)
    if (ls_stage_mark(stage, leaf)->thread)
      ls_list_push(arena, &bound, leaf);
  return ls_stage_ancestors(arena, stage, bound);
}

static void set_extent(LsKnown known, const LsStage *stage, LsRanges ranges, const LsTeAxis *axis,
                       const LsExpr *extent) {
  extent = ls_simplify(known, ls_cast(known.arena, axis->var->type, extent));
  ls_of_axis(stage, ranges, axis) = ls_range_to(known.arena, extent);
}

static void split_range(LsKnown known, const LsStage *stage, LsRanges ranges, LsRelation split,
                        LsTeAxes untightened) {
  gboolean by_factor = split.kind == LS_RELATION_SPLIT_BY_FACTOR;
  const LsTeAxis *given = by_factor ? split.inner : split.outer;
  const LsExpr *whole = ls_of_axis(stage, ranges, split.whole).extent;
  gboolean shorter = !ls_list_has(untightened, given) && !ls_expr_is_int(whole, 0) &&
                     ls_prove(known, ls_lt(known.arena, whole, split.amount));
  set_extent(known, stage, ranges, given, shorter ? whole : split.amount);
  set_extent(known, stage, ranges, by_factor ? split.outer : split.inner,
             ls_ceildiv(known.arena, whole, split.amount));
}

LsRanges ls_stage_ranges(LsKnown known, const LsStage *stage, LsRanges region, gboolean tighten) {
  LsArena *arena = known.arena;
  LsRanges ranges = PER_AXIS(LsRanges, arena, stage);
  for (int i = 0; i < ranges.len; i++)
    ranges.items[i] = i < region.len ? region.items[i] : stage->axes.items[i]->range;
  LsTeAxes untightened = tighten ? axes_behind_threads(arena, stage) : stage->axes;
  LS_EACH (relation, stage->relations) {
    if (relation.kind == LS_RELATION_FUSE)
      set_extent(known, stage, ranges, relation.whole,
                 ls_mul(arena, ls_of_axis(stage, ranges, relation.outer).extent,
                        ls_of_axis(stage, ranges, relation.inner).extent));
    else
      split_range(known, stage, ranges, relation, untightened);
  }
  return ranges;
}

/* An empty axis has no positions, and must not bring a division by zero into the program. */
static const LsExpr *row_length(LsArena *arena, const LsStage *stage, LsRanges ranges,
                                LsRelation relation) {
  const LsExpr *extent = ls_of_axis(stage, ranges, relation.inner).extent;
  return ls_expr_is_int(extent, 0) ? ls_int(arena, extent->type, 1) : extent;
}

static void pass_position(LsArena *arena, const LsStage *stage, LsRanges ranges, LsExprs positions,
                          LsRelation relation, gboolean to_parts) {
  const LsExpr *row = row_length(arena, stage, ranges, relation);
  const LsExpr **whole = &ls_of_axis(stage, positions, relation.whole);
  const LsExpr **outer = &ls_of_axis(stage, positions, relation.outer);
  const LsExpr **inner = &ls_of_axis(stage, positions, relation.inner);
  if (to_parts) {
    *outer = ls_cast(arena, relation.outer->var->type, ls_floordiv(arena, *whole, row));
    *inner = ls_cast(arena, relation.inner->var->type, ls_floormod(arena, *whole, row));
  } else {
    *whole = ls_add(arena, ls_mul(arena, *outer, row), *inner);
  }
}

LsExprs ls_stage_positions(LsArena *arena, const LsStage *stage, LsRanges ranges, LsExprs leaves) {
  LsExprs positions = PER_AXIS(LsExprs, arena, stage);
  for (int i = 0; i < leaves.len; i++)
    ls_of_axis(stage, positions, stage->leaves.items[i]) = leaves.items[i];
  for (int i = stage->relations.len - 1; i >= 0; i--) {
    LsRelation relation = stage->relations.items[i];
    pass_position(arena, stage, ranges, positions, relation, relation.kind == LS_RELATION_FUSE);
  }
  return positions;
}

LsExprs ls_stage_positions_down(LsArena *arena, const LsStage *stage, LsRanges ranges,
                                LsExprs roots) {
  LsExprs positions = PER_AXIS(LsExprs, arena, stage);
  for (int i = 0; i < positions.len; i++)
    positions.items[i] =
        i < roots.len ? roots.items[i] : ls_int(arena, stage->axes.items[i]->var->type, 0);
  LS_EACH (relation, stage->relations)
    pass_position(arena, stage, ranges, positions, relation, relation.kind != LS_RELATION_FUSE);
  return positions;
}

const LsExpr *ls_stage_guard(LsKnown known, const LsStage *stage, LsRanges ranges,
                             LsExprs positions, LsTeAxes axes) {
  LsArena *arena = known.arena;
  const LsExpr *guard = NULL;
  LS_EACH (relation, stage->relations) {
    if (relation.kind == LS_RELATION_FUSE || !ls_list_has(axes, relation.whole))
      continue;
    const LsExpr *extent = ls_of_axis(stage, ranges, relation.whole).extent;
    const LsExpr *covered = ls_mul(arena, ls_of_axis(stage, ranges, relation.outer).extent,
                                   ls_of_axis(stage, ranges, relation.inner).extent);
    const LsExpr *position = ls_simplify(known, ls_of_axis(stage, positions, relation.whole));
    if (!ls_prove_equal(known, covered, extent))
      guard = ls_and(arena, guard, ls_lt(arena, position, extent));
  }
  return guard;
}

static LsInterval whole_axis(LsKnown known, const LsStage *stage, LsRanges ranges,
                             const LsTeAxis *axis) {
  const LsExpr *extent = ls_of_axis(stage, ranges, axis).extent;
  return ls_interval_of_range(known, ls_range_to(known.arena, extent));
}

static gboolean spans_axis(LsKnown known, const LsStage *stage, LsRanges ranges,
                           LsIntervals intervals, const LsTeAxis *axis) {
  LsInterval whole = whole_axis(known, stage, ranges, axis);
  LsInterval interval = ls_of_axis(stage, intervals, axis);
  return ls_prove_equal(known, interval.min, whole.min) &&
         ls_prove_equal(known, interval.max, whole.max);
}

static void unsplit_interval(LsKnown known, const LsStage *stage, LsRanges ranges,
                             LsIntervals intervals, LsRelation split) {
  LsArena *arena = known.arena;
  LsInterval *whole = &ls_of_axis(stage, intervals, split.whole);
  if (spans_axis(known, stage, ranges, intervals, split.outer) &&
      spans_axis(known, stage, ranges, intervals, split.inner)) {
    *whole = whole_axis(known, stage, ranges, split.whole);
    return;
  }
  const LsExpr *row = row_length(arena, stage, ranges, split);
  LsInterval outer = ls_of_axis(stage, intervals, split.outer);
  LsInterval inner = ls_of_axis(stage, intervals, split.inner);
  whole->min = ls_add(arena, ls_mul(arena, outer.min, row), inner.min);
  whole->max = ls_add(arena, ls_mul(arena, outer.max, row), inner.max);
}

/* A stretch of a fused axis that may run into the next row needs whole rows. */
static void unfuse_interval(LsKnown known, const LsStage *stage, LsRanges ranges,
                            LsIntervals intervals, LsRelation fuse) {
  LsArena *arena = known.arena;
  LsInterval *outer = &ls_of_axis(stage, intervals, fuse.outer);
  LsInterval *inner = &ls_of_axis(stage, intervals, fuse.inner);
  *outer = whole_axis(known, stage, ranges, fuse.outer);
  *inner = whole_axis(known, stage, ranges, fuse.inner);
  if (spans_axis(known, stage, ranges, intervals, fuse.whole))
    return;

  LsInterval whole = ls_of_axis(stage, intervals, fuse.whole);
  const LsExpr *row = row_length(arena, stage, ranges, fuse);
  const LsExpr *length =
      ls_simplify(known, ls_offset(arena, ls_sub(arena, whole.max, whole.min), 1));
  outer->min = ls_floordiv(arena, whole.min, row);
  outer->max = ls_floordiv(arena, whole.max, row);
  if (ls_prove_multiple(known, row, length) && ls_prove_multiple(known, whole.min, length)) {
    outer->max = outer->min;
    inner->min = ls_floormod(arena, whole.min, row);
    inner->max = ls_offset(arena, ls_add(arena, inner->min, length), -1);
  }
}

LsIntervals ls_stage_intervals(LsKnown known, const LsStage *stage, LsRanges ranges,
                               LsIntervals leaves) {
  LsIntervals intervals = PER_AXIS(LsIntervals, known.arena, stage);
  for (int i = 0; i < leaves.len; i++)
    ls_of_axis(stage, intervals, stage->leaves.items[i]) = leaves.items[i];
  for (int i = stage->relations.len - 1; i >= 0; i--) {
    LsRelation relation = stage->relations.items[i];
    if (relation.kind == LS_RELATION_FUSE)
      unfuse_interval(known, stage, ranges, intervals, relation);
    else
      unsplit_interval(known, stage, ranges, intervals, relation);
  }
  return intervals;
}
