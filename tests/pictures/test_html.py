"""The page of `check --html`, used by keyboard in a real browser."""
from __future__ import annotations

import unittest
from pathlib import Path

from browser import Browser
from program import SPECS, ProgramTest

LAMP = """
    machine Lamp {
      events FLIP, DIM
      var level: 0..1 = 0
      var seen: bool[2] = false
      initial off
      states off
      state on { states bright, dim }
      off + FLIP -> on { seen[1] := true }
      bright + DIM -> dim { level := 1 }
      dim + DIM -> dim
    }
    check Fine { always (dim implies on) }
    check GoesOff { always eventually off }
    """


class Page(ProgramTest):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, *words: str | Path, exits: int) -> None:
        self.call("check", *words, "--html", "report.html", exits=exits)
        self.browser.open(self.folder / "report.html")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1, "the page is all in one file")

    def lit(self, kind: str) -> list[str]:
        return sorted(self.browser.texts(f".{kind}.lit > text:first-of-type"))

    def test_stepping_through_a_counterexample(self) -> None:
        self.show(self.write("lamp.fsm", LAMP), "--shortest", exits=1)
        texts, press = self.browser.texts, self.browser.press
        self.assertEqual(texts("#summary"), ["2 queries: 1 passed, 1 failed"])
        self.assertEqual(texts("#title"), ["FAILGoesOff"])
        self.assertEqual((self.lit("node"), self.lit("edge"), texts("mark")), (["off"], [], []))
        press("ArrowRight")
        self.assertEqual((self.lit("node"), self.lit("cluster"), self.lit("edge")), (["bright"], ["on"], ["FLIP"]))
        self.assertEqual(texts("mark"), ["bright", "true"])
        press("ArrowRight")
        self.assertEqual((texts("mark"), texts("del")), (["dim", "1"], ["bright", "0"]))
        press("End", "ArrowRight")
        self.assertEqual(texts("#position") + texts("#remarks"), ["Step 3 of 3", "Step 3 repeats for ever."])
        press("Home", "ArrowLeft")
        self.assertEqual(texts("#position"), ["Step 0 of 3"])
        press("ArrowUp", "ArrowRight")
        self.assertEqual((texts("#title"), texts(".lit"), texts("#trace[hidden] output")),
                         (["PASSFine"], [], ["Step 0 of 3"]))

    def test_each_spec_has_its_own_diagram(self) -> None:
        self.show(SPECS / "flipflop.fsm", SPECS / "triage.fsm", exits=0)
        self.assertEqual(sorted(self.browser.texts(".node text")), ["OFF", "ON", "any state"])
        self.browser.press(*["ArrowDown"] * 4, "End")
        self.assertEqual(self.lit("node"), ["classified_complex ◉"])

    def test_a_fault_and_a_spec_with_errors_are_shown(self) -> None:
        self.write("a.fsm", "machine M { states s; events UP; initial s; var n: 0..1 = 0; s + UP { n := n + 1 } }\n"
                            "check Small { always n < 5 }")
        self.write("b.fsm", "machine {")
        self.show(exits=2)
        self.browser.press("End")
        self.assertEqual(self.browser.texts("[aria-current] .fault"), ["FAULT"])
        self.assertIn("a.fsm:1:", self.browser.texts("#remarks")[0])
        self.browser.press("ArrowDown")
        self.assertIn("b.fsm:1:", self.browser.texts("#details")[0])

    def test_a_difference_and_a_missing_trace_are_explained(self) -> None:
        self.write("a.fsm", 'machine M { states s, t; events go; initial s; accepting t; s + go -> t }\n'
                            'equiv Twice { M == regex "go go" }\nreach Far { t } for 0')
        self.show(exits=1)
        self.assertIn("go", self.browser.texts("#details")[0])
        self.browser.press("ArrowDown")
        self.assertIn("Why not", self.browser.texts("#details")[0])

    def test_names_and_large_numbers_stay_as_they_are(self) -> None:
        name = "</script><!--<i>/* data */"
        self.write("odd.fsm", f'machine M {{ states "{name}"; events "{name}!"; initial "{name}"\n'
                              f'var n: int = 9007199254740993; "{name}" + "{name}!" }}\n'
                              f'run "{name}?" {{ }} for 450')
        self.show(exits=0)
        self.assertEqual(self.browser.texts("td"), [name, "9007199254740993"])
        self.assertEqual((self.lit("node"), self.browser.texts("i")), ([name], []))
        self.browser.press("End")
        self.assertEqual(self.browser.texts("#steps [aria-current] b"), ["450"])

    def test_a_machine_too_large_to_draw_still_has_its_trace(self) -> None:
        self.write("long.dot", "digraph {" + "".join(f"s{i} -> s{i + 1} [label=go]\n" for i in range(600)) + "}")
        self.show(self.write("long.fsm", 'import "long.dot"\nreach Third { s3 }'), exits=0)
        self.browser.press("End")
        self.assertIn("No diagram", self.browser.texts("#diagram")[0])
        self.assertEqual(self.browser.texts("mark"), ["s3"])


if __name__ == "__main__":
    unittest.main()
