/* One operation on scalars, with the IR's meaning and not C's: narrow types wrap or round after
 * every step, and floor division rounds down. */
#include "ir/codegen/functions.h"
#include "ir/codegen/write/expr.h"

static LsType lane_type(const LsExpr *e) {
  return ls_type_with_lanes(e->type, 1);
}

static LsFragment prefix(LsArena *arena, const char *operator, LsFragment a) {
  return (LsFragment){ls_format(arena, "%s%s", operator, ls_c_operand(arena, a, LS_BINDS_PREFIX)),
                      LS_BINDS_PREFIX};
}

static LsFragment cast(LsWriter *writer, LsType type, LsFragment a) {
  return prefix(writer->arena, ls_format(writer->arena, "(%s)", ls_c_type(writer, type)), a);
}

/* A value of @type as C computes with it. */
static LsFragment widened(LsWriter *writer, LsType type, LsFragment a) {
  return ls_is_narrow_float(type) ? ls_c_call(writer->arena, ls_c_widener(writer, type), &a, 1) : a;
}

/* A helper over operands that are called a and b, and are all of @operand's type. */
static const char *helper(LsWriter *writer, const char *verb, LsType result, LsType operand,
                          int arity, const char *value) {
  LsArena *arena = writer->arena;
  const char *type = ls_c_type(writer, operand);
  const char *name = ls_format(arena, "%s_%s", verb, ls_c_tag(arena, operand));
  const char *parameters =
      arity == 1 ? ls_format(arena, "%s x", type) : ls_format(arena, "%s a, %s b", type, type);
  return ls_c_helper(writer, ls_c_type(writer, result), name, parameters,
                     ls_format(arena, "  return %s;", value));
}

/* What C has computed, brought back into @type. */
static LsFragment narrowed(LsWriter *writer, LsType type, LsFragment a) {
  LsArena *arena = writer->arena;
  if (ls_is_narrow_float(type))
    return ls_c_call(arena, ls_c_narrower(writer, type), &a, 1);
  if (type.bits >= 32)
    return a;
  a = cast(writer, type, a);
  if (type.bits >= 8 || type.kind == LS_TYPE_BOOL)
    return a;
  int mask = (1 << type.bits) - 1, sign = 1 << (type.bits - 1);
  const char *value = type.kind == LS_TYPE_UINT
                          ? ls_format(arena, "x & %d", mask)
                          : ls_format(arena, "((x & %d) ^ %d) - %d", mask, sign, sign);
  return ls_c_call(arena, helper(writer, "wrap", type, type, 1, value), &a, 1);
}

static LsType compute_type(LsType type) {
  return ls_is_narrow_float(type) ? LS_FLOAT32 : type;
}

static const char *with_math_suffix(LsArena *arena, const char *formula, LsType type) {
  g_autoptr(GString) text = g_string_new(formula);
  g_string_replace(text, "#", type.bits == 64 ? "" : "f", 0);
  return ls_strdup(arena, text->str);
}

static gboolean rounds_like_c(const LsWriter *writer, const LsExpr *e) {
  if (ls_type_is_float(e->type))
    return FALSE;
  return e->type.kind != LS_TYPE_INT ||
         (e->type.lanes == 1 && ls_bounds(writer->known, e->a).min >= 0 &&
          ls_bounds(writer->known, e->b).min >= 0);
}

/* NULL for an operation that C has an operator for. */
static const char *binary_helper(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  LsType type = compute_type(lane_type(e));
  gboolean is_float = ls_type_is_float(type);
  const char *verb, *value;
  if (e->kind == LS_EXPR_MIN || e->kind == LS_EXPR_MAX) {
    verb = e->kind == LS_EXPR_MIN ? "min" : "max";
    value = e->kind == LS_EXPR_MIN ? "a < b ? a : b" : "a > b ? a : b";
  } else if (e->kind == LS_EXPR_FLOORDIV && !rounds_like_c(writer, e)) {
    verb = "floordiv";
    value = is_float ? "floor#(a / b)" : "a / b - (a % b != 0 && (a < 0) != (b < 0))";
  } else if (e->kind == LS_EXPR_FLOORMOD && !rounds_like_c(writer, e)) {
    verb = "floormod";
    value =
        is_float ? "a - floor#(a / b) * b" : "a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0)";
  } else {
    return e->kind == LS_EXPR_MOD && is_float ? with_math_suffix(arena, "fmod#", type) : NULL;
  }
  return helper(writer, verb, type, type, 2, with_math_suffix(arena, value, type));
}

static const struct {
  const char *spelling;
  LsBinding binds;
} operators[] = {
    [LS_EXPR_ADD] = {"+", LS_BINDS_SUM},          [LS_EXPR_SUB] = {"-", LS_BINDS_SUM},
    [LS_EXPR_MUL] = {"*", LS_BINDS_PRODUCT},      [LS_EXPR_DIV] = {"/", LS_BINDS_PRODUCT},
    [LS_EXPR_MOD] = {"%", LS_BINDS_PRODUCT},      [LS_EXPR_FLOORDIV] = {"/", LS_BINDS_PRODUCT},
    [LS_EXPR_FLOORMOD] = {"%", LS_BINDS_PRODUCT}, [LS_EXPR_EQ] = {"==", LS_BINDS_COMPARISON},
    [LS_EXPR_NE] = {"!=", LS_BINDS_COMPARISON},   [LS_EXPR_LT] = {"<", LS_BINDS_COMPARISON},
    [LS_EXPR_LE] = {"<=", LS_BINDS_COMPARISON},   [LS_EXPR_GT] = {">", LS_BINDS_COMPARISON},
    [LS_EXPR_GE] = {">=", LS_BINDS_COMPARISON},   [LS_EXPR_AND] = {"&&", LS_BINDS_LOGIC},
    [LS_EXPR_OR] = {"||", LS_BINDS_LOGIC},
};

LsFragment ls_c_operator(LsArena *arena, const LsExpr *e, LsFragment a, LsFragment b) {
  /* `a && b && c` needs no parentheses, and `(a || b) && c` keeps them. */
  if (operators[e->kind].binds == LS_BINDS_LOGIC && e->a->kind == e->kind)
    a.binds = LS_BINDS_ATOM;
  return ls_c_infix(arena, a, operators[e->kind].spelling, b, operators[e->kind].binds);
}

static LsFragment binary(LsWriter *writer, const LsExpr *e, const LsFragment *args) {
  LsArena *arena = writer->arena;
  LsType type = lane_type(e->a);
  const char *function = binary_helper(writer, e);
  gboolean has_half_operators =
      writer->target == LS_TARGET_CUDA && ls_is_narrow_float(type) && type.bits == 16;
  if (!function && has_half_operators)
    return ls_c_operator(arena, e, args[0], args[1]);

  LsFragment wide[] = {widened(writer, type, args[0]), widened(writer, type, args[1])};
  /* C would multiply these as signed integers, which could overflow. */
  if (e->kind == LS_EXPR_MUL && type.kind == LS_TYPE_UINT && type.bits == 16)
    wide[0] = cast(writer, (LsType){LS_TYPE_UINT, 32, 1}, wide[0]);
  LsFragment result =
      function ? ls_c_call(arena, function, wide, 2) : ls_c_operator(arena, e, wide[0], wide[1]);
  return e->kind >= LS_EXPR_EQ ? result : narrowed(writer, type, result);
}

static LsFragment convert(LsWriter *writer, LsType to, LsType from, LsFragment a) {
  a = widened(writer, from, a);
  if (!ls_type_equal(compute_type(from), compute_type(to)) && compute_type(to).bits >= 32)
    a = cast(writer, compute_type(to), a);
  return narrowed(writer, to, a);
}

static LsFragment bitwise(LsWriter *writer, const LsExpr *e, const char *operator,
                          const LsFragment * args) {
  LsArena *arena = writer->arena;
  LsType type = lane_type(e);
  if (e->args.len == 1)
    return narrowed(writer, type, prefix(arena, type.kind == LS_TYPE_BOOL ? "!" : "~", args[0]));
  gboolean is_short_literal = e->a->kind == LS_EXPR_INT && type.bits == 64;
  LsFragment a = is_short_literal ? cast(writer, type, args[0]) : args[0];
  return narrowed(writer, type, ls_c_infix(arena, a, operator, args[1], LS_BINDS_BITS));
}

static const char *reinterpreter(LsWriter *writer, LsType to, LsType from) {
  LsArena *arena = writer->arena;
  if (to.bits != from.bits)
    ls_write_fail(writer, "codegen/unsupported", "%s cannot be reinterpreted as %s",
                  ls_type_name(arena, from), ls_type_name(arena, to));
  const char *result = ls_c_type(writer, to);
  return ls_c_helper(writer, result,
                     ls_format(arena, "%s_as_%s", ls_c_tag(arena, from), ls_c_tag(arena, to)),
                     ls_format(arena, "%s x", ls_c_type(writer, from)),
                     ls_format(arena, "  %s y;\n  memcpy(&y, &x, sizeof y);\n  return y;", result));
}

static const char *bit_counter(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  LsType type = lane_type(e->a);
  const char *bits = ls_format(arena, "(uint64_t)x << %d", 64 - type.bits);
  const char *value = g_str_equal(e->name, "clz")
                          ? ls_format(arena, "x ? __builtin_clzll(%s) : %d", bits, type.bits)
                          : ls_format(arena, "__builtin_popcountll(%s)", bits);
  return helper(writer, e->name, LS_INT32, type, 1, value);
}

static LsFragment named_function(LsWriter *writer, const LsExpr *e, LsFragment a) {
  LsArena *arena = writer->arena;
  LsType from = lane_type(e->a), to = lane_type(e);
  if (g_str_equal(e->name, "likely"))
    return a;
  if (g_str_equal(e->name, "reinterpret"))
    return ls_c_call(arena, reinterpreter(writer, to, from), &a, 1);
  if (!g_str_equal(e->name, "abs"))
    return convert(writer, to, LS_INT32, ls_c_call(arena, bit_counter(writer, e), &a, 1));
  const char *function = ls_type_is_float(from)
                             ? with_math_suffix(arena, "fabs#", from)
                             : helper(writer, "abs", from, from, 1, "x > 0 ? x : -x");
  a = widened(writer, from, a);
  return narrowed(writer, to, ls_c_call(arena, function, &a, 1));
}

static LsFragment function_call(LsWriter *writer, const LsExpr *e, const LsFragment *args) {
  LsArena *arena = writer->arena;
  const LsCFunction *function = ls_c_function_find(e->name);
  if (function->kind == LS_C_OPERATOR)
    return bitwise(writer, e, function->spelling, args);
  if (function->kind == LS_C_OTHER)
    return named_function(writer, e, args[0]);

  LsType type = ls_type_is_float(e->a->type) ? compute_type(lane_type(e->a)) : LS_FLOAT64;
  LsFragment wide[2];
  for (int i = 0; i < function->arity; i++)
    wide[i] = convert(writer, type, lane_type(e->args.items[i]), args[i]);
  if (function->kind == LS_C_TEST)
    return cast(writer, LS_BOOL, ls_c_call(arena, e->name, wide, 1));
  const char *name = function->kind == LS_C_MATH
                         ? with_math_suffix(arena, ls_format(arena, "%s#", e->name), type)
                         : helper(writer, e->name, type, type, 1,
                                  with_math_suffix(arena, function->spelling, type));
  return convert(writer, lane_type(e), type, ls_c_call(arena, name, wide, function->arity));
}

LsFragment ls_c_operation(LsWriter *writer, const LsExpr *e, const LsFragment *args) {
  LsArena *arena = writer->arena;
  if (ls_expr_is_binary(e))
    return binary(writer, e, args);
  if (e->kind == LS_EXPR_NOT)
    return prefix(arena, "!", args[0]);
  if (e->kind == LS_EXPR_CAST)
    return convert(writer, lane_type(e), lane_type(e->a), args[0]);
  if (e->kind == LS_EXPR_CALL)
    return function_call(writer, e, args);
  return (LsFragment){ls_format(arena, "%s ? %s : %s", ls_c_operand(arena, args[0], LS_BINDS_LOGIC),
                                ls_c_operand(arena, args[1], LS_BINDS_LOGIC), args[2].text),
                      LS_BINDS_CHOICE};
}
