#include "ir/codegen/lower/widen.h"

#include "ir/arith/simplify.h"
#include "ir/codegen/functions.h"
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  LsKnown known;
  const LsVar *lane;
  int lanes;
  LsSubst lets; /* variables that differ from lane to lane, and the vectors that hold them */
  gboolean failed;
} Widener;

const LsExpr *ls_linear_stride(LsArena *arena, const LsExpr *e, const LsVar *var) {
  if (!ls_type_is_index(e->type))
    return NULL;
  if (e == var || !ls_expr_uses(e, var))
    return ls_int(arena, e->type, e == var);
  if (e->kind != LS_EXPR_CAST && (e->kind < LS_EXPR_ADD || e->kind > LS_EXPR_MUL))
    return NULL;
  const LsExpr *a = ls_linear_stride(arena, e->a, var);
  if (e->kind == LS_EXPR_CAST)
    return a ? ls_cast(arena, e->type, a) : NULL;
  const LsExpr *b = ls_linear_stride(arena, e->b, var);
  if (!a || !b)
    return NULL;
  if (e->kind != LS_EXPR_MUL)
    return ls_binary(arena, e->kind, a, b);
  if (!ls_expr_uses(e->b, var))
    return ls_mul(arena, a, e->b);
  return ls_expr_uses(e->a, var) ? NULL : ls_mul(arena, e->a, b);
}

static gboolean varies(const Widener *self, const LsExpr *e) {
  return ls_expr_uses(e, self->lane) || ls_expr_uses_any(e, self->lets.vars);
}

static const LsExpr *broadcast(const Widener *self, const LsExpr *e) {
  return ls_cast(self->base.arena, ls_type_with_lanes(e->type, self->lanes), e);
}

static const LsExpr *as_ramp(const Widener *self, const LsExpr *e) {
  LsArena *arena = self->base.arena;
  const LsExpr *stride = ls_linear_stride(arena, e, self->lane);
  if (!stride || ls_expr_uses_any(e, self->lets.vars))
    return NULL;
  const LsExpr *base = ls_expr_with_var(arena, e, self->lane, ls_int(arena, LS_INT32, 0));
  LsExprs args = ls_simplify_all(self->known, LS_LIST_OF(LsExprs, base, stride));
  return ls_expr_new(arena, LS_EXPR_RAMP, ls_type_with_lanes(e->type, self->lanes), args);
}

static gboolean has_vector_form(const Widener *self, const LsExpr *e) {
  if (e->kind == LS_EXPR_CALL)
    return ls_c_function_find(e->name) != NULL;
  if (e->kind == LS_EXPR_IF_THEN_ELSE)
    return !varies(self, e->a);
  return ls_expr_is_binary(e) || e->kind == LS_EXPR_NOT || e->kind == LS_EXPR_CAST ||
         e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_LOAD;
}

static const LsExpr *widen_expr(LsRewriter *rewriter, const LsExpr *e) {
  Widener *self = (Widener *)rewriter;
  LsArena *arena = rewriter->arena;
  if (!varies(self, e))
    return e;
  const LsExpr *ramp = as_ramp(self, e);
  if (ramp)
    return ramp;
  if (e->kind == LS_EXPR_VAR)
    return ls_subst_lookup(&self->lets, e);
  if (!has_vector_form(self, e)) {
    self->failed = TRUE;
    return e;
  }

  LsExprs args = ls_list_copy(arena, e->args);
  /* One condition for all lanes stays a scalar, and still chooses which side is evaluated. */
  for (int i = e->kind == LS_EXPR_IF_THEN_ELSE; i < args.len; i++)
    args.items[i] = broadcast(self, widen_expr(rewriter, args.items[i]));
  LsType type = ls_type_with_lanes(e->type, self->lanes);
  if (e->kind == LS_EXPR_LOAD)
    return ls_load(arena, e->buffer, args);
  if (e->kind == LS_EXPR_CALL)
    return ls_call(arena, type, e->name, args);
  return ls_expr_new(arena, e->kind, type, args);
}

static const LsStmt *widen_store(Widener *self, const LsStmt *store) {
  self->failed |= !varies(self, store->store.indices.items[0]);
  LsStmt fields = *store;
  fields.store.indices = ls_rewrite_exprs(&self->base, store->store.indices);
  fields.store.value = broadcast(self, widen_expr(&self->base, store->store.value));
  return ls_stmt_new(self->base.arena, fields);
}

static const LsStmt *widen_let(Widener *self, const LsStmt *let) {
  LsArena *arena = self->base.arena;
  LsStmt fields = *let;
  fields.let.value = broadcast(self, widen_expr(&self->base, let->let.value));
  fields.let.var = ls_var(arena, let->let.var->name, fields.let.value->type);
  ls_subst_var(arena, &self->lets, let->let.var, fields.let.var);
  fields.body = ls_rewrite_stmt(&self->base, let->body);
  return ls_stmt_new(arena, fields);
}

static gboolean runs_for_all_lanes(const Widener *self, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP)
    return !varies(self, stmt->loop.range.min) && !varies(self, stmt->loop.range.extent);
  if (stmt->kind == LS_STMT_IF)
    return !varies(self, stmt->branch.condition);
  return stmt->kind == LS_STMT_SEQ || stmt->kind == LS_STMT_LET;
}

static const LsStmt *widen_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  Widener *self = (Widener *)rewriter;
  if (stmt->kind == LS_STMT_STORE && stmt->store.value->type.lanes == 1)
    return widen_store(self, stmt);
  if (stmt->kind == LS_STMT_LET && stmt->let.var->type.lanes == 1 && varies(self, stmt->let.value))
    return widen_let(self, stmt);
  self->failed |= !runs_for_all_lanes(self, stmt);
  return self->failed ? stmt : ls_rewrite_children(rewriter, stmt);
}

const LsStmt *ls_widen(LsKnown known, const LsStmt *body, const LsVar *lane, int lanes) {
  Widener self = {.base = {.arena = known.arena, .expr = widen_expr, .stmt = widen_stmt},
                  .known = known,
                  .lane = lane,
                  .lanes = lanes};
  const LsStmt *wide = ls_rewrite_stmt(&self.base, body);
  return self.failed ? NULL : wide;
}
