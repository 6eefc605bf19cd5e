#include "ir/schedule/build.h"

#include "ir/arith/itermap.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  const LsExpr *condition;
} Guard;

static const LsStmt *guard_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const LsExpr *condition = ((Guard *)rewriter)->condition;
  if (stmt->kind == LS_STMT_SEQ || stmt->kind == LS_STMT_LOOP)
    return ls_rewrite_children(rewriter, stmt);
  if (stmt->kind == LS_STMT_BLOCK) {
    LsStmt fields = *stmt;
    fields.block.predicate = ls_and(rewriter->arena, stmt->block.predicate, condition);
    return ls_stmt_new(rewriter->arena, fields);
  }
  if (ls_stmt_outer_blocks(rewriter->arena, stmt).len > 0)
    return ls_rewrite_children(rewriter, stmt);
  return ls_if(rewriter->arena, condition, stmt, NULL);
}

const LsStmt *ls_guard_blocks(LsArena *arena, const LsStmt *stmt, const LsExpr *condition) {
  Guard guard = {{.arena = arena, .stmt = guard_stmt}, condition};
  return ls_rewrite_stmt(&guard.base, stmt);
}

typedef struct {
  LsRewriter base;
  LsKnown known;
  LsDomain loops;
} Tidier;

static const LsStmt *tidy_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  Tidier *self = (Tidier *)rewriter;
  LsArena *arena = rewriter->arena;
  if (stmt->kind == LS_STMT_LOOP) {
    Tidier inside = *self;
    ls_domain_add(arena, &inside.loops, stmt->loop.var, stmt->loop.range);
    return ls_rewrite_children(&inside.base, stmt);
  }
  if (stmt->kind != LS_STMT_BLOCK || stmt->block.axes.len == 0)
    return ls_rewrite_children(rewriter, stmt);

  LsExprs bindings = ls_block_bindings(arena, stmt);
  LsExprs tidy = ls_iter_simplify(self->known, bindings, self->loops, stmt->block.predicate);
  if (ls_exprs_equal(bindings, tidy))
    return stmt;
  LsStmt fields = *stmt;
  fields.block.axes = ls_list_copy(arena, stmt->block.axes);
  for (int i = 0; i < tidy.len; i++)
    fields.block.axes.items[i].binding = tidy.items[i];
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_tidy_bindings(LsArena *arena, const LsStmt *stmt, LsStmts outer,
                               gboolean keep_unit_vars) {
  Tidier tidier = {
      {.arena = arena, .stmt = tidy_stmt}, ls_known_new(arena), ls_domain_of_loops(arena, outer)};
  tidier.known.keep_unit_vars = keep_unit_vars;
  return ls_rewrite_stmt(&tidier.base, stmt);
}

gboolean ls_block_binds(const LsStmt *block, LsAxisKind kind, const LsVar *var) {
  LS_EACH (axis, block->block.axes)
    if (axis.kind == kind && ls_expr_uses(axis.binding, var))
      return TRUE;
  return FALSE;
}

LsExprs ls_block_bindings(LsArena *arena, const LsStmt *block) {
  return ls_subst_bindings(arena, &block->block).values;
}

LsExprs ls_block_vars(LsArena *arena, const LsStmt *block) {
  return ls_subst_bindings(arena, &block->block).vars;
}

const LsStmt *ls_nest(LsArena *arena, LsDomain domain, const LsStmt *body) {
  for (int i = domain.vars.len - 1; i >= 0; i--)
    body = ls_serial_loop(arena, domain.vars.items[i], domain.ranges.items[i], body);
  return body;
}

const LsStmt *ls_copy_loop(LsArena *arena, const LsStmt *loop, const char *suffix, LsSubst *subst,
                           const LsStmt *body) {
  const LsVar *old = loop->loop.var;
  LsStmt fields = {.kind = LS_STMT_LOOP, .loop = loop->loop, .body = body};
  fields.loop.var = ls_var(arena, ls_format(arena, "%s%s", old->name, suffix), old->type);
  ls_subst_var(arena, subst, old, fields.loop.var);
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_insert_into(LsArena *arena, const LsStmt *parent, int position,
                             const LsStmt *stmt) {
  LsStmts members = ls_stmt_members(arena, parent->body);
  ls_list_insert(arena, &members, position, stmt);
  return ls_stmt_with_body(arena, parent, ls_seq(arena, members));
}

const LsStmt *ls_block_renew_axes(LsArena *arena, const LsStmt *block, const char *suffix) {
  LsStmt fields = *block;
  fields.block.axes = (LsAxes){0};
  LsSubst renamed = {0};
  LS_EACH (axis, block->block.axes) {
    const LsVar *old = axis.var;
    axis.var = ls_var(arena, ls_format(arena, "%s%s", old->name, suffix), old->type);
    ls_subst_var(arena, &renamed, old, axis.var);
    ls_list_push(arena, &fields.block.axes, axis);
  }
  return ls_substitute_stmt(arena, &renamed, ls_stmt_new(arena, fields));
}
