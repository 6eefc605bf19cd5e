/* Deriving the closed form of a fused kernel's cost from its loop IR. */
#pragma once

#include "ir/tiling/portable/kernel.h"
#include "ir/tiling/problem.h"

typedef struct LsTiledKernel {
  LsKernelModel model;
  LsBuffers buffers; /* one for each tensor */
  /* The model's numbers as expressions of @size_vars, for the tiling source. */
  LsExprs size_vars, extents;
  LS_LIST(LsExprs) tensor_lengths, stage_lengths;
} LsTiledKernel;
