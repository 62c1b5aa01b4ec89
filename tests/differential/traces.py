"""What a formula means on a trace, and which traces are witnesses."""
from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from expressions import Expr, mentions, parts
from semantics import Behaviour, State, Step, remembered

PAST = ("previously", "once", "since", "initially")
FUTURE = ("always", "eventually", "next", "until")
STEP_ATOMS = ("event", "output", "primed")


@dataclass(frozen=True)
class Query:
    name: str
    kind: str
    formula: Expr
    bound: int | None


@cache
def plain(f: Expr) -> Expr:
    """The formula without `implies`, `iff` and `leadsto`."""
    match f:
        case ("implies", a, b):
            return ("or", ("not", plain(a)), plain(b))
        case ("leadsto", a, b):
            return plain(("always", ("implies", a, ("eventually", b))))
        case ("iff", a, b):
            return plain(("and", ("implies", a, b), ("implies", b, a)))
    return (f[0], *map(plain, f[1:])) if f[0] in ("not", "and", "or", "possibly", *PAST, *FUTURE) else f


@cache
def is_about_steps(f: Expr) -> bool:
    return f[0] in STEP_ATOMS or (f[0] in ("not", "and", "or") and all(map(is_about_steps, f[1:])))


@cache
def past_parts(f: Expr) -> list[Expr]:
    return [part for part in parts(f) if part[0] in PAST]


@remembered
def holds(spec: Behaviour, atom: Expr, state: State) -> bool:
    if atom[0] == "possibly":
        return any(Trace(spec, [ahead], []).finite(atom[1]) for ahead, _ in spec.reachable([state]))
    return spec.holds(atom, state)


@dataclass
class Trace:
    spec: Behaviour
    states: list[State]
    steps: list[Step]

    @property
    def ends(self) -> bool:
        return not self.spec.steps(self.states[-1])

    def so_far(self, f: Expr, i: int) -> bool:
        """The value of what does not look forward."""
        match f:
            case ("previously", a):
                return i > 0 and self.finite(a, i - 1)
            case ("initially", a):
                return self.finite(a, 0)
            case ("once", a):
                return any(self.finite(a, j) for j in range(i + 1))
            case ("since", a, b):
                return self.finite(b, i) or (i > 0 and self.finite(a, i) and self.so_far(f, i - 1))
        return holds(self.spec, f, self.states[i])

    def finite(self, f: Expr, i: int = 0) -> bool:
        last = len(self.steps)

        def positions(operand: Expr) -> range:
            return range(i, last if is_about_steps(operand) else last + 1)

        match f:
            case ("not", a):
                return not self.finite(a, i)
            case ("and" | "or", a, b):
                return (all if f[0] == "and" else any)(self.finite(x, i) for x in (a, b))
            case ("next", a):
                return i < last and self.finite(a, i + 1)
            case ("always" | "eventually", a):
                return (all if f[0] == "always" else any)(self.finite(a, j) for j in positions(a))
            case ("until", a, b):
                return any(self.finite(b, j) and all(self.finite(a, k) for k in range(i, j)) for j in positions(b))
        if f[0] in STEP_ATOMS:
            return i < last and self.spec.happens(f, self.states[i], self.steps[i])
        return self.so_far(f, i)

    def looped(self, f: Expr, loop: int, i: int = 0) -> bool:
        """The value on the infinite trace, provided that what looks back is the same in each round of the loop."""
        last = len(self.steps)
        future = [*range(i, last), *range(loop, last)]
        match f:
            case ("not", a):
                return not self.looped(a, loop, i)
            case ("and" | "or", a, b):
                return (all if f[0] == "and" else any)(self.looped(x, loop, i) for x in (a, b))
            case ("next", a):
                return self.looped(a, loop, future[1])
            case ("always" | "eventually", a):
                return (all if f[0] == "always" else any)(self.looped(a, loop, j) for j in future)
            case ("until", a, b):
                for j in future:
                    if self.looped(b, loop, j) or not self.looped(a, loop, j):
                        return self.looped(b, loop, j)
                return False
        return self.finite(f, i)

    def settles(self, f: Expr, want: bool, i: int = 0) -> bool:
        """Whether this prefix alone shows that f has the value `want`."""
        last = len(self.steps)
        rest = range(i, last + 1)
        match f:
            case ("not", a):
                return self.settles(a, not want, i)
            case ("and" | "or", a, b):
                return (all if (f[0] == "and") == want else any)(self.settles(x, want, i) for x in (a, b))
            case ("next", a):
                return i < last and self.settles(a, want, i + 1)
            case ("always" | "eventually", a):
                return (f[0] == "eventually") == want and any(self.settles(a, want, j) for j in rest)
            case ("until", a, b):
                goal, meanwhile, overlap = (b, a, 0) if want else (a, b, 1)
                return any(self.settles(goal, want, j) and
                           all(self.settles(meanwhile, want, k) for k in range(i, j + overlap)) for j in rest)
        return (i < last or f[0] not in STEP_ATOMS) and self.finite(f, i) == want

    def is_fair(self, loop: int) -> bool:
        def served(is_of: Callable[[Step], bool], is_strong: bool) -> bool:
            disabled = (not any(map(is_of, self.spec.steps(state))) for state in self.states[loop:])
            return any(map(is_of, self.steps[loop:])) or (all if is_strong else any)(disabled)

        return (all(served(*item) for item in self.spec.fairness_items()) and
                self.spec.keeps_chances(self.states[loop:], self.steps[loop:]))

    @cached_property
    def fair_loops(self) -> list[int]:
        return [i for i, state in enumerate(self.states[:-1]) if state == self.states[-1] and self.is_fair(i)]

    def refutes_by_looping(self, claim: Expr, loop: int) -> bool:
        rounds = len(past_parts(claim))  # after which the past is the same each time round
        unrolled = Trace(self.spec, self.states + self.states[loop + 1:] * rounds,
                         self.steps + self.steps[loop:] * rounds)
        return not unrolled.looped(claim, loop + rounds * (len(self.steps) - loop))

    def closes_on_the_past(self, claim: Expr, loop: int) -> bool:
        """Whether the loop closes on the claim's hidden variables, however a checker may define them."""
        if self.spec.hidden_state(self.states, self.steps[:loop]) != self.spec.hidden_state(self.states, self.steps):
            return False
        past = past_parts(claim)
        hidden = past + [("previously", part) for part in past]
        return not past or (loop > 0 and all(self.finite(f, loop) == self.finite(f, len(self.steps)) for f in hidden))

    def is_witness(self, query: Query, loops: list[int] | None = None) -> bool:
        """With no `loops`, it tries each loop that a checker is bound to find."""
        formula = plain(query.formula)
        if query.kind == "run":
            return (len(self.steps) == query.bound or self.ends) and self.finite(formula)
        claim = ("always", ("not", formula)) if query.kind == "reach" else formula
        if self.settles(claim, False) or (self.ends and not self.finite(claim)):
            return True
        if query.kind == "reach" and loops is None:  # Its prefix would have settled it.
            return False
        return any(self.refutes_by_looping(claim, i) and (loops is not None or self.closes_on_the_past(claim, i))
                   for i in self.fair_loops if loops is None or i in loops)


DEEPEST, MOST_TRACES = 8, 500  # how far brute force looks for a witness that has no bound and depends on the path


@remembered
def traces_of_length(spec: Behaviour, length: int) -> list[Trace]:
    if not length:
        return [Trace(spec, [state], []) for state in spec.initial()]
    return [Trace(spec, t.states + [s.after], t.steps + [s])
            for t in traces_of_length(spec, length - 1) for s in spec.steps(t.states[-1]) if s.after]


def traces(spec: Behaviour, bound: int) -> Iterator[Trace]:
    """Every trace of at most `bound` steps, the shorter first."""
    return (t for length in range(bound + 1) for t in traces_of_length(spec, length))


@remembered
def shortest_witness(spec: Behaviour, query: Query, bound: int | None) -> int | None:
    """Of those that `bound` allows. With no bound it may miss a long one."""
    if mentions(query.formula, "possibly") and not mentions(query.formula, *PAST):
        query = Query("", "reach", ("not", query.formula[1]), bound)
    if query.kind == "reach" and not mentions(query.formula, *PAST):
        lengths = []
        for state, depth in spec.depths.items():
            ways = [Trace(spec, [state, s.after], [s]) for s in spec.steps(state) if s.after]
            ways.append(Trace(spec, [state], []))
            lengths += [depth + len(t.steps) for t in ways if t.is_witness(query, [])]
        return min((n for n in lengths if bound is None or n <= bound), default=None)
    candidates = islice(traces(spec, DEEPEST), MOST_TRACES) if bound is None else traces(spec, bound)
    return next((len(t.steps) for t in candidates if t.is_witness(query)), None)
