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

    def show(self, *words: str | Path, exits: int, width: int = 1280, scheme: str = "light") -> None:
        self.call("check", *words, "--html", "report.html", exits=exits)
        self.browser.open(self.folder / "report.html", width=width, scheme=scheme)

    def go(self, script: str) -> None:
        """Runs a script that moves through the history, and waits for the page to follow."""
        self.browser.evaluate(f"new Promise((done) => {{ addEventListener('popstate', () => done()); {script} }})")

    def in_view(self, selector: str) -> list[bool]:
        return list(self.browser.each(selector, """{
            const box = each.getBoundingClientRect();
            const seen = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
            return Boolean(seen) && (each.contains(seen) || seen.closest('svg')?.contains(each) === true);
        }"""))

    def tearDown(self) -> None:
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(len(self.browser.seen("Network.requestWillBeSent")), 1, "the page is all in one file")

    def lit(self, kind: str) -> list[str]:
        return sorted(self.browser.each(f".{kind}.lit", "each.querySelector('text').textContent"))

    def test_stepping_through_a_counterexample(self) -> None:
        self.show(self.write("lamp.fsm", LAMP), "--shortest", exits=1)
        texts, press = self.browser.texts, self.browser.press
        self.assertEqual(texts("#summary"), ["2 queries: 1 passed, 1 failed"])
        self.assertEqual(texts("#title"), ["FAILGoesOff"])
        self.assertEqual(texts("#formula"), ["lamp.fsm:13  check { always eventually off }"])
        self.assertEqual(texts("#position"), ["Step 3 of 3"])
        press("Home")
        self.assertEqual((self.lit("node"), self.lit("label"), texts("mark")), (["off"], [], []))
        press("ArrowRight")
        self.assertEqual((self.lit("node"), self.lit("cluster"), self.lit("label")), (["bright"], ["on"], ["FLIP"]))
        self.assertEqual(texts("#source"), ["lamp.fsm:8  off + FLIP -> on { seen[1] := true }"])
        self.assertEqual(texts("mark"), ["bright", "true"])
        press("ArrowRight")
        self.assertEqual((texts("mark"), texts("del")), (["dim", "1"], ["bright", "0"]))
        press("End", "ArrowRight")
        self.assertEqual(texts("#position") + texts("#remarks"), ["Step 3 of 3", "Step 3 repeats for ever."])
        press("Home", "ArrowLeft")
        self.assertEqual(texts("#position"), ["Step 0 of 3"])
        press("ArrowDown", "ArrowRight")
        self.assertEqual((texts("#title"), texts(".lit"), len(texts("#trace[hidden]"))), (["PASSFine"], [], 1))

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
        self.assertIn("b.fsm:1:", self.browser.texts("#details")[0])
        self.browser.press("ArrowDown")
        self.assertEqual(self.browser.texts("[aria-current] .fault"), ["FAULT"])
        self.assertIn("a.fsm:1:", self.browser.texts("#remarks")[0])
        self.assertEqual(self.browser.each(".edge.lit > path", "getComputedStyle(each).stroke"), ["rgb(207, 34, 46)"])

    def test_only_what_a_step_took_is_lit(self) -> None:
        self.write("a.fsm", """
            machine M {
              events PASS, LOSE, DRAIN
              var n: 0..1 = 0
              initial on
              state on { states full, empty }
              full + PASS, LOSE -> empty
              on + DRAIN { n := 1 }
            }
            reach Drained { empty and n == 1 and previously once PASS }
            """)
        self.show("--shortest", exits=0)
        for _ in range(2):
            self.browser.press("ArrowRight")
            self.assertEqual(self.lit("label"), self.browser.each("#steps [aria-current]", "each.childNodes[1].data"))

    def test_failures_come_first_and_can_be_filtered(self) -> None:
        queries = "".join(f"check Q{i} {{ always {'off' if i % 45 == 44 else 'true'} }}\n" for i in range(92))
        self.show(self.write("lamp.fsm", LAMP.split("check")[0] + queries), exits=1)
        self.assertEqual(self.browser.texts("#queries .mark")[:3], ["FAIL", "FAIL", "PASS"])
        self.assertEqual(self.in_view("#summary, #queries .fail"), [True] * 3)
        self.browser.press("/")
        self.browser.send("Input.insertText", text="pass q9")
        self.assertEqual(self.browser.each("#queries .row", "each.childNodes[1].data"), ["Q9", "Q90", "Q91"])
        self.browser.press("ArrowDown")
        self.assertEqual(self.browser.texts("#title") + self.browser.texts(":focus .mark"), ["PASSQ9", "PASS"])

    def test_the_address_survives_a_reload_and_back(self) -> None:
        self.show(self.write("lamp & co.fsm", LAMP), "--shortest", exits=1)
        self.browser.press("ArrowLeft", "ArrowDown")
        self.go("history.back()")
        for _ in range(2):
            self.assertEqual(self.browser.texts("#title, #position"), ["FAILGoesOff", "Step 2 of 3"])
            self.browser.load("Page.reload")

    def test_several_machines_are_readable_and_follow_the_step(self) -> None:
        self.show(SPECS / "alternating_bit.fsm", exits=0, width=640, scheme="dark")
        self.go("location.hash = location.hash.replace(/query=.*/, 'query=SurvivesLoss')")
        self.assertGreaterEqual(min(self.browser.each("svg text", "each.getBoundingClientRect().height")), 8)
        self.assertEqual(self.browser.each("body", "getComputedStyle(each).backgroundColor"), ["rgb(13, 17, 23)"])
        buttons = set()
        for _ in self.browser.texts("#steps li")[1:]:
            self.browser.press("ArrowRight")
            self.assertTrue(self.in_view(".label.lit")[0])
            buttons.add(self.browser.each("#forward", "each.getBoundingClientRect().top")[0])
        self.assertEqual(len(buttons), 1)
        width = self.browser.each("svg", "each.clientWidth")[0]
        self.browser.press("+")
        self.assertGreater(self.browser.each("svg", "each.clientWidth")[0], width)
        self.browser.press("s")
        self.assertIn("DELIVER", self.browser.texts(".node.lit"))

    def test_a_failure_is_explained_and_shown_expressions_have_their_values(self) -> None:
        spec = self.write("lamp.fsm", LAMP.split("check")[0] + "check Soon { always (bright implies eventually off) }")
        self.show(spec, "--shortest", "--show", "level + 7", exits=1)
        failure = self.json("check", spec, "--shortest", exits=1)["results"][0]["trace"]["failure"]
        self.assertIn(failure["message"], self.browser.texts("#failure")[0])
        self.browser.press("End")
        self.assertEqual(self.browser.texts("#values tr:last-child > *"), ["level + 7", "8"])

    def test_steps_have_their_times_and_messages(self) -> None:
        self.write("a.fsm", """
            channel post: fifo 1 { LETTER }
            machine A { states a, b; initial a; a + after 5..5 -> b { send post.LETTER } }
            machine B { states away, home; initial away; clock t; away + post.LETTER [t == 8] -> home }
            check Never { always away }
            """)
        self.show(exits=1)
        self.assertEqual(self.browser.texts("#steps time, #position"), ["Step 2 of 2, at time 8", "0", "5", "8"])
        self.assertEqual(self.browser.texts("#steps small"), ["A", "sends post.LETTER", "B", "sent by A at step 1"])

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
        self.assertEqual(len(self.browser.texts("#steps li")), 451)

    def test_a_machine_too_large_to_draw_still_has_its_trace(self) -> None:
        self.write("long.dot", "digraph {" + "".join(f"s{i} -> s{i + 1} [label=go]\n" for i in range(600)) + "}")
        self.show(self.write("long.fsm", 'import "long.dot"\nreach Third { s3 }'), exits=0)
        self.browser.press("End")
        self.assertIn("No diagram", self.browser.texts("#diagram")[0])
        self.assertEqual(self.browser.texts("mark"), ["s3"])


if __name__ == "__main__":
    unittest.main()
