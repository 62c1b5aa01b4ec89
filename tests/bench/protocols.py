"""Scalable models of real protocols, a puzzle and a controller. They keep the two rules of families.py."""
from __future__ import annotations

import random
from collections.abc import Callable

from model import Machine, Model, Transition as T, Var


def german(clients: int, bug: bool) -> Model:
    """German's directory-based cache coherence; asks for an exclusive copy beside any other.

    With the bug, the directory grants a shared copy without waiting for an exclusive one to be given up.
    """
    ask_shared, ask_exclusive, invalidate, grant_shared, grant_exclusive = "1", "2", "1", "2", "3"
    everyone = range(clients)
    variables = {"command": Var(0, 2), "serving": Var(0, clients - 1), "granted": Var(0, 1)}
    machines, home = [], []
    for i in everyone:
        ask, tell, ack, sharer, todo = (f"{name}{i}" for name in ("ask", "tell", "ack", "sharer", "todo"))
        variables |= {ask: Var(0, 2), tell: Var(0, 3), ack: Var(0, 1), sharer: Var(0, 1), todo: Var(0, 1)}
        states = ["invalid", "shared", "exclusive"]
        rows = [T("invalid", f"READ{i}", "invalid", f"{ask} == 0", ((ask, ask_shared),))]
        rows += [T(s, f"WRITE{i}", s, f"{ask} == 0", ((ask, ask_exclusive),)) for s in states[:2]]
        for s in states:
            rows += [
                T(s, f"HEAR{i}", "invalid", f"{tell} == {invalidate} and {ack} == 0", ((tell, "0"), (ack, "1"))),
                T(s, f"HEAR{i}", "shared", f"{tell} == {grant_shared}", ((tell, "0"),)),
                T(s, f"HEAR{i}", "exclusive", f"{tell} == {grant_exclusive}", ((tell, "0"),)),
            ]
        machines.append(Machine(f"C{i}", states, ["invalid"], rows))
        mine, alone = f"serving == {i} and {tell} == 0", " and ".join(f"sharer{j} == 0" for j in everyone)
        snapshot = tuple((f"todo{j}", f"sharer{j}") for j in everyone)
        done = ((sharer, "1"), ("command", "0"), ("serving", "0"))
        home += [
            T("idle", f"TAKE{i}", "busy", f"{ask} != 0",
              (("command", ask), (ask, "0"), ("serving", str(i)), *snapshot)),
            T("busy", f"RECALL{i}", "busy", f"{tell} == 0 and {todo} == 1 and (command == 2 or granted == 1)",
              ((tell, invalidate), (todo, "0"))),
            T("busy", f"ACKED{i}", "busy", f"{ack} == 1", ((ack, "0"), (sharer, "0"), ("granted", "0"))),
            T("busy", f"GRANT{i}", "idle", f"command == 1 and {mine}" + ("" if bug else " and granted == 0"),
              ((tell, grant_shared), *done)),
            T("busy", f"GRANT{i}", "idle", f"command == 2 and {mine} and granted == 0 and {alone}",
              ((tell, grant_exclusive), ("granted", "1"), *done)),
        ]
    machines.append(Machine("Home", ["idle", "busy"], ["idle"], home))
    pairs = [(i, j) for i in everyone for j in everyone if i != j]
    clash = " or ".join(f"(C{i}.exclusive and (C{j}.shared or C{j}.exclusive))" for i, j in pairs)
    return Model(machines, clash, bug, None, variables)


def election(nodes: int, elect: bool) -> Model:
    """Chang and Roberts's election on a ring of one-place links; asks for a leader, or for two."""
    identities = random.Random(nodes).sample(range(1, nodes + 1), nodes)
    machines = []
    for i, me in enumerate(identities):
        inbox, out = f"link{i}", f"link{(i + 1) % nodes}"
        forward = f"{inbox} > {me} and {out} == 0", ((out, inbox), (inbox, "0"))
        drop = f"{inbox} > 0 and {inbox} < {me}", ((inbox, "0"),)
        machines.append(Machine(f"N{i}", ["asleep", "standing", "beaten", "leader"], ["asleep"], [
            T("asleep", f"WAKE{i}", "standing", f"{out} == 0", ((out, str(me)),)),
            T("standing", f"GET{i}", "leader", f"{inbox} == {me}", ((inbox, "0"),)),
            *[T(state, f"GET{i}", "beaten", *forward) for state in ("asleep", "standing", "beaten")],
            *[T(state, f"GET{i}", state, *drop) for state in ("standing", "beaten")],
        ]))
    one = " or ".join(f"N{i}.leader" for i in range(nodes))
    two = " or ".join(f"(N{i}.leader and N{j}.leader)" for i in range(nodes) for j in range(i))
    return Model(machines, one if elect else two, elect, None, {f"link{i}": Var(0, nodes) for i in range(nodes)})


def window(size: int, numbers: int, places: int) -> Model:
    """Go-back-N over lossy first-in, first-out links; asks for a frame that is accepted out of turn.

    Each frame carries its number modulo `numbers`, which is all that the receiver reads, and its true place modulo
    twice that. The protocol is right exactly if the window is smaller than `numbers`.
    """
    span = 2 * numbers
    variables = {name: Var(0, span - 1) for name in ("base", "wanted")} | {"sent": Var(0, size)}
    variables |= {f"frame{i}": Var(0, span) for i in range(places)}
    variables |= {f"reply{i}": Var(0, numbers) for i in range(places)}
    frame, reply = f"frame{places - 1}", f"reply{places - 1}"
    acked = f"(({reply} + {span - 1} - base) % {numbers})"
    sender = Machine("Sender", ["sending"], ["sending"], [
        T("sending", "SEND", "sending", f"sent < {size} and frame0 == 0",
          (("frame0", f"(base + sent) % {span} + 1"), ("sent", "sent + 1"))),
        T("sending", "RETRY", "sending", "sent > 0", (("sent", "0"),)),
        T("sending", "ACK", "sending", f"{reply} > 0 and {acked} > 0",
          (("base", f"(base + {acked}) % {span}"), ("sent", "0"), (reply, "0"))),
    ])
    expected = f"{frame} > 0 and ({frame} + {span - 1}) % {numbers} == wanted % {numbers}"
    receiver = Machine("Receiver", ["right", "wrong"], ["right"], [
        T("right", "ACCEPT", "right", f"{expected} and {frame} == wanted + 1",
          (("wanted", f"(wanted + 1) % {span}"), (frame, "0"))),
        T("right", "ACCEPT", "wrong", f"{expected} and {frame} != wanted + 1"),
        T("right", "REPLY", "right", "reply0 == 0", (("reply0", f"wanted % {numbers} + 1"),)),
    ])
    rows = []
    for kind in ("frame", "reply"):
        for i in range(places):
            here, there = f"{kind}{i}", f"{kind}{i + 1}"
            rows.append(T("up", f"LOSE_{here}", "up", f"{here} > 0", ((here, "0"),)))
            if i + 1 < places:
                rows.append(T("up", f"PASS_{here}", "up", f"{here} > 0 and {there} == 0", ((there, here), (here, "0"))))
    link = Machine("Link", ["up"], ["up"], rows)
    return Model([sender, receiver, link], "Receiver.wrong", size >= numbers, None, variables)


def tiles(rows: int, columns: int, solvable: bool) -> Model:
    """The sliding-tile puzzle, shuffled; asks for the tiles in order. Swapping two makes that impossible."""
    cells = rows * columns
    ways = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
    moves = [
        (r * columns + c, event, (r + down) * columns + c + right)
        for r in range(rows) for c in range(columns) for event, (down, right) in ways.items()
        if r + down in range(rows) and c + right in range(columns)
    ]
    board, gap, rng = list(range(cells)), 0, random.Random(cells)
    if not solvable:
        board[1], board[2] = board[2], board[1]
    for _ in range(1000):
        to = rng.choice([to for source, _, to in moves if source == gap])
        board[gap], board[to], gap = board[to], 0, to
    transitions = [
        T(f"at{a}", event, f"at{b}", action=((f"cell{a}", f"cell{b}"), (f"cell{b}", "0"))) for a, event, b in moves
    ]
    machine = Machine("Gap", [f"at{i}" for i in range(cells)], [f"at{gap}"], transitions)
    solved = " and ".join(f"cell{i} == {i}" for i in range(cells))
    return Model([machine], solved, solvable, None, {f"cell{i}": Var(0, cells - 1, board[i]) for i in range(cells)})


def tanks(count: int, overflow: bool) -> Model:
    """Tanks in a row, with real levels and flows and a valve that closes late; asks for one that runs over."""
    machines, variables, parameters = [], {}, {}
    for i in range(count):
        level, before = f"level{i}", f"level{i - 1}"
        variables[level] = Var(0, 1000, 0, real=True)
        parameters[f"FILL{i}"] = {"flow": Var(1, 3, real=True)}
        supplied = f" and {before} >= flow" if i else ""
        pour = ((level, f"{level} + flow"), *([(before, f"{before} - flow")] if i else []))
        machines.append(Machine(f"Valve{i}", ["filling", "closing", "shut"], ["filling"], [
            T("filling", f"FILL{i}", "filling", f"{level} < 10{supplied}", pour),
            T("filling", f"SENSE{i}", "closing", f"{level} >= 10"),
            T("closing", f"FILL{i}", "shut", f"flow <= 2{supplied}", pour),
            T("shut", f"SENSE{i}", "filling", f"{level} <= 4"),
        ]))
    over = f"level{count - 1} > 14" if overflow else " or ".join(f"level{i} >= 15" for i in range(count))
    return Model(machines, over, overflow, None, variables, parameters)


CASES: dict[str, Callable[[], Model]] = {
    "coherence-safe-4": lambda: german(4, False),
    "coherence-safe-7": lambda: german(7, False),
    "coherence-bug-10": lambda: german(10, True),
    "election-leader-20": lambda: election(20, True),
    "election-safe-9": lambda: election(9, False),
    "election-safe-16": lambda: election(16, False),
    "window-safe-5": lambda: window(5, 6, 3),
    "window-bug-8": lambda: window(8, 8, 4),
    "tiles-stuck-3x3": lambda: tiles(3, 3, False),
    "tiles-solved-3x4": lambda: tiles(3, 4, True),
    "tanks-safe-6": lambda: tanks(6, False),
    "tanks-overflow-3": lambda: tanks(3, True),
}
