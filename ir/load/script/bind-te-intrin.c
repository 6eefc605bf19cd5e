/* `te.decl_tensor_intrin`, and the little of `tir` with which its code is written. */
#include "ir/load/script/bind-intrinsics.h"
#include "ir/load/script/te-values.h"
#include "ir/text/expr-values.h"
#include "ir/text/read.h"

static const LsPyType stage_intrin_type = {.name = "TensorIntrin"};

const LsStageIntrin *ls_py_to_stage_intrin(LsPy *py, LsPyValue value) {
  if (value.type != &stage_intrin_type)
    ls_py_expected(py, "what `te.decl_tensor_intrin` returns", value);
  return value.pointer;
}

static LsPyValue call_decl_buffer(LsPyCall *call) {
  LsPy *py = call->py;
  LsPyValue shape, dtype, name, strides, offset, scope, align, factor;
  ls_py_bind(
      call,
      "shape dtype? name? data? strides? elem_offset? scope? data_alignment? offset_factor? ...",
      &shape, &dtype, &name, NULL, &strides, &offset, &scope, &align, &factor);
  LsBuffer fields = {.name = ls_py_given(name) ? ls_py_to_text(py, name) : "buffer",
                     .type = ls_to_type(py, dtype, LS_FLOAT32),
                     .shape = ls_py_to_extents(py, shape),
                     .strides = ls_py_given(strides) ? ls_to_indices(py, strides) : (LsExprs){0},
                     .scope = ls_to_scope(py, scope),
                     .align = ls_to_count(py, align),
                     .offset_factor = ls_to_count(py, factor)};
  if (fields.strides.len > 0 && fields.strides.len != fields.shape.len)
    ls_refuse_ir(py, "`%s` has %d dimensions but %d strides", fields.name, fields.shape.len,
                 fields.strides.len);
  if (ls_py_given(offset))
    fields.elem_offset = ls_to_index(py, offset);
  else if (fields.offset_factor > 0)
    fields.elem_offset = ls_var(ls_py_arena(py), "elem_offset", LS_INT32);
  return ls_buffer_value(ls_buffer_new(ls_py_arena(py), fields));
}

/* The code is never run, since the stage's own loops say what it does. So a value that is not
 * modelled can stand in it as text. */
static const LsStmt *to_code(LsPy *py, LsPyValue value) {
  LsArena *arena = ls_py_arena(py);
  if (!ls_py_given(value))
    return NULL;
  if (value.type == &ls_stmt_value_type)
    return value.pointer;
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_EVALUATE,
                                     .value = ls_py_is_opaque(value) ? ls_to_attribute(py, value)
                                                                     : ls_to_expr(py, value)});
}

static LsPyValue builder_emit(LsPyCall *call) {
  LsPyValue stmt;
  ls_py_bind(call, "stmt", &stmt);
  ls_list_push(ls_py_arena(call->py), (LsStmts *)call->self.object, to_code(call->py, stmt));
  return LS_PY_NONE;
}

static LsPyValue builder_get(LsPyCall *call) {
  return ls_stmt_value(ls_seq(ls_py_arena(call->py), *(LsStmts *)call->self.object));
}

static LsPyValue builder_attribute(LsPy *py, G_GNUC_UNUSED LsPyValue self, const LsPyStr *name) {
  gboolean is_modelled = ls_py_str_is(name, "emit") || ls_py_str_is(name, "get");
  return is_modelled ? LS_PY_ABSENT : ls_py_opaque(py, ls_py_here(py));
}

static const LsPyNative builder_methods[] = {
    LS_PY_NATIVE("emit", builder_emit, 0), LS_PY_NATIVE("get", builder_get, 0), {0}};
static const LsPyType builder_type = {
    .name = "IRBuilder", .methods = builder_methods, .attribute = builder_attribute};

static LsPyValue call_create_builder(LsPyCall *call) {
  return ls_py_object(&builder_type, ls_new(ls_py_scratch(call->py), LsStmts));
}

static LsPyValue find_entry(LsPy *py, LsPyValue dict, LsPyValue key) {
  if (!ls_py_given(dict))
    return LS_PY_ABSENT;
  if (dict.type != &ls_py_dict_type)
    ls_py_expected(py, "a dict", dict);
  return ls_py_dict_get(py, dict.pointer, key);
}

static const LsBuffer *view_of(LsPy *py, const LsBuffer *tensor, LsPyValue binds,
                               LsPyValue defaults) {
  LsPyValue bound = find_entry(py, binds, ls_py_tensor(tensor));
  if (bound.type && bound.type != &ls_buffer_value_type)
    ls_py_expected(py, "a buffer from `decl_buffer`", bound);
  if (bound.type)
    return bound.pointer;
  LsPyValue scope = find_entry(py, defaults, ls_py_str(py, "scope"));
  LsBuffer fields = {.name = tensor->name,
                     .type = tensor->type,
                     .shape = tensor->shape,
                     .scope = ls_py_given(scope) ? ls_py_to_text(py, scope) : NULL,
                     .offset_factor =
                         ls_to_count(py, find_entry(py, defaults, ls_py_str(py, "offset_factor")))};
  if (fields.offset_factor > 0)
    fields.elem_offset = ls_var(ls_py_arena(py), "elem_offset", LS_INT32);
  return ls_buffer_new(ls_py_arena(py), fields);
}

static LsPyValue list_of(LsPy *py, LsBuffers buffers) {
  LsPyValues values = {0};
  LS_EACH (buffer, buffers)
    ls_list_push(ls_py_scratch(py), &values, ls_buffer_value(buffer));
  return ls_py_list(py, values);
}

static void write_code(LsPy *py, LsStageIntrin *intrin, LsPyValue writer, LsPyValue scalars) {
  LsBuffers views = intrin->views;
  int n_inputs = views.len - intrin->op->outputs.len;
  LsPyValue arguments[] = {list_of(py, ls_list_slice(views, 0, n_inputs)),
                           list_of(py, ls_list_slice(views, n_inputs, views.len)), scalars};
  LsPySignature signature;
  gboolean takes_scalars =
      ls_py_given(scalars) && ls_py_signature(py, writer, &signature) && signature.names.len == 3;
  LsSpan here = ls_py_here(py);
  LsPyValues parts =
      ls_py_spread(py, ls_py_call(py, writer, (LsPyValues){arguments, takes_scalars ? 3 : 2, 0}));
  ls_py_set_here(py, here);
  const LsStmt **slots[] = {&intrin->body, &intrin->reset, &intrin->update};
  for (int i = 0; i < MIN(parts.len, (int)G_N_ELEMENTS(slots)); i++)
    *slots[i] = to_code(py, parts.items[i]);
}

static LsPyValue call_decl_tensor_intrin(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  LsPyValue op, writer, name, binds, scalars, defaults;
  ls_py_bind(call, "op fcompute name? binds? scalar_params? default_buffer_params?", &op, &writer,
             &name, &binds, &scalars, &defaults);
  LsStageIntrin *intrin = ls_new(arena, LsStageIntrin);
  intrin->op = ls_py_to_operation(py, op);
  intrin->name = ls_py_given(name) ? ls_py_to_text(py, name) : "tensor_intrin";
  if (ls_te_is_placeholder(intrin->op))
    ls_py_raise(py, "ValueError", "an intrinsic is declared from a `compute`, not a placeholder");
  intrin->tensors = ls_te_inputs(arena, intrin->op->bodies);
  LS_EACH (input, intrin->tensors) {
    const LsTeOp *producer = ls_te_producer(ls_py_catalogue(py), input);
    if (!producer || !ls_te_is_placeholder(producer))
      ls_py_raise(py, "ValueError", "an intrinsic can read only placeholders, and `%s` is none",
                  input->name);
  }
  ls_list_extend(arena, &intrin->tensors, intrin->op->outputs);
  LS_EACH (tensor, intrin->tensors)
    ls_list_push(arena, &intrin->views, view_of(py, tensor, binds, defaults));
  write_code(py, intrin, writer, scalars);
  return ls_py_object(&stage_intrin_type, intrin);
}

void ls_bind_stage_intrinsics(LsPy *py) {
  static const LsPyNative te[] = {LS_PY_NATIVE("decl_tensor_intrin", call_decl_tensor_intrin, 0),
                                  {0}};
  static const LsPyNative tir[] = {LS_PY_PURE("decl_buffer", call_decl_buffer, 0), {0}};
  static const LsPyNative builder[] = {LS_PY_NATIVE("create", call_create_builder, 0), {0}};
  ls_py_define_natives(py, ls_py_module(py, "tvm.te"), te);
  ls_py_define_natives(py, ls_py_module(py, "tvm.tir"), tir);
  ls_py_define_natives(py, ls_py_module(py, "tvm.tir.ir_builder"), builder);
  /* Until TVM 0.6, all three lay at the top. */
  ls_py_define_natives(py, ls_py_module(py, "tvm"), te);
  ls_py_define_natives(py, ls_py_module(py, "tvm"), tir);
  ls_py_define_natives(py, ls_py_module(py, "tvm.ir_builder"), builder);
}
