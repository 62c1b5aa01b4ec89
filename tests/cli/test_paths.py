"""fsmcheck paths, and run --count."""
from __future__ import annotations

import unittest
from random import Random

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

    def test_arguments_are_counted_by_what_tells_them_apart(self) -> None:
        flags = [f"i{n}" for n in range(70)]
        spec = self.write("a.fsm", f"""machine M {{ states s, e; initial s
            events T({', '.join(f'{flag}: bool' for flag in flags)}), U(x: 1..1000000000, y: 0..3)
            var kept: 0..3 = 0
            s + T [{' and '.join(flags)}] -> e
            s + T [not i7]
            s + U [x > 10 + kept and y > 1] {{ kept := y }} }}""")
        loops, moves = 2 ** 69, [10 ** 9 - 10 - kept for kept in range(4)]
        ways_on = [1 + loops + 2 * each for each in moves]
        counted = self.json("paths", spec, "--steps", "2", "--count")
        self.assertEqual((int(counted["count"]), counted["ending_early"]),
                         (1 + loops * ways_on[0] + moves[0] * (ways_on[2] + ways_on[3]), "1"))

    def test_unread_arguments_multiply_the_count_of_random_specs(self) -> None:
        guards = ["a", "not a", "a == b", "x > k", "x == k + 1", "x % 2 == 0 and b", "x * k < 3", 'unknown "f()"']
        actions = ["", "k := x", "if a { k := 1 }", "k := any in 0..1", "k := (k + x) % 4"]
        for seed in range(15):
            pick = Random(seed).choice
            rows = "\n".join(f"{source} + T [{pick(guards)}] -> {pick('ste')} {{ {pick(actions)} }}"
                             for source in "sstt")
            counts = []
            for values in 1, 10_000:
                spec = self.write("a.fsm", f"""machine M {{ states s, t, e; initial s; var k: 0..3 = 0
                    events T(a: bool, pad: 1..{values}, x: 0..3, b: bool)\n{rows} }}""")
                counted = self.json("paths", spec, "--steps", "3", "--count")
                counts.append(int(counted["count"]) - int(counted["ending_early"]))
            self.assertEqual(counts[1], counts[0] * 10_000 ** 3, rows)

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
