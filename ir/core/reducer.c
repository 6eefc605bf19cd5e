#include "ir/core/reducer.h"

#include "ir/core/substitute.h"

#include <float.h>

static double greatest_real(LsType type) {
  if (type.kind == LS_TYPE_BFLOAT)
    return FLT_MAX;
  if (type.kind == LS_TYPE_FLOAT_E4M3)
    return 448;
  if (type.kind == LS_TYPE_FLOAT_E5M2)
    return 57344;
  if (type.bits == 16)
    return 65504;
  return type.bits == 32 ? FLT_MAX : DBL_MAX;
}

const LsExpr *ls_extreme_value(LsArena *arena, LsType type, gboolean greatest) {
  if (ls_type_is_float(type))
    return ls_float(arena, type, greatest ? greatest_real(type) : -greatest_real(type));
  guint64 all_ones = G_MAXUINT64 >> (64 - type.bits);
  if (type.kind != LS_TYPE_INT)
    return ls_int(arena, type, greatest ? (gint64)all_ones : 0);
  gint64 max = (gint64)(all_ones >> 1);
  return ls_int(arena, type, greatest ? max : -max - 1);
}

LsExprs ls_reducer_apply(LsArena *arena, const LsReducer *reducer, LsExprs lhs, LsExprs rhs) {
  LsSubst subst = {0};
  for (int i = 0; i < lhs.len; i++) {
    ls_subst_var(arena, &subst, reducer->lhs.items[i], lhs.items[i]);
    ls_subst_var(arena, &subst, reducer->rhs.items[i], rhs.items[i]);
  }
  return ls_substitute_all(arena, &subst, reducer->results);
}

const LsStmt *ls_store_each(LsArena *arena, LsExprs targets, LsExprs values) {
  LsStmts stores = {0};
  for (int i = 0; i < targets.len; i++) {
    const LsExpr *target = targets.items[i];
    ls_list_push(arena, &stores, ls_store(arena, target->buffer, target->args, values.items[i]));
  }
  return ls_seq(arena, stores);
}

const LsStmt *ls_store_together(LsArena *arena, LsExprs targets, LsExprs values) {
  if (targets.len == 1)
    return ls_store_each(arena, targets, values);
  LsExprs held = {0};
  LS_EACH (target, targets)
    ls_list_push(arena, &held,
                 ls_var(arena, ls_format(arena, "v_%s", target->buffer->name), target->type));
  const LsStmt *stmt = ls_store_each(arena, targets, held);
  for (int i = targets.len - 1; i >= 0; i--)
    stmt = ls_let(arena, held.items[i], values.items[i], stmt);
  return stmt;
}

gboolean ls_read_stores(LsArena *arena, const LsStmt *body, LsExprs *targets, LsExprs *values) {
  LsSubst lets = {0};
  for (; body->kind == LS_STMT_LET; body = body->body)
    ls_subst_var(arena, &lets, body->let.var, ls_substitute(arena, &lets, body->let.value));
  LsStmts stores = ls_stmt_members(arena, body);
  LS_EACH (store, stores) {
    if (store->kind != LS_STMT_STORE)
      return FALSE;
    ls_list_push(arena, targets, ls_load(arena, store->store.buffer, store->store.indices));
    ls_list_push(arena, values, ls_substitute(arena, &lets, store->store.value));
  }
  return stores.len > 0;
}
