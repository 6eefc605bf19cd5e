"""Records a program's schedule calls and passes, for `loopscope record`.

Python imports this module at start-up because its folder is put first on PYTHONPATH. It waits for
the program to import TVM, and then wraps what it needs. Each step is on disk before the program
goes on, so a crash loses nothing, and a failure to record never reaches the program.
"""

from __future__ import annotations

import contextlib
import functools
import importlib.abc
import importlib.machinery
import importlib.util
import json
import os
import re
import sys
import threading
import traceback
import weakref
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

FORMAT = 1
MANIFEST = "recording.jsonl"
FOLDER_VARIABLE = "LOOPSCOPE_RECORD"
HOOK_FOLDER = os.path.dirname(os.path.abspath(__file__))

# Methods of a schedule that leave its module alone.
NOT_STEPS = re.compile(r"_|get|sample_|can_|(copy|show|seed|fork_seed|work_on|remove_rv)$")


@contextlib.contextmanager
def harmlessly(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        print(f"loopscope: could not record {what}: {error}", file=sys.stderr)


class Recorder:
    """Writes numbered snapshots, and a line of the manifest for each."""

    def __init__(self, folder: Path, tvm_folder: str) -> None:
        self.folder = folder
        self.tvm_folder = tvm_folder
        self.lock = threading.Lock()
        manifest = folder / MANIFEST
        # A command may run Python more than once; each run goes on where the last one stopped.
        self.count = len(manifest.read_bytes().splitlines()) - 1 if manifest.exists() else 0
        if not manifest.exists():
            self.append({"format": FORMAT, "command": sys.argv})

    def append(self, entry: dict[str, object]) -> None:
        with open(self.folder / MANIFEST, "a", encoding="utf-8") as manifest:
            manifest.write(json.dumps(entry) + "\n")

    def users_line(self, frames: Sequence[traceback.FrameSummary]) -> dict[str, object]:
        for frame in reversed(frames):
            if not frame.filename.startswith((self.tvm_folder, HOOK_FOLDER, sys.prefix, "<")):
                return {"script": frame.filename, "line": frame.lineno}
        return {}

    def step(self, title: str, parent: int, text: str | None, **more: object) -> int:
        with self.lock:
            entry = {"title": title, "parent": parent}
            entry.update(self.users_line(traceback.extract_stack()), **more)
            if text is not None:
                name = f"{self.count:05d}_{re.sub(r'[^A-Za-z0-9_.]+', '_', title)[:80]}.py"
                (self.folder / name).write_text(text, encoding="utf-8")
                entry["file"] = name
            self.append(entry)
            self.count += 1
            return self.count - 1


class ScheduleWatcher:
    """Makes each transforming call on a schedule a step."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.latest: dict[int, int] = {}  # by the schedule's hash, which is its address
        self.nested = threading.local()

    def remember(self, schedule: Any, step: int) -> None:
        self.latest[hash(schedule)] = step
        with contextlib.suppress(TypeError):
            weakref.finalize(schedule, self.latest.pop, hash(schedule), None)

    def step_of(self, schedule: Any) -> int:
        if hash(schedule) not in self.latest:
            self.remember(schedule, self.recorder.step("input", -1, schedule.mod.script()))
        return self.latest[hash(schedule)]

    def describe(self, schedule: Any, argument: object) -> str:
        if isinstance(argument, (list, tuple)):
            return f"[{', '.join(self.describe(schedule, item) for item in argument)}]"
        kind = type(argument).__name__
        with contextlib.suppress(Exception):
            if kind.endswith("BlockRV"):
                return str(schedule.get(argument).name_hint)
            if kind == "LoopRV":
                return str(schedule.get(argument).loop_var.name)
        return str(argument) if isinstance(argument, (str, int, float, type(None))) else "…"

    def wrap(self, name: str, method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method)
        def recorded(schedule: Any, *args: Any, **keywords: Any) -> Any:
            if getattr(self.nested, "inside", False):
                return method(schedule, *args, **keywords)
            title, parent = name, -1
            with harmlessly(name):
                words = [self.describe(schedule, value) for value in (*args, *keywords.values())]
                title, parent = f"{name} {', '.join(words)}", self.step_of(schedule)
            self.nested.inside = True
            try:
                result = method(schedule, *args, **keywords)
            except Exception as error:
                with harmlessly(name):
                    self.recorder.step(title, parent, None, error=str(error))
                    error.loopscope_recorded = True  # type: ignore[attr-defined]
                raise
            finally:
                self.nested.inside = False
            with harmlessly(name):
                self.remember(schedule, self.recorder.step(title, parent, schedule.mod.script()))
            return result

        return recorded

    def watch(self, schedule_class: Any) -> None:
        for name, method in list(vars(schedule_class).items()):
            if callable(method) and not NOT_STEPS.match(name):
                setattr(schedule_class, name, self.wrap(name, method))
        create, copy = schedule_class.__init__, schedule_class.copy

        @functools.wraps(create)
        def recorded_create(schedule: Any, *args: Any, **keywords: Any) -> None:
            create(schedule, *args, **keywords)
            self.latest.pop(hash(schedule), None)

        @functools.wraps(copy)
        def recorded_copy(schedule: Any) -> Any:
            twin = copy(schedule)
            with harmlessly("copy"):
                self.remember(twin, self.step_of(schedule))
            return twin

        schedule_class.__init__, schedule_class.copy = recorded_create, recorded_copy


def watch_passes(tvm: Any, recorder: Recorder) -> None:
    """Makes each pass a step, in the current context and in every later one."""
    steps: dict[int, tuple[object, int]] = {}  # of the latest modules, which are kept alive

    def remember(module: object, step: int) -> int:
        steps[hash(module)] = (module, step)
        if len(steps) > 16:
            del steps[next(iter(steps))]
        return step

    class Instrument:
        def __init__(self) -> None:
            self.parents: list[int] = []

        def run_before_pass(self, module: Any, info: Any) -> None:
            self.parents.append(-1)
            with harmlessly(info.name):
                _, known = steps.get(hash(module), (None, None))
                if known is None:
                    known = remember(module, recorder.step("input", -1, module.script()))
                self.parents[-1] = known

        def run_after_pass(self, module: Any, info: Any) -> None:
            with harmlessly(info.name):
                parent = self.parents.pop()
                # A sequence of passes ends on the module that its last member gave.
                if steps.get(hash(module), (None, parent))[1] <= parent:
                    remember(module, recorder.step(str(info.name), parent, module.script()))

    instrument = tvm.ir.instrument.pass_instrument(Instrument)()
    context_class = tvm.transform.PassContext
    create = context_class.__init__

    @functools.wraps(create)
    def recorded_create(
        context: Any,
        opt_level: int = 2,
        required_pass: object = None,
        disabled_pass: object = None,
        instruments: Sequence[object] | None = None,
        *args: Any,
        **keywords: Any,
    ) -> None:
        others = [other for other in instruments or () if not instrument.same_as(other)]
        watched = [*others, instrument]
        create(context, opt_level, required_pass, disabled_pass, watched, *args, **keywords)

    context_class.__init__ = recorded_create
    outermost = context_class.current()
    outermost.override_instruments([*outermost.instruments, instrument])
    # TVM would otherwise call into Python while the interpreter is being taken down.
    weakref.finalize(context_class, outermost.override_instruments, [])


def watch_last_error(recorder: Recorder) -> None:
    report = sys.excepthook

    def recorded(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        with harmlessly("the error"):
            if not hasattr(error, "loopscope_recorded"):
                place = recorder.users_line(traceback.extract_tb(trace))
                message = f"{kind.__name__}: {error}"
                recorder.step(kind.__name__, recorder.count - 1, None, error=message, **place)
        report(kind, error, trace)

    sys.excepthook = recorded


def start_recording(tvm: Any, folder: Path) -> None:
    with harmlessly("this program"):
        recorder = Recorder(folder, os.path.dirname(tvm.__file__))
        watch_last_error(recorder)
        home = "tvm.s_tir" if importlib.util.find_spec("tvm.s_tir") else "tvm.tir"
        ScheduleWatcher(recorder).watch(importlib.import_module(home).Schedule)
        watch_passes(tvm, recorder)


class TvmFinder(importlib.abc.MetaPathFinder):
    """Starts the recording once `import tvm` has finished."""

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> importlib.machinery.ModuleSpec | None:
        if name != "tvm":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        sys.meta_path.insert(0, self)
        if spec is None or spec.loader is None:
            return spec
        execute = spec.loader.exec_module

        def execute_and_record(module: ModuleType) -> None:
            execute(module)
            # Taken away, so that the workers which a tuner starts do not record as well.
            folder = os.environ.pop(FOLDER_VARIABLE, None)
            if folder:
                start_recording(module, Path(folder))

        spec.loader.exec_module = execute_and_record  # type: ignore[method-assign]
        return spec


def run_hidden_sitecustomize() -> None:
    """The environment's own module of this name must still run."""
    others = [folder for folder in sys.path if os.path.abspath(folder) != HOOK_FOLDER]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if FOLDER_VARIABLE in os.environ:
    sys.meta_path.insert(0, TvmFinder())
run_hidden_sitecustomize()
