"""What `hiding`, `refines` and `by failures` mean, by brute force, and random `equiv` queries about a protocol."""
from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any

from generate import is_affordable
from generate_protocols import machine_text, protocol_text
from layouts import flat_layout
from protocol import SHARED, Protocol
from semantics import Behaviour, Json, State, Step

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


def shortest_difference(sides: list[Observer], by_failures: bool, refines: bool) -> int | None:
    lengths = [shortest_excess(a, b, by_failures) for a, b in [sides, sides[::-1]][:2 - refines]]
    return min((n for n in lengths if n is not None), default=None)


def altered(spec: Protocol, rng: Random, may_change_channels: bool) -> Protocol:
    """A copy that lacks a transition, or has a channel that delivers otherwise. Failing that, the spec itself."""
    other = replace(spec, processes=[replace(p, rows=list(p.rows)) for p in spec.processes], known_steps={})
    stores = [c for c in spec.channels if c.kind in ("fifo", "bag")]
    if may_change_channels and stores and rng.random() < 0.5:
        old = rng.choice(stores)
        if rng.random() < 0.5 or "blocking" in old.options:
            new = replace(old, kind="bag" if old.kind == "fifo" else "fifo")
        else:
            new = replace(old, options=sorted(set(old.options) ^ {"duplicating"}))
        other.channels = [new if c is old else c for c in spec.channels]
    else:
        process = rng.choice(other.processes)
        process.rows.pop(rng.randrange(len(process.rows)))
    return other if is_affordable(other, may_fault=False) else spec


def hidden_names(spec: Protocol, rng: Random) -> set[str]:
    return {c.name for c in spec.channels} | {e for p in spec.processes for e in p.events if rng.random() < 0.3}


def protocol_observer(spec: Protocol, hidden: set[str]) -> Observer:
    def label(step: Step) -> Label:
        is_seen = step.event and step.event.partition(".")[0].partition("[")[0] not in hidden
        owner = "" if step.event == SHARED else step.movers[0]
        return (step.event, owner, step.arguments) if is_seen else None, step.outputs

    return Observer(spec, label, lambda _: False)


@dataclass
class Comparison:
    """An `equiv` query. Its reference stands in the spec, where no other query may feel it, or in a file."""
    text: str
    reference: str | None  # the text of reference.fsm
    length: int | None  # of the shortest word that tells the sides apart

    def objection(self, result: Json, engine: str) -> str | None:
        if result["verdict"] == "unknown":
            return None if engine in ("smt", "sat") else f"unknown: {result['method']}"
        if result["verdict"] != ("none" if self.length is None else "found"):
            return f"{result['verdict']}, but the shortest word that tells them apart is of {self.length} steps"
        if result["shortest"] and len(result["comparison"]["word"]) != self.length:
            return f"called shortest, but that is of {self.length} steps"
        return None


def comparison(spec: Protocol, rng: Random) -> Comparison:
    # A family's events have its name in theirs, and `init` may name a machine of the left side.
    in_file = any(p.index for p in spec.processes) or "M" in str(spec.init) or rng.random() < 0.3
    other, hidden = altered(spec, rng, in_file), hidden_names(spec, rng)
    by_failures, refines = rng.random() < 0.7, rng.random() < 0.4
    left = ", ".join(p.name for p in spec.processes)
    hiding = f" hiding {', '.join(sorted(hidden))}" * bool(hidden)
    right = 'file "reference.fsm"' if in_file else left.replace("M", "Ref")
    lines = [] if in_file else [re.sub(r"\bM([ab])\b", r"Ref\1", machine_text(p, flat_layout(p)))
                                for p in other.processes]
    lines.append(f"equiv E {{ {left}{hiding} {'refines' if refines else '=='} {right}{' by failures' * by_failures} }}")
    length = shortest_difference([protocol_observer(side, hidden) for side in (spec, other)], by_failures, refines)
    return Comparison("\n".join(lines) + "\n", protocol_text(other, []) if in_file else None, length)
