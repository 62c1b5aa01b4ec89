"""What cover and lint should find in a random spec, by brute force."""
from __future__ import annotations

import itertools
import os
from collections.abc import Callable, Iterable
from random import Random

from generate import deep_spec
from printing import text
from semantics import Machine, Spec, State, Step, Transition

Pair = tuple[int, int]


def seeds(count: int) -> range:
    """SEEDS=1000-2000 in the environment gives a longer run."""
    first, _, end = os.environ.get("SEEDS", f"0-{count}").partition("-")
    return range(int(first), int(end))


class Census:
    """Transitions are numbered as cover lists them."""

    def __init__(self, seed: int) -> None:
        self.spec: Spec = deep_spec(Random(seed), seed)
        self.text = text(self.spec, [])
        self.steps = {state: list(self.spec.every_step(state)) for state in self.spec.depths}
        self.rows = [(m, t) for m in self.spec.machines for t in m.transitions]
        self.numbers = {id(t): number for number, (_, t) in enumerate(self.rows)}
        written = iter(n for n, line in enumerate(self.text.splitlines(), 1) if self.is_transition(line))
        by_machine = [(m, list(itertools.islice(written, len(m.transitions)))) for m in self.spec.declared]
        self.lines = [line for m, lines in by_machine for _ in m.members() for line in lines]

    def is_transition(self, line: str) -> bool:
        return line.startswith("  ") and line.split()[0] in {"*", *(s for m in self.spec.machines for s in m.states)}

    def sound_steps(self, state: State) -> list[Step]:
        return [step for step in self.steps[state] if step.after]

    def number(self, transition: Transition | None) -> int:
        return self.numbers[id(transition)]

    def state_of(self, machine: Machine, state: State) -> str:
        return str(self.spec.env(state)[machine.name])

    def faults(self) -> bool:
        return any(not step.after for steps in self.steps.values() for step in steps)

    def taken(self) -> set[int]:
        return {self.number(t) for state in self.steps for step in self.sound_steps(state) for t in step.taken.values()}

    def visited(self) -> set[tuple[str, str]]:
        return {(m.name, self.state_of(m, state)) for m in self.spec.machines for state in self.steps}

    def pairs(self) -> set[Pair]:
        found = set()
        for m in self.spec.machines:
            queue: list[tuple[State, int | None]] = [(start, None) for start in self.spec.initial()]
            for state, last in queue:
                for step in self.sound_steps(state):
                    now = self.number(step.taken[m.name]) if m.name in step.taken else last
                    if m.name in step.taken and last is not None and now is not None:
                        found.add((last, now))
                    if step.after and (step.after, now) not in queue:
                        queue.append((step.after, now))
        return found

    def leading_to(self, targets: Iterable[State]) -> set[State]:
        known = set(targets)
        while more := {s for s in self.steps.keys() - known if any(step.after in known for step in self.steps[s])}:
            known |= more
        return known

    def where(self, holds: Callable[[State], bool]) -> set[State]:
        return set(filter(holds, self.steps))
