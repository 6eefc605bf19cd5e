/* Buffers and their regions as Python values. */
#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/text/expr-values.h"
#include "ir/text/print.h"

#include <string.h>

LsPyValue ls_buffer_value(const LsBuffer *buffer) {
  return ls_py_object(&ls_buffer_value_type, buffer);
}

LsRange ls_range_between(LsArena *arena, const LsExpr *start, const LsExpr *stop) {
  LsType type = ls_type_common(start->type, stop->type);
  start = ls_cast(arena, type, start);
  stop = ls_cast(arena, type, stop);
  if (ls_expr_is_int(start, 0))
    return (LsRange){start, stop};
  if (stop->kind == LS_EXPR_ADD && ls_expr_equal(stop->a, start))
    return (LsRange){start, stop->b};
  const LsExpr *extent = ls_sub(arena, stop, start);
  const LsExpr *simple =
      extent->kind == LS_EXPR_INT ? extent : ls_simplify(ls_known_new(arena), extent);
  /* Between two symbolic ends the difference stays as it is, so that both print as written. */
  return (LsRange){start,
                   simple->kind == LS_EXPR_INT || start->kind == LS_EXPR_INT ? simple : extent};
}

/* One key for each dimension. The result may point to @key. */
static LsPyValues keys_for(LsPy *py, const LsBuffer *buffer, LsPyValue *key) {
  LsPyValues keys =
      ls_py_is_sequence(*key) ? *(const LsPyValues *)key->pointer : (LsPyValues){key, 1, 0};
  if (keys.len != buffer->shape.len)
    ls_refuse_ir(py, "`%s` has %d dimension%s, but is given %d %s", buffer->name, buffer->shape.len,
                 buffer->shape.len == 1 ? "" : "s", keys.len, keys.len == 1 ? "index" : "indices");
  return keys;
}

static LsRange range_of_key(LsPy *py, LsPyValue key, const LsExpr *extent) {
  LsArena *arena = ls_py_arena(py);
  if (key.type != &ls_py_slice_type)
    return ls_range_at(arena, ls_to_index(py, key));
  const LsPySlice *slice = key.pointer;
  return ls_range_between(
      arena, ls_py_given(slice->start) ? ls_to_index(py, slice->start) : ls_int(arena, LS_INT32, 0),
      ls_py_given(slice->stop) ? ls_to_index(py, slice->stop) : extent);
}

static LsPyValue step_of(LsPyValue key) {
  return key.type == &ls_py_slice_type ? ((const LsPySlice *)key.pointer)->step : LS_PY_ABSENT;
}

static const LsExpr *index_of_key(LsPy *py, LsPyValue key, const LsExpr *extent) {
  if (key.type == &ls_py_slice_type)
    return ls_vector_index(py, range_of_key(py, key, extent),
                           ls_py_given(step_of(key)) ? ls_py_to_int(py, step_of(key)) : 1);
  const LsExpr *index = ls_to_expr(py, key);
  return ls_type_is_integer(index->type) ? index : ls_to_index(py, key);
}

LsExprs ls_to_access(LsPy *py, const LsBuffer *buffer, LsPyValue key) {
  LsPyValues keys = keys_for(py, buffer, &key);
  LsExprs indices = {ls_new_array(ls_py_scratch(py), const LsExpr *, keys.len), keys.len, 0};
  for (int i = 0; i < keys.len; i++) {
    indices.items[i] = index_of_key(py, keys.items[i], buffer->shape.items[i]);
    int lanes = indices.items[i]->type.lanes;
    if (lanes > 1 && (i + 1 < keys.len || lanes * buffer->type.lanes > G_MAXINT16))
      ls_refuse_ir(py, "only the last index of `%s` can be a vector, of at most %d lanes",
                   buffer->name, G_MAXINT16);
  }
  return indices;
}

static LsPyValue buffer_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsArena *arena = ls_py_arena(py);
  const LsBuffer *buffer = self.pointer;
  LsPyValues keys = keys_for(py, buffer, &key);
  gboolean has_slice = FALSE, has_step = FALSE;
  LS_EACH (part, keys) {
    has_slice |= part.type == &ls_py_slice_type;
    has_step |= ls_py_given(step_of(part));
  }
  if (!has_slice || has_step)
    return ls_expr_value(py, ls_load(arena, buffer, ls_to_access(py, buffer, key)));
  LsRegion *region = ls_new(ls_py_scratch(py), LsRegion);
  *region = (LsRegion){buffer, {ls_new_array(arena, LsRange, keys.len), keys.len, 0}};
  for (int i = 0; i < keys.len; i++)
    region->ranges.items[i] = range_of_key(py, keys.items[i], buffer->shape.items[i]);
  return ls_py_object(&ls_region_value_type, region);
}

LsRegion ls_to_region(LsPy *py, LsPyValue value) {
  if (value.type == &ls_region_value_type)
    return *(const LsRegion *)value.pointer;
  if (value.type == &ls_buffer_value_type)
    return ls_region_whole(ls_py_arena(py), value.pointer);
  const LsExpr *load = value.pointer;
  if (value.type != &ls_expr_value_type || load->kind != LS_EXPR_LOAD)
    ls_py_expected(py, "an element or a slice of a buffer", value);
  return ls_region_point(ls_py_arena(py), load->buffer, load->args);
}

static const LsExpr *offset_of(LsArena *arena, const LsBuffer *buffer) {
  return buffer->elem_offset
             ? buffer->elem_offset
             : ls_int(arena, buffer->shape.len ? buffer->shape.items[0]->type : LS_INT32, 0);
}

static LsPyValue buffer_attribute(LsPy *py, LsPyValue self, const LsPyStr *name) {
  const LsBuffer *buffer = self.pointer;
  if (ls_py_str_is(name, "data"))
    return ls_expr_value(py, buffer->data);
  if (ls_py_str_is(name, "shape"))
    return ls_exprs_value(py, buffer->shape);
  if (ls_py_str_is(name, "strides"))
    return ls_exprs_value(py, buffer->strides);
  if (ls_py_str_is(name, "elem_offset"))
    return ls_expr_value(py, offset_of(ls_py_arena(py), buffer));
  if (ls_py_str_is(name, "dtype"))
    return ls_py_str(py, ls_type_name(ls_py_scratch(py), buffer->type));
  return ls_py_str_is(name, "name") ? ls_py_str(py, buffer->name) : LS_PY_ABSENT;
}

static LsPyValue buffer_scope(LsPyCall *call) {
  return ls_py_str(call->py, ((const LsBuffer *)call->self.pointer)->scope);
}

static LsPyValue buffer_vload(LsPyCall *call) {
  LsPyValue begin, dtype;
  ls_py_bind(call, "begin dtype?", &begin, &dtype);
  const LsBuffer *buffer = call->self.pointer;
  LsArena *arena = ls_py_arena(call->py);
  LsExprs indices = ls_to_access(call->py, buffer, begin);
  int lanes = ls_to_type(call->py, dtype, buffer->type).lanes / buffer->type.lanes;
  if (lanes > 1 && indices.len > 0)
    ls_list_last(indices) = ls_vector_index(
        call->py, (LsRange){ls_list_last(indices), ls_int(arena, LS_INT32, lanes)}, 1);
  return ls_expr_value(call->py, ls_load(arena, buffer, indices));
}

static const LsExpr *addressed_extent(LsArena *arena, const LsBuffer *buffer) {
  if (buffer->strides.len > 0 && buffer->shape.len > 0)
    return ls_mul(arena, buffer->strides.items[0], buffer->shape.items[0]);
  const LsExpr *extent = ls_int(arena, LS_INT32, 1);
  LS_EACH (length, buffer->shape)
    extent = ls_mul(arena, extent, length);
  return extent;
}

static LsPyValue buffer_access_ptr(LsPyCall *call) {
  LsPy *py = call->py;
  LsArena *arena = ls_py_arena(py);
  const LsBuffer *buffer = call->self.pointer;
  LsPyValue mask, offset, extent;
  ls_py_bind(call, "access_mask ptr_type? content_lanes? offset? extent?", &mask, NULL, NULL,
             &offset, &extent);
  if (mask.type == &ls_py_str_type)
    mask = ls_py_int((strchr(mask.str->text, 'r') ? 1 : 0) | (strchr(mask.str->text, 'w') ? 2 : 0));
  const LsExpr *skipped = ls_to_index(py, ls_py_given(offset) ? offset : ls_py_int(0));
  LsExprs args =
      LS_LIST_OF(LsExprs, ls_call(arena, buffer->type, "type_annotation", (LsExprs){0}),
                 buffer->data, ls_add(arena, offset_of(arena, buffer), skipped),
                 ls_py_given(extent) ? ls_to_index(py, extent)
                                     : ls_sub(arena, addressed_extent(arena, buffer), skipped),
                 ls_to_index(py, mask));
  return ls_expr_value(py, ls_call(arena, LS_HANDLE, "tvm_access_ptr", args));
}

static const char *buffer_repr(LsPy *py G_GNUC_UNUSED, LsPyValue self) {
  return ((const LsBuffer *)self.pointer)->name;
}

static const LsPyNative buffer_methods[] = {
    LS_PY_NATIVE("scope", buffer_scope, 0),
    LS_PY_NATIVE("view", ls_read_view, 0),
    LS_PY_NATIVE("vload", buffer_vload, 0),
    LS_PY_NATIVE("access_ptr", buffer_access_ptr, 0),
    {0},
};

const LsPyType ls_buffer_value_type = {
    .name = "Buffer",
    .methods = buffer_methods,
    .is_partly_modelled = TRUE,
    .attribute = buffer_attribute,
    .item = buffer_item,
    .repr = buffer_repr,
};

static LsPyValue region_attribute(LsPy *py G_GNUC_UNUSED, LsPyValue self, const LsPyStr *name) {
  const LsRegion *region = self.pointer;
  return ls_py_str_is(name, "buffer") ? ls_buffer_value(region->buffer) : LS_PY_ABSENT;
}

/* In arithmetic a region is a vector. */
static LsPyValue region_unary(LsPy *py, LsPyOp op, LsPyValue self) {
  return ls_py_unary(py, op, ls_expr_value(py, ls_to_expr(py, self)));
}

static const char *region_repr(LsPy *py, LsPyValue self) {
  return ls_print_region(ls_py_scratch(py), *(const LsRegion *)self.pointer);
}

const LsPyType ls_region_value_type = {
    .name = "BufferRegion",
    .is_partly_modelled = TRUE,
    .attribute = region_attribute,
    .binary = ls_expr_value_binary,
    .unary = region_unary,
    .repr = region_repr,
};
