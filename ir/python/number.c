/* bool, int and float. Integers are exact up to 128 bits, and too large beyond. */
#include "ir/python/private.h"

#include <math.h>

enum {
  WIDE_BITS = 128
};

LsPyValue ls_py_wide(LsPy *py, LsPyWide value) {
  if (value == (gint64)value)
    return ls_py_int((gint64)value);
  return ls_py_object(&ls_py_wide_type, ls_arena_copy(py->scratch, &value, sizeof value));
}

gboolean ls_py_is_integer(LsPyValue value) {
  return ls_py_is_int(value) || value.type == &ls_py_wide_type;
}

static gboolean is_number(LsPyValue value) {
  return ls_py_is_integer(value) || value.type == &ls_py_float_type;
}

LsPyWide ls_py_to_wide(LsPy *py, LsPyValue value) {
  return value.type == &ls_py_wide_type ? *(const LsPyWide *)value.pointer
                                        : ls_py_to_int(py, value);
}

/* The range is kept symmetric, so that negation and division cannot overflow. */
static LsPyWide checked(LsPy *py, gboolean overflowed, LsPyWide value) {
  if (overflowed || (unsigned __int128)value == (unsigned __int128)1 << (WIDE_BITS - 1))
    ls_py_fail(py, "input/too-large", "this integer is beyond the limit of %d bits", WIDE_BITS);
  return value;
}

static LsPyWide add(LsPy *py, LsPyWide a, LsPyWide b) {
  __int128 sum;
  gboolean overflowed = __builtin_add_overflow(a, b, &sum);
  return checked(py, overflowed, sum);
}

static LsPyWide multiply(LsPy *py, LsPyWide a, LsPyWide b) {
  __int128 product;
  gboolean overflowed = __builtin_mul_overflow(a, b, &product);
  return checked(py, overflowed, product);
}

static LsPyWide power(LsPy *py, LsPyWide base, LsPyWide exponent) {
  LsPyWide result = 1;
  for (; exponent > 0; exponent >>= 1) {
    if (exponent & 1)
      result = multiply(py, result, base);
    if (exponent > 1)
      base = multiply(py, base, base);
  }
  return result;
}

gboolean ls_py_order_holds(LsPyOp comparison, int order) {
  gboolean holds[] = {order == 0, order != 0, (order < 0), order <= 0, (order > 0), order >= 0};
  return holds[comparison - LS_PY_EQ];
}

static void check_divisor(LsPy *py, LsPyOp op, gboolean is_zero) {
  if (is_zero && op >= LS_PY_DIV && op <= LS_PY_MOD)
    ls_py_raise(py, "ZeroDivisionError", "division by zero");
}

static LsPyValue float_operation(LsPy *py, LsPyOp op, double a, double b) {
  if (ls_py_is_comparison(op))
    return ls_py_bool(isunordered(a, b) ? op == LS_PY_NE
                                        : ls_py_order_holds(op, (a > b) - (a < b)));
  check_divisor(py, op, b == 0);
  switch (op) {
  case LS_PY_ADD:
    return ls_py_float(a + b);
  case LS_PY_SUB:
    return ls_py_float(a - b);
  case LS_PY_MUL:
    return ls_py_float(a * b);
  case LS_PY_DIV:
    return ls_py_float(a / b);
  case LS_PY_POW:
    check_divisor(py, LS_PY_DIV, a == 0 && b < 0);
    return ls_py_float(pow(a, b));
  case LS_PY_FLOORDIV:
  case LS_PY_MOD: {
    double remainder = fmod(a, b);
    if (remainder != 0 && (remainder < 0) != (b < 0))
      remainder += b;
    return ls_py_float(op == LS_PY_MOD ? copysign(remainder, b) : round((a - remainder) / b));
  }
  default:
    return LS_PY_ABSENT;
  }
}

static LsPyWide integer_operation(LsPy *py, LsPyOp op, LsPyWide a, LsPyWide b) {
  switch (op) {
  case LS_PY_ADD:
    return add(py, a, b);
  case LS_PY_SUB:
    return add(py, a, -b);
  case LS_PY_MUL:
    return multiply(py, a, b);
  case LS_PY_FLOORDIV:
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
  case LS_PY_MOD:
    return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
  case LS_PY_POW:
    return power(py, a, b);
  case LS_PY_SHIFT_LEFT:
    return a == 0 ? 0 : multiply(py, a, power(py, 2, b));
  case LS_PY_SHIFT_RIGHT:
    return a >> (int)MIN(b, WIDE_BITS - 1);
  case LS_PY_BIT_AND:
    return checked(py, FALSE, a & b);
  case LS_PY_BIT_OR:
    return a | b;
  default:
    return checked(py, FALSE, a ^ b);
  }
}

static LsPyValue number_binary(LsPy *py, LsPyOp op, LsPyValue left, LsPyValue right) {
  if (!is_number(left) || !is_number(right) || op == LS_PY_MATMUL)
    return LS_PY_ABSENT;
  if (left.type == &ls_py_float_type || right.type == &ls_py_float_type || op == LS_PY_DIV ||
      (op == LS_PY_POW && ls_py_to_wide(py, right) < 0))
    return float_operation(py, op, ls_py_to_float(py, left), ls_py_to_float(py, right));
  LsPyWide a = ls_py_to_wide(py, left);
  LsPyWide b = ls_py_to_wide(py, right);
  if (ls_py_is_comparison(op))
    return ls_py_bool(ls_py_order_holds(op, (a > b) - (a < b)));
  check_divisor(py, op, b == 0);
  if (b < 0 && (op == LS_PY_SHIFT_LEFT || op == LS_PY_SHIFT_RIGHT))
    ls_py_raise(py, "ValueError", "negative shift count");
  LsPyValue result = ls_py_wide(py, integer_operation(py, op, a, b));
  if (op >= LS_PY_BIT_AND && left.type == &ls_py_bool_type && right.type == &ls_py_bool_type)
    result.type = &ls_py_bool_type;
  return result;
}

static LsPyValue integer_unary(LsPy *py, LsPyOp op, LsPyValue self) {
  LsPyWide value = ls_py_to_wide(py, self);
  if (op == LS_PY_INVERT)
    return ls_py_wide(py, add(py, -value, -1));
  return ls_py_wide(py, op == LS_PY_NEGATE || (op == LS_PY_ABS && value < 0) ? -value : value);
}

static LsPyValue float_unary(LsPy *py G_GNUC_UNUSED, LsPyOp op, LsPyValue self) {
  if (op == LS_PY_INVERT)
    return LS_PY_ABSENT;
  return op == LS_PY_PLUS ? self : ls_py_float(op == LS_PY_ABS ? fabs(self.real) : -self.real);
}

LsPyValue ls_py_truncate(LsPy *py, double real) {
  if (!isfinite(real))
    ls_py_raise(py, isnan(real) ? "ValueError" : "OverflowError", "`%s` is no integer",
                ls_py_repr(py, ls_py_float(real)));
  checked(py, fabs(real) >= ldexp(1, WIDE_BITS - 1), 0);
  return ls_py_wide(py, (LsPyWide)real);
}

static int prefix_base(const char *text, gsize length) {
  if (length < 3 || text[0] != '0')
    return 0;
  char letter = g_ascii_tolower(text[1]);
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
}

/* A @base of 0 goes by the prefix, as a literal does. */
LsPyValue ls_py_parse_int(LsPy *py, const char *text, gsize length, int base) {
  const char *end = text + length;
  int prefixed = prefix_base(text, length);
  gboolean is_decimal_literal = base == 0 && !prefixed;
  if (prefixed && (base == 0 || base == prefixed))
    text += 2;
  if (base == 0)
    base = prefixed ? prefixed : 10;
  LsPyWide value = 0;
  for (const char *at = text; at < end; at++) {
    if (*at == '_' && at + 1 < end && at[1] != '_')
      continue;
    int digit = g_ascii_isalpha(*at) ? g_ascii_tolower(*at) - 'a' + 10 : *at - '0';
    if (!g_ascii_isalnum(*at) || digit >= base)
      return LS_PY_ABSENT;
    value = value < G_MAXINT64 ? value * base + digit : add(py, multiply(py, value, base), digit);
  }
  if (length == 0 || (is_decimal_literal && *text == '0' && value != 0))
    return LS_PY_ABSENT;
  return ls_py_wide(py, value);
}

const char *ls_py_digits(LsPy *py, LsPyWide value, int base) {
  char digits[WIDE_BITS + 1] = {0};
  char *first = digits + WIDE_BITS;
  do {
    *--first = "0123456789abcdef"[ABS((int)(value % base))];
    value /= base;
  } while (value != 0);
  return ls_strdup(py->scratch, first);
}

static const char *integer_repr(LsPy *py, LsPyValue self) {
  if (self.type == &ls_py_bool_type)
    return self.integer ? "True" : "False";
  LsPyWide value = ls_py_to_wide(py, self);
  const char *digits = ls_py_digits(py, value, 10);
  return value < 0 ? ls_format(py->scratch, "-%s", digits) : digits;
}

/* The shortest digits that read back as the same number. */
static const char *float_repr(LsPy *py, LsPyValue self) {
  if (!isfinite(self.real))
    return isnan(self.real) ? "nan" : self.real > 0 ? "inf" : "-inf";
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  char format[16];
  int decimals = -1;
  do {
    g_snprintf(format, sizeof format, "%%.%de", ++decimals);
    g_ascii_formatd(text, sizeof text, format, self.real);
  } while (g_ascii_strtod(text, NULL) != self.real);
  int exponent = (int)g_ascii_strtoll(strchr(text, 'e') + 1, NULL, 10);
  if (exponent >= -4 && exponent < 16) {
    g_snprintf(format, sizeof format, "%%.%df", MAX(decimals - exponent, 1));
    g_ascii_formatd(text, sizeof text, format, self.real);
  }
  return ls_strdup(py->scratch, text);
}

static char *stripped(LsPy *py, LsPyValue str) {
  return g_strstrip((char *)ls_strdup(py->scratch, str.str->text));
}

static LsPyValue int_construct(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue value, base;
  ls_py_bind(call, "x? base?", &value, &base);
  value = value.type ? ls_py_operand(py, value) : ls_py_int(0);
  if (value.type == &ls_py_float_type)
    return ls_py_truncate(py, value.real);
  if (value.type != &ls_py_str_type)
    return ls_py_wide(py, ls_py_to_wide(py, value));
  const char *text = stripped(py, value);
  const char *digits = text + (*text == '-' || *text == '+');
  gint64 radix = base.type ? ls_py_to_int(py, base) : 10;
  LsPyValue result =
      radix >= 0 && radix <= 36 ? ls_py_parse_int(py, digits, strlen(digits), radix) : LS_PY_ABSENT;
  if (!result.type)
    ls_py_raise(py, "ValueError", "%s is not an integer", ls_py_repr(py, value));
  return *text == '-' ? integer_unary(py, LS_PY_NEGATE, result) : result;
}

static LsPyValue float_construct(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "x?", &value);
  if (value.type != &ls_py_str_type)
    return ls_py_float(value.type ? ls_py_to_float(call->py, value) : 0);
  const char *text = stripped(call->py, value);
  char *end;
  double real = g_ascii_strtod(text, &end);
  if (end == text || *end)
    ls_py_raise(call->py, "ValueError", "%s is not a number", ls_py_repr(call->py, value));
  return ls_py_float(real);
}

static LsPyValue bool_construct(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "x?", &value);
  return ls_py_bool(value.type && ls_py_truth(call->py, value));
}

static gboolean float_truth(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return self.real != 0;
}

static LsPyValue int_bit_length(LsPyCall *call) {
  LsPyWide value = ls_py_to_wide(call->py, call->self);
  return ls_py_int(value == 0 ? 0 : (gint64)strlen(ls_py_digits(call->py, value, 2)));
}

static LsPyValue float_is_integer(LsPyCall *call) {
  return ls_py_bool(isfinite(call->self.real) && call->self.real == floor(call->self.real));
}

static const LsPyNative int_methods[] = {LS_PY_PURE("bit_length", int_bit_length, 0), {0}};
static const LsPyNative float_methods[] = {LS_PY_PURE("is_integer", float_is_integer, 0), {0}};

#define INTEGER_TYPE(type_name, constructor)                                                       \
  {                                                                                                \
    .name = (type_name), .methods = int_methods, .construct = (constructor),                       \
    .constructs_purely = TRUE, .binary = number_binary, .unary = integer_unary,                    \
    .repr = integer_repr,                                                                          \
  }

const LsPyType ls_py_bool_type = INTEGER_TYPE("bool", bool_construct);
const LsPyType ls_py_int_type = INTEGER_TYPE("int", int_construct);
const LsPyType ls_py_wide_type = INTEGER_TYPE("int", int_construct);

const LsPyType ls_py_float_type = {
    .name = "float",
    .methods = float_methods,
    .construct = float_construct,
    .constructs_purely = TRUE,
    .binary = number_binary,
    .unary = float_unary,
    .truth = float_truth,
    .repr = float_repr,
};
