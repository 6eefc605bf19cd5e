"""Names from the input stay text wherever they go, and the input is never run."""

import ast
import json
import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from pieces import IMPORTS, schedule

# What is special to C, printf, DOT, Pango, XML, HTML, JavaScript, a shell or a terminal.
NAMES = [
    "a\"'\\N%s%n{|}变",
    "<b>&x;</script><!--",
    "*/ ??/\n#error\\",
    "$(touch ran)\x1b[2J`",
]
PLAIN_NAMES = ["p", "q", "r", "s"]
FILE = "%s <i>&'\"\\ é.py"

SCRIPT = f"""{IMPORTS}names = {NAMES!r}
A = te.placeholder((8, 8), name=names[0])
k = te.reduce_axis((0, 8), name=names[1])
B = te.compute((8, 8), lambda i, j: A[i, j] * 2, name=names[2])
C = te.compute((8,), lambda i: te.sum(B[i, k], k), name=names[1])
D = te.compute((8,), lambda i: C[i] + 1, name=names[3])
sch = tir.Schedule(te.create_prim_func([A, D]))
for name in names[1:]:
    loop = sch.get_loops(sch.get_block(name))[0]
    sch.annotate(loop, name, name)
    sch.bind(loop, "threadIdx.x")
"""
REFUSED = SCRIPT + "sch.compute_inline(names[1])\n"


def succeeds(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_json_keeps_them(loopscope):
    document = json.loads(loopscope("check", "--json", loopscope.write(FILE, REFUSED)).stdout)
    error = document["diagnostics"][-1]
    assert error["file"] == FILE
    assert NAMES[1] in error["message"]


@pytest.mark.parametrize("command", ["steps", "diff", "check", "show", "trace", "compile"])
def test_a_terminal_gets_no_escapes(loopscope, command):
    done = loopscope(command, loopscope.write(FILE, SCRIPT))
    assert done.returncode == 0, done.stderr
    assert "\x1b" not in done.stdout + done.stderr


def test_printed_ir_reads_back(loopscope):
    printed = loopscope("show", loopscope.write(FILE, SCRIPT)).stdout
    strings = {n.value for n in ast.walk(ast.parse(printed)) if isinstance(n, ast.Constant)}
    assert strings >= set(NAMES[1:])
    assert loopscope("show", loopscope.write("again.py", printed)).stdout == printed


@pytest.mark.parametrize("command", ["emit", "compile"])
def test_c_compiles(loopscope, command):
    script = loopscope.write(FILE, SCRIPT)
    if command == "emit":
        loopscope.write("kernel.c", loopscope("emit", script, "--target=c").stdout)
    else:
        assert loopscope("compile", script, "--output=kernel.c").returncode == 0
    succeeds(
        "cc",
        "-fsyntax-only",
        "-trigraphs",
        "-Werror",
        "-Wno-psabi",
        "kernel.c",
        cwd=loopscope.folder,
    )


def test_cuda_gains_only_letters(loopscope):
    def punctuation(code):
        return re.sub(r"[A-Za-z0-9_\s]|/\*.*?\*/", "", code, flags=re.S)

    source = loopscope("emit", loopscope.write(FILE, SCRIPT), "--target=cuda").stdout
    assert source.count("__global__") == 3
    plain = SCRIPT.replace(repr(NAMES), repr(PLAIN_NAMES))
    plain_source = loopscope("emit", loopscope.write("plain.py", plain), "--target=cuda").stdout
    assert punctuation(source) == punctuation(plain_source)


def test_dot_has_them_in_strings(loopscope):
    assert loopscope("graph", loopscope.write(FILE, SCRIPT), "-o", "graph.dot").returncode == 0
    dot = (loopscope.folder / "graph.dot").read_text()
    string = r'"(?:[^"\\]|\\.)*"'
    assert any("a\\\"'\\\\N%s%n{|}变" in found for found in re.findall(string, dot))
    assert re.fullmatch(r"[\w\s{}\[\]=,;.>-]*", re.sub(string, "", dot), re.ASCII)


def test_svg_is_well_formed(loopscope):
    assert loopscope("graph", loopscope.write(FILE, SCRIPT), "-o", "graph.svg").returncode == 0
    tags = {
        node.tag.split("}")[1] for node in ElementTree.parse(loopscope.folder / "graph.svg").iter()
    }
    assert "svg" in tags and not tags & {"b", "i", "script"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def test_html_gains_no_elements(loopscope):
    def page(name, script):
        assert loopscope("report", loopscope.write(name, script), "-o", "r.html").returncode == 1
        return Page((loopscope.folder / "r.html").read_text())

    def kinds(page):
        return {(tag, name) for tag, names in page.tags for name in [None, *names]}

    odd = page(FILE, REFUSED)
    plain = page("plain.py", REFUSED.replace(repr(NAMES), repr(PLAIN_NAMES)))
    assert FILE in odd.text and NAMES[1] in odd.text
    assert kinds(odd) == kinds(plain)
    assert odd.tags.count(("script", [])) == plain.tags.count(("script", []))


@pytest.mark.parametrize("view", ["diff", "graph", "code", "tiles"])
def test_the_window_takes_no_markup(loopscope, window, view):
    """GTK warns of markup that is not well formed, as these names would be."""
    assert window(loopscope.write(FILE, REFUSED), f"--view={view}").startswith(b"\x89PNG")


def test_nothing_is_run_or_compiled(loopscope, window):
    script = loopscope.write(
        "input.py",
        "import os, subprocess\n"
        "os.system('touch ran'); subprocess.run(['touch', 'ran']); open('ran', 'w').close()\n"
        "exec('open(\"ran\", \"w\")'); __import__('neighbour')\n"
        "import neighbour\n"
        "os.environ['AUTOFUSE_DFX_FLAGS'] = '--autofuse_enable_pgo=true;"
        "--codegen_compile_debug=true;--debug_dir=ran'\n"
        + schedule("sch.split(i, [None, 4])\ntvm.build(sch.mod)"),
    )
    loopscope.write("neighbour.py", "open('ran', 'w')\n")
    spy = loopscope.folder / loopscope.write("spy", f"#!/bin/sh\n: >{loopscope.folder}/ran\n")
    spy.chmod(0o755)
    for name in ("cc", "gcc", "python", "python3", "touch"):
        (loopscope.folder / name).symlink_to(spy)
    loopscope.environment |= {"CC": str(spy), "PATH": str(loopscope.folder)}

    for command in (["check", "--verify"], ["fix"], ["emit"], ["report", "-o", "report.html"]):
        assert loopscope(*command, script).returncode == 0
    window(script, "--view=code")
    window(script, "--view=tiles")
    assert not (loopscope.folder / "ran").exists()

    loopscope("compile", script, "--flags=--autofuse_enable_pgo=true")
    assert (loopscope.folder / "ran").exists()
