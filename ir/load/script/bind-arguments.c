/* The arguments and results of schedule primitives as Python values. */
#include "ir/load/script/bind-schedule.h"
#include "ir/text/expr-values.h"

const LsPyType ls_loop_handle_type = {.name = "LoopRV"};
const LsPyType ls_block_handle_type = {.name = "BlockRV"};

static LsPyValue sample_operand(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return ls_py_int(((const LsArg *)self.pointer)->integer);
}

const LsPyType ls_sample_type = {.name = "ExprRV", .operand = sample_operand};

static const LsPyType separator_type = {.name = "AXIS_SEPARATOR"};

typedef struct {
  LsIndexFunction base;
  LsPy *py;
  LsPyValue callable;
} IndexFunction;

typedef struct {
  LsPyValue callable;
  int n_vars;
  LsType type;
  LsIndexMap map;
} Application;

static const char *indices(LsPy *py, int count) {
  return ls_format(ls_py_scratch(py), "%d %s", count, count == 1 ? "index" : "indices");
}

static LsExprs make_parameters(LsPy *py, const Application *application) {
  LsArena *arena = ls_py_arena(py);
  LsPySignature signature = {.star = "i"};
  ls_py_signature(py, application->callable, &signature);
  int n_vars = application->n_vars;
  if (n_vars < signature.n_required || (n_vars > signature.names.len && !signature.star))
    ls_py_fail(py, "schedule/bad-argument", "the function takes %s, but it is given %s",
               indices(py, signature.names.len), indices(py, n_vars));
  LsExprs vars = {0};
  for (int i = 0; i < n_vars; i++) {
    int extra = i - signature.names.len;
    const char *name =
        extra < 0 ? signature.names.items[i] : ls_format(arena, "%s_%d", signature.star, extra);
    ls_list_push(arena, &vars, ls_var(arena, name, application->type));
  }
  return vars;
}

static void run_application(LsPy *py, void *data) {
  Application *application = data;
  LsArena *arena = ls_py_arena(py);
  LsIndexMap *map = &application->map;
  map->vars = make_parameters(py, application);
  LsPyValue result =
      ls_py_call(py, application->callable, ls_py_to_items(py, ls_exprs_value(py, map->vars)));
  LsPyValues results = ls_py_spread(py, result);
  LS_EACH (item, results) {
    if (item.type == &separator_type)
      ls_list_push(arena, &map->axis_separators, map->results.len);
    else if (ls_py_is_sequence(item)) /* a range, for annotate_buffer_access */
      ls_list_push(arena, &map->results,
                   ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, ls_to_indices(py, item)));
    else
      ls_list_push(arena, &map->results, ls_to_expr(py, item));
  }
}

static const LsIndexMap *apply_function(const LsIndexFunction *self, int n_vars, LsType type,
                                        LsDiag **diag) {
  const IndexFunction *function = (const IndexFunction *)self;
  Application application = {.callable = function->callable, .n_vars = n_vars, .type = type};
  const LsPyError *error = ls_py_try(function->py, run_application, &application);
  if (error) {
    *diag = error->diag;
    return NULL;
  }
  return ls_arena_copy(ls_py_arena(function->py), &application.map, sizeof application.map);
}

/* A map is only its function, until a primitive applies it. Inverses are worked out anew. */
static LsPyValue index_map_from_func(LsPyCall *call) {
  LsPyValue function;
  ls_py_bind(call, "mapping_function ...", &function);
  return function;
}

static LsPyValue index_map_attribute(LsPy *py, LsPyValue self G_GNUC_UNUSED, const LsPyStr *name) {
  if (ls_py_str_is(name, "AXIS_SEPARATOR"))
    return ls_py_object(&separator_type, NULL);
  if (ls_py_str_is(name, "from_func"))
    return ls_py_native(py, (LsPyNative)LS_PY_NATIVE("from_func", index_map_from_func, 0),
                        LS_PY_ABSENT);
  return LS_PY_ABSENT;
}

static const LsPyType index_map_class = {
    .name = "IndexMap", .is_partly_modelled = TRUE, .attribute = index_map_attribute};

static LsArg list_arg(LsPy *py, LsPyValue value) {
  gboolean is_dict = value.type == &ls_py_dict_type;
  LsArg arg = {.kind = is_dict ? LS_ARG_DICT : LS_ARG_LIST};
  ls_py_check_stack(py);
  LsPyValues items = ls_py_to_items(py, value);
  ls_py_spend(py, items.len);
  LS_EACH (item, items) {
    ls_list_push(ls_py_arena(py), &arg.list, ls_to_arg(py, item));
    if (is_dict)
      ls_list_push(ls_py_arena(py), &arg.list, ls_to_arg(py, ls_py_item(py, value, item)));
  }
  return arg;
}

LsArg ls_to_arg(LsPy *py, LsPyValue value) {
  if (value.type == &ls_sample_type)
    return *(const LsArg *)value.pointer;
  value = ls_py_operand(py, value);
  const LsPyType *type = value.type;
  if (type == &ls_py_none_type)
    return (LsArg){0};
  if (type == &ls_loop_handle_type || type == &ls_block_handle_type)
    return (LsArg){.kind = type == &ls_loop_handle_type ? LS_ARG_LOOP : LS_ARG_BLOCK,
                   .id = value.integer};
  if (ls_py_is_int(value) || type == &ls_py_wide_type)
    return (LsArg){.kind = type == &ls_py_bool_type ? LS_ARG_BOOL : LS_ARG_INT,
                   .integer = ls_py_to_int(py, value)};
  if (type == &ls_py_float_type)
    return (LsArg){.kind = LS_ARG_FLOAT, .real = value.real};
  if (type == &ls_py_str_type)
    return ls_arg_of_string(ls_py_to_text(py, value));
  if (type == &ls_expr_value_type)
    return (LsArg){.kind = LS_ARG_EXPR, .expr = value.pointer};
  if (type == &ls_buffer_value_type)
    return (LsArg){.kind = LS_ARG_BUFFER, .buffer = value.pointer};
  if (ls_py_is_sequence(value) || type == &ls_py_dict_type || type == &ls_py_range_type)
    return list_arg(py, value);
  if (!type->call || ls_py_is_opaque(value))
    ls_py_expected(py, "an argument for a schedule", value);
  IndexFunction function = {{apply_function}, py, value};
  return (LsArg){.kind = LS_ARG_FUNCTION,
                 .function = ls_arena_copy(ls_py_arena(py), &function, sizeof function)};
}

LsPyValue ls_arg_value(LsPy *py, LsArg arg) {
  switch (arg.kind) {
  case LS_ARG_BOOL:
    return ls_py_bool(arg.integer != 0);
  case LS_ARG_INT:
    return arg.sample
               ? ls_py_object(&ls_sample_type, ls_arena_copy(ls_py_scratch(py), &arg, sizeof arg))
               : ls_py_int(arg.integer);
  case LS_ARG_EXPR:
    return ls_expr_value(py, arg.expr);
  case LS_ARG_LOOP:
  case LS_ARG_BLOCK:
    return (LsPyValue){.type =
                           arg.kind == LS_ARG_LOOP ? &ls_loop_handle_type : &ls_block_handle_type,
                       .integer = arg.id};
  case LS_ARG_LIST: {
    LsPyValues items = {0};
    LS_EACH (item, arg.list)
      ls_list_push(ls_py_scratch(py), &items, ls_arg_value(py, item));
    return ls_py_list(py, items);
  }
  default:
    return LS_PY_NONE;
  }
}

void ls_bind_schedule_arguments(LsPy *py, LsPyModule *module) {
  ls_py_define(py, module, "IndexMap", ls_py_object(&index_map_class, NULL));
  ls_py_define_type(py, module, "LoopRV", &ls_loop_handle_type);
  ls_py_define_type(py, module, "BlockRV", &ls_block_handle_type);
  ls_py_define_type(py, module, "SBlockRV", &ls_block_handle_type);
}
