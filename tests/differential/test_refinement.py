"""Holds `equiv --hide` and `--by failures` to brute force on seeded random specs. WORDS=N tries N times as many."""
from __future__ import annotations

import itertools
import json
import unittest
from collections import Counter
from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

from generate import is_affordable
from generate_protocols import deep_protocol, protocol_text
from printing import text
from program import ProgramTest
from protocol import SHARED, Protocol
from semantics import Behaviour, Spec, State, Step
from test_words import affordable, changed, count_traces, label_of, seeds

Letter = tuple[Any, ...] | None  # an event with its arguments, or None for a silent step
Label = tuple[Letter, frozenset[str]]
States = frozenset[State]
HIDDEN: Label = (None, frozenset())


class Observer:
    """What can be seen of a spec after each word, with every set of states worked out in full."""

    def __init__(self, spec: Behaviour, label: Callable[[Step], Label], accepts: Callable[[State], bool]) -> None:
        self.accepts = accepts
        self.edges = {s: {(label(step), step.after) for step in spec.steps(s) if step.after} for s in spec.depths}
        self.closed = cache(self.close)
        self.start = self.closed(frozenset(spec.initial()))

    def targets(self, states: States, label: Label) -> States:
        return frozenset(after for state in states for own, after in self.edges[state] if own == label)

    def close(self, states: States) -> States:
        while (more := states | self.targets(states, HIDDEN)) != states:
            states = more
        return states

    def labels(self, states: States) -> set[Label]:
        return {label for state in states for label, _ in self.edges[state]} - {HIDDEN}

    def after(self, word: list[Label], states: States) -> States:
        for label in word:
            states = self.closed(self.targets(states, label))
        return states

    def diverges(self, states: States) -> bool:
        """Only a loop lets hidden steps outnumber the states."""
        while states and (later := self.targets(states, HIDDEN)) != states:
            states = later
        return bool(states)

    def offers(self, states: States) -> set[frozenset[Letter]]:
        labels = ({label for label, _ in self.edges[state]} for state in states)
        return {frozenset(letter for letter, _ in each) for each in labels if HIDDEN not in each}


def excess(a: Observer, here: States, b: Observer, there: States, by_failures: bool) -> set[str]:
    """What the first can do after a word, and the second cannot."""
    found = {"word"} if (here and not there) or (any(map(a.accepts, here)) and not any(map(b.accepts,
                                                                                           there))) else set()
    if by_failures and there and not b.diverges(there):
        if a.diverges(here):
            found.add("divergence")
        if any(all(not other <= own for other in b.offers(there)) for own in a.offers(here)):
            found.add("refusal")
    return found


def shortest_excess(a: Observer, b: Observer, by_failures: bool) -> int | None:
    depths = {(a.start, b.start): 0}
    queue = list(depths)
    for here, there in queue:
        if excess(a, here, b, there, by_failures):
            return depths[here, there]
        for label in a.labels(here):
            if (pair := (a.after([label], here), b.after([label], there))) not in depths:
                depths[pair] = depths[here, there] + 1
                queue.append(pair)
    return None


def kind_of(result: Any) -> str:
    if result["verdict"] != "different":
        return str(result["verdict"])
    return "refusal" if "refused" in result else "divergence" if "repeats_from" in result else "word"


def bare(name: str) -> str:
    return name.rpartition(".")[2].partition("[")[0]


def observer_of(spec: Spec, hidden: set[str]) -> Observer:
    def label(step: Step) -> Label:
        letter = (step.event, step.arguments) if step.event and bare(step.event) not in hidden else None
        return letter, frozenset(output for output in step.outputs if bare(output) not in hidden)

    return Observer(spec, label,
                    lambda state: all(spec.env(state)[m.name] in (m.accepting or m.terminal) for m in spec.machines))


class Refinement(ProgramTest):
    def compare(self, texts: list[str], sides: list[Observer], hidden: set[str], rng: Random, engine: str) -> Any:
        by_failures, refines = rng.random() < 0.7, rng.random() < 0.6
        lengths = [shortest_excess(a, b, by_failures) for a, b in [sides, sides[::-1]][:2 - refines]]
        length = min((n for n in lengths if n is not None), default=None)
        flags = ["--by", "failures" if by_failures else "traces", "--engine", engine] + ["--refines"] * refines
        files = [self.write(f"{i}.fsm", each) for i, each in enumerate(texts)]
        result = self.json("equiv", *files, *flags, *[f"--hide={name}" for name in hidden],
                           exits=int(length is not None))
        self.assertEqual(result["verdict"], "equivalent" if length is None else "different")
        if length is not None:
            self.assertTrue(len(result["word"]) == length or (engine != "auto" and not result["shortest"]))
            shown = result["shown_by"]
            self.call("replay", files[shown], self.write("run.json", json.dumps(result["sides"][shown])))
        return result

    def agree(self, engine: str, chosen: range) -> set[str]:
        tally: Counter[str] = Counter()
        for seed in chosen:
            rng = Random(seed)
            pairs = ([first, changed(first, rng)] for first in (affordable(rng) for _ in itertools.count()))
            specs = rng.sample(next(p for p in pairs if all(spec.nearest_fault(None) is None for spec in p)), 2)
            steps = [step for state in specs[0].depths for step in specs[0].steps(state)]
            names = sorted({bare(name) for step in steps for name in [step.event or "", *step.outputs]} - {""})
            # A real that is hidden and stored can only be sampled.
            hidden = {name for name in names if rng.random() < 0.35} - {
                bare(event) for event, parameter in specs[0].parameters.items() if parameter == "p"}
            sides = [observer_of(spec, hidden) for spec in specs]
            with self.subTest(seed=seed):
                result = self.compare([text(spec, []) for spec in specs], sides, hidden, rng, engine)
                tally[kind_of(result)] += 1
                if result["verdict"] == "different":
                    self.confirm(result, specs[0], sides[result["shown_by"]], sides[1 - result["shown_by"]])
        return set(tally)

    def confirm(self, result: Any, spec: Spec, own: Observer, other: Observer) -> None:
        def label(shown: Any) -> Label:
            event, arguments, outputs = label_of(spec, shown)
            return (event, arguments) if event else None, outputs

        word = [label(step) for step in result["word"]]
        here, there = own.after(word, own.start), other.after(word, other.start)
        self.assertIn(kind_of(result), excess(own, here, other, there, result["by"] == "failures"))
        if refused := {label(step)[0] for step in result.get("refused", [])}:
            self.assertTrue(any(not offer & refused for offer in own.offers(here)))
            self.assertTrue(all(offer & refused for offer in other.offers(there)))

    def test_search_agrees_with_brute_force(self) -> None:
        self.assertEqual(self.agree("auto", seeds(150)), {"equivalent", "word", "refusal", "divergence"})

    def test_the_product_agrees_with_brute_force(self) -> None:
        self.assertGreaterEqual(self.agree("smt", seeds(40)), {"equivalent", "word"})

    def test_channels(self) -> None:
        tally: Counter[str] = Counter()
        for seed in seeds(50):
            specs = [deep_protocol(Random(seed), 20 * seed + 1) for _ in "ab"]
            rng = Random(seed)
            alter(specs[1], rng)
            if not is_affordable(specs[1]) or specs[1].nearest_fault(None):
                continue
            rng.shuffle(specs)
            hidden = {c.name for c in specs[0].channels} | {e for p in specs[0].processes for e in p.events
                                                            if rng.random() < 0.3}

            def label(step: Step) -> Label:
                is_seen = step.event and step.event.partition(".")[0].partition("[")[0] not in hidden
                owner = "" if step.event == SHARED else step.movers[0]
                return (step.event, owner, step.arguments) if is_seen else None, step.outputs

            with self.subTest(seed=seed):
                sides = [Observer(spec, label, lambda _: False) for spec in specs]
                tally[kind_of(self.compare([protocol_text(spec, []) for spec in specs], sides, hidden, rng,
                                           "auto"))] += 1
        self.assertGreater(len(tally), 2, tally)

    def test_paths_of_specs_with_data_and_channels(self) -> None:
        for seed in seeds(25):
            spec = deep_protocol(Random(seed), 4 * seed + 1)
            file = self.write("a.fsm", protocol_text(spec, []))
            with self.subTest(seed=seed):
                full, early = count_traces(spec, 2, lambda step: "" if step.event in (None, SHARED) else step.movers[0])
                self.assertEqual(self.json("paths", file, "--steps", "2", "--count")["count"], str(full + early))
                listed = self.json("paths", file, "--steps", "3", "--limit", "20")
                self.call("replay", file, self.write("paths.json", json.dumps(listed)))
                stepped = self.call("sim", file, "--load", "paths.json", stdin=":end\n")
                self.assertIn("That is the end of the trace", stepped.stdout)


def alter(spec: Protocol, rng: Random) -> None:
    """Drops a transition, or changes how a channel delivers."""
    stores = [c for c in spec.channels if c.kind in ("fifo", "bag")]
    if stores and rng.random() < 0.5:
        channel = rng.choice(stores)
        if rng.random() < 0.5 or "blocking" in channel.options:
            channel.kind = "bag" if channel.kind == "fifo" else "fifo"
        else:
            channel.options = sorted(set(channel.options) ^ {"duplicating"})
    else:
        rows = rng.choice(spec.processes).rows
        rows.pop(rng.randrange(len(rows)))
    spec.known_steps.clear()
    del spec.depths


if __name__ == "__main__":
    unittest.main()
