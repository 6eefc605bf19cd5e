"""Reading, comparing and listing model-sized dumps, each as a whole process."""

import ast
import functools
import itertools
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from tests.bench import modules
from tests.bench.race import Row, Setting, Work

FUNCTIONS = 1260
"""As many as make a module of 2.5 MB."""

Command = list[str | Path]
Task = Callable[[Setting, list[Path]], Command]
"""Gives the command for a dump's files, after checking its answer."""

PEAK = (
    "import os, subprocess, sys;"
    "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "print(os.wait4(child.pid, 0)[2].ru_maxrss)"
)
"""A child's peak starts from that of its parent, so a small process starts it."""


@functools.cache
def dump(setting: Setting, scale: int) -> list[Path]:
    return modules.write_dump(setting.scratch / f"dump-{scale}", FUNCTIONS * scale)


def runner(*commands: Command) -> Work:
    return lambda: [subprocess.run(c, stdout=subprocess.DEVNULL, check=False) for c in commands]


def peak_megabytes(command: Command) -> Work:
    return lambda: int(subprocess.check_output([sys.executable, "-S", "-c", PEAK, *command])) / 1024


def read(setting: Setting, files: list[Path]) -> Command:
    command: Command = [setting.loopscope, "steps", files[0]]
    shown = subprocess.check_output([setting.loopscope, "show", files[0]], text=True)
    assert shown.count("T.block(") == files[0].read_text().count("T.block(")
    return command


def compare(setting: Setting, files: list[Path]) -> Command:
    command: Command = [setting.loopscope, "diff", files[0], files[1]]
    answer = json.loads(subprocess.check_output([*command, "--json"]))
    assert len(answer["parting"]["functions"]) == files[0].read_text().count("def ") // 50
    return command


def list_steps(setting: Setting, files: list[Path]) -> Command:
    command: Command = [setting.loopscope, "steps", files[0].parent]
    steps = json.loads(subprocess.check_output([*command, "--json"]))["steps"]
    assert [s["changed"] for s in steps] == [*map(modules.changes_something, range(len(files)))]
    return command


def git_over_pairs(files: list[Path]) -> Work:
    return runner(*(["git", "diff", "--no-index", a, b] for a, b in itertools.pairwise(files)))


def read_against_python(setting: Setting) -> tuple[Work, Work]:
    files = dump(setting, 1)
    text = files[0].read_text()
    return runner(read(setting, files)), lambda: ast.parse(text)


def compare_against_git(setting: Setting) -> tuple[Work, Work]:
    files = dump(setting, 1)
    return runner(compare(setting, files)), git_over_pairs(files[:2])


def list_against_git(setting: Setting) -> tuple[Work, Work]:
    files = dump(setting, 1)
    return runner(list_steps(setting, files)), git_over_pairs(files)


def memory_against_dump(setting: Setting) -> tuple[Work, Work]:
    files = dump(setting, 1)
    megabytes = sum(file.stat().st_size for file in files) / 2**20
    return peak_megabytes(list_steps(setting, files)), lambda: megabytes


def growth(task: Task, side: Callable[[Command], Work]) -> Callable[[Setting], tuple[Work, Work]]:
    return lambda setting: (
        side(task(setting, dump(setting, 10))),
        side(task(setting, dump(setting, 1))),
    )


TASKS: dict[str, Task] = {"read": read, "diff": compare, "steps": list_steps}

ROWS = [
    Row("dump read", "ast.parse", 1 / 40, read_against_python, most_rounds=10),
    Row("dump diff", "git", 2, compare_against_git, most_rounds=30),
    Row("dump steps", "git", 1, list_against_git, most_rounds=10),
    Row("dump steps, memory", "the dump", 3, memory_against_dump, most_rounds=1, unit="MB"),
    *(
        row
        for name, task in TASKS.items()
        for row in (
            Row(f"dump {name} x10", "at x1", 12, growth(task, runner), most_rounds=5),
            Row(f"dump {name} x10, memory", "at x1", 12, growth(task, peak_megabytes), 1, "MB"),
        )
    ),
]
