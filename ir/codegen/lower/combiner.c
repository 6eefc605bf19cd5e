#include "ir/codegen/lower/combiner.h"

#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"

typedef struct {
  LsRewriter base;
  LsCombiner *combiner;
  LsExprs incoming; /* for each result, the value that it takes in */
  gboolean failed;
} Matcher;

static int position_in(LsExprs exprs, const LsExpr *e) {
  for (int i = 0; i < exprs.len; i++)
    if (ls_expr_equal(exprs.items[i], e))
      return i;
  return -1;
}

static gboolean is_bitwise(const LsExpr *e, const char *name) {
  return e->kind == LS_EXPR_CALL && e->args.len == 2 && g_str_equal(e->name, name);
}

static gboolean commutes(const LsExpr *e) {
  return e->kind == LS_EXPR_ADD || e->kind == LS_EXPR_MUL || e->kind == LS_EXPR_MIN ||
         e->kind == LS_EXPR_MAX || e->kind == LS_EXPR_AND || e->kind == LS_EXPR_OR ||
         is_bitwise(e, "bitwise_and") || is_bitwise(e, "bitwise_or") ||
         is_bitwise(e, "bitwise_xor");
}

/* The operand of @update that is not @running; NULL if @update is no reduction. */
static const LsExpr *incoming_value(const LsExpr *update, const LsExpr *running) {
  gboolean chooses = update->kind == LS_EXPR_SELECT || update->kind == LS_EXPR_IF_THEN_ELSE;
  if (!chooses && !commutes(update))
    return NULL;
  const LsExpr *a = update->args.items[chooses], *b = update->args.items[chooses + 1];
  if (ls_expr_equal(a, running))
    return b;
  return ls_expr_equal(b, running) ? a : NULL;
}

static const LsExpr *identity_of(LsArena *arena, const LsExpr *update) {
  if (update->kind == LS_EXPR_ADD || is_bitwise(update, "bitwise_xor"))
    return ls_number(arena, update->type, 0);
  return update->kind == LS_EXPR_MUL ? ls_number(arena, update->type, 1) : NULL;
}

static const LsExpr *generalize(LsRewriter *rewriter, const LsExpr *e) {
  Matcher *self = (Matcher *)rewriter;
  int running = position_in(self->combiner->targets, e), incoming = position_in(self->incoming, e);
  if (running >= 0)
    return self->combiner->reducer.lhs.items[running];
  if (incoming >= 0)
    return self->combiner->reducer.rhs.items[incoming];
  self->failed |= e->kind == LS_EXPR_VAR || e->kind == LS_EXPR_LOAD;
  return ls_rewrite_operands(rewriter, e);
}

gboolean ls_find_combiner(LsArena *arena, const LsStmt *block, LsCombiner *combiner) {
  LsSubst lets = {0};
  const LsStmt *body = block->body;
  for (; body->kind == LS_STMT_LET; body = body->body)
    ls_subst_var(arena, &lets, body->let.var, ls_substitute(arena, &lets, body->let.value));

  *combiner = (LsCombiner){0};
  LsStmts stores = ls_stmt_members(arena, body);
  Matcher self = {.base = {.arena = arena, .expr = generalize}, .combiner = combiner};
  LsExprs updates = {0};
  LS_EACH (store, stores) {
    if (store->kind != LS_STMT_STORE)
      return FALSE;
    const LsExpr *running = ls_load(arena, store->store.buffer, store->store.indices);
    const LsExpr *update = ls_substitute(arena, &lets, store->store.value);
    const LsExpr *incoming = incoming_value(update, running);
    if (!incoming)
      return FALSE;
    ls_list_push(arena, &updates, update);
    ls_list_push(arena, &combiner->targets, running);
    ls_list_push(arena, &self.incoming, incoming);
    ls_list_push(arena, &combiner->reducer.lhs, ls_var(arena, "mine", running->type));
    ls_list_push(arena, &combiner->reducer.rhs, ls_var(arena, "theirs", running->type));
    ls_list_push(arena, &combiner->reducer.identities, identity_of(arena, update));
  }
  combiner->reducer.results = ls_rewrite_exprs(&self.base, updates);
  return updates.len > 0 && !self.failed;
}
