#include "ir/codegen/write/expr.h"

#include "ir/codegen/functions.h"
#include "ir/codegen/lower/pass.h"
#include "ir/exec/value.h"

#include <math.h>
#include <string.h>

const char *ls_c_operand(LsArena *arena, LsFragment fragment, LsBinding least) {
  return fragment.binds >= least ? fragment.text : ls_format(arena, "(%s)", fragment.text);
}

LsFragment ls_c_infix(LsArena *arena, LsFragment a, const char *operator, LsFragment b,
                      LsBinding binds) {
  LsBinding right = binds == LS_BINDS_BITS ? LS_BINDS_PREFIX : binds + 1;
  LsBinding left = binds >= LS_BINDS_SUM ? binds : right;
  return (LsFragment){ls_format(arena, "%s %s %s", ls_c_operand(arena, a, left), operator,
                                ls_c_operand(arena, b, right)),
                      binds};
}

LsFragment ls_c_call(LsArena *arena, const char *function, const LsFragment *args, int n_args) {
  LsStrings texts = {0};
  for (int i = 0; i < n_args; i++)
    ls_list_push(arena, &texts, args[i].text);
  return (LsFragment){ls_format(arena, "%s(%s)", function, ls_strings_join(arena, texts, ", ")),
                      LS_BINDS_ATOM};
}

static LsFragment literal(const char *text) {
  return (LsFragment){text, text[0] == '-' ? LS_BINDS_PREFIX : LS_BINDS_ATOM};
}

static LsFragment integer_literal(LsArena *arena, LsType type, gint64 value) {
  if (type.kind == LS_TYPE_BOOL)
    return literal(value ? "true" : "false");
  if (type.kind == LS_TYPE_UINT && type.bits >= 32)
    return literal(
        ls_format(arena, "%" G_GUINT64_FORMAT "%s", (guint64)value, type.bits == 64 ? "ull" : "u"));
  if (value == G_MININT64 || (value == G_MININT32 && type.bits == 32))
    return literal(ls_format(arena, "INT%d_MIN", type.bits));
  return literal(ls_format(arena, "%" G_GINT64_FORMAT, value));
}

/* The fewest digits that read back as @real. */
static LsFragment real_literal(LsArena *arena, LsType type, double real) {
  if (!isfinite(real))
    return literal(isnan(real) ? "NAN" : real > 0 ? "INFINITY" : "-INFINITY");
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (int digits = 6; digits <= 17; digits++) {
    g_ascii_formatd(text, sizeof text, ls_format(arena, "%%.%dg", digits), real);
    if (ls_round(type, g_ascii_strtod(text, NULL)) == real)
      break;
  }
  return literal(ls_format(arena, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0",
                           type.bits == 32 ? "f" : ""));
}

static LsFragment float_constant(LsWriter *writer, const LsExpr *e) {
  double real = ls_round(e->type, e->real);
  if (!ls_is_narrow_float(e->type))
    return real_literal(writer->arena, e->type, real);
  LsFragment wide = real_literal(writer->arena, LS_FLOAT32, real);
  return ls_c_call(writer->arena, ls_c_narrower(writer, e->type), &wide, 1);
}

const char *ls_c_pointer(LsWriter *writer, const LsBuffer *buffer) {
  LsSymbol storage = ls_write_lookup(writer, buffer->data, buffer->name);
  if (buffer->type.lanes > 1)
    ls_write_fail(writer, "codegen/unsupported", "`%s` is a buffer of vectors", buffer->name);
  if (storage.is_pointer && ls_type_equal(storage.type, buffer->type))
    return storage.name;
  return ls_format(writer->arena, "((%s *)%s)", ls_c_type(writer, buffer->type), storage.name);
}

const char *ls_c_element(LsWriter *writer, const LsBuffer *buffer, const LsExpr *index) {
  const char *pointer = ls_c_pointer(writer, buffer);
  return ls_format(writer->arena, "%s[%s]", pointer, ls_c_expr(writer, index));
}

const char *ls_c_bytes(LsWriter *writer, const LsBuffer *buffer) {
  LsFragment size = {ls_format(writer->arena, "sizeof(%s)", ls_c_type(writer, buffer->type)),
                     LS_BINDS_ATOM};
  LsFragment count = ls_c_fragment(writer, buffer->shape.items[0]);
  return ls_c_infix(writer->arena, size, "*", count, LS_BINDS_PRODUCT).text;
}

gint64 ls_constant_bytes(const LsBuffer *buffer) {
  const LsExpr *count = buffer->shape.items[0];
  if (count->kind != LS_EXPR_INT)
    return -1;
  return CLAMP(count->value, 1, G_MAXINT64 / 1024) * ls_lane_bytes(buffer->type);
}

static LsFragment unsupported(LsWriter *writer, const LsExpr *e) {
  const char *what = e->kind == LS_EXPR_CALL     ? ls_format(writer->arena, "`T.%s`", e->name)
                     : e->kind == LS_EXPR_OPAQUE ? ls_format(writer->arena, "`%s`", e->name)
                                                 : "this expression";
  if (e->kind == LS_EXPR_CALL && ls_call_callee(e) != e->name)
    what = ls_format(writer->arena, "the call of `%s`", ls_call_callee(e));
  ls_write_fail(writer, "codegen/unsupported", "%s has no known meaning, so it cannot be generated",
                what);
  return literal("0");
}

static gboolean is_operation(const LsExpr *e) {
  if (e->kind != LS_EXPR_CALL)
    return e->kind >= LS_EXPR_ADD && e->kind <= LS_EXPR_IF_THEN_ELSE;
  const LsCFunction *function = ls_c_function_find(e->name);
  return function && function->arity == e->args.len;
}

LsFragment ls_c_fragment(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  if (e->kind == LS_EXPR_INT)
    return integer_literal(arena, e->type, e->value);
  if (e->kind == LS_EXPR_FLOAT)
    return float_constant(writer, e);
  if (e->kind == LS_EXPR_VAR)
    return literal(ls_write_lookup(writer, e, e->name).name);
  if (e->kind == LS_EXPR_LET && e->b->depth <= LS_MAX_INLINED_DEPTH)
    return ls_c_fragment(writer, ls_expr_with_var(arena, e->args.items[2], e->a, e->b));
  if (!is_operation(e) && e->kind != LS_EXPR_LOAD && e->kind != LS_EXPR_RAMP &&
      e->kind != LS_EXPR_BROADCAST)
    return unsupported(writer, e);
  if (e->type.lanes > 1)
    return ls_c_vector(writer, e);
  if (e->kind == LS_EXPR_LOAD)
    return (LsFragment){ls_c_element(writer, e->buffer, e->a), LS_BINDS_ATOM};

  LsFragment args[3];
  for (int i = 0; i < e->args.len; i++)
    args[i] = ls_c_fragment(writer, e->args.items[i]);
  return ls_c_operation(writer, e, args);
}
