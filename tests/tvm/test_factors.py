"""A factor that the Tiles view writes into a script gives the same loops in the real TVM."""

import os
import runpy
import subprocess

import pytest

OPENING = """\
from tvm import s_tir, te

A = te.placeholder((48,), name="A")
B = te.compute((48,), lambda i: A[i] + 1, name="B")
sch = s_tir.Schedule(te.create_prim_func([A, B]))
(i,) = sch.get_loops(sch.get_sblock("B"))
"""

SPLITS = [
    "parts = sch.split(i, [None, 8])",
    "parts = sch.split(i, factors=[6, 8])",
    "tile = 8\nparts = sch.split(i, [None, tile])",
    "parts = sch.split(i, sch.sample_perfect_tile(i, n=2, decision=[6, 8]))",
    "a, b = sch.sample_perfect_tile(i, 2, 4)\nparts = sch.split(i, [a, b])",
    "v = sch.sample_categorical([8, 12], [0.5, 0.5], decision=0)\nparts = sch.split(i, [None, v])",
]


@pytest.mark.parametrize("factor", [12, 5])
@pytest.mark.parametrize("split", SPLITS)
def test_written_factor(split, factor, tmp_path):
    command = [os.environ["LOOPSCOPE"], "tiles", "-", "--factor", f"i_1={factor}", "--write"]
    written = subprocess.run(
        command, input=OPENING + split + "\n", capture_output=True, text=True, check=True
    )
    (tmp_path / "written.py").write_text(written.stdout)
    names = runpy.run_path(str(tmp_path / "written.py"))
    extents = [int(names["sch"].get(loop).extent) for loop in names["parts"]]
    assert extents == [-(-48 // factor), factor]
