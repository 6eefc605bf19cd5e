/* The cost model: what a tiled kernel does, and how long that takes on a machine.
 *
 * The files of this folder are plain C. Loopscope runs them, and also copies them into the tiling
 * source that it generates, so that both pick the same tiles. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The generated source defines this as `static inline`. */
#ifndef LS_PORTABLE
#define LS_PORTABLE
#endif

enum {
  LS_MAX_TILE_AXES = 16,
  LS_MAX_BOX_RANK = 8,
};

/* docs/tiling.md describes each figure. */
typedef struct {
  int64_t cores;
  int64_t buffer_bytes; /* the local buffer (UB) of one core */
  int64_t near_bytes;   /* a faster cache in front of it; 0 if there is none */
  int64_t align_bytes;
  int64_t vector_bytes;
  bool double_buffer, vector_masks;
  double load_bytes_per_cycle, store_bytes_per_cycle; /* of one core */
  double memory_bytes_per_cycle;                      /* of all cores together */
  double transfer_cycles, run_cycles, spill_cycles;
  double vector_cycles, math_cycles, reduce_cycles, gather_cycles, loop_cycles;
  double guard_cycles, launch_cycles, core_cycles;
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

/* A rectangular part of a row-major buffer. */
typedef struct {
  int rank, element_bytes;
  int64_t sizes[LS_MAX_BOX_RANK];
  int64_t lengths[LS_MAX_BOX_RANK]; /* of the whole buffer */
} LsBox;

/* What one statement does for one element. */
typedef struct {
  int simple;        /* arithmetic, loads and the store */
  int math;          /* calls such as exp */
  int gathers;       /* accesses that the innermost loop walks across rows */
  bool is_chain;     /* the innermost loop accumulates into one element */
  bool has_lanes;    /* and does so in a vector, whose lanes are joined at the end */
  int element_bytes; /* of its widest type */
} LsOperations;

/* The totals of one loop nest, over all its tiles. */
typedef struct {
  double tiles;
  double load_bytes, store_bytes;
  double load_overhead, store_overhead; /* cycles spent on starting transfers and runs */
  double compute_cycles;
  double reused_bytes; /* read again within a tile */
  double operations, needed_operations;
  double buffer_bytes;
} LsWork;

/* The local buffer that @box takes. One that is loaded or stored may be held twice. */
LS_PORTABLE double ls_box_bytes(const LsHardware *hardware, const LsBox *box, bool is_moved);

LS_PORTABLE void ls_work_move(LsWork *work, const LsHardware *hardware, const LsBox *box,
                              double times, bool is_store);

/* @rows runs of an innermost loop of @length iterations. */
LS_PORTABLE void ls_work_compute(LsWork *work, const LsHardware *hardware, LsOperations operations,
                                 double rows, int64_t length);

/* The guards of a loop that has a tail: a test for each vector of @elements, and one for each of
 * the @skipped ones. A machine with masks has no need of them. */
LS_PORTABLE void ls_work_guard(LsWork *work, const LsHardware *hardware, LsOperations operations,
                               double elements, double skipped);

/* The measure of `operations` and `needed_operations`, for one element. */
LS_PORTABLE double ls_operations_count(LsOperations operations);

/* How many of @cores get work, when each takes as many of @jobs as the first one does. */
LS_PORTABLE int64_t ls_cores_with_work(double jobs, int64_t cores);

/* The busiest of the @cores does the fraction @share of @work. */
LS_PORTABLE LsCost ls_work_cost(const LsWork *work, const LsHardware *hardware, int64_t cores,
                                double share);
