"""Asks fsmcheck random questions of random timed networks, and judges each verdict and each trace.

Usage: compare_timed.py [--first SEED] [--specs N] [--engine E] [--tchecker PATH-TO-tck-reach | --families]
The judge is a brute force over regions, or with --tchecker that program. With --families, it is fsmcheck itself on the
same spec with no symmetric type. Specs that get a wrong answer are kept.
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
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from regions import Instant, Semantics, depths, leading_to
from timed_networks import MOST, Bound, Network, family, generate, to_fsm, to_tchecker

PROGRAM = os.environ.get("FSMCHECK", str(Path(__file__).resolve().parents[2] / "build" / "fsmcheck"))
Judge = Callable[[Path, int, str], Iterator[str | None]]
Watched = tuple[Instant, bool]  # With whether a deadline's time is running, or a condition has held.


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

    def changing(self) -> Condition:
        """One whose value may change within a wait."""
        event, wanted = self.chance.choice([None, *self.network.events()]), self.chance.random() < 0.6
        inner = self.timed_state() if self.chance.random() < 0.6 else Condition(
            f"(enabled {event})" if event else "(not deadlock)", lambda at: self.plain.is_enabled(at, event))
        return inner if wanted else Condition(f"(not {inner.text})", lambda at: not inner.holds(at))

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

        def is_missed(node: Watched, event: str | None) -> bool:
            at, running = node
            if lasting:
                is_due = (running and at.clocks[-1] <= time) or (not skips and premise.holds(at, event))
                return is_due and not goal.holds(at, event)
            is_over = at.clocks[-1] > time or not (goal.holds(at) or timed.is_enabled(at))
            return running and not event and is_over

        def moves(node: Watched) -> Iterator[tuple[str | None, Watched]]:
            """The time may start at any instant that has the premise."""
            at, running = node
            if not running and not skips and premise.holds(at):
                yield None, (timed.region(at.restarted()), True)
            for event, after in timed.moves(at):
                is_open = lasting or not goal.holds(at, event)
                if not running or is_open:
                    yield event, (after, running)
                if event and not running and premise.holds(at, event) and (skips or is_open):
                    yield event, (timed.region(after.restarted()), True)

        start = timed.start._replace(clocks=(*timed.start.clocks[:-1], Fraction(time + 1)))
        nodes = depths([(timed.region(start), False)], moves)
        return min((depth + bool(event) for node, depth in nodes.items()
                    for event in [None, *(name for name, _ in timed.steps(node[0]))] if is_missed(node, event)),
                   default=None)

    def deadline(self, changes: bool = False) -> Query:
        lasting, skips, time = self.chance.random() < 0.35, self.chance.random() < 0.25, self.chance.randint(0, 4)
        premise, goal = self.state_or_event(), self.state_or_event()
        if changes:
            premise, goal = self.chance.choice([(self.changing(), goal), (premise, self.changing()),
                                                (self.changing(), self.changing())])
            skips = skips and premise.event is not None  # Or the next position could lie within the wait.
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
        premise, goal = (self.changing() if self.chance.random() < 0.35 else self.state() for _ in range(2))
        timed = Semantics(self.network, 1)

        def moves(at: Instant) -> Iterator[tuple[str | None, Instant]]:
            yield from ((event, after) for event, after in timed.moves(at) if not goal.holds(after))
            if at.clocks[-1] >= 1:
                yield "tick", timed.region(at.restarted())

        alive = set(depths((timed.region(at.restarted()) for at in self.reached
                            if premise.holds(at) and not goal.holds(at)), moves))
        ends = any(not timed.is_enabled(at) for at in alive)
        fair = self.network.fair_event

        def loops(among: set[Instant], serves: Callable[[Instant, str], bool]) -> bool:
            edges = [(at, event, after) for at in among for event, after in moves(at)]
            size = None
            while size != len(among):
                size = len(among)
                for ticks in True, False:
                    edges = [edge for edge in edges if edge[0] in among and edge[2] in among]
                    met = (at for at, event, _ in edges
                           if (event == "tick" if ticks else event and event != "tick" and serves(at, event)))
                    among = leading_to(met, ((a, b) for a, _, b in edges))
            return bool(among)

        idle = {at for at in alive if fair and not timed.is_enabled(at, fair)}
        is_weak = not self.network.is_strong
        fails = (ends or loops(alive, lambda at, event: fair in (None, event) or (is_weak and at in idle)) or
                 loops(idle, lambda at, event: True))
        return Query(f"check {{ always ({premise.text} implies eventually {goal.text}) }}",
                     0 if fails else None, needs_time_to_pass=True)

    def history(self) -> Query:
        earlier, now = self.changing(), self.changing() if self.chance.random() < 0.5 else self.state()

        def moves(node: Watched) -> Iterator[tuple[str | None, Watched]]:
            return ((event, (after, node[1] or earlier.holds(after))) for event, after in self.plain.moves(node[0]))

        start, wanted = self.plain.region(self.plain.start), self.chance.random() < 0.5
        nodes = depths([(start, earlier.holds(start))], moves)
        fewest = min((depth for (at, seen), depth in nodes.items() if seen == wanted and now.holds(at)), default=None)
        return Query(f"reach {{ {now.text} and {'' if wanted else 'not '}once {earlier.text} }}", fewest,
                     ends_at=now.holds)

    def all(self, for_solvers: bool) -> list[Query]:
        first, second, timed = self.state(), self.state(), self.timed_state()
        queries = [self.reach(f"reach {{ {first.text} and {second.text} }}",
                              lambda at: first.holds(at) and second.holds(at)),
                   self.reach(f"reach {{ {timed.text} }}", timed.holds),
                   self.reach("check { always not deadlock }", lambda at: not self.plain.is_enabled(at)),
                   self.deadline(), self.deadline(changes=not for_solvers)]
        if for_solvers:
            return [replace(query, bound=self.chance.randint(0, 4)) for query in queries]
        queries += [self.possibly(), self.history()]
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


def step_count(trace: Any) -> int:
    return sum(not step.get("wait") for step in trace["steps"])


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
        is_longer = result["shortest"] and query.fewest and step_count(result["trace"]) != query.fewest
        return "the trace is not the shortest" if is_longer else None
    is_for_time = result["vacuous"] and "time can stop" in json.dumps(result)
    is_tautology = "rule it out" in result["method"]
    if query.bound is None and not is_tautology and (is_for_time or not result["vacuous"]):
        if is_for_time != (query.needs_time_to_pass and questions.time_can_stop()):
            return "whether time can stop is wrong"
    return None


def ask(path: Path, spec: str, queries: list[str], options: list[str]) -> list[Any]:
    path.write_text(spec + "".join(text.replace(" ", f" Q{i} ", 1) + "\n" for i, text in enumerate(queries)))
    done = subprocess.run([PROGRAM, "check", path, "--json", *options], capture_output=True, text=True, timeout=600)
    if not done.stdout:
        raise RuntimeError(f"{path}: {done.stderr}")
    results: list[Any] = json.loads(done.stdout)["results"]
    return results


def by_regions(path: Path, seed: int, engine: str) -> Iterator[str | None]:
    chance = random.Random(seed)
    questions = Questions(generate(chance, plain=False), chance)
    queries = questions.all(for_solvers=engine == "smt")
    texts = [query.text + ("" if query.bound is None else f" for {query.bound}") for query in queries]
    options = ["--engine", engine, "--timeout", "60"] + ["--tightest"] * (seed % 2 == 0 and engine != "smt")
    for query, result in zip(queries, ask(path, to_fsm(questions.network), texts, options), strict=True):
        is_beyond = result["verdict"] == "unknown" and "the solvers cannot tell" in result["method"]
        wrong = None if is_beyond else complaint(questions, query, result)
        yield wrong and f"{result['name']}: {wrong}"


def by_tchecker(path: Path, seed: int, engine: str, tchecker: str) -> Iterator[str | None]:
    chance = random.Random(seed)
    network = generate(chance, plain=True)
    every = list(itertools.product(*([f"m{i}s{state}" for state in range(machine.size)]
                                     for i, machine in enumerate(network.machines))))
    targets = chance.sample(every, min(len(every), 3))
    queries = [f"reach {{ {' and '.join(target)} }}" for target in targets]
    results = ask(path, to_fsm(network), queries, ["--engine", engine])
    for target, result in zip(targets, results, strict=True):
        theirs = subprocess.run([tchecker, "-a", "covreach", "-l", ",".join(target)], input=to_tchecker(network),
                                capture_output=True, text=True, check=True, timeout=600).stdout
        agrees = f"REACHABLE {dict(found='true', none='false').get(result['verdict'])}" in theirs
        yield None if agrees else f"{result['name']}: the verdict is {result['verdict']}"


def by_plain_family(path: Path, seed: int, engine: str) -> Iterator[str | None]:
    chance = random.Random(seed)
    size, (spec, queries) = chance.randint(2, 3), family(chance)
    plain, reduced = (ask(path, f"type Member = {members}\n{spec}", queries, ["--engine", engine])
                      for members in (f"1..{size}", f"symmetric {size}"))
    for ours, theirs in zip(reduced, plain, strict=True):
        lengths = {step_count(each["trace"]) for each in (ours, theirs) if each.get("trace") and each["shortest"]}
        agrees = ours["verdict"] == theirs["verdict"] != "unknown" and len(lengths) < 2
        yield None if agrees else f"{ours['name']}: symmetry changes the answer"


def compare(seeds: range, engine: str = "auto", judge: Judge = by_regions) -> collections.Counter[str]:
    tally: collections.Counter[str] = collections.Counter()
    folder = Path(tempfile.mkdtemp(prefix="fsmcheck-timed-"))
    for seed in seeds:
        path = folder / f"{seed}.fsm"
        answers = list(judge(path, seed, engine))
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
    parser.add_argument("--families", action="store_true")
    given = parser.parse_args()
    judge: Judge = by_plain_family if given.families else by_regions
    if given.tchecker:
        judge = partial(by_tchecker, tchecker=given.tchecker)
    tally = compare(range(given.first, given.first + given.specs), given.engine, judge)
    print(dict(tally))
    return 1 if tally["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
