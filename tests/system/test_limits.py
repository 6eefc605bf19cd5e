"""Past a limit, the answer is input/too-large, which names it. docs/limits.md lists them."""

import json
import os
import resource

import pytest
from pieces import IMPORTS, chain, function, inlined_chain, schedule

MANY = 100_000
STEPS = "10 million steps"
MEMORY = "768 MB of memory"
STACK = "4 MB of stack"

# Each is an input and the words that name its limit.
CLASSICS = {
    "endless loop": ("while True:\n    pass", STEPS),
    "huge list": ("[0] * 10**12", MEMORY),
    "endless recursion": ("def f():\n    f()\nf()", "calls nest deeper than the limit of 1000"),
    "brackets": ("x = " + "[" * MANY + "]" * MANY, "brackets nest deeper than the limit of 1000"),
    "huge factor": (schedule("sch.split(i, [None, 2**63])"), "64 bits"),
    "long line": ("x = '" + "a" * 10_000_000 + "'", "4 MB"),
}
RELATIVES = {
    "caught loop": ("while True:\n  try:\n    while True: pass\n  except: pass", STEPS),
    "huge string": ("'a' * 10**12", MEMORY),
    "doubling string": ("s = 'a'\nwhile True: s += s", MEMORY),
    "huge range": ("sum(range(10**15))", STEPS),
    "huge power": ("9**9**9**9", "128 bits"),
    "huge format": ("'%1000000000d' % 1", "1048576"),
    "slow search": ("while True: ('a' * 10**7).find('a' * 10**6 + 'b')", STEPS),
    "shared lists": ("x = y = [1]\nfor i in range(99): x, y = [x, x], [y, y]\nx == y", STEPS),
    "deep list": ("x = []\nfor i in range(10**6): x = [x]\nprint(x)", STACK),
    "long sum": ("x = " + "1 + " * MANY + "1", STACK),
    "many signs": ("x = " + "-" * MANY + "1", STACK),
    "indentation": ("".join(" " * i + "if 1:\n" for i in range(3000)), "limit of 1000"),
    "many steps": (
        schedule("while True: sch.annotate(i, 'a', 1); sch.unannotate(i, 'a')"),
        "20000",
    ),
    "many printings": (schedule("while True: sch.mod.script()"), STEPS),
    "many factors": (schedule(f"sch.split(i, [None] + [1] * {MANY})"), "4000 levels"),
    "many dimensions": (function("B[0] = 1", f"[2] * {MANY}"), "64 dimensions"),
    "many stages": (chain(6000, "X[i] + 1") + "te.create_schedule(X.op)", "5000 stages"),
    "shared operands": (IMPORTS + "e = te.var()\nwhile True: e = e * e", "200000 terms"),
    "doubling inlines": (inlined_chain(60, "X[i] * X[i]"), "250000 terms"),
    "doubling stages": (
        chain(60, "X[i] + X[15 - i]")
        + "s = te.create_schedule(X.op)\nfor stage in s.stages[1:-1]: stage.compute_inline()",
        "512 MB of memory",
    ),
    "endless macro": (
        IMPORTS + "@T.macro\ndef m():\n    m()\n" + function("m()"),
        "macros nest deeper than the limit of 1000",
    ),
    "old printer": ("produce A {\n" + "for (i, 0, 2) {\n" * MANY, "400"),
    "protobuf": ('graph {\n  name: "g"\n' + "op {" * MANY, "200"),
}
COMMANDS = [
    ["steps"],
    ["show"],
    ["diff"],
    ["trace"],
    ["check", "--verify"],
    ["fix"],
    ["run", "--output=out"],
    ["emit"],
    ["compile"],
    ["graph", "--output=graph.svg"],
    ["report", "--output=report.html"],
]


@pytest.mark.parametrize("name", CLASSICS | RELATIVES)
def test_the_limit_is_named(loopscope, name):
    text, limit = (CLASSICS | RELATIVES)[name]
    done = loopscope("check", "--json", loopscope.write("input", text))
    errors = [d for d in json.loads(done.stdout)["diagnostics"] if d["severity"] == "error"]
    assert [error["code"] for error in errors] == ["input/too-large"]
    assert limit in errors[0]["message"]
    assert errors[0]["line"] >= 1
    assert done.returncode == 2


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
@pytest.mark.parametrize("name", ["huge list", "huge factor"])
def test_every_command_stops(loopscope, name, command):
    done = loopscope(*command, loopscope.write("input", CLASSICS[name][0]))
    assert "input/too-large" in done.stdout + done.stderr
    assert done.returncode == 2


def test_a_factor_of_zero_is_refused(loopscope):
    done = loopscope("check", loopscope.write("input", schedule("sch.split(i, [None, 0])")))
    assert "schedule/bad-factor" in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize("name", ["endless loop", "long line", "long sum", "doubling string"])
def test_the_window_stays_up(loopscope, window, name):
    # With an unlimited stack for the process, a worker's is at its smallest.
    largest = resource.getrlimit(resource.RLIMIT_STACK)[1]
    script = loopscope.write("input.py", (CLASSICS | RELATIVES)[name][0])
    assert window(script, limits={resource.RLIMIT_STACK: largest}).startswith(b"\x89PNG")


def test_a_small_stack_is_enlarged(loopscope):
    script = loopscope.write("input", RELATIVES["long sum"][0])
    assert STACK in loopscope("check", script, limits={resource.RLIMIT_STACK: 256 << 10}).stdout


@pytest.mark.parametrize(
    "text",
    [
        RELATIVES["doubling string"][0],
        RELATIVES["doubling stages"][0],
        "graph {\n" + "a: 1\n" * 10**6,
    ],
    ids=["script", "lowering", "reader"],
)
def test_a_lower_cap_is_kept(loopscope, text):
    script = loopscope.write("input", text)
    done = loopscope("check", script, limits={resource.RLIMIT_AS: 100 << 20})
    assert "limit of 100 MB of address space" in done.stdout
    assert done.returncode == 2


def test_a_huge_file_is_not_read(loopscope):
    with open(loopscope.folder / "input", "wb") as sparse:
        sparse.truncate(1 << 40)
    done = loopscope("steps", "input")
    assert "input/too-large" in done.stderr and "256 MB" in done.stderr
    assert done.returncode == 2


def test_lines_are_counted(loopscope):
    done = loopscope("steps", loopscope.write("input", "\n" * 20_000_000 + "x"))
    assert "input/too-large" in done.stderr and "20000000 lines" in done.stderr
    assert done.returncode == 2


def test_an_endless_device_is_not_read(loopscope):
    done = loopscope("steps", "/dev/zero")
    assert "input/too-large" in done.stderr
    assert done.returncode == 2


def test_a_pipe_in_a_directory_is_passed_over(loopscope):
    loopscope.write("0_input.py", function("B[0] = A[0]"))
    os.mkfifo(loopscope.folder / "1_pipe.py")
    assert len(json.loads(loopscope("steps", "--json", ".").stdout)["steps"]) == 1


def test_a_huge_buffer_is_not_run(loopscope):
    body = "C = T.alloc_buffer((2**20, 2**20))\nC[0, 0] = 1\nB[0] = C[0, 0]"
    done = loopscope("run", loopscope.write("input", function(body)), "--output=out")
    assert "input/too-large" in done.stderr
    assert done.returncode == 2


@pytest.mark.parametrize("call", ["sch.unroll(i)", "sch.vectorize(i)"])
def test_a_huge_loop_is_not_copied_out(loopscope, call):
    done = loopscope("emit", loopscope.write("input", schedule(call, extent="10**9")))
    assert done.returncode == 0
    assert len(done.stdout) < 20_000


def test_long_names_are_abridged(loopscope):
    done = loopscope("check", loopscope.write("input", "a" * 3_000_000))
    assert "input/unknown-name" in done.stdout
    assert len(done.stdout) < 10_000
