#include "tests/schedule/operators.h"

static const char OPERATORS[] =
    "def dense():\n"
    "    @T.prim_func\n"
    "    def main(X: T.Buffer((10, 6)), W: T.Buffer((6, 8)), act: T.Buffer((10, 8))):\n"
    "        square = T.alloc_buffer((10, 6))\n"
    "        dot = T.alloc_buffer((10, 8))\n"
    "        for i, k in T.grid(10, 6):\n"
    "            with T.block('square'):\n"
    "                vi, vk = T.axis.remap('SS', [i, k])\n"
    "                square[vi, vk] = X[vi, vk] * X[vi, vk]\n"
    "        for i, j, k in T.grid(10, 8, 6):\n"
    "            with T.block('dot'):\n"
    "                vi, vj, vk = T.axis.remap('SSR', [i, j, k])\n"
    "                with T.init():\n"
    "                    dot[vi, vj] = T.float32(0)\n"
    "                dot[vi, vj] = dot[vi, vj] + square[vi, vk] * W[vk, vj]\n"
    "        for i, j in T.grid(10, 8):\n"
    "            with T.block('act'):\n"
    "                vi, vj = T.axis.remap('SS', [i, j])\n"
    "                act[vi, vj] = T.max(dot[vi, vj], T.float32(0))\n"
    "    return main\n"
    "def smooth():\n"
    "    @T.prim_func\n"
    "    def main(A: T.Buffer((18,)), out: T.Buffer((16,))):\n"
    "        double = T.alloc_buffer((18,))\n"
    "        left = T.alloc_buffer((16,))\n"
    "        right = T.alloc_buffer((16,))\n"
    "        for x in range(18):\n"
    "            with T.block('double'):\n"
    "                v = T.axis.spatial(18, x)\n"
    "                double[v] = A[v] + A[v]\n"
    "        for x in range(16):\n"
    "            with T.block('left'):\n"
    "                v = T.axis.spatial(16, x)\n"
    "                left[v] = double[v] + double[v + 1]\n"
    "        for x in range(16):\n"
    "            with T.block('right'):\n"
    "                v = T.axis.spatial(16, x)\n"
    "                right[v] = double[v + 2]\n"
    "        for x in range(16):\n"
    "            with T.block('out'):\n"
    "                v = T.axis.spatial(16, x)\n"
    "                out[v] = left[v] - right[v]\n"
    "    return main\n"
    "def single():\n"
    "    x = te.placeholder((1, 8), name='x')\n"
    "    y = te.compute((1, 8), lambda i, j: x[i, j] + 1.0, name='y')\n"
    "    z = te.compute((1, 8), lambda i, j: y[i, j] * 2.0, name='z')\n"
    "    return te.create_prim_func([x, z])\n"
    "def rows():\n"
    "    @T.prim_func\n"
    "    def main(x: T.handle, t: T.handle):\n"
    "        n = T.int64()\n"
    "        X = T.match_buffer(x, (n, T.int64(12)))\n"
    "        total = T.match_buffer(t, (n,))\n"
    "        for i, k in T.grid(n, T.int64(12)):\n"
    "            with T.block('total'):\n"
    "                vi, vk = T.axis.remap('SR', [i, k])\n"
    "                with T.init():\n"
    "                    total[vi] = T.float32(0)\n"
    "                total[vi] = total[vi] + X[vi, vk]\n"
    "    return main\n";

static const struct {
  const char *name, *loops;
} LOOPS[] = {
    {"dense", "square_i, square_k = sch.get_loops('square')\n"
              "dot_i, dot_j, dot_k = sch.get_loops('dot')\n"
              "act_i, act_j = sch.get_loops('act')\n"},
    {"smooth", "double_x, = sch.get_loops('double')\n"
               "left_x, = sch.get_loops('left')\n"
               "right_x, = sch.get_loops('right')\n"
               "out_x, = sch.get_loops('out')\n"},
    {"single", "y_i, y_j = sch.get_loops('y')\n"},
    {"rows", "total_i, total_k = sch.get_loops('total')\n"},
};

LsTimeline *schedule_operator(const char *name, const char *script) {
  for (gsize i = 0; i < G_N_ELEMENTS(LOOPS); i++) {
    if (!g_str_equal(LOOPS[i].name, name))
      continue;
    g_autofree char *text = g_strdup_printf("%ssch = tir.Schedule(%s())\n%s%s\n", OPERATORS, name,
                                            LOOPS[i].loops, script);
    return ls_test_load(text);
  }
  g_assert_not_reached();
}
