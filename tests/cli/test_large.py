"""Specs too large for the short search, which `auto` must race or reason about."""
from __future__ import annotations

import subprocess
import unittest

from program import SPECS, ProgramTest

PHILOSOPHERS = SPECS / "philosophers.fsm"
DIALS = """
    const N = 5
    machine Dial[i in 0..N-1] {
      states turning
      events TURN
      initial turning
      var at: 0..9 = 0
      turning + TURN { at := (3 * at + 1 + (if at % 2 == 0 then 0 else i)) % 10 }
    }
    """
COUNTDOWN = """
    machine Job {
      states working, done
      events WORK, ADD(n: int), FINISH
      initial working
      terminal done
      var left: int = 3
      working + WORK [left > 0] { left := left - 1 }
      working + ADD [n > 0] { left := left + n }
      working + FINISH [left == 0] -> done
    }
    """


class Race(ProgramTest):
    def test_a_hundred_repeats_give_one_verdict_and_one_exit_code(self) -> None:
        for _ in range(100):
            result = self.result("assert", "Exclusive", PHILOSOPHERS, "-D", "N=14")
            self.assertEqual((result["verdict"], result["proved"]), ("none", True))

    def test_a_deep_deadlock_is_found_among_more_states_than_can_be_listed(self) -> None:
        result = self.result("run", "Stuck", PHILOSOPHERS, "-D", "N=30")
        self.assertEqual(list(result["trace"]["states"][-1].values()).count("hungry"), 30)
        self.assertEqual(len(result["trace"]["steps"]), 30)

    def test_past_the_memory_limit_the_answer_is_unknown_and_the_process_lives(self) -> None:
        words = ["assert", "Exclusive", str(PHILOSOPHERS), "-D", "N=30", "--engine", "explicit", "--memory", "40M"]
        result = self.result(*words, exits=3)
        self.assertEqual(result["verdict"], "unknown")
        self.assertIn("out of memory", result["method"])

    def test_shortest_insists(self) -> None:
        spec = self.write("a.fsm", DIALS)
        goal = "(sum i in 0..N-1: Dial[i].at) == 31"
        lengths = set()
        for engine in "auto", "explicit", "sat":
            result = self.result("reach", goal, spec, "-D", "N=6", "--shortest", "--engine", engine)
            self.assertTrue(result["shortest"])
            lengths.add(len(result["trace"]["steps"]))
        self.assertEqual(len(lengths), 1)

    def test_a_certificate_convinces_another_solver(self) -> None:
        self.call("assert", "Exclusive", PHILOSOPHERS, "-D", "N=8", "--certificate", "proof.smt2")
        said = subprocess.run(["z3", self.folder / "proof.smt2"], capture_output=True, text=True, check=True).stdout
        self.assertEqual({line for line in said.split() if line.endswith("sat")}, {"unsat"})


class Unbounded(ProgramTest):
    def test_an_invariant_over_int_is_proved(self) -> None:
        self.assertTrue(self.result("assert", "always left >= 0", self.write("a.fsm", COUNTDOWN))["proved"])

    def test_a_stranded_state_is_found_among_endlessly_many(self) -> None:
        spec = self.write("a.fsm", COUNTDOWN.replace("[n > 0]", "[n != 0]").replace("ADD [", "ADD [left > 0 and "))
        result = self.result("assert", "always possibly done", spec, exits=1)
        self.assertLess(result["trace"]["states"][-1]["left"], 0)


if __name__ == "__main__":
    unittest.main()
