"""Races fsmcheck against TChecker on the families of timed automata that the field uses, as TChecker's examples have
them. Each size is the largest that TChecker finishes in about 10 s on the machine of docs/performance.md."""
from __future__ import annotations

import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from peers import timed
from race import best_of_three, duration

HEADING = ["Case", "Answer", "TChecker's best", "Its time", "fsmcheck", "Lead"]
ALGORITHMS = [f"-a {name} -s {order}" for order in ("bfs", "dfs") for name in ("aLU-covreach", "covreach")]


@dataclass
class Process:
    name: str
    states: dict[str, str]  # Each with its invariant, or `committed`. The first is the initial one.
    edges: list[tuple[str, str, str, str, str]]  # Source, event, guard, target, action. An event's takers all take it.


@dataclass
class Network:
    clocks: list[str]
    target: list[tuple[str, str]]  # Processes and their states.
    numbers: list[tuple[str, int, int, int, int]] = field(default_factory=list)  # Name, count, least, most, initial.
    processes: list[Process] = field(default_factory=list)

    def events(self) -> list[str]:
        return sorted({edge[1] for process in self.processes for edge in process.edges} - {""})


def fischer(size: int, scale: int = 1) -> Network:
    delay = 10 * scale
    network = Network([f"x{i}" for i in range(1, size + 1)], [("P1", "cs"), ("P2", "cs")], [("id", 1, 0, size, 0)])
    for i, x in enumerate(network.clocks, 1):
        network.processes.append(Process(f"P{i}", {"idle": "", "req": f"{x}<={delay}", "wait": "", "cs": ""}, [
            ("idle", "", "id==0", "req", f"{x}=0"), ("req", "", f"{x}<={delay}", "wait", f"{x}=0;id={i}"),
            ("wait", "", "id==0", "req", f"{x}=0"), ("wait", "", f"{x}>{delay}&&id=={i}", "cs", ""),
            ("cs", "", "", "idle", "id=0")]))
    return network


def csma(size: int, scale: int = 1) -> Network:
    frame, slot = 808 * scale, 26 * scale
    bus = Process("Bus", {"idle": "", "active": "", "collision": f"y<{slot}", "telling": "committed"}, [
        ("collision", "", f"y<{slot}", "telling", "j=1"),
        ("telling", "", f"j=={size + 1}&&y<{slot}", "idle", "y=0;j=1")])
    network = Network(["y"], [("Bus", "idle"), ("S1", "start")], [("j", 1, 1, size + 1, 1)], [bus])
    for i in range(1, size + 1):
        x, begin, busy, end, detect = f"x{i}", f"begin{i}", f"busy{i}", f"end{i}", f"cd{i}"
        network.clocks.append(x)
        bus.edges += [("idle", begin, "", "active", "y=0"), ("active", begin, f"y<{slot}", "collision", "y=0"),
                      ("active", busy, f"y>={slot}", "active", ""), ("active", end, "", "idle", "y=0"),
                      ("telling", detect, f"j=={i}", "telling", "j=j+1")]
        soon = f"{x}<{2 * slot}"
        moves = [("wait", begin, "", "start"), ("wait", busy, "", "retry"), ("wait", detect, "", "wait"),
                 ("wait", detect, "", "retry"), ("start", end, f"{x}=={frame}", "wait"),
                 ("start", detect, f"{x}<{slot}", "retry"), ("retry", begin, soon, "start"),
                 ("retry", busy, soon, "retry"), ("retry", detect, soon, "retry")]
        network.processes.append(Process(f"S{i}", {"wait": "", "start": f"{x}<={frame}", "retry": soon},
                                         [(*move, f"{x}=0") for move in moves]))
    return network


def fddi(size: int, scale: int = 1) -> Network:
    rotation, share = 50 * size * scale, 20 * scale
    ring = Process("Ring", {}, [])
    network = Network(["t"], [("P1", "q2"), ("P2", "q2")])
    for i in range(1, size + 1):
        trt, take, release = f"trt{i}", f"take{i}", f"release{i}"
        network.clocks += [trt, f"a{i}", f"b{i}"]
        ring.states |= {f"to{i}": "t<=0", f"at{i}": ""}
        ring.edges += [(f"to{i}", take, "t==0", f"at{i}", ""), (f"at{i}", release, "", f"to{i % size + 1}", "t=0")]
        station = Process(f"P{i}", {}, [])
        for first, read, reset in (0, f"a{i}", f"b{i}"), (4, f"b{i}", f"a{i}"):
            idle, late, early, extra, done = (f"q{(first + step) % 8}" for step in range(5))
            station.states |= {idle: "", late: f"{trt}<={share}", early: f"{trt}<={share}",
                               extra: f"{read}<={rotation + share}"}
            station.edges += [(idle, take, f"{trt}>={rotation}", late, f"{trt}=0;{reset}=0"),
                              (idle, take, f"{trt}<{rotation}", early, f"{trt}=0;{reset}=0"),
                              (late, release, f"{trt}=={share}", done, ""), (early, "", f"{trt}=={share}", extra, ""),
                              (extra, release, "", done, "")]
        network.processes.append(station)
    network.processes.append(ring)
    return network


def train_gate(size: int, scale: int = 1) -> Network:
    gate = Process("Gate", {"free": "", "occupied": "", "stopping": "committed"}, [])
    network = Network([f"x{i}" for i in range(1, size + 1)], [("T1", "cross"), ("T2", "cross")],
                      [("queue", size, 1, size, 1), ("head", 1, 0, size - 1, 0), ("length", 1, 0, size, 0)], [gate])
    for i, x in enumerate(network.clocks, 1):
        come, stop, go, leave = f"come{i}", f"stop{i}", f"go{i}", f"leave{i}"
        join, is_first = f"queue[(head+length)%{size}]={i};length=length+1", f"length>0&&queue[head]=={i}"
        gate.edges += [("free", go, is_first, "occupied", ""), ("free", come, "length==0", "occupied", join),
                       ("occupied", come, "", "stopping", join),
                       ("occupied", leave, is_first, "free", f"head=(head+1)%{size};length=length-1"),
                       ("stopping", stop, f"length>0&&queue[(head+length-1)%{size}]=={i}", "occupied", "")]
        states = {"safe": "", "near": f"{x}<={20 * scale}", "stopped": "", "start": f"{x}<={15 * scale}",
                  "cross": f"{x}<={5 * scale}"}
        network.processes.append(Process(f"T{i}", states, [
            ("safe", come, "", "near", f"{x}=0"), ("near", "", f"{x}>={10 * scale}", "cross", f"{x}=0"),
            ("near", stop, f"{x}<={10 * scale}", "stopped", ""), ("stopped", go, "", "start", f"{x}=0"),
            ("start", "", f"{x}>={7 * scale}", "cross", f"{x}=0"), ("cross", leave, f"{x}>={3 * scale}", "safe", "")]))
    return network


def critical_region(size: int, scale: int = 1) -> Network:
    limit = 10 * scale
    counter = Process("Counter", {"idle": "", "counting": ""}, [
        ("idle", "", "id==0", "counting", "id=1"), ("counting", "", f"id<{size}", "counting", "id=id+1"),
        ("counting", "", f"id=={size}", "counting", "id=1")])
    network = Network([f"x{i}" for i in range(1, size + 1)], [("Arbiter1", "req"), ("Cell1", "critical")],
                      [("id", 1, 0, size, 0)], [counter])
    for i, x in enumerate(network.clocks, 1):
        enter, leave, soon = f"enter{i}", f"leave{i}", f"{x}<={limit - scale}"
        network.processes.append(Process(f"Arbiter{i}", {"req": "", "ack": ""}, [
            ("req", enter, f"id=={i}", "ack", "id=0"), ("ack", leave, "", "req", f"id={i}")]))
        states = {"unready": "", "testing": f"{x}<={limit}", "requesting": "", "critical": f"{x}<={2 * limit}",
                  "retesting": f"{x}<={limit}", "safe": "", "error": ""}
        network.processes.append(Process(f"Cell{i}", states, [
            ("unready", "", f"{x}<={2 * limit}", "testing", f"{x}=0"),
            ("testing", "", f"{x}>={limit}", "unready", f"{x}=0"), ("testing", "", soon, "requesting", ""),
            ("requesting", enter, "", "critical", f"{x}=0"), ("critical", "", f"{x}>={2 * limit}", "error", ""),
            ("critical", leave, soon, "retesting", f"{x}=0"), ("retesting", "", f"{x}>={limit}", "error", ""),
            ("retesting", "", soon, "safe", "")]))
    return network


def all_in_error(size: int, scale: int = 1) -> Network:
    """The same family, with a target that lies deep."""
    return replace(critical_region(size, scale), target=[(f"Cell{i}", "error") for i in range(1, size + 1)])


FAMILIES: dict[str, Callable[[int, int], Network]] = {
    "fischer": fischer, "csma": csma, "fddi": fddi, "gate": train_gate, "region": critical_region,
    "errors": all_in_error}
CASES = ["fischer-9", "csma-10", "fddi-20", "gate-5", "region-4", "errors-40"]


def to_fsm(network: Network) -> str:
    lines = [f"var {name}: ({least}..{most}){f'[{count}]' * (count > 1)} = {initial}"
             for name, count, least, most, initial in network.numbers]
    lines += [f"clock {clock}" for clock in network.clocks] + [f"events {event}" for event in network.events()]
    for process in network.processes:
        lines += [f"machine {process.name} {{", f"states {', '.join(process.states)}",
                  f"initial {next(iter(process.states))}"]
        lines += [f"committed {state}" if mark == "committed" else f"invariant {state}: {mark}"
                  for state, mark in process.states.items() if mark]
        lines += [f"{source} {event and '+ ' + event} {guard and f'[{guard}]'} -> {target} "
                  f"{{ {action.replace('=', ' := ')} }}" for source, event, guard, target, action in process.edges]
        lines.append("}")
    target = " and ".join(".".join(each) for each in network.target)
    return "\n".join([*lines, f"check Target {{ always not ({target}) }}\n"])


def to_tchecker(network: Network) -> str:
    lines = ["system:network", *(f"event:{event}" for event in ["tau", *network.events()])]
    lines += [f"int:{count}:{least}:{most}:{initial}:{name}" for name, count, least, most, initial in network.numbers]
    lines += [f"clock:1:{clock}" for clock in network.clocks]
    for process in network.processes:
        lines.append(f"process:{process.name}")
        for index, (state, mark) in enumerate(process.states.items()):
            marks = ["initial:"] * (index == 0) + [f"labels:{process.name}"] * ((process.name, state) in network.target)
            marks += ["committed:" if mark == "committed" else f"invariant:{mark}"] * bool(mark)
            lines.append(f"location:{process.name}:{state}{{{' : '.join(marks)}}}")
        for source, event, guard, target, action in process.edges:
            marks = [f"provided:{guard}"] * bool(guard) + [f"do:{action}"] * bool(action)
            lines.append(f"edge:{process.name}:{source}:{target}:{event or 'tau'}{{{' : '.join(marks)}}}")
    for event in network.events():
        takers = [each.name for each in network.processes if any(edge[1] == event for edge in each.edges)]
        lines.append("sync:" + ":".join(f"{name}@{event}" for name in takers))
    return "\n".join(lines) + "\n"


def network_of(case: str, scale: int = 1) -> Network:
    family, size = case.split("-")
    return FAMILIES[family](int(size), scale)


def has_peer() -> bool:
    return shutil.which("tck-reach") is not None


def rows(cases: list[str], program: str, limit: float, leads: list[float]) -> Iterator[list[str]]:
    """Adds each lead to `leads`. The likeliest algorithm goes first, and the others stop once they are slower."""
    for case in cases:
        network = network_of(case)
        with tempfile.TemporaryDirectory() as path:
            folder, best, seconds = Path(path), "none", 1.5 * limit
            (folder / "m.fsm").write_text(to_fsm(network))
            (folder / "m.tck").write_text(to_tchecker(network))
            ours = best_of_three(partial(timed, f"exec {program} assert Target m.fsm --json", folder, limit,
                                         '"verdict": "found"', '"verdict": "none"'))
            assert ours
            labels = ",".join(name for name, _ in network.target)
            for flags in ALGORITHMS[::-1] if case.startswith(("fddi", "errors")) else ALGORITHMS:
                theirs = timed(f"exec tck-reach {flags} -l {labels} m.tck",
                               folder, seconds + 0.1, "REACHABLE true", "REACHABLE false")
                if theirs.decided and ours.decided and theirs.verdict != ours.verdict:
                    sys.exit(f"{case}: fsmcheck says {ours.verdict}, and TChecker {theirs.verdict}")
                if theirs.decided and theirs.seconds < seconds:
                    best, seconds = f"`{flags}`", theirs.seconds
        leads.append(seconds / ours.seconds if ours.decided else 0.01)
        yield [f"`{case}`", ours.verdict, best, duration(seconds), duration(ours.seconds), f"{leads[-1]:.1f}x"]


def summary(leads: list[float]) -> str:
    return f"Geometric mean of the leads: {statistics.geometric_mean(leads):.0f}x. Least: {min(leads):.1f}x."
