"""What a step of the language is, executed by brute force on small specs. It shares nothing with the checker."""
from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ParamSpec, TypeVar

from expressions import COLOURS, INDICES, Env, Expr, Fault, replaced, slot, value

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
Json = dict[str, Any]
State = tuple[Any, ...]  # one value for each of Spec.names
Action = tuple[Expr, ...]  # ("assign", target, e), ("any", target), ("any", target, low, high), ("if", c, then, else)
Outcome = tuple[Env, frozenset[str]] | None  # the values after an action and the names it assigned; None for a fault

# An integer argument is `n: 0..1`. A real one is `p: real in 0..1`, which is only ever compared with 0, 1/2 and 1, so
# that these five values stand for all.
ARGUMENT_VALUES: dict[str, list[Any]] = {"n": [0, 1], "p": [Fraction(k, 4) for k in range(5)]}
FAMILY_VARIABLE = "v"  # the `v: 0..1 = 0` that each member of a family has


def representative(p: Fraction) -> Fraction:
    return p if (2 * p).denominator == 1 or not 0 < p < 1 else Fraction(1 if p < Fraction(1, 2) else 3, 4)


@dataclass
class Transition:
    source: str  # a state or "*"
    event: str | None  # an event, "else", or None for a silent step
    guard: Expr | None  # ("else",) for `[else]`
    target: str | None
    output: str | None
    action: Action


@dataclass
class Machine:
    name: str
    states: list[str]
    initial: list[str]
    terminal: list[str]
    accepting: list[str]
    events: list[str]
    listens: list[str] = field(default_factory=list)
    transitions: list[Transition] = field(default_factory=list)
    is_family: bool = False  # over `i`

    def members(self) -> list[Machine]:
        return [self.member(i) for i in INDICES] if self.is_family else [self]

    def member(self, i: int) -> Machine:
        name = f"{self.name}[{i}]"
        own: dict[Expr, Expr] = {("var", "i"): ("const", i), ("var", FAMILY_VARIABLE): ("var", f"{name}.v")}
        transitions = [
            replace(t, event=f"{name}.{t.event}" if t.event in self.events else t.event,
                    guard=replaced(t.guard, own), action=replaced(t.action, own))
            for t in self.transitions
        ]
        return replace(self, name=name, events=[f"{name}.{e}" for e in self.events], transitions=transitions)


@dataclass
class Variable:
    low: int
    high: int
    start: Any  # None for any value
    is_real: bool = False
    is_array: bool = False
    is_enum: bool = False
    is_unbounded: bool = False  # an `int`, which may leave low..high

    def values(self) -> range:
        return range(self.low, self.high + 1)


@dataclass(frozen=True)
class Step:
    event: str | None
    arguments: tuple[tuple[str, Any], ...]
    outputs: frozenset[str]
    movers: tuple[str, ...]
    after: State | None  # None for a fault
    taken: dict[str, Transition] = field(compare=False)  # by machine
    offered: dict[str, list[Transition | None]] = field(compare=False)


class Behaviour(ABC):
    """What the judge needs of a spec."""
    known_steps: dict[State, list[Step]]

    @abstractmethod
    def initial(self) -> list[State]: ...

    @abstractmethod
    def every_step(self, state: State) -> Iterator[Step]: ...

    @abstractmethod
    def holds(self, atom: Expr, state: State) -> bool: ...

    @abstractmethod
    def happens(self, atom: Expr, state: State, step: Step) -> bool: ...

    @abstractmethod
    def fairness_items(self) -> Iterator[tuple[Callable[[Any], bool], bool]]:
        """For each, whether a step is its own, and whether it is strong."""

    @abstractmethod
    def state_shown(self, shown: Json) -> State: ...

    @abstractmethod
    def is_shown_as(self, step: Step, shown: Json, number: int) -> bool:
        """Whether its event and arguments, and any messages, are those of that step of a trace."""

    def keeps_chances(self, states: list[State], steps: list[Step]) -> bool:
        """Whether a loop is fair in what its channels lose and repeat."""
        return True

    def hidden_state(self, states: list[State], steps: list[Step]) -> Any:
        """What a checker remembers of a prefix in order to judge that."""
        return None

    @property
    def has_reals(self) -> bool:
        return False

    @property
    def has_ints(self) -> bool:
        return False

    def steps(self, state: State) -> list[Step]:
        if state not in self.known_steps:
            self.known_steps[state] = list(dict.fromkeys(self.every_step(state)))
        return self.known_steps[state]

    def reachable(self, starts: list[State]) -> Iterator[tuple[State, int]]:
        """Each state with its distance from the starts, the nearer first."""
        depth = dict.fromkeys(starts, 0)
        queue = list(depth)
        for state in queue:
            yield state, depth[state]
            for step in self.steps(state):
                if step.after and step.after not in depth:
                    depth[step.after] = depth[state] + 1
                    queue.append(step.after)

    @cached_property
    def depths(self) -> dict[State, int]:
        return dict(self.reachable(self.initial()))

    def nearest_fault(self, bound: int | None) -> int | None:
        """The fewest steps of a trace whose last step faults, if that is within the bound."""
        lengths = (depth + 1 for state, depth in self.depths.items() if any(not s.after for s in self.steps(state)))
        return min((n for n in lengths if bound is None or n <= bound), default=None)

    @cached_property
    def memory(self) -> dict[Any, Any]:
        """What `remembered` functions have worked out about it."""
        return {}


def remembered(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
    """For a function whose first argument is a Behaviour, with which the answers are kept."""
    def recall(spec: Any, *arguments: Any) -> Any:
        key = (function, arguments)
        if (answer := spec.memory.get(key, key)) is key:
            answer = spec.memory[key] = function(spec, *arguments)
        return answer

    return recall  # type: ignore[return-value]


@dataclass(eq=False)
class Spec(Behaviour):
    declared: list[Machine]
    shared: list[str]
    parameters: dict[str, str]  # by event as it is declared: "n" or "p"
    variables: dict[str, Variable]
    fair: list[str]
    strong_fair: list[str]
    known_steps: dict[State, list[Step]] = field(default_factory=dict)

    @cached_property
    def machines(self) -> list[Machine]:
        return [member for m in self.declared for member in m.members()]

    @cached_property
    def slots(self) -> dict[str, Variable]:
        slots = {f"{m.name}.{FAMILY_VARIABLE}": Variable(0, 1, 0) for m in self.machines if m.is_family}
        for name, variable in self.variables.items():
            slots |= {f"{name}[{i}]": variable for i in INDICES} if variable.is_array else {name: variable}
        return slots

    @cached_property
    def names(self) -> list[str]:
        return [m.name for m in self.machines] + list(self.slots)

    @property
    def has_reals(self) -> bool:
        return "p" in self.parameters.values() or any(v.is_real for v in self.variables.values())

    @property
    def has_ints(self) -> bool:
        return any(v.is_unbounded for v in self.variables.values())

    def env(self, state: State) -> Env:
        return dict(zip(self.names, state))

    def parameter(self, event: str | None) -> str | None:
        return self.parameters.get((event or "").rpartition(".")[2])

    def initial(self) -> list[State]:
        values = [v.values() if v.start is None else [v.start] for v in self.slots.values()]
        return list(itertools.product(*[m.initial for m in self.machines], *values))

    def choices(self, m: Machine, event: str | None, env: Env) -> list[Transition | None]:
        """The transitions of the winning tier. None is a guard that faults, which leaves no other choice."""
        here = env[m.name]
        if here in m.terminal:
            return []
        for source, on in [(here, event), ("*", event)] + ([(here, "else"), ("*", "else")] if event else []):
            tier = [t for t in m.transitions if (t.source, t.event) == (source, on)]
            ready: list[Transition | None] = []
            for t in tier:
                try:
                    ready += [t] if t.guard is None or (t.guard != ("else",) and value(t.guard, env)) else []
                except Fault:
                    return [None]
            if ready := ready or [t for t in tier if t.guard == ("else",)]:
                return ready
        return []

    def act(self, action: Action, env: Env, written: frozenset[str] = frozenset()) -> Iterator[Outcome]:
        if not action:
            yield env, written
            return
        kind, subject, *rest = action[0]
        try:
            if kind == "if":
                yield from self.act(rest[0 if value(subject, env) else 1] + action[1:], env, written)
                return
            name = slot(subject, env)
            variable, operands = self.slots[name], [value(e, env) for e in rest]
        except Fault:
            yield None
            return
        values = operands if kind == "assign" else range(operands[0], operands[1] + 1) if rest else variable.values()
        if not values:
            yield None
        for v in values:
            fits = variable.is_unbounded or variable.low <= v <= variable.high
            yield from self.act(action[1:], env | {name: v}, written | {name}) if fits else [None]

    def takes_part(self, m: Machine, event: str) -> bool:
        named = {t.event for t in m.transitions} | set(m.listens)
        return event in named or ("else" in named and len(self.machines) == 1)

    def outcomes(self, picks: dict[str, Transition], env: Env) -> Iterator[State | None]:
        for results in itertools.product(*[self.act(t.action, env) for t in picks.values()]):
            changes = [(name, result[0][name]) for result in results if result for name in result[1]]
            if None in results or len(changes) > len(dict(changes)):
                yield None
                continue
            after = env | dict(changes) | {machine: t.target for machine, t in picks.items() if t.target}
            yield tuple(after[name] for name in self.names)

    def steps_of(self, event: str | None, machines: list[Machine], state: State) -> Iterator[Step]:
        parameter = self.parameter(event)
        for argument in ARGUMENT_VALUES[parameter] if parameter else [None]:
            arguments = ((parameter, argument),) if parameter else ()
            env = self.env(state) | dict(arguments)
            ways = {m.name: w for m in machines if (w := self.choices(m, event, env)) or event not in m.listens}
            for picked in itertools.product(*ways.values()) if ways else []:
                picks = {name: t for name, t in zip(ways, picked) if t}
                outputs = frozenset(t.output for t in picks.values() if t.output)
                for after in self.outcomes(picks, env) if len(picks) == len(ways) else [None]:
                    yield Step(event, arguments, outputs, tuple(ways), after, picks, ways)

    def every_step(self, state: State) -> Iterator[Step]:
        """Those too that differ only in the transitions taken."""
        groups = [(e, [m]) for m in self.machines for e in [None, *m.events]]
        groups += [(e, [m for m in self.machines if self.takes_part(m, e)]) for e in self.shared]
        return (step for event, machines in groups for step in self.steps_of(event, machines, state))

    def holds(self, atom: Expr, state: State) -> bool:
        env = self.env(state)
        match atom:
            case ("enabled", event):
                return any(s.event == event for s in self.steps(state))
            case ("terminal",):
                return all(env[m.name] in m.terminal for m in self.machines)
            case ("deadlock",):
                return not self.steps(state) and any(env[m.name] not in m.terminal + m.accepting for m in self.machines)
        return bool(value(atom, env))

    def happens(self, atom: Expr, state: State, step: Step) -> bool:
        match atom:
            case ("event", event, *condition):
                return step.event == event and all(value(c, dict(step.arguments)) for c in condition)
            case ("output", output):
                return output in step.outputs
        after = {f"{name}'": v for name, v in self.env(step.after or ()).items()}
        return bool(value(atom[1], self.env(state) | after))

    def fairness_items(self) -> Iterator[tuple[Callable[[Any], bool], bool]]:
        def is_of(name: str) -> Callable[[Step], bool]:
            return lambda step: step.event == name or name in step.movers

        members = {m.name: [member.name for member in m.members()] for m in self.declared}
        for name in self.fair + self.strong_fair:
            yield from ((is_of(item), name in self.strong_fair) for item in members.get(name, [name]))

    def state_shown(self, shown: Json) -> State:
        flat = {f"{name}[{i}]": item for name, v in shown.items() if isinstance(v, list) for i, item in enumerate(v)}
        flat |= shown
        flat |= {name: COLOURS.index(flat[name]) for name, v in self.slots.items() if v.is_enum}
        return tuple(Fraction(flat[name]) if name in self.slots and self.slots[name].is_real else flat[name]
                     for name in self.names)

    def is_shown_as(self, step: Step, shown: Json, number: int) -> bool:
        said = shown["steps"][number]
        arguments = tuple((name, representative(Fraction(v))) for name, v in said["args"].items())
        return (step.event, step.arguments) == (said["event"], arguments)
