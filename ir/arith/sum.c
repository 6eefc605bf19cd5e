/* Adding, scaling, ordering and printing sums. */
#include "ir/arith/sum.h"

#include "ir/core/buffer.h"
#include "ir/core/fold.h"
#include "ir/core/integer.h"

#include <stdlib.h>
#include <string.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static gint64 checked_product(LsSum *sum, gint64 a, gint64 b) {
  gint64 product;
  if (!__builtin_mul_overflow(a, b, &product) && product != G_MININT64)
    return product;
  sum->overflowed = TRUE;
  return 1;
}

static gint64 checked_sum(LsSum *sum, gint64 a, gint64 b) {
  gint64 total;
  if (!__builtin_add_overflow(a, b, &total) && total != G_MININT64)
    return total;
  sum->overflowed = TRUE;
  return 1;
}

static gboolean is_product(gint64 product, gint64 a, gint64 b) {
  gint64 actual;
  return !__builtin_mul_overflow(a, b, &actual) && actual == product;
}

/* Joins two terms of one base into one, if they are neighbouring digits of it. */
static gboolean join_digits(LsSumTerm low, LsSumTerm high, LsSumTerm *joined) {
  *joined = low;
  if (low.divisor == high.divisor && low.modulus == high.modulus)
    return !__builtin_add_overflow(low.scale, high.scale, &joined->scale);

  /* x % 4 + x // 4 * 4 is x. */
  if (low.modulus && is_product(high.divisor, low.divisor, low.modulus) &&
      is_product(high.scale, low.scale, low.modulus))
    return !__builtin_mul_overflow(low.modulus, high.modulus, &joined->modulus);

  /* x - x // 4 * 4 is x % 4. */
  if (!low.modulus && !high.modulus && high.divisor % low.divisor == 0 &&
      is_product(-high.scale, low.scale, high.divisor / low.divisor)) {
    joined->modulus = high.divisor / low.divisor;
    return TRUE;
  }

  /* x - x % 4 is x // 4 * 4. */
  if (!low.modulus && high.modulus && low.divisor == high.divisor && low.scale == -high.scale)
    return !__builtin_mul_overflow(low.divisor, high.modulus, &joined->divisor) &&
           !__builtin_mul_overflow(low.scale, high.modulus, &joined->scale);
  return FALSE;
}

/* @sum's terms must be its own to change. */
static void add_term(LsArena *arena, LsSum *sum, LsSumTerm term) {
  if (term.scale == 0 || term.modulus == 1)
    return;
  if (term.scale == G_MININT64) {
    sum->overflowed = TRUE;
    return;
  }
  if (term.inner && term.divisor == 1 && !term.modulus) {
    *sum = ls_sum_add(arena, *sum, ls_sum_scale(arena, *term.inner, term.scale));
    return;
  }
  for (int i = 0; i < sum->terms.len; i++) {
    LsSumTerm other = sum->terms.items[i];
    LsSumTerm joined;
    if (ls_expr_equal(term.base, other.base) &&
        (join_digits(term, other, &joined) || join_digits(other, term, &joined))) {
      sum->terms.items[i] = ls_list_last(sum->terms);
      sum->terms.len--;
      add_term(arena, sum, joined);
      return;
    }
  }
  ls_list_push(arena, &sum->terms, term);
}

LsSum ls_sum_of_term(LsArena *arena, LsSumTerm term) {
  LsSum sum = {0};
  add_term(arena, &sum, term);
  return sum;
}

LsSum ls_sum_add(LsArena *arena, LsSum a, LsSum b) {
  a.overflowed |= b.overflowed;
  a.constant = checked_sum(&a, a.constant, b.constant);
  a.terms = ls_list_copy(arena, a.terms);
  LS_EACH (term, b.terms)
    add_term(arena, &a, term);
  return a;
}

LsSum ls_sum_scale(LsArena *arena, LsSum sum, gint64 factor) {
  if (factor == 0)
    return (LsSum){0};
  if (factor == 1)
    return sum;
  sum.constant = checked_product(&sum, sum.constant, factor);
  sum.terms = ls_list_copy(arena, sum.terms);
  for (int i = 0; i < sum.terms.len; i++)
    sum.terms.items[i].scale = checked_product(&sum, sum.terms.items[i].scale, factor);
  return sum;
}

gint64 ls_sum_common_factor(LsSum sum) {
  gint64 factor = 0;
  LS_EACH (term, sum.terms)
    factor = ls_gcd(factor, term.scale);
  return factor;
}

static LsId leading_id(const LsExpr *e) {
  while (e->args.len > 0)
    e = e->a;
  return e->kind == LS_EXPR_VAR ? e->id : G_MAXUINT;
}

static int compare_payload(const LsExpr *a, const LsExpr *b) {
  if (a->kind == LS_EXPR_INT)
    return ORDER(a->value, b->value);
  if (a->kind == LS_EXPR_FLOAT)
    return ORDER(a->real, b->real);
  if (a->kind == LS_EXPR_LOAD)
    return ORDER(a->buffer->id, b->buffer->id);
  return a->kind == LS_EXPR_CALL ? strcmp(a->name, b->name) : 0;
}

int ls_expr_compare(const LsExpr *a, const LsExpr *b) {
  int order = a == b ? 0 : ORDER(leading_id(a), leading_id(b));
  if (a == b || order)
    return order;
  order = a->kind == b->kind ? compare_payload(a, b) : ORDER(a->kind, b->kind);
  for (int i = 0; !order && i < MIN(a->args.len, b->args.len); i++)
    order = ls_expr_compare(a->args.items[i], b->args.items[i]);
  return order ? order : ORDER(a->args.len, b->args.len);
}

static int compare_terms(const void *first, const void *second) {
  const LsSumTerm *a = first;
  const LsSumTerm *b = second;
  int order = ORDER(a->scale < 0, b->scale < 0);
  if (!order)
    order = ORDER(ABS(b->scale), ABS(a->scale));
  if (!order)
    order = ORDER(b->base->kind == LS_EXPR_MUL, a->base->kind == LS_EXPR_MUL);
  if (!order)
    order = ls_expr_compare(a->base, b->base);
  if (!order)
    order = ORDER(b->divisor, a->divisor);
  return order ? order : ORDER(a->modulus, b->modulus);
}

LsSum ls_sum_sorted(LsArena *arena, LsSum sum) {
  if (sum.terms.len > 1) {
    sum.terms = ls_list_copy(arena, sum.terms);
    qsort(sum.terms.items, sum.terms.len, sizeof(LsSumTerm), compare_terms);
  }
  return sum;
}

/* TVM's spelling of a middle digit is `x % 32 // 4`. */
static const LsExpr *digit_to_expr(LsArena *arena, LsSumTerm term, LsType type) {
  const LsExpr *digit = ls_cast(arena, ls_type_common(type, term.base->type), term.base);
  gint64 period;
  if (__builtin_mul_overflow(term.divisor, term.modulus, &period)) {
    digit = ls_binary_int(arena, LS_EXPR_FLOORDIV, digit, term.divisor);
    return ls_binary_int(arena, LS_EXPR_FLOORMOD, digit, term.modulus);
  }
  if (period)
    digit = ls_binary_int(arena, LS_EXPR_FLOORMOD, digit, period);
  return term.divisor == 1 ? digit : ls_binary_int(arena, LS_EXPR_FLOORDIV, digit, term.divisor);
}

const LsExpr *ls_sum_to_expr(LsArena *arena, LsSum sum, LsType type) {
  sum = ls_sum_sorted(arena, sum);
  const LsExpr *e = NULL;
  if (sum.terms.len == 0 || sum.terms.items[0].scale < 0) {
    e = ls_number(arena, type, sum.constant);
    sum.constant = 0;
  }
  LS_EACH (term, sum.terms) {
    const LsExpr *part = ls_cast(arena, type, digit_to_expr(arena, term, type));
    if (ABS(term.scale) != 1)
      part = ls_binary_int(arena, LS_EXPR_MUL, part, ABS(term.scale));
    e = e ? ls_binary(arena, term.scale < 0 ? LS_EXPR_SUB : LS_EXPR_ADD, e, part) : part;
  }
  return ls_cast(arena, type, sum.constant ? ls_offset(arena, e, sum.constant) : e);
}
