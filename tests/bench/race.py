"""Timing two ways of doing the same work, on a machine that may be busy with other things."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast

Work = Callable[[], object]


@dataclass(frozen=True)
class Setting:
    loopscope: Path
    scratch: Path


@dataclass(frozen=True)
class Row:
    name: str
    peer: str
    limit: float
    """The most that our time may be, as a multiple of the peer's."""
    prepare: Callable[[Setting], tuple[Work, Work]]
    """Gives our side and the peer's, after checking that they agree."""
    most_rounds: int = 1_000_000
    """For sides that take too long to run as often as asked."""
    unit: str = "ms"
    """With any other, the sides are not timed: each returns its own figure."""


def best_times(sides: tuple[Work, Work], rounds: int) -> tuple[float, float]:
    """The sides take turns, and swap places each round, so that both meet the same noise."""
    best = [math.inf, math.inf]
    for number in range(rounds):
        for side in (number % 2, 1 - number % 2):
            start = time.perf_counter()
            sides[side]()
            best[side] = min(best[side], time.perf_counter() - start)
    return best[0], best[1]


def best_figures(row: Row, setting: Setting, rounds: int) -> tuple[float, float]:
    """In the row's unit."""
    sides = row.prepare(setting)
    rounds = min(rounds, row.most_rounds)
    if row.unit == "ms":
        ours, theirs = best_times(sides, rounds)
        return ours * 1e3, theirs * 1e3
    ours, theirs = (min(cast("float", side()) for _ in range(rounds)) for side in sides)
    return ours, theirs
