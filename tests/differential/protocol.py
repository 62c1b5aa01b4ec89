"""What a step of a spec with data and channels is, by brute force. It shares nothing with the checker."""
from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from expressions import Env, Expr, Fault
from semantics import Behaviour, Json, State, Step, remembered
from values import Type, item_at, text_of

Path = tuple[Any, ...]  # a variable's name, then the position of each field or element on the way to a part of it
Message = tuple[str, tuple[Any, ...]]  # its name and its arguments


@dataclass(frozen=True, eq=False)
class Code:
    """An expression as it is written, and what it means."""
    text: str
    run: Callable[[Env], Any]

    def __str__(self) -> str:
        return self.text


class Transfer(NamedTuple):
    is_send: bool
    machine: str
    channel: str
    message: Message
    is_void: bool  # it was lost, or left in place


class Progress(NamedTuple):
    """One machine's action, under way."""
    env: Env
    written: tuple[Path, ...] = ()
    transfers: tuple[Transfer, ...] = ()
    is_blocked: bool = False

    def at(self, path: Path) -> Any:
        whole = self.env[path[0]]
        for position in path[1:]:
            whole = item_at(whole, position)
        return whole

    def storing(self, path: Path, value: Any) -> Progress:
        def changed(whole: Any, rest: Path) -> Any:
            if not rest:
                return value
            return (*whole[:rest[0]], changed(item_at(whole, rest[0]), rest[1:]), *whole[rest[0] + 1:])

        after = self.env | {path[0]: changed(self.env[path[0]], path[1:])}
        return Progress(after, (*self.written, path), self.transfers)

    def binding(self, name: str, value: Any) -> Progress:
        return Progress(self.env | {name: value}, self.written, self.transfers)


@dataclass(frozen=True)
class Statement:
    """`run` gives each way to carry it out. It raises Fault, or gives None, for one that faults."""
    text: str
    run: Callable[[Progress], list[Progress | None]]


def carry_out(statements: list[Statement], start: Progress | None) -> list[Progress | None]:
    if start is None or start.is_blocked or not statements:
        return [start]
    try:
        ways = statements[0].run(start)
    except Fault:
        return [None]
    return [end for way in ways for end in carry_out(statements[1:], way)]


def members_of(name: str, index: Type | None) -> dict[Any, str]:
    return {i: f"{name}[{index.show(i)}]" for i in index.values} if index else {None: name}


@dataclass(eq=False)
class Channel:
    name: str
    kind: str
    capacity: int
    options: list[str]
    messages: dict[str, Type]  # each a record
    index: Type | None

    @cached_property
    def members(self) -> dict[Any, str]:
        return members_of(self.name, self.index)

    def holding(self, messages: Any) -> tuple[Message, ...]:
        if self.kind == "fifo":
            return tuple(messages)
        return tuple(sorted(set(messages) if self.kind == "set" else messages, key=self.show))

    def show(self, message: Message) -> str:
        return self.messages[message[0]].show(message[1])

    @cached_property
    def every_message(self) -> dict[str, Message]:
        return {text: (name, value) for name, kind in self.messages.items() for text, value in kind.by_text.items()}

    def read(self, shown: Any) -> tuple[Message, ...]:
        if isinstance(shown, list):
            return self.holding([self.every_message[text_of(item)] for item in shown])
        members = [m for text, m in self.every_message.items() if f" {text}," in f" {text_of(shown)[1:-1]},"]
        assert text_of(shown) == "{" + ", ".join(map(self.show, self.holding(members))) + "}"
        return self.holding(members)

    def send(self, member: str, message: Message, now: Progress) -> list[Progress | None]:
        def ending(held: tuple[Message, ...], is_lost: bool) -> Progress:
            transfer = Transfer(True, now.env["self"], member, message, is_lost)
            stored = now if self.kind == "sync" else now.storing((member,), self.holding(held))
            return stored._replace(transfers=(*now.transfers, transfer))

        held = now.env.get(member, ())
        is_full = self.kind in ("fifo", "bag") and len(held) == self.capacity
        ways: list[Progress | None] = [] if is_full else [ending((*held, message), False)]
        if self.loses:
            return [*ways, ending(held, True)]
        return ways or [now._replace(is_blocked=True) if "blocking" in self.options else None]

    def offers(self, held: tuple[Message, ...]) -> list[Message]:
        return list(dict.fromkeys(held[:1] if self.kind == "fifo" else held))

    def receive(self, member: str, message: Message, now: Progress) -> list[Progress]:
        def ending(after: Progress, stays: bool) -> Progress:
            return after._replace(transfers=(Transfer(False, now.env["self"], member, message, stays),))

        if self.kind in ("set", "sync"):
            return [ending(now, self.kind == "set")]
        rest = list(now.env[member])
        rest.remove(message)
        return [ending(now.storing((member,), tuple(rest)), False)] + [ending(now, True)] * self.duplicates

    @property
    def loses(self) -> bool:
        return "lossy" in self.options

    @property
    def duplicates(self) -> bool:
        return "duplicating" in self.options


@dataclass
class Row:
    text: str  # up to the end of its guard
    source: str  # a state or "*"
    takes: Callable[[str | None, Env], bool]  # whether it names the event, or `channel.MESSAGE`
    pattern: Code | None = None  # that the arguments are the given ones
    guard: Code | None = None
    is_else: bool = False  # the guard
    is_fallback: bool = False  # the event `else`
    target: str | None = None
    output: str | None = None
    action: list[Statement] = field(default_factory=list)
    may_wait: bool = False  # its first statement sends on a sync channel, or it sends on a blocking one
    over: Type | None = None  # of the `for j` that repeats it
    may_be_deferred: bool = False  # its action means the same in a later micro-step


@dataclass
class Process:
    name: str
    states: list[str]  # none, if it declares none
    index: Type | None = None  # of a family over `i`
    variables: dict[str, tuple[Type, Code | None]] = field(default_factory=dict)  # with their initial values
    events: dict[str, Type] = field(default_factory=dict)  # each a record of its arguments
    rows: list[Row] = field(default_factory=list)
    event_index: Type | None = None  # of its first event

    @cached_property
    def shares(self) -> bool:
        """Whether it names the shared event."""
        return any(f"+ {SHARED}" in row.text for row in self.rows)

    @cached_property
    def every_event(self) -> dict[str, Type]:
        return {member: kind for n, (name, kind) in enumerate(self.events.items())
                for member in members_of(name, None if n else self.event_index).values()}


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    index: Any
    process: Process


@dataclass(frozen=True)
class Exchange(Step):
    transfers: tuple[Transfer, ...] = ()
    entered: frozenset[str] = frozenset()
    received: tuple[tuple[str, Message], ...] = ()  # by channel, even in a step that faults


Taken = tuple[Member, Row | None, Progress | None]  # with no row, a guard faults; with no progress, the action does
SHARED = "TICK"


@dataclass(eq=False)
class Protocol(Behaviour):
    processes: list[Process]
    variables: dict[str, tuple[Type, Code | None]]
    channels: list[Channel]
    shared: Type  # the arguments of the one shared event
    init: Code | None = None
    fair: dict[str, bool] = field(default_factory=dict)  # machines, channels and messages, and whether strongly so
    declarations: list[str] = field(default_factory=list)  # of types, constants and actions
    known_steps: dict[State, list[Step]] = field(default_factory=dict)

    @cached_property
    def members(self) -> list[Member]:
        return [Member(name, i, p) for p in self.processes for i, name in members_of(p.name, p.index).items()]

    @cached_property
    def slots(self) -> dict[str, tuple[Type, Code | None]]:
        own = {f"{m.name}.{name}": declared for m in self.members for name, declared in m.process.variables.items()}
        return self.variables | own

    @cached_property
    def stores(self) -> dict[str, Channel]:
        return {member: c for c in self.channels for member in c.members.values() if c.kind != "sync"}

    @cached_property
    def names(self) -> list[str]:
        return [*(m.name for m in self.members), *self.stores, *self.slots]

    def env(self, state: State) -> Env:
        return dict(zip(self.names, state))

    def initial(self) -> list[State]:
        starts = itertools.product(*[(m.process.states or [""])[:1] for m in self.members], *[[()]] * len(self.stores),
                                   *[[start.run({})] if start else kind.values for kind, start in self.slots.values()])
        return [state for state in starts if not self.init or self.init.run(self.env(state))]

    @remembered
    def tiers(self, member: Member, here: str, event: str | None) -> list[list[tuple[Row, Env]]]:
        """The rows that may take the event there, each with the constants that it reads."""
        rows = [(row, {"self": member.name, "i": member.index, "j": j, "channels": {c.name: c for c in self.channels}})
                for row in member.process.rows for j in (row.over.values if row.over else [None])]
        is_event = event is not None and "." not in event
        tiers = [[(row, constants) for row, constants in rows if (row.source, row.is_fallback) == tier and
                  (row.is_fallback or row.takes(event, constants))]
                 for tier in [(here, False), ("*", False)] + [(here, True), ("*", True)] * is_event]
        return list(filter(None, tiers))

    def ways(self, member: Member, event: str | None, starts: list[Progress], before: Env) -> list[list[Taken]]:
        """How it can take the event, each with the receiver of a rendezvous. `starts` have received any message."""
        def results(row: Row, env: Env) -> list[list[Taken]]:
            ends = [end for start in starts for end in carry_out(row.action, start._replace(env=env | start.env))]
            if any(end and end.is_blocked for end in ends):
                return []
            offers = [t for t in (ends[0].transfers if ends[0] else ()) if t.is_send and t.channel not in self.stores]
            if row.may_wait and not ends[0]:
                offered = carry_out(row.action[:1], Progress(env))[0]
                offers = [t for t in (offered.transfers if offered else ()) if t.channel not in self.stores]
            partners = self.receivers(member, offers[0], before) if offers else [[]]
            return [[(member, row, end), *partner] for end in ends for partner in partners]

        for tier in self.tiers(member, before[member.name], event):
            try:
                ready = [(row, env) for row, constants in tier for env in [before | constants]
                         if all(not test or test.run(env) for test in (row.pattern, row.guard))]
            except Fault:
                return [[(member, None, None)]]
            for is_else in (False, True):
                if found := [way for row, env in ready if row.is_else == is_else for way in results(row, env)]:
                    return found
        return []

    def receiving(self, member: Member, channel: Channel, name: str, message: Message, env: Env) -> list[list[Taken]]:
        arguments = {field: value for (field, _), value in zip(channel.messages[message[0]].fields, message[1])}
        state = {key: env[key] for key in self.names} | arguments
        starts = channel.receive(name, message, Progress(state | {"self": member.name}))
        return self.ways(member, f"{name}.{message[0]}", starts, state)

    def receivers(self, sender: Member, offer: Transfer, env: Env) -> list[list[Taken]]:
        [channel] = [c for c in self.channels if offer.channel in c.members.values()]
        return [way for member in self.members if member != sender
                for way in self.receiving(member, channel, offer.channel, offer.message, env)]

    def step(self, event: str | None, arguments: Env, way: list[Taken], state: State) -> Exchange:
        after: Progress | None = Progress(self.env(state))
        for member, row, end in way:
            clashes = after and end and any(a[:len(b)] == b[:len(a)] for a in after.written for b in end.written)
            if not after or not end or not row or clashes:
                after = None
                break
            for path in end.written:
                if not any(len(other) < len(path) and path[:len(other)] == other for other in end.written):
                    after = after.storing(path, end.at(path))
            after = after.binding(member.name, row.target or after.env[member.name])
        rows = [(member, row) for member, row, _ in way if row]
        transfers = tuple(t for _, _, end in way if end for t in end.transfers)
        channel, _, message = (event or "").partition(".")
        received = [(channel, (message, tuple(arguments.values())))] * bool(message)
        received += [(t.channel, t.message) for t in transfers if t.channel not in self.stores]
        return Exchange(event, tuple(arguments.items()), frozenset(row.output for _, row in rows if row.output),
                        tuple(member.name for member, _, _ in way),
                        tuple(after.env[name] for name in self.names) if after else None, {}, {}, transfers,
                        frozenset(f"{member.name}.{row.target}" for member, row in rows), tuple(received))

    def every_step(self, state: State) -> Iterator[Step]:
        env = self.env(state)
        groups: list[tuple[str | None, Type, list[Member]]] = [
            (event, kind, [m]) for m in self.members
            for event, kind in [(None, NOTHING), *m.process.every_event.items()]]
        for event, kind, members in [*groups, (SHARED, self.shared, [m for m in self.members if m.process.shares])]:
            for values in kind.values if any(self.tiers(m, env[m.name], event) for m in members) else []:
                arguments = {name: value for (name, _), value in zip(kind.fields, values)}
                ways = [self.ways(m, event, [Progress({})], env | arguments) for m in members]
                for parts in itertools.product(*ways):
                    yield self.step(event, arguments, [taken for part in parts for taken in part], state)
        for (name, channel), member in itertools.product(self.stores.items(), self.members):
            for message in channel.offers(env[name]):
                if not self.tiers(member, env[member.name], f"{name}.{message[0]}"):
                    continue
                arguments = {f: value for (f, _), value in zip(channel.messages[message[0]].fields, message[1])}
                for way in self.receiving(member, channel, name, message, env):
                    yield self.step(f"{name}.{message[0]}", arguments, way, state)

    def holds(self, atom: Expr, state: State) -> bool:
        if atom == ("deadlock",):
            return not self.steps(state)
        if atom[0] == "enabled":
            return any(atom[1].run({"step": step}) for step in self.steps(state))
        return bool(atom[1].run(self.env(state)))

    def happens(self, atom: Expr, state: State, step: Step) -> bool:
        return bool(atom[1].run(self.env(state) | {"step": step, "after": self.env(step.after or ())}))

    def fairness_items(self) -> Iterator[tuple[Callable[[Any], bool], bool]]:
        return iter(self.fair_items)

    @cached_property
    def fair_items(self) -> list[tuple[Callable[[Any], bool], bool]]:
        def moving(name: str) -> Callable[[Any], bool]:
            return lambda step: name in step.movers

        def receiving(name: str, wanted: list[Message]) -> Callable[[Any], bool]:
            return lambda step: any(channel == name and message in wanted for channel, message in step.received)

        items = []
        for member in self.members:
            if member.process.name in self.fair:
                items.append((moving(member.name), self.fair[member.process.name]))
        for c in self.channels:
            fair = [each for each in c.every_message.values() if self.strength(c, each) is not None]
            groups = [fair] if c.kind in ("fifo", "sync") else [[each] for each in fair]
            for name, group in itertools.product(c.members.values(), filter(None, groups)):
                items.append((receiving(name, group), bool(self.strength(c, group[0]))))
        return items

    def strength(self, channel: Channel, message: Message) -> bool | None:
        """Whether it is strongly fair, if it is fair."""
        return self.fair.get(channel.name, self.fair.get(f"{channel.name}.{message[0]}"))

    def chances(self, steps: list[Step]) -> dict[tuple[bool, str, Message | None], list[list[bool]]]:
        """For what a fair channel may not lose, or leave in place, every time: in each step, whether it did."""
        found: dict[tuple[bool, str, Message | None], list[list[bool]]] = {}
        for i, step in enumerate(steps):
            for t in step.transfers if isinstance(step, Exchange) else ():
                c = self.stores.get(t.channel)
                if c and self.strength(c, t.message) is not None and (c.loses if t.is_send else c.duplicates):
                    key = (t.is_send, t.channel, t.message if t.is_send or c.kind == "bag" else None)
                    found.setdefault(key, [[] for _ in steps])[i].append(t.is_void)
        return found

    def has_room(self, name: str, state: State) -> bool:
        return len(self.env(state)[name]) < self.stores[name].capacity

    def keeps_chances(self, states: list[State], steps: list[Step]) -> bool:
        return not any(all(map(all, voids)) and (not is_send or any(self.has_room(name, state) for state in states))
                       for (is_send, name, _), voids in self.chances(steps).items())

    def hidden_state(self, states: list[State], steps: list[Step]) -> Any:
        """The chances that have come since there was last room."""
        def is_waiting(is_send: bool, name: str, voids: list[list[bool]]) -> bool:
            last = max(i for i, each in enumerate(voids) if each)
            return all(is_send and not self.has_room(name, state) for state in states[last + 1:len(steps)])

        return {key for key, voids in self.chances(steps).items() if is_waiting(key[0], key[1], voids)}

    def state_shown(self, shown: Json) -> State:
        def value_of(name: str) -> Any:
            if name in self.stores:
                return self.stores[name].read(shown[name])
            if name in self.slots:
                return self.slots[name][0].read(shown[name if name in shown else name.rpartition(".")[2]])
            leaves = shown.get(name, "")
            return next(leaf for leaf in leaves if leaf != "Beside") if isinstance(leaves, list) else leaves

        return tuple(map(value_of, self.names))

    def is_shown_as(self, step: Step, shown: Json, number: int) -> bool:
        said = shown["steps"][number]
        if not f".{said['event']}".endswith(f".{step.event}") or list(said["args"]) != [n for n, _ in step.arguments]:
            return False
        kinds = [self.shared, *(k for p in self.processes for k in p.events.values()),
                 *(k for c in self.channels for k in c.messages.values())]
        declared = {name: kind for record in kinds for name, kind in record.fields}
        if any(declared[name].read(said["args"][name]) != value for name, value in step.arguments):
            return False
        listed = [(m["channel"], text_of(m["message"]), *what) for m in shown.get("messages", []) for what in
                  [(m["from"], m["lost"])] * (m["step"] == number) +
                  [(each["by"],) for each in m["received"] if each["step"] == number]]
        channels = {member: c for c in self.channels for member in c.members.values()}
        assert isinstance(step, Exchange)
        made = [(t.channel, channels[t.channel].show(t.message), t.machine, *[t.is_void] * t.is_send)
                for t in step.transfers]
        return not step.after or sorted(listed) == sorted(made)


NOTHING = Type("record")
