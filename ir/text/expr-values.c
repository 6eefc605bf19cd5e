/* Expressions as Python values, with TVM's typing of literals and its type errors. */
#include "ir/text/expr-values.h"

#include "ir/core/fold.h"
#include "ir/text/print.h"

#include <string.h>

/* Folding may look through its operands, which counts against the script's budget. */
enum {
  TERMS_PER_STEP = 64
};

void ls_refuse_ir(LsPy *py, const char *format, ...) {
  va_list args;
  va_start(args, format);
  LsDiag *diag = ls_diag_newv(ls_py_arena(py), "input/invalid-ir", ls_py_here(py), format, args);
  va_end(args);
  ls_py_throw(py, "TVMError", diag);
}

static const char *type_name(LsPy *py, LsType type) {
  return ls_type_name(ls_py_scratch(py), type);
}

LsPyValue ls_expr_value(LsPy *py, const LsExpr *e) {
  if (e->depth > LS_MAX_EXPR_DEPTH || e->n_terms > LS_MAX_EXPR_TERMS)
    ls_py_fail(py, "input/too-large", "this expression is over the limit of %d levels or %d terms",
               LS_MAX_EXPR_DEPTH, LS_MAX_EXPR_TERMS);
  if (e->n_terms >= TERMS_PER_STEP)
    ls_py_spend(py, e->n_terms / TERMS_PER_STEP);
  return ls_py_object(&ls_expr_value_type, e);
}

LsPyValue ls_exprs_value(LsPy *py, LsExprs exprs) {
  LsPyValues items = {0};
  LS_EACH (e, exprs)
    ls_list_push(ls_py_scratch(py), &items, ls_py_object(&ls_expr_value_type, e));
  return ls_py_list(py, items);
}

static const LsExpr *integer_literal(LsPy *py, LsType type, LsPyValue value) {
  LsPyWide wide =
      value.type == &ls_py_wide_type ? *(const LsPyWide *)value.pointer : ls_py_to_int(py, value);
  gint64 held = ls_type_wrap(type, (gint64)wide);
  if (wide != (type.kind == LS_TYPE_UINT ? (LsPyWide)(guint64)held : held))
    ls_refuse_ir(py, "%s does not fit in %s", ls_py_repr(py, value), type_name(py, type));
  return ls_int(ls_py_arena(py), type, held);
}

static gboolean is_python_number(LsPyValue value) {
  return ls_py_is_int(value) || value.type == &ls_py_float_type || value.type == &ls_py_wide_type;
}

static const LsExpr *opaque_text(LsPy *py, LsPyValue opaque) {
  LsArena *arena = ls_py_arena(py);
  return ls_opaque_expr(arena, LS_HANDLE, ls_span_text(arena, ls_py_opaque_origin(opaque)));
}

static const LsExpr *vector_load(LsPy *py, const LsRegion *region) {
  LsArena *arena = ls_py_arena(py);
  LsExprs indices = {0};
  LS_EACH (range, region->ranges)
    ls_list_push(arena, &indices, ls_vector_index(py, range, 1));
  return ls_load(arena, region->buffer, indices);
}

const LsExpr *ls_vector_index(LsPy *py, LsRange range, gint64 step) {
  LsArena *arena = ls_py_arena(py);
  if (range.extent->kind != LS_EXPR_INT || step < 1 || range.extent->value < 1 ||
      range.extent->value > G_MAXINT16)
    ls_refuse_ir(py, "a slice that is loaded or stored needs a constant length of 1 to %d",
                 G_MAXINT16);
  int lanes = 1 + (range.extent->value - 1) / step;
  if (lanes == 1)
    return range.min;
  return ls_expr_new(arena, LS_EXPR_RAMP, ls_type_with_lanes(range.min->type, lanes),
                     LS_LIST_OF(LsExprs, range.min, ls_int(arena, range.min->type, step)));
}

const LsExpr *ls_to_expr(LsPy *py, LsPyValue value) {
  if (value.type == &ls_expr_value_type)
    return value.pointer;
  LsArena *arena = ls_py_arena(py);
  value = ls_py_operand(py, value);
  if (value.type == &ls_expr_value_type)
    return value.pointer;
  if (value.type == &ls_py_bool_type)
    return ls_bool(arena, value.integer != 0);
  if (value.type == &ls_py_int_type)
    return ls_int(arena, value.integer == (gint32)value.integer ? LS_INT32 : LS_INT64,
                  value.integer);
  if (value.type == &ls_py_wide_type)
    return integer_literal(py, LS_INT64, value);
  if (value.type == &ls_py_float_type)
    return ls_float(arena, LS_FLOAT32, value.real);
  if (value.type == &ls_py_str_type)
    return ls_string(arena, ls_py_to_text(py, value));
  if (value.type == &ls_region_value_type)
    return vector_load(py, value.pointer);
  ls_py_expected(py, "an expression", value);
}

const LsExpr *ls_to_expr_as(LsPy *py, LsPyValue value, LsType type) {
  value = ls_py_operand(py, value);
  type = ls_type_with_lanes(type, 1);
  if (is_python_number(value) && ls_type_is_float(type))
    return ls_float(ls_py_arena(py), type, ls_py_to_float(py, value));
  if (is_python_number(value) && value.type != &ls_py_float_type && ls_type_is_integer(type))
    return integer_literal(py, type, value);
  return ls_to_expr(py, value);
}

LsExprs ls_to_exprs(LsPy *py, LsPyValue value) {
  LsExprs exprs = {0};
  LsPyValues items = ls_py_spread(py, value);
  LS_EACH (item, items)
    ls_list_push(ls_py_arena(py), &exprs, ls_to_expr(py, item));
  return exprs;
}

int ls_to_count(LsPy *py, LsPyValue value) {
  gint64 integer = ls_py_given(value) ? ls_py_to_int(py, value) : 0;
  return CLAMP(integer, 0, G_MAXINT);
}

const char *ls_to_scope(LsPy *py, LsPyValue value) {
  return ls_py_given(value) && ls_py_to_str(py, value)->length ? ls_py_to_text(py, value) : NULL;
}

const LsExpr *ls_to_index(LsPy *py, LsPyValue value) {
  const LsExpr *e = ls_to_expr(py, value);
  if (!ls_type_is_integer(e->type) || e->type.lanes != 1)
    ls_refuse_ir(py, "`%s` is %s, but an integer is needed here",
                 ls_print_expr(ls_py_scratch(py), e), type_name(py, e->type));
  return e;
}

LsExprs ls_to_indices(LsPy *py, LsPyValue value) {
  LsPyValues items = ls_py_spread(py, value);
  LsExprs exprs = {ls_new_array(ls_py_arena(py), const LsExpr *, items.len), items.len, 0};
  for (int i = 0; i < items.len; i++)
    exprs.items[i] = ls_to_index(py, items.items[i]);
  return exprs;
}

const LsExpr *ls_to_condition(LsPy *py, LsPyValue value) {
  const LsExpr *e = ls_to_expr(py, value);
  if (e->kind == LS_EXPR_INT)
    return ls_cast(ls_py_arena(py), LS_BOOL, e);

  if (ls_type_is_guessed(e))
    return ls_retyped(ls_py_arena(py), e, LS_BOOL);
  if (e->type.kind != LS_TYPE_BOOL)
    ls_refuse_ir(py, "`%s` is %s, but a condition must be bool",
                 ls_print_expr(ls_py_scratch(py), e), type_name(py, e->type));
  return e;
}

const LsExpr *ls_to_attribute(LsPy *py, LsPyValue value) {
  LsArena *arena = ls_py_arena(py);
  gboolean is_dict = value.type == &ls_py_dict_type;
  if (ls_py_is_opaque(value))
    return opaque_text(py, value);
  if (value.type == &ls_py_none_type)
    return ls_opaque_expr(arena, LS_HANDLE, "None");
  if (value.type == &ls_buffer_value_type)
    return ((const LsBuffer *)value.pointer)->data;
  if (value.type == &ls_dtype_value_type)
    return ls_string(arena, ls_type_name(arena, ls_to_type(py, value, LS_VOID)));
  if (!is_dict && !ls_py_is_sequence(value))
    return ls_to_expr(py, value);
  ls_py_check_stack(py);
  ls_py_spend(py, 1);
  LsExprs args = {0};
  LsPyValues items = ls_py_to_items(py, value);
  LS_EACH (item, items) {
    /* TileLang names buffers as keys before it allocates them. */
    gboolean is_named = is_dict && item.type == &ls_buffer_value_type;
    ls_list_push(arena, &args,
                 is_named ? ls_string(arena, ((const LsBuffer *)item.pointer)->name)
                          : ls_to_attribute(py, item));
    if (is_dict)
      ls_list_push(arena, &args, ls_to_attribute(py, ls_py_item(py, value, item)));
  }
  return ls_expr_value(py,
                       ls_expr_new(arena, is_dict ? LS_EXPR_DICT : LS_EXPR_LIST, LS_HANDLE, args))
      .pointer;
}

LsAnnotations ls_add_annotations(LsPy *py, LsAnnotations annotations, LsPyValue dict) {
  LsArena *arena = ls_py_arena(py);
  if (dict.type != &ls_py_dict_type)
    ls_py_expected(py, "a dict", dict);
  gint64 cursor = 0;
  for (const LsPyEntry *entry; (entry = ls_py_dict_next(dict.pointer, &cursor));) {
    const char *key = ls_py_to_text(py, entry->key);
    if (g_str_has_prefix(key, "tirx."))
      key = ls_format(arena, "tir%s", strchr(key, '.'));
    ls_py_spend(py, annotations.len);
    annotations = ls_annotations_with(arena, annotations, key, ls_to_attribute(py, entry->value));
  }
  return annotations;
}

static void check_operands(LsPy *py, const char *symbol, const LsExpr *a, const LsExpr *b,
                           gboolean needs_integers) {
  gboolean lanes_clash = a->type.lanes != b->type.lanes && a->type.lanes > 1 && b->type.lanes > 1;
  gboolean is_numeric = a->type.kind != LS_TYPE_VOID && b->type.kind != LS_TYPE_VOID &&
                        (a->type.kind == LS_TYPE_HANDLE) == (b->type.kind == LS_TYPE_HANDLE);
  if (lanes_clash || !is_numeric ||
      (needs_integers && (ls_type_is_float(a->type) || ls_type_is_float(b->type))))
    ls_refuse_ir(py, "%s cannot combine %s with %s", symbol, type_name(py, a->type),
                 type_name(py, b->type));
}

/* In a comparison in TVMScript, a Python number takes the type of the other side. */
static void convert_operands(LsPy *py, LsPyOp op, LsPyValue left, LsPyValue right, const LsExpr **a,
                             const LsExpr **b) {
  gboolean adapts = ls_py_is_symbolic(py) && op >= LS_PY_EQ;
  if (adapts && is_python_number(left)) {
    *b = ls_to_expr(py, right);
    *a = is_python_number(right) ? ls_to_expr(py, left) : ls_to_expr_as(py, left, (*b)->type);
  } else {
    *a = ls_to_expr(py, left);
    *b = adapts ? ls_to_expr_as(py, right, (*a)->type) : ls_to_expr(py, right);
  }
}

static const LsExpr *combine(LsPy *py, LsExprKind kind, const LsExpr *a, const LsExpr *b) {
  check_operands(py, "this operation", a, b, FALSE);
  if (kind >= LS_EXPR_DIV && kind <= LS_EXPR_FLOORMOD && ls_expr_is_int(b, 0) &&
      !ls_type_is_float(a->type))
    ls_refuse_ir(py, "division by zero");
  return ls_binary(ls_py_arena(py), kind, a, b);
}

const LsExpr *ls_combine_values(LsPy *py, LsExprKind kind, LsPyValue a, LsPyValue b) {
  if (kind == LS_EXPR_AND || kind == LS_EXPR_OR)
    return ls_binary(ls_py_arena(py), kind, ls_to_condition(py, a), ls_to_condition(py, b));
  return combine(py, kind, ls_to_expr(py, a), ls_to_expr(py, b));
}

static const LsExpr *combine_by_call(LsPy *py, LsPyOp op, const LsExpr *a, const LsExpr *b) {
  static const char *const names[] = {
      [LS_PY_POW] = "pow",
      [LS_PY_SHIFT_LEFT] = "shift_left",
      [LS_PY_SHIFT_RIGHT] = "shift_right",
      [LS_PY_BIT_AND] = "bitwise_and",
      [LS_PY_BIT_OR] = "bitwise_or",
      [LS_PY_BIT_XOR] = "bitwise_xor",
  };
  LsArena *arena = ls_py_arena(py);
  check_operands(py, ls_format(ls_py_scratch(py), "`%s`", ls_py_op_symbol(op)), a, b,
                 op != LS_PY_POW);
  LsType type = ls_type_common(a->type, b->type);
  if (a->kind == LS_EXPR_INT && b->kind == LS_EXPR_INT && op != LS_PY_POW &&
      (op >= LS_PY_BIT_AND || (guint64)b->value < type.bits)) {
    LsPyValue folded = ls_py_binary(py, op, ls_py_int(a->value), ls_py_int(b->value));
    if (ls_py_is_int(folded))
      return ls_number(arena, type, folded.integer);
  }
  return ls_call(arena, type, names[op],
                 LS_LIST_OF(LsExprs, ls_cast(arena, type, a), ls_cast(arena, type, b)));
}

static gboolean is_operand(LsPyValue value) {
  return value.type == &ls_expr_value_type || value.type == &ls_region_value_type ||
         is_python_number(value);
}

LsPyValue ls_expr_value_binary(LsPy *py, LsPyOp op, LsPyValue left, LsPyValue right) {
  static const LsExprKind kinds[LS_PY_OR + 1] = {
      [LS_PY_ADD] = LS_EXPR_ADD,
      [LS_PY_SUB] = LS_EXPR_SUB,
      [LS_PY_MUL] = LS_EXPR_MUL,
      [LS_PY_DIV] = LS_EXPR_DIV,
      [LS_PY_FLOORDIV] = LS_EXPR_FLOORDIV,
      [LS_PY_MOD] = LS_EXPR_FLOORMOD,
      [LS_PY_EQ] = LS_EXPR_EQ,
      [LS_PY_NE] = LS_EXPR_NE,
      [LS_PY_LT] = LS_EXPR_LT,
      [LS_PY_LE] = LS_EXPR_LE,
      [LS_PY_GT] = LS_EXPR_GT,
      [LS_PY_GE] = LS_EXPR_GE,
      [LS_PY_AND] = LS_EXPR_AND,
      [LS_PY_OR] = LS_EXPR_OR,
  };
  if (!is_operand(left) || !is_operand(right) || op == LS_PY_MATMUL)
    return LS_PY_ABSENT;
  if (op == LS_PY_AND || op == LS_PY_OR)
    return ls_expr_value(py, ls_combine_values(py, kinds[op], left, right));
  const LsExpr *a, *b;
  convert_operands(py, op, left, right, &a, &b);
  if (op == LS_PY_DIV && ls_type_is_integer(a->type) && ls_type_is_integer(b->type))
    ls_refuse_ir(py, "`/` between integers is ambiguous; write `//`, or `T.truncdiv`");
  return ls_expr_value(py,
                       kinds[op] ? combine(py, kinds[op], a, b) : combine_by_call(py, op, a, b));
}

static const LsExpr *negate(LsArena *arena, const LsExpr *e) {
  if (e->kind == LS_EXPR_FLOAT)
    return ls_float(arena, e->type, -e->real);
  return ls_mul(arena, e, ls_number(arena, e->type, -1));
}

static LsPyValue expr_unary(LsPy *py, LsPyOp op, LsPyValue self) {
  LsArena *arena = ls_py_arena(py);
  const LsExpr *e = self.pointer;
  switch (op) {
  case LS_PY_NOT:
    return ls_expr_value(py, ls_not(arena, ls_to_condition(py, self)));
  case LS_PY_NEGATE:
    check_operands(py, "`-`", e, ls_int(arena, LS_INT32, -1), FALSE);
    return ls_expr_value(py, negate(arena, e));
  case LS_PY_INVERT:
    return ls_expr_value(py, ls_call(arena, e->type, "bitwise_not", LS_LIST_OF(LsExprs, e)));
  case LS_PY_ABS:
    return ls_py_call(py, ls_intrinsic_value(py, "abs"), LS_LIST_OF(LsPyValues, self));
  default:
    return self;
  }
}

const LsExpr *ls_choose_values(LsPy *py, LsExprKind kind, LsPyValue condition, LsPyValue then,
                               LsPyValue otherwise) {
  const LsExpr *a = ls_to_expr(py, then);
  const LsExpr *b = ls_to_expr(py, otherwise);
  check_operands(py, "a choice", a, b, FALSE);
  return ls_choose(ls_py_arena(py), kind, ls_to_condition(py, condition), a, b);
}

static LsPyValue expr_choose(LsPy *py, LsPyValue self, LsPyValue then, LsPyValue otherwise) {
  return ls_expr_value(py, ls_choose_values(py, LS_EXPR_IF_THEN_ELSE, self, then, otherwise));
}

/* As in TVM, `==` asks whether both sides are the same thing. */
static gboolean expr_truth(LsPy *py, LsPyValue self) {
  const LsExpr *e = self.pointer;
  if (e->kind == LS_EXPR_INT)
    return e->value != 0;
  if (e->kind == LS_EXPR_EQ || e->kind == LS_EXPR_NE)
    return ls_expr_equal(e->a, e->b) == (e->kind == LS_EXPR_EQ);
  ls_py_raise(py, "ValueError",
              "`%s` is symbolic, so Python cannot tell whether it holds; use `tir.all`, `tir.any` "
              "or `if_then_else`",
              ls_print_expr(ls_py_scratch(py), e));
}

static LsPyValue expr_index(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  const LsExpr *e = self.pointer;
  return e->kind == LS_EXPR_INT ? ls_py_int(e->value) : LS_PY_ABSENT;
}

static LsPyValue expr_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsExpr *e = self.pointer;
  if (ls_py_str_is(name, "dtype"))
    return ls_py_str(py, type_name(py, e->type));
  if (ls_py_str_is(name, "ty"))
    return ls_dtype_value(e->type);
  /* In TVM 0.9 and 0.10, what `T.allocate` gives is both a buffer and its pointer. */
  if (ls_py_str_is(name, "data") && e->type.kind == LS_TYPE_HANDLE)
    return self;
  if (ls_py_str_is(name, "value") && e->kind <= LS_EXPR_STRING)
    return e->kind == LS_EXPR_INT     ? ls_py_int(e->value)
           : e->kind == LS_EXPR_FLOAT ? ls_py_float(e->real)
                                      : ls_py_str(py, e->name);
  if (ls_py_str_is(name, "name") && e->kind == LS_EXPR_VAR)
    return ls_py_str(py, e->name);
  if (ls_expr_is_binary(e) && (ls_py_str_is(name, "a") || ls_py_str_is(name, "b")))
    return ls_expr_value(py, name->text[0] == 'a' ? e->a : e->b);
  if (e->kind == LS_EXPR_LOAD && ls_py_str_is(name, "buffer"))
    return ls_buffer_value(e->buffer);
  if (e->kind == LS_EXPR_LOAD && ls_py_str_is(name, "indices"))
    return ls_exprs_value(py, e->args);
  return LS_PY_ABSENT;
}

const LsExpr *ls_cast_value(LsPy *py, LsType type, LsPyValue value) {
  const LsExpr *e = ls_to_expr(py, value);
  if (e->type.lanes > 1 && e->type.lanes != type.lanes)
    ls_refuse_ir(py, "%s cannot be cast to %s", type_name(py, e->type), type_name(py, type));
  return ls_cast(ls_py_arena(py), type, e);
}

static LsPyValue expr_astype(LsPyCall *call) {
  LsPyValue dtype;
  ls_py_bind(call, "dtype span?", &dtype, NULL);
  return ls_expr_value(call->py,
                       ls_cast_value(call->py, ls_to_type(call->py, dtype, LS_VOID), call->self));
}

static LsPyValue expr_equal(LsPyCall *call) {
  LsPyValue other;
  ls_py_bind(call, "other", &other);
  if (call->tag)
    return ls_py_bool(ls_py_same(call->self, ls_py_operand(call->py, other)));
  return ls_py_binary(call->py, LS_PY_EQ, call->self, other);
}

static LsPyValue expr_item(LsPy *py, LsPyValue self, LsPyValue key) {
  return ls_py_item(py, ls_buffer_at(py, self), key);
}

static const char *expr_repr(LsPy *py, LsPyValue self) {
  return ls_print_expr(ls_py_scratch(py), self.pointer);
}

static const LsPyNative expr_methods[] = {
    LS_PY_PURE("astype", expr_astype, 0),
    LS_PY_PURE("equal", expr_equal, FALSE),
    LS_PY_PURE("same_as", expr_equal, TRUE),
    {0},
};

const LsPyType ls_expr_value_type = {
    .name = "PrimExpr",
    .methods = expr_methods,
    .attribute = expr_attribute,
    .item = expr_item,
    .binary = ls_expr_value_binary,
    .unary = expr_unary,
    .choose = expr_choose,
    .index = expr_index,
    .truth = expr_truth,
    .repr = expr_repr,
};

LsPyValue ls_dtype_value(LsType type) {
  LsPyValue value = {.type = &ls_dtype_value_type};
  memcpy(&value.integer, &type, sizeof type);
  return value;
}

LsType ls_to_type(LsPy *py, LsPyValue value, LsType fallback) {
  LsType type = fallback;
  if (value.type == &ls_dtype_value_type)
    memcpy(&type, &value.integer, sizeof type);
  else if (ls_py_given(value) && ls_py_to_str(py, value)->length == 0)
    type = LS_VOID;
  else if (ls_py_given(value) && !ls_type_parse(value.str->text, &type))
    ls_refuse_ir(py, "`%s` is not a type", value.str->text);
  return type;
}

const LsExpr *ls_constant_of(LsPy *py, LsType type, LsPyValue value) {
  if (value.type == &ls_py_str_type && ls_type_is_float(type))
    value = ls_py_call(py, ls_py_object(&ls_py_type_type, &ls_py_float_type),
                       LS_LIST_OF(LsPyValues, value));
  return ls_cast_value(py, type, ls_py_object(&ls_expr_value_type, ls_to_expr_as(py, value, type)));
}

/* `T.int32(4)` is a constant, `T.int32(x)` a cast and `T.int32()` a new variable. */
static LsPyValue dtype_call(LsPyCall *call) {
  LsPy *py = call->py;
  LsType type = ls_to_type(py, call->self, LS_VOID);
  LsPyValue value;
  ls_py_bind(call, "expr? ...", &value);
  if (ls_py_is_opaque(value))
    return value;
  if (ls_py_given(value) && type.kind != LS_TYPE_HANDLE)
    return ls_expr_value(py, ls_constant_of(py, type, value));
  LsPyValue is_size = ls_py_keyword(call, "is_size_var");
  const char *name = ls_py_target_name(call, 0, "v");
  return ls_expr_value(py, is_size.type && ls_py_truth(py, is_size)
                               ? ls_size_var(ls_py_arena(py), name, type)
                               : ls_var(ls_py_arena(py), name, type));
}

static const char *dtype_repr(LsPy *py, LsPyValue self) {
  return type_name(py, ls_to_type(py, self, LS_VOID));
}

const LsPyType ls_dtype_value_type = {.name = "DataType", .call = dtype_call, .repr = dtype_repr};
