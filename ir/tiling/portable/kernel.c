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

/* How often a tensor or stage has @shape. It happens once for all tiles of a serial axis that it is
 * not inside, and is counted with the full ones. */
static double times_of(const LsKernelModel *kernel, const TileShape *shape, unsigned inside) {
  unsigned outside = kernel->serial_axes & ~inside;
  double times = shape->tails & outside ? 0 : 1;
  for (int axis = 0; axis < kernel->n_axes; axis++)
    if (!has_axis(outside, axis))
      times *= shape->counts[axis];
  return times;
}

static void add_tiles(LsWork *work, const LsKernelModel *kernel, const LsHardware *hardware,
                      const TileShape *shape) {
  double most_pieces = 0;
  for (int i = 0; i < kernel->n_tensors; i++) {
    const LsKernelTensor *tensor = &kernel->tensors[i];
    LsBox box = ls_kernel_box(kernel, tensor, shape->sizes);
    double times = times_of(kernel, shape, tensor->reaches.inside);
    if (tensor->is_loaded)
      ls_work_move(work, hardware, &box, times, false);
    if (tensor->is_stored)
      ls_work_move(work, hardware, &box, times, true);
    if (!shape->tails)
      work->buffer_bytes += ls_box_bytes(hardware, &box, tensor->is_loaded || tensor->is_stored);
  }
  for (int i = 0; i < kernel->n_stages; i++) {
    const LsKernelStage *stage = &kernel->stages[i];
    double rows = times_of(kernel, shape, stage->reaches.inside);
    most_pieces = fmax(most_pieces, rows);
    double needed = ls_operations_count(stage->operations);
    int64_t length = 1;
    for (int k = 0; k < stage->reaches.rank; k++) {
      rows *= (double)length;
      length = reach_size(kernel, &stage->reaches.dimensions[k], shape->sizes);
      needed *= (double)stage->reaches.dimensions[k].length;
    }
    ls_work_compute(work, hardware, stage->operations, rows, length);
    if (!shape->tails)
      work->needed_operations += needed;
  }
  work->tiles += most_pieces;
}

static LsWork work_of(const LsKernelModel *kernel, const LsHardware *hardware,
                      const int64_t *tiles) {
  LsWork work = {0};
  for (unsigned tails = 0; tails < 1u << kernel->n_axes; tails++) {
    TileShape shape = {.tails = tails};
    bool exists = true;
    for (int axis = 0; axis < kernel->n_axes && exists; axis++) {
      int64_t n_full = kernel->extents[axis] / tiles[axis];
      shape.sizes[axis] = has_axis(tails, axis) ? kernel->extents[axis] % tiles[axis] : tiles[axis];
      shape.counts[axis] = has_axis(tails, axis) ? 1 : (double)n_full;
      exists = shape.sizes[axis] > 0;
    }
    if (exists)
      add_tiles(&work, kernel, hardware, &shape);
  }
  return work;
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

/* The bytes for each element that lie next to each other in memory along @axis. */
static int adjacent_bytes(const LsKernelModel *kernel, int axis) {
  int bytes = 0;
  for (int i = 0; i < kernel->n_tensors; i++) {
    const LsKernelTensor *tensor = &kernel->tensors[i];
    int rank = tensor->reaches.rank;
    if (rank > 0 && (tensor->is_loaded || tensor->is_stored) &&
        tensor->reaches.dimensions[rank - 1].strides[axis] > 0)
      bytes += tensor->element_bytes * rank;
  }
  return bytes;
}

LsSearchSpace ls_kernel_space(const LsKernelModel *kernel, const LsHardware *hardware) {
  LsSearchSpace space = {
      .hardware = hardware, .n_axes = kernel->n_axes, .budget = LS_KERNEL_BUDGET};
  /* Axes along which memory is contiguous come first; among equals, the inner one. */
  for (int axis = 0; axis < kernel->n_axes; axis++) {
    space.extents[axis] = kernel->extents[axis];
    space.start.tiles[axis] = 1;
    int place = axis;
    for (; place > 0 &&
           adjacent_bytes(kernel, space.priority[place - 1]) <= adjacent_bytes(kernel, axis);
         place--)
      space.priority[place] = space.priority[place - 1];
    space.priority[place] = axis;
  }
  return space;
}
