"""The short run of tuners.py."""

import pytest

from tests.tvm.tuners import disagreement, schedules_of


@pytest.mark.parametrize(
    ("workload", "tuner"),
    [
        ("depthwise", "llvm"),
        ("gemv", "cuda-tensorcore"),
        ("layer-norm", "dlight"),
    ],
)
def test_a_tuned_trace_gives_tvms_program(workload, tuner):
    calls = list(schedules_of(workload, tuner, seed=0))
    assert calls
    assert [disagreement(call) for call in calls] == [None] * len(calls)
