/* A program that is vectorised already, such as a late dump of TVM's, gets its loops back. The
 * passes that follow then see scalars only, and the last one makes vectors that suit the target. */
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
} Scalarizer;

/* NULL if @e is a vector that has no expression for a single lane. */
static const LsExpr *lane_of(LsArena *arena, const LsExpr *e, const LsVar *lane) {
  if (e->type.lanes == 1)
    return e;
  if (e->kind == LS_EXPR_BROADCAST)
    return e->a->type.lanes == 1 ? e->a : NULL;
  if (e->kind == LS_EXPR_RAMP)
    return e->a->type.lanes == 1 ? ls_add(arena, e->a, ls_mul(arena, lane, e->b)) : NULL;
  if (e->args.len == 0 || (e->kind == LS_EXPR_LOAD && e->buffer->type.lanes > 1))
    return NULL;

  LsExprs args = ls_list_copy(arena, e->args);
  for (int i = 0; i < args.len; i++) {
    args.items[i] = lane_of(arena, e->args.items[i], lane);
    if (!args.items[i])
      return NULL;
  }
  LsType type = ls_type_with_lanes(e->type, 1);
  if (e->kind == LS_EXPR_LOAD)
    return ls_load(arena, e->buffer, args);
  if (e->kind == LS_EXPR_CALL)
    return ls_call(arena, type, e->name, args);
  return ls_expr_new(arena, e->kind, type, args);
}

static const LsStmt *store_by_lane(LsLowering *lowering, const LsStmt *store) {
  LsArena *arena = lowering->arena;
  const LsVar *lane = ls_var(arena, "lane", LS_INT32);
  const LsExpr *target =
      lane_of(arena, ls_load(arena, store->store.buffer, store->store.indices), lane);
  LsStmt fields = *store;
  fields.store.value = lane_of(arena, store->store.value, lane);
  if (!target || !fields.store.value)
    return ls_lowering_fail(lowering, "codegen/unsupported", store,
                            "the vector that is stored to `%s` cannot be taken apart into lanes",
                            store->store.buffer->name);
  fields.store.indices = target->args;
  LsRange lanes = ls_range_to(arena, ls_int(arena, LS_INT32, store->store.value->type.lanes));
  const LsStmt *loop = ls_serial_loop(arena, lane, lanes, ls_stmt_new(arena, fields));
  return ls_lowering_link(lowering, store->id, ls_loop_with_kind(arena, loop, LS_LOOP_VECTORIZED));
}

static const LsStmt *scalarize(LsRewriter *rewriter, const LsStmt *stmt) {
  LsLowering *lowering = ((Scalarizer *)rewriter)->lowering;
  if (stmt->kind == LS_STMT_STORE && stmt->store.value->type.lanes > 1)
    return store_by_lane(lowering, stmt);
  if (stmt->kind != LS_STMT_LET || stmt->let.var->type.lanes == 1)
    return ls_rewrite_children(rewriter, stmt);
  if (stmt->let.value->depth > LS_MAX_INLINED_DEPTH || ls_expr_has_load(stmt->let.value))
    return ls_lowering_fail(lowering, "codegen/unsupported", stmt,
                            "the vector `%s` cannot be taken apart into lanes",
                            stmt->let.var->name);
  return scalarize(rewriter,
                   ls_stmt_with_var(rewriter->arena, stmt->body, stmt->let.var, stmt->let.value));
}

const LsStmt *ls_lower_lanes(LsLowering *lowering, const LsStmt *root) {
  Scalarizer self = {{.arena = lowering->arena, .stmt = scalarize}, lowering};
  return ls_rewrite_stmt(&self.base, root);
}
