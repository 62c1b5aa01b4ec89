"""A random XState module whose code is what people write, translated or not, with events to send its machine."""
from __future__ import annotations

import json
import random
import re
from typing import Any

STATES = ["a", "b", "c"]
NUMBERS = [0, 0, 1, 2, 3, -1, 5]
TEXTS = ["", "a", "b", "7", "other"]

STARTS = {"n": ["0", "1", "LIMITS.max"], "x": ["0", "0.1", "0.5"], "on": ["false", "true"],
          "mode": ["'a'", "''", "Mode.B"], "slot": ["null", "undefined", "2"], "user": ["null", "({ id: 1 })"],
          "box": ["({ v: 1 })", "({ v: 0, w: 2 })"], "list": ["[]", "[]", "[1, 2]"], "rest": ["[]", "null"]}
CONTEXT_TYPE = ("{ n: number; x: number; on: boolean; mode: string; slot?: number | null; box: { v: number }; "
                "user: { id: number } | null; list: number[]; rest: number[] | null; limit?: number }")
PAYLOAD_TYPE = "v: number; k?: number; ok?: boolean; name: string | null; items: number[]; who?: { id: number }"

PRELUDE = """const LIMITS = { max: 3, step: 0.1 };
const Mode = Object.freeze({ A: 'a', B: 'b' });
const WEIGHT = { a: 1, b: 2 };
let calls = 0;
function clamp(x, top = LIMITS.max) { if (x > top) return top; return x < 0 ? 0 : x; }
function total(items) { let sum = 0; for (const item of items) sum += item; return sum; }
function demand(ok) { if (!ok) throw new Error('planned'); return ok; }
const tick = () => ++calls % 3;
"""

# Each gives the object `@` to code that does `%` to it under the name `o`.
DETOURS = [
    "const o = @; %;",
    "(function () { const o = arguments[0]; %; })(@);",
    "({ set to(o) { %; } }).to = @;",
    "const held = @; const o = { get it() { return held; } }.it; %;",
    "try { throw @; } catch (o) { %; }",
    "for (const o of (function* (given) { yield given; })(@)) %;",
    "((_, o) => { %; })`${@}`;",
    "const cell = {}, same = cell; same.it = @; const o = cell.it; %;",
    "const cell = []; ((list, item) => list.push(item))(cell, @); const o = cell[0]; %;",
    "new (class { constructor(it) { this.it = it; } go() { const o = this.it; %; } })(@).go();",
    "const { go } = { go(o) { %; } }; go(@);",
    "const go = (_, o) => { %; }, bound = go.bind(null, 1); bound(@);",
    "((_, o) => { %; })(...[1, @]);",
    "((o) => { %; }).apply(null, [@]);",
    "const o = outside.same(@); %;",
    "outside.wrapped((o) => { %; })(@);",
    "globalThis.kept = @; const o = kept; %;",
    "const o = new Proxy(@, {}); %;",
]
# Each sets the property `KEY` of `o`.
WRITES = ["o.KEY = 7", "o.KEY = 7", "o['KEY'] = 7", "[o.KEY] = [7]", "Object.assign(o, { KEY: 7 })",
          "((merge) => merge(o, { KEY: 7 }))(Object.assign)", "(({ set }) => set(o, 'KEY', 7))(Reflect)",
          "Object.assign.call(null, o, { KEY: 7 })"]


class Code:
    """In expressions `c` is the context and `e` the event. `outside` is a package.

    A machine's code keeps to a few of the fields, so that what one part writes another is likely to read.
    """

    def __init__(self, rng: random.Random, version: int) -> None:
        self.rng = rng
        self.version = version
        self.fields = ["n", *rng.sample([*STARTS, "list", "limit"], 3)]
        self.strangeness = rng.choice([0, 0.05, 0.15])  # The chance of a value of another type.
        self.vagueness = rng.choice([0, 0, 0.1, 0.2])  # The chance of code that cannot be translated.
        self.changes = rng.choice([0, 0, 1, 1])  # How many more actions may change the context by a detour.
        self.event = ""  # Of the forms below, those that start with this can be read: `e.` or `e.output`.
        self.named: dict[str, dict[str, str]] = {"guards": {}, "actions": {}}

    def pick(self, *forms: str) -> str:
        """One that fits this machine, with its holes filled: N a number, T a truth, S a string and L a list."""
        def fits(form: str) -> bool:
            fields = [name for name in [*STARTS, "limit"] if f"c.{name}" in form]
            return all(name in self.fields for name in fields) and ("e.." not in form or bool(self.event))
        return self.rng.choice([form for form in forms if fits(form)]).replace("e..", self.event + ".")

    def fill(self, form: str, depth: int) -> str:
        makers = {"N": self.number, "T": self.truth, "S": self.text, "L": self.items}
        return re.sub(r"\$([NTSL])", lambda hole: makers[hole[1]](self.rng.randrange(max(depth, 1))), form)

    def expression(self, depth: int, leaves: list[str], forms: list[str], vague: list[str]) -> str:
        if self.rng.random() < self.strangeness:
            return self.pick("null", "undefined", "NaN", "Infinity", "'2'", "''", "true", "0", "c.slot", "c.mode",
                             "c.on", "c.limit", "c.n", "c.user", "c.list")
        chosen = vague if self.rng.random() < self.vagueness else forms if depth > 0 else leaves
        return "(" + self.fill(self.pick(*chosen), depth) + ")"

    def number(self, depth: int) -> str:
        return self.expression(
            depth,
            ["c.n", "c.n", "c.x", "c.box.v", "c.box.w", "c.slot", "c.slot ?? 4", "c.limit", "c.limit || 2", "1", "2",
             "0", "c.x + LIMITS.step", "c.list.length", "c.list.length", "c.rest?.length ?? 0", "c.rest.length",
             "c.user?.id", "c.user.id", "e..v", "e..v", "e..k", "e..k ?? 1", "e..who?.id", "e..who.id",
             "WEIGHT[c.mode]"],
            ["$N + $N", "$N - $N", "$N * 2", "$N % 3", "$N / 2", "$N / $N", "-$N", "Math.max($N, $N)", "Math.abs($N)",
             "Math.min($N, $N)", "Math.floor($N / 2)", "$T ? $N : $N", "clamp($N)", "$N || $N", "$N ?? $N", "$N && $N",
             "+$T", "c.x * 3", "c.n + 1", "$L.length"],
            ["outside.number()", "parseInt($S)", "Number($S)", "Math.round($N / 3)", "$N | 1", "total($L)", "tick()",
             "$L.indexOf(1)", "$L[0]", "String($S).length", "Math.sqrt($N)", "e..items.length"])

    def truth(self, depth: int) -> str:
        relation = self.rng.choice(["<", "<=", ">", ">=", "===", "!==", "==", "!="])
        return self.expression(
            depth,
            ["c.on", "!c.on", "c.n > 1", "c.n % 2 === 0", "c.x >= 0.3", "c.mode === 'a'", "!c.mode", "c.slot == null",
             "c.slot === undefined", "c.slot", "c.user", "c.user !== null", "c.n < c.limit", "c.n >= c.limit",
             f"c.list.length {relation} {self.rng.randrange(3)}", "!c.list.length", f"c.rest?.length {relation} 0",
             "e..ok", "e..ok === false", f"e..v {relation} 2", f"e..k {relation} c.n", "e..name", "e..who",
             "e..name === c.mode"],
            [f"$N {relation} $N", f"$N {relation} $N", f"$S {relation} $S", "!$T", "$T && $T", "$T || $T", "$T === $T",
             "typeof $N === 'number'", "typeof $S !== 'string'", "Number.isNaN($N)", "isFinite($N)", "Boolean($N)",
             "Number.isInteger($N)", "['a', 'b'].includes($S)", "[0, 2].some((k) => k === $N)", "$T ?? $T"],
            ["outside.flag()", "tick() > 0", "demand($T)", "$L.includes(2)", "c.list.includes(1)",
             "c.list.some((item) => item > c.n)", "total(c.list) > 2", "/a/.test(c.mode)", "(c.n & 1) === 1",
             "'v' in c.box", "Object.keys(c.box).length > 1"])

    def text(self, depth: int) -> str:
        return self.expression(depth, ["c.mode", "c.mode", "'a'", "Mode.B", "''", "'7'", "e..name"],
                               ["$T ? $S : $S", "$S || 'b'", "$S ?? 'a'", "$T && 'a'"],
                               ["outside.text()", "`${c.n}`", "$S + ''", "String($N)", "typeof $N"])

    def items(self, depth: int) -> str:
        if self.rng.random() < self.vagueness:
            return self.pick("outside.list()", "Array.from(c.list)", "[3, 1].sort()", "c.list.flat()")
        leaves = ["c.list", "c.list", "c.list", "(c.rest ?? [])", "[]", "[1]", "e..items"]
        forms = ["[...$L, 1]", "[...$L, c.n]", "[2, ...$L, ...$L].slice(0, 4)", "$L.slice(1)", "$L.slice(0, -1)",
                 "$L.slice(-2)", "$L.slice(1, 3)", "$L.slice(c.n)", "$L.concat(2)", "$L.concat($L).slice(-3)",
                 "$L.filter((item) => item !== 1)", "$L.map((item) => item + 1)", "($T ? $L : $L)"]
        return self.fill(self.pick(*(forms if depth > 0 else leaves)), depth)

    def value(self, field: str) -> str:
        forms = {"n": ["$N", "$N", "c.n + 1"], "x": ["$N", "c.x + 0.1"], "on": ["$T"], "mode": ["$S"],
                 "slot": ["null", "undefined", "$N", "$N"], "limit": ["$N"], "list": ["$L", "[...c.list, 1]"],
                 "box": ["({ ...c.box, v: $N })", "({ v: $N })", "({ ...c.box, ...($T && { w: $N }) })", "c.box"],
                 "user": ["null", "({ id: $N })", "e..who", "e..who ?? null", "c.user && { ...c.user, id: $N }"],
                 "rest": ["null", "$L", "c.rest?.slice(1)"]}
        return self.fill(self.pick(*forms[field]), self.rng.choice([2, 2, 3]))

    def function(self, body: str) -> str:
        return f"({{ context: c, event: e }}) => {body}" if self.version == 5 else f"(c, e) => {body}"

    def maybe_named(self, table: str, code: str) -> str:
        if self.event or self.rng.random() < 0.6:
            return code
        if not self.named[table] or self.rng.random() < 0.6:
            self.named[table][f"{table[0]}{len(self.named[table])}"] = code
        return f"'{self.rng.choice(list(self.named[table]))}'"

    def guard(self) -> str:
        body = self.pick("$T", "$T", "$T", "$T", "{ if ($T) return false; const { n } = c; return n > $N; }",
                         "{ const { id = 0 } = c.user; return id > 0; }", "{ try { demand($T); } catch { return 1; } }")
        guard = self.maybe_named("guards", self.function(self.fill(body, 2)))
        return f"not({guard})" if self.version == 5 and self.rng.random() < 0.2 else guard

    def assign(self) -> str:
        values = {field: self.value(field) for field in self.rng.sample(self.fields, self.rng.randint(1, 2))}
        plain = ", ".join(f"{key}: {value}" for key, value in values.items())
        each = ", ".join(f"{key}: {self.function(value)}" for key, value in values.items())
        if self.rng.random() < 0.4:
            return f"assign({{ {each} }})"
        body = self.pick("({ @ })", "({ @ })", "({ ...c, @ })", "($T ? { @ } : {})", "({ ...($T ? { @ } : null) })",
                         "{ const next = { @ }; if ($T) next.n = 0; return next; }", "Object.assign({}, c, { @ })",
                         "{ let k = $N; if ($T) k++; else k ||= 2; return { @, n: k }; }",
                         "{ let [p, q] = [$N, 1]; if ($T) [p, q] = [q, p]; return { n: p }; }",
                         "{ const [, ...others] = c.list; return { list: others }; }",
                         "{ const [head, ...others] = c.list; return { list: others, n: head ?? 0 }; }",
                         "{ const list = [...c.list]; list.push(1); return { list }; }",
                         "{ switch ($S) { case 'a': return { @ }; default: case '': return { n: 2 }; } }")
        return f"assign({self.function(self.fill(body, 2).replace('@', plain))})"

    def change(self) -> str:
        held, key = self.pick("c n", "c n", "c.box v", "c.list length").split()
        write = self.rng.choice(WRITES).replace("KEY", key).replace("7", "0" if key == "length" else "7")
        return self.function("{ " + self.rng.choice(DETOURS).replace("%", write).replace("@", held) + " }")

    def action(self) -> str:
        if self.changes and self.rng.random() < 0.3:
            self.changes -= 1
            return self.change()
        if self.rng.random() < self.vagueness / 2:
            body = self.pick("demand($T)", "{ tick(); }", "outside.log(c.user.id)", "{ c.list.push(1); }",
                             "{ c.box.v++; }", "{ c.list.length = 0; }", "{ if ($T) throw new Error('planned'); }")
            return self.function(self.fill(body, 1))
        if self.version == 5 and self.rng.random() < 0.1:
            body = f"if ({self.truth(1)}) enqueue({self.assign()}); enqueue.assign({{ n: {self.value('n')} }});"
            return f"enqueueActions(({{ context: c, event: e, enqueue }}) => {{ {body} }})"
        return self.maybe_named("actions", self.assign())


class Program:
    """Its machine has the id `M`. It may have a parent that gives it data, a child, and other implementations."""

    def __init__(self, seed: int) -> None:
        self.rng = rng = random.Random(seed)
        self.version = 4 + seed % 2
        self.code = Code(rng, self.version)
        self.is_typed = rng.random() < 0.25
        if self.is_typed:
            self.code.strangeness = 0
        self.family = rng.choice(["", "", "", "has a parent", "has a child"])
        self.takes_input = self.version == 5 and "limit" in self.code.fields
        self.body = PRELUDE + self.child() + self.machine() + self.users()
        given = self.some({"limit": rng.choice(NUMBERS)}, 0.7)
        self.runs = [{"input": given, "events": [self.event() for _ in range(8)]} for _ in range(3)]

    def some(self, fields: dict[str, Any], chance: float) -> dict[str, Any]:
        return {key: value for key, value in fields.items() if self.rng.random() < chance}

    def event(self) -> dict[str, Any]:
        pick = self.rng.choice
        required = {"v": pick([*NUMBERS, 0.5]), "name": pick([*TEXTS, None]), "items": pick([[], [1], [2, 1, 3]])}
        optional = {"k": pick(NUMBERS), "ok": pick([True, False]), "who": {"id": pick(NUMBERS)}}
        payload = {**self.some(required, 1 if self.is_typed else 0.9), **self.some(optional, 0.75)}
        kind = pick(["GO", "GO", "NEXT", "SET", "SET", *["END"] * (self.family == "has a child")])
        # It becomes the child's result, which in TypeScript is assumed to have what the code reads.
        return {"type": kind, **payload, **({"who": optional["who"]} if kind == "END" and self.is_typed else {})}

    def transition(self, target: str | None = None) -> str:
        parts = [f"target: '{target or self.rng.choice(STATES)}'"] if target or self.rng.random() < 0.7 else []
        if target or self.rng.random() < 0.6:
            parts.append(f"{'guard' if self.version == 5 else 'cond'}: {self.code.guard()}")
        if self.rng.random() < (0.3 if target else 0.8):
            parts.append(f"actions: [{', '.join(self.code.action() for _ in range(self.rng.choice([1, 1, 2])))}]")
        return "{ " + ", ".join(parts) + " }"

    def transitions(self, event: str = "") -> str:
        self.code.event = event
        text = ", ".join(self.transition() for _ in range(self.rng.choice([1, 1, 2])))
        self.code.event = ""
        return f"[{text}]"

    def state(self, name: str) -> str:
        handlers = [f"{event}: {self.transitions('e' if event == 'SET' else '')}"
                    for event in self.rng.sample(["GO", "NEXT", "SET"], 2)]
        parts = ["on: {\n      " + ",\n      ".join(handlers) + " }"]
        parts += [f"{hook}: {self.code.action()}" for hook in ("entry", "exit") if self.rng.random() < 0.15]
        later = STATES[STATES.index(name) + 1:]  # So that every step settles.
        if later and self.rng.random() < 0.25:
            parts.append(f"always: {self.transition(self.rng.choice(later))}")
        if self.family == "has a child" and name in "ab":
            done = self.transitions("e.output" if self.version == 5 else "e.data")
            given = self.code.function(f"({{ from: {self.code.number(0)} }})")
            parts.append(f"invoke: {{ id: 'kid{name}', src: kid, {'input' if self.version == 5 else 'data'}: {given}, "
                         f"onDone: {done} }}")
        return f"    {name}: {{ " + ",\n      ".join(parts) + " }"

    def child(self) -> str:
        if self.family != "has a child":
            return ""
        pass_on = self.code.function("({ ...e, type: 'SET' })")
        end = ("end: { type: 'final' } }, output: ({ context }) => context.last" if self.version == 5
               else "end: { type: 'final', data: (_, e) => e } }")
        keep = f"assign({{ last: {self.code.function('e')} }})"
        return ("const kid = createMachine({ id: 'kid', context: {}, initial: 'busy', states: {\n"
                f"  busy: {{ on: {{ SET: {{ actions: sendParent({pass_on}) }},\n"
                f"    END: {{ target: 'end', actions: {keep} }} }} }},\n  {end} }});\n")

    def context(self) -> str:
        fields = [f"{key}: {self.rng.choice(STARTS[key])}" for key in sorted(set(self.code.fields) - {"limit"})]
        return "{ " + ", ".join(fields + ["limit: input.limit"] * self.takes_input) + " }"

    def tables(self, tables: dict[str, dict[str, str]]) -> str:
        return "{ " + ", ".join(f"{table}: {{ {', '.join(f'{name}: {code}' for name, code in codes.items())} }}"
                                for table, codes in tables.items()) + " }"

    def machine(self) -> str:
        context = f"({{ input }}) => ({self.context()})" if self.takes_input else self.context()
        states = ",\n".join(self.state(name) for name in STATES)
        order = "predictableActionArguments: true, " if self.version == 4 and self.rng.random() < 0.7 else ""
        return (f"const base = createMachine({{ id: 'M', /* types */ {order}initial: 'a', context: {context},\n"
                f"  states: {{\n{states} }} }},\n  {self.tables(self.code.named)});\n")

    def users(self) -> str:
        """The code that says which machine is run, as `main`."""
        main = "base"
        if self.rng.random() < 0.35:
            makers = {"guards": lambda: self.code.function(self.code.truth(1)), "actions": self.code.assign}
            others = {table: {name: makers[table]() for name in codes if self.rng.random() < 0.6}
                      for table, codes in self.code.named.items()}
            main += f".{'provide' if self.version == 5 else 'withConfig'}({self.tables(others)})"
            if self.version == 4 and self.rng.random() < 0.3:
                main += f".withContext({self.context()})"
            main = self.rng.choice([main, f"outside.flag() ? {main} : base"])
        if self.family != "has a parent":
            return f"export const main = {main};\n"
        given = ("input: ({ context }) => context" if self.version == 5
                 else f"data: () => ({{ ...{self.context()}, limit: {self.rng.choice(NUMBERS)} }})")
        context = "({ input }) => input" if self.version == 5 else "{}"
        return (f"const varied = {main};\nexport const main = createMachine({{ id: 'parent', context: {context}, "
                f"initial: 'run',\n  states: {{ run: {{ invoke: {{ id: 'subject', src: varied, {given} }} }} }} }});\n")

    def source(self) -> str:
        """What fsmcheck reads. The runtime gets `body`, which has neither imports nor types."""
        events = " | ".join(f"{{ type: {json.dumps(name)}; {PAYLOAD_TYPE} }}" for name in ("GO", "NEXT", "SET"))
        types = (f"{'types' if self.version == 5 else 'schema'}: {{ context: {{}} as {CONTEXT_TYPE}, "
                 f"events: {{}} as {events}, input: {{}} as {{ limit?: number }} }},")
        return ("import { createMachine, assign, sendParent, enqueueActions, not } from 'xstate'; "
                "import * as outside from 'outside';\n" + self.body.replace("/* types */", types * self.is_typed))
