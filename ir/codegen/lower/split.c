/* Every thread of a block must reach a barrier. So what only some threads enter, or what threads
 * run one after another, is split at its barriers:
 *
 *     if c:                if c: a
 *         a                barrier
 *         barrier    =>    if c: b
 *         b
 *
 * When a thread loop is split, a local buffer that lives across a barrier gets a row for each
 * thread, and a statement that is the same for all of them runs once. */
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/walk.h"

typedef struct {
  LsLowering *lowering;
  const LsStmt *wrapper;
  gboolean has_wrapped;
} Splitter;

static gboolean is_same_for_all(const Splitter *self, const LsStmt *stmt) {
  return self->wrapper->kind == LS_STMT_LOOP && !ls_stmt_uses(stmt, self->wrapper->loop.var);
}

static const LsStmt *wrap(Splitter *self, const LsStmt *stmt) {
  LsArena *arena = self->lowering->arena;
  if (is_same_for_all(self, stmt))
    return stmt;
  LsStmt fields = *self->wrapper;
  fields.body = stmt;
  if (!self->has_wrapped) {
    self->has_wrapped = TRUE;
    return ls_stmt_new(arena, fields);
  }
  fields.id = 0;
  if (fields.kind == LS_STMT_LOOP) {
    const LsVar *var = fields.loop.var;
    fields.loop.var = ls_var(arena, var->name, var->type);
    fields.body = ls_stmt_with_var(arena, stmt, var, fields.loop.var);
  }
  return ls_lowering_link(self->lowering, self->wrapper->id, ls_stmt_new(arena, fields));
}

static const LsStmt *give_each_thread_a_row(const Splitter *self, const LsStmt *allocation) {
  LsArena *arena = self->lowering->arena;
  if (!ls_buffer_escapes(allocation->body, allocation->buffer))
    return ls_widen_allocation(arena, allocation, &self->wrapper->loop);
  return ls_lowering_fail(
      self->lowering, "codegen/unsupported", allocation,
      "`%s` is used through its address, so threads that take turns cannot each have their own",
      allocation->buffer->name);
}

static const LsStmt *push(Splitter *self, const LsStmt *stmt);

static const LsStmt *push_into_sequence(Splitter *self, LsStmts members) {
  LsArena *arena = self->lowering->arena;
  LsStmts pieces = {0};
  int start = 0;
  for (int i = 0; i <= members.len; i++) {
    const LsStmt *member = i < members.len ? members.items[i] : NULL;
    if (member && !ls_has_barrier(member) && !is_same_for_all(self, member))
      continue;
    if (start < i)
      ls_list_push(arena, &pieces, wrap(self, ls_seq(arena, ls_list_slice(members, start, i))));
    if (member)
      ls_list_push(arena, &pieces, push(self, member));
    start = i + 1;
  }
  return ls_seq(arena, pieces);
}

static const LsStmt *push(Splitter *self, const LsStmt *stmt) {
  LsArena *arena = self->lowering->arena;
  if (ls_is_barrier(stmt))
    return stmt;
  if (!ls_has_barrier(stmt))
    return wrap(self, stmt);
  if (stmt->kind == LS_STMT_SEQ)
    return push_into_sequence(self, stmt->stmts);

  gboolean is_loop = self->wrapper->kind == LS_STMT_LOOP;
  LsStmt header = *stmt;
  header.body = ls_seq(arena, (LsStmts){0});
  if (header.kind == LS_STMT_IF)
    header.branch.otherwise = NULL;
  if (is_loop ? !is_same_for_all(self, &header) : stmt->kind == LS_STMT_WHILE)
    return ls_barrier_fail(self->lowering, stmt);

  if (is_loop && stmt->kind == LS_STMT_ALLOCATE &&
      ls_buffer_memory(stmt->buffer) == LS_MEMORY_LOCAL)
    stmt = give_each_thread_a_row(self, stmt);
  LsStmt fields = *stmt;
  fields.body = push(self, stmt->body);
  if (stmt->kind == LS_STMT_IF && stmt->branch.otherwise)
    fields.branch.otherwise = push(self, stmt->branch.otherwise);
  return ls_stmt_new(arena, fields);
}

const LsStmt *ls_barrier_fail(LsLowering *lowering, const LsStmt *around) {
  if (around->kind == LS_STMT_LOOP)
    return ls_lowering_fail(lowering, "codegen/barrier", around,
                            "loop `%s` needs a barrier, but its length differs between threads",
                            around->loop.var->name);
  return ls_lowering_fail(lowering, "codegen/barrier", around,
                          "a barrier is needed where only some of the threads would reach it");
}

const LsStmt *ls_split_at_barriers(LsLowering *lowering, const LsStmt *wrapper) {
  if (!ls_has_barrier(wrapper))
    return wrapper;
  return push(&(Splitter){.lowering = lowering, .wrapper = wrapper}, wrapper->body);
}
