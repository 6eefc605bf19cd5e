/* Reading the declarations of buffers. */
#include "ir/core/fold.h"
#include "ir/text/reader.h"

/* Names in a quoted shape that nothing has declared are new 64-bit variables. */
static void declare_names(LsReader *reader, const LsPyNode *node) {
  LsPyScope *scope = reader->open->scope;
  ls_py_check_stack(reader->py);
  if (node->kind == LS_PY_NODE_NAME && !ls_py_lookup(reader->py, scope, node->name).type) {
    const LsVar *var = ls_var(reader->arena, ls_py_lasting(reader->py, node->name), LS_INT64);
    ls_py_dict_set_name(reader->py, &scope->names, node->name, ls_expr_value(reader->py, var));
  }
  LS_EACH (child, ls_py_children(node, 0))
    if (child)
      declare_names(reader, child);
}

typedef struct {
  LsReader *reader;
  const LsPyStr *text;
  const LsExpr *result;
} Quoted;

static void evaluate_quoted(LsPy *py, void *data) {
  Quoted *quoted = data;
  LsReader *reader = quoted->reader;
  LsPyScope *scope = ls_py_scope_new(py, reader->open->scope);
  scope->source = ls_source_new(reader->arena, "", quoted->text->text, quoted->text->length);
  const LsPyNode *node = ls_py_parse_expression(py, ls_source_whole(scope->source));
  declare_names(reader, node);
  quoted->result = ls_to_index(py, ls_py_eval(py, scope, node));
}

/* An extent written as a string, such as "n + 1". */
static const LsExpr *read_quoted(LsReader *reader, LsPyValue text) {
  if (!reader->open)
    return ls_var(reader->arena, ls_py_to_text(reader->py, text), LS_INT64);
  LsSpan here = ls_py_here(reader->py);
  Quoted quoted = {reader, text.str, NULL};
  const LsPyError *error = ls_py_try(reader->py, evaluate_quoted, &quoted);
  ls_py_set_here(reader->py, here);
  if (error) {
    error->diag->span = here;
    ls_py_rethrow(reader->py, error);
  }
  return quoted.result;
}

static LsExprs read_shape(LsReader *reader, LsPyValue shape) {
  LsExprs extents = {0};
  LsPyValues items = ls_py_spread(reader->py, shape);
  if (items.len > LS_MAX_RANK)
    ls_py_fail(reader->py, "input/too-large", "this shape is over the limit of %d dimensions",
               LS_MAX_RANK);
  LS_EACH (item, items) {
    const LsExpr *extent =
        item.type == &ls_py_str_type ? read_quoted(reader, item) : ls_to_index(reader->py, item);
    if (extent->kind == LS_EXPR_INT && extent->value < 0)
      ls_refuse_ir(reader->py, "the extent of a buffer cannot be negative");
    ls_list_push(reader->scratch, &extents, extent);
  }
  return extents;
}

/* A stride written as a name is a new variable each time, unless the function has declared it. */
static const LsExpr *read_stride(LsReader *reader, LsPyValue stride, LsType type) {
  if (stride.type != &ls_py_str_type)
    return ls_to_index(reader->py, stride);
  if (reader->open && reader->open->dialect == LS_DIALECT_TIRX) {
    LsPyValue declared = ls_py_dict_get_name(&reader->open->scope->names, stride.str);
    if (declared.type == &ls_expr_value_type)
      return ls_to_index(reader->py, declared);
  }
  return ls_var(reader->arena, ls_py_to_text(reader->py, stride), type);
}

/* A buffer's data is a variable, so one that is given a computed address gets a let. */
static const LsVar *read_pointer(const LsPyCall *call, LsPyValue value) {
  LsReader *reader = ls_reader(call->py);
  const LsExpr *pointer = ls_to_attribute(call->py, value);
  if (pointer->type.kind != LS_TYPE_HANDLE || (pointer->kind != LS_EXPR_VAR && !reader->open))
    ls_refuse_ir(call->py, "the data of a buffer must be a pointer");
  if (pointer->kind == LS_EXPR_VAR)
    return pointer;
  const char *name = ls_format(reader->arena, "%s_data", ls_py_target_name(call, 0, "buffer"));
  const LsVar *var = ls_var(reader->arena, name, LS_HANDLE);
  ls_reader_emit(ls_reader_within(call),
                 (LsStmt){.kind = LS_STMT_LET, .span = call->span, .let = {var, pointer}});
  return var;
}

/* The buffer that @call describes, from its argument @first on. */
static LsBuffer read_fields(const LsPyCall *whole, int first) {
  LsPy *py = whole->py;
  LsReader *reader = ls_reader(py);
  LsPyCall call = *whole;
  call.positional =
      ls_list_slice(whole->positional, MIN(first, whole->positional.len), whole->positional.len);
  LsPyValue shape, dtype, data, strides, offset, scope, align, factor, separators;
  ls_py_bind(&call,
             "shape dtype? data? strides? elem_offset? scope? align? offset_factor? buffer_type? "
             "axis_separators? "
             "layout? annotations? param? allocated_addr?",
             &shape, &dtype, &data, &strides, &offset, &scope, &align, &factor, NULL, &separators,
             NULL, NULL, NULL, NULL);
  LsBuffer buffer = {
      .name = ls_py_target_name(&call, 0, "buffer"),
      .type = ls_to_type(py, dtype, LS_FLOAT32),
      .shape = read_shape(reader, shape),
      .scope = ls_to_scope(py, scope),
      .data = ls_py_given(data) ? read_pointer(whole, data) : NULL,
      .align = ls_to_count(py, align),
      .offset_factor = ls_to_count(py, factor),
  };
  LsType index_type = buffer.shape.len > 0 ? buffer.shape.items[0]->type : LS_INT32;
  LsPyValues items = ls_py_given(strides) ? ls_py_spread(py, strides) : (LsPyValues){0};
  LS_EACH (stride, items)
    ls_list_push(reader->scratch, &buffer.strides, read_stride(reader, stride, index_type));
  if (buffer.strides.len > 0 && buffer.strides.len != buffer.shape.len)
    ls_refuse_ir(py, "`%s` has %d dimensions but %d strides", buffer.name, buffer.shape.len,
                 buffer.strides.len);
  items = ls_py_given(separators) ? ls_py_spread(py, separators) : (LsPyValues){0};
  LS_EACH (separator, items)
    ls_list_push(reader->scratch, &buffer.axis_separators, ls_py_to_int(py, separator));

  if (ls_py_given(offset))
    buffer.elem_offset = read_stride(reader, offset, index_type);
  else if (buffer.offset_factor > 0)
    buffer.elem_offset =
        ls_var(reader->arena, ls_format(reader->arena, "%s_elem_offset", buffer.name), index_type);
  if (buffer.elem_offset && ls_expr_is_int(buffer.elem_offset, 0))
    buffer.elem_offset = NULL;
  return buffer;
}

static const LsBuffer *add_buffer(LsReader *reader, LsBuffer fields) {
  const LsBuffer *buffer = ls_buffer_new(reader->arena, fields);
  ls_list_push(reader->scratch, &reader->open->buffers, buffer);
  return buffer;
}

/* Storage is allocated unless the buffer is given the data of other storage. */
static LsPyValue storage_header(LsReader *reader, LsBuffer fields) {
  LsStmt stmt = {.kind = fields.data ? LS_STMT_DECLARE : LS_STMT_ALLOCATE,
                 .buffer = add_buffer(reader, fields)};
  return ls_header_value(reader, stmt, ls_buffer_value(stmt.buffer));
}

/* The tag of a call that names its scope. */
enum {
  SCOPE_GIVEN,
  SCOPE_LOCAL,
  SCOPE_SHARED,
};
static const char *const scopes[] = {[SCOPE_LOCAL] = "local", [SCOPE_SHARED] = "shared"};

static LsPyValue call_allocation(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsBuffer fields = read_fields(call, 0);
  fields.scope = fields.scope ? fields.scope : scopes[call->tag];
  return storage_header(reader, fields);
}

static LsPyValue call_scalar(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsPyValue dtype, scope;
  ls_py_bind(call, "dtype? scope?", &dtype, &scope);
  LsHeader *header = ls_new(reader->scratch, LsHeader);
  header->bound = ls_declare_scalar(
      reader, ls_py_target_name(call, 0, "scalar"), ls_to_type(call->py, dtype, LS_FLOAT32),
      ls_py_given(scope) ? ls_py_to_text(call->py, scope) : scopes[call->tag], call->span);
  return ls_py_object(&ls_header_type, header);
}

/* The same bytes as elements of another type. */
static void retype_view(LsReader *reader, LsBuffer *view, LsType type) {
  LsArena *arena = reader->arena;
  int old_bits = view->type.bits * view->type.lanes, new_bits = type.bits * type.lanes;
  if (view->shape.len == 0 || new_bits == 0)
    ls_refuse_ir(reader->py, "`%s` cannot be viewed as %s", view->name, ls_type_name(arena, type));
  view->type = type;
  view->shape = ls_list_copy(arena, view->shape);
  const LsExpr *last = ls_list_last(view->shape);
  ls_list_last(view->shape) =
      ls_binary(arena, LS_EXPR_FLOORDIV, ls_mul(arena, last, ls_int(arena, last->type, old_bits)),
                ls_int(arena, last->type, new_bits));
}

/* One extent may be -1, for what the others leave. */
static void reshape_view(LsReader *reader, LsBuffer *view, LsPyValues extents) {
  LsArena *arena = reader->arena;
  const LsExpr *rest = ls_buffer_size(arena, view);
  view->shape = ls_to_indices(reader->py, ls_py_list(reader->py, extents));
  int inferred = -1;
  for (int i = 0; i < view->shape.len; i++) {
    const LsExpr *extent = view->shape.items[i];
    if (inferred < 0 && ls_expr_is_int(extent, -1))
      inferred = i;
    else if (extent->kind == LS_EXPR_INT && extent->value < 1)
      ls_refuse_ir(reader->py, "the extent of a view must be positive");
    else
      rest = ls_binary(arena, LS_EXPR_FLOORDIV, rest, extent);
  }
  if (inferred >= 0)
    view->shape.items[inferred] = ls_cast(arena, view->shape.items[inferred]->type, rest);
}

LsPyValue ls_read_view(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsBuffer view = *(const LsBuffer *)call->self.pointer;
  view.id = 0;
  view.name = ls_py_target_name(call, 0, view.name);
  view.strides = (LsExprs){0};
  LsPyValues arguments = ls_py_rest(call, 0);
  if (arguments.len == 1 && arguments.items[0].type == &ls_py_str_type)
    retype_view(reader, &view, ls_to_type(call->py, arguments.items[0], view.type));
  else
    reshape_view(reader, &view,
                 arguments.len == 1 ? ls_py_spread(call->py, arguments.items[0]) : arguments);
  return storage_header(reader, view);
}

static LsPyValue buffer_maker_call(LsPyCall *call) {
  LsReader *reader = ls_reader(call->py);
  gboolean is_parameter = call->target && call->target->kind == LS_PY_NODE_PARAM;
  if (reader->open && !is_parameter && call->target && ls_py_given(ls_py_keyword(call, "data")))
    return storage_header(ls_reader_within(call), read_fields(call, 0));
  return ls_buffer_value(ls_buffer_new(reader->arena, read_fields(call, 0)));
}

static LsPyValue buffer_maker_item(LsPy *py, LsPyValue self, LsPyValue key) {
  LsPyValues arguments = ls_py_spread(py, key);
  gboolean has_type = arguments.len == 2 && arguments.items[1].type == &ls_py_str_type;
  return ls_py_call(py, self, has_type ? arguments : LS_LIST_OF(LsPyValues, key));
}

const LsPyType ls_buffer_maker_type = {
    .name = "Buffer", .call = buffer_maker_call, .item = buffer_maker_item};

static LsPyValue call_block_allocation(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  const LsBuffer *buffer = add_buffer(reader, read_fields(call, 0));
  ls_list_push(reader->scratch, &reader->open->block->block.allocations, buffer);
  return ls_buffer_value(buffer);
}

static LsPyValue match_parameter(LsReader *reader, const LsVar *handle, LsBuffer fields) {
  LsParams params = reader->open->func.params;
  for (int i = 0; i < params.len; i++) {
    if (params.items[i].var != handle || handle->type.kind != LS_TYPE_HANDLE)
      continue;
    if (params.items[i].buffer)
      ls_refuse_ir(reader->py, "`%s` has been matched already", handle->name);
    params.items[i].buffer = add_buffer(reader, fields);
    return ls_buffer_value(params.items[i].buffer);
  }
  ls_refuse_ir(reader->py, "`%s` is not a parameter of type `T.handle`", handle->name);
}

static LsPyValue call_match_buffer(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsPyValue source, shape;
  ls_py_bind(call, "param shape? ...", &source, &shape);
  const LsExpr *handle = source.pointer;
  if (source.type == &ls_expr_value_type && handle->kind == LS_EXPR_VAR)
    return match_parameter(reader, handle, read_fields(call, 1));

  LsRegion region = ls_to_region(call->py, source);
  LsPyCall completed = *call;
  if (!shape.type) {
    LsExprs extents = {0};
    LS_EACH (range, region.ranges)
      ls_list_push(reader->scratch, &extents, range.extent);
    ls_list_seal(&completed.keywords);
    ls_list_push(
        reader->scratch, &completed.keywords,
        (LsPyArg){ls_py_name(call->py, "shape"), ls_exprs_value(call->py, extents), call->span});
  }
  LsMatch match = {add_buffer(reader, read_fields(&completed, 1)), region};
  if (match.buffer->shape.len > region.ranges.len)
    ls_refuse_ir(call->py, "`%s` has more dimensions than the region that it matches",
                 match.buffer->name);
  ls_list_push(reader->scratch, &reader->open->block->block.matches, match);
  return ls_buffer_value(match.buffer);
}

static LsPyValue call_allocate(LsPyCall *call) {
  LsReader *reader = ls_reader_within(call);
  LsPyValue extents, dtype, scope;
  ls_py_bind(call, "extents dtype scope? condition? annotations?", &extents, &dtype, &scope, NULL,
             NULL);
  LsBuffer fields = {
      .name = ls_py_target_name(call, 0, "storage"),
      .type = ls_to_type(call->py, dtype, LS_FLOAT32),
      .shape = read_shape(reader, extents),
      .scope = ls_to_scope(call->py, scope),
  };
  LsStmt stmt = {.kind = LS_STMT_ALLOCATE, .buffer = add_buffer(reader, fields)};
  return ls_header_value(reader, stmt, ls_expr_value(call->py, stmt.buffer->data));
}

LsPyValue ls_buffer_at(LsPy *py, LsPyValue pointer) {
  LsReader *reader = ls_reader(py);
  const LsExpr *data = ls_to_attribute(py, pointer);
  if (!reader->open || !reader->open->block || data->kind != LS_EXPR_VAR ||
      data->type.kind != LS_TYPE_HANDLE)
    ls_py_expected(py, "a buffer", pointer);
  LS_EACH (buffer, reader->open->buffers)
    if (buffer->data == data && buffer->shape.len == 1)
      return ls_buffer_value(buffer);
  LS_EACH (buffer, reader->open->buffers) {
    if (buffer->data != data)
      continue;
    const LsExpr *size = ls_cast(reader->arena, LS_INT32, ls_buffer_size(reader->arena, buffer));
    const LsBuffer *flat = add_buffer(reader, (LsBuffer){.name = buffer->name,
                                                         .type = buffer->type,
                                                         .shape = LS_LIST_OF(LsExprs, size),
                                                         .scope = buffer->scope,
                                                         .data = data});
    ls_reader_emit(reader,
                   (LsStmt){.kind = LS_STMT_DECLARE, .span = ls_py_here(py), .buffer = flat});
    return ls_buffer_value(flat);
  }
  ls_refuse_ir(py, "no buffer has `%s` as its data", data->name);
}

static LsPyValue call_load(LsPyCall *call) {
  LsPyValue pointer, index;
  ls_py_bind(call, "dtype var index predicate?", NULL, &pointer, &index, NULL);
  return ls_py_item(call->py, ls_buffer_at(call->py, pointer), index);
}

static LsPyValue call_store(LsPyCall *call) {
  LsPyValue pointer, index, value;
  ls_py_bind(call, "var index value predicate?", &pointer, &index, &value, NULL);
  ls_read_store(ls_reader_within(call), ls_buffer_at(call->py, pointer), index, value, call->span);
  return LS_PY_NONE;
}

static LsPyValue call_buffer_store(LsPyCall *call) {
  LsPyValue buffer, value, indices;
  ls_py_bind(call, "buffer value indices", &buffer, &value, &indices);
  ls_read_store(ls_reader_within(call), buffer, indices, value, call->span);
  return LS_PY_NONE;
}

const LsPyNative ls_buffer_natives[] = {
    LS_PY_NATIVE("alloc_buffer", call_block_allocation, 0),
    LS_PY_NATIVE("sblock_alloc_buffer", call_block_allocation, 0),
    LS_PY_NATIVE("match_buffer", call_match_buffer, 0),
    LS_PY_NATIVE("decl_buffer", call_allocation, SCOPE_GIVEN),
    LS_PY_NATIVE("buffer_bind", call_match_buffer, 0),
    LS_PY_NATIVE("buffer_decl", buffer_maker_call, 0),
    LS_PY_NATIVE("allocate", call_allocate, 0),
    LS_PY_NATIVE("load", call_load, 0),
    LS_PY_NATIVE("store", call_store, 0),
    LS_PY_NATIVE("buffer_store", call_buffer_store, 0),
    {0},
};

const LsPyNative ls_tirx_natives[] = {
    LS_PY_NATIVE("alloc_buffer", call_allocation, SCOPE_GIVEN),
    LS_PY_NATIVE("alloc_local", call_allocation, SCOPE_LOCAL),
    LS_PY_NATIVE("alloc_shared", call_allocation, SCOPE_SHARED),
    LS_PY_NATIVE("alloc_scalar", call_scalar, SCOPE_GIVEN),
    LS_PY_NATIVE("local_scalar", call_scalar, SCOPE_LOCAL),
    LS_PY_NATIVE("shared_scalar", call_scalar, SCOPE_SHARED),
    {0},
};
