"""Runs the benchmarks, and fails if a ratio is over its limit."""

import argparse
import importlib
import os
import sys
import tempfile
from pathlib import Path

from tests.bench.race import Row, Setting, best_figures

MODULES = ["kernels", "fusion", "dumps", "window", "schedules", "tiling"]
"""Each lists its benchmarks in ROWS."""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the rows with this in their name"
    )
    parser.add_argument("--rounds", type=int, default=200, help="runs of each side (default 200)")
    parser.add_argument("--threads", type=int, default=1, help="for parallel loops (default 1)")
    parser.add_argument("--loopscope", type=Path, default=Path("build/app/loopscope"))
    return parser.parse_args()


def run_row(row: Row, setting: Setting, rounds: int) -> bool:
    ours, theirs = best_figures(row, setting, rounds)
    ratio = ours / theirs
    print(
        f"{row.name:24} {ours:9.3f} {row.unit}   {row.peer} {theirs:9.3f} {row.unit}   "
        f"{ratio:.3g}x, {'within' if ratio <= row.limit else 'OVER'} {row.limit:.3g}x",
        flush=True,
    )
    return ratio <= row.limit


def main() -> int:
    options = parse_arguments()
    # Both thread pools read these as they load. Neither may spin while the other is being timed.
    os.environ["OMP_NUM_THREADS"] = os.environ["TVM_NUM_THREADS"] = str(options.threads)
    os.environ["OMP_WAIT_POLICY"] = "passive"
    os.environ["TVM_THREAD_POOL_SPIN_COUNT"] = os.environ["TVM_BIND_THREADS"] = "0"
    rows: list[Row] = [
        row
        for name in MODULES
        for row in importlib.import_module(f"tests.bench.{name}").ROWS
        if options.only in row.name
    ]
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(options.loopscope, Path(scratch))
        held = [run_row(row, setting, options.rounds) for row in rows]
    return 0 if held and all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
