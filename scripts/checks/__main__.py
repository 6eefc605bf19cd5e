"""Runs the checks and ends with the line `N passed, N failed`."""

import argparse
import io
import sys
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import redirect_stdout
from dataclasses import dataclass

from scripts.checks import sources, suites, tidy
from scripts.checks.tally import Tally


@dataclass(frozen=True)
class Check:
    summary: str
    run: Callable[[], Tally]
    needs: str | None = None


# Two run at a time, since several leave a core idle.
AT_ONCE = 2

# Quick ones first. A check comes after the one that it needs.
CHECKS = {
    "format": Check("clang-format on all C", sources.check_format),
    "shell": Check("shellcheck on the scripts", sources.check_shell),
    "python": Check("ruff and mypy", sources.check_python),
    "includes": Check("includes run one way", sources.check_includes),
    "codes": Check("the codes in use are those of the table", sources.check_codes),
    "build": Check("an optimised build, with -Werror", suites.build_optimised),
    "docs": Check("the generated pages are up to date", suites.check_generated_pages, "build"),
    "system": Check("limits, odd names and the installed tree", suites.run_from_outside, "build"),
    "sanitized": Check("a build with ASan and UBSan, with -Werror", suites.build_sanitized),
    "tests": Check("every test in that build, under Xvfb", suites.run_tests, "sanitized"),
    "tidy": Check("clang-tidy on all C", tidy.check_tidy, "sanitized"),
    "corpus": Check("the suites in ../shared, if it exists", suites.run_corpus, "build"),
    "tvm": Check("tests/tvm, against the real TVM", suites.run_against_tvm, "build"),
}


def choose_checks() -> list[str]:
    listing = "\n".join(f"  {name:<10} {check.summary}" for name, check in CHECKS.items())
    parser = argparse.ArgumentParser(
        prog="scripts/test",
        epilog=f"checks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("checks", nargs="*", metavar="CHECK", help="by default, all but tvm")
    parser.add_argument("--with-tvm", action="store_true", help="install TVM and run tvm too")
    options = parser.parse_args()
    chosen: set[str | None] = set(options.checks) or {name for name in CHECKS if name != "tvm"}
    if options.with_tvm:
        chosen.add("tvm")
    for name in options.checks:
        if name not in CHECKS:
            parser.error(f"there is no check named {name}")
    chosen |= {check.needs for name, check in CHECKS.items() if name in chosen}
    return [name for name in CHECKS if name in chosen]


def run_check(name: str, is_blocked: bool) -> tuple[Tally, str]:
    """What the check counted, and its report."""
    check = CHECKS[name]
    start = time.monotonic()
    with redirect_stdout(io.StringIO()) as report:
        print(f"== {name}: {check.summary}")
        tally = Tally(skipped=1) if is_blocked else check.run()
        outcome = "FAILED" if tally.failed else "ok" if tally.passed else "skipped"
        print(f"   {outcome} ({tally}; {time.monotonic() - start:.0f} s)")
    return tally, report.getvalue()


def run_checks(waiting: list[str]) -> Tally:
    tallies: dict[str | None, Tally] = {None: Tally()}
    running: dict[Future[tuple[Tally, str]], str] = {}
    with ProcessPoolExecutor(AT_ONCE) as pool:
        while waiting or running:
            ready = [name for name in waiting if CHECKS[name].needs in tallies]
            for name in ready[: AT_ONCE - len(running)]:
                waiting.remove(name)
                running[pool.submit(run_check, name, tallies[CHECKS[name].needs].failed > 0)] = name
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                tallies[running.pop(done)], report = done.result()
                print(report, end="", flush=True)
    return sum(tallies.values(), Tally())


def main() -> int:
    total = run_checks(choose_checks())
    print(total)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
