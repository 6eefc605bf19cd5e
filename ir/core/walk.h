/* Reading the IR: visits and searches. Everything goes in program order, parents first. */
#pragma once

#include "ir/core/stmt.h"

/* A visitor returns whether to go on into the node's children. */
typedef gboolean (*LsExprVisitor)(const LsExpr *e, void *data);
typedef gboolean (*LsStmtVisitor)(const LsStmt *stmt, void *data);

/* @e may be NULL. */
void ls_expr_walk(const LsExpr *e, LsExprVisitor visit, void *data);
void ls_stmt_walk(const LsStmt *stmt, LsStmtVisitor visit, void *data);

/* Walks the expressions that @stmt itself holds, regions included, but not its children's. */
void ls_stmt_walk_own_exprs(const LsStmt *stmt, LsExprVisitor visit, void *data);

/* Walks every expression in and below @stmt. */
void ls_stmt_walk_exprs(const LsStmt *stmt, LsExprVisitor visit, void *data);

gboolean ls_expr_uses(const LsExpr *e, const LsVar *var);
gboolean ls_expr_uses_any(const LsExpr *e, LsExprs vars);
gboolean ls_exprs_use(LsExprs exprs, const LsVar *var);
gboolean ls_stmt_uses(const LsStmt *stmt, const LsVar *var);

gboolean ls_expr_has_load(const LsExpr *e);

/* Adds to @found the nodes of @kind in @e that it does not hold yet. */
void ls_expr_collect(LsArena *arena, const LsExpr *e, LsExprKind kind, LsExprs *found);

/* Every statement or expression of @kind in and below @stmt. */
LsStmts ls_stmt_collect(LsArena *arena, const LsStmt *stmt, LsStmtKind kind);
LsExprs ls_stmt_collect_exprs(LsArena *arena, const LsStmt *stmt, LsExprKind kind);

/* The elements that are stored to in and below @stmt, each as a load of it, and then the loads. */
LsExprs ls_stmt_accesses(LsArena *arena, const LsStmt *stmt);

/* The blocks in @stmt that lie in no other block of it; @stmt alone if it is one. */
LsStmts ls_stmt_outer_blocks(LsArena *arena, const LsStmt *stmt);

/* The statement with @id in or below @root, or NULL. */
const LsStmt *ls_stmt_find(const LsStmt *root, LsId id);

/* The statements from @root down to the one with @id, both included; empty if there is none. */
LsStmts ls_stmt_path(LsArena *arena, const LsStmt *root, LsId id);
