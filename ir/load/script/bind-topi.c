/* `topi`. Elementwise operators borrow their arithmetic from the expression functions of `te`. */
#include "ir/core/fold.h"
#include "ir/load/script/te-values.h"
#include "ir/te/topi.h"
#include "ir/text/expr-values.h"

static LsTopi topi_here(LsPy *py) {
  return (LsTopi){ls_py_arena(py), ls_py_catalogue(py), ls_py_here(py)};
}

static LsPyValue call_te(LsPy *py, const char *name, LsPyValues arguments) {
  LsPyValue te = ls_py_object(&ls_py_module_type, ls_py_module(py, "tvm.te"));
  return ls_py_call(py, ls_py_attribute(py, te, ls_py_name(py, name)), arguments);
}

/* Axes over the shape that some operands broadcast to, and each operand's element there. */
typedef struct {
  LsTopi topi;
  LsTeAxes axes;
  LsPyValue elements[3];
  gboolean has_tensor;
} Elementwise;

static Elementwise elementwise(LsPy *py, LsPyValues operands, LsExprs shape, const char *prefix) {
  Elementwise map = {.topi = topi_here(py)};
  LS_EACH (operand, operands) {
    const LsBuffer *tensor = operand.type == &ls_py_tensor_type ? operand.pointer : NULL;
    if (tensor && !ls_topi_broadcast_shape(map.topi.arena, &shape, tensor->shape))
      ls_py_raise(py, "TVMError", "the shape of `%s` does not broadcast with the others",
                  tensor->name);
    map.has_tensor = map.has_tensor || tensor;
  }
  map.axes = ls_te_axes_over(map.topi.catalogue, shape, prefix);
  for (int i = 0; i < operands.len; i++) {
    LsPyValue operand = operands.items[i];
    map.elements[i] =
        ls_expr_value(py, operand.type == &ls_py_tensor_type
                              ? ls_topi_broadcast_load(map.topi.arena, operand.pointer, map.axes)
                              : ls_to_expr(py, operand));
  }
  return map;
}

static Elementwise over_one(LsPy *py, LsPyValue tensor) {
  ls_py_to_tensor(py, tensor);
  return elementwise(py, LS_LIST_OF(LsPyValues, tensor), (LsExprs){0}, "i");
}

/* Without a tensor among the operands, the result is a plain expression. */
static LsPyValue finish(LsPy *py, const Elementwise *map, const char *name, LsPyValue body) {
  if (!map->has_tensor)
    return body;
  const char *tag = g_str_has_prefix(name, "T_") ? "broadcast" : "elemwise";
  return ls_py_tensor(ls_topi_stage(&map->topi, name, tag, map->axes, ls_to_expr(py, body)));
}

/* Each is a function of `te` or, where it names none, a Python operator. */
static const struct {
  const char *name;
  LsPyOp op;
  const char *function;
} binaries[] = {
    {"add", LS_PY_ADD, NULL},
    {"subtract", LS_PY_SUB, NULL},
    {"multiply", LS_PY_MUL, NULL},
    {"divide", LS_PY_DIV, "div"},
    {"floor_divide", LS_PY_FLOORDIV, NULL},
    {"floor_mod", LS_PY_MOD, NULL},
    {"left_shift", LS_PY_SHIFT_LEFT, NULL},
    {"right_shift", LS_PY_SHIFT_RIGHT, NULL},
    {"bitwise_and", LS_PY_BIT_AND, NULL},
    {"bitwise_or", LS_PY_BIT_OR, NULL},
    {"bitwise_xor", LS_PY_BIT_XOR, NULL},
    {"equal", LS_PY_EQ, NULL},
    {"not_equal", LS_PY_NE, NULL},
    {"less", LS_PY_LT, NULL},
    {"less_equal", LS_PY_LE, NULL},
    {"greater", LS_PY_GT, NULL},
    {"greater_equal", LS_PY_GE, NULL},
    {"power", .function = "power"},
    {"mod", .function = "truncmod"},
    {"maximum", .function = "max"},
    {"minimum", .function = "min"},
    {"logical_and", .function = "all"},
    {"logical_or", .function = "any"},
};

static LsPyValue apply_binary(LsPy *py, int row, LsPyValue a, LsPyValue b) {
  Elementwise map = elementwise(py, LS_LIST_OF(LsPyValues, a, b), (LsExprs){0}, "ax");
  LsPyValue body = binaries[row].function
                       ? call_te(py, binaries[row].function, (LsPyValues){map.elements, 2, 0})
                       : ls_py_binary(py, binaries[row].op, map.elements[0], map.elements[1]);
  return finish(py, &map, ls_format(ls_py_arena(py), "T_%s", binaries[row].name), body);
}

static LsPyValue call_binary(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "lhs rhs", &a, &b);
  return apply_binary(call->py, call->tag, a, b);
}

static gboolean has_dimensions(LsPyValue value) {
  return value.type == &ls_py_tensor_type && ((const LsBuffer *)value.pointer)->shape.len > 0;
}

LsPyValue ls_py_tensor_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (op > LS_PY_DIV || (!has_dimensions(a) && !has_dimensions(b)))
    return LS_PY_ABSENT;
  int row = 0;
  while (binaries[row].op != op)
    row++;
  return apply_binary(py, row, a, b);
}

static const char *const unaries[] = {
    "abs",     "acos", "acosh", "asin",  "asinh", "atan", "atanh", "ceil",  "cos",
    "cosh",    "erf",  "exp",   "floor", "log",   "log2", "log10", "round", "rsqrt",
    "sigmoid", "sin",  "sinh",  "sqrt",  "tan",   "tanh", "trunc",
};

static LsPyValue call_unary(LsPyCall *call) {
  LsPyValue x;
  ls_py_bind(call, "x", &x);
  Elementwise map = over_one(call->py, x);
  return finish(call->py, &map, "compute",
                call_te(call->py, call->name, (LsPyValues){map.elements, 1, 0}));
}

/* `identity` and `negative`: the tag is the factor. */
static LsPyValue call_scale(LsPyCall *call) {
  LsPyValue x;
  ls_py_bind(call, "x", &x);
  Elementwise map = over_one(call->py, x);
  LsPyValue body =
      call->tag == 1 ? map.elements[0] : ls_py_unary(call->py, LS_PY_NEGATE, map.elements[0]);
  return finish(call->py, &map, "compute", body);
}

LsPyValue ls_py_tensor_cast(LsPy *py, const LsBuffer *tensor, LsType type) {
  Elementwise map = over_one(py, ls_py_tensor(tensor));
  return finish(py, &map, "compute",
                ls_expr_value(py, ls_cast(map.topi.arena, type, ls_to_expr(py, map.elements[0]))));
}

static LsPyValue call_cast(LsPyCall *call) {
  LsPyValue x, dtype;
  ls_py_bind(call, "x dtype ...", &x, &dtype);
  return ls_py_tensor_cast(call->py, ls_py_to_tensor(call->py, x),
                           ls_to_type(call->py, dtype, LS_FLOAT32));
}

static const LsExpr *in_type_of(LsPy *py, const LsExpr *model, LsPyValue value) {
  return ls_cast(ls_py_arena(py), model->type, ls_to_expr(py, value));
}

static LsPyValue call_clip(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue x, least, greatest;
  ls_py_bind(call, "x a_min a_max", &x, &least, &greatest);
  Elementwise map = over_one(py, x);
  const LsExpr *e = ls_to_expr(py, map.elements[0]);
  e = ls_min(map.topi.arena, e, in_type_of(py, e, greatest));
  return finish(py, &map, "compute",
                ls_expr_value(py, ls_max(map.topi.arena, e, in_type_of(py, e, least))));
}

static LsPyValue call_relu(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue x, alpha = LS_PY_ABSENT;
  ls_py_bind(call, call->tag ? "x alpha" : "x", &x, &alpha);
  Elementwise map = over_one(py, x);
  LsArena *arena = map.topi.arena;
  const LsExpr *e = ls_to_expr(py, map.elements[0]);
  const LsExpr *zero = ls_number(arena, e->type, 0);
  e = call->tag ? ls_choose(arena, LS_EXPR_SELECT, ls_lt(arena, zero, e), e,
                            ls_mul(arena, e, in_type_of(py, e, alpha)))
                : ls_max(arena, e, zero);
  return finish(py, &map, "compute", ls_expr_value(py, e));
}

static LsPyValue call_where(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue operands[3];
  ls_py_bind(call, "condition x y", &operands[0], &operands[1], &operands[2]);
  Elementwise map = elementwise(py, (LsPyValues){operands, 3, 0}, (LsExprs){0}, "ax");
  const LsExpr *chosen = ls_to_expr(py, map.elements[0]);
  if (chosen->type.kind != LS_TYPE_BOOL)
    chosen =
        ls_binary(map.topi.arena, LS_EXPR_NE, chosen, ls_number(map.topi.arena, chosen->type, 0));
  return finish(py, &map, "T_where",
                ls_expr_value(py, ls_choose(map.topi.arena, LS_EXPR_SELECT, chosen,
                                            ls_to_expr(py, map.elements[1]),
                                            ls_to_expr(py, map.elements[2]))));
}

static LsPyValue call_broadcast_to(LsPyCall *call) {
  LsPyValue data, shape;
  ls_py_bind(call, "data shape", &data, &shape);
  ls_py_to_tensor(call->py, data);
  Elementwise map =
      elementwise(call->py, LS_LIST_OF(LsPyValues, data), ls_py_to_extents(call->py, shape), "ax");
  return finish(call->py, &map, "T_broadcast_to", map.elements[0]);
}

/* One of @rank dimensions, counted from the end if negative. */
static int to_dimension(LsPy *py, LsPyValue value, int rank) {
  gint64 dimension = ls_py_to_int(py, value);
  if (dimension < -rank || dimension >= rank)
    ls_py_raise(py, "ValueError", "there is no axis %" G_GINT64_FORMAT " among %d dimensions",
                dimension, rank);
  return (int)(dimension < 0 ? dimension + rank : dimension);
}

static gboolean is_set(LsPy *py, LsPyValue flag) {
  return ls_py_given(flag) && ls_py_truth(py, flag);
}

/* A bit for each dimension named, or for all where none is. */
static guint64 to_dimensions(LsPy *py, LsPyValue axis, const LsBuffer *data) {
  if (!ls_py_given(axis))
    return G_MAXUINT64;
  guint64 dimensions = 0;
  LsPyValues items = ls_py_spread(py, axis);
  LS_EACH (item, items)
    dimensions |= (guint64)1 << to_dimension(py, item, data->shape.len);
  return dimensions;
}

static LsPyValue call_reduce(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue data, axis, keepdims;
  ls_py_bind(call, "data axis? keepdims?", &data, &axis, &keepdims);
  const LsBuffer *tensor = ls_py_to_tensor(py, data);
  LsTopi topi = topi_here(py);
  return ls_py_tensor(ls_topi_reduce(&topi, tensor, (LsExprKind)call->tag,
                                     to_dimensions(py, axis, tensor), is_set(py, keepdims)));
}

static LsPyValue call_arg_reduce(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue data, axis, keepdims, last;
  ls_py_bind(call, "data axis? keepdims? select_last_index?", &data, &axis, &keepdims, &last);
  const LsBuffer *tensor = ls_py_to_tensor(py, data);
  LsTopi topi = topi_here(py);
  LsArgReduce how = {to_dimensions(py, axis, tensor), is_set(py, keepdims), call->tag,
                     is_set(py, last)};
  return ls_py_tensor(ls_topi_arg_reduce(&topi, tensor, how));
}

static const LsBuffer *to_rank(LsPy *py, LsPyValue value, int rank) {
  const LsBuffer *tensor = ls_py_to_tensor(py, value);
  if (tensor->shape.len != rank)
    ls_py_raise(py, "ValueError", "`%s` has %d dimensions, where %d are needed", tensor->name,
                tensor->shape.len, rank);
  return tensor;
}

static LsPyValue multiply(LsPy *py, LsPyValue a, LsPyValue b, LsPyValue dtype, LsMatmul how) {
  int rank = how.axis_names[0] ? 3 : 2;
  const LsBuffer *left = to_rank(py, a, rank);
  const LsBuffer *right = to_rank(py, b, rank);
  LsTopi topi = topi_here(py);
  how.type = ls_to_type(py, dtype, left->type);
  const LsBuffer *product = ls_topi_matmul(&topi, left, right, how);
  if (!product)
    ls_py_raise(py, "ValueError", "the shapes of `%s` and `%s` do not multiply", left->name,
                right->name);
  return ls_py_tensor(product);
}

static const char *with_layout(LsPy *py, const char *name, LsMatmul how) {
  return ls_format(ls_py_arena(py), "%s_%c%c", name, how.transpose_a ? 'T' : 'N',
                   how.transpose_b ? 'T' : 'N');
}

static LsPyValue call_matmul(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue a, b, transpose_a, transpose_b;
  ls_py_bind(call, "a b transp_a? transp_b?", &a, &b, &transpose_a, &transpose_b);
  return multiply(py, a, b, LS_PY_ABSENT,
                  (LsMatmul){.name = "T_matmul",
                             .tag = "matmul",
                             .axis_names = {NULL, "ax0", "ax1"},
                             .transpose_a = is_set(py, transpose_a),
                             .transpose_b = is_set(py, transpose_b)});
}

/* `nn.dense` has the tag 1, and is `nn.matmul` with the second operand transposed. */
static LsPyValue call_dense(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue a, b, bias, dtype, transpose_a = LS_PY_ABSENT, transpose_b = ls_py_bool(TRUE);
  ls_py_bind(call,
             call->tag ? "data weight bias? out_dtype?"
                       : "tensor_a tensor_b bias? out_dtype? transpose_a? transpose_b?",
             &a, &b, &bias, &dtype, &transpose_a, &transpose_b);
  LsMatmul how = {.tag = call->name,
                  .b_is_weight = TRUE,
                  .axis_names = {NULL, "i0", "i1"},
                  .transpose_a = is_set(py, transpose_a),
                  .transpose_b = is_set(py, transpose_b)};
  how.name = with_layout(py, "T_matmul", how);
  LsPyValue product = multiply(py, a, b, dtype, how);
  if (!ls_py_given(bias))
    return product;
  LsType type = ls_py_to_tensor(py, product)->type;
  return ls_py_tensor_binary(py, LS_PY_ADD, product,
                             ls_py_tensor_cast(py, ls_py_to_tensor(py, bias), type));
}

static LsPyValue call_batch_matmul(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue a, b, dtype, transpose_a, transpose_b;
  ls_py_bind(call, "tensor_a tensor_b oshape? out_dtype? transpose_a? transpose_b?", &a, &b, NULL,
             &dtype, &transpose_a, &transpose_b);
  LsMatmul how = {.tag = "batch_matmul",
                  .b_is_weight = TRUE,
                  .axis_names = {"b", "i", "j"},
                  .transpose_a = is_set(py, transpose_a),
                  .transpose_b = !transpose_b.type || is_set(py, transpose_b)};
  how.name = with_layout(py, "T_batch_matmul", how);
  return multiply(py, a, b, dtype, how);
}

static LsPyValue call_softmax(LsPyCall *call) {
  LsPyValue x, axis;
  ls_py_bind(call, "x axis?", &x, &axis);
  const LsBuffer *data = ls_py_to_tensor(call->py, x);
  int dimension = to_dimension(call->py, ls_py_given(axis) ? axis : ls_py_int(-1), data->shape.len);
  LsTopi topi = topi_here(call->py);
  return ls_py_tensor((call->tag ? ls_topi_log_softmax : ls_topi_softmax)(&topi, data, dimension));
}

static LsPyValue call_pad(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue data, pad_before, pad_after, value, name;
  ls_py_bind(call, "data pad_before pad_after? pad_value? name? attrs?", &data, &pad_before,
             &pad_after, &value, &name, NULL);
  const LsBuffer *tensor = ls_py_to_tensor(py, data);
  LsExprs before = ls_py_to_extents(py, pad_before);
  LsExprs after = is_set(py, pad_after) ? ls_py_to_extents(py, pad_after) : before;
  if (before.len != tensor->shape.len || after.len != before.len)
    ls_py_raise(py, "ValueError", "`%s` has %d dimensions, and each needs its padding",
                tensor->name, tensor->shape.len);
  LsTopi topi = topi_here(py);
  return ls_py_tensor(ls_topi_pad(&topi, tensor, before, after,
                                  ls_to_expr(py, ls_py_given(value) ? value : ls_py_int(0)),
                                  ls_py_given(name) ? ls_py_to_text(py, name) : "PadInput"));
}

static LsPyValue call_transpose(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue a, axes;
  ls_py_bind(call, "a axes?", &a, &axes);
  const LsBuffer *data = ls_py_to_tensor(py, a);
  int rank = data->shape.len;
  LsPyValues given = ls_py_given(axes) ? ls_py_spread(py, axes) : (LsPyValues){0};
  if (given.len > 0 &&
      (given.len != rank || __builtin_popcountll(to_dimensions(py, axes, data)) != rank))
    ls_py_raise(py, "ValueError", "`axes` must name each dimension of `%s` once", data->name);
  LsIntegers order = {0};
  for (int i = 0; i < rank; i++)
    ls_list_push(ls_py_scratch(py), &order,
                 given.len ? to_dimension(py, given.items[i], rank) : rank - 1 - i);
  LsTopi topi = topi_here(py);
  return ls_py_tensor(ls_topi_transpose(&topi, data, order));
}

static LsPyValue call_reshape(LsPyCall *call) {
  LsPyValue a, shape;
  ls_py_bind(call, "a newshape", &a, &shape);
  LsTopi topi = topi_here(call->py);
  return ls_py_tensor(
      ls_topi_reshape(&topi, ls_py_to_tensor(call->py, a), ls_py_to_extents(call->py, shape)));
}

static LsPyValue call_expand_dims(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue a, axis, number;
  ls_py_bind(call, "a axis num_newaxis?", &a, &axis, &number);
  const LsBuffer *data = ls_py_to_tensor(py, a);
  gint64 count = ls_py_given(number) ? ls_py_to_int(py, number) : 1;
  if (count < 0 || count > LS_MAX_RANK - data->shape.len)
    ls_py_raise(py, "ValueError", "`%s` cannot take that many new axes", data->name);
  LsTopi topi = topi_here(py);
  return ls_py_tensor(
      ls_topi_expand_dims(&topi, data, to_dimension(py, axis, data->shape.len + 1), (int)count));
}

static LsPyValue call_const_tuple(LsPyCall *call) {
  LsPyValue shape;
  ls_py_bind(call, "in_tuple", &shape);
  LsExprs extents = ls_py_to_extents(call->py, shape);
  LsPyValues values = {0};
  LS_EACH (extent, extents)
    ls_list_push(ls_py_scratch(call->py), &values,
                 extent->kind == LS_EXPR_INT ? ls_py_int(extent->value)
                                             : ls_expr_value(call->py, extent));
  return ls_py_tuple(call->py, values);
}

static const LsPyNative natives[] = {
    LS_PY_NATIVE("identity", call_scale, 1),
    LS_PY_NATIVE("negative", call_scale, -1),
    LS_PY_NATIVE("cast", call_cast, 0),
    LS_PY_NATIVE("clip", call_clip, 0),
    LS_PY_NATIVE("where", call_where, 0),
    LS_PY_NATIVE("broadcast_to", call_broadcast_to, 0),
    LS_PY_NATIVE("sum", call_reduce, LS_EXPR_ADD),
    LS_PY_NATIVE("prod", call_reduce, LS_EXPR_MUL),
    LS_PY_NATIVE("min", call_reduce, LS_EXPR_MIN),
    LS_PY_NATIVE("max", call_reduce, LS_EXPR_MAX),
    LS_PY_NATIVE("argmin", call_arg_reduce, FALSE),
    LS_PY_NATIVE("argmax", call_arg_reduce, TRUE),
    LS_PY_NATIVE("matmul", call_matmul, 0),
    LS_PY_NATIVE("transpose", call_transpose, 0),
    LS_PY_NATIVE("reshape", call_reshape, 0),
    LS_PY_NATIVE("expand_dims", call_expand_dims, 0),
    {0},
};

static const LsPyNative nn_natives[] = {
    LS_PY_NATIVE("relu", call_relu, FALSE),
    LS_PY_NATIVE("leaky_relu", call_relu, TRUE),
    LS_PY_NATIVE("matmul", call_dense, FALSE),
    LS_PY_NATIVE("dense", call_dense, TRUE),
    LS_PY_NATIVE("batch_matmul", call_batch_matmul, 0),
    LS_PY_NATIVE("softmax", call_softmax, FALSE),
    LS_PY_NATIVE("log_softmax", call_softmax, TRUE),
    LS_PY_NATIVE("pad", call_pad, 0),
    {0},
};

static const LsPyNative utilities[] = {LS_PY_NATIVE("get_const_tuple", call_const_tuple, 0), {0}};

static void define_native(LsPy *py, LsPyModule *module, LsPyNative native) {
  ls_py_define(py, module, native.name, ls_py_native(py, native, LS_PY_ABSENT));
}

static void define_package(LsPy *py, const char *package) {
  LsArena *scratch = ls_py_scratch(py);
  LsPyModule *topi = ls_py_module(py, package);
  ls_py_define_natives(py, topi, natives);
  for (int i = 0; i < (int)G_N_ELEMENTS(binaries); i++)
    define_native(py, topi, (LsPyNative)LS_PY_NATIVE(binaries[i].name, call_binary, i));
  for (gsize i = 0; i < G_N_ELEMENTS(unaries); i++)
    define_native(py, topi, (LsPyNative)LS_PY_NATIVE(unaries[i], call_unary, 0));
  ls_py_define_natives(py, ls_py_module(py, ls_format(scratch, "%s.nn", package)), nn_natives);
  ls_py_define_natives(py, ls_py_module(py, ls_format(scratch, "%s.utils", package)), utilities);
  ls_py_define_natives(py, ls_py_module(py, ls_format(scratch, "%s.util", package)), utilities);
}

void ls_bind_topi(LsPy *py) {
  define_package(py, "tvm.topi");
  define_package(py, "topi"); /* before TVM 0.7 */
}
