#include "ir/exec/operator.h"

#include "ir/core/integer.h"

#include <math.h>

static LsValue integer(gint64 value) {
  return (LsValue){.integer = value};
}

static LsValue real(double value) {
  return (LsValue){.real = value};
}

/* All three are false where an operand is NaN. */
static LsValue compare(LsExprKind kind, gboolean less, gboolean equal, gboolean greater) {
  switch (kind) {
  case LS_EXPR_EQ:
    return integer(equal);
  case LS_EXPR_NE:
    return integer(!equal);
  case LS_EXPR_LT:
    return integer(less);
  case LS_EXPR_LE:
    return integer(less || equal);
  case LS_EXPR_GT:
    return integer(greater);
  default:
    return integer(greater || equal);
  }
}

static LsValue apply_to_reals(LsExprKind kind, double a, double b) {
  switch (kind) {
  case LS_EXPR_ADD:
    return real(a + b);
  case LS_EXPR_SUB:
    return real(a - b);
  case LS_EXPR_MUL:
    return real(a * b);
  case LS_EXPR_DIV:
    return real(a / b);
  case LS_EXPR_MOD:
    return real(fmod(a, b));
  case LS_EXPR_FLOORDIV:
    return real(floor(a / b));
  case LS_EXPR_FLOORMOD:
    return real(a - floor(a / b) * b);
  case LS_EXPR_MIN:
    return real(a < b ? a : b);
  case LS_EXPR_MAX:
    return real(a > b ? a : b);
  default:
    return compare(kind, isless(a, b), a == b, isgreater(a, b));
  }
}

static gint64 divide(LsExprKind kind, LsType type, gint64 a, gint64 b) {
  gboolean wants_quotient = kind == LS_EXPR_DIV || kind == LS_EXPR_FLOORDIV;
  if (type.kind == LS_TYPE_UINT)
    return (gint64)(wants_quotient ? (guint64)a / b : (guint64)a % b);
  if (kind == LS_EXPR_FLOORDIV || kind == LS_EXPR_FLOORMOD || b == -1)
    return wants_quotient ? ls_floor_div(a, b) : ls_floor_mod(a, b);
  return wants_quotient ? a / b : a % b;
}

static gint64 apply_to_integers(LsExprKind kind, LsType type, gint64 a, gint64 b) {
  gboolean less = type.kind == LS_TYPE_UINT ? (guint64)a < (guint64)b : a < b;
  switch (kind) {
  case LS_EXPR_ADD:
    return ls_type_wrap(type, (gint64)((guint64)a + b));
  case LS_EXPR_SUB:
    return ls_type_wrap(type, (gint64)((guint64)a - b));
  case LS_EXPR_MUL:
    return ls_type_wrap(type, (gint64)((guint64)a * b));
  case LS_EXPR_DIV:
  case LS_EXPR_MOD:
  case LS_EXPR_FLOORDIV:
  case LS_EXPR_FLOORMOD:
    return ls_type_wrap(type, divide(kind, type, a, b));
  case LS_EXPR_MIN:
    return less ? a : b;
  case LS_EXPR_MAX:
    return less ? b : a;
  case LS_EXPR_AND:
    return a && b;
  case LS_EXPR_OR:
    return a || b;
  default:
    return compare(kind, less, a == b, !less && a != b).integer;
  }
}

LsValue ls_operator_apply(LsExprKind kind, LsType type, LsValue a, LsValue b) {
  if (ls_type_is_float(type))
    return apply_to_reals(kind, a.real, b.real);
  return integer(apply_to_integers(kind, type, a.integer, b.integer));
}

static double reciprocal_sqrt(double x) {
  return 1 / sqrt(x);
}

static double sigmoid(double x) {
  return 1 / (1 + exp(-x));
}

static double power_of_ten(double x) {
  return pow(10, x);
}

/* Defines a general function, whose @value may use `result`, `operand`, `a` and `b`. */
#define GENERAL(name, value)                                                                       \
  static LsValue name(G_GNUC_UNUSED LsType result, G_GNUC_UNUSED LsType operand,                   \
                      G_GNUC_UNUSED LsValue a, G_GNUC_UNUSED LsValue b) {                          \
    return (value);                                                                                \
  }

static guint64 bits_of(LsType type, LsValue value) {
  return ls_value_to_bits(type, value) & G_MAXUINT64 >> (64 - MAX(type.bits, 1));
}

static gint64 shifted_right(LsType type, gint64 value, int amount) {
  return type.kind == LS_TYPE_UINT ? (gint64)((guint64)value >> amount) : value >> amount;
}

GENERAL(bitwise_and, integer(a.integer &b.integer))
GENERAL(bitwise_or, integer(a.integer | b.integer))
GENERAL(bitwise_xor, integer(a.integer ^ b.integer))
GENERAL(bitwise_not, integer(operand.kind == LS_TYPE_BOOL ? !a.integer : ~a.integer))
GENERAL(shift_left, integer((guint64)a.integer << (b.integer & 63)))
GENERAL(shift_right, integer(shifted_right(operand, a.integer, b.integer & 63)))
GENERAL(count_ones, integer(__builtin_popcountll(bits_of(operand, a))))
GENERAL(leading_zeros, integer(operand.bits - (a.integer ? g_bit_storage(bits_of(operand, a)) : 0)))
GENERAL(reinterpret, ls_value_from_bits(result, bits_of(operand, a)))
GENERAL(is_nan, integer(ls_type_is_float(operand) && isnan(a.real)))
GENERAL(is_infinite, integer(ls_type_is_float(operand) && isinf(a.real)))
GENERAL(is_finite, integer(!ls_type_is_float(operand) || isfinite(a.real)))
GENERAL(undefined, ls_poison(result))

static LsValue absolute(G_GNUC_UNUSED LsType result, LsType operand, LsValue a,
                        G_GNUC_UNUSED LsValue b) {
  if (ls_type_is_float(operand))
    return real(fabs(a.real));
  return operand.kind == LS_TYPE_INT && a.integer < 0 ? integer(0 - (guint64)a.integer) : a;
}

static const LsFunction functions[] = {
    {"exp", .unary = exp},
    {"exp2", .unary = exp2},
    {"exp10", .unary = power_of_ten},
    {"log", .unary = log},
    {"log2", .unary = log2},
    {"log10", .unary = log10},
    {"log1p", .unary = log1p},
    {"sqrt", .unary = sqrt},
    {"rsqrt", .unary = reciprocal_sqrt},
    {"sigmoid", .unary = sigmoid},
    {"erf", .unary = erf},
    {"sin", .unary = sin},
    {"cos", .unary = cos},
    {"tan", .unary = tan},
    {"asin", .unary = asin},
    {"acos", .unary = acos},
    {"atan", .unary = atan},
    {"sinh", .unary = sinh},
    {"cosh", .unary = cosh},
    {"tanh", .unary = tanh},
    {"asinh", .unary = asinh},
    {"acosh", .unary = acosh},
    {"atanh", .unary = atanh},
    {"floor", .unary = floor},
    {"ceil", .unary = ceil},
    {"trunc", .unary = trunc},
    {"round", .unary = round},
    {"nearbyint", .unary = nearbyint},
    {"pow", .binary = pow},
    {"fmod", .binary = fmod},
    {"atan2", .binary = atan2},
    {"hypot", .binary = hypot},
    {"copysign", .binary = copysign},
    {"fabs", .general = absolute, 1},
    {"abs", .general = absolute, 1},
    {"bitwise_and", .general = bitwise_and, 2},
    {"bitwise_or", .general = bitwise_or, 2},
    {"bitwise_xor", .general = bitwise_xor, 2},
    {"bitwise_not", .general = bitwise_not, 1},
    {"shift_left", .general = shift_left, 2},
    {"shift_right", .general = shift_right, 2},
    {"popcount", .general = count_ones, 1},
    {"clz", .general = leading_zeros, 1},
    {"reinterpret", .general = reinterpret, 1},
    {"isnan", .general = is_nan, 1},
    {"isinf", .general = is_infinite, 1},
    {"isfinite", .general = is_finite, 1},
    {"undef", .general = undefined, 0},
};

static gboolean takes(const LsFunction *function, const LsExpr *call) {
  if (function->general)
    return call->args.len == function->n_args;
  LS_EACH (arg, call->args)
    if (!ls_type_is_float(arg->type))
      return FALSE;
  return ls_type_is_float(call->type) && call->args.len == (function->unary ? 1 : 2);
}

const LsFunction *ls_function_find(const LsExpr *call) {
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
    if (g_str_equal(functions[i].name, call->name))
      return takes(&functions[i], call) ? &functions[i] : NULL;
  return NULL;
}

LsValue ls_function_apply(const LsFunction *function, const LsExpr *call, LsValue a, LsValue b) {
  if (!function->general)
    return real(function->unary ? function->unary(a.real) : function->binary(a.real, b.real));
  LsValue value = function->general(call->type, call->a ? call->a->type : call->type, a, b);
  return ls_type_is_float(call->type) ? value : integer(ls_type_wrap(call->type, value.integer));
}

LsValue ls_poison(LsType type) {
  return ls_type_is_float(type) ? real(NAN) : integer(ls_type_wrap(type, 0x5a5a5a5a5a5a5a5a));
}
