"""Moves parts of a spec into `def`s. That changes no meaning, so the spec as it was drawn still judges the answers."""
from __future__ import annotations

from dataclasses import replace
from random import Random

from expressions import ARITHMETIC, QUANTIFIERS, Expr, mentions, parts
from printing import show, text
from semantics import FAMILY_VARIABLE, Action, Spec
from traces import Query

LOCAL_NAMES = ("i", "j", "n", "p", FAMILY_VARIABLE)  # which a `def` at the top cannot see


def free_names(e: Expr) -> set[str]:
    if e[0] == "var":
        return {e[1]} & set(LOCAL_NAMES)
    inner = {name for operand in e[1:] if isinstance(operand, tuple) for name in free_names(operand)}
    return inner - ({"j"} if e[0] in QUANTIFIERS else {"n", "p"} if e[0] == "event" else set())


class Definer:
    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.lines: list[str] = []

    def expression(self, e: Expr) -> Expr:
        if e[0] in ("else", "primed", "const"):
            return e
        if mentions(e, "possibly") or self.rng.random() < 0.85:
            return self.within(e)
        parameters = sorted(free_names(e))
        arguments: list[Expr] = [("var", name) for name in parameters]
        body = self.within(e)
        if e[0] in (*ARITHMETIC, "and", "or", "==", "<", "until") and self.rng.random() < 0.6:
            # The first operand becomes an argument, whose name hides a variable's where that is not needed.
            name = "k" if {("var", "x"), ("var", "x'")} & set(parts(body)) else "x"
            parameters.append(name)
            arguments.append(body[1])
            body = (body[0], ("var", name), *body[2:])
        name = f"d{len(self.lines)}"
        self.lines.append(f"def {show(('call', name, *[('var', p) for p in parameters]))} = {show(body)}\n")
        return ("call", name, *arguments)

    def within(self, e: Expr) -> Expr:
        return tuple(self.expression(operand) if isinstance(operand, tuple) else operand for operand in e)

    def action(self, action: Action) -> Action:
        return tuple(("if", self.expression(s[1]), self.action(s[2]), self.action(s[3])) if s[0] == "if" else
                     (s[0], s[1], *map(self.expression, s[2:])) for s in action)


def text_with_definitions(spec: Spec, queries: list[Query], rng: Random) -> str:
    definer = Definer(rng)
    machines = [replace(m, transitions=[
        replace(t, guard=t.guard and definer.expression(t.guard), action=definer.action(t.action))
        for t in m.transitions]) for m in spec.declared]
    asked = [replace(q, formula=definer.expression(q.formula)) for q in queries]
    return text(replace(spec, declared=machines), asked) + "".join(definer.lines)
