"""Pass dumps made by the real TVM: a CPU kernel, a GPU kernel and a Relax model."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tvm
from tvm import relax, s_tir, te
from tvm.ir.instrument import DumpIR
from tvm.relax.frontend import nn


def matmul(rows: Any) -> Any:
    a = te.placeholder((rows, 32), name="a")
    b = te.placeholder((32, 64), name="b")
    k = te.reduce_axis((0, 32), name="k")
    c = te.compute((rows, 64), lambda i, j: te.sum(a[i, k] * b[k, j], axis=k), name="c")
    return s_tir.Schedule(te.create_prim_func([a, b, c]))


def cpu_kernel() -> tuple[Any, Any]:
    sch = matmul(te.var("n"))
    block = sch.get_sblock("c")
    i, j, k = sch.get_loops(block)
    outer, lanes = sch.split(j, [None, 8])
    sch.reorder(k, lanes)
    sch.reverse_compute_at(sch.cache_write(block, 0, "local"), outer)
    sch.parallel(i)
    sch.vectorize(lanes)
    sch.decompose_reduction(block, k)
    return sch.mod, "llvm"


def gpu_kernel() -> tuple[Any, Any]:
    sch = matmul(16)
    block = sch.get_sblock("c")
    i, j, k = sch.get_loops(block)
    sch.bind(i, "blockIdx.x")
    sch.bind(k, "threadIdx.x")
    staged = sch.cache_read(block, 0, "shared")
    sch.compute_at(staged, j)
    sch.bind(sch.get_loops(staged)[-1], "threadIdx.x")
    return sch.mod, tvm.target.Target({"kind": "cuda", "arch": "sm_80"}, host="llvm")


class Perceptron(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        self.hidden = nn.Linear(8, 16)
        self.scores = nn.Linear(16, 4)

    def forward(self, x: Any) -> Any:
        return nn.op.softmax(self.scores(nn.op.relu(self.hidden(x))))


def relax_model(batch: int | str = "batch") -> tuple[Any, Any]:
    spec = {"forward": {"x": nn.spec.Tensor((batch, 8), "float32")}}
    module, _ = Perceptron().export_tvm(spec=spec)
    return relax.get_pipeline("zero")(module), "llvm"


PROGRAMS: dict[str, Callable[[], tuple[Any, Any]]] = {
    "cpu": cpu_kernel,
    "gpu": gpu_kernel,
    "relax": relax_model,
}


def write_dump(name: str, folder: Path) -> None:
    with tvm.transform.PassContext(opt_level=3, instruments=[DumpIR(str(folder))]):
        module, target = PROGRAMS[name]()
        # Without the CUDA toolkit, the build ends after the last pass.
        with contextlib.suppress(RuntimeError) if name == "gpu" else contextlib.nullcontext():
            tvm.compile(module, target=target)
