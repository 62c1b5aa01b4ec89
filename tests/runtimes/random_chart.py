"""A random XState machine as JavaScript, with events to send it."""
from __future__ import annotations

import random
from dataclasses import dataclass, field
from typing import Any

from random_code import CONTEXT, Code

# A transition on one of these raises only later ones, so that few runs go on for ever.
EVENTS = ["A", "B", "go.x", "go.y.z"]


@dataclass
class State:
    key: str
    kind: str
    parent: State | None
    children: list[State] = field(default_factory=list)

    def path(self) -> list[State]:
        return [*self.parent.path(), self] if self.parent else []

    def real_children(self) -> list[State]:
        return [child for child in self.children if child.kind != "history"]


class Chart:
    def __init__(self, seed: int, version: int) -> None:
        self.rng = random.Random(seed)
        self.version = version
        self.code = Code(self.rng, version)
        self.states: list[State] = []
        self.timeouts: dict[int, str] = {}  # Their names by their delays, of which no two are alike.
        self.is_timed = seed % 4 == 0
        # Sparse charts keep clear of what is refused for version 4, and dense ones find conflicts.
        self.density = self.rng.choice([0.3, 0.6, 1.0] if version == 5 else [0.25, 0.5])
        self.reads_payload = self.rng.random() < 0.4
        self.options: list[dict[str, Any]] = [{"text": name, "event": {"type": name}}
                                              for name in [*EVENTS, *EVENTS, "go", "go.new", "unheard"]]
        root = self.grow(None, self.rng.choice(["compound"] * 3 + ["parallel"]))
        self.code.states = [state.key for state in self.states if state.kind != "history"]
        config = self.config(root)
        named = ", ".join(f"{table}: {{ {', '.join(f'{name}: {code}' for name, code in codes.items())} }}"
                          for table, codes in self.code.named.items())
        names = "and, or, not, stateIn, enqueueActions" if version == 5 else "actions"
        self.source = (f"const {{ createMachine, assign, raise, {names} }} = require('xstate');\n"
                       "const LIMIT = 3, LOW = -3;\n"
                       "function clamp(x) { if (x > LIMIT) return LIMIT; return x < 0 ? 0 : x; }\n"
                       f"module.exports = createMachine({config}, {{ {named} }});\n")
        self.events = [self.rng.choice(self.options) for _ in range(25)]

    def happens(self, chance: float) -> bool:
        return self.rng.random() < chance * self.density

    def grow(self, parent: State | None, kind: str) -> State:
        state = State(f"s{len(self.states)}", kind, parent)
        self.states.append(state)
        if kind in ("compound", "parallel"):
            deep = len(state.path()) >= 2 or len(self.states) > 9
            for position in range(self.rng.randint(2, 3)):
                kinds = ["atomic"] * 4 + ([] if deep else ["compound", "compound", "parallel"])
                if kind == "parallel":
                    kinds = ["compound"] * (4 if len(state.path()) < 3 else 0) + kinds[3:]
                elif position > 0:
                    kinds += ["final"] * (2 if parent else 1)
                state.children.append(self.grow(state, self.rng.choice(kinds)))
            if parent and self.happens(0.5):
                state.children.append(self.grow(state, "history"))
        return state

    def target(self, source: State) -> str:
        pick = self.rng.choice
        siblings = source.parent.children if source.parent and source.parent.kind == "compound" else []
        parallels = [state for state in self.states if state.kind == "parallel"]
        chance = self.rng.random()
        if chance < 0.5 and siblings:
            return f"'{pick(siblings).key}'"
        if chance < 0.7 and source.children:
            child = pick(source.children)
            return f"'.{child.key}{'.' + pick(child.children).key if child.children and chance < 0.6 else ''}'"
        if chance > 0.95 and parallels:
            regions = pick(parallels).real_children()[:2]
            return "[" + ", ".join(f"'#{pick(each.real_children() or [each]).key}'" for each in regions) + "]"
        return f"'#{pick(self.states[1:]).key}'"

    def transition(self, source: State, raisable: list[str], eventless: bool = False) -> str:
        guard = "guard" if self.version == 5 else "cond"
        parts = [f"target: {self.target(source)}"] if self.rng.random() < 0.8 else []
        if eventless:
            spend = f"assign({{ fuel: {self.code.function('c.fuel - 1')} }})"
            parts += [f"{guard}: {self.code.function('c.fuel > 0 && ' + self.code.truth(0))}",
                      f"actions: [{spend}, {self.code.action(raisable)}]"]
        else:
            parts += [f"{guard}: {self.code.guard()}"] if self.rng.random() < 0.3 else []
            parts += [f"actions: {self.code.actions(raisable)}"] if self.rng.random() < 0.6 else []
        if self.rng.random() < 0.2:
            parts.append("reenter: true" if self.version == 5 else f"internal: {self.rng.choice(['true', 'false'])}")
        return "{ " + ", ".join(parts) + " }"

    def transitions(self, source: State, raisable: list[str]) -> str:
        return "[" + ", ".join(self.transition(source, raisable) for _ in range(self.rng.choice([1, 1, 2]))) + "]"

    def handlers(self, state: State) -> list[str]:
        rows = [f"'{name}': {self.transitions(state, EVENTS[position + 1:])}"
                for position, name in enumerate(EVENTS) if self.happens(0.45)]
        rows += [f"'{name}': {self.transitions(state, [])}"
                 for name in (["*", "go.*", "go.y.*"] if self.version == 5 else ["*"]) if self.happens(0.07)]
        if self.reads_payload and not state.parent:
            self.code.payload = True
            guard = f"{'guard' if self.version == 5 else 'cond'}: {self.code.function(self.code.truth(0))}"
            rows.append(f"SET: [{{ {guard}, actions: {self.code.assign()} }}, {self.transition(state, [])}]")
            self.code.payload = False
            self.options += [{"text": f"SET({by})", "event": {"type": "SET", "by": by}} for by in (0, 1, 2)]
        self.rng.shuffle(rows)
        return rows

    def timeout(self, state: State) -> str:
        delay = self.rng.choice([each for each in range(10, 110) if each not in self.timeouts])
        self.timeouts[delay] = f"after.{delay}.{state.key}"
        self.options.append({"text": self.timeouts[delay], "delay": delay})
        return f"{delay}: {self.transitions(state, EVENTS)}"

    def config(self, state: State) -> str:
        parts = [f"id: '{state.key}'", f"type: '{state.kind}'"]
        if state.kind == "history":
            assert state.parent
            parts.append(f"history: '{self.rng.choice(['shallow', 'deep'])}'")
            if self.happens(0.3):
                parts.append(f"target: '{self.rng.choice(state.parent.real_children()).key}'")
            return "{ " + ", ".join(parts) + " }"
        if not state.parent:
            parts += [f"context: {CONTEXT}"] + ["predictableActionArguments: true"] * (self.version == 4)
        has_history = any(child.kind == "history" for child in state.children)
        lacks_initial = self.version == 4 and state.parent and not has_history and self.rng.random() < 0.15
        if state.kind == "compound" and not lacks_initial:
            first = f"'{state.children[0].key}'"
            acts = self.version == 5 and self.happens(0.15)
            parts.append(f"initial: {{ target: {first}, actions: {self.code.assign()} }}" if acts
                         else f"initial: {first}")
        for hook in ("entry", "exit"):
            if self.happens(0.4):
                parts.append(f"{hook}: {self.code.actions(EVENTS[3:] if self.happens(0.3) else [])}")
        if state.kind != "final":
            parts.append("on: { " + ",\n".join(self.handlers(state)) + " }")
            if self.happens(0.2):
                parts.append(f"always: {self.transition(state, EVENTS[2:], eventless=True)}")
            if state.parent and state.children and self.rng.random() < 0.6:
                parts.append(f"onDone: {self.transitions(state, [])}")
            if state.parent and (self.is_timed or self.happens(0.15)):
                parts.append(f"after: {{ {', '.join(self.timeout(state) for _ in range(self.rng.randint(1, 2)))} }}")
        if state.children:
            children = ",\n".join(f"{each.key}: {self.config(each)}" for each in state.children)
            parts.append(f"states: {{\n{children}}}")
        return "{ " + ",\n".join(parts) + " }"
