/* Each loop of a kernel covers a tile of its axis, or else all of itself. What an index covers
 * follows from its loops, and what a buffer needs from its indices. */
#include "ir/tiling/kernel.h"

#include "ir/arith/sum.h"
#include "ir/core/substitute.h"
#include "ir/core/walk.h"
#include "ir/tiling/operations.h"

#include <math.h>

/* The values that an index takes in a tile: those from low to high at the tile's first point,
 * moving by the strides from there. */
typedef struct {
  gboolean is_whole;
  double low, high;
  double strides[LS_MAX_KERNEL_AXES];
} Sweep;

static const Sweep whole = {.is_whole = TRUE};

typedef struct {
  const LsStmt *store; /* in terms of @loops */
  LsStmts loops;
  Sweep *sweeps;   /* for each loop */
  unsigned inside; /* the serial axes among them */
} Stage;

/* A buffer that a tile holds. One that is streamed along a serial axis is a tensor in
 * each stage. */
typedef struct {
  const LsBuffer *buffer;
  const LsStmt *streamed_by; /* a stage's store, or NULL */
  Sweep *sweeps;             /* for each dimension */
  unsigned inside;
  gboolean is_loaded, is_written;
  const LsStmt *last_user; /* a stage's store */
  int reuses;
} Tensor;

typedef struct {
  LsArena *arena;
  LsKnown sizes;
  LsKernelAxes axes;
  LS_LIST(Stage) stages;
  LS_LIST(Tensor) tensors;
  LsBuffers started; /* by the init of a reduction */
} Derivation;

static int loop_position(const Stage *stage, const LsExpr *var) {
  for (int i = 0; i < stage->loops.len; i++)
    if (stage->loops.items[i]->loop.var == var)
      return i;
  return -1;
}

static void add_scaled(Sweep *sum, Sweep term, double scale) {
  sum->is_whole |= term.is_whole;
  sum->low += scale * (scale < 0 ? term.high : term.low);
  sum->high += scale * (scale < 0 ? term.low : term.high);
  for (int axis = 0; axis < LS_MAX_KERNEL_AXES; axis++)
    sum->strides[axis] += scale * term.strides[axis];
}

/* A clamped or gathered index is taken to have as many values as the loops in it. */
static Sweep sweep_of_atom(const Derivation *self, const Stage *stage, const LsExpr *atom) {
  Sweep sweep = {0};
  LsExprs vars = {0};
  ls_expr_collect(self->arena, atom, LS_EXPR_VAR, &vars);
  LS_EACH (var, vars) {
    int position = loop_position(stage, var);
    if (position >= 0)
      add_scaled(&sweep, stage->sweeps[position], 1);
  }
  return sweep;
}

static Sweep sweep_of_sum(const Derivation *self, const Stage *stage, LsSum sum) {
  Sweep sweep = {.low = (double)sum.constant, .high = (double)sum.constant};
  LS_EACH (term, sum.terms)
    add_scaled(&sweep,
               term.inner ? sweep_of_sum(self, stage, *term.inner)
                          : sweep_of_atom(self, stage, term.base),
               (double)term.scale / (double)term.divisor);
  return sum.overflowed ? whole : sweep;
}

static Sweep sweep_of_index(const Derivation *self, const Stage *stage, const LsExpr *index) {
  if (!ls_type_is_index(index->type))
    return sweep_of_atom(self, stage, index);
  return sweep_of_sum(self, stage, ls_sum_of(ls_known_new(self->arena), index));
}

static Sweep hull(Sweep a, Sweep b) {
  for (int axis = 0; axis < LS_MAX_KERNEL_AXES; axis++)
    a.is_whole |= a.strides[axis] != b.strides[axis];
  a.is_whole |= b.is_whole;
  a.low = MIN(a.low, b.low);
  a.high = MAX(a.high, b.high);
  return a;
}

static unsigned axes_moving(const Sweep *sweeps, int count) {
  unsigned axes = 0;
  for (int i = 0; i < count; i++)
    for (int axis = 0; axis < LS_MAX_KERNEL_AXES; axis++)
      if (!sweeps[i].is_whole && sweeps[i].strides[axis] != 0)
        axes |= 1u << axis;
  return axes;
}

static void touch(Derivation *self, const Stage *stage, const LsBuffer *buffer, LsExprs indices,
                  gboolean is_store) {
  int rank = buffer->shape.len;
  Tensor touched = {.buffer = buffer,
                    .sweeps = ls_new_array(self->arena, Sweep, rank + 1),
                    .is_loaded = !is_store && !ls_list_has(self->started, buffer),
                    .is_written = is_store,
                    .last_user = stage->store};
  for (int i = 0; i < rank; i++)
    touched.sweeps[i] = i < indices.len ? sweep_of_index(self, stage, indices.items[i]) : whole;
  touched.inside = axes_moving(touched.sweeps, rank) & stage->inside;
  touched.streamed_by = touched.inside ? stage->store : NULL;

  for (int k = 0; k < self->tensors.len; k++) {
    Tensor *tensor = &self->tensors.items[k];
    if (tensor->buffer != buffer || tensor->streamed_by != touched.streamed_by)
      continue;
    for (int i = 0; i < rank; i++)
      tensor->sweeps[i] = hull(tensor->sweeps[i], touched.sweeps[i]);
    tensor->inside |= touched.inside;
    tensor->is_written |= is_store;
    tensor->reuses += tensor->last_user != stage->store;
    tensor->last_user = stage->store;
    return;
  }
  ls_list_push(self->arena, &self->tensors, touched);
}

/* -1 if @loop stays whole. */
static int axis_of_loop(const Derivation *self, const LsStmt *loop) {
  for (int axis = 0; axis < self->axes.len; axis++)
    if (ls_ids_contain(self->axes.items[axis].loops, loop->id))
      return axis;
  return -1;
}

static void add_stage(Derivation *self, const LsStmt *store, LsStmts loops) {
  Stage stage = {store, loops, ls_new_array(self->arena, Sweep, loops.len + 1)};
  for (int i = 0; i < loops.len; i++) {
    int axis = axis_of_loop(self, loops.items[i]);
    const LsExpr *extent = loops.items[i]->loop.range.extent;
    if (axis >= 0) {
      stage.sweeps[i].strides[axis] = 1;
      stage.inside |= self->axes.items[axis].is_serial ? 1u << axis : 0;
    } else {
      stage.sweeps[i] =
          extent->kind == LS_EXPR_INT ? (Sweep){.high = (double)extent->value - 1} : whole;
    }
  }
  LsExprs loads = ls_stmt_collect_exprs(self->arena, store, LS_EXPR_LOAD);
  LS_EACH (load, loads)
    touch(self, &stage, load->buffer, load->args, FALSE);
  touch(self, &stage, store->store.buffer, store->store.indices, TRUE);
  ls_list_push(self->arena, &self->stages, stage);
}

static void find_stages(Derivation *self, const LsStmt *stmt, LsStmts loops) {
  LsArena *arena = self->arena;
  if (stmt->kind == LS_STMT_STORE) {
    add_stage(self, stmt, loops);
  } else if (stmt->kind == LS_STMT_BLOCK) {
    if (stmt->block.init) {
      LsStmts starts = ls_stmt_collect(arena, stmt->block.init, LS_STMT_STORE);
      LS_EACH (start, starts)
        ls_list_push(arena, &self->started, start->store.buffer);
    }
    LsSubst bindings = ls_subst_bindings(arena, &stmt->block);
    find_stages(self, ls_substitute_stmt(arena, &bindings, stmt->body), loops);
  } else {
    if (stmt->kind == LS_STMT_LOOP) {
      loops = ls_list_copy(arena, loops);
      ls_list_push(arena, &loops, stmt);
    }
    for (int i = 0; i < ls_stmt_n_children(stmt); i++)
      find_stages(self, ls_stmt_child(stmt, i), loops);
  }
}

/* Past the model's rank, the outer dimensions are left out. */
static LsReaches reaches_of(const Derivation *self, const Sweep *sweeps, LsExprs *lengths,
                            unsigned inside) {
  int skipped = MAX(0, lengths->len - LS_MAX_BOX_RANK);
  *lengths = ls_list_slice(*lengths, skipped, lengths->len);
  LsReaches reaches = {.rank = lengths->len, .inside = inside};
  for (int i = 0; i < reaches.rank; i++) {
    LsReach *reach = &reaches.dimensions[i];
    Sweep sweep = sweeps[skipped + i];
    reach->length = ls_known_extent(self->sizes, lengths->items[i]);
    reach->is_whole = sweep.is_whole || sweep.high - sweep.low > G_MAXINT32;
    if (reach->is_whole)
      continue;
    reach->halo = (gint64)ceil(sweep.high - sweep.low);
    for (int axis = 0; axis < LS_MAX_KERNEL_AXES; axis++)
      reach->strides[axis] = fabs(sweep.strides[axis]);
  }
  return reaches;
}

static void describe_tensors(Derivation *self, const LsFunc *func, LsTiledKernel *kernel) {
  LsKernelTensor *tensors = ls_new_array(self->arena, LsKernelTensor, self->tensors.len);
  LS_EACH (tensor, self->tensors) {
    LsExprs lengths = tensor.buffer->shape;
    gboolean is_param = ls_func_has_param(func, tensor.buffer);
    tensors[kernel->model.n_tensors++] = (LsKernelTensor){
        .reaches = reaches_of(self, tensor.sweeps, &lengths, tensor.inside),
        .element_bytes = MAX(1, ls_type_bytes(tensor.buffer->type)),
        .is_loaded = is_param && tensor.is_loaded,
        .is_stored = is_param && tensor.is_written,
        .reuses = tensor.reuses,
    };
    ls_list_push(self->arena, &kernel->buffers, tensor.buffer);
    ls_list_push(self->arena, &kernel->tensor_lengths, lengths);
  }
  kernel->model.tensors = tensors;
}

/* The operations of @stage along its most contiguous loop, which goes last in @lengths. */
static LsOperations choose_vector_loop(Stage *stage, LsExprs lengths) {
  LsOperations best = ls_store_operations(stage->store, (LsExprs){0});
  int chosen = -1, last = stage->loops.len - 1;
  for (int i = last; i >= 0; i--) {
    LsOperations along =
        ls_store_operations(stage->store, LS_LIST_OF(LsExprs, stage->loops.items[i]->loop.var));
    if (!ls_expr_is_int(lengths.items[i], 1) && (chosen < 0 || along.gathers < best.gathers)) {
      best = along;
      chosen = i;
    }
  }
  if (chosen >= 0) {
    Sweep sweep = stage->sweeps[chosen];
    const LsExpr *length = lengths.items[chosen];
    stage->sweeps[chosen] = stage->sweeps[last];
    lengths.items[chosen] = lengths.items[last];
    stage->sweeps[last] = sweep;
    lengths.items[last] = length;
  }
  best.has_lanes = best.is_chain;
  return best;
}

static void describe_stages(Derivation *self, LsTiledKernel *kernel) {
  LsKernelStage *stages = ls_new_array(self->arena, LsKernelStage, self->stages.len);
  LS_EACH (stage, self->stages) {
    LsExprs lengths = {0};
    LS_EACH (loop, stage.loops)
      ls_list_push(self->arena, &lengths, loop->loop.range.extent);
    LsOperations operations = choose_vector_loop(&stage, lengths);
    stages[kernel->model.n_stages++] =
        (LsKernelStage){reaches_of(self, stage.sweeps, &lengths, stage.inside), operations};
    ls_list_push(self->arena, &kernel->stage_lengths, lengths);
  }
  kernel->model.stages = stages;
}

static LsTileAxes describe_axes(const Derivation *self, const LsFunc *func, LsTiledKernel *kernel) {
  LsTileAxes described = {0};
  LS_EACH (axis, self->axes) {
    const LsExpr *extent = ls_stmt_find(func->root, axis.loops.items[0])->loop.range.extent;
    int position = kernel->model.n_axes++;
    kernel->model.extents[position] = ls_known_extent(self->sizes, extent);
    kernel->model.serial_axes |= axis.is_serial ? 1u << position : 0;
    ls_list_push(self->arena, &kernel->extents, extent);
    ls_list_push(self->arena, &described, (LsTileAxis){axis.name, kernel->model.extents[position]});
  }
  return described;
}

const LsTilingProblem *ls_kernel_problem(LsArena *arena, const LsMachine *machine,
                                         const LsFunc *func, LsKernelAxes axes, LsSizes sizes,
                                         LsTileBuilder build, void *build_data, GError **error) {
  if (axes.len > LS_MAX_KERNEL_AXES) {
    g_set_error(error, LS_TILING_ERROR, LS_TILING_ERROR_UNSUPPORTED,
                "`%s` has %d axes to tile, and the limit is %d", func->name, axes.len,
                LS_MAX_KERNEL_AXES);
    return NULL;
  }
  Derivation self = {.arena = arena,
                     .sizes = ls_known_size_values(ls_known_new(arena), func, sizes),
                     .axes = axes};
  find_stages(&self, func->root, (LsStmts){0});
  LsTiledKernel *kernel = ls_new(arena, LsTiledKernel);
  kernel->size_vars = ls_func_sizes(arena, func);
  describe_tensors(&self, func, kernel);
  describe_stages(&self, kernel);
  LsTilingProblem problem = {machine,
                             describe_axes(&self, func, kernel),
                             ls_tiling_sizes(arena, func, sizes),
                             build,
                             build_data,
                             kernel};
  return ls_arena_copy(arena, &problem, sizeof problem);
}
