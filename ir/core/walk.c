#include "ir/core/walk.h"

void ls_expr_walk(const LsExpr *e, LsExprVisitor visit, void *data) {
  if (!e || !visit(e, data))
    return;
  LS_EACH (arg, e->args)
    ls_expr_walk(arg, visit, data);
}

void ls_stmt_walk(const LsStmt *stmt, LsStmtVisitor visit, void *data) {
  if (!visit(stmt, data))
    return;
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    ls_stmt_walk(ls_stmt_child(stmt, i), visit, data);
}

typedef struct {
  LsExprVisitor visit;
  void *data;
} ExprWalk;

static void walk_expr(const ExprWalk *walk, const LsExpr *e) {
  ls_expr_walk(e, walk->visit, walk->data);
}

static void walk_range(const ExprWalk *walk, LsRange range) {
  walk_expr(walk, range.min);
  walk_expr(walk, range.extent);
}

static void walk_region(const ExprWalk *walk, LsRegion region) {
  LS_EACH (range, region.ranges)
    walk_range(walk, range);
}

static void walk_block(const ExprWalk *walk, const LsBlock *block) {
  LS_EACH (axis, block->axes) {
    walk_range(walk, axis.range);
    walk_expr(walk, axis.binding);
  }
  walk_expr(walk, block->predicate);
  LS_EACH (region, block->reads)
    walk_region(walk, region);
  LS_EACH (region, block->writes)
    walk_region(walk, region);
  LS_EACH (match, block->matches)
    walk_region(walk, match.source);
}

static gboolean walk_own_exprs(const LsStmt *stmt, void *data) {
  const ExprWalk *walk = data;
  switch (stmt->kind) {
  case LS_STMT_LOOP:
    walk_range(walk, stmt->loop.range);
    break;
  case LS_STMT_BLOCK:
    walk_block(walk, &stmt->block);
    break;
  case LS_STMT_STORE:
    walk_expr(walk, stmt->store.value);
    LS_EACH (index, stmt->store.indices)
      walk_expr(walk, index);
    break;
  case LS_STMT_IF:
    walk_expr(walk, stmt->branch.condition);
    break;
  case LS_STMT_LET:
    walk_expr(walk, stmt->let.value);
    break;
  case LS_STMT_EVALUATE:
  case LS_STMT_WHILE:
    walk_expr(walk, stmt->value);
    break;
  case LS_STMT_ASSERT:
    walk_expr(walk, stmt->assertion.condition);
    break;
  case LS_STMT_ATTR:
    walk_expr(walk, stmt->attr.value);
    break;
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    LS_EACH (extent, stmt->buffer->shape)
      walk_expr(walk, extent);
    break;
  case LS_STMT_SEQ:
  case LS_STMT_OPAQUE:
    break;
  }
  return TRUE;
}

void ls_stmt_walk_own_exprs(const LsStmt *stmt, LsExprVisitor visit, void *data) {
  walk_own_exprs(stmt, &(ExprWalk){visit, data});
}

void ls_stmt_walk_exprs(const LsStmt *stmt, LsExprVisitor visit, void *data) {
  ls_stmt_walk(stmt, walk_own_exprs, &(ExprWalk){visit, data});
}

gboolean ls_expr_uses_any(const LsExpr *e, LsExprs vars) {
  if (!e)
    return FALSE;
  if (e->kind == LS_EXPR_VAR)
    return ls_list_has(vars, e);
  LS_EACH (arg, e->args)
    if (ls_expr_uses_any(arg, vars))
      return TRUE;
  return FALSE;
}

gboolean ls_expr_uses(const LsExpr *e, const LsVar *var) {
  return ls_expr_uses_any(e, LS_LIST_OF(LsExprs, var));
}

gboolean ls_exprs_use(LsExprs exprs, const LsVar *var) {
  LS_EACH (e, exprs)
    if (ls_expr_uses(e, var))
      return TRUE;
  return FALSE;
}

gboolean ls_expr_has_load(const LsExpr *e) {
  LS_EACH (arg, e->args)
    if (ls_expr_has_load(arg))
      return TRUE;
  return e->kind == LS_EXPR_LOAD;
}

typedef struct {
  const LsVar *var;
  gboolean found;
} VarSearch;

static gboolean search_var(const LsExpr *e, void *data) {
  VarSearch *search = data;
  search->found |= e == search->var;
  return !search->found;
}

gboolean ls_stmt_uses(const LsStmt *stmt, const LsVar *var) {
  VarSearch search = {var, FALSE};
  ls_stmt_walk_exprs(stmt, search_var, &search);
  return search.found;
}

typedef struct {
  LsArena *arena;
  LsExprKind kind;
  LsExprs *found;
} ExprCollector;

static gboolean collect_expr(const LsExpr *e, void *data) {
  ExprCollector *collector = data;
  if (e->kind == collector->kind && !ls_list_has(*collector->found, e))
    ls_list_push(collector->arena, collector->found, e);
  return TRUE;
}

void ls_expr_collect(LsArena *arena, const LsExpr *e, LsExprKind kind, LsExprs *found) {
  ls_expr_walk(e, collect_expr, &(ExprCollector){arena, kind, found});
}

LsExprs ls_stmt_collect_exprs(LsArena *arena, const LsStmt *stmt, LsExprKind kind) {
  LsExprs found = {0};
  ls_stmt_walk_exprs(stmt, collect_expr, &(ExprCollector){arena, kind, &found});
  return found;
}

typedef struct {
  LsArena *arena;
  LsStmtKind kind;
  gboolean outermost_only;
  LsStmts found;
} StmtCollector;

static gboolean collect_stmt(const LsStmt *stmt, void *data) {
  StmtCollector *collector = data;
  if (stmt->kind != collector->kind)
    return TRUE;
  ls_list_push(collector->arena, &collector->found, stmt);
  return !collector->outermost_only;
}

LsStmts ls_stmt_collect(LsArena *arena, const LsStmt *stmt, LsStmtKind kind) {
  StmtCollector collector = {.arena = arena, .kind = kind};
  ls_stmt_walk(stmt, collect_stmt, &collector);
  return collector.found;
}

LsExprs ls_stmt_accesses(LsArena *arena, const LsStmt *stmt) {
  LsExprs accesses = {0};
  LsStmts stores = ls_stmt_collect(arena, stmt, LS_STMT_STORE);
  LS_EACH (store, stores)
    ls_list_push(arena, &accesses, ls_load(arena, store->store.buffer, store->store.indices));
  ls_list_extend(arena, &accesses, ls_stmt_collect_exprs(arena, stmt, LS_EXPR_LOAD));
  return accesses;
}

LsStmts ls_stmt_outer_blocks(LsArena *arena, const LsStmt *stmt) {
  StmtCollector collector = {.arena = arena, .kind = LS_STMT_BLOCK, .outermost_only = TRUE};
  ls_stmt_walk(stmt, collect_stmt, &collector);
  return collector.found;
}

const LsStmt *ls_stmt_find(const LsStmt *root, LsId id) {
  const LsStmt *found = root->id == id ? root : NULL;
  for (int i = 0; !found && i < ls_stmt_n_children(root); i++)
    found = ls_stmt_find(ls_stmt_child(root, i), id);
  return found;
}

static gboolean extend_path(LsArena *arena, const LsStmt *stmt, LsId id, LsStmts *path) {
  ls_list_push(arena, path, stmt);
  if (stmt->id == id)
    return TRUE;
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    if (extend_path(arena, ls_stmt_child(stmt, i), id, path))
      return TRUE;
  path->len--;
  return FALSE;
}

LsStmts ls_stmt_path(LsArena *arena, const LsStmt *root, LsId id) {
  LsStmts path = {0};
  extend_path(arena, root, id, &path);
  return path;
}
