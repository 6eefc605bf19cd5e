#include "ir/te/reducer.h"

#include "ir/core/fold.h"
#include "ir/core/substitute.h"

#include <float.h>

static double greatest_real(LsType type) {
  if (type.kind == LS_TYPE_BFLOAT)
    return FLT_MAX;
  if (type.kind == LS_TYPE_FLOAT_E4M3)
    return 448;
  if (type.kind == LS_TYPE_FLOAT_E5M2)
    return 57344;
  if (type.bits == 16)
    return 65504;
  return type.bits == 32 ? FLT_MAX : DBL_MAX;
}

const LsExpr *ls_te_extreme_value(LsArena *arena, LsType type, gboolean greatest) {
  if (ls_type_is_float(type))
    return ls_float(arena, type, greatest ? greatest_real(type) : -greatest_real(type));
  guint64 all_ones = G_MAXUINT64 >> (64 - type.bits);
  if (type.kind != LS_TYPE_INT)
    return ls_int(arena, type, greatest ? (gint64)all_ones : 0);
  gint64 max = (gint64)(all_ones >> 1);
  return ls_int(arena, type, greatest ? max : -max - 1);
}

LsReducer ls_te_reducer(LsArena *arena, LsExprKind combine, LsType type) {
  const LsVar *x = ls_var(arena, "x", type);
  const LsVar *y = ls_var(arena, "y", type);
  const LsExpr *identity = combine == LS_EXPR_MIN || combine == LS_EXPR_MAX
                               ? ls_te_extreme_value(arena, type, combine == LS_EXPR_MIN)
                               : ls_number(arena, type, combine == LS_EXPR_MUL);
  LsReducer reducer = {0};
  ls_list_push(arena, &reducer.lhs, x);
  ls_list_push(arena, &reducer.rhs, y);
  ls_list_push(arena, &reducer.results, ls_binary(arena, combine, x, y));
  ls_list_push(arena, &reducer.identities, identity);
  return reducer;
}

LsExprs ls_te_reduce(LsArena *arena, LsReducer reducer, LsTeAxes axes, LsExprs sources,
                     const LsExpr *condition) {
  LsReduction reduction = {.reducer = reducer, .axes = ls_te_axis_vars(arena, axes)};
  LS_EACH (axis, axes)
    ls_list_push(arena, &reduction.ranges, axis->range);
  LsExprs args = ls_list_copy(arena, sources);
  ls_list_push(arena, &args, condition ? condition : ls_bool(arena, TRUE));

  LsExprs results = {0};
  for (; reduction.value_index < sources.len; reduction.value_index++)
    ls_list_push(arena, &results,
                 ls_reduce(arena, ls_arena_copy(arena, &reduction, sizeof reduction), args));
  return results;
}

LsExprs ls_te_reduce_sources(const LsExpr *reduce) {
  return ls_list_slice(reduce->args, 0, reduce->args.len - 1);
}

const LsExpr *ls_te_reduce_condition(const LsExpr *reduce) {
  const LsExpr *condition = ls_list_last(reduce->args);
  return ls_expr_is_int(condition, TRUE) ? NULL : condition;
}

const LsStmt *ls_te_store_all(LsArena *arena, LsExprs targets, LsExprs values) {
  LsStmts stores = {0};
  for (int i = 0; i < targets.len; i++) {
    const LsExpr *target = targets.items[i];
    ls_list_push(arena, &stores, ls_store(arena, target->buffer, target->args, values.items[i]));
  }
  return ls_seq(arena, stores);
}

/* Each result reads all the running values, so none is stored until all are known. */
static const LsStmt *store_together(LsArena *arena, LsExprs targets, LsExprs values) {
  LsExprs held = {0};
  LS_EACH (target, targets)
    ls_list_push(arena, &held,
                 ls_var(arena, ls_format(arena, "v_%s", target->buffer->name), target->type));
  const LsStmt *stmt = ls_te_store_all(arena, targets, held);
  for (int i = targets.len - 1; i >= 0; i--)
    stmt = ls_let(arena, held.items[i], values.items[i], stmt);
  return stmt;
}

const LsStmt *ls_te_reduce_update(LsArena *arena, const LsExpr *reduce, LsExprs targets) {
  const LsReducer *reducer = &reduce->reduction->reducer;
  LsSubst operands = {0};
  for (int i = 0; i < targets.len; i++) {
    ls_subst_var(arena, &operands, reducer->lhs.items[i], targets.items[i]);
    ls_subst_var(arena, &operands, reducer->rhs.items[i], reduce->args.items[i]);
  }
  LsExprs values = ls_substitute_all(arena, &operands, reducer->results);
  const LsStmt *update = targets.len == 1 ? ls_te_store_all(arena, targets, values)
                                          : store_together(arena, targets, values);
  const LsExpr *condition = ls_te_reduce_condition(reduce);
  return condition ? ls_if(arena, condition, update, NULL) : update;
}
