/* A loop that is marked for unrolling becomes a copy of its body for each iteration. One that would
 * get long stays marked, and the C compiler is asked to unroll it; so are the loops that
 * `pragma_auto_unroll_max_step` selects. The code stays readable and runs the same. */
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

#define MAX_COPIED_STATEMENTS 128

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  gint64 auto_steps;
} Unroller;

/* The statements that @stmt holds, with loops counted by their extents if @as_run. */
static gint64 count_steps(const LsStmt *stmt, gboolean as_run) {
  gint64 steps = ls_stmt_n_children(stmt) == 0;
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    steps += count_steps(ls_stmt_child(stmt, i), as_run);
  if (as_run && stmt->kind == LS_STMT_LOOP && stmt->loop.kind != LS_LOOP_VECTORIZED) {
    const LsExpr *extent = stmt->loop.range.extent;
    steps = MIN(steps, G_MAXINT32) *
            (extent->kind == LS_EXPR_INT ? MIN(extent->value, G_MAXINT32) : G_MAXINT32);
  }
  return MIN(steps, G_MAXINT32);
}

static const LsStmt *expand(LsLowering *lowering, const LsStmt *loop) {
  LsArena *arena = lowering->arena;
  LsRange range = loop->loop.range;
  LsStmts copies = {0};
  for (gint64 i = 0; i < range.extent->value; i++) {
    const LsStmt *body = i == 0 ? loop->body : ls_lowering_copy(lowering, loop->body);
    ls_list_push(arena, &copies,
                 ls_stmt_with_var(arena, body, loop->loop.var, ls_offset(arena, range.min, i)));
  }
  return ls_seq(arena, copies);
}

static const LsStmt *unroll(LsRewriter *rewriter, const LsStmt *stmt) {
  if (stmt->kind != LS_STMT_LOOP)
    return ls_rewrite_children(rewriter, stmt);
  Unroller self = *(Unroller *)rewriter;
  const LsExpr *limit = ls_annotations_get(stmt->loop.annotations, LS_AUTO_UNROLL);
  if (limit && limit->kind == LS_EXPR_INT)
    self.auto_steps = MIN(limit->value, G_MAXINT16);

  LsStmt fields = *ls_rewrite_children(&self.base, stmt);
  fields.loop.annotations = (LsAnnotations){0};
  const LsExpr *extent = fields.loop.range.extent;
  if (fields.loop.kind == LS_LOOP_UNROLLED && extent->kind == LS_EXPR_INT &&
      extent->value <= MAX_COPIED_STATEMENTS / count_steps(fields.body, FALSE))
    return expand(self.lowering, &fields);
  if (fields.loop.kind == LS_LOOP_SERIAL && count_steps(&fields, TRUE) <= self.auto_steps)
    fields.loop.kind = LS_LOOP_UNROLLED;
  return ls_stmt_new(rewriter->arena, fields);
}

const LsStmt *ls_lower_unroll(LsLowering *lowering, const LsStmt *root) {
  Unroller self = {{.arena = lowering->arena, .stmt = unroll}, lowering, 0};
  return ls_tidy(lowering->known, ls_rewrite_stmt(&self.base, root));
}
