/* The functions that build expressions, under the names that T, tir and te give them. */
#include "ir/core/fold.h"
#include "ir/text/calls.h"
#include "ir/text/expr-values.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Where an intrinsic's type comes from, unless the call names it. */
typedef enum {
  RESULT_UNKNOWN, /* taken for int32 */
  RESULT_INT32,
  RESULT_FLOAT,  /* its arguments' common type; float32 if that is an integer */
  RESULT_COMMON, /* its arguments' common type */
  RESULT_FIRST,
  RESULT_BOOL,
  RESULT_HANDLE,
  RESULT_NAMED_FIRST,
  RESULT_NAMED_LAST,
} Result;

static const struct {
  Result result;
  const char *names;
} intrinsics[] = {
    {RESULT_FLOAT,
     "exp exp2 exp10 erf tanh sigmoid log log2 log10 log1p tan cos cosh acos acosh sin sinh asin "
     "asinh atan atanh atan2 sqrt rsqrt pow fmod hypot copysign nextafter ldexp"},
    {RESULT_COMMON, "shift_left shift_right bitwise_and bitwise_or bitwise_xor fma"},
    {RESULT_FIRST,
     "fabs floor ceil trunc round nearbyint popcount bitwise_not likely ret q_multiply_shift"},
    {RESULT_INT32, "clz call_packed call_cpacked tvm_storage_sync"},
    {RESULT_BOOL, "isnan isinf isfinite isnullptr assume"},
    {RESULT_HANDLE,
     "address_of tvm_access_ptr tvm_stack_alloca tvm_stack_make_shape tvm_stack_make_array "
     "tvm_tuple tvm_thread_allreduce tvm_load_matrix_sync tvm_store_matrix_sync tvm_mma_sync "
     "tvm_fill_fragment lookup_param handle_add_byte_offset allocate_const "
     "TVMBackendAllocWorkspace"},
    {RESULT_NAMED_LAST, "tvm_struct_get"},
};

static Result result_of(const char *name) {
  for (gsize i = 0; i < G_N_ELEMENTS(intrinsics); i++)
    if (ls_word_in(name, intrinsics[i].names))
      return intrinsics[i].result;
  return ls_call_takes_type(name) ? RESULT_NAMED_FIRST : RESULT_UNKNOWN;
}

gboolean ls_type_is_guessed(const LsExpr *e) {
  return e->kind == LS_EXPR_OPAQUE ||
         (e->kind == LS_EXPR_CALL && result_of(e->name) == RESULT_UNKNOWN);
}

const LsExpr *ls_retyped(LsArena *arena, const LsExpr *e, LsType type) {
  if (ls_type_equal(e->type, type) || !ls_type_is_guessed(e))
    return ls_cast(arena, type, e);
  return e->kind == LS_EXPR_CALL ? ls_call(arena, type, e->name, e->args)
                                 : ls_opaque_expr(arena, type, e->name);
}

static LsPyValue whole_call_as_text(const LsPyCall *call, LsType type) {
  LsArena *arena = ls_py_arena(call->py);
  return ls_expr_value(call->py, ls_opaque_expr(arena, type, ls_span_text(arena, call->span)));
}

static LsType common_type(LsPy *py, LsExprs args) {
  if (args.len == 0)
    ls_py_raise(py, "TypeError", "this call lacks its argument");
  LsType type = args.items[0]->type;
  LS_EACH (arg, args) {
    if (arg->type.kind == LS_TYPE_HANDLE || arg->type.kind == LS_TYPE_VOID ||
        (arg->type.lanes > 1 && type.lanes > 1 && arg->type.lanes != type.lanes))
      ls_refuse_ir(py, "this call cannot take %s", ls_type_name(ls_py_scratch(py), arg->type));
    type = ls_type_common(type, arg->type);
  }
  return type;
}

static LsType result_type(const LsPyCall *call, LsExprs args) {
  LsPy *py = call->py;
  switch ((Result)call->tag) {
  case RESULT_FLOAT:
  case RESULT_COMMON: {
    LsType type = common_type(py, args);
    if (call->tag == RESULT_FLOAT && !ls_type_is_float(type))
      type = ls_type_with_lanes(LS_FLOAT32, type.lanes);
    for (int i = 0; i < args.len; i++)
      args.items[i] = ls_cast(ls_py_arena(py), type, args.items[i]);
    return type;
  }
  case RESULT_FIRST:
    return args.len > 0 ? args.items[0]->type : LS_VOID;
  case RESULT_BOOL:
    return ls_type_with_lanes(LS_BOOL, args.len > 0 ? args.items[0]->type.lanes : 1);
  case RESULT_HANDLE:
    return LS_HANDLE;
  case RESULT_NAMED_LAST:
    return args.len > 0 ? ls_to_type(py, ls_list_last(call->positional).value, LS_INT32) : LS_INT32;
  default:
    return LS_INT32;
  }
}

static LsPyValue call_intrinsic(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue dtype = ls_py_keyword(call, "dtype");
  if (call->keywords.len > (dtype.type != NULL))
    return whole_call_as_text(call, ls_to_type(py, dtype, LS_INT32));
  int first = call->tag == RESULT_NAMED_FIRST && !dtype.type && call->positional.len > 0;
  if (first)
    dtype = call->positional.items[0].value;
  LsExprs args = {0};
  for (int i = first; i < call->positional.len; i++) {
    LsPyValue value = call->positional.items[i].value;
    if (value.type == &ls_region_value_type && call->tag == RESULT_UNKNOWN)
      return whole_call_as_text(call, LS_INT32);
    gboolean computes = call->tag >= RESULT_FLOAT && call->tag <= RESULT_FIRST;
    ls_list_push(ls_py_scratch(py), &args,
                 computes ? ls_to_expr(py, value) : ls_to_attribute(py, value));
  }
  LsType type = ls_to_type(py, dtype, result_type(call, args));
  return ls_expr_value(py, ls_call(ls_py_arena(py), type, call->name, args));
}

static LsPyValue call_abs(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue value;
  ls_py_bind(call, "x ...", &value);
  const LsExpr *x = ls_to_expr(py, value);
  if (ls_type_is_float(x->type))
    return ls_expr_value(py, ls_call(arena, x->type, "fabs", LS_LIST_OF(LsExprs, x)));
  if (x->type.kind != LS_TYPE_INT)
    return ls_expr_value(py, x);
  const LsExpr *zero = ls_number(arena, x->type, 0);
  return ls_expr_value(py, ls_choose(arena, LS_EXPR_SELECT, ls_binary(arena, LS_EXPR_GE, x, zero),
                                     x, ls_sub(arena, zero, x)));
}

LsPyValue ls_intrinsic_value(LsPy *py, const char *name) {
  if (g_str_equal(name, "abs"))
    return ls_py_native(py, (LsPyNative)LS_PY_NATIVE("abs", call_abs, 0), LS_PY_ABSENT);
  name = ls_py_lasting(py, ls_py_name(py, g_str_equal(name, "power") ? "pow" : name));
  return ls_py_native(py, (LsPyNative)LS_PY_NATIVE(name, call_intrinsic, result_of(name)),
                      LS_PY_ABSENT);
}

/* It may be called, or be a namespace, as `T.cuda` and `T.tile` are. It points to its name. */
static LsPyValue unknown_call(LsPyCall *call) {
  call->name = call->self.pointer;
  call->tag = result_of(call->name);
  return call_intrinsic(call);
}

static LsPyValue unknown_member(LsPy *py, LsPyValue self, const LsPyStr *name) {
  return ls_unknown_intrinsic(
      py, ls_format(ls_py_scratch(py), "%s.%s", (char *)self.object, name->text));
}

static const LsPyType unknown_type = {
    .name = "intrinsic", .call = unknown_call, .attribute = unknown_member};

LsPyValue ls_unknown_intrinsic(LsPy *py, const char *name) {
  return ls_py_object(&unknown_type, ls_py_lasting(py, ls_py_name(py, name)));
}

static LsPyValue call_binary(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "a b span?", &a, &b, NULL);
  return ls_expr_value(call->py, ls_combine_values(call->py, call->tag, a, b));
}

static LsPyValue call_ceildiv(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "lhs rhs", &a, &b);
  return ls_expr_value(call->py, ls_ceildiv(ls_py_arena(call->py), ls_to_index(call->py, a),
                                            ls_to_index(call->py, b)));
}

/* `all`, `any`, and `min` and `max` of several. */
static LsPyValue call_chain(LsPyCall *call) {
  LsPyValue result;
  ls_py_bind(call, "first ...", &result);
  for (int i = 1; i < call->positional.len; i++)
    result = ls_expr_value(
        call->py, ls_combine_values(call->py, call->tag, result, call->positional.items[i].value));
  return result;
}

static LsPyValue call_not(LsPyCall *call) {
  LsPyValue a;
  ls_py_bind(call, "a", &a);
  return ls_expr_value(call->py, ls_not(ls_py_arena(call->py), ls_to_condition(call->py, a)));
}

static LsPyValue call_choice(LsPyCall *call) {
  LsPyValue condition, then, otherwise;
  ls_py_bind(call,
             call->tag == LS_EXPR_SELECT ? "condition true_value false_value ..." : "cond t f ...",
             &condition, &then, &otherwise);
  return ls_expr_value(call->py, ls_choose_values(call->py, call->tag, condition, then, otherwise));
}

enum {
  VALUE_FIRST,
  TYPE_FIRST,
};

static LsPyValue call_cast(LsPyCall *call) {
  LsPyValue value, dtype;
  if (call->tag == TYPE_FIRST)
    ls_py_bind(call, "dtype value span?", &dtype, &value, NULL);
  else
    ls_py_bind(call, "value dtype span?", &value, &dtype, NULL);
  LsType type = ls_to_type(call->py, dtype, LS_VOID);
  const LsExpr *cast = ls_cast_value(call->py, type, value);
  /* T.Cast is the node itself, so unlike T.cast it leaves a constant as it is. */
  if (call->tag == TYPE_FIRST && (cast->kind == LS_EXPR_INT || cast->kind == LS_EXPR_FLOAT)) {
    const LsExpr *constant = ls_to_expr(call->py, value);
    if (!ls_type_equal(constant->type, type))
      cast = ls_expr_new(ls_py_arena(call->py), LS_EXPR_CAST, type, LS_LIST_OF(LsExprs, constant));
  }
  return ls_expr_value(call->py, cast);
}

static LsPyValue call_const(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue value, dtype;
  if (call->tag == TYPE_FIRST)
    ls_py_bind(call, "dtype value span?", &dtype, &value, NULL);
  else
    ls_py_bind(call, "value dtype? span?", &value, &dtype, NULL);
  return ls_expr_value(py, ls_py_given(dtype)
                               ? ls_constant_of(py, ls_to_type(py, dtype, LS_VOID), value)
                               : ls_to_expr(py, value));
}

static double largest_float(LsType type) {
  switch (type.kind) {
  case LS_TYPE_BFLOAT:
    return 0x1.fep127;
  case LS_TYPE_FLOAT_E4M3:
    return 448;
  case LS_TYPE_FLOAT_E5M2:
    return 57344;
  default:
    return type.bits == 16 ? 65504 : type.bits == 32 ? FLT_MAX : DBL_MAX;
  }
}

enum {
  LIMIT_MIN,
  LIMIT_MAX,
  LIMIT_INFINITY,
};

static LsPyValue call_limit(LsPyCall *call) {
  LsArena *arena = ls_py_arena(call->py);
  LsPyValue dtype;
  ls_py_bind(call, "dtype span?", &dtype, NULL);
  LsType type = ls_type_with_lanes(ls_to_type(call->py, dtype, LS_VOID), 1);
  if (ls_type_is_float(type)) {
    double limits[] = {-largest_float(type), largest_float(type), INFINITY};
    return ls_expr_value(call->py, ls_float(arena, type, limits[call->tag]));
  }
  if (call->tag == LIMIT_INFINITY || type.kind == LS_TYPE_VOID || type.kind == LS_TYPE_HANDLE)
    ls_refuse_ir(call->py, "%s has no `%s`", ls_type_name(arena, type), call->name);
  guint64 lowest = type.kind == LS_TYPE_INT ? (guint64)1 << (type.bits - 1) : 0;
  return ls_expr_value(call->py,
                       ls_number(arena, type, (gint64)(lowest - (call->tag == LIMIT_MAX))));
}

static LsPyValue call_vector(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue base, stride = LS_PY_ABSENT, lanes;
  if (call->tag == LS_EXPR_RAMP)
    ls_py_bind(call, "base stride lanes", &base, &stride, &lanes);
  else
    ls_py_bind(call, "value lanes", &base, &lanes);
  const LsExpr *a = ls_to_expr(py, base);
  gint64 count = ls_py_to_int(py, lanes);
  if (count < 2 || count > G_MAXINT16 || a->type.lanes != 1)
    ls_refuse_ir(py, "`%s` makes 2 to %d lanes out of a scalar", call->name, G_MAXINT16);
  const LsExpr *args[] = {a, stride.type ? ls_cast_value(py, a->type, stride) : NULL};
  return ls_expr_value(py, ls_expr_new(arena, call->tag, ls_type_with_lanes(a->type, count),
                                       (LsExprs){args, stride.type ? 2 : 1, 0}));
}

static LsPyValue call_let(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue body, where;
  ls_py_bind(call, "expr where", &body, &where);
  LsPyValues vars = ls_py_to_items(py, where);
  for (int i = vars.len - 1; i >= 0; i--) {
    const LsExpr *var = ls_to_expr(py, vars.items[i]);
    const LsExpr *result = ls_to_expr(py, body);
    if (var->kind != LS_EXPR_VAR)
      ls_refuse_ir(py, "`Let` can only bind a variable");
    const LsExpr *value = ls_cast_value(py, var->type, ls_py_item(py, where, vars.items[i]));
    body = ls_expr_value(py, ls_expr_new(ls_py_arena(py), LS_EXPR_LET, result->type,
                                         LS_LIST_OF(LsExprs, var, value, result)));
  }
  return body;
}

static LsPyValue call_var(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue name, dtype;
  ls_py_bind(call, "name dtype? span?", &name, &dtype, NULL);
  const char *text = ls_py_to_text(py, name);
  LsType type = ls_to_type(py, dtype, LS_INT32);
  return ls_expr_value(py, call->tag ? ls_size_var(ls_py_arena(py), text, type)
                                     : ls_var(ls_py_arena(py), text, type));
}

static const LsPyNative functions[] = {
    LS_PY_NATIVE("min", call_chain, LS_EXPR_MIN),
    LS_PY_NATIVE("max", call_chain, LS_EXPR_MAX),
    LS_PY_NATIVE("all", call_chain, LS_EXPR_AND),
    LS_PY_NATIVE("any", call_chain, LS_EXPR_OR),
    LS_PY_NATIVE("add", call_binary, LS_EXPR_ADD),
    LS_PY_NATIVE("subtract", call_binary, LS_EXPR_SUB),
    LS_PY_NATIVE("multiply", call_binary, LS_EXPR_MUL),
    LS_PY_NATIVE("div", call_binary, LS_EXPR_DIV),
    LS_PY_NATIVE("truncdiv", call_binary, LS_EXPR_DIV),
    LS_PY_NATIVE("truncmod", call_binary, LS_EXPR_MOD),
    LS_PY_NATIVE("floordiv", call_binary, LS_EXPR_FLOORDIV),
    LS_PY_NATIVE("floormod", call_binary, LS_EXPR_FLOORMOD),
    LS_PY_NATIVE("indexdiv", call_binary, LS_EXPR_FLOORDIV),
    LS_PY_NATIVE("indexmod", call_binary, LS_EXPR_FLOORMOD),
    LS_PY_NATIVE("ceildiv", call_ceildiv, 0),
    LS_PY_NATIVE("Add", call_binary, LS_EXPR_ADD),
    LS_PY_NATIVE("Sub", call_binary, LS_EXPR_SUB),
    LS_PY_NATIVE("Mul", call_binary, LS_EXPR_MUL),
    LS_PY_NATIVE("Div", call_binary, LS_EXPR_DIV),
    LS_PY_NATIVE("Mod", call_binary, LS_EXPR_MOD),
    LS_PY_NATIVE("FloorDiv", call_binary, LS_EXPR_FLOORDIV),
    LS_PY_NATIVE("FloorMod", call_binary, LS_EXPR_FLOORMOD),
    LS_PY_NATIVE("Min", call_binary, LS_EXPR_MIN),
    LS_PY_NATIVE("Max", call_binary, LS_EXPR_MAX),
    LS_PY_NATIVE("EQ", call_binary, LS_EXPR_EQ),
    LS_PY_NATIVE("NE", call_binary, LS_EXPR_NE),
    LS_PY_NATIVE("LT", call_binary, LS_EXPR_LT),
    LS_PY_NATIVE("LE", call_binary, LS_EXPR_LE),
    LS_PY_NATIVE("GT", call_binary, LS_EXPR_GT),
    LS_PY_NATIVE("GE", call_binary, LS_EXPR_GE),
    LS_PY_NATIVE("And", call_binary, LS_EXPR_AND),
    LS_PY_NATIVE("Or", call_binary, LS_EXPR_OR),
    LS_PY_NATIVE("Not", call_not, 0),
    LS_PY_NATIVE("Select", call_choice, LS_EXPR_SELECT),
    LS_PY_NATIVE("if_then_else", call_choice, LS_EXPR_IF_THEN_ELSE),
    LS_PY_NATIVE("Cast", call_cast, TYPE_FIRST),
    LS_PY_NATIVE("cast", call_cast, VALUE_FIRST),
    LS_PY_NATIVE("const", call_const, VALUE_FIRST),
    LS_PY_NATIVE("IntImm", call_const, TYPE_FIRST),
    LS_PY_NATIVE("FloatImm", call_const, TYPE_FIRST),
    LS_PY_NATIVE("StringImm", call_const, VALUE_FIRST),
    LS_PY_NATIVE("min_value", call_limit, LIMIT_MIN),
    LS_PY_NATIVE("max_value", call_limit, LIMIT_MAX),
    LS_PY_NATIVE("infinity", call_limit, LIMIT_INFINITY),
    LS_PY_NATIVE("Ramp", call_vector, LS_EXPR_RAMP),
    LS_PY_NATIVE("ramp", call_vector, LS_EXPR_RAMP),
    LS_PY_NATIVE("Broadcast", call_vector, LS_EXPR_BROADCAST),
    LS_PY_NATIVE("broadcast", call_vector, LS_EXPR_BROADCAST),
    LS_PY_NATIVE("Let", call_let, 0),
    LS_PY_NATIVE("Var", call_var, FALSE),
    LS_PY_NATIVE("SizeVar", call_var, TRUE),
    {0},
};

/* Members are made when a script first names them. */
LsPyValue ls_make_expr_function(LsPy *py, LsPyModule *module G_GNUC_UNUSED, const LsPyStr *name) {
  LsPyValue function = ls_py_find_native(py, functions, name, LS_PY_ABSENT);
  if (function.type)
    return function;
  gboolean is_known =
      result_of(name->text) != RESULT_UNKNOWN || ls_word_in(name->text, "abs power");
  return is_known ? ls_intrinsic_value(py, name->text) : LS_PY_ABSENT;
}

void ls_define_expr_functions(LsPy *py G_GNUC_UNUSED, LsPyModule *module) {
  module->make_member = ls_make_expr_function;
}
