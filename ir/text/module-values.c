/* Modules, functions and statements as Python values, with the ways in which scripts look
 * at them. */
#include "ir/core/equal.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"
#include "ir/text/reader.h"

/* A module value points to one of these, as `mod["main"] = func` changes it. */
typedef struct {
  const LsModule *module;
} Holder;

LsPyValue ls_func_value(LsPy *py, const LsFunc *func) {
  LsPyValue value = ls_py_object(&ls_func_value_type, func);
  ls_py_dict_set_name(py, &ls_reader(py)->funcs, ls_py_name(py, func->name), value);
  return value;
}

LsPyValue ls_module_value(LsPy *py, const LsModule *module) {
  Holder *holder = ls_new(ls_py_scratch(py), Holder);
  holder->module = ls_reader(py)->last_module = module;
  return ls_py_object(&ls_module_value_type, holder);
}

const LsModule *ls_script_program(LsPy *py) {
  LsReader *reader = ls_reader(py);
  if (reader->last_module && reader->last_module->funcs.len > 0)
    return reader->last_module;
  LsModule module = {.dialect = reader->dialect};
  LS_EACH (entry, reader->funcs.entries)
    ls_list_push(reader->scratch, &module.funcs, entry.value.pointer);
  return module.funcs.len > 0 ? ls_module_new(reader->arena, module) : reader->last_module;
}

const LsFunc *ls_func_named(LsArena *arena, const LsFunc *func, const char *name) {
  if (g_str_equal(func->name, name))
    return func;
  LsFunc fields = *func;
  fields.name = name;
  return ls_func_new(arena, fields);
}

const LsFunc *ls_to_func(LsPy *py, LsPyValue value) {
  if (value.type != &ls_func_value_type)
    ls_py_expected(py, "a function under `@T.prim_func`", value);
  return value.pointer;
}

static const LsModule *module_of(LsPy *py, LsFuncs funcs) {
  return ls_module_new(ls_py_arena(py),
                       (LsModule){.funcs = funcs, .dialect = ls_script_dialect(py)});
}

const LsModule *ls_to_module(LsPy *py, LsPyValue value) {
  if (value.type == &ls_module_value_type)
    return ((const Holder *)value.pointer)->module;
  if (value.type != &ls_func_value_type)
    ls_py_expected(py, "an IRModule or a PrimFunc", value);
  return module_of(py, LS_LIST_OF(LsFuncs, ls_func_named(ls_py_arena(py), value.pointer, "main")));
}

static LsPyValue annotation_value(LsPy *py, const LsExpr *e) {
  if (e->kind == LS_EXPR_STRING)
    return ls_py_str(py, e->name);
  return e->kind == LS_EXPR_LIST ? ls_exprs_value(py, e->args) : ls_expr_value(py, e);
}

LsPyValue ls_annotations_value(LsPy *py, LsAnnotations annotations) {
  LsPyValue dict = ls_py_dict_new(py, &ls_py_dict_type);
  LS_EACH (annotation, annotations)
    ls_py_set_item(py, dict, ls_py_str(py, annotation.key), annotation_value(py, annotation.value));
  return dict;
}

static LsPyValue call_script(LsPyCall *call) {
  LsPy *py = call->py;
  const char *text =
      ls_print_module(ls_py_scratch(py), ls_to_module(py, call->self), ls_script_dialect(py));
  ls_py_spend(py, (gint64)strlen(text));
  return ls_py_str(py, text);
}

static LsPyValue call_show(LsPyCall *call G_GNUC_UNUSED) {
  return LS_PY_NONE;
}

enum {
  ATTR_SET,
  ATTR_REMOVED,
};

static LsAnnotations changed_attrs(const LsPyCall *call, LsAnnotations attrs) {
  LsPy *py = call->py;
  LsPyValue key, value;
  ls_py_bind(call, "attr_key attr_value?", &key, &value);
  if (call->tag == ATTR_REMOVED)
    return ls_annotations_with(ls_py_arena(py), attrs, ls_py_to_text(py, key), NULL);
  if (!value.type)
    return ls_add_annotations(py, attrs, key);
  LsPyValue dict = ls_py_dict_new(py, &ls_py_dict_type);
  ls_py_set_item(py, dict, key, value);
  return ls_add_annotations(py, attrs, dict);
}

static LsPyValue func_with_attr(LsPyCall *call) {
  LsFunc fields = *ls_to_func(call->py, call->self);
  fields.attrs = changed_attrs(call, fields.attrs);
  return ls_func_value(call->py, ls_func_new(ls_py_arena(call->py), fields));
}

static LsPyValue func_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsFunc *func = self.pointer;
  if (ls_py_str_is(name, "attrs"))
    return ls_annotations_value(py, func->attrs);
  if (ls_py_str_is(name, "body"))
    return ls_stmt_value(func->root);
  if (!ls_py_str_is(name, "params") && !ls_py_str_is(name, "buffer_map"))
    return LS_PY_ABSENT;
  LsExprs vars = {0};
  LsPyValue buffers = ls_py_dict_new(py, &ls_py_dict_type);
  LS_EACH (param, func->params) {
    ls_list_push(ls_py_scratch(py), &vars, param.var);
    if (param.buffer)
      ls_py_set_item(py, buffers, ls_expr_value(py, param.var), ls_buffer_value(param.buffer));
  }
  return ls_py_str_is(name, "params") ? ls_exprs_value(py, vars) : buffers;
}

static void bind_extent(LsPy *py, LsSubst *subst, const LsExpr *extent, const LsExpr *value) {
  if (extent->kind == LS_EXPR_VAR)
    ls_subst_var(ls_py_arena(py), subst, extent, ls_cast(ls_py_arena(py), extent->type, value));
}

/* Gives each buffer whose shape depends on @subst a replacement. */
static void respecify_buffer(LsArena *arena, LsSubst *subst, const LsBuffer *buffer) {
  LsBuffer fields = *buffer;
  fields.shape = ls_substitute_all(arena, subst, buffer->shape);
  fields.strides = ls_substitute_all(arena, subst, buffer->strides);
  fields.elem_offset = ls_substitute(arena, subst, buffer->elem_offset);
  ls_subst_buffer(arena, subst, buffer, ls_buffer_new(arena, fields));
}

static LsSubst read_specialization(LsPy *py, const LsFunc *func, LsPyValue map) {
  LsSubst subst = {0};
  LsPyValues keys = ls_py_to_items(py, map);
  LS_EACH (key, keys) {
    const LsExpr *var = ls_to_expr(py, key);
    LsPyValue value = ls_py_item(py, map, key);
    const LsBuffer *given = value.type == &ls_buffer_value_type ? value.pointer : NULL;
    if (!given)
      bind_extent(py, &subst, var, ls_to_expr(py, value));
    LS_EACH (param, func->params)
      for (int i = 0; given && param.var == var && param.buffer &&
                      i < MIN(given->shape.len, param.buffer->shape.len);
           i++)
        bind_extent(py, &subst, param.buffer->shape.items[i], given->shape.items[i]);
  }
  return subst;
}

static LsPyValue func_specialize(LsPyCall *call) {
  LsArena *arena = ls_py_arena(call->py);
  LsPyValue map;
  ls_py_bind(call, "param_map", &map);
  const LsFunc *func = ls_to_func(call->py, call->self);
  LsSubst subst = read_specialization(call->py, func, map);
  LsFunc fields = *func;
  fields.params = (LsParams){0};
  LS_EACH (param, func->params) {
    if (param.buffer) {
      respecify_buffer(arena, &subst, param.buffer);
      param.buffer = ls_list_last(subst.new_buffers);
    }
    if (!ls_subst_lookup(&subst, param.var))
      ls_list_push(arena, &fields.params, param);
  }
  LsStmts blocks = ls_stmt_collect(arena, func->root, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    LS_EACH (buffer, block->block.allocations)
      respecify_buffer(arena, &subst, buffer);
    LS_EACH (match, block->block.matches)
      respecify_buffer(arena, &subst, match.buffer);
  }
  fields.root = ls_substitute_stmt(arena, &subst, func->root);
  return ls_func_value(call->py, ls_func_new(arena, fields));
}

static const LsPyNative func_methods[] = {
    LS_PY_NATIVE("with_attr", func_with_attr, ATTR_SET),
    LS_PY_NATIVE("with_attrs", func_with_attr, ATTR_SET),
    LS_PY_NATIVE("without_attr", func_with_attr, ATTR_REMOVED),
    LS_PY_NATIVE("specialize", func_specialize, 0),
    LS_PY_NATIVE("script", call_script, 0),
    LS_PY_NATIVE("show", call_show, 0),
    {0},
};

const LsPyType ls_func_value_type = {.name = "PrimFunc",
                                     .methods = func_methods,
                                     .is_partly_modelled = TRUE,
                                     .attribute = func_attribute};

static LsPyValue module_item(LsPy *py, LsPyValue self, LsPyValue key) {
  const LsFunc *func = ls_module_find(ls_to_module(py, self), ls_py_to_str(py, key)->text);
  if (!func)
    ls_py_raise(py, "ValueError", "the module has no TensorIR function `%s`", key.str->text);
  return ls_py_object(&ls_func_value_type, func);
}

static void module_set_item(LsPy *py, LsPyValue self, LsPyValue key, LsPyValue value) {
  LsArena *arena = ls_py_arena(py);
  Holder *holder = self.object;
  const LsFunc *func = ls_func_named(arena, ls_to_func(py, value), ls_py_to_text(py, key));
  LsModule fields = *holder->module;
  ls_py_spend(py, fields.funcs.len);
  /* Within a module, ids tell nodes apart. */
  LS_EACH (other, holder->module->funcs)
    if (other->root->id == func->root->id && !g_str_equal(other->name, func->name))
      func = ls_func_with_root(arena, func, ls_stmt_clone(arena, func->root));
  if (ls_module_find(&fields, func->name))
    fields = *ls_module_with_func(arena, &fields, func);
  else
    ls_list_push(arena, &fields.funcs, func);
  holder->module = ls_reader(py)->last_module = ls_module_new(arena, fields);
}

static LsPyValue module_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsModule *module = ls_to_module(py, self);
  if (ls_py_str_is(name, "attrs"))
    return ls_annotations_value(py, module->attrs);
  if (ls_py_str_is(name, "functions")) {
    LsPyValue dict = ls_py_dict_new(py, &ls_py_dict_type);
    LS_EACH (func, module->funcs)
      ls_py_set_item(py, dict, ls_py_str(py, func->name), ls_py_object(&ls_func_value_type, func));
    return dict;
  }
  const LsFunc *func = ls_module_find(module, name->text);
  return func ? ls_py_object(&ls_func_value_type, func) : LS_PY_ABSENT;
}

static gboolean module_contains(LsPy *py, LsPyValue self, LsPyValue key) {
  return ls_module_find(ls_to_module(py, self), ls_py_to_str(py, key)->text) != NULL;
}

/* A function's name stands in for its GlobalVar. */
static LsPyValue module_view(LsPyCall *call) {
  LsPyValue functions = module_attribute(call->py, call->self, ls_py_name(call->py, "functions"));
  return ls_py_call(
      call->py,
      ls_py_attribute(call->py, functions, ls_py_name(call->py, call->tag ? "items" : "keys")),
      (LsPyValues){0});
}

static LsPyValue module_update_func(LsPyCall *call) {
  LsPyValue name, func;
  ls_py_bind(call, "var func", &name, &func);
  module_set_item(call->py, call->self, name, func);
  return LS_PY_NONE;
}

static LsPyValue module_get_global_var(LsPyCall *call) {
  LsPyValue name;
  ls_py_bind(call, "name", &name);
  module_item(call->py, call->self, name);
  return name;
}

static LsPyValue module_with_attr(LsPyCall *call) {
  LsModule fields = *ls_to_module(call->py, call->self);
  fields.attrs = changed_attrs(call, fields.attrs);
  return ls_module_value(call->py, ls_module_new(ls_py_arena(call->py), fields));
}

static LsPyValue module_clone(LsPyCall *call) {
  return ls_module_value(call->py, ls_to_module(call->py, call->self));
}

static LsPyValue module_construct(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue functions;
  ls_py_bind(call, "functions? ...", &functions);
  LsPyValue module = ls_module_value(py, module_of(py, (LsFuncs){0}));
  LsPyValues names = ls_py_given(functions) ? ls_py_to_items(py, functions) : (LsPyValues){0};
  LS_EACH (name, names)
    module_set_item(py, module, name, ls_py_item(py, functions, name));
  return module;
}

/* The function is named by its `global_symbol`, which a public one has. */
static LsPyValue module_from_expr(LsPyCall *call) {
  LsPyValue value;
  ls_py_bind(call, "expr ...", &value);
  const LsFunc *func = ls_to_func(call->py, value);
  const LsExpr *symbol = ls_annotations_get(func->attrs, "global_symbol");
  const char *name = symbol && symbol->kind == LS_EXPR_STRING ? symbol->name
                     : func->is_private                       ? "main"
                                                              : func->name;
  return ls_module_value(
      call->py,
      module_of(call->py, LS_LIST_OF(LsFuncs, ls_func_named(ls_py_arena(call->py), func, name))));
}

static const LsPyNative module_methods[] = {
    LS_PY_NATIVE("with_attr", module_with_attr, ATTR_SET),
    LS_PY_NATIVE("with_attrs", module_with_attr, ATTR_SET),
    LS_PY_NATIVE("without_attr", module_with_attr, ATTR_REMOVED),
    LS_PY_NATIVE("functions_items", module_view, TRUE),
    LS_PY_NATIVE("get_global_vars", module_view, FALSE),
    LS_PY_NATIVE("get_global_var", module_get_global_var, 0),
    LS_PY_NATIVE("update_func", module_update_func, 0),
    LS_PY_NATIVE("clone", module_clone, 0),
    LS_PY_NATIVE("script", call_script, 0),
    LS_PY_NATIVE("show", call_show, 0),
    {0},
};
static const LsPyNative module_statics[] = {LS_PY_PURE("from_expr", module_from_expr, 0), {0}};

const LsPyType ls_module_value_type = {
    .name = "IRModule",
    .methods = module_methods,
    .statics = module_statics,
    .is_partly_modelled = TRUE,
    .construct = module_construct,
    .constructs_purely = TRUE,
    .attribute = module_attribute,
    .item = module_item,
    .set_item = module_set_item,
    .contains = module_contains,
};

static gboolean is_program(LsPyValue value) {
  return value.type == &ls_module_value_type || value.type == &ls_func_value_type;
}

static LsPyValue call_structural_equal(LsPyCall *call) {
  LsPyValue a, b;
  ls_py_bind(call, "lhs rhs ...", &a, &b);
  if (a.type == &ls_expr_value_type && b.type == a.type)
    return ls_py_bool(ls_expr_equal(a.pointer, b.pointer));
  if (!is_program(a) || !is_program(b))
    return ls_py_opaque(call->py, call->span);
  return ls_py_bool(ls_module_equal(ls_to_module(call->py, a), ls_to_module(call->py, b)));
}

void ls_define_module_values(LsPy *py) {
  static const LsPyNative ir[] = {LS_PY_PURE("structural_equal", call_structural_equal, 0), {0}};
  static const char *const homes[] = {"tvm", "tvm.ir", "tvm.ir.module"};
  for (gsize i = 0; i < G_N_ELEMENTS(homes); i++)
    ls_py_define_type(py, ls_py_module(py, homes[i]), "IRModule", &ls_module_value_type);
  ls_py_define_natives(py, ls_py_module(py, "tvm.ir"), ir);
}
