/* The operators of TVM's `topi`, built from the stages that TVM builds and named as it names them,
 * so that a schedule written for them finds what it expects. Callers check ranks and axes. */
#pragma once

#include "ir/te/tensor.h"

typedef struct {
  LsArena *arena;
  LsTeCatalogue *catalogue;
  LsSpan span;
} LsTopi;

/* A compute with one output, which it returns. */
const LsBuffer *ls_topi_stage(const LsTopi *topi, const char *name, const char *tag, LsTeAxes axes,
                              const LsExpr *body);

/* Widens @shape to hold @other as well, by NumPy's rule. FALSE if they do not fit together. */
gboolean ls_topi_broadcast_shape(LsArena *arena, LsExprs *shape, LsExprs other);

/* The element of @tensor at @axes, which run over a shape that it broadcasts to. */
const LsExpr *ls_topi_broadcast_load(LsArena *arena, const LsBuffer *tensor, LsTeAxes axes);

/* Bit i of @dimensions says that dimension i is reduced. */
const LsBuffer *ls_topi_reduce(const LsTopi *topi, const LsBuffer *data, LsExprKind combine,
                               guint64 dimensions, gboolean keep_dimensions);

typedef struct {
  guint64 dimensions;
  gboolean keep_dimensions;
  gboolean greatest;   /* argmax, not argmin */
  gboolean last_index; /* of equal values */
} LsArgReduce;
const LsBuffer *ls_topi_arg_reduce(const LsTopi *topi, const LsBuffer *data, LsArgReduce how);

/* Both operands have one rank: 2, or 3 with a batch in front. */
typedef struct {
  const char *name, *tag;
  const char *axis_names[3]; /* batch, row, column */
  gboolean transpose_a, transpose_b;
  gboolean b_is_weight; /* so its layout is free */
  LsType type;          /* of the products and their sum */
} LsMatmul;

/* NULL if the extents that are summed over, or those of the batch, differ. */
const LsBuffer *ls_topi_matmul(const LsTopi *topi, const LsBuffer *a, const LsBuffer *b,
                               LsMatmul how);

const LsBuffer *ls_topi_softmax(const LsTopi *topi, const LsBuffer *data, int dimension);
const LsBuffer *ls_topi_log_softmax(const LsTopi *topi, const LsBuffer *data, int dimension);
const LsBuffer *ls_topi_pad(const LsTopi *topi, const LsBuffer *data, LsExprs before, LsExprs after,
                            const LsExpr *value, const char *name);

/* Dimension i of the result is dimension order[i] of @data. */
const LsBuffer *ls_topi_transpose(const LsTopi *topi, const LsBuffer *data, LsIntegers order);
const LsBuffer *ls_topi_reshape(const LsTopi *topi, const LsBuffer *data, LsExprs shape);
const LsBuffer *ls_topi_expand_dims(const LsTopi *topi, const LsBuffer *data, int dimension,
                                    int count);
