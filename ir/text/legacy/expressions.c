#include "ir/core/fold.h"
#include "ir/text/legacy/reader.h"

#include <errno.h>
#include <string.h>

static const struct {
  const char *text;
  LsExprKind kind;
  int precedence; /* 0 for those written as calls */
} operators[] = {
    {"||", LS_EXPR_OR, 1},
    {"&&", LS_EXPR_AND, 2},
    {"==", LS_EXPR_EQ, 3},
    {"!=", LS_EXPR_NE, 3},
    {"<", LS_EXPR_LT, 3},
    {"<=", LS_EXPR_LE, 3},
    {">", LS_EXPR_GT, 3},
    {">=", LS_EXPR_GE, 3},
    {"+", LS_EXPR_ADD, 4},
    {"-", LS_EXPR_SUB, 4},
    {"*", LS_EXPR_MUL, 5},
    {"/", LS_EXPR_DIV, 5},
    {"%", LS_EXPR_MOD, 5},
    {"min", LS_EXPR_MIN, 0},
    {"max", LS_EXPR_MAX, 0},
    {"floordiv", LS_EXPR_FLOORDIV, 0},
    {"floormod", LS_EXPR_FLOORMOD, 0},
};

static const LsExpr *read_operand(LsLegacyReader *reader);

static const LsExpr *fail(LsLegacyReader *reader) {
  reader->failed = TRUE;
  return ls_int(reader->arena, LS_INT32, 0);
}

static gboolean is_number(const LsExpr *e) {
  return e->type.kind != LS_TYPE_VOID && e->type.kind != LS_TYPE_HANDLE;
}

static const LsExpr *combine(LsLegacyReader *reader, LsExprKind kind, const LsExpr *a,
                             const LsExpr *b) {
  gboolean lanes_agree = a->type.lanes == b->type.lanes || a->type.lanes == 1 || b->type.lanes == 1;
  if (!is_number(a) || !is_number(b) || !lanes_agree ||
      MAX(a->depth, b->depth) >= LS_MAX_EXPR_DEPTH)
    return fail(reader);
  return ls_binary(reader->arena, kind, a, b);
}

/* `3`, `3i64`, `0u8`, `2f32`, `1e-05f32`; and in the Halide style `2f`, `0h`, `2.5`. */
static const LsExpr *read_number(LsLegacyReader *reader, int sign) {
  LsArena *arena = reader->arena;
  const char *text = ls_legacy_take(reader, LS_LEGACY_NUMBER);
  char *suffix;
  double real = g_ascii_strtod(text, &suffix);
  gboolean is_whole = strspn(text, "0123456789") == (gsize)(suffix - text);
  const char *name = is_whole ? "int32" : "float64";
  if (*suffix == 'h')
    name = "float16";
  else if (*suffix == 'f' || *suffix == 'i' || *suffix == 'u')
    name = ls_format(arena, "%s%s",
                     *suffix == 'f'   ? "float"
                     : *suffix == 'i' ? "int"
                                      : "uint",
                     suffix + 1);
  else if (*suffix)
    return fail(reader);
  LsType type;
  if (!ls_type_parse(name, &type))
    return fail(reader);
  if (ls_type_is_float(type))
    return ls_float(arena, type, sign * real);

  errno = 0;
  guint64 magnitude = g_ascii_strtoull(text, NULL, 10);
  gint64 value = (gint64)(sign < 0 ? 0 - magnitude : magnitude);
  if (errno || !is_whole)
    return fail(reader);
  return ls_number(arena, !*suffix && ls_type_wrap(type, value) != value ? LS_INT64 : type, value);
}

LsExprs ls_legacy_exprs(LsLegacyReader *reader, const char *closer) {
  LsExprs items = {0};
  while (ls_legacy_more(reader, closer))
    ls_list_push(reader->arena, &items, ls_legacy_expr(reader));
  return items;
}

static const LsExpr *load(LsLegacyReader *reader, const char *name, LsExprs indices, LsType type) {
  const LsBuffer *buffer = ls_legacy_accessed(reader, name, indices, type);
  return buffer ? ls_load(reader->arena, buffer, indices) : fail(reader);
}

/* The lanes that @count gives a vector of @element, or 0. */
static int lanes_of(const LsExpr *element, const LsExpr *count) {
  gboolean valid = count->kind == LS_EXPR_INT && count->value > 1 && count->value <= G_MAXINT16 &&
                   is_number(element) && element->type.lanes == 1;
  return valid ? (int)count->value : 0;
}

/* The calls that are nodes of their own in the IR; NULL for any other. */
static const LsExpr *builtin_call(LsLegacyReader *reader, const char *name, LsExprs args) {
  LsArena *arena = reader->arena;
  const LsExpr *const *arg = args.items;
  for (gsize i = 0; args.len == 2 && i < G_N_ELEMENTS(operators); i++)
    if (g_str_equal(name, operators[i].text))
      return combine(reader, operators[i].kind, arg[0], arg[1]);
  gboolean is_select = g_str_equal(name, "select");
  if (args.len == 3 && (is_select || g_str_has_suffix(name, "if_then_else")))
    return is_number(arg[1]) && is_number(arg[2])
               ? ls_choose(arena, is_select ? LS_EXPR_SELECT : LS_EXPR_IF_THEN_ELSE, arg[0], arg[1],
                           arg[2])
               : fail(reader);
  if (args.len == 3 && g_str_equal(name, "ramp") && lanes_of(arg[0], arg[2]))
    return ls_expr_new(arena, LS_EXPR_RAMP,
                       ls_type_with_lanes(arg[0]->type, lanes_of(arg[0], arg[2])),
                       ls_list_slice(args, 0, 2));
  if (args.len == 2 && g_str_equal(name, "broadcast") && lanes_of(arg[0], arg[1]))
    return ls_cast(arena, ls_type_with_lanes(arg[0]->type, lanes_of(arg[0], arg[1])), arg[0]);

  guint64 lanes;
  LsType type;
  if (args.len != 1 || !is_number(arg[0]))
    return NULL;
  if (name[0] == 'x' && g_ascii_string_to_unsigned(name + 1, 10, 2, G_MAXINT16, &lanes, NULL))
    return ls_cast(arena, ls_type_with_lanes(arg[0]->type, (int)lanes), arg[0]);
  return ls_type_parse(name, &type) ? ls_cast(arena, type, arg[0]) : NULL;
}

/* Before flattening, the Halide style reads a tensor as `A(i, j)`, which looks like a call. */
static gboolean is_tensor_access(LsLegacyReader *reader, const char *name, LsExprs args) {
  static const char *const integer_calls[] = {
      "abs", "likely", "popcount", "shift_left", "shift_right", "reinterpret", NULL};
  if (ls_legacy_lookup(reader, name))
    return ls_legacy_lookup(reader, name)->storage != NULL;
  LS_EACH (arg, args)
    if (!ls_type_is_integer(arg->type))
      return FALSE;
  return !reader->has_signature && args.len > 0 && !g_strv_contains(integer_calls, name) &&
         !g_str_has_prefix(name, "tvm_") && !g_str_has_prefix(name, "bitwise_");
}

static const LsExpr *read_call(LsLegacyReader *reader, const char *name) {
  LsArena *arena = reader->arena;
  if (g_str_equal(name, "cast")) {
    LsType type = ls_legacy_type(reader);
    LsExprs operand = ls_legacy_exprs(reader, ")");
    return operand.len == 1 ? ls_cast(arena, type, operand.items[0]) : fail(reader);
  }
  LsExprs args = {0};
  LsType type = LS_VOID;
  gboolean is_typed = FALSE;
  while (ls_legacy_more(reader, ")")) {
    is_typed = ls_legacy_accept(reader, "dtype");
    if (is_typed && ls_legacy_accept(reader, "="))
      type = ls_legacy_at(reader, ")") ? LS_VOID : ls_legacy_type(reader);
    else
      ls_list_push(arena, &args, ls_legacy_expr(reader));
  }
  name += g_str_has_prefix(name, "@tir.") ? strlen("@tir.") : name[0] == '@';
  const LsExpr *builtin = reader->failed ? fail(reader) : builtin_call(reader, name, args);
  if (builtin)
    return builtin;
  if (is_tensor_access(reader, name, args))
    return load(reader, name, args, LS_FLOAT32);
  if (!is_typed)
    type = args.len > 0 && is_number(args.items[0]) ? args.items[0]->type : LS_INT32;
  return ls_call(arena, type, name, args);
}

/* @type is what a load is cast to, which stands in for a missing declaration. */
static const LsExpr *read_name(LsLegacyReader *reader, LsType type) {
  LsArena *arena = reader->arena;
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  if (g_str_equal(name, "True") || g_str_equal(name, "False"))
    return ls_bool(arena, name[0] == 'T');
  if (!reader->token.starts_line && ls_legacy_accept(reader, "("))
    return read_call(reader, name);
  const LsLegacyName *meaning = ls_legacy_declaration(reader, name);
  if (!reader->token.starts_line && ls_legacy_accept(reader, "["))
    return load(reader, name, ls_legacy_exprs(reader, "]"), type);
  return meaning ? meaning->var : ls_legacy_define_var(reader, name, LS_INT32);
}

/* After "(": a group, `(float32*)A[i]`, `(int64)3` or `(let x = 1 in y)`. */
static const LsExpr *read_parenthesis(LsLegacyReader *reader) {
  LsArena *arena = reader->arena;
  LsLegacyToken first = reader->token;
  LsType type;
  if (first.kind == LS_LEGACY_NAME && ls_type_parse(ls_legacy_take(reader, first.kind), &type)) {
    gboolean is_pointer = ls_legacy_accept(reader, "*");
    /* Markdown eats pairs of asterisks, so a name after the type is a load as well. */
    if (ls_legacy_accept(reader, ")"))
      return is_pointer || reader->token.kind == LS_LEGACY_NAME
                 ? read_name(reader, type)
                 : ls_cast(arena, type, read_operand(reader));
  }
  ls_legacy_seek(reader, first.start);
  const LsExpr *e = ls_legacy_expr(reader);
  ls_legacy_expect(reader, ")");
  return e;
}

static const LsExpr *read_let(LsLegacyReader *reader) {
  const char *name = ls_legacy_take(reader, LS_LEGACY_NAME);
  ls_legacy_declaration(reader, name);
  ls_legacy_expect(reader, "=");
  const LsExpr *value = ls_legacy_expr(reader);
  const LsVar *var = ls_legacy_define_var(reader, name, value->type);
  ls_legacy_expect(reader, "in");
  const LsExpr *body = ls_legacy_expr(reader);
  return ls_expr_new(reader->arena, LS_EXPR_LET, body->type, LS_LIST_OF(LsExprs, var, value, body));
}

static const LsExpr *read_unguarded_operand(LsLegacyReader *reader) {
  LsArena *arena = reader->arena;
  if (ls_legacy_accept(reader, "("))
    return read_parenthesis(reader);
  if (ls_legacy_accept(reader, "["))
    return ls_expr_new(arena, LS_EXPR_LIST, LS_VOID, ls_legacy_exprs(reader, "]"));
  if (ls_legacy_accept(reader, "!"))
    return ls_not(arena, read_operand(reader));
  if (ls_legacy_accept(reader, "-"))
    return read_number(reader, -1);
  if (ls_legacy_accept(reader, "let"))
    return read_let(reader);
  if (reader->token.kind == LS_LEGACY_NUMBER)
    return read_number(reader, 1);
  if (reader->token.kind == LS_LEGACY_STRING)
    return ls_string(arena, ls_legacy_take(reader, LS_LEGACY_STRING));
  return reader->token.kind == LS_LEGACY_NAME ? read_name(reader, LS_FLOAT32) : fail(reader);
}

static const LsExpr *read_operand(LsLegacyReader *reader) {
  if (!ls_legacy_descend(reader))
    return fail(reader);
  const LsExpr *e = read_unguarded_operand(reader);
  reader->depth--;
  return e;
}

/* The row of the operator that comes next, or -1. */
static int next_operator(const LsLegacyReader *reader) {
  for (gsize i = 0; i < G_N_ELEMENTS(operators); i++)
    if (operators[i].precedence && ls_legacy_at(reader, operators[i].text))
      return (int)i;
  return -1;
}

static const LsExpr *read_above(LsLegacyReader *reader, int precedence) {
  const LsExpr *e = read_operand(reader);
  for (int row = next_operator(reader); row >= 0 && operators[row].precedence > precedence;
       row = next_operator(reader)) {
    ls_legacy_advance(reader);
    e = combine(reader, operators[row].kind, e, read_above(reader, operators[row].precedence));
  }
  return e;
}

const LsExpr *ls_legacy_expr(LsLegacyReader *reader) {
  return read_above(reader, 0);
}
