"""How proofs are checked: certificates, the agreement of engines, and what each engine did."""
from __future__ import annotations

import shutil
import subprocess
import unittest

from program import SPECS, ProgramTest

COUNTER = """
    machine M {
      states idle, busy; initial idle; events UP, DOWN, HALVE
      var n: 0..9 = 0
      var seen: bool[10] = false
      idle + UP [n < 9] -> busy { n := n + 1; seen[n] := true }
      busy + DOWN -> idle { n := n - 1 }
    }
    check Low { always (n <= 1) }
    check Indexed { always (busy implies seen[n * n]) }
    check Back { always (busy implies eventually idle) }
    check Short { always (n < 2) } for 3
    check Possible { always possibly idle }
    """
TANK = """
    machine Tank {
      states on; initial on; events FILL(x: real), SPLIT(k: -3..3)
      var level: real = 0
      var parts: int = 7
      on + FILL [x > 0 and level + x <= 2.5] { level := level + x / 2 }
      on + SPLIT [k != 0] { parts := parts % k }
    }
    check Level { always (level <= 2.5 and parts <= 7) }
    """


class Certificates(ProgramTest):
    def test_z3_and_cvc5_accept_them_with_no_options(self) -> None:
        self.write("a.fsm", COUNTER)
        self.write("b.fsm", TANK)
        done = self.call("check", "--certificate", "proof.smt2", "--timeout", "60")
        self.assertRegex(done.stderr, r"proof.smt2 lacks a certificate for \S*a.fsm: Possible\n")
        questions = (self.folder / "proof.smt2").read_text().count("(check-sat)")
        self.assertGreater(questions, 5)
        # conda-forge's set of packages has Z3 alone.
        for solver in ["z3", "cvc5"] if shutil.which("cvc5") else ["z3"]:
            said = subprocess.run([solver, self.folder / "proof.smt2"], capture_output=True, text=True, check=True)
            self.assertEqual((said.stdout, said.stderr), ("unsat\n" * questions, ""), solver)

    def test_asking_for_one_changes_no_answer(self) -> None:
        spec = self.write("a.fsm", COUNTER)
        plain = self.json("check", spec)["results"]
        certified = self.json("check", spec, "--certificate", "proof.smt2", "--timeout", "60")["results"]
        self.assertEqual([each["method"] for each in plain], [each["method"] for each in certified])
        self.assertEqual({each["checked_by"] for each in plain}, {"engine"})
        self.assertEqual([each["checked_by"] for each in certified], ["certificate"] * 4 + ["engine"])

    def test_the_proofs_of_an_earlier_run_do_not_pass_for_this_one(self) -> None:
        self.write("proof.smt2", "(assert false) (check-sat)")
        done = self.call("assert", "always idle", self.write("a.fsm", COUNTER), "--certificate", "proof.smt2", exits=1)
        self.assertIn("nothing was proved", done.stderr)
        self.assertNotIn("check-sat", (self.folder / "proof.smt2").read_text())


class EveryEngine(ProgramTest):
    def test_all_hears_each_engine_and_stats_shows_what_it_did(self) -> None:
        done = self.call("assert", "Exclusive", SPECS / "philosophers.fsm", "--engine", "all", "--stats", "--json")
        for engine in "breadth search", "induction", "IC3", "decision diagrams":
            self.assertRegex(done.stderr, rf"stats: Exclusive +{engine} +[\d.]+ s +\d+ states +\d+ MB  a proof\n")
        self.assertIn('"checked_by": "certificate"', done.stdout)


if __name__ == "__main__":
    unittest.main()
