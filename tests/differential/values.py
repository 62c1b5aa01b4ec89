"""The language's types, with values in plain Python: sets are frozensets, and lists, arrays and records tuples."""
from __future__ import annotations

import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from expressions import COLOURS, Fault


@dataclass(frozen=True)
class Type:
    kind: str  # bool, range, enum, symmetric, optional, set, list, array or record
    name: str = ""  # if it is declared
    size: int = 0  # of a scalar type, whose values count from 0; the most that a list holds
    element: Any = None
    index: Any = None
    fields: tuple[tuple[str, Type], ...] = ()

    def __str__(self) -> str:
        inner = f"({self.element})" if self.element and not self.element.name else self.element
        return self.name or {"range": f"0..{self.size - 1}", "optional": f"{inner}?", "set": f"set of {inner}",
                             "list": f"list {self.size} of {inner}", "array": f"{inner}[{self.index}]"}[self.kind]

    @cached_property
    def parts(self) -> list[Type]:
        """Of an array or a record."""
        return [self.element] * self.index.size if self.index else [kind for _, kind in self.fields]

    @cached_property
    def count(self) -> int:
        match self.kind:
            case "optional":
                return int(self.element.count + 1)
            case "set":
                return int(2 ** self.element.count)
            case "list":
                return sum(self.element.count ** n for n in range(self.size + 1))
        total = self.size or 1
        for part in self.parts:
            total *= part.count
        return total

    @cached_property
    def values(self) -> list[Any]:
        match self.kind:
            case "bool":
                return [False, True]
            case "optional":
                return [None, *self.element.values]
            case "set":
                every = self.element.values
                return [frozenset(s) for n in range(len(every) + 1) for s in itertools.combinations(every, n)]
            case "list":
                return [v for n in range(self.size + 1) for v in itertools.product(self.element.values, repeat=n)]
            case "array" | "record":
                return list(itertools.product(*[part.values for part in self.parts]))
        return list(range(self.size))

    def stored(self, value: Any) -> Any:
        if value not in self.values:
            raise Fault
        return value

    def within(self) -> list[Type]:
        """It, and the types that it is made of."""
        inner = [self.element, self.index, *(kind for _, kind in self.fields)]
        return [self, *(part for kind in inner if kind for part in kind.within())]

    def show(self, value: Any) -> str:
        match self.kind:
            case "bool":
                return str(value).lower()
            case "enum":
                return str(COLOURS[value])
            case "optional":
                return "none" if value is None else str(self.element.show(value))
            case "set":
                return "{" + ", ".join(sorted(map(self.element.show, value))) + "}"
            case "list":
                return "[" + ", ".join(map(self.element.show, value)) + "]"
            case "array" | "record":
                items = ", ".join(part.show(item) for part, item in zip(self.parts, value))
                return f"[{items}]" if self.index else f"{self.name}({items})" if items else self.name
        return str(value)

    @cached_property
    def by_text(self) -> dict[str, Any]:
        return {self.show(value): value for value in self.values}

    def read(self, shown: Any) -> Any:
        """The value that stands so in JSON."""
        return self.by_text[text_of(shown)]


def text_of(shown: Any) -> str:
    """As `Type.show` gives it, with the members of each set in the order of their text."""
    if isinstance(shown, list):
        return "[" + ", ".join(map(text_of, shown)) + "]"
    open_brackets: list[list[str]] = [[""]]
    for token in re.findall(r", |.", str(shown).lower() if isinstance(shown, bool) else str(shown)):
        if token in "([{":
            open_brackets[-1][-1] += token
            open_brackets.append([""])
        elif token in ")]}":
            items = open_brackets.pop()
            open_brackets[-1][-1] += ", ".join(sorted(items) if token == "}" else items) + token
        elif token == ", ":
            open_brackets[-1].append("")
        else:
            open_brackets[-1][-1] += token
    return open_brackets[0][0]


def present(value: Any) -> Any:
    """What an optional holds."""
    if value is None:
        raise Fault
    return value


def item_at(items: tuple[Any, ...], index: int) -> Any:
    if index not in range(len(items)):
        raise Fault
    return items[index]


BOOL, BIT, SMALL = Type("bool", "bool", 2), Type("range", size=2), Type("range", "Small", 3)
COLOUR = Type("enum", "Colour", len(COLOURS))
