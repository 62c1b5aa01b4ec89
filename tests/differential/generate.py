"""Seeded random specs and queries."""
from __future__ import annotations

import itertools
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from expressions import COLOURS, COMPARISONS, INDICES, Expr, mentions
from semantics import FAMILY_VARIABLE, Action, Behaviour, Machine, Spec, Transition, Variable
from traces import FUTURE, Query, shortest_witness

ARRAY, REAL, ENUM = "a", "r", "c"
HALF: Expr = ("const", Fraction(1, 2))
MOST_STATES, MOST_TRACES, LONGEST_BOUND, LARGEST = 150, 600, 4, 10**6  # what brute force can afford


@dataclass
class Scope:
    """Draws expressions over the names that one place of a spec can read."""
    rng: Random
    machines: list[Machine]
    variables: dict[str, Variable]
    extra: list[str]  # arguments, indices and a family's own variable
    may_fault: bool = False

    def integers(self) -> list[str]:
        plain = [name for name, v in self.variables.items() if not (v.is_array or v.is_real or v.is_enum)]
        return plain + [name for name in self.extra if name != "p"]

    def constant(self) -> Expr:
        return ("const", self.rng.randint(-1, 2))

    def name(self) -> Expr:
        names = self.integers()
        if ARRAY in self.variables and self.rng.random() < 0.35:
            return self.element()
        return ("var", self.rng.choice(names)) if names else self.constant()

    def varying(self) -> list[Expr]:
        """Names that are not constants, so that a fault in using one is never an input error."""
        return [("var", name) for name in self.integers() if name not in ("i", "j")]

    def element(self) -> Expr:
        names = [("var", name) for name in self.integers()]
        indices = [("const", i) for i in INDICES] + [("%", name, ("const", len(INDICES))) for name in names]
        return ("element", ARRAY, self.rng.choice(indices + (self.varying() * 2 if self.may_fault else [])))

    def number(self, depth: int = 1) -> Expr:
        if not depth or self.rng.random() < 0.35:
            return self.name() if self.rng.random() < 0.7 else self.constant()
        op = self.rng.choice(["+", "+", "-", "-", "*", "div", "%"] * 2 + ["negate", "min", "max", "abs", "if", "count"])
        left, right = (self.number(depth - 1) for _ in "lr")
        match op:
            case "div" | "%":
                divisors = self.varying() if self.may_fault else []
                return (op, left, self.rng.choice(divisors * 2 + [("const", c) for c in (2, 3, -2)]))
            case "negate" | "abs":
                return (op, left)
            case "if":
                return (op, self.condition(0), left, right)
            case "count" if "j" not in self.extra:
                inner = self.quantified()
                return self.rng.choice([("count", inner.condition(0)), ("sum", inner.number())])
            case "count":
                return left
        return (op, left, right)

    def real(self) -> Expr:
        r = ("var", REAL)
        return self.rng.choice([("-", ("const", 1), r), ("min", ("+", r, HALF), ("const", 1)), ("-", r, HALF), HALF,
                                ("const", Fraction(1, 3)), ("/", ("%", self.name(), ("const", 3)), ("const", 2))])

    def colour(self) -> Expr:
        member = ("colour", self.rng.randrange(len(COLOURS)))
        return ("if", self.condition(0), member, ("var", ENUM)) if self.rng.random() < 0.2 else member

    def quantified(self) -> Scope:
        return replace(self, extra=self.extra + ["j"], may_fault=False)

    def state(self) -> Expr:
        m = self.rng.choice(self.machines)
        if not m.is_family:
            return ("state", m.name, self.rng.choice(m.states))
        bound = [("var", name) for name in self.extra if name in ("i", "j")]
        indices = [("const", i) for i in INDICES] + bound * 2 + [("-", ("const", 1), name) for name in bound]
        return ("member", m.name, self.rng.choice(indices), self.rng.choice(m.states))

    def comparison(self, left: Expr, right: Expr) -> Expr:
        return (self.rng.choice(list(COMPARISONS)), left, right)

    def condition(self, depth: int = 1) -> Expr:
        rng = self.rng
        if "p" in self.extra and rng.random() < 0.5:
            return self.comparison(("var", "p"), rng.choice([HALF, HALF, ("const", 0), ("const", 1)]))
        if depth and rng.random() < 0.25:
            options: list[Expr] = [(op, self.condition(depth - 1), self.condition(depth - 1))
                                   for op in ("and", "or", "implies")]
            options.append(("not", self.condition(depth - 1)))
            if "j" not in self.extra:
                options.append((rng.choice(["all", "some"]), self.quantified().condition(0)))
            for name in self.varying()[:1]:  # It would fault if `and` did not stop early.
                options.append(("and", ("!=", name, ("const", 0)), self.comparison(("div", ("const", 2), name), name)))
            return rng.choice(options)
        if REAL in self.variables and rng.random() < 0.3:
            return self.comparison(("var", REAL), self.real())
        if ENUM in self.variables and rng.random() < 0.3:
            return self.comparison(("var", ENUM), self.colour())
        if (self.integers() or ARRAY in self.variables) and rng.random() < 0.5:
            if rng.random() < 0.1:
                return ("in", self.number(), ("const", rng.randint(-1, 0)), ("const", rng.randint(0, 1)))
            return self.comparison(self.name(), self.number(rng.choice([1, 1, 2]) if depth else 0))
        return self.state()

    def action(self, depth: int = 1) -> Action:
        rng = self.rng
        names = list(self.variables) + [name for name in self.extra if name == FAMILY_VARIABLE]
        statements: list[Expr] = []
        for name in rng.choices(names, k=rng.choice([0, 1, 1, 2])) if names else []:
            target = self.element() if name == ARRAY else ("var", name)
            raw = self.number(rng.choice([1, 1, 2]))
            small = ("%", raw, ("const", 2))
            if depth and rng.random() < 0.15:
                statements.append(("if", self.condition(0), self.action(0), self.action(0)))
            elif name == REAL:
                statements.append(("assign", target, self.real()))
            elif name == ENUM:
                statements.append(("any", target) if rng.random() < 0.2 else ("assign", target, self.colour()))
            elif name in self.variables and self.variables[name].is_unbounded:
                counted = ("min", ("+", target, ("const", 1)), ("const", 3))
                statements.append(rng.choice([("assign", target, value) for value in (raw, raw, small, counted)] +
                                             [("any", target, ("const", -1), small)]))
            else:
                high = rng.choice([small] + (self.varying() if self.may_fault else []))
                statements.append(rng.choice([("assign", target, small)] * 6 + [
                    ("assign", target, raw), ("any", target), ("any", target, ("const", 0), high)]))
        return tuple(statements)


def random_variables(rng: Random) -> dict[str, Variable]:
    variables = {}
    for name in "xy"[: rng.randint(0, 2)]:
        low, high = rng.randint(-1, 0), rng.randint(1, 2)
        start = None if rng.random() < 0.15 else rng.randint(low, high)
        variables[name] = Variable(low, high, start, is_unbounded=start is not None and rng.random() < 0.2)
    if rng.random() < 0.25:
        variables[ENUM] = Variable(0, len(COLOURS) - 1, rng.choice([0, 1, 2, None]), is_enum=True)
    if rng.random() < 0.3:
        variables[ARRAY] = Variable(0, 1, rng.choice([0, 0, 1, None]), is_array=True)
    if rng.random() < 0.15:
        variables[REAL] = Variable(0, 1, rng.choice([0, 1, Fraction(1, 2)]), is_real=True)
    return variables


def random_spec(rng: Random) -> Spec:
    variables, machines = random_variables(rng), []
    for letter in "abc"[: rng.choice([1, 1, 2, 2, 3])]:
        states = [f"{letter}{i}" for i in range(rng.randint(2, 4))]
        machines.append(Machine(
            f"M{letter}", states, initial=states[: rng.choice([1, 1, 1, 2])],
            terminal=states[-1:] if rng.random() < 0.4 else [],
            accepting=rng.sample(states, 1) if rng.random() < 0.2 else [],
            events=[f"{letter.upper()}{i}" for i in range(rng.randint(0, 1))],
            is_family=letter == "a" and rng.random() < 0.3))
    shared = [f"S{i}" for i in range(rng.randint(1, 2))]
    events = shared + [e for m in machines for e in m.events]
    parameters = {e: rng.choice("nnnp") for e in events if rng.random() < 0.25}
    for m in machines:
        sources = [s for s in m.states if s not in m.terminal]
        m.listens = [e for e in shared if rng.random() < 0.25]
        for i in range(len(sources) + rng.randint(1, 3)):
            event = rng.choice([*(shared + m.events) * 5, "else", None])
            extra = list(parameters.get(event or "", "")) + (["i", FAMILY_VARIABLE] if m.is_family else [])
            scope = Scope(rng, machines, variables, extra, may_fault=rng.random() < 0.15)
            guard = rng.choice([None] * 4 + [("else",), scope.condition(), ("not", scope.condition())])
            if scope.may_fault or "p" in extra:
                guard = rng.choice([guard, scope.condition()])
            target = rng.choice([*m.states, *m.states, None] if event else [*m.states])
            source = sources[i] if i < len(sources) else rng.choice(sources + ["*"])
            output = rng.choice([None, None, "YES", "NO"])
            m.transitions.append(Transition(source, event, guard, target, output, scope.action()))
    strength = {name: rng.randrange(4) for name in shared + [m.name for m in machines]}
    weak, strong = ([name for name in strength if strength[name] == k] for k in (0, 1))
    return Spec(machines, shared, parameters, variables, weak, strong)


class Formulas:
    def __init__(self, rng: Random, spec: Spec) -> None:
        self.rng, self.spec = rng, spec
        self.has_reals = spec.has_reals
        self.scope = Scope(rng, spec.declared, spec.variables, [])
        self.events = spec.shared + [e for m in spec.machines for e in m.events]

    def state_atom(self) -> Expr:
        special: list[Expr] = [("enabled", self.rng.choice(self.events)), ("terminal",), ("deadlock",)]
        return self.rng.choice(special) if self.rng.random() < 0.3 else self.scope.condition()

    def step_atom(self) -> Expr:
        event = self.rng.choice(self.events)
        options: list[Expr] = [("event", event), ("event", event), ("event", event), ("output", "YES")]
        if parameter := self.spec.parameter(event):
            bar = HALF if parameter == "p" else ("const", 1)
            options += [("event", event, self.scope.comparison(("var", parameter), bar))] * 2
        for name in self.scope.integers():
            options.append(("primed", self.scope.comparison(("var", f"{name}'"), self.scope.number())))
        if ENUM in self.spec.variables:
            options.append(("primed", self.scope.comparison(("var", f"{ENUM}'"), ("var", ENUM))))
        return self.rng.choice(options)

    def past(self, depth: int) -> Expr:
        op = self.rng.choice(["previously", "previously", "once", "since", "initially"])
        a, b = (self.past(depth - 1) if depth and self.rng.random() < 0.3 else self.state_atom() for _ in "ab")
        if op == "previously" and self.rng.random() < 0.4:
            return (op, self.step_atom())
        return (op, a, b) if op == "since" else (op, a)

    def formula(self, depth: int, temporal: bool) -> Expr:
        if not depth or self.rng.random() < 0.15:
            draw = self.rng.random()
            return self.past(1) if draw < 0.1 else self.step_atom() if draw < 0.4 else self.state_atom()
        operators = ["not", "not", "and", "and", "or", "implies", "iff"]
        op = self.rng.choice(operators + ([*FUTURE, "always", "eventually"] * 2 if temporal else []))
        arity = 1 if op in ("not", "always", "eventually", "next") else 2
        return (op, *[self.formula(depth - 1, temporal) for _ in range(arity)])

    def pattern(self) -> Expr:
        """The shapes that people write, where loops and fairness decide the answer."""
        p, q = (self.formula(self.rng.randint(0, 1), False) for _ in "pq")
        here, there = self.state_atom(), self.state_atom()
        shapes: list[Expr] = [
            ("eventually", p), ("always", ("eventually", p)), ("eventually", ("always", p)), ("until", p, q),
            ("always", ("implies", p, ("eventually", q))), ("always", ("implies", p, ("next", q))),
            ("always", ("implies", p, self.past(1))),
            ("always", ("possibly", there)), ("always", ("implies", here, ("possibly", there))),
        ]
        return self.rng.choice(shapes)

    def query(self, number: int) -> Query:
        kind = ("run", "reach", "check", "check")[number % 4]
        is_unbounded = kind != "run" and not self.has_reals and self.rng.random() < 0.3
        body = self.pattern() if number % 4 == 3 else self.formula(2 if kind == "reach" else 3, kind != "reach")
        if kind == "check" and not mentions(body, *FUTURE, "leadsto"):
            body = ("initially", body) if not mentions(body, "event", "output", "primed") else ("always", body)
        return Query(f"Q{number}", kind, body, None if is_unbounded else self.rng.randint(0, LONGEST_BOUND))


def is_affordable(spec: Behaviour, may_fault: bool = True) -> bool:
    """So an `int` is kept only where it happens to take few values, which the checker cannot tell from its type."""
    ends = Counter(spec.initial())
    count = ends.total()
    for _ in range(LONGEST_BOUND):
        shorter, ends = ends, Counter()
        for state, ways in shorter.items():
            for step in spec.steps(state):
                if step.after:
                    ends[step.after] += ways
                    count += ways
                if count > MOST_TRACES or not (step.after or may_fault):
                    return False
    for count, (state, _) in enumerate(spec.reachable(spec.initial())):
        if count == MOST_STATES or any(isinstance(v, int) and abs(v) > LARGEST for v in state):
            return False
    return may_fault or not spec.nearest_fault(None)


def is_deep(spec: Behaviour, depth: int, faults: bool) -> bool:
    return (is_affordable(spec, faults) and max(spec.depths.values()) >= depth and
            bool(spec.nearest_fault(None)) == faults)


def deep_spec(rng: Random, seed: int) -> Spec:
    return next(spec for spec in map(random_spec, itertools.repeat(rng)) if is_deep(spec, seed % 5, seed % 4 == 0))


def best_queries(spec: Behaviour, queries: list[Query], most: int = 12) -> list[Query]:
    """Most random queries are trivial, so this keeps the deeper ones."""
    lengths = [(shortest_witness(spec, q, q.bound), q) for q in queries]
    deepest = [q for _, q in sorted(((n, q) for n, q in lengths if n is not None), key=lambda pair: -pair[0])]
    return deepest[:most // 2] + deepest[most // 2:][-1:] + [q for n, q in lengths if n is None][:most // 2 - 1]


def case(seed: int) -> tuple[Spec, list[Query]]:
    rng = Random(seed)
    spec = deep_spec(rng, seed)
    return spec, best_queries(spec, list(map(Formulas(rng, spec).query, range(32))))
