"""Expressions and formulas as tuples whose first item is the operator, and the value of an expression."""
from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

Expr = tuple[Any, ...]
Env = dict[str, Any]  # by name: each machine's state, each variable and array element, arguments and bound indices

ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: Fraction(a) / b,
    "div": operator.floordiv, "%": operator.mod, "negate": operator.neg, "min": min, "max": max, "abs": abs,
}
COMPARISONS: dict[str, Callable[..., Any]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}
STRICT: dict[str, Callable[..., Any]] = {  # those that evaluate every operand
    **ARITHMETIC, **COMPARISONS, "not": operator.not_, "iff": operator.eq, "in": lambda x, a, b: a <= x <= b,
}
QUANTIFIERS: dict[str, Callable[..., Any]] = {"all": all, "some": any, "count": sum, "sum": sum}
COLOURS = ["red", "green", "blue"]  # the members of the one enum; ("colour", k) is the kth
INDICES = range(2)  # of every array, family and quantifier


class Fault(Exception):
    pass


def slot(e: Expr, env: Env) -> str:
    """The name of the variable or array element."""
    name = str(e[1]) if e[0] == "var" else f"{e[1]}[{value(e[2], env)}]"
    if name not in env:
        raise Fault
    return name


def value(e: Expr, env: Env) -> Any:
    match e:
        case ("const" | "colour", c):
            return c
        case ("var" | "element", *_):
            return env[slot(e, env)]
        case ("state", machine, state):
            return env[machine] == state
        case ("member", family, index, state):
            return env[f"{family}[{value(index, env)}]"] == state
        case ("and", a, b):
            return value(a, env) and value(b, env)
        case ("or", a, b):
            return value(a, env) or value(b, env)
        case ("implies", a, b):
            return not value(a, env) or value(b, env)
        case ("if", condition, a, b):
            return value(a if value(condition, env) else b, env)
    if e[0] in QUANTIFIERS:
        return QUANTIFIERS[e[0]](value(e[1], env | {"j": j}) for j in INDICES)
    try:
        return STRICT[e[0]](*(value(operand, env) for operand in e[1:]))
    except ZeroDivisionError:
        raise Fault from None


def parts(e: Expr) -> Iterator[Expr]:
    """The expression and everything within it."""
    yield e
    for operand in e[1:]:
        if isinstance(operand, tuple):
            yield from parts(operand)


def mentions(e: Expr, *operators: str) -> bool:
    return any(part[0] in operators for part in parts(e))


def replaced(e: Any, replacements: dict[Expr, Expr]) -> Any:
    if not isinstance(e, tuple):
        return e
    return replacements.get(e) or tuple(replaced(operand, replacements) for operand in e)
