#include "ir/core/fold.h"

#include "ir/core/integer.h"

#include <math.h>

static gboolean is_predicate(LsExprKind kind) {
  return kind >= LS_EXPR_EQ && kind <= LS_EXPR_OR;
}

static gboolean is_division(LsExprKind kind) {
  return kind >= LS_EXPR_DIV && kind <= LS_EXPR_FLOORMOD;
}

/* @order is negative, zero or positive as a is below, equal to or above b. */
static gboolean order_satisfies(LsExprKind comparison, int order) {
  switch (comparison) {
  case LS_EXPR_EQ:
    return order == 0;
  case LS_EXPR_NE:
    return order != 0;
  case LS_EXPR_LT:
    return order < 0;
  case LS_EXPR_LE:
    return order <= 0;
  case LS_EXPR_GT:
    return order > 0;
  default:
    return order >= 0;
  }
}

static gint64 integer_result(LsExprKind kind, gint64 a, gint64 b) {
  switch (kind) {
  case LS_EXPR_ADD:
    return (gint64)((guint64)a + b);
  case LS_EXPR_SUB:
    return (gint64)((guint64)a - b);
  case LS_EXPR_MUL:
    return (gint64)((guint64)a * b);
  case LS_EXPR_DIV:
    return b == -1 ? ls_floor_div(a, b) : a / b;
  case LS_EXPR_MOD:
    return b == -1 ? 0 : a % b;
  case LS_EXPR_FLOORDIV:
    return ls_floor_div(a, b);
  case LS_EXPR_FLOORMOD:
    return ls_floor_mod(a, b);
  case LS_EXPR_MIN:
    return MIN(a, b);
  case LS_EXPR_MAX:
    return MAX(a, b);
  case LS_EXPR_AND:
    return a && b;
  case LS_EXPR_OR:
    return a || b;
  default:
    return order_satisfies(kind, (a > b) - (a < b));
  }
}

/* The fold_ functions return NULL where nothing folds. */
static const LsExpr *fold_integers(LsArena *arena, LsExprKind kind, const LsExpr *a,
                                   const LsExpr *b) {
  gboolean beyond_signed = a->type.kind == LS_TYPE_UINT && (a->value < 0 || b->value < 0);
  if (beyond_signed || (is_division(kind) && b->value == 0))
    return NULL;
  LsType type = is_predicate(kind) ? LS_BOOL : a->type;
  return ls_int(arena, type, ls_type_wrap(type, integer_result(kind, a->value, b->value)));
}

static const LsExpr *fold_floats(LsArena *arena, LsExprKind kind, const LsExpr *a,
                                 const LsExpr *b) {
  /* Narrower floats round in ways that only the interpreter models. */
  if (a->type.bits < 32 || isnan(a->real) || isnan(b->real))
    return NULL;
  gboolean single = a->type.bits == 32;
  double x = single ? (float)a->real : a->real;
  double y = single ? (float)b->real : b->real;
  if (kind >= LS_EXPR_EQ && kind <= LS_EXPR_GE)
    return ls_bool(arena, order_satisfies(kind, (x > y) - (x < y)));
  if (kind == LS_EXPR_MIN || kind == LS_EXPR_MAX)
    return (x < y) == (kind == LS_EXPR_MIN) ? a : b;

  double result;
  if (kind == LS_EXPR_ADD)
    result = x + y;
  else if (kind == LS_EXPR_SUB)
    result = x - y;
  else if (kind == LS_EXPR_MUL)
    result = x * y;
  else if (kind == LS_EXPR_DIV && y != 0)
    result = x / y;
  else
    return NULL;
  return ls_float(arena, a->type, single ? (float)result : result);
}

static const LsExpr *fold_identity(LsArena *arena, LsExprKind kind, const LsExpr *a,
                                   const LsExpr *b) {
  switch (kind) {
  case LS_EXPR_ADD:
    if (ls_expr_is_number(a, 0))
      return b;
    return ls_expr_is_number(b, 0) ? a : NULL;
  case LS_EXPR_SUB:
    return ls_expr_is_number(b, 0) ? a : NULL;
  case LS_EXPR_MUL:
  case LS_EXPR_AND:
    if (ls_expr_is_number(a, 1) || ls_expr_is_int(b, 0))
      return b;
    return ls_expr_is_number(b, 1) || ls_expr_is_int(a, 0) ? a : NULL;
  case LS_EXPR_DIV:
    return ls_expr_is_number(b, 1) || ls_expr_is_int(a, 0) ? a : NULL;
  case LS_EXPR_FLOORDIV:
    return ls_expr_is_int(b, 1) || ls_expr_is_int(a, 0) ? a : NULL;
  case LS_EXPR_MOD:
  case LS_EXPR_FLOORMOD:
    return ls_expr_is_int(b, 1) || ls_expr_is_int(a, 0) ? ls_int(arena, a->type, 0) : NULL;
  case LS_EXPR_MIN:
  case LS_EXPR_MAX:
    return a == b ? a : NULL;
  case LS_EXPR_OR:
    if (ls_expr_is_int(a, 0) || ls_expr_is_int(b, 1))
      return b;
    return ls_expr_is_int(b, 0) || ls_expr_is_int(a, 1) ? a : NULL;
  default:
    return NULL;
  }
}

const LsExpr *ls_binary(LsArena *arena, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  LsType type = ls_type_common(a->type, b->type);
  a = ls_cast(arena, type, a);
  b = ls_cast(arena, type, b);

  const LsExpr *folded;
  if (a->kind == LS_EXPR_INT && b->kind == LS_EXPR_INT)
    folded = fold_integers(arena, kind, a, b);
  else if (a->kind == LS_EXPR_FLOAT && b->kind == LS_EXPR_FLOAT)
    folded = fold_floats(arena, kind, a, b);
  else
    folded = fold_identity(arena, kind, a, b);
  if (folded)
    return folded;
  if (is_predicate(kind))
    type = ls_type_with_lanes(LS_BOOL, type.lanes);
  return ls_expr_new(arena, kind, type, LS_LIST_OF(LsExprs, a, b));
}

const LsExpr *ls_binary_int(LsArena *arena, LsExprKind kind, const LsExpr *a, gint64 b) {
  gboolean needs_64_bits = ls_type_is_index(a->type) && ls_type_wrap(a->type, b) != b;
  return ls_binary(arena, kind, a, ls_number(arena, needs_64_bits ? LS_INT64 : a->type, b));
}

const LsExpr *ls_add(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_ADD, a, b);
}

const LsExpr *ls_sub(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_SUB, a, b);
}

const LsExpr *ls_mul(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_MUL, a, b);
}

const LsExpr *ls_floordiv(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_FLOORDIV, a, b);
}

const LsExpr *ls_floormod(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_FLOORMOD, a, b);
}

const LsExpr *ls_ceildiv(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_floordiv(arena, ls_add(arena, a, ls_offset(arena, b, -1)), b);
}

const LsExpr *ls_min(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_MIN, a, b);
}

const LsExpr *ls_max(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_MAX, a, b);
}

const LsExpr *ls_eq(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_EQ, a, b);
}

const LsExpr *ls_lt(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_LT, a, b);
}

const LsExpr *ls_le(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  return ls_binary(arena, LS_EXPR_LE, a, b);
}

const LsExpr *ls_offset(LsArena *arena, const LsExpr *a, gint64 amount) {
  if (amount < 0 && amount != G_MININT64)
    return ls_binary_int(arena, LS_EXPR_SUB, a, -amount);
  return ls_binary_int(arena, LS_EXPR_ADD, a, amount);
}

const LsExpr *ls_not(LsArena *arena, const LsExpr *a) {
  if (a->kind == LS_EXPR_INT)
    return ls_bool(arena, !a->value);
  return ls_expr_new(arena, LS_EXPR_NOT, a->type, LS_LIST_OF(LsExprs, a));
}

static const LsExpr *cast_constant(LsArena *arena, LsType type, const LsExpr *a) {
  if (a->kind == LS_EXPR_INT && type.kind != LS_TYPE_HANDLE && type.kind != LS_TYPE_VOID)
    return ls_number(arena, type, a->value);
  if (a->kind != LS_EXPR_FLOAT)
    return NULL;
  if (ls_type_is_float(type))
    return ls_float(arena, type, a->real);
  if (ls_type_is_integer(type) && fabs(a->real) < 0x1p63)
    return ls_number(arena, type, (gint64)a->real);
  return NULL;
}

const LsExpr *ls_cast(LsArena *arena, LsType type, const LsExpr *a) {
  if (ls_type_equal(type, a->type))
    return a;
  if (type.lanes > 1 && a->type.lanes == 1) {
    const LsExpr *lane = ls_cast(arena, ls_type_with_lanes(type, 1), a);
    return ls_expr_new(arena, LS_EXPR_BROADCAST, type, LS_LIST_OF(LsExprs, lane));
  }
  const LsExpr *constant = cast_constant(arena, type, a);
  return constant ? constant : ls_expr_new(arena, LS_EXPR_CAST, type, LS_LIST_OF(LsExprs, a));
}

const LsExpr *ls_and(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  if (!a || !b)
    return a ? a : b;
  return ls_binary(arena, LS_EXPR_AND, a, b);
}

const LsExpr *ls_choose(LsArena *arena, LsExprKind kind, const LsExpr *condition,
                        const LsExpr *then, const LsExpr *otherwise) {
  LsType type = ls_type_common(then->type, otherwise->type);
  then = ls_cast(arena, type, then);
  otherwise = ls_cast(arena, type, otherwise);
  if (condition->kind == LS_EXPR_INT)
    return condition->value ? then : otherwise;
  return ls_expr_new(arena, kind, type, LS_LIST_OF(LsExprs, condition, then, otherwise));
}

const LsExpr *ls_number(LsArena *arena, LsType type, gint64 value) {
  if (type.lanes > 1)
    return ls_cast(arena, type, ls_number(arena, ls_type_with_lanes(type, 1), value));
  if (ls_type_is_float(type))
    return ls_float(arena, type, (double)value);
  return ls_int(arena, type, ls_type_wrap(type, value));
}

const LsExpr *ls_expr_refold(LsArena *arena, const LsExpr *e, LsExprs args) {
  if (ls_exprs_equal(e->args, args))
    return e;
  if (ls_expr_is_binary(e))
    return ls_binary(arena, e->kind, args.items[0], args.items[1]);
  if (e->kind == LS_EXPR_NOT)
    return ls_not(arena, args.items[0]);
  /* A cast to or from a float rounds, which is the interpreter's to do. */
  if (e->kind == LS_EXPR_CAST && !ls_type_is_float(e->type) && !ls_type_is_float(e->a->type))
    return ls_cast(arena, e->type, args.items[0]);
  if (e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE)
    return ls_choose(arena, e->kind, args.items[0], args.items[1], args.items[2]);
  return ls_expr_with_args(arena, e, args);
}

LsExprKind ls_comparison_negated(LsExprKind kind) {
  static const LsExprKind negated[] = {
      [LS_EXPR_EQ] = LS_EXPR_NE, [LS_EXPR_NE] = LS_EXPR_EQ, [LS_EXPR_LT] = LS_EXPR_GE,
      [LS_EXPR_LE] = LS_EXPR_GT, [LS_EXPR_GT] = LS_EXPR_LE, [LS_EXPR_GE] = LS_EXPR_LT,
  };
  g_assert(kind >= LS_EXPR_EQ && kind <= LS_EXPR_GE);
  return negated[kind];
}

static void add_conjuncts(LsArena *arena, const LsExpr *condition, LsExprs *terms) {
  if (condition->kind == LS_EXPR_AND) {
    add_conjuncts(arena, condition->a, terms);
    add_conjuncts(arena, condition->b, terms);
  } else if (!ls_expr_is_int(condition, 1)) {
    ls_list_push(arena, terms, condition);
  }
}

LsExprs ls_conjuncts(LsArena *arena, const LsExpr *condition) {
  LsExprs terms = {0};
  if (condition)
    add_conjuncts(arena, condition, &terms);
  return terms;
}

LsRange ls_range_to(LsArena *arena, const LsExpr *extent) {
  return (LsRange){ls_int(arena, extent->type, 0), extent};
}

LsRange ls_range_at(LsArena *arena, const LsExpr *point) {
  return (LsRange){point, ls_int(arena, point->type, 1)};
}

const LsExpr *ls_range_end(LsArena *arena, LsRange range) {
  return ls_add(arena, range.min, range.extent);
}

const LsExpr *ls_range_last(LsArena *arena, LsRange range) {
  return ls_add(arena, range.min, ls_offset(arena, range.extent, -1));
}
