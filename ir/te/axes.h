/* Arithmetic along a stage's splits and fuses: extents pass from its root axes down to its loops,
 * and positions pass back up. Every list here has one item for each of `stage->axes`, and a
 * position counts from the start of its axis's range. */
#pragma once

#include "ir/arith/interval.h"
#include "ir/te/schedule.h"

#define ls_of_axis(stage, list, axis) ((list).items[ls_list_find((stage)->axes, (axis))])

/* @region has a range for each of the operation's spatial axes. With @tighten, no part of a split
 * is longer than the axis that was split, unless a thread is bound to it. */
LsRanges ls_stage_ranges(LsKnown known, const LsStage *stage, LsRanges region, gboolean tighten);

/* The declared ranges of the operation's spatial axes. */
LsRanges ls_stage_declared_region(LsArena *arena, const LsStage *stage);

/* The position of every axis, given one for each of `stage->leaves`. */
LsExprs ls_stage_positions(LsArena *arena, const LsStage *stage, LsRanges ranges, LsExprs leaves);

/* The same for intervals of positions. */
LsIntervals ls_stage_intervals(LsKnown known, const LsStage *stage, LsRanges ranges,
                               LsIntervals leaves);

/* The position of every axis, given those of the root axes, in order. */
LsExprs ls_stage_positions_down(LsArena *arena, const LsStage *stage, LsRanges ranges,
                                LsExprs roots);

/* What keeps @positions inside those of @axes that were split unevenly; NULL if nothing has to. */
const LsExpr *ls_stage_guard(LsKnown known, const LsStage *stage, LsRanges ranges,
                             LsExprs positions, LsTeAxes axes);

/* @axes, and every axis that is made from one of them. */
LsTeAxes ls_stage_descendants(LsArena *arena, const LsStage *stage, LsTeAxes axes);

/* @axes, and every axis that one of them is made from. */
LsTeAxes ls_stage_ancestors(LsArena *arena, const LsStage *stage, LsTeAxes axes);
