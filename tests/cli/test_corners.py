"""Corners that random specs do not reach."""
from __future__ import annotations

import unittest
from typing import Any

from program import ProgramTest

ENGINES = ["auto", "smt"]


class Corners(ProgramTest):
    def answers(self, spec: str, *words: str, exits: int = 0) -> list[Any]:
        results: list[Any] = self.json("check", self.write("a.fsm", spec), *words, exits=exits)["results"]
        return results

    def test_a_lasso_may_return_to_the_start_under_initially(self) -> None:
        spec = """
            machine M { states a, b; initial a; events T; var p: bool; a + T -> a }
            check Ends { always (initially p implies eventually b) } for 1 expect 1
            """
        for engine in ENGINES:
            [result] = self.answers(spec, "--engine", engine)
            self.assertEqual((len(result["trace"]["steps"]), result["trace"]["loop"]), (1, 0))

    def test_an_integer_argument_may_be_compared_with_a_real(self) -> None:
        spec = """
            machine M {
              states a; initial a; events PAY(n: int); var left: real = 2.5
              a + PAY [n > 0 and n <= left] { left := left - n }
            }
            reach Stuck { deadlock and left == 0.5 }
            check NotEarly { always (left >= 1 implies not deadlock) }
            """
        for engine in ENGINES:
            self.assertTrue(self.answers(spec, "--engine", engine)[1]["proved"])

    def test_a_guard_too_hard_to_eliminate_blocks_only_what_needs_it(self) -> None:
        spec = """
            machine M {
              states a, b; initial a; events E(p: 1..4000, q: 1..4000); var cap: 1..100000
              a + E [p * q == cap] -> b
            }
            reach Starts { a }
            check Stays { always (a implies next a) } for 2 expect 1
            reach Stuck { a and deadlock }
            """
        results = self.answers(spec, "--timeout", "60", exits=3)
        self.assertEqual([result["verdict"] for result in results], ["found", "found", "unknown"])

    def test_fractions_that_keep_growing_are_left_to_the_provers(self) -> None:
        spec = """
            machine Room { states on; initial on; events TICK; var t: real = 10; on + TICK { t := 0.9 * t + 3 } }
            check Mild { always t < 30 }
            """
        self.assertTrue(self.answers(spec)[0]["proved"])

    def test_vacuity_sees_through_a_quantifier_and_follows_the_bound(self) -> None:
        spec = """
            machine M { states a; initial a; events T; var x: 0..100 = 0; a + T [x < 60] { x := x + 1 } }
            check Never { always (all k in 70..71: x == k implies x < 0) }
            check Once { always (all k in 60..61: x == k implies x > 0) }
            check Late { always (x == 50 implies x > 10) } for 5
            """
        self.assertEqual([result["vacuous"] for result in self.answers(spec, exits=1)], [True, False, True])
        proved = self.answers(spec, "--require-proof", exits=1)
        self.assertEqual([result["vacuous"] for result in proved], [True, False, False])

    def test_code_that_sends_the_parser_round_in_circles_is_refused(self) -> None:
        self.assertIn("syntax error", self.refusal("info", self.write("a.js", "c/{y:{i/s:e:(})")))


if __name__ == "__main__":
    unittest.main()
