/* A block's init becomes a branch at the top of its body, taken where every reduce axis is at its
 * minimum. */
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

static const LsStmt *lower_init(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_BLOCK || !stmt->block.init)
    return stmt;

  const LsExpr *is_first = NULL;
  LS_EACH (axis, stmt->block.axes)
    if (axis.kind == LS_AXIS_REDUCE)
      is_first = ls_and(arena, is_first, ls_eq(arena, axis.var, axis.range.min));
  const LsStmt *init = is_first ? ls_if(arena, is_first, stmt->block.init, NULL) : stmt->block.init;

  LsStmt fields = *stmt;
  fields.block.init = NULL;
  fields.body = ls_seq(arena, LS_LIST_OF(LsStmts, init, stmt->body));
  if (stmt->block.meaning)
    fields.block.meaning = ls_seq(arena, LS_LIST_OF(LsStmts, init, stmt->block.meaning));
  /* Only a reduction may leave the read of its own output unlisted. */
  LS_EACH (region, stmt->block.writes)
    if (!ls_regions_find(stmt->block.reads, region.buffer))
      ls_list_push(arena, &fields.block.reads, region);
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_lower_init(LsLowering *lowering, const LsStmt *root) {
  return ls_rewrite_stmt(&(LsRewriter){.arena = lowering->arena, .stmt = lower_init}, root);
}
