/* What is known at one place in a program: the ranges of variables, and conditions that hold.
 * An LsKnown is a small value. Adding a fact gives a new one and leaves the old one as it was. */
#pragma once

#include "ir/core/module.h"

/* Both ends are included. LS_NO_MIN and LS_NO_MAX stand for no bound. */
typedef struct {
  gint64 min, max;
} LsBounds;
#define LS_NO_MAX G_MAXINT64
#define LS_NO_MIN (-G_MAXINT64)

typedef struct LsSum LsSum;
typedef struct LsFact LsFact;
struct LsFact {
  const LsFact *previous;
  const LsExpr *subject; /* a variable, an integer expression, or a condition with bounds 1 to 1 */
  LsBounds bounds;
  LsRange range;    /* set where the subject is a variable that was given a range */
  const LsSum *sum; /* set where the subject is a sum of several terms */
};

typedef struct {
  LsArena *arena; /* owns the facts, and whatever is derived from them */
  const LsFact *facts;
  /* Whether a variable with a single possible value stays in expressions, as TVM's
   * `preserve_unit_iters` asks. By default it is replaced by that value. */
  gboolean keep_unit_vars;
} LsKnown;

LsKnown ls_known_new(LsArena *arena);
LsKnown ls_known_range(LsKnown known, const LsVar *var, LsRange range);

/* That the extents of @func's parameters are not negative. */
LsKnown ls_known_sizes(LsArena *arena, const LsFunc *func);

/* @condition may be NULL. Its terms that read memory are left out, as a store could
 * falsify them. */
LsKnown ls_known_that(LsKnown known, const LsExpr *condition);

/* Adds what holds inside @stmt: a loop's range, or the ranges of a block's axes. */
LsKnown ls_known_inside(LsKnown known, const LsStmt *stmt);

/* NULL if @var was given no range. */
const LsRange *ls_known_range_of(LsKnown known, const LsVar *var);

/* Constant bounds of an integer or boolean expression. */
LsBounds ls_bounds(LsKnown known, const LsExpr *e);

/* Arithmetic on bounds, where overflow means no bound. Divisors are positive. */
LsBounds ls_bounds_add(LsBounds a, LsBounds b);
LsBounds ls_bounds_scale(LsBounds a, gint64 factor);
LsBounds ls_bounds_floordiv(LsBounds a, gint64 divisor);
LsBounds ls_bounds_floormod(LsBounds a, gint64 divisor);
LsBounds ls_bounds_intersect(LsBounds a, LsBounds b);
