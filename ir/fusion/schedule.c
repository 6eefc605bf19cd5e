/* Each stage's nest is split and reordered by itself, so that the loops over tiles come first in
 * all of them. Those loops are then merged, and shared among the cores:
 *
 *     parallel for core: for tile: { stage 1 over the tile; stage 2 over the tile; ... }
 *
 * A reduction along its most contiguous axis first keeps a partial result for each lane, and an
 * input that is read across its rows is first copied, along them, into a padded local tile. */
#include "ir/fusion/schedule.h"

#include "ir/core/walk.h"

enum {
  MIN_LANES = 4,
  /* From so many vectors on, several accumulators hide more latency than joining them costs. */
  LONG_REDUCTION_VECTORS = 128,
  ACCUMULATORS = 4,
  /* The rows that are turned at once. More would push their lines out of the nearest cache. */
  TURNED_ROWS = 128,
};

/* Stands in a choice for a size that is a variable. */
#define OPEN_TILE G_MAXINT32

/* The loops of one axis of a stage. Either may be 0. */
typedef struct {
  LsId outer, inner;
} Cut;

typedef struct {
  const LsPlanStage *stage;
  LsAxes axes;
  LsId block; /* the one that does the work: after an rfactor, that of the partial results */
  Cut *cuts;
  int vector_axis; /* or -1 */
  LsId vector_loop, first_reduce_loop;
} Nest;

typedef struct {
  LsArena *arena;
  LsScheduler *scheduler;
  const LsPlan *plan;
  const LsChoice *choice;
  gint64 vector_bytes;
  LsExprs open_tiles;
  LsIntegers cut_axes; /* the plan's parallel axes that have more than one tile */
} Tiler;

void ls_schedule_inlining(LsScheduler *scheduler, const LsPlan *plan) {
  LS_EACH (op, plan->inlined)
    LS_SCHEDULE(scheduler, compute_inline, ls_arg_of_block(op->id));
  LS_EACH (stage, plan->stages) {
    LsRegions writes = stage->op->block->block.writes;
    for (int i = 0; !stage->is_output && i < writes.len; i++)
      if (g_str_equal(writes.items[i].buffer->scope, "global"))
        LS_SCHEDULE(scheduler, set_scope, ls_arg_of_block(stage->op->id), ls_arg_of_int(i),
                    ls_arg_of_string("local"));
  }
}

/* The size that the plan's axis at @position is cut to, or 0 if it stays whole. */
static gint64 tile_of(const Tiler *self, int position) {
  if (position == LS_NO_PLAN_AXIS || self->plan->axes.items[position].kind == LS_PLAN_WHOLE)
    return 0;
  LsPlanAxis axis = self->plan->axes.items[position];
  gint64 tile = self->choice->tiles[position];
  gboolean covers =
      axis.extent->kind == LS_EXPR_INT && tile >= axis.extent->value && tile != OPEN_TILE;
  return covers || (tile == 1 && axis.kind == LS_PLAN_SERIAL) ? 0 : tile;
}

static gint64 lanes_of(const Tiler *self, const Nest *nest) {
  int bytes = MAX(ls_type_bytes(nest->stage->op->writes.items[0]->type), (int)sizeof(float));
  return MAX(self->vector_bytes / bytes, MIN_LANES);
}

static int axis_at(const Nest *nest, gint64 position) {
  for (int axis = 0; axis < nest->axes.len; axis++)
    if (nest->stage->axes[axis] == position)
      return axis;
  return -1;
}

static gboolean is_reduce(const Nest *nest, int axis) {
  return nest->axes.items[axis].kind == LS_AXIS_REDUCE;
}

/* Whether a step along @var skips elements of @buffer. */
static gboolean strides_through(const LsBuffer *buffer, LsExprs indices, const LsVar *var) {
  int last = indices.len - 1;
  while (last > 0 && ls_expr_is_int(buffer->shape.items[last], 1))
    last--;
  for (int dim = 0; dim < last; dim++)
    if (ls_expr_uses(indices.items[dim], var))
      return TRUE;
  return FALSE;
}

/* The axis along which the fewest accesses stride; of equals, the last spatial one. A strided store
 * costs more than a strided load, unless it is a reduction's, which is rare. */
static int choose_vector_axis(const Tiler *self, const Nest *nest, gboolean may_reduce) {
  const LsStmt *block = nest->stage->op->block;
  const LsStmt *store = ls_stmt_collect(self->arena, block, LS_STMT_STORE).items[0];
  int best = -1, best_penalty = G_MAXINT;
  for (int axis = 0; axis < nest->axes.len; axis++) {
    const LsVar *var = nest->axes.items[axis].var;
    if (ls_axis_is_unit(nest->axes.items[axis]) || tile_of(self, nest->stage->axes[axis]) == 1 ||
        (is_reduce(nest, axis) && !may_reduce))
      continue;
    int penalty = is_reduce(nest, axis);
    if (strides_through(store->store.buffer, store->store.indices, var))
      penalty += block->block.init ? 1 : 3;
    LS_EACH (read, nest->stage->reads)
      penalty += 2 * strides_through(read.buffer, read.indices, var);
    if (penalty <= best_penalty) {
      best = axis;
      best_penalty = penalty;
    }
  }
  return best;
}

/* Partial results change the order of a reduction. That is harmless in float32, as the verifier
 * has it, but would change a narrow float's result beyond its last bits, or an argmax's ties. */
static gboolean may_regroup(LsArena *arena, const LsOperator *op) {
  LS_EACH (buffer, op->writes)
    if (ls_type_is_float(buffer->type) && buffer->type.bits < 32)
      return FALSE;
  return op->writes.len == 1 || ls_stmt_collect_exprs(arena, op->block, LS_EXPR_SELECT).len == 0;
}

/* How the reduce axis @axis is split so that its last loop makes lanes; empty if it is
 * too short. */
static LsIntegers lane_factors(const Tiler *self, const Nest *nest, int axis) {
  const LsExpr *extent = nest->axes.items[axis].range.extent;
  gint64 tile = tile_of(self, nest->stage->axes[axis]), lanes = lanes_of(self, nest);
  gint64 length = tile ? tile : extent->kind == LS_EXPR_INT ? extent->value : 2 * lanes;
  if (length >= LONG_REDUCTION_VECTORS * lanes)
    lanes *= ACCUMULATORS;
  while (lanes > length / (tile ? 1 : 2) || (tile && tile % lanes != 0))
    lanes /= 2;
  if (lanes < MIN_LANES)
    return (LsIntegers){0};
  return ls_list_copy(self->arena, tile > lanes ? LS_LIST_OF(LsIntegers, 0, tile / lanes, lanes)
                                                : LS_LIST_OF(LsIntegers, 0, lanes));
}

static void cut_axis(Tiler *self, Nest *nest, int axis) {
  gint64 tile = tile_of(self, nest->stage->axes[axis]);
  Cut *cut = &nest->cuts[axis];
  if (tile == 1) {
    *cut = (Cut){.outer = cut->inner};
  } else if (tile > 1) {
    LsArg size =
        tile == OPEN_TILE
            ? (LsArg){.kind = LS_ARG_EXPR, .expr = self->open_tiles.items[nest->stage->axes[axis]]}
            : ls_arg_of_int(tile);
    LsIds parts = ls_scheduler_split_by(self->scheduler, cut->inner, LS_LIST_OF(LsArgs, {0}, size));
    *cut = (Cut){parts.items[0], parts.items[1]};
  }
}

static void add_loop(LsArena *arena, LsIds *order, LsId loop) {
  if (loop && !ls_ids_contain(*order, loop))
    ls_list_push(arena, order, loop);
}

/* Returns FALSE, with nothing changed, if the primitives will not have it. */
static gboolean factor_into_lanes(Tiler *self, Nest *nest) {
  LsArena *arena = self->arena;
  LsScheduler *scheduler = self->scheduler, before = *scheduler;
  LsIntegers factors = lane_factors(self, nest, nest->vector_axis);
  if (factors.len == 0)
    return FALSE;
  LsIds order = {0};
  for (int axis = 0; axis < nest->axes.len; axis++)
    if (!is_reduce(nest, axis))
      add_loop(arena, &order, nest->cuts[axis].inner);
  int n_spatial = order.len;
  for (int axis = 0; axis < nest->axes.len; axis++)
    if (axis != nest->vector_axis)
      add_loop(arena, &order, nest->cuts[axis].inner);
  add_loop(arena, &order, nest->cuts[nest->vector_axis].inner);
  ls_scheduler_reorder(scheduler, nest->block, order);
  LsIds parts = ls_scheduler_split(scheduler, ls_list_last(order), factors);
  LsId lane = ls_list_last(parts);
  LsArg partial = LS_SCHEDULE(scheduler, rfactor, ls_arg_of_loop(lane), ls_arg_of_int(-1));
  if (n_spatial > 0 && !scheduler->refusal) {
    LsId own = ls_scheduler_loops(scheduler, partial.id).items[n_spatial - 1];
    ls_scheduler_merge(scheduler, LS_LIST_OF(LsIds, own, order.items[n_spatial - 1]));
  }
  if (scheduler->refusal) {
    *scheduler = before;
    return FALSE;
  }

  nest->block = partial.id;
  LsIds loops = ls_scheduler_loops(scheduler, partial.id);
  for (int axis = 0, next = 0; axis < nest->axes.len; axis++)
    if (nest->cuts[axis].inner)
      nest->cuts[axis].inner = is_reduce(nest, axis) ? 0 : loops.items[next++];
  nest->first_reduce_loop = loops.items[n_spatial];
  nest->vector_loop = ls_list_last(loops);
  return TRUE;
}

/* Tiles, pieces of serial axes, the rest of the spatial axes, the reduce axes, the vector.
 * The first reduce axis has its pieces outside, so that each piece of the data is used up at once;
 * the order in which the reduction meets its terms stays as it was. */
static LsIds loop_order(const Tiler *self, Nest *nest) {
  LsArena *arena = self->arena;
  LsIds order = {0}, reduce_loops = {0};
  LS_EACH (position, self->cut_axes)
    add_loop(arena, &order, nest->cuts[axis_at(nest, position)].outer);
  LsId first_piece = 0;
  for (int axis = 0; axis < nest->axes.len; axis++) {
    Cut cut = nest->cuts[axis];
    if (is_reduce(nest, axis) && reduce_loops.len == 0)
      first_piece = cut.outer;
    add_loop(arena, is_reduce(nest, axis) ? &reduce_loops : &order, cut.outer);
    add_loop(arena, &reduce_loops, is_reduce(nest, axis) ? cut.inner : 0);
  }
  add_loop(arena, &order, first_piece);
  for (int axis = 0; axis < nest->axes.len; axis++)
    if (!is_reduce(nest, axis) && axis != nest->vector_axis)
      add_loop(arena, &order, nest->cuts[axis].inner);
  LS_EACH (loop, reduce_loops)
    add_loop(arena, &order, loop);
  if (reduce_loops.len > 0)
    nest->first_reduce_loop = reduce_loops.items[0];
  if (nest->vector_axis >= 0 && !is_reduce(nest, nest->vector_axis)) {
    nest->vector_loop = nest->cuts[nest->vector_axis].inner;
    add_loop(arena, &order, nest->vector_loop);
  }
  return order;
}

static const LsExpr *extent_of(const Tiler *self, LsId loop) {
  return ls_program_find(self->scheduler->program, loop, NULL)->loop.range.extent;
}

static void vectorize(Tiler *self, const Nest *nest, LsId loop) {
  if (!loop || self->scheduler->refusal || ls_expr_is_int(extent_of(self, loop), 1))
    return;
  if (extent_of(self, loop)->kind != LS_EXPR_INT)
    loop =
        ls_scheduler_split(self->scheduler, loop, LS_LIST_OF(LsIntegers, 0, lanes_of(self, nest)))
            .items[1];
  LS_SCHEDULE(self->scheduler, vectorize, ls_arg_of_loop(loop));
}

/* How much of @axis one tile has; 0 if that is symbolic. */
static gint64 length_in_tile(const Tiler *self, const Nest *nest, int axis) {
  const LsExpr *extent = nest->axes.items[axis].range.extent;
  gint64 tile = tile_of(self, nest->stage->axes[axis]);
  return tile || extent->kind != LS_EXPR_INT ? tile : extent->value;
}

/* Whether @read is the stage's only read of an input, and its vectors cross rows that are long. */
static gboolean is_turned(const Tiler *self, const Nest *nest, LsRead read) {
  const LsOperator *op = nest->stage->op;
  if (op->block->block.init || nest->vector_axis < 0 ||
      !strides_through(read.buffer, read.indices, nest->axes.items[nest->vector_axis].var) ||
      !ls_is_full_read(self->arena, op, read.buffer, read.indices))
    return FALSE;
  LS_EACH (other, nest->stage->reads)
    if (other.buffer == read.buffer && !ls_exprs_equal(other.indices, read.indices))
      return FALSE;
  LS_EACH (stage, self->plan->stages)
    if (ls_list_has(stage->op->writes, read.buffer))
      return FALSE;
  int along = ls_plain_axis(self->arena, op, read, read.indices.len - 1);
  return along >= 0 && length_in_tile(self, nest, along) >= lanes_of(self, nest) &&
         length_in_tile(self, nest, nest->vector_axis) >= lanes_of(self, nest);
}

/* Rows of a large matrix often fall in one set of the cache, so the copy's are an odd number of
 * vectors apart. */
static void copy_in(Tiler *self, const Nest *nest, const LsBuffer *input, LsId loop) {
  LsScheduler *scheduler = self->scheduler;
  LsRegions reads = ls_program_find(scheduler->program, nest->block, NULL)->block.reads;
  LsArg reader = ls_arg_of_block(nest->block);
  LsArg copy = LS_SCHEDULE(scheduler, cache_read, reader,
                           ls_arg_of_int(ls_regions_find(reads, input) - reads.items),
                           ls_arg_of_string("local"), ls_arg_of_list(LS_LIST_OF(LsArgs, reader)));
  LS_SCHEDULE(scheduler, compute_at, copy, ls_arg_of_loop(loop));
  LS_SCHEDULE(scheduler, storage_align, copy, ls_arg_of_int(0), ls_arg_of_int(input->shape.len - 2),
              ls_arg_of_int(2 * lanes_of(self, nest)), ls_arg_of_int(lanes_of(self, nest)));
  LsIds loops = ls_scheduler_loops(scheduler, copy.id);
  if (!scheduler->refusal)
    vectorize(self, nest, ls_list_last(loops));
}

/* @order is that of the nest's loops. */
static void copy_turned_inputs(Tiler *self, Nest *nest, LsIds order) {
  LsBuffers inputs = {0};
  LS_EACH (read, nest->stage->reads)
    if (is_turned(self, nest, read))
      ls_list_push(self->arena, &inputs, read.buffer);
  int n_outer = 0;
  for (int axis = 0; axis < nest->axes.len; axis++)
    n_outer += nest->cuts[axis].outer != 0;
  if (inputs.len > 0 && length_in_tile(self, nest, nest->vector_axis) >= 2 * TURNED_ROWS) {
    LsIds parts = ls_scheduler_split(self->scheduler, nest->vector_loop,
                                     LS_LIST_OF(LsIntegers, 0, TURNED_ROWS));
    ls_list_last(order) = nest->vector_loop = parts.items[1];
    ls_list_insert(self->arena, &order, n_outer++, parts.items[0]);
    ls_scheduler_reorder(self->scheduler, nest->block, order);
  }
  LS_EACH (input, inputs)
    if (n_outer > 0 && !self->scheduler->refusal)
      copy_in(self, nest, input, order.items[n_outer - 1]);
}

static void tile_nest(Tiler *self, Nest *nest) {
  const LsOperator *op = nest->stage->op;
  for (int axis = 0; axis < nest->axes.len; axis++)
    nest->cuts[axis].inner = op->loops.items[axis] ? op->loops.items[axis]->id : 0;
  nest->vector_axis = choose_vector_axis(self, nest, may_regroup(self->arena, op));
  if (nest->vector_axis >= 0 && is_reduce(nest, nest->vector_axis) &&
      !factor_into_lanes(self, nest))
    nest->vector_axis = choose_vector_axis(self, nest, FALSE);
  for (int axis = 0; axis < nest->axes.len; axis++)
    if (nest->cuts[axis].inner)
      cut_axis(self, nest, axis);
  LsIds order = loop_order(self, nest);
  ls_scheduler_reorder(self->scheduler, nest->block, order);
  copy_turned_inputs(self, nest, order);
}

static gboolean has_all_cut_axes(const Tiler *self, const Nest *nest) {
  LS_EACH (position, self->cut_axes)
    if (axis_at(nest, position) < 0)
      return FALSE;
  return TRUE;
}

static void attach_nest(Tiler *self, Nest *nest, LsId tile_loop) {
  LS_SCHEDULE(self->scheduler, compute_at, ls_arg_of_block(nest->block), ls_arg_of_loop(tile_loop),
              (LsArg){.kind = LS_ARG_BOOL, .integer = TRUE});
  LsIds loops = ls_scheduler_loops(self->scheduler, nest->block);
  int axis = choose_vector_axis(self, nest, FALSE);
  if (axis >= 0 && !self->scheduler->refusal)
    nest->vector_loop = loops.items[loops.len - nest->axes.len + axis];
}

/* Where the number of tiles is known only at run time, OpenMP deals them out. Joining loops would
 * then divide by a size, which no proof can follow, so each of them is made parallel instead. */
static LsIds share_among_cores(Tiler *self, LsIds loops) {
  LsScheduler *scheduler = self->scheduler;
  if (self->choice->cores <= 1 || loops.len == 0)
    return loops;
  gboolean divides_by_size = FALSE;
  for (int i = 1; i < loops.len; i++)
    divides_by_size |= extent_of(self, loops.items[i])->kind != LS_EXPR_INT;
  if (divides_by_size) {
    LS_EACH (loop, loops)
      LS_SCHEDULE(scheduler, parallel, ls_arg_of_loop(loop));
    return loops;
  }
  LsId all = loops.len == 1 ? loops.items[0]
                            : ls_scheduler_apply_to_loops(scheduler, &ls_primitive_fuse, loops).id;
  if (scheduler->refusal)
    return loops;
  const LsExpr *count = extent_of(self, all);
  if (count->kind == LS_EXPR_INT && count->value > self->choice->cores)
    loops = ls_scheduler_split(scheduler, all, LS_LIST_OF(LsIntegers, self->choice->cores, 0));
  else
    loops = ls_list_copy(self->arena, LS_LIST_OF(LsIds, all));
  LS_SCHEDULE(scheduler, parallel, ls_arg_of_loop(loops.items[0]));
  return loops;
}

/* Returns the loops over tiles, which all the nests now share. */
static LsIds tile_nests(Tiler *self, Nest *nests, int n_nests) {
  LsScheduler *scheduler = self->scheduler;
  int depth = self->cut_axes.len;
  LsIds innermost = {0};
  for (int i = 0; i < n_nests; i++) {
    if (!has_all_cut_axes(self, &nests[i]))
      continue;
    tile_nest(self, &nests[i]);
    if (depth > 0)
      ls_list_push(self->arena, &innermost,
                   nests[i].cuts[axis_at(&nests[i], ls_list_last(self->cut_axes))].outer);
  }
  if (innermost.len > 1)
    ls_scheduler_merge(scheduler, innermost);
  if (depth == 0 || scheduler->refusal)
    return (LsIds){0};
  LsIds loops = ls_scheduler_loops(scheduler, nests[n_nests - 1].block);
  loops = ls_list_slice(loops, 0, depth);
  for (int i = n_nests - 1; i >= 0; i--)
    if (!has_all_cut_axes(self, &nests[i]))
      attach_nest(self, &nests[i], ls_list_last(loops));
  return loops;
}

static LsIds tile_kernel(Tiler self) {
  LsArena *arena = self.arena;
  LsScheduler *scheduler = self.scheduler;
  const LsPlan *plan = self.plan;
  for (int position = 0; position < plan->axes.len; position++)
    if (plan->axes.items[position].kind == LS_PLAN_PARALLEL && tile_of(&self, position))
      ls_list_push(arena, &self.cut_axes, position);
  int n_nests = plan->stages.len;
  Nest *nests = ls_new_array(arena, Nest, n_nests);
  for (int i = 0; i < n_nests; i++) {
    const LsPlanStage *stage = plan->stages.items[i];
    LsAxes axes = stage->op->block->block.axes;
    nests[i] = (Nest){stage, axes, stage->op->id, ls_new_array(arena, Cut, axes.len + 1)};
  }

  LsIds tile_loops = share_among_cores(&self, tile_nests(&self, nests, n_nests));
  for (int i = 0; i < n_nests; i++)
    vectorize(&self, &nests[i], nests[i].vector_loop);
  /* Last, since TVM's rules no longer see a reduction in what this leaves. */
  for (int i = 0; i < n_nests; i++)
    if (nests[i].first_reduce_loop)
      LS_SCHEDULE(scheduler, decompose_reduction, ls_arg_of_block(nests[i].block),
                  ls_arg_of_loop(nests[i].first_reduce_loop));
  return tile_loops;
}

LsIds ls_schedule_tiling(LsScheduler *scheduler, const LsPlan *plan, const LsChoice *choice,
                         gint64 vector_bytes) {
  return tile_kernel((Tiler){scheduler->arena, scheduler, plan, choice, vector_bytes});
}

/* Serial axes stay uncut: on a CPU their pieces would run in the same order anyway. */
LsExprs ls_schedule_open_tiling(LsScheduler *scheduler, const LsPlan *plan, gint64 vector_bytes) {
  LsArena *arena = scheduler->arena;
  LsChoice choice = {.cores = OPEN_TILE};
  LsExprs tiles = {0};
  LS_EACH (axis, plan->axes) {
    if (axis.kind != LS_PLAN_PARALLEL)
      break;
    choice.tiles[tiles.len] = OPEN_TILE;
    ls_list_push(arena, &tiles,
                 ls_size_var(arena, ls_format(arena, "tile_%s", axis.name), axis.extent->type));
  }
  tile_kernel((Tiler){arena, scheduler, plan, &choice, vector_bytes, tiles});
  return tiles;
}
