#include "ir/compile/input/asc-operators.h"

#include "ir/core/fold.h"
#include "ir/te/reducer.h"

typedef struct {
  const char *type;
  LsExprKind kind;
} Operation;

static const Operation binaries[] = {
    {"Add", LS_EXPR_ADD},
    {"Sub", LS_EXPR_SUB},
    {"Mul", LS_EXPR_MUL},
    {"Div", LS_EXPR_DIV},
    {"TrueDiv", LS_EXPR_DIV},
    {"FloorDiv", LS_EXPR_FLOORDIV},
    {"Maximum", LS_EXPR_MAX},
    {"Minimum", LS_EXPR_MIN},
    {"Eq", LS_EXPR_EQ},
    {"Ne", LS_EXPR_NE},
    {"Lt", LS_EXPR_LT},
    {"Le", LS_EXPR_LE},
    {"Gt", LS_EXPR_GT},
    {"Ge", LS_EXPR_GE},
    {"LogicalAnd", LS_EXPR_AND},
    {"LogicalOr", LS_EXPR_OR},
    {0},
};

static const Operation reductions[] = {
    {"Sum", LS_EXPR_ADD}, {"Mean", LS_EXPR_ADD}, {"Prod", LS_EXPR_MUL}, {"Max", LS_EXPR_MAX},
    {"Min", LS_EXPR_MIN}, {"Any", LS_EXPR_MAX},  {"All", LS_EXPR_MIN},  {0},
};

static const char *const functions[][2] = {
    {"Exp", "exp"},         {"Ln", "log"},      {"Sqrt", "sqrt"}, {"Rsqrt", "rsqrt"},
    {"Sigmoid", "sigmoid"}, {"Tanh", "tanh"},   {"Erf", "erf"},   {"Sin", "sin"},
    {"Cos", "cos"},         {"Floor", "floor"}, {"Ceil", "ceil"},
};

static const char *const copies[] = {"Broadcast", "Transpose", "Cast", "Ub2ub", "Identity", NULL};

static const Operation *find(const Operation *table, const char *type) {
  while (table->type && !g_str_equal(table->type, type))
    table++;
  return table->type ? table : NULL;
}

/* Masks are often held as bytes. */
static const LsExpr *truth_of(LsArena *arena, const LsExpr *e) {
  return e->type.kind == LS_TYPE_BOOL
             ? e
             : ls_binary(arena, LS_EXPR_NE, e, ls_number(arena, e->type, 0));
}

static const LsExpr *unary(LsArena *arena, const char *type, const LsExpr *x) {
  const LsExpr *zero = ls_number(arena, x->type, 0);
  LsExprs args = LS_LIST_OF(LsExprs, x);
  if (g_strv_contains(copies, type))
    return x;
  if (g_str_equal(type, "LogicalNot"))
    return ls_not(arena, truth_of(arena, x));
  if (g_str_equal(type, "Relu"))
    return ls_max(arena, x, zero);
  if (g_str_equal(type, "Neg"))
    return ls_mul(arena, x, ls_number(arena, x->type, -1));
  if (g_str_equal(type, "Square"))
    return ls_mul(arena, x, x);
  if (g_str_equal(type, "Abs"))
    return ls_call(arena, x->type, ls_type_is_float(x->type) ? "fabs" : "abs", args);
  if (!ls_type_is_float(x->type))
    return NULL;
  if (g_str_equal(type, "Reciprocal"))
    return ls_binary(arena, LS_EXPR_DIV, ls_number(arena, x->type, 1), x);
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
    if (g_str_equal(type, functions[i][0]))
      return ls_call(arena, x->type, functions[i][1], args);
  return NULL;
}

static const LsExpr *binary(LsArena *arena, const char *type, const LsExpr *a, const LsExpr *b) {
  if (g_str_equal(type, "Pow") && ls_type_is_float(a->type))
    return ls_call(arena, a->type, "pow", LS_LIST_OF(LsExprs, a, ls_cast(arena, a->type, b)));
  const Operation *operation = find(binaries, type);
  if (operation && operation->kind >= LS_EXPR_AND)
    return ls_binary(arena, operation->kind, truth_of(arena, a), truth_of(arena, b));
  return operation ? ls_binary(arena, operation->kind, a, b) : NULL;
}

const LsExpr *ls_asc_elementwise(LsArena *arena, const char *type, LsType result,
                                 LsExprs operands) {
  const LsExpr *const *x = operands.items, *value = NULL;
  if (operands.len == 1)
    value = unary(arena, type, x[0]);
  else if (operands.len == 2)
    value = binary(arena, type, x[0], x[1]);
  else if (operands.len == 3 && (g_str_equal(type, "Where") || g_str_equal(type, "Select")))
    value = ls_choose(arena, LS_EXPR_SELECT, truth_of(arena, x[0]), ls_cast(arena, result, x[1]),
                      ls_cast(arena, result, x[2]));
  return value ? ls_cast(arena, result, value) : NULL;
}

gboolean ls_asc_reducer(LsArena *arena, const char *type, LsType result, LsAscReducer *reducer) {
  const Operation *operation = find(reductions, type);
  if (!operation)
    return FALSE;
  LsExprKind kind = operation->kind;
  gboolean is_logical = g_str_equal(type, "Any") || g_str_equal(type, "All");
  const LsExpr *identity =
      is_logical || kind == LS_EXPR_ADD || kind == LS_EXPR_MUL
          ? ls_number(arena, result, kind == LS_EXPR_MUL || kind == LS_EXPR_MIN)
          : ls_extreme_value(arena, result, kind == LS_EXPR_MIN);
  *reducer = (LsAscReducer){kind, identity, g_str_equal(type, "Mean")};
  return TRUE;
}
