/* The plain form of a function: the same computation as sequential, scalar code. It settles what
 * blocks, views, vectors and threads mean, once, for the interpreter and the prover alike.
 *
 * A plain body holds sequences, loops, branches, lets, stores, whiles, asserts, allocations, and
 * blocks that only name their axes. Every access is to a parameter or to an allocation around
 * it, every call is to a pure function, and statements keep the ids that they had. */
#pragma once

#include "ir/core/module.h"
#include "ir/exec/array.h"

/* Why a function could not be run, or ran no further. */
typedef struct {
  LsExecError cause;
  const char *message;
  const LsStmt *stmt; /* or NULL */
} LsTrouble;

/* A statement that all threads along one axis run at once. */
typedef struct {
  const LsStmt *store;
  const LsStmt *loop;
} LsCollision;

typedef struct {
  const LsFunc *func;
  const LsTrouble *trouble; /* if set, nothing below is */
  const LsStmt *body;
  LsBuffers params;                /* one for each parameter; NULL for a scalar */
  gboolean has_meaning;            /* a tensorized block stands for its description */
  LsBuffers per_thread;            /* these have gained LS_THREAD_AXES leading axes */
  LsBuffers escaping;              /* local or shared, yet used both in a kernel and outside it */
  LS_LIST(LsCollision) collisions; /* updates of one element, which the body makes only once */
} LsPlain;

enum {
  LS_THREAD_AXES = 3
};

const LsPlain *ls_plain_new(LsArena *arena, const LsFunc *func);

/* How many of the leading indices of @buffer choose a thread's copy of it. */
int ls_plain_thread_axes(const LsPlain *plain, const LsBuffer *buffer);

typedef struct {
  int reads, writes;
} LsUses;

/* The loads and stores of @buffer in @stmt. */
LsUses ls_stmt_count_uses(const LsStmt *stmt, const LsBuffer *buffer);

/* Whether @stmt is a block with a reduce axis. It may be NULL. */
gboolean ls_stmt_is_reduction(const LsStmt *stmt);

/* Whether @loop is bound to blockIdx or threadIdx. */
gboolean ls_loop_is_on_device(const LsStmt *loop);

/* Whether the iterations of @loop may run in any order, or at once. */
gboolean ls_loop_is_concurrent(const LsStmt *loop);
