"""fsmcheck cover."""
from __future__ import annotations

import json
import unittest
from fractions import Fraction
from random import Random
from typing import Any

from program import SPECS, ProgramTest
from shortest_tour import shortest_tour

PAYMENTS = """
machine Pay {
  states idle, held, jackpot, audit, done
  events PAY(amount: 0..1000000, score: real in 0..1), OK
  initial idle
  terminal done
  var total: 0..1000000 = 0
  idle    + PAY [amount == 987654 and score > 0.8] -> jackpot { total := amount }
  idle    + PAY [amount < 100]                     -> held    { total := amount }
  held    + OK
    -> done
  jackpot + OK [total < 987654]                    -> audit
  jackpot + OK [else]                              -> done
  audit   + OK                                     -> done
}
"""


def random_table(rng: Random) -> dict[tuple[int, int], int]:
    """Like a learned model: every event in every state, often with a sink that only a restart leaves."""
    states, events = rng.randint(2, 25), rng.randint(1, 6)
    sinking, staying = rng.choice([0, 0.2, 0.6]), rng.choice([0, 0.4])
    return {(s, e): states if s == states or rng.random() < sinking else s if rng.random() < staying
            else rng.randrange(states) for s in range(states + 1) for e in range(events)}


def table_text(table: dict[tuple[int, int], int]) -> str:
    edges = "".join(f's{source} -> s{target} [label="e{event}/out"]\n' for (source, event), target in table.items())
    return f"digraph M {{\n__start0 -> s0\n{edges}}}\n"


def length(suite: Any) -> int:
    """With a step for each restart."""
    return sum(len(test["steps"]) + 1 for test in suite["tests"]) - 1


def reasons(suite: Any) -> dict[int, str]:
    return {row["reason"]["line"]: row["reason"]["message"] for row in suite["transitions"] if row["status"] == "dead"}


class Cover(ProgramTest):
    def test_it_solves_for_arguments_and_blames_the_guard(self) -> None:
        for engine in ("auto", "smt"):
            suite = self.json("cover", self.write("pay.fsm", PAYMENTS), "--engine", engine)
            rare = suite["transitions"][0]
            self.assertEqual([rare[key] for key in ("source", "event", "target", "line", "status")],
                             ["idle", "PAY", "jackpot", 7, "covered"])
            arguments = suite["tests"][rare["test"]]["steps"][0]["args"]
            self.assertEqual(arguments["amount"], 987654)
            self.assertGreater(Fraction(arguments["score"]), Fraction("0.8"))
            self.assertEqual(reasons(suite), {11: "its guard [total < 987654] never holds in 'jackpot'",
                                              13: "'audit' is never reached"})
            self.assertEqual(length(suite), 5)

    def test_it_says_what_else_blocks_a_transition(self) -> None:
        suite = self.json("cover", self.write("a.fsm", """
            events GO, STOP
            machine A {
              states a; initial a; events INC; var n: 0..1 = 1
              a + GO [n > 0]
              a + GO [else]
              * + GO
              a + STOP
              a + INC { n := n + 1 }
            }
            machine B { states b; initial b; b + STOP [false] }
            """), exits=1)
        self.assertEqual(reasons(suite), {5: "another guard always holds in 'a'",
                                          6: "another transition always goes before it",
                                          7: "B never takes the event when it could be taken",
                                          8: "every step that takes it faults",
                                          10: "its guard [false] never holds in 'b'"})
        self.assertEqual([step["event"] for step in suite["fault"]["steps"]], ["INC"])

    def test_the_suite_of_a_table_is_the_shortest_tour(self) -> None:
        for seed in range(40):
            table = random_table(Random(seed))
            reached = [0]
            for state in reached:
                reached += {target for (source, _), target in table.items() if source == state} - set(reached)
            live = {key: target for key, target in table.items() if key[0] in reached}
            suite = self.json("cover", self.write("m.dot", table_text(table)))
            taken = set()
            for test in suite["tests"]:
                state = 0
                for step in test["steps"]:
                    taken.add(key := (state, int(step["event"][1:])))
                    state = table[key]
            self.assertEqual(taken, live.keys(), seed)
            self.assertEqual(length(suite), shortest_tour("0", [(str(s), str(t)) for (s, _), t in live.items()]), seed)

    def test_a_long_tour_is_broken_into_tests(self) -> None:
        rng = Random(0)
        table = {(s, e): (s + 1) % 500 if e == 0 else rng.randrange(500) for s in range(500) for e in range(6)}
        suite = self.json("cover", self.write("m.dot", table_text(table)))
        self.assertEqual({row["status"] for row in suite["transitions"]}, {"covered"})
        self.assertLessEqual(max(len(test["steps"]) for test in suite["tests"]), 1000)

    def test_a_transition_beyond_the_short_search_is_covered(self) -> None:
        suite = self.json("cover", self.write("a.fsm", """
            machine M {
              states a, b, c; initial a; events ADD(n: 0..5000), GO; var x: 0..100000 = 0
              a + ADD [x < 20000] { x := x + 3 * n }
              a + GO [x == 29997] -> b
              a + GO [x > 35000] -> c
            }
            """))
        self.assertEqual([row["status"] for row in suite["transitions"]], ["covered", "covered", "dead"])

    def test_a_statechart_counts_what_it_passes_through(self) -> None:
        spec = self.write("a.fsm", """
            machine M {
              events GO; var n: 0..1 = 0
              states boot, ready, choice, left, right; initial boot
              boot   + always          -> ready
              ready  + GO              -> choice
              choice + always [n == 0] -> left
              choice + always [else]   -> right
            }
            """)
        for engine in ("auto", "smt"):
            suite = self.json("cover", spec, "--engine", engine)
            self.assertEqual([row["status"] for row in suite["transitions"]], ["covered"] * 3 + ["dead"])
            suite = self.json("cover", spec, "--engine", engine, "--criterion", "states")
            self.assertEqual([row["state"] for row in suite["states"] if row["status"] != "covered"], ["right"])

    def test_what_is_undecided_is_never_called_dead(self) -> None:
        spec = self.write("a.fsm", """
            machine M {
              states a, b; initial a; events INC, GO; var n: int = 0
              a + INC { n := n + 2 }
              a + GO [n == 1000000000000] -> b
            }
            """)
        suite = self.json("cover", spec, "--timeout", "1", exits=3)
        self.assertEqual([row["status"] for row in suite["transitions"]], ["covered", "unknown"])

    def test_text(self) -> None:
        self.write("a.fsm", "machine M { states a, b, c; initial a; events X, Y\na + X -> b\nb + Y -> a\nc + X }")
        self.assertEqual(self.call("cover", "a.fsm").stdout,
                         "test 1, 2 steps from M = a\n  X, Y\n\nDEAD  M: c + X -> c  a.fsm:4: 'c' is never reached\n"
                         "3 transitions: 2 covered, 1 dead\n1 test, 2 steps in all\n")

    def test_the_suite_is_written_as_json_and_itf(self) -> None:
        spec = self.write("pay.fsm", PAYMENTS)
        self.call("cover", spec, "-o", "suite.json", "--itf", "itf")
        suite = json.loads((self.folder / "suite.json").read_text())
        self.assertEqual(suite, self.json("cover", spec))
        number = suite["transitions"][0]["test"] + 1
        trace = json.loads((self.folder / "itf" / f"test-{number}.itf.json").read_text())
        self.assertEqual(len(list((self.folder / "itf").iterdir())), len(suite["tests"]))
        self.assertEqual([set(state) for state in trace["states"]], [{"#meta", *trace["vars"]}] * 3)
        second = trace["states"][1]
        self.assertEqual([second["Pay"], second["total"], second["mbt::actionTaken"]],
                         ["jackpot", {"#bigint": "987654"}, "PAY"])
        self.assertEqual(second["mbt::nondetPicks"]["amount"], {"#bigint": "987654"})

    def test_the_suites_of_the_samples_pass_replay(self) -> None:
        for spec in [*SPECS.glob("*.fsm"), self.write("pay.fsm", PAYMENTS)]:
            for criterion in ("states", "transitions", "pairs"):
                self.call("cover", spec, "--criterion", criterion, "-o", "suite.json")
                self.call("replay", spec, "suite.json")

    def test_every_transition_of_the_samples_is_covered(self) -> None:
        for spec in SPECS.glob("*.fsm"):
            self.assertEqual({row["status"] for row in self.json("cover", spec)["transitions"]}, {"covered"}, spec)


if __name__ == "__main__":
    unittest.main()
