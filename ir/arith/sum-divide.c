/* Floor division and modulo of a sum by a constant. Neither calls on bounds that it cannot get
 * from its dividend, and division never calls modulo, so the recursion ends. */
#include "ir/arith/sum.h"

#include "ir/core/integer.h"

/* sum == quotient * divisor + rest, with every whole multiple in the quotient. */
static void take_multiples(LsArena *arena, LsSum sum, gint64 divisor, LsSum *quotient,
                           LsSum *rest) {
  *quotient = (LsSum){.constant = ls_floor_div(sum.constant, divisor)};
  *rest = (LsSum){.constant = ls_floor_mod(sum.constant, divisor)};
  quotient->overflowed = rest->overflowed = sum.overflowed;
  LS_EACH (term, sum.terms) {
    if (term.scale % divisor == 0) {
      term.scale /= divisor;
      ls_list_push(arena, &quotient->terms, term);
    } else {
      ls_list_push(arena, &rest->terms, term);
    }
  }
}

/* Moves the rest into [0, divisor), if its bounds show that it stays within one such stretch. */
static gboolean settle_rest(LsKnown known, gint64 divisor, LsSum *quotient, LsSum *rest) {
  LsBounds carry = ls_bounds_floordiv(ls_sum_bounds(known, *rest), divisor);
  if (carry.min != carry.max)
    return FALSE;
  LsSum carried = {.constant = carry.min};
  *quotient = ls_sum_add(known.arena, *quotient, carried);
  *rest = ls_sum_add(known.arena, *rest, ls_sum_scale(known.arena, carried, -divisor));
  return TRUE;
}

gint64 ls_sum_split_digits(LsKnown known, LsSum sum, gint64 multiple, LsSum *high, LsSum *low) {
  gint64 best = 0;
  LS_EACH (term, sum.terms) {
    gint64 factor = multiple;
    LS_EACH (other, sum.terms)
      if (ABS(other.scale) >= ABS(term.scale))
        factor = ls_gcd(factor, other.scale);
    if (factor <= MAX(best, 1))
      continue;
    LsSum quotient, rest;
    take_multiples(known.arena, sum, factor, &quotient, &rest);
    if (settle_rest(known, factor, &quotient, &rest)) {
      best = factor;
      *high = quotient;
      *low = rest;
    }
  }
  return best;
}

static const LsSumTerm *lone_digit(const LsSum *sum) {
  return sum->terms.len == 1 && sum->terms.items[0].scale == 1 ? sum->terms.items : NULL;
}

static LsSum base_of(LsArena *arena, const LsSumTerm *digit) {
  return ls_sum_of_term(arena, (LsSumTerm){digit->base, digit->inner, 1, 0, 1});
}

static LsSum new_digit(LsArena *arena, LsSum sum, gint64 divisor, gint64 modulus, LsType type) {
  LsSumTerm term = {ls_sum_to_expr(arena, sum, type), ls_arena_copy(arena, &sum, sizeof sum),
                    divisor, modulus, 1};
  const LsSumTerm *digit = lone_digit(&sum);
  if (digit && sum.constant == 0 && digit->divisor == 1 && !digit->modulus)
    term = (LsSumTerm){digit->base, NULL, divisor, modulus, 1};
  LsSum result = ls_sum_of_term(arena, term);
  result.overflowed |= sum.overflowed;
  return result;
}

static LsSum divide_rest(LsKnown known, LsSum rest, gint64 divisor, LsType type) {
  LsArena *arena = known.arena;
  LsSum high, low;
  gint64 factor = ls_sum_split_digits(known, rest, divisor, &high, &low);
  if (factor)
    return ls_sum_floordiv(known, high, divisor / factor, type);

  const LsSumTerm *digit = lone_digit(&rest);
  gint64 both;
  if (!digit || __builtin_mul_overflow(digit->divisor, divisor, &both))
    return new_digit(arena, rest, divisor, 0, type);
  /* (x // 4 + 1) // 2 is (x + 4) // 8. */
  if (!digit->modulus && digit->divisor > 1) {
    LsSum shift = {.constant = rest.constant * digit->divisor};
    return ls_sum_floordiv(known, ls_sum_add(arena, base_of(arena, digit), shift), both, type);
  }
  if (digit->modulus && digit->modulus % divisor == 0 && rest.constant == 0)
    return ls_sum_of_term(
        arena, (LsSumTerm){digit->base, digit->inner, both, digit->modulus / divisor, 1});
  return new_digit(arena, rest, divisor, 0, type);
}

LsSum ls_sum_floordiv(LsKnown known, LsSum sum, gint64 divisor, LsType type) {
  if (sum.overflowed || divisor == 1)
    return sum;
  if (divisor < 0)
    return ls_sum_floordiv(known, ls_sum_scale(known.arena, sum, -1), -divisor, type);
  LsSum quotient, rest;
  take_multiples(known.arena, sum, divisor, &quotient, &rest);
  if (settle_rest(known, divisor, &quotient, &rest))
    return quotient;
  return ls_sum_add(known.arena, quotient, divide_rest(known, rest, divisor, type));
}

LsSum ls_sum_floormod(LsKnown known, LsSum sum, gint64 divisor, LsType type) {
  LsArena *arena = known.arena;
  if (sum.overflowed)
    return sum;
  if (divisor < 0) {
    LsSum negated = ls_sum_floormod(known, ls_sum_scale(arena, sum, -1), -divisor, type);
    return ls_sum_scale(arena, negated, -1);
  }
  LsSum quotient, rest;
  take_multiples(arena, sum, divisor, &quotient, &rest);
  if (settle_rest(known, divisor, &quotient, &rest))
    return rest;

  LsSum high, low;
  gint64 factor = ls_sum_split_digits(known, rest, divisor, &high, &low);
  if (factor) {
    high = ls_sum_floormod(known, high, divisor / factor, type);
    return ls_sum_add(arena, ls_sum_scale(arena, high, factor), low);
  }

  /* x // 4 % 8 is x % 32 // 4, and x % 8 % 4 is x % 4. */
  const LsSumTerm *digit = lone_digit(&rest);
  gint64 period;
  if (digit && rest.constant == 0 && (digit->divisor > 1 || digit->modulus) &&
      digit->modulus % divisor == 0 && !__builtin_mul_overflow(digit->divisor, divisor, &period)) {
    LsSum reduced = ls_sum_floormod(known, base_of(arena, digit), period, type);
    return ls_sum_floordiv(known, reduced, digit->divisor, type);
  }
  return new_digit(arena, rest, 1, divisor, type);
}
