/* A program that TVM has partly lowered holds its cross-thread reductions as calls:
 *
 *     with T.attr(T.comm_reducer(...), "reduce_scope", ...):
 *         T.tvm_thread_allreduce(n, values..., condition, results..., threads...)
 *
 * Each becomes the work of a team. One that is malformed stays, and cannot be generated. */
#include "ir/codegen/lower/team.h"
#include "ir/codegen/lower/threads.h"
#include "ir/core/combiner.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsStmts loops; /* around the statement; sealed */
  const LsExpr *combiner;
} Expander;

static LsReducer reducer_of(LsArena *arena, const LsExpr *combiner) {
  LsReducer reducer = {.identities = ls_combiner_identities(combiner)};
  LS_EACH (identity, reducer.identities) {
    ls_list_push(arena, &reducer.lhs, ls_var(arena, "mine", identity->type));
    ls_list_push(arena, &reducer.rhs, ls_var(arena, "theirs", identity->type));
  }
  LsExprs operands = ls_list_copy(arena, reducer.lhs);
  ls_list_extend(arena, &operands, reducer.rhs);
  reducer.results = ls_combiner_apply(arena, combiner, operands);
  return reducer;
}

static const LsStmt *expand_call(const Expander *self, const LsStmt *call) {
  LsArena *arena = self->base.arena;
  LsExprs args = call->value->args;
  int n = ls_combiner_identities(self->combiner).len;
  if (n == 0 || args.len < 2 * n + 2 || !ls_expr_is_int(args.items[0], n))
    return call;
  LsReducer reducer = reducer_of(arena, self->combiner);
  LsExprs values = {0}, targets = ls_list_slice(args, n + 2, 2 * n + 2);
  for (int i = 0; i < n; i++) {
    if (targets.items[i]->kind != LS_EXPR_LOAD)
      return call;
    ls_list_push(arena, &values,
                 ls_choose(arena, LS_EXPR_IF_THEN_ELSE, args.items[n + 1], args.items[1 + i],
                           reducer.identities.items[i]));
  }

  LsTeam team = ls_team_new(self->lowering, call);
  LsExprs threads = ls_list_slice(args, 2 * n + 2, args.len);
  LS_EACH (loop, self->loops)
    if (ls_is_launch(loop) && ls_list_has(threads, loop->loop.var))
      ls_team_add(&team, loop);
  /* A thread axis of length 1 has been simplified to 0. */
  int n_constant = 0;
  LS_EACH (thread, threads)
    n_constant += thread->kind == LS_EXPR_INT;
  if (team.loops.len + n_constant < threads.len)
    return call;
  ls_team_settle(&team, self->loops, targets);
  return ls_team_allocate(&team, ls_seq(arena, ls_team_reduce(&team, &reducer, values, targets)));
}

static const LsStmt *expand(LsRewriter *rewriter, const LsStmt *stmt) {
  Expander inner = *(Expander *)rewriter;
  if (ls_is_allreduce_call(stmt))
    return expand_call(&inner, stmt);
  if (stmt->kind == LS_STMT_ATTR && g_str_equal(stmt->attr.key, "reduce_scope")) {
    inner.combiner = stmt->attr.node;
    return ls_rewrite_stmt(&inner.base, stmt->body);
  }
  if (stmt->kind == LS_STMT_LOOP) {
    ls_list_push(rewriter->arena, &inner.loops, stmt);
    ls_list_seal(&inner.loops);
  }
  return ls_rewrite_children(&inner.base, stmt);
}

const LsStmt *ls_lower_allreduce_calls(LsLowering *lowering, const LsStmt *root) {
  Expander self = {.base = {.arena = lowering->arena, .stmt = expand}, .lowering = lowering};
  return ls_rewrite_stmt(&self.base, root);
}
