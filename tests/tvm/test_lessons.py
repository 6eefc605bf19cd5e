"""The lessons' scripts, in the real TVM."""

import os
import re
import runpy
import subprocess

import numpy
import pytest
import tvm


def course(*options, script=None):
    words = [os.environ["LOOPSCOPE"], "course", *options]
    return subprocess.run(words, input=script, capture_output=True, text=True, timeout=120)


def script_of(lesson, part):
    return course("--lesson", lesson, f"--{part}").stdout


# The others are in C++, or in the stage schedules that TVM has dropped.
LESSONS = [
    name
    for name in re.findall(r"^ *\d+  (\S+)", course().stdout, re.MULTILINE)
    if "s_tir.Schedule" in script_of(name, "solution")
]


@pytest.fixture
def schedule_in_tvm(tmp_path, monkeypatch):
    register = tvm.s_tir.TensorIntrin.register
    monkeypatch.setattr(tvm.s_tir.TensorIntrin, "register", lambda *args: register(*args, True))

    def run(script):
        path = tmp_path / f"script{len(list(tmp_path.iterdir()))}.py"
        path.write_text(script)
        return runpy.run_path(str(path))["sch"]

    return run


def outputs_of(module):
    random = numpy.random.default_rng(1)
    arrays = [
        tvm.runtime.tensor(random.random([int(n) for n in buffer.shape]).astype(str(buffer.dtype)))
        for buffer in module["main"].params
    ]
    tvm.compile(module, target="llvm")(*arrays)
    return arrays[-1].numpy()


def test_lessons_are_found():
    assert len(LESSONS) >= 13


@pytest.mark.parametrize("lesson", LESSONS)
def test_solution_works_in_tvm(lesson, schedule_in_tvm):
    script = script_of(lesson, "solution")
    scheduled = schedule_in_tvm(script).mod
    printed = scheduled.script()
    # Once printed, an intrinsic is only its implementation, and no longer counts as a call.
    if "T.match_buffer" not in printed:
        graded = course("--lesson", lesson, "--answer", "-", script=printed)
        assert graded.returncode == 0, graded.stdout
    if "T.thread_binding" not in printed:
        through_schedule = re.match(r".*^sch = [^\n]*\n", script, re.DOTALL | re.MULTILINE)
        unscheduled = schedule_in_tvm(through_schedule.group()).mod
        numpy.testing.assert_allclose(outputs_of(scheduled), outputs_of(unscheduled), rtol=1e-5)


@pytest.mark.parametrize("lesson", LESSONS)
def test_start_is_refused_alike(lesson, schedule_in_tvm):
    script = script_of(lesson, "start")
    words = [os.environ["LOOPSCOPE"], "check", "-"]
    if subprocess.run(words, input=script, capture_output=True, text=True).returncode == 0:
        schedule_in_tvm(script)
    else:
        with pytest.raises(Exception, match=r"ScheduleError|Reductions are only allowed"):
            schedule_in_tvm(script)
