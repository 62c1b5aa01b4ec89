"""What is said when an expected trace does not exist."""
from __future__ import annotations

import unittest
from pathlib import Path
from typing import Any

from program import SPECS, ProgramTest

GATE = """
machine Gate {
  states idle, armed, open, lost, limbo; initial idle
  events SET(n: 0..9), TRY, TICK
  var code: 0..9 = 0
  var clock: 0..3 = 0
  idle  + SET [n < 5]      -> armed { code := n }
  idle  + TICK [clock < 3] { clock := clock + 1 }
  armed + TRY [code > 6]   -> open
  armed + TICK [clock > 0] -> idle
  limbo + TRY              -> lost
}
"""


class WhyNot(ProgramTest):
    def why(self, *words: str | Path) -> Any:
        return self.result(*words, "--why", exits=1)["why_not"]

    def lines(self, *words: str | Path) -> list[int]:
        return [reason["line"] for reason in self.why(*words)["reasons"] if reason["line"]]

    def test_a_larger_bound(self) -> None:
        self.assertEqual(self.why("reach", "clock == 3", self.write("a.fsm", GATE), "--steps", "1")["steps"], 3)
        self.assertEqual(self.why("run", "eventually clock == 3", "a.fsm", "--steps", "2")["steps"], 3)

    def test_only_the_guards_that_matter_are_named(self) -> None:
        self.write("a.fsm", GATE)
        for engine in ("auto", "smt"):
            self.assertEqual(self.lines("reach", "open", "a.fsm", "--engine", engine), [6, 8])
        self.assertEqual(self.lines("reach", "open", "a.fsm", "--steps", "3"), [6, 8])
        self.assertEqual(self.lines("run", "eventually open", "a.fsm"), [6, 8])

    def test_a_guard_that_shadows_an_else_is_named(self) -> None:
        spec = self.write("a.fsm", """
            machine M { states a, b; initial a; events GO; var n: 0..3 = 0
              a + GO [n < 2] { n := 1 - n }
              a + GO [else] -> b
            }""")
        self.assertEqual(self.lines("reach", "b", spec), [2])

    def test_a_guard_of_a_statechart(self) -> None:
        spec = self.write("a.fsm", """
            machine M { events GO, UP; var n: 0..3 = 0; initial On; states Off
              state On { states low, high
                low + UP [n < 1] { n := n + 1 }
                low + GO [n > 1] -> high
              }
              On + GO -> Off
            }""")
        self.assertEqual(self.lines("reach", "high", spec), [3, 4])

    def test_a_state_that_nothing_leads_to(self) -> None:
        heading, entry = self.why("reach", "lost", self.write("a.fsm", GATE))["reasons"]
        self.assertIn("no chain of transitions leads from the start to 'lost'", heading["message"])
        self.assertEqual(entry["line"], 10)
        self.assertEqual(self.why("reach", "limbo", "a.fsm")["reasons"][0]["message"], "no transition enters 'limbo'")

    def test_a_run_that_cannot_go_on(self) -> None:
        self.assertEqual(self.call("run", "always ON", SPECS / "flipflop.fsm", exits=1).stdout.splitlines()[1:], [
            "  Why not:",
            "    there is an instance of 0 steps, but none of 1",
            "    some step must follow it, and each of these breaks the formula:",
            "      line 7: ON + CLOCK -> OFF",
            "      line 9: * + RESET -> OFF"])

    def test_nothing_is_said_where_no_trace_is_expected(self) -> None:
        self.assertNotIn("why_not", self.result("reach", "open", self.write("a.fsm", GATE), "--expect", "0", "--why"))


if __name__ == "__main__":
    unittest.main()
