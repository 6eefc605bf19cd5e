#include "tests/tiling/kernels.h"

#include "ir/core/walk.h"
#include "tests/support/support.h"

#include <string.h>

const LsTestKernel ls_test_add = {
    "add",
    "X = T.match_buffer(x, (m, n)); B = T.match_buffer(w, (n,)); Y = T.match_buffer(y, (m, n))\n"
    "for i, j in T.grid(m, n):\n"
    "  Y[i, j] = X[i, j] + B[j]\n",
    "i j"};

const LsTestKernel ls_test_softmax = {
    "softmax",
    "X = T.match_buffer(x, (m, n)); Y = T.match_buffer(y, (m, n))\n"
    "E = T.alloc_buffer((m, n)); S = T.alloc_buffer((m,))\n"
    "for i, k in T.grid(m, n):\n"
    "  E[i, k] = T.exp(X[i, k])\n"
    "for i, k in T.grid(m, n):\n"
    "  with T.block('S'):\n"
    "    vi, vk = T.axis.remap('SR', [i, k])\n"
    "    with T.init():\n"
    "      S[vi] = T.float32(0)\n"
    "    S[vi] = S[vi] + E[vi, vk]\n"
    "for i, j in T.grid(m, n):\n"
    "  Y[i, j] = E[i, j] / S[i]\n",
    "i j"};

const LsTestKernel ls_test_transpose = {
    "transpose",
    "X = T.match_buffer(x, (n, m)); B = T.match_buffer(w, (m,)); Y = T.match_buffer(y, (m, n))\n"
    "for i, j in T.grid(m, n):\n"
    "  Y[i, j] = X[j, i] * B[i]\n",
    "i j"};

const LsTestKernel ls_test_blur = {
    "blur",
    "X = T.match_buffer(x, (m + 2, 2 * n + 1)); Y = T.match_buffer(y, (m, n))\n"
    "for i, j in T.grid(m, n):\n"
    "  Y[i, j] = X[i, 2 * j] + X[i + 2, 2 * j + 2]\n",
    "i j"};

const LsTestKernel ls_test_row_sum = {
    "row-sum",
    "X = T.match_buffer(x, (m, n), 'float16'); Y = T.match_buffer(y, (m,), 'float16')\n"
    "S = T.alloc_buffer((m,))\n"
    "for i, k in T.grid(m, n):\n"
    "  with T.block('S'):\n"
    "    vi, vk = T.axis.remap('SR', [i, k])\n"
    "    with T.init():\n"
    "      S[vi] = T.float32(0)\n"
    "    S[vi] = S[vi] + T.Cast('float32', X[vi, vk])\n"
    "for i in range(m):\n"
    "  Y[i] = T.Cast('float16', S[i])\n",
    "i ~k"};

const LsTestKernel ls_test_matmul = {
    "matmul",
    "X = T.match_buffer(x, (m, n)); W = T.match_buffer(w, (n, n)); Y = T.match_buffer(y, (m, n))\n"
    "for i, j, k in T.grid(m, n, n):\n"
    "  with T.block('Y'):\n"
    "    vi, vj, vk = T.axis.remap('SSR', [i, j, k])\n"
    "    with T.init():\n"
    "      Y[vi, vj] = T.float32(0)\n"
    "    Y[vi, vj] = Y[vi, vj] + X[vi, vk] * W[vk, vj]\n",
    "i j ~k"};

const LsTestKernel *const ls_test_kernels[] = {&ls_test_add,  &ls_test_softmax, &ls_test_transpose,
                                               &ls_test_blur, &ls_test_row_sum, &ls_test_matmul};

const LsFunc *ls_test_kernel_func(LsArena *arena, const LsTestKernel *kernel) {
  g_autoptr(GString) body = g_string_new(kernel->body);
  g_string_replace(body, "\n", "\n  ", 0);
  const char *script = ls_format(arena,
                                 "@T.prim_func\n"
                                 "def main(x: T.handle, %sy: T.handle):\n"
                                 "  m = T.int32(); n = T.int32()\n"
                                 "  %s\n",
                                 strstr(kernel->body, "(w,") ? "w: T.handle, " : "", body->str);
  LsTimeline *timeline =
      ls_arena_adopt(arena, ls_test_load(script), (GDestroyNotify)ls_timeline_unref);
  return ls_module_entry(ls_test_result(timeline));
}

const LsTilingProblem *ls_test_problem(LsArena *arena, const LsMachine *machine,
                                       const LsTestKernel *kernel, gint64 m, gint64 n) {
  const LsFunc *func = ls_test_kernel_func(arena, kernel);
  LsStmts loops = ls_stmt_collect(arena, func->root, LS_STMT_LOOP);
  LsKernelAxes axes = {0};
  g_auto(GStrv) names = g_strsplit(kernel->axes, " ", -1);
  for (char **name = names; *name; name++) {
    LsKernelAxis axis = {.is_serial = **name == '~'};
    axis.name = ls_strdup(arena, *name + axis.is_serial);
    LS_EACH (loop, loops)
      if (g_str_equal(ls_stmt_name(loop), axis.name))
        ls_list_push(arena, &axis.loops, loop->id);
    ls_list_push(arena, &axes, axis);
  }
  LsSizes sizes = LS_LIST_OF(LsSizes, {"m", m}, {"n", n});
  const LsTilingProblem *problem =
      ls_kernel_problem(arena, machine, func, axes, sizes, NULL, NULL, NULL);
  g_assert_nonnull(problem);
  return problem;
}

LsMachine *ls_test_machine(LsArena *arena) {
  const LsMachine *machine =
      ls_machine_open(arena, ls_test_path("fixtures/machines/small.json"), NULL);
  g_assert_nonnull(machine);
  return ls_arena_copy(arena, machine, sizeof *machine);
}
