/* Each outermost thread loop becomes a kernel: a nest of launch loops, one for each axis that is
 * bound anywhere inside it, around the code that every thread runs.
 *
 * A loop that is shorter than its axis gets a guard. A store that all threads of an axis would make
 * to one element is left to the first of them. A temporary in global memory that one kernel alone
 * uses moves to local memory, or to shared memory if it passes values between threads. */
#include "ir/arith/simplify.h"
#include "ir/codegen/lower/threads.h"
#include "ir/codegen/lower/uses.h"
#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"
#include "ir/text/print.h"

typedef struct {
  LsRewriter base;
  LsLowering *lowering;
  LsStmts around; /* the loops around the statement; sealed */
} Walker;

static Walker inside(const Walker *self, const LsStmt *stmt) {
  Walker inner = *self;
  if (stmt->kind == LS_STMT_LOOP) {
    ls_list_push(self->base.arena, &inner.around, stmt);
    ls_list_seal(&inner.around);
  }
  return inner;
}

/* Temporaries */

static gboolean has_launch(LsStmts loops) {
  LS_EACH (loop, loops)
    if (ls_is_launch(loop))
      return TRUE;
  return FALSE;
}

/* Whether the threads that store an element are not just those that load it. */
static gboolean crosses_threads(LsBufferUses uses) {
  int common = ls_common_loops(uses).len;
  LS_EACH (use, uses)
    for (int i = common; use.is_write && i < use.loops.len; i++)
      if (ls_thread_kind(use.loops.items[i]) == LS_THREAD_REAL)
        return TRUE;
  return FALSE;
}

static const LsStmt *move_on_chip(const Walker *self, const LsStmt *allocation) {
  LsArena *arena = self->base.arena;
  const LsBuffer *buffer = allocation->buffer;
  LsBufferUses uses = ls_uses(arena, allocation->body, buffer);
  if (ls_buffer_memory(buffer) != LS_MEMORY_GLOBAL || uses.len == 0 ||
      ls_buffer_escapes(allocation->body, buffer))
    return allocation;
  LsStmts common = ls_common_loops(uses);
  if (!has_launch(self->around) && (common.len == 0 || !ls_is_launch(common.items[0])))
    return allocation;

  LsBuffer fields = *buffer;
  fields.scope = crosses_threads(uses) ? "shared" : "local";
  LsExprs indices = ls_index_vars(arena, buffer);
  allocation = ls_remap_buffer(arena, allocation, buffer, ls_buffer_new(arena, fields),
                               (LsIndexMap){.vars = indices, .results = indices});
  /* It was allocated anew for each of the threads around it. */
  LS_EACH (loop, self->around)
    if (ls_shares_buffer(loop, allocation->buffer))
      allocation = ls_widen_allocation(arena, allocation, &loop->loop);
  return allocation;
}

static const LsStmt *move_temporaries(LsRewriter *rewriter, const LsStmt *stmt) {
  Walker inner = inside((Walker *)rewriter, stmt);
  stmt = ls_rewrite_children(&inner.base, stmt);
  return stmt->kind == LS_STMT_ALLOCATE ? move_on_chip(&inner, stmt) : stmt;
}

/* One kernel */

typedef struct {
  Walker walker;
  const LsStmt *const *launches; /* by axis; NULL where none is bound */
  LsExprs deciders;              /* what chooses whether and where a store happens; sealed */
} Lifter;

static gboolean tells_threads_apart(const Lifter *self, LsExprs exprs, const LsStmt *launch) {
  gboolean is_bound = ls_find_same_threads(self->walker.around, launch) != NULL;
  LS_EACH (e, exprs)
    if (ls_expr_uses(e, launch->loop.var) || (is_bound && ls_reads_local_memory(e)))
      return TRUE;
  return FALSE;
}

static const LsStmt *guard_store(const Lifter *self, const LsStmt *store) {
  LsArena *arena = self->walker.base.arena;
  LsMemory memory = ls_buffer_memory(store->store.buffer);
  const LsExpr *is_first = NULL;
  for (int axis = 0; axis < LS_N_LAUNCH_AXES; axis++) {
    const LsStmt *launch = self->launches[axis];
    if (!launch || (memory != LS_MEMORY_GLOBAL && !ls_shares_buffer(launch, store->store.buffer)) ||
        tells_threads_apart(self, store->store.indices, launch) ||
        tells_threads_apart(self, self->deciders, launch))
      continue;
    is_first = ls_and(arena, is_first, ls_binary_int(arena, LS_EXPR_EQ, launch->loop.var, 0));
  }
  if (!is_first)
    return store;
  return ls_lowering_link(self->walker.lowering, store->id, ls_if(arena, is_first, store, NULL));
}

/* The body of @loop for the threads of @source, which is a launch or a loop around it. */
static const LsStmt *merge_loop(Lifter *inner, const LsStmt *loop, const LsStmt *source) {
  LsArena *arena = inner->walker.base.arena;
  const LsExpr *thread = ls_sub(arena, source->loop.var, source->loop.range.min);
  const LsStmt *body = ls_stmt_with_var(arena, loop->body, loop->loop.var,
                                        ls_add(arena, loop->loop.range.min, thread));
  body = ls_rewrite_stmt(&inner->walker.base, body);
  body = ls_if(arena, ls_lt(arena, thread, loop->loop.range.extent), body, NULL);
  ls_lowering_link(inner->walker.lowering, loop->id, body);
  if (loop->id != source->id)
    ls_lowering_link(inner->walker.lowering, loop->id, source);
  if (!ls_annotations_get(loop->loop.annotations, LS_AUTO_UNROLL))
    return body;
  LsLoop holder = {.var = ls_var(arena, "once", LS_INT32),
                   .range = ls_range_to(arena, ls_int(arena, LS_INT32, 1)),
                   .annotations = loop->loop.annotations};
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_LOOP, .loop = holder, .body = body});
}

static void add_deciders(LsArena *arena, LsExprs *deciders, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_IF)
    ls_list_push(arena, deciders, stmt->branch.condition);
  else if (stmt->kind == LS_STMT_LET && !ls_type_is_float(stmt->let.var->type))
    ls_list_push(arena, deciders, stmt->let.value);
  else if (stmt->kind == LS_STMT_WHILE)
    ls_list_push(arena, deciders, stmt->value);
  else if (stmt->kind == LS_STMT_LOOP)
    ls_list_push(arena, deciders, ls_range_end(arena, stmt->loop.range));
  ls_list_seal(deciders);
}

static const LsStmt *lift(LsRewriter *rewriter, const LsStmt *stmt) {
  const Lifter *self = (Lifter *)rewriter;
  LsLowering *lowering = self->walker.lowering;
  if (stmt->kind == LS_STMT_STORE)
    return guard_store(self, stmt);
  Lifter inner = *self;
  inner.walker = inside(&self->walker, stmt);
  add_deciders(rewriter->arena, &inner.deciders, stmt);

  const LsStmt *outer = ls_find_same_threads(self->walker.around, stmt);
  if (outer && !ls_prove_le(lowering->known, stmt->loop.range.extent, outer->loop.range.extent))
    return ls_lowering_fail(
        lowering, "codegen/thread-extent", stmt,
        "`%s` needs %s threads of %s, but stands in `%s`, which has %s", stmt->loop.var->name,
        ls_print_expr(rewriter->arena, stmt->loop.range.extent), stmt->loop.thread,
        outer->loop.var->name, ls_print_expr(rewriter->arena, outer->loop.range.extent));
  if (ls_is_launch(stmt))
    return merge_loop(&inner, stmt, self->launches[ls_launch_axis(stmt)]);
  return outer ? merge_loop(&inner, stmt, outer) : ls_rewrite_children(&inner.walker.base, stmt);
}

/* The extent that the launch must have for @loop, from nothing that the kernel computes. */
static const LsExpr *launch_extent(LsLowering *lowering, const LsStmt *kernel, const LsStmt *loop) {
  LsArena *arena = lowering->arena;
  LsStmts path = ls_stmt_path(arena, kernel, loop->id);
  LsBufferUse use = {.indices = LS_LIST_OF(LsExprs, loop->loop.range.extent)};
  LS_EACH (stmt, path) {
    if (stmt->kind == LS_STMT_LOOP && stmt != loop)
      ls_list_push(arena, &use.loops, stmt);
    else if (stmt->kind == LS_STMT_LET)
      ls_list_push(arena, &use.lets, stmt->let.var);
  }
  const LsExpr *most = ls_use_interval(lowering->known, &use, 0, use.loops).max;
  if (most)
    return most;
  ls_lowering_fail(lowering, "codegen/thread-extent", loop,
                   "the length of `%s` is not known when its kernel is launched",
                   loop->loop.var->name);
  return loop->loop.range.extent;
}

/* The launch takes the name and id of the first loop that is bound to it. */
static const LsStmt *find_launch(LsLowering *lowering, const LsStmt *kernel, int axis) {
  LsArena *arena = lowering->arena;
  LsStmts loops = ls_stmt_collect(arena, kernel, LS_STMT_LOOP);
  const LsStmt *first = NULL;
  const LsExpr *extent = NULL;
  LS_EACH (loop, loops) {
    if (ls_launch_axis(loop) != axis)
      continue;
    const LsExpr *needed = launch_extent(lowering, kernel, loop);
    extent = first ? ls_simplify(lowering->known, ls_max(arena, extent, needed)) : needed;
    first = first ? first : loop;
  }
  if (!first)
    return NULL;
  LsStmt fields = *first;
  fields.loop.var = ls_var(arena, first->loop.var->name, first->loop.var->type);
  fields.loop.range = ls_range_to(arena, ls_cast(arena, fields.loop.var->type, extent));
  fields.loop.annotations = (LsAnnotations){0};
  return ls_stmt_new(arena, fields);
}

static const LsStmt *one_block(LsArena *arena, const LsStmt *body) {
  LsLoop loop = {.var = ls_var(arena, "block", LS_INT32),
                 .range = ls_range_to(arena, ls_int(arena, LS_INT32, 1)),
                 .kind = LS_LOOP_THREAD,
                 .thread = "blockIdx.x"};
  return ls_stmt_new(arena, (LsStmt){.kind = LS_STMT_LOOP, .loop = loop, .body = body});
}

static const LsStmt *form_kernel(LsLowering *lowering, const LsStmt *stmt) {
  LsArena *arena = lowering->arena;
  const LsStmt *launches[LS_N_LAUNCH_AXES];
  for (int axis = 0; axis < LS_N_LAUNCH_AXES; axis++)
    launches[axis] = find_launch(lowering, stmt, axis);
  Lifter lifter = {{{.arena = arena, .stmt = lift}, lowering, {0}}, launches, {0}};
  const LsStmt *kernel = ls_rewrite_stmt(&lifter.walker.base, stmt);
  for (int axis = LS_N_LAUNCH_AXES - 1; axis >= 0; axis--)
    if (launches[axis])
      kernel = ls_stmt_with_body(arena, launches[axis], kernel);
  return ls_is_launch(kernel) ? kernel : one_block(arena, kernel);
}

/* The host */

static const LsStmt *form_lone_kernel(LsLowering *lowering, const LsStmt *stmt) {
  LsStmts stores = ls_stmt_collect(lowering->arena, stmt, LS_STMT_STORE);
  if (stores.len > 0 && lowering->target == LS_TARGET_CUDA)
    ls_lowering_warn(lowering, "codegen/unbound", stores.items[0],
                     "no loop around `%s` is bound to threads, so a single thread computes it",
                     stores.items[0]->store.buffer->name);
  return form_kernel(lowering, stmt);
}

static const LsStmt *form_kernels(LsRewriter *rewriter, const LsStmt *stmt) {
  LsLowering *lowering = ((Walker *)rewriter)->lowering;
  if (stmt->kind == LS_STMT_ASSERT && !ls_expr_has_load(stmt->assertion.condition))
    return stmt;
  if (!ls_has_threads(stmt))
    return form_lone_kernel(lowering, stmt);
  /* The host cannot read the device's memory. */
  if (ls_thread_kind(stmt) != LS_THREAD_NONE || ls_own_uses(rewriter->arena, stmt).len > 0)
    return form_kernel(lowering, stmt);
  return ls_rewrite_children(rewriter, stmt);
}

const LsStmt *ls_lower_kernels(LsLowering *lowering, const LsStmt *root) {
  if (!ls_has_threads(lowering->source->root))
    return ls_lowering_fail(lowering, "codegen/no-threads", root,
                            "no loop of `%s` is bound to threads, so it makes no CUDA kernel",
                            lowering->source->name);
  if (!ls_has_threads(root))
    return root;
  Walker walker = {{.arena = lowering->arena, .stmt = move_temporaries}, lowering, {0}};
  root = ls_rewrite_stmt(&walker.base, root);
  walker.base.stmt = form_kernels;
  return ls_tidy(lowering->known, ls_rewrite_stmt(&walker.base, root));
}
