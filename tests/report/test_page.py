"""`loopscope report`, as Chromium shows it. LOOPSCOPE names the command."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.report.browser import Browser

HOSTILE = "</title></code></svg><img src=x onerror=alert(1)>'&amp;"
BACKGROUND = "getComputedStyle(document.body).backgroundColor"


def loopscope(*words):
    return subprocess.run([os.environ["LOOPSCOPE"], *words], capture_output=True, text=True)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.browser = Browser(cls.folder)
        cls.addClassCleanup(cls.browser.close)
        cls.page = cls.report("fixtures/schedules/attach-output.py", "--verify", status=1)

    @classmethod
    def report(cls, path, *options, status=0):
        page = cls.folder / f"{len(list(cls.folder.iterdir()))}.html"
        run = loopscope("report", path, "-o", page, *options)
        assert run.returncode == status, run.stderr
        return page

    def assert_is_quiet(self, page):
        requests = self.browser.seen("Network.requestWillBeSent")
        self.assertEqual([request["request"]["url"] for request in requests], [page.as_uri()])
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])

    def test_has_everything_without_scripts(self):
        self.browser.open(self.page, scripts=False)
        texts = self.browser.texts
        self.assertEqual(texts("h1"), ["attach-output.py"])
        self.assertEqual(texts("header .chip"), ["5 steps", "1 error", "3 proved"])
        self.assertEqual(texts(".step > .meta .chip"), [*["✔ proved"] * 3, "✕ failed", "⊘ skipped"])
        self.assertIn("for i_0, i_1, j, k in", texts("#step-1 .row.added code")[0])
        self.assertIn("i_0, i_1", texts("#step-1 .row.added mark")[0])
        self.assertIn("i_0", texts("#step-1 svg .node.added .title"))
        self.assertEqual(texts("#step-4 .problem > .meta code"), ["attach/output-not-root"])
        self.assertIn("writes the output", texts("#step-4 .row.label")[0])
        self.assertEqual(texts("#step-4 svg .node.fault .title"), ["out"])
        self.assertIn("sch.reverse_compute_at(", texts("#step-4 .fix .row.added")[0])
        self.assertIn("sch.compute_at(", texts("#script .row.label")[0])
        self.assertTrue(self.browser.evaluate("document.getElementById('style').hidden"))
        self.assert_is_quiet(self.page)

    def test_links_lead_somewhere(self):
        self.browser.open(self.page)
        targets = self.browser.evaluate(
            "[...document.links].map(a => !!document.getElementById(a.hash.slice(1)))"
        )
        self.assertGreater(len(targets), 15)
        self.assertTrue(all(targets))

    def test_keys(self):
        self.browser.open(self.page)
        self.browser.press("j", "j", "j", "k")
        self.assertEqual(self.browser.evaluate("location.hash"), "#step-1")
        self.assertEqual(self.browser.texts("nav [aria-current] .name"), ["split i by 8"])
        self.browser.press("p")
        self.assertEqual(self.browser.evaluate("location.hash"), "#problem-1")
        self.assertNotEqual(self.browser.texts("details:not([open])"), [])
        self.browser.press("u")
        self.assertEqual(self.browser.texts("details:not([open])"), [])
        self.assert_is_quiet(self.page)

    def test_styles(self):
        self.browser.open(self.page, dark=True)
        self.assertEqual(self.browser.evaluate(BACKGROUND), "rgb(30, 30, 30)")
        self.browser.press("Tab", "Tab", "Enter")
        self.assertEqual(self.browser.evaluate(BACKGROUND), "rgb(255, 255, 255)")
        self.browser.press("Enter")
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        self.assertEqual(self.browser.evaluate(BACKGROUND), "rgb(255, 255, 255)")
        self.assertFalse(self.browser.evaluate("document.querySelector('nav').checkVisibility()"))
        self.assertTrue(self.browser.capture("Page.printToPDF").startswith(b"%PDF"))

    def test_fits_narrow_screens(self):
        for width in (400, 1280):
            self.browser.open(self.page, width=width)
            self.assertLessEqual(self.browser.evaluate("document.body.scrollWidth"), width)

    def test_text_stays_text(self):
        script = self.folder / "<b>&.py"
        text = Path("fixtures/schedules/attach-output.py").read_text()
        script.write_text(text.replace('"out"', f'"{HOSTILE}"') + "# </script><!-- \u202e\n")
        page = self.report(script, status=1)
        self.browser.open(page)
        texts = self.browser.texts
        self.assertEqual(texts("h1"), ["<b>&.py"])
        self.assertEqual(texts("img"), [])
        self.assertEqual(len(texts("script")), 1)
        for place in ("nav .name", ".message", ".step .row", ".fix .row", "#script .row"):
            self.assertIn(HOSTILE, "".join(texts(place)), place)
        self.assertIn(HOSTILE[:30], "".join(texts("svg .title")))
        self.assertNotIn("\u202e", page.read_text())
        self.assert_is_quiet(page)

    def test_big_dump_is_cut_down(self):
        dump = self.folder / "dump"
        dump.mkdir()
        for step in range(30):
            stores = "".join(f"    A[{i}] = {step // 2}\n" for i in range(600))
            head = '@T.prim_func\ndef main(A: T.Buffer((600,), "int32")):\n'
            (dump / f"{step:03}_Pass.py").write_text(head + stores)
        page = self.report(dump)
        self.assertLess(page.stat().st_size, 2_500_000)
        sections = page.read_text().split('<section class="step')[1:]
        self.assertEqual([text.startswith(" idle") for text in sections], [False, True] * 15)
        for text in sections[2::2]:
            self.assertRegex(text, r"\d+ further lines left out")

    def test_refusals(self):
        script = self.folder / "precious.py"
        script.write_text("x = 1\n")
        self.assertEqual(loopscope("report", script).returncode, 2)
        self.assertEqual(loopscope("report", script, "-o", script).returncode, 2)
        self.assertEqual(script.read_text(), "x = 1\n")
        run = loopscope("report", script, "-o", self.folder / "missing" / "out.html")
        self.assertEqual(run.returncode, 2)
        self.assertIn("missing/out.html", run.stderr)
