/* Tensor Expressions: operations that say what each element of a tensor is, and nothing of loops.
 *
 * A tensor is a buffer of its full shape. A body reads other tensors by loading from their buffers,
 * and a catalogue leads back from a buffer to the operation that makes it. */
#pragma once

#include "ir/core/diag.h"
#include "ir/core/stmt.h"

/* TVM's IterVar: an axis of an operation, a part of one, or a GPU thread index. */
typedef struct {
  LsId id;            /* also the id of its loop */
  LsId body_id;       /* of the block that holds the buffers attached at that loop */
  LsAxisKind kind;    /* spatial or reduce */
  LsRange range;      /* as declared; `{0}` for an axis that a split or fuse made */
  const char *thread; /* "threadIdx.x" and the like, for a thread axis */
  const LsVar *var;   /* stands for it in bodies */
  const LsVar *loop_var, *block_var;
} LsTeAxis;
typedef LS_LIST(const LsTeAxis *) LsTeAxes;

typedef struct LsTeOp LsTeOp;
typedef LS_LIST(const LsTeOp *) LsTeOps;

struct LsTeOp {
  const char *name, *tag;
  LsAnnotations attrs;
  LsBuffers layout_free; /* inputs whose layout a tuner may choose */
  LsSpan span;
  LsTeAxes axes, reduce_axes;
  LsExprs bodies; /* one for each output; none for a placeholder */
  LsBuffers outputs;
};

/* Every operation and declared axis of one script. */
typedef struct LsTeCatalogue LsTeCatalogue;

LsTeCatalogue *ls_te_catalogue_new(LsArena *arena);
LsArena *ls_te_catalogue_arena(const LsTeCatalogue *catalogue);

/* NULL for a buffer that is no tensor, or a variable that is no axis. */
const LsTeOp *ls_te_producer(const LsTeCatalogue *catalogue, const LsBuffer *tensor);
const LsTeAxis *ls_te_axis_of_var(const LsTeCatalogue *catalogue, const LsVar *var);

const LsTeAxis *ls_te_axis(LsTeCatalogue *catalogue, const char *name, LsAxisKind kind,
                           LsRange range);
const LsTeAxis *ls_te_derived_axis(LsArena *arena, const char *name, LsAxisKind kind, LsType type);
const LsTeAxis *ls_te_thread_axis(LsTeCatalogue *catalogue, const char *name, const char *thread);

/* A spatial axis for each dimension of @shape, named @prefix and a number. */
LsTeAxes ls_te_axes_over(LsTeCatalogue *catalogue, LsExprs shape, const char *prefix);
LsExprs ls_te_axis_vars(LsArena *arena, LsTeAxes axes);

const LsBuffer *ls_te_placeholder(LsTeCatalogue *catalogue, const char *name, LsExprs shape,
                                  LsType type, LsSpan span);

/* An operation with the name, tag, attributes, span, axes and bodies of @fields. Its reduce axes
 * come from the bodies. Outputs that @fields lacks are made, and entered in the catalogue. */
const LsTeOp *ls_te_compute(LsTeCatalogue *catalogue, LsTeOp fields);

/* Why TVM would refuse @op, or NULL. */
LsDiag *ls_te_check_compute(const LsTeCatalogue *catalogue, const LsTeOp *op);

static inline gboolean ls_te_is_placeholder(const LsTeOp *op) {
  return op->bodies.len == 0;
}

/* Its axes, and then its reduce axes. */
LsTeAxes ls_te_all_axes(LsArena *arena, const LsTeOp *op);

/* The tensors that @bodies read, in order of first use. */
LsBuffers ls_te_inputs(LsArena *arena, LsExprs bodies);

/* The computes that no other reads, in the order of their making. */
LsTeOps ls_te_unread_ops(const LsTeCatalogue *catalogue);

/* @roots and all that they read, producers first. */
LsTeOps ls_te_ops_behind(const LsTeCatalogue *catalogue, LsTeOps roots);
