/* A barrier goes between any two accesses to shared or global memory that different threads of a
 * block may make to one element, one of them a store. Two accesses are known to be a thread's own
 * when their indices are the same and no guard picks some threads for the store alone. */
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsLowering *lowering;
  LsKnown known;
  LsExprs varying; /* variables that differ between the threads of a block; sealed */
  LsExprs guards;  /* the conditions around the statement that do; sealed */
} Context;

/* A statement with its barriers in place. */
typedef struct {
  const LsStmt *stmt;
  LsBufferUses head, tail; /* the accesses that no barrier parts from its start, and from its end */
  gboolean always_waits;
} Synced;

static LsExprs with_item(LsArena *arena, LsExprs list, const LsExpr *item) {
  ls_list_push(arena, &list, item);
  return ls_list_slice(list, 0, list.len);
}

static LsBufferUses joined(LsArena *arena, LsBufferUses a, LsBufferUses b) {
  ls_list_extend(arena, &a, b);
  return ls_list_slice(a, 0, a.len);
}

static gboolean varies(const Context *context, const LsExpr *e) {
  return ls_expr_uses_any(e, context->varying) || ls_reads_local_memory(e);
}

static gboolean has_guard_of_its_own(const LsBufferUse *write, const LsBufferUse *other) {
  LS_EACH (guard, write->conditions)
    if (write->is_write && !ls_exprs_have(other->conditions, guard))
      return TRUE;
  return FALSE;
}

static gboolean conflict(const LsBufferUse *a, const LsBufferUse *b) {
  if (a->buffer->data != b->buffer->data || (!a->is_write && !b->is_write))
    return FALSE;
  return a->buffer != b->buffer || !ls_exprs_equal(a->indices, b->indices) ||
         has_guard_of_its_own(a, b) || has_guard_of_its_own(b, a);
}

static gboolean any_conflict(LsBufferUses before, LsBufferUses after) {
  LS_EACH (a, before)
    LS_EACH (b, after)
      if (conflict(&a, &b))
        return TRUE;
  return FALSE;
}

/* The accesses of @stmt itself, as if it stood alone and did nothing else. */
static Synced own_accesses(const Context *context, const LsStmt *stmt) {
  LsArena *arena = context->known.arena;
  LsBufferUses all = ls_own_uses(arena, stmt), visible = {0};
  LS_EACH (use, all) {
    use.conditions = context->guards;
    if (context->varying.len > 0 && ls_buffer_memory(use.buffer) != LS_MEMORY_LOCAL)
      ls_list_push(arena, &visible, use);
  }
  ls_list_seal(&visible);
  return (Synced){.head = visible, .tail = visible};
}

static Synced after_barrier(LsArena *arena, Synced synced) {
  synced.stmt = ls_seq(arena, LS_LIST_OF(LsStmts, ls_barrier(arena), synced.stmt));
  synced.head = (LsBufferUses){0};
  synced.always_waits = TRUE;
  return synced;
}

static Synced then(LsArena *arena, Synced first, Synced second) {
  if (any_conflict(first.tail, second.head))
    second = after_barrier(arena, second);
  return (Synced){
      .stmt = ls_seq(arena, LS_LIST_OF(LsStmts, first.stmt, second.stmt)),
      .head = first.always_waits ? first.head : joined(arena, first.head, second.head),
      .tail = second.always_waits ? second.tail : joined(arena, first.tail, second.tail),
      .always_waits = first.always_waits || second.always_waits,
  };
}

static Synced sync_stmt(Context context, const LsStmt *stmt);

/* @header's own accesses, then @body; the statement is the body's. */
static Synced sync_body(const Context *outer, const LsStmt *header, Context inner,
                        const LsStmt *body) {
  return then(outer->known.arena, own_accesses(outer, header), sync_stmt(inner, body));
}

static Synced sync_loop(Context context, const LsStmt *loop) {
  LsArena *arena = context.known.arena;
  gboolean is_for = loop->kind == LS_STMT_LOOP;
  const LsExpr *extent = is_for ? loop->loop.range.extent : loop->value;
  gboolean is_ragged = varies(&context, extent);
  gboolean is_thread = ls_thread_kind(loop) != LS_THREAD_NONE;
  Context inner = context;
  inner.known = ls_known_inside(context.known, loop);
  if (is_for && !ls_expr_is_int(extent, 1) &&
      (ls_thread_kind(loop) >= LS_THREAD_REAL || varies(&context, loop->loop.range.min)))
    inner.varying = with_item(arena, context.varying, loop->loop.var);

  Synced synced = sync_body(&context, loop, inner, loop->body);
  if (!is_thread && !ls_expr_is_int(extent, 1) && any_conflict(synced.tail, synced.head))
    synced = after_barrier(arena, synced);
  if (is_ragged && ls_has_barrier(synced.stmt))
    ls_barrier_fail(context.lowering, loop);
  synced.always_waits &= is_for && ls_bounds(context.known, extent).min > 0;
  synced.stmt = ls_stmt_with_body(arena, loop, synced.stmt);
  return synced;
}

/* `let var = value` around @body, with the variable kept in local memory. */
static const LsStmt *spill(LsArena *arena, const LsVar *var, const LsExpr *value,
                           const LsStmt *body) {
  LsBuffer fields = {.name = var->name, .type = var->type, .scope = "local"};
  fields.shape = LS_LIST_OF(LsExprs, ls_int(arena, LS_INT32, 1));
  const LsBuffer *cell = ls_buffer_new(arena, fields);
  LsExprs zero = LS_LIST_OF(LsExprs, ls_int(arena, LS_INT32, 0));
  body = ls_stmt_with_var(arena, body, var, ls_load(arena, cell, zero));
  const LsStmt *store = ls_store(arena, cell, zero, value);
  return ls_allocate(arena, cell, ls_seq(arena, LS_LIST_OF(LsStmts, store, body)));
}

static Context guarded(Context context, const LsExpr *condition) {
  LsExprs terms = ls_conjuncts(context.known.arena, condition);
  LS_EACH (term, terms)
    if (varies(&context, term))
      context.guards = with_item(context.known.arena, context.guards, term);
  return context;
}

static const LsStmt *split_branch(LsLowering *lowering, const LsStmt *branch) {
  LsArena *arena = lowering->arena;
  const LsExpr *condition = branch->branch.condition;
  const LsExpr *taken = ls_expr_has_load(condition) ? ls_var(arena, "taken", LS_BOOL) : condition;
  LsStmt fields = *branch;
  fields.branch.condition = taken;
  fields.branch.otherwise = NULL;
  const LsStmt *first = ls_split_at_barriers(lowering, ls_stmt_new(arena, fields));
  const LsStmt *second = branch->branch.otherwise;
  if (second)
    second = ls_split_at_barriers(lowering, ls_if(arena, ls_not(arena, taken), second, NULL));
  const LsStmt *both = ls_seq(arena, LS_LIST_OF(LsStmts, first, second));
  return taken == condition ? both : spill(arena, taken, condition, both);
}

static Synced sync_branch(Context context, const LsStmt *branch) {
  LsArena *arena = context.known.arena;
  const LsExpr *condition = branch->branch.condition;
  gboolean is_divergent = varies(&context, condition);
  Synced synced = sync_body(&context, branch, guarded(context, condition), branch->body);
  LsStmt fields = *branch;
  fields.body = synced.stmt;
  if (branch->branch.otherwise) {
    Context inner = guarded(context, ls_not(arena, condition));
    Synced other = sync_body(&context, branch, inner, branch->branch.otherwise);
    fields.branch.otherwise = other.stmt;
    synced.head = joined(arena, synced.head, other.head);
    synced.tail = joined(arena, synced.tail, other.tail);
  }
  synced.stmt = ls_stmt_new(arena, fields);
  synced.always_waits &= is_divergent && !branch->branch.otherwise;
  if (is_divergent && ls_has_barrier(synced.stmt))
    synced.stmt = split_branch(context.lowering, synced.stmt);
  return synced;
}

/* A variable cannot outlive the split of what is around it, so none may span a barrier. */
static Synced sync_let(Context context, const LsStmt *let) {
  LsArena *arena = context.known.arena;
  const LsExpr *value = let->let.value;
  if (!ls_expr_has_load(value) && value->depth <= LS_MAX_INLINED_DEPTH && ls_has_barrier(let->body))
    return sync_stmt(context, ls_stmt_with_var(arena, let->body, let->let.var, value));

  Context inner = context;
  if (varies(&context, value))
    inner.varying = with_item(arena, context.varying, let->let.var);
  Synced synced = sync_body(&context, let, inner, let->body);
  synced.stmt = ls_has_barrier(synced.stmt) ? spill(arena, let->let.var, value, synced.stmt)
                                            : ls_stmt_with_body(arena, let, synced.stmt);
  return synced;
}

static Synced sync_stmt(Context context, const LsStmt *stmt) {
  LsArena *arena = context.known.arena;
  if (stmt->kind == LS_STMT_LOOP || stmt->kind == LS_STMT_WHILE)
    return sync_loop(context, stmt);
  if (stmt->kind == LS_STMT_IF)
    return sync_branch(context, stmt);
  if (stmt->kind == LS_STMT_LET)
    return sync_let(context, stmt);

  Synced synced = {0};
  if (stmt->kind == LS_STMT_SEQ) {
    LS_EACH (member, stmt->stmts)
      synced = then(arena, synced, sync_stmt(context, member));
  } else if (stmt->body) {
    synced = sync_stmt(context, stmt->body);
    synced.stmt = ls_stmt_with_body(arena, stmt, synced.stmt);
  } else {
    synced = own_accesses(&context, stmt);
    synced.stmt = stmt;
    synced.always_waits = ls_is_barrier(stmt);
  }
  return synced;
}

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
} KernelFinder;

static const LsStmt *sync_kernels(LsRewriter *rewriter, const LsStmt *stmt) {
  LsLowering *lowering = ((KernelFinder *)rewriter)->lowering;
  if (!ls_is_launch(stmt))
    return ls_rewrite_children(rewriter, stmt);
  const LsStmt *kernel =
      sync_stmt((Context){.lowering = lowering, .known = lowering->known}, stmt).stmt;
  return ls_has_barrier(kernel) ? kernel : stmt;
}

const LsStmt *ls_lower_barriers(LsLowering *lowering, const LsStmt *root) {
  KernelFinder self = {{.arena = lowering->arena, .stmt = sync_kernels}, lowering};
  return ls_rewrite_stmt(&self.base, root);
}
