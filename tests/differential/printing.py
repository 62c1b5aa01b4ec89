"""A spec as .fsm text, with no more parentheses than the language needs, so that precedence is tested too."""
from __future__ import annotations

from expressions import COLOURS, COMPARISONS, INDICES, QUANTIFIERS, Expr
from semantics import FAMILY_VARIABLE, Action, Machine, Spec, Transition
from traces import Query

LEVELS = [  # from loosest to tightest
    ["if", *QUANTIFIERS], ["leadsto"], ["iff"], ["implies"], ["or"], ["and"], ["until", "since"],
    ["not", "always", "eventually", "next", "previously", "once", "possibly", "initially"],
    [*COMPARISONS, "in"], ["+", "-"], ["*", "/", "div", "%"], ["negate"],
]
LEVEL = {op: level for level, operators in enumerate(LEVELS) for op in operators}
RESERVED_PREFIXES = ("not", "always", "eventually")  # the others may be names too
RANGE = f"{INDICES[0]}..{INDICES[-1]}"
PARAMETERS = {"n": "n: 0..1", "p": "p: real in 0..1"}


def written(e: Expr) -> Expr:
    """With a negative or fractional constant as the operation that spells it."""
    match e:
        case ("primed", comparison):
            return tuple(comparison)
        case ("const", c) if c < 0:
            return ("negate", ("const", -c))
        case ("const", c) if c.denominator > 2:
            return ("/", ("const", c.numerator), ("const", c.denominator))
    return e


def is_plain_pair(e: Expr) -> bool:
    """Whether it is `always a and always b`, or the same with `eventually`, which need no parentheses."""
    op, a, b = e
    return bool(op == "and" and a[0] == b[0] and a[0] in ("always", "eventually") and a[1][0] not in LEVEL)


def show(e: Expr, least: int = 0, followed: bool = False) -> str:
    """`least` is the loosest level that may stand bare here; `followed` says that a binary connective comes next."""
    e = written(e)
    op = e[0]
    level = LEVEL.get(op, len(LEVELS))
    if level < least or (followed and op in ("always", "eventually")):
        return f"({show(e)})"
    match e:
        case ("const", c):
            return str(c if c.denominator == 1 else float(c))
        case ("colour", k):
            return f"Colour.{COLOURS[k]}" if k == 1 else str(COLOURS[k])
        case ("call", name, *arguments):
            return f"{name}({', '.join(map(show, arguments))})" if arguments else str(name)
        case (word,) | ("var" | "event" | "output", word):
            return str(word)
        case ("event", event, condition):
            return f"{event}({show(condition)})"
        case ("enabled", event):
            return f"enabled {event}"
        case ("element", array, index):
            return f"{array}[{show(index)}]"
        case ("state", machine, state):
            return f"{machine}.{state}"
        case ("member", family, index, state):
            return f"{family}[{show(index)}].{state}"
        case ("min" | "max" | "abs", *operands):
            return f"{op}({', '.join(map(show, operands))})"
        case ("if", condition, a, b):
            return f"if {show(condition, 1)} then {show(a, 1)} else {show(b)}"
        case ("in", x, low, high):
            return f"{show(x, level + 1)} in {show(low, level + 1)}..{show(high, level + 1)}"
        case ("negate", a):
            return f"-{show(a, level + 1)}"
        case ("next" | "previously", a) if LEVEL.get(written(a)[0]) == LEVEL["=="]:
            return f"{op} ({show(a)})"
        case (_, a) if op in QUANTIFIERS:
            return f"{op} j in {RANGE}: {show(a)}"
        case (_, a):
            operand = show(a, level, followed)
            reads_as_subtraction = operand.startswith("-") and op not in RESERVED_PREFIXES
            return f"{op} ({operand})" if reads_as_subtraction else f"{op} {operand}"
    groups_right = op in ("implies", "until", "since")
    groups_left = not groups_right and op not in COMPARISONS and op not in ("iff", "leadsto")
    left = show(e[1], level + (not groups_left), followed=followed or not is_plain_pair(e))
    return f"{left} {op} {show(e[2], level + (not groups_right), followed)}"


def block(action: Action) -> str:
    def statement(s: Expr) -> str:
        match s:
            case ("if", condition, then, otherwise):
                return f"if {show(condition)} {block(then)}" + (f" else {block(otherwise)}" if otherwise else "")
            case ("any", target, low, high):
                return f"{show(target)} := any in {show(low)}..{show(high, LEVEL['+'])}"
        return f"{show(s[1])} := {'any' if s[0] == 'any' else show(s[2])}"

    return f"{{ {'; '.join(map(statement, action))} }}"


def transition(t: Transition) -> str:
    parts = [(" + {}", t.event), (" [{}]", t.guard and show(t.guard)), (" -> {}", t.target), (" / {}", t.output),
             (" {}", t.action and block(t.action))]
    return t.source + "".join(form.format(part) for form, part in parts if part)


def listed(word: str, names: list[str]) -> list[str]:
    return [f"{word} {', '.join(names)}"] if names else []


def events(spec: Spec, names: list[str]) -> list[str]:
    return listed("events", [f"{e}({PARAMETERS[spec.parameters[e]]})" if e in spec.parameters else e for e in names])


def machine(spec: Spec, m: Machine) -> list[str]:
    body = [line for word in ("states", "initial", "terminal", "accepting", "listens")
            for line in listed(word, getattr(m, word))]
    body += events(spec, m.events) + ([f"var {FAMILY_VARIABLE}: 0..1 = 0"] if m.is_family else [])
    body += map(transition, m.transitions)
    return [f"machine {m.name}{f'[i in {RANGE}]' if m.is_family else ''} {{", *[f"  {line}" for line in body], "}"]


def query_line(q: Query) -> str:
    return f"{q.kind} {q.name} {{ {show(q.formula)} }}" + ("" if q.bound is None else f" for {q.bound}")


def text(spec: Spec, queries: list[Query]) -> str:
    lines = events(spec, spec.shared) + ["outputs YES, NO"]
    lines += listed("fair", spec.fair) + listed("strong fair", spec.strong_fair)
    for name, v in spec.variables.items():
        values = f"{v.low}..{v.high}"
        kind = f"({values})[{len(INDICES)}]" if v.is_array else f"real in {values}" if v.is_real else values
        kind = "Colour" if v.is_enum else "int" if v.is_unbounded else kind
        start = "" if v.start is None else f" = {show(('colour' if v.is_enum else 'const', v.start))}"
        lines.append(f"var {name}: {kind}{start}")
    if any(v.is_enum for v in spec.variables.values()):
        lines.append(f"enum Colour {{ {', '.join(COLOURS)} }}")
    lines += [line for m in spec.declared for line in machine(spec, m)]
    return "\n".join([*lines, *map(query_line, queries)]) + "\n"
