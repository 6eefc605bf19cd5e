"""Checks that build Loopscope and run it."""

import json
import os
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

from scripts.checks.tally import Tally, capture, problems_of, verdict

LOOPSCOPE = Path("build/app/loopscope")
CONFORMANCE = Path("../shared/tools/conformance")

# The share of each corpus suite that must pass, in percent.
THRESHOLDS = {
    "core": 98,
    "values": 100,
    "verify": 98,
    "proofs": 70,
    "miscompiles": 94,
    "stages": 97,
    "tensorize": 100,
    "tensorize-repairs": 65,
    "reports": 87,
    "repairs": 50,
    "workspace": 100,
    "schedule": 98,
    "refusals": 98,
    "tuned": 98,
    "dumps": 100,
    "posts": 100,
    "logs": 90,
}

SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "detect_leaks=1:abort_on_error=1",
    "UBSAN_OPTIONS": "halt_on_error=1:abort_on_error=1:print_stacktrace=1",
}


def build_optimised() -> Tally:
    return verdict(problems_of(["ninja", "-C", "build", "installed", "tests/author/play-moves"]))


def build_sanitized() -> Tally:
    return verdict(problems_of(["ninja", "-C", "build-asan"]))


def check_generated_pages() -> Tally:
    stale = []
    for command, name in (("explain", "diagnostics"), ("primitives", "primitives")):
        page = Path(f"docs/{name}.md")
        current = capture([LOOPSCOPE, command, "--markdown"]).stdout
        if not page.exists() or page.read_text() != current:
            stale.append(f"{page} is out of date; run: {LOOPSCOPE} {command} --markdown > {page}")
    return verdict(stale)


def tally_of_program(result: str, output: str) -> Tally:
    """A test program's subtests, from its TAP output. A crash or a leak is one more failure."""
    succeeded = re.findall(r"^ok\b.*", output, re.MULTILINE)
    skipped = sum("# SKIP" in line for line in succeeded)
    failed = len(re.findall(r"^not ok\b", output, re.MULTILINE))
    if result not in ("OK", "SKIP"):
        return Tally(len(succeeded) - skipped, max(failed, 1), skipped)
    if not succeeded:
        return Tally(passed=1) if result == "OK" else Tally(skipped=1)
    return Tally(len(succeeded) - skipped, 0, skipped)


def run_tests() -> Tally:
    log = Path("build-asan/meson-logs/testlog.json")
    log.unlink(missing_ok=True)
    display = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1600x1000x24"]
    meson = ["meson", "test", "-C", "build-asan", "--print-errorlogs"]
    done = capture([*display, *meson], {**os.environ, **SANITIZER_OPTIONS})
    programs = [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []
    tally = sum((tally_of_program(p["result"], p["stdout"]) for p in programs), Tally())
    if done.returncode:
        print(done.stdout)
    return tally + Tally(failed=1) if done.returncode and not tally.failed else tally


def run_corpus() -> Tally:
    if not CONFORMANCE.exists():
        print(f"{CONFORMANCE} is absent")
        return Tally(skipped=len(THRESHOLDS))
    tally = Tally()
    for suite, percent in THRESHOLDS.items():
        done = capture([sys.executable, CONFORMANCE, LOOPSCOPE, suite, f"--need={percent}", "-v"])
        *failures, score = done.stdout.splitlines() or [f"{suite}: no output"]
        print(f"{score} (needs {percent}%)")
        tally += verdict([*failures, f"{suite} falls short"] if done.returncode else [])
    return tally


def run_pytest(python: str, folder: str) -> Tally:
    report = Path("build/pytest.xml")
    report.unlink(missing_ok=True)
    pytest = [python, "-B", "-m", "pytest", "-p", "no:cacheprovider"]
    done = capture(
        [*pytest, "--quiet", "--tb=short", f"--junitxml={report}", folder],
        {**os.environ, "LOOPSCOPE": str(LOOPSCOPE.resolve())},
    )
    cases = list(ElementTree.parse(report).iter("testcase")) if report.exists() else []
    outcomes = [{child.tag for child in case} for case in cases]
    failed = sum(bool(tags & {"failure", "error"}) for tags in outcomes)
    skipped = sum("skipped" in tags for tags in outcomes)
    if done.returncode:
        print(done.stdout)
    return Tally(len(cases) - failed - skipped, max(failed, done.returncode != 0), skipped)


def run_from_outside() -> Tally:
    return run_pytest(sys.executable, "tests/system")


def run_against_tvm() -> Tally:
    return run_pytest(".venv-tvm/bin/python", "tests/tvm")
