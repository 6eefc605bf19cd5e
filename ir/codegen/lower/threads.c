#include "ir/codegen/lower/threads.h"

#include "ir/codegen/lower/uses.h"
#include "ir/core/walk.h"

#define BARRIER "tvm_storage_sync"

static const char *const launch_axes[LS_N_LAUNCH_AXES] = {
    "blockIdx.z", "blockIdx.y", "blockIdx.x", "threadIdx.z", "threadIdx.y", "threadIdx.x",
};

static gboolean is_thread_loop(const LsStmt *stmt) {
  return stmt->kind == LS_STMT_LOOP && stmt->loop.kind == LS_LOOP_THREAD;
}

int ls_launch_axis(const LsStmt *stmt) {
  for (int axis = 0; is_thread_loop(stmt) && axis < LS_N_LAUNCH_AXES; axis++)
    if (g_str_equal(stmt->loop.thread, launch_axes[axis]))
      return axis;
  return -1;
}

LsThreadKind ls_thread_kind(const LsStmt *stmt) {
  if (!is_thread_loop(stmt))
    return LS_THREAD_NONE;
  int axis = ls_launch_axis(stmt);
  if (axis < 0)
    return LS_THREAD_VIRTUAL;
  return axis < LS_N_LAUNCH_AXES / 2 ? LS_THREAD_BLOCK : LS_THREAD_REAL;
}

LsMemory ls_buffer_memory(const LsBuffer *buffer) {
  if (buffer->scope[0] == '\0' || g_str_has_prefix(buffer->scope, "global"))
    return LS_MEMORY_GLOBAL;
  if (g_str_has_prefix(buffer->scope, "shared") || g_str_equal(buffer->scope, "warp"))
    return LS_MEMORY_SHARED;
  return LS_MEMORY_LOCAL;
}

static gboolean are_same_threads(const LsStmt *a, const LsStmt *b) {
  /* Each loop that is bound to a plain "vthread" has virtual threads of its own. */
  return is_thread_loop(a) && is_thread_loop(b) && g_str_equal(a->loop.thread, b->loop.thread) &&
         (a == b || !g_str_equal(a->loop.thread, "vthread"));
}

const LsStmt *ls_find_same_threads(LsStmts loops, const LsStmt *stmt) {
  LS_EACH (loop, loops)
    if (are_same_threads(loop, stmt))
      return loop;
  return NULL;
}

gboolean ls_shares_buffer(const LsStmt *loop, const LsBuffer *buffer) {
  return ls_thread_kind(loop) >= LS_THREAD_REAL && ls_buffer_memory(buffer) == LS_MEMORY_SHARED;
}

static gboolean contains(const LsStmt *stmt, gboolean (*matches)(const LsStmt *)) {
  gboolean found = matches(stmt);
  for (int i = 0; !found && i < ls_stmt_n_children(stmt); i++)
    found = contains(ls_stmt_child(stmt, i), matches);
  return found;
}

gboolean ls_has_threads(const LsStmt *stmt) {
  return contains(stmt, is_thread_loop);
}

const LsStmt *ls_barrier(LsArena *arena) {
  const LsExpr *call =
      ls_call(arena, LS_INT32, BARRIER, LS_LIST_OF(LsExprs, ls_string(arena, "shared")));
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_EVALUATE, .value = call});
}

static gboolean is_call_of(const LsStmt *stmt, const char *name) {
  return stmt->kind == LS_STMT_EVALUATE && ls_expr_is_call(stmt->value, name);
}

gboolean ls_is_barrier(const LsStmt *stmt) {
  return is_call_of(stmt, BARRIER);
}

gboolean ls_is_allreduce_call(const LsStmt *stmt) {
  return is_call_of(stmt, "tvm_thread_allreduce");
}

gboolean ls_has_barrier(const LsStmt *stmt) {
  return contains(stmt, ls_is_barrier);
}

/* Whether the threads of @loop may hand values to each other within it. */
static gboolean exchanges_values(LsArena *arena, const LsStmt *loop) {
  LsBufferUses uses = ls_uses(arena, loop->body, NULL);
  LS_EACH (write, uses) {
    if (!write.is_write || ls_buffer_memory(write.buffer) != LS_MEMORY_SHARED)
      continue;
    LS_EACH (read, uses)
      if (!read.is_write && read.buffer == write.buffer &&
          !ls_exprs_equal(read.indices, write.indices))
        return TRUE;
  }
  return FALSE;
}

static gboolean is_bound_again(LsArena *arena, const LsStmt *loop) {
  return ls_find_same_threads(ls_stmt_collect(arena, loop->body, LS_STMT_LOOP), loop) != NULL;
}

gboolean ls_threads_interact(LsArena *arena, const LsStmt *root) {
  LsStmts loops = ls_stmt_collect(arena, root, LS_STMT_LOOP);
  LS_EACH (loop, loops)
    if (ls_thread_kind(loop) == LS_THREAD_REAL &&
        (ls_has_barrier(loop) || contains(loop, ls_is_allreduce_call) ||
         is_bound_again(arena, loop) || exchanges_values(arena, loop)))
      return TRUE;
  return FALSE;
}

gboolean ls_reads_local_memory(const LsExpr *e) {
  if (e->kind == LS_EXPR_LOAD && ls_buffer_memory(e->buffer) == LS_MEMORY_LOCAL)
    return TRUE;
  LS_EACH (arg, e->args)
    if (ls_reads_local_memory(arg))
      return TRUE;
  return FALSE;
}
