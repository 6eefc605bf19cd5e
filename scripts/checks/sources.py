"""Checks of the source text: formatters, linters and the project's own rules."""

import re
import sys
from collections import Counter
from pathlib import Path

from scripts.checks.tally import Tally, problems_of, verdict

LAYERS = ["ir", "render", "app"]
TOOLS = Path(sys.executable).parent

# A library, by the start of its headers' names, and the folders that may include it.
CONFINED_LIBRARIES = {
    ("gtk", "gdk", "adwaita"): ("app/gui/",),
    ("cairo", "pango"): ("render/", "app/"),
    ("gvc", "cgraph", "graphviz/"): ("app/layout/",),
    ("isl/",): ("ir/arith/",),
}


def find(folders: list[str], *patterns: str) -> list[Path]:
    return sorted(
        path for folder in folders for pattern in patterns for path in Path(folder).rglob(pattern)
    )


def check_format() -> Tally:
    files = find([*LAYERS, "tests"], "*.c", "*.h")
    return verdict(problems_of(["clang-format", "--dry-run", "--Werror", *files]))


def is_shell_script(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return path.suffix == ".sh" or bool(re.match(rb"#!.*\b(ba)?sh\b", file.readline()))


def check_shell() -> Tally:
    files = [path for path in find(["scripts", ".ci", "tests"], "*") if is_shell_script(path)]
    return verdict(problems_of(["shellcheck", "--external-sources", *files]))


def check_python() -> Tally:
    sources = find(["scripts", "app/record", "tests/tvm"], "*.py")
    typed = [path for path in sources if not path.name.startswith("test_")]
    return verdict(problems_of([TOOLS / "ruff", "check", "."])) + verdict(
        problems_of([TOOLS / "mypy", *typed])
    )


def folder_order() -> list[str]:
    """The folders of `ir` and `render` as their builds list them, and then `app`."""
    return [
        f"{layer}/{folder}/"
        for layer in ("ir", "render")
        for folder in re.findall(r"subdir\('(.+?)'\)", Path(layer, "meson.build").read_text())
    ] + ["app/"]


def include_problems(path: str, text: str, order: list[str]) -> list[str]:
    def rank(file: str) -> int | None:
        return next((i for i, folder in enumerate(order) if file.startswith(folder)), None)

    own = rank(path)
    if own is None:
        return [f"{path}: its folder is not in the build"]
    problems = []
    for header in re.findall(r'^#include "(.+/.+)"', text, re.MULTILINE):
        other = rank(header)
        if other is None or other > own:
            problems.append(f"{path}: includes {header}, against the order of the folders")
    for header in re.findall(r"^#include <(.+)>", text, re.MULTILINE):
        for prefixes, folders in CONFINED_LIBRARIES.items():
            if header.startswith(prefixes) and not path.startswith(folders):
                problems.append(f"{path}: <{header}> belongs in {' or '.join(folders)}")
    return problems


def check_includes() -> Tally:
    order = folder_order()
    return verdict(
        [
            problem
            for path in find(LAYERS, "*.c", "*.h")
            for problem in include_problems(str(path), path.read_text(), order)
        ]
    )


def code_problems(table: str, sources: str) -> list[str]:
    listed = Counter(re.findall(r'\.name = "(.+?)"', table))
    families = "|".join({code.partition("/")[0] for code in listed})
    used = set(re.findall(rf'"((?:{families})/[a-z0-9-]+)"', sources))
    used |= set(re.findall(r'ls_diag_new\([^,;]+,\s*"(.+?)"', sources))
    return [
        *(f"{code} is in the table {n} times" for code, n in listed.items() if n > 1),
        *(f"{code} is used, but is not in the table" for code in sorted(used - set(listed))),
        *(f"{code} is in the table, but is never used" for code in sorted(set(listed) - used)),
    ]


def check_codes() -> Tally:
    table = "".join(path.read_text() for path in find(["ir/core/codes"], "*.inc"))
    sources = "".join(path.read_text() for path in find(LAYERS, "*.c", "*.h"))
    return verdict(code_problems(table, sources))
