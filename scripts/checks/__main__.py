"""Runs the checks and ends with the line `N passed, N failed`."""

import argparse
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

from scripts.checks import sources, suites
from scripts.checks.tally import Tally


@dataclass(frozen=True)
class Check:
    summary: str
    run: Callable[[], Tally]
    needs: str | None = None


# Quick ones first. A check comes after the one that it needs.
CHECKS = {
    "format": Check("clang-format on all C", sources.check_format),
    "shell": Check("shellcheck on the scripts", sources.check_shell),
    "python": Check("ruff and mypy", sources.check_python),
    "includes": Check("includes run one way", sources.check_includes),
    "codes": Check("the codes in use are those of the table", sources.check_codes),
    "build": Check("an optimised build, with -Werror", suites.build_optimised),
    "docs": Check("the generated pages are up to date", suites.check_generated_pages, "build"),
    "sanitized": Check("a build with ASan and UBSan, with -Werror", suites.build_sanitized),
    "tests": Check("every test in that build, under Xvfb", suites.run_tests, "sanitized"),
    "tidy": Check("clang-tidy on all C", sources.check_tidy, "sanitized"),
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


def main() -> int:
    tallies: dict[str, Tally] = {}
    for name in choose_checks():
        check = CHECKS[name]
        print(f"== {name}: {check.summary}", flush=True)
        start = time.monotonic()
        blocked = check.needs is not None and tallies[check.needs].failed > 0
        tally = tallies[name] = Tally(skipped=1) if blocked else check.run()
        outcome = "FAILED" if tally.failed else "ok" if tally.passed else "skipped"
        print(f"   {outcome} ({tally}; {time.monotonic() - start:.0f} s)", flush=True)
    total = sum(tallies.values(), Tally())
    print(total)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
