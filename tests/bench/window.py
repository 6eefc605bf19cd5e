"""The window's speed. Each run is a process of its own, on a display that nothing else uses."""

import atexit
import functools
import os
import statistics
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path

from tests.bench import networks, schedules
from tests.bench.dumps import Command, dump, peak_megabytes
from tests.bench.race import Row, Setting, Work

FRAME_MS = 1000 / 60
NODES = 5000
STAGES = 20
"""With four calls each, a schedule of 80 steps."""
BLUR = ("fixtures/schedules/blur.py", "--view=tiles", "--step=7")
KERNEL = ("fixtures/compile/softmax.py", "--view=tiles", "--compile", "--machine=ascend910b3")


@functools.cache
def start_display(setting: Setting) -> None:
    """The environment is this process's own, so that every child has it."""
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24"],
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(server.terminate)
    assert server.stdout
    os.environ |= {
        "DISPLAY": f":{server.stdout.readline().strip()}",
        "GDK_BACKEND": "x11",
        "GDK_DEBUG": "gl-disable",
        "GSK_RENDERER": "cairo",
        "GSETTINGS_BACKEND": "memory",
        "GTK_A11Y": "none",
        "LOOPSCOPE_LAYOUT": str(setting.loopscope.with_name("loopscope-layout")),
        **{f"XDG_{kind}_HOME": str(setting.scratch) for kind in ("CONFIG", "DATA", "STATE")},
    }


def program(setting: Setting, name: str) -> Path:
    start_display(setting)
    return setting.loopscope.parent.parent / "tests/bench/frames" / name


def scenario(setting: Setting, name: str, *arguments: str | Path) -> Command:
    """One of those in frames/main.c. The arguments are `loopscope`'s."""
    return [program(setting, "bench-window"), name, *arguments]


def whole_process(command: Command) -> Work:
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def printed_figures(command: Command) -> list[float]:
    return [float(word) for word in subprocess.check_output(command, text=True).split()]


def frame_row(name: str, command_for: Callable[[Setting], Command]) -> Row:
    """For a scenario that prints the time of each action: 95% of them must fit into a frame."""

    def percentile(command: Command) -> float:
        return statistics.quantiles(printed_figures(command), n=20)[-1] * 1e3

    def prepare(setting: Setting) -> tuple[Work, Work]:
        return functools.partial(percentile, command_for(setting)), lambda: FRAME_MS

    return Row(name, "a frame", 1, prepare, most_rounds=3, unit="ms at 95%")


def schedule(setting: Setting) -> Path:
    """A chain of stages, each of which is tiled."""
    lines = ["import tvm", "from tvm import te, tir", 'X = T0 = te.placeholder((64, 64), name="X")']
    for n in range(1, STAGES + 1):
        lines.append(f'T{n} = te.compute((64, 64), lambda i, j: T{n - 1}[i, j] * 2, name="T{n}")')
    lines.append(f"sch = tir.Schedule(te.create_prim_func([X, T{STAGES}]))")
    for n in range(1, STAGES + 1):
        lines += [
            f'i, j = sch.get_loops(sch.get_block("T{n}"))',
            "io, ii = sch.split(i, [None, 8])",
            "jo, ji = sch.split(j, [None, 16])",
            "sch.reorder(io, jo, ii, ji)",
            "sch.vectorize(ji)",
        ]
    path = setting.scratch / "chain.py"
    path.write_text("\n".join(lines) + "\n")
    subprocess.run([setting.loopscope, "check", path], check=True, stdout=subprocess.DEVNULL)
    return path


def on_network(setting: Setting, name: str, nodes: int, shares_mask: bool = True) -> Command:
    path = setting.scratch / f"network-{nodes}.py"
    path.write_text(networks.transformer(nodes, shares_mask))
    return scenario(setting, name, path, "--view", "graph")


def first_frame(setting: Setting) -> tuple[Work, Work]:
    return (
        whole_process(scenario(setting, "first-frame", "fixtures/schedules/matmul.py")),
        whole_process([program(setting, "bench-empty-window")]),
    )


def first_picture(setting: Setting) -> tuple[Work, Work]:
    """Without the long edges, on which `dot` would spend over ten minutes."""
    ours = on_network(setting, "first-picture", NODES, shares_mask=False)
    source = setting.scratch / "network.dot"
    subprocess.run([setting.loopscope, "graph", ours[2], "-o", source], check=True)
    assert source.read_text().count(" [shape=") >= NODES
    return whole_process(ours), whole_process(["dot", "-Tsvg", source])


def growth(measure: Callable[[Command], Work]) -> Callable[[Setting], tuple[Work, Work]]:
    return lambda setting: (
        measure(on_network(setting, "first-picture", 10 * NODES)),
        measure(on_network(setting, "first-picture", NODES)),
    )


def keystroke(setting: Setting) -> tuple[Work, Work]:
    """The median, from the edit to the painted diff."""
    tuned = schedules.eighty_steps()
    path = setting.scratch / "tuned.py"
    path.write_text(tuned.script())
    command = scenario(setting, "keystroke", path)
    replay = schedules.tvm_replay(tuned)
    return (
        lambda: statistics.median(printed_figures(command)) * 1e3,
        lambda: timeit.timeit(replay, number=1) * 1e3,
    )


def hour_of_edits(setting: Setting) -> tuple[Work, Work]:
    """The allocator keeps and returns memory in waves, so the peaks of the halves are compared."""
    megabytes = printed_figures(scenario(setting, "hour-of-edits", schedule(setting)))
    half = len(megabytes) // 2
    return lambda: max(megabytes[half:]), lambda: max(megabytes[:half])


ROWS = [
    Row("window: first frame", "empty", 1.5, first_frame, most_rounds=20),
    Row("window: first picture", "dot", 1 / 30, first_picture, most_rounds=1),
    Row("window: picture x10", "x1", 12, growth(whole_process), most_rounds=3),
    Row("window: picture x10, memory", "x1", 12, growth(peak_megabytes), most_rounds=1, unit="MB"),
    frame_row("window: change step", lambda s: scenario(s, "step", schedule(s))),
    frame_row("window: change step, dump", lambda s: scenario(s, "step", dump(s, 1)[0].parent)),
    frame_row("window: pan", lambda s: on_network(s, "pan", NODES)),
    frame_row("window: pan x10", lambda s: on_network(s, "pan", 10 * NODES)),
    frame_row("window: slider", lambda s: scenario(s, "slider", *BLUR)),
    frame_row("window: slider, kernel", lambda s: scenario(s, "slider", *KERNEL)),
    frame_row("window: scrubber", lambda s: scenario(s, "scrubber", *KERNEL)),
    Row("window: keystroke", "TVM", 1 / 10, keystroke, most_rounds=3, unit="ms, median"),
    Row("window: an hour of edits", "first half", 1.05, hour_of_edits, most_rounds=1, unit="MB"),
]
