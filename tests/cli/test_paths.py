"""fsmcheck paths, and run --count."""
from __future__ import annotations

import unittest

from program import SPECS, ProgramTest

FLIPFLOP = SPECS / "flipflop.fsm"


class Paths(ProgramTest):
    def test_counts_are_exact(self) -> None:
        for steps in (0, 10, 200):
            counted = self.json("paths", FLIPFLOP, "--steps", str(steps), "--count")
            self.assertEqual(counted["count"], str(2 ** (steps + 1)))

    def test_traces_that_end_are_listed_and_twins_are_one(self) -> None:
        spec = self.write("a.fsm", "machine M { states s, e; events A, B; initial s; s + A; s + A -> s; s + B -> e }")
        self.assertEqual(self.call("paths", spec, "--steps", "2").stdout.splitlines(), [
            "s -A-> s -A-> s", "s -A-> s -B-> e", "s -B-> e", "3 traces of up to 2 steps, of which 1 ends sooner"])
        self.assertEqual(self.call("paths", spec, "--steps", "2", "--limit", "1").stdout,
                         "s -A-> s -A-> s\nThere are more.\n")

    def test_what_a_trace_does_not_show_does_not_count(self) -> None:
        spec = self.write("a.fsm", 'machine M { states s; events A, B; initial s; s + A [unknown "f()"]; s + B }')
        self.assertEqual(self.json("paths", spec, "--steps", "5", "--count")["count"], "32")

    def test_reals_cannot_be_counted(self) -> None:
        self.assertIsNone(self.json("paths", SPECS / "triage.fsm", "--count", exits=3)["count"])
        self.assertIn("-COMPLEX->", self.call("paths", SPECS / "triage.fsm", exits=3).stdout)


class Instances(ProgramTest):
    def traces(self, *words: str) -> list[str]:
        return [str(result["trace"]) for result in self.json("run", *words)["results"]]

    def test_they_differ_and_run_out(self) -> None:
        self.assertEqual(len(set(self.traces("trace", str(FLIPFLOP), "--count", "50"))), 50)
        self.assertEqual(len(set(self.traces("firstOn", str(FLIPFLOP), "--steps", "3", "--count", "50"))), 8)
        self.assertIn("There is no other instance.", self.call("run", "AlwaysOff", FLIPFLOP, "--count", "2").stdout)
        sure = self.traces("eventually classified_complex", str(SPECS / "triage.fsm"), "--count", "4")
        self.assertEqual(len(set(sure)), 4)

    def test_a_seed_varies_them_and_repeats(self) -> None:
        words = ["always (ON implies not next ON) and always (CLOCK or OFF)", str(FLIPFLOP), "--steps", "20", "--seed"]
        self.assertEqual(self.traces(*words, "1"), self.traces(*words, "1"))
        self.assertGreater(len({self.traces(*words, str(seed))[0] for seed in range(6)}), 4)

    def test_no_instance_is_still_an_answer(self) -> None:
        self.assertEqual(self.result("run", "AlwaysOn", FLIPFLOP, "--count", "3")["verdict"], "none")
        self.assertIn("no 'run' query", self.refusal("run", "ResetTurnsOff", FLIPFLOP, "--count", "3"))


if __name__ == "__main__":
    unittest.main()
