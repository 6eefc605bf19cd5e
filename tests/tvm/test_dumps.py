"""What the real TVM dumps, logs and saves opens with every step understood."""

import json
import os
import subprocess

import pytest
import tvm
from tvm.ir.instrument import PrintAfterAll
from tvm.s_tir import meta_schedule

from tests.tvm import dumps


def loopscope(*args):
    command = [os.environ["LOOPSCOPE"], *map(str, args)]
    return subprocess.check_output(command, text=True, timeout=120)


def understood_steps(path):
    document = json.loads(loopscope("steps", path, "--json"))
    assert document["diagnostics"] == []
    assert {step["kind"] for step in document["steps"]} <= {"loops", "graph"}
    return document["steps"]


@pytest.mark.parametrize("name", dumps.PROGRAMS)
def test_every_step_of_a_dump(name, tmp_path):
    dumps.write_dump(name, tmp_path)
    files = sorted(tmp_path.iterdir())
    steps = understood_steps(tmp_path)
    assert [step["title"] for step in steps] == [file.stem[4:] for file in files]
    assert {step["title"]: step["changed"] for step in steps}["tirx.MakePackedAPI"]
    for step, before, after in zip(steps[1:], files, files[1:], strict=False):
        assert not (step["changed"] and before.read_text() == after.read_text())


@pytest.mark.parametrize("name", dumps.PROGRAMS)
def test_no_pass_of_tvm_is_blamed(name, tmp_path):
    dumps.write_dump(name, tmp_path)
    document = json.loads(loopscope("steps", tmp_path, "--verify", "--json"))
    assert document["diagnostics"] == []
    assert "proved" in {step["verdict"] for step in document["steps"][1:]}


def test_a_shown_relax_module_is_the_same_to_tvm(tmp_path):
    module, _ = dumps.relax_model(batch=2)
    (tmp_path / "module.py").write_text(module.script())
    shown = tvm.script.from_source(loopscope("show", tmp_path / "module.py"))
    tvm.ir.assert_structural_equal(shown, module)


def test_a_log_of_passes(tmp_path, capsys):
    module, target = dumps.cpu_kernel()
    with tvm.transform.PassContext(instruments=[PrintAfterAll()]):
        tvm.compile(module, target=target)
    log = capsys.readouterr().out
    (tmp_path / "build.log").write_text(log)
    steps = understood_steps(tmp_path / "build.log")
    assert len(steps) == log.count("After Running Pass")
    assert "tirx.VectorizeLoop" in [step["title"] for step in steps if step["changed"]]


def test_a_database(tmp_path):
    sch = dumps.matmul(16)
    database = meta_schedule.database.JSONDatabase(work_dir=str(tmp_path))
    workload = database.commit_workload(sch.mod)
    block = sch.get_sblock("c")
    rows = sch.get_loops(block)[0]
    sch.split(rows, sch.sample_perfect_tile(rows, 2, decision=[2, 8]))
    sch.transform_layout(block, ("read", 1), lambda k, j: (j // 4, k, j % 4))
    database.commit_tuning_record(meta_schedule.database.TuningRecord(sch.trace, workload, [1e-3]))
    assert len(understood_steps(tmp_path)) == 4
    tvm.ir.assert_structural_equal(tvm.script.from_source(loopscope("show", tmp_path)), sch.mod)
