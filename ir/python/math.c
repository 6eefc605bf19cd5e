/* The modules `math` and `operator`. */
#include "ir/python/private.h"

#include <math.h>

static double only_real(const LsPyCall *call) {
  LsPyValue x;
  ls_py_bind(call, "x", &x);
  return ls_py_to_float(call->py, x);
}

static const struct {
  const char *name;
  double (*function)(double x);
} real_functions[] = {
    {"sqrt", sqrt}, {"exp", exp},   {"log2", log2}, {"log10", log10}, {"sin", sin},   {"cos", cos},
    {"tan", tan},   {"tanh", tanh}, {"atan", atan}, {"erf", erf},     {"fabs", fabs},
};

static LsPyValue checked_result(const LsPyCall *call, double x, double result) {
  if (isfinite(x) && !isfinite(result))
    ls_py_raise(call->py, x > 0 ? "OverflowError" : "ValueError",
                "`%s` is not defined for this number", call->name);
  return ls_py_float(result);
}

static LsPyValue call_real_function(LsPyCall *call) {
  double x = only_real(call);
  return checked_result(call, x, real_functions[call->tag].function(x));
}

static LsPyValue call_log(LsPyCall *call) {
  LsPyValue value, base;
  ls_py_bind(call, "x base?", &value, &base);
  double x = ls_py_to_float(call->py, value);
  return checked_result(call, x, log(x) / (base.type ? log(ls_py_to_float(call->py, base)) : 1));
}

static LsPyValue call_pow(LsPyCall *call) {
  LsPyValue x, y;
  ls_py_bind(call, "x y", &x, &y);
  return ls_py_binary(call->py, LS_PY_POW, ls_py_float(ls_py_to_float(call->py, x)), y);
}

/* The tag is the direction. */
static LsPyValue call_round(LsPyCall *call) {
  double x = only_real(call);
  LsPyValue given = ls_py_argument(call, 0, "x")->value;
  if (given.type == &ls_py_int_type)
    return given;
  return ls_py_truncate(call->py, call->tag > 0 ? ceil(x) : call->tag < 0 ? floor(x) : x);
}

enum {
  TEST_NAN,
  TEST_INFINITE,
  TEST_FINITE,
};

static LsPyValue call_classify(LsPyCall *call) {
  double x = only_real(call);
  return ls_py_bool(call->tag == TEST_NAN        ? isnan(x)
                    : call->tag == TEST_INFINITE ? isinf(x)
                                                 : isfinite(x));
}

/* `gcd`, or `lcm` if the tag is set. */
static LsPyValue call_gcd(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue result = ls_py_int(call->tag);
  LS_EACH (argument, call->positional) {
    LsPyWide next = ls_py_to_wide(py, argument.value);
    LsPyWide divisor = ls_py_to_wide(py, result);
    for (LsPyWide rest = next; rest != 0;) {
      LsPyWide remainder = divisor % rest;
      divisor = rest;
      rest = remainder;
    }
    result = call->tag && divisor != 0
                 ? ls_py_binary(py, LS_PY_MUL, result, ls_py_wide(py, next / divisor))
                 : ls_py_wide(py, divisor);
    result = ls_py_unary(py, LS_PY_ABS, result);
  }
  return result;
}

static gint64 only_natural(const LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "n", &value);
  gint64 n = ls_py_to_int(call->py, value);
  if (n < 0)
    ls_py_raise(call->py, "ValueError", "`%s` is not defined for negative numbers", call->name);
  return n;
}

static LsPyValue call_isqrt(LsPyCall *call) {
  gint64 n = only_natural(call);
  gint64 root = (gint64)sqrt((double)n) + 1;
  while ((LsPyWide)root * root > n)
    root--;
  return ls_py_int(root);
}

static LsPyValue call_factorial(LsPyCall *call) {
  LsPyValue product = ls_py_int(1);
  for (gint64 n = only_natural(call); n > 1; n--)
    product = ls_py_binary(call->py, LS_PY_MUL, product, ls_py_int(n));
  return product;
}

static LsPyValue call_operator(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "a b", &a, &b);
  return ls_py_binary(call->py, call->tag, a, b);
}

static LsPyValue get_chosen(LsPyCall *call) {
  LsPyValue object;
  ls_py_bind(call, "object", &object);
  return call->tag ? ls_py_attribute(call->py, object, ls_py_to_str(call->py, call->self))
                   : ls_py_item(call->py, object, call->self);
}

/* `itemgetter`, or `attrgetter` if the tag is set. */
static LsPyValue call_getter(LsPyCall *call) {
  LsPyValue key;
  ls_py_bind(call, "key", &key);
  return ls_py_native(call->py, (LsPyNative)LS_PY_PURE(call->name, get_chosen, call->tag), key);
}

void ls_py_define_math(LsPy *py) {
  static const LsPyNative functions[] = {
      LS_PY_PURE("ceil", call_round, 1),
      LS_PY_PURE("floor", call_round, -1),
      LS_PY_PURE("trunc", call_round, 0),
      LS_PY_PURE("log", call_log, 0),
      LS_PY_PURE("pow", call_pow, 0),
      LS_PY_PURE("gcd", call_gcd, FALSE),
      LS_PY_PURE("lcm", call_gcd, TRUE),
      LS_PY_PURE("isqrt", call_isqrt, 0),
      LS_PY_PURE("factorial", call_factorial, 0),
      LS_PY_PURE("prod", ls_py_accumulate, LS_PY_MUL),
      LS_PY_PURE("isnan", call_classify, TEST_NAN),
      LS_PY_PURE("isinf", call_classify, TEST_INFINITE),
      LS_PY_PURE("isfinite", call_classify, TEST_FINITE),
      {0},
  };
  static const LsPyNative operators[] = {
      LS_PY_PURE("add", call_operator, LS_PY_ADD),
      LS_PY_PURE("sub", call_operator, LS_PY_SUB),
      LS_PY_PURE("mul", call_operator, LS_PY_MUL),
      LS_PY_PURE("truediv", call_operator, LS_PY_DIV),
      LS_PY_PURE("floordiv", call_operator, LS_PY_FLOORDIV),
      LS_PY_PURE("mod", call_operator, LS_PY_MOD),
      LS_PY_PURE("and_", call_operator, LS_PY_BIT_AND),
      LS_PY_PURE("or_", call_operator, LS_PY_BIT_OR),
      LS_PY_PURE("eq", call_operator, LS_PY_EQ),
      LS_PY_PURE("lt", call_operator, LS_PY_LT),
      LS_PY_PURE("itemgetter", call_getter, FALSE),
      LS_PY_PURE("attrgetter", call_getter, TRUE),
      {0},
  };
  LsPyModule *math = ls_py_module(py, "math");
  ls_py_define_natives(py, math, functions);
  for (gsize i = 0; i < G_N_ELEMENTS(real_functions); i++) {
    LsPyNative native = LS_PY_PURE(real_functions[i].name, call_real_function, i);
    ls_py_define(py, math, native.name, ls_py_native(py, native, LS_PY_ABSENT));
  }
  ls_py_define(py, math, "pi", ls_py_float(G_PI));
  ls_py_define(py, math, "e", ls_py_float(G_E));
  ls_py_define(py, math, "inf", ls_py_float(INFINITY));
  ls_py_define(py, math, "nan", ls_py_float(NAN));
  ls_py_define_natives(py, ls_py_module(py, "operator"), operators);
}
