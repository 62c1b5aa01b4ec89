"""Holds cover's accounts and tests to brute force."""
from __future__ import annotations

import json
import unittest
from collections import Counter

from census import Census, Pair, seeds
from judge import readings
from program import ProgramTest
from semantics import Json


class Cover(ProgramTest):
    def suite(self, census: Census, *options: str) -> Json:
        suite: Json = self.json("cover", self.write("a.fsm", census.text), *options, exits=int(census.faults()))
        for test in suite["tests"]:
            self.assertTrue(readings(census.spec, test), "the spec has no such trace")
        if suite["tests"]:
            self.call("replay", "a.fsm", self.write("suite.json", json.dumps(suite)))
        return suite

    def steps_of(self, census: Census, test: Json) -> list[list[int]]:
        numbers = {(m.name, line): n for n, ((m, _), line) in enumerate(zip(census.rows, census.lines))}
        return [[numbers[by["machine"], by["line"]] for by in step["by"]] for step in test["steps"]]

    def pairs_of(self, census: Census, test: Json) -> set[Pair]:
        taken = [number for step in self.steps_of(census, test) for number in step]
        runs = ([n for n in taken if census.rows[n][0] is m] for m in census.spec.machines)
        return {pair for run in runs for pair in zip(run, run[1:])}

    def check_transitions(self, census: Census, suite: Json) -> None:
        taken = census.taken()
        self.assertEqual([row["line"] for row in suite["transitions"]], census.lines)
        self.assertEqual([row["status"] for row in suite["transitions"]],
                         ["covered" if number in taken else "dead" for number in range(len(census.rows))])
        for (machine, transition), row in zip(census.rows, suite["transitions"]):
            reason = row.get("reason", {}).get("message", "")
            is_visited = transition.source == "*" or (machine.name, transition.source) in census.visited()
            self.assertEqual(reason.endswith("is never reached"), not is_visited, reason)
            self.assertTrue(census.faults() or not reason.endswith("faults"), reason)
        for number in taken:
            test = suite["tests"][suite["transitions"][number]["test"]]
            self.assertIn(number, sum(self.steps_of(census, test), []))

    def test_transitions_are_covered_or_dead_on_every_engine(self) -> None:
        statuses: Counter[str] = Counter()
        for seed in seeds(60):
            census = Census(seed)
            for engine in ["auto"] + ["smt"] * (seed % 3 == 0 and not census.spec.has_reals):
                with self.subTest(seed=seed, engine=engine):
                    suite = self.suite(census, "--engine", engine)
                    self.check_transitions(census, suite)
                    statuses.update(row["status"] for row in suite["transitions"])
        self.assertGreater(min(statuses["covered"], statuses["dead"]), 50)

    def test_states(self) -> None:
        for seed in seeds(30):
            with self.subTest(seed=seed):
                census = Census(seed)
                suite = self.suite(census, "--criterion", "states")
                self.assertEqual(len(suite["states"]), sum(len(m.states) for m in census.spec.machines))
                for row in suite["states"]:
                    is_visited = (row["machine"], row["state"]) in census.visited()
                    self.assertEqual(row["status"], "covered" if is_visited else "dead")
                    if is_visited:
                        self.assertIn(row["state"], [s[row["machine"]] for s in suite["tests"][row["test"]]["states"]])

    def test_pairs(self) -> None:
        for seed in seeds(30):
            census = Census(seed)
            for engine in ["auto"] + ["smt"] * (seed % 10 == 1 and not census.spec.has_reals):
                with self.subTest(seed=seed, engine=engine):
                    suite = self.suite(census, "--criterion", "pairs", "--engine", engine)
                    self.check_transitions(census, suite)
                    covered = {(p["first"], p["second"]): p["test"] for p in suite["pairs"] if p["status"] == "covered"}
                    self.assertEqual(covered.keys(), census.pairs())
                    for pair, test in covered.items():
                        self.assertIn(pair, self.pairs_of(census, suite["tests"][test]))


if __name__ == "__main__":
    unittest.main()
