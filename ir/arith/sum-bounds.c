/* Bounds of a sum. Beyond adding up its terms, they use facts about whole sums, the link between
 * a value and its quotient, and ranges that are symbolic. */
#include "ir/arith/sum.h"

#include "ir/arith/interval.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

static LsBounds term_bounds(LsKnown known, LsSumTerm term) {
  LsBounds bounds = term.inner ? ls_sum_bounds(known, *term.inner) : ls_bounds(known, term.base);
  bounds = ls_bounds_floordiv(bounds, term.divisor);
  if (term.modulus)
    bounds = ls_bounds_floormod(bounds, term.modulus);
  return ls_bounds_scale(bounds, term.scale);
}

static LsBounds termwise_bounds(LsKnown known, LsSum sum) {
  if (sum.overflowed)
    return (LsBounds){LS_NO_MIN, LS_NO_MAX};
  LsBounds bounds = {sum.constant, sum.constant};
  LS_EACH (term, sum.terms)
    bounds = ls_bounds_add(bounds, term_bounds(known, term));
  return bounds;
}

static gint64 scale_in(LsSum sum, LsSumTerm wanted) {
  LS_EACH (term, sum.terms)
    if (term.divisor == wanted.divisor && term.modulus == wanted.modulus &&
        ls_expr_equal(term.base, wanted.base))
      return term.scale;
  return 0;
}

/* How many times @part's first term stands in @sum; 0 unless @sum has all of its terms. */
static gint64 multiple_in(LsSum sum, const LsSum *part) {
  LS_EACH (term, part->terms)
    if (!scale_in(sum, term))
      return 0;
  return scale_in(sum, part->terms.items[0]) / part->terms.items[0].scale;
}

/* Writes each `x // c * c` whose x also stands in @sum as `x - x % c`, so that the two cancel. */
static LsBounds bounds_through_remainders(LsKnown known, LsSum sum, LsBounds bounds) {
  LsArena *arena = known.arena;
  for (int i = 0; i < sum.terms.len; i++) {
    LsSumTerm term = sum.terms.items[i];
    if (term.divisor == 1 || term.modulus || term.scale % term.divisor != 0)
      continue;
    gint64 times = term.scale / term.divisor;
    LsSum whole = ls_sum_of_term(arena, (LsSumTerm){term.base, term.inner, 1, 0, times});
    if (whole.terms.len == 0 || !multiple_in(sum, &whole))
      continue;
    LsSum rest = sum;
    rest.terms = ls_list_copy(arena, sum.terms);
    rest.terms.items[i] = ls_list_last(rest.terms);
    rest.terms.len--;
    LsBounds remainder = term_bounds(known, (LsSumTerm){term.base, NULL, 1, term.divisor, -times});
    LsBounds others = termwise_bounds(known, ls_sum_add(arena, rest, whole));
    bounds = ls_bounds_intersect(bounds, ls_bounds_add(others, remainder));
  }
  return bounds;
}

LsBounds ls_sum_bounds(LsKnown known, LsSum sum) {
  LsBounds termwise = termwise_bounds(known, sum);
  if (sum.terms.len < 2 || sum.overflowed)
    return termwise;
  LsBounds bounds = bounds_through_remainders(known, sum, termwise);
  for (const LsFact *fact = known.facts; fact; fact = fact->previous) {
    gint64 times = fact->sum ? multiple_in(sum, fact->sum) : 0;
    if (!times)
      continue;
    LsSum rest = ls_sum_add(known.arena, sum, ls_sum_scale(known.arena, *fact->sum, -times));
    bounds = ls_bounds_intersect(
        bounds, ls_bounds_add(termwise_bounds(known, rest), ls_bounds_scale(fact->bounds, times)));
  }
  return bounds.min <= bounds.max ? bounds : termwise;
}

/* The innermost variable of @e whose range is symbolic. */
static const LsFact *symbolic_range_in(LsKnown known, const LsExpr *e) {
  for (const LsFact *fact = known.facts; fact; fact = fact->previous) {
    LsRange range = fact->range;
    if (range.min && (range.min->kind != LS_EXPR_INT || range.extent->kind != LS_EXPR_INT) &&
        ls_expr_uses(e, fact->subject))
      return fact;
  }
  return NULL;
}

/* Tries each term that is a minimum, a maximum or a symbolic remainder at its worst. */
static gboolean never_negative_by_cases(LsKnown known, LsSum sum, int depth);

static gboolean never_negative(LsKnown known, LsSum sum, int depth) {
  LsBounds bounds = ls_sum_bounds(known, sum);
  if (bounds.min >= 0 || bounds.max < 0 || sum.overflowed || depth == 0)
    return bounds.min >= 0;
  if (never_negative_by_cases(known, sum, depth - 1))
    return TRUE;

  const LsExpr *e = ls_sum_to_expr(known.arena, sum, LS_INT64);
  const LsFact *fact = symbolic_range_in(known, e);
  if (!fact)
    return FALSE;
  LsDomain domain = {0};
  ls_domain_add(known.arena, &domain, fact->subject, fact->range);
  const LsExpr *least = ls_relax_unsimplified(known, e, domain).min;
  return least && never_negative(known, ls_sum_of(known, least), depth - 1);
}

static gboolean holds_with(LsKnown known, LsSum sum, LsSumTerm term, const LsExpr *value,
                           int depth) {
  LsArena *arena = known.arena;
  LsSum replacement = ls_sum_scale(arena, ls_sum_of(known, value), term.scale);
  term.scale = -term.scale;
  sum = ls_sum_add(arena, ls_sum_add(arena, sum, ls_sum_of_term(arena, term)), replacement);
  return never_negative(known, sum, depth);
}

static gboolean never_negative_by_cases(LsKnown known, LsSum sum, int depth) {
  LS_EACH (term, sum.terms) {
    const LsExpr *e = term.base;
    if (term.divisor > 1 || term.modulus)
      continue;
    if (e->kind == LS_EXPR_FLOORMOD && term.scale < 0 && ls_bounds(known, e->b).min >= 0)
      return holds_with(known, sum, term, ls_offset(known.arena, e->b, -1), depth);
    if (e->kind != LS_EXPR_MIN && e->kind != LS_EXPR_MAX)
      continue;
    gboolean either_will_do = (e->kind == LS_EXPR_MAX) == (term.scale > 0);
    if (holds_with(known, sum, term, e->a, depth) == either_will_do)
      return either_will_do;
    return holds_with(known, sum, term, e->b, depth);
  }
  return FALSE;
}

gboolean ls_sum_never_negative(LsKnown known, LsSum sum) {
  enum {
    MAX_DEPTH = 5
  };
  return never_negative(known, sum, MAX_DEPTH);
}
