"""info and convert."""
from __future__ import annotations

import shutil
import subprocess
import unittest

from program import SPECS, ProgramTest


class Info(ProgramTest):
    def test_counts(self) -> None:
        keys = ("states", "events", "transitions", "reachable", "depth")
        for words, counts in [("flipflop.fsm", (2, 2, 3, 2, 0)), ("agent.dot", (4, 6, 6, 4, 2)),
                              ("philosophers.fsm -D N=2", (6, 4, 6, 6, 2))]:
            info = self.json("info", *words.split(), cwd=SPECS)
            self.assertEqual(tuple(info[key] for key in keys), counts, words)

    def test_a_space_that_is_out_of_reach_is_not_counted(self) -> None:
        info = self.json("info", "triage.fsm", cwd=SPECS)
        self.assertEqual((info["states"], info["reachable"], info["depth"]), (5, None, None))
        self.assertIn("not counted", self.call("info", "triage.fsm", cwd=SPECS).stdout)

    def test_the_text_names_what_was_read(self) -> None:
        self.assertRegex(self.call("info", "agent.dot", cwd=SPECS).stdout,
                         r"(?s)format +DOT \(gv2fsm\).*4 configurations.*initial +init\n +terminal +stop\n")


class Convert(ProgramTest):
    def test_a_converted_spec_reads_back_the_same(self) -> None:
        for spec in sorted(SPECS.glob("*.*")):
            self.call("convert", spec, "-o", "copy.fsm")
            self.assertEqual(self.call("convert", "copy.fsm", "-o", "-").stdout, (self.folder / "copy.fsm").read_text())
        self.call("convert", SPECS / "agent.fsm", "-o", "copy.fsm")
        self.assertEqual(len(self.json("check", "copy.fsm")["results"]), 6)

    def test_it_refuses_what_it_cannot_write(self) -> None:
        spec = self.write("a.fsm", (SPECS / "flipflop.fsm").read_text())
        self.assertIn("is the spec itself", self.refusal("convert", spec, "-o", "a.fsm"))
        self.assertIn("ends in .fsm or .smt2", self.refusal("convert", spec, "-o", "a.txt"))
        self.assertIn("name one with --query", self.refusal("convert", spec, "-o", "a.smt2"))
        self.assertIn("--steps", self.refusal("convert", spec, "-o", "a.smt2", "--query", "ResetTurnsOff"))


@unittest.skipUnless(shutil.which("z3"), "needs the z3 program")
class Scripts(ProgramTest):
    def solved(self) -> list[str]:
        return subprocess.run(["z3", "a.smt2"], cwd=self.folder, capture_output=True, text=True).stdout.split()

    def test_constraints_are_satisfiable_exactly_if_there_is_a_trace(self) -> None:
        for spec, query, steps, answer in [
            ("flipflop", "AlwaysOff", 10, "sat"), ("flipflop", "AlwaysOn", 10, "unsat"),
            ("triage", "Complex", 1, "unsat"), ("triage", "Complex", 2, "sat"), ("triage", "OnlyWhenSure", 5, "unsat"),
            ("triage", "trace", 5, "sat"), ("triage", "always not terminal", 1, "sat"),
            ("triage", "always not terminal", 5, "unsat"), ("agent", "MustStop", 2, "sat"),
        ]:
            self.call("convert", f"{SPECS / spec}.fsm", "-o", "a.smt2", "--query", query, "--steps", str(steps))
            self.assertEqual(self.solved(), [answer], (query, steps))

    def test_a_certificate_is_rechecked_by_another_solver(self) -> None:
        self.call("assert", "WithinBudget", SPECS / "llm_workflow.fsm", "--certificate", "a.smt2")
        self.assertEqual(set(self.solved()), {"unsat"})


if __name__ == "__main__":
    unittest.main()
