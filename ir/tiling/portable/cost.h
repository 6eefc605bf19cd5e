/* The cost model: what a tiled kernel does, and how long that takes on a machine.
 *
 * The files of this folder are plain C. Loopscope runs them, and also copies them into the tiling
 * source that it generates, so that both pick the same tiles. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
  LS_MAX_TILE_AXES = 16,
  LS_MAX_BOX_RANK = 8,
};

/* docs/tiling.md describes each figure. */
typedef struct {
  int64_t cores;
  int64_t buffer_bytes; /* the local buffer (UB) of one core */
  int64_t align_bytes;
  int64_t vector_bytes;
  bool double_buffer;
  double load_bytes_per_cycle, store_bytes_per_cycle; /* of one core */
  double memory_bytes_per_cycle;                      /* of all cores together */
  double transfer_cycles, run_cycles;
  double vector_cycles, scalar_cycles, math_cycles, loop_cycles;
  double launch_cycles;
} LsHardware;

/* A tile size for each axis of a problem, and the cores that share the tiles. */
typedef struct {
  int64_t tiles[LS_MAX_TILE_AXES];
  int64_t cores; /* 0 leaves it to the cost model */
} LsChoice;

typedef enum {
  LS_FIT_YES,
  LS_FIT_OVERFLOWS, /* a tile does not fit the local buffer */
  LS_FIT_REFUSED,   /* the schedule does not accept these sizes, and there are no figures */
} LsFit;

/* Every figure is modelled. */
typedef struct {
  LsFit fit;
  double cycles; /* of the whole kernel */
  /* Of the busiest core. Double buffering overlaps the first three, so `cycles` can be less than
   * their sum. */
  double load_cycles, compute_cycles, store_cycles, launch_cycles;
  int64_t buffer_bytes;        /* that one core needs, with padding and double buffering */
  int64_t cores;               /* that get work */
  double buffer_use, core_use; /* as fractions of the machine's; the first can pass 1 */
  double tiles;                /* how many there are */
  double balance;              /* the mean work of the cores used, over the busiest one's */
  double recomputation;        /* operations done over operations needed; 1 if none is repeated */
  double moved_bytes;          /* loaded and stored, by all cores */
} LsCost;
