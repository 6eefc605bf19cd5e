/* A kernel starts at an outermost loop that is bound to blockIdx or threadIdx. All its loops with
 * one tag are one axis of the launch, and every thread runs the whole kernel.
 *
 * The kernel is cut into phases wherever threads exchange values, which is where a compiler puts
 * barriers. The loops over threads then go around each phase, and those over blocks around them
 * all. A local buffer gets a copy for each thread, and a shared one is allocated in each block. */
#include "ir/exec/threads.h"

#include "ir/core/fold.h"
#include "ir/core/rewrite.h"
#include "ir/core/walk.h"

static const char *const tags[] = {"threadIdx.x", "threadIdx.y", "threadIdx.z",
                                   "blockIdx.x",  "blockIdx.y",  "blockIdx.z"};
enum {
  N_AXES = G_N_ELEMENTS(tags)
};

/* A set of thread axes, a bit for each. */
typedef guint Axes;

typedef struct {
  const LsBuffer *buffer;
  const LsBuffer *copies; /* what stands for it if each thread has its own; or NULL */
  Axes reduced;           /* the threads along these axes reduce into one copy */
} Memory;

typedef struct {
  LsRewriter base;
  LsPlain *plain;
  const LsStmt *launch[N_AXES]; /* a loop over each axis that is in use, without a body */
  GHashTable *var_axes;         /* the Axes that each variable's value depends on */
  LS_LIST(Memory) memories;     /* the buffers that the kernel uses */
  LsStmts pending; /* lets, branches and blocks that differ by thread, to go around each phase */
} Kernel;

int ls_thread_axis(const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_LOOP && stmt->loop.kind == LS_LOOP_THREAD)
    for (int axis = 0; axis < N_AXES; axis++)
      if (g_strcmp0(stmt->loop.thread, tags[axis]) == 0)
        return axis;
  return -1;
}

static void give_up(Kernel *kernel, const LsStmt *stmt, const char *message) {
  LsTrouble trouble = {LS_EXEC_ERROR_UNSUPPORTED, message, stmt};
  kernel->plain->trouble = ls_arena_copy(kernel->base.arena, &trouble, sizeof trouble);
}

static gboolean has_scope(const LsBuffer *buffer, const char *scope) {
  return g_str_has_prefix(buffer->scope, scope);
}

static gboolean is_used(const LsStmt *stmt, const LsBuffer *buffer) {
  LsUses uses = ls_stmt_count_uses(stmt, buffer);
  return uses.reads + uses.writes > 0;
}

/* ---- One loop for each axis ---- */

static gboolean note_launch(const LsStmt *stmt, void *data) {
  Kernel *kernel = data;
  LsArena *arena = kernel->base.arena;
  int axis = ls_thread_axis(stmt);
  if (axis < 0)
    return TRUE;
  const LsExpr *extent = stmt->loop.range.extent;
  LsStmt loop = kernel->launch[axis] ? *kernel->launch[axis] : *stmt;
  if (!kernel->launch[axis])
    loop.loop.var = ls_var(arena, stmt->loop.var->name, stmt->loop.var->type);
  else if (!ls_expr_equal(extent, loop.loop.range.extent))
    extent = ls_max(arena, extent, loop.loop.range.extent);
  loop.loop.range = ls_range_to(arena, extent);
  loop.body = NULL;
  kernel->launch[axis] = ls_stmt_new(arena, loop);
  return TRUE;
}

static gboolean check_launch(const LsStmt *stmt, void *data) {
  Kernel *kernel = data;
  LsExprs defined = {0};
  if (stmt->kind == LS_STMT_LOOP || stmt->kind == LS_STMT_LET)
    ls_list_push(kernel->base.arena, &defined,
                 stmt->kind == LS_STMT_LOOP ? stmt->loop.var : stmt->let.var);
  if (stmt->kind == LS_STMT_BLOCK)
    LS_EACH (axis, stmt->block.axes)
      ls_list_push(kernel->base.arena, &defined, axis.var);
  for (int axis = 0; axis < N_AXES; axis++)
    if (kernel->launch[axis] && ls_expr_uses_any(kernel->launch[axis]->loop.range.extent, defined))
      give_up(kernel, kernel->launch[axis], "the number of threads changes within a kernel");
  return TRUE;
}

/* A bound loop only names the thread's index. */
static const LsStmt *unbind_loops(LsRewriter *rewriter, const LsStmt *stmt) {
  LsArena *arena = rewriter->arena;
  int axis = ls_thread_axis(stmt);
  if (axis < 0)
    return ls_rewrite_children(rewriter, stmt);
  const LsLoop *launch = &((Kernel *)rewriter)->launch[axis]->loop;
  LsRange range = stmt->loop.range;
  const LsExpr *index = ls_add(arena, range.min, ls_cast(arena, stmt->loop.var->type, launch->var));
  const LsStmt *body = ls_rewrite_stmt(rewriter, stmt->body);
  const LsStmt *let =
      ls_let(arena, stmt->loop.var, index, body ? body : ls_seq(arena, (LsStmts){0}));
  if (ls_expr_equal(range.extent, launch->range.extent))
    return let;
  return ls_if(arena, ls_lt(arena, launch->var, range.extent), let, NULL);
}

/* ---- What differs from thread to thread ---- */

static Memory *memory_of(Kernel *kernel, const LsBuffer *buffer) {
  for (int i = 0; i < kernel->memories.len; i++)
    if (kernel->memories.items[i].buffer == buffer || kernel->memories.items[i].copies == buffer)
      return &kernel->memories.items[i];
  ls_list_push(kernel->base.arena, &kernel->memories, (Memory){.buffer = buffer});
  return &ls_list_last(kernel->memories);
}

typedef struct {
  Kernel *kernel;
  Axes axes;
} AxesSearch;

static gboolean note_axes(const LsExpr *e, void *data) {
  AxesSearch *search = data;
  search->axes |= GPOINTER_TO_UINT(g_hash_table_lookup(search->kernel->var_axes, e));
  return TRUE;
}

static Axes axes_of(Kernel *kernel, const LsExpr *e) {
  AxesSearch search = {kernel, 0};
  ls_expr_walk(e, note_axes, &search);
  return search.axes;
}

static Axes own_axes(Kernel *kernel, const LsStmt *stmt) {
  AxesSearch search = {kernel, 0};
  ls_stmt_walk_own_exprs(stmt, note_axes, &search);
  return search.axes;
}

static void set_axes(Kernel *kernel, const LsVar *var, Axes axes) {
  g_hash_table_insert(kernel->var_axes, (void *)var, GUINT_TO_POINTER(axes));
}

static Axes reduced_by(Kernel *kernel, const LsStmt *block) {
  Axes reduced = 0;
  if (ls_annotations_get(block->block.annotations, LS_WHOLE_REDUCTION))
    LS_EACH (axis, block->block.axes)
      reduced |= axis.kind == LS_AXIS_REDUCE ? axes_of(kernel, axis.binding) : 0;
  return reduced;
}

/* @reduced holds the axes that the blocks around @stmt reduce over. */
static void trace_axes(Kernel *kernel, const LsStmt *stmt, Axes reduced) {
  if (stmt->kind == LS_STMT_LET)
    set_axes(kernel, stmt->let.var, axes_of(kernel, stmt->let.value));
  if (stmt->kind == LS_STMT_STORE)
    memory_of(kernel, stmt->store.buffer)->reduced |= reduced;
  if (stmt->kind == LS_STMT_BLOCK) {
    LS_EACH (axis, stmt->block.axes)
      set_axes(kernel, axis.var, axes_of(kernel, axis.binding));
    reduced |= reduced_by(kernel, stmt);
  }
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    trace_axes(kernel, ls_stmt_child(stmt, i), reduced);
}

/* ---- A copy of each local buffer for each thread ---- */

static gboolean is_private_along(const Kernel *kernel, const Memory *memory, int axis) {
  return kernel->launch[axis] && !(memory->reduced >> axis & 1);
}

static void make_copies(Kernel *kernel, const LsBuffer *buffer) {
  LsArena *arena = kernel->base.arena;
  Memory *memory = memory_of(kernel, buffer);
  LsBuffer fields = *buffer;
  for (int axis = 0; axis < LS_THREAD_AXES; axis++) {
    gboolean is_private = is_private_along(kernel, memory, axis);
    ls_list_insert(arena, &fields.shape, 0,
                   is_private ? kernel->launch[axis]->loop.range.extent
                              : ls_int(arena, LS_INT32, 1));
  }
  memory->copies = ls_buffer_new(arena, fields);
  ls_list_push(arena, &kernel->plain->per_thread, memory->copies);
}

static LsExprs indices_in_copies(Kernel *kernel, const Memory *memory, LsExprs indices) {
  LsArena *arena = kernel->base.arena;
  for (int axis = 0; axis < LS_THREAD_AXES; axis++) {
    gboolean is_private = is_private_along(kernel, memory, axis);
    ls_list_insert(arena, &indices, 0,
                   is_private ? kernel->launch[axis]->loop.var : ls_int(arena, LS_INT32, 0));
  }
  return indices;
}

static const LsExpr *load_own_copy(LsRewriter *rewriter, const LsExpr *e) {
  Kernel *kernel = (Kernel *)rewriter;
  e = ls_expr_with_args(rewriter->arena, e, ls_rewrite_exprs(rewriter, e->args));
  const Memory *memory = e->kind == LS_EXPR_LOAD ? memory_of(kernel, e->buffer) : NULL;
  if (!memory || !memory->copies)
    return e;
  return ls_load(rewriter->arena, memory->copies, indices_in_copies(kernel, memory, e->args));
}

static const LsStmt *use_own_copy(LsRewriter *rewriter, const LsStmt *stmt) {
  Kernel *kernel = (Kernel *)rewriter;
  stmt = ls_rewrite_children(rewriter, stmt);
  if (!stmt || (stmt->kind != LS_STMT_STORE && stmt->kind != LS_STMT_ALLOCATE))
    return stmt;
  const Memory *memory =
      memory_of(kernel, stmt->kind == LS_STMT_STORE ? stmt->store.buffer : stmt->buffer);
  if (!memory->copies)
    return stmt;
  LsStmt fields = *stmt;
  if (stmt->kind == LS_STMT_STORE) {
    fields.store.buffer = memory->copies;
    fields.store.indices = indices_in_copies(kernel, memory, stmt->store.indices);
  } else {
    fields.buffer = memory->copies;
  }
  return ls_stmt_new(rewriter->arena, fields);
}

/* ---- Phases ---- */

/* Whether threads hand each other values through it. */
static gboolean is_exchange(const Memory *memory) {
  return memory->reduced || !(memory->copies || has_scope(memory->buffer, "global") ||
                              has_scope(memory->buffer, "local"));
}

static gboolean members_exchange(const LsStmt *seq, const Memory *memory) {
  const LsBuffer *buffer = memory->copies ? memory->copies : memory->buffer;
  int users = 0;
  LS_EACH (member, seq->stmts)
    users += is_used(member, buffer);
  return users > 1 && ls_stmt_count_uses(seq, buffer).writes > 0;
}

/* Whether a store in @loop reads another element of its own shared buffer, which some other thread
 * may have written in the iteration before, as in a tree reduction. */
static gboolean iterations_exchange(Kernel *kernel, const LsStmt *loop) {
  LsArena *arena = kernel->base.arena;
  LsStmts stores = ls_stmt_collect(arena, loop, LS_STMT_STORE);
  LS_EACH (store, stores) {
    if (!has_scope(store->store.buffer, "shared"))
      continue;
    LsExprs loads = ls_stmt_collect_exprs(arena, store, LS_EXPR_LOAD);
    LS_EACH (load, loads)
      if (load->buffer == store->store.buffer && !ls_exprs_equal(load->args, store->store.indices))
        return TRUE;
  }
  return FALSE;
}

static gboolean has_barrier(Kernel *kernel, const LsStmt *stmt) {
  if (stmt->kind == LS_STMT_EVALUATE)
    return TRUE;
  if (stmt->kind == LS_STMT_ALLOCATE && is_exchange(memory_of(kernel, stmt->buffer)))
    return TRUE;
  if (ls_stmt_is_reduction(stmt) && ls_stmt_outer_blocks(kernel->base.arena, stmt->body).len == 0)
    return FALSE;
  if (stmt->kind == LS_STMT_LOOP && !own_axes(kernel, stmt) && iterations_exchange(kernel, stmt))
    return TRUE;
  if (stmt->kind == LS_STMT_SEQ)
    LS_EACH (memory, kernel->memories)
      if (is_exchange(&memory) && members_exchange(stmt, &memory))
        return TRUE;
  for (int i = 0; i < ls_stmt_n_children(stmt); i++)
    if (has_barrier(kernel, ls_stmt_child(stmt, i)))
      return TRUE;
  return FALSE;
}

static const LsStmt *drop_unused_lets(LsRewriter *rewriter, const LsStmt *stmt) {
  stmt = ls_rewrite_children(rewriter, stmt);
  gboolean unused = stmt && stmt->kind == LS_STMT_LET && !ls_stmt_uses(stmt->body, stmt->let.var);
  return unused ? stmt->body : stmt;
}

static void note_collisions(Kernel *kernel, const LsStmt *phase, const LsStmt *loop) {
  LsArena *arena = kernel->base.arena;
  LsStmts stores = ls_stmt_collect(arena, phase, LS_STMT_STORE);
  LS_EACH (store, stores) {
    const LsBuffer *buffer = store->store.buffer;
    if ((has_scope(buffer, "global") || has_scope(buffer, "shared")) &&
        !memory_of(kernel, buffer)->reduced && ls_stmt_count_uses(store, buffer).reads > 0)
      ls_list_push(arena, &kernel->plain->collisions, (LsCollision){store, loop});
  }
}

static Axes reduced_in(Kernel *kernel, const LsStmt *phase) {
  Axes reduced = 0;
  LsStmts blocks = ls_stmt_collect(kernel->base.arena, phase, LS_STMT_BLOCK);
  LS_EACH (block, blocks)
    reduced |= reduced_by(kernel, block);
  return reduced;
}

/* Threads that all do the same are run once. Those that reduce together do not race. */
static const LsStmt *run_threads(Kernel *kernel, const LsStmt *phase) {
  LsArena *arena = kernel->base.arena;
  for (int i = kernel->pending.len - 1; i >= 0; i--)
    phase = ls_stmt_with_body(arena, kernel->pending.items[i], phase);
  phase = ls_rewrite_stmt(&(LsRewriter){.arena = arena, .stmt = drop_unused_lets}, phase);
  for (int axis = 0; phase && axis < LS_THREAD_AXES; axis++) {
    if (!kernel->launch[axis])
      continue;
    LsStmt loop = *kernel->launch[axis];
    if (reduced_in(kernel, phase) >> axis & 1)
      loop.loop.kind = LS_LOOP_SERIAL;
    loop.body = phase;
    if (ls_stmt_uses(phase, loop.loop.var))
      phase = ls_stmt_new(arena, loop);
    else if (!ls_expr_is_int(loop.loop.range.extent, 1))
      note_collisions(kernel, phase, kernel->launch[axis]);
  }
  return phase ? phase : ls_seq(arena, (LsStmts){0});
}

static const LsStmt *cut_phases(Kernel *kernel, const LsStmt *stmt);

static gboolean find_load(const LsExpr *e, void *data) {
  *(gboolean *)data |= e->kind == LS_EXPR_LOAD;
  return TRUE;
}

/* Repeats the head of @stmt in each phase of its body. */
static const LsStmt *cut_below(Kernel *kernel, const LsStmt *stmt) {
  gboolean reads_memory = FALSE;
  ls_stmt_walk_own_exprs(stmt, find_load, &reads_memory);
  if (reads_memory ||
      (stmt->kind != LS_STMT_LET && stmt->kind != LS_STMT_IF && stmt->kind != LS_STMT_BLOCK))
    give_up(kernel, stmt, "threads that take different paths exchange values");
  ls_list_push(kernel->base.arena, &kernel->pending, stmt);
  const LsStmt *phases = cut_phases(kernel, stmt->body);
  kernel->pending.len--;
  return phases;
}

/* The axes that are the same in all threads stay outside, for loops and branches to use. */
static const LsStmt *cut_block(Kernel *kernel, const LsStmt *stmt) {
  LsStmt outer = *stmt, inner = *stmt;
  outer.block.axes = inner.block.axes = (LsAxes){0};
  LS_EACH (axis, stmt->block.axes) {
    LsAxes *axes = axes_of(kernel, axis.binding) ? &inner.block.axes : &outer.block.axes;
    ls_list_push(kernel->base.arena, axes, axis);
  }
  outer.body = cut_below(kernel, ls_stmt_new(kernel->base.arena, inner));
  return ls_stmt_new(kernel->base.arena, outer);
}

static const LsStmt *cut_branch(Kernel *kernel, const LsStmt *stmt) {
  LsArena *arena = kernel->base.arena;
  const LsExpr *condition = stmt->branch.condition;
  const LsStmt *then = cut_below(kernel, ls_if(arena, condition, stmt->body, NULL));
  if (!stmt->branch.otherwise)
    return then;
  const LsStmt *otherwise = ls_if(arena, ls_not(arena, condition), stmt->branch.otherwise, NULL);
  return ls_seq(arena, LS_LIST_OF(LsStmts, then, cut_below(kernel, otherwise)));
}

static const LsStmt *cut_phases(Kernel *kernel, const LsStmt *stmt) {
  LsArena *arena = kernel->base.arena;
  if (!has_barrier(kernel, stmt))
    return run_threads(kernel, stmt);
  if (stmt->kind == LS_STMT_EVALUATE)
    return stmt;
  if (stmt->kind == LS_STMT_SEQ) {
    LsStmts phases = {0};
    LS_EACH (member, stmt->stmts)
      ls_list_push(arena, &phases, cut_phases(kernel, member));
    return ls_seq(arena, phases);
  }
  if (stmt->kind == LS_STMT_BLOCK)
    return cut_block(kernel, stmt);
  if (own_axes(kernel, stmt))
    return stmt->kind == LS_STMT_IF ? cut_branch(kernel, stmt) : cut_below(kernel, stmt);
  LsStmt fields = *stmt;
  fields.body = cut_phases(kernel, stmt->body);
  if (stmt->kind == LS_STMT_IF && stmt->branch.otherwise)
    fields.branch.otherwise = cut_phases(kernel, stmt->branch.otherwise);
  return ls_stmt_new(arena, fields);
}

/* ---- Kernels ---- */

typedef struct {
  LsRewriter base;
  LsPlain *plain;
  const LsStmt *whole;
  LsStmts allocations; /* those around the statement at hand */
  LsBuffers moved;     /* those that a kernel has taken in */
} Host;

/* Moves into @body the allocations of local and shared buffers that only this kernel uses. */
static const LsStmt *take_allocations(Host *host, const LsStmt *kernel, const LsStmt *body) {
  LsArena *arena = host->base.arena;
  LS_EACH (allocation, host->allocations) {
    const LsBuffer *buffer = allocation->buffer;
    if (!(has_scope(buffer, "local") || has_scope(buffer, "shared")) || !is_used(kernel, buffer))
      continue;
    LsUses inside = ls_stmt_count_uses(kernel, buffer);
    LsUses all = ls_stmt_count_uses(host->whole, buffer);
    if (inside.reads == all.reads && inside.writes == all.writes) {
      ls_list_push(arena, &host->moved, buffer);
      body = ls_stmt_with_body(arena, allocation, body);
    } else if (!ls_list_has(host->plain->escaping, buffer)) {
      ls_list_push(arena, &host->plain->escaping, buffer);
    }
  }
  return body;
}

static const LsStmt *order_kernel(Host *host, const LsStmt *stmt) {
  LsArena *arena = host->base.arena;
  g_autoptr(GHashTable) var_axes = g_hash_table_new(NULL, NULL);
  Kernel kernel = {
      .base = {arena, .stmt = unbind_loops}, .plain = host->plain, .var_axes = var_axes};
  ls_stmt_walk(stmt, note_launch, &kernel);
  ls_stmt_walk(stmt, check_launch, &kernel);
  for (int axis = 0; axis < LS_THREAD_AXES; axis++)
    if (kernel.launch[axis])
      set_axes(&kernel, kernel.launch[axis]->loop.var, 1 << axis);
  const LsStmt *body = take_allocations(host, stmt, ls_rewrite_stmt(&kernel.base, stmt));
  trace_axes(&kernel, body, 0);

  LsStmts allocations = ls_stmt_collect(arena, body, LS_STMT_ALLOCATE);
  LS_EACH (allocation, allocations)
    if (has_scope(allocation->buffer, "local") || has_scope(allocation->buffer, "global"))
      make_copies(&kernel, allocation->buffer);
  kernel.base = (LsRewriter){arena, .expr = load_own_copy, .stmt = use_own_copy};
  body = ls_rewrite_stmt(&kernel.base, body);
  if (!body)
    return NULL;
  /* Again, since a value that is read from a thread's own copy differs by thread. */
  trace_axes(&kernel, body, 0);

  body = cut_phases(&kernel, body);
  for (int axis = LS_THREAD_AXES; axis < N_AXES; axis++)
    if (kernel.launch[axis])
      body = ls_stmt_with_body(arena, kernel.launch[axis], body);
  return body;
}

static const LsStmt *order_kernels(LsRewriter *rewriter, const LsStmt *stmt) {
  Host *host = (Host *)rewriter;
  if (ls_thread_axis(stmt) >= 0)
    return order_kernel(host, stmt);
  if (stmt->kind != LS_STMT_ALLOCATE)
    return ls_rewrite_children(rewriter, stmt);
  ls_list_push(rewriter->arena, &host->allocations, stmt);
  const LsStmt *result = ls_rewrite_children(rewriter, stmt);
  host->allocations.len--;
  return result && ls_list_has(host->moved, stmt->buffer) ? result->body : result;
}

void ls_order_threads(LsArena *arena, LsPlain *plain) {
  Host host = {.base = {arena, .stmt = order_kernels}, .plain = plain, .whole = plain->body};
  plain->body = ls_rewrite_stmt(&host.base, plain->body);
}
