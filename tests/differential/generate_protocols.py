"""Seeded random specs with data and channels, their queries, and their text."""
from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from data_code import Impossible, Place, Scope, block, branch, call, constant, local, variable
from expressions import COLOURS, Env, Expr
from generate import Formulas, best_queries, is_deep
from layouts import chart_layout, flat_layout
from printing import query_line
from protocol import NOTHING, SHARED, Channel, Code, Exchange, Process, Protocol, Row, members_of
from traces import Query
from values import BIT, BOOL, COLOUR, SMALL, Type

KINDS = ("fifo", "bag", "set", "sync")


class Drawing:
    def __init__(self, rng: Random, may_fault: bool, has_channels: bool) -> None:
        self.rng, self.may_fault = rng, may_fault
        self.node = Type("symmetric", "Node", rng.choice([2, 2, 3])) if rng.random() < 0.4 else None
        self.ordinals = [BIT, SMALL, COLOUR] + ([self.node] * 3 if self.node else [])
        self.records: list[Type] = []
        self.pool: list[Type] = []
        self.arguments = 0
        for _ in range(3):
            self.pool += self.new_type(2, 40).within()
        channels = [self.channel(name) for name in "cd"[:rng.choice([1, 1, 1, 2]) * has_channels]]
        processes = [self.process(letter) for letter in "ab"[:rng.choice([1, 2, 2])]]
        names = "xyz"[:rng.randint(1, 2) if channels else rng.randint(2, 3)]
        self.spec = Protocol(processes, {name: self.declared() for name in names}, channels, self.record("", 3))
        self.spec.declarations = [f"enum Colour {{ {', '.join(COLOURS)} }}", "type Small = 0..2"]
        self.spec.declarations += [f"type Node = symmetric {self.node.size}"] if self.node else []
        self.spec.declarations += [f"record {record.name} {{ {listed(record)} }}" for record in self.records]
        scope = top_scope(rng, self.spec)
        if any(not start for _, start in self.spec.variables.values()) and rng.random() < 0.8:
            self.spec.init = scope.condition()
        for process in processes:
            process.rows = [self.row(process, scope) for _ in range(rng.randint(2, 4))]
        for name in [p.name for p in processes] + [c.name + rng.choice(["", "", ".M"]) for c in channels]:
            if rng.random() < 0.5:
                self.spec.fair[name] = rng.random() < 0.3

    def new_type(self, depth: int, most: int) -> Type:
        rng = self.rng
        while True:
            kind = rng.choice(["optional", "set", "set", "list", "list", "array", "record"])
            if not depth:
                return rng.choice([BOOL, *self.ordinals])
            inner, other = (self.new_type(rng.randrange(depth), 6) for _ in "ab")
            made = Type(kind, "", rng.randint(1, 3) * (kind == "list"), inner,
                        rng.choice(self.ordinals) if kind == "array" else None)
            if kind == "record":
                made = Type(kind, f"R{len(self.records)}", fields=(("f", inner), ("g", other)))
            if made.count <= most and (kind, inner.kind) not in [("optional", "optional"), ("array", "array")]:
                self.records += [made] * (kind == "record")
                return made

    def declared(self) -> tuple[Type, Code | None]:
        while True:
            kind = self.rng.choice(self.pool + [kind for kind in self.pool if kind.element] * 2)
            start = constant(self.rng, kind) if self.rng.random() < 0.9 else None
            if start or kind.count <= 7:
                return kind, start

    def record(self, name: str, most: int) -> Type:
        """The arguments of an event or a message."""
        kinds = self.rng.choices(self.pool + [BIT], k=self.rng.choice([0, 1, 1, 2]))
        self.arguments += 2
        made = Type("record", name, fields=tuple((f"a{self.arguments + i}", kind) for i, kind in enumerate(kinds)))
        return made if made.count <= most else self.record(name, most)

    def channel(self, name: str) -> Channel:
        rng = self.rng
        kind = rng.choice(["fifo", "fifo", "bag", "bag", "set", "sync", "sync"])
        options = rng.choice([list[str](), ["blocking"], ["lossy"]]) + ["duplicating"] * (rng.random() < 0.3)
        messages = {word: self.record(word, 6) for word in "MN"[:rng.randint(1, 2)]}
        return Channel(name, kind, rng.randint(1, 2), options if kind in ("fifo", "bag") else [], messages,
                       self.index(0.3))

    def process(self, letter: str) -> Process:
        rng = self.rng
        return Process(f"M{letter}", [f"{letter}{i}" for i in range(rng.choice([0, 2, 2, 3]))],
                       self.index(0.4 * (letter == "a")),
                       {f"v{letter}": self.declared()} if rng.random() < 0.3 else {},
                       {f"{letter.upper()}{i}": self.record("", 4) for i in range(rng.randint(1, 2))},
                       event_index=self.index(0.15))

    def index(self, chance: float) -> Type | None:
        return (self.node or self.rng.choice([BIT, BIT, BIT, COLOUR])) if self.rng.random() < chance else None

    def trigger(self, process: Process, scope: Scope) -> tuple[Row, Type, Channel | None]:
        """A row with no more than its source and trigger, the trigger's arguments, and the channel that it reads."""
        rng = self.rng
        source = rng.choice([*process.states, *process.states, "*"])
        draw = rng.random()
        constants = replace(scope, places=[place for place in scope.places if not place.path])
        if draw < 0.45 and self.spec.channels:
            channel, member = constants.channel(*KINDS)
            if rng.random() < 0.15:
                member = Code(channel.name, lambda _: channel.name)
            name, record = rng.choice([*list(channel.messages.items()) * 3, ("", NOTHING)])

            def receives(event: str | None, env: Env) -> bool:
                origin, _, message = (event or "").partition(".")
                return member.run(env) in (origin, origin.partition("[")[0]) and name in ("", message)

            if name and channel.index and member.text == channel.name:
                raise Impossible
            return Row(f"{source} + {member}{'.' * bool(name)}{name}", source, receives), record, channel
        if draw > 0.95 and len(self.spec.members) > 1:
            return Row(f"{source} + else", source, lambda *_: False, is_fallback=True), NOTHING, None
        event, record = rng.choice([*list(process.events.items()) * 3, (SHARED, self.spec.shared), (None, NOTHING)])
        if process.event_index and event == next(iter(process.events)):
            members = members_of(event, process.event_index)
            if rng.random() < 0.3:
                return Row(f"{source} + {event}", source, lambda name, _: name in members.values()), record, None
            one = call(f"{event}[{{}}]", members.get, constants.plain(process.event_index))
            return Row(f"{source} + {one}", source, lambda name, env: bool(name == one.run(env))), record, None
        return Row(source + (f" + {event}" if event else ""), source, lambda name, _: name == event), record, None

    def row(self, process: Process, top: Scope) -> Row:
        def own(name: str, kind: Type) -> Place:
            return variable(name, kind, lambda env: f"{env['self']}.{name}")

        rng = self.rng
        places = [own(name, kind) for name, (kind, _) in process.variables.items()]
        places += [Place(process.index, local("i"))] if process.index else []
        over = process.event_index if process.event_index and rng.random() < 0.5 else self.index(0.05)
        scope = top.beside(*places, *[Place(over, local("j"))] if over else [])
        row, record, received = self.trigger(process, scope)
        row.over = over
        is_family = row.text.endswith(f"+ {received.name}") and received.index if received else (
            process.event_index and row.text.endswith(f"+ {next(iter(process.events))}"))
        if record.fields and not is_family and rng.random() < 0.25:
            (name, kind), *others = record.fields
            given = scope.value(kind, 0)
            row.pattern = call("", lambda a, b: a == b, local(name), given)
            row.text += rng.choice([f"({name} = {given})", f"({given}{', _' * len(others)})"])
        scope = replace(scope, places=scope.places + [Place(kind, local(name)) for name, kind in record.fields] * 2,
                        may_fault=self.may_fault and rng.random() < 0.3)
        row.is_else = not is_family and rng.random() < 0.12  # Brackets after a family would be its index.
        row.guard = scope.condition() if not row.is_else and not is_family and rng.random() < 0.35 else None
        row.text += " [else]" if row.is_else else f" [{row.guard}]" if row.guard else ""
        if process.states and (" + " not in row.text.partition(" [")[0] or rng.random() < 0.8):
            row.target = rng.choice(process.states)
        row.output = rng.choice([None, None, None, "YES"])
        self.add_action(row, scope, received)
        reads = set(re.findall(r"\w+", block(row.action)))
        may_wait = {c.name for c in self.spec.channels if c.kind == "sync" or "blocking" in c.options}
        is_alone = SHARED not in row.text and not row.is_fallback and not (received and received.kind == "sync")
        # A later micro-step would see other states, and no arguments.
        row.may_be_deferred = is_alone and not reads & {"j", process.name, *may_wait, *dict(record.fields)}
        return row

    def add_action(self, row: Row, scope: Scope, received: Channel | None) -> None:
        rng = self.rng
        if not self.spec.channels or rng.random() < (0.65 if received else 0.3):
            row.action = scope.statements()
            return
        channel, member = scope.channel(*KINDS)
        safe = replace(scope, may_fault=False)
        if channel.kind == "sync":
            is_alone = not received and not row.is_fallback and SHARED not in row.text
            row.may_wait = is_alone
            row.action = [safe.send(channel, member)] * is_alone + scope.statements() * (rng.random() < 0.5)
        elif "blocking" in channel.options:
            # Whether the sends fit must not hang on a choice or a fault.
            if received is not channel or not channel.duplicates:
                sends = [safe.send(channel, member) for _ in range(rng.choice([1, 1, 2]))]
                before = safe.statements(1, False) if rng.random() < 0.3 else []
                row.action = before + ([branch(safe.condition(0), sends, [])] if rng.random() < 0.3 else sends)
        else:
            send = scope.broadcast(channel) if channel.index and rng.random() < 0.4 else scope.delivery(channel, member)
            row.action = [send] + (scope.statements() if rng.random() < 0.5 else [])


def listed(record: Type) -> str:
    return ", ".join(f"{name}: {kind}" for name, kind in record.fields)


def top_scope(rng: Random, spec: Protocol) -> Scope:
    def shared(name: str, kind: Type) -> Place:
        return variable(name, kind, lambda _: name)

    places = [shared(name, kind) for name, (kind, _) in spec.variables.items()]
    return Scope(rng, places, spec.processes, spec.channels, declarations=spec.declarations)


class ProtocolFormulas(Formulas):
    def __init__(self, rng: Random, spec: Protocol) -> None:
        self.rng, self.protocol, self.data = rng, spec, top_scope(rng, spec)
        self.has_reals = False

    def about(self, record: Type, text: str, cases: Callable[[Env], list[Any]]) -> Code:
        """That there are cases, or one whose arguments meet a condition."""
        if not record.fields or self.rng.random() < 0.5:
            return Code(text, lambda env: bool(cases(env)))
        names = [name for name, _ in record.fields]
        test = self.data.apart(*[Place(kind, local(name)) for name, kind in record.fields]).condition(0)
        return Code(f"{text}({test})", lambda env: any(test.run(dict(zip(names, values))) for values in cases(env)))

    def event(self) -> Code:
        process = self.rng.choice(self.protocol.processes)
        name, record = self.rng.choice(list(process.events.items()))
        return self.about(record, f"{process.name}.{name}", lambda env: [
            [value for _, value in step.arguments] for step in [env["step"]]
            if (step.event or "").partition("[")[0] == name])

    def message(self, is_send: bool, *kinds: str) -> Code:
        channel, _ = self.data.channel(*kinds)
        text, members = channel.name, list(channel.members.values())
        if channel.index and channel.index.kind != "symmetric" and self.rng.random() < 0.5:
            members = [text := self.rng.choice(members)]
        name, record = self.rng.choice([*list(channel.messages.items()) * 3, ("", NOTHING)])

        def cases(env: Env) -> list[Any]:
            sent = [(t.channel, t.message) for t in env["step"].transfers if t.is_send]
            return [values for member, (word, values) in (sent if is_send else env["step"].received)
                    if member in members and name in ("", word)]

        return self.about(record, f"{'sent ' * is_send}{text}{'.' * bool(name)}{name}", cases)

    def entered(self) -> Code:
        process = self.rng.choice(self.protocol.processes)
        if not process.states:
            raise Impossible
        state = self.rng.choice(process.states)
        names = {f"{member}.{state}" for member in members_of(process.name, process.index).values()}
        return Code(f"entered {process.name}.{state}", lambda env: bool(names & env["step"].entered))

    def changed(self) -> Code:
        value = self.rng.choice(self.data.places).value
        return Code(f"({value}' != {value})", lambda env: value.run(env["after"]) != value.run(env))

    def state_atom(self) -> Expr:
        draw = self.rng.random()
        if draw < 0.15:
            return ("enabled", self.data.one_of(self.event, lambda: self.message(False, "fifo", "bag", "set")))
        return ("deadlock",) if draw < 0.2 else ("var", self.data.condition())

    def step_atom(self) -> Expr:
        output = Code("YES", lambda env: "YES" in env["step"].outputs)
        return ("event", self.data.one_of(self.event, self.entered, self.changed, lambda: output,
                                          *[partial(self.message, is_send, *KINDS) for is_send in (True, False)] * 2))

    def pattern(self) -> Expr:
        if self.rng.random() < 0.3:
            return ("leadsto", self.formula(0, False), self.formula(0, False))
        return super().pattern()


def signature(name: str, record: Type) -> str:
    return name + (f"({listed(record)})" if record.fields else "")


def variables(declared: dict[str, tuple[Type, Code | None]]) -> list[str]:
    return [f"var {name}: {kind}" + (f" = {start}" if start else "") for name, (kind, start) in declared.items()]


def machine_text(p: Process, layout: list[str]) -> str:
    events = [signature(name + f"[{p.event_index}]" * bool(p.event_index and not n), record)
              for n, (name, record) in enumerate(p.events.items())]
    body = [f"events {', '.join(events)}", *variables(p.variables), *layout]
    return "\n  ".join([f"machine {p.name}{f'[i in {p.index}]' if p.index else ''} {{", *body]) + "\n}"


def protocol_text(spec: Protocol, queries: list[Query], charts: Random | None = None) -> str:
    lines = [*spec.declarations, f"events {signature(SHARED, spec.shared)}", "outputs YES", *variables(spec.variables)]
    lines += [f"init {spec.init}"] if spec.init else []
    for c in spec.channels:
        kind = " ".join([c.kind, *[str(c.capacity)] * (c.kind in ("fifo", "bag")), *c.options])
        messages = ", ".join(signature(*each) for each in c.messages.items())
        lines.append(f"channel {c.name}{f'[{c.index}]' if c.index else ''}: {kind} {{ {messages} }}")
    for p in spec.processes:  # An `init` cannot read a statechart's states.
        is_flat = p.name in str(spec.init)
        lines.append(machine_text(p, chart_layout(p, charts) if charts and not is_flat else flat_layout(p)))
    lines += [f"{'strong ' * is_strong}fair {name}" for name, is_strong in spec.fair.items()]
    return "\n".join([*lines, *map(query_line, queries)]) + "\n"


def deep_protocol(rng: Random, seed: int) -> Protocol:
    faults, has_channels = seed % 4 == 0, seed % 5 > 0
    while True:
        try:
            spec = Drawing(rng, faults, has_channels).spec
        except Impossible:
            continue
        if 0 < len(spec.initial()) <= 12 and is_deep(spec, 1 + seed % 3, faults):
            steps = (step for state in spec.depths for step in spec.steps(state))
            if any(isinstance(step, Exchange) and step.transfers for step in steps) == has_channels:
                return spec


def protocol_case(seed: int) -> tuple[Protocol, list[Query]]:
    rng = Random(seed)
    spec = deep_protocol(rng, seed)
    formulas, queries = ProtocolFormulas(rng, spec), list[Query]()
    while len(queries) < 8:
        try:
            queries.append(formulas.query(len(queries)))
        except Impossible:
            pass
    return spec, best_queries(spec, queries, 6)
