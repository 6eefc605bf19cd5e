"""Writes pass dumps the size of a model's, out of tiled kernels with seeded sizes."""

import random
from pathlib import Path

PASSES = 20

HEADER = """\
# from tvm.script import ir as I
# from tvm.script import tir as T

@I.ir_module
class Module:
"""

MATMUL = """\
    @T.prim_func
    def {name}(A: T.Buffer(({m}, {k}), "float16"), B: T.Buffer(({k}, {n}), "float16"), \
D: T.Buffer(({m}, {n}), "float32")):
        T.func_attr({{"tir.noalias": T.bool(True)}})
        # with T.block("root"):
        C = T.alloc_buffer(({m}, {n}), scope="local")
        for i_0 in T.parallel({m0}):
            for j_0 in range({n0}):
                for i_1_init in T.unroll({a}):
                    for j_1_init in T.vectorized({b}):
                        with T.block("C_init"):
                            v_i = T.axis.spatial({m}, i_0 * {a} + i_1_init)
                            v_j = T.axis.spatial({n}, j_0 * {b} + j_1_init)
                            T.reads()
                            T.writes(C[v_i, v_j])
                            C[v_i, v_j] = T.float32(0.0)
                for k_0, i_1, k_1 in T.grid({k0}, {a}, {c}):
                    for j_1 in T.vectorized({b}):
                        with T.block("C_update"):
                            v_i = T.axis.spatial({m}, i_0 * {a} + i_1)
                            v_j = T.axis.spatial({n}, j_0 * {b} + j_1)
                            v_k = T.axis.reduce({k}, k_0 * {c} + k_1)
                            T.reads(C[v_i, v_j], A[v_i, v_k], B[v_k, v_j])
                            T.writes(C[v_i, v_j])
                            T.block_attr({{"meta_schedule.tiling_structure": "SSRSRS"}})
                            C[v_i, v_j] = C[v_i, v_j] + T.Cast("float32", A[v_i, v_k]) * \
T.Cast("float32", B[v_k, v_j])
                for ax0, ax1 in T.grid({a}, {b}):
                    with T.block("D"):
                        v_i = T.axis.spatial({m}, i_0 * {a} + ax0)
                        v_j = T.axis.spatial({n}, j_0 * {b} + ax1)
                        T.reads(C[v_i, v_j])
                        T.writes(D[v_i, v_j])
                        D[v_i, v_j] = T.max(C[v_i, v_j], T.float32(0.0))
"""

CONVOLUTION = """\
    @T.prim_func
    def {name}(X: T.Buffer(({k}, {m}, {n}), "float32"), W: T.Buffer(({k}, 3, 3), "float32"), \
Y: T.Buffer(({m}, {n}), "float32")):
        T.func_attr({{"tir.noalias": T.bool(True)}})
        # with T.block("root"):
        P = T.alloc_buffer(({k}, {m} + 2, {n} + 2), scope="shared")
        for y_0_x_0_fused in T.thread_binding({m0} * {n0}, thread="blockIdx.x"):
            for y_1_x_1_fused in T.thread_binding({a} * {b}, thread="threadIdx.x"):
                for c_0 in range({k0}):
                    for ax0, ax1, ax2 in T.grid({c}, {a} + 2, {b} + 2):
                        with T.block("P"):
                            v0 = T.axis.spatial({k}, c_0 * {c} + ax0)
                            v1 = T.axis.spatial({m} + 2, y_0_x_0_fused // {n0} * {a} + ax1)
                            v2 = T.axis.spatial({n} + 2, y_0_x_0_fused % {n0} * {b} + ax2)
                            T.reads(X[v0, v1 - 1, v2 - 1])
                            T.writes(P[v0, v1, v2])
                            P[v0, v1, v2] = T.if_then_else(1 <= v1 and v1 <= {m} and 1 <= v2 and \
v2 <= {n}, X[v0, v1 - 1, v2 - 1], T.float32(0.0))
                    for c_1, ry, rx in T.grid({c}, 3, 3):
                        with T.block("Y"):
                            v_y = T.axis.spatial({m}, y_0_x_0_fused // {n0} * {a} + \
y_1_x_1_fused // {b})
                            v_x = T.axis.spatial({n}, y_0_x_0_fused % {n0} * {b} + \
y_1_x_1_fused % {b})
                            v_c = T.axis.reduce({k}, c_0 * {c} + c_1)
                            v_ry, v_rx = T.axis.remap("RR", [ry, rx])
                            T.reads(P[v_c, v_y + v_ry, v_x + v_rx], W[v_c, v_ry, v_rx])
                            T.writes(Y[v_y, v_x])
                            T.block_attr({{"meta_schedule.thread_extent_high_inclusive": 1024, \
"meta_schedule.thread_extent_low_inclusive": 32, "meta_schedule.tiling_structure": "SSSRRSRS"}})
                            with T.init():
                                Y[v_y, v_x] = T.float32(0.0)
                            Y[v_y, v_x] = Y[v_y, v_x] + P[v_c, v_y + v_ry, v_x + v_rx] * \
W[v_c, v_ry, v_rx]
"""


def kernel(number: int, version: int) -> str:
    """A kernel keeps its sizes in each version, and takes another tiling."""
    sizes = random.Random(number)
    m, n, k = (32 * sizes.randint(1, 64) for _ in range(3))
    a, b, c = 2 << (number + version) % 4, 2 << sizes.randrange(4), 2 << version % 3
    tiles = {"a": a, "b": b, "c": c, "m0": m // a, "n0": n // b, "k0": k // c}
    template, family = (MATMUL, "matmul") if number % 2 else (CONVOLUTION, "conv")
    return template.format(name=f"{family}_{number}", m=m, n=n, k=k, **tiles)


def changes_something(position: int) -> bool:
    return position % 4 > 0


def write_dump(folder: Path, functions: int, passes: int = PASSES) -> list[Path]:
    """Every fourth pass changes nothing; each of the others tiles one function in fifty anew."""
    folder.mkdir(parents=True)
    choices = random.Random(1)
    versions = [0] * functions
    kernels = [kernel(number, 0) for number in range(functions)]
    paths = [folder / f"{position:03d}_Pass{position}.py" for position in range(passes)]
    for position, path in enumerate(paths):
        if changes_something(position):
            for number in choices.sample(range(functions), max(functions // 50, 1)):
                versions[number] += 1
                kernels[number] = kernel(number, versions[number])
        path.write_text(HEADER + "\n".join(kernels))
    return paths
