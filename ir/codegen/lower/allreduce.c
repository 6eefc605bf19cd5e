/* A reduction whose loop is bound to threads is done in three parts. Each thread reduces its share
 * into local memory. The threads then join their results pairwise in shared memory, halving the
 * number that work in each round. Last, the result goes where the block would have put it.
 *
 * That is plain loop IR, for any reducer and any number of threads. */
#include "ir/codegen/lower/combiner.h"
#include "ir/codegen/lower/threads.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"

#define MAX_THREADS 1024

typedef struct {
  LsLowering *lowering;
  const LsStmt *block;
  LsCombiner combiner;
  LsSubst bindings;

  const LsStmt *nest;  /* the outermost loop that the reduction runs over */
  LsExprs reduce_vars; /* of all loops that it runs over */
  LsStmts team;        /* those of them that are bound to threads, over new variables */
  LsStmts spatial;     /* the other loops from the nest down to the block */
  LsStmts neighbours;  /* the thread loops that tell this team from others in the block */
  const LsExpr *rank;  /* of a thread in its team */
  gint64 team_size;

  LsBuffers partials, exchanges; /* for each result, in local and in shared memory */
} Reduction;

static gboolean binds(const LsStmt *block, const LsStmt *loop, gboolean to_reduce) {
  LS_EACH (axis, block->block.axes)
    if ((axis.kind == LS_AXIS_REDUCE) == to_reduce && ls_expr_uses(axis.binding, loop->loop.var))
      return TRUE;
  return FALSE;
}

static gboolean is_spread(const LsStmt *block, const LsStmt *loop) {
  return ls_is_launch(loop) && !ls_expr_is_int(loop->loop.range.extent, 1) &&
         binds(block, loop, TRUE);
}

static gboolean has_same_threads(LsStmts loops, const LsStmt *loop) {
  LS_EACH (other, loops)
    if (ls_same_threads(other, loop))
      return TRUE;
  return FALSE;
}

static void join_team(Reduction *self, const LsStmt *loop) {
  LsArena *arena = self->lowering->arena;
  const LsExpr *extent = loop->loop.range.extent;
  if (ls_thread_kind(loop) == LS_THREAD_BLOCK) {
    ls_lowering_fail(self->lowering, "codegen/reduction", loop,
                     "`%s` reduces over `%s`, but the blocks of %s cannot wait for each other",
                     self->block->block.name, loop->loop.var->name, loop->loop.thread);
  } else if (extent->kind != LS_EXPR_INT || extent->value < 1 ||
             extent->value > MAX_THREADS / self->team_size) {
    ls_lowering_fail(self->lowering, "codegen/reduction", loop,
                     "`%s` reduces over `%s`, which needs a constant number of threads, %d at most",
                     self->block->block.name, loop->loop.var->name, MAX_THREADS);
  } else {
    LsStmt member = {.kind = LS_STMT_LOOP, .loop = loop->loop};
    member.loop.var = ls_var(arena, loop->loop.var->name, loop->loop.var->type);
    member.loop.range = ls_range_to(arena, extent);
    member.loop.annotations = (LsAnnotations){0};
    ls_list_push(arena, &self->team,
                 ls_lowering_link(self->lowering, loop->id, ls_stmt_new(arena, member)));
    self->rank = ls_add(arena, ls_mul(arena, self->rank, extent), member.loop.var);
    self->team_size *= extent->value;
  }
}

static void sort_loops(Reduction *self, LsStmts loops) {
  LsArena *arena = self->lowering->arena;
  LS_EACH (loop, loops) {
    if (!binds(self->block, loop, TRUE) || ls_expr_is_int(loop->loop.range.extent, 1)) {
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
    if (is_spread(self->block, loop))
      join_team(self, loop);
  }
  for (int i = loops.len - 1; i >= 0; i--) {
    const LsStmt *loop = loops.items[i];
    if (ls_thread_kind(loop) >= LS_THREAD_REAL && !has_same_threads(self->team, loop) &&
        !has_same_threads(self->neighbours, loop) &&
        !ls_list_has(self->reduce_vars, loop->loop.var))
      ls_list_insert(arena, &self->neighbours, 0, loop);
  }
}

static void make_buffers(Reduction *self) {
  LsArena *arena = self->lowering->arena;
  LsExprs slots = {0};
  LS_EACH (loop, self->neighbours)
    ls_list_push(arena, &slots, loop->loop.range.extent);
  ls_list_push(arena, &slots, ls_int(arena, LS_INT32, self->team_size));
  LS_EACH (store, self->combiner.stores) {
    const LsBuffer *target = store->store.buffer;
    LsBuffer partial = {.name = ls_format(arena, "%s_partial", target->name),
                        .type = target->type,
                        .shape = target->shape,
                        .scope = "local"};
    LsBuffer exchange = {.name = ls_format(arena, "%s_exchange", target->name),
                         .type = target->type,
                         .shape = slots,
                         .scope = "shared"};
    ls_list_push(arena, &self->partials, ls_buffer_new(arena, partial));
    ls_list_push(arena, &self->exchanges, ls_buffer_new(arena, exchange));
  }
}

/* Where result @i goes, in terms of the loops. */
static LsExprs target_indices(const Reduction *self, int i) {
  return ls_substitute_all(self->lowering->arena, &self->bindings,
                           self->combiner.stores.items[i]->store.indices);
}

static const LsExpr *slot(const Reduction *self, int i, const LsExpr *rank) {
  LsArena *arena = self->lowering->arena;
  LsExprs indices = {0};
  LS_EACH (loop, self->neighbours)
    ls_list_push(arena, &indices, ls_sub(arena, loop->loop.var, loop->loop.range.min));
  ls_list_push(arena, &indices, rank);
  return ls_load(arena, self->exchanges.items[i], indices);
}

/* A store to the element that @target loads, which counts as coming from the block. */
static const LsStmt *assign(const Reduction *self, const LsExpr *target, const LsExpr *value) {
  const LsStmt *store = ls_store(self->lowering->arena, target->buffer, target->args, value);
  return ls_lowering_link(self->lowering, self->block->id, store);
}

/* @body for each output that the nest computes. */
static const LsStmt *for_each_output(const Reduction *self, LsStmts body) {
  LsArena *arena = self->lowering->arena;
  const LsStmt *stmt = ls_seq(arena, body);
  LsExprs terms = ls_conjuncts(arena, self->block->block.predicate);
  const LsExpr *in_bounds = NULL;
  LS_EACH (term, terms)
    if (!ls_expr_uses_any(term, self->reduce_vars))
      in_bounds = ls_and(arena, in_bounds, term);
  if (in_bounds)
    stmt = ls_if(arena, in_bounds, stmt, NULL);
  for (int i = self->spatial.len - 1; i >= 0; i--)
    stmt = ls_stmt_with_body(arena, self->spatial.items[i], stmt);
  return ls_lowering_copy(self->lowering, stmt);
}

/* What the output holds before the first value is taken in. */
static const LsExpr *initial_value(const Reduction *self, int i) {
  LsArena *arena = self->lowering->arena;
  const LsBuffer *target = self->combiner.stores.items[i]->store.buffer;
  const LsStmt *init = self->block->block.init;
  LsStmts stores = init ? ls_stmt_collect(arena, init, LS_STMT_STORE) : (LsStmts){0};
  LS_EACH (store, stores)
    if (store->store.buffer == target)
      return ls_substitute(arena, &self->bindings, store->store.value);
  return ls_load(arena, target, target_indices(self, i));
}

/* The initial value may count only once, so the other threads start from the identity. */
static const LsStmt *start_partials(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  LsStmts stores = {0};
  for (int i = 0; i < self->partials.len; i++) {
    const LsExpr *start = initial_value(self, i), *identity = self->combiner.identities.items[i];
    if (identity && !ls_expr_equal(start, identity))
      start = ls_choose(arena, LS_EXPR_IF_THEN_ELSE,
                        ls_binary_int(arena, LS_EXPR_EQ, self->rank, 0), start, identity);
    const LsExpr *partial = ls_load(arena, self->partials.items[i], target_indices(self, i));
    ls_list_push(arena, &stores, assign(self, partial, start));
  }
  return for_each_output(self, stores);
}

static const LsStmt *reduce_own_share(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  LsSubst to_partials = {0};
  for (int i = 0; i < self->partials.len; i++)
    ls_subst_buffer(arena, &to_partials, self->combiner.stores.items[i]->store.buffer,
                    self->partials.items[i]);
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

/* Each thread takes in the result of the one that is @distance above it. */
static const LsStmt *join_pair(const Reduction *self, const LsExpr *distance) {
  LsArena *arena = self->lowering->arena;
  const LsCombiner *combiner = &self->combiner;
  const LsExpr *partner = ls_add(arena, self->rank, distance);
  LsSubst operands = {0};
  for (int i = 0; i < combiner->results.len; i++) {
    ls_subst_var(arena, &operands, combiner->lhs.items[i], slot(self, i, self->rank));
    ls_subst_var(arena, &operands, combiner->rhs.items[i], slot(self, i, partner));
  }
  LsExprs joined = ls_substitute_all(arena, &operands, combiner->results);

  /* Several results depend on each other, so all are worked out before any is stored. */
  LsExprs values = {0};
  LsStmts stores = {0};
  for (int i = 0; i < joined.len; i++) {
    const LsExpr *value = joined.items[i];
    ls_list_push(arena, &values, joined.len == 1 ? value : ls_var(arena, "joined", value->type));
    ls_list_push(arena, &stores, assign(self, slot(self, i, self->rank), ls_list_last(values)));
  }
  const LsStmt *body = ls_seq(arena, stores);
  for (int i = joined.len - 1; joined.len > 1 && i >= 0; i--)
    body = ls_let(arena, values.items[i], joined.items[i], body);

  const LsExpr *has_partner = ls_lt(arena, self->rank, distance);
  if (self->team_size & (self->team_size - 1))
    has_partner =
        ls_and(arena, has_partner, ls_binary_int(arena, LS_EXPR_LT, partner, self->team_size));
  return ls_if(arena, has_partner, body, NULL);
}

static const LsStmt *join_in_rounds(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  int rounds = g_bit_storage(self->team_size - 1);
  const LsVar *round = ls_var(arena, "halving", LS_INT32);
  const LsExpr *half = ls_int(arena, LS_INT32, 1 << (rounds - 1));
  const LsExpr *distance =
      ls_call(arena, LS_INT32, "shift_right", LS_LIST_OF(LsExprs, half, round));
  LsRange range = ls_range_to(arena, ls_int(arena, LS_INT32, rounds));
  const LsStmt *body =
      ls_seq(arena, LS_LIST_OF(LsStmts, ls_barrier(arena), join_pair(self, distance)));
  return ls_serial_loop(arena, round, range, body);
}

static const LsStmt *join_partials(const Reduction *self) {
  LsArena *arena = self->lowering->arena;
  LsStmts steps = {0};
  for (int i = 0; i < self->partials.len; i++) {
    const LsExpr *partial = ls_load(arena, self->partials.items[i], target_indices(self, i));
    ls_list_push(arena, &steps, assign(self, slot(self, i, self->rank), partial));
  }
  ls_list_push(arena, &steps, join_in_rounds(self));
  /* Forming the kernel leaves these to one thread, unless each has an output of its own. */
  for (int i = 0; i < self->partials.len; i++) {
    const LsBuffer *target = self->combiner.stores.items[i]->store.buffer;
    ls_list_push(arena, &steps,
                 assign(self, ls_load(arena, target, target_indices(self, i)),
                        slot(self, i, ls_int(arena, LS_INT32, 0))));
  }
  return for_each_output(self, steps);
}

static const LsStmt *lower_reduction(LsLowering *lowering, const LsStmt *root, const LsStmt *block,
                                     LsStmts loops) {
  LsArena *arena = lowering->arena;
  Reduction self = {.lowering = lowering,
                    .block = block,
                    .bindings = ls_subst_bindings(arena, &block->block),
                    .rank = ls_int(arena, LS_INT32, 0),
                    .team_size = 1};
  if (!ls_find_combiner(arena, block, &self.combiner))
    ls_lowering_fail(lowering, "codegen/reduction", block,
                     "`%s` reduces across threads, but is not of the form `out = f(out, value)` "
                     "with a commutative f",
                     block->block.name);
  sort_loops(&self, loops);
  if (lowering->failed)
    return root;

  make_buffers(&self);
  const LsStmt *start = start_partials(&self), *share = reduce_own_share(&self);
  const LsStmt *stmt = ls_seq(arena, LS_LIST_OF(LsStmts, start, share, join_partials(&self)));
  for (int i = self.partials.len - 1; i >= 0; i--) {
    stmt = ls_allocate(arena, self.exchanges.items[i], stmt);
    stmt = ls_allocate(arena, self.partials.items[i], stmt);
  }
  for (int i = self.team.len - 1; i >= 0; i--)
    stmt = ls_stmt_with_body(arena, self.team.items[i], stmt);
  return ls_stmt_replace(arena, root, self.nest->id, stmt);
}

const LsStmt *ls_lower_allreduce(LsLowering *lowering, const LsStmt *root) {
  LsArena *arena = lowering->arena;
  LsStmts blocks = ls_stmt_collect(arena, root, LS_STMT_BLOCK);
  LS_EACH (block, blocks) {
    LsStmts path = ls_stmt_path(arena, root, block->id), loops = {0};
    gboolean crosses_threads = FALSE;
    LS_EACH (stmt, path) {
      if (stmt->kind != LS_STMT_LOOP)
        continue;
      ls_list_push(arena, &loops, stmt);
      crosses_threads |= is_spread(block, stmt);
    }
    if (crosses_threads && !lowering->failed)
      root = lower_reduction(lowering, root, ls_list_last(path), loops);
  }
  return root;
}
