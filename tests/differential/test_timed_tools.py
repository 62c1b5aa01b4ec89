"""Holds lint and cover on random timed networks to the brute force over regions."""
from __future__ import annotations

import random
import re
import unittest
from collections import Counter
from fractions import Fraction
from typing import Any

from compare_timed import Questions, last_instants
from program import ProgramTest
from regions import Instant
from timed_networks import Network, generate, to_fsm


def time_is_bounded(questions: Questions, at: Instant) -> bool:
    return not questions.plain.may_wait(at) or not questions.plain.is_allowed(at.after(Fraction(100)))


def expected_findings(questions: Questions) -> set[str]:
    ends = [at for at in questions.reached if not questions.plain.is_enabled(at)]
    found = {"time stops" if time_is_bounded(questions, at) else "deadlock" for at in ends}
    found |= {"time can only converge"} if questions.time_can_stop() else set()
    return found | {f"the state 'm{i}s{state}' is unreachable" for i, machine in enumerate(questions.network.machines)
                    for state in range(machine.size) if all(at.states[i] != state for at in questions.reached)}


def clock_readings(test: Any, line: int, clock: str) -> list[Fraction]:
    """What the clock reads each time that the test takes the transition on that line."""
    return [Fraction(before[clock]) + Fraction(after["time"]) - Fraction(before["time"])
            for before, step, after in zip(test["states"], test["steps"], test["states"][1:])
            if any(taken["line"] == line for taken in step["by"])]


class TimedTools(ProgramTest):
    def draw(self, seed: int) -> tuple[Network, Questions]:
        chance = random.Random(seed)
        network = generate(chance, plain=False)
        self.write("a.fsm", to_fsm(network))
        return network, Questions(network, chance)

    def test_lint(self) -> None:
        seen = Counter[str]()
        for seed in range(60):
            with self.subTest(seed=seed):
                _, questions = self.draw(seed)
                report = self.json("lint", "a.fsm", exits=1)
                self.assertEqual(report["undecided"], [])
                judged = [each for each in report["findings"]
                          if each["rule"] in ("time-stops", "deadlock", "unreachable-state")]
                self.assertEqual({each["message"].partition(":")[0] for each in judged}, expected_findings(questions))
                for each in report["findings"]:
                    self.assertTrue("trace" not in each or last_instants(questions.plain, each["trace"]), each)
                seen.update(each["message"].partition(":")[0] for each in judged)
        self.assertGreater(min(seen[kind] for kind in ("time stops", "time can only converge", "deadlock")), 1)

    def test_cover(self) -> None:
        met = 0
        for seed in range(40):
            with self.subTest(seed=seed):
                network, questions = self.draw(seed)
                suite = self.json("cover", "a.fsm")
                for test in suite["tests"]:
                    self.assertTrue(last_instants(questions.plain, test), test)
                events = {event for at in questions.reached for event, _ in questions.plain.steps(at)}
                covered = {row["event"] for row in suite["transitions"] if row["status"] == "covered"}
                self.assertEqual(covered & set(network.events()), events & set(network.events()))
                for boundary in suite.get("boundaries", []):
                    plain = re.fullmatch(r"(x\d) at (\d)", boundary["condition"])
                    if plain and boundary["status"] == "covered":
                        line = suite["transitions"][boundary["transition"]]["line"]
                        values = clock_readings(suite["tests"][boundary["test"]], line, plain[1])
                        self.assertLessEqual(min(abs(value - int(plain[2])) for value in values), 1)
                        met += 1
        self.assertGreater(met, 20)


if __name__ == "__main__":
    unittest.main()
