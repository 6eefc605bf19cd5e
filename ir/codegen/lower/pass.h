/* The lowering passes, and what they share. A pass takes a function's root block and returns it,
 * changed or not. Once it has called ls_lowering_fail(), its result is thrown away. */
#pragma once

#include "ir/arith/known.h"
#include "ir/codegen/codegen.h"

typedef struct {
  LsArena *arena;
  const LsFunc *source; /* before any pass */
  LsTarget target;
  int vector_bytes;
  gboolean as_kernels;
  LsKnown known; /* what holds throughout the function */
  LsLinks links; /* of the pass that is running */
  LsDiags diagnostics;
  gboolean failed;
} LsLowering;

const LsStmt *ls_lower_lanes(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_threads_to_loops(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_allreduce(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_allreduce_calls(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_init(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_blocks(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_views(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_kernels(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_place(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_shrink(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_barriers(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_virtual_threads(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_threads_in_turn(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_flatten(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_unroll(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_vectorize(LsLowering *lowering, const LsStmt *root);
const LsStmt *ls_lower_peel(LsLowering *lowering, const LsStmt *root);

/* Only the first failure is kept. Returns @at, for a rewriter to hand back. */
const LsStmt *ls_lowering_fail(LsLowering *lowering, const char *code, const LsStmt *at,
                               const char *format, ...) G_GNUC_PRINTF(4, 5);
void ls_lowering_warn(LsLowering *lowering, const char *code, const LsStmt *at, const char *format,
                      ...) G_GNUC_PRINTF(4, 5);

/* Records that @stmt comes from the node @origin, and returns it. */
const LsStmt *ls_lowering_link(LsLowering *lowering, LsId origin, const LsStmt *stmt);

/* A clone of @stmt whose statements are linked to their originals. */
const LsStmt *ls_lowering_copy(LsLowering *lowering, const LsStmt *stmt);

/* Simplifies @stmt, and drops unit loops and branches that are decided. NULL if nothing is left. */
const LsStmt *ls_tidy(LsKnown known, const LsStmt *stmt);

/* A deeper value is never written out at each use of its variable: a chain of such would double
 * in size at every link. */
#define LS_MAX_INLINED_DEPTH 12

/* The annotation that asks for the small loops at and below a loop to be unrolled. */
#define LS_AUTO_UNROLL "pragma_auto_unroll_max_step"

const LsStmt *ls_allocate(LsArena *arena, const LsBuffer *buffer, const LsStmt *body);
const LsStmt *ls_loop_with_kind(LsArena *arena, const LsStmt *loop, LsLoopKind kind);
const LsStmt *ls_stmt_with_var(LsArena *arena, const LsStmt *stmt, const LsVar *var,
                               const LsExpr *value);
const LsExpr *ls_expr_with_var(LsArena *arena, const LsExpr *e, const LsVar *var,
                               const LsExpr *value);

/* Variables for the indices of @buffer, with which to write an index map. */
LsExprs ls_index_vars(LsArena *arena, const LsBuffer *buffer);

/* @stmt with `old[i...]` turned into `replacement[map(i...)]`, and @old's allocation into
 * @replacement's. The map may use variables that are defined around the accesses. */
const LsStmt *ls_remap_buffer(LsArena *arena, const LsStmt *stmt, const LsBuffer *old,
                              const LsBuffer *replacement, LsIndexMap map);

/* @allocation with one more leading axis, so that each iteration of @loop has its own elements. */
const LsStmt *ls_widen_allocation(LsArena *arena, const LsStmt *allocation, const LsLoop *loop);

/* The buffer's own strides, or those of C order. */
LsExprs ls_buffer_strides(LsArena *arena, const LsBuffer *buffer);

/* The position of an element from the start of the buffer's storage. */
const LsExpr *ls_buffer_position(LsArena *arena, const LsBuffer *buffer, LsExprs indices);
