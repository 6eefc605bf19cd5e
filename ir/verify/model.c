/* Reads the actions and their terms off a plain function. dataflow.c then connects them. */
#include "ir/verify/model.h"

#include "ir/arith/simplify.h"
#include "ir/core/fold.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"
#include "ir/verify/dataflow.h"
#include "ir/verify/digits.h"

enum {
  MAX_TERMS = 20000
};

/* A variable that holds data. Its loads happen where it is defined. */
typedef struct {
  const LsVar *var;
  const LsExpr *value;
  LsNesting place;
} Definition;

typedef struct {
  const LsBuffer *buffer;
  int depth; /* each iteration of this many loops has its own */
  LsExprs shape;
} Allocation;

typedef struct {
  LsNesting place;
  LsExprs loop_vars;
  LsSubst indices; /* axes, lets of indices and unit loops, in terms of loop_vars */
  LsKnown known;   /* the ranges of loop_vars */
  const LsExpr *condition;
  LS_LIST(Definition) definitions;
  LS_LIST(Allocation) allocations;
  const LsStmt *block;
  gboolean in_reduction;
} Scope;

typedef struct {
  LsArena *arena;
  LsSolver *solver;
  LsModel *model;
  const LsDigits *digits;
  gboolean keys_hold_loops;
  LsExprs sizes;
  Scope scope;
  int order, n_terms;
  /* The action being read. */
  LsAction *action;
  LsExprs key_vars;
  const LsSet *iterations;
} Reader;

/* Where in an action's value an expression stands. */
typedef struct {
  LsNesting place;
  const LsExpr *guard; /* over the key */
  const LsSet *keys;   /* those that pass the guard */
  gboolean depends_on_data;
} Position;

static G_GNUC_PRINTF(2, 3) void give_up(Reader *self, const char *format, ...) {
  va_list args;
  va_start(args, format);
  if (!self->model->obstacle)
    self->model->obstacle = ls_vformat(self->arena, format, args);
  va_end(args);
}

static gboolean divides(const LsExpr *e) {
  LS_EACH (arg, e->args)
    if (divides(arg))
      return TRUE;
  return e->kind >= LS_EXPR_DIV && e->kind <= LS_EXPR_FLOORMOD;
}

static const LsExpr *expand(const Reader *self, const LsExpr *e) {
  const LsExpr *result = ls_substitute(self->arena, &self->scope.indices, e);
  return result && divides(result) ? ls_simplify(self->scope.known, result) : result;
}

/* @e in terms of the loops. If that is not affine, the model is given up. */
static const LsExpr *over_loops(Reader *self, const LsExpr *e) {
  const LsExpr *result = expand(self, e);
  if (!e || ls_is_affine(result, self->scope.loop_vars, self->sizes))
    return result;
  give_up(self, "`%s` is not affine", ls_print_expr(self->arena, e));
  return ls_int(self->arena, e->type.kind == LS_TYPE_BOOL ? LS_BOOL : LS_INT64, 0);
}

static LsExprs all_over_loops(Reader *self, LsExprs exprs) {
  LsExprs result = {0};
  LS_EACH (e, exprs)
    ls_list_push(self->arena, &result, over_loops(self, e));
  return result;
}

static const LsExpr *within(LsArena *arena, const LsExpr *e, LsRange range) {
  return ls_and(arena, ls_le(arena, range.min, e), ls_lt(arena, e, ls_range_end(arena, range)));
}

static const LsExpr *in_bounds(LsArena *arena, LsExprs indices, LsExprs shape) {
  const LsExpr *condition = ls_bool(arena, TRUE);
  for (int i = 0; i < indices.len; i++)
    condition = ls_and(arena, condition,
                       within(arena, indices.items[i], ls_range_to(arena, shape.items[i])));
  return condition;
}

static const Definition *find_definition(const Reader *self, const LsVar *var) {
  for (int i = self->scope.definitions.len - 1; i >= 0; i--)
    if (self->scope.definitions.items[i].var == var)
      return &self->scope.definitions.items[i];
  return NULL;
}

static void define_data(Reader *self, const LsVar *var, const LsExpr *value, LsNesting place) {
  ls_list_push(self->arena, &self->scope.definitions, (Definition){var, value, place});
}

static LsNesting next_place(Reader *self) {
  return (LsNesting){ls_list_copy(self->arena, self->scope.place.loops), self->order++};
}

/* Without the indices that choose a thread's copy, on which no value depends. */
static LsExprs element_indices(const Reader *self, const LsBuffer *buffer, LsExprs indices) {
  return ls_list_slice(indices, ls_plain_thread_axes(self->model->plain, buffer), indices.len);
}

static gboolean all_affine(const Reader *self, LsExprs exprs) {
  LS_EACH (e, exprs)
    if (!ls_is_affine(e, self->key_vars, self->sizes))
      return FALSE;
  return TRUE;
}

static LsUse *add_use(Reader *self, const LsBuffer *buffer, LsExprs indices, Position at) {
  LsArena *arena = self->arena;
  LsSolver *solver = self->solver;
  LsExprs loop_vars = self->scope.loop_vars;
  Allocation allocation = {0};
  LS_EACH (candidate, self->scope.allocations)
    if (candidate.buffer == buffer)
      allocation = candidate;
  LsExprs cell = ls_list_slice(loop_vars, 0, allocation.depth);
  LsExprs loop_indices = all_over_loops(self, indices);
  ls_list_extend(arena, &cell, loop_indices);

  LsUse *use = ls_new(arena, LsUse);
  *use = (LsUse){self->action, buffer, at.place, .depends_on_data = at.depends_on_data};
  const LsSet *passing = ls_set_where(solver, loop_vars, over_loops(self, at.guard));
  use->iterations = ls_set_intersect(solver, self->iterations, passing);
  use->element = ls_map_of(solver, self->key_vars, element_indices(self, buffer, indices));
  use->element = ls_map_from(solver, use->element, at.keys);
  use->cells = ls_map_from(solver, ls_map_of(solver, loop_vars, cell), use->iterations);
  const LsExpr *is_inside = in_bounds(arena, loop_indices, allocation.shape);
  use->overruns =
      ls_set_subtract(solver, use->iterations, ls_set_where(solver, loop_vars, is_inside));
  ls_list_push(arena, &self->model->uses, use);
  return use;
}

/* ---- Terms ---- */

static const LsTerm *read_term(Reader *self, const LsExpr *e, Position at);

static LsTerm *new_term(Reader *self, LsTermKind kind, const LsExpr *e, Position at) {
  if (++self->n_terms > MAX_TERMS)
    give_up(self, "its expressions are too large");
  LsTerm term = {kind, e->type, at.keys, e, e->kind};
  return ls_arena_copy(self->arena, &term, sizeof term);
}

gboolean ls_type_holds(LsType to, LsType from) {
  if (to.kind == from.kind)
    return to.bits >= from.bits;
  if (to.kind == LS_TYPE_FLOAT)
    return to.bits > from.bits && (ls_type_is_float(from) || to.bits == 64);
  return from.kind == LS_TYPE_BOOL
             ? ls_type_is_integer(to) && to.bits > 1
             : to.kind == LS_TYPE_INT && from.kind == LS_TYPE_UINT && to.bits > from.bits;
}

const LsTerm *ls_term_cast(LsArena *arena, LsType type, const LsTerm *term) {
  if (ls_type_holds(type, term->type))
    return term;
  LsTerm cast = {LS_TERM_ROUNDING, type, .domain = term->domain};
  if (term->kind == LS_TERM_REAL && ls_type_is_float(type)) {
    cast.kind = LS_TERM_REAL;
    cast.real = ls_round(type, term->real);
  } else {
    ls_list_push(arena, &cast.operands, term);
  }
  return ls_arena_copy(arena, &cast, sizeof cast);
}

static Position under(Reader *self, Position at, const LsExpr *condition) {
  at.guard = ls_and(self->arena, at.guard, condition);
  at.keys = ls_set_intersect(self->solver, at.keys,
                             ls_set_where(self->solver, self->key_vars, condition));
  return at;
}

static const LsTerm *read_choice(Reader *self, const LsExpr *condition, const LsExpr *then,
                                 const LsExpr *otherwise, Position at) {
  LsTerm *term = new_term(self, LS_TERM_CHOICE, then, at);
  const LsTerm *first = read_term(self, then, under(self, at, condition));
  const LsTerm *second =
      read_term(self, otherwise, under(self, at, ls_not(self->arena, condition)));
  term->operands = ls_list_copy(self->arena, LS_LIST_OF(LsTerms, first, second));
  return term;
}

static const LsTerm *read_operation(Reader *self, const LsExpr *e, Position at) {
  gboolean is_lazy = e->kind == LS_EXPR_SELECT || e->kind == LS_EXPR_IF_THEN_ELSE ||
                     e->kind == LS_EXPR_AND || e->kind == LS_EXPR_OR;
  if (is_lazy && ls_is_affine(e->a, self->key_vars, self->sizes)) {
    const LsExpr *then = e->kind == LS_EXPR_OR ? ls_bool(self->arena, TRUE) : e->b;
    const LsExpr *otherwise =
        e->kind == LS_EXPR_AND ? ls_bool(self->arena, FALSE) : ls_list_last(e->args);
    return read_choice(self, e->a, then, otherwise, at);
  }
  LsTerm *term = new_term(self, LS_TERM_OPERATION, e, at);
  gboolean mirrored = e->kind == LS_EXPR_GT || e->kind == LS_EXPR_GE;
  if (mirrored)
    term->op = e->kind == LS_EXPR_GT ? LS_EXPR_LT : LS_EXPR_LE;
  else if (e->kind == LS_EXPR_IF_THEN_ELSE)
    term->op = LS_EXPR_SELECT;
  LS_EACH (arg, e->args) {
    ls_list_insert(self->arena, &term->operands, mirrored ? 0 : term->operands.len,
                   read_term(self, arg, at));
    at.depends_on_data |= is_lazy;
  }
  return term;
}

static gboolean reads_memory(const LsTerm *term) {
  LS_EACH (operand, term->operands)
    if (reads_memory(operand))
      return TRUE;
  return term->kind == LS_TERM_READ;
}

static const LsTerm *read_load(Reader *self, const LsExpr *load, Position at) {
  const LsPlain *plain = self->model->plain;
  if (all_affine(self, element_indices(self, load->buffer, load->args))) {
    LsUse *use = add_use(self, load->buffer, load->args, at);
    use->term = new_term(self, LS_TERM_READ, load, at);
    ls_list_push(self->arena, &self->action->reads, use);
    return use->term;
  }
  /* A look-up in a table that never changes is a function of its indices. */
  LsTerm *term = (LsTerm *)read_operation(self, load, at);
  term->param = ls_list_find(plain->params, load->buffer);
  term->buffer = load->buffer;
  if (!reads_memory(term) || term->param < 0 ||
      ls_stmt_count_uses(plain->body, load->buffer).writes > 0)
    give_up(self, "the indices of `%s` are not affine", ls_print_expr(self->arena, load));
  return term;
}

static const LsTerm *read_var(Reader *self, const LsVar *var, Position at) {
  const Definition *definition = find_definition(self, var);
  if (definition) {
    at.place = definition->place;
    return read_term(self, definition->value, at);
  }
  LsTerm *term = new_term(self, LS_TERM_OPERATION, var, at);
  LsParams params = self->model->plain->func->params;
  while (term->param < params.len && params.items[term->param].var != var)
    term->param++;
  if (term->param == params.len)
    give_up(self, "`%s` is not an index", var->name);
  return term;
}

static const LsTerm *read_term(Reader *self, const LsExpr *e, Position at) {
  if (self->model->obstacle || ls_solver_failed(self->solver) || e->kind == LS_EXPR_FLOAT) {
    LsTerm *term = new_term(self, LS_TERM_REAL, e, at);
    term->real = e->kind == LS_EXPR_FLOAT ? ls_round(e->type, e->real) : 0;
    return term;
  }
  if (e->kind == LS_EXPR_INT || ls_is_affine(e, self->key_vars, self->sizes)) {
    LsTerm *term = new_term(self, LS_TERM_INTEGER, e, at);
    term->relation = ls_map_of(self->solver, self->key_vars, LS_LIST_OF(LsExprs, e));
    return term;
  }
  if (e->kind == LS_EXPR_VAR)
    return read_var(self, e, at);
  if (e->kind == LS_EXPR_LOAD)
    return read_load(self, e, at);
  if (e->kind == LS_EXPR_CAST)
    return ls_term_cast(self->arena, e->type, read_term(self, e->a, at));
  if (e->kind != LS_EXPR_LET)
    return read_operation(self, e, at);
  define_data(self, e->a, e->b, at.place);
  const LsTerm *body = read_term(self, e->args.items[2], at);
  self->scope.definitions.len--;
  return body;
}

/* ---- Actions ---- */

/* In order of use, so that a key keeps its form when loops and axes are reordered. */
static void find_key(Reader *self, const LsExpr *e, LsExprs *expanded) {
  const Definition *definition = e->kind == LS_EXPR_VAR ? find_definition(self, e) : NULL;
  if (definition && !ls_list_has(*expanded, e)) {
    ls_list_push(self->arena, expanded, e);
    find_key(self, definition->value, expanded);
  }
  if (ls_list_has(self->scope.loop_vars, e) || ls_list_has(self->scope.indices.vars, e))
    ls_expr_collect(self->arena, e, LS_EXPR_VAR, &self->key_vars);
  LsExprs args = e->kind == LS_EXPR_LOAD ? element_indices(self, e->buffer, e->args) : e->args;
  LS_EACH (arg, args)
    find_key(self, arg, expanded);
}

/* Starts an action whose key is made of the variables in @exprs. */
static Position begin_action(Reader *self, const LsStmt *store, LsExprs exprs) {
  LsSolver *solver = self->solver;
  const Scope *scope = &self->scope;
  LsExprs expanded = {0};
  self->key_vars = (LsExprs){0};
  LS_EACH (e, exprs)
    find_key(self, e, &expanded);
  if (self->keys_hold_loops)
    LS_EACH (var, scope->loop_vars)
      find_key(self, var, &expanded);
  self->iterations = ls_set_where(solver, scope->loop_vars, scope->condition);
  const LsMap *key = ls_map_of(solver, scope->loop_vars, all_over_loops(self, self->key_vars));
  LsAction action = {store, scope->block, scope->in_reduction, next_place(self),
                     .key = ls_map_from(solver, key, self->iterations)};
  self->action = ls_arena_copy(self->arena, &action, sizeof action);
  return (Position){action.place,
                    .keys = ls_set_simplify(solver, ls_map_range(solver, action.key))};
}

static void read_store(Reader *self, const LsStmt *stmt) {
  const LsBuffer *buffer = stmt->store.buffer;
  LsExprs indices = element_indices(self, buffer, stmt->store.indices);
  LsExprs exprs = indices;
  ls_list_push(self->arena, &exprs, stmt->store.value);
  Position at = begin_action(self, stmt, exprs);
  self->action->value = read_term(self, stmt->store.value, at);
  if (all_affine(self, indices))
    self->action->write = add_use(self, buffer, stmt->store.indices, at);
  else
    give_up(self, "a store to `%s` has indices that are not affine", buffer->name);
}

/* An action for the whole of a parameter: a write before the function, or a read after it. */
static void read_boundary(Reader *self, int param, gboolean is_input) {
  LsArena *arena = self->arena;
  const LsBuffer *buffer = self->model->plain->params.items[param];
  Scope outer = self->scope;
  LsExprs indices = {0};
  while (indices.len < buffer->shape.len)
    ls_list_push(arena, &indices, ls_var(arena, "i", LS_INT64));
  self->scope.loop_vars = indices;
  self->scope.condition = ls_and(arena, outer.condition,
                                 in_bounds(arena, indices, all_over_loops(self, buffer->shape)));
  Position at = begin_action(self, NULL, indices);
  const LsExpr *element = ls_load(arena, buffer, indices);
  if (is_input) {
    LsTerm *input = new_term(self, LS_TERM_INPUT, element, at);
    input->param = param;
    input->buffer = buffer;
    self->action->value = input;
    self->action->write = add_use(self, buffer, indices, at);
  } else {
    self->model->outputs.items[param] = read_term(self, element, at);
  }
  self->scope = outer;
}

static void define(Reader *self, const LsVar *var, const LsExpr *value) {
  const LsExpr *index = expand(self, value);
  if (ls_type_is_index(var->type) && ls_is_affine(index, self->scope.loop_vars, self->sizes))
    ls_subst_var(self->arena, &self->scope.indices, var, index);
  else
    define_data(self, var, value, next_place(self));
}

static void add_level(Reader *self, LsLevel level, const LsVar *var, LsRange range) {
  LsArena *arena = self->arena;
  Scope *scope = &self->scope;
  ls_list_push(arena, &scope->place.loops, ls_arena_copy(arena, &level, sizeof level));
  ls_list_push(arena, &scope->loop_vars, var);
  scope->known = ls_known_range(scope->known, var, range);
  scope->condition = ls_and(arena, scope->condition, within(arena, var, range));
}

static void enter_loop(Reader *self, const LsStmt *loop) {
  LsArena *arena = self->arena;
  Scope *scope = &self->scope;
  const LsExpr *min = over_loops(self, loop->loop.range.min);
  LsRange range = {min, over_loops(self, loop->loop.range.extent)};
  if (ls_expr_is_int(range.extent, 1)) {
    ls_subst_var(arena, &scope->indices, loop->loop.var, range.min);
    return;
  }
  if (!ls_type_is_index(loop->loop.var->type))
    give_up(self, "`%s` is not an index", loop->loop.var->name);
  LsIntegers places = ls_digits_of(arena, self->digits, loop);
  if (places.len == 1) {
    add_level(self, (LsLevel){loop, 1}, loop->loop.var, range);
    return;
  }
  LsType type = loop->loop.var->type;
  const LsExpr *value = ls_int(arena, type, 0);
  gint64 above = range.extent->value;
  LS_EACH (place, places) {
    const LsVar *digit = ls_var(arena, loop->loop.var->name, type);
    add_level(self, (LsLevel){loop, place}, digit,
              ls_range_to(arena, ls_int(arena, type, above / place)));
    value = ls_add(arena, value, ls_binary_int(arena, LS_EXPR_MUL, digit, place));
    above = place;
  }
  ls_subst_var(arena, &scope->indices, loop->loop.var, value);
}

static void add_allocation(Reader *self, const LsBuffer *buffer) {
  Allocation allocation = {buffer, self->scope.loop_vars.len, all_over_loops(self, buffer->shape)};
  ls_list_push(self->arena, &self->scope.allocations, allocation);
}

static void read_stmt(Reader *self, const LsStmt *stmt);

static void read_branch(Reader *self, const LsStmt *stmt) {
  const LsExpr *outer = self->scope.condition;
  const LsExpr *condition = over_loops(self, stmt->branch.condition);
  self->scope.condition = ls_and(self->arena, outer, condition);
  read_stmt(self, stmt->body);
  self->scope.condition = ls_and(self->arena, outer, ls_not(self->arena, condition));
  read_stmt(self, stmt->branch.otherwise);
}

static void read_stmt(Reader *self, const LsStmt *stmt) {
  if (!stmt || self->model->obstacle || ls_solver_failed(self->solver))
    return;
  Scope outer = self->scope;
  if (stmt->kind == LS_STMT_LOOP) {
    enter_loop(self, stmt);
  } else if (stmt->kind == LS_STMT_BLOCK) {
    LS_EACH (axis, stmt->block.axes)
      define(self, axis.var, axis.binding);
    self->scope.block = stmt;
    self->scope.in_reduction = ls_stmt_is_reduction(stmt);
  } else if (stmt->kind == LS_STMT_LET) {
    define(self, stmt->let.var, stmt->let.value);
  } else if (stmt->kind == LS_STMT_ALLOCATE) {
    add_allocation(self, stmt->buffer);
  } else if (stmt->kind == LS_STMT_STORE) {
    read_store(self, stmt);
  } else if (stmt->kind == LS_STMT_WHILE) {
    give_up(self, "it has a `while` loop");
  }
  if (stmt->kind == LS_STMT_IF)
    read_branch(self, stmt);
  else
    for (int i = 0; i < ls_stmt_n_children(stmt); i++)
      read_stmt(self, ls_stmt_child(stmt, i));
  self->scope = outer;
}

/* Sizes are known to the solver by name, and those that shape a parameter are at least 1. */
static void read_sizes(Reader *self) {
  const LsPlain *plain = self->model->plain;
  LsExprs all = ls_func_sizes(self->arena, plain->func);
  LS_EACH (size, all) {
    LS_EACH (other, self->sizes)
      if (g_str_equal(size->name, other->name))
        give_up(self, "two sizes are called `%s`", size->name);
    if (!ls_type_is_index(size->type))
      continue;
    ls_list_push(self->arena, &self->sizes, size);
    gboolean shapes = FALSE;
    LS_EACH (buffer, plain->params)
      shapes |= buffer && ls_expr_uses(ls_buffer_size(self->arena, buffer), size);
    if (shapes)
      self->scope.condition = ls_and(self->arena, self->scope.condition,
                                     ls_binary_int(self->arena, LS_EXPR_GE, size, 1));
  }
}

static const LsModel *read_model(LsArena *arena, LsSolver *solver, const LsPlain *plain,
                                 gboolean keys_hold_loops) {
  LsModel *model = ls_new(arena, LsModel);
  LsBuffers params = plain->params;
  *model =
      (LsModel){plain, .outputs = {ls_new_array(arena, const LsTerm *, params.len), params.len, 0}};
  Reader self = {arena,           solver,
                 model,           ls_digits_find(arena, plain->body),
                 keys_hold_loops, .scope.known = ls_known_new(arena)};
  read_sizes(&self);
  for (int i = 0; i < params.len; i++) {
    if (params.items[i]) {
      add_allocation(&self, params.items[i]);
      read_boundary(&self, i, TRUE);
    }
  }
  read_stmt(&self, plain->body);
  for (int i = 0; i < params.len; i++)
    if (params.items[i])
      read_boundary(&self, i, FALSE);
  if (!model->obstacle && !ls_solver_failed(solver))
    ls_model_connect(arena, solver, model);
  if (ls_solver_failed(solver))
    model->obstacle = "its dataflow is too hard to work out within the quota";
  return model;
}

/* Once a buffer has shrunk to one tile, its indices no longer say which tile, and the
 * loops must. */
const LsModel *ls_model_new(LsArena *arena, LsSolver *solver, const LsPlain *plain) {
  const LsModel *model = read_model(arena, solver, plain, FALSE);
  if (!model->keys_are_ambiguous || ls_solver_failed(solver))
    return model;
  /* With such keys, writing one value twice looks like a race. Only a run can tell them apart. */
  const LsModel *finer = read_model(arena, solver, plain, TRUE);
  gboolean is_in_doubt =
      ls_faults_count(finer->faults, LS_FAULT_RACE) > ls_faults_count(model->faults, LS_FAULT_RACE);
  return finer->obstacle || is_in_doubt ? model : finer;
}
