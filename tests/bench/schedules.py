"""Replaying schedules that TVM's own tuner drew, against TVM replaying them."""

import ctypes
import re
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import tvm
from tvm import s_tir, te, topi
from tvm.s_tir import meta_schedule
from tvm.script import tirx

from tests.bench.race import Row, Setting, Work

TARGETS = [
    {"kind": "llvm", "num-cores": 8},
    {
        "kind": "cuda",
        "arch": "sm_80",
        "max_threads_per_block": 1024,
        "max_shared_memory_per_block": 49152,
    },
]
NOT_A_STEP = re.compile(r"sch\.(get_|sample_|enter_postproc)")


def tensor(name: str, *shape: int) -> Any:
    """With 64-bit extents, as a model's operators have."""
    return te.placeholder([tvm.tirx.IntImm("int64", extent) for extent in shape], name=name)


def dense_relu() -> list[Any]:
    x, w = tensor("X", 128, 768), tensor("W", 3072, 768)
    return [x, w, topi.nn.relu(topi.nn.dense(x, w))]


def batch_matmul() -> list[Any]:
    q, k = tensor("Q", 12, 128, 64), tensor("K", 12, 128, 64)
    return [q, k, topi.nn.batch_matmul(q, k)]


def convolution() -> list[Any]:
    x, w = tensor("X", 1, 64, 56, 56), tensor("W", 64, 64, 3, 3)
    return [x, w, topi.nn.relu(topi.nn.conv2d_nchw(x, w, 1, 1, 1))]


def softmax() -> list[Any]:
    x = tensor("X", 512, 1024)
    return [x, topi.nn.softmax(x)]


def three_layers() -> list[Any]:
    x, first, hidden = dense_relu()
    second, third = tensor("U", 768, 3072), tensor("V", 768, 768)
    return [x, first, second, third, topi.nn.dense(topi.nn.dense(hidden, second), third)]


@dataclass(frozen=True)
class Tuned:
    module: str
    calls: list[str]

    def script(self) -> str:
        imports = "import tvm\nfrom tvm.script import ir as I\nfrom tvm.script import tirx as T\n"
        start = "sch = tvm.s_tir.Schedule(Module)"
        return "\n".join([imports, self.module, start, *self.calls, ""])

    def n_steps(self) -> int:
        return sum(not NOT_A_STEP.search(call) for call in self.calls)


def draw(tensors: list[Any], target: dict[str, Any], seed: int) -> Tuned:
    """The first candidate of the tuner's design space that passes its post-processors."""
    module = tvm.IRModule({"main": te.create_prim_func(tensors)})
    context = meta_schedule.TuneContext(
        module,
        target=tvm.target.Target(target),
        space_generator="post-order-apply",
        search_strategy="replay-trace",
        rand_state=seed,
        num_threads=1,
    )
    context.pre_tuning(1000, 1, context.generate_design_space())
    while not (candidates := context.generate_measure_candidates()):
        context.notify_runner_results([], [])
        assert candidates is not None, "no candidate passed"
    trace = candidates[0].sch.trace
    return Tuned(module.script(), [str(line) for line in trace.as_python()])


@cache
def tuned_schedules() -> list[Tuned]:
    operators = [dense_relu, batch_matmul, convolution, softmax]
    return [
        draw(make(), target, seed) for make in operators for target in TARGETS for seed in (1, 2)
    ]


def tvm_replay(tuned: Tuned) -> Work:
    """The calls are compiled beforehand, so Python's own parser is not counted against TVM."""
    calls = [(compile(call, "trace", "exec"), not NOT_A_STEP.search(call)) for call in tuned.calls]

    def replay() -> list[str]:
        sch = s_tir.Schedule(tvm.script.from_source(tuned.module))
        names = {"sch": sch, "T": tirx, "tvm": tvm}
        printed = [sch.mod.script()]
        for code, is_step in calls:
            exec(code, names)
            if is_step:
                printed.append(sch.mod.script())
        return printed

    return replay


def probe(setting: Setting, name: str) -> Any:
    """A function of tests/bench/probe.c."""
    library = ctypes.CDLL(str(setting.loopscope.parents[1] / "tests/bench/libprobe.so"))
    return getattr(library, name)


def prepare_replay(setting: Setting) -> tuple[Work, Work]:
    schedules = tuned_schedules()
    ours = [partial(probe(setting, "probe_print_steps"), s.script().encode()) for s in schedules]
    theirs = [tvm_replay(tuned) for tuned in schedules]
    for tuned, our_work in zip(schedules, ours, strict=True):
        assert our_work() == 1 + tuned.n_steps(), tuned.script()
    return lambda: [work() for work in ours], lambda: [work() for work in theirs]


def eighty_steps() -> Tuned:
    """The last is a split by a plain number, which can be typed over."""
    tuned = draw(three_layers(), TARGETS[1], 1)
    while tuned.n_steps() >= 80:
        tuned.calls.pop()
    tuned.calls.append("sch.split(sch.get_loops(b0)[-1], [None, 16])")
    return tuned


def prepare_keystroke(setting: Setting) -> tuple[Work, Work]:
    tuned = eighty_steps()
    ours = partial(probe(setting, "probe_diff_last_step"), tuned.script().encode())
    assert ours() == 81, tuned.script()
    return ours, tvm_replay(tuned)


ROWS = [
    Row("replay tuned schedules", "TVM", 1 / 15, prepare_replay, most_rounds=10),
    Row("keystroke to diff", "TVM", 1 / 10, prepare_keystroke, most_rounds=20),
]
