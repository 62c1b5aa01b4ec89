"""A quick run of compare.py on each engine, and a check that its judge can tell a wrong answer."""
from __future__ import annotations

import unittest
from collections import Counter

from compare import compare
from generate import case
from judge import objection
from printing import text
from program import PROGRAM, ProgramTest


class Engines(ProgramTest):
    def agree(self, engines: list[str], seeds: range, kind: str = "plain") -> None:
        tally = sum(compare(PROGRAM, engines, seeds, kind).values(), Counter[str]())
        self.assertEqual(tally["wrong"], 0)
        for verdict in ("found", "none", "fault"):
            self.assertGreater(tally[verdict], len(seeds) // 5, verdict)

    def test_search_and_auto_agree_with_brute_force(self) -> None:
        self.agree(["auto", "explicit"], range(40))

    def test_the_solvers_agree_with_brute_force(self) -> None:
        self.agree(["smt", "sat"], range(40, 56))

    def test_search_and_auto_agree_on_data_and_channels(self) -> None:
        self.agree(["auto", "explicit"], range(30), "data")

    def test_the_solvers_agree_on_data_and_channels(self) -> None:
        self.agree(["smt", "sat"], range(30, 40), "data")

    def test_decision_diagrams_agree_with_brute_force(self) -> None:
        self.agree(["bdd"], range(56, 96))
        self.agree(["bdd"], range(40, 70), "data")

    def test_every_engine_agrees_with_every_other(self) -> None:
        self.agree(["all"], range(96, 102))

    def test_the_judge_objects_to_planted_mistakes(self) -> None:
        spec, queries = case(3)
        results = self.json("check", self.write("a.fsm", text(spec, queries)), exits=1)["results"]
        query, result = next((q, r) for q, r in zip(queries, results) if r["verdict"] == "found")
        self.assertIsNone(objection(spec, query, result, "auto"))

        denied = result | {"verdict": "none", "ok": query.kind == "check", "proved": True}
        self.assertRegex(objection(spec, query, denied, "auto") or "", "but a witness")
        result["trace"]["steps"][0]["event"] = "OTHER"
        self.assertEqual(objection(spec, query, result, "auto"), "the spec has no such trace")


if __name__ == "__main__":
    unittest.main()
