/* Reads indices into splits of marks, then checks that the splits of each mark do not overlap. */
#include "ir/arith/itermap.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"

typedef struct {
  LsKnown known;
  LsArena *arena;
  LsDomain domain;
  LsIterLevel level;
  LsIterMap *map;
  LS_LIST(const LsIterMark *) guarded; /* marks made for the predicate, smallest first */
} Detector;

static gboolean read_sum(Detector *self, const LsExpr *e, LsIterSum *sum);

static gboolean is_one_to_one(const Detector *self) {
  return self->level == LS_ITER_BIJECTIVE || self->level == LS_ITER_INJECTIVE;
}

static const LsExpr *compute(Detector *self, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  return ls_simplify(self->known, ls_binary(self->arena, kind, a, b));
}

static gboolean equal(Detector *self, const LsExpr *a, const LsExpr *b) {
  if (a->kind == LS_EXPR_INT && b->kind == LS_EXPR_INT)
    return a->value == b->value;
  return ls_prove_equal(self->known, a, b);
}

static LsIterSum sum_of(Detector *self, LsIterSplit split, const LsExpr *base) {
  LsIterSum sum = {.base = base};
  ls_list_push(self->arena, &sum.splits, split);
  return sum;
}

static LsIterSplit whole(LsArena *arena, const LsIterMark *mark, const LsExpr *scale) {
  return (LsIterSplit){mark, ls_number(arena, mark->extent->type, 1), mark->extent, scale};
}

static gboolean same_digit(Detector *self, LsIterSplit a, LsIterSplit b) {
  return a.mark == b.mark && equal(self, a.divisor, b.divisor) && equal(self, a.extent, b.extent);
}

static int find_digit(Detector *self, LsIterSplits splits, LsIterSplit wanted) {
  for (int i = 0; i < splits.len; i++)
    if (same_digit(self, splits.items[i], wanted))
      return i;
  return -1;
}

static LsIterSplits without(LsArena *arena, LsIterSplits splits, int position) {
  LsIterSplits rest = ls_list_slice(splits, 0, position);
  ls_list_extend(arena, &rest, ls_list_slice(splits, position + 1, splits.len));
  return rest;
}

static gboolean same_mark(Detector *self, const LsIterMark *a, const LsIterMark *b) {
  if (a->var != b->var || a->source.splits.len != b->source.splits.len ||
      a->condition != b->condition || !equal(self, a->source.base, b->source.base))
    return FALSE;
  LS_EACH (split, a->source.splits) {
    int at = find_digit(self, b->source.splits, split);
    if (at < 0 || !equal(self, split.scale, b->source.splits.items[at].scale))
      return FALSE;
  }
  return TRUE;
}

static const LsIterMark *intern(Detector *self, LsIterMark fields) {
  LS_EACH (mark, self->map->marks)
    if (same_mark(self, mark, &fields))
      return mark;
  const LsIterMark *mark = ls_arena_copy(self->arena, &fields, sizeof fields);
  ls_list_push(self->arena, &self->map->marks, mark);
  return mark;
}

static LsIterSum scaled(Detector *self, LsIterSum sum, const LsExpr *factor) {
  sum.base = ls_mul(self->arena, sum.base, factor);
  sum.splits = ls_list_copy(self->arena, sum.splits);
  for (int i = 0; i < sum.splits.len; i++)
    sum.splits.items[i].scale = compute(self, LS_EXPR_MUL, sum.splits.items[i].scale, factor);
  return sum;
}

static LsIterSum negated(Detector *self, LsIterSum sum) {
  return scaled(self, sum, ls_number(self->arena, sum.base->type, -1));
}

/* Whether @high is the digit just above @low, at the matching scale. */
static gboolean continues(Detector *self, LsIterSplit low, LsIterSplit high) {
  return low.mark == high.mark &&
         equal(self, high.divisor, ls_mul(self->arena, low.divisor, low.extent)) &&
         equal(self, high.scale, ls_mul(self->arena, low.scale, low.extent));
}

static void add_split(Detector *self, LsIterSum *sum, LsIterSplit split) {
  for (int i = 0; i < sum->splits.len; i++) {
    LsIterSplit other = sum->splits.items[i];
    if (same_digit(self, other, split)) {
      split.scale = compute(self, LS_EXPR_ADD, other.scale, split.scale);
    } else if (continues(self, split, other) || continues(self, other, split)) {
      const LsExpr *extent = compute(self, LS_EXPR_MUL, split.extent, other.extent);
      split = continues(self, split, other) ? split : other;
      split.extent = extent;
    } else {
      continue;
    }
    sum->splits = without(self->arena, sum->splits, i);
    add_split(self, sum, split);
    return;
  }
  if (!ls_expr_is_int(split.scale, 0))
    ls_list_push(self->arena, &sum->splits, split);
}

/* Where @sum holds all of a guarded fusion, puts that one shorter mark in its place. */
static void apply_guard(Detector *self, const LsIterMark *guarded, LsIterSum *sum) {
  LsIterSplits pattern = guarded->source.splits;
  int lowest = find_digit(self, sum->splits, ls_list_last(pattern));
  if (lowest < 0)
    return;
  const LsExpr *scale = sum->splits.items[lowest].scale;
  LsIterSplits rest = sum->splits;
  LS_EACH (split, pattern) {
    int at = find_digit(self, rest, split);
    if (at < 0 || !equal(self, rest.items[at].scale, ls_mul(self->arena, split.scale, scale)))
      return;
    rest = without(self->arena, rest, at);
  }
  ls_list_push(self->arena, &rest, whole(self->arena, guarded, scale));
  sum->splits = rest;
  sum->base = ls_sub(self->arena, sum->base, ls_mul(self->arena, guarded->source.base, scale));
}

static int lowest_split(LsIterSplits splits) {
  int lowest = -1;
  for (int i = splits.len - 1; i >= 0; i--) {
    const LsExpr *scale = splits.items[i].scale;
    if (scale->kind == LS_EXPR_INT && scale->value != G_MININT64 &&
        !ls_expr_is_int(splits.items[i].extent, 1) &&
        (lowest < 0 || ABS(scale->value) < ABS(splits.items[lowest].scale->value)))
      lowest = i;
  }
  for (int i = splits.len - 1; lowest < 0 && i >= 0; i--)
    if (!ls_expr_is_int(splits.items[i].extent, 1))
      lowest = i;
  return lowest < 0 ? splits.len - 1 : lowest;
}

/* The split that goes on where the fusion has reached @stride. Unless the map is one to one it may
 * overlap what came before, as the rows of a sliding window do. */
static int next_split(Detector *self, LsIterSplits splits, const LsExpr *stride) {
  int exact = -1, overlapping = -1, unit = -1;
  for (int i = 0; i < splits.len; i++) {
    const LsExpr *scale = splits.items[i].scale;
    gboolean is_unit = ls_expr_is_int(splits.items[i].extent, 1);
    if (equal(self, scale, stride)) {
      if (is_unit || exact < 0 || !ls_expr_is_int(splits.items[exact].extent, 1))
        exact = i;
    } else if (is_unit) {
      unit = i;
    } else if (!is_one_to_one(self) && ls_bounds(self->known, scale).min >= 0 &&
               ls_prove_le(self->known, scale, stride) &&
               (overlapping < 0 ||
                ls_prove_le(self->known, splits.items[overlapping].scale, scale))) {
      overlapping = i;
    }
  }
  if (exact >= 0)
    return exact;
  return overlapping >= 0 ? overlapping : unit;
}

/* Orders @splits into one dense range, whose step becomes @scale. */
static gboolean arrange(Detector *self, LsIterSplits splits, LsIterMark *fusion,
                        const LsExpr **scale) {
  LsArena *arena = self->arena;
  *scale = splits.items[lowest_split(splits)].scale;
  splits = ls_list_copy(arena, splits);
  for (int i = 0; i < splits.len; i++) {
    if (!ls_prove_multiple(self->known, splits.items[i].scale, *scale))
      return FALSE;
    splits.items[i].scale = compute(self, LS_EXPR_FLOORDIV, splits.items[i].scale, *scale);
  }
  const LsExpr *stride = ls_number(arena, (*scale)->type, 1);
  *fusion = (LsIterMark){.source.base = ls_number(arena, stride->type, 0), .extent = stride};
  while (splits.len > 0) {
    int next = next_split(self, splits, stride);
    if (next < 0)
      return FALSE;
    LsIterSplit split = splits.items[next];
    splits = without(arena, splits, next);
    ls_list_insert(arena, &fusion->source.splits, 0, split);
    if (ls_expr_is_int(split.extent, 1))
      continue;
    stride = compute(self, LS_EXPR_MUL, split.scale, split.extent);
    fusion->extent = compute(self, LS_EXPR_ADD, fusion->extent, ls_sub(arena, stride, split.scale));
  }
  return TRUE;
}

/* Leaves @sum with one split at most. */
static gboolean fuse(Detector *self, LsIterSum *sum) {
  LS_EACH (guarded, self->guarded)
    apply_guard(self, guarded, sum);
  if (sum->splits.len <= 1)
    return TRUE;
  LsIterMark fusion;
  const LsExpr *scale;
  if (!arrange(self, sum->splits, &fusion, &scale))
    return FALSE;
  *sum = sum_of(self, whole(self->arena, intern(self, fusion), scale), sum->base);
  return TRUE;
}

/* Makes @split, shifted by @shift, fit to be cut at @divisor, through a padded mark if need be. */
static LsIterSplit pad(Detector *self, LsIterSplit split, const LsExpr *shift,
                       const LsExpr *divisor) {
  LsArena *arena = self->arena;
  gboolean shifted = !ls_expr_is_int(shift, 0);
  if (!shifted &&
      (ls_prove_multiple(self->known, split.extent, divisor) ||
       ls_prove_le(self->known, split.mark->extent, ls_mul(arena, split.divisor, split.extent))))
    return split;
  LsIterMark padded = {.source = sum_of(self, split, shift),
                       .extent = compute(self, LS_EXPR_ADD, shift, split.extent),
                       .first = shifted ? shift : NULL};
  return whole(arena, intern(self, padded), split.scale);
}

static gboolean read_division(Detector *self, const LsExpr *e, LsIterSum *sum) {
  LsArena *arena = self->arena;
  const LsExpr *divisor = e->b;
  const LsExpr *zero = ls_number(arena, e->type, 0);
  const LsExpr *one = ls_number(arena, e->type, 1);
  gboolean is_quotient = e->kind == LS_EXPR_FLOORDIV;
  if (ls_expr_uses_any(divisor, self->domain.vars) || ls_bounds(self->known, divisor).max < 1 ||
      !read_sum(self, e->a, sum) || !fuse(self, sum))
    return FALSE;
  const LsExpr *base = compute(self, e->kind, sum->base, divisor);
  if (sum->splits.len == 0) {
    sum->base = base;
    return TRUE;
  }

  LsIterSplit split = sum->splits.items[0];
  const LsExpr *scale = split.scale;
  if (ls_prove_multiple(self->known, scale, divisor)) {
    split.scale = compute(self, LS_EXPR_FLOORDIV, scale, divisor);
    *sum = is_quotient ? sum_of(self, split, base) : (LsIterSum){.base = base};
    return TRUE;
  }
  if (ls_bounds(self->known, scale).max < 1 || !ls_prove_multiple(self->known, divisor, scale) ||
      !ls_prove_multiple(self->known, sum->base, scale))
    return FALSE;
  const LsExpr *shift =
      compute(self, LS_EXPR_FLOORDIV, ls_floormod(arena, sum->base, divisor), scale);
  divisor = compute(self, LS_EXPR_FLOORDIV, divisor, scale);
  split.scale = one;
  split = pad(self, split, shift, divisor);
  if (!is_quotient) {
    *sum = sum_of(self, (LsIterSplit){split.mark, split.divisor, divisor, scale}, zero);
    return TRUE;
  }
  split.divisor = compute(self, LS_EXPR_MUL, split.divisor, divisor);
  split.extent = ls_simplify(self->known, ls_ceildiv(arena, split.extent, divisor));
  *sum = ls_expr_is_int(split.extent, 1) ? (LsIterSum){.base = base} : sum_of(self, split, base);
  return TRUE;
}

static LsIterSum read_var(Detector *self, const LsVar *var) {
  LsArena *arena = self->arena;
  LsRange range = self->domain.ranges.items[ls_list_find(self->domain.vars, var)];
  if (ls_expr_is_int(range.extent, 1) && !self->known.keep_unit_vars)
    return (LsIterSum){.base = range.min};
  LsIterMark mark = {.var = var, .extent = range.extent};
  mark.source.base = compute(self, LS_EXPR_SUB, ls_number(arena, var->type, 0), range.min);
  return sum_of(self, whole(arena, intern(self, mark), ls_number(arena, var->type, 1)), range.min);
}

static gboolean read_sum(Detector *self, const LsExpr *e, LsIterSum *sum) {
  if (!ls_expr_uses_any(e, self->domain.vars)) {
    *sum = (LsIterSum){.base = e};
    return TRUE;
  }
  if (!ls_type_is_index(e->type))
    return FALSE;
  if (e->kind == LS_EXPR_VAR) {
    *sum = read_var(self, e);
    return TRUE;
  }
  if (e->kind == LS_EXPR_CAST)
    return read_sum(self, e->a, sum);
  if (e->kind == LS_EXPR_FLOORDIV || e->kind == LS_EXPR_FLOORMOD)
    return read_division(self, e, sum);

  LsIterSum a, b;
  if (e->kind < LS_EXPR_ADD || e->kind > LS_EXPR_MUL || !read_sum(self, e->a, &a) ||
      !read_sum(self, e->b, &b))
    return FALSE;
  if (e->kind == LS_EXPR_MUL) {
    *sum = a.splits.len ? scaled(self, a, b.base) : scaled(self, b, a.base);
    return !a.splits.len || !b.splits.len;
  }
  *sum = (LsIterSum){a.splits, ls_binary(self->arena, e->kind, a.base, b.base)};
  if (e->kind == LS_EXPR_SUB)
    b = negated(self, b);
  LS_EACH (split, b.splits)
    add_split(self, sum, split);
  return TRUE;
}

/* Turns one inequality of the predicate into a guarded mark. */
static gboolean read_guard(Detector *self, const LsExpr *condition) {
  LsArena *arena = self->arena;
  if (condition->kind < LS_EXPR_LT || condition->kind > LS_EXPR_GE)
    return FALSE;
  gboolean less = condition->kind == LS_EXPR_LT || condition->kind == LS_EXPR_LE;
  gboolean strict = condition->kind == LS_EXPR_LT || condition->kind == LS_EXPR_GT;
  LsIterSum excess; /* the condition is excess < 0 */
  if (!read_sum(self, ls_sub(arena, condition->args.items[!less], condition->args.items[less]),
                &excess))
    return FALSE;
  excess.base = ls_offset(arena, excess.base, strict ? 0 : -1);
  LS_EACH (guarded, self->guarded)
    apply_guard(self, guarded, &excess);
  if (excess.splits.len == 0)
    return TRUE;

  LsIterMark mark;
  const LsExpr *scale;
  if (!arrange(self, excess.splits, &mark, &scale) || scale->kind != LS_EXPR_INT)
    return FALSE;
  const LsExpr *zero = mark.source.base;
  if (scale->value > 0) {
    const LsExpr *end = ls_ceildiv(arena, ls_sub(arena, zero, excess.base), scale);
    mark.extent = compute(self, LS_EXPR_MIN, mark.extent, end);
  } else {
    const LsExpr *before = ls_floordiv(arena, excess.base, ls_sub(arena, zero, scale));
    const LsExpr *first = compute(self, LS_EXPR_MAX, ls_offset(arena, before, 1), zero);
    mark.source.base = compute(self, LS_EXPR_SUB, zero, first);
    mark.extent = compute(self, LS_EXPR_SUB, mark.extent, first);
  }
  mark.condition = condition;
  ls_list_push(arena, &self->guarded, intern(self, mark));
  return TRUE;
}

static gboolean count_var(const LsExpr *e, void *count) {
  *(int *)count += e->kind == LS_EXPR_VAR;
  return TRUE;
}

static int n_var_uses(const LsExpr *e) {
  int count = 0;
  ls_expr_walk(e, count_var, &count);
  return count;
}

static gboolean read_predicate(Detector *self, const LsExpr *predicate) {
  LsExprs terms = ls_conjuncts(self->arena, predicate);
  LsExprs by_size = {0};
  LS_EACH (term, terms) {
    int position = by_size.len;
    while (position > 0 && n_var_uses(by_size.items[position - 1]) > n_var_uses(term))
      position--;
    if (ls_expr_uses_any(term, self->domain.vars))
      ls_list_insert(self->arena, &by_size, position, term);
  }
  LS_EACH (term, by_size)
    if (!read_guard(self, term))
      return FALSE;
  return TRUE;
}

/* The lowest of @splits that starts at @divisor, or at a multiple of it if gaps are allowed. */
static int next_digit(Detector *self, LsIterSplits splits, const LsExpr *divisor) {
  int next = -1;
  for (int i = 0; i < splits.len; i++) {
    const LsExpr *start = splits.items[i].divisor;
    if (equal(self, start, divisor))
      return i;
    if (!is_one_to_one(self) && ls_prove_multiple(self->known, start, divisor) &&
        (next < 0 || ls_prove_multiple(self->known, splits.items[next].divisor, start)))
      next = i;
  }
  return next;
}

static gboolean digits_are_independent(Detector *self, const LsIterMark *mark,
                                       LsIterSplits splits) {
  LsIterSplit first = splits.items[0];
  int count = splits.len;
  const LsExpr *period = ls_number(self->arena, mark->extent->type, 1);
  while (splits.len > 0) {
    int next = next_digit(self, splits, period);
    if (next < 0)
      return FALSE;
    period = compute(self, LS_EXPR_MUL, splits.items[next].divisor, splits.items[next].extent);
    splits = without(self->arena, splits, next);
  }
  if (!mark->first && equal(self, mark->extent, period))
    return TRUE;
  if (is_one_to_one(self))
    return self->level == LS_ITER_INJECTIVE && ls_prove_le(self->known, mark->extent, period);
  if (!mark->first && ls_prove_multiple(self->known, mark->extent, period))
    return TRUE;
  /* With padding, only a whole period of real values, or a lone quotient, fills its range. */
  const LsExpr *real = mark->first ? ls_sub(self->arena, mark->extent, mark->first) : mark->extent;
  return ls_prove_le(self->known, period, real) ||
         (count == 1 && !ls_expr_is_int(first.divisor, 1));
}

static gboolean indices_are_independent(Detector *self) {
  LsIterSplits used = {0};
  LS_EACH (index, self->map->indices)
    ls_list_extend(self->arena, &used, index.splits);
  LsExprs reached = {0};
  for (int i = self->map->marks.len - 1; i >= 0; i--) {
    const LsIterMark *mark = self->map->marks.items[i];
    LsIterSplits digits = {0};
    LS_EACH (split, used)
      if (split.mark == mark)
        ls_list_push(self->arena, &digits, split);
    if (digits.len == 0)
      continue;
    if (!digits_are_independent(self, mark, digits))
      return FALSE;
    ls_list_extend(self->arena, &used, mark->source.splits);
    ls_list_push(self->arena, &reached, mark->var);
  }
  for (int i = 0; is_one_to_one(self) && i < self->domain.vars.len; i++)
    if (!ls_list_has(reached, self->domain.vars.items[i]) &&
        !ls_expr_is_int(self->domain.ranges.items[i].extent, 1))
      return FALSE;
  return TRUE;
}

const LsIterMap *ls_iter_map_detect(LsKnown known, LsExprs indices, LsDomain domain,
                                    const LsExpr *predicate, LsIterLevel level) {
  LsArena *arena = known.arena;
  Detector self = {.known = known, .arena = arena, .domain = domain, .level = level};
  self.map = ls_new(arena, LsIterMap);
  LS_EACH (range, domain.ranges) {
    if (ls_expr_uses_any(range.min, domain.vars) || ls_expr_uses_any(range.extent, domain.vars))
      return NULL;
    if (range.extent->kind != LS_EXPR_INT)
      self.known = ls_known_that(self.known, ls_binary_int(arena, LS_EXPR_GT, range.extent, 0));
  }
  if (!read_predicate(&self, predicate))
    return NULL;
  LS_EACH (index, indices) {
    LsIterSum sum;
    if (!read_sum(&self, index, &sum) || !fuse(&self, &sum))
      return NULL;
    sum.base = ls_cast(arena, index->type, ls_simplify(self.known, sum.base));
    ls_list_push(arena, &self.map->indices, sum);
  }
  return level == LS_ITER_UNCHECKED || indices_are_independent(&self) ? self.map : NULL;
}
