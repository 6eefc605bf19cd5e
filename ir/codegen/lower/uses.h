/* The loads and stores of a statement, each with the loops and conditions around it. */
#pragma once

#include "ir/arith/interval.h"

typedef struct {
  const LsStmt *stmt; /* the one that holds the access */
  const LsBuffer *buffer;
  LsExprs indices;
  gboolean is_write;
  LsStmts loops;      /* outermost first */
  LsExprs conditions; /* the terms of the branches taken */
  LsExprs lets;       /* the variables that are bound to values */
} LsBufferUse;
typedef LS_LIST(LsBufferUse) LsBufferUses;

/* In program order. @buffer may be NULL for all buffers. */
LsBufferUses ls_uses(LsArena *arena, const LsStmt *stmt, const LsBuffer *buffer);

/* Those in @stmt's own expressions, and not in the statements inside it. */
LsBufferUses ls_own_uses(LsArena *arena, const LsStmt *stmt);

/* The loops that all of @uses stand in, of which there must be one. */
LsStmts ls_common_loops(LsBufferUses uses);

/* The values that index @axis of @use takes as @loops run; unbounded if it depends on data. */
LsInterval ls_use_interval(LsKnown known, const LsBufferUse *use, int axis, LsStmts loops);

/* Whether @stmt reaches @buffer's storage other than by indexing @buffer. */
gboolean ls_buffer_escapes(const LsStmt *stmt, const LsBuffer *buffer);
