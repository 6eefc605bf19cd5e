/* Reading functions, macros and modules, and the Python modules that TVMScript lives in. */
#include "ir/text/reader.h"

#include <string.h>

LsReader *ls_reader(LsPy *py) {
  LsReader *reader = ls_py_state(py, &ls_header_type, sizeof *reader);
  if (!reader->py)
    *reader = (LsReader){.py = py, .arena = ls_py_arena(py), .scratch = ls_py_scratch(py)};
  return reader;
}

LsReader *ls_reader_within(const LsPyCall *call) {
  LsReader *reader = ls_reader(call->py);
  if (!reader->open || !reader->open->block)
    ls_refuse_ir(call->py, "`T.%s` can only stand in a function under `@T.prim_func`", call->name);
  return reader;
}

LsDialect ls_script_dialect(LsPy *py) {
  return ls_reader(py)->dialect;
}

void ls_script_uses_dialect(LsPy *py, LsDialect dialect) {
  LsReader *reader = ls_reader(py);
  reader->dialect = MAX(reader->dialect, dialect);
}

LsAnnotations ls_script_module_attrs(LsPy *py) {
  return ls_list_copy(ls_py_arena(py), ls_reader(py)->module_attrs);
}

void ls_script_tolerate(LsPy *py, LsDiags *warnings) {
  ls_reader(py)->warnings = warnings;
}

gboolean ls_fault_is_tolerable(const LsDiag *diag) {
  return !ls_diag_is(diag, "input/too-large") && !ls_diag_is(diag, "input/cancelled");
}

LsDiag *ls_kept_as_text(LsArena *arena, const LsDiag *fault, const char *what) {
  LsDiag *warning = ls_diag_new(arena, "input/kept-as-text", fault->span,
                                "%s is not understood, and is kept as text", what);
  warning->severity = LS_SEVERITY_WARNING;
  ls_diag_note(arena, warning, "%s", fault->message);
  return warning;
}

static void count_assignment(LsReader *reader, const LsPyNode *statement) {
  gboolean assigns =
      statement->kind >= LS_PY_NODE_ASSIGN && statement->kind <= LS_PY_NODE_AUGMENTED;
  if (!assigns || statement->child[1]->kind != LS_PY_NODE_NAME ||
      reader->open->dialect != LS_DIALECT_TIRX)
    return;
  LsPyDict *reassigned = &reader->open->reassigned;
  const LsPyStr *name = statement->child[1]->name;
  ls_py_dict_set_name(reader->py, reassigned, name,
                      ls_py_bool(ls_py_dict_get_name(reassigned, name).type != NULL));
}

/* Printed IR may use a variable above the line that declares it, even in the signature. */
static void declare_variables(LsReader *reader, const LsPyNode *suite, gboolean is_top) {
  LsPyScope *scope = reader->open->scope;
  ls_py_check_stack(reader->py);
  LS_EACH (statement, ls_py_children(suite, 0)) {
    if (ls_declares_variable(statement) &&
        (is_top || !ls_py_lookup(reader->py, scope, statement->child[1]->name).type))
      ls_py_execute(reader->py, scope, statement);
    count_assignment(reader, statement);
    if (statement->kind >= LS_PY_NODE_IF && statement->kind <= LS_PY_NODE_WITH)
      declare_variables(reader, statement->child[1], FALSE);
    if (statement->kind == LS_PY_NODE_IF)
      declare_variables(reader, statement->child[2], FALSE);
  }
}

static void read_parameter(LsReader *reader, const LsPyNode *node) {
  LsPy *py = reader->py;
  LsOpenFunc *open = reader->open;
  const char *name = ls_py_lasting(py, node->name);
  LsPyValue value =
      node->child[0] ? ls_py_eval_for(py, open->scope, node->child[0], node) : LS_PY_NONE;
  ls_py_set_here(py, ls_py_span(open->scope, node));
  LsParam param = {0};
  if (value.type == &ls_buffer_value_type) {
    /* An annotation may be shared, as in `Matrix = T.Buffer(...)`, and a buffer may not. */
    LsBuffer fields = *(const LsBuffer *)value.pointer;
    if (fields.name != name) {
      fields.id = 0;
      fields.name = name;
      fields.data = NULL;
    }
    param.buffer = ls_buffer_new(reader->arena, fields);
    param.var = ls_var(reader->arena, ls_format(reader->arena, "%s_handle", name), LS_HANDLE);
    ls_list_push(reader->scratch, &open->buffers, param.buffer);
  } else if (value.type == &ls_dtype_value_type) {
    param.var = ls_var(reader->arena, name, ls_to_type(py, value, LS_VOID));
  } else if (value.type == &ls_expr_value_type && ls_to_expr(py, value)->kind == LS_EXPR_VAR) {
    param.var = value.pointer;
  } else if (ls_py_is_opaque(value)) {
    ls_py_expected(py, "a type", value);
  } else {
    ls_refuse_ir(py, "`%s` needs a type such as `T.Buffer(...)`, `T.handle` or `T.int32`", name);
  }
  ls_list_push(reader->scratch, &open->func.params, param);
  ls_py_dict_set_name(py, &open->scope->names, node->name,
                      param.buffer ? ls_buffer_value(param.buffer) : ls_expr_value(py, param.var));
}

/* A lone block without axes is the root itself. */
static const LsStmt *make_root(LsReader *reader, LsBlock root, const LsStmt *body) {
  if (body->kind == LS_STMT_BLOCK && body->block.axes.len == 0 && root.allocations.len == 0 &&
      root.matches.len == 0 && root.annotations.len == 0)
    return body;
  return ls_stmt_new(reader->arena, (LsStmt){.kind = LS_STMT_BLOCK,
                                             .span = reader->open->func.span,
                                             .block = root,
                                             .body = body});
}

static LsPyValue module_named(LsPy *py, const char *name) {
  return ls_py_object(&ls_py_module_type, ls_py_module(py, name));
}

typedef struct {
  LsOpenFunc open;
  const LsPyFunction *function;
  gboolean is_first_dialect; /* of TVM 0.7, which knew `tir` and `ty` by their names alone */
  gboolean is_private;
} Reading;

static void read_open_func(LsPy *py, void *data) {
  Reading *reading = data;
  LsReader *reader = ls_reader(py);
  LsOpenFunc *open = &reading->open;
  const LsPyNode *node = reading->function->node;
  LsPyDict *names = &open->scope->names;
  ls_py_set_symbolic(py, TRUE);
  ls_py_dict_set_name(py, names, ls_py_name(py, "range"),
                      ls_py_native(py,
                                   (LsPyNative)LS_PY_NATIVE("range", ls_read_range, LS_LOOP_SERIAL),
                                   LS_PY_ABSENT));
  if (reading->is_first_dialect) {
    ls_py_dict_set_name(py, names, ls_py_name(py, "tir"), module_named(py, "tvm.script.tir"));
    ls_py_dict_set_name(py, names, ls_py_name(py, "ty"), module_named(py, "tvm.script.tir"));
  }
  /* Functions of a module call each other through its name. */
  const LsPyStr *module_name = reading->function->scope->class_name;
  if (module_name)
    ls_py_dict_set_name(py, names, module_name, ls_py_opaque(py, open->func.span));
  LS_EACH (size, ls_py_children(node->child[3], 0))
    ls_py_dict_set_name(
        py, names, size->name,
        ls_expr_value(py, ls_var(reader->arena, ls_py_lasting(py, size->name), LS_INT64)));
  declare_variables(reader, node->child[1], TRUE);
  LS_EACH (parameter, ls_py_children(node->child[0], 0))
    read_parameter(reader, parameter);

  LsOpenBlock root = {.block.name = "root", .suite = node->child[1]};
  open->root = open->block = &root;
  const LsStmt *body = ls_read_suite(reader, root.suite, NULL, LS_PY_ABSENT);
  open->func.root = make_root(reader, root.block, body);
  open->root = open->block = NULL;
}

static const LsPyFunction *to_definition(LsPy *py, LsPyValue value) {
  const LsPyFunction *function = value.pointer;
  if (value.type != &ls_py_function_type || function->node->kind != LS_PY_NODE_DEF)
    ls_py_expected(py, "a function made by `def`", value);
  return function;
}

static LsPyValue read_func(LsPy *py, LsPyValue value, Reading reading) {
  LsReader *reader = ls_reader(py);
  const LsPyFunction *function = reading.function = to_definition(py, value);
  reading.open.scope = ls_py_scope_new(py, function->scope);
  reading.open.func = (LsFunc){.name = ls_py_lasting(py, function->node->name),
                               .is_private = reading.is_private,
                               .span = ls_py_span(function->scope, function->node)};
  ls_script_uses_dialect(py, reading.open.dialect);
  LsOpenFunc *outer = reader->open;
  reader->open = &reading.open;
  const LsPyError *error = ls_py_try(py, read_open_func, &reading);
  reader->open = outer;
  if (error)
    ls_py_rethrow(py, error);
  return ls_func_value(py, ls_func_new(reader->arena, reading.open.func));
}

/* `@T.prim_func`, or `@T.prim_func(private=True)`, which gives itself back with that as `self`. */
static LsPyValue call_prim_func(LsPyCall *call) {
  LsPyValue function, is_private;
  ls_py_bind(call, "func? private? ...", &function, &is_private);
  is_private = is_private.type ? is_private : call->self;
  if (!ls_py_given(function))
    return ls_py_native(call->py, (LsPyNative)LS_PY_NATIVE("prim_func", call_prim_func, call->tag),
                        is_private);
  return read_func(call->py, function,
                   (Reading){.open.dialect = call->tag,
                             .is_private = is_private.type && ls_py_truth(call->py, is_private)});
}

const LsFunc *ls_to_member_func(LsPy *py, LsPyValue value) {
  if (value.type == &ls_py_function_type)
    value = read_func(py, value, (Reading){.is_first_dialect = TRUE});
  return ls_to_func(py, value);
}

/* The tag tells whether the macro sees the names where it was defined, or where it is used. */
static LsPyValue expand_macro(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsOpenFunc *open = reader->open;
  const LsPyFunction *function = call->self.pointer;
  LsPyScope *caller = open->scope;
  const LsPyNode *suite = open->suite;
  if (++open->macro_depth > LS_PY_MAX_CALL_DEPTH)
    ls_py_fail(call->py, "input/too-large", "macros nest deeper than the limit of %d",
               LS_PY_MAX_CALL_DEPTH);
  open->scope = ls_py_bind_parameters(call, function, call->tag ? function->scope : caller);
  const LsPyStr *range = ls_py_name(call->py, "range");
  ls_py_dict_set_name(call->py, &open->scope->names, range, ls_py_lookup(call->py, caller, range));
  gboolean was_symbolic = ls_py_set_symbolic(call->py, TRUE);
  ls_read_statements(reader, function->node->child[1]);
  ls_py_set_symbolic(call->py, was_symbolic);
  LsPyValue result = open->macro_result.type ? open->macro_result : LS_PY_NONE;
  open->macro_result = LS_PY_ABSENT;
  open->macro_depth--;
  open->scope = caller;
  open->suite = suite;
  return result;
}

static LsPyValue call_macro(LsPyCall *call) {
  LsPyValue function, hygienic;
  ls_py_bind(call, "func? hygienic? ...", &function, &hygienic);
  gboolean is_hygienic = hygienic.type ? ls_py_truth(call->py, hygienic) : call->tag;
  if (!function.type)
    return ls_py_native(call->py, (LsPyNative)LS_PY_NATIVE("macro", call_macro, is_hygienic),
                        LS_PY_ABSENT);
  const char *name = to_definition(call->py, function)->node->name->text;
  return ls_py_native(call->py, (LsPyNative)LS_PY_NATIVE(name, expand_macro, is_hygienic),
                      function);
}

static LsPyValue call_ir_module(LsPyCall *call) {
  LsReader *reader = ls_reader(call->py);
  LsPyValue class;
  ls_py_bind(call, "mod? ...", &class);
  if (!ls_py_given(class))
    return ls_py_native(call->py, (LsPyNative)LS_PY_NATIVE("ir_module", call_ir_module, 0),
                        LS_PY_ABSENT);
  const LsPyDict *members = ls_py_class_members(class);
  if (!members)
    ls_py_expected(call->py, "a class", class);
  LsModule module = {.attrs = reader->module_attrs, .dialect = reader->dialect};
  reader->module_attrs = (LsAnnotations){0};
  LS_EACH (member, members->entries)
    if (member.value.type == &ls_func_value_type ||
        (call->tag && member.value.type == &ls_py_function_type))
      ls_list_push(reader->scratch, &module.funcs,
                   ls_func_named(reader->arena, ls_to_member_func(call->py, member.value),
                                 ls_py_to_text(call->py, member.key)));
  return ls_module_value(call->py, ls_module_new(reader->arena, module));
}

/* `@tvm.script.tir` of TVM 0.7 stands over a function, or over a class of bare functions. */
static LsPyValue call_first_decorator(LsPyCall *call) {
  LsPyValue target;
  ls_py_bind(call, "script_in", &target);
  if (ls_py_class_members(target))
    return call_ir_module(call);
  return ls_func_value(call->py, ls_to_member_func(call->py, target));
}

static LsPyValue call_module_attrs(LsPyCall *call) {
  LsReader *reader = ls_reader(call->py);
  LsPyValue attrs;
  ls_py_bind(call, "attrs ...", &attrs);
  reader->module_attrs = ls_add_annotations(call->py, reader->module_attrs, attrs);
  return LS_PY_NONE;
}

/* `TypeVar("n")` declares a symbolic extent. */
static LsPyValue call_type_var(LsPyCall *call) {
  LsPyValue name;
  ls_py_bind(call, "name ...", &name);
  return ls_expr_value(call->py,
                       ls_var(ls_py_arena(call->py), ls_py_to_text(call->py, name), LS_INT64));
}

/* `T.let[T.int32]` is int32, and `T.Ptr[T.int8]` is a handle. */
static LsPyValue wrapper_item(LsPy *py G_GNUC_UNUSED, LsPyValue self, LsPyValue key) {
  return self.integer ? ls_dtype_value(LS_HANDLE) : key;
}

static const LsPyType wrapper_type = {
    .name = "annotation", .item = wrapper_item, .call = ls_read_old_let};

/* Any other name is taken for an intrinsic, as each back end adds its own. */
static LsPyValue make_script_member(LsPy *py, LsPyModule *module, const LsPyStr *name) {
  LsType type;
  if (ls_type_parse(name->text, &type))
    return ls_dtype_value(type);
  LsPyValue member = ls_py_find_native(py, ls_scope_natives, name, LS_PY_ABSENT);
  if (!member.type)
    member = ls_py_find_native(py, ls_buffer_natives, name, LS_PY_ABSENT);
  if (!member.type)
    member = ls_make_expr_function(py, module, name);
  return member.type ? member : ls_unknown_intrinsic(py, name->text);
}

static LsPyModule *define_dialect(LsPy *py, const char *name, LsDialect dialect) {
  const LsPyNative decorators[] = {
      LS_PY_NATIVE("prim_func", call_prim_func, dialect),
      LS_PY_NATIVE("macro", call_macro, TRUE),
      LS_PY_NATIVE("inline", call_macro, TRUE),
      {0},
  };
  LsPyModule *module = ls_py_module(py, name);
  module->make_member = make_script_member;
  ls_py_define_natives(py, module, decorators);
  ls_py_define_natives(py, ls_py_module(py, ls_format(ls_py_scratch(py), "%s.axis", name)),
                       ls_axis_natives);
  ls_py_define(py, module, "Buffer", ls_py_object(&ls_buffer_maker_type, NULL));
  ls_py_define(py, module, "let", (LsPyValue){.type = &wrapper_type, .integer = FALSE});
  ls_py_define(py, module, "Ptr", (LsPyValue){.type = &wrapper_type, .integer = TRUE});
  ls_py_define(py, module, "boolean", ls_dtype_value(LS_BOOL));
  return module;
}

void ls_define_tvmscript(LsPy *py) {
  static const LsPyNative ir[] = {LS_PY_NATIVE("ir_module", call_ir_module, 0),
                                  LS_PY_NATIVE("module_attrs", call_module_attrs, 0),
                                  {0}};
  static const LsPyNative typing[] = {LS_PY_NATIVE("TypeVar", call_type_var, 0), {0}};
  static const LsPyNative tir[] = {LS_PY_NATIVE("__call__", call_first_decorator, TRUE), {0}};
  ls_py_define_natives(py, define_dialect(py, "tvm.script.tir", LS_DIALECT_TIR), tir);
  ls_py_define_natives(py, define_dialect(py, "tvm.script.tirx", LS_DIALECT_TIRX), ls_tirx_natives);
  ls_py_define_natives(py, ls_py_module(py, "tvm.script.ir"), ir);
  ls_py_define_natives(py, ls_py_module(py, "tvm.script"), ir);
  ls_py_define_natives(py, ls_py_module(py, "typing"), typing);
  ls_py_define(py, ls_py_module(py, "tvm.script"), "parser", module_named(py, "tvm.script"));
  ls_py_define(py, ls_py_module(py, "tvm.script"), "s_tir", module_named(py, "tvm.script.tirx"));
  ls_define_module_values(py);
}

LsDialect ls_dialect_of_text(const char *text) {
  gboolean is_tirx =
      strstr(text, "tirx") || strstr(text, "s_tir=") || strstr(text, "sblock_alloc_buffer");
  return is_tirx ? LS_DIALECT_TIRX : LS_DIALECT_TIR;
}

void ls_imply_tvmscript_imports(LsPy *py, const char *text) {
  if (strstr(text, "import tirx"))
    ls_script_uses_dialect(py, LS_DIALECT_TIRX);
  ls_imply_dialect(py, ls_dialect_of_text(text));
}

void ls_imply_dialect(LsPy *py, LsDialect dialect) {
  LsPyModule *builtins = ls_py_module(py, "builtins");
  ls_py_define(py, builtins, "T",
               module_named(py, dialect == LS_DIALECT_TIRX ? "tvm.script.tirx" : "tvm.script.tir"));
  ls_py_define(py, builtins, "I", module_named(py, "tvm.script.ir"));
  ls_py_define(py, builtins, "R", module_named(py, "tvm.script.relax"));
  ls_py_define(py, builtins, "tvm", module_named(py, "tvm"));
  ls_py_define(py, builtins, "metadata", ls_py_opaque(py, ls_py_here(py)));
  ls_py_define(py, builtins, "TypeVar",
               ls_py_attribute(py, module_named(py, "typing"), ls_py_name(py, "TypeVar")));
}
