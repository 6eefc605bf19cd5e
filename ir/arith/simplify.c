#include "ir/arith/simplify.h"

#include "ir/arith/sum.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

/* Simplifies the atoms of an index expression, and leaves the arithmetic between them. */
static const LsExpr *simplify_atoms(LsKnown known, const LsExpr *e) {
  if (e->args.len == 0)
    return e;
  if (!ls_sum_opens(known, e))
    return ls_simplify(known, e);
  const LsExpr *args[2] = {simplify_atoms(known, e->a), e->b ? simplify_atoms(known, e->b) : NULL};
  return ls_expr_with_args(known.arena, e, (LsExprs){args, e->args.len, 0});
}

static const LsExpr *simplify_index(LsKnown known, const LsExpr *e) {
  LsSum sum = ls_sum_of(known, simplify_atoms(known, e));
  return sum.overflowed ? e : ls_sum_to_expr(known.arena, sum, e->type);
}

/* a - b + @offset */
static LsSum gap(LsKnown known, const LsExpr *a, const LsExpr *b, gint64 offset) {
  LsSum sum = ls_sum_of(known, ls_sub(known.arena, a, b));
  return ls_sum_add(known.arena, sum, (LsSum){.constant = offset});
}

static gboolean at_most(LsKnown known, const LsExpr *a, const LsExpr *b) {
  return ls_sum_never_negative(known, gap(known, b, a, 0));
}

static const LsExpr *simplify_extreme(LsKnown known, LsExprKind kind, const LsExpr *a,
                                      const LsExpr *b) {
  if (at_most(known, a, b))
    return kind == LS_EXPR_MIN ? a : b;
  if (at_most(known, b, a))
    return kind == LS_EXPR_MIN ? b : a;
  if (a->kind == LS_EXPR_INT && b->kind == kind)
    return simplify_extreme(known, kind, b, a);
  if (a->kind == kind && a->b->kind == LS_EXPR_INT && b->kind == LS_EXPR_INT)
    return ls_binary(known.arena, kind, a->a, ls_binary(known.arena, kind, a->b, b));
  return ls_binary(known.arena, kind, a, b);
}

/* Divides `sum >= 0` through, and multiplies a lone quotient out of it. */
static LsSum reduce_inequality(LsKnown known, LsSum sum) {
  LsSum high, low;
  if (ls_sum_split_digits(known, sum, 0, &high, &low))
    return reduce_inequality(known, high);
  if (sum.terms.len != 1)
    return sum;
  LsSumTerm term = sum.terms.items[0];
  if (term.divisor == 1 || term.modulus || ABS(term.scale) != 1)
    return sum;
  LsSum bound = ls_sum_scale(known.arena, (LsSum){.constant = sum.constant}, term.divisor);
  if (term.scale < 0)
    bound = ls_sum_add(known.arena, bound, (LsSum){.constant = term.divisor - 1});
  term.divisor = 1;
  return reduce_inequality(known,
                           ls_sum_add(known.arena, bound, ls_sum_of_term(known.arena, term)));
}

/* sum == added - subtracted + constant */
static void sides_of(LsArena *arena, LsSum sum, LsSum *added, LsSum *subtracted) {
  *added = *subtracted = (LsSum){0};
  LS_EACH (term, sum.terms) {
    LsSum *side = term.scale > 0 ? added : subtracted;
    term.scale = ABS(term.scale);
    ls_list_push(arena, &side->terms, term);
  }
}

/* Spells `sum >= 0` as `1 <= i`, `i < 8` or `i < n + 1`. NULL on overflow. */
static const LsExpr *spell_inequality(LsKnown known, LsSum sum, LsType type) {
  LsArena *arena = known.arena;
  sum = reduce_inequality(known, sum);
  if (sum.overflowed || ABS(sum.constant) >= (type.bits == 32 ? G_MAXINT32 : LS_NO_MAX))
    return NULL;
  LsSum left, right;
  sides_of(arena, sum, &right, &left);
  gboolean strict = right.terms.len == 0 || (left.terms.len > 0 && sum.constant != 0);
  gint64 constant = sum.constant + strict;
  if (right.terms.len == 0 || (left.terms.len > 0 && constant > 0))
    right.constant = constant;
  else
    left.constant = -constant;
  return ls_binary(arena, strict ? LS_EXPR_LT : LS_EXPR_LE, ls_sum_to_expr(arena, left, type),
                   ls_sum_to_expr(arena, right, type));
}

/* a - b + @offset >= 0 */
static const LsExpr *simplify_inequality(LsKnown known, const LsExpr *a, const LsExpr *b,
                                         gint64 offset) {
  if (ls_sum_never_negative(known, gap(known, a, b, offset)))
    return ls_bool(known.arena, TRUE);
  if (ls_sum_never_negative(known, gap(known, b, a, -offset - 1)))
    return ls_bool(known.arena, FALSE);
  return spell_inequality(known, gap(known, a, b, offset), a->type);
}

static const LsExpr *simplify_equation(LsKnown known, const LsExpr *e) {
  LsArena *arena = known.arena;
  LsSum sum = gap(known, e->a, e->b, 0);
  if (sum.overflowed)
    return NULL;
  LsBounds bounds = ls_sum_bounds(known, sum);
  gboolean always = bounds.min == 0 && bounds.max == 0;
  if (always || bounds.min > 0 || bounds.max < 0 || sum.constant % ls_sum_common_factor(sum) != 0)
    return ls_bool(arena, always == (e->kind == LS_EXPR_EQ));

  sum = ls_sum_floordiv(known, sum, ls_sum_common_factor(sum), e->a->type);
  if (ls_sum_sorted(arena, sum).terms.items[0].scale < 0)
    sum = ls_sum_scale(arena, sum, -1);
  LsSum left, right;
  sides_of(arena, sum, &left, &right);
  right.constant = -sum.constant;
  return ls_binary(arena, e->kind, ls_sum_to_expr(arena, left, e->a->type),
                   ls_sum_to_expr(arena, right, e->a->type));
}

static const LsExpr *simplify_comparison(LsKnown known, const LsExpr *e) {
  const LsExpr *result;
  if (e->kind == LS_EXPR_EQ || e->kind == LS_EXPR_NE)
    result = simplify_equation(known, e);
  else if (e->kind == LS_EXPR_LT || e->kind == LS_EXPR_LE)
    result = simplify_inequality(known, e->b, e->a, e->kind == LS_EXPR_LT ? -1 : 0);
  else
    result = simplify_inequality(known, e->a, e->b, e->kind == LS_EXPR_GT ? -1 : 0);
  return result ? result : e;
}

static const LsExpr *simplify_not(LsKnown known, const LsExpr *a) {
  LsArena *arena = known.arena;
  if (a->kind == LS_EXPR_NOT)
    return a->a;
  /* With NaN, `not a < b` is not `a >= b`. */
  if (ls_expr_is_comparison(a) && ls_type_is_index(a->a->type))
    return ls_simplify(known, ls_binary(arena, ls_comparison_negated(a->kind), a->a, a->b));
  if (a->kind == LS_EXPR_AND || a->kind == LS_EXPR_OR)
    return ls_binary(arena, a->kind == LS_EXPR_AND ? LS_EXPR_OR : LS_EXPR_AND,
                     simplify_not(known, a->a), simplify_not(known, a->b));
  return ls_not(arena, a);
}

/* The right side matters only where the left has not settled the answer. */
static const LsExpr *simplify_connective(LsKnown known, const LsExpr *e) {
  const LsExpr *a = ls_simplify(known, e->a);
  const LsExpr *undecided = e->kind == LS_EXPR_AND ? a : ls_not(known.arena, a);
  const LsExpr *b = ls_simplify(ls_known_that(known, undecided), e->b);
  return ls_expr_equal(a, b) ? a : ls_binary(known.arena, e->kind, a, b);
}

static const LsExpr *simplify_choice(LsKnown known, const LsExpr *e) {
  const LsExpr *condition = ls_simplify(known, e->a);
  /* A Select evaluates both sides, so their indices must stay right for either outcome. */
  gboolean lazy = e->kind == LS_EXPR_IF_THEN_ELSE;
  LsKnown taken = lazy ? ls_known_that(known, condition) : known;
  LsKnown untaken = lazy ? ls_known_that(known, ls_not(known.arena, condition)) : known;
  const LsExpr *then = ls_simplify(taken, e->args.items[1]);
  const LsExpr *otherwise = ls_simplify(untaken, e->args.items[2]);
  if (ls_expr_equal(then, otherwise))
    return then;
  return ls_choose(known.arena, e->kind, condition, then, otherwise);
}

static const LsExpr *simplify_node(LsKnown known, const LsExpr *e) {
  if (ls_sum_opens(known, e) || (e->kind == LS_EXPR_VAR && ls_type_is_index(e->type)))
    return simplify_index(known, e);
  if (e->kind == LS_EXPR_AND || e->kind == LS_EXPR_OR)
    return simplify_connective(known, e);
  if (e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE)
    return simplify_choice(known, e);

  e = ls_expr_refold(known.arena, e, ls_simplify_all(known, e->args));
  if (e->kind == LS_EXPR_NOT)
    return simplify_not(known, e->a);
  if (!ls_expr_is_binary(e) || !ls_type_is_index(e->a->type))
    return e;
  if (e->kind == LS_EXPR_MIN || e->kind == LS_EXPR_MAX)
    return simplify_extreme(known, e->kind, e->a, e->b);
  return ls_expr_is_comparison(e) ? simplify_comparison(known, e) : e;
}

const LsExpr *ls_simplify(LsKnown known, const LsExpr *e) {
  if (!e || e->kind < LS_EXPR_VAR)
    return e;
  const LsExpr *result = simplify_node(known, e);
  if (ls_type_equal(result->type, LS_BOOL) && result->kind != LS_EXPR_INT) {
    LsBounds truth = ls_bounds(known, result);
    if (truth.min == truth.max)
      return ls_bool(known.arena, truth.min != 0);
  }
  return ls_expr_equal(result, e) ? e : result;
}

typedef struct {
  LsRewriter base;
  LsKnown known;
} Simplifier;

static const LsExpr *simplify_hook(LsRewriter *rewriter, const LsExpr *e) {
  return ls_simplify(((Simplifier *)rewriter)->known, e);
}

static const LsStmt *simplify_stmt_hook(LsRewriter *rewriter, const LsStmt *stmt) {
  return ls_simplify_stmt(((Simplifier *)rewriter)->known, stmt);
}

static Simplifier simplifier(LsKnown known) {
  return (Simplifier){{.arena = known.arena, .expr = simplify_hook, .stmt = simplify_stmt_hook},
                      known};
}

LsExprs ls_simplify_all(LsKnown known, LsExprs exprs) {
  Simplifier self = simplifier(known);
  return ls_rewrite_exprs(&self.base, exprs);
}

LsRange ls_simplify_range(LsKnown known, LsRange range) {
  return (LsRange){ls_simplify(known, range.min), ls_simplify(known, range.extent)};
}

/* A loop's own range is simplified outside it: that the loop runs says nothing there. */
static const LsStmt *simplify_loop(LsKnown known, const LsStmt *stmt) {
  LsStmt fields = *stmt;
  fields.loop.range = ls_simplify_range(known, stmt->loop.range);
  fields.body = ls_simplify_stmt(ls_known_inside(known, &fields), stmt->body);
  if (fields.loop.range.min == stmt->loop.range.min &&
      fields.loop.range.extent == stmt->loop.range.extent)
    return ls_stmt_with_body(known.arena, stmt, fields.body);
  return ls_stmt_new(known.arena, fields);
}

/* Arithmetic on loaded data keeps the order that the user gave it, as in TVM. */
static const LsExpr *simplify_data(LsKnown known, const LsExpr *e) {
  if (!ls_expr_has_load(e) ||
      !(ls_expr_is_binary(e) || e->kind == LS_EXPR_CAST || e->kind == LS_EXPR_CALL))
    return ls_simplify(known, e);
  LsExprs operands = ls_list_copy(known.arena, e->args);
  for (int i = 0; i < operands.len; i++)
    operands.items[i] = simplify_data(known, operands.items[i]);
  return ls_expr_refold(known.arena, e, operands);
}

static const LsStmt *simplify_store(LsKnown known, const LsStmt *stmt) {
  LsStmt fields = *stmt;
  fields.store.indices = ls_simplify_all(known, stmt->store.indices);
  fields.store.value = simplify_data(known, stmt->store.value);
  gboolean is_same = fields.store.value == stmt->store.value &&
                     ls_exprs_equal(fields.store.indices, stmt->store.indices);
  return is_same ? stmt : ls_stmt_new(known.arena, fields);
}

const LsStmt *ls_simplify_stmt(LsKnown known, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    return simplify_loop(known, stmt);
  if (stmt->kind == LS_STMT_STORE)
    return simplify_store(known, stmt);
  Simplifier self = simplifier(ls_known_inside(known, stmt));
  return ls_rewrite_children(&self.base, stmt);
}

gboolean ls_prove(LsKnown known, const LsExpr *condition) {
  known.keep_unit_vars = FALSE;
  return !condition || ls_expr_is_int(ls_simplify(known, condition), 1);
}

gboolean ls_prove_equal(LsKnown known, const LsExpr *a, const LsExpr *b) {
  return ls_expr_equal(a, b) || ls_prove(known, ls_eq(known.arena, a, b));
}

gboolean ls_prove_le(LsKnown known, const LsExpr *a, const LsExpr *b) {
  return ls_expr_equal(a, b) || ls_prove(known, ls_le(known.arena, a, b));
}

gboolean ls_prove_multiple(LsKnown known, const LsExpr *e, const LsExpr *divisor) {
  if (ls_expr_is_int(divisor, 0))
    return FALSE;
  return ls_expr_is_int(ls_simplify(known, ls_floormod(known.arena, e, divisor)), 0);
}
