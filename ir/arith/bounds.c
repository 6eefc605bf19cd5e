/* Constant bounds, by interval arithmetic over an expression and the facts about its parts. */
#include "ir/arith/known.h"

#include "ir/core/integer.h"

static const LsBounds UNBOUNDED = {LS_NO_MIN, LS_NO_MAX};

static gboolean is_infinite(gint64 end) {
  return end == LS_NO_MAX || end <= LS_NO_MIN;
}

static gint64 add_ends(gint64 a, gint64 b, gint64 no_bound) {
  gint64 sum;
  if (is_infinite(a) || is_infinite(b) || __builtin_add_overflow(a, b, &sum) || is_infinite(sum))
    return no_bound;
  return sum;
}

static gint64 multiply_ends(gint64 a, gint64 b) {
  gint64 product;
  if (a == 0 || b == 0)
    return 0;
  if (is_infinite(a) || is_infinite(b) || __builtin_mul_overflow(a, b, &product))
    return (a < 0) == (b < 0) ? LS_NO_MAX : LS_NO_MIN;
  return MAX(product, LS_NO_MIN);
}

static LsBounds hull(LsBounds a, LsBounds b) {
  return (LsBounds){MIN(a.min, b.min), MAX(a.max, b.max)};
}

LsBounds ls_bounds_intersect(LsBounds a, LsBounds b) {
  return (LsBounds){MAX(a.min, b.min), MIN(a.max, b.max)};
}

LsBounds ls_bounds_add(LsBounds a, LsBounds b) {
  return (LsBounds){add_ends(a.min, b.min, LS_NO_MIN), add_ends(a.max, b.max, LS_NO_MAX)};
}

LsBounds ls_bounds_scale(LsBounds a, gint64 factor) {
  gint64 x = multiply_ends(a.min, factor);
  gint64 y = multiply_ends(a.max, factor);
  return (LsBounds){MIN(x, y), MAX(x, y)};
}

LsBounds ls_bounds_floordiv(LsBounds a, gint64 divisor) {
  return (LsBounds){is_infinite(a.min) ? LS_NO_MIN : ls_floor_div(a.min, divisor),
                    is_infinite(a.max) ? LS_NO_MAX : ls_floor_div(a.max, divisor)};
}

LsBounds ls_bounds_floormod(LsBounds a, gint64 divisor) {
  LsBounds quotient = ls_bounds_floordiv(a, divisor);
  if (quotient.min != quotient.max)
    return (LsBounds){0, divisor - 1};
  return (LsBounds){ls_floor_mod(a.min, divisor), ls_floor_mod(a.max, divisor)};
}

static LsBounds type_bounds(LsType type) {
  if (type.kind == LS_TYPE_BOOL)
    return (LsBounds){0, 1};
  if (ls_type_is_index(type) || !ls_type_is_integer(type) || type.bits == 64)
    return UNBOUNDED;
  gint64 count = (gint64)1 << type.bits;
  return type.kind == LS_TYPE_UINT ? (LsBounds){0, count - 1}
                                   : (LsBounds){-count / 2, count / 2 - 1};
}

/* A divisor that is never negative is positive, as dividing by zero has no value. */
static LsBounds division_bounds(LsExprKind kind, LsBounds a, LsBounds b) {
  gboolean truncates = kind == LS_EXPR_DIV || kind == LS_EXPR_MOD;
  if (b.min < 0 || b.max < 1 || (truncates && a.min < 0))
    return UNBOUNDED;
  b.min = MAX(b.min, 1);
  if (kind == LS_EXPR_DIV || kind == LS_EXPR_FLOORDIV)
    return hull(ls_bounds_floordiv(a, b.min), ls_bounds_floordiv(a, b.max));
  if (b.min == b.max)
    return ls_bounds_floormod(a, b.min);
  gint64 largest = add_ends(b.max, -1, LS_NO_MAX);
  return (LsBounds){0, a.min >= 0 ? MIN(a.max, largest) : largest};
}

static LsBounds arithmetic_bounds(LsExprKind kind, LsBounds a, LsBounds b) {
  switch (kind) {
  case LS_EXPR_ADD:
    return ls_bounds_add(a, b);
  case LS_EXPR_SUB:
    return ls_bounds_add(a, ls_bounds_scale(b, -1));
  case LS_EXPR_MUL:
    return hull(ls_bounds_scale(a, b.min), ls_bounds_scale(a, b.max));
  case LS_EXPR_MIN:
    return (LsBounds){MIN(a.min, b.min), MIN(a.max, b.max)};
  case LS_EXPR_MAX:
    return (LsBounds){MAX(a.min, b.min), MAX(a.max, b.max)};
  default:
    return division_bounds(kind, a, b);
  }
}

static LsBounds structural_bounds(LsKnown known, const LsExpr *e) {
  if (e->kind == LS_EXPR_VAR && e->is_size)
    return (LsBounds){0, LS_NO_MAX};
  if (e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_MAX)
    return arithmetic_bounds(e->kind, ls_bounds(known, e->a), ls_bounds(known, e->b));
  if (e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE)
    return hull(ls_bounds(known, e->args.items[1]), ls_bounds(known, e->args.items[2]));
  if (e->kind == LS_EXPR_CAST || e->kind == LS_EXPR_BROADCAST)
    return ls_bounds(known, e->a);
  if (e->kind == LS_EXPR_RAMP) {
    LsBounds last = ls_bounds_scale(ls_bounds(known, e->b), e->type.lanes - 1);
    return ls_bounds_add(ls_bounds(known, e->a), hull(last, (LsBounds){0, 0}));
  }
  return UNBOUNDED;
}

LsBounds ls_bounds(LsKnown known, const LsExpr *e) {
  if (ls_type_is_float(e->type) || (e->type.kind == LS_TYPE_UINT && e->type.bits == 64))
    return UNBOUNDED;
  if (e->kind == LS_EXPR_INT)
    return e->value < LS_NO_MIN ? UNBOUNDED : (LsBounds){e->value, e->value};

  /* A narrow type wraps round, so a result that may not fit can be anything in it. */
  LsBounds bounds = structural_bounds(known, e);
  LsBounds limits = type_bounds(e->type);
  if (bounds.min < limits.min || bounds.max > limits.max)
    bounds = limits;

  for (const LsFact *fact = known.facts; fact; fact = fact->previous)
    if (fact->subject->hash == e->hash && ls_expr_equal(fact->subject, e))
      bounds = ls_bounds_intersect(bounds, fact->bounds);
  /* Facts that contradict each other mark dead code, where nothing needs to be concluded. */
  return bounds.min <= bounds.max ? bounds : limits;
}
