#include "ir/fusion/classify.h"

#include "ir/arith/simplify.h"
#include "ir/codegen/functions.h"
#include "ir/core/walk.h"

void ls_operator_make_opaque(LsArena *arena, LsOperator *op, const char *obstacle) {
  op->kind = LS_OPERATOR_OPAQUE;
  op->obstacle = ls_format(arena, "`%s` %s", op->name, obstacle);
  op->type = op->type ? op->type : "Opaque";
  op->block = NULL;
  op->loops = (LsStmts){0};
}

static gboolean is_plain_loop(const LsStmt *loop, LsExprs outer_vars) {
  return loop->loop.kind == LS_LOOP_SERIAL && loop->loop.annotations.len == 0 &&
         ls_expr_is_int(loop->loop.range.min, 0) &&
         !ls_expr_uses_any(loop->loop.range.extent, outer_vars);
}

/* Whether each axis runs with one loop of its own, and no other loop repeats the block. */
static gboolean match_loops(LsArena *arena, LsOperator *op, LsStmts loops, LsExprs vars) {
  LS_EACH (axis, op->block->block.axes) {
    int position = ls_list_find(vars, axis.binding);
    const LsStmt *loop = position < 0 ? NULL : loops.items[position];
    gboolean matches =
        loop ? !ls_list_has(op->loops, loop) &&
                   ls_prove_equal(ls_known_new(arena), loop->loop.range.extent, axis.range.extent)
             : ls_axis_is_unit(axis) && ls_expr_is_int(axis.binding, 0);
    if (!matches || !ls_expr_is_int(axis.range.min, 0))
      return FALSE;
    ls_list_push(arena, &op->loops, loop);
  }
  LS_EACH (loop, loops)
    if (ls_stmt_uses(op->block->body, loop->loop.var) ||
        (!ls_list_has(op->loops, loop) && !ls_expr_is_int(loop->loop.range.extent, 1)))
      return FALSE;
  return TRUE;
}

/* These return why the operator is opaque, or NULL. */
static const char *read_nest(LsArena *arena, LsOperator *op) {
  LsStmts loops = {0};
  LsExprs vars = {0};
  gboolean is_plain = TRUE;
  const LsStmt *stmt = op->nest;
  for (; stmt->kind == LS_STMT_LOOP; stmt = stmt->body) {
    is_plain &= is_plain_loop(stmt, vars);
    ls_list_push(arena, &loops, stmt);
    ls_list_push(arena, &vars, stmt->loop.var);
  }
  if (stmt->kind != LS_STMT_BLOCK)
    return ls_stmt_outer_blocks(arena, stmt).len > 0 ? "shares its loops with other statements"
                                                     : "has no block to say what its axes are";
  op->block = stmt;
  if (!is_plain || stmt->block.predicate || !match_loops(arena, op, loops, vars))
    return "is scheduled already: its loops do not run one to one with its axes";
  if (stmt->block.allocations.len > 0 || stmt->block.matches.len > 0)
    return "has buffers or views of its own";
  return NULL;
}

static gboolean find_other_statement(const LsStmt *stmt, void *found) {
  *(gboolean *)found |=
      stmt->kind != LS_STMT_STORE && stmt->kind != LS_STMT_SEQ && stmt->kind != LS_STMT_LET;
  return TRUE;
}

static gboolean find_foreign_expr(const LsExpr *e, void *found) {
  if (e->kind == LS_EXPR_OPAQUE || e->type.lanes > 1 || e->type.kind == LS_TYPE_HANDLE ||
      (e->kind == LS_EXPR_CALL && !ls_c_function_find(e->name)))
    *(const LsExpr **)found = e;
  return !*(const LsExpr **)found;
}

static const char *check_statements(LsArena *arena, const LsStmt *body) {
  gboolean has_other = FALSE;
  ls_stmt_walk(body, find_other_statement, &has_other);
  const LsExpr *foreign = NULL;
  ls_stmt_walk_exprs(body, find_foreign_expr, &foreign);
  if (foreign && foreign->kind == LS_EXPR_CALL)
    return ls_format(arena, "calls `%s`, whose code is not here", ls_call_callee(foreign));
  if (has_other || ls_stmt_collect(arena, body, LS_STMT_STORE).len == 0)
    return "does more than store values";
  return foreign ? "computes with more than plain numbers" : NULL;
}

static gboolean stores_each_element(LsArena *arena, const LsBlock *block, const LsStmt *store) {
  LsExprs indices = store->store.indices, shape = store->store.buffer->shape;
  int n_matched = 0, n_wanted = 0;
  for (int i = 0; i < indices.len; i++) {
    int position = ls_axes_find(block->axes, indices.items[i]);
    if (position < 0 && ls_expr_is_int(indices.items[i], 0) && ls_expr_is_int(shape.items[i], 1))
      continue;
    if (position < 0 || ls_list_find(indices, indices.items[i]) < i)
      return FALSE;
    LsAxis axis = block->axes.items[position];
    if (axis.kind != LS_AXIS_SPATIAL ||
        !ls_prove_equal(ls_known_new(arena), axis.range.extent, shape.items[i]))
      return FALSE;
    n_matched += !ls_axis_is_unit(axis);
  }
  LS_EACH (axis, block->axes)
    n_wanted += axis.kind == LS_AXIS_SPATIAL && !ls_axis_is_unit(axis);
  return n_matched == n_wanted;
}

static const char *check_accesses(LsArena *arena, const LsOperator *op) {
  const LsBlock *block = &op->block->block;
  gboolean reduces = FALSE;
  LS_EACH (axis, block->axes) {
    if (axis.kind > LS_AXIS_REDUCE)
      return ls_format(arena, "has the %s axis `%s`", ls_axis_kind_name(axis.kind), axis.var->name);
    reduces |= axis.kind == LS_AXIS_REDUCE;
  }
  if (reduces != (block->init != NULL))
    return reduces ? "reduces, but has no `T.init`" : "has a `T.init`, but no reduce axis";

  LsStmts stores = ls_stmt_collect(arena, op->block, LS_STMT_STORE);
  LsExprs element = stores.items[0]->store.indices;
  LS_EACH (store, stores)
    if (!ls_exprs_equal(store->store.indices, element) || !stores_each_element(arena, block, store))
      return ls_format(arena, "does not store each element of `%s` by its plain axes",
                       store->store.buffer->name);
  LsExprs loads = ls_stmt_collect_exprs(arena, op->block, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    if (ls_list_has(op->writes, load->buffer) && !(reduces && ls_exprs_equal(load->args, element)))
      return ls_format(arena, "updates `%s` in place", load->buffer->name);
  return NULL;
}

/* The last value that the body stores, with its lets written out. */
static const LsExpr *stored_value(LsArena *arena, const LsStmt *body) {
  LsStmts stores = ls_stmt_collect(arena, body, LS_STMT_STORE);
  const LsExpr *value = ls_list_last(stores)->store.value;
  LsStmts lets = ls_stmt_collect(arena, body, LS_STMT_LET);
  for (int i = lets.len - 1; i >= 0; i--)
    if (value == lets.items[i]->let.var)
      value = lets.items[i]->let.value;
  return value;
}

static gboolean uses_axis_alone(LsAxes axes, LsAxisKind kind, const LsExpr *e,
                                const LsExpr *other) {
  LS_EACH (axis, axes)
    if (axis.kind == kind && ls_expr_uses(e, axis.var) && !(other && ls_expr_uses(other, axis.var)))
      return TRUE;
  return FALSE;
}

/* Two factors run along a reduce axis, and each is reused along an axis of the other. */
static gboolean is_contraction(LsArena *arena, const LsStmt *block) {
  LsAxes axes = block->block.axes;
  LsExprs products = ls_stmt_collect_exprs(arena, block->body, LS_EXPR_MUL);
  LS_EACH (e, products)
    if (uses_axis_alone(axes, LS_AXIS_REDUCE, e->a, NULL) &&
        uses_axis_alone(axes, LS_AXIS_REDUCE, e->b, NULL) &&
        uses_axis_alone(axes, LS_AXIS_SPATIAL, e->a, e->b) &&
        uses_axis_alone(axes, LS_AXIS_SPATIAL, e->b, e->a))
      return TRUE;
  return FALSE;
}

/* How @load runs against the element that is stored. */
static LsOperatorKind kind_of_load(const LsBlock *block, LsExprs element, const LsExpr *load) {
  gboolean is_in_order = TRUE;
  int previous = -1, n_used = 0, n_axes = 0;
  for (int i = 0; i < load->args.len; i++) {
    const LsExpr *index = load->args.items[i];
    if (ls_expr_is_int(load->buffer->shape.items[i], 1))
      continue;
    int position = index->kind == LS_EXPR_VAR ? ls_list_find(element, index) : -1;
    if (position < 0 || ls_list_find(load->args, index) < i)
      return LS_OPERATOR_REINDEX;
    is_in_order &= position > previous;
    previous = position;
    n_used++;
  }
  LS_EACH (axis, block->axes)
    n_axes += !ls_axis_is_unit(axis);
  if (!is_in_order)
    return LS_OPERATOR_TRANSPOSE;
  return n_used < n_axes ? LS_OPERATOR_BROADCAST : LS_OPERATOR_ELEMENTWISE;
}

static LsOperatorKind kind_of(LsArena *arena, const LsStmt *block) {
  if (block->block.init)
    return is_contraction(arena, block) ? LS_OPERATOR_CONTRACTION : LS_OPERATOR_REDUCTION;
  LsExprs element = ls_stmt_collect(arena, block, LS_STMT_STORE).items[0]->store.indices;
  LsExprs loads = ls_stmt_collect_exprs(arena, block->body, LS_EXPR_LOAD);
  LsOperatorKind kind = LS_OPERATOR_ELEMENTWISE;
  LS_EACH (load, loads)
    kind = MAX(kind, kind_of_load(&block->block, element, load));
  return kind;
}

static const char *const operation_types[] = {
    [LS_EXPR_ADD] = "Add",           [LS_EXPR_SUB] = "Sub",       [LS_EXPR_MUL] = "Mul",
    [LS_EXPR_DIV] = "Div",           [LS_EXPR_MOD] = "Mod",       [LS_EXPR_FLOORDIV] = "FloorDiv",
    [LS_EXPR_FLOORMOD] = "FloorMod", [LS_EXPR_MIN] = "Minimum",   [LS_EXPR_MAX] = "Maximum",
    [LS_EXPR_EQ] = "Equal",          [LS_EXPR_NE] = "NotEqual",   [LS_EXPR_LT] = "Less",
    [LS_EXPR_LE] = "LessEqual",      [LS_EXPR_GT] = "Greater",    [LS_EXPR_GE] = "GreaterEqual",
    [LS_EXPR_AND] = "LogicalAnd",    [LS_EXPR_OR] = "LogicalOr",  [LS_EXPR_NOT] = "LogicalNot",
    [LS_EXPR_CAST] = "Cast",         [LS_EXPR_SELECT] = "Select", [LS_EXPR_IF_THEN_ELSE] = "Select",
};

static const char *const reduction_types[G_N_ELEMENTS(operation_types)] = {
    [LS_EXPR_ADD] = "Sum", [LS_EXPR_MUL] = "Prod", [LS_EXPR_MIN] = "Min",
    [LS_EXPR_MAX] = "Max", [LS_EXPR_AND] = "All",  [LS_EXPR_OR] = "Any",
};

/* "bitwise_and" is "BitwiseAnd". */
static const char *type_of_call(LsArena *arena, const char *name) {
  if (g_str_equal(name, "fabs"))
    return "Abs";
  g_autoptr(GString) type = g_string_new(NULL);
  for (const char *at = name; *at; at++)
    if (*at != '_')
      g_string_append_c(type, at == name || at[-1] == '_' ? g_ascii_toupper(*at) : *at);
  return ls_strdup(arena, type->str);
}

static const char *type_of_copy(LsArena *arena, const LsOperator *op, const LsExpr *load) {
  if (op->kind != LS_OPERATOR_REINDEX)
    return op->kind == LS_OPERATOR_ELEMENTWISE ? "Identity"
           : op->kind == LS_OPERATOR_BROADCAST ? "Broadcast"
                                               : "Transpose";
  if (ls_stmt_collect_exprs(arena, op->block->body, LS_EXPR_LOAD).len > 1)
    return "Gather";
  return ls_prove_equal(ls_known_new(arena), ls_buffer_size(arena, load->buffer),
                        ls_buffer_size(arena, op->writes.items[0]))
             ? "Reshape"
             : "Slice";
}

static const char *type_of(LsArena *arena, const LsOperator *op) {
  const LsExpr *value = stored_value(arena, op->block->body);
  while (value->kind == LS_EXPR_LET)
    value = ls_list_last(value->args);
  gboolean is_operation = value->kind < G_N_ELEMENTS(operation_types);
  if (op->block->block.init)
    return is_operation && reduction_types[value->kind] ? reduction_types[value->kind] : "Reduce";
  if (value->kind == LS_EXPR_CALL)
    return type_of_call(arena, value->name);
  if (value->kind == LS_EXPR_LOAD)
    return type_of_copy(arena, op, value);
  return is_operation && operation_types[value->kind] ? operation_types[value->kind] : "Fill";
}

void ls_operator_classify(LsArena *arena, LsOperator *op) {
  const char *obstacle = read_nest(arena, op);
  if (!obstacle)
    obstacle = check_statements(arena, op->block->body);
  if (!obstacle && op->block->block.init)
    obstacle = check_statements(arena, op->block->block.init);
  if (!obstacle) {
    op->kind = kind_of(arena, op->block);
    op->type = type_of(arena, op);
    obstacle = check_accesses(arena, op);
  }
  const LsExpr *declared =
      op->block ? ls_annotations_get(op->block->block.annotations, LS_OPERATOR_TYPE_KEY) : NULL;
  if (declared && declared->kind == LS_EXPR_STRING)
    op->type = declared->name;
  if (obstacle)
    ls_operator_make_opaque(arena, op, obstacle);
  else if (op->kind == LS_OPERATOR_CONTRACTION)
    op->obstacle = ls_format(
        arena, "`%s` is a matrix product, which reuses its operands and needs tiles of its own",
        op->name);
}
