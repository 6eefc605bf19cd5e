/* Python's operations, dispatched to the hooks of types; and the types that have little to them. */
#include "ir/python/private.h"

const char *ls_py_op_symbol(LsPyOp op) {
  static const char *const symbols[] = {
      "+",      "-",  "*",      "/",   "//", "%",   "**", "@", "<<", ">>",
      "&",      "|",  "^",      "==",  "!=", "<",   "<=", ">", ">=", "is",
      "is not", "in", "not in", "and", "or", "not", "-",  "+", "~",  "abs",
  };
  G_STATIC_ASSERT(G_N_ELEMENTS(symbols) == LS_PY_ABS + 1);
  return symbols[op];
}

const char *ls_py_type_name(LsPyValue value) {
  const LsPyStr *class_name = ls_py_class_name(ls_py_type_of(value));
  return class_name ? class_name->text : value.type->name;
}

LsPyValue ls_py_operand(LsPy *py, LsPyValue value) {
  return value.type->operand ? value.type->operand(py, value) : value;
}

gint64 ls_py_to_int(LsPy *py, LsPyValue value) {
  value = ls_py_operand(py, value);
  if (ls_py_is_int(value))
    return value.integer;
  if (value.type == &ls_py_wide_type)
    ls_py_fail(py, "input/too-large", "%s is beyond the limit of 64 bits", ls_py_repr(py, value));
  LsPyValue index = value.type->index ? value.type->index(py, value) : LS_PY_ABSENT;
  if (!index.type)
    ls_py_expected(py, "an integer", value);
  return index.integer;
}

double ls_py_to_float(LsPy *py, LsPyValue value) {
  value = ls_py_operand(py, value);
  if (value.type == &ls_py_float_type)
    return value.real;
  if (!ls_py_is_integer(value) && !value.type->index)
    ls_py_expected(py, "a number", value);
  return (double)ls_py_to_wide(py, value);
}

const LsPyStr *ls_py_to_str(LsPy *py, LsPyValue value) {
  if (value.type != &ls_py_str_type)
    ls_py_expected(py, "a string", value);
  return value.str;
}

const char *ls_py_to_text(LsPy *py, LsPyValue value) {
  return ls_py_lasting(py, ls_py_to_str(py, value));
}

LsPyValues ls_py_to_items(LsPy *py, LsPyValue iterable) {
  LsPyValues items = {0};
  if (ls_py_is_sequence(iterable))
    items = *(const LsPyValues *)iterable.pointer;
  else
    ls_py_extend(py, &items, iterable);
  ls_py_spend(py, items.len / 8);
  return ls_list_slice(items, 0, items.len);
}

LsPyValues ls_py_spread(LsPy *py, LsPyValue value) {
  if (ls_py_is_sequence(value))
    return ls_py_to_items(py, value);
  return ls_list_copy(py->scratch, LS_LIST_OF(LsPyValues, value));
}

static LsPyValue contains(LsPy *py, LsPyValue container, LsPyValue item) {
  if (container.type->contains)
    return ls_py_bool(container.type->contains(py, container, item));
  LsPyValue result = ls_py_bool(FALSE);
  gint64 cursor = 0;
  for (LsPyValue member; (member = ls_py_next(py, container, &cursor)).type;) {
    if (ls_py_is_opaque(member))
      result = member;
    else if (ls_py_equal(py, member, item))
      return ls_py_bool(TRUE);
  }
  return result;
}

static LsPyValue dispatch(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  LsPyValue result = a.type->binary ? a.type->binary(py, op, a, b) : LS_PY_ABSENT;
  if (!result.type && b.type != a.type && b.type->binary)
    result = b.type->binary(py, op, a, b);
  if (result.type)
    return result;
  if (op == LS_PY_EQ || op == LS_PY_NE)
    return ls_py_bool(ls_py_same(a, b) == (op == LS_PY_EQ));
  ls_py_raise(py, "TypeError", "`%s` does not work between `%s` and `%s`", ls_py_op_symbol(op),
              ls_py_type_name(a), ls_py_type_name(b));
}

LsPyValue ls_py_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  if (ls_py_is_opaque(a) || ls_py_is_opaque(b))
    return ls_py_is_opaque(a) ? a : b;
  switch (op) {
  case LS_PY_IS:
  case LS_PY_IS_NOT:
    return ls_py_bool(ls_py_same(a, b) == (op == LS_PY_IS));
  case LS_PY_IN:
    return contains(py, b, a);
  case LS_PY_NOT_IN:
    return ls_py_unary(py, LS_PY_NOT, contains(py, b, a));
  default:
    return dispatch(py, op, ls_py_operand(py, a), ls_py_operand(py, b));
  }
}

LsPyValue ls_py_unary(LsPy *py, LsPyOp op, LsPyValue value) {
  if (ls_py_is_opaque(value))
    return value;
  value = ls_py_operand(py, value);
  if (op == LS_PY_NOT && !(value.type->choose && py->context.symbolic))
    return ls_py_bool(!ls_py_truth(py, value));
  LsPyValue result = value.type->unary ? value.type->unary(py, op, value) : LS_PY_ABSENT;
  if (!result.type)
    ls_py_raise(py, "TypeError", "`%s` does not work on `%s`", ls_py_op_symbol(op),
                ls_py_type_name(value));
  return result;
}

gboolean ls_py_equal(LsPy *py, LsPyValue a, LsPyValue b) {
  if (ls_py_same(a, b))
    return TRUE;
  ls_py_check_stack(py);
  return ls_py_truth(py, ls_py_binary(py, LS_PY_EQ, a, b));
}

gboolean ls_py_truth(LsPy *py, LsPyValue value) {
  value = ls_py_operand(py, value);
  if (ls_py_is_int(value))
    return value.integer != 0;
  if (ls_py_is_opaque(value))
    ls_py_expected(py, "a truth value", value);
  if (value.type->truth)
    return value.type->truth(py, value);
  return !value.type->length || value.type->length(py, value) > 0;
}

gint64 ls_py_length(LsPy *py, LsPyValue value) {
  if (!value.type->length)
    ls_py_expected(py, "something with a length", value);
  return value.type->length(py, value);
}

LsPyValue ls_py_next(LsPy *py, LsPyValue iterable, gint64 *cursor) {
  if (!iterable.type->next)
    ls_py_expected(py, "something to iterate over", iterable);
  ls_py_spend(py, 1);
  return iterable.type->next(py, iterable, cursor);
}

LsPyValue ls_py_item(LsPy *py, LsPyValue value, LsPyValue key) {
  if (ls_py_is_opaque(value))
    return ls_py_opaque(py, py->here);
  if (ls_py_is_opaque(key))
    return key;
  LsPyValue item = value.type->item ? value.type->item(py, value, key) : LS_PY_ABSENT;
  if (!item.type)
    ls_py_raise(py, "TypeError", "a `%s` cannot be indexed", ls_py_type_name(value));
  return item;
}

void ls_py_set_item(LsPy *py, LsPyValue value, LsPyValue key, LsPyValue item) {
  if (value.type->set_item)
    value.type->set_item(py, value, key, item);
  else if (!ls_py_is_opaque(value))
    ls_py_raise(py, "TypeError", "the items of a `%s` cannot be set", ls_py_type_name(value));
}

LsPyValue ls_py_find_native(LsPy *py, const LsPyNative *table, const LsPyStr *name,
                            LsPyValue self) {
  for (; table && table->name; table++)
    if (g_str_equal(table->name, name->text))
      return ls_py_native(py, *table, self);
  return LS_PY_ABSENT;
}

LsPyValue ls_py_find_attribute(LsPy *py, LsPyValue value, const LsPyStr *name) {
  LsPyValue found = value.type->attribute ? value.type->attribute(py, value, name) : LS_PY_ABSENT;
  return found.type ? found : ls_py_find_native(py, value.type->methods, name, value);
}

LsPyValue ls_py_attribute(LsPy *py, LsPyValue value, const LsPyStr *name) {
  LsPyValue found = ls_py_find_attribute(py, value, name);
  if (found.type)
    return found;
  if (value.type->is_partly_modelled)
    return ls_py_opaque(py, py->here);
  ls_py_raise(py, "AttributeError", "`%s` has no attribute `%s`", ls_py_type_name(value),
              name->text);
}

void ls_py_set_attribute(LsPy *py, LsPyValue value, const LsPyStr *name, LsPyValue attribute) {
  if (value.type->set_attribute)
    value.type->set_attribute(py, value, name, attribute);
  else if (!ls_py_is_opaque(value))
    ls_py_raise(py, "AttributeError", "`%s` of a `%s` cannot be set", name->text,
                ls_py_type_name(value));
}

const char *ls_py_repr(LsPy *py, LsPyValue value) {
  ls_py_check_stack(py);
  ls_py_spend(py, 1);
  if (value.type->repr)
    return value.type->repr(py, value);
  return ls_format(py->scratch, "<%s>", value.type->name);
}

const LsPyStr *ls_py_show(LsPy *py, LsPyValue value) {
  LsPyValue own = value.type == &ls_py_str_type ? value : ls_py_instance_str(py, value);
  return own.type == &ls_py_str_type ? own.str : ls_py_name(py, ls_py_repr(py, value));
}

static gboolean none_truth(LsPy *py G_GNUC_UNUSED, LsPyValue self G_GNUC_UNUSED) {
  return FALSE;
}

static const char *singleton_repr(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return self.type == &ls_py_none_type ? "None" : "Ellipsis";
}

const LsPyType ls_py_none_type = {.name = "NoneType", .truth = none_truth, .repr = singleton_repr};
const LsPyType ls_py_ellipsis_type = {.name = "ellipsis", .repr = singleton_repr};

LsPyValue ls_py_opaque(LsPy *py, LsSpan origin) {
  return ls_py_object(&ls_py_opaque_type, ls_arena_copy(py->scratch, &origin, sizeof origin));
}

LsSpan ls_py_opaque_origin(LsPyValue opaque) {
  return *(const LsSpan *)opaque.pointer;
}

static void let_escape(const LsPyCall *call, LsPyArgs arguments) {
  LS_EACH (argument, arguments)
    if (argument.value.type->escapes)
      argument.value.type->escapes(call->py, argument.value, call);
}

static LsPyValue opaque_call(LsPyCall *call) {
  let_escape(call, call->positional);
  let_escape(call, call->keywords);
  return ls_py_opaque(call->py, call->span);
}

static LsPyValue opaque_attribute(LsPy *py, LsPyValue self G_GNUC_UNUSED,
                                  const LsPyStr *name G_GNUC_UNUSED) {
  return ls_py_opaque(py, py->here);
}

const LsPyType ls_py_opaque_type = {
    .name = "unknown value",
    .call = opaque_call,
    .attribute = opaque_attribute,
};

static LsPyValue type_call(LsPyCall *call) {
  const LsPyType *type = call->self.pointer;
  if (!type->construct)
    return opaque_call(call);
  call->name = type->name;
  return type->constructs_purely ? ls_py_call_purely(call, type->construct) : type->construct(call);
}

/* `str.upper` as a function of its object. */
static LsPyValue call_unbound(LsPyCall *call) {
  LsPyValue self;
  ls_py_bind(call, "self ...", &self);
  LsPyCall rest = *call;
  rest.positional =
      ls_list_slice(call->positional, MIN(1, call->positional.len), call->positional.len);
  return ls_py_forward(&rest, ls_py_attribute(call->py, self, call->self.str));
}

static LsPyValue type_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsPyType *type = self.pointer;
  if (ls_py_str_is(name, "__name__"))
    return ls_py_str(py, type->name);
  if (ls_py_find_native(py, type->methods, name, LS_PY_ABSENT).type)
    return ls_py_native(py, (LsPyNative)LS_PY_NATIVE(name->text, call_unbound, 0),
                        ls_py_object(&ls_py_str_type, name));
  return ls_py_find_native(py, type->statics, name, self);
}

/* `list[int]` is only ever an annotation. */
static LsPyValue type_item(LsPy *py, LsPyValue self G_GNUC_UNUSED, LsPyValue key G_GNUC_UNUSED) {
  return ls_py_opaque(py, py->here);
}

static LsPyValue type_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  return op == LS_PY_BIT_OR ? ls_py_tuple(py, LS_LIST_OF(LsPyValues, a, b)) : LS_PY_ABSENT;
}

static const char *type_repr(LsPy *py, LsPyValue self) {
  return ls_format(py->scratch, "<class '%s'>", ((const LsPyType *)self.pointer)->name);
}

static LsPyValue type_construct(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "object", &value);
  return ls_py_is_opaque(value) ? value : ls_py_type_of(value);
}

const LsPyType ls_py_type_type = {
    .name = "type",
    .is_partly_modelled = TRUE,
    .construct = type_construct,
    .call = type_call,
    .attribute = type_attribute,
    .item = type_item,
    .binary = type_binary,
    .repr = type_repr,
};
