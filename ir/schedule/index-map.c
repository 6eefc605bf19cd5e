#include "ir/schedule/index-map.h"

#include "ir/arith/itermap.h"
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"

LsType ls_index_type(LsExprs indices) {
  LsType type = LS_INT32;
  LS_EACH (index, indices)
    type = ls_type_common(type, index->type);
  return type;
}

LsExprs ls_block_shape(LsArena *arena, const LsStmt *block) {
  LsExprs shape = {0};
  LS_EACH (axis, block->block.axes)
    ls_list_push(arena, &shape, axis.range.extent);
  return shape;
}

const char *ls_shape_text(LsArena *arena, LsExprs shape) {
  return ls_format(arena, "(%s)", ls_print_exprs(arena, shape));
}

LsExprs ls_map_indices(LsArena *arena, const LsIndexMap *map, LsExprs indices) {
  LsType type = ls_type_with_lanes(ls_index_type(indices), 1);
  LsExprs results = ls_index_map_apply(arena, map, indices);
  LsExprs mapped = {0};
  LS_EACH (result, results) {
    result = ls_cast(arena, ls_type_with_lanes(type, result->type.lanes), result);
    ls_list_push(arena, &mapped, ls_simplify(ls_known_new(arena), result));
  }
  return mapped;
}

/* Variables named like the map's own, which run over @shape. */
static LsDomain domain_over(LsArena *arena, const LsIndexMap *map, LsExprs shape) {
  LsType type = ls_index_type(shape);
  LsDomain domain = {0};
  for (int i = 0; i < shape.len; i++)
    ls_domain_add(arena, &domain, ls_var(arena, map->vars.items[i]->name, type),
                  ls_range_to(arena, ls_cast(arena, type, shape.items[i])));
  return domain;
}

/* A split takes up its whole period, even where the values stop short of it. */
static LsInterval interval_of_sum(LsKnown known, LsIterSum sum) {
  const LsExpr *extent = ls_iter_sum_extent(known.arena, sum);
  if (sum.splits.len > 0)
    extent = ls_mul(known.arena, extent, sum.splits.items[0].scale);
  return ls_interval_of_range(known, (LsRange){sum.base, extent});
}

gboolean ls_check_mapped_shape(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                               const LsStmt *culprit, LsExprs *mapped) {
  LsArena *arena = call->arena;
  LS_EACH (result, map->results)
    if (!ls_type_is_integer(result->type))
      return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                       "the index map must give integers, and `%s` is none",
                       ls_print_expr(arena, result));
  LsDomain domain = domain_over(arena, map, shape);
  LsExprs results = ls_map_indices(arena, map, domain.vars);
  known.keep_unit_vars = TRUE;
  const LsIterMap *splits = ls_iter_map_detect(known, results, domain, NULL, LS_ITER_UNCHECKED);
  *mapped = (LsExprs){0};
  for (int i = 0; i < results.len; i++) {
    LsInterval values = splits ? interval_of_sum(known, splits->indices.items[i])
                               : ls_relax(known, results.items[i], domain);
    if (!values.min || !values.max || !ls_expr_is_int(ls_simplify(known, values.min), 0) ||
        ls_bounds(known, values.max).max < -1)
      return ls_refuse(call, "schedule/index-map-origin", culprit,
                       "Check failed: (is_zero(range->min)) is false",
                       "the new index `%s` is not shown to count up from 0 over the shape %s",
                       ls_print_expr(arena, map->results.items[i]), ls_shape_text(arena, shape));
    ls_list_push(arena, mapped, ls_simplify(known, ls_offset(arena, values.max, 1)));
  }
  return TRUE;
}

/* Why @results cannot be undone. */
static const char *obstacle_to_inverse(LsKnown known, LsExprs results, LsDomain domain) {
  LsArena *arena = known.arena;
  for (int i = 0; i < domain.vars.len; i++)
    if (!ls_expr_is_int(domain.ranges.items[i].extent, 1) &&
        !ls_exprs_use(results, domain.vars.items[i]))
      return ls_format(arena, "it drops `%s`", domain.vars.items[i]->name);
  LS_EACH (result, results) {
    const LsIterMap *alone =
        ls_iter_map_detect(known, LS_LIST_OF(LsExprs, result), domain, NULL, LS_ITER_UNCHECKED);
    if (!alone)
      return ls_format(arena, "`%s` is no split or gapless fusion of the indices",
                       ls_print_expr(arena, result));
    LS_EACH (split, alone->indices.items[0].splits)
      if (!ls_expr_is_int(split.scale, 1))
        return ls_format(arena, "`%s` leaves gaps", ls_print_expr(arena, result));
  }
  return "its results overlap, or lose part of an index";
}

static gboolean is_dense(const LsIterMap *map) {
  LS_EACH (index, map->indices)
    LS_EACH (split, index.splits)
      if (!ls_expr_is_int(split.scale, 1) && !ls_expr_is_int(split.extent, 1))
        return FALSE;
  return TRUE;
}

gboolean ls_check_inverse(LsCall *call, LsKnown known, const LsIndexMap *map, LsExprs shape,
                          LsExprs mapped, const LsStmt *culprit, LsInverse *inverse) {
  LsArena *arena = call->arena;
  LsDomain domain = domain_over(arena, map, shape);
  LsExprs results = ls_map_indices(arena, map, domain.vars);
  known.keep_unit_vars = TRUE;
  const LsIterMap *splits = ls_iter_map_detect(known, results, domain, NULL, LS_ITER_INJECTIVE);
  if (!splits || !is_dense(splits))
    return ls_refuse(call, "schedule/index-map-not-invertible", culprit,
                     "Could not parse mapping as sum of iterators",
                     "the index map cannot be inverted over the shape %s: %s",
                     ls_shape_text(arena, shape), obstacle_to_inverse(known, results, domain));

  *inverse = (LsInverse){0};
  for (int i = 0; i < results.len; i++) {
    const LsExpr *result = results.items[i];
    const char *name = result->kind == LS_EXPR_VAR ? result->name : ls_format(arena, "axis%d", i);
    const LsVar *var = ls_var(arena, name, result->type);
    ls_list_push(arena, &inverse->map.vars, var);
    known = ls_known_range(known, var, ls_range_to(arena, mapped.items[i]));
  }
  const LsExpr *in_image;
  LsSubst old = ls_iter_map_invert(known, splits, inverse->map.vars, &in_image);
  LS_EACH (var, domain.vars) {
    const LsExpr *value = ls_subst_lookup(&old, var);
    ls_list_push(arena, &inverse->map.results,
                 value ? ls_simplify(known, value) : ls_number(arena, var->type, 0));
  }
  if (in_image && !ls_prove(known, in_image))
    inverse->padding = ls_simplify(known, ls_not(arena, in_image));
  return TRUE;
}
