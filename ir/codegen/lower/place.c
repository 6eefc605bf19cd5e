/* Each allocation sinks into the deepest loop that holds all its uses and whose iterations hand no
 * values to each other through it. That is so of a loop whose iterations run at once, and of a
 * loop in which each read falls within what an earlier store of the same iteration wrote.
 *
 * In a kernel, a shared buffer stands inside the thread loops and is still one for the block. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/pass.h"
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

typedef struct {
  LsRewriter base;
  LsKnown known;
} Placer;

/* The loops that run while the first @depth loops of @use stand still. */
static LsStmts running_loops(LsArena *arena, const LsBufferUse *use, int depth) {
  LsStmts running = {0};
  for (int i = 0; i < use->loops.len; i++)
    if (i >= depth || ls_shares_buffer(use->loops.items[i], use->buffer))
      ls_list_push(arena, &running, use->loops.items[i]);
  return running;
}

static LsExprs still_vars(LsArena *arena, const LsBufferUse *use, int depth) {
  LsExprs vars = {0};
  for (int i = 0; i < depth; i++)
    if (!ls_shares_buffer(use->loops.items[i], use->buffer))
      ls_list_push(arena, &vars, use->loops.items[i]->loop.var);
  return vars;
}

/* Whether the guards of @write let it happen in every iteration at @depth in which @read does.
 * An inequality over running loops is taken for what a split adds, the edge of the buffer. */
static gboolean guards_pass(LsKnown known, const LsBufferUse *write, const LsBufferUse *read,
                            int depth) {
  LsArena *arena = known.arena;
  LsExprs still = still_vars(arena, write, depth);
  LsExprs running = ls_domain_of_loops(arena, running_loops(arena, write, depth)).vars;
  LS_EACH (condition, read->conditions)
    known = ls_known_that(known, condition);
  LS_EACH (condition, write->conditions) {
    if (ls_expr_has_load(condition))
      return FALSE;
    gboolean is_edge = condition->kind >= LS_EXPR_LT && condition->kind <= LS_EXPR_GE;
    gboolean passes_once =
        ls_expr_uses_any(condition, running) && (is_edge || !ls_expr_uses_any(condition, still));
    if (!passes_once && !ls_exprs_have(read->conditions, condition) && !ls_prove(known, condition))
      return FALSE;
  }
  return TRUE;
}

static gboolean covers_axis(LsKnown known, LsInterval written, LsInterval read,
                            const LsExpr *extent) {
  if (!written.min || !written.max)
    return FALSE;
  LsArena *arena = known.arena;
  gboolean from_start = (read.min && ls_prove_le(known, written.min, read.min)) ||
                        ls_prove_le(known, written.min, ls_int(arena, extent->type, 0));
  return from_start && ((read.max && ls_prove_le(known, read.max, written.max)) ||
                        ls_prove_le(known, ls_offset(arena, extent, -1), written.max));
}

static gboolean covers_at(LsKnown known, const LsBufferUse *write, const LsBufferUse *read,
                          int depth) {
  LsArena *arena = known.arena;
  for (int i = 0; i < depth; i++)
    known = ls_known_inside(known, write->loops.items[i]);
  if (!guards_pass(known, write, read, depth))
    return FALSE;
  for (int axis = 0; axis < write->indices.len; axis++) {
    LsInterval written = ls_use_interval(known, write, axis, running_loops(arena, write, depth));
    LsInterval wanted = ls_use_interval(known, read, axis, running_loops(arena, read, depth));
    if (!covers_axis(known, written, wanted, write->buffer->shape.items[axis]))
      return FALSE;
  }
  return TRUE;
}

/* A store and a load in one loop take turns, so they are compared one iteration of it at a time.
 * The exception is an init, which serves the iterations after its own too. */
static gboolean covers(LsKnown known, const LsBufferUse *write, const LsBufferUse *read,
                       int depth) {
  int common = ls_common_loops(LS_LIST_OF(LsBufferUses, *write, *read)).len;
  if (covers_at(known, write, read, common))
    return TRUE;
  gboolean is_init = FALSE;
  LS_EACH (condition, write->conditions)
    is_init |= !ls_exprs_have(read->conditions, condition);
  return is_init && common > depth && covers_at(known, write, read, depth);
}

static gboolean is_self_contained(LsKnown known, LsBufferUses uses, int depth) {
  for (int r = 0; r < uses.len; r++) {
    gboolean is_covered = uses.items[r].is_write;
    for (int w = 0; w < r && !is_covered; w++)
      is_covered = uses.items[w].is_write && covers(known, &uses.items[w], &uses.items[r], depth);
    if (!is_covered)
      return FALSE;
  }
  return TRUE;
}

static gboolean runs_at_once(const LsStmt *loop) {
  return loop->loop.kind == LS_LOOP_PARALLEL || loop->loop.kind == LS_LOOP_THREAD;
}

/* How many of the loops around @uses the allocation goes inside. */
static int find_depth(LsKnown known, LsBufferUses uses, LsStmts loops) {
  gboolean is_global = ls_buffer_memory(uses.items[0].buffer) == LS_MEMORY_GLOBAL;
  int found = 0;
  for (int depth = 1; depth <= loops.len; depth++) {
    const LsStmt *loop = loops.items[depth - 1];
    if (ls_is_launch(loop) && is_global)
      break;
    if (ls_is_launch(loop) || (found == depth - 1 && runs_at_once(loop)) ||
        is_self_contained(known, uses, depth))
      found = depth;
  }
  return found;
}

static const LsStmt *move_into(LsArena *arena, const LsStmt *allocation, const LsStmt *loop) {
  const LsStmt *inside = ls_stmt_with_body(arena, allocation, loop->body);
  return ls_stmt_replace(arena, allocation->body, loop->id, ls_stmt_with_body(arena, loop, inside));
}

/* Nothing is known of how a buffer is used through its address, but shared or local memory must
 * still go into the one kernel that mentions it. */
static const LsStmt *sink_into_kernel(LsArena *arena, const LsStmt *allocation) {
  const LsBuffer *buffer = allocation->buffer;
  LsStmts loops = ls_stmt_collect(arena, allocation->body, LS_STMT_LOOP), homes = {0};
  LS_EACH (loop, loops)
    if (ls_is_launch(loop) && !ls_is_launch(loop->body) &&
        (ls_uses(arena, loop, buffer).len > 0 || ls_buffer_escapes(loop, buffer)))
      ls_list_push(arena, &homes, loop);
  if (homes.len != 1 || ls_buffer_memory(buffer) == LS_MEMORY_GLOBAL)
    return allocation;
  return move_into(arena, allocation, homes.items[0]);
}

static const LsStmt *sink(Placer *self, const LsStmt *allocation) {
  LsArena *arena = self->base.arena;
  const LsStmt *body = allocation->body;
  LsBufferUses uses = ls_uses(arena, body, allocation->buffer);
  if (ls_buffer_escapes(body, allocation->buffer))
    return sink_into_kernel(arena, allocation);
  if (uses.len == 0)
    return body;

  LsStmts loops = ls_common_loops(uses);
  int depth = find_depth(self->known, uses, loops);
  return depth == 0 ? allocation : move_into(arena, allocation, loops.items[depth - 1]);
}

static const LsStmt *place(LsRewriter *rewriter, const LsStmt *stmt) {
  Placer inner = *(Placer *)rewriter;
  inner.known = ls_known_inside(inner.known, stmt);
  stmt = ls_rewrite_children(&inner.base, stmt);
  return stmt->kind == LS_STMT_ALLOCATE ? sink(&inner, stmt) : stmt;
}

/* Shared and local memory last for one kernel, so only global memory can stay outside of one. */
static gboolean check_outside_kernels(const LsStmt *stmt, void *data) {
  if (stmt->kind == LS_STMT_ALLOCATE && ls_buffer_memory(stmt->buffer) != LS_MEMORY_GLOBAL)
    ls_lowering_fail(data, "codegen/scope", stmt,
                     "`%s` is in %s memory, which lasts for one kernel, but several kernels use it",
                     stmt->buffer->name, stmt->buffer->scope);
  return !ls_is_launch(stmt);
}

const LsStmt *ls_lower_place(LsLowering *lowering, const LsStmt *root) {
  Placer self = {{.arena = lowering->arena, .stmt = place}, lowering->known};
  root = ls_rewrite_stmt(&self.base, root);
  if (lowering->as_kernels)
    ls_stmt_walk(root, check_outside_kernels, lowering);
  return root;
}
