"""The project's own checks must be able to fail."""

import unittest

from scripts.checks.sources import code_problems, include_problems
from scripts.checks.suites import tally_of_program
from scripts.checks.tally import Tally

ORDER = ["ir/core/", "ir/text/", "render/diff/", "app/"]


class IncludeTest(unittest.TestCase):
    def problems(self, path, header):
        return len(include_problems(path, f"#include {header}\n", ORDER))

    def test_downward(self):
        self.assertEqual(self.problems("ir/text/a.c", '"ir/core/b.h"'), 0)
        self.assertEqual(self.problems("app/gui/a.c", "<gtk/gtk.h>"), 0)

    def test_upward(self):
        self.assertEqual(self.problems("ir/core/a.c", '"ir/text/b.h"'), 1)
        self.assertEqual(self.problems("render/diff/a.c", '"app/cli/b.h"'), 1)
        self.assertEqual(self.problems("app/cli/a.c", "<gtk/gtk.h>"), 1)


class CodeTest(unittest.TestCase):
    TABLE = '{.name = "input/one"}, {.name = "input/two"}'

    def test_agreement(self):
        self.assertEqual(code_problems(self.TABLE, '"input/one" "input/two" "text/plain"'), [])

    def test_disagreement(self):
        sources = '"input/one" "input/three" ls_diag_new(arena, "other/four", span)'
        found = [problem.split()[0] for problem in code_problems(self.TABLE, sources)]
        self.assertEqual(found, ["input/three", "other/four", "input/two"])


class TallyTest(unittest.TestCase):
    def test_subtests(self):
        output = "1..3\nok 1 /a\nok 2 /b # SKIP no corpus\nnot ok 3 /c\n"
        self.assertEqual(tally_of_program("FAIL", output), Tally(1, 1, 1))

    def test_leak_at_exit(self):
        self.assertEqual(tally_of_program("ERROR", "1..1\nok 1 /a\n"), Tally(1, 1, 0))
