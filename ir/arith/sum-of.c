/* From an expression to its sum. Products of variables are multiplied out, and division by a
 * symbolic size cancels where the size is a factor. */
#include "ir/arith/sum.h"

#include "ir/core/fold.h"

enum {
  MAX_PRODUCT_TERMS = 16
};

static LsSum atom(LsArena *arena, const LsExpr *e) {
  return ls_sum_of_term(arena, (LsSumTerm){.base = e, .divisor = 1, .scale = 1});
}

static LsSum difference(LsArena *arena, LsSum a, LsSum b) {
  return ls_sum_add(arena, a, ls_sum_scale(arena, b, -1));
}

static void insert_factors(LsArena *arena, const LsExpr *e, LsExprs *factors) {
  if (e->kind == LS_EXPR_MUL) {
    insert_factors(arena, e->a, factors);
    insert_factors(arena, e->b, factors);
    return;
  }
  int position = 0;
  while (position < factors->len && ls_expr_compare(factors->items[position], e) > 0)
    position++;
  ls_list_insert(arena, factors, position, e);
}

/* Adds what @term is a product of, its scale aside. Young variables come first: `i * n`. */
static void add_factors(LsArena *arena, LsSumTerm term, LsType type, LsExprs *factors) {
  term.scale = 1;
  insert_factors(arena, ls_sum_to_expr(arena, ls_sum_of_term(arena, term), type), factors);
}

static LsSum product_of(LsKnown known, LsExprs factors) {
  if (factors.len <= 1)
    return factors.len ? ls_sum_of(known, factors.items[0]) : (LsSum){.constant = 1};
  const LsExpr *product = factors.items[0];
  for (int i = 1; i < factors.len; i++)
    product = ls_mul(known.arena, product, factors.items[i]);
  return atom(known.arena, product);
}

static LsSum multiply(LsKnown known, LsSum a, LsSum b, LsType type) {
  LsArena *arena = known.arena;
  if (a.overflowed || b.overflowed)
    return (LsSum){.overflowed = TRUE};
  if (a.terms.len * b.terms.len > MAX_PRODUCT_TERMS)
    return atom(arena,
                ls_mul(arena, ls_sum_to_expr(arena, a, type), ls_sum_to_expr(arena, b, type)));

  LsSum product = ls_sum_add(arena, ls_sum_scale(arena, a, b.constant),
                             ls_sum_scale(arena, (LsSum){.terms = b.terms}, a.constant));
  LS_EACH (x, a.terms) {
    LS_EACH (y, b.terms) {
      LsExprs factors = {0};
      add_factors(arena, x, type, &factors);
      add_factors(arena, y, type, &factors);
      LsSum part = ls_sum_scale(arena, product_of(known, factors), x.scale);
      product = ls_sum_add(arena, product, ls_sum_scale(arena, part, y.scale));
    }
  }
  return product;
}

/* Sets @quotient if @divisor's factors are all among @term's. */
static gboolean divide_term(LsKnown known, LsSumTerm term, LsSumTerm divisor, LsType type,
                            LsSum *quotient) {
  if (term.scale % divisor.scale != 0)
    return FALSE;
  LsExprs factors = {0}, wanted = {0}, left = {0};
  add_factors(known.arena, term, type, &factors);
  add_factors(known.arena, divisor, type, &wanted);
  int matched = 0;
  LS_EACH (factor, factors) {
    if (matched < wanted.len && ls_expr_equal(factor, wanted.items[matched]))
      matched++;
    else
      ls_list_push(known.arena, &left, factor);
  }
  if (matched < wanted.len)
    return FALSE;
  *quotient = ls_sum_scale(known.arena, product_of(known, left), term.scale / divisor.scale);
  return TRUE;
}

static LsSum divide_by_symbol(LsKnown known, LsExprKind kind, LsSum sum, LsSum divisor,
                              LsType type) {
  LsArena *arena = known.arena;
  LsSumTerm leading = ls_sum_sorted(arena, divisor).terms.items[0];
  LsSum quotient = {0};
  LS_EACH (term, sum.terms) {
    LsSum part;
    if (divide_term(known, term, leading, type, &part))
      quotient = ls_sum_add(arena, quotient, part);
  }
  LsSum rest = difference(arena, sum, multiply(known, quotient, divisor, type));
  if (rest.overflowed || rest.terms.len > sum.terms.len) {
    quotient = (LsSum){0};
    rest = sum;
  }

  LsSum room = difference(arena, divisor, ls_sum_add(arena, rest, (LsSum){.constant = 1}));
  gboolean divides = rest.terms.len == 0 && rest.constant == 0;
  if (divides || (ls_sum_never_negative(known, rest) && ls_sum_never_negative(known, room)))
    return kind == LS_EXPR_FLOORDIV ? quotient : rest;

  LsSum left = atom(arena, ls_binary(arena, kind, ls_sum_to_expr(arena, rest, type),
                                     ls_sum_to_expr(arena, divisor, type)));
  return kind == LS_EXPR_FLOORDIV ? ls_sum_add(arena, quotient, left) : left;
}

static LsSum divide(LsKnown known, const LsExpr *e) {
  LsArena *arena = known.arena;
  LsSum a = ls_sum_of(known, e->a);
  LsSum b = ls_sum_of(known, e->b);
  if (a.overflowed || b.overflowed)
    return (LsSum){.overflowed = TRUE};
  gboolean truncates = e->kind == LS_EXPR_DIV || e->kind == LS_EXPR_MOD;
  gboolean floors =
      !truncates || (ls_sum_bounds(known, a).min >= 0 && ls_sum_bounds(known, b).min >= 0);
  if (!floors || (b.terms.len == 0 && b.constant == 0)) {
    const LsExpr *kept = ls_binary(arena, e->kind, ls_sum_to_expr(arena, a, e->type),
                                   ls_sum_to_expr(arena, b, e->type));
    return kept->kind == e->kind ? atom(arena, kept) : ls_sum_of(known, kept);
  }

  gboolean is_quotient = e->kind == LS_EXPR_DIV || e->kind == LS_EXPR_FLOORDIV;
  if (b.terms.len > 0)
    return divide_by_symbol(known, is_quotient ? LS_EXPR_FLOORDIV : LS_EXPR_FLOORMOD, a, b,
                            e->type);
  return is_quotient ? ls_sum_floordiv(known, a, b.constant, e->type)
                     : ls_sum_floormod(known, a, b.constant, e->type);
}

/* x // n * n + x % n is x. */
static LsSum join_symbolic_digits(LsKnown known, LsSum sum, LsType type) {
  LsArena *arena = known.arena;
  LS_EACH (term, sum.terms) {
    const LsExpr *mod = term.base;
    if (mod->kind != LS_EXPR_FLOORMOD || term.inner || term.divisor > 1 || term.modulus)
      continue;
    LsSum quotient = atom(arena, ls_floordiv(arena, mod->a, mod->b));
    LsSum multiple = multiply(known, quotient, ls_sum_of(known, mod->b), type);
    LsSum digits = ls_sum_add(arena, multiple, atom(arena, mod));
    LsSum rest = difference(arena, sum, ls_sum_scale(arena, digits, term.scale));
    if (rest.terms.len == sum.terms.len - digits.terms.len)
      return ls_sum_add(arena, rest, ls_sum_scale(arena, ls_sum_of(known, mod->a), term.scale));
  }
  return sum;
}

gboolean ls_sum_opens(LsKnown known, const LsExpr *e) {
  if (!ls_type_is_index(e->type))
    return FALSE;
  if (e->kind != LS_EXPR_CAST)
    return e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_FLOORMOD;
  if (!ls_type_is_index(e->a->type))
    return FALSE;
  LsBounds bounds = ls_bounds(known, e->a);
  return e->type.bits >= e->a->type.bits || (bounds.min >= G_MININT32 && bounds.max <= G_MAXINT32);
}

LsSum ls_sum_of(LsKnown known, const LsExpr *e) {
  LsArena *arena = known.arena;
  if (e->kind == LS_EXPR_INT)
    return (LsSum){.constant = MAX(e->value, LS_NO_MIN), .overflowed = e->value < LS_NO_MIN};
  if (e->kind == LS_EXPR_VAR && !known.keep_unit_vars) {
    LsBounds bounds = ls_bounds(known, e);
    if (bounds.min == bounds.max)
      return (LsSum){.constant = bounds.min};
  }
  if (!ls_sum_opens(known, e))
    return atom(arena, e);
  if (e->kind == LS_EXPR_CAST)
    return ls_sum_of(known, e->a);
  if (e->kind >= LS_EXPR_DIV)
    return divide(known, e);

  LsSum a = ls_sum_of(known, e->a);
  LsSum b = ls_sum_of(known, e->b);
  if (e->kind == LS_EXPR_MUL)
    return multiply(known, a, b, e->type);
  LsSum sum = e->kind == LS_EXPR_ADD ? ls_sum_add(arena, a, b) : difference(arena, a, b);
  return join_symbolic_digits(known, sum, e->type);
}
