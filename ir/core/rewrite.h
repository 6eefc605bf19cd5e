/* Changing the IR. A rewrite returns the same pointer for whatever it leaves alone, and a statement
 * that it rebuilds keeps its id and span. */
#pragma once

#include "ir/core/stmt.h"

/* Embed this as the first member of a struct to give the hooks state. Any hook may be NULL.
 * A hook replaces the default for a node; to rewrite the node's children, it calls
 * ls_rewrite_operands() or ls_rewrite_children(). */
typedef struct LsRewriter LsRewriter;
struct LsRewriter {
  LsArena *arena;
  const LsExpr *(*expr)(LsRewriter *self, const LsExpr *e);
  /* May return NULL to delete the statement. Loops, branches and the like that this leaves empty
   * are deleted too; a block is kept, with an empty body. */
  const LsStmt *(*stmt)(LsRewriter *self, const LsStmt *stmt);
  /* Sees every mention of a buffer: accesses, regions, allocations and matches. */
  const LsBuffer *(*buffer)(LsRewriter *self, const LsBuffer *buffer);
};

/* NULL gives NULL. */
const LsExpr *ls_rewrite_expr(LsRewriter *rewriter, const LsExpr *e);
const LsStmt *ls_rewrite_stmt(LsRewriter *rewriter, const LsStmt *stmt);
LsExprs ls_rewrite_exprs(LsRewriter *rewriter, LsExprs exprs);
LsRange ls_rewrite_range(LsRewriter *rewriter, LsRange range);
LsRegion ls_rewrite_region(LsRewriter *rewriter, LsRegion region);
LsRegions ls_rewrite_regions(LsRewriter *rewriter, LsRegions regions);

/* The defaults. Expressions are rebuilt with constants folded. */
const LsExpr *ls_rewrite_operands(LsRewriter *rewriter, const LsExpr *e);
const LsStmt *ls_rewrite_children(LsRewriter *rewriter, const LsStmt *stmt);

/* @root with the statement that has @id replaced, or deleted if @replacement is NULL. */
const LsStmt *ls_stmt_replace(LsArena *arena, const LsStmt *root, LsId id,
                              const LsStmt *replacement);
