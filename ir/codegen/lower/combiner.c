#include "ir/codegen/lower/combiner.h"

#include "ir/core/fold.h"
#include "ir/core/reducer.h"
#include "ir/core/rewrite.h"
#include "ir/core/substitute.h"

typedef struct {
  LsRewriter base;
  LsCombiner *combiner;
  LsExprs incoming; /* for each result, the value that it takes in */
  gboolean failed;
} Matcher;

static gboolean is_bitwise(const LsExpr *e, const char *name) {
  return ls_expr_is_call(e, name) && e->args.len == 2;
}

static gboolean can_reduce(const LsExpr *e) {
  return e->kind == LS_EXPR_ADD || e->kind == LS_EXPR_MUL || e->kind == LS_EXPR_MIN ||
         e->kind == LS_EXPR_MAX || e->kind == LS_EXPR_AND || e->kind == LS_EXPR_OR ||
         is_bitwise(e, "bitwise_and") || is_bitwise(e, "bitwise_or") ||
         is_bitwise(e, "bitwise_xor");
}

/* The operand of @update that is not @running; NULL if @update is no reduction. */
static const LsExpr *incoming_value(const LsExpr *update, const LsExpr *running) {
  gboolean chooses = update->kind == LS_EXPR_SELECT || update->kind == LS_EXPR_IF_THEN_ELSE;
  if (!chooses && !can_reduce(update))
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
  int running = ls_exprs_find(self->combiner->targets, e),
      incoming = ls_exprs_find(self->incoming, e);
  if (running >= 0)
    return self->combiner->reducer.lhs.items[running];
  if (incoming >= 0)
    return self->combiner->reducer.rhs.items[incoming];
  self->failed |= e->kind == LS_EXPR_VAR || e->kind == LS_EXPR_LOAD;
  return ls_rewrite_operands(rewriter, e);
}

gboolean ls_find_combiner(LsArena *arena, const LsStmt *block, LsCombiner *combiner) {
  *combiner = (LsCombiner){0};
  LsExprs updates = {0};
  if (!ls_read_stores(arena, block->body, &combiner->targets, &updates))
    return FALSE;

  Matcher self = {.base = {.arena = arena, .expr = generalize}, .combiner = combiner};
  for (int i = 0; i < updates.len; i++) {
    const LsExpr *running = combiner->targets.items[i], *update = updates.items[i];
    const LsExpr *incoming = incoming_value(update, running);
    if (!incoming)
      return FALSE;
    ls_list_push(arena, &self.incoming, incoming);
    ls_list_push(arena, &combiner->reducer.lhs, ls_var(arena, "mine", running->type));
    ls_list_push(arena, &combiner->reducer.rhs, ls_var(arena, "theirs", running->type));
    ls_list_push(arena, &combiner->reducer.identities, identity_of(arena, update));
  }
  combiner->reducer.results = ls_rewrite_exprs(&self.base, updates);
  return !self.failed;
}
