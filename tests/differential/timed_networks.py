"""Random networks of timed machines, and their text for fsmcheck and for TChecker."""
from __future__ import annotations

import random
from dataclasses import dataclass, field

MOST = 3  # The largest constant.
VALUES = 3  # The one variable, n, is 0..VALUES-1.


@dataclass(frozen=True)
class Bound:
    clock: str
    relation: str
    time: int | None  # None for the variable.

    def __str__(self) -> str:
        return f"{self.clock} {self.relation} {'n' if self.time is None else self.time}"


@dataclass
class Edge:
    source: int
    event: str
    target: int
    bounds: list[Bound] = field(default_factory=list)
    needs: int | None = None  # A value of the variable.
    resets: dict[str, int] = field(default_factory=dict)
    assigns: int | None = None
    timeout: tuple[int, int | None] | None = None


@dataclass
class Machine:
    name: str
    size: int
    edges: list[Edge] = field(default_factory=list)
    invariants: dict[int, list[Bound]] = field(default_factory=dict)
    urgent: set[int] = field(default_factory=set)
    committed: set[int] = field(default_factory=set)
    listens: set[str] = field(default_factory=set)


@dataclass
class Network:
    clocks: list[str]
    machines: list[Machine]
    urgent_event: str | None = None
    fair_event: str | None = None
    is_strong: bool = False  # Of that fairness.

    def events(self) -> list[str]:
        return sorted({edge.event for machine in self.machines for edge in machine.edges if not edge.timeout})


def generate(chance: random.Random, plain: bool) -> Network:
    """A plain one has only what TChecker has too, and may be larger."""
    clocks = [f"x{i}" for i in range(chance.randint(1, 4 if plain else 2))]
    network = Network(clocks, [Machine(f"M{i}", chance.randint(2, 4 if plain else 3))
                               for i in range(chance.randint(1, 3 if plain else 2))])

    def bound(relations: list[str]) -> Bound:
        is_variable = not plain and chance.random() < 0.1  # TChecker's search may not end on one.
        return Bound(chance.choice(clocks), chance.choice(relations),
                     None if is_variable else chance.randint(0 if chance.random() < 0.3 else 1, MOST))

    has_timeouts = not plain and chance.random() < 0.3
    for index, machine in enumerate(network.machines):
        for number in range(chance.randint(machine.size, 2 * machine.size + 1)):
            is_shared = chance.random() < 0.3
            edge = Edge(number if number < machine.size else chance.randrange(machine.size),
                        chance.choice(["S", "T"]) if is_shared else f"E{index}{chance.randrange(4)}",
                        (number + 1) % machine.size if chance.random() < 0.5 else chance.randrange(machine.size))
            edge.bounds = [bound(["<", "<=", "==", ">=", ">"]) for _ in range(chance.choice([0, 0, 1, 1, 2]))]
            edge.needs = chance.randrange(VALUES) if chance.random() < 0.15 else None
            # Two machines that assign one variable in one step would fault.
            own = clocks[index::len(network.machines)] if is_shared else clocks
            edge.resets = {clock: int(chance.random() < 0.1) for clock in own if chance.random() < 0.45}
            if (index == 0 or not is_shared) and chance.random() < 0.25:
                edge.assigns = chance.randrange(VALUES)
            if has_timeouts and number < machine.size and not is_shared and chance.random() < 0.4:
                earliest = chance.randint(0, 2)
                latest = chance.choice([None, earliest, earliest + 1])
                edge.timeout, edge.bounds = (earliest, latest), []
                edge.event = f"after.{delay_of(edge)}.m{index}s{edge.source}"
            machine.edges.append(edge)
        for state in range(machine.size):
            limits = [bound(["<", "<=", "<="]) for _ in range(chance.choice([0, 0, 1, 1, 1, 2]))]
            # The start must be one.
            machine.invariants[state] = [each for each in limits if state > 0 or each.relation == "<=" or each.time]
            if chance.random() < 0.15:
                chance.choice([machine.urgent, machine.committed]).add(state)
        if not plain and chance.random() < 0.2:
            machine.listens = {"S"} & {edge.event for edge in machine.edges}
    if not plain and network.events():
        event = chance.choice(network.events())
        if chance.random() < 0.2:
            network.urgent_event = event
            for edge in (edge for machine in network.machines for edge in machine.edges if edge.event == event):
                edge.bounds = []
        network.fair_event = chance.choice(network.events()) if chance.random() < 0.4 else None
        network.is_strong = chance.random() < 0.5
    return network


def delay_of(edge: Edge) -> str:
    assert edge.timeout
    return "..".join(str(end) for end in edge.timeout if end is not None)


def to_fsm(network: Network) -> str:
    lines = [f"var n: 0..{VALUES - 1} = 1", "clock " + ", ".join(network.clocks), "events UNUSED" +
             "".join(", " + event for event in network.events())]
    for index, machine in enumerate(network.machines):
        names = [f"m{index}s{state}" for state in range(machine.size)]
        lines += [f"machine {machine.name} {{", f"  states {', '.join(names)}; initial {names[0]}"]
        lines += [f"  invariant {names[state]}: {' and '.join(map(str, bounds))}"
                  for state, bounds in machine.invariants.items() if bounds]
        lines += [f"  urgent {names[state]}" for state in machine.urgent]
        lines += [f"  committed {names[state]}" for state in machine.committed]
        lines += [f"  listens {event}" for event in machine.listens]
        for edge in machine.edges:
            guard = [*map(str, edge.bounds), *([] if edge.needs is None else [f"n == {edge.needs}"])]
            action = [f"{clock} := {time}" for clock, time in edge.resets.items()]
            action += [] if edge.assigns is None else [f"n := {edge.assigns}"]
            lines.append(f"  {names[edge.source]} + {f'after {delay_of(edge)}' if edge.timeout else edge.event}"
                         f"{' [' + ' and '.join(guard) + ']' if guard else ''} -> {names[edge.target]}"
                         f"{' { ' + '; '.join(action) + ' }' if action else ''}")
        lines.append("}")
    lines += [f"urgent {network.urgent_event}"] if network.urgent_event else []
    lines += [f"{'strong ' * network.is_strong}fair {network.fair_event}"] if network.fair_event else []
    return "\n".join(lines) + "\n"


def family(chance: random.Random) -> tuple[str, list[str]]:
    """A spec, short of the type Member, whose machines are alike and have clocks of their own; and queries for it."""
    def bound(relations: list[str], clocks: list[str]) -> Bound:
        return Bound(chance.choice(clocks), chance.choice(relations), chance.randint(1, MOST))

    relations, size = ["<", "<=", "==", ">=", ">"], chance.randint(3, 4)
    lines = ["var owner: Member? = none", "clock shared, y[Member]", "machine P[p in Member] {", "  clock x",
             f"  states {', '.join(f's{state}' for state in range(size))}; initial s0"]
    clocks = ["x", "x", chance.choice(["x", "y[p]", "shared"])]
    lines += [f"  invariant s{state}: {bound(['<', '<='], clocks)}"
              for state in range(1, size) if chance.random() < 0.5]
    for number in range(chance.randint(size, size + 3)):
        source = number if number < size else chance.randrange(size)
        guard = [str(bound(relations, clocks)) for _ in range(chance.randint(0, 1))]
        guard += chance.choice([[], ["owner == none"], ["owner == p"], ["owner != p"]])
        action = [f"{clock} := 0" for clock in sorted(set(clocks)) if chance.random() < 0.5]
        action += chance.choice([[], ["owner := p"], ["owner := none"]])
        lines.append(f"  s{source} [{' and '.join(guard) or 'true'}] -> "
                     f"s{(number + 1) % size if number < size else chance.randrange(size)} {{ {'; '.join(action)} }}")

    def member(name: str) -> str:
        return f"P[{name}].s{chance.randrange(size)} and {bound(relations, [f'P[{name}].x', f'y[{name}]'])}"

    pairs = [f"reach {{ some p in Member: some q in Member: p != q and {member('p')} and {member('q')} }}"
             for _ in range(3)]
    return "\n".join([*lines, "}\n"]), [*pairs, f"reach {{ all p in Member: {member('p')} }}",
                                        "check { always not deadlock }"]


def to_tchecker(network: Network) -> str:
    """Each state has its own name as a label."""
    lines = ["system:network", f"int:1:0:{VALUES - 1}:1:n", *(f"clock:1:{clock}" for clock in network.clocks),
             *(f"event:{event}" for event in network.events())]
    for index, machine in enumerate(network.machines):
        lines.append(f"process:{machine.name}")
        for state in range(machine.size):
            marks = [f"labels:m{index}s{state}"] + ["initial:"] * (state == 0)
            marks += ["urgent:"] * (state in machine.urgent) + ["committed:"] * (state in machine.committed)
            marks += [f"invariant:{bound}" for bound in machine.invariants[state]]
            lines.append(f"location:{machine.name}:s{state}{{{' : '.join(marks)}}}")
        for edge in machine.edges:
            marks = [f"provided:{bound}" for bound in edge.bounds]
            marks += [] if edge.needs is None else [f"provided:n=={edge.needs}"]
            marks += [f"do:{clock}={time}" for clock, time in edge.resets.items()]
            marks += [] if edge.assigns is None else [f"do:n={edge.assigns}"]
            lines.append(f"edge:{machine.name}:s{edge.source}:s{edge.target}:{edge.event}{{{' : '.join(marks)}}}")
    for event in network.events():
        takers = [machine.name for machine in network.machines if any(edge.event == event for edge in machine.edges)]
        if len(takers) > 1:
            lines.append("sync:" + ":".join(f"{name}@{event}" for name in takers))
    return "\n".join(lines) + "\n"
