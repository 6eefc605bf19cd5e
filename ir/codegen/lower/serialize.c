/* The passes that turn threads into serial loops: virtual threads for both targets, and all threads
 * for C. Where threads depend on each other, each runs up to the next barrier in its turn. */
#include "ir/codegen/lower/threads.h"
#include "ir/core/rewrite.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsThreadKind kind;
  LsBuffers scoped, plain; /* in step */
} Serializer;

static const LsStmt *split_threads(LsRewriter *rewriter, const LsStmt *stmt) {
  const Serializer *self = (Serializer *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (ls_thread_kind(stmt) != self->kind)
    return stmt;
  LsLoopKind kind = self->kind == LS_THREAD_VIRTUAL ? LS_LOOP_UNROLLED : LS_LOOP_SERIAL;
  return ls_split_at_barriers(self->lowering, ls_loop_with_kind(rewriter->arena, stmt, kind));
}

static const LsStmt *serialize(LsLowering *lowering, const LsStmt *root, LsThreadKind kind) {
  Serializer self = {.base = {.arena = lowering->arena, .stmt = split_threads},
                     .lowering = lowering,
                     .kind = kind};
  return ls_rewrite_stmt(&self.base, root);
}

const LsStmt *ls_lower_virtual_threads(LsLowering *lowering, const LsStmt *root) {
  return serialize(lowering, root, LS_THREAD_VIRTUAL);
}

const LsStmt *ls_lower_threads_in_turn(LsLowering *lowering, const LsStmt *root) {
  root = ls_lower_threads_to_loops(lowering, serialize(lowering, root, LS_THREAD_REAL));
  return ls_tidy(lowering->known, root);
}

/* A processor has one kind of memory. Parameters keep their scope, as the signature holds them. */
static const LsBuffer *without_scope(LsRewriter *rewriter, const LsBuffer *buffer) {
  Serializer *self = (Serializer *)rewriter;
  if (ls_buffer_memory(buffer) == LS_MEMORY_GLOBAL ||
      ls_func_has_param(self->lowering->source, buffer))
    return buffer;
  int position = ls_list_find(self->scoped, buffer);
  if (position >= 0)
    return self->plain.items[position];
  LsBuffer fields = *buffer;
  fields.scope = NULL;
  ls_list_push(rewriter->arena, &self->scoped, buffer);
  ls_list_push(rewriter->arena, &self->plain, ls_buffer_new(rewriter->arena, fields));
  return ls_list_last(self->plain);
}

static const LsStmt *without_threads(LsRewriter *rewriter, const LsStmt *stmt) {
  if (ls_is_barrier(stmt))
    return NULL;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (!stmt || ls_thread_kind(stmt) == LS_THREAD_NONE)
    return stmt;
  return ls_loop_with_kind(rewriter->arena, stmt, LS_LOOP_SERIAL);
}

const LsStmt *ls_lower_threads_to_loops(LsLowering *lowering, const LsStmt *root) {
  if (!lowering->as_kernels && !ls_has_threads(root) && !ls_has_barrier(root))
    return root;
  Serializer self = {
      .base = {.arena = lowering->arena, .stmt = without_threads, .buffer = without_scope},
      .lowering = lowering};
  return ls_rewrite_stmt(&self.base, root);
}
