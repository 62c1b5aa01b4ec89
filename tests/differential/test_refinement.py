"""Holds `equiv --hide` and `--by failures` to brute force on seeded random specs. WORDS=N tries N times as many."""
from __future__ import annotations

import itertools
import json
import unittest
from collections import Counter
from random import Random
from typing import Any

from generate_protocols import deep_protocol, protocol_text
from printing import text
from program import ProgramTest
from protocol import SHARED
from refinement import Label, Observer, altered, excess, hidden_names, protocol_observer, shortest_difference
from semantics import Spec, Step
from test_words import affordable, changed, count_traces, label_of, seeds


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
        length = shortest_difference(sides, by_failures, refines)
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
            rng = Random(seed)
            spec = deep_protocol(rng, 20 * seed + 1)
            specs, hidden = rng.sample([spec, altered(spec, rng, True)], 2), hidden_names(spec, rng)
            with self.subTest(seed=seed):
                sides = [protocol_observer(spec, hidden) for spec in specs]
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


if __name__ == "__main__":
    unittest.main()
