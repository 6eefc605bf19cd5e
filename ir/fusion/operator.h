/* The operators of a function: each statement of its root, with what it does and what it needs. */
#pragma once

#include "ir/core/module.h"

typedef enum {
  LS_OPERATOR_ELEMENTWISE,
  LS_OPERATOR_BROADCAST,
  LS_OPERATOR_TRANSPOSE,
  LS_OPERATOR_REINDEX, /* computes where it reads: a reshape, slice, pad, gather or stencil */
  LS_OPERATOR_REDUCTION,
  LS_OPERATOR_CONTRACTION, /* a matrix product or a convolution: tiled, but never fused */
  LS_OPERATOR_OPAQUE,      /* left as it is written */
} LsOperatorKind;

/* A block annotation that gives the operator's type, where the block's body does not show it. */
#define LS_OPERATOR_TYPE_KEY "operator_type"

typedef struct LsOperator LsOperator;
typedef LS_LIST(const LsOperator *) LsOperators;

struct LsOperator {
  int index;              /* in program order */
  const char *name;       /* its block's, with a number added if an earlier block has it too */
  const char *given_name; /* the same without the number */
  const char *type;       /* its outermost operation: "Add", "Exp", "Sum", "Transpose" */
  LsOperatorKind kind;
  const char *obstacle; /* why a contraction or an opaque operator cannot fuse; else NULL */
  LsId id;              /* of its first block, or else of @nest */
  const LsStmt *nest;

  /* Unless it is opaque: the one block in @nest, and the loop of each of its axes. An axis of
   * extent 1 may have none. The block stores each element of its buffers, by plain axes. */
  const LsStmt *block;
  LsStmts loops;

  LsBuffers reads, writes;  /* a reduction does not read its own output */
  LsOperators predecessors; /* those that must run first, directly */
  LsOperators consumers;    /* those that read what it writes */
  gboolean writes_result;   /* one of the function's parameters */
};

/* A function whose root is a sequence of operators with unique names. */
typedef struct {
  const LsFunc *func;
  LsOperators operators;
} LsOperatorList;

LsOperatorList ls_operators_of(LsArena *arena, const LsFunc *func);

/* Whether what @op writes must outlive a kernel of the operators in @kernel. */
gboolean ls_operator_is_output(const LsOperator *op, LsOperators kernel);

LsStrings ls_operator_names(LsArena *arena, LsOperators operators);
const char *ls_operator_kind_name(LsOperatorKind kind);

/* The position of the axis whose variable is @e, or -1. */
int ls_axes_find(LsAxes axes, const LsExpr *e);

static inline gboolean ls_axis_is_unit(LsAxis axis) {
  return ls_expr_is_int(axis.range.extent, 1);
}
