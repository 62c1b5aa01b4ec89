"""Draws expressions and statements over data of every type, each with its text and its meaning."""
from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any

from expressions import COMPARISONS, Env
from protocol import Channel, Code, Process, Progress, Statement, carry_out, members_of
from values import BIT, BOOL, SMALL, Type, item_at, present

BITS: dict[str, Callable[..., Any]] = {"&": operator.and_, "|": operator.or_, "^": operator.xor, "<<": operator.lshift,
                                       ">>": operator.rshift, "+": operator.add, "*": operator.mul}
SETS: dict[str, Callable[..., Any]] = {"+": operator.or_, "-": operator.sub, "&": operator.and_}
NUMBER = Type("range", size=100)  # any small number that is not negative


def call(form: str, meaning: Callable[..., Any], *operands: Code) -> Code:
    """It evaluates every operand."""
    return Code(form.format(*operands), lambda env: meaning(*[operand.run(env) for operand in operands]))


def choice(test: Code, then: Code, otherwise: Code) -> Code:
    return Code(f"(if {test} then {then} else {otherwise})",
                lambda env: (then if test.run(env) else otherwise).run(env))


def literal(kind: Type, value: Any) -> Code:
    return Code(kind.show(value), lambda _: value)


def local(name: str) -> Code:
    return Code(name, lambda env: env[name])


def block(statements: list[Statement]) -> str:
    return "{ " + "; ".join(statement.text for statement in statements) + " }"


def can_write(kind: Type, value: Any) -> bool:
    """Whether it can be written with no name: no number names a symmetric value, or an element that one indexes."""
    if value is None or kind.kind == "symmetric" or (kind.index and kind.index.kind == "symmetric"):
        return value is None
    if kind.kind == "optional":
        return can_write(kind.element, value)
    if kind.kind in ("set", "list"):
        return all(can_write(kind.element, item) for item in value)
    return not kind.parts or all(map(can_write, kind.parts, value))


@cache
def writable(kind: Type) -> list[Any]:
    return [value for value in kind.values if can_write(kind, value)]


def constant(rng: Random, kind: Type) -> Code | None:
    if kind.index and not kind.element.kind == "list" and (filling := constant(rng, kind.element)):
        if kind.index.kind == "symmetric" or (rng.random() < 0.5 and not kind.element.index):
            return call("{}", lambda item: (item,) * kind.index.size, filling)
    values = writable(kind)
    return literal(kind, rng.choice(values[:1] + values)) if values else None


class Impossible(Exception):
    """Nothing in this scope gives a value of the type."""


@dataclass(frozen=True)
class Place:
    kind: Type
    value: Code
    path: Callable[[Env], tuple[Any, ...]] | None = None  # if it can be assigned


def variable(text: str, kind: Type, name: Callable[[Env], str]) -> Place:
    return Place(kind, Code(text, lambda env: env[name(env)]), lambda env: (name(env),))


@dataclass
class Scope:
    rng: Random
    places: list[Place]
    processes: list[Process]
    channels: list[Channel]
    may_fault: bool = False
    declarations: list[str] = field(default_factory=list)  # of the spec, to which it adds those that it uses

    def binding(self, kind: Type) -> tuple[str, Scope]:
        name = f"t{len(self.places)}"
        return name, self.beside(Place(kind, local(name)))

    def beside(self, *places: Place) -> Scope:
        return Scope(self.rng, [*self.places, *places], self.processes, self.channels, self.may_fault,
                     self.declarations)

    def apart(self, *places: Place) -> Scope:
        """That of a declaration at the top, which reads no more than these."""
        return Scope(self.rng, list(places), [], [], self.may_fault, self.declarations)

    def declare(self, word: str, rest: str) -> str:
        name = f"{word}{len(self.declarations)}"
        self.declarations.append(f"{word} {name}{rest}")
        return name

    def part(self, whole: Place) -> Place:
        """A field or an element. It may be what it was given."""
        kind = whole.kind
        if kind.kind == "record":
            position = self.rng.randrange(len(kind.fields))
            name, inner = kind.fields[position]
            form, index = "{}." + name, literal(NUMBER, position)
        elif kind.index or (kind.kind == "list" and self.may_fault):
            inner, form = kind.element, "{}[{}]"
            index = self.plain(kind.index or SMALL) if kind.index else literal(BIT, self.rng.randrange(2))
        else:
            return whole
        outer = whole.path

        def path(env: Env) -> tuple[Any, ...]:
            item_at(whole.value.run(env), index.run(env))
            return (*(outer(env) if outer else ()), index.run(env))

        return Place(inner, call(form, item_at, whole.value, index), path if outer else None)

    def place(self, wanted: Callable[[Place], bool], is_whole: bool = False) -> Place:
        for place in self.rng.sample(self.places, len(self.places)):
            within = [place]
            try:
                while not is_whole and (part := self.part(within[-1])) is not within[-1]:
                    within.append(part)
            except Impossible:
                pass
            if found := list(filter(wanted, within)):
                return self.rng.choice(found)
        raise Impossible

    def of_kind(self, *kinds: str) -> Place:
        return self.place(lambda place: place.kind.kind in kinds)

    def one_of(self, *makers: Callable[[], Any]) -> Any:
        for make in self.rng.sample(makers, len(makers)):
            try:
                return make()
            except Impossible:
                pass
        raise Impossible

    def written(self, kind: Type) -> Code:
        if not (values := writable(kind)):
            raise Impossible
        code = literal(kind, value := self.rng.choice(values))
        if kind.kind == "set" and kind.element.kind == "range" and value and len(value) > max(value) - min(value):
            code = Code(f"{{{min(value)}..{max(value)}}}", code.run)
        return Code(self.declare("const", f" = {code}"), code.run) if self.rng.random() < 0.04 else code

    def plain(self, kind: Type) -> Code:
        def named() -> Code:
            return self.place(lambda place: place.kind == kind, is_whole=True).value

        return self.one_of(named, named, lambda: self.written(kind))  # type: ignore[no-any-return]

    def typed(self, kind: Type, depth: int) -> Code:
        """A value whose type can be told from it alone, as that of `none` or `{}` cannot."""
        def named() -> Code:
            return self.place(lambda place: place.kind == kind).value

        if kind.element is None:
            return self.value(kind, depth)
        return self.combined(named(), kind, depth) if depth and self.rng.random() < 0.4 else named()

    def combined(self, whole: Code, kind: Type, depth: int) -> Code:
        if kind.kind == "set":
            sign = self.rng.choice([*SETS, "+", "filter"])
            if sign != "filter":
                return call(f"({{}} {sign} {{}})", SETS[sign], whole, self.value(kind, depth - 1))
            name, inner = self.binding(kind.element)
            test = inner.condition(0)
            if kind.element.name not in ("", "bool") and self.rng.random() < 0.5:
                whole = Code(kind.element.name, lambda _: kind.element.values)
            return Code(f"{{{name} in {whole}: {test}}}",
                        lambda env: frozenset([v for v in whole.run(env) if test.run(env | {name: v})]))
        if kind.kind == "list" and self.rng.random() < 0.3:
            joined = call("({} + {})", operator.add, whole, self.typed(kind, 0))
            fits = call(f"size({{}}) <= {kind.size}", lambda items: len(items) <= kind.size, joined)
            return joined if self.may_fault else choice(fits, joined, whole)
        if kind.kind == "list":
            rest = call("rest({})", lambda items: items[1:] if items else present(None), whole)
            form = self.rng.choice(["({0} + [{1}])", "({0} + [{1}])", "([{1}] + {0})"])
            longer = call(form, lambda items, item: (*items, item) if form[1] == "{" else (item, *items), whole,
                          self.value(kind.element, depth - 1))
            has_room = call(f"size({{}}) < {kind.size}", lambda items: len(items) < kind.size, whole)
            return self.rng.choice([rest, longer]) if self.may_fault else choice(has_room, longer, rest)
        return choice(self.condition(0), whole, self.value(kind, 0))

    def taken_out(self, kind: Type) -> Code:
        """Of an optional or a list."""
        whole = self.place(lambda p: p.kind.kind in ("optional", "list") and p.kind.element == kind)
        if whole.kind.kind == "optional":
            has, item = call("{} != none", lambda v: v is not None, whole.value), whole.value
            if kind.kind != "range":
                raise Impossible
            item = call("({} + 0)", present, item)
        elif self.rng.random() < 0.3:
            index = self.plain(BIT) if whole.kind.size > 1 else literal(BIT, 0)
            has = call("{} < size({})", lambda i, items: i < len(items), index, whole.value)
            item = call("{}[{}]", item_at, whole.value, index)
        else:
            end = self.rng.choice(["first", "last"])
            has = call("{} != []", bool, whole.value)
            item = call(end + "({})", lambda items: item_at(items if end == "first" else items[::-1], 0), whole.value)
        return item if self.may_fault else choice(has, item, self.plain(kind))

    def built(self, kind: Type, depth: int) -> Code:
        if kind.kind == "optional":
            return self.value(kind.element, depth)
        if kind.kind == "record":
            items = [self.value(part, depth - 1) for part in kind.parts]
            texts = [f"{name} = {item}" for (name, _), item in zip(kind.fields, items)]
            texts = texts[::-1] if self.rng.random() < 0.3 else list(map(str, items))
            return Code(f"{kind.name}({', '.join(texts)})" if items else kind.name,
                        lambda env: kind.stored(tuple(item.run(env) for item in items)))
        if kind.kind == "set" and depth > 0 and self.rng.random() < 0.3:
            over, values, inner, name, _ = self.domain()
            item = inner.value(kind.element, 0)
            return Code(f"{{{item}: {name} in {over}}}",
                        lambda env: frozenset([item.run(env | {name: v}) for v in values(env)]))
        if kind.kind in ("set", "list"):
            items = [self.value(kind.element, depth - 1) for _ in range(self.rng.randint(1, kind.size or 2))]
            listed, gather = ", ".join(map(str, items)), frozenset if kind.kind == "set" else tuple
            return Code(f"[{listed}]" if kind.size else f"{{{listed}}}",
                        lambda env: gather([item.run(env) for item in items]))
        if kind.kind == "range":
            number = self.number(depth)
            return number if self.may_fault else call(f"({{}} % {kind.size})", lambda n: n % kind.size, number)
        if kind.kind == "bool" and depth > 0:
            return self.condition(depth - 1)
        raise Impossible

    def value(self, kind: Type, depth: int = 1) -> Code:
        """Unless it may fault, it fits the type."""
        makers = [lambda: self.place(lambda place: place.kind == kind).value, lambda: self.written(kind)]
        if depth >= 0:
            makers += [lambda: self.built(kind, depth)] * 2 + [lambda: self.taken_out(kind)] * 2
        if depth > 0 and kind.element:
            makers += [lambda: self.combined(self.typed(kind, 0), kind, depth)] * 5
        return self.one_of(*makers)  # type: ignore[no-any-return]

    def domain(self) -> tuple[str, Callable[[Env], Any], Scope, str, bool]:
        """Its text and values, the scope and name of the variable, and whether it has an order."""
        def of_type() -> tuple[Type, Code, bool]:
            kind = self.rng.choice([k for p in self.places for k in p.kind.within() if k.name] + [SMALL])
            if kind.count > 6 or kind == BOOL:
                raise Impossible
            return kind, Code(kind.name, lambda _: kind.values), kind.kind in ("range", "enum")

        def of_value() -> tuple[Type, Code, bool]:
            whole = self.of_kind("set", "list", "array").kind
            if whole.index and whole.index.kind == "symmetric":
                raise Impossible
            return whole.element, self.typed(whole, int(not whole.index)), whole.kind != "set"

        element, over, has_order = self.one_of(of_type, of_value, of_value)
        name, inner = self.binding(element)
        return over.text, over.run, inner, name, has_order

    def total(self) -> Code:
        word = self.rng.choice(["count", "sum", "max", "min"])
        over, values, inner, name, _ = self.domain()
        body = inner.condition(0) if word == "count" else inner.number(0)

        def run(env: Env) -> Any:
            items = [body.run(env | {name: v}) for v in values(env)]
            return present({"max": max, "min": min}[word](items, default=None)) if word[0] == "m" else sum(items)

        code = Code(f"({word} {name} in {over}: {body})", run)
        if word[0] != "m" or self.may_fault:
            return code
        return choice(Code(f"(some {name} in {over}: true)", lambda env: bool(values(env))), code, literal(BIT, 0))

    def channel(self, *kinds: str) -> tuple[Channel, Code]:
        """One of those kinds, and the name of one of its members."""
        if not (fitting := [c for c in self.channels if c.kind in kinds]):
            raise Impossible
        channel = self.rng.choice(fitting)
        if not channel.index:
            return channel, Code(channel.name, lambda _: channel.name)
        return channel, call(channel.name + "[{}]", channel.members.get, self.plain(channel.index))

    def channel_size(self) -> Code:
        _, member = self.channel("fifo", "bag", "set")
        return Code(f"size({member})", lambda env: len(env[member.run(env)]))

    def number(self, depth: int = 1) -> Code:
        def bits() -> Code:
            sign = self.rng.choice(list(BITS))
            right = self.plain(SMALL) if sign in ("<<", ">>") else self.number(0)
            form = "(({}) ^ {})" if sign == "^" else f"({{}} {sign} {{}})"  # A bare `2 ^ n` is taken for a power.
            return call(form, BITS[sign], self.number(depth - 1), right)

        def spelled() -> Code:
            n = self.rng.randrange(4)
            return Code(self.rng.choice([str(n), str(n), hex(n), bin(n)]), lambda _: n)

        makers = [lambda: self.of_kind("range").value] * 3 + [spelled, self.channel_size]
        makers += [lambda: call("size({})", len, self.typed(self.of_kind("set", "list").kind, depth))] * 2
        if depth > 0:
            makers += [bits, bits, self.total, self.total,
                       lambda: call("pow({}, {})", pow, self.number(0), self.plain(BIT))]
        return self.one_of(*makers)  # type: ignore[no-any-return]

    def in_state(self) -> Code:
        if not (having := [p for p in self.processes if p.states]):
            raise Impossible
        process = self.rng.choice(having)
        state, names = self.rng.choice(process.states), members_of(process.name, process.index)
        index = self.plain(process.index) if process.index else Code("", lambda _: None)
        return Code(f"{process.name}{f'[{index}]' if process.index else ''}.{state}",
                    lambda env: env[names[index.run(env)]] == state)

    def condition(self, depth: int = 1) -> Code:
        rng = self.rng

        def compared(signs: list[str], left: Code, right: Code) -> Code:
            sign = rng.choice(signs)
            return call(f"({{}} {sign} {{}})", COMPARISONS[sign], left, right)

        def alike() -> Code:
            kind = self.place(lambda _: True).kind
            signs = list(COMPARISONS) if kind.kind in ("set", "enum") else ["==", "!="]
            return compared(signs, self.typed(kind, depth), self.value(kind, depth - 1))

        def member() -> Code:
            whole = self.of_kind("set", "list").kind
            words = rng.choice(["in", "in", "not in"])
            return call(f"({{}} {words} {{}})", lambda item, items: (item in items) == (words == "in"),
                        self.value(whole.element, depth - 1), self.typed(whole, depth))

        def quantified() -> Code:
            word = rng.choice(["all", "some"])
            over, values, inner, name, has_order = self.domain()
            names = [name]
            if not self.may_fault and rng.random() < 0.3:
                second, inner = inner.binding(inner.places[-1].kind)
                names.append(second)
            elif not self.may_fault and rng.random() < 0.2:
                within, inner_values, inner, second, _ = inner.domain()
                test, gather = inner.condition(depth - 1), all if word == "all" else any
                return Code(f"({word} {name} in {over}, {second} in {within}: {test})", lambda env: gather(
                    test.run(env | {name: a, second: b}) for a in values(env) for b in inner_values(env | {name: a})))
            body = inner.condition(depth - 1)

            def run(env: Env) -> bool:
                cases = (body.run(env | {names[-1]: b} | {name: a})
                         for a in values(env) for b in (values(env) if names[1:] else [a]))
                return (all if word == "all" else any)(cases if has_order else list(cases))

            return Code(f"({word} {', '.join(names)} in {over}: {body})", run)

        def joined() -> Code:
            a, b = self.condition(depth - 1), self.condition(depth - 1)
            return rng.choice([Code(f"({a} and {b})", lambda env: a.run(env) and b.run(env)),
                               Code(f"({a} or not {b})", lambda env: a.run(env) or not b.run(env))])

        def unwrapped() -> Code:
            whole = self.of_kind("optional")
            test = self.apart(Place(whole.kind.element, whole.value)).condition(depth - 1)
            return Code(f"({whole.value} != none and {test})",
                        lambda env: whole.value.run(env) is not None and test.run(env))

        def defined() -> Code:
            given = self.place(lambda _: True, is_whole=True)
            test = self.apart(Place(given.kind, local("given"))).condition(depth - 1)
            name = self.declare("def", f"(given) = {test}")
            return call(name + "({})", lambda value: test.run({"given": value}), given.value)

        makers = [alike, alike, member, self.in_state] + [unwrapped, defined] * (depth > 0)
        if depth >= 0:
            makers.append(lambda: compared(list(COMPARISONS), self.number(depth), self.number(0)))
        return self.one_of(*makers, *[quantified, quantified, joined] * (depth > 0))  # type: ignore[no-any-return]

    def assignment(self, target: Place, may_choose: bool) -> Statement:
        def storing(text: str, options: Callable[[Env], Any]) -> Statement:
            def run(now: Progress) -> list[Progress | None]:
                path = present(target.path)(now.env)
                values = list(options(now.env)) or present(None)
                return [now.storing(path, v) if v in target.kind.values else None for v in values]

            return Statement(f"{target.value} := {text}", run)

        draw = self.rng.random() if may_choose else 1
        if draw < 0.08 and target.kind.count <= 4:
            among = f" in {target.kind}" * (target.kind.kind in ("range", "enum", "symmetric") and draw < 0.04)
            return storing("any" + among, lambda _: target.kind.values)
        if draw < 0.3:
            for whole in [p for p in self.places if p.kind.kind in ("set", "list") and p.kind.element == target.kind]:
                pick = storing(f"any in {whole.value}", whole.value.run)
                return pick if self.may_fault else branch(call("size({}) > 0", bool, whole.value), [pick], [])
        for whole in [p for p in self.places if (p.kind.kind, p.kind.element) == ("optional", target.kind)]:
            if self.rng.random() < 0.5:
                store = storing(whole.value.text, lambda env: [whole.value.run(env)])
                has = call("{} != none", lambda v: v is not None, whole.value)
                return store if self.may_fault else branch(has, [store], [])
        if target.kind.index and draw < 0.5 and (filling := constant(self.rng, target.kind)):
            return storing(filling.text, lambda env: [present(filling).run(env)])
        value = self.value(target.kind)
        return storing(value.text, lambda env: [value.run(env)])

    def send(self, channel: Channel, member: Code) -> Statement:
        name, record = self.rng.choice(list(channel.messages.items()))
        message = self.built(record, 1)

        def run(now: Progress) -> list[Progress | None]:
            # An altered copy of the spec shares this statement, and has a channel of its own.
            own: Channel = now.env["channels"][channel.name]
            return own.send(member.run(now.env), (name, message.run(now.env)), now)
        return Statement(f"send {member}.{message}", run)

    def delivery(self, channel: Channel, member: Code) -> Statement:
        """A send that finds room, unless it may fault."""
        send = self.send(channel, member)
        if channel.kind == "set" or channel.loses or self.may_fault:
            return send
        return branch(Code(f"size({member}) < {channel.capacity}",
                           lambda env: len(env[member.run(env)]) < channel.capacity), [send], [])

    def broadcast(self, channel: Channel) -> Statement:
        name, inner = self.binding(present(channel.index))
        inner.channels = []  # No turn may see what another does.
        member = call(channel.name + "[{}]", channel.members.get, local(name))
        return repeated(name, str(channel.index), lambda _: channel.members, [inner.delivery(channel, member)])

    def unordered_turn(self, own: Place) -> Statement:
        """One that does not see what another turn does."""
        def target_of(is_wanted: Callable[[Type], bool]) -> Place:
            return self.place(lambda place: bool(place.path) and is_wanted(place.kind), is_whole=True)

        def update(target: Place, value: Code) -> Statement:
            return Statement(f"{target.value} := {value}", lambda now: [
                now.storing(present(target.path)(now.env), target.kind.stored(value.run(now.env)))])

        def gathered() -> Statement:
            target, sign = target_of(lambda kind: (kind.kind, kind.element) == ("set", own.kind)), self.rng.choice("+-")
            return update(target, call(f"{{}} {sign} {{{{{{}}}}}}", lambda s, v: SETS[sign](s, {v}), target.value,
                                       own.value))

        def extreme() -> Statement:
            target, most = target_of(lambda kind: kind.kind == "range"), self.rng.choice([max, min])
            return update(target, call(most.__name__ + "({}, {})", most, target.value,
                                       call(f"({{}} % {target.kind.size})", lambda n: n % target.kind.size,
                                            self.apart(own).number(0))))

        def counted() -> Statement:
            target = target_of(lambda kind: kind.kind == "range" and self.may_fault)
            return update(target, call("{} + 1", lambda n: n + 1, target.value))

        def own_element() -> Statement:
            whole = target_of(lambda kind: bool(kind.index == own.kind))
            element = Place(whole.kind.element, call("{}[{}]", item_at, whole.value, own.value),
                            lambda env: (*present(whole.path)(env), own.value.run(env)))
            return update(element, self.apart(own).value(element.kind, 0))

        return self.one_of(gathered, extreme, counted, own_element)  # type: ignore[no-any-return]

    def loop(self) -> Statement:
        over, values, inner, name, has_order = self.domain()
        body = inner.statements(0, False) if has_order else [inner.unordered_turn(inner.places[-1])]
        return repeated(name, over, values, body)

    def invocation(self, may_choose: bool) -> Statement:
        """An action that is given a variable and a value."""
        target = self.place(lambda place: place.path is not None)
        argument = call("({} + 0)", int, self.number(0))

        def read(env: Env) -> Any:
            return Progress(env).at(env["target"])

        places = [Place(target.kind, Code("target", read), lambda env: tuple(env["target"])),
                  Place(NUMBER, local("given"))]
        inner = self.apart(*places)
        body = [inner.assignment(inner.place(lambda place: place.path is not None), may_choose) for _ in "ab"]
        name = self.declare("action", f"(target, given) {block(body)}")

        def run(now: Progress) -> list[Progress | None]:
            given = now.binding("target", present(target.path)(now.env)).binding("given", argument.run(now.env))
            return carry_out(body, given)

        return Statement(f"{name}({target.value}, {argument})", run)

    def statements(self, depth: int = 1, may_choose: bool = True) -> list[Statement]:
        def assigned() -> list[Statement]:
            return [self.assignment(self.place(lambda place: place.path is not None), may_choose)]

        def named() -> list[Statement]:
            kind = self.place(lambda _: True).kind
            value = self.typed(kind, 1) if not self.may_fault else self.place(lambda p: p.kind == kind).value
            name, inner = self.binding(kind)
            return [Statement(f"let {name} = {value}", lambda now: [now.binding(name, value.run(now.env))]),
                    *assigned(), *inner.statements(0, may_choose)]

        def asserted() -> list[Statement]:
            claim = self.condition()
            return [Statement(f"assert {claim}", lambda now: [now if claim.run(now.env) else None])]

        def branched() -> list[Statement]:
            return [branch(self.condition(0), self.statements(0, may_choose), self.statements(0, may_choose))]

        makers = [assigned] * 5 + [asserted] * self.may_fault
        if depth:
            makers += [named, branched, lambda: [self.loop()], lambda: [self.invocation(may_choose)]]
        return self.one_of(*makers)  # type: ignore[no-any-return]


def branch(test: Code, then: list[Statement], otherwise: list[Statement]) -> Statement:
    return Statement(f"if {test} {block(then)}" + (f" else {block(otherwise)}" if otherwise else ""),
                     lambda now: carry_out(then if test.run(now.env) else otherwise, now))


def repeated(name: str, over: str, values: Callable[[Env], Any], body: list[Statement]) -> Statement:
    def turn(item: Any) -> Statement:
        return Statement("", lambda now: carry_out(body, now.binding(name, item)))

    return Statement(f"for {name} in {over} {block(body)}",
                     lambda now: carry_out([turn(item) for item in values(now.env)], now))
