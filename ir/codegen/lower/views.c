/* A program that TVM has lowered reaches its allocations through views. Where a view has the type
 * of its storage, it gives way to the allocation, so that later passes see all uses of that. */
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

typedef struct {
  LsRewriter base;
  const LsBuffer *storage;
} ViewDropper;

static gboolean is_plain_view(const LsBuffer *view, const LsBuffer *storage) {
  return view != storage && view->data == storage->data &&
         ls_type_equal(view->type, storage->type) && storage->strides.len == 0;
}

static LsIndexMap map_to_storage(LsArena *arena, const LsBuffer *view, const LsBuffer *storage) {
  LsIndexMap map = {.vars = ls_index_vars(arena, view)};
  const LsExpr *position = ls_buffer_position(arena, view, map.vars);
  LsExprs strides = ls_buffer_strides(arena, storage);
  for (int axis = 0; axis < strides.len; axis++) {
    const LsExpr *index = ls_floordiv(arena, position, strides.items[axis]);
    ls_list_push(arena, &map.results,
                 axis == 0 ? index : ls_floormod(arena, index, storage->shape.items[axis]));
  }
  return map;
}

static const LsStmt *drop_declaration(LsRewriter *rewriter, const LsStmt *stmt) {
  stmt = ls_rewrite_children(rewriter, stmt);
  gboolean is_needless = stmt->kind == LS_STMT_DECLARE &&
                         is_plain_view(stmt->buffer, ((ViewDropper *)rewriter)->storage);
  return is_needless ? stmt->body : stmt;
}

static const LsStmt *resolve(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_ALLOCATE || !ls_buffer_escapes(stmt->body, stmt->buffer))
    return stmt;
  const LsBuffer *storage = stmt->buffer;
  LsBufferUses uses = ls_uses(arena, stmt->body, NULL);
  LsBuffers views = {0};
  LS_EACH (use, uses)
    if (is_plain_view(use.buffer, storage) && !ls_list_has(views, use.buffer))
      ls_list_push(arena, &views, use.buffer);
  LS_EACH (view, views)
    stmt = ls_remap_buffer(arena, stmt, view, storage, map_to_storage(arena, view, storage));
  ViewDropper dropper = {{.arena = arena, .stmt = drop_declaration}, storage};
  return ls_rewrite_stmt(&dropper.base, stmt);
}

const LsStmt *ls_lower_views(LsLowering *lowering, const LsStmt *root) {
  const LsStmt *resolved =
      ls_rewrite_stmt(&(LsRewriter){.arena = lowering->arena, .stmt = resolve}, root);
  return resolved == root ? root : ls_tidy(lowering->known, resolved);
}
