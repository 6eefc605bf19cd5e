#include "ir/core/combiner.h"

#include "ir/core/rewrite.h"

static const char operand_name[] = "combiner operand";

const LsExpr *ls_combiner_operand(LsArena *arena, LsType type, int position) {
  return ls_call(arena, type, operand_name, LS_LIST_OF(LsExprs, ls_int(arena, LS_INT32, position)));
}

const LsExpr *ls_combiner_new(LsArena *arena, const char *text, LsExprs results,
                              LsExprs identities) {
  LsExprs args = LS_LIST_OF(LsExprs, ls_expr_new(arena, LS_EXPR_LIST, LS_HANDLE, results),
                            ls_expr_new(arena, LS_EXPR_LIST, LS_HANDLE, identities));
  return ls_expr_with_args(arena, ls_opaque_expr(arena, LS_HANDLE, text), args);
}

LsExprs ls_combiner_identities(const LsExpr *e) {
  return e && e->kind == LS_EXPR_OPAQUE && e->args.len == 2 ? e->b->args : (LsExprs){0};
}

typedef struct {
  LsRewriter base;
  LsExprs operands;
} Application;

static const LsExpr *put_operand(LsRewriter *rewriter, const LsExpr *e) {
  LsExprs operands = ((Application *)rewriter)->operands;
  if (e->kind == LS_EXPR_CALL && e->name == operand_name && e->a->value < operands.len)
    return operands.items[e->a->value];
  return ls_rewrite_operands(rewriter, e);
}

LsExprs ls_combiner_apply(LsArena *arena, const LsExpr *combiner, LsExprs operands) {
  Application application = {{arena, .expr = put_operand}, operands};
  return ls_rewrite_exprs(&application.base, combiner->a->args);
}
