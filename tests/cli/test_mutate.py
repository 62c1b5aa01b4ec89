"""fsmcheck check --mutate."""
from __future__ import annotations

import unittest

from program import ProgramTest

COUNTER = """
machine M {
  states low, high; initial low; events UP, RESET
  var n: 0..9 = 0
  var seen: bool = false
  low  + UP [n < 3]  { n := n + 1; seen := true }
  low  + UP [else]   -> high
  high + RESET       -> low { n := 0 }
}
"""


class Mutate(ProgramTest):
    def unnoticed(self, queries: str, exits: int = 0) -> set[tuple[int, str, str]]:
        mutants = self.json("check", self.write("a.fsm", COUNTER + queries), "--mutate", exits=exits)["mutants"]
        self.assertEqual(len(mutants), 12)
        return {(m["line"], m["before"], m["after"]) for m in mutants if m["status"] == "unnoticed"}

    def test_stronger_queries_notice_more(self) -> None:
        weak = self.unnoticed("reach High { high }")
        self.assertIn((5, "n < 3", "n <= 3"), weak)
        self.assertIn((7, "low", "high"), weak)
        strong = self.unnoticed("reach High { high }\ncheck Full { always (high implies n == 3) }\n"
                                "check Resets { always (RESET implies next (low and n == 0)) }")
        self.assertEqual(strong, {(5, "seen := true", ""), (5, "seen := true", "seen := false")})

    def test_a_query_that_fails_anyway_notices_nothing(self) -> None:
        self.assertEqual(self.unnoticed("reach High { high }\ncheck Wrong { always low }", exits=1),
                         self.unnoticed("reach High { high }"))

    def test_each_verdict_is_that_of_the_changed_text(self) -> None:
        text = COUNTER.lstrip() + "reach High { high } for 4\ncheck Small { always n <= 3 }\n"
        for mutant in self.json("check", self.write("a.fsm", text), "--mutate")["mutants"]:
            if mutant["part"] != "target":
                changed = text.replace(mutant["before"], mutant["after"] or "n := n", 1)
                self.call("check", self.write("b.fsm", changed), exits=int(mutant["status"] == "noticed"))

    def test_text(self) -> None:
        shown = self.call("check", self.write("a.fsm", COUNTER + "reach High { high }"), "--mutate").stdout
        self.assertIn("  unnoticed  line 5  guard [n < 3] becomes [n <= 3]\n", shown)
        self.assertIn("  unnoticed  line 7  assignment 'n := 0' is removed\n", shown)


if __name__ == "__main__":
    unittest.main()
