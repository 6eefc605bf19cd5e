"""clang-tidy on all C."""

import json
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from scripts.checks.sources import LAYERS, find
from scripts.checks.tally import Tally, problems_of, verdict

COMMANDS = Path("build-asan/compile_commands.json")
PRELUDE = Path(__file__).with_name("tidy-prelude.h")


def write_plain_commands(folder: str) -> None:
    """Without GCC's precompiled headers, which would hide a missing include."""
    entries = json.loads(COMMANDS.read_text())
    for entry in entries:
        entry["command"] = re.sub(r" -fpch-preprocess -include \S+", "", entry["command"])
    Path(folder, COMMANDS.name).write_text(json.dumps(entries))


def check_tidy() -> Tally:
    cores = len(os.sched_getaffinity(0))
    with TemporaryDirectory() as folder, ThreadPoolExecutor(cores) as pool:
        write_plain_commands(folder)
        commands = [
            ["clang-tidy", "-p", folder, "--quiet", f"--extra-arg=-include{PRELUDE}", str(path)]
            for path in find([*LAYERS, "tests"], "*.c")
        ]
        return verdict([problem for found in pool.map(problems_of, commands) for problem in found])
