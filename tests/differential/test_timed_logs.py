"""Holds `replay` and `sim` on timed specs to a brute force in ticks. WORDS=N tries N times as many.

Each unit of time has TICKS ticks, and stamps fall on half units. That leaves room between two stamps for more silent
steps at different instants than these specs, which have two clocks, can tell apart.
"""
from __future__ import annotations

import json
import operator
import unittest
from collections import Counter
from dataclasses import dataclass
from random import Random

from program import ProgramTest
from test_words import seeds

TICKS, LARGEST, STATES = 8, 3, 3
CLOCKS = "xy"
TESTS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
Limit = tuple[int, str, int]  # a clock, a comparison and a constant
Where = tuple[int, tuple[int, ...]]  # a state, and the clocks in ticks


def holds(limits: list[Limit], clocks: tuple[int, ...]) -> bool:
    return all(TESTS[test](clocks[clock], TICKS * bound) for clock, test, bound in limits)


def written(limits: list[Limit]) -> str:
    return " and ".join(f"{CLOCKS[clock]} {test} {bound}" for clock, test, bound in limits)


@dataclass
class Row:
    source: int
    event: str | None
    guard: list[Limit]
    target: int
    resets: dict[int, int]

    def __str__(self) -> str:
        action = "; ".join(f"{CLOCKS[clock]} := {value}" for clock, value in self.resets.items())
        return (f"s{self.source}" + (f" + {self.event}" if self.event else "") +
                (f" [{written(self.guard)}]" if self.guard else "") + f" -> s{self.target} {{ {action} }}")


class Automaton:
    def __init__(self, rng: Random) -> None:
        def limits(tests: list[str], least: int, count: int) -> list[Limit]:
            return [(rng.randrange(2), rng.choice(tests), rng.randint(least, LARGEST)) for _ in range(count)]

        self.invariants = [limits(["<", "<="], 1, rng.random() < 0.4) for _ in range(STATES)]
        self.urgent = rng.choice([None, None, None, 2])
        self.rows = [Row(n % STATES, rng.choice(["A", "A", "B", "B", None]), limits(list(TESTS), 0, rng.randrange(3)),
                         rng.randrange(STATES), {c: rng.choice([0, 0, 1]) for c in range(2) if rng.random() < 0.4})
                     for n in range(9)]

    def __str__(self) -> str:
        lines = ["states s0, s1, s2; initial s0; events A, B; clock x; clock y", *map(str, self.rows)]
        lines += [f"invariant s{state}: {written(limits)}" for state, limits in enumerate(self.invariants) if limits]
        return "\n".join(["machine M {", *lines, *["urgent s2"] * bool(self.urgent), "}"])

    def take(self, places: set[Where], event: str | None) -> set[Where]:
        reached = {(row.target, tuple(TICKS * row.resets[c] if c in row.resets else clocks[c] for c in range(2)))
                   for state, clocks in places for row in self.rows
                   if (row.source, row.event) == (state, event) and holds(row.guard, clocks)}
        return {(state, clocks) for state, clocks in reached if holds(self.invariants[state], clocks)}

    def settled(self, places: set[Where]) -> set[Where]:
        while not (more := self.take(places, None)) <= places:
            places = places | more
        return places

    def wait(self, places: set[Where], ticks: int) -> set[Where]:
        places = self.settled(places)
        for _ in range(ticks):
            later = {(state, tuple(min(c + 1, TICKS * LARGEST + 1) for c in clocks)) for state, clocks in places}
            places = self.settled({(s, c) for s, c in later if s != self.urgent and holds(self.invariants[s], c)})
        return places

    def wait_any_time(self, places: set[Where]) -> set[Where]:
        while not (more := self.wait(places, 0) | self.wait(places, 1)) <= places:
            places = places | more
        return places


def random_log(spec: Automaton, rng: Random, has_times: bool) -> tuple[list[tuple[float, str]], str]:
    """Events with their times, and how the last of them fails, if it does."""
    log: list[tuple[float, str]] = []
    places: set[Where] = {(0, (0, 0))}
    while len(log) < 6:
        for _ in range(5):
            halves, event = rng.randrange(6), rng.choice("AB")
            before = spec.wait(places, halves * TICKS // 2) if has_times else spec.wait_any_time(places)
            if after := spec.take(before, event):
                break
        log.append(((log[-1][0] if log else 0) + halves / 2, event))
        if not after:
            return log, "event" if before else "deadline"
        places = after
    return log, ""


class TimedLogs(ProgramTest):
    def test_replay_and_sim_stop_where_brute_force_does(self) -> None:
        tally: Counter[str] = Counter()
        for seed in seeds(80):
            rng = Random(seed)
            spec, has_times = Automaton(rng), seed % 4 > 0
            log, failure = random_log(spec, rng, has_times)
            records = [json.dumps({"event": event} | ({"time": time} if has_times else {})) for time, event in log]
            files = self.write("a.fsm", str(spec)), self.write("a.jsonl", "\n".join(records))
            tally[failure] += 1
            with self.subTest(seed=seed):
                findings = self.json("replay", *files, exits=int(bool(failure)))["logs"][0]["findings"]
                self.assertEqual([(each["line"], "deadline" in each) for each in findings],
                                 [(len(log), failure == "deadline")] if failure else [])
                if has_times:
                    self.simulate(log, bool(failure))
        self.assertGreater(min(tally[kind] for kind in ("", "event", "deadline")), 3, tally)

    def simulate(self, log: list[tuple[float, str]], fails: bool) -> None:
        times = [0, *(time for time, _ in log)]
        events = ",".join(f"wait {time - before},{event}" for before, (time, event) in zip(times, log))
        done = self.attempt("sim", "a.fsm", "--events", events, "--json")
        self.assertIn(done.returncode, (int(fails), 3), done.stderr)
        self.call("replay", "a.fsm", self.write("run.json", done.stdout))


if __name__ == "__main__":
    unittest.main()
