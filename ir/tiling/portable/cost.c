#include "ir/tiling/portable/cost.h"

#include <math.h>

/* Past this, a count of bytes only has to stay too large. */
#define MOST_BYTES 1e18

/* A box is moved and kept as runs of adjacent elements, each padded to the alignment. */
typedef struct {
  double count, bytes;
} Runs;

static Runs runs_of(const LsHardware *hardware, const LsBox *box) {
  Runs runs = {1, box->element_bytes};
  bool is_adjacent = true;
  for (int i = box->rank - 1; i >= 0; i--) {
    if (is_adjacent)
      runs.bytes *= (double)box->sizes[i];
    else
      runs.count *= (double)box->sizes[i];
    is_adjacent = is_adjacent && box->sizes[i] == box->lengths[i];
  }
  double unit = (double)hardware->align_bytes;
  runs.bytes = ceil(runs.bytes / unit) * unit;
  return runs;
}

double ls_box_bytes(const LsHardware *hardware, const LsBox *box, bool is_moved) {
  Runs runs = runs_of(hardware, box);
  return fmin(runs.count * runs.bytes * (is_moved && hardware->double_buffer ? 2 : 1), MOST_BYTES);
}

void ls_work_move(LsWork *work, const LsHardware *hardware, const LsBox *box, double times,
                  bool is_store) {
  Runs runs = runs_of(hardware, box);
  *(is_store ? &work->store_bytes : &work->load_bytes) += times * runs.count * runs.bytes;
  *(is_store ? &work->store_overhead : &work->load_overhead) +=
      times * (hardware->transfer_cycles + runs.count * hardware->run_cycles);
}

double ls_operations_count(LsOperations operations) {
  return operations.simple + operations.math;
}

static int64_t lanes_of(const LsHardware *hardware, LsOperations operations) {
  int64_t lanes = hardware->vector_bytes / operations.element_bytes;
  return lanes > 0 ? lanes : 1;
}

void ls_work_compute(LsWork *work, const LsHardware *hardware, LsOperations operations, double rows,
                     int64_t length) {
  int64_t lanes = lanes_of(hardware, operations), n_vectors = length / lanes;
  /* What is left over takes one vector under a mask, or else a shorter one for each
   * binary digit. */
  for (int64_t rest = length % lanes; rest > 0;
       rest = hardware->vector_masks ? 0 : rest & (rest - 1))
    n_vectors++;
  double each_vector =
      operations.simple * hardware->vector_cycles + operations.math * hardware->math_cycles;
  double links = !operations.is_chain ? 0 : (double)(operations.has_lanes ? n_vectors : length);
  work->compute_cycles += rows * (hardware->loop_cycles + (double)n_vectors * each_vector +
                                  (double)length * operations.gathers * hardware->gather_cycles +
                                  links * hardware->reduce_cycles);
  work->operations += rows * (double)length * ls_operations_count(operations);
}

void ls_work_guard(LsWork *work, const LsHardware *hardware, LsOperations operations,
                   double elements, double skipped) {
  if (!hardware->vector_masks)
    work->compute_cycles +=
        (elements / (double)lanes_of(hardware, operations) + skipped) * hardware->guard_cycles;
}

/* Caches choose for themselves what to keep. The larger a tile, the more of it has left the near
 * one by the time that it is read again, and the more of what it moves is pushed out too early. */
static double spill_cycles(const LsWork *work, const LsHardware *hardware) {
  double near = (double)hardware->near_bytes, held = work->buffer_bytes;
  if (near == 0)
    return 0;
  double crowding = fmin(1, held / (double)hardware->buffer_bytes);
  return hardware->spill_cycles * (work->reused_bytes * held / (held + near) +
                                   (work->load_bytes + work->store_bytes) * crowding);
}

int64_t ls_cores_with_work(double jobs, int64_t cores) {
  return jobs < 1 ? 1 : (int64_t)ceil(jobs / ceil(jobs / (double)cores));
}

LsCost ls_work_cost(const LsWork *work, const LsHardware *hardware, int64_t cores, double share) {
  double shared_rate = hardware->memory_bytes_per_cycle / (double)cores;
  LsCost cost = {
      .fit = work->buffer_bytes <= (double)hardware->buffer_bytes ? LS_FIT_YES : LS_FIT_OVERFLOWS,
      .load_cycles = share * (work->load_overhead +
                              work->load_bytes / fmin(hardware->load_bytes_per_cycle, shared_rate)),
      .compute_cycles = share * (work->compute_cycles + spill_cycles(work, hardware)),
      .store_cycles =
          share * (work->store_overhead +
                   work->store_bytes / fmin(hardware->store_bytes_per_cycle, shared_rate)),
      .launch_cycles = hardware->launch_cycles + (double)(cores - 1) * hardware->core_cycles,
      .buffer_bytes = (int64_t)fmin(work->buffer_bytes, MOST_BYTES),
      .cores = cores,
      .buffer_use = work->buffer_bytes / (double)hardware->buffer_bytes,
      .core_use = (double)cores / (double)hardware->cores,
      .tiles = work->tiles,
      .balance = fmin(1, 1 / (share * (double)cores)),
      .recomputation =
          work->needed_operations > 0 ? fmax(1, work->operations / work->needed_operations) : 1,
      .moved_bytes = work->load_bytes + work->store_bytes,
  };
  double busy = cost.load_cycles + cost.compute_cycles + cost.store_cycles;
  if (hardware->double_buffer) {
    /* The slowest unit works all the time; the others show only as the pipeline fills
     * and drains. */
    double slowest = fmax(cost.compute_cycles, fmax(cost.load_cycles, cost.store_cycles));
    busy = slowest + (busy - slowest) / fmax(1, ceil(work->tiles / (double)cores));
  }
  cost.cycles = busy + cost.launch_cycles;
  return cost;
}
