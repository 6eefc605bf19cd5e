/* Exact sets of integer points, and maps, which are any relations between them; decided by isl.
 *
 * Sets and maps are immutable and belong to the solver's current arena. They may depend on
 * sizes, which are told apart by name. Once the quota is spent, every operation gives NULL and
 * every question FALSE, so TRUE can always be trusted, and FALSE unless ls_solver_failed(). */
#pragma once

#include "ir/core/expr.h"

#include <gio/gio.h>

typedef struct LsSolver LsSolver;
typedef struct LsSet LsSet;
typedef struct LsMap LsMap;
typedef LS_LIST(const LsMap *) LsMaps;

/* A solver serves one thread at a time, and must outlive the arenas that it has used. */
LsSolver *ls_solver_new(void);
void ls_solver_free(LsSolver *solver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LsSolver, ls_solver_free)

typedef struct {
  gulong operations; /* as isl counts them */
  double seconds;    /* of processor time */
} LsQuota;

/* All that follows is done within a task, on one thread. @cancellable may be NULL. */
void ls_solver_begin(LsSolver *solver, LsArena *arena, LsQuota quota, GCancellable *cancellable);

/* Returns whether the task kept within its quota. */
gboolean ls_solver_end(LsSolver *solver);
gboolean ls_solver_failed(const LsSolver *solver);

/* ---- From expressions ---- */

/* Whether @e, an index or a condition, is affine in @vars and @sizes: built of sums, constant
 * multiples and divisors, minima, maxima, comparisons and choices. */
gboolean ls_is_affine(const LsExpr *e, LsExprs vars, LsExprs sizes);

/* The values of @vars for which @condition holds. NULL stands for "always". Both functions take
 * affine expressions, in which any other variable is a size. */
const LsSet *ls_set_where(LsSolver *solver, LsExprs vars, const LsExpr *condition);

/* From each value of @vars to that of @results. */
const LsMap *ls_map_of(LsSolver *solver, LsExprs vars, LsExprs results);

/* ---- Sets ---- */

int ls_set_rank(const LsSet *set);
const LsSet *ls_set_none(LsSolver *solver, const LsSet *like);
const LsSet *ls_set_intersect(LsSolver *solver, const LsSet *a, const LsSet *b);
const LsSet *ls_set_union(LsSolver *solver, const LsSet *a, const LsSet *b);
const LsSet *ls_set_subtract(LsSolver *solver, const LsSet *a, const LsSet *b);
const LsSet *ls_set_image(LsSolver *solver, const LsSet *set, const LsMap *relation);
const LsSet *ls_set_preimage(LsSolver *solver, const LsSet *set, const LsMap *relation);
const LsMap *ls_set_identity(LsSolver *solver, const LsSet *set);

/* The same points, in a form that is cheaper to work with. */
const LsSet *ls_set_simplify(LsSolver *solver, const LsSet *set);
gboolean ls_set_is_empty(LsSolver *solver, const LsSet *set);

typedef struct {
  LsIntegers coordinates;
  LsStrings size_names;
  LsIntegers size_values;
} LsWitness;

/* Finds the first point of @set, at the smallest sizes that give it one. FALSE if it has none. */
gboolean ls_set_first(LsSolver *solver, const LsSet *set, LsWitness *point);

/* ---- Relations ---- */

const LsMap *ls_map_none(LsSolver *solver, const LsMap *like);
const LsMap *ls_map_intersect(LsSolver *solver, const LsMap *a, const LsMap *b);
const LsMap *ls_map_union(LsSolver *solver, const LsMap *a, const LsMap *b);
const LsMap *ls_map_subtract(LsSolver *solver, const LsMap *a, const LsMap *b);
const LsMap *ls_map_reverse(LsSolver *solver, const LsMap *relation);
const LsMap *ls_map_simplify(LsSolver *solver, const LsMap *relation);

/* @first, then @second. */
const LsMap *ls_map_then(LsSolver *solver, const LsMap *first, const LsMap *second);

/* x -> y wherever @a takes x and @b takes y to one point. */
const LsMap *ls_map_meet(LsSolver *solver, const LsMap *a, const LsMap *b);

/* x -> (a(x), b(x)). */
const LsMap *ls_map_both(LsSolver *solver, const LsMap *a, const LsMap *b);

/* (x, y) -> (a(x), b(y)). */
const LsMap *ls_map_product(LsSolver *solver, const LsMap *a, const LsMap *b);

const LsMap *ls_map_from(LsSolver *solver, const LsMap *relation, const LsSet *domain);
const LsMap *ls_map_to(LsSolver *solver, const LsMap *relation, const LsSet *range);
const LsSet *ls_map_domain(LsSolver *solver, const LsMap *relation);
const LsSet *ls_map_range(LsSolver *solver, const LsMap *relation);

/* The points (x, y) for which x -> y, and the relations that take them to x and to y. */
const LsSet *ls_map_pairs(LsSolver *solver, const LsMap *relation);
const LsMap *ls_map_pairs_to_domain(LsSolver *solver, const LsMap *relation);
const LsMap *ls_map_pairs_to_range(LsSolver *solver, const LsMap *relation);

/* The part of @relation whose pairs are not among @pairs. */
const LsMap *ls_map_without(LsSolver *solver, const LsMap *relation, const LsSet *pairs);

/* With only the first @count coordinates of its domain. */
const LsMap *ls_map_truncate(LsSolver *solver, const LsMap *relation, int count);

/* All pairs that satisfy the linear equations that every pair of @relation does. */
const LsMap *ls_map_hull(LsSolver *solver, const LsMap *relation);

/* The pairs that agree in their first @count coordinates; and those that then differ in
 * the next. */
const LsMap *ls_map_agreeing(LsSolver *solver, const LsMap *relation, int count);
const LsMap *ls_map_parting(LsSolver *solver, const LsMap *relation, int count);

/* The pairs x -> y in which x comes first by its first @count coordinates, or ties if @or_equal. */
const LsMap *ls_map_rising(LsSolver *solver, const LsMap *relation, int count, gboolean or_equal);

gboolean ls_map_is_empty(LsSolver *solver, const LsMap *relation);
gboolean ls_map_is_subset(LsSolver *solver, const LsMap *a, const LsMap *b);
gboolean ls_map_is_function(LsSolver *solver, const LsMap *relation);
gboolean ls_map_is_injective(LsSolver *solver, const LsMap *relation);

/* ---- Dataflow ---- */

/* A place in a program. Its iterations have a coordinate for each loop, and may have more. */
typedef struct {
  LS_LIST(const void *) loops; /* anything that tells loops apart, outermost first */
  int order;                   /* rises through the text */
} LsNesting;

int ls_nesting_common_loops(const LsNesting *a, const LsNesting *b);

typedef struct {
  const LsNesting *place;
  const LsMap *cells; /* from iterations to the memory that they touch */
} LsTouch;
typedef LS_LIST(LsTouch) LsTouches;

/* For each of @writes, the relation from an iteration of @read to the iteration of that write which
 * was the last of them all to touch its cell. @unwritten gets the iterations that have none. */
LsMaps ls_last_writes(LsSolver *solver, LsTouch read, LsTouches writes, const LsSet **unwritten);
