#include "ir/tiling/portable/kernel.h"

#include <math.h>

static bool has_axis(unsigned axes, int axis) {
  return axes >> axis & 1;
}

static int64_t reach_size(const LsKernelModel *kernel, const LsReach *reach, const int64_t *tiles) {
  double size = 1 + (double)reach->halo;
  for (int axis = 0; axis < kernel->n_axes; axis++)
    size += reach->strides[axis] * (double)(tiles[axis] - 1);
  return reach->is_whole || size >= (double)reach->length ? reach->length : (int64_t)size;
}

LsBox ls_kernel_box(const LsKernelModel *kernel, const LsKernelTensor *tensor,
                    const int64_t *tiles) {
  LsBox box = {.rank = tensor->reaches.rank, .element_bytes = tensor->element_bytes};
  for (int i = 0; i < box.rank; i++) {
    box.sizes[i] = reach_size(kernel, &tensor->reaches.dimensions[i], tiles);
    box.lengths[i] = tensor->reaches.dimensions[i].length;
  }
  return box;
}

/* Tiles of one shape: along each axis, either the full ones or the tail. */
typedef struct {
  int64_t sizes[LS_MAX_KERNEL_AXES];
  double counts[LS_MAX_KERNEL_AXES];
  unsigned tails;
} TileShape;

/* How often a tensor or stage has @shape. It happens once for all tiles of the axes that it is
 * @outside, and is counted with the full ones. */
static double times_of(const LsKernelModel *kernel, const TileShape *shape, unsigned outside) {
  double times = shape->tails & outside ? 0 : 1;
  for (int axis = 0; axis < kernel->n_axes; axis++)
    if (!has_axis(outside, axis))
      times *= shape->counts[axis];
  return times;
}

/* The axes among @cut that change what is reached. */
static unsigned axes_moving(const LsKernelModel *kernel, const LsReaches *reaches, unsigned cut) {
  unsigned moving = 0;
  for (int i = 0; i < reaches->rank; i++)
    for (int axis = 0; axis < kernel->n_axes; axis++)
      if (reaches->dimensions[i].strides[axis] > 0)
        moving |= 1u << axis;
  return moving & cut;
}

/* A tensor stays in the local buffer while only inner axes advance that do not move it. */
static unsigned axes_outside(const LsKernelModel *kernel, const LsReaches *reaches, unsigned cut) {
  unsigned moving = axes_moving(kernel, reaches, cut);
  unsigned outside = kernel->serial_axes & ~reaches->inside;
  for (int axis = kernel->n_axes - 1; axis >= 0 && !(moving & kernel->serial_axes); axis--) {
    if (has_axis(moving, axis))
      break;
    outside |= 1u << axis & cut;
  }
  return outside;
}

typedef struct {
  const LsKernelModel *kernel;
  const LsHardware *hardware;
  const int64_t *tiles;
  unsigned cut, ragged; /* the axes with several tiles, and those with a tail */
  LsWork work;
} Tally;

static void add_tensor(Tally *tally, const LsKernelTensor *tensor, const TileShape *shape) {
  const LsKernelModel *kernel = tally->kernel;
  LsBox box = ls_kernel_box(kernel, tensor, shape->sizes);
  double times = times_of(kernel, shape, axes_outside(kernel, &tensor->reaches, tally->cut));
  if (tensor->is_loaded)
    ls_work_move(&tally->work, tally->hardware, &box, times, false);
  if (tensor->is_stored)
    ls_work_move(&tally->work, tally->hardware, &box, times, true);
  if (tensor->reuses > 0)
    tally->work.reused_bytes += times * tensor->reuses * ls_box_bytes(tally->hardware, &box, false);
  if (!shape->tails)
    tally->work.buffer_bytes +=
        ls_box_bytes(tally->hardware, &box, tensor->is_loaded || tensor->is_stored);
}

/* Returns how many pieces of this shape the stage has. */
static double add_stage(Tally *tally, const LsKernelStage *stage, const TileShape *shape) {
  const LsKernelModel *kernel = tally->kernel;
  const LsReaches *reaches = &stage->reaches;
  double pieces = times_of(kernel, shape, kernel->serial_axes & ~reaches->inside);
  double rows = pieces, needed = ls_operations_count(stage->operations);
  int64_t length = 1;
  for (int i = 0; i < reaches->rank; i++) {
    rows *= (double)length;
    length = reach_size(kernel, &reaches->dimensions[i], shape->sizes);
    needed *= (double)reaches->dimensions[i].length;
  }
  ls_work_compute(&tally->work, tally->hardware, stage->operations, rows, length);
  if (tally->ragged && axes_moving(kernel, reaches, tally->ragged)) {
    int64_t full = reach_size(kernel, &reaches->dimensions[reaches->rank - 1], tally->tiles);
    ls_work_guard(&tally->work, tally->hardware, stage->operations, rows * (double)length,
                  rows * (double)(full - length));
  }
  if (!shape->tails)
    tally->work.needed_operations += needed;
  return pieces;
}

static void add_tiles(Tally *tally, const TileShape *shape) {
  for (int i = 0; i < tally->kernel->n_tensors; i++)
    add_tensor(tally, &tally->kernel->tensors[i], shape);
  double most_pieces = 0;
  for (int i = 0; i < tally->kernel->n_stages; i++)
    most_pieces = fmax(most_pieces, add_stage(tally, &tally->kernel->stages[i], shape));
  tally->work.tiles += most_pieces;
}

static LsWork work_of(const LsKernelModel *kernel, const LsHardware *hardware,
                      const int64_t *tiles) {
  Tally tally = {.kernel = kernel, .hardware = hardware, .tiles = tiles};
  for (int axis = 0; axis < kernel->n_axes; axis++) {
    tally.cut |= (unsigned)(tiles[axis] < kernel->extents[axis]) << axis;
    tally.ragged |= (unsigned)(kernel->extents[axis] % tiles[axis] > 0) << axis;
  }
  for (unsigned tails = 0; tails <= tally.ragged; tails++) {
    if (tails & ~tally.ragged)
      continue;
    TileShape shape = {.tails = tails};
    for (int axis = 0; axis < kernel->n_axes; axis++) {
      int64_t n_full = kernel->extents[axis] / tiles[axis];
      shape.sizes[axis] = has_axis(tails, axis) ? kernel->extents[axis] % tiles[axis] : tiles[axis];
      shape.counts[axis] = has_axis(tails, axis) ? 1 : (double)n_full;
    }
    add_tiles(&tally, &shape);
  }
  return tally.work;
}

static double tiles_along(const LsKernelModel *kernel, const int64_t *tiles, int axis) {
  return has_axis(kernel->serial_axes, axis)
             ? 1
             : ceil((double)kernel->extents[axis] / (double)tiles[axis]);
}

/* The fraction of all elements that lie in the first @count of the @jobs shared tiles. */
static double leading_share(const LsKernelModel *kernel, const int64_t *tiles, double jobs,
                            double count) {
  if (count >= jobs)
    return 1;
  double share = 0, slab = 1;
  for (int axis = 0; axis < kernel->n_axes; axis++) {
    if (has_axis(kernel->serial_axes, axis))
      continue;
    jobs /= tiles_along(kernel, tiles, axis);
    double whole_slabs = floor(count / jobs);
    double each = (double)tiles[axis] / (double)kernel->extents[axis];
    share += slab * whole_slabs * each;
    slab *= fmin(each, 1 - whole_slabs * each);
    count -= whole_slabs * jobs;
  }
  return share;
}

LsCost ls_kernel_cost(const LsKernelModel *kernel, const LsHardware *hardware, LsChoice *choice,
                      int64_t least_cores) {
  double jobs = 1;
  for (int axis = 0; axis < kernel->n_axes; axis++) {
    int64_t *tile = &choice->tiles[axis];
    *tile = *tile < 1 ? 1 : *tile > kernel->extents[axis] ? kernel->extents[axis] : *tile;
    jobs *= tiles_along(kernel, choice->tiles, axis);
  }
  LsWork work = work_of(kernel, hardware, choice->tiles);

  bool is_open = choice->cores < 1;
  int64_t cores = is_open || choice->cores > hardware->cores ? hardware->cores : choice->cores;
  LsCost best = {0};
  do {
    cores = ls_cores_with_work(jobs, cores);
    if (best.cores > 0 && cores < least_cores)
      break;
    double share = leading_share(kernel, choice->tiles, jobs, ceil(jobs / (double)cores));
    LsCost cost = ls_work_cost(&work, hardware, cores, fmax(share, 1 / (double)cores));
    if (best.cores == 0 || cost.cycles <= best.cycles)
      best = cost;
    /* With fewer cores the work alone takes longer than this. */
    if (cost.cycles - cost.launch_cycles > 2 * best.cycles)
      break;
  } while (is_open && --cores > 0);
  choice->cores = best.cores;
  return best;
}

/* How much the moved tensors gain by a long tile on @axis, along which their elements are adjacent.
 * @narrowest gets the bytes of the smallest such element of a matrix. */
static int adjacency(const LsKernelModel *kernel, int axis, int64_t *narrowest) {
  int weight = 0;
  for (int i = 0; i < kernel->n_tensors; i++) {
    const LsKernelTensor *tensor = &kernel->tensors[i];
    int rank = tensor->reaches.rank;
    if (rank == 0 || !(tensor->is_loaded || tensor->is_stored) ||
        tensor->reaches.dimensions[rank - 1].strides[axis] <= 0)
      continue;
    weight += tensor->element_bytes * rank;
    if (rank > 1 && tensor->element_bytes < *narrowest)
      *narrowest = tensor->element_bytes;
  }
  return weight;
}

LsSearchSpace ls_kernel_space(const LsKernelModel *kernel, const LsHardware *hardware) {
  LsSearchSpace space = {
      .hardware = hardware, .n_axes = kernel->n_axes, .budget = LS_KERNEL_BUDGET};
  /* Axes along which memory is contiguous come first; among equals, the inner one. They start at
   * one aligned run, so that those settled first leave them that much room. */
  int weights[LS_MAX_KERNEL_AXES];
  for (int axis = 0; axis < kernel->n_axes; axis++) {
    int64_t extent = kernel->extents[axis], element_bytes = hardware->align_bytes;
    weights[axis] = adjacency(kernel, axis, &element_bytes);
    int64_t run = hardware->align_bytes / element_bytes;
    space.extents[axis] = extent;
    space.start.tiles[axis] = run < extent ? run : extent;
    int place = axis;
    for (; place > 0 && weights[space.priority[place - 1]] <= weights[axis]; place--)
      space.priority[place] = space.priority[place - 1];
    space.priority[place] = axis;
  }
  return space;
}
