"""Says JavaScript values in the terms of a machine that `fsmcheck convert` has written, as docs/javascript.md does."""
from __future__ import annotations

import json
import re
from typing import Any

NAME = r'"[^"]*"|[\w.]+'
UNDEFINED = {"special": "undefined"}
RESERVED = {"null", "undefined", "NaN", "true", "false", "Infinity", "-Infinity", "number", "boolean", "other", "falsy"}


class NoSuchValue(Exception):
    """The variable's type lacks the value."""


def is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def special(value: Any) -> str | None:
    """Its name, if it is `undefined` or a number that is not finite."""
    return value.get("special") if isinstance(value, dict) else None


def is_truthy(value: Any) -> bool:
    return special(value) not in ("undefined", "NaN") if isinstance(value, (dict, list)) else bool(value)


def value_at(value: Any, path: str) -> Any:
    for key in path.split("."):
        if key in ("length", "nonempty"):
            value = len(value) if isinstance(value, list) else 0
        elif isinstance(value, list) and key.isdigit():
            value = value[int(key)] if int(key) < len(value) else UNDEFINED
        else:
            value = value.get(key, UNDEFINED) if isinstance(value, dict) else UNDEFINED
    return value


def member_for(value: Any, members: list[str]) -> str:
    if isinstance(value, str):
        own = [f"'{value}'" if value in RESERVED or not value else value]
    elif isinstance(value, bool):
        own = ["boolean", str(value).lower()]
    else:
        own = ["number" if is_number(value) else "null" if value is None else special(value) or ""]
    for member in own + ["falsy"] * (not is_truthy(value)) + ["other"]:
        if member in members:
            return member
    raise NoSuchValue(f"{value!r} is none of {members}")


def types_in(text: str) -> dict[str, str]:
    return {name.strip('"'): kind.strip('"') for name, kind in re.findall(rf"({NAME}): ({NAME})", text)}


class Model:
    def __init__(self, text: str) -> None:
        self.text = text
        self.enums = {name.strip('"'): [member.strip('"') for member in re.findall(NAME, members)]
                      for name, members in re.findall(rf"^enum ({NAME}) \{{([^}}]*)\}}", text, re.M)}
        self.variables = types_in("\n".join(re.findall(rf"^  var ((?:{NAME}): \S+)", text, re.M)))
        events = "".join(re.findall(r"^  events .*(?:\n {4,}.*)*", text, re.M))
        self.parameters = {name.strip('"'): types_in(inner)
                           for name, inner in re.findall(rf"({NAME})\((.*?)\)", events)}
        assigned = {name.strip('"') for name in re.findall(rf"({NAME}) := unknown", text)}
        self.guessed = [name for name, kind in self.variables.items() if name in assigned and kind != "bool"]

    def values(self, types: dict[str, str], holder: Any, prefix: str) -> dict[str, Any]:
        """What these variables or parameters are for that context or event. A number that is not there is left out."""
        values: dict[str, Any] = {}
        for name, kind in types.items():
            value = value_at(holder, name.removeprefix(prefix).removesuffix(".type"))
            if kind in self.enums:
                values[name] = member_for(value, self.enums[kind])
            elif kind == "bool":
                values[name] = is_truthy(value)
            elif is_number(value) and (kind == "real" or value == int(value)):
                values[name] = value
            elif f"{name}.type" not in types or is_number(value):
                raise NoSuchValue(f"{name} is {kind}, and cannot be {value!r}")
        return values

    def free_enums(self) -> None:
        """From now on only numbers get hints, which leaves more runs and takes longer to follow."""
        self.guessed = [name for name in self.guessed if self.variables[name] not in self.enums]

    def value_in(self, state: dict[str, Any], name: str) -> Any:
        """Any value will do for a variable that the state leaves out."""
        return state.get(name, self.enums.get(self.variables[name], [0])[0])

    def guided(self, start: dict[str, Any]) -> str:
        """The machine with fewer runs, which are quick to follow: in place of any value at all, code that is not
        translated gives the one that the event HINT last named for that variable."""
        hints = {name: f'"hint {name}"' for name in self.guessed}

        def assign_hint(found: re.Match[str]) -> str:
            name = found[1].strip('"')
            return f"{found[1]} := {hints[name]}" if name in hints else found[0]
        text = re.sub(rf'({NAME}) := unknown "[^"]*"', assign_hint, self.text)

        def give_start(found: re.Match[str]) -> str:
            name = found[2].strip('"')
            is_given = name in hints or self.variables[name] in ("int", "real")
            return found[1] + json.dumps(self.value_in(start, name)) if is_given else found[0]
        text = re.sub(rf'(var ({NAME}): \S+ = )unknown "[^"]*"', give_start, text)
        if not hints:
            return text
        lines = [f"var {hint}: {self.variables[name]} = {json.dumps(self.value_in(start, name))}"
                 for name, hint in hints.items()]
        lines.append("events HINT(" + ", ".join(f'"for {name}": {self.variables[name]}' for name in hints) + ")")
        lines.append("* + HINT { " + "; ".join(f'{hint} := "for {name}"' for name, hint in hints.items()) + " }")
        return text.rstrip().removesuffix("}") + "\n".join(lines) + "\n}\n"

    def hinted(self, trace: dict[str, list[Any]]) -> dict[str, list[Any]]:
        """The trace for the guided machine."""
        if not self.guessed:
            return trace
        states, steps = trace["states"][:1], []
        for before, step, after in zip(trace["states"], trace["steps"], trace["states"][1:]):
            hints = {f"for {name}": self.value_in(after, name) for name in self.guessed}
            steps += [{"event": "HINT", "args": hints}, step]
            states += [before, after]
        return {"states": states, "steps": steps}
