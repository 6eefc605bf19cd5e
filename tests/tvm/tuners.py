"""Replays what MetaSchedule and DLight make of TVM's own workloads, and reports where we part.

LOOPSCOPE=build/app/loopscope python -m tests.tvm.tuners --seeds 3 --keep found/
"""

import argparse
import importlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tvm
from tvm import te, topi
from tvm.s_tir import dlight, meta_schedule
from tvm.s_tir.meta_schedule.testing import te_workload

from tests.tvm.differential import IMPORTS, Call, is_sound, judge

CUDA = {
    "kind": "cuda",
    "arch": "sm_80",
    "max_threads_per_block": 1024,
    "max_shared_memory_per_block": 49152,
}
LLVM = {"kind": "llvm", "num-cores": 4}
TARGETS = {"llvm": LLVM, "cuda": CUDA, "cuda-tensorcore": CUDA}
DLIGHT_RULES = [
    dlight.gpu.Matmul,
    dlight.gpu.GEMV,
    dlight.gpu.Reduction,
    dlight.gpu.GeneralReduction,
    dlight.gpu.Transpose,
    dlight.gpu.Fallback,
]


def applied(operator: Callable[..., Any], *shapes: tuple[Any, ...], dtype: str) -> list[Any]:
    inputs = [te.placeholder(shape, dtype, f"x{i}") for i, shape in enumerate(shapes)]
    return [*inputs, operator(*inputs)]


def dense(x: Any, w: Any) -> Any:
    return topi.nn.relu(topi.matmul(x, w, transp_b=True))


def pool(x: Any) -> Any:
    return topi.nn.pool2d(x, (3, 3), (2, 2), (1, 1), (1, 1, 1, 1), "avg")


def layer_norm(x: Any, scale: Any, shift: Any) -> Any:
    return topi.nn.layer_norm(x, scale, shift, [1])


WORKLOADS: dict[str, Callable[[], list[Any]]] = {
    "conv1d": lambda: te_workload.conv1d_nlc(1, 64, 16, 32, 3, 2, 1),
    "conv2d": lambda: te_workload.conv2d_nhwc(1, 28, 28, 16, 32, 3, 1, 1),
    "conv2d-half": lambda: te_workload.conv2d_nhwc(
        1, 16, 16, 32, 32, 3, 1, 1, in_dtype="float16", out_dtype="float32"
    ),
    "conv2d-grouped": lambda: te_workload.conv2d_nhwc(1, 14, 14, 16, 32, 3, 2, 1, 1, 4),
    "conv2d-dilated": lambda: te_workload.conv2d_nhwc(1, 20, 20, 3, 16, 3, 2, 3, 2),
    "conv2d-transposed": lambda: te_workload.conv2d_transpose_nhwc(1, 4, 4, 32, 16, 4, 2, 1),
    "conv2d-normalised": lambda: te_workload.conv2d_nhwc_bn_relu(1, 28, 28, 3, 16, 7, 2, 3),
    "conv3d": lambda: te_workload.conv3d_ndhwc(1, 8, 12, 12, 3, 16, 3, 2, 1),
    "depthwise": lambda: te_workload.depthwise_conv2d_nhwc(1, 28, 28, 32, 3, 1, 1),
    "batch-matmul": lambda: te_workload.batch_matmul_nkkm(2, 64, 96, 48),
    "transposed-matmul": lambda: te_workload.transpose_batch_matmul(1, 32, 4, 16),
    "norm": lambda: te_workload.norm_bmn(2, 64, 96),
    "softmax": lambda: te_workload.softmax_mn(48, 200),
    "matmul-half": lambda: te_workload.matmul_relu(128, 128, 128, "float16", "float32"),
    "matmul-ragged": lambda: te_workload.matmul_relu(127, 65, 100, "float16", "float32"),
    "dense-dynamic": lambda: applied(
        dense, (te.var("n", "int64"), 256), (512, 256), dtype="float16"
    ),
    "gemv": lambda: applied(dense, (1, 1024), (512, 1024), dtype="float16"),
    "pool": lambda: applied(pool, (1, 8, 15, 15), dtype="float32"),
    "layer-norm": lambda: applied(layer_norm, (12, 160), (160,), (160,), dtype="float32"),
    "transpose": lambda: applied(topi.transpose, (96, 200), dtype="float32"),
}


def tuned_by_meta_schedule(module: Any, kind: str, seed: int) -> Iterator[Any]:
    """Every sketch with the decisions of `seed`, before and after the tuner's own clean-up."""
    if kind == "cuda-tensorcore":
        importlib.import_module("tvm.s_tir.tensor_intrin.cuda")
    generator = meta_schedule.space_generator.PostOrderApply(None, kind, kind, {})
    context = meta_schedule.TuneContext(
        module, target=TARGETS[kind], space_generator=generator, rand_state=seed + 1, num_threads=1
    )
    for schedule in context.generate_design_space():
        yield schedule.copy()
        schedule.enter_postproc()
        if all(step.apply(schedule) for step in context.space_generator.postprocs):
            yield schedule


def tuned_by_dlight(module: Any) -> Iterator[Any]:
    target = tvm.target.Target(CUDA)
    for rule in DLIGHT_RULES:
        try:
            with target:
                schedule = rule().apply(module["main"], target, False)
        except Exception:  # a rule may fail on a workload that is not its own
            continue
        if schedule is not None:
            yield schedule


def schedules_of(workload: str, tuner: str, seed: int) -> Iterator[Call]:
    func = te.create_prim_func(WORKLOADS[workload](), index_dtype_override="int64")
    # Printing tells namesakes apart, so both sides start from the printed text.
    module = tvm.script.from_source(tvm.IRModule({"main": func}).script())
    is_dlight = tuner == "dlight"
    tuned = tuned_by_dlight(module) if is_dlight else tuned_by_meta_schedule(module, tuner, seed)
    for schedule in tuned:
        lines = [str(line) for line in schedule.trace.as_python()]
        script = [*IMPORTS, module.script(), "sch = tvm.s_tir.Schedule(Module)", *lines]
        # A tuner may also change the program behind the trace's back, so the trace is the standard.
        replayed = tvm.s_tir.Schedule(module)
        try:
            schedule.trace.apply_to_schedule(replayed, remove_postproc=False)
        except Exception:
            continue
        yield Call(tuner, script, replayed.mod["main"])


def disagreement(call: Call) -> str | None:
    why = judge(call)
    return why if why and is_sound(call.result) else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="for each workload and target")
    parser.add_argument("--only", default="", help="the workloads with this in their name")
    parser.add_argument("--keep", type=Path, help="a folder for the scripts that disagree")
    options = parser.parse_args()
    runs = [("dlight", 0), *((kind, seed) for kind in TARGETS for seed in range(options.seeds))]
    tried = parted = 0
    for workload in (name for name in WORKLOADS if options.only in name):
        for tuner, seed in runs:
            for number, call in enumerate(schedules_of(workload, tuner, seed)):
                tried += 1
                if why := disagreement(call):
                    parted += 1
                    name = f"{workload}-{tuner}-{seed}-{number}"
                    print(f"{name}: {why}", flush=True)
                    if options.keep:
                        options.keep.mkdir(parents=True, exist_ok=True)
                        (options.keep / f"{name}.py").write_text("\n".join(call.script) + "\n")
    print(f"{tried - parted} of {tried} traces give TVM's program")
    return 1 if parted else 0


if __name__ == "__main__":
    sys.exit(main())
