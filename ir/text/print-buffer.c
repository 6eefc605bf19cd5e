/* Printing declarations. A buffer brings its data pointer, and any strides and offset that are new
 * variables, into scope as `A.data`, `A.strides[0]` and `A.elem_offset`. */
#include "ir/core/walk.h"
#include "ir/text/printer.h"

enum {
  DEFAULT_ALIGNMENT = 64
};

static gboolean is_new_var(const LsPrinter *printer, const LsExpr *e) {
  return e && e->kind == LS_EXPR_VAR && !ls_spelling_of(printer, e);
}

void ls_declare_var(LsPrinter *printer, const LsVar *var, const LsStmt *owner) {
  if (!is_new_var(printer, var))
    return;
  ls_define_var(printer, var, var->name, NULL);
  ls_line_begin(printer, LS_LINE_VARIABLE, owner);
  ls_line_add_subject(printer, var->id);
  ls_put_var(printer, var);
  ls_put_mark(printer, " = ");
  ls_put_call(printer, ls_type_name(printer->arena, var->type));
  if (var->is_size && printer->dialect == LS_DIALECT_TIR) {
    ls_put(printer, LS_TOKEN_WORD, "is_size_var");
    ls_put_mark(printer, "=");
    ls_put(printer, LS_TOKEN_KEYWORD, "True");
  }
  ls_put_mark(printer, ")");
  ls_line_end(printer);
}

void ls_declare_shape_vars(LsPrinter *printer, const LsBuffer *buffer, const LsStmt *owner) {
  LsExprs vars = {0};
  LS_EACH (extent, buffer->shape)
    ls_expr_collect(printer->scratch, extent, LS_EXPR_VAR, &vars);
  LS_EACH (var, vars)
    ls_declare_var(printer, var, owner);
}

static gboolean has_offset(const LsBuffer *buffer) {
  return buffer->elem_offset && !ls_expr_is_int(buffer->elem_offset, 0);
}

static gboolean has_alignment(const LsBuffer *buffer) {
  return buffer->align != 0 && buffer->align != DEFAULT_ALIGNMENT;
}

static gboolean is_global(const LsBuffer *buffer) {
  return g_str_equal(buffer->scope, "global");
}

gboolean ls_buffer_fits_signature(const LsPrinter *printer, const LsBuffer *buffer) {
  LS_EACH (extent, buffer->shape)
    if (extent->kind != LS_EXPR_INT)
      return FALSE;
  return buffer->strides.len == 0 && !has_offset(buffer) && !has_alignment(buffer) &&
         buffer->offset_factor <= 1 && buffer->axis_separators.len == 0 && is_global(buffer) &&
         is_new_var(printer, buffer->data);
}

static void close_tuple(LsPrinter *printer, int length) {
  if (length == 1)
    ls_put_mark(printer, ",");
  ls_put_mark(printer, ")");
}

static void put_shape(LsPrinter *printer, const LsBuffer *buffer) {
  ls_put_mark(printer, "(");
  ls_put_exprs(printer, buffer->shape);
  close_tuple(printer, buffer->shape.len);
}

void ls_put_buffer_param(LsPrinter *printer, const LsBuffer *buffer) {
  ls_define_buffer(printer, buffer);
  ls_define_member(printer, buffer->data, buffer, "data");
  ls_place_open(printer, buffer->id);
  ls_put_buffer(printer, buffer);
  ls_put_mark(printer, ": ");
  ls_put_call(printer, "Buffer");
  put_shape(printer, buffer);
  ls_put_mark(printer, ", ");
  ls_put_type(printer, buffer->type);
  ls_put_mark(printer, ")");
}

static int count_strides(const LsBuffer *buffer, const LsExpr *stride) {
  int count = 0;
  LS_EACH (other, buffer->strides)
    count += ls_expr_uses(other, stride);
  return count;
}

static void put_strides(LsPrinter *printer, const LsBuffer *buffer) {
  ls_put_option(printer, "strides");
  ls_put_mark(printer, "(");
  for (int i = 0; i < buffer->strides.len; i++) {
    const LsExpr *stride = buffer->strides.items[i];
    ls_put_separator(printer, i);
    if (is_new_var(printer, stride) && count_strides(buffer, stride) == 1) {
      ls_put_string(printer, stride->name);
      ls_define_member(printer, stride, buffer, ls_format(printer->scratch, "strides[%d]", i));
    } else {
      ls_put_expr(printer, stride);
    }
  }
  close_tuple(printer, buffer->strides.len);
}

static void put_axis_separators(LsPrinter *printer, LsIntegers separators) {
  ls_put_option(printer, "axis_separators");
  ls_put_mark(printer, "[");
  for (int i = 0; i < separators.len; i++) {
    ls_put_separator(printer, i);
    ls_put_integer(printer, separators.items[i]);
  }
  ls_put_mark(printer, "]");
}

static void put_layout(LsPrinter *printer, const LsBuffer *buffer) {
  if (buffer->strides.len > 0)
    put_strides(printer, buffer);

  /* Giving an offset factor is how TVMScript asks for a variable offset. */
  gboolean implies_offset = is_new_var(printer, buffer->elem_offset);
  if (implies_offset) {
    ls_define_member(printer, buffer->elem_offset, buffer, "elem_offset");
  } else if (has_offset(buffer)) {
    ls_put_option(printer, "elem_offset");
    ls_put_expr(printer, buffer->elem_offset);
  }
  if (!is_global(buffer)) {
    ls_put_option(printer, "scope");
    ls_put_string(printer, buffer->scope);
  }
  if (has_alignment(buffer)) {
    ls_put_option(printer, "align");
    ls_put_integer(printer, buffer->align);
  }
  if (implies_offset || buffer->offset_factor > 1) {
    ls_put_option(printer, "offset_factor");
    ls_put_integer(printer, MAX(buffer->offset_factor, 1));
  }
  /* Current releases have no axis separators. */
  if (buffer->axis_separators.len > 0 && printer->dialect == LS_DIALECT_TIR)
    put_axis_separators(printer, buffer->axis_separators);
}

void ls_declare_buffer(LsPrinter *printer, LsDeclaration declaration, const LsStmt *owner) {
  const LsBuffer *buffer = declaration.buffer;
  ls_define_buffer(printer, buffer);
  ls_place_open(printer, buffer->id);
  ls_line_begin(printer, LS_LINE_BUFFER, owner);
  ls_line_add_subject(printer, buffer->id);
  ls_put_buffer(printer, buffer);
  ls_put_mark(printer, " = ");
  ls_put_call(printer, declaration.maker);
  if (declaration.handle)
    ls_put_var(printer, declaration.handle);
  if (declaration.region)
    ls_put_region(printer, *declaration.region);
  ls_put_separator(printer, declaration.handle || declaration.region);
  put_shape(printer, buffer);
  if (!ls_type_equal(buffer->type, LS_FLOAT32)) {
    ls_put_mark(printer, ", ");
    ls_put_type(printer, buffer->type);
  }
  if (declaration.aliases) {
    ls_put_option(printer, "data");
    ls_put_var(printer, buffer->data);
  } else {
    ls_define_member(printer, buffer->data, buffer, "data");
  }
  put_layout(printer, buffer);
  ls_put_mark(printer, ")");
  ls_line_end(printer);
}
