"""Another locale changes nothing, and what is broken around the program gives a message."""

import os
import resource
import struct
import subprocess

import pytest
from conftest import FIXTURES
from pieces import schedule

MATMUL = FIXTURES / "schedules/matmul.py"
FRACTIONS = schedule("sch.split(i, [None, int(2.5 * 1.6)])", value="A[v] * 0.5 + float('1.25')")


@pytest.fixture(scope="session")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", folder / "de_DE"], check=True)
    environment = {"LOCPATH": str(folder), "LC_NUMERIC": "de_DE"}
    point = subprocess.check_output(["locale", "decimal_point"], env=environment, text=True)
    assert point == ",\n"
    return environment


def write_vector(loopscope):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (16,), }".ljust(117) + b"\n"
    data = struct.pack("<16f", *range(16))
    (loopscope.folder / "A.npy").write_bytes(b"\x93NUMPY\1\0" + b"\x76\0" + header + data)
    return "--input=A=A.npy"


@pytest.mark.parametrize(
    "command",
    [
        ["show"],
        ["emit"],
        ["compile", "--json", "--machine", FIXTURES / "machines/small.json"],
        ["graph", "-o", "out.svg"],
        ["report", "-o", "out.html"],
    ],
    ids=lambda command: command[0],
)
def test_a_decimal_comma_changes_nothing(loopscope, german, command):
    def result(environment):
        done = loopscope(*command, loopscope.write("input.py", FRACTIONS), environment=environment)
        assert done.returncode == 0, done.stderr
        return done.stdout, [path.read_text() for path in loopscope.folder.glob("out.*")]

    assert result(german) == result(None)


@pytest.mark.parametrize("view", ["diff", "code", "tiles"])
def test_a_decimal_comma_changes_nothing_in_the_window(loopscope, window, german, view):
    arguments = [loopscope.write("input.py", FRACTIONS), "--step=1", f"--view={view}"]
    assert window(*arguments, environment=german) == window(*arguments)


@pytest.fixture(params=["missing", "killed", "failing"])
def broken_helper(request, loopscope):
    helper = loopscope.folder / "helper"
    if request.param != "missing":
        helper.write_text(
            "#!/bin/sh\n" + ("kill -KILL $$" if request.param == "killed" else "false")
        )
        helper.chmod(0o755)
    return {"LOOPSCOPE_LAYOUT": str(helper)}


def test_without_the_layout_helper(loopscope, broken_helper):
    done = loopscope("graph", MATMUL, "-o", "graph.svg", environment=broken_helper)
    assert "layout helper" in done.stderr
    assert done.returncode == 2
    assert not (loopscope.folder / "graph.svg").exists()
    assert loopscope("graph", MATMUL, "-o", "graph.dot", environment=broken_helper).returncode == 0

    done = loopscope("report", MATMUL, "-o", "report.html", environment=broken_helper)
    assert "layout helper" in done.stderr
    assert "decompose_reduction" in (loopscope.folder / "report.html").read_text()


def test_the_window_without_the_layout_helper(window):
    broken = window(MATMUL, "--view=graph", environment={"LOOPSCOPE_LAYOUT": "missing"})
    assert broken != window(MATMUL, "--view=graph")


def test_without_a_compiler(loopscope):
    bare = {"PATH": str(loopscope.folder)}
    run = ["run", loopscope.write("input.py", FRACTIONS), write_vector(loopscope), "--output=."]
    done = loopscope(*run, "--native", environment=bare)
    assert "C compiler" in done.stderr
    assert done.returncode == 2

    assert loopscope(*run, environment=bare).returncode == 0
    assert (loopscope.folder / "B.npy").read_bytes().endswith(struct.pack("<f", 8.75))
    done = loopscope("compile", "input.py", "--flags=--autofuse_enable_pgo=true", environment=bare)
    assert "C compiler" in done.stderr
    assert done.returncode == 0


def test_a_closed_pipe(loopscope):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        done = loopscope("show", MATMUL, stdout=pipe)
    assert done.stderr == "loopscope: cannot write to standard output: Broken pipe\n"
    assert done.returncode == 2


def test_a_full_disk_under_standard_output(loopscope):
    with open("/dev/full", "w") as full:
        done = loopscope("steps", MATMUL, stdout=full)
    assert "No space left on device" in done.stderr
    assert done.returncode == 2


@pytest.mark.parametrize(
    "command, name",
    [
        (["fix", "-o", "old.py"], "old.py"),
        (["graph", "-o", "old.dot"], "old.dot"),
        (["report", "-o", "old.html"], "old.html"),
        (["compile", "-o", "old.c"], "old.c"),
        (["run", "--input=A=A.npy", "--output=."], "B.npy"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_failed_write_keeps_the_old_file(loopscope, command, name):
    loopscope.write("input.py", FRACTIONS)
    write_vector(loopscope)
    loopscope.write(name, "old")
    files = sorted(loopscope.folder.iterdir())
    done = loopscope(*command, "input.py", limits={resource.RLIMIT_FSIZE: 100})
    assert f"{name}: File too large" in done.stderr
    assert done.returncode == 2
    assert (loopscope.folder / name).read_text() == "old"
    assert sorted(loopscope.folder.iterdir()) == files


def test_output_goes_through_links_and_into_pipes(loopscope):
    target = loopscope.folder / loopscope.write("target.py", "old")
    target.chmod(0o750)
    (loopscope.folder / "link.py").symlink_to(target)
    assert loopscope("fix", MATMUL, "-o", "link.py").returncode == 0
    assert target.read_text() == MATMUL.read_text()
    assert target.stat().st_mode & 0o777 == 0o750

    os.mkfifo(loopscope.folder / "pipe")
    with open(os.open(loopscope.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert loopscope("fix", MATMUL, "-o", "pipe").returncode == 0
        assert pipe.read() == MATMUL.read_text()
