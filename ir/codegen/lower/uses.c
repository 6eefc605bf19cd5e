#include "ir/codegen/lower/uses.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"

typedef struct {
  LsArena *arena;
  const LsBuffer *only;
  LsBufferUse around; /* its lists are sealed, so that uses can share them */
  LsBufferUses *found;
} Collector;

#define APPEND_SEALED(arena, list, more)                                                           \
  do {                                                                                             \
    ls_list_extend((arena), &(list), (more));                                                      \
    ls_list_seal(&(list));                                                                         \
  } while (0)

static void add_use(const Collector *self, const LsBuffer *buffer, LsExprs indices,
                    gboolean is_write) {
  if (self->only && self->only != buffer)
    return;
  LsBufferUse use = self->around;
  use.buffer = buffer;
  use.indices = indices;
  use.is_write = is_write;
  ls_list_push(self->arena, self->found, use);
}

static gboolean collect_load(const LsExpr *e, void *data) {
  Collector *self = data;
  if (e->kind == LS_EXPR_LET)
    APPEND_SEALED(self->arena, self->around.lets, LS_LIST_OF(LsExprs, e->a));
  if (e->kind == LS_EXPR_LOAD)
    add_use(self, e->buffer, e->args, FALSE);
  return TRUE;
}

static void collect_own(Collector self, const LsStmt *stmt) {
  self.around.stmt = stmt;
  ls_stmt_walk_own_exprs(stmt, collect_load, &self);
  if (stmt->kind == LS_STMT_STORE)
    add_use(&self, stmt->store.buffer, stmt->store.indices, TRUE);
}

static void collect(Collector self, const LsStmt *stmt) {
  LsArena *arena = self.arena;
  collect_own(self, stmt);
  if (stmt->kind == LS_STMT_LOOP)
    APPEND_SEALED(arena, self.around.loops, LS_LIST_OF(LsStmts, stmt));
  else if (stmt->kind == LS_STMT_LET)
    APPEND_SEALED(arena, self.around.lets, LS_LIST_OF(LsExprs, stmt->let.var));

  for (int i = 0; i < ls_stmt_n_children(stmt); i++) {
    Collector inner = self;
    if (stmt->kind == LS_STMT_IF || stmt->kind == LS_STMT_WHILE) {
      const LsExpr *condition = stmt->kind == LS_STMT_IF ? stmt->branch.condition : stmt->value;
      APPEND_SEALED(arena, inner.around.conditions,
                    ls_conjuncts(arena, i == 0 ? condition : ls_not(arena, condition)));
    }
    collect(inner, ls_stmt_child(stmt, i));
  }
}

LsBufferUses ls_uses(LsArena *arena, const LsStmt *stmt, const LsBuffer *buffer) {
  LsBufferUses found = {0};
  collect((Collector){.arena = arena, .only = buffer, .found = &found}, stmt);
  return found;
}

LsBufferUses ls_own_uses(LsArena *arena, const LsStmt *stmt) {
  LsBufferUses found = {0};
  collect_own((Collector){.arena = arena, .found = &found}, stmt);
  return found;
}

LsStmts ls_common_loops(LsBufferUses uses) {
  LsStmts common = uses.items[0].loops;
  LS_EACH (use, uses) {
    int depth = 0;
    while (depth < MIN(common.len, use.loops.len) && common.items[depth] == use.loops.items[depth])
      depth++;
    common.len = depth;
  }
  return common;
}

static const LsExpr *end_if_fixed(const LsBufferUse *use, const LsExpr *end) {
  return end && !ls_expr_has_load(end) && !ls_expr_uses_any(end, use->lets) ? end : NULL;
}

LsInterval ls_use_interval(LsKnown known, const LsBufferUse *use, int axis, LsStmts loops) {
  const LsExpr *index = use->indices.items[axis];
  if (!ls_type_is_index(index->type))
    return (LsInterval){0};
  LsInterval interval = ls_relax(known, index, ls_domain_of_loops(known.arena, loops));
  return (LsInterval){end_if_fixed(use, interval.min), end_if_fixed(use, interval.max)};
}

typedef struct {
  const LsBuffer *buffer;
  gboolean escapes;
} Escape;

static gboolean is_alias(const Escape *search, const LsBuffer *other) {
  return other != search->buffer && other->data == search->buffer->data;
}

static gboolean search_expr(const LsExpr *e, void *data) {
  Escape *search = data;
  gboolean takes_address = ls_expr_is_call(e, "address_of") && e->args.len == 1 &&
                           e->a->kind == LS_EXPR_LOAD && e->a->buffer == search->buffer;
  search->escapes |= takes_address || e == search->buffer->data ||
                     (e->kind == LS_EXPR_LOAD && is_alias(search, e->buffer));
  return !search->escapes;
}

static gboolean search_stmt(const LsStmt *stmt, void *data) {
  Escape *search = data;
  search->escapes |= (stmt->kind == LS_STMT_STORE && is_alias(search, stmt->store.buffer)) ||
                     (stmt->kind == LS_STMT_DECLARE && is_alias(search, stmt->buffer));
  ls_stmt_walk_own_exprs(stmt, search_expr, search);
  return !search->escapes;
}

gboolean ls_buffer_escapes(const LsStmt *stmt, const LsBuffer *buffer) {
  Escape search = {buffer, FALSE};
  ls_stmt_walk(stmt, search_stmt, &search);
  return search.escapes;
}
