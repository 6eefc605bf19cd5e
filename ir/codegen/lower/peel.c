/* A loop that chooses between whole vectors and the edge becomes a loop of each. Without the test
 * in it, the C compiler can keep an accumulator in a register. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/uses.h"
#include "ir/codegen/lower/widen.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsKnown known;
} Peeler;

static gboolean chooses_vectors(const LsStmt *loop) {
  const LsStmt *choice = loop->body;
  return loop->loop.kind == LS_LOOP_SERIAL && choice->kind == LS_STMT_IF &&
         choice->branch.otherwise && choice->body->kind == LS_STMT_STORE &&
         choice->body->store.value->type.lanes > 1;
}

/* How many iterations of @loop pass @test before all the rest fail it; NULL if that is not so. */
static const LsExpr *count_passing(LsKnown known, const LsLoop *loop, const LsExpr *test) {
  LsArena *arena = known.arena;
  if (test->kind != LS_EXPR_LT || test->a->type.kind != LS_TYPE_INT || ls_expr_has_load(test) ||
      ls_expr_has_load(loop->range.min) || ls_expr_has_load(loop->range.extent) ||
      ls_expr_uses(test->b, loop->var))
    return NULL;
  const LsExpr *stride = ls_linear_stride(arena, test->a, loop->var);
  if (!stride || stride->kind != LS_EXPR_INT || stride->value <= 0)
    return NULL;
  const LsExpr *room =
      ls_sub(arena, test->b, ls_expr_with_var(arena, test->a, loop->var, loop->range.min));
  const LsExpr *count =
      ls_max(arena, ls_ceildiv(arena, room, stride), ls_int(arena, room->type, 0));
  return ls_simplify(known,
                     ls_cast(arena, loop->var->type, ls_min(arena, count, loop->range.extent)));
}

static const LsStmt *part_of(LsArena *arena, const LsStmt *loop, LsRange range,
                             const LsStmt *body) {
  LsStmt fields = *loop;
  fields.loop.range = range;
  fields.body = body;
  return ls_stmt_new(arena, fields);
}

static const LsStmt *peel(LsRewriter *rewriter, const LsStmt *stmt) {
  const Peeler *self = (Peeler *)rewriter;
  LsArena *arena = rewriter->arena;
  Peeler inner = *self;
  inner.known = ls_known_inside(self->known, stmt);
  stmt = ls_rewrite_children(&inner.base, stmt);
  if (!stmt || stmt->kind != LS_STMT_LOOP || !chooses_vectors(stmt))
    return stmt;
  const LsStmt *choice = stmt->body;
  const LsExpr *count = count_passing(self->known, &stmt->loop, choice->branch.condition);
  if (!count)
    return stmt;
  LsRange all = stmt->loop.range;
  LsRange rest = {ls_simplify(self->known, ls_add(arena, all.min, count)),
                  ls_simplify(self->known, ls_sub(arena, all.extent, count))};
  const LsStmt *vectors = part_of(arena, stmt, (LsRange){all.min, count}, choice->body);
  const LsStmt *edge = part_of(arena, stmt, rest, choice->branch.otherwise);
  return ls_seq(arena, LS_LIST_OF(LsStmts, vectors, ls_lowering_copy(self->lowering, edge)));
}

const LsStmt *ls_lower_peel(LsLowering *lowering, const LsStmt *root) {
  Peeler self = {{.arena = lowering->arena, .stmt = peel}, lowering, lowering->known};
  return ls_rewrite_stmt(&self.base, root);
}
