/* Replacing variables by expressions and buffers by buffers, all at once. */
#pragma once

#include "ir/core/stmt.h"

/* `{0}` replaces nothing. vars[i] becomes values[i], and old_buffers[i] becomes new_buffers[i]. */
typedef struct {
  LsExprs vars, values;
  LsBuffers old_buffers, new_buffers;
} LsSubst;

/* A later entry for the same variable or buffer wins. */
void ls_subst_var(LsArena *arena, LsSubst *subst, const LsVar *var, const LsExpr *value);

/* Also carries uses of @old's data variable over to @replacement's. */
void ls_subst_buffer(LsArena *arena, LsSubst *subst, const LsBuffer *old,
                     const LsBuffer *replacement);

/* Each axis of @block becomes its binding. */
LsSubst ls_subst_bindings(LsArena *arena, const LsBlock *block);

/* What @var becomes, or NULL. */
const LsExpr *ls_subst_lookup(const LsSubst *subst, const LsVar *var);

/* Only uses are replaced; a loop or axis keeps the variable that it defines. NULL gives NULL. */
const LsExpr *ls_substitute(LsArena *arena, const LsSubst *subst, const LsExpr *e);
LsExprs ls_substitute_all(LsArena *arena, const LsSubst *subst, LsExprs exprs);
LsRange ls_substitute_range(LsArena *arena, const LsSubst *subst, LsRange range);
LsRegion ls_substitute_region(LsArena *arena, const LsSubst *subst, LsRegion region);
const LsStmt *ls_substitute_stmt(LsArena *arena, const LsSubst *subst, const LsStmt *stmt);

/* The map's results at @indices, unsimplified. */
LsExprs ls_index_map_apply(LsArena *arena, const LsIndexMap *map, LsExprs indices);

/* A copy of @stmt that can stand beside it: every statement has a new id, and every variable and
 * buffer that it defines is a new one of the same name. */
const LsStmt *ls_stmt_clone(LsArena *arena, const LsStmt *stmt);
