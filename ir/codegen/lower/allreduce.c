/* A reduction block whose loop is bound to threads is done in two parts. Each thread reduces its
 * share into local memory, and the threads then join their partial results as a team. */
#include "ir/codegen/lower/combiner.h"
#include "ir/codegen/lower/team.h"
#include "ir/codegen/lower/threads.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

typedef struct {
  LsLowering *lowering;
  const LsStmt *block;
  LsCombiner combiner;
  LsSubst bindings;
  LsTeam team; /* its loops are copies, to stand around all that replaces the nest */

  const LsStmt *nest;  /* the outermost loop that the reduction runs over */
  LsExprs reduce_vars; /* of all loops that it runs over */
  LsStmts others;      /* the loops around the block that it does not run over */
  LsStmts spatial;     /* those of them that are inside the nest */
  LsExprs targets;     /* a load of each result, in terms of the loops */
  LsExprs partials;    /* the same, of a thread's own share */
} Reduction;

static gboolean binds(const LsStmt *block, const LsStmt *loop, gboolean to_reduce) {
  LS_EACH (axis, block->block.axes)
    if ((axis.kind == LS_AXIS_REDUCE) == to_reduce && ls_expr_uses(axis.binding, loop->loop.var))
      return !ls_expr_is_int(loop->loop.range.extent, 1);
  return FALSE;
}

static const LsStmt *copy_header(LsLowering *lowering, const LsStmt *loop) {
  LsStmt copy = {.kind = LS_STMT_LOOP, .span = loop->span, .loop = loop->loop};
  copy.loop.var = ls_var(lowering->arena, loop->loop.var->name, loop->loop.var->type);
  copy.loop.annotations = (LsAnnotations){0};
  return ls_lowering_link(lowering, loop->id, ls_stmt_new(lowering->arena, copy));
}

static void sort_loops(Reduction *self, LsStmts loops) {
  LsArena *arena = self->lowering->arena;
  LS_EACH (loop, loops) {
    if (!binds(self->block, loop, TRUE)) {
      ls_list_push(arena, &self->others, loop);
      if (self->nest)
        ls_list_push(arena, &self->spatial, loop);
      continue;
    }
    if (binds(self->block, loop, FALSE))
      ls_lowering_fail(self->lowering, "codegen/reduction", loop,
                       "`%s` reduces across threads, but `%s` runs over its outputs as well",
                       self->block->block.name, loop->loop.var->name);
    self->nest = self->nest ? self->nest : loop;
    ls_list_push(arena, &self->reduce_vars, loop->loop.var);
    if (ls_is_launch(loop))
      ls_team_add(&self->team, copy_header(self->lowering, loop));
  }
}

static void make_partials(Reduction *self) {
  LsArena *arena = self->lowering->arena;
  self->targets = ls_substitute_all(arena, &self->bindings, self->combiner.targets);
  LS_EACH (target, self->targets) {
    LsBuffer partial = {.name = ls_format(arena, "%s_partial", target->buffer->name),
                        .type = target->type,
                        .shape = target->buffer->shape,
                        .scope = "local"};
    ls_list_push(arena, &self->partials,
                 ls_load(arena, ls_buffer_new(arena, partial), target->args));
  }
}

/* @body for each output that the nest computes. */
static const LsStmt *for_each_output(const Reduction *self, const LsStmt *body) {
  LsArena *arena = self->lowering->arena;
  LsExprs terms = ls_conjuncts(arena, self->block->block.predicate);
  const LsExpr *in_bounds = NULL;
  LS_EACH (term, terms)
    if (!ls_expr_uses_any(term, self->reduce_vars))
      in_bounds = ls_and(arena, in_bounds, term);
  if (in_bounds)
    body = ls_if(arena, in_bounds, body, NULL);
  for (int i = self->spatial.len - 1; i >= 0; i--)
    body = ls_stmt_with_body(arena, self->spatial.items[i], body);
  return ls_lowering_copy(self->lowering, body);
}

/* What @target holds before the first value is taken in. */
static const LsExpr *initial_value(const Reduction *self, const LsExpr *target) {
  LsArena *arena = self->lowering->arena;
  const LsStmt *init = self->block->block.init;
  LsStmts stores = init ? ls_stmt_collect(arena, init, LS_STMT_STORE) : (LsStmts){0};
  LS_EACH (store, stores)
    if (store->store.buffer == target->buffer)
      return ls_substitute(arena, &self->bindings, store->store.value);
  return target;
}

/* The initial value may count only once, so the other threads start from the identity. */
static const LsStmt *start_partials(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  const LsExpr *is_first = ls_binary_int(arena, LS_EXPR_EQ, self->team.rank, 0);
  LsExprs starts = {0};
  for (int i = 0; i < self->targets.len; i++) {
    const LsExpr *start = initial_value(self, self->targets.items[i]);
    const LsExpr *identity = self->combiner.reducer.identities.items[i];
    if (identity && !ls_expr_equal(start, identity))
      start = ls_choose(arena, LS_EXPR_IF_THEN_ELSE, is_first, start, identity);
    ls_list_push(arena, &starts, start);
  }
  return for_each_output(self, ls_team_store(&self->team, self->partials, starts));
}

static const LsStmt *reduce_own_share(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  LsSubst to_partials = {0};
  for (int i = 0; i < self->partials.len; i++)
    ls_subst_buffer(arena, &to_partials, self->targets.items[i]->buffer,
                    self->partials.items[i]->buffer);
  LsStmt fields = *self->block;
  fields.block.init = NULL;
  /* No thread shares its partial result, so nothing is reduced across threads any more. */
  fields.block.axes = ls_list_copy(arena, fields.block.axes);
  for (int i = 0; i < fields.block.axes.len; i++)
    if (fields.block.axes.items[i].kind == LS_AXIS_REDUCE)
      fields.block.axes.items[i].kind = LS_AXIS_OPAQUE;
  const LsStmt *block = ls_substitute_stmt(arena, &to_partials, ls_stmt_new(arena, fields));
  return ls_stmt_replace(arena, self->nest, block->id, block);
}

static const LsStmt *replace_nest(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  const LsStmt *start = start_partials(self), *share = reduce_own_share(self);
  LsStmts join =
      ls_team_reduce(&self->team, &self->combiner.reducer, self->partials, self->targets);
  const LsStmt *stmt =
      ls_seq(arena, LS_LIST_OF(LsStmts, start, share, for_each_output(self, ls_seq(arena, join))));
  stmt = ls_team_allocate(&self->team, stmt);
  for (int i = self->partials.len - 1; i >= 0; i--)
    stmt = ls_allocate(arena, self->partials.items[i]->buffer, stmt);
  for (int i = self->team.loops.len - 1; i >= 0; i--)
    stmt = ls_stmt_with_body(arena, self->team.loops.items[i], stmt);
  return stmt;
}

static const LsStmt *lower_reduction(LsLowering *lowering, const LsStmt *root, const LsStmt *block,
                                     LsStmts loops) {
  LsArena *arena = lowering->arena;
  Reduction self = {.lowering = lowering,
                    .block = block,
                    .bindings = ls_subst_bindings(arena, &block->block),
                    .team = ls_team_new(lowering, block)};
  if (!ls_find_combiner(arena, block, &self.combiner))
    ls_lowering_fail(lowering, "codegen/reduction", block,
                     "`%s` reduces across threads, but is not of the form `out = f(out, value)` "
                     "with a commutative f",
                     block->block.name);
  sort_loops(&self, loops);
  if (lowering->failed)
    return root;
  make_partials(&self);
  ls_team_settle(&self.team, self.others, self.targets);
  return ls_stmt_replace(arena, root, self.nest->id, replace_nest(&self));
}

/* An update of local memory that some other block has initialised is a thread's own share. */
static gboolean crosses_threads(const LsStmt *block, LsStmts loops) {
  gboolean is_own_share = !block->block.init, is_spread = FALSE;
  LS_EACH (region, block->block.writes)
    is_own_share &= ls_buffer_memory(region.buffer) == LS_MEMORY_LOCAL;
  LS_EACH (loop, loops)
    is_spread |= ls_is_launch(loop) && binds(block, loop, TRUE);
  return is_spread && !is_own_share;
}

const LsStmt *ls_lower_allreduce(LsLowering *lowering, const LsStmt *root) {
  LsArena *arena = lowering->arena;
  LsStmts blocks = ls_stmt_collect(arena, root, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    LsStmts path = ls_stmt_path(arena, root, block->id), loops = {0};
    LS_EACH (stmt, path)
      if (stmt->kind == LS_STMT_LOOP)
        ls_list_push(arena, &loops, stmt);
    if (crosses_threads(block, loops) && !lowering->failed)
      root = lower_reduction(lowering, root, ls_list_last(path), loops);
  }
  return root;
}
