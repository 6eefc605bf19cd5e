#include "ir/arith/interval.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

static const LsInterval EVERYTHING = {NULL, NULL};

void ls_domain_add(LsArena *arena, LsDomain *domain, const LsVar *var, LsRange range) {
  ls_list_push(arena, &domain->vars, var);
  ls_list_push(arena, &domain->ranges, range);
}

LsDomain ls_domain_of_loops(LsArena *arena, LsStmts loops) {
  LsDomain domain = {0};
  LS_EACH (stmt, loops)
    if (stmt->kind == LS_STMT_LOOP)
      ls_domain_add(arena, &domain, stmt->loop.var, stmt->loop.range);
  return domain;
}

LsDomain ls_domain_of_axes(LsArena *arena, LsAxes axes) {
  LsDomain domain = {0};
  LS_EACH (axis, axes)
    ls_domain_add(arena, &domain, axis.var, axis.range);
  return domain;
}

LsKnown ls_known_domain(LsKnown known, LsDomain domain) {
  for (int i = 0; i < domain.vars.len; i++)
    known = ls_known_range(known, domain.vars.items[i], domain.ranges.items[i]);
  return known;
}

/* Unbounded if either operand is. */
static const LsExpr *combine(LsArena *arena, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  return a && b ? ls_binary(arena, kind, a, b) : NULL;
}

/* The bounded one, if only one is. */
static const LsExpr *tighten(LsArena *arena, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  if (a && b)
    return ls_binary(arena, kind, a, b);
  return a ? a : b;
}

static LsInterval hull(LsArena *arena, LsInterval a, LsInterval b) {
  return (LsInterval){combine(arena, LS_EXPR_MIN, a.min, b.min),
                      combine(arena, LS_EXPR_MAX, a.max, b.max)};
}

static LsInterval simplified(LsKnown known, LsInterval interval) {
  const LsExpr *min = ls_simplify(known, interval.min);
  return (LsInterval){min, interval.max == interval.min ? min : ls_simplify(known, interval.max)};
}

/* @a times, or divided by, a fixed @factor. */
static LsInterval scale(LsKnown known, LsExprKind kind, LsInterval a, const LsExpr *factor) {
  LsArena *arena = known.arena;
  LsInterval rising = {combine(arena, kind, a.min, factor), combine(arena, kind, a.max, factor)};
  LsInterval falling = {rising.max, rising.min};
  LsBounds sign = ls_bounds(known, factor);
  if (sign.min >= 0)
    return rising;
  return sign.max <= 0 ? falling : hull(arena, rising, falling);
}

static LsInterval remainder_of(LsKnown known, LsInterval a, const LsExpr *divisor) {
  LsArena *arena = known.arena;
  if (ls_bounds(known, divisor).min < 0)
    return EVERYTHING;
  if (a.min && a.max && divisor->kind == LS_EXPR_INT &&
      ls_prove_equal(known, ls_floordiv(arena, a.min, divisor), ls_floordiv(arena, a.max, divisor)))
    return (LsInterval){
        ls_floormod(arena, a.min, divisor),
        ls_add(arena, ls_floormod(arena, a.min, divisor), ls_sub(arena, a.max, a.min))};
  return (LsInterval){ls_number(arena, divisor->type, 0), ls_offset(arena, divisor, -1)};
}

static LsInterval constant_interval(LsKnown known, const LsExpr *e, LsDomain domain) {
  LsBounds bounds = ls_bounds(ls_known_domain(known, domain), e);
  return (LsInterval){bounds.min == LS_NO_MIN ? NULL : ls_number(known.arena, e->type, bounds.min),
                      bounds.max == LS_NO_MAX ? NULL : ls_number(known.arena, e->type, bounds.max)};
}

static LsInterval relax_binary(LsKnown known, const LsExpr *e, LsDomain domain) {
  LsArena *arena = known.arena;
  LsInterval a = ls_relax_unsimplified(known, e->a, domain);
  LsInterval b = ls_relax_unsimplified(known, e->b, domain);
  gboolean a_is_fixed = a.min && a.min == a.max;
  gboolean b_is_fixed = b.min && b.min == b.max;
  if (a_is_fixed && b_is_fixed) {
    const LsExpr *point = ls_binary(arena, e->kind, a.min, b.min);
    return (LsInterval){point, point};
  }
  switch (e->kind) {
  case LS_EXPR_ADD:
    return (LsInterval){combine(arena, e->kind, a.min, b.min),
                        combine(arena, e->kind, a.max, b.max)};
  case LS_EXPR_SUB:
    return (LsInterval){combine(arena, e->kind, a.min, b.max),
                        combine(arena, e->kind, a.max, b.min)};
  case LS_EXPR_MIN:
    return (LsInterval){combine(arena, e->kind, a.min, b.min),
                        tighten(arena, e->kind, a.max, b.max)};
  case LS_EXPR_MAX:
    return (LsInterval){tighten(arena, e->kind, a.min, b.min),
                        combine(arena, e->kind, a.max, b.max)};
  default:
    break;
  }
  if (e->kind == LS_EXPR_MUL && a_is_fixed)
    return scale(known, e->kind, b, a.min);
  if (e->kind == LS_EXPR_MOD || !b_is_fixed)
    return constant_interval(known, e, domain);
  return e->kind == LS_EXPR_FLOORMOD ? remainder_of(known, a, b.min)
                                     : scale(known, e->kind, a, b.min);
}

static LsInterval relax_var(LsKnown known, const LsVar *var, LsDomain domain) {
  int position = ls_list_find(domain.vars, var);
  LsRange range = domain.ranges.items[position];
  LsDomain outer = {ls_list_slice(domain.vars, 0, position),
                    ls_list_slice(domain.ranges, 0, position)};
  LsInterval first = ls_relax_unsimplified(known, range.min, outer);
  if (ls_expr_is_int(range.extent, 1))
    return first;
  const LsExpr *last = ls_range_last(known.arena, range);
  return (LsInterval){first.min, ls_relax_unsimplified(known, last, outer).max};
}

LsInterval ls_relax_unsimplified(LsKnown known, const LsExpr *e, LsDomain domain) {
  LsArena *arena = known.arena;
  if (e->kind == LS_EXPR_BROADCAST)
    return ls_relax_unsimplified(known, e->a, domain);
  if (e->kind == LS_EXPR_RAMP) {
    const LsExpr *span = ls_binary_int(arena, LS_EXPR_MUL, e->b, e->type.lanes - 1);
    return hull(arena, ls_relax_unsimplified(known, e->a, domain),
                ls_relax_unsimplified(known, ls_add(arena, e->a, span), domain));
  }
  if (e->type.lanes == 1 && !ls_expr_uses_any(e, domain.vars))
    return (LsInterval){e, e};
  if (e->kind == LS_EXPR_VAR && e->type.lanes == 1)
    return relax_var(known, e, domain);
  if (!ls_type_is_index(ls_type_with_lanes(e->type, 1)))
    return EVERYTHING;
  if (e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_MAX)
    return relax_binary(known, e, domain);
  if (e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE)
    return hull(arena, ls_relax_unsimplified(known, e->args.items[1], domain),
                ls_relax_unsimplified(known, e->args.items[2], domain));
  if (e->kind != LS_EXPR_CAST || !ls_type_is_index(e->a->type))
    return EVERYTHING;
  LsInterval a = ls_relax_unsimplified(known, e->a, domain);
  const LsExpr *min = a.min ? ls_cast(arena, e->type, a.min) : NULL;
  if (a.min == a.max)
    return (LsInterval){min, min};
  return (LsInterval){min, a.max ? ls_cast(arena, e->type, a.max) : NULL};
}

LsInterval ls_relax(LsKnown known, const LsExpr *e, LsDomain domain) {
  return simplified(known, ls_relax_unsimplified(known, e, domain));
}

LsInterval ls_relax_range(LsKnown known, LsRange range, LsDomain domain) {
  if (ls_expr_is_int(range.extent, 1))
    return ls_relax(known, range.min, domain);
  const LsExpr *last = ls_range_last(known.arena, range);
  if (range.extent->kind != LS_EXPR_INT)
    last = ls_simplify(known, last);
  return simplified(known, (LsInterval){ls_relax_unsimplified(known, range.min, domain).min,
                                        ls_relax_unsimplified(known, last, domain).max});
}

LsInterval ls_interval_of_range(LsKnown known, LsRange range) {
  return ls_relax_range(known, range, (LsDomain){0});
}

LsRange ls_interval_to_range(LsKnown known, LsInterval interval, LsRange limit) {
  LsArena *arena = known.arena;
  if (interval.min && interval.min == interval.max)
    return ls_range_at(arena, interval.min);
  const LsExpr *min = interval.min ? interval.min : limit.min;
  const LsExpr *max = interval.max ? interval.max : ls_range_last(arena, limit);
  return (LsRange){min, ls_simplify(known, ls_offset(arena, ls_sub(arena, max, min), 1))};
}

LsIntervals ls_relax_region(LsKnown known, LsRegion region, LsDomain domain) {
  LsIntervals box = {0};
  LS_EACH (range, region.ranges)
    ls_list_push(known.arena, &box, ls_relax_range(known, range, domain));
  return box;
}

LsRegion ls_box_to_region(LsKnown known, const LsBuffer *buffer, LsIntervals box) {
  LsRegion region = ls_region_whole(known.arena, buffer);
  for (int i = 0; i < MIN(box.len, region.ranges.len); i++)
    region.ranges.items[i] = ls_interval_to_range(known, box.items[i], region.ranges.items[i]);
  return region;
}

LsInterval ls_interval_hull(LsKnown known, LsInterval a, LsInterval b) {
  if (ls_expr_equal(a.min, b.min) && ls_expr_equal(a.max, b.max))
    return a;
  return simplified(known, hull(known.arena, a, b));
}

LsInterval ls_interval_intersect(LsKnown known, LsInterval a, LsInterval b) {
  return simplified(known, (LsInterval){tighten(known.arena, LS_EXPR_MAX, a.min, b.min),
                                        tighten(known.arena, LS_EXPR_MIN, a.max, b.max)});
}

gboolean ls_interval_contains(LsKnown known, LsInterval outer, LsInterval inner) {
  return (!outer.min || (inner.min && ls_prove_le(known, outer.min, inner.min))) &&
         (!outer.max || (inner.max && ls_prove_le(known, inner.max, outer.max)));
}
