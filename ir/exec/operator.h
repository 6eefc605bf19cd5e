/* What the IR's operators and pure intrinsics compute. Float results are not yet rounded. */
#pragma once

#include "ir/core/expr.h"
#include "ir/exec/value.h"

/* @type is that of the operands. An integer divisor must not be 0. */
LsValue ls_operator_apply(LsExprKind kind, LsType type, LsValue a, LsValue b);

/* A function of one or two scalars that has no effects. One of the pointers is set. */
typedef struct {
  const char *name;
  double (*unary)(double);
  double (*binary)(double, double);
  LsValue (*general)(LsType result, LsType operand, LsValue a, LsValue b);
  int n_args; /* of a general one */
} LsFunction;

/* NULL unless @call is to a known pure function, with operands that it takes. */
const LsFunction *ls_function_find(const LsExpr *call);
LsValue ls_function_apply(const LsFunction *function, const LsExpr *call, LsValue a, LsValue b);

/* What memory holds before it is written: NaN, or an unlikely integer. */
LsValue ls_poison(LsType type);
