/* What a detected iteration map gives: tidy indices, inverses and swept boxes. */
#include "ir/arith/itermap.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

static const LsExpr *mark_to_expr(LsKnown known, const LsIterMark *mark) {
  if (!mark->var)
    return ls_iter_sum_to_expr(known, mark->source);
  const LsExpr *base = mark->source.base;
  return base->kind == LS_EXPR_INT ? ls_offset(known.arena, mark->var, base->value)
                                   : ls_add(known.arena, mark->var, base);
}

static gboolean is_top_digit(LsKnown known, LsIterSplit split) {
  return ls_prove_le(known, split.mark->extent, ls_mul(known.arena, split.divisor, split.extent));
}

/* Adds @split to @terms, with a whole fusion opened into its parts. */
static void add_terms(LsKnown known, LsIterSplit split, LsExprs *terms, const LsExpr **base) {
  LsArena *arena = known.arena;
  const LsIterMark *mark = split.mark;
  gboolean is_top = is_top_digit(known, split);
  if (is_top && ls_expr_is_int(split.divisor, 1)) {
    *base = ls_add(arena, *base, ls_mul(arena, mark->source.base, split.scale));
    if (mark->var)
      ls_list_push(arena, terms, ls_mul(arena, mark->var, split.scale));
    LS_EACH (part, mark->source.splits) {
      part.scale = ls_simplify(known, ls_mul(arena, part.scale, split.scale));
      add_terms(known, part, terms, base);
    }
    return;
  }
  const LsExpr *digit = mark_to_expr(known, mark);
  if (!is_top)
    digit =
        ls_floormod(arena, digit, ls_simplify(known, ls_mul(arena, split.divisor, split.extent)));
  ls_list_push(arena, terms, ls_mul(arena, ls_floordiv(arena, digit, split.divisor), split.scale));
}

const LsExpr *ls_iter_sum_to_expr(LsKnown known, LsIterSum sum) {
  LsArena *arena = known.arena;
  LsExprs terms = {0};
  const LsExpr *base = sum.base;
  LS_EACH (split, sum.splits)
    add_terms(known, split, &terms, &base);
  base = ls_simplify(known, base);

  gboolean base_leads = base->kind != LS_EXPR_INT;
  const LsExpr *e = base_leads ? base : ls_number(arena, base->type, 0);
  LS_EACH (term, terms)
    e = ls_add(arena, e, term);
  return base_leads ? e : ls_offset(arena, e, base->value);
}

const LsExpr *ls_iter_sum_extent(LsArena *arena, LsIterSum sum) {
  return sum.splits.len ? sum.splits.items[0].extent : ls_number(arena, sum.base->type, 1);
}

LsExprs ls_iter_simplify(LsKnown known, LsExprs indices, LsDomain domain, const LsExpr *predicate) {
  const LsIterMap *map = ls_iter_map_detect(known, indices, domain, predicate, LS_ITER_SURJECTIVE);
  if (!map && predicate)
    map = ls_iter_map_detect(known, indices, domain, NULL, LS_ITER_SURJECTIVE);
  if (!map)
    return indices;
  LsExprs tidy = {0};
  LS_EACH (index, map->indices)
    ls_list_push(known.arena, &tidy, ls_iter_sum_to_expr(known, index));
  return tidy;
}

typedef struct {
  LsKnown known;
  const LsIterMap *map;
  const LsExpr **values;  /* of each mark, as far as its digits are known */
  const LsExpr **periods; /* how far those digits reach */
} Inversion;

/* @so_far may be NULL. The period of a higher digit is a multiple of those below it. */
static const LsExpr *longer_period(LsKnown known, const LsExpr *so_far, const LsExpr *period) {
  if (!so_far || ls_prove_multiple(known, period, so_far))
    return period;
  return ls_prove_multiple(known, so_far, period) ? so_far : ls_max(known.arena, so_far, period);
}

/* Shares out the @value of @sum among its splits. */
static void invert_sum(Inversion *self, LsIterSum sum, const LsExpr *value) {
  LsArena *arena = self->known.arena;
  value = ls_sub(arena, value, sum.base);
  gboolean is_highest = TRUE;
  LS_EACH (split, sum.splits) {
    gboolean is_unit = ls_expr_is_int(split.extent, 1) && sum.splits.len > 1;
    const LsExpr *digit = ls_floordiv(arena, value, split.scale);
    if (!is_highest || is_unit)
      digit = ls_floormod(arena, digit, split.extent);
    is_highest &= is_unit;

    int at = ls_list_find(self->map->marks, split.mark);
    const LsExpr *part = ls_mul(arena, digit, split.divisor);
    const LsExpr *period = ls_mul(arena, split.divisor, split.extent);
    self->values[at] = self->values[at] ? ls_add(arena, self->values[at], part) : part;
    self->periods[at] = longer_period(self->known, self->periods[at], period);
  }
}

LsSubst ls_iter_map_invert(LsKnown known, const LsIterMap *map, LsExprs values,
                           const LsExpr **in_image) {
  LsArena *arena = known.arena;
  Inversion self = {known, map, ls_new_array(arena, const LsExpr *, map->marks.len),
                    ls_new_array(arena, const LsExpr *, map->marks.len)};
  for (int i = 0; i < map->indices.len; i++)
    invert_sum(&self, map->indices.items[i], values.items[i]);

  LsSubst inverse = {0};
  const LsExpr *real = NULL;
  for (int i = map->marks.len - 1; i >= 0; i--) {
    const LsIterMark *mark = map->marks.items[i];
    const LsExpr *value = self.values[i];
    if (!value)
      continue;
    if (mark->first)
      real = ls_and(arena, real, ls_le(arena, mark->first, value));
    if (!ls_prove_le(known, self.periods[i], mark->extent))
      real = ls_and(arena, real, ls_lt(arena, value, mark->extent));
    if (mark->var)
      ls_subst_var(arena, &inverse, mark->var, ls_sub(arena, value, mark->source.base));
    else
      invert_sum(&self, mark->source, value);
  }
  if (in_image)
    *in_image = real;
  return inverse;
}

/* The interval that a window of @width sweeps as its start runs over @start, if it has no gaps. */
static gboolean sweep_window(LsKnown known, LsIterSum start, const LsExpr *width,
                             LsInterval *interval) {
  LsArena *arena = known.arena;
  const LsExpr *min = start.base;
  const LsExpr *max = ls_range_last(arena, (LsRange){start.base, width});
  LS_EACH (split, start.splits) {
    const LsExpr *travel = ls_mul(arena, ls_offset(arena, split.extent, -1), split.scale);
    gboolean falls = ls_bounds(known, split.scale).max < 0;
    const LsExpr *step = ls_binary_int(arena, LS_EXPR_MUL, split.scale, falls ? -1 : 1);
    if (!ls_prove_le(known, step, width))
      return FALSE;
    if (falls)
      min = ls_add(arena, min, travel);
    else
      max = ls_add(arena, max, travel);
  }
  *interval = (LsInterval){ls_simplify(known, min), ls_simplify(known, max)};
  return TRUE;
}

gboolean ls_sweep_exactly(LsKnown known, LsRanges ranges, LsDomain domain, const LsExpr *predicate,
                          LsIntervals *box) {
  LsArena *arena = known.arena;
  LsExprs starts = {0};
  LS_EACH (range, ranges) {
    if (ls_expr_uses_any(range.extent, domain.vars))
      return FALSE;
    ls_list_push(arena, &starts, range.min);
  }
  const LsIterMap *map = ls_iter_map_detect(known, starts, domain, predicate, LS_ITER_SURJECTIVE);
  *box = (LsIntervals){0};
  for (int i = 0; map && i < ranges.len; i++) {
    LsInterval interval;
    if (!sweep_window(known, map->indices.items[i], ranges.items[i].extent, &interval))
      return FALSE;
    ls_list_push(arena, box, interval);
  }
  return map != NULL;
}

LsIntervals ls_sweep(LsKnown known, LsRanges ranges, LsDomain domain, const LsExpr *predicate) {
  LsIntervals box;
  if (ls_sweep_exactly(known, ranges, domain, predicate, &box))
    return box;
  box = (LsIntervals){0};
  LS_EACH (range, ranges) {
    LsIntervals alone;
    gboolean exact =
        ls_sweep_exactly(known, LS_LIST_OF(LsRanges, range), domain, predicate, &alone);
    ls_list_push(known.arena, &box, exact ? alone.items[0] : ls_relax_range(known, range, domain));
  }
  return box;
}
