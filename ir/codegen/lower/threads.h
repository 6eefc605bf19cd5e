/* What the passes and the CUDA writer need to know about threads and their memory. */
#pragma once

#include "ir/codegen/lower/pass.h"

typedef enum {
  LS_THREAD_NONE,    /* no thread loop at all */
  LS_THREAD_BLOCK,   /* blockIdx */
  LS_THREAD_REAL,    /* threadIdx */
  LS_THREAD_VIRTUAL, /* vthread: several of them take turns on one real thread */
} LsThreadKind;

typedef enum {
  LS_MEMORY_GLOBAL,
  LS_MEMORY_SHARED, /* one for the threads of a block */
  LS_MEMORY_LOCAL,  /* one for each thread */
} LsMemory;

/* The axes of a launch, outermost first: blockIdx z, y, x, then threadIdx z, y, x. */
#define LS_N_LAUNCH_AXES 6

/* -1 unless @stmt is a loop that is bound to one of them. */
int ls_launch_axis(const LsStmt *stmt);

static inline gboolean ls_is_launch(const LsStmt *stmt) {
  return ls_launch_axis(stmt) >= 0;
}

LsThreadKind ls_thread_kind(const LsStmt *stmt);
LsMemory ls_buffer_memory(const LsBuffer *buffer);

/* The first of @loops that counts the same threads as @stmt, or NULL. */
const LsStmt *ls_find_same_threads(LsStmts loops, const LsStmt *stmt);

/* Whether the iterations of @loop are threads that see one and the same @buffer. */
gboolean ls_shares_buffer(const LsStmt *loop, const LsBuffer *buffer);

gboolean ls_has_threads(const LsStmt *stmt);

/* Whether running each thread loop from start to end might compute something else than a GPU. */
gboolean ls_threads_interact(LsArena *arena, const LsStmt *root);

const LsStmt *ls_barrier(LsArena *arena);
gboolean ls_is_barrier(const LsStmt *stmt);
gboolean ls_has_barrier(const LsStmt *stmt);
gboolean ls_is_allreduce_call(const LsStmt *stmt);

/* Moves @wrapper, a thread loop or a branch without `else`, into its own body until no barrier is
 * inside it. It fails where the barrier's surroundings depend on the thread. */
const LsStmt *ls_split_at_barriers(LsLowering *lowering, const LsStmt *wrapper);

/* Reports that the threads of a block would not pass through @around together. */
const LsStmt *ls_barrier_fail(LsLowering *lowering, const LsStmt *around);

gboolean ls_reads_local_memory(const LsExpr *e);
