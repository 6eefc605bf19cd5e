/* Vectors in C, by the vector extension of GCC and Clang. Plain arithmetic uses its operators.
 * Anything else gets a helper that goes lane by lane, which the compiler vectorises if it can. */
#include "ir/codegen/write/expr.h"
#include "ir/codegen/write/shortcuts.h"

static const char *const operand_names[] = {"a", "b", "c"};

static const char *helper_name(LsArena *arena, const char *verb, LsType type) {
  return ls_format(arena, "%s_%s", verb, ls_c_tag(arena, type));
}

static const char *lane_c_type(LsWriter *writer, LsType type) {
  return ls_c_type(writer, ls_type_with_lanes(type, 1));
}

/* A helper whose result has @value in lane i. @start and @pragma are whole lines, or "". */
static const char *lane_loop(LsWriter *writer, const char *name, LsType type,
                             const char *parameters, const char *value, const char *start,
                             const char *pragma) {
  const char *result = ls_c_type(writer, type);
  return ls_c_helper(writer, result, name, parameters,
                     ls_format(writer->arena,
                               "%s"
                               "  %s lanes = {0};\n"
                               "%s"
                               "  for (int i = 0; i < %d; i++)\n"
                               "    lanes[i] = %s;\n"
                               "  return lanes;",
                               start, result, pragma, type.lanes, value));
}

static const char *by_lane(LsWriter *writer, const char *name, LsType type, const char *parameters,
                           const char *value) {
  return lane_loop(writer, name, type, parameters, value, "", "");
}

static const char *splat(LsWriter *writer, LsType type) {
  LsArena *arena = writer->arena;
  LsStrings lanes = {0};
  for (int i = 0; i < type.lanes; i++)
    ls_list_push(arena, &lanes, "x");
  const char *result = ls_c_type(writer, type);
  return ls_c_helper(
      writer, result, helper_name(arena, "splat", type),
      ls_format(arena, "%s x", lane_c_type(writer, type)),
      ls_format(arena, "  return (%s){%s};", result, ls_strings_join(arena, lanes, ", ")));
}

static const char *ramp(LsWriter *writer, LsType type) {
  const char *lane = lane_c_type(writer, type);
  return by_lane(writer, helper_name(writer->arena, "ramp", type), type,
                 ls_format(writer->arena, "%s base, %s stride", lane, lane), "base + i * stride");
}

/* How a vector is spread over a buffer, as a helper's parameters and as the arguments for them. */
typedef struct {
  const char *kind; /* NULL where the lanes are neighbours */
  const char *parameters, *arguments, *lane_index;
} Spread;

static Spread spread(LsWriter *writer, const LsBuffer *buffer, const LsExpr *index) {
  LsArena *arena = writer->arena;
  const char *element = ls_c_type(writer, buffer->type);
  if (index->kind != LS_EXPR_RAMP)
    return (Spread){
        ls_format(arena, "at_%s", ls_c_tag(arena, ls_type_with_lanes(index->type, 1))),
        ls_format(arena, "%s *p, %s at", element, ls_c_type(writer, index->type)),
        ls_format(arena, "%s, %s", ls_c_pointer(writer, buffer), ls_c_expr(writer, index)),
        "at[i]"};
  const char *first = ls_format(arena, "&%s", ls_c_element(writer, buffer, index->a));
  if (ls_expr_is_int(index->b, 1))
    return (Spread){NULL, ls_format(arena, "%s *p", element), first, "i"};
  return (Spread){"strided", ls_format(arena, "%s *p, int64_t stride", element),
                  ls_format(arena, "%s, %s", first, ls_c_expr(writer, index->b)), "i * stride"};
}

static const char *access_name(LsArena *arena, const char *verb, Spread where, LsType type) {
  return helper_name(arena, where.kind ? ls_format(arena, "%s_%s", verb, where.kind) : verb, type);
}

static LsFragment load(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  Spread where = spread(writer, e->buffer, e->a);
  const char *name = access_name(arena, "load", where, e->type);
  const char *parameters = ls_format(arena, "const %s", where.parameters);
  const char *type = ls_c_type(writer, e->type);
  if (where.kind)
    by_lane(writer, name, e->type, parameters, ls_format(arena, "p[%s]", where.lane_index));
  else
    ls_c_helper(writer, type, name, parameters,
                ls_format(arena, "  %s v;\n  memcpy(&v, p, sizeof v);\n  return v;", type));
  return (LsFragment){ls_format(arena, "%s(%s)", name, where.arguments), LS_BINDS_ATOM};
}

const char *ls_c_vector_store(LsWriter *writer, const LsStmt *store) {
  LsArena *arena = writer->arena;
  LsType type = store->store.value->type;
  Spread where = spread(writer, store->store.buffer, store->store.indices.items[0]);
  const char *body = where.kind
                         ? ls_format(arena, "  for (int i = 0; i < %d; i++)\n    p[%s] = v[i];",
                                     type.lanes, where.lane_index)
                         : "  memcpy(p, &v, sizeof v);";
  const char *name =
      ls_c_helper(writer, "void", access_name(arena, "store", where, type),
                  ls_format(arena, "%s, %s v", where.parameters, ls_c_type(writer, type)), body);
  return ls_format(arena, "%s(%s, %s)", name, where.arguments,
                   ls_c_expr(writer, store->store.value));
}

static const char *operation_name(LsArena *arena, const LsExpr *e) {
  static const char *const verbs[] = {
      [LS_EXPR_ADD] = "add",
      [LS_EXPR_SUB] = "sub",
      [LS_EXPR_MUL] = "mul",
      [LS_EXPR_DIV] = "div",
      [LS_EXPR_MOD] = "mod",
      [LS_EXPR_FLOORDIV] = "floordiv",
      [LS_EXPR_FLOORMOD] = "floormod",
      [LS_EXPR_MIN] = "min",
      [LS_EXPR_MAX] = "max",
      [LS_EXPR_EQ] = "eq",
      [LS_EXPR_NE] = "ne",
      [LS_EXPR_LT] = "lt",
      [LS_EXPR_LE] = "le",
      [LS_EXPR_GT] = "gt",
      [LS_EXPR_GE] = "ge",
      [LS_EXPR_AND] = "and",
      [LS_EXPR_OR] = "or",
      [LS_EXPR_NOT] = "not",
      [LS_EXPR_CAST] = "cast",
      [LS_EXPR_SELECT] = "select",
  };
  const char *name = e->kind == LS_EXPR_CALL ? e->name : verbs[e->kind];
  /* The types that the last tag does not imply come before it. */
  LsType last = ls_list_last(e->args)->type;
  if (e->kind == LS_EXPR_CALL && !ls_type_equal(e->a->type, last))
    name = helper_name(arena, name, e->a->type);
  if (!ls_type_equal(e->type, last) && !ls_expr_is_comparison(e))
    name = helper_name(arena, name, e->type);
  return helper_name(arena, name, last);
}

static const char *shortcut_for(LsWriter *writer, const LsExpr *e) {
  if (e->kind == LS_EXPR_CAST)
    return ls_c_half_shortcut(writer, e->type, e->a->type);
  gboolean is_uniform = e->kind == LS_EXPR_CALL;
  LS_EACH (arg, e->args)
    is_uniform &= ls_type_equal(arg->type, e->type);
  return is_uniform ? ls_c_library_shortcut(writer, e->name, e->type) : "";
}

static const char *operation_by_lane(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  LsFragment lanes[G_N_ELEMENTS(operand_names)];
  LsStrings parameters = {0};
  for (int i = 0; i < e->args.len; i++) {
    const char *type = ls_c_type(writer, e->args.items[i]->type);
    ls_list_push(arena, &parameters, ls_format(arena, "%s %s", type, operand_names[i]));
    lanes[i] = (LsFragment){ls_format(arena, "%s[i]", operand_names[i]), LS_BINDS_ATOM};
  }
  /* Without the pragma GCC unrolls the loop first, and then leaves even a maximum scalar. */
  return lane_loop(writer, operation_name(arena, e), e->type,
                   ls_strings_join(arena, parameters, ", "), ls_c_operation(writer, e, lanes).text,
                   shortcut_for(writer, e),
                   ls_format(arena, "  #pragma omp simd simdlen(%d)\n", e->type.lanes));
}

static gboolean is_machine_type(LsType type) {
  return ls_type_is_float(type) ? type.bits >= 32 : ls_type_is_integer(type) && type.bits >= 8;
}

static gboolean has_operator(const LsExpr *e) {
  LsExprKind last = ls_type_is_float(e->type) ? LS_EXPR_DIV : LS_EXPR_MUL;
  return e->kind >= LS_EXPR_ADD && e->kind <= last && is_machine_type(e->type);
}

static gboolean is_half(LsType type) {
  return type.kind == LS_TYPE_FLOAT && type.bits == 16;
}

static LsFragment operate(LsWriter *writer, const LsExpr *e, LsFragment *args);

static LsFragment convert(LsWriter *writer, LsType to, LsType from, LsFragment a) {
  LsExprs operand = LS_LIST_OF(LsExprs, ls_var(writer->arena, "a", from));
  return operate(writer, ls_expr_new(writer->arena, LS_EXPR_CAST, to, operand), &a);
}

/* Arithmetic on float16 is that on float32, rounded; whole vectors convert far faster
 * than lanes. */
static LsFragment operate_on_halves(LsWriter *writer, const LsExpr *e, LsFragment *args) {
  LsArena *arena = writer->arena;
  LsType wide = ls_type_with_lanes(LS_FLOAT32, e->type.lanes);
  LsExprs operands = {0};
  for (int i = 0; i < e->args.len; i++) {
    args[i] = convert(writer, wide, e->type, args[i]);
    ls_list_push(arena, &operands, ls_var(arena, operand_names[i], wide));
  }
  const LsExpr *widened = e->kind == LS_EXPR_CALL ? ls_call(arena, wide, e->name, operands)
                                                  : ls_expr_new(arena, e->kind, wide, operands);
  return convert(writer, e->type, wide, operate(writer, widened, args));
}

/* By its formula, so that it gets the exponential of whole vectors. */
static LsFragment sigmoid(LsWriter *writer, const LsExpr *e, LsFragment a) {
  LsArena *arena = writer->arena;
  LsFragment negated = {ls_format(arena, "-%s", ls_c_operand(arena, a, LS_BINDS_ATOM)),
                        LS_BINDS_PREFIX};
  LsFragment power = operate(writer, ls_call(arena, e->type, "exp", e->args), &negated);
  return (LsFragment){ls_format(arena, "1 / (1 + %s)", power.text), LS_BINDS_PRODUCT};
}

static LsFragment operate(LsWriter *writer, const LsExpr *e, LsFragment *args) {
  LsArena *arena = writer->arena;
  if (has_operator(e))
    return ls_c_operator(arena, e, args[0], args[1]);
  if (e->kind == LS_EXPR_CAST && is_machine_type(e->type) && is_machine_type(e->a->type))
    return ls_c_call(arena, "__builtin_convertvector",
                     (LsFragment[]){args[0], {ls_c_type(writer, e->type)}}, 2);
  gboolean is_uniform =
      ls_type_is_float(e->type) && (ls_expr_is_binary(e) || e->kind == LS_EXPR_CALL);
  LS_EACH (arg, e->args)
    is_uniform &= ls_type_equal(arg->type, e->type);
  if (is_uniform && is_half(e->type))
    return operate_on_halves(writer, e, args);
  if (is_uniform && is_machine_type(e->type) && ls_expr_is_call(e, "sigmoid"))
    return sigmoid(writer, e, args[0]);
  return ls_c_call(arena, operation_by_lane(writer, e), args, e->args.len);
}

LsFragment ls_c_vector(LsWriter *writer, const LsExpr *e) {
  LsArena *arena = writer->arena;
  if (e->kind == LS_EXPR_LOAD)
    return load(writer, e);
  LsFragment args[G_N_ELEMENTS(operand_names)] = {0};
  for (int i = 0; i < e->args.len; i++)
    args[i] = ls_c_fragment(writer, e->args.items[i]);

  if (e->kind == LS_EXPR_BROADCAST)
    return ls_c_call(arena, splat(writer, e->type), args, 1);
  if (e->kind == LS_EXPR_RAMP)
    return ls_c_call(arena, ramp(writer, e->type), args, 2);
  if (e->kind == LS_EXPR_IF_THEN_ELSE)
    return ls_c_operation(writer, e, args);
  return operate(writer, e, args);
}
