"""What a timed network does, by brute force over regions (Alur and Dill 1994). It shares nothing with zones."""
from __future__ import annotations

import functools
import itertools
import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeVar

from timed_networks import MOST, Bound, Edge, Network

RELATIONS: dict[str, Callable[[Fraction, int], bool]] = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
Node = TypeVar("Node", bound=Hashable)


class Instant(NamedTuple):
    states: tuple[int, ...]
    n: int
    clocks: tuple[Fraction, ...]  # The network's, then one for each machine's timeouts, then the judge's own.

    def after(self, wait: Fraction) -> Instant:
        return self._replace(clocks=tuple(value + wait for value in self.clocks))

    def restarted(self) -> Instant:
        return self._replace(clocks=(*self.clocks[:-1], Fraction(0)))


class Semantics:
    """`watch` is the most that the judge compares its own clock with."""

    def __init__(self, network: Network, watch: int = -1) -> None:
        self.network = network
        self.watch = watch
        self.start = Instant((0,) * len(network.machines), 1,
                             (Fraction(0),) * (len(network.clocks) + len(network.machines) + 1))
        self.events = sorted({edge.event for machine in network.machines for edge in machine.edges})
        self.region = functools.cache(self._region)
        self.steps = functools.cache(self._steps)
        self.next_region = functools.cache(self._next_region)
        self.is_enabled = functools.cache(self._is_enabled)

    def holds(self, bound: Bound, at: Instant) -> bool:
        value = at.clocks[self.network.clocks.index(bound.clock)]
        return RELATIONS[bound.relation](value, at.n if bound.time is None else bound.time)

    def timeout_of(self, machine: int, at: Instant) -> Edge | None:
        edges = self.network.machines[machine].edges
        return next((edge for edge in edges if edge.timeout and edge.source == at.states[machine]), None)

    def is_allowed(self, at: Instant) -> bool:
        for index, machine in enumerate(self.network.machines):
            edge = self.timeout_of(index, at)
            latest = edge.timeout[1] if edge and edge.timeout else None
            if latest is not None and at.clocks[len(self.network.clocks) + index] > latest:
                return False
            if not all(self.holds(bound, at) for bound in machine.invariants[at.states[index]]):
                return False
        return True

    def firings(self, event: str, at: Instant) -> Iterator[dict[int, Edge]]:
        """The edge of each machine that takes part, whatever the invariants and committed states."""
        options: dict[int, list[Edge]] = {}
        for index, machine in enumerate(self.network.machines):
            named = [edge for edge in machine.edges if edge.event == event]
            here = [edge for edge in named if edge.source == at.states[index]]
            if here and here[0].timeout and at.clocks[len(self.network.clocks) + index] < here[0].timeout[0]:
                return
            enabled = [edge for edge in here
                       if edge.needs in (None, at.n) and all(self.holds(bound, at) for bound in edge.bounds)]
            if not enabled and here and here[0].timeout and here[0].timeout[1] is not None:
                enabled = [Edge(here[0].source, event, here[0].source)]
            if enabled or (named and event not in machine.listens):
                options[index] = enabled
        if options:
            yield from (dict(zip(options, edges)) for edges in itertools.product(*options.values()))

    def committed(self, at: Instant) -> set[int]:
        return {i for i, machine in enumerate(self.network.machines) if at.states[i] in machine.committed}

    def _steps(self, at: Instant) -> list[tuple[str, Instant]]:
        found = []
        committed = self.committed(at)
        for event in self.events:
            for firing in self.firings(event, at):
                states, n, clocks = list(at.states), at.n, list(at.clocks)
                for machine, edge in firing.items():
                    states[machine] = edge.target
                    n = n if edge.assigns is None else edge.assigns
                    clocks[len(self.network.clocks) + machine] = Fraction(0)
                    for clock, time in edge.resets.items():
                        clocks[self.network.clocks.index(clock)] = Fraction(time)
                after = Instant(tuple(states), n, tuple(clocks))
                if self.is_allowed(after) and (not committed or committed & firing.keys()):
                    found.append((event, after))
        return found

    def may_wait(self, at: Instant) -> bool:
        if self.committed(at) or any(state in each.urgent for state, each in zip(at.states, self.network.machines)):
            return False
        return not self.network.urgent_event or not any(self.firings(self.network.urgent_event, at))

    def ceilings(self, at: Instant) -> list[int]:
        timers = [MOST if self.timeout_of(index, at) else -1 for index in range(len(at.states))]
        return [MOST] * len(self.network.clocks) + timers + [self.watch]

    def _region(self, at: Instant) -> Instant:
        """The one instant that stands for its region."""
        pairs = list(zip(at.clocks, self.ceilings(at)))
        parts = sorted({value % 1 for value, most in pairs if value <= most} | {Fraction(0)})
        return at._replace(clocks=tuple(
            math.floor(value) + Fraction(parts.index(value % 1), len(parts)) if value <= most else Fraction(most + 1)
            for value, most in pairs))

    def _next_region(self, at: Instant) -> Instant | None:
        """Where waiting leads next, which is the same region once every clock is past its ceiling."""
        parts = [value % 1 for value, most in zip(at.clocks, self.ceilings(at)) if value <= most]
        gap = 1 - max(parts, default=Fraction(0))
        later = self.region(at.after(gap / 2 if 0 in parts else gap))
        return later if self.may_wait(at) and self.is_allowed(later) else None

    def _is_enabled(self, at: Instant, event: str | None = None) -> bool:
        """Now or after a wait. With no event, any."""
        now: Instant | None = self.region(at)
        while now:
            if any(event in (None, name) for name, _ in self.steps(now)):
                return True
            later = self.next_region(now)
            now = None if later == now else later
        return False

    def moves(self, at: Instant) -> Iterator[tuple[str | None, Instant]]:
        """Between regions. A wait has no event."""
        yield from ((event, self.region(after)) for event, after in self.steps(at))
        if later := self.next_region(at):
            yield None, later


def depths(starts: Iterable[Node], moves: Callable[[Node], Iterable[tuple[str | None, Node]]]) -> dict[Node, int]:
    """The fewest steps to each node that can be reached. Waits do not count."""
    found: dict[Node, int] = {}
    level, depth = list(starts), 0
    while level:
        following: list[Node] = []
        for node in level:
            if node not in found:
                found[node] = depth
                for event, after in moves(node):
                    (following if event else level).append(after)
        level, depth = following, depth + 1
    return found


def leading_to(targets: Iterable[Node], edges: Iterable[tuple[Node, Node]]) -> set[Node]:
    into: dict[Node, list[tuple[str | None, Node]]] = {}
    for source, target in edges:
        into.setdefault(target, []).append((None, source))
    return set(depths(targets, lambda node: into.get(node, [])))
