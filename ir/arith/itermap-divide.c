/* Divides an iteration space in two, so that inner loops can be wrapped in a block of their own.
 * That works where, in every fusion, the inner loops supply the low digits. */
#include "ir/arith/itermap.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"

typedef enum {
  OUTER = 1,
  INNER = 2,
  MIXED = OUTER | INNER
} Side;

typedef struct {
  LsKnown known;
  LsExprs inner_vars;
  LsSpaceDivision *division;
} Divider;

static Side side_of(const Divider *self, const LsIterMark *mark) {
  if (mark->var)
    return ls_list_has(self->inner_vars, mark->var) ? INNER : OUTER;
  Side side = 0;
  LS_EACH (split, mark->source.splits)
    side |= side_of(self, split.mark);
  return side;
}

static void require(Divider *self, Side side, const LsExpr *condition) {
  const LsExpr **predicate =
      side == INNER ? &self->division->inner_predicate : &self->division->outer_predicate;
  LsExprs terms = ls_conjuncts(self->known.arena, *predicate);
  if (!ls_exprs_have(terms, condition))
    *predicate = ls_and(self->known.arena, *predicate, condition);
}

static void keep_guards(Divider *self, Side side, const LsIterMark *mark) {
  LS_EACH (split, mark->source.splits)
    keep_guards(self, side, split.mark);
  if (mark->condition)
    require(self, side, mark->condition);
}

static const LsExpr *times(const Divider *self, const LsExpr *a, const LsExpr *b) {
  return ls_simplify(self->known, ls_mul(self->known.arena, a, b));
}

static LsIndexDivision one_sided(LsArena *arena, Side side, const LsExpr *value,
                                 const LsExpr *extent) {
  const LsExpr *zero = ls_number(arena, extent->type, 0);
  const LsExpr *one = ls_number(arena, extent->type, 1);
  return side == INNER ? (LsIndexDivision){zero, one, value, extent}
                       : (LsIndexDivision){value, extent, zero, one};
}

static gboolean divide_split(Divider *self, LsIterSplit split, LsIndexDivision *result);

/* Puts the digits of @high above those in @result. */
static gboolean stack_digits(Divider *self, LsIndexDivision high, LsIndexDivision *result) {
  LsArena *arena = self->known.arena;
  if (!ls_expr_is_int(high.inner_extent, 1) && !ls_expr_is_int(result->outer_extent, 1))
    return FALSE;
  result->inner = ls_add(arena, ls_mul(arena, high.inner, result->inner_extent), result->inner);
  result->outer = ls_add(arena, ls_mul(arena, high.outer, result->outer_extent), result->outer);
  result->inner_extent = times(self, high.inner_extent, result->inner_extent);
  result->outer_extent = times(self, high.outer_extent, result->outer_extent);
  return TRUE;
}

/* A guard goes to one side. TVM refuses one that spans both, even if it cuts off whole tiles. */
static gboolean divide_guard(Divider *self, const LsIterMark *mark, LsIndexDivision *result) {
  LsArena *arena = self->known.arena;
  if (ls_prove_le(self->known, times(self, result->outer_extent, result->inner_extent),
                  mark->extent))
    return TRUE;
  if (ls_expr_is_int(result->outer_extent, 1)) {
    result->inner_extent = mark->extent;
    require(self, INNER, ls_lt(arena, result->inner, mark->extent));
    return TRUE;
  }
  if (!ls_expr_is_int(result->inner_extent, 1))
    return FALSE;
  result->outer_extent = mark->extent;
  require(self, OUTER, ls_lt(arena, result->outer, mark->extent));
  return TRUE;
}

/* Whether the windows of a fusion overlap, as in `4 * i + j` with j below 6. */
static gboolean overlaps(const Divider *self, const LsIterMark *mark) {
  const LsExpr *reached = ls_number(self->known.arena, mark->extent->type, 1);
  for (int i = mark->source.splits.len - 1; i >= 0; i--) {
    LsIterSplit split = mark->source.splits.items[i];
    if (!ls_expr_is_int(split.extent, 1) && !ls_prove_equal(self->known, split.scale, reached))
      return TRUE;
    reached = times(self, reached, split.extent);
  }
  return FALSE;
}

/* Like TVM, this ignores the scales. Overlapping windows on one side come out end to end, under a
 * guard, which can change the values; verification then says so. */
static gboolean divide_fusion(Divider *self, const LsIterMark *mark, LsIndexDivision *result) {
  LsArena *arena = self->known.arena;
  if (!ls_expr_is_int(mark->source.base, 0))
    return FALSE;
  *result = one_sided(arena, OUTER, mark->source.base, ls_number(arena, mark->extent->type, 1));
  for (int i = mark->source.splits.len - 1; i >= 0; i--) {
    LsIndexDivision high;
    if (!divide_split(self, mark->source.splits.items[i], &high) ||
        !stack_digits(self, high, result))
      return FALSE;
  }
  return divide_guard(self, mark, result);
}

/* @value // @divisor % @extent, where @value is below @limit. */
static const LsExpr *digit_of(const Divider *self, const LsExpr *value, const LsExpr *limit,
                              const LsExpr *divisor, const LsExpr *extent) {
  const LsExpr *period = times(self, divisor, extent);
  if (!ls_prove_le(self->known, limit, period))
    value = ls_floormod(self->known.arena, value, period);
  return ls_floordiv(self->known.arena, value, divisor);
}

/* The scale of @split is left out. */
static gboolean divide_split(Divider *self, LsIterSplit split, LsIndexDivision *result) {
  LsKnown known = self->known;
  LsArena *arena = known.arena;
  Side side = side_of(self, split.mark);
  gboolean has_overlap = overlaps(self, split.mark);
  if (side == MIXED && has_overlap)
    return FALSE;
  if (side != MIXED && !has_overlap) {
    keep_guards(self, side, split.mark);
    split.scale = ls_number(arena, split.extent->type, 1);
    LsIterSum alone = {LS_LIST_OF(LsIterSplits, split), ls_number(arena, split.extent->type, 0)};
    *result = one_sided(arena, side, ls_iter_sum_to_expr(known, alone), split.extent);
    return TRUE;
  }

  LsIndexDivision mark;
  if (!divide_fusion(self, split.mark, &mark))
    return FALSE;
  const LsExpr *period = times(self, split.divisor, split.extent);
  if (ls_expr_is_int(split.divisor, 1) && ls_prove_le(known, split.mark->extent, period)) {
    *result = mark;
  } else if (ls_prove_multiple(known, split.divisor, mark.inner_extent)) {
    const LsExpr *divisor =
        ls_simplify(known, ls_floordiv(arena, split.divisor, mark.inner_extent));
    const LsExpr *digit = digit_of(self, mark.outer, mark.outer_extent, divisor, split.extent);
    *result = one_sided(arena, OUTER, digit, split.extent);
  } else if (ls_prove_multiple(known, mark.inner_extent, period)) {
    const LsExpr *digit =
        digit_of(self, mark.inner, mark.inner_extent, split.divisor, split.extent);
    *result = one_sided(arena, INNER, digit, split.extent);
  } else {
    return FALSE;
  }
  return TRUE;
}

gboolean ls_iter_map_divide(LsKnown known, const LsIterMap *map, LsExprs inner_vars,
                            LsSpaceDivision *division) {
  LsArena *arena = known.arena;
  *division = (LsSpaceDivision){0};
  Divider self = {known, inner_vars, division};
  LS_EACH (index, map->indices) {
    LsType type = index.base->type;
    LsIndexDivision result =
        one_sided(arena, OUTER, ls_number(arena, type, 0), ls_number(arena, type, 1));
    LS_EACH (split, index.splits)
      if (!ls_expr_is_int(split.scale, 1) || !divide_split(&self, split, &result))
        return FALSE;
    if (ls_expr_is_int(result.inner_extent, 1))
      result.outer = ls_add(arena, result.outer, index.base);
    else
      result.inner = ls_add(arena, result.inner, index.base);
    ls_list_push(arena, &division->indices, result);
  }
  return TRUE;
}
