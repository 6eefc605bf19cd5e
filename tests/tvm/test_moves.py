"""The lines that the window writes for a click run in the real TVM, and give the same program."""

import os
import runpy
import subprocess
from pathlib import Path
from random import Random

import pytest

from tests.tvm.differential import IMPORTS, LAST_CALLS, is_sound, read_back
from tests.tvm.meaning import difference
from tests.tvm.operators import draw_source

MOVES_PER_CASE = 6


def starting_script(seed, path):
    """With a schedule, with only a function, or with a module in TVMScript."""
    lines = [*IMPORTS, *draw_source(Random(seed))]
    if seed % 3 == 0:
        lines.append("sch = tvm.s_tir.Schedule(func)")
    path.write_text("\n".join(lines) + "\n")
    if seed % 3 == 1:
        printed = runpy.run_path(str(path))["func"].script()
        path.write_text("\n".join(["from typing import TypeVar", *IMPORTS[2:], printed]) + "\n")


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOOPSCOPE_CASES", 15))))
def test_random_clicks(seed, tmp_path):
    starting_script(seed, tmp_path / "start.py")
    player = Path(os.environ["LOOPSCOPE"]).parents[1] / "tests/author/play-moves"
    command = [player, tmp_path / "start.py", str(seed), str(MOVES_PER_CASE), *LAST_CALLS]
    played = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    script, printed = played.stdout.split("\f")
    assert script.count("sch.") >= MOVES_PER_CASE

    (tmp_path / "played.py").write_text(script)
    theirs = runpy.run_path(str(tmp_path / "played.py"))["sch"].mod["main"]
    if not is_sound(theirs):
        pytest.skip("TVM runs the lines, but cannot read back its own result")
    assert difference(theirs, read_back(printed)) is None, script
