/* One walk takes a function apart into scalar statements, and checks on the way that each name is
 * in scope. Threads are put in order afterwards, by threads.c. */
#include "ir/exec/plain.h"

#include "ir/core/combiner.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/exec/operator.h"
#include "ir/exec/threads.h"
#include "ir/exec/views.h"

typedef struct {
  LsExprs vars;
  LsSubst sizes;   /* the variables in the shapes of matched buffers */
  LsExprs vectors; /* variables of vector type... */
  LsBuffers lanes; /* ...and the buffers that hold their lanes */
  LsViews views;
  LsKnown known;
} Scope;

typedef struct {
  LsArena *arena;
  LsPlain *plain;
  Scope scope;
  const LsStmt *stmt;     /* the one being taken apart */
  const LsExpr *combiner; /* of the latest `reduce_scope` */
} Flattener;

static const LsStmt *plain_stmt(Flattener *self, const LsStmt *stmt);
static const LsExpr *plain_lane(Flattener *self, const LsExpr *e, const LsExpr *lane);

/* Keeps the first trouble. The walk goes on, and its result is dropped. */
static G_GNUC_PRINTF(3, 4) void give_up(Flattener *self, LsExecError cause, const char *format,
                                        ...) {
  if (self->plain->trouble)
    return;
  va_list args;
  va_start(args, format);
  LsTrouble trouble = {cause, ls_vformat(self->arena, format, args), self->stmt};
  va_end(args);
  self->plain->trouble = ls_arena_copy(self->arena, &trouble, sizeof trouble);
}

static void define(Flattener *self, const LsVar *var) {
  ls_list_push(self->arena, &self->scope.vars, var);
}

static const LsStmt *nothing(Flattener *self) {
  return ls_seq(self->arena, (LsStmts){0});
}

static const LsExpr *plain_expr(Flattener *self, const LsExpr *e) {
  if (e && e->type.lanes > 1)
    give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "a vector stands where a scalar must");
  return e ? plain_lane(self, e, ls_int(self->arena, LS_INT32, 0)) : NULL;
}

static LsExprs plain_exprs(Flattener *self, LsExprs exprs) {
  LsExprs result = {0};
  LS_EACH (e, exprs)
    ls_list_push(self->arena, &result, plain_expr(self, e));
  return result;
}

static LsRange plain_range(Flattener *self, LsRange range) {
  const LsExpr *min = plain_expr(self, range.min);
  return (LsRange){min, plain_expr(self, range.extent)};
}

/* One that the caller passes, as to a device kernel, or that a `let` computes. */
static gboolean is_bare_pointer(const Flattener *self, const LsVar *data) {
  LS_EACH (param, self->plain->func->params)
    if (param.var == data)
      return TRUE;
  return ls_list_has(self->scope.vars, data);
}

static LsElement plain_element(Flattener *self, const LsBuffer *buffer, LsExprs indices,
                               const LsExpr *lane) {
  LsArena *arena = self->arena;
  int width = buffer->type.lanes;
  LsExprs scalars = {0};
  LS_EACH (index, indices) {
    const LsExpr *index_lane = ls_binary_int(arena, LS_EXPR_FLOORDIV, lane, width);
    ls_list_push(arena, &scalars, plain_lane(self, index, index_lane));
  }
  const LsBuffer *origin = ls_views_origin(&self->scope.views, buffer);
  if (!origin) {
    if (is_bare_pointer(self, buffer->data))
      give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "buffer `%s` lies behind a bare pointer",
              buffer->name);
    else
      give_up(self, LS_EXEC_ERROR_UNDEFINED, "buffer `%s` is used where it is not allocated",
              buffer->name);
    return (LsElement){buffer, scalars};
  }
  LsElement element = ls_views_resolve(self->scope.known, &self->scope.views, buffer, scalars,
                                       ls_binary_int(arena, LS_EXPR_FLOORMOD, lane, width));
  if (element.buffer)
    return element;
  give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "the elements of `%s` cannot be placed in `%s`",
          buffer->name, origin->name);
  return (LsElement){buffer, scalars};
}

/* An alias may give the same bits another type. */
static const LsExpr *as_type(Flattener *self, LsType type, const LsExpr *e) {
  if (ls_type_equal(type, e->type))
    return e;
  return ls_call(self->arena, type, "reinterpret", LS_LIST_OF(LsExprs, e));
}

static const LsExpr *plain_var(Flattener *self, const LsVar *var, const LsExpr *lane) {
  int vector = ls_list_find(self->scope.vectors, var);
  if (vector >= 0)
    return ls_load(self->arena, self->scope.lanes.items[vector], LS_LIST_OF(LsExprs, lane));
  if (ls_list_has(self->scope.vars, var))
    return var;
  const LsExpr *size = ls_subst_lookup(&self->scope.sizes, var);
  if (!size && var->type.kind == LS_TYPE_HANDLE)
    give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "`%s` is used as a pointer", var->name);
  else if (!size)
    give_up(self, LS_EXEC_ERROR_UNDEFINED, "`%s` is used where it is not defined", var->name);
  return size ? size : var;
}

static const LsExpr *plain_operation(Flattener *self, const LsExpr *e, const LsExpr *lane) {
  LsType type = ls_type_with_lanes(e->type, 1);
  LsExprs args = {0};
  LS_EACH (arg, e->args)
    ls_list_push(self->arena, &args, plain_lane(self, arg, lane));
  if (e->type.lanes == 1)
    return ls_expr_with_args(self->arena, e, args);
  if (e->kind == LS_EXPR_CALL)
    return ls_call(self->arena, type, e->name, args);
  return ls_expr_new(self->arena, e->kind, type, args);
}

static const LsExpr *plain_call(Flattener *self, const LsExpr *call, const LsExpr *lane) {
  if (ls_expr_without_hint(call) != call)
    return plain_lane(self, call->a, lane);
  if (ls_function_find(call) && (!call->a || call->a->type.lanes == call->type.lanes))
    return plain_operation(self, call, lane);
  give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "the call to `%s` is opaque", ls_call_callee(call));
  return call;
}

static const LsExpr *plain_let_expr(Flattener *self, const LsExpr *let, const LsExpr *lane) {
  LsArena *arena = self->arena;
  if (let->a->type.lanes > 1) {
    LsSubst subst = {0};
    ls_subst_var(arena, &subst, let->a, let->b);
    return plain_lane(self, ls_substitute(arena, &subst, let->args.items[2]), lane);
  }
  const LsExpr *value = plain_expr(self, let->b);
  define(self, let->a);
  const LsExpr *body = plain_lane(self, let->args.items[2], lane);
  self->scope.vars.len--;
  return ls_expr_new(arena, LS_EXPR_LET, body->type, LS_LIST_OF(LsExprs, let->a, value, body));
}

/* A ramp or broadcast repeats its base, which may be a vector itself. */
static const LsExpr *plain_repetition(Flattener *self, const LsExpr *e, const LsExpr *lane) {
  LsArena *arena = self->arena;
  int width = e->a->type.lanes;
  const LsExpr *inner = ls_binary_int(arena, LS_EXPR_FLOORMOD, lane, width);
  const LsExpr *base = plain_lane(self, e->a, inner);
  if (e->kind == LS_EXPR_BROADCAST)
    return base;
  const LsExpr *count =
      ls_cast(arena, base->type, ls_binary_int(arena, LS_EXPR_FLOORDIV, lane, width));
  return ls_add(arena, base, ls_mul(arena, count, plain_lane(self, e->b, inner)));
}

/* Lane @lane of @e. A scalar is the same in every lane. */
static const LsExpr *plain_lane(Flattener *self, const LsExpr *e, const LsExpr *lane) {
  if (e->type.lanes == 1 && !ls_expr_is_int(lane, 0))
    return plain_expr(self, e);
  switch (e->kind) {
  case LS_EXPR_VAR:
    return plain_var(self, e, lane);
  case LS_EXPR_LOAD: {
    LsElement element = plain_element(self, e->buffer, e->args, lane);
    const LsExpr *load = ls_load(self->arena, element.buffer, element.indices);
    return as_type(self, ls_type_with_lanes(e->type, 1), load);
  }
  case LS_EXPR_CALL:
    return plain_call(self, e, lane);
  case LS_EXPR_LET:
    return plain_let_expr(self, e, lane);
  case LS_EXPR_RAMP:
  case LS_EXPR_BROADCAST:
    return plain_repetition(self, e, lane);
  case LS_EXPR_STRING:
  case LS_EXPR_OPAQUE:
    give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "`%s` has no known value", e->name);
    return e;
  case LS_EXPR_REDUCE:
  case LS_EXPR_LIST:
  case LS_EXPR_DICT:
    give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "a reduction, list or dictionary stands for a number");
    return e;
  default:
    return plain_operation(self, e, lane);
  }
}

static const LsStmt *allocate(Flattener *self, const LsBuffer *buffer, const LsStmt *body) {
  LsStmt fields = {
      .kind = LS_STMT_ALLOCATE, .span = self->stmt->span, .buffer = buffer, .body = body};
  return ls_stmt_new(self->arena, fields);
}

static const LsStmt *for_each_lane(Flattener *self, const LsVar *lane, int count,
                                   const LsStmt *body) {
  LsRange range = ls_range_to(self->arena, ls_int(self->arena, LS_INT32, count));
  return ls_serial_loop(self->arena, lane, range, body);
}

/* Holds the lanes of the vector @value in a buffer while @body, which uses @var, runs. */
static const LsStmt *with_vector(Flattener *self, const LsVar *var, const LsExpr *value,
                                 const LsStmt *body) {
  LsArena *arena = self->arena;
  int count = var->type.lanes;
  LsBuffer fields = {
      .name = var->name,
      .type = ls_type_with_lanes(var->type, 1),
      .shape = LS_LIST_OF(LsExprs, ls_int(arena, LS_INT32, count)),
  };
  const LsBuffer *lanes = ls_buffer_new(arena, fields);
  const LsVar *lane = ls_var(arena, "lane", LS_INT32);
  const LsStmt *store =
      ls_store(arena, lanes, LS_LIST_OF(LsExprs, lane), plain_lane(self, value, lane));
  ls_list_push(arena, &self->scope.vectors, var);
  ls_list_push(arena, &self->scope.lanes, lanes);
  const LsStmt *fill = for_each_lane(self, lane, count, store);
  return allocate(self, lanes, ls_seq(arena, LS_LIST_OF(LsStmts, fill, plain_stmt(self, body))));
}

/* Whether storing one lane could change what a later lane reads. */
static gboolean lanes_interfere(Flattener *self, const LsStmt *store) {
  const LsExpr *last = store->store.indices.len ? ls_list_last(store->store.indices) : NULL;
  gboolean distinct =
      !last || last->type.lanes == 1 ||
      (last->kind == LS_EXPR_RAMP && last->b->kind == LS_EXPR_INT && last->b->value != 0);
  LsExprs loads = {0};
  ls_expr_collect(self->arena, store->store.value, LS_EXPR_LOAD, &loads);
  LS_EACH (load, loads) {
    gboolean in_place =
        load->buffer == store->store.buffer && ls_exprs_equal(load->args, store->store.indices);
    if (load->buffer->data == store->store.buffer->data && !(in_place && distinct))
      return TRUE;
  }
  return FALSE;
}

static const LsStmt *plain_store(Flattener *self, const LsStmt *store) {
  LsArena *arena = self->arena;
  LsStmt fields = *store;
  int count = store->store.value->type.lanes;
  if (count > 1 && lanes_interfere(self, store)) {
    fields.store.value = ls_var(arena, store->store.buffer->name, store->store.value->type);
    return with_vector(self, fields.store.value, store->store.value, ls_stmt_new(arena, fields));
  }
  const LsExpr *lane = ls_int(arena, LS_INT32, 0);
  if (count > 1) {
    lane = ls_var(arena, "lane", LS_INT32);
    self->scope.known =
        ls_known_range(self->scope.known, lane, ls_range_to(arena, ls_int(arena, LS_INT32, count)));
  }
  const LsExpr *value = plain_lane(self, store->store.value, lane);
  LsElement element = plain_element(self, store->store.buffer, store->store.indices, lane);
  value = ls_cast(arena, ls_type_with_lanes(store->store.buffer->type, 1), value);
  fields.store.buffer = element.buffer;
  fields.store.indices = element.indices;
  fields.store.value = as_type(self, element.buffer->type, value);
  const LsStmt *scalar = ls_stmt_new(arena, fields);
  return count > 1 ? for_each_lane(self, lane, count, scalar) : scalar;
}

static const LsBuffer *add_storage(Flattener *self, const LsBuffer *buffer) {
  return ls_views_add_storage(self->arena, &self->scope.views, buffer,
                              plain_exprs(self, buffer->shape));
}

static void add_match(Flattener *self, LsMatch match) {
  LsRanges ranges = {0};
  LS_EACH (range, match.source.ranges)
    ls_list_push(self->arena, &ranges, plain_range(self, range));
  match.source.ranges = ranges;
  LsExprs shape = match.buffer->shape;
  for (int i = 1; i <= MIN(shape.len, ranges.len); i++)
    if (shape.items[shape.len - i]->kind == LS_EXPR_VAR)
      ls_subst_var(self->arena, &self->scope.sizes, shape.items[shape.len - i],
                   ranges.items[ranges.len - i].extent);
  ls_list_push(self->arena, &self->scope.views.matches, match);
}

static const LsStmt *guarded(Flattener *self, const LsExpr *condition, const LsStmt *body) {
  return condition ? ls_if(self->arena, condition, body, NULL) : body;
}

static const LsStmt *plain_block(Flattener *self, const LsStmt *stmt) {
  LsArena *arena = self->arena;
  const LsBlock *block = &stmt->block;
  const LsExpr *predicate = plain_expr(self, block->predicate);
  LsAxes axes = ls_list_copy(arena, block->axes);
  for (int i = 0; i < axes.len; i++)
    axes.items[i].binding = plain_expr(self, axes.items[i].binding);
  const LsExpr *is_first = NULL;
  LS_EACH (axis, axes) {
    define(self, axis.var);
    if (axis.kind == LS_AXIS_REDUCE)
      is_first = ls_and(arena, is_first, ls_eq(arena, axis.var, plain_expr(self, axis.range.min)));
  }
  LsBuffers buffers = {0};
  LS_EACH (buffer, block->allocations)
    ls_list_insert(arena, &buffers, 0, add_storage(self, buffer));
  LS_EACH (match, block->matches)
    add_match(self, match);

  self->plain->has_meaning |= block->meaning != NULL;
  const LsStmt *init = block->init ? guarded(self, is_first, plain_stmt(self, block->init)) : NULL;
  const LsStmt *body = plain_stmt(self, block->meaning ? block->meaning : stmt->body);
  LsStmt fields = *stmt;
  fields.block = (LsBlock){.name = block->name, .axes = axes};
  if (init)
    fields.block.annotations =
        ls_annotations_with(arena, (LsAnnotations){0}, LS_WHOLE_REDUCTION, ls_bool(arena, TRUE));
  fields.body = ls_seq(arena, LS_LIST_OF(LsStmts, init, body));
  LS_EACH (buffer, buffers)
    fields.body = allocate(self, buffer, fields.body);
  return guarded(self, predicate, ls_stmt_new(arena, fields));
}

/* T.tvm_thread_allreduce(n, values..., condition, results..., threads...), as the reduction block
 * that it was lowered from. NULL if it is malformed. */
static const LsStmt *allreduce_block(Flattener *self, LsExprs args) {
  LsArena *arena = self->arena;
  LsExprs identities = ls_combiner_identities(self->combiner);
  int n = identities.len;
  if (n == 0 || args.len < 2 * n + 2 || !ls_expr_is_int(args.items[0], n))
    return NULL;
  LsExprs operands = ls_list_slice(args, n + 2, 2 * n + 2);
  LsStmts inits = {0}, stores = {0};
  for (int i = 0; i < n; i++) {
    const LsExpr *result = operands.items[i];
    if (result->kind != LS_EXPR_LOAD)
      return NULL;
    const LsVar *combined = ls_var(arena, result->buffer->name, result->type);
    ls_list_push(arena, &inits, ls_store(arena, result->buffer, result->args, identities.items[i]));
    ls_list_push(arena, &stores, ls_store(arena, result->buffer, result->args, combined));
  }
  ls_list_extend(arena, &operands, ls_list_slice(args, 1, n + 1));
  LsExprs results = ls_combiner_apply(arena, self->combiner, operands);
  const LsStmt *update = ls_seq(arena, stores);
  for (int i = 0; i < n; i++)
    update = ls_let(arena, stores.items[i]->store.value, results.items[i], update);

  LsBlock block = {.name = "allreduce", .init = ls_seq(arena, inits)};
  for (int i = 2 * n + 2; i < args.len; i++) {
    const LsExpr *thread = args.items[i];
    LsRange range = ls_range_to(arena, ls_offset(arena, thread, 1));
    ls_list_push(arena, &block.axes,
                 (LsAxis){ls_var(arena, "thread", thread->type), LS_AXIS_REDUCE, range, thread});
  }
  return ls_block(arena, block, guarded(self, args.items[n + 1], update));
}

static const LsStmt *plain_evaluate(Flattener *self, const LsStmt *stmt) {
  const LsExpr *e = stmt->value;
  if (ls_expr_is_call(e, "tvm_storage_sync"))
    return stmt;
  const LsStmt *block =
      ls_expr_is_call(e, "tvm_thread_allreduce") ? allreduce_block(self, e->args) : NULL;
  if (block)
    return plain_stmt(self, block);
  if (!ls_expr_is_call(e, "assume") && !ls_expr_is_call(e, "prefetch"))
    plain_lane(self, e, ls_int(self->arena, LS_INT32, 0));
  return nothing(self);
}

/* The statements that stay what they are. */
static const LsStmt *plain_control(Flattener *self, const LsStmt *stmt) {
  LsStmt fields = *stmt;
  if (stmt->kind == LS_STMT_LOOP) {
    fields.loop.range = plain_range(self, stmt->loop.range);
    define(self, stmt->loop.var);
    self->scope.known = ls_known_range(self->scope.known, stmt->loop.var, fields.loop.range);
  } else if (stmt->kind == LS_STMT_LET) {
    fields.let.value = plain_expr(self, stmt->let.value);
    define(self, stmt->let.var);
  } else if (stmt->kind == LS_STMT_IF) {
    fields.branch.condition = plain_expr(self, stmt->branch.condition);
    fields.branch.otherwise = plain_stmt(self, stmt->branch.otherwise);
  } else if (stmt->kind == LS_STMT_WHILE) {
    fields.value = plain_expr(self, stmt->value);
  } else if (stmt->kind == LS_STMT_ASSERT) {
    fields.assertion.condition = plain_expr(self, stmt->assertion.condition);
  } else {
    fields.buffer = add_storage(self, stmt->buffer);
  }
  fields.body = plain_stmt(self, stmt->body);
  return ls_stmt_new(self->arena, fields);
}

static const LsStmt *plain_by_kind(Flattener *self, const LsStmt *stmt) {
  switch (stmt->kind) {
  case LS_STMT_SEQ: {
    LsStmts members = {0};
    LS_EACH (member, stmt->stmts)
      ls_list_push(self->arena, &members, plain_stmt(self, member));
    return ls_seq(self->arena, members);
  }
  case LS_STMT_BLOCK:
    return plain_block(self, stmt);
  case LS_STMT_STORE:
    return plain_store(self, stmt);
  case LS_STMT_EVALUATE:
    return plain_evaluate(self, stmt);
  case LS_STMT_ATTR:
    if (g_str_equal(stmt->attr.key, "reduce_scope"))
      self->combiner = stmt->attr.node;
    return stmt->body ? plain_stmt(self, stmt->body) : nothing(self);
  case LS_STMT_DECLARE:
    return plain_stmt(self, stmt->body);
  case LS_STMT_OPAQUE:
    give_up(self, LS_EXEC_ERROR_UNSUPPORTED, "`%s` has no known meaning", stmt->text);
    return stmt;
  case LS_STMT_LET:
    if (stmt->let.var->type.lanes > 1)
      return with_vector(self, stmt->let.var, stmt->let.value, stmt->body);
    break;
  case LS_STMT_LOOP:
  case LS_STMT_IF:
  case LS_STMT_WHILE:
  case LS_STMT_ASSERT:
  case LS_STMT_ALLOCATE:
    break;
  }
  return plain_control(self, stmt);
}

static const LsStmt *plain_stmt(Flattener *self, const LsStmt *stmt) {
  if (!stmt)
    return NULL;
  Scope outer = self->scope;
  const LsStmt *parent = self->stmt;
  self->stmt = stmt;
  const LsStmt *result = plain_by_kind(self, stmt);
  self->scope = outer;
  self->stmt = parent;
  return result;
}

static void add_param(Flattener *self, LsParam param) {
  const LsBuffer *buffer = param.buffer;
  if (buffer) {
    LsExprs layout = buffer->shape;
    ls_list_extend(self->arena, &layout, buffer->strides);
    ls_list_push(self->arena, &layout, buffer->elem_offset);
    LS_EACH (e, layout)
      ls_expr_collect(self->arena, e, LS_EXPR_VAR, &self->scope.vars);
  } else if (param.var->type.kind != LS_TYPE_HANDLE) {
    define(self, param.var);
  }
  ls_list_push(self->arena, &self->plain->params, buffer ? add_storage(self, buffer) : NULL);
}

const LsPlain *ls_plain_new(LsArena *arena, const LsFunc *func) {
  LsPlain *plain = ls_new(arena, LsPlain);
  plain->func = func;
  Flattener self = {.arena = arena, .plain = plain, .scope.known = ls_known_new(arena)};
  LS_EACH (param, func->params)
    add_param(&self, param);
  plain->body = plain_stmt(&self, func->root);
  if (!plain->trouble)
    ls_order_threads(arena, plain);
  return plain;
}

int ls_plain_thread_axes(const LsPlain *plain, const LsBuffer *buffer) {
  return ls_list_has(plain->per_thread, buffer) ? LS_THREAD_AXES : 0;
}

typedef struct {
  const LsBuffer *buffer;
  LsUses uses;
} UseCounter;

static gboolean count_load(const LsExpr *e, void *data) {
  UseCounter *counter = data;
  counter->uses.reads += e->kind == LS_EXPR_LOAD && e->buffer == counter->buffer;
  return TRUE;
}

static gboolean count_uses(const LsStmt *stmt, void *data) {
  UseCounter *counter = data;
  counter->uses.writes += stmt->kind == LS_STMT_STORE && stmt->store.buffer == counter->buffer;
  ls_stmt_walk_own_exprs(stmt, count_load, counter);
  return TRUE;
}

LsUses ls_stmt_count_uses(const LsStmt *stmt, const LsBuffer *buffer) {
  UseCounter counter = {.buffer = buffer};
  ls_stmt_walk(stmt, count_uses, &counter);
  return counter.uses;
}

gboolean ls_stmt_is_reduction(const LsStmt *stmt) {
  if (stmt && stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      if (axis.kind == LS_AXIS_REDUCE)
        return TRUE;
  return FALSE;
}

gboolean ls_loop_is_on_device(const LsStmt *loop) {
  return ls_thread_axis(loop) >= 0;
}

gboolean ls_loop_is_concurrent(const LsStmt *loop) {
  return loop->loop.kind != LS_LOOP_SERIAL && loop->loop.kind != LS_LOOP_UNROLLED;
}
