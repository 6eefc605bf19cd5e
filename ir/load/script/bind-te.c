/* `tvm.te`: declaring tensors and axes. TVM 0.6 had the same names directly in `tvm`. */
#include "ir/core/fold.h"
#include "ir/load/script/te-values.h"
#include "ir/te/lower.h"
#include "ir/te/prim-func.h"
#include "ir/text/expr-values.h"
#include "ir/text/read.h"

static const char *text_or(LsPy *py, LsPyValue value, const char *fallback) {
  return ls_py_given(value) ? ls_py_to_text(py, value) : fallback;
}

static LsPyValue call_placeholder(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue shape, dtype, name;
  ls_py_bind(call, "shape dtype? name?", &shape, &dtype, &name);
  return ls_py_tensor(ls_te_placeholder(ls_py_catalogue(py), text_or(py, name, "placeholder"),
                                        ls_py_to_extents(py, shape),
                                        ls_to_type(py, dtype, LS_FLOAT32), call->span));
}

/* Axes take the names of the function's parameters, and `*indices` stands for i0, i1 and so on. */
static LsStrings axis_names(LsPy *py, LsPyValue function, int rank, LsPyValue star_names) {
  LsArena *arena = ls_py_arena(py);
  LsPySignature signature = {.star = "i"};
  ls_py_signature(py, function, &signature);
  LsStrings names =
      ls_list_copy(arena, ls_list_slice(signature.names, 0, MIN(rank, signature.names.len)));
  if (signature.n_required > rank || (names.len < rank && !signature.star && names.len > 0))
    ls_py_raise(py, "ValueError", "the function takes %d indices, but the shape has %d dimensions",
                signature.names.len, rank);
  LsPyValues given = ls_py_given(star_names) ? ls_py_to_items(py, star_names) : (LsPyValues){0};
  for (int i = 0; names.len < rank; i++)
    ls_list_push(arena, &names,
                 i < given.len ? ls_py_to_text(py, given.items[i]) : ls_format(arena, "i%d", i));
  return names;
}

static void read_attributes(LsPy *py, LsPyValue attrs, LsTeOp *op) {
  LsArena *arena = ls_py_arena(py);
  LsPyValues keys = ls_py_given(attrs) ? ls_py_to_items(py, attrs) : (LsPyValues){0};
  LS_EACH (key, keys) {
    const char *name = ls_py_to_text(py, key);
    LsPyValue value = ls_py_item(py, attrs, key);
    LsPyValues items = ls_py_spread(py, value);
    if (g_str_equal(name, "layout_free_placeholders")) {
      LS_EACH (item, items)
        ls_list_push(arena, &op->layout_free, ls_py_to_tensor(py, item));
    } else if (items.len == 0 || items.items[0].type != &ls_py_tensor_type) {
      op->attrs = ls_annotations_with(arena, op->attrs, name, ls_to_attribute(py, value));
    }
  }
}

static LsPyValue call_compute(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsTeCatalogue *catalogue = ls_py_catalogue(py);
  LsPyValue shape, function, name, tag, attrs, star_names;
  ls_py_bind(call, "shape fcompute name? tag? attrs? varargs_names?", &shape, &function, &name,
             &tag, &attrs, &star_names);
  LsTeOp fields = {
      .name = text_or(py, name, "compute"), .tag = text_or(py, tag, ""), .span = call->span};
  read_attributes(py, attrs, &fields);
  LsExprs extents = ls_py_to_extents(py, shape);
  LsStrings names = axis_names(py, function, extents.len, star_names);
  LsPyValues indices = {0};
  for (int i = 0; i < extents.len; i++) {
    const LsTeAxis *axis = ls_te_axis(catalogue, names.items[i], LS_AXIS_SPATIAL,
                                      ls_range_to(arena, extents.items[i]));
    ls_list_push(arena, &fields.axes, axis);
    ls_list_push(ls_py_scratch(py), &indices, ls_expr_value(py, axis->var));
  }

  LsPyValues bodies = ls_py_spread(py, ls_py_call(py, function, indices));
  ls_py_set_here(py, call->span);
  LS_EACH (body, bodies)
    ls_list_push(arena, &fields.bodies, ls_to_expr(py, body));
  if (bodies.len == 0)
    ls_py_raise(py, "ValueError", "the function of `%s` returns no value", fields.name);
  const LsTeOp *op = ls_te_compute(catalogue, fields);
  LsDiag *refusal = ls_te_check_compute(catalogue, op);
  if (refusal)
    ls_py_throw(py, "TVMError", refusal);
  return ls_py_outputs(py, op);
}

static LsPyValue call_reduce_axis(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue domain, name;
  ls_py_bind(call, "dom name? ...", &domain, &name);
  LsExprs ends = ls_to_indices(py, domain);
  if (ends.len != 2)
    ls_py_raise(py, "TypeError", "the domain of a reduce axis is a pair, `(start, stop)`");
  const LsTeAxis *axis = ls_te_axis(ls_py_catalogue(py), text_or(py, name, "rv"), LS_AXIS_REDUCE,
                                    ls_range_between(arena, ends.items[0], ends.items[1]));
  return ls_py_object(&ls_py_axis_type, axis);
}

static LsPyValue call_thread_axis(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue domain, tag, name;
  ls_py_bind(call, "dom? tag? name? ...", &domain, &tag, &name);
  const char *thread = text_or(py, domain.type == &ls_py_str_type ? domain : tag, "");
  if (!g_regex_match_simple("^((block|thread)Idx\\.[xyz]|[vc]thread.*|pipeline)$", thread, 0, 0))
    ls_py_raise(py, "ValueError", "`%s` is not a thread, such as `blockIdx.x` or `threadIdx.y`",
                thread);
  return ls_py_object(&ls_py_axis_type,
                      ls_te_thread_axis(ls_py_catalogue(py), text_or(py, name, thread), thread));
}

/* `var`, and with the tag `size_var`. */
static LsPyValue call_var(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue name, dtype;
  ls_py_bind(call, "name? dtype? ...", &name, &dtype);
  LsType type = ls_to_type(py, dtype, LS_INT32);
  return ls_expr_value(py, call->tag ? ls_size_var(ls_py_arena(py), text_or(py, name, "size"), type)
                                     : ls_var(ls_py_arena(py), text_or(py, name, "tindex"), type));
}

static LsPyValue call_create_prim_func(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue tensors, index_type;
  ls_py_bind(call, "ops index_dtype_override?", &tensors, &index_type);
  if (ls_py_given(index_type))
    ls_py_fail(py, "input/unsupported",
               "`index_dtype_override` is not modelled; declare the shapes in that type");
  LsDiag *refusal = NULL;
  const LsFunc *func = ls_te_create_prim_func(ls_py_catalogue(py), ls_py_to_arguments(py, tensors),
                                              call->span, &refusal);
  if (!func)
    ls_py_throw(py, "TVMError", refusal);
  return ls_func_value(py, func);
}

const LsModule *ls_te_program(LsPy *py) {
  LsArena *arena = ls_py_arena(py);
  const LsTeCatalogue *catalogue = ls_py_catalogue(py);
  LsTeOps outputs = ls_te_unread_ops(catalogue);
  if (outputs.len == 0)
    return NULL;
  LsSpan span = ls_list_last(outputs)->span;
  LsParams args = ls_te_default_args(arena, ls_te_schedule_new(catalogue, outputs, span));
  const LsFunc *func = ls_te_create_prim_func(catalogue, args, span, &(LsDiag *){NULL});
  return ls_module_new(arena, (LsModule){.funcs = LS_LIST_OF(LsFuncs, func)});
}

static const LsPyNative natives[] = {
    LS_PY_NATIVE("placeholder", call_placeholder, 0),
    LS_PY_NATIVE("compute", call_compute, 0),
    LS_PY_NATIVE("reduce_axis", call_reduce_axis, 0),
    LS_PY_NATIVE("thread_axis", call_thread_axis, 0),
    LS_PY_NATIVE("var", call_var, FALSE),
    LS_PY_NATIVE("size_var", call_var, TRUE),
    LS_PY_NATIVE("create_prim_func", call_create_prim_func, 0),
    {0},
};

static void define_declarations(LsPy *py, LsPyModule *module) {
  ls_define_expr_functions(py, module);
  ls_py_define_natives(py, module, natives);
  ls_bind_te_reducers(py, module);
  ls_bind_te_schedules(py, module);
}

void ls_bind_te(LsPy *py) {
  static const char *const class_homes[] = {"tvm.te", "tvm.te.tensor", "tvm.tensor"};
  define_declarations(py, ls_py_module(py, "tvm.te"));
  define_declarations(py, ls_py_module(py, "tvm"));
  for (gsize i = 0; i < G_N_ELEMENTS(class_homes); i++) {
    LsPyModule *home = ls_py_module(py, class_homes[i]);
    ls_py_define_type(py, home, "Tensor", &ls_py_tensor_type);
    ls_py_define_type(py, home, "ComputeOp", &ls_py_compute_type);
    ls_py_define_type(py, home, "PlaceholderOp", &ls_py_placeholder_type);
  }
  ls_bind_te_reducers(py, ls_py_module(py, "tvm.tir"));
  ls_bind_te_reducers(py, ls_py_module(py, "tvm.tirx"));
  ls_bind_topi(py);
}
