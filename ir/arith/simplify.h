/* The simplifier. Index arithmetic comes out in one canonical form, so equal indices are as a rule
 * equal trees. Floating-point arithmetic is never reassociated. */
#pragma once

#include "ir/arith/known.h"

/* Returns @e itself if it is as simple as it gets. NULL gives NULL. */
const LsExpr *ls_simplify(LsKnown known, const LsExpr *e);
LsExprs ls_simplify_all(LsKnown known, LsExprs exprs);
LsRange ls_simplify_range(LsKnown known, LsRange range);

/* Simplifies every expression in @stmt under the loops and axes around it. Loops, blocks and
 * branches all stay. */
const LsStmt *ls_simplify_stmt(LsKnown known, const LsStmt *stmt);

/* FALSE means "not shown", not "false". */
gboolean ls_prove(LsKnown known, const LsExpr *condition);
gboolean ls_prove_equal(LsKnown known, const LsExpr *a, const LsExpr *b);
gboolean ls_prove_le(LsKnown known, const LsExpr *a, const LsExpr *b);
gboolean ls_prove_multiple(LsKnown known, const LsExpr *e, const LsExpr *divisor);
