#include "ir/schedule/reducer.h"

#include "ir/core/fold.h"
#include "ir/text/print.h"

/* Whether @e is the lowest value of its type, or the highest. */
static gboolean is_extreme(LsArena *arena, const LsExpr *e, gboolean lowest) {
  return (e->kind == LS_EXPR_INT || e->kind == LS_EXPR_FLOAT) &&
         ls_expr_equal(e, ls_extreme_value(arena, e->type, !lowest));
}

static gboolean is_identity(LsArena *arena, LsExprKind operation, const LsExpr *e) {
  if (operation == LS_EXPR_ADD || operation == LS_EXPR_MUL)
    return ls_expr_is_number(e, operation == LS_EXPR_MUL);
  return (operation == LS_EXPR_MIN || operation == LS_EXPR_MAX) &&
         is_extreme(arena, e, operation == LS_EXPR_MAX);
}

static gboolean matches(LsArena *arena, const LsAccumulation *found, LsExprs updates) {
  return ls_exprs_equal(ls_reducer_apply(arena, &found->reducer, found->targets, found->sources),
                        updates);
}

static gboolean match_elementwise(LsArena *arena, LsAccumulation *found, LsExprs updates) {
  LsReducer *reducer = &found->reducer;
  for (int i = 0; i < updates.len; i++) {
    const LsExpr *update = updates.items[i];
    if (!is_identity(arena, update->kind, reducer->identities.items[i]) ||
        (updates.len > 1 && update->kind != LS_EXPR_ADD))
      return FALSE;
    ls_list_push(arena, &found->sources, update->b);
    ls_list_push(arena, &reducer->results,
                 ls_binary(arena, update->kind, reducer->lhs.items[i], reducer->rhs.items[i]));
  }
  return matches(arena, found, updates);
}

/* An index and a value. Ties go to the running pair, or in the other form to the lower index. */
static gboolean match_arg_extreme(LsArena *arena, LsAccumulation *found, LsExprs updates,
                                  gboolean is_max, gboolean by_index) {
  LsReducer *reducer = &found->reducer;
  const LsExpr *const *x = reducer->lhs.items;
  const LsExpr *const *y = reducer->rhs.items;
  if (!ls_expr_is_int(reducer->identities.items[0], -1) ||
      !is_extreme(arena, reducer->identities.items[1], is_max))
    return FALSE;
  LsExprKind strict = is_max ? LS_EXPR_GT : LS_EXPR_LT;
  LsExprKind weak = is_max ? LS_EXPR_GE : LS_EXPR_LE;
  const LsExpr *keeps_value = ls_binary(arena, by_index ? strict : weak, x[1], y[1]);
  const LsExpr *wins_tie = ls_and(arena, ls_eq(arena, x[1], y[1]), ls_lt(arena, x[0], y[0]));
  const LsExpr *keeps_index =
      by_index ? ls_binary(arena, LS_EXPR_OR, keeps_value, wins_tie) : keeps_value;
  reducer->results = found->sources = (LsExprs){0};
  for (int i = 0; i < 2; i++) {
    ls_list_push(arena, &found->sources, ls_list_last(updates.items[i]->args));
    ls_list_push(arena, &reducer->results,
                 ls_choose(arena, LS_EXPR_SELECT, i ? keeps_value : keeps_index, x[i], y[i]));
  }
  return matches(arena, found, updates);
}

static gboolean match_reducer(LsArena *arena, LsAccumulation *found, LsExprs updates) {
  LS_EACH (target, found->targets) {
    ls_list_push(arena, &found->reducer.lhs, ls_var(arena, "x", target->type));
    ls_list_push(arena, &found->reducer.rhs, ls_var(arena, "y", target->type));
  }
  if (updates.len != 2 || updates.items[0]->kind != LS_EXPR_SELECT ||
      updates.items[1]->kind != LS_EXPR_SELECT)
    return updates.len <= 2 && match_elementwise(arena, found, updates);
  for (int is_max = 0; is_max <= 1; is_max++)
    for (int by_index = 0; by_index <= 1; by_index++)
      if (match_arg_extreme(arena, found, updates, is_max, by_index))
        return TRUE;
  return FALSE;
}

gboolean ls_check_accumulation(LsCall *call, const LsStmt *block, LsAccumulation *accumulation) {
  LsArena *arena = call->arena;
  *accumulation = (LsAccumulation){0};
  LsExprs initialised = {0}, updates = {0};
  if (!ls_read_stores(arena, block->block.init, &initialised, &accumulation->reducer.identities) ||
      !ls_read_stores(arena, block->body, &accumulation->targets, &updates) ||
      !ls_exprs_equal(initialised, accumulation->targets))
    return ls_refuse(call, "schedule/unknown-reducer", block,
                     "The init and body of the block do not follow the pattern of a reduction",
                     "the init and the body of `%s` are not plain stores to the same elements",
                     block->block.name);
  if (match_reducer(arena, accumulation, updates))
    return TRUE;
  ls_refuse(call, "schedule/unknown-reducer", block,
            "No matched reducer for the identity and the combiner of this reduction block",
            "TVM does not know the reducer of `%s`", block->block.name);
  for (int i = 0; i < updates.len; i++)
    ls_refusal_note(call, "%s starts at %s and becomes %s",
                    ls_print_expr(arena, accumulation->targets.items[i]),
                    ls_print_expr(arena, accumulation->reducer.identities.items[i]),
                    ls_print_expr(arena, updates.items[i]));
  return FALSE;
}
