"""Random guards and actions for XState, in the JavaScript that fsmcheck translates exactly."""
from __future__ import annotations

import random

CONTEXT = "{ n: 0, m: 2, on: false, mode: 'a', slot: null, box: { v: 1 }, fuel: 6 }"
MODES = ["'a'", "'b'", "'other'", "''"]


class Code:
    """In expressions `c` is the context and `e` the event, whose payload may be read where `payload` is set."""

    def __init__(self, rng: random.Random, version: int) -> None:
        self.rng = rng
        self.version = version
        self.payload = False
        self.states: list[str] = []
        self.named: dict[str, dict[str, str]] = {"guards": {}, "actions": {}}

    def number(self, depth: int = 2) -> str:
        pick = self.rng.choice
        if depth == 0:
            return pick(["c.n", "c.m", "c.box.v", "LIMIT", "1", "2", "LOW", "(c.slot ?? 4)"])
        a, b = self.number(depth - 1), self.number(self.rng.randrange(depth))
        return pick([a, f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} % {pick(['3', '-2'])})", f"(-{a})",
                     f"Math.max({a}, {b})", f"Math.min({a}, {b})", f"Math.abs({a})", f"Math.floor({a} / 2)",
                     f"Math.ceil({a} / -3)", f"({self.truth(depth - 1)} ? {a} : {b})", f"clamp({a})", f"({a} || {b})",
                     f"({a} + c.on)"])

    def truth(self, depth: int = 2) -> str:
        pick = self.rng.choice
        if depth == 0:
            own = ["c.on", "!c.on", f"c.mode === {pick(MODES)}", f"c.mode !== {pick(MODES)}", "!c.mode",
                   "c.slot === null", "c.slot != null", "c.slot > 0", "!!c.slot", "c.n < c.m", "c.n % 2 === 0",
                   "['a', 'other'].includes(c.mode)", "typeof c.slot === 'number'"]
            return f"({pick(['e.by > 1', 'e.by === c.n', 'e.by + c.m <= 2'] if self.payload else own)})"
        a, b = self.truth(depth - 1), self.truth(depth - 1)
        comparison = f"({self.number(depth - 1)} {pick(['<', '<=', '>', '>=', '===', '!=='])} {self.number(0)})"
        return pick([a, a, f"!{a}", f"({a} && {b})", f"({a} || {b})", f"({a} === {b})", comparison])

    def function(self, body: str) -> str:
        return f"({{ context: c, event: e }}) => {body}" if self.version == 5 else f"(c, e) => {body}"

    def maybe_named(self, table: str, code: str) -> str:
        if self.rng.random() < 0.7:
            return code
        name = f"{table[0]}{len(self.named[table])}"
        self.named[table][name] = code
        return self.rng.choice([f"'{name}'", f"{{ type: '{name}' }}"])

    def guard(self) -> str:
        options = [self.function(self.truth(self.rng.randrange(3)))] * 3
        options.append(self.function(f"{{ if ({self.truth(0)}) return false; return {self.truth(1)}; }}"))
        if self.version == 5:
            inside = f"stateIn('#{self.rng.choice(self.states)}')"
            options += [inside, f"not({inside})", f"or([{inside}, {options[0]}])", f"and([{options[0]}, {inside}])"]
        return self.maybe_named("guards", self.rng.choice(options))

    def fields(self) -> dict[str, str]:
        pick = self.rng.choice
        values = {"n": f"{self.number()} % 7", "m": pick(["c.n", f"{self.number(1)} % 5"]), "on": self.truth(1),
                  "mode": pick([*MODES, f"{self.truth(0)} ? {pick(MODES)} : c.mode"]),
                  "slot": pick(["null", "c.m", f"{self.truth(0)} ? null : c.n"]),
                  "box": "({ ...c.box, v: (c.box.v * 2 + c.n) % 5 })"}
        return {key: values[key] for key in self.rng.sample(sorted(values), self.rng.randint(1, 3))}

    def assign(self) -> str:
        fields = self.fields()
        plain = ", ".join(f"{key}: {value}" for key, value in fields.items())
        each = ", ".join(f"{key}: {self.function(value)}" for key, value in fields.items())
        steps = f"let k = {self.number(1)}; if ({self.truth(0)}) {{ k += 2; }} else k--; " \
                f"switch (c.mode) {{ case 'a': k *= 2; break; case 'b': case '': return {{}}; default: k = 1; }}"
        # Mixing in a mark makes the result depend on the order of the actions.
        mark = f"{{ n: {self.function(f'(c.n * 3 + {self.rng.randrange(11)}) % 11')} }}"
        return "assign(" + self.rng.choice([mark, mark, f"{{ {each} }}", self.function(f"({{ {plain} }})"),
                                            self.function(f"({{ ...c, {plain} }})"),
                                            self.function(f"{{ {steps} return {{ m: k % 5 }}; }}")]) + ")"

    def action(self, raisable: list[str]) -> str:
        chance = self.rng.random()
        raising = f"raise({{ type: '{self.rng.choice(raisable)}' }})" if raisable else "() => {}"
        if chance < 0.2:
            return raising
        if chance < 0.3 and self.version == 5:
            eager = ", ".join(f"{key}: {value}" for key, value in self.fields().items())
            return f"enqueueActions(({{ context: c, event: e, enqueue }}) => {{ enqueue({self.assign()}); " \
                   f"if ({self.truth(1)}) enqueue.assign({{ {eager} }}); else enqueue({raising}); }})"
        if chance < 0.3:
            return f"actions.choose([{{ cond: {self.guard()}, actions: {self.assign()} }}, {{ actions: {raising} }}])"
        return self.maybe_named("actions", self.assign())

    def actions(self, raisable: list[str]) -> str:
        return "[" + ", ".join(self.action(raisable) for _ in range(self.rng.choice([1, 1, 2]))) + "]"
