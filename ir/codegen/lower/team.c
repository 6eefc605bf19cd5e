#include "ir/codegen/lower/team.h"

#include "ir/codegen/lower/threads.h"
#include "ir/core/fold.h"
#include "ir/core/reducer.h"
#include "ir/core/walk.h"

#define MAX_THREADS 1024

LsTeam ls_team_new(LsLowering *lowering, const LsStmt *origin) {
  return (LsTeam){.lowering = lowering,
                  .origin = origin,
                  .rank = ls_int(lowering->arena, LS_INT32, 0),
                  .size = 1};
}

void ls_team_add(LsTeam *team, const LsStmt *loop) {
  LsArena *arena = team->lowering->arena;
  LsRange range = loop->loop.range;
  if (ls_thread_kind(loop) == LS_THREAD_BLOCK) {
    ls_lowering_fail(team->lowering, "codegen/reduction", loop,
                     "a reduction runs over `%s`, but the blocks of %s cannot wait for each other",
                     loop->loop.var->name, loop->loop.thread);
  } else if (range.extent->kind != LS_EXPR_INT || range.extent->value < 1 ||
             range.extent->value > MAX_THREADS / team->size) {
    ls_lowering_fail(
        team->lowering, "codegen/reduction", loop,
        "a reduction runs over `%s`, which needs a constant number of threads, %d at most",
        loop->loop.var->name, MAX_THREADS);
  } else {
    ls_list_push(arena, &team->loops, loop);
    team->rank = ls_add(arena, ls_mul(arena, team->rank, range.extent),
                        ls_sub(arena, loop->loop.var, range.min));
    team->size *= range.extent->value;
  }
}

void ls_team_settle(LsTeam *team, LsStmts around, LsExprs targets) {
  LsArena *arena = team->lowering->arena;
  LsExprs shape = {0};
  ls_list_push(arena, &shape, ls_int(arena, LS_INT32, team->size));
  for (int i = around.len - 1; i >= 0; i--) {
    const LsStmt *loop = around.items[i];
    if (ls_thread_kind(loop) < LS_THREAD_REAL || ls_find_same_threads(team->loops, loop) ||
        ls_find_same_threads(team->neighbours, loop))
      continue;
    ls_list_insert(arena, &team->neighbours, 0, loop);
    ls_list_insert(arena, &shape, 0, loop->loop.range.extent);
  }
  LS_EACH (target, targets) {
    LsBuffer exchange = {.name = ls_format(arena, "%s_exchange", target->buffer->name),
                         .type = target->type,
                         .shape = shape,
                         .scope = "shared"};
    ls_list_push(arena, &team->exchanges, ls_buffer_new(arena, exchange));
  }
}

/* Loads of what the thread of @rank holds. */
static LsExprs slots(const LsTeam *team, const LsExpr *rank) {
  LsArena *arena = team->lowering->arena;
  LsExprs indices = {0}, loads = {0};
  LS_EACH (loop, team->neighbours)
    ls_list_push(arena, &indices, ls_sub(arena, loop->loop.var, loop->loop.range.min));
  ls_list_push(arena, &indices, rank);
  LS_EACH (exchange, team->exchanges)
    ls_list_push(arena, &loads, ls_load(arena, exchange, indices));
  return loads;
}

static const LsStmt *from_origin(const LsTeam *team, const LsStmt *stmt) {
  LsStmts stores = ls_stmt_collect(team->lowering->arena, stmt, LS_STMT_STORE);
  LS_EACH (store, stores)
    ls_lowering_link(team->lowering, team->origin->id, store);
  return stmt;
}

const LsStmt *ls_team_store(const LsTeam *team, LsExprs targets, LsExprs values) {
  return from_origin(team, ls_store_each(team->lowering->arena, targets, values));
}

/* Each thread takes in the values of the one that is @distance above it. */
static const LsStmt *join_pairs(const LsTeam *team, const LsReducer *reducer,
                                const LsExpr *distance) {
  LsArena *arena = team->lowering->arena;
  const LsExpr *partner = ls_add(arena, team->rank, distance);
  LsExprs mine = slots(team, team->rank);
  LsExprs joined = ls_reducer_apply(arena, reducer, mine, slots(team, partner));
  const LsExpr *has_partner = ls_lt(arena, team->rank, distance);
  if (team->size & (team->size - 1))
    has_partner = ls_and(arena, has_partner, ls_binary_int(arena, LS_EXPR_LT, partner, team->size));
  const LsStmt *update = ls_store_together(arena, mine, joined);
  return ls_if(arena, has_partner, from_origin(team, update), NULL);
}

static const LsStmt *join_in_rounds(const LsTeam *team, const LsReducer *reducer) {
  LsArena *arena = team->lowering->arena;
  int rounds = g_bit_storage(team->size - 1);
  const LsVar *round = ls_var(arena, "halving", LS_INT32);
  const LsExpr *half = ls_int(arena, LS_INT32, 1 << (rounds - 1));
  const LsExpr *distance =
      ls_call(arena, LS_INT32, "shift_right", LS_LIST_OF(LsExprs, half, round));
  const LsStmt *body =
      ls_seq(arena, LS_LIST_OF(LsStmts, ls_barrier(arena), join_pairs(team, reducer, distance)));
  return ls_serial_loop(arena, round, ls_range_to(arena, ls_int(arena, LS_INT32, rounds)), body);
}

LsStmts ls_team_reduce(const LsTeam *team, const LsReducer *reducer, LsExprs values,
                       LsExprs targets) {
  LsArena *arena = team->lowering->arena;
  LsStmts steps = {0};
  ls_list_push(arena, &steps, ls_team_store(team, slots(team, team->rank), values));
  if (team->size > 1)
    ls_list_push(arena, &steps, join_in_rounds(team, reducer));
  ls_list_push(arena, &steps,
               ls_team_store(team, targets, slots(team, ls_int(arena, LS_INT32, 0))));
  return steps;
}

const LsStmt *ls_team_allocate(const LsTeam *team, const LsStmt *body) {
  for (int i = team->exchanges.len - 1; i >= 0; i--)
    body = ls_allocate(team->lowering->arena, team->exchanges.items[i], body);
  return body;
}
