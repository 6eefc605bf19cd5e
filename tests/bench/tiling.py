"""The picks of the solvers and tuners, and how the model ranks, against a sweep of tiles."""

import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from tests.bench.fusion import CASES
from tests.bench.race import Row, Setting, Work


@dataclass(frozen=True)
class Timed:
    role: str
    cycles: float
    seconds: float
    choice: tuple[str, ...]


@cache
def sweep(fixture: str, shape: str, setting: Setting) -> list[Timed]:
    text = Path(f"fixtures/compile/{fixture}.py").read_text()
    script = setting.scratch / "swept.py"
    script.write_text(re.sub(r"(?m)^rows, columns = .*", f"rows, columns = {shape}", text))
    program = setting.loopscope.parents[1] / "tests/bench/sweep"
    # No other thread pool is about, so OpenMP may wait as it does for a user.
    environment = {key: value for key, value in os.environ.items() if key != "OMP_WAIT_POLICY"}
    lines = subprocess.run(
        [program, script, environment["OMP_NUM_THREADS"]],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout.splitlines()
    return [
        Timed(role, float(cycles), float(seconds), tuple(choice))
        for role, cycles, seconds, *choice in map(str.split, lines)
        if float(seconds) > 0
    ]


def prepare_pick(fixture: str, shape: str, role: str, setting: Setting) -> tuple[Work, Work]:
    """A choice that is timed under several roles counts with its best time in all of them."""
    timed = sweep(fixture, shape, setting)
    choice = next(each.choice for each in timed if each.role == role)
    pick = min(each.seconds for each in timed if each.choice == choice)
    best = min(each.seconds for each in timed)
    return lambda: pick * 1e6, lambda: best * 1e6


def ranks(values: list[float]) -> Any:
    """Equal values share the mean of their ranks."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2


def prepare_ranking(fixture: str, shape: str, setting: Setting) -> tuple[Work, Work]:
    """One less Spearman's coefficient, which is 1 for a ranking by chance."""
    grid = [each for each in sweep(fixture, shape, setting) if each.role == "grid"]
    modelled, measured = ranks([g.cycles for g in grid]), ranks([g.seconds for g in grid])
    return lambda: 1 - float(np.corrcoef(modelled, measured)[0, 1]), lambda: 1.0


def rows_of(fixture: str, shape: str) -> list[Row]:
    limits = {"AxesReorder": 1.25, "HighPerf": 1.25, "core_select": 1.1, "pruning": 1.1}
    picks = [
        Row(
            f"tiles {fixture} {role}",
            "best of sweep",
            limit,
            partial(prepare_pick, fixture, shape, role),
            unit="µs",
        )
        for role, limit in limits.items()
    ]
    ranking = partial(prepare_ranking, fixture, shape)
    return [*picks, Row(f"tiles {fixture} ranking", "chance", 0.5, ranking, unit="(1 - rho)")]


ROWS = [row for case in CASES for row in rows_of(case.fixture, f"{case.rows}, {case.columns}")]
