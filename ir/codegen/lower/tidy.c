/* The clean-up after a pass. Unlike the schedule's simplifier, it may drop loops and branches. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

typedef struct {
  LsRewriter base;
  LsKnown known;
} Tidier;

static const LsExpr *tidy_expr(LsRewriter *rewriter, const LsExpr *e) {
  return ls_simplify(((Tidier *)rewriter)->known, e);
}

static gboolean is_needless(const LsLoop *loop) {
  return ls_expr_is_int(loop->range.extent, 1) && loop->kind != LS_LOOP_THREAD &&
         !ls_annotations_get(loop->annotations, LS_AUTO_UNROLL);
}

static const LsStmt *tidy_loop(LsKnown known, const LsStmt *stmt) {
  LsStmt fields = *stmt;
  LsRange range = fields.loop.range = ls_simplify_range(known, stmt->loop.range);
  if (range.extent->kind == LS_EXPR_INT && range.extent->value <= 0)
    return NULL;
  if (is_needless(&fields.loop))
    return ls_tidy(known, ls_stmt_with_var(known.arena, stmt->body, stmt->loop.var, range.min));
  fields.body = ls_tidy(ls_known_range(known, stmt->loop.var, range), stmt->body);
  return fields.body ? ls_stmt_new(known.arena, fields) : NULL;
}

static const LsStmt *tidy_branch(LsKnown known, const LsStmt *stmt) {
  LsArena *arena = known.arena;
  const LsExpr *condition = ls_simplify(known, stmt->branch.condition);
  if (condition->kind == LS_EXPR_INT)
    return ls_tidy(known, condition->value ? stmt->body : stmt->branch.otherwise);

  LsStmt fields = *stmt;
  fields.branch.condition = condition;
  fields.body = ls_tidy(ls_known_that(known, condition), stmt->body);
  fields.branch.otherwise = ls_tidy(known, stmt->branch.otherwise);
  if (!fields.body) {
    fields.branch.condition = ls_not(arena, condition);
    fields.body = g_steal_pointer(&fields.branch.otherwise);
  }
  return fields.body ? ls_stmt_new(arena, fields) : NULL;
}

static const LsStmt *tidy_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  LsKnown known = ((Tidier *)rewriter)->known;
  if (stmt->kind == LS_STMT_LOOP)
    return tidy_loop(known, stmt);
  if (stmt->kind == LS_STMT_IF)
    return tidy_branch(known, stmt);
  gboolean does_nothing =
      (stmt->kind == LS_STMT_EVALUATE && stmt->value->args.len == 0 &&
       stmt->value->kind != LS_EXPR_CALL && stmt->value->kind != LS_EXPR_OPAQUE) ||
      (stmt->kind == LS_STMT_SEQ && stmt->stmts.len == 0);
  return does_nothing ? NULL : ls_rewrite_children(rewriter, stmt);
}

const LsStmt *ls_tidy(LsKnown known, const LsStmt *stmt) {
  Tidier self = {{.arena = known.arena, .expr = tidy_expr, .stmt = tidy_stmt}, known};
  return ls_rewrite_stmt(&self.base, stmt);
}
