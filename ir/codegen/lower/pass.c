#include "ir/codegen/lower/pass.h"

#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

static LsDiag *report(LsLowering *lowering, const char *code, const LsStmt *at, const char *format,
                      va_list args) G_GNUC_PRINTF(4, 0);

static LsDiag *report(LsLowering *lowering, const char *code, const LsStmt *at, const char *format,
                      va_list args) {
  LsDiag *diag = ls_diag_newv(lowering->arena, code, at->span, format, args);
  LsId node = at->kind == LS_STMT_ALLOCATE ? at->buffer->id : at->id;
  ls_diag_label(lowering->arena, diag, node, "here");
  ls_list_push(lowering->arena, &lowering->diagnostics, diag);
  return diag;
}

const LsStmt *ls_lowering_fail(LsLowering *lowering, const char *code, const LsStmt *at,
                               const char *format, ...) {
  if (lowering->failed)
    return at;
  lowering->failed = TRUE;
  va_list args;
  va_start(args, format);
  report(lowering, code, at, format, args);
  va_end(args);
  return at;
}

void ls_lowering_warn(LsLowering *lowering, const char *code, const LsStmt *at, const char *format,
                      ...) {
  va_list args;
  va_start(args, format);
  report(lowering, code, at, format, args)->severity = LS_SEVERITY_WARNING;
  va_end(args);
}

const LsStmt *ls_lowering_link(LsLowering *lowering, LsId origin, const LsStmt *stmt) {
  ls_list_push(lowering->arena, &lowering->links, (LsLink){origin, stmt->id});
  return stmt;
}

static void link_copies(LsLowering *lowering, const LsStmt *original, const LsStmt *copy) {
  if (original->kind == LS_STMT_ALLOCATE)
    ls_list_push(lowering->arena, &lowering->links,
                 (LsLink){original->buffer->id, copy->buffer->id});
  else if (original->kind != LS_STMT_SEQ)
    ls_lowering_link(lowering, original->id, copy);
  for (int i = 0; i < ls_stmt_n_children(original); i++)
    link_copies(lowering, ls_stmt_child(original, i), ls_stmt_child(copy, i));
}

const LsStmt *ls_lowering_copy(LsLowering *lowering, const LsStmt *stmt) {
  const LsStmt *copy = ls_stmt_clone(lowering->arena, stmt);
  link_copies(lowering, stmt, copy);
  return copy;
}

const LsStmt *ls_allocate(LsArena *arena, const LsBuffer *buffer, const LsStmt *body) {
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_ALLOCATE, .buffer = buffer, .body = body});
}

const LsStmt *ls_loop_with_kind(LsArena *arena, const LsStmt *loop, LsLoopKind kind) {
  LsStmt fields = *loop;
  fields.loop.kind = kind;
  fields.loop.thread = NULL;
  fields.loop.launched = FALSE;
  return ls_stmt_new(arena, fields);
}

static LsSubst one_var(LsArena *arena, const LsVar *var, const LsExpr *value) {
  LsSubst subst = {0};
  ls_subst_var(arena, &subst, var, ls_cast(arena, var->type, value));
  return subst;
}

const LsStmt *ls_stmt_with_var(LsArena *arena, const LsStmt *stmt, const LsVar *var,
                               const LsExpr *value) {
  LsSubst subst = one_var(arena, var, value);
  return ls_substitute_stmt(arena, &subst, stmt);
}

const LsExpr *ls_expr_with_var(LsArena *arena, const LsExpr *e, const LsVar *var,
                               const LsExpr *value) {
  LsSubst subst = one_var(arena, var, value);
  return ls_substitute(arena, &subst, e);
}

LsExprs ls_index_vars(LsArena *arena, const LsBuffer *buffer) {
  LsExprs vars = {0};
  for (int i = 0; i < buffer->shape.len; i++)
    ls_list_push(arena, &vars, ls_var(arena, "index", LS_INT32));
  return vars;
}

typedef struct {
  LsRewriter base;
  const LsBuffer *old, *replacement;
  LsIndexMap map;
} Remapper;

static const LsExpr *remap_load(LsRewriter *rewriter, const LsExpr *e) {
  const Remapper *self = (Remapper *)rewriter;
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_LOAD || e->buffer != self->old)
    return e;
  return ls_load(rewriter->arena, self->replacement,
                 ls_index_map_apply(rewriter->arena, &self->map, e->args));
}

static const LsStmt *remap_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const Remapper *self = (Remapper *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  LsStmt fields = *stmt;
  if (stmt->kind == LS_STMT_ALLOCATE && stmt->buffer == self->old) {
    fields.buffer = self->replacement;
  } else if (stmt->kind == LS_STMT_STORE && stmt->store.buffer == self->old) {
    fields.store.buffer = self->replacement;
    fields.store.indices = ls_index_map_apply(rewriter->arena, &self->map, stmt->store.indices);
  } else {
    return stmt;
  }
  return ls_stmt_new(rewriter->arena, fields);
}

const LsStmt *ls_remap_buffer(LsArena *arena, const LsStmt *stmt, const LsBuffer *old,
                              const LsBuffer *replacement, LsIndexMap map) {
  Remapper self = {{.arena = arena, .expr = remap_load, .stmt = remap_stmt}, old, replacement, map};
  return ls_rewrite_stmt(&self.base, stmt);
}

const LsStmt *ls_widen_allocation(LsArena *arena, const LsStmt *allocation, const LsLoop *loop) {
  LsBuffer fields = *allocation->buffer;
  ls_list_insert(arena, &fields.shape, 0, loop->range.extent);
  fields.strides = (LsExprs){0};
  LsIndexMap map = {.vars = ls_index_vars(arena, allocation->buffer)};
  ls_list_push(arena, &map.results, ls_sub(arena, loop->var, loop->range.min));
  ls_list_extend(arena, &map.results, map.vars);
  return ls_remap_buffer(arena, allocation, allocation->buffer, ls_buffer_new(arena, fields), map);
}

/* A constant takes the type of what it is multiplied with, so 32-bit indices stay 32-bit. */
static const LsExpr *times(LsArena *arena, const LsExpr *a, const LsExpr *b) {
  if (b->kind != LS_EXPR_INT)
    return ls_mul(arena, a, b);
  return ls_binary_int(arena, LS_EXPR_MUL, a, b->value);
}

static LsType position_type(LsArena *arena, const LsBuffer *buffer) {
  const LsExpr *size = ls_buffer_size(arena, buffer);
  return size->kind == LS_EXPR_INT && size->value > G_MAXINT32 ? LS_INT64 : LS_INT32;
}

LsExprs ls_buffer_strides(LsArena *arena, const LsBuffer *buffer) {
  if (buffer->strides.len > 0)
    return buffer->strides;
  LsExprs strides = ls_list_copy(arena, buffer->shape);
  const LsExpr *stride = ls_int(arena, position_type(arena, buffer), 1);
  for (int i = strides.len - 1; i >= 0; i--) {
    strides.items[i] = stride;
    stride = times(arena, stride, buffer->shape.items[i]);
  }
  return strides;
}

const LsExpr *ls_buffer_position(LsArena *arena, const LsBuffer *buffer, LsExprs indices) {
  LsType type = position_type(arena, buffer);
  LsExprs strides = ls_buffer_strides(arena, buffer);
  const LsExpr *position = buffer->elem_offset ? buffer->elem_offset : ls_int(arena, type, 0);
  for (int i = 0; i < indices.len; i++) {
    const LsExpr *index = indices.items[i];
    if (!ls_type_is_index(index->type) || index->type.bits < type.bits)
      index = ls_cast(arena, index->type.bits < 32 ? type : LS_INT64, index);
    position = ls_add(arena, position, times(arena, index, strides.items[i]));
  }
  return position;
}
