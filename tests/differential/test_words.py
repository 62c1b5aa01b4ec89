"""Holds equiv, paths, replay and run --count to brute force on seeded random specs. WORDS=N tries N times as many."""
from __future__ import annotations

import copy
import itertools
import json
import os
import re
import unittest
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from generate import is_affordable, random_spec
from printing import text
from program import ProgramTest
from semantics import Behaviour, Spec, State, Step, representative

Label = tuple[str | None, tuple[tuple[str, Any], ...], frozenset[str]]
States = frozenset[State]
HIDDEN: Label = (None, (), frozenset())


def seeds(count: int) -> range:
    return range(count * int(os.environ.get("WORDS", "1")))


def affordable(rng: Random) -> Spec:
    return next(spec for spec in (random_spec(rng) for _ in itertools.count()) if is_affordable(spec))


def changed(spec: Spec, rng: Random) -> Spec:
    """A copy with its transitions in another order, and one small change that may or may not matter."""
    other = Spec(copy.deepcopy(spec.declared), spec.shared, spec.parameters, spec.variables, [], [])
    machine = rng.choice(other.declared)
    rng.shuffle(machine.transitions)
    row = rng.choice(machine.transitions)
    match rng.choice(["target", "target", "fork", "guard", "output", "accepting"]):
        case "target":
            row.target = rng.choice(machine.states)
        case "fork":
            machine.transitions.append(copy.copy(row))
            row.target = rng.choice(machine.states)
        case "guard":
            row.guard = None
        case "output":
            row.output = rng.choice([t.output for t in machine.transitions])
        case _:
            machine.accepting = [rng.choice(machine.states)]
    return other if is_affordable(other) else spec


class Words:
    """The subset construction, with nothing clever."""

    def __init__(self, spec: Spec, by_language: bool) -> None:
        self.spec, self.by_language = spec, by_language

    def label(self, step: Step) -> Label:
        return step.event, step.arguments, frozenset() if self.by_language else step.outputs

    def labels(self, states: States) -> set[Label]:
        return {self.label(step) for state in states for step in self.spec.steps(state) if step.after} - {HIDDEN}

    def targets(self, states: States, label: Label) -> States:
        return frozenset(s.after for state in states for s in self.spec.steps(state)
                         if s.after and self.label(s) == label)

    def closed(self, states: States) -> States:
        more = states | self.targets(states, HIDDEN)
        return states if more == states else self.closed(more)

    def after(self, word: list[Label], states: States | None = None) -> States:
        states = self.closed(frozenset(self.spec.initial())) if states is None else states
        for label in word:
            states = self.closed(self.targets(states, label))
        return states

    def accepts(self, states: States) -> bool:
        return any(all(self.spec.env(s)[m.name] in (m.accepting or m.terminal) for m in self.spec.machines)
                   for s in states)


def differ(a: Words, here: States, b: Words, there: States, refines: bool) -> bool:
    more = (a.accepts(here) and not b.accepts(there)) or (not a.by_language and bool(here) and not there)
    return more or (not refines and differ(b, there, a, here, True))


def shortest_difference(a: Words, b: Words, refines: bool) -> int | None:
    depths = {(a.after([]), b.after([])): 0}
    queue = list(depths)
    for here, there in queue:
        if differ(a, here, b, there, refines):
            return depths[here, there]
        for label in a.labels(here) | b.labels(there):
            if (pair := (a.after([label], here), b.after([label], there))) not in depths:
                depths[pair] = depths[here, there] + 1
                queue.append(pair)
    return None


def label_of(spec: Spec, shown: Any) -> Label:
    """An event is shown by its bare name where that is unambiguous."""
    events = spec.shared + [event for machine in spec.machines for event in machine.events]
    event = shown["event"] and next(e for e in events if shown["event"] in (e, e.rpartition(".")[2]))
    arguments = tuple((name, representative(Fraction(v)) if name == "p" else v) for name, v in shown["args"].items())
    return event, arguments, frozenset(shown["outputs"])


def count_traces(spec: Behaviour, steps: int, owner: Callable[[Step], str] = lambda _: "") -> tuple[int, int]:
    """Those of the full length, and the shorter ones that end. `owner` tells events of one name apart."""
    ways, early = Counter(spec.initial()), 0
    for _ in range(steps):
        early += sum(count for state, count in ways.items() if not spec.steps(state))
        before, ways = ways, Counter()
        for state, count in before.items():
            for *_label, after in {(s.event, owner(s), s.arguments, s.outputs, s.after) for s in spec.steps(state)}:
                ways[after or ()] += count
    return ways.total(), early


def random_regex(rng: Random, depth: int) -> str:
    if not depth:
        return rng.choice(["a", "b", "a", "b", ".", "[ab]", "[^a]", "()"])
    left, right = (random_regex(rng, rng.randrange(depth)) for _ in "lr")
    repeat = rng.choice(["*", "+", "?", "{2}", "{0,2}", "{2,}", "{1,3}", "{0,}", "{0}"])
    return rng.choice([left + right, f"({left}|{right})", f"({left}){repeat}", f"({left}{right}){repeat}"])


class Equivalence(ProgramTest):
    def agree(self, engine: str, chosen: range) -> None:
        tally: Counter[str] = Counter()
        for seed in chosen:
            rng = Random(seed)
            first = affordable(rng)
            specs = rng.sample([first, changed(first, rng)], 2)
            by_language, refines = rng.random() < 0.4, rng.random() < 0.3
            a, b = (Words(spec, by_language) for spec in specs)
            length = shortest_difference(a, b, refines)
            faults = any(spec.nearest_fault(None) is not None for spec in specs)
            files = [self.write(f"{i}.fsm", text(spec, [])) for i, spec in enumerate(specs)]
            flags = ["--by", "language" if by_language else "traces", "--engine", engine] + ["--refines"] * refines
            with self.subTest(seed=seed):
                result = self.json("equiv", *files, *flags, exits=int(faults or length is not None))
                tally[result["verdict"]] += 1
                if result["verdict"] == "different":
                    word = [label_of(first, step) for step in result["word"]]
                    self.assertTrue(differ(a, a.after(word), b, b.after(word), refines))
                    self.assertTrue(len(word) == length or (engine != "auto" and not result["shortest"]))
                    self.assertTrue(all(spec.nearest_fault(len(word)) is None for spec in specs))
                else:
                    self.assertEqual(result["verdict"], "fault" if faults else "equivalent")
        self.assertGreater(min(tally["different"], tally["equivalent"]), len(chosen) // 10, tally)

    def test_search_agrees_with_brute_force(self) -> None:
        self.agree("auto", seeds(120))

    def test_the_product_agrees_with_brute_force(self) -> None:
        self.agree("smt", seeds(45))

    def test_a_regex_has_the_words_that_python_matches(self) -> None:
        longest = 5
        words = ["".join(letters) for n in range(longest + 1) for letters in itertools.product("ab", repeat=n)]
        rows = [f'"s{word[:-1]}" + {word[-1]} -> "s{word}"' for word in words[1:]]
        for seed in seeds(40):
            regex = random_regex(Random(seed), 3)
            accepted = [f"s{word}" for word in words if re.fullmatch(regex, word)]
            lines = ["events a, b", "initial s", "states " + ", ".join(f"s{word}" for word in words), *rows]
            lines += [f"accepting {state}" for state in accepted]
            tree = self.write("tree.fsm", "\n".join(["machine Tree {", *lines, "}"]))
            with self.subTest(regex=regex):
                self.call("equiv", tree, "--regex", regex, "--refines")
                done = self.attempt("equiv", tree, "--regex", regex, "--json")
                self.assertGreater(len(json.loads(done.stdout)["word"] or words), longest)


class Runs(ProgramTest):
    def test_paths_and_instances_are_the_traces_of_brute_force(self) -> None:
        for seed in seeds(60):
            spec, steps = affordable(Random(seed)), seed % 4
            file = self.write("a.fsm", text(spec, []))
            with self.subTest(seed=seed):
                if spec.nearest_fault(steps):
                    self.assertIsNone(self.json("paths", file, "--steps", str(steps), "--count", exits=1)["count"])
                elif "p" not in spec.parameters.values():
                    self.agree_on_traces(spec, str(file), steps, seed)

    def agree_on_traces(self, spec: Spec, file: str, steps: int, seed: int) -> None:
        def looks(trace: Any) -> str:
            return str((trace["states"], [(s["event"], s["args"], sorted(s["outputs"])) for s in trace["steps"]]))

        full, early = count_traces(spec, steps)
        counted = self.json("paths", file, "--steps", str(steps), "--count")
        self.assertEqual((counted["count"], counted["ending_early"]), (str(full + early), str(early)))
        if full + early > 60:
            return
        listed = self.json("paths", file, "--steps", str(steps))
        traces = {looks(trace) for trace in listed["traces"]}
        self.assertEqual(len(traces), full + early)
        self.call("replay", file, self.write("paths.json", json.dumps(listed)))
        found = self.json("run", "trace", file, "--steps", str(steps), "--count", "99", "--seed", str(seed))
        self.assertCountEqual([looks(result["trace"]) for result in found["results"]], traces)

    def test_replay_stops_where_brute_force_does(self) -> None:
        stops = 0
        for seed in seeds(60):
            rng = Random(seed)
            spec = affordable(rng)
            words = Words(spec, by_language=True)
            every = sorted(words.labels(frozenset(spec.depths)), key=str)
            if spec.nearest_fault(None) or not every:
                continue
            word: list[Label] = []
            while len(word) < 12 and (states := words.after(word)):
                likely = sorted(words.labels(states), key=str)
                word.append(rng.choice(likely if likely and rng.random() < 0.85 else every))
            is_legal = bool(words.after(word))
            stops += not is_legal
            records = [json.dumps({"event": e, "args": {k: str(v) for k, v in arguments}}) for e, arguments, _ in word]
            with self.subTest(seed=seed):
                files = self.write("a.fsm", text(spec, [])), self.write("a.jsonl", "\n".join(records))
                [log] = self.json("replay", *files, exits=int(not is_legal))["logs"]
                self.assertEqual([finding["line"] for finding in log["findings"]], [] if is_legal else [len(word)])
        self.assertGreater(stops, 5)


if __name__ == "__main__":
    unittest.main()
