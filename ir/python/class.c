/* Classes written in Python, their instances, and exceptions. A class that is a dataclass or a
 * named tuple is a record: it gets its constructor, equality and text from its fields. */
#include "ir/python/private.h"

typedef struct Class Class;
struct Class {
  const LsPyStr *name;
  LsPyDict members;
  LS_LIST(const Class *) lineage; /* itself, then its bases in the order of lookup */
  gboolean has_unknown_base, is_record;
};

typedef struct {
  const Class *class;
  LsPyDict attributes;
} Instance;

/* What `super()` gives: @self, with lookup starting after @class. */
typedef struct {
  LsPyValue self;
  const Class *class;
} Super;

static const LsPyType class_type, instance_type;

/* These point to the function that they wrap. */
static const LsPyType static_type = {.name = "staticmethod"};
static const LsPyType class_method_type = {.name = "classmethod"};
static const LsPyType property_type = {.name = "property", .is_partly_modelled = TRUE};

const LsPyDict *ls_py_class_members(LsPyValue value) {
  return value.type == &class_type ? &((const Class *)value.pointer)->members : NULL;
}

const LsPyStr *ls_py_class_name(LsPyValue class_value) {
  return class_value.type == &class_type ? ((const Class *)class_value.pointer)->name : NULL;
}

LsPyValue ls_py_type_of(LsPyValue value) {
  if (value.type == &instance_type)
    return ls_py_object(&class_type, ((const Instance *)value.pointer)->class);
  return ls_py_object(&ls_py_type_type,
                      value.type == &ls_py_wide_type ? &ls_py_int_type : value.type);
}

gboolean ls_py_is_subclass(LsPyValue class_value, LsPyValue base) {
  if (base.type == &ls_py_tuple_type) {
    LS_EACH (option, *(const LsPyValues *)base.pointer)
      if (option.type != &ls_py_tuple_type && ls_py_is_subclass(class_value, option))
        return TRUE;
    return FALSE;
  }
  if (class_value.type == &class_type)
    return ls_list_has(((const Class *)class_value.pointer)->lineage, base.pointer);
  return ls_py_same(class_value, base) ||
         (class_value.pointer == &ls_py_bool_type && base.pointer == &ls_py_int_type);
}

static void inherit(LsPy *py, Class *class, LsPyValue base) {
  if (base.type != &class_type) {
    class->has_unknown_base = TRUE;
    return;
  }
  const Class *parent = base.pointer;
  class->has_unknown_base |= parent->has_unknown_base;
  class->is_record |= parent->is_record;
  LS_EACH (ancestor, parent->lineage) {
    /* A base that two parents share comes after both. */
    int earlier = ls_list_find(class->lineage, ancestor);
    ls_py_spend(py, class->lineage.len);
    for (int i = earlier; earlier >= 0 && i + 1 < class->lineage.len; i++)
      class->lineage.items[i] = class->lineage.items[i + 1];
    class->lineage.len -= earlier >= 0;
    ls_list_push(py->scratch, &class->lineage, ancestor);
  }
}

LsPyValue ls_py_class_new(LsPy *py, const LsPyStr *name, LsPyValues bases, LsPyDict members) {
  Class *class = ls_new(py->scratch, Class);
  *class = (Class){.name = name, .members = members};
  ls_list_push(py->scratch, &class->lineage, class);
  LS_EACH (base, bases)
    inherit(py, class, base);
  return ls_py_object(&class_type, class);
}

static LsPyValue find_member(const Class *class, int first, const LsPyStr *name) {
  for (int i = first; i < class->lineage.len; i++) {
    LsPyValue member = ls_py_dict_get_name(&class->lineage.items[i]->members, name);
    if (member.type)
      return member;
  }
  return LS_PY_ABSENT;
}

/* @member as it is seen through @self, an instance or a class. */
static LsPyValue bind_member(LsPy *py, LsPyValue member, LsPyValue self) {
  gboolean is_instance = self.type == &instance_type;
  if (member.type == &static_type)
    return *(const LsPyValue *)member.pointer;
  if (member.type == &class_method_type)
    return ls_py_method_new(py, *(const LsPyValue *)member.pointer,
                            is_instance ? ls_py_type_of(self) : self);
  if (member.type == &property_type && is_instance)
    return ls_py_call(py, *(const LsPyValue *)member.pointer, LS_LIST_OF(LsPyValues, self));
  return member.type == &ls_py_function_type && is_instance ? ls_py_method_new(py, member, self)
                                                            : member;
}

static LsPyValue special_method(LsPy *py, LsPyValue self, const char *name) {
  if (self.type != &instance_type)
    return LS_PY_ABSENT;
  return bind_member(
      py, find_member(((const Instance *)self.pointer)->class, 0, ls_py_name(py, name)), self);
}

/* Absent if @self has no such method. */
static LsPyValue call_special(LsPy *py, LsPyValue self, const char *name, LsPyValues arguments) {
  LsPyValue method = special_method(py, self, name);
  return method.type ? ls_py_call(py, method, arguments) : method;
}

static LsPyValue require_special(LsPy *py, LsPyValue self, const char *name, LsPyValues arguments) {
  return ls_py_call(py, ls_py_attribute(py, self, ls_py_name(py, name)), arguments);
}

static LsPyValues field_names(LsPy *py, const Class *class) {
  LsPyValues names = {0};
  for (int i = class->lineage.len - 1; i >= 0; i--) {
    LsPyValue annotated =
        ls_py_dict_get_name(&class->lineage.items[i]->members, ls_py_name(py, "__annotations__"));
    if (annotated.type)
      ls_py_extend(py, &names, annotated);
  }
  return ls_py_to_items(py, ls_py_set(py, names));
}

static LsPyValue field_values(LsPy *py, LsPyValue record) {
  LsPyValues items = field_names(py, ((const Instance *)record.pointer)->class);
  for (int i = 0; i < items.len; i++)
    items.items[i] = ls_py_attribute(py, record, ls_py_to_str(py, items.items[i]));
  return ls_py_sequence(py, &ls_py_tuple_type, items);
}

static gboolean is_record(LsPyValue value) {
  return value.type == &instance_type && ((const Instance *)value.pointer)->class->is_record;
}

static void fill_record(const LsPyCall *call, Instance *record) {
  LsPy *py = call->py;
  const char *class_name = record->class->name->text;
  LsPyValues names = field_names(py, record->class);
  int n_given = 0;
  for (int i = 0; i < names.len; i++) {
    const LsPyStr *name = ls_py_to_str(py, names.items[i]);
    const LsPyArg *argument = ls_py_argument(call, i, name->text);
    LsPyValue value = argument ? argument->value : find_member(record->class, 0, name);
    if (!value.type)
      ls_py_raise(py, "TypeError", "`%s` lacks its argument `%s`", class_name, name->text);
    if (value.type == &static_type) /* from `field(default_factory=...)` */
      value = ls_py_call(py, *(const LsPyValue *)value.pointer, (LsPyValues){0});
    ls_py_dict_set_name(py, &record->attributes, name, value);
    n_given += argument != NULL;
  }
  if (n_given < call->positional.len + call->keywords.len)
    ls_py_raise(py, "TypeError", "`%s` got an argument for which it has no field", class_name);
  call_special(py, ls_py_object(&instance_type, record), "__post_init__", (LsPyValues){0});
}

static gboolean is_exception(LsPy *py, LsPyValue value) {
  return ls_py_is_subclass(ls_py_type_of(value), ls_py_exception_class(py, "BaseException", NULL));
}

/* The constructor of a class that has none of its own. */
static LsPyValue default_init(LsPyCall *call) {
  LsPy *py = call->py;
  if (is_record(call->self))
    fill_record(call, call->self.object);
  else if (is_exception(py, call->self))
    ls_py_set_attribute(py, call->self, ls_py_name(py, "args"),
                        ls_py_tuple(py, ls_py_rest(call, 0)));
  return LS_PY_NONE;
}

static LsPyValue default_init_of(LsPy *py, LsPyValue self) {
  return ls_py_native(py, (LsPyNative)LS_PY_NATIVE("__init__", default_init, 0), self);
}

static LsPyValue class_call(LsPyCall *call) {
  Instance *instance = ls_new(call->py->scratch, Instance);
  instance->class = call->self.pointer;
  LsPyValue self = ls_py_object(&instance_type, instance);
  LsPyValue init = special_method(call->py, self, "__init__");
  ls_py_forward(call, init.type ? init : default_init_of(call->py, self));
  return self;
}

static LsPyValue inherited(LsPy *py, const Class *class, int first, LsPyValue self,
                           const LsPyStr *name) {
  LsPyValue member = find_member(class, first, name);
  if (!member.type && ls_py_str_is(name, "__init__"))
    return default_init_of(py, self);
  if (!member.type && class->has_unknown_base)
    return ls_py_opaque(py, py->here);
  return bind_member(py, member, self);
}

static LsPyValue class_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  if (ls_py_str_is(name, "__name__"))
    return ls_py_object(&ls_py_str_type, ls_py_class_name(self));
  return inherited(py, self.pointer, 0, self, name);
}

static void class_set_attribute(LsPy *py, LsPyValue self, const LsPyStr *name, LsPyValue value) {
  ls_py_dict_set_name(py, &((Class *)self.object)->members, name, value);
}

static const char *class_repr(LsPy *py, LsPyValue self) {
  return ls_format(py->scratch, "<class '%s'>", ls_py_class_name(self)->text);
}

static const LsPyType class_type = {
    .name = "class",
    .call = class_call,
    .attribute = class_attribute,
    .set_attribute = class_set_attribute,
    .repr = class_repr,
};

static LsPyValue instance_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const Instance *instance = self.pointer;
  LsPyValue value = ls_py_dict_get_name(&instance->attributes, name);
  if (!value.type && ls_py_str_is(name, "__class__"))
    return ls_py_type_of(self);
  return value.type ? value : inherited(py, instance->class, 0, self, name);
}

static void instance_set_attribute(LsPy *py, LsPyValue self, const LsPyStr *name, LsPyValue value) {
  ls_py_dict_set_name(py, &((Instance *)self.object)->attributes, name, value);
}

static LsPyValue instance_call(LsPyCall *call) {
  return ls_py_forward(call,
                       ls_py_attribute(call->py, call->self, ls_py_name(call->py, "__call__")));
}

static LsPyValue instance_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsPyValue item = call_special(py, self, "__getitem__", LS_LIST_OF(LsPyValues, key));
  return !item.type && is_record(self) ? ls_py_item(py, field_values(py, self), key) : item;
}

static void instance_set_item(LsPy *py, LsPyValue self, LsPyValue key, LsPyValue value) {
  require_special(py, self, "__setitem__", LS_LIST_OF(LsPyValues, key, value));
}

static LsPyValue instance_binary(LsPy *py, LsPyOp op, LsPyValue a, LsPyValue b) {
  static const char *const names[] = {
      "add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "matmul", "lshift", "rshift",
      "and", "or",  "xor", "eq",      "ne",       "lt",  "le",  "gt",     "ge"};
  static const LsPyOp mirrored[] = {LS_PY_EQ, LS_PY_NE, LS_PY_GT, LS_PY_GE, LS_PY_LT, LS_PY_LE};
  if (op > LS_PY_GE)
    return LS_PY_ABSENT;
  if (op == LS_PY_NE && !special_method(py, a, "__ne__").type)
    return ls_py_unary(py, LS_PY_NOT, ls_py_binary(py, LS_PY_EQ, a, b));
  LsPyValue result =
      call_special(py, a, ls_format(py->scratch, "__%s__", names[op]), LS_LIST_OF(LsPyValues, b));
  const char *reflected = ls_py_is_comparison(op)
                              ? ls_format(py->scratch, "__%s__", names[mirrored[op - LS_PY_EQ]])
                              : ls_format(py->scratch, "__r%s__", names[op]);
  if (!result.type)
    result = call_special(py, b, reflected, LS_LIST_OF(LsPyValues, a));
  if (!result.type && op == LS_PY_EQ && is_record(a) &&
      ls_py_same(ls_py_type_of(a), ls_py_type_of(b)))
    return ls_py_binary(py, op, field_values(py, a), field_values(py, b));
  return result;
}

static LsPyValue instance_unary(LsPy *py, LsPyOp op, LsPyValue self) {
  static const char *const names[] = {"__neg__", "__pos__", "__invert__", "__abs__"};
  return call_special(py, self, names[op - LS_PY_NEGATE], (LsPyValues){0});
}

/* @cursor holds the address of the items that are left. */
static LsPyValue instance_next(LsPy *py, LsPyValue self, gint64 *cursor) {
  LsPyValue rest = {.type = &ls_py_iterator_type, .integer = *cursor};
  if (!rest.pointer) {
    LsPyValue iterable = is_record(self) ? field_values(py, self)
                                         : require_special(py, self, "__iter__", (LsPyValues){0});
    if (iterable.type == &instance_type)
      ls_py_fail(py, "input/unsupported", "iterators with `__next__` are not supported");
    rest = ls_py_iterator(py, ls_py_to_items(py, iterable));
    *cursor = rest.integer;
  }
  return ls_py_next(py, rest, cursor);
}

static gint64 instance_length(LsPy *py, LsPyValue self) {
  if (is_record(self))
    return ls_py_length(py, field_values(py, self));
  return ls_py_to_int(py, require_special(py, self, "__len__", (LsPyValues){0}));
}

static gboolean instance_truth(LsPy *py, LsPyValue self) {
  LsPyValue truth = call_special(py, self, "__bool__", (LsPyValues){0});
  if (!truth.type)
    truth = call_special(py, self, "__len__", (LsPyValues){0});
  return !truth.type || ls_py_truth(py, truth);
}

LsPyValue ls_py_instance_str(LsPy *py, LsPyValue value) {
  LsPyValue own = call_special(py, value, "__str__", (LsPyValues){0});
  if (own.type || !is_exception(py, value))
    return own;
  LsPyValue args = ls_py_find_attribute(py, value, ls_py_name(py, "args"));
  LsPyValues items = args.type ? ls_py_spread(py, args) : (LsPyValues){0};
  ls_py_check_stack(py);
  if (items.len == 0)
    return ls_py_str(py, "");
  return ls_py_object(&ls_py_str_type, ls_py_show(py, items.len == 1 ? items.items[0] : args));
}

static const char *instance_repr(LsPy *py, LsPyValue self) {
  LsPyValue own = call_special(py, self, "__repr__", (LsPyValues){0});
  if (own.type)
    return ls_py_show(py, own)->text;
  if (!is_record(self))
    return ls_format(py->scratch, "<%s object>", ls_py_type_name(self));
  LsStrings fields = {0};
  LsPyValues names = field_names(py, ((const Instance *)self.pointer)->class);
  LS_EACH (name, names)
    ls_list_push(py->scratch, &fields,
                 ls_format(py->scratch, "%s=%s", ls_py_to_str(py, name)->text,
                           ls_py_repr(py, ls_py_attribute(py, self, name.str))));
  return ls_format(py->scratch, "%s(%s)", ls_py_type_name(self),
                   ls_strings_join(py->scratch, fields, ", "));
}

static const LsPyType instance_type = {
    .name = "object",
    .call = instance_call,
    .attribute = instance_attribute,
    .set_attribute = instance_set_attribute,
    .item = instance_item,
    .set_item = instance_set_item,
    .binary = instance_binary,
    .unary = instance_unary,
    .next = instance_next,
    .length = instance_length,
    .truth = instance_truth,
    .repr = instance_repr,
};

static LsPyValue super_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const Super *super = self.pointer;
  const Class *class = ls_py_type_of(super->self).pointer;
  return inherited(py, class, ls_list_find(class->lineage, super->class) + 1, super->self, name);
}

static const LsPyType super_type = {.name = "super", .attribute = super_attribute};

static LsPyValue call_super(LsPyCall *call) {
  const LsPyFrame *frame = call->py->context.frame;
  if (!frame || frame->first_argument.type != &instance_type)
    return ls_py_opaque(call->py, call->span);
  Super *super = ls_new(call->py->scratch, Super);
  super->self = frame->first_argument;
  LS_EACH (class, ((const Instance *)super->self.pointer)->class->lineage)
    if (class->name == frame->function->scope->class_name)
      super->class = class;
  return ls_py_object(&super_type, super);
}

static LsPyValue wrap(LsPy *py, const LsPyType *type, LsPyValue function) {
  return ls_py_object(type, ls_arena_copy(py->scratch, &function, sizeof function));
}

static LsPyValue call_wrapper(LsPyCall *call) {
  static const LsPyType *const types[] = {&static_type, &class_method_type, &property_type};
  LsPyValue function;
  ls_py_bind(call, "function", &function);
  return wrap(call->py, types[call->tag], function);
}

static LsPyValue call_dataclass(LsPyCall *call) {
  LsPyValue class;
  ls_py_bind(call, "cls? ...", &class);
  if (class.type != &class_type)
    return ls_py_native(call->py, (LsPyNative)LS_PY_NATIVE("dataclass", call_dataclass, 0),
                        LS_PY_ABSENT);
  ((Class *)class.object)->is_record = TRUE;
  return class;
}

static LsPyValue call_field(LsPyCall *call) {
  LsPyValue factory = ls_py_keyword(call, "default_factory");
  LsPyValue value =
      factory.type ? wrap(call->py, &static_type, factory) : ls_py_keyword(call, "default");
  return value.type ? value : LS_PY_NONE;
}

static LsPyValue record_class(LsPy *py, const LsPyStr *name) {
  LsPyValue class = ls_py_class_new(py, name, (LsPyValues){0}, (LsPyDict){0});
  ((Class *)class.object)->is_record = TRUE;
  return class;
}

static LsPyValue call_namedtuple(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue name, fields;
  ls_py_bind(call, "typename field_names", &name, &fields);
  if (fields.type == &ls_py_str_type) {
    char *words = g_strdelimit((char *)ls_strdup(py->scratch, fields.str->text), ",", ' ');
    fields = require_special(py, ls_py_str(py, words), "split", (LsPyValues){0});
  }
  LsPyValue class = record_class(py, ls_py_to_str(py, name));
  class_set_attribute(py, class, ls_py_name(py, "__annotations__"), fields);
  return class;
}

LsPyValue ls_py_exception_class(LsPy *py, const char *name, const char *base) {
  const LsPyStr *key = ls_py_name(py, name);
  LsPyValue class = ls_py_dict_get_name(&py->exception_classes, key);
  if (class.type)
    return class;
  class = ls_py_class_new(py, key, (LsPyValues){0}, (LsPyDict){0});
  if (base)
    inherit(py, class.object, ls_py_exception_class(py, base, "Exception"));
  ls_py_dict_set_name(py, &py->exception_classes, key, class);
  return class;
}

static void define_exceptions(LsPy *py) {
  static const struct {
    const char *name, *base;
  } exceptions[] = {
      {"BaseException", NULL},
      {"Exception", "BaseException"},
      {"SystemExit", "BaseException"},
      {"KeyboardInterrupt", "BaseException"},
      {"ZeroDivisionError", "ArithmeticError"},
      {"OverflowError", "ArithmeticError"},
      {"IndexError", "LookupError"},
      {"KeyError", "LookupError"},
      {"NotImplementedError", "RuntimeError"},
      {"ModuleNotFoundError", "ImportError"},
      {"FileNotFoundError", "OSError"},
      {"DeprecationWarning", "Warning"},
      {"UserWarning", "Warning"},
      {"AssertionError", "Exception"},
      {"AttributeError", "Exception"},
      {"NameError", "Exception"},
      {"StopIteration", "Exception"},
      {"TypeError", "Exception"},
      {"ValueError", "Exception"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(exceptions); i++)
    ls_py_exception_class(py, exceptions[i].name, exceptions[i].base);
  LS_EACH (entry, py->exception_classes.entries)
    ls_py_dict_set(py, &py->builtins->members, entry.key, entry.value);
}

void ls_py_define_classes(LsPy *py) {
  static const LsPyNative builtins[] = {
      LS_PY_NATIVE("staticmethod", call_wrapper, 0),
      LS_PY_NATIVE("classmethod", call_wrapper, 1),
      LS_PY_NATIVE("property", call_wrapper, 2),
      LS_PY_NATIVE("super", call_super, 0),
      {0},
  };
  static const LsPyNative dataclasses[] = {
      LS_PY_NATIVE("dataclass", call_dataclass, 0),
      LS_PY_NATIVE("field", call_field, 0),
      {0},
  };
  static const LsPyNative collections[] = {
      LS_PY_PURE("namedtuple", call_namedtuple, 0),
      LS_PY_PURE("defaultdict", ls_py_defaultdict, 0),
      {0},
  };
  ls_py_define_natives(py, py->builtins, builtins);
  ls_py_define_natives(py, ls_py_module(py, "dataclasses"), dataclasses);
  ls_py_define_natives(py, ls_py_module(py, "collections"), collections);
  ls_py_define_type(py, ls_py_module(py, "collections"), "OrderedDict", &ls_py_dict_type);
  ls_py_define(py, ls_py_module(py, "typing"), "NamedTuple",
               record_class(py, ls_py_name(py, "NamedTuple")));
  ls_py_define(py, py->builtins, "object",
               ls_py_class_new(py, ls_py_name(py, "object"), (LsPyValues){0}, (LsPyDict){0}));
  define_exceptions(py);
}
