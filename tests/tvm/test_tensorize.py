"""Verdicts, fixes and fits of `tensorize`, held against the real TVM."""

import os
import re
import runpy
import subprocess
from pathlib import Path

import numpy
import pytest
import tvm
from tvm.s_tir.tensor_intrin import arm_cpu, cuda, dot_product_common, x86  # noqa: F401

FIXTURES = Path(__file__).parents[2] / "fixtures" / "tensorize"
TO_CURRENT_RELEASE = {
    "from tvm import tir": "from tvm import s_tir as tir",
    "import tir as T": "import tirx as T",
    "T.block(": "T.sblock(",
    "get_block": "get_sblock",
    "@T.prim_func": "@T.prim_func(s_tir=True)",
}
MATCHING = {
    "W[vk, vn]": "W[vn, vk]",
    "(16, 24)": "(24, 16)",
    "n, factors=[None, 4]": "n, factors=[None, 2]",
}
PRODUCT = "T.float32(X[vm, vk]) * T.float32(W[vn, vk])"
AXES = 'vx, vy, vz = T.axis.remap("SSR", [x, y, z])'
MISTAKES = {
    "extent": {"[None, 8]": "[None, 4]"},
    "too-deep": {"tensorize(m_1": "tensorize(n_1"},
    "order": {"k_0, m_1, n_1, k_1": "k_0, m_1, k_1, n_1"},
    "axis-order": {AXES: 'vy, vx, vz = T.axis.remap("SSR", [y, x, z])'},
    "axis-kind": {'"SSR", [x': '"SSS", [x'},
    "commuted": {f"Y[vm, vn] + {PRODUCT}": f"{PRODUCT} + Y[vm, vn]"},
    "init": {"sch.decompose_reduction(block, k_0)\n": ""},
    "ragged": {"(12, ": "(10, "},
    "scope": {'(4, 2), "float32"': '(4, 2), "float32", scope="local"'},
    "regions": {"C[0:4, 0:2], A[0:4, 0:8], B[0:2, 0:8]": "A[0:4, 0:8], B[0:2, 0:8], C[0:4, 0:2]"},
}


def script_of(fixture, *changes):
    text = (FIXTURES / fixture).read_text()
    for change in (*changes, TO_CURRENT_RELEASE):
        for old, new in change.items():
            text = text.replace(old, new)
    return text


def loopscope(script, command, *options):
    words = [os.environ["LOOPSCOPE"], command, "-", *options]
    return subprocess.run(words, input=script, capture_output=True, text=True, timeout=120)


@pytest.fixture
def run_on_tvm(tmp_path, monkeypatch):
    register = tvm.s_tir.TensorIntrin.register
    monkeypatch.setattr(tvm.s_tir.TensorIntrin, "register", lambda *args: register(*args, True))

    def run(script):
        path = tmp_path / f"script{len(list(tmp_path.iterdir()))}.py"
        path.write_text(script)
        return runpy.run_path(str(path))["sch"]

    return run


def refused_then_fixed(script, run_on_tvm):
    assert loopscope(script, "check").returncode == 1
    with pytest.raises(Exception, match=r"tensor intrin|blockized|not defined in the environment"):
        run_on_tvm(script)
    fixed = loopscope(script, "fix")
    assert fixed.returncode == 0
    return run_on_tvm(fixed.stdout)


@pytest.mark.parametrize("mistake", MISTAKES)
def test_fix_is_accepted(mistake, run_on_tvm):
    script = script_of("tile-product.py", MATCHING, MISTAKES[mistake])
    assert "mma_4x2x8" in refused_then_fixed(script, run_on_tvm).mod.script()


def test_fixed_gather_gathers(run_on_tvm):
    schedule = refused_then_fixed(script_of("take.py"), run_on_tvm)
    table = numpy.arange(12 * 40, dtype="float32").reshape(12, 40)
    ids = numpy.array([3, 0, 11, 5, 5, 7])
    arrays = [tvm.runtime.tensor(a) for a in (table, ids, numpy.zeros((6, 40), "float32"))]
    tvm.compile(schedule.mod, target="llvm")(*arrays)
    assert (arrays[2].numpy() == table[ids]).all()


@pytest.mark.parametrize(
    ("intrinsic", "element"),
    [
        ("dot_16x4_vnni", "uint8"),
        ("dp4a_u8s8s32", "uint8"),
        ("dot_4x4_i8i8s32_sdot", "int8"),
        ("wmma_sync_16x16x16_s8s8s32_trans", "int8"),
    ],
)
def test_fit_is_accepted(intrinsic, element, run_on_tvm):
    script = script_of("quantized-dense.py", {"uint8": element})
    lines = loopscope(script, "fit", "--block", "Y", "--intrin", intrinsic).stdout
    assert "T.match_buffer" in run_on_tvm(script + lines).mod.script()


def test_builtins_match_tvms_descriptions():
    listing = subprocess.run([os.environ["LOOPSCOPE"], "fit", "--list"], capture_output=True)
    # Plain `dp4a` is a name of older releases.
    for name in set(listing.stdout.decode().split()) - {"dp4a"}:
        description = tvm.s_tir.TensorIntrin.get(name).desc.script()
        function = re.search(r"def (\w+)", description).group(1)
        call = f'import tvm\ntvm.s_tir.Schedule({function}).tensorize("root", "{name}")\n'
        assert loopscope(f"{description}\n{call}", "check").returncode == 0, name
