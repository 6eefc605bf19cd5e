/* Reducers, and the statements that carry a reduction out. */
#pragma once

#include "ir/core/stmt.h"

/* The least or the greatest finite value of @type, from which a maximum or a minimum starts. */
const LsExpr *ls_extreme_value(LsArena *arena, LsType type, gboolean greatest);

/* @reducer's results for running values @lhs and new values @rhs. */
LsExprs ls_reducer_apply(LsArena *arena, const LsReducer *reducer, LsExprs lhs, LsExprs rhs);

/* Stores @values, one after another, to the elements that @targets load. */
const LsStmt *ls_store_each(LsArena *arena, LsExprs targets, LsExprs values);

/* The same for values that read the targets: none is stored until all are known. */
const LsStmt *ls_store_together(LsArena *arena, LsExprs targets, LsExprs values);

/* The reverse of either: adds to @targets and @values. FALSE unless @body is a run of stores, after
 * any lets. */
gboolean ls_read_stores(LsArena *arena, const LsStmt *body, LsExprs *targets, LsExprs *values);
