#include "ir/arith/known.h"

#include "ir/arith/sum.h"
#include "ir/core/fold.h"
#include "ir/core/integer.h"

LsKnown ls_known_new(LsArena *arena) {
  return (LsKnown){.arena = arena};
}

static LsKnown add_fact(LsKnown known, LsFact fact) {
  fact.previous = known.facts;
  known.facts = ls_arena_copy(known.arena, &fact, sizeof fact);
  return known;
}

/* Records that @difference lies within @bounds, as a fact about its variable part. */
static LsKnown bound_difference(LsKnown known, const LsExpr *difference, LsBounds bounds) {
  LsSum sum = ls_sum_of(known, difference);
  if (sum.overflowed || sum.terms.len == 0)
    return known;
  bounds = ls_bounds_add(bounds, (LsBounds){-sum.constant, -sum.constant});
  sum.constant = 0;

  gint64 factor = ls_sum_common_factor(sum);
  gint64 sign = ls_sum_sorted(known.arena, sum).terms.items[0].scale < 0 ? -1 : 1;
  sum = ls_sum_scale(known.arena, ls_sum_floordiv(known, sum, factor, difference->type), sign);
  bounds = ls_bounds_scale(bounds, sign);
  if (bounds.min != LS_NO_MIN)
    bounds.min = ls_ceil_div(bounds.min, factor);
  if (bounds.max != LS_NO_MAX)
    bounds.max = ls_floor_div(bounds.max, factor);

  LsFact fact = {.subject = ls_sum_to_expr(known.arena, sum, difference->type), .bounds = bounds};
  if (sum.terms.len > 1)
    fact.sum = ls_arena_copy(known.arena, &sum, sizeof sum);
  return add_fact(known, fact);
}

LsKnown ls_known_range(LsKnown known, const LsVar *var, LsRange range) {
  LsBounds min = ls_bounds(known, range.min);
  LsBounds extent = ls_bounds(known, range.extent);
  LsBounds last = ls_bounds_add(min, ls_bounds_add(extent, (LsBounds){-1, -1}));
  known = add_fact(known, (LsFact){.subject = var, .bounds = {min.min, last.max}, .range = range});
  /* Wherever the variable has a value, its range is not empty. */
  if (extent.min < 1 && ls_type_is_index(range.extent->type))
    known = bound_difference(known, range.extent, (LsBounds){1, LS_NO_MAX});
  return known;
}

static LsKnown assume(LsKnown known, const LsExpr *condition, gboolean holds) {
  if (condition->kind == LS_EXPR_NOT)
    return assume(known, condition->a, !holds);
  if (condition->kind == (holds ? LS_EXPR_AND : LS_EXPR_OR))
    return assume(assume(known, condition->a, holds), condition->b, holds);
  if (ls_expr_without_hint(condition) != condition)
    return assume(known, condition->a, holds);

  if (ls_expr_is_comparison(condition) && ls_type_is_index(condition->a->type)) {
    static const LsBounds differences[] = {
        [LS_EXPR_EQ] = {0, 0},         [LS_EXPR_LT] = {LS_NO_MIN, -1},
        [LS_EXPR_LE] = {LS_NO_MIN, 0}, [LS_EXPR_GT] = {1, LS_NO_MAX},
        [LS_EXPR_GE] = {0, LS_NO_MAX},
    };
    LsExprKind kind = holds ? condition->kind : ls_comparison_negated(condition->kind);
    if (kind != LS_EXPR_NE)
      return bound_difference(known, ls_sub(known.arena, condition->a, condition->b),
                              differences[kind]);
  }
  return add_fact(known, (LsFact){.subject = condition, .bounds = {holds, holds}});
}

/* A call may, unless it is a mere hint. */
static gboolean may_read_memory(const LsExpr *e) {
  if (e->kind == LS_EXPR_LOAD || e->kind == LS_EXPR_OPAQUE ||
      (e->kind == LS_EXPR_CALL && !g_str_equal(e->name, "likely")))
    return TRUE;
  LS_EACH (arg, e->args)
    if (may_read_memory(arg))
      return TRUE;
  return FALSE;
}

LsKnown ls_known_that(LsKnown known, const LsExpr *condition) {
  LsExprs terms = ls_conjuncts(known.arena, condition);
  LS_EACH (term, terms)
    if (term->type.lanes == 1 && !may_read_memory(term))
      known = assume(known, term, TRUE);
  return known;
}

LsKnown ls_known_inside(LsKnown known, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    return ls_known_range(known, stmt->loop.var, stmt->loop.range);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      known = ls_known_range(known, axis.var, axis.range);
  return known;
}

const LsRange *ls_known_range_of(LsKnown known, const LsVar *var) {
  for (const LsFact *fact = known.facts; fact; fact = fact->previous)
    if (fact->subject == var && fact->range.min)
      return &fact->range;
  return NULL;
}

LsKnown ls_known_sizes(LsArena *arena, const LsFunc *func) {
  LsKnown known = ls_known_new(arena);
  LS_EACH (param, func->params) {
    if (!param.buffer)
      continue;
    LS_EACH (extent, param.buffer->shape)
      if (extent->kind == LS_EXPR_VAR)
        known = ls_known_that(known, ls_binary_int(arena, LS_EXPR_GE, extent, 0));
  }
  return known;
}
