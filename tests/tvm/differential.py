"""Runs random schedules in TVM and in Loopscope, and reports where they part.

LOOPSCOPE=build/app/loopscope python -m tests.tvm.differential --cases 2000 --keep found/
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from typing import Any

import tvm

from tests.tvm.calls import WRITERS, draw_call
from tests.tvm.meaning import difference
from tests.tvm.operators import draw_source

IMPORTS = [
    "import tvm",
    "from tvm import te",
    "from tvm.script import ir as I",
    "from tvm.script import tirx as T",
]
CALLS_PER_CASE = 10
# After these, later calls have no defined result: the first leaves a sequence inside a sequence,
# in which TVM misplaces new stages, and the others declare regions that are false.
LAST_CALLS = {"cache_index", "annotate_buffer_access", "unsafe_hide_buffer_access"}
SECONDS_PER_CASE = 120


@dataclass
class Call:
    primitive: str
    script: list[str]  # the accepted lines before the call, and the call
    result: Any  # TVM's function, or None if it refused
    refusal: str = ""


@dataclass
class Disagreement:
    primitive: str
    why: str
    script: str


@dataclass
class Outcome:
    accepted: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    disagreement: Disagreement | None = None


def loopscope(script: list[str], *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [os.environ["LOOPSCOPE"], *arguments, "-"]
    text = "\n".join(script) + "\n"
    return subprocess.run(command, input=text, capture_output=True, text=True, timeout=30)


def first_error(script: list[str]) -> Any:
    done = loopscope(script, "steps", "--json")
    if done.returncode not in (0, 1):
        return {"code": f"exit {done.returncode}", "line": 0, "message": done.stderr}
    errors = [d for d in json.loads(done.stdout)["diagnostics"] if d["severity"] == "error"]
    return errors[0] if errors else None


def read_back(text: str) -> Any:
    """The function that TVM reads from printed IR, or None if it cannot."""
    try:
        return tvm.script.from_source(text)["main"]
    except Exception:
        return None


def is_sound(func: Any) -> bool:
    """TVM can make functions that it cannot read itself, and these are no standard for ours."""
    again = read_back(tvm.IRModule({"main": func}).script())
    return again is not None and difference(func, again) is None


def judge(call: Call) -> str | None:
    """How Loopscope disagrees with TVM about the call, or None."""
    if call.result is None:
        error = first_error(call.script)
        is_refusal = error and error["code"].startswith(("schedule/", "attach/"))
        if is_refusal and error["line"] == len(call.script):
            return None
        return f"TVM refuses: {call.refusal}; Loopscope says {error and error['message']}"
    done = loopscope(call.script, "show", "--dialect", "tirx")
    if done.returncode:
        error = first_error(call.script)
        return f"TVM accepts; Loopscope says {error['code']}: {error['message']}"
    ours = read_back(done.stdout)
    return (
        "TVM cannot read what Loopscope prints" if ours is None else difference(call.result, ours)
    )


def start_script(random: Random) -> tuple[list[str], dict[str, Any]]:
    """A script that makes a schedule, from Tensor Expressions or from TVMScript, and its names."""
    script = [*IMPORTS, *draw_source(random), "sch = tvm.s_tir.Schedule(func)"]
    names: dict[str, Any] = {}
    exec("\n".join(script), names)
    if random.random() < 0.5:
        printed = names["sch"].mod.script().splitlines()
        script = [*IMPORTS, *printed, "sch = tvm.s_tir.Schedule(Module)"]
        names["sch"] = tvm.s_tir.Schedule(tvm.script.from_source("\n".join(printed)))
    return script, names


def record(seed: int, limit: int, progress: Connection) -> list[Call]:
    """The source and up to `limit` calls, with TVM's answer to each."""
    random = Random(seed)
    script, names = start_script(random)
    favourite = list(WRITERS)[seed % len(WRITERS)]
    calls = [Call("source", script, names["sch"].mod["main"])]
    for attempt in range(limit):
        progress.send(attempt)
        drawn = draw_call(random, names["sch"], favourite)
        if drawn is None:
            continue
        primitive, line = drawn
        before = names["sch"].copy()
        try:
            exec(line, names)
        except Exception as error:
            names["sch"] = before
            said = " ".join(str(error).split("Error message:")[-1].split())
            calls.append(Call(primitive, [*script, line], None, said[:200]))
        else:
            script = [*script, line]
            calls.append(Call(primitive, script, names["sch"].mod["main"]))
            if primitive in LAST_CALLS:
                break
    return calls


def compare(calls: list[Call]) -> Outcome:
    """Reading IR back is slow, so earlier results are compared only if the last one differs."""
    last = next(call for call in reversed(calls) if call.result is not None)
    ends_alike = judge(last) is None
    outcome = Outcome()
    for call in calls:
        is_refused = call.result is None
        why = judge(call) if is_refused or not ends_alike else None
        if why and (is_refused or is_sound(call.result)):
            outcome.disagreement = Disagreement(call.primitive, why, "\n".join(call.script) + "\n")
        if why:
            break
        (outcome.refused if is_refused else outcome.accepted).append(call.primitive)
    return outcome


def work(seed: int, limit: int, pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # TVM logs, and prints its crashes
    try:
        calls = record(seed, limit, pipe)
        pipe.send(limit)
        pipe.send(compare(calls))
    except Exception as error:
        pipe.send(error)


def run_case(seed: int, limit: int = CALLS_PER_CASE) -> Outcome:
    """Some calls crash TVM, so it runs in a child, and the case is cut short before such a call."""
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(seed, limit, writer))
    child.start()
    writer.close()
    message: Any = 0
    try:
        while isinstance(message, int):
            if not reader.poll(SECONDS_PER_CASE):
                raise TimeoutError(f"case {seed} does not end")
            message = reader.recv()
    except EOFError:
        if limit == 0:
            raise
        return run_case(seed, min(message, limit - 1))
    finally:
        child.kill()
        child.join()
    if isinstance(message, Outcome):
        return message
    raise RuntimeError(f"case {seed} could not be run") from message


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--cases", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="a folder for the scripts that disagree")
    options = parser.parse_args()
    accepted: Counter[str] = Counter()
    refused: Counter[str] = Counter()
    parted: Counter[str] = Counter()
    for seed in range(options.first, options.first + options.cases):
        outcome = run_case(seed)
        accepted.update(outcome.accepted)
        refused.update(outcome.refused)
        if found := outcome.disagreement:
            parted[found.primitive] += 1
            print(f"{seed} {found.primitive}: {found.why}", flush=True)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{seed}.py").write_text(found.script)
    print(f"\n{'':28}accepted refused disagree")
    for name in ["source", *WRITERS]:
        print(f"{name:28}{accepted[name]:8}{refused[name]:8}{parted[name]:9}")
    print(f"{'all':28}{accepted.total():8}{refused.total():8}{parted.total():9}")
    return 1 if parted else 0


if __name__ == "__main__":
    sys.exit(main())
