/* A fused kernel in closed form: what each tensor and stage covers, given the tile's sizes. */
#pragma once

#include "ir/tiling/portable/search.h"

enum {
  LS_MAX_KERNEL_AXES = 8,
  LS_KERNEL_BUDGET = 100000,
};

/* Along one dimension, a tile reaches 1 + halo + the sum of strides[a] * (tiles[a] - 1) elements,
 * and at most the whole length. */
typedef struct {
  int64_t length;
  bool is_whole;
  int64_t halo;
  double strides[LS_MAX_KERNEL_AXES];
} LsReach;

typedef struct {
  int rank;
  LsReach dimensions[LS_MAX_BOX_RANK];
  unsigned inside; /* a bit for each serial axis whose tile loop is around it */
} LsReaches;

typedef struct {
  LsReaches reaches;
  int element_bytes;
  bool is_loaded, is_stored;
  int reuses; /* how often a tile comes back to it */
} LsKernelTensor;

typedef struct {
  LsReaches reaches; /* of its loops; the last is the one that it runs in vectors */
  LsOperations operations;
} LsKernelStage;

typedef struct {
  int n_axes, n_tensors, n_stages;
  int64_t extents[LS_MAX_KERNEL_AXES];
  unsigned serial_axes; /* a bit for each */
  const LsKernelTensor *tensors;
  const LsKernelStage *stages;
} LsKernelModel;

LS_PORTABLE LsBox ls_kernel_box(const LsKernelModel *kernel, const LsKernelTensor *tensor,
                                const int64_t *tiles);

/* Where @choice has no cores, takes the fastest count of @least_cores or more, or else the most
 * that have work. Sets them to those that get work. */
LS_PORTABLE LsCost ls_kernel_cost(const LsKernelModel *kernel, const LsHardware *hardware,
                                  LsChoice *choice, int64_t least_cores);

/* All of it but `evaluate` and `data`. */
LS_PORTABLE LsSearchSpace ls_kernel_space(const LsKernelModel *kernel, const LsHardware *hardware);
