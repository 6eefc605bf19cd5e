/* A vectorised loop is cut into vectors that the target has, the widest first: 22 floats on a
 * machine with 8 lanes make two vectors of 8, one of 4 and one of 2. A guard on the lanes, as a
 * ragged split leaves, is tested once for the vector, with a scalar loop for the edge.
 * A loop that cannot be vectorised is run as it stands. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/uses.h"
#include "ir/codegen/lower/widen.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

/* So few vectors are worth unrolling: an accumulator made of them can then live in registers. */
#define MAX_UNROLLED_VECTORS 8

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsKnown known;
} Vectorizer;

/* Takes out of the branches of a body the terms that can be tested for all lanes beforehand. */
typedef struct {
  LsRewriter base;
  const LsVar *lane;
  int lanes;
  LsExprs inner_vars;
  const LsExpr *all_lanes_pass;
} GuardLifter;

static gboolean is_monotone(const GuardLifter *self, const LsExpr *term) {
  return term->kind >= LS_EXPR_LT && term->kind <= LS_EXPR_GE && ls_expr_uses(term, self->lane) &&
         !ls_expr_has_load(term) && !ls_expr_uses_any(term, self->inner_vars) &&
         ls_linear_stride(self->base.arena, term->a, self->lane) &&
         ls_linear_stride(self->base.arena, term->b, self->lane);
}

static const LsExpr *lift_terms(GuardLifter *self, const LsExpr *condition) {
  LsArena *arena = self->base.arena;
  const LsExpr *rest = ls_bool(arena, TRUE);
  LsExprs terms = ls_conjuncts(arena, condition);
  LS_EACH (term, terms) {
    if (!is_monotone(self, term)) {
      rest = ls_and(arena, rest, term);
      continue;
    }
    for (int end = 0; end < self->lanes; end += self->lanes - 1) {
      const LsExpr *at_end =
          ls_expr_with_var(arena, term, self->lane, ls_int(arena, LS_INT32, end));
      self->all_lanes_pass = ls_and(arena, self->all_lanes_pass, at_end);
    }
  }
  return rest;
}

static const LsExpr *lift_from_expr(LsRewriter *rewriter, const LsExpr *e) {
  e = ls_rewrite_operands(rewriter, e);
  if (e->kind != LS_EXPR_IF_THEN_ELSE)
    return e;
  const LsExpr *rest = lift_terms((GuardLifter *)rewriter, e->a);
  return ls_choose(rewriter->arena, e->kind, rest, e->b, e->args.items[2]);
}

static const LsStmt *lift_from_stmt(LsRewriter *rewriter, const LsStmt *stmt) {
  GuardLifter *self = (GuardLifter *)rewriter;
  if (stmt->kind == LS_STMT_LOOP || stmt->kind == LS_STMT_LET)
    ls_list_push(rewriter->arena, &self->inner_vars,
                 stmt->kind == LS_STMT_LOOP ? stmt->loop.var : stmt->let.var);
  LsStmt fields = *ls_rewrite_children(rewriter, stmt);
  if (fields.kind == LS_STMT_IF)
    fields.branch.condition = lift_terms(self, fields.branch.condition);
  return ls_stmt_new(rewriter->arena, fields);
}

static gboolean is_aligned_run(LsKnown known, const LsExpr *index) {
  LsArena *arena = known.arena;
  if (index->kind != LS_EXPR_RAMP || !ls_expr_is_int(index->b, 1))
    return FALSE;
  const LsExpr *misalignment = ls_binary_int(arena, LS_EXPR_FLOORMOD, index->a, index->type.lanes);
  return ls_expr_is_int(ls_simplify(known, misalignment), 0);
}

/* A GPU has no vector arithmetic to speak of, but gains from wide aligned copies. */
static gboolean suits_gpu(LsKnown known, const LsStmt *stmt) {
  while (stmt->kind == LS_STMT_IF && !stmt->branch.otherwise)
    stmt = stmt->body;
  return stmt->kind == LS_STMT_STORE && stmt->store.value->kind == LS_EXPR_LOAD &&
         is_aligned_run(known, stmt->store.indices.items[0]) &&
         is_aligned_run(known, stmt->store.value->a);
}

static const LsStmt *unwidened(const Vectorizer *self, const LsStmt *loop) {
  gboolean on_gpu = self->lowering->target == LS_TARGET_CUDA;
  return ls_loop_with_kind(self->base.arena, loop, on_gpu ? LS_LOOP_UNROLLED : LS_LOOP_SERIAL);
}

/* The iterations of @loop from @first on, @lanes of them, as a loop of their own. */
static const LsStmt *take_lanes(LsArena *arena, const LsStmt *loop, const LsExpr *first,
                                int lanes) {
  const LsVar *lane = ls_var(arena, "lane", loop->loop.var->type);
  const LsStmt *body =
      ls_stmt_with_var(arena, loop->body, loop->loop.var, ls_add(arena, first, lane));
  return ls_serial_loop(arena, lane, ls_range_to(arena, ls_int(arena, lane->type, lanes)), body);
}

/* NULL if those iterations make no vector. */
static const LsStmt *one_vector(const Vectorizer *self, LsKnown known, const LsStmt *loop,
                                const LsExpr *first, int lanes) {
  LsArena *arena = known.arena;
  const LsStmt *scalar = ls_tidy(known, take_lanes(arena, loop, first, lanes));
  if (!scalar || lanes == 1)
    return ls_seq(arena, LS_LIST_OF(LsStmts, scalar));

  GuardLifter lifter = {.base = {.arena = arena, .expr = lift_from_expr, .stmt = lift_from_stmt},
                        .lane = scalar->loop.var,
                        .lanes = lanes};
  const LsStmt *unguarded =
      ls_tidy(ls_known_inside(known, scalar), ls_rewrite_stmt(&lifter.base, scalar->body));
  const LsStmt *vector = unguarded ? ls_widen(known, unguarded, lifter.lane, lanes) : NULL;
  if (!vector || (self->lowering->target == LS_TARGET_CUDA && !suits_gpu(known, vector)))
    return NULL;
  if (!lifter.all_lanes_pass)
    return vector;

  const LsExpr *condition = ls_simplify(known, lifter.all_lanes_pass);
  const LsStmt *edge = ls_lowering_copy(self->lowering, unwidened(self, scalar));
  if (condition->kind == LS_EXPR_INT)
    return condition->value ? vector : edge;
  return ls_lowering_link(self->lowering, loop->id, ls_if(arena, condition, vector, edge));
}

static const LsStmt *several_vectors(const Vectorizer *self, const LsStmt *loop,
                                     const LsExpr *first, int lanes, gint64 count) {
  LsArena *arena = self->base.arena;
  if (count == 1)
    return one_vector(self, self->known, loop, first, lanes);
  LsStmt fields = *loop;
  const LsVar *var = ls_var(arena, loop->loop.var->name, loop->loop.var->type);
  fields.loop.var = var;
  fields.loop.range = ls_range_to(arena, ls_int(arena, var->type, count));
  fields.loop.kind = count <= MAX_UNROLLED_VECTORS ? LS_LOOP_UNROLLED : LS_LOOP_SERIAL;
  first = ls_add(arena, first, ls_binary_int(arena, LS_EXPR_MUL, var, lanes));
  fields.body = one_vector(self, ls_known_inside(self->known, &fields), loop, first, lanes);
  return fields.body ? ls_stmt_new(arena, fields) : NULL;
}

static gboolean note_value_width(const LsExpr *e, void *data) {
  int *widest = data;
  if (e->kind == LS_EXPR_LOAD || ls_type_is_float(e->type))
    *widest = MAX(*widest, ls_type_bytes(e->type));
  /* Narrower floats are computed with as float32. */
  if (ls_type_is_float(e->type) && (ls_expr_is_binary(e) || e->kind == LS_EXPR_CALL))
    *widest = MAX(*widest, ls_type_bytes(LS_FLOAT32));
  return e->kind != LS_EXPR_LOAD;
}

static int most_lanes(const LsLowering *lowering, const LsStmt *body) {
  int widest = 1;
  ls_stmt_walk_exprs(body, note_value_width, &widest);
  LsStmts stores = ls_stmt_collect(lowering->arena, body, LS_STMT_STORE);
  LS_EACH (store, stores)
    widest = MAX(widest, ls_type_bytes(store->store.value->type));
  return 1 << (g_bit_storage(MAX(1, lowering->vector_bytes / widest)) - 1);
}

static const LsStmt *vectorize_loop(const Vectorizer *self, const LsStmt *loop) {
  LsArena *arena = self->base.arena;
  LsRange range = loop->loop.range;
  if (range.extent->kind != LS_EXPR_INT)
    return ls_loop_with_kind(arena, loop, LS_LOOP_SERIAL);
  LsStmts pieces = {0};
  gint64 done = 0;
  for (int lanes = most_lanes(self->lowering, loop->body); lanes > 0; lanes /= 2) {
    gint64 count = (range.extent->value - done) / lanes;
    if (count == 0)
      continue;
    const LsStmt *copy = pieces.len == 0 ? loop : ls_lowering_copy(self->lowering, loop);
    const LsStmt *piece =
        several_vectors(self, copy, ls_offset(arena, range.min, done), lanes, count);
    if (!piece)
      return unwidened(self, loop);
    ls_list_push(arena, &pieces, piece);
    done += count * lanes;
  }
  return ls_seq(arena, pieces);
}

static const LsStmt *vectorize(LsRewriter *rewriter, const LsStmt *stmt) {
  Vectorizer inner = *(Vectorizer *)rewriter;
  inner.known = ls_known_inside(inner.known, stmt);
  stmt = ls_rewrite_children(&inner.base, stmt);
  if (!stmt || stmt->kind != LS_STMT_LOOP || stmt->loop.kind != LS_LOOP_VECTORIZED)
    return stmt;
  stmt = vectorize_loop((Vectorizer *)rewriter, stmt);
  return stmt->kind == LS_STMT_SEQ && stmt->stmts.len == 0 ? NULL : stmt;
}

const LsStmt *ls_lower_vectorize(LsLowering *lowering, const LsStmt *root) {
  Vectorizer self = {{.arena = lowering->arena, .stmt = vectorize}, lowering, lowering->known};
  return ls_rewrite_stmt(&self.base, root);
}
