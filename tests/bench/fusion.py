"""Fused kernels against the same operators as kernels of their own, both tiled by `compile`."""

import ctypes
import json
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tests.bench.kernels import build_source
from tests.bench.race import Row, Setting, Work

M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Case:
    fixture: str
    rows: int
    columns: int
    inputs: Callable[[int, int], list[tuple[int, ...]]]
    reference: Callable[..., Any]
    limit: float
    dtype: str = "float32"


def softmax(x: Any) -> Any:
    power = np.exp(x - x.max(1, keepdims=True))
    return power / power.sum(1, keepdims=True)


def layer_norm(x: Any, gain: Any, bias: Any) -> Any:
    return (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5) * gain + bias


def half_sum(x: Any) -> Any:
    return x.sum(1, dtype=np.float32).astype(np.float16)


def chain(x: Any, bias: Any, gain: Any) -> Any:
    return np.maximum((x + bias).T * gain, 0)


CASES = [
    Case("softmax", 4096, 1024, lambda n, m: [(n, m)], softmax, 1),
    Case("layer-norm", 8192, 768, lambda n, m: [(n, m), (m,), (m,)], layer_norm, 1),
    Case("half-sum", 4096, 4096, lambda n, m: [(n, m)], half_sum, 1, "float16"),
    Case("chain", 4096, 768, lambda n, m: [(n, m), (m,), (n,)], chain, 0.5),
]


def compile_case(setting: Setting, case: Case, is_symbolic: bool, flags: str) -> tuple[Any, Any]:
    """The built function, and what `compile` says of it."""
    sizes = {"n": case.rows, "m": case.columns}
    shape = 'te.var("n"), te.var("m")' if is_symbolic else f"{case.rows}, {case.columns}"
    script = Path(f"fixtures/compile/{case.fixture}.py").read_text()
    source = setting.scratch / "compiled.c"
    command = [
        str(setting.loopscope),
        "compile",
        "-",
        "--json",
        "-o",
        str(source),
        "--flags",
        flags,
    ]
    report = subprocess.run(
        command + [f"--size={name}={size}" for name, size in sizes.items() if is_symbolic],
        input=re.sub(r"(?m)^rows, columns = .*", f"rows, columns = {shape}", script),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    name = f"{case.fixture}-{is_symbolic}-{bool(flags)}"
    return build_source(setting, name, source.read_text()), json.loads(report)


def aligned(array: Any) -> Any:
    """A copy that starts on a cache line, as a framework's tensors do."""
    memory = np.empty(array.nbytes + 64, np.uint8)
    start = -memory.ctypes.data % 64
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def prepare(case: Case, is_symbolic: bool, setting: Setting) -> tuple[Work, Work]:
    # Keep freed memory, or the unfused side would pay for fresh pages on every run.
    ctypes.CDLL(None).mallopt(M_MMAP_MAX, 0)
    ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 2**31 - 1)

    fused, report = compile_case(setting, case, is_symbolic, "")
    skip_file = setting.scratch / "all.ini"
    skip_file.write_text("\n".join(["[ByNodeName]", *(op["name"] for op in report["operators"])]))
    apart, _ = compile_case(setting, case, is_symbolic, f"--skip_node_names_cfg={skip_file}")

    random = np.random.default_rng(1)
    shapes = case.inputs(case.rows, case.columns)
    inputs = [aligned(random.uniform(-1, 1, shape).astype(case.dtype)) for shape in shapes]
    expected = case.reference(*inputs)
    arrays = [*inputs, aligned(expected)]
    arguments = [array.ctypes.data_as(ctypes.c_void_p) for array in arrays]
    arguments += [case.rows, case.columns] if is_symbolic else []
    sides = partial(fused, *arguments), partial(apart, *arguments)
    slack = 1e-2 if case.dtype == "float16" else 1e-4
    for side in sides:
        arrays[-1].fill(np.nan)
        side()
        np.testing.assert_allclose(arrays[-1], expected, rtol=slack, atol=slack / 10)
    return sides


ROWS = [
    Row(
        f"fused {case.fixture}{' (n, m)' if is_symbolic else ''}",
        "unfused",
        case.limit,
        partial(prepare, case, is_symbolic),
    )
    for is_symbolic in (False, True)
    for case in CASES
]
