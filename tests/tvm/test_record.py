"""`loopscope record` around programs that run on the real TVM."""

import json
import os
import subprocess
import sys

SCHEDULE = """
import tvm
from tvm import te
A = te.placeholder((8,), name="A")
B = te.compute((8,), lambda i: A[i] + 1.0, name="B")
sch = tvm.s_tir.Schedule(te.create_prim_func([A, B]))
(i,) = sch.get_loops(sch.get_sblock("B"))
twin = sch.copy()
sch.split(i, [None, 4])
twin.parallel(i)
print("got this far", flush=True)
"""

RELAX_BUILD = """
import tvm
from tvm import relax
builder = relax.BlockBuilder()
x = relax.Var("x", relax.TensorType((4, 8), "float32"))
with builder.function("main", [x]):
    builder.emit_func_output(builder.emit(relax.op.nn.relu(x)))
tvm.compile(builder.get(), "llvm")
"""


def loopscope(*args):
    command = [os.environ["LOOPSCOPE"], *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def record(folder, program):
    script = folder / "program.py"
    script.write_text(program)
    done = loopscope("record", "-o", folder / "steps", "--", sys.executable, script)
    return done, json.loads(loopscope("steps", folder / "steps", "--json").stdout)["steps"]


def test_schedule_calls_become_a_tree(tmp_path):
    done, steps = record(tmp_path, SCHEDULE + "sch.unroll(i)\n")
    assert (done.returncode, done.stdout) == (1, "got this far\n")
    assert [step["title"].split()[0] for step in steps] == ["input", "split", "parallel", "unroll"]
    assert [step["parent"] for step in steps[1:]] == [0, 0, 1]
    assert [step["status"] for step in steps] == ["ok", "ok", "ok", "failed"]


def test_the_last_error_is_explained(tmp_path):
    record(tmp_path, SCHEDULE + "sch.compute_inline(sch.get_sblock('B'))\n")
    assert "`B`" in loopscope("check", tmp_path / "steps").stdout.partition("note: attach/")[2]


def test_a_crash_loses_nothing(tmp_path):
    done, steps = record(tmp_path, SCHEDULE + "import os\nos.kill(os.getpid(), 9)\n")
    assert "signal 9" in done.stderr
    assert [step["status"] for step in steps] == ["ok"] * 3


def test_passes_of_a_relax_build(tmp_path):
    done, steps = record(tmp_path, RELAX_BUILD)
    assert done.returncode == 0
    assert {"LegalizeOps", "tirx.FlattenBuffer"} <= {step["title"] for step in steps}
