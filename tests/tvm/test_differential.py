"""The short run of differential.py, and checks that it can fail."""

import pytest
import tvm

from tests.tvm.calls import WRITERS
from tests.tvm.differential import IMPORTS, Call, judge, run_case
from tests.tvm.meaning import difference

# Each primitive is the favourite of this many cases.
ROUNDS = 2
# Methods that change no program, and those with tests of their own.
NOT_DRAWN = {
    "can_decompose_padding",
    "copy",
    "enter_postproc",
    "fork_seed",
    "remove_rv",
    "seed",
    "show",
    "tensorize",
    "work_on",
}
SCRIPT = [
    *IMPORTS,
    'x = te.placeholder((12,), name="x")',
    'y = te.compute((12,), lambda i: x[i] + 1.0, name="y")',
    "sch = tvm.s_tir.Schedule(te.create_prim_func([x, y]))",
    '(i,) = sch.get_loops("y")',
]


def result_of(line):
    names = {}
    exec("\n".join([*SCRIPT, line]), names)
    return names["sch"].mod["main"]


@pytest.mark.parametrize("seed", range(ROUNDS * len(WRITERS)))
def test_random_schedule(seed):
    found = run_case(seed).disagreement
    assert found is None, f"{found.why}\n{found.script}"


def test_every_primitive_is_drawn():
    members = vars(tvm.s_tir.Schedule).items()
    methods = {name for name, member in members if callable(member)}
    assert {name for name in methods if not name.startswith(("_", "get"))} - NOT_DRAWN == set(
        WRITERS
    )


@pytest.mark.parametrize(
    ("theirs", "ours", "fact"),
    [
        ("sch.split(i, [3, 4])", "sch.split(i, [4, 3])", "loop"),
        ("sch.split(i, [3, 5])", "sch.split(i, [3, 5], disable_predication=True)", "predicate"),
        ("sch.reorder(*sch.split(i, [4, 4])[::-1])", "sch.split(i, [4, 4])", "axis"),
        ("", 'sch.unsafe_hide_buffer_access(sch.get_sblock("y"), "read", [0])', "reads"),
        ('sch.cache_read("y", 0, "local")', 'sch.cache_read("y", 0, "shared")', "block"),
    ],
)
def test_a_difference_is_seen(theirs, ours, fact):
    assert fact in difference(result_of(theirs), result_of(ours))


def test_a_wrong_verdict_is_seen():
    assert "TVM refuses" in judge(Call("unroll", [*SCRIPT, "sch.unroll(i)"], None))
    assert "TVM accepts" in judge(Call("split", [*SCRIPT, "sch.split(i, [2, 2])"], result_of("")))
