#include "ir/te/topi.h"

#include "ir/core/fold.h"
#include "ir/te/reducer.h"

static const LsTeOp *add_op(const LsTopi *topi, LsTeOp fields) {
  fields.span = topi->span;
  return ls_te_compute(topi->catalogue, fields);
}

const LsBuffer *ls_topi_stage(const LsTopi *topi, const char *name, const char *tag, LsTeAxes axes,
                              const LsExpr *body) {
  LsTeOp fields = {.name = name, .tag = tag, .axes = axes, .bodies = LS_LIST_OF(LsExprs, body)};
  return add_op(topi, fields)->outputs.items[0];
}

static const LsTeAxis *axis_to(const LsTopi *topi, const char *name, LsAxisKind kind,
                               const LsExpr *extent) {
  return ls_te_axis(topi->catalogue, name, kind, ls_range_to(topi->arena, extent));
}

static const LsExpr *reduce_over(LsArena *arena, LsExprKind combine, LsTeAxes axes,
                                 const LsExpr *source) {
  return ls_te_reduce(arena, ls_te_reducer(arena, combine, source->type), axes,
                      LS_LIST_OF(LsExprs, source), NULL)
      .items[0];
}

static gboolean are_different_numbers(const LsExpr *a, const LsExpr *b) {
  return a->kind == LS_EXPR_INT && b->kind == LS_EXPR_INT && a->value != b->value;
}

gboolean ls_topi_broadcast_shape(LsArena *arena, LsExprs *shape, LsExprs other) {
  LsExprs longer = ls_list_copy(arena, shape->len >= other.len ? *shape : other);
  LsExprs shorter = shape->len >= other.len ? other : *shape;
  for (int i = 0; i < shorter.len; i++) {
    const LsExpr **extent = &longer.items[longer.len - shorter.len + i];
    if (ls_expr_is_int(shorter.items[i], 1))
      continue;
    if (ls_expr_is_int(*extent, 1) || (*extent)->kind != LS_EXPR_INT)
      *extent = shorter.items[i];
    else if (are_different_numbers(*extent, shorter.items[i]))
      return FALSE;
  }
  *shape = longer;
  return TRUE;
}

const LsExpr *ls_topi_broadcast_load(LsArena *arena, const LsBuffer *tensor, LsTeAxes axes) {
  LsExprs indices = {0};
  LS_EACH (extent, tensor->shape) {
    const LsTeAxis *axis = axes.items[axes.len - tensor->shape.len + indices.len];
    gboolean stretched = ls_expr_is_int(extent, 1) && !ls_expr_is_int(axis->range.extent, 1);
    ls_list_push(arena, &indices, stretched ? axis->range.min : axis->var);
  }
  return ls_load(arena, tensor, indices);
}

/* The axes of a reduction over some dimensions of a tensor, and the element that they pick. */
typedef struct {
  LsTeAxes kept, reduced;
  const LsExpr *element;
} Reduction;

static Reduction reduction_new(const LsTopi *topi, const LsBuffer *data, guint64 dimensions,
                               gboolean keep_dimensions) {
  LsArena *arena = topi->arena;
  Reduction reduction = {0};
  LsExprs indices = {0};
  for (int i = 0; i < data->shape.len; i++) {
    const LsExpr *extent = data->shape.items[i];
    gboolean is_reduced = (dimensions >> i & 1) != 0;
    if (!is_reduced || keep_dimensions)
      ls_list_push(arena, &reduction.kept,
                   axis_to(topi, ls_format(arena, "ax%d", reduction.kept.len), LS_AXIS_SPATIAL,
                           is_reduced ? ls_int(arena, extent->type, 1) : extent));
    if (is_reduced)
      ls_list_push(arena, &reduction.reduced,
                   axis_to(topi, ls_format(arena, "k%d", i), LS_AXIS_REDUCE, extent));
    ls_list_push(arena, &indices,
                 ls_list_last(is_reduced ? reduction.reduced : reduction.kept)->var);
  }
  reduction.element = ls_load(arena, data, indices);
  return reduction;
}

const LsBuffer *ls_topi_reduce(const LsTopi *topi, const LsBuffer *data, LsExprKind combine,
                               guint64 dimensions, gboolean keep_dimensions) {
  Reduction reduction = reduction_new(topi, data, dimensions, keep_dimensions);
  const LsExpr *body =
      reduction.reduced.len == 0
          ? reduction.element
          : reduce_over(topi->arena, combine, reduction.reduced, reduction.element);
  return ls_topi_stage(topi, ls_format(topi->arena, "%s_red", data->name), "comm_reduce",
                       reduction.kept, body);
}

/* Combines pairs of an index and a value. */
static LsReducer arg_reducer(LsArena *arena, LsType index_type, LsType type, LsArgReduce how) {
  LsExprs lhs =
      LS_LIST_OF(LsExprs, ls_var(arena, "lhs_0", index_type), ls_var(arena, "lhs_1", type));
  LsExprs rhs =
      LS_LIST_OF(LsExprs, ls_var(arena, "rhs_0", index_type), ls_var(arena, "rhs_1", type));
  const LsExpr *better =
      ls_binary(arena, how.greatest ? LS_EXPR_GT : LS_EXPR_LT, lhs.items[1], rhs.items[1]);
  const LsExpr *wins_tie = ls_and(
      arena, ls_eq(arena, lhs.items[1], rhs.items[1]),
      ls_binary(arena, how.last_index ? LS_EXPR_GT : LS_EXPR_LT, lhs.items[0], rhs.items[0]));
  const LsExpr *keeps_index = ls_binary(arena, LS_EXPR_OR, better, wins_tie);

  LsReducer reducer = {.lhs = ls_list_copy(arena, lhs), .rhs = ls_list_copy(arena, rhs)};
  for (int i = 0; i < 2; i++)
    ls_list_push(arena, &reducer.results,
                 ls_choose(arena, LS_EXPR_SELECT, i == 0 ? keeps_index : better, lhs.items[i],
                           rhs.items[i]));
  ls_list_push(arena, &reducer.identities, ls_int(arena, index_type, -1));
  ls_list_push(arena, &reducer.identities, ls_extreme_value(arena, type, !how.greatest));
  return reducer;
}

static const LsExpr *flat_index(LsArena *arena, LsTeAxes axes) {
  const LsExpr *index = ls_int(arena, LS_INT32, 0);
  LS_EACH (axis, axes)
    index = ls_add(arena, ls_mul(arena, index, axis->range.extent), axis->var);
  return index;
}

const LsBuffer *ls_topi_arg_reduce(const LsTopi *topi, const LsBuffer *data, LsArgReduce how) {
  LsArena *arena = topi->arena;
  Reduction reduction = reduction_new(topi, data, how.dimensions, how.keep_dimensions);
  const LsExpr *index = flat_index(arena, reduction.reduced);
  LsTeOp pairs = {.name = ls_format(arena, "%s_red_temp", data->name),
                  .tag = "comm_reduce_idx",
                  .axes = reduction.kept};
  pairs.bodies =
      ls_te_reduce(arena, arg_reducer(arena, index->type, data->type, how), reduction.reduced,
                   LS_LIST_OF(LsExprs, index, reduction.element), NULL);
  const LsBuffer *indices = add_op(topi, pairs)->outputs.items[0];
  LsTeAxes axes = ls_te_axes_over(topi->catalogue, indices->shape, "ax");
  return ls_topi_stage(topi, ls_format(arena, "%s_red", data->name), pairs.tag, axes,
                       ls_load(arena, indices, ls_te_axis_vars(arena, axes)));
}

static const LsExpr *matrix_extent(const LsBuffer *matrix, gboolean of_columns) {
  return matrix->shape.items[matrix->shape.len - (of_columns ? 1 : 2)];
}

const LsBuffer *ls_topi_matmul(const LsTopi *topi, const LsBuffer *a, const LsBuffer *b,
                               LsMatmul how) {
  LsArena *arena = topi->arena;
  const LsExpr *depth = matrix_extent(a, !how.transpose_a);
  LsExprs batch = ls_list_slice(a->shape, 0, a->shape.len - 2);
  if (are_different_numbers(depth, matrix_extent(b, how.transpose_b)) ||
      !ls_topi_broadcast_shape(arena, &batch, ls_list_slice(b->shape, 0, batch.len)))
    return NULL;

  LsTeAxes axes = {0};
  LS_EACH (extent, batch)
    ls_list_push(arena, &axes, axis_to(topi, how.axis_names[0], LS_AXIS_SPATIAL, extent));
  const LsTeAxis *i =
      axis_to(topi, how.axis_names[1], LS_AXIS_SPATIAL, matrix_extent(a, how.transpose_a));
  const LsTeAxis *j =
      axis_to(topi, how.axis_names[2], LS_AXIS_SPATIAL, matrix_extent(b, !how.transpose_b));
  const LsTeAxis *k = axis_to(topi, "k", LS_AXIS_REDUCE, depth);
  LsTeAxes of_a = ls_list_copy(arena, axes);
  LsTeAxes of_b = ls_list_copy(arena, axes);
  ls_list_extend(arena, &of_a,
                 how.transpose_a ? LS_LIST_OF(LsTeAxes, k, i) : LS_LIST_OF(LsTeAxes, i, k));
  ls_list_extend(arena, &of_b,
                 how.transpose_b ? LS_LIST_OF(LsTeAxes, j, k) : LS_LIST_OF(LsTeAxes, k, j));
  ls_list_extend(arena, &axes, LS_LIST_OF(LsTeAxes, i, j));
  const LsExpr *product =
      ls_mul(arena, ls_cast(arena, how.type, ls_topi_broadcast_load(arena, a, of_a)),
             ls_cast(arena, how.type, ls_topi_broadcast_load(arena, b, of_b)));
  const LsExpr *sum = reduce_over(arena, LS_EXPR_ADD, LS_LIST_OF(LsTeAxes, k), product);
  LsTeOp op = {.name = how.name, .tag = how.tag, .axes = axes, .bodies = LS_LIST_OF(LsExprs, sum)};
  if (how.b_is_weight)
    ls_list_push(arena, &op.layout_free, b);
  return add_op(topi, op)->outputs.items[0];
}

/* A place in a tensor whose rows run along one dimension: its indices, and those of its row. */
typedef struct {
  LsTeAxes axes;
  const LsTeAxis *along;
  LsExprs element, row;
} RowPlace;

/* With @reduces, the dimension is a reduce axis and not among the axes. */
static RowPlace row_place(const LsTopi *topi, LsExprs shape, int dimension, gboolean reduces) {
  LsArena *arena = topi->arena;
  RowPlace place = {0};
  for (int i = 0; i < shape.len; i++) {
    gboolean is_reduced = reduces && i == dimension;
    const LsTeAxis *axis = axis_to(topi, is_reduced ? "k" : ls_format(arena, "i%d", place.axes.len),
                                   is_reduced ? LS_AXIS_REDUCE : LS_AXIS_SPATIAL, shape.items[i]);
    ls_list_push(arena, &place.element, axis->var);
    if (!is_reduced)
      ls_list_push(arena, &place.axes, axis);
    if (i == dimension)
      place.along = axis;
    else
      ls_list_push(arena, &place.row, axis->var);
  }
  return place;
}

static const LsBuffer *reduce_rows(const LsTopi *topi, const char *name, RowPlace place,
                                   LsExprKind combine, const LsExpr *source) {
  return ls_topi_stage(
      topi, name, NULL, place.axes,
      reduce_over(topi->arena, combine, LS_LIST_OF(LsTeAxes, place.along), source));
}

static const LsBuffer *row_peaks(const LsTopi *topi, const LsBuffer *data, int dimension) {
  RowPlace place = row_place(topi, data->shape, dimension, TRUE);
  return reduce_rows(topi, "T_softmax_maxelem", place, LS_EXPR_MAX,
                     ls_load(topi->arena, data, place.element));
}

static const LsExpr *below_peak(LsArena *arena, const LsBuffer *data, const LsBuffer *peaks,
                                RowPlace place) {
  return ls_sub(arena, ls_load(arena, data, place.element), ls_load(arena, peaks, place.row));
}

static const LsExpr *math_call(LsArena *arena, const char *name, const LsExpr *x) {
  return ls_call(arena, x->type, name, LS_LIST_OF(LsExprs, x));
}

static const LsBuffer *softmax_output(const LsTopi *topi, const char *name, RowPlace place,
                                      const LsExpr *body) {
  LsTeOp op = {.name = name,
               .tag = "softmax_output",
               .axes = place.axes,
               .bodies = LS_LIST_OF(LsExprs, body)};
  op.attrs =
      ls_annotations_with(topi->arena, op.attrs, "axis",
                          ls_int(topi->arena, LS_INT32, ls_list_find(place.axes, place.along)));
  return add_op(topi, op)->outputs.items[0];
}

const LsBuffer *ls_topi_softmax(const LsTopi *topi, const LsBuffer *data, int dimension) {
  LsArena *arena = topi->arena;
  const LsBuffer *peaks = row_peaks(topi, data, dimension);
  RowPlace place = row_place(topi, data->shape, dimension, FALSE);
  const LsBuffer *powers =
      ls_topi_stage(topi, "T_softmax_exp", NULL, place.axes,
                    math_call(arena, "exp", below_peak(arena, data, peaks, place)));
  place = row_place(topi, data->shape, dimension, TRUE);
  const LsBuffer *sums = reduce_rows(topi, "T_softmax_expsum", place, LS_EXPR_ADD,
                                     ls_load(arena, powers, place.element));
  place = row_place(topi, data->shape, dimension, FALSE);
  return softmax_output(topi, "T_softmax_norm", place,
                        ls_binary(arena, LS_EXPR_DIV, ls_load(arena, powers, place.element),
                                  ls_load(arena, sums, place.row)));
}

const LsBuffer *ls_topi_log_softmax(const LsTopi *topi, const LsBuffer *data, int dimension) {
  LsArena *arena = topi->arena;
  const LsBuffer *peaks = row_peaks(topi, data, dimension);
  RowPlace place = row_place(topi, data->shape, dimension, TRUE);
  const LsBuffer *sums =
      reduce_rows(topi, "compute", place, LS_EXPR_ADD,
                  math_call(arena, "exp", below_peak(arena, data, peaks, place)));
  place = row_place(topi, data->shape, dimension, FALSE);
  return softmax_output(topi, "compute", place,
                        ls_sub(arena, below_peak(arena, data, peaks, place),
                               math_call(arena, "log", ls_load(arena, sums, place.row))));
}

const LsBuffer *ls_topi_pad(const LsTopi *topi, const LsBuffer *data, LsExprs before, LsExprs after,
                            const LsExpr *value, const char *name) {
  LsArena *arena = topi->arena;
  LsExprs shape = {0};
  for (int i = 0; i < data->shape.len; i++) {
    const LsExpr *margins = ls_add(arena, before.items[i], after.items[i]);
    ls_list_push(arena, &shape, ls_add(arena, data->shape.items[i], margins));
  }
  LsTeAxes axes = ls_te_axes_over(topi->catalogue, shape, "i");
  LsExprs indices = {0};
  const LsExpr *inside = NULL;
  for (int i = 0; i < axes.len; i++) {
    const LsVar *var = axes.items[i]->var;
    ls_list_push(arena, &indices, ls_sub(arena, var, before.items[i]));
    if (ls_expr_is_int(before.items[i], 0) && ls_expr_is_int(after.items[i], 0))
      continue;
    inside = ls_and(arena, inside, ls_binary(arena, LS_EXPR_GE, var, before.items[i]));
    inside = ls_and(arena, inside,
                    ls_lt(arena, var, ls_add(arena, data->shape.items[i], before.items[i])));
  }
  const LsExpr *body = ls_load(arena, data, indices);
  if (inside)
    body = ls_choose(arena, LS_EXPR_IF_THEN_ELSE, inside, body, ls_cast(arena, data->type, value));
  return ls_topi_stage(topi, name, "injective,pad", axes, body);
}

const LsBuffer *ls_topi_transpose(const LsTopi *topi, const LsBuffer *data, LsIntegers order) {
  LsArena *arena = topi->arena;
  LsExprs shape = {0};
  LS_EACH (dimension, order)
    ls_list_push(arena, &shape, data->shape.items[dimension]);
  LsTeAxes axes = ls_te_axes_over(topi->catalogue, shape, "ax");
  LsExprs indices = ls_list_copy(arena, shape);
  for (int i = 0; i < order.len; i++)
    indices.items[order.items[i]] = axes.items[i]->var;
  return ls_topi_stage(topi, "T_transpose", "injective", axes, ls_load(arena, data, indices));
}

const LsBuffer *ls_topi_reshape(const LsTopi *topi, const LsBuffer *data, LsExprs shape) {
  LsArena *arena = topi->arena;
  LsTeAxes axes = ls_te_axes_over(topi->catalogue, shape, "ax");
  const LsExpr *rest = flat_index(arena, axes);
  LsExprs indices = ls_list_copy(arena, data->shape);
  for (int i = indices.len - 1; i >= 0; i--) {
    indices.items[i] = ls_floormod(arena, rest, data->shape.items[i]);
    rest = ls_floordiv(arena, rest, data->shape.items[i]);
  }
  return ls_topi_stage(topi, "T_reshape", "injective", axes, ls_load(arena, data, indices));
}

const LsBuffer *ls_topi_expand_dims(const LsTopi *topi, const LsBuffer *data, int dimension,
                                    int count) {
  LsArena *arena = topi->arena;
  LsExprs shape = ls_list_copy(arena, data->shape);
  for (int i = 0; i < count; i++)
    ls_list_insert(arena, &shape, dimension, ls_int(arena, LS_INT32, 1));
  LsTeAxes axes = ls_te_axes_over(topi->catalogue, shape, "ax");
  LsExprs indices = ls_te_axis_vars(arena, ls_list_slice(axes, 0, dimension));
  ls_list_extend(arena, &indices,
                 ls_te_axis_vars(arena, ls_list_slice(axes, dimension + count, axes.len)));
  return ls_topi_stage(topi, "T_expand_dims", "broadcast", axes, ls_load(arena, data, indices));
}
