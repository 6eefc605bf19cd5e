/* Expression builders that act like TVM's operators: operands are cast to a common type,
 * constants fold, and identities such as `x * 1` vanish. */
#pragma once

#include "ir/core/expr.h"

const LsExpr *ls_binary(LsArena *arena, LsExprKind kind, const LsExpr *a, const LsExpr *b);

/* The same with an integer of @a's type on the right. */
const LsExpr *ls_binary_int(LsArena *arena, LsExprKind kind, const LsExpr *a, gint64 b);

const LsExpr *ls_add(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_sub(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_mul(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_floordiv(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_floormod(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_ceildiv(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_min(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_max(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_eq(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_lt(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_le(LsArena *arena, const LsExpr *a, const LsExpr *b);
const LsExpr *ls_offset(LsArena *arena, const LsExpr *a, gint64 amount);
const LsExpr *ls_not(LsArena *arena, const LsExpr *a);
const LsExpr *ls_cast(LsArena *arena, LsType type, const LsExpr *a);

/* NULL stands for "always", as in a block's predicate; the result is NULL only if both are. */
const LsExpr *ls_and(LsArena *arena, const LsExpr *a, const LsExpr *b);

/* @kind is LS_EXPR_SELECT or LS_EXPR_IF_THEN_ELSE. */
const LsExpr *ls_choose(LsArena *arena, LsExprKind kind, const LsExpr *condition,
                        const LsExpr *then, const LsExpr *otherwise);

/* @value in any numeric type. */
const LsExpr *ls_number(LsArena *arena, LsType type, gint64 value);

/* @e over other operands, by the builders above; @e itself if they are the same. */
const LsExpr *ls_expr_refold(LsArena *arena, const LsExpr *e, LsExprs args);

/* The comparison of integers that holds exactly where @kind does not. */
LsExprKind ls_comparison_negated(LsExprKind kind);

/* The terms of `a and b and ...`; none for NULL. */
LsExprs ls_conjuncts(LsArena *arena, const LsExpr *condition);

LsRange ls_range_to(LsArena *arena, const LsExpr *extent);
LsRange ls_range_at(LsArena *arena, const LsExpr *point);
const LsExpr *ls_range_end(LsArena *arena, LsRange range);
const LsExpr *ls_range_last(LsArena *arena, LsRange range);
