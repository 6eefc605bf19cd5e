"""Our generated C against TVM's LLVM build, both from the program that TVM has scheduled."""

import ctypes
import re
import subprocess
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import tvm
from tvm import s_tir, te

from tests.bench.race import Row, Setting, Work

Shape = tuple[int, ...]
Kernel = tuple[Any, list[Shape]]
"""A scheduled module, and the shapes of its float32 parameters; the last is the output."""


def matmul() -> Kernel:
    n = 512
    a, b = te.placeholder((n, n), name="A"), te.placeholder((n, n), name="B")
    k = te.reduce_axis((0, n), name="k")
    c = te.compute((n, n), lambda i, j: te.sum(a[i, k] * b[k, j], axis=k), name="C")
    sch = s_tir.Schedule(te.create_prim_func([a, b, c]))
    block = sch.get_sblock("C")
    tile = sch.cache_write(block, 0, "global")
    rows, columns, depth = sch.get_loops(block)
    i_outer, i_inner = sch.split(rows, [None, 4])
    j_outer, j_inner = sch.split(columns, [None, 64])
    sch.reorder(j_outer, i_outer, depth, i_inner, j_inner)
    sch.reverse_compute_at(tile, i_outer)
    sch.vectorize(j_inner)
    sch.vectorize(sch.get_loops(tile)[-1])
    sch.unroll(i_inner)
    sch.parallel(j_outer)
    sch.decompose_reduction(block, depth)
    return sch.mod, [(n, n)] * 3


def softmax() -> Kernel:
    shape = rows, columns = 512, 1024
    x = te.placeholder(shape, name="X")
    k, r = te.reduce_axis((0, columns), name="k"), te.reduce_axis((0, columns), name="r")
    peak = te.compute((rows,), lambda i: te.max(x[i, k], axis=k), name="peak")
    power = te.compute(shape, lambda i, j: te.exp(x[i, j] - peak[i]), name="power")
    total = te.compute((rows,), lambda i: te.sum(power[i, r], axis=r), name="total")
    share = te.compute(shape, lambda i, j: power[i, j] / total[i], name="share")
    sch = s_tir.Schedule(te.create_prim_func([x, share]))
    row = sch.get_loops(sch.get_sblock("share"))[0]
    for name in ("total", "power", "peak"):
        sch.compute_at(sch.get_sblock(name), row)
    for name in ("power", "share"):
        sch.vectorize(sch.split(sch.get_loops(sch.get_sblock(name))[-1], [None, 16])[1])
    sch.parallel(row)
    return sch.mod, [shape, shape]


def build_source(setting: Setting, name: str, source: str) -> Any:
    """Builds with the command that the source itself names, which `run --native` uses too."""
    command = re.findall(r"Build with: (.*) \*/", source)[0].split()
    library = setting.scratch / f"{name}.so"
    rest = ["-shared", "-fPIC", "-o", str(library), "-x", "c", "-", "-lm"]
    subprocess.run(command + rest, input=source, text=True, check=True)
    return ctypes.CDLL(str(library)).run_main


def build_ours(setting: Setting, name: str, module: Any) -> Any:
    source = subprocess.run(
        [setting.loopscope, "emit", "-", "--target", "c"],
        input=module.script(),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    return build_source(setting, name, source)


def prepare(make_kernel: Callable[[], Kernel], setting: Setting) -> tuple[Work, Work]:
    module, shapes = make_kernel()
    random = np.random.default_rng(1)
    tensors = [tvm.runtime.tensor(random.random(shape, dtype=np.float32)) for shape in shapes]
    pointers = [ctypes.c_void_p(np.from_dlpack(tensor).ctypes.data) for tensor in tensors]
    target = {"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()}
    ours = partial(build_ours(setting, make_kernel.__name__, module), *pointers)
    theirs = partial(tvm.tirx.build(module, target=target)["main"], *tensors)

    ours()
    computed = tensors[-1].numpy()
    theirs()
    np.testing.assert_allclose(computed, tensors[-1].numpy(), rtol=1e-4)
    return ours, theirs


ROWS = [
    Row("matmul 512x512x512", "TVM", 1.25, partial(prepare, matmul)),
    Row("softmax 512x1024", "TVM", 1.25, partial(prepare, softmax)),
]
