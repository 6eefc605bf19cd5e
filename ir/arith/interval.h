/* Symbolic intervals: the values that an index takes as some variables run over their ranges,
 * in terms of the variables that stay fixed. */
#pragma once

#include "ir/arith/known.h"

/* Both ends are included. An end that is NULL is unbounded. */
typedef struct {
  const LsExpr *min, *max;
} LsInterval;
typedef LS_LIST(LsInterval) LsIntervals;

/* Variables and the ranges that they run over, outermost first. */
typedef struct {
  LsExprs vars;
  LsRanges ranges;
} LsDomain;

void ls_domain_add(LsArena *arena, LsDomain *domain, const LsVar *var, LsRange range);
LsDomain ls_domain_of_loops(LsArena *arena, LsStmts loops);
LsDomain ls_domain_of_axes(LsArena *arena, LsAxes axes);
LsKnown ls_known_domain(LsKnown known, LsDomain domain);

/* An interval that holds every value of @e over @domain. */
LsInterval ls_relax(LsKnown known, const LsExpr *e, LsDomain domain);
LsInterval ls_relax_unsimplified(LsKnown known, const LsExpr *e, LsDomain domain);
LsInterval ls_relax_range(LsKnown known, LsRange range, LsDomain domain);

LsInterval ls_interval_of_range(LsKnown known, LsRange range);

/* An unbounded end takes the end of @limit. */
LsRange ls_interval_to_range(LsKnown known, LsInterval interval, LsRange limit);

/* The box that @region stays in over @domain, and a box as a region of @buffer. The dimensions that
 * @box lacks are whole. */
LsIntervals ls_relax_region(LsKnown known, LsRegion region, LsDomain domain);
LsRegion ls_box_to_region(LsKnown known, const LsBuffer *buffer, LsIntervals box);

/* The smallest interval that holds both. */
LsInterval ls_interval_hull(LsKnown known, LsInterval a, LsInterval b);
LsInterval ls_interval_intersect(LsKnown known, LsInterval a, LsInterval b);

/* FALSE means "not shown". */
gboolean ls_interval_contains(LsKnown known, LsInterval outer, LsInterval inner);
