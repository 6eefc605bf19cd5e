/* Blocks dissolve into their loops: axes become their bindings, a predicate becomes a branch, and a
 * matched buffer becomes the region that it views. A tensorized block gives way to the description
 * of its intrinsic, whose implementation belongs to some other machine or library. */
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
} Dissolver;

static void bind_if_free(LsArena *arena, LsSubst *subst, const LsExpr *e, const LsExpr *value) {
  if (e && e->kind == LS_EXPR_VAR)
    ls_subst_var(arena, subst, e, ls_cast(arena, e->type, value));
}

static const LsStmt *resolve_match(LsArena *arena, const LsStmt *body, LsMatch match) {
  const LsBuffer *view = match.buffer, *source = match.source.buffer;
  LsExprs strides = ls_buffer_strides(arena, source);
  LsIndexMap map = {.vars = ls_index_vars(arena, view)};
  LsExprs corner = {0};
  LsSubst layout = {0};
  /* A view may have fewer axes than its source, and then stands for the last ones. */
  int skipped = match.source.ranges.len - view->shape.len;
  for (int i = 0; i < match.source.ranges.len; i++) {
    LsRange range = match.source.ranges.items[i];
    int axis = i - skipped;
    ls_list_push(arena, &corner, range.min);
    ls_list_push(arena, &map.results,
                 axis < 0 ? range.min : ls_add(arena, range.min, map.vars.items[axis]));
    if (axis >= 0)
      bind_if_free(arena, &layout, view->shape.items[axis], range.extent);
    if (axis >= 0 && axis < view->strides.len)
      bind_if_free(arena, &layout, view->strides.items[axis], strides.items[i]);
  }
  bind_if_free(arena, &layout, view->elem_offset, ls_buffer_position(arena, source, corner));
  bind_if_free(arena, &layout, view->data, source->data);
  return ls_substitute_stmt(arena, &layout, ls_remap_buffer(arena, body, view, source, map));
}

static LsSubst typed_bindings(LsArena *arena, LsAxes axes) {
  LsSubst subst = {0};
  LS_EACH (axis, axes)
    bind_if_free(arena, &subst, axis.var, axis.binding);
  return subst;
}

static const LsStmt *dissolve_block(Dissolver *self, const LsStmt *stmt) {
  LsArena *arena = self->base.arena;
  const LsBlock *block = &stmt->block;
  if (block->meaning)
    ls_lowering_warn(self->lowering, "codegen/intrinsic", stmt,
                     "`%s` is generated from its intrinsic's description, not its implementation",
                     block->name);
  const LsStmt *body = ls_rewrite_stmt(&self->base, block->meaning ? block->meaning : stmt->body);
  for (int i = block->matches.len - 1; i >= 0; i--)
    body = resolve_match(arena, body, block->matches.items[i]);
  for (int i = block->allocations.len - 1; i >= 0; i--)
    body = ls_allocate(arena, block->allocations.items[i], body);
  LsSubst bindings = typed_bindings(arena, block->axes);
  body = ls_substitute_stmt(arena, &bindings, body);
  if (!block->predicate)
    return body;
  return ls_lowering_link(self->lowering, stmt->id, ls_if(arena, block->predicate, body, NULL));
}

static const LsStmt *dissolve(LsRewriter *rewriter, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_BLOCK)
    return dissolve_block((Dissolver *)rewriter, stmt);
  return ls_rewrite_children(rewriter, stmt);
}

const LsStmt *ls_lower_blocks(LsLowering *lowering, const LsStmt *root) {
  Dissolver self = {{.arena = lowering->arena, .stmt = dissolve}, lowering};
  LsStmt fields = *root;
  fields.block = (LsBlock){.name = root->block.name};
  fields.body = dissolve_block(&self, root);
  return ls_tidy(lowering->known, ls_stmt_new(lowering->arena, fields));
}
