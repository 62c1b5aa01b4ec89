"""Asks fsmcheck random questions of random timed networks, and judges each verdict and each trace.

Usage: compare_timed.py [--first SEED] [--specs N] [--engine E] [--tchecker PATH-TO-tck-reach]
The judge is a brute force over regions, or with --tchecker that program. Specs that get a wrong answer are kept.
"""
from __future__ import annotations

import argparse
import collections
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from regions import Instant, Semantics, depths, leading_to
from timed_networks import MOST, Bound, Network, generate, to_fsm, to_tchecker

PROGRAM = os.environ.get("FSMCHECK", str(Path(__file__).resolve().parents[2] / "build" / "fsmcheck"))
Watched = tuple[Instant, bool]  # With whether a deadline's time is running.


@dataclass
class Condition:
    text: str
    of_state: Callable[[Instant], bool] | None = None
    event: str | None = None
    is_denied: bool = False  # Of an event.

    def holds(self, at: Instant, event: str | None = None) -> bool:
        return self.of_state(at) if self.of_state else (event == self.event) != self.is_denied


@dataclass
class Query:
    text: str
    fewest: int | None  # The steps of a shortest witness, 0 where that is not known, and None if there is none.
    bound: int | None = None
    ends_at: Callable[[Instant], bool] | None = None
    needs_time_to_pass: bool = False
    tightest: Callable[[int], bool] | None = None  # Whether that is the tightest bound.


class Questions:
    def __init__(self, network: Network, chance: random.Random) -> None:
        self.network, self.chance = network, chance
        self.plain = Semantics(network)
        self.reached = depths([self.plain.region(self.plain.start)], self.plain.moves)

    def state(self) -> Condition:
        machine = self.chance.randrange(len(self.network.machines))
        state, wanted = self.chance.randrange(self.network.machines[machine].size), self.chance.random() < 0.7
        return Condition(f"({'' if wanted else 'not '}m{machine}s{state})",
                         lambda at: (at.states[machine] == state) == wanted)

    def timed_state(self) -> Condition:
        bound = Bound(self.chance.choice(self.network.clocks), self.chance.choice(["<", "<=", "==", ">=", ">"]),
                      self.chance.randint(0, MOST))
        state = self.state()
        return Condition(f"({state.text} and {bound})", lambda at: state.holds(at) and self.plain.holds(bound, at))

    def state_or_event(self) -> Condition:
        if self.chance.random() < 0.5 or not self.network.events():
            return self.state()
        event = self.chance.choice(self.network.events())
        return Condition(event, event=event)

    def reach(self, text: str, wanted: Callable[[Instant], bool]) -> Query:
        fewest = min((depth for at, depth in self.reached.items() if wanted(at)), default=None)
        return Query(text, fewest, ends_at=wanted)

    def possibly(self) -> Query:
        target = self.timed_state() if self.chance.random() < 0.3 else self.state()
        good = leading_to(filter(target.holds, self.reached),
                          ((at, after) for at in self.reached for _, after in self.plain.moves(at)))
        return self.reach(f"check {{ always possibly {target.text} }}", lambda at: self.plain.region(at) not in good)

    def time_can_stop(self) -> bool:
        timed = Semantics(self.network, 1)
        starts = [timed.region(at.restarted()) for at in self.reached]
        nodes = depths(starts, timed.moves)
        good = leading_to((at for at in nodes if at.clocks[-1] >= 1 or not timed.is_enabled(at)),
                          ((at, after) for at in nodes for _, after in timed.moves(at)))
        return not good.issuperset(starts)

    def missed(self, premise: Condition, goal: Condition, lasting: bool, skips: bool, time: int) -> int | None:
        """The fewest steps to miss a deadline."""
        timed = Semantics(self.network, time)

        def is_running(node: Watched, event: str | None) -> bool:
            return node[1] or (not skips and premise.holds(node[0], event))

        def is_missed(node: Watched, event: str | None) -> bool:
            at, running = node
            if lasting:
                is_due = (running and at.clocks[-1] <= time) or is_running((at, False), event)
                return is_due and not goal.holds(at, event)
            is_owed = not event and is_running(node, None) and not goal.holds(at)
            return is_owed and (at.clocks[-1] > time or not timed.is_enabled(at))

        def moves(node: Watched) -> Iterator[tuple[str | None, Watched]]:
            at, running = node
            for event, after in timed.moves(at):
                starts = premise.holds(at, event)
                if not event:
                    yield None, (after, running)
                elif lasting:
                    yield event, (timed.region(after.restarted()) if starts else after, running or starts)
                else:
                    goes_on = is_running(node, None) and not goal.holds(at, event)
                    owed = goes_on or (starts and (skips or not goal.holds(at, event)))
                    yield event, (after if goes_on else timed.region(after.restarted()), owed)

        nodes = depths([(timed.region(timed.start), False)], moves)
        return min((depth + bool(event) for node, depth in nodes.items()
                    for event in [None, *(name for name, _ in timed.steps(node[0]))] if is_missed(node, event)),
                   default=None)

    def deadline(self) -> Query:
        lasting, skips, time = self.chance.random() < 0.35, self.chance.random() < 0.25, self.chance.randint(0, 4)
        premise, goal = self.state_or_event(), self.state_or_event()
        if lasting and goal.event:
            goal = Condition(f"(not {goal.event})", event=goal.event, is_denied=True)

        def misses(other: int) -> bool:
            return self.missed(premise, goal, lasting, skips, other) is not None

        def is_tightest(other: int) -> bool:
            beyond = other + 1 if lasting else other - 1
            return other > 6 or (not misses(other) and (beyond < 0 or misses(beyond)))

        return Query(f"check {{ always ({premise.text} implies {'next ' * skips}{'always' if lasting else 'eventually'}"
                     f" within {time} {goal.text}) }}", self.missed(premise, goal, lasting, skips, time),
                     needs_time_to_pass=True, tightest=is_tightest)

    def response(self) -> Query:
        """A run refutes it if it ends unanswered, or steps for ever, fairly, while a clock ticks again and again."""
        premise = self.timed_state() if self.chance.random() < 0.25 else self.state()
        goal = self.timed_state() if self.chance.random() < 0.25 else self.state()
        timed = Semantics(self.network, 1)

        def moves(at: Instant) -> Iterator[tuple[str | None, Instant]]:
            yield from ((event, after) for event, after in timed.moves(at) if not goal.holds(after))
            if at.clocks[-1] >= 1:
                yield "tick", timed.region(at.restarted())

        alive = set(depths((timed.region(at.restarted()) for at in self.reached
                            if premise.holds(at) and not goal.holds(at)), moves))
        ends = any(not timed.is_enabled(at) for at in alive)
        edges = [(at, event, after) for at in alive for event, after in moves(at)]
        fair = self.network.fair_event
        musts: list[Callable[[Instant, str | None], bool]] = [
            lambda at, event: event == "tick",
            lambda at, event: event not in (None, "tick") and (fair in (None, event) or not timed.is_enabled(at, fair))]
        size = None
        while size != len(alive):
            size = len(alive)
            for must in musts:
                edges = [edge for edge in edges if edge[0] in alive and edge[2] in alive]
                alive = leading_to((at for at, event, _ in edges if must(at, event)), ((a, b) for a, _, b in edges))
        return Query(f"check {{ always ({premise.text} implies eventually {goal.text}) }}",
                     0 if ends or alive else None, needs_time_to_pass=True)

    def all(self) -> list[Query]:
        first, second, timed = self.state(), self.state(), self.timed_state()
        queries = [self.reach(f"reach {{ {first.text} and {second.text} }}",
                              lambda at: first.holds(at) and second.holds(at)),
                   self.reach(f"reach {{ {timed.text} }}", timed.holds),
                   self.reach("check { always not deadlock }", lambda at: not self.plain.is_enabled(at)),
                   self.possibly(), self.deadline(), self.deadline()]
        for query in queries:
            query.bound = self.chance.randint(0, 4) if self.chance.random() < 0.25 else None
        return [*queries, self.response()]


def last_instants(semantics: Semantics, trace: Any) -> list[Instant]:
    """Where the trace may end, by exact arithmetic. Nothing if it is no run."""
    possible = [semantics.start]
    for before, step, shown in zip(trace["states"], trace["steps"], trace["states"][1:]):
        wait = Fraction(str(shown["time"])) - Fraction(str(before["time"]))
        possible = [at.after(wait) for at in possible
                    if wait == 0 or (wait > 0 and semantics.may_wait(at) and semantics.is_allowed(at.after(wait)))]
        if not step.get("wait"):
            possible = [after for at in possible for event, after in semantics.steps(at) if event == step["event"]]
        possible = [at for at in possible if at.n == shown["n"] and
                    all(shown[f"M{i}"] == f"m{i}s{state}" for i, state in enumerate(at.states)) and
                    all(Fraction(str(shown[name])) == time for name, time in zip(semantics.network.clocks, at.clocks))]
    return possible


def complaint(questions: Questions, query: Query, result: Any) -> str | None:
    exists = query.fewest is not None and (query.bound is None or query.fewest <= query.bound)
    if result["verdict"] != ("found" if exists else "none"):
        return f"the verdict is {result['verdict']}"
    if result["proved"] and query.fewest is not None:
        return "it is proved, though it fails past the bound"
    if "tightest" in result and query.bound is None and query.tightest and not query.tightest(result["tightest"]):
        return "the tightest bound is wrong"
    if exists:
        ends = last_instants(questions.plain, result["trace"])
        if not any(not query.ends_at or query.ends_at(at) for at in ends):
            return "the trace is no witness"
        if ("failure" in result["trace"]) != query.text.startswith("check"):
            return "just a counterexample says which part fails"
        steps = sum(not step.get("wait") for step in result["trace"]["steps"])
        is_longer = result["shortest"] and query.fewest and steps != query.fewest
        return "the trace is not the shortest" if is_longer else None
    is_for_time = result["vacuous"] and "time can stop" in json.dumps(result)
    is_tautology = "rule it out" in result["method"]
    if query.bound is None and not is_tautology and (is_for_time or not result["vacuous"]):
        if is_for_time != (query.needs_time_to_pass and questions.time_can_stop()):
            return "whether time can stop is wrong"
    return None


def ask(path: Path, network: Network, queries: list[str], options: list[str]) -> list[Any]:
    path.write_text(to_fsm(network) + "".join(text.replace(" ", f" Q{i} ", 1) + "\n" for i, text in enumerate(queries)))
    done = subprocess.run([PROGRAM, "check", path, "--json", *options], capture_output=True, text=True, timeout=600)
    if not done.stdout:
        raise RuntimeError(f"{path}: {done.stderr}")
    results: list[Any] = json.loads(done.stdout)["results"]
    return results


def by_regions(path: Path, seed: int, engine: str) -> Iterator[str | None]:
    chance = random.Random(seed)
    questions = Questions(generate(chance, plain=False), chance)
    queries = questions.all()
    if engine == "smt":
        queries = [query for query in queries[:-1] if "possibly" not in query.text]
        for query in queries:
            query.bound = chance.randint(0, 4)
    texts = [query.text + ("" if query.bound is None else f" for {query.bound}") for query in queries]
    options = ["--engine", engine, "--timeout", "60"] + ["--tightest"] * (seed % 2 == 0 and engine != "smt")
    for query, result in zip(queries, ask(path, questions.network, texts, options), strict=True):
        is_beyond = result["verdict"] == "unknown" and "the solvers cannot tell" in result["method"]
        wrong = None if is_beyond else complaint(questions, query, result)
        yield wrong and f"{result['name']}: {wrong}"


def by_tchecker(path: Path, seed: int, engine: str, tchecker: str) -> Iterator[str | None]:
    chance = random.Random(seed)
    network = generate(chance, plain=True)
    every = list(itertools.product(*([f"m{i}s{state}" for state in range(machine.size)]
                                     for i, machine in enumerate(network.machines))))
    targets = chance.sample(every, min(len(every), 3))
    results = ask(path, network, [f"reach {{ {' and '.join(target)} }}" for target in targets], ["--engine", engine])
    for target, result in zip(targets, results, strict=True):
        theirs = subprocess.run([tchecker, "-a", "covreach", "-l", ",".join(target)], input=to_tchecker(network),
                                capture_output=True, text=True, check=True, timeout=600).stdout
        agrees = f"REACHABLE {dict(found='true', none='false').get(result['verdict'])}" in theirs
        yield None if agrees else f"{result['name']}: the verdict is {result['verdict']}"


def compare(seeds: range, engine: str = "auto", tchecker: str | None = None) -> collections.Counter[str]:
    tally: collections.Counter[str] = collections.Counter()
    folder = Path(tempfile.mkdtemp(prefix="fsmcheck-timed-"))
    for seed in seeds:
        path = folder / f"{seed}.fsm"
        answers = list(by_tchecker(path, seed, engine, tchecker) if tchecker else by_regions(path, seed, engine))
        tally.update("wrong" if answer else "right" for answer in answers)
        for answer in filter(None, answers):
            print(path, answer, flush=True)
        if not any(answers):
            path.unlink()
    if not tally["wrong"]:
        folder.rmdir()
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--specs", type=int, default=100)
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--tchecker")
    given = parser.parse_args()
    tally = compare(range(given.first, given.first + given.specs), given.engine, given.tchecker)
    print(dict(tally))
    return 1 if tally["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
