/* Kernels and machines for the tests of tiling. */
#pragma once

#include "ir/tiling/solve.h"

typedef struct {
  const char *name;
  const char *body; /* TVMScript for the statements of a function, with sizes `m` and `n` */
  const char *axes; /* names of loops; a leading ~ makes an axis serial */
} LsTestKernel;

extern const LsTestKernel ls_test_add, ls_test_softmax, ls_test_transpose, ls_test_blur,
    ls_test_row_sum, ls_test_matmul;

#define LS_TEST_N_KERNELS 6
extern const LsTestKernel *const ls_test_kernels[LS_TEST_N_KERNELS];

/* The results live as long as @arena. */
const LsFunc *ls_test_kernel_func(LsArena *arena, const LsTestKernel *kernel);
const LsTilingProblem *ls_test_problem(LsArena *arena, const LsMachine *machine,
                                       const LsTestKernel *kernel, gint64 m, gint64 n);

/* fixtures/machines/small.json: 8 cores with 16 KiB each. */
LsMachine *ls_test_machine(LsArena *arena);
