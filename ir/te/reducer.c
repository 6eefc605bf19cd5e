#include "ir/te/reducer.h"

#include "ir/core/fold.h"

LsReducer ls_te_reducer(LsArena *arena, LsExprKind combine, LsType type) {
  const LsVar *x = ls_var(arena, "x", type);
  const LsVar *y = ls_var(arena, "y", type);
  const LsExpr *identity = combine == LS_EXPR_MIN || combine == LS_EXPR_MAX
                               ? ls_extreme_value(arena, type, combine == LS_EXPR_MIN)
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

const LsStmt *ls_te_reduce_update(LsArena *arena, const LsExpr *reduce, LsExprs targets) {
  const LsReducer *reducer = &reduce->reduction->reducer;
  LsExprs values = ls_reducer_apply(arena, reducer, targets, ls_te_reduce_sources(reduce));
  const LsStmt *update = ls_store_together(arena, targets, values);
  const LsExpr *condition = ls_te_reduce_condition(reduce);
  return condition ? ls_if(arena, condition, update, NULL) : update;
}
