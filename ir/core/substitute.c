#include "ir/core/substitute.h"

#include "ir/core/rewrite.h"

void ls_subst_var(LsArena *arena, LsSubst *subst, const LsVar *var, const LsExpr *value) {
  ls_list_push(arena, &subst->vars, var);
  ls_list_push(arena, &subst->values, value);
}

void ls_subst_buffer(LsArena *arena, LsSubst *subst, const LsBuffer *old,
                     const LsBuffer *replacement) {
  ls_list_push(arena, &subst->old_buffers, old);
  ls_list_push(arena, &subst->new_buffers, replacement);
  if (old->data != replacement->data)
    ls_subst_var(arena, subst, old->data, replacement->data);
}

LsSubst ls_subst_bindings(LsArena *arena, const LsBlock *block) {
  LsSubst subst = {0};
  LS_EACH (axis, block->axes)
    ls_subst_var(arena, &subst, axis.var, axis.binding);
  return subst;
}

const LsExpr *ls_subst_lookup(const LsSubst *subst, const LsVar *var) {
  for (int i = subst->vars.len - 1; i >= 0; i--)
    if (subst->vars.items[i] == var)
      return subst->values.items[i];
  return NULL;
}

typedef struct {
  LsRewriter base;
  LsSubst subst;
} Substituter;

static const LsExpr *substitute_expr(LsRewriter *rewriter, const LsExpr *e) {
  if (e->kind != LS_EXPR_VAR)
    return ls_rewrite_operands(rewriter, e);
  const LsExpr *value = ls_subst_lookup(&((Substituter *)rewriter)->subst, e);
  return value ? value : e;
}

static const LsBuffer *substitute_buffer(LsRewriter *rewriter, const LsBuffer *buffer) {
  const LsSubst *subst = &((Substituter *)rewriter)->subst;
  for (int i = subst->old_buffers.len - 1; i >= 0; i--)
    if (subst->old_buffers.items[i] == buffer)
      return subst->new_buffers.items[i];
  return buffer;
}

static Substituter substituter(LsArena *arena, const LsSubst *subst) {
  return (Substituter){{.arena = arena, .expr = substitute_expr, .buffer = substitute_buffer},
                       *subst};
}

const LsExpr *ls_substitute(LsArena *arena, const LsSubst *subst, const LsExpr *e) {
  Substituter self = substituter(arena, subst);
  return ls_rewrite_expr(&self.base, e);
}

LsExprs ls_substitute_all(LsArena *arena, const LsSubst *subst, LsExprs exprs) {
  Substituter self = substituter(arena, subst);
  return ls_rewrite_exprs(&self.base, exprs);
}

LsRange ls_substitute_range(LsArena *arena, const LsSubst *subst, LsRange range) {
  Substituter self = substituter(arena, subst);
  return ls_rewrite_range(&self.base, range);
}

LsRegion ls_substitute_region(LsArena *arena, const LsSubst *subst, LsRegion region) {
  Substituter self = substituter(arena, subst);
  return ls_rewrite_region(&self.base, region);
}

const LsStmt *ls_substitute_stmt(LsArena *arena, const LsSubst *subst, const LsStmt *stmt) {
  Substituter self = substituter(arena, subst);
  return ls_rewrite_stmt(&self.base, stmt);
}

LsExprs ls_index_map_apply(LsArena *arena, const LsIndexMap *map, LsExprs indices) {
  g_assert(indices.len == map->vars.len);
  return ls_substitute_all(arena, &(LsSubst){.vars = map->vars, .values = indices}, map->results);
}

static const LsVar *renew_var(Substituter *self, const LsVar *var) {
  const LsVar *fresh = ls_var(self->base.arena, var->name, var->type);
  ls_subst_var(self->base.arena, &self->subst, var, fresh);
  return fresh;
}

/* A view keeps pointing at its storage; anything else gets storage of its own. */
static void renew_buffer(Substituter *self, const LsBuffer *buffer, gboolean is_view) {
  LsBuffer fields = *buffer;
  fields.id = 0;
  fields.data = is_view ? ls_rewrite_expr(&self->base, buffer->data) : NULL;
  fields.shape = ls_rewrite_exprs(&self->base, buffer->shape);
  fields.strides = ls_rewrite_exprs(&self->base, buffer->strides);
  fields.elem_offset = ls_rewrite_expr(&self->base, buffer->elem_offset);
  ls_subst_buffer(self->base.arena, &self->subst, buffer, ls_buffer_new(self->base.arena, fields));
}

static void renew_block(Substituter *self, LsBlock *block) {
  block->axes = ls_list_copy(self->base.arena, block->axes);
  for (int i = 0; i < block->axes.len; i++)
    block->axes.items[i].var = renew_var(self, block->axes.items[i].var);
  LS_EACH (buffer, block->allocations)
    renew_buffer(self, buffer, FALSE);
  LS_EACH (match, block->matches)
    renew_buffer(self, match.buffer, FALSE);
}

static const LsStmt *clone_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  Substituter *self = (Substituter *)rewriter;
  LsStmt fields = *stmt;
  fields.id = 0;
  if (stmt->kind == LS_STMT_LOOP)
    fields.loop.var = renew_var(self, stmt->loop.var);
  else if (stmt->kind == LS_STMT_LET)
    fields.let.var = renew_var(self, stmt->let.var);
  else if (stmt->kind == LS_STMT_BLOCK)
    renew_block(self, &fields.block);
  else if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE)
    renew_buffer(self, stmt->buffer, stmt->kind == LS_STMT_DECLARE);
  return ls_rewrite_children(rewriter, ls_stmt_new(rewriter->arena, fields));
}

const LsStmt *ls_stmt_clone(LsArena *arena, const LsStmt *stmt) {
  Substituter self = substituter(arena, &(LsSubst){0});
  self.base.stmt = clone_stmt;
  return ls_rewrite_stmt(&self.base, stmt);
}
