#include "render/tiles/survey.h"

#include "ir/core/fold.h"
#include "ir/core/walk.h"

/* Longer loops and axes are taken to be unknown, and left out. */
#define MAX_EXTENT (G_GINT64_CONSTANT(1) << 48)

/* What holds at one place. It is copied on entering a statement, and restored on leaving. */
typedef struct {
  LsFormulaScope names;
  LsTourLoop *loop;
  const LsStmt *block;
  LsTourLoops loops;
  LsFormulas guards, conditions;
} Scope;

typedef struct {
  LsArena *arena;
  LsTour *tour;
  Scope scope;
  LsBounds slots[LS_MAX_SLOTS];
  GHashTable *depths; /* of the buffers' allocations */
  GHashTable *positions;
} Surveyor;

static void survey(Surveyor *self, const LsStmt *stmt);

static const LsFormula *formula_of(Surveyor *self, const LsExpr *e) {
  return ls_formula_new(self->arena, &self->scope.names, e);
}

static void define(Surveyor *self, const LsVar *var, const LsFormula *value) {
  ls_list_push(self->arena, &self->scope.names.vars, var);
  ls_list_push(self->arena, &self->scope.names.values, value);
}

/* The greatest value of @extent; 0 if that is not known. */
static gint64 greatest(Surveyor *self, const LsFormula *extent) {
  gint64 value = ls_formula_reach(extent, self->slots).series.last;
  return value > MAX_EXTENT ? 0 : MAX(value, 0);
}

/* -1 for a buffer that cannot be drawn. */
static int position_of(Surveyor *self, const LsBuffer *buffer) {
  void *known;
  if (g_hash_table_lookup_extended(self->positions, buffer, NULL, &known))
    return GPOINTER_TO_INT(known);
  LsTourBuffer entry = {.buffer = buffer,
                        .depth = GPOINTER_TO_INT(g_hash_table_lookup(self->depths, buffer))};
  LS_EACH (extent, buffer->shape) {
    ls_list_push(self->arena, &entry.shape, greatest(self, formula_of(self, extent)));
    if (ls_list_last(entry.shape) == 0 || entry.shape.len > LS_TOUR_MAX_RANK)
      return -1;
  }
  g_hash_table_insert(self->positions, (void *)buffer, GINT_TO_POINTER(self->tour->buffers.len));
  ls_list_push(self->arena, &self->tour->buffers, entry);
  return self->tour->buffers.len - 1;
}

static LsTourStatement begin_statement(Surveyor *self) {
  LsTourStatement statement = {.block = self->scope.block,
                               .loops = ls_list_copy(self->arena, self->scope.loops),
                               .guards = ls_list_copy(self->arena, self->scope.guards)};
  LS_EACH (loop, statement.loops)
    ls_list_push(self->arena, &statement.extents, loop->extent);
  return statement;
}

static void end_statement(Surveyor *self, LsTourStatement statement) {
  if (statement.accesses.len > 0)
    ls_list_push(self->arena, &self->tour->statements, statement);
}

static const LsFormula *new_lane(Surveyor *self, LsTourStatement *statement, gint64 count) {
  const LsFormula *lane = ls_formula_slot(self->arena, statement->extents.len);
  if (statement->extents.len < LS_MAX_SLOTS)
    ls_list_push(self->arena, &statement->extents, count);
  return lane;
}

static void add_access(Surveyor *self, LsTourStatement *statement, const LsBuffer *buffer,
                       LsFormulas indices, gboolean is_write) {
  int position = indices.len == buffer->shape.len ? position_of(self, buffer) : -1;
  if (position < 0)
    return;
  self->tour->buffers.items[position].is_written |= is_write;
  ls_list_push(self->arena, &statement->accesses,
               (LsTourAccess){position, is_write, indices,
                              ls_list_copy(self->arena, self->scope.conditions)});
}

/* All the vectors of a statement have their lanes in one slot, the one after its loops. */
static const LsFormula *index_of(Surveyor *self, LsTourStatement *statement, const LsExpr *index) {
  if (index->kind != LS_EXPR_RAMP || index->b->kind != LS_EXPR_INT || index->a->type.lanes > 1)
    return formula_of(self, index);
  int slot = statement->loops.len;
  gboolean is_shared =
      statement->extents.len > slot && statement->extents.items[slot] == index->type.lanes;
  const LsFormula *lane =
      is_shared ? ls_formula_slot(self->arena, slot) : new_lane(self, statement, index->type.lanes);
  return ls_formula_add(self->arena, formula_of(self, index->a), index->b->value, lane);
}

static void add_element(Surveyor *self, LsTourStatement *statement, const LsBuffer *buffer,
                        LsExprs indices, gboolean is_write) {
  LsFormulas formulas = {0};
  LS_EACH (index, indices)
    ls_list_push(self->arena, &formulas, index_of(self, statement, index));
  add_access(self, statement, buffer, formulas, is_write);
}

static void add_loads(Surveyor *self, LsTourStatement *statement, const LsExpr *e) {
  if (e->kind == LS_EXPR_IF_THEN_ELSE) {
    add_loads(self, statement, e->a);
    const LsFormula *condition = formula_of(self, e->a);
    ls_list_push(self->arena, &self->scope.conditions, condition);
    add_loads(self, statement, e->b);
    ls_list_last(self->scope.conditions) = ls_formula_not(self->arena, condition);
    add_loads(self, statement, e->args.items[2]);
    self->scope.conditions.len--;
    return;
  }
  LS_EACH (arg, e->args)
    add_loads(self, statement, arg);
  if (e->kind == LS_EXPR_LOAD)
    add_element(self, statement, e->buffer, e->args, FALSE);
}

static void survey_loads(Surveyor *self, const LsExpr *e) {
  LsTourStatement statement = begin_statement(self);
  add_loads(self, &statement, e);
  end_statement(self, statement);
}

/* A position that several loops make up comes from a split, whose outermost part walks the tiles.
 * If that is parallel and two more follow, it only shares them out, and the next walks them. */
static void note_split(Surveyor *self, const LsFormula *position) {
  guint64 slots = ls_formula_slots(position);
  for (int i = 0; i < self->scope.loops.len; i++) {
    LsTourLoop *loop = self->scope.loops.items[i];
    if (!(slots >> i & 1))
      continue;
    loop->is_stepped |= slots >> i > 1;
    if (loop->stmt->loop.kind != LS_LOOP_PARALLEL)
      break;
  }
}

static void survey_store(Surveyor *self, const LsStmt *store) {
  LsTourStatement statement = begin_statement(self);
  add_loads(self, &statement, store->store.value);
  LS_EACH (index, store->store.indices) {
    add_loads(self, &statement, index);
    if (self->scope.block->block.axes.len == 0)
      note_split(self, index_of(self, &statement, index));
  }
  add_element(self, &statement, store->store.buffer, store->store.indices, TRUE);
  end_statement(self, statement);
}

static void add_regions(Surveyor *self, LsTourStatement *statement, LsRegions regions,
                        gboolean is_write) {
  LS_EACH (region, regions) {
    LsFormulas indices = {0};
    LS_EACH (range, region.ranges) {
      const LsFormula *index = formula_of(self, range.min);
      gint64 count = greatest(self, formula_of(self, range.extent));
      if (count > 1)
        index = ls_formula_add(self->arena, index, 1, new_lane(self, statement, count));
      ls_list_push(self->arena, &indices, index);
    }
    add_access(self, statement, region.buffer, indices, is_write);
  }
}

static void add_guards(Surveyor *self, const LsExpr *predicate) {
  LsExprs terms = ls_conjuncts(self->arena, predicate);
  LS_EACH (term, terms)
    ls_list_push(self->arena, &self->scope.guards, formula_of(self, term));
}

static void note_allocation(Surveyor *self, const LsBuffer *buffer) {
  g_hash_table_insert(self->depths, (void *)buffer, GINT_TO_POINTER(self->scope.loops.len));
}

/* A block's init is left out: it writes what the block's first iteration goes on to update. */
static void survey_block(Surveyor *self, const LsStmt *stmt) {
  const LsBlock *block = &stmt->block;
  add_guards(self, block->predicate);
  LS_EACH (axis, block->axes) {
    define(self, axis.var, formula_of(self, axis.binding));
    note_split(self, ls_list_last(self->scope.names.values));
  }
  LS_EACH (buffer, block->allocations)
    note_allocation(self, buffer);
  self->scope.block = stmt;
  int n_before = self->tour->statements.len;
  if (block->matches.len == 0)
    survey(self, stmt->body);
  if (self->tour->statements.len > n_before)
    return;
  LsTourStatement statement = begin_statement(self);
  add_regions(self, &statement, block->reads, FALSE);
  add_regions(self, &statement, block->writes, TRUE);
  end_statement(self, statement);
}

/* A loop whose length varies becomes one of its greatest length, with a guard. */
static void survey_loop(Surveyor *self, const LsStmt *stmt) {
  LsArena *arena = self->arena;
  int slot = self->scope.loops.len;
  const LsFormula *extent = formula_of(self, stmt->loop.range.extent);
  LsTourLoop *loop = ls_new(arena, LsTourLoop), *parent = self->scope.loop;
  *loop = (LsTourLoop){
      .stmt = stmt, .extent = greatest(self, extent), .first = self->tour->statements.len};
  if (ls_formula_is_opaque(extent) || slot == LS_MAX_SLOTS) {
    survey(self, stmt->body); /* in which its variable may have any value */
    return;
  }
  if (loop->extent == 0)
    return;
  const LsFormula *count = ls_formula_slot(arena, slot);
  define(self, stmt->loop.var,
         ls_formula_add(arena, formula_of(self, stmt->loop.range.min), 1, count));
  if (ls_formula_slots(extent))
    ls_list_push(arena, &self->scope.guards, ls_formula_less(arena, count, extent));
  self->slots[slot] = (LsBounds){0, loop->extent - 1};
  self->scope.loop = loop;
  ls_list_push(arena, &self->scope.loops, loop);
  survey(self, stmt->body);
  loop->end = self->tour->statements.len;
  if (loop->end > loop->first)
    ls_list_push(arena, &parent->inner, loop);
}

static void survey_branch(Surveyor *self, const LsStmt *stmt) {
  survey_loads(self, stmt->branch.condition);
  if (!stmt->branch.otherwise) {
    add_guards(self, stmt->branch.condition);
    survey(self, stmt->body);
    return;
  }
  const LsFormula *condition = formula_of(self, stmt->branch.condition);
  ls_list_push(self->arena, &self->scope.conditions, condition);
  survey(self, stmt->body);
  ls_list_last(self->scope.conditions) = ls_formula_not(self->arena, condition);
  survey(self, stmt->branch.otherwise);
}

static void survey(Surveyor *self, const LsStmt *stmt) {
  Scope outside = self->scope;
  switch (stmt->kind) {
  case LS_STMT_LOOP:
    survey_loop(self, stmt);
    break;
  case LS_STMT_BLOCK:
    survey_block(self, stmt);
    break;
  case LS_STMT_STORE:
    survey_store(self, stmt);
    break;
  case LS_STMT_IF:
    survey_branch(self, stmt);
    break;
  case LS_STMT_LET:
    survey_loads(self, stmt->let.value);
    define(self, stmt->let.var, formula_of(self, stmt->let.value));
    survey(self, stmt->body);
    break;
  case LS_STMT_ALLOCATE:
  case LS_STMT_DECLARE:
    note_allocation(self, stmt->buffer);
    survey(self, stmt->body);
    break;
  default:
    for (int i = 0; i < ls_stmt_n_children(stmt); i++)
      survey(self, ls_stmt_child(stmt, i));
  }
  self->scope = outside;
}

static void define_sizes(Surveyor *self, LsSizes given) {
  LsExprs vars = ls_func_sizes(self->arena, self->tour->func);
  LS_EACH (var, vars) {
    LsSize size = {var->name, LS_ASSUMED_SIZE};
    LS_EACH (candidate, given)
      if (g_str_equal(candidate.name, var->name))
        size.value = candidate.value;
    define(self, var, ls_formula_number(self->arena, size.value));
    ls_list_push(self->arena, &self->tour->sizes, size);
  }
}

/* Inputs first, then temporaries, then outputs; so that data flows from left to right. */
static void sort_buffers(LsArena *arena, LsTour *tour) {
  int *places = ls_new_array(arena, int, tour->buffers.len);
  __typeof__(tour->buffers) sorted = {0};
  for (int group = 0; group < 3; group++) {
    for (int i = 0; i < tour->buffers.len; i++) {
      LsTourBuffer buffer = tour->buffers.items[i];
      if (group != (buffer.is_written ? 1 + ls_func_has_param(tour->func, buffer.buffer) : 0))
        continue;
      places[i] = sorted.len;
      ls_list_push(arena, &sorted, buffer);
    }
  }
  tour->buffers = sorted;
  LS_EACH (statement, tour->statements)
    for (int i = 0; i < statement.accesses.len; i++)
      statement.accesses.items[i].buffer = places[statement.accesses.items[i].buffer];
}

void ls_tour_survey(LsArena *arena, LsTour *tour, LsSizes sizes) {
  g_autoptr(GHashTable) depths = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) positions = g_hash_table_new(NULL, NULL);
  Surveyor self = {.arena = arena,
                   .tour = tour,
                   .scope.loop = &tour->root,
                   .depths = depths,
                   .positions = positions};
  define_sizes(&self, sizes);
  survey_block(&self, tour->func->root);
  tour->root.extent = 1;
  tour->root.end = tour->statements.len;
  sort_buffers(arena, tour);
}
