"""Counting what passed, and running the programs that decide it."""

import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.passed + other.passed, self.failed + other.failed, self.skipped + other.skipped
        )

    def __str__(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.passed} passed, {self.failed} failed{skipped}"


def verdict(problems: Sequence[str]) -> Tally:
    """One check, which fails if there are problems to print."""
    for problem in problems:
        print(problem)
    return Tally(failed=1) if problems else Tally(passed=1)


def capture(
    command: Command, env: Mapping[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command with both of its streams in `stdout`."""
    return subprocess.run(
        command,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def problems_of(command: Command) -> list[str]:
    """The output of a command that fails; nothing if it succeeds."""
    done = capture(command)
    return [f"{done.stdout}{command[0]}: exit status {done.returncode}"] if done.returncode else []
