#include "ir/load/script/te-values.h"

#include "ir/text/expr-values.h"
#include "ir/text/read.h"

#include <math.h>

static const LsPyType slice_type;

LsTeCatalogue *ls_py_catalogue(LsPy *py) {
  LsTeCatalogue **catalogue = ls_py_state(py, &ls_py_tensor_type, sizeof *catalogue);
  if (!*catalogue)
    *catalogue = ls_te_catalogue_new(ls_py_arena(py));
  return *catalogue;
}

LsPyValue ls_py_tensor(const LsBuffer *tensor) {
  return ls_py_object(&ls_py_tensor_type, tensor);
}

LsPyValue ls_py_operation(const LsTeOp *op) {
  return ls_py_object(ls_te_is_placeholder(op) ? &ls_py_placeholder_type : &ls_py_compute_type, op);
}

static LsPyValues tensor_values(LsPy *py, LsBuffers tensors) {
  LsPyValues values = {0};
  LS_EACH (tensor, tensors)
    ls_list_push(ls_py_scratch(py), &values, ls_py_tensor(tensor));
  return values;
}

LsPyValue ls_py_outputs(LsPy *py, const LsTeOp *op) {
  LsPyValues values = tensor_values(py, op->outputs);
  return values.len == 1 ? values.items[0] : ls_py_tuple(py, values);
}

LsPyValue ls_py_axes(LsPy *py, LsTeAxes axes) {
  LsPyValues values = {0};
  LS_EACH (axis, axes)
    ls_list_push(ls_py_scratch(py), &values, ls_py_object(&ls_py_axis_type, axis));
  return ls_py_list(py, values);
}

const LsBuffer *ls_py_to_tensor(LsPy *py, LsPyValue value) {
  if (value.type != &ls_py_tensor_type)
    ls_py_expected(py, "a tensor", value);
  return value.pointer;
}

const LsTeAxis *ls_py_to_axis(LsPy *py, LsPyValue value) {
  if (value.type != &ls_py_axis_type)
    ls_py_expected(py, "an axis", value);
  return value.pointer;
}

const LsTeOp *ls_py_to_operation(LsPy *py, LsPyValue value) {
  if (value.type == &ls_py_compute_type || value.type == &ls_py_placeholder_type)
    return value.pointer;
  if (value.type != &ls_py_tensor_type)
    ls_py_expected(py, "a tensor or an operation", value);
  return ls_te_producer(ls_py_catalogue(py), value.pointer);
}

LsExprs ls_py_to_extents(LsPy *py, LsPyValue value) {
  LsExprs extents = {0};
  LsPyValues items = ls_py_spread(py, value);
  if (items.len > LS_MAX_RANK)
    ls_py_fail(py, "input/too-large", "this shape is over the limit of %d dimensions", LS_MAX_RANK);
  LS_EACH (item, items) {
    /* TVM lets `n / 32` pass for an extent. */
    gboolean is_whole = item.type == &ls_py_float_type && fabs(item.real) < G_MAXINT32 &&
                        item.real == floor(item.real);
    const LsExpr *extent = ls_to_index(py, is_whole ? ls_py_int((gint64)item.real) : item);
    if (extent->kind == LS_EXPR_INT && extent->value < 0)
      ls_py_raise(py, "ValueError", "an extent must be 0 or more, not %s", ls_py_repr(py, item));
    ls_list_push(ls_py_arena(py), &extents, extent);
  }
  return extents;
}

LsParams ls_py_to_arguments(LsPy *py, LsPyValue value) {
  LsParams params = {0};
  LsPyValues items = ls_py_spread(py, value);
  LS_EACH (item, items) {
    LsParam param = {0};
    if (item.type == &ls_py_tensor_type)
      param.buffer = item.pointer;
    else
      param.var = ls_to_expr(py, item);
    if (param.var && param.var->kind != LS_EXPR_VAR)
      ls_py_expected(py, "a tensor or a variable", item);
    LS_EACH (earlier, params)
      if (earlier.buffer == param.buffer && earlier.var == param.var)
        ls_py_raise(py, "ValueError", "`%s` is among the arguments twice",
                    param.buffer ? param.buffer->name : param.var->name);
    ls_list_push(ls_py_arena(py), &params, param);
  }
  return params;
}

/* `x[i]` of a tensor that has more dimensions. */
typedef struct {
  const LsBuffer *tensor;
  LsExprs indices;
} Slice;

static G_NORETURN void raise_rank(LsPy *py, const Slice *slice) {
  ls_py_raise(py, "ValueError", "`%s` has %d dimensions, but is given %d indices",
              slice->tensor->name, slice->tensor->shape.len, slice->indices.len);
}

static LsPyValue index_further(LsPy *py, Slice slice, LsPyValues indices) {
  LsArena *arena = ls_py_arena(py);
  slice.indices = ls_list_copy(arena, slice.indices);
  LS_EACH (index, indices)
    ls_list_push(arena, &slice.indices, ls_to_index(py, index));
  if (slice.indices.len > slice.tensor->shape.len)
    raise_rank(py, &slice);
  if (slice.indices.len == slice.tensor->shape.len)
    return ls_expr_value(py, ls_load(arena, slice.tensor, slice.indices));
  return ls_py_object(&slice_type, ls_arena_copy(ls_py_scratch(py), &slice, sizeof slice));
}

static LsPyValue slice_item(LsPy *py, LsPyValue self, LsPyValue key) {
  return index_further(py, *(const Slice *)self.pointer, ls_py_spread(py, key));
}

static LsPyValue slice_operand(LsPy *py, LsPyValue self) {
  raise_rank(py, self.pointer);
}

static const LsPyType slice_type = {
    .name = "TensorSlice", .item = slice_item, .operand = slice_operand};

static LsPyValue tensor_item(LsPy *py, LsPyValue self, LsPyValue key) {
  return index_further(py, (Slice){.tensor = self.pointer}, ls_py_spread(py, key));
}

static LsPyValue tensor_call(LsPyCall *call) {
  return index_further(call->py, (Slice){.tensor = call->self.pointer}, ls_py_rest(call, 0));
}

/* A tensor without dimensions stands for its one element. */
static LsPyValue tensor_operand(LsPy *py, LsPyValue self) {
  const LsBuffer *tensor = self.pointer;
  return tensor->shape.len == 0 ? tensor_item(py, self, ls_py_tuple(py, (LsPyValues){0})) : self;
}

static LsPyValue tensor_unary(LsPy *py, LsPyOp op, LsPyValue self) {
  return op == LS_PY_NEGATE ? ls_py_binary(py, LS_PY_MUL, self, ls_py_int(-1)) : LS_PY_ABSENT;
}

static LsPyValue tensor_astype(LsPyCall *call) {
  LsPyValue dtype;
  ls_py_bind(call, "dtype ...", &dtype);
  const LsBuffer *tensor = call->self.pointer;
  LsType type = ls_to_type(call->py, dtype, LS_FLOAT32);
  if (tensor->shape.len > 0)
    return ls_py_tensor_cast(call->py, tensor, type);
  return ls_expr_value(call->py, ls_cast_value(call->py, type, call->self));
}

static LsPyValue tensor_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsBuffer *tensor = self.pointer;
  const LsTeOp *op = ls_py_to_operation(py, self);
  if (g_str_equal(name->text, "op"))
    return ls_py_operation(op);
  if (g_str_equal(name->text, "shape"))
    return ls_exprs_value(py, tensor->shape);
  if (g_str_equal(name->text, "dtype"))
    return ls_py_str(py, ls_type_name(ls_py_scratch(py), tensor->type));
  if (g_str_equal(name->text, "name"))
    return ls_py_str(py, tensor->name);
  if (g_str_equal(name->text, "ndim"))
    return ls_py_int(tensor->shape.len);
  if (g_str_equal(name->text, "value_index"))
    return ls_py_int(ls_list_find(op->outputs, tensor));
  return g_str_equal(name->text, "axis") ? ls_py_axes(py, op->axes) : LS_PY_ABSENT;
}

static const char *tensor_repr(LsPy *py, LsPyValue self) {
  const LsBuffer *tensor = self.pointer;
  return ls_format(ls_py_scratch(py), "Tensor(shape=%s, op.name=%s)",
                   ls_py_repr(py, ls_exprs_value(py, tensor->shape)), tensor->name);
}

const LsPyType ls_py_tensor_type = {
    .name = "Tensor",
    .methods = (const LsPyNative[]){LS_PY_NATIVE("astype", tensor_astype, 0), {0}},
    .call = tensor_call,
    .attribute = tensor_attribute,
    .item = tensor_item,
    .binary = ls_py_tensor_binary,
    .unary = tensor_unary,
    .operand = tensor_operand,
    .repr = tensor_repr,
};

static LsPyValue operation_output(LsPyCall *call) {
  LsPyValue index;
  ls_py_bind(call, "index", &index);
  const LsTeOp *op = call->self.pointer;
  return ls_py_item(call->py, ls_py_list(call->py, tensor_values(call->py, op->outputs)), index);
}

static LsPyValue operation_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsTeOp *op = self.pointer;
  if (g_str_equal(name->text, "name"))
    return ls_py_str(py, op->name);
  if (g_str_equal(name->text, "tag"))
    return ls_py_str(py, op->tag);
  if (g_str_equal(name->text, "num_outputs"))
    return ls_py_int(op->outputs.len);
  if (g_str_equal(name->text, "input_tensors"))
    return ls_py_list(py, tensor_values(py, ls_te_inputs(ls_py_scratch(py), op->bodies)));
  if (ls_te_is_placeholder(op))
    return LS_PY_ABSENT;
  if (g_str_equal(name->text, "axis"))
    return ls_py_axes(py, op->axes);
  if (g_str_equal(name->text, "reduce_axis"))
    return ls_py_axes(py, op->reduce_axes);
  return g_str_equal(name->text, "body") ? ls_exprs_value(py, op->bodies) : LS_PY_ABSENT;
}

static const LsPyNative operation_methods[] = {LS_PY_NATIVE("output", operation_output, 0), {0}};

const LsPyType ls_py_compute_type = {
    .name = "ComputeOp",
    .methods = operation_methods,
    .attribute = operation_attribute,
};

const LsPyType ls_py_placeholder_type = {
    .name = "PlaceholderOp",
    .methods = operation_methods,
    .attribute = operation_attribute,
};

static LsPyValue axis_operand(LsPy *py, LsPyValue self) {
  return ls_expr_value(py, ((const LsTeAxis *)self.pointer)->var);
}

static LsPyValue axis_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsTeAxis *axis = self.pointer;
  if (g_str_equal(name->text, "var"))
    return axis_operand(py, self);
  if (g_str_equal(name->text, "dom"))
    return axis->range.min ? ls_py_object(&ls_range_value_type, &axis->range) : LS_PY_NONE;
  if (g_str_equal(name->text, "thread_tag"))
    return ls_py_str(py, axis->thread ? axis->thread : "");
  return ls_py_find_attribute(py, axis_operand(py, self), name);
}

static const char *axis_repr(LsPy *py, LsPyValue self) {
  return ls_format(ls_py_scratch(py), "iter_var(%s)", ((const LsTeAxis *)self.pointer)->var->name);
}

const LsPyType ls_py_axis_type = {
    .name = "IterVar",
    .attribute = axis_attribute,
    .operand = axis_operand,
    .repr = axis_repr,
};
