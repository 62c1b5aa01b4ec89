"""fsmcheck lint. tests/differential holds its rules to brute force."""
from __future__ import annotations

import unittest
from fractions import Fraction
from typing import Any

from program import ROOT, SPECS, ProgramTest

FLAWED = {"philosophers.fsm": {"deadlock"}, "two_phase_commit.fsm": {"deadlock", "stuck-machine"}}


class Lint(ProgramTest):
    def findings(self, text: str, name: str = "a.fsm") -> Any:
        return self.json("lint", self.write(name, text), exits=1)["findings"]

    def quiet(self, text: str) -> None:
        self.assertEqual(self.json("lint", self.write("a.fsm", text)), {"findings": [], "undecided": []})

    def test_it_is_quiet_on_the_sound_samples(self) -> None:
        for spec in [*SPECS.glob("*.fsm"), ROOT / "examples/jade/Recognizer.java", ROOT / "examples/gv2fsm/logger.dot"]:
            report = self.json("lint", spec, exits=int(spec.name in FLAWED))
            self.assertEqual({finding["rule"] for finding in report["findings"]}, FLAWED.get(spec.name, set()), spec)

    def test_overlapping_guards_come_with_values(self) -> None:
        [finding] = self.findings("""
            machine M {
              states a, yes, no; initial a; terminal yes, no; events SCORE(s: real in 0..1)
              a + SCORE [s >= 0.8] -> yes
              a + SCORE [s <= 0.8] -> no
            }
            """)
        self.assertEqual((finding["rule"], finding["line"]), ("overlapping-guards", 4))
        self.assertTrue(finding["message"].endswith("are both enabled with s = 0.8"), finding["message"])
        self.assertEqual(Fraction(finding["trace"]["steps"][-1]["args"]["s"]), Fraction("0.8"))

    def test_guards_that_meet_only_out_of_reach_and_a_free_choice_are_sound(self) -> None:
        self.quiet("""
            machine M {
              states a, b; initial a; events GO, FLIP; var n: 0..2 = 0
              a + GO [n <= 1] { n := 2 }
              a + GO [n >= 1] { n := 0 }
              * + FLIP -> a
              * + FLIP -> b
            }
            """)

    def test_a_monitor_may_have_a_state_that_is_never_reached(self) -> None:
        self.quiet("""
            events OPEN, CLOSE
            machine Door { states shut, ajar; initial shut; shut + OPEN -> ajar; ajar + CLOSE -> shut }
            machine Watch {
              states even, odd, bad; initial even; listens OPEN, CLOSE
              even + OPEN -> odd; odd + CLOSE -> even; odd + OPEN -> bad
            }
            check Alternates { always not bad }
            """)

    def test_fairness_rules_a_silent_loop_out(self) -> None:
        machine = "machine M { states a, b; initial a; events GO\na -> b\nb -> a\nb + GO }\n"
        [finding] = self.findings(machine)
        self.assertEqual((finding["rule"], finding["trace"]["loop"]), ("silent-loop", 0))
        self.quiet(machine + "strong fair GO")

    def test_each_state_that_cannot_finish_is_named(self) -> None:
        findings = self.findings("""
            machine M {
              states a, b, c, end; initial a; terminal end; events X, Y
              a + X -> end; a + Y -> b; b + X -> c; c + X -> b
            }
            """)
        self.assertEqual([finding["message"] for finding in findings],
                         [f"M can be in '{state}' with no way left to a terminal state" for state in "bc"])

    def test_gv2fsm_starts_at_the_first_node(self) -> None:
        [finding] = self.findings("digraph {\nidle\ninit -> idle\nidle -> stop\n}", "a.dot")
        self.assertEqual((finding["rule"], finding["line"]), ("gv2fsm-start", 2))

    def test_jade_throws_on_an_exit_value_with_no_transition(self) -> None:
        [finding] = self.findings("""
            class A extends Agent { void setup() {
              FSMBehaviour fsm = new FSMBehaviour(this);
              fsm.registerFirstState(new Ask(), "ask");
              fsm.registerState(new Ask(), "retry");
              fsm.registerLastState(new Ask(), "end");
              fsm.registerTransition("ask", "retry", 0);
              fsm.registerTransition("ask", "end", 1);
              fsm.registerTransition("retry", "end", 1);
            } }
            """, "A.java")
        self.assertEqual(finding["rule"], "jade-no-match")
        self.assertIn("'retry' has no transition for the exit value 0", finding["message"])

    def test_what_is_undecided_is_no_finding(self) -> None:
        spec = self.write("a.fsm", """
            machine M {
              states a, b; initial a; accepting a, b; events INC, GO; var n: int = 0
              a + INC { n := n + 2 }
              a + GO [n == 1000000000000] -> b
            }
            """)
        report = self.json("lint", spec, "--timeout", "2", exits=3)
        self.assertEqual(report["findings"], [])
        self.assertLessEqual({"unreachable-state", "dead-transition"}, {each["rule"] for each in report["undecided"]})

    def test_text(self) -> None:
        self.write("a.fsm", "machine M { initial a; events X; a + X\nstates a, b }")
        self.assertEqual(self.call("lint", "a.fsm", exits=1).stdout,
                         "a.fsm:2:11: warning: the state 'b' is unreachable [unreachable-state]\n"
                         "  states a, b }\n            ^\n  Proved: exhaustive search of 1 state.\n\n"
                         "a.fsm: 1 finding\n")


if __name__ == "__main__":
    unittest.main()
