#include "ir/schedule/attach-domain.h"

#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/schedule/build.h"
#include "ir/schedule/dataflow.h"
#include "ir/text/print.h"

typedef struct {
  LsCall *call;
  LsKnown known;
  const LsStmt *block;
  LsAxisDomain *domains;
} Solver;

static void unite_boxes(LsKnown known, LsIntervals *box, gboolean is_first, LsIntervals more) {
  if (is_first)
    *box = more;
  else
    for (int i = 0; i < box->len; i++)
      box->items[i] = ls_interval_hull(known, box->items[i], more.items[i]);
}

static void want(Solver *self, const LsVar *var, LsInterval wanted, LsInterval limit) {
  int position = ls_list_find(ls_block_vars(self->known.arena, self->block), var);
  LsAxisDomain *domain = &self->domains[position];
  if (domain->constrained) {
    wanted = ls_interval_hull(self->known, domain->wanted, wanted);
    limit = ls_interval_hull(self->known, domain->limit, limit);
  }
  *domain = (LsAxisDomain){TRUE, wanted, limit};
}

static LsInterval between(LsKnown known, const LsExpr *a, const LsExpr *b) {
  a = ls_simplify(known, a);
  b = ls_simplify(known, b);
  return ls_prove_le(known, b, a) ? (LsInterval){b, a} : (LsInterval){a, b};
}

/* Where the block touches one element, by a bijection of its axes, the corners of the required
 * box are mapped back to the axes. */
static gboolean solve_by_inverse(Solver *self, const LsBuffer *buffer, LsIntervals provided,
                                 LsIntervals required) {
  LsArena *arena = self->known.arena;
  LsExprs indices = {0}, firsts = {0}, lasts = {0};
  for (int i = 0; i < provided.len; i++) {
    LsInterval point = provided.items[i];
    if (!point.min || !ls_expr_equal(point.min, point.max) || !required.items[i].min ||
        !required.items[i].max)
      return FALSE;
    ls_list_push(arena, &indices, point.min);
    ls_list_push(arena, &firsts, required.items[i].min);
    ls_list_push(arena, &lasts, required.items[i].max);
  }
  LsKnown known = self->known;
  known.keep_unit_vars = TRUE;
  const LsIterMap *map = ls_iter_map_detect(
      known, indices, ls_domain_of_axes(arena, self->block->block.axes), NULL, LS_ITER_BIJECTIVE);
  if (!map || indices.len == 0)
    return FALSE;
  LsSubst first = ls_iter_map_invert(known, map, firsts, NULL);
  LsSubst last = ls_iter_map_invert(known, map, lasts, NULL);

  LsExprs zeros = {0}, corner = {0};
  LS_EACH (extent, buffer->shape) {
    ls_list_push(arena, &zeros, ls_number(arena, extent->type, 0));
    ls_list_push(arena, &corner, ls_offset(arena, extent, -1));
  }
  LsSubst low = ls_iter_map_invert(known, map, zeros, NULL);
  LsSubst high = ls_iter_map_invert(known, map, corner, NULL);
  for (int i = 0; i < first.vars.len; i++)
    want(self, first.vars.items[i],
         between(self->known, first.values.items[i], last.values.items[i]),
         between(self->known, low.values.items[i], high.values.items[i]));
  return TRUE;
}

static gboolean is_axis(Solver *self, const LsExpr *e) {
  return ls_list_has(ls_block_vars(self->known.arena, self->block), e);
}

static const LsExpr *quotient(LsArena *arena, const LsExpr *end, const LsExpr *divisor) {
  return end ? ls_floordiv(arena, end, divisor) : NULL;
}

/* The values whose quotient by @divisor lies in @interval. */
static LsInterval dividends(LsArena *arena, LsInterval interval, const LsExpr *divisor) {
  const LsExpr *max = interval.max;
  return (LsInterval){interval.min ? ls_mul(arena, interval.min, divisor) : NULL,
                      max ? ls_offset(arena, ls_mul(arena, ls_offset(arena, max, 1), divisor), -1)
                          : NULL};
}

/* Solves one dimension that starts at `v`, `v * tile`, `v // size` or `v % size`. */
static gboolean solve_dimension(Solver *self, const LsExpr *start, gboolean is_point,
                                LsInterval required, LsInterval limit) {
  LsArena *arena = self->known.arena;
  if (start->kind == LS_EXPR_MUL && (is_axis(self, start->a) || is_axis(self, start->b))) {
    gboolean axis_first = is_axis(self, start->a);
    const LsExpr *tile = axis_first ? start->b : start->a;
    want(self, axis_first ? start->a : start->b,
         (LsInterval){quotient(arena, required.min, tile), quotient(arena, required.max, tile)},
         (LsInterval){limit.min, quotient(arena, limit.max, tile)});
    return TRUE;
  }
  if (!is_point)
    return FALSE;
  if (is_axis(self, start)) {
    want(self, start, required, limit);
    return TRUE;
  }
  if (start->kind == LS_EXPR_FLOORDIV && ls_bounds(self->known, start->b).min >= 1)
    return solve_dimension(self, start->a, TRUE, dividends(arena, required, start->b),
                           dividends(arena, limit, start->b));
  /* A remainder says nothing about the value that it came from. */
  return start->kind == LS_EXPR_FLOORMOD && is_axis(self, start->a);
}

static gboolean solve_dimensions(Solver *self, LsRegion region, LsIntervals provided,
                                 LsIntervals required) {
  LsArena *arena = self->known.arena;
  LsExprs axes = ls_block_vars(arena, self->block);
  for (int i = 0; i < provided.len; i++) {
    LsInterval own = provided.items[i];
    LsInterval other = required.items[i];
    gboolean is_point = own.min && ls_expr_equal(own.min, own.max);
    LsInterval limit =
        ls_interval_of_range(self->known, ls_range_to(arena, region.buffer->shape.items[i]));
    gboolean solved;
    if (own.min && !ls_expr_uses_any(own.min, axes))
      solved = self->call->forced || (is_point && ls_interval_contains(self->known, own, other));
    else
      solved = own.min && solve_dimension(self, own.min, is_point, other, limit);
    if (solved)
      continue;
    ls_refuse(self->call, "attach/unsolvable-region", self->block,
              "BufferRegion pattern match failed",
              "TVM cannot tell which iterations of `%s` touch a given part of %s",
              self->block->block.name, ls_print_region(arena, region));
    return ls_refusal_note(self->call,
                           "index %d is none of `v`, `v * tile`, `v // size` and `v %% size`", i);
  }
  return TRUE;
}

/* What @partners touch of @buffer in one iteration of @loop; FALSE if they do not touch it. */
static gboolean required_box(LsCall *call, const LsBuffer *buffer, const LsStmt *loop,
                             LsStmts partners, gboolean is_producer, LsIntervals *box) {
  LsKnown known = ls_known_new(call->arena);
  gboolean found = FALSE;
  LS_EACH (partner, partners) {
    LsDomain domain = ls_site_domain(call->arena, ls_call_site(call, partner->id), loop,
                                     is_producer ? buffer->scope : NULL);
    LsRegions regions = is_producer ? partner->block.reads : partner->block.writes;
    LS_EACH (region, regions) {
      if (region.buffer != buffer)
        continue;
      LsRegion outside = ls_region_outside(call->arena, partner, region);
      unite_boxes(known, box, !found, ls_relax_region(known, outside, domain));
      found = TRUE;
    }
  }
  return found;
}

static void settle(LsKnown known, LsAxisDomain *domain, LsRange range) {
  LsInterval whole = ls_interval_of_range(known, range);
  if (!domain->constrained) {
    *domain = (LsAxisDomain){.wanted = whole};
    return;
  }
  domain->wanted.min = ls_simplify(known, domain->wanted.min);
  domain->wanted.max = ls_simplify(known, domain->wanted.max);
  domain->limit = ls_interval_intersect(known, domain->limit, whole);
  if (ls_interval_contains(known, domain->wanted, domain->limit) &&
      !ls_interval_contains(known, domain->limit, domain->wanted))
    domain->wanted = domain->limit;
}

const LsAxisDomain *ls_attach_domain(LsCall *call, LsKnown known, LsSite block, const LsStmt *loop,
                                     LsStmts partners, gboolean is_producer) {
  LsArena *arena = call->arena;
  LsAxes axes = block.stmt->block.axes;
  Solver solver = {call, known, block.stmt, ls_new_array(arena, LsAxisDomain, axes.len)};
  LsRegions regions = is_producer ? block.stmt->block.writes : block.stmt->block.reads;
  LS_EACH (region, regions) {
    LsIntervals required = {0};
    if (!required_box(call, region.buffer, loop, partners, is_producer, &required))
      continue;
    LsIntervals provided = ls_relax_region(ls_known_new(arena), region, (LsDomain){0});
    if (!solve_by_inverse(&solver, region.buffer, provided, required) &&
        !solve_dimensions(&solver, region, provided, required))
      return NULL;
  }
  for (int i = 0; i < axes.len; i++)
    settle(known, &solver.domains[i], axes.items[i].range);
  return solver.domains;
}
