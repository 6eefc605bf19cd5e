/* Every buffer gets one axis. A parameter keeps its shape, and is used through a flat view. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsBuffers shaped, flat; /* in step */
} Flattener;

static gboolean is_flat(const LsBuffer *buffer) {
  return buffer->shape.len == 1 && buffer->strides.len == 0 && !buffer->elem_offset;
}

/* The elements from the start of the storage to the end of the buffer. */
static const LsExpr *flat_extent(LsKnown known, const LsBuffer *buffer) {
  LsArena *arena = known.arena;
  LsExprs last = {0};
  LS_EACH (extent, buffer->shape)
    ls_list_push(arena, &last, ls_offset(arena, extent, -1));
  if (buffer->strides.len > 0 || buffer->elem_offset)
    return ls_simplify(known, ls_offset(arena, ls_buffer_position(arena, buffer, last), 1));
  if (buffer->shape.len == 0)
    return ls_int(arena, LS_INT32, 1);
  return ls_mul(arena, buffer->shape.items[0], ls_buffer_strides(arena, buffer).items[0]);
}

static const LsBuffer *flat_buffer(Flattener *self, const LsBuffer *buffer) {
  LsArena *arena = self->base.arena;
  if (is_flat(buffer))
    return buffer;
  int position = ls_list_find(self->shaped, buffer);
  if (position >= 0)
    return self->flat.items[position];

  LsBuffer fields = {.name = buffer->name, .type = buffer->type, .scope = buffer->scope};
  fields.id = ls_func_has_param(self->lowering->source, buffer) ? 0 : buffer->id;
  fields.data = buffer->data;
  fields.shape = LS_LIST_OF(LsExprs, flat_extent(self->lowering->known, buffer));
  const LsBuffer *flat = ls_buffer_new(arena, fields);
  if (flat->id != buffer->id)
    ls_list_push(arena, &self->lowering->links, (LsLink){buffer->id, flat->id});
  ls_list_push(arena, &self->shaped, buffer);
  ls_list_push(arena, &self->flat, flat);
  return flat;
}

static const LsExpr *flat_access(Flattener *self, const LsBuffer *buffer, LsExprs indices) {
  const LsExpr *position = ls_buffer_position(self->base.arena, buffer, indices);
  return ls_load(self->base.arena, flat_buffer(self, buffer), LS_LIST_OF(LsExprs, position));
}

static const LsExpr *flatten_expr(LsRewriter *rewriter, const LsExpr *e) {
  e = ls_rewrite_operands(rewriter, e);
  return e->kind == LS_EXPR_LOAD ? flat_access((Flattener *)rewriter, e->buffer, e->args) : e;
}

static const LsStmt *flatten_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  Flattener *self = (Flattener *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  LsStmt fields = *stmt;
  if (stmt->kind == LS_STMT_STORE) {
    const LsExpr *target = flat_access(self, stmt->store.buffer, stmt->store.indices);
    fields.store.buffer = target->buffer;
    fields.store.indices = target->args;
  } else if (stmt->kind == LS_STMT_ALLOCATE || stmt->kind == LS_STMT_DECLARE) {
    fields.buffer = flat_buffer(self, stmt->buffer);
  } else {
    return stmt;
  }
  return ls_stmt_new(rewriter->arena, fields);
}

const LsStmt *ls_lower_flatten(LsLowering *lowering, const LsStmt *root) {
  LsArena *arena = lowering->arena;
  Flattener self = {.base = {.arena = arena, .expr = flatten_expr, .stmt = flatten_stmt},
                    .lowering = lowering};
  const LsStmt *body = ls_rewrite_stmt(&self.base, root->body);
  for (int i = lowering->source->params.len - 1; i >= 0; i--) {
    int position = ls_list_find(self.shaped, lowering->source->params.items[i].buffer);
    if (position < 0)
      continue;
    LsStmt view = {.kind = LS_STMT_DECLARE, .buffer = self.flat.items[position], .body = body};
    body = ls_stmt_new(arena, view);
  }
  return ls_tidy(lowering->known, ls_stmt_with_body(arena, root, body));
}
