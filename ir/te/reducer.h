/* The reductions of Tensor Expressions. */
#pragma once

#include "ir/core/reducer.h"
#include "ir/te/tensor.h"

/* The reducer of `te.sum`, `te.min`, `te.max` or a product: @combine is LS_EXPR_ADD, LS_EXPR_MIN,
 * LS_EXPR_MAX or LS_EXPR_MUL. */
LsReducer ls_te_reducer(LsArena *arena, LsExprKind combine, LsType type);

/* One expression for each of the reducer's results. @condition may be NULL. */
LsExprs ls_te_reduce(LsArena *arena, LsReducer reducer, LsTeAxes axes, LsExprs sources,
                     const LsExpr *condition);

LsExprs ls_te_reduce_sources(const LsExpr *reduce);

/* NULL if every value takes part. */
const LsExpr *ls_te_reduce_condition(const LsExpr *reduce);

/* @targets are loads of the elements that the results go to. */
const LsStmt *ls_te_reduce_update(LsArena *arena, const LsExpr *reduce, LsExprs targets);
