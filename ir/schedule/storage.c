/* Changing where a buffer lives, or what it holds: set_scope and unsafe_set_dtype. */
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/schedule/checks.h"
#include "ir/schedule/stage.h"

/* Gives @buffer and every view of it under @owner the new scope, or else the new @type. */
static LsSubst restyle(LsArena *arena, const LsStmt *owner, const LsBuffer *buffer,
                       const char *storage_scope, LsType type) {
  LsBuffers family = {0};
  ls_list_push(arena, &family, buffer);
  LsStmts blocks = ls_stmt_collect(arena, owner, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    LS_EACH (match, block->block.matches)
      if (ls_list_has(family, match.source.buffer))
        ls_list_push(arena, &family, match.buffer);

  LsSubst subst = {0};
  LS_EACH (member, family) {
    LsBuffer fields = storage_scope ? ls_buffer_in_scope(arena, member, storage_scope) : *member;
    fields.id = member->id;
    if (!storage_scope)
      fields.type = type;
    ls_subst_buffer(arena, &subst, member, ls_buffer_new(arena, fields));
  }
  return subst;
}

static gboolean set_scope(LsCall *call) {
  LsSite site = ls_arg_site(call, "block");
  const char *storage_scope = ls_arg_string(call, "storage_scope");
  LsArg *index = ls_arg(call, "buffer_index");
  if (index->kind != LS_ARG_INT) {
    if (!ls_check_region_arg(call, site.stmt, "buffer_index", NULL))
      return FALSE;
    *index = index->list.items[1];
  }
  const LsRegion *region = ls_check_region(call, site.stmt, TRUE, index->integer);
  if (!region)
    return FALSE;
  ls_call_title(call, "put %s in %s", region->buffer->name, storage_scope);
  if (g_str_equal(region->buffer->scope, storage_scope))
    return TRUE;
  LsSite owner;
  if (!ls_check_storage_scope(call, storage_scope) ||
      !ls_check_allocated(call, site, region->buffer, &owner))
    return FALSE;
  LsSubst subst = restyle(call->arena, owner.stmt, region->buffer, storage_scope, LS_VOID);
  ls_call_replace(call, owner, ls_substitute_stmt(call->arena, &subst, owner.stmt));
  return TRUE;
}

const LsPrimitive ls_primitive_set_scope = {
    .name = "set_scope",
    .trace_kind = "SetScope",
    .summary = "Move the buffer that a block writes into another storage scope",
    .apply = set_scope,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer_index", LS_PARAM_ANY},
               {"storage_scope", LS_PARAM_STRING}},
};

/* Casts on the way into and out of the buffers, so that the arithmetic keeps its types. */
typedef struct {
  LsRewriter base;
  LsSubst subst;
} Retyper;

static const LsBuffer *retyped(LsRewriter *rewriter, const LsBuffer *buffer) {
  const LsSubst *subst = &((Retyper *)rewriter)->subst;
  int position = ls_list_find(subst->old_buffers, buffer);
  return position < 0 ? buffer : subst->new_buffers.items[position];
}

static const LsExpr *convert(LsArena *arena, LsType type, const LsExpr *e) {
  return ls_expr_new(arena, LS_EXPR_CAST, type, LS_LIST_OF(LsExprs, e));
}

static const LsExpr *retype_expr(LsRewriter *rewriter, const LsExpr *e) {
  const LsExpr *result = ls_rewrite_operands(rewriter, e);
  gboolean changed = e->kind == LS_EXPR_LOAD && result->buffer != e->buffer;
  return changed ? convert(rewriter->arena, e->type, result) : result;
}

static const LsStmt *retype_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  const LsStmt *result = ls_rewrite_children(rewriter, stmt);
  if (stmt->kind != LS_STMT_STORE || result->store.buffer == stmt->store.buffer)
    return result;
  LsStmt fields = *result;
  fields.store.value = convert(rewriter->arena, fields.store.buffer->type, fields.store.value);
  return ls_stmt_new(rewriter->arena, fields);
}

static gboolean unsafe_set_dtype(LsCall *call) {
  LsSite site = ls_arg_site(call, "block");
  const char *name = ls_arg_string(call, "dtype");
  const LsRegion *region = ls_check_region(call, site.stmt, TRUE, ls_arg_int(call, "buffer_index"));
  if (!region)
    return FALSE;
  ls_call_title(call, "store %s as %s", region->buffer->name, name);
  LsType type;
  if (!ls_type_parse(name, &type) || type.kind == LS_TYPE_VOID || type.kind == LS_TYPE_HANDLE ||
      type.lanes != region->buffer->type.lanes)
    return ls_refuse(call, "schedule/bad-argument", NULL, NULL,
                     "`%s` is not a type that `%s` can hold", name, region->buffer->name);
  if (ls_type_equal(type, region->buffer->type))
    return TRUE;
  LsSite owner;
  if (!ls_check_allocated(call, site, region->buffer, &owner))
    return FALSE;
  Retyper retyper = {
      {.arena = call->arena, .expr = retype_expr, .stmt = retype_stmt, .buffer = retyped},
      restyle(call->arena, owner.stmt, region->buffer, NULL, type)};
  ls_call_replace(call, owner, ls_rewrite_stmt(&retyper.base, owner.stmt));
  return TRUE;
}

const LsPrimitive ls_primitive_unsafe_set_dtype = {
    .name = "unsafe_set_dtype",
    .trace_kind = "UnsafeSetDType",
    .summary = "Store a block's output in another type, casting at each access",
    .apply = unsafe_set_dtype,
    .params = {{"block", LS_PARAM_BLOCK},
               {"buffer_index", LS_PARAM_INT},
               {"dtype", LS_PARAM_STRING}},
};
