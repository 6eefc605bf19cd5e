/* Iteration maps: indices seen as splits and fusions of loop variables. An index that fits this
 * form runs over a dense range, independently of the other indices. */
#pragma once

#include "ir/arith/interval.h"
#include "ir/core/substitute.h"

typedef struct LsIterMark LsIterMark;

/* (mark // divisor % extent) * scale */
typedef struct {
  const LsIterMark *mark;
  const LsExpr *divisor, *extent, *scale;
} LsIterSplit;
typedef LS_LIST(LsIterSplit) LsIterSplits;

/* The splits, largest scale first, plus a base in which no loop variable occurs. */
typedef struct {
  LsIterSplits splits;
  const LsExpr *base;
} LsIterSum;

/* A value in [0, extent) that can be split: var + source.base, or else the fusion @source. */
struct LsIterMark {
  const LsVar *var;
  LsIterSum source;
  const LsExpr *extent;
  const LsExpr *first;     /* set if the values start here instead of at 0 */
  const LsExpr *condition; /* set if this term of the predicate cuts the fusion short */
};

typedef enum {
  LS_ITER_UNCHECKED,  /* the indices may depend on each other, and splits need not divide */
  LS_ITER_SURJECTIVE, /* every combination of the indices' values occurs */
  LS_ITER_BIJECTIVE,  /* and each of them once */
  LS_ITER_INJECTIVE,  /* each occurs at most once; those that do not are padding */
} LsIterLevel;

typedef struct {
  LS_LIST(LsIterSum) indices;        /* each has at most one split */
  LS_LIST(const LsIterMark *) marks; /* sources before their fusions */
} LsIterMap;

/* NULL if @indices do not fit. @predicate, which may be NULL, says where they are used.
 * Loops of one iteration count only if @known keeps unit variables. */
const LsIterMap *ls_iter_map_detect(LsKnown known, LsExprs indices, LsDomain domain,
                                    const LsExpr *predicate, LsIterLevel level);

const LsExpr *ls_iter_sum_to_expr(LsKnown known, LsIterSum sum);

/* How many values a detected index takes. */
const LsExpr *ls_iter_sum_extent(LsArena *arena, LsIterSum sum);

/* @indices in normal form, or as they are if they do not fit. */
LsExprs ls_iter_simplify(LsKnown known, LsExprs indices, LsDomain domain, const LsExpr *predicate);

/* Each variable that @map uses, in terms of the @values of its indices. @in_image, unless NULL,
 * gets the condition under which the values are not padding, or NULL if there is none. */
LsSubst ls_iter_map_invert(LsKnown known, const LsIterMap *map, LsExprs values,
                           const LsExpr **in_image);

/* The box that @ranges sweep over @domain. FALSE unless they are shown to touch all of it. */
gboolean ls_sweep_exactly(LsKnown known, LsRanges ranges, LsDomain domain, const LsExpr *predicate,
                          LsIntervals *box);

/* A box that holds all that they touch. */
LsIntervals ls_sweep(LsKnown known, LsRanges ranges, LsDomain domain, const LsExpr *predicate);

/* index == outer * inner_extent + inner */
typedef struct {
  const LsExpr *outer, *outer_extent, *inner, *inner_extent;
} LsIndexDivision;

typedef struct {
  LS_LIST(LsIndexDivision) indices;
  const LsExpr *outer_predicate, *inner_predicate;
} LsSpaceDivision;

/* Separates each index into a part over @inner_vars and a part over the other variables. */
gboolean ls_iter_map_divide(LsKnown known, const LsIterMap *map, LsExprs inner_vars,
                            LsSpaceDivision *division);
