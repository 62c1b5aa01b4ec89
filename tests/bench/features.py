"""Times each command and importer as a whole process, at a usual size and at ten times that."""
from __future__ import annotations

import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import inputs
from inputs import fsm, random_table
from race import duration

ROOT = Path(__file__).resolve().parents[2]
HEADING = ["Job", "Size", "Time", "Memory", "Ten times the size", "Memory"]
Files = dict[str, str]


@dataclass
class Job:
    command: str  # `{}` stands for the size
    size: int
    unit: str
    files: Callable[[int], Files]
    preparation: str = ""  # a command that makes more files, and is not timed


def table(states: int) -> Files:
    return {"a.fsm": fsm(random_table(states))}


def coded(row: str, states: int) -> Files:
    return {"a.fsm": fsm(random_table(states), row, "  var last: 0..3 = 0\n")}


def wide(events: int) -> Files:
    return {"a.fsm": fsm(random_table(1000, events))}


def folder(count: int) -> Files:
    return {f"specs/{i}.fsm": fsm(random_table(10 + i)) for i in range(count)}


def importing(states: int) -> Files:
    return table(states) | {"top.fsm": 'import "a.fsm"\n'}


def twins(states: int) -> Files:
    return table(states) | {"b.fsm": fsm(inputs.renamed(random_table(states)))}


def learned_twins(states: int) -> Files:
    return {"a.dot": inputs.dot(random_table(states)), "b.dot": inputs.dot(inputs.renamed(random_table(states)))}


def foreign(extension: str, states: int) -> Files:
    return {f"a.{extension}": inputs.FORMATS[extension](random_table(states))}


def log(extension: str, count: int) -> Files:
    return table(100) | {f"run.{extension}": inputs.log(extension, count)}


def word(count: int) -> Files:
    return table(100) | {"run": ",".join(inputs.events(count))}


def invariants(count: int) -> Files:
    pairs = [(i, j) for i in range(12) for j in range(12) if i != j][:count]
    checks = [f"check Apart{i}_{j} {{ always not (Node[{i}].inside and Node[{j}].inside) }}" for i, j in pairs]
    return {"a.fsm": inputs.ring(12, "\n".join(checks))}


def liveness(size: int) -> Files:
    served = "check Served { always (Node[0].waiting implies eventually Node[0].inside) }"
    return {"a.fsm": inputs.ring(size, served)}


def flipflop(_: int) -> Files:
    return {"a.fsm": (ROOT / "specs" / "flipflop.fsm").read_text()}


TABLE = "states, 10 events"
JOBS = {
    "run": Job("run trace a.fsm --steps {}", 10, "steps of the flip-flop", flipflop),
    "assert": Job("assert 'always (s1 and E0 implies eventually s2)' a.fsm", 10_000, TABLE, table),
    "reach": Job("reach 's7 and previously O3' a.fsm", 10_000, TABLE, table),
    "why-not": Job("reach s{} a.fsm", 30, "guards in a row", lambda n: {"a.fsm": inputs.locks(n)}),
    "check-table": Job("check a.fsm", 10_000, TABLE, table),
    "check-wide": Job("check a.fsm", 100, "events, 1,000 states", wide),
    "check-guards": Job("check a.fsm", 10_000, TABLE, partial(coded, "s{s} + E{e} [last != {o}] -> s{t}")),
    "check-actions": Job("check a.fsm", 10_000, TABLE, partial(coded, "s{s} + E{e} -> s{t} {{ last := {o} }}")),
    "check-folder": Job("check specs --junit a.xml --sarif a.sarif", 20, "specs, with reports", folder),
    "check-invariants": Job("check a.fsm", 5, "invariants of one ring", invariants),
    "check-liveness": Job("check a.fsm", 3, "nodes of a ring", liveness),
    "check-regions": Job("check a.fsm", 3, "parallel regions", lambda n: {"a.fsm": inputs.regions(n)}),
    "check-html": Job("check a.fsm --html a.html", 3, TABLE, table),
    "mutate": Job("check a.fsm --mutate", 5, TABLE, table),
    "info": Job("info a.fsm", 10_000, TABLE, table),
    "sim": Job("sim a.fsm --events $(cat run)", 2_000, "events", word),
    "equiv": Job("equiv a.fsm b.fsm", 10_000, TABLE, twins),
    "equiv-learned": Job("equiv a.dot b.dot", 18, TABLE, learned_twins),
    "cover": Job("cover a.fsm", 10_000, TABLE, table),
    "cover-pairs": Job("cover a.fsm --criterion pairs", 100, TABLE, table),
    "replay": Job("replay a.fsm run.log", 1_000_000, "events", partial(log, "log")),
    "replay-jsonl": Job("replay a.fsm run.jsonl", 100_000, "events of 7 runs", partial(log, "jsonl")),
    "replay-csv": Job("replay a.fsm run.csv", 100_000, "events of 7 runs", partial(log, "csv")),
    "replay-array": Job("replay a.fsm run.json", 100_000, "events", partial(log, "json")),
    "replay-suite": Job("replay a.fsm suite.json", 1_000, TABLE, table, "cover a.fsm -o suite.json"),
    "replay-itf": Job("replay a.fsm tests/*.itf.json", 1_000, TABLE, table, "cover a.fsm --itf tests"),
    "paths": Job("paths a.fsm --steps {} --count", 20, "steps of 100 states", lambda _: table(100)),
    "paths-machines": Job("paths a.fsm --steps {} --count", 30, "steps of a ring of 12",
                          lambda _: {"a.fsm": inputs.ring(12, "")}),
    "paths-list": Job("paths a.fsm --limit {}", 10_000, "traces of 10 steps", lambda _: table(100)),
    "lint": Job("lint a.fsm", 1_000, TABLE, table),
    "convert": Job("convert a.dot -o a.fsm", 10_000, TABLE, partial(foreign, "dot")),
    "convert-smt2": Job("convert a.fsm -o a.smt2 --query Ring --steps 10", 100, TABLE, table),
    "draw": Job("draw a.fsm -o a.svg", 3, TABLE, table),
    "gen": Job("gen a.fsm -f -o out", 100, TABLE, table),
    "gen-tests": Job("gen a.fsm -f -o out --cpp --tests", 100, TABLE, table),
    "read-ts": Job("info a.ts", 100, "states, 10 events with code", partial(foreign, "ts")),
    "read-import": Job("info top.fsm", 1_000, TABLE, importing),
} | {
    f"read-{extension}": Job(f"info a.{extension}", 1_000, TABLE, partial(foreign, extension))
    for extension in inputs.FORMATS if extension != "ts"
}


def measure(script: str, files: Files, limit: float, preparation: str = "") -> tuple[float, int] | None:
    """Seconds and peak kilobytes; nothing if it fails or is late. Findings, which exit with 1, are no failure."""
    with tempfile.TemporaryDirectory() as path:
        for name, text in files.items():
            (Path(path) / name).parent.mkdir(exist_ok=True)
            (Path(path) / name).write_text(text)
        subprocess.run(preparation, shell=True, cwd=path, check=True, stdout=subprocess.DEVNULL)
        runs: list[tuple[float, int]] = []
        while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 2:
            start = time.perf_counter()
            done = subprocess.run(["sh", "-c", f"exec time -f %M timeout {limit} {script}"], cwd=path,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            if done.returncode > 1:
                return None
            runs.append((time.perf_counter() - start, int(done.stderr.split()[-1])))
    return min(runs)


def row(name: str, program: str, limit: float) -> list[str]:
    job = JOBS[name]
    cells = [f"`{name}`", f"{job.size:,} {job.unit}"]
    for size in job.size, 10 * job.size:
        preparation = job.preparation and f"{shlex.quote(program)} {job.preparation}"
        cost = measure(f"{shlex.quote(program)} {job.command.format(size)}", job.files(size), limit, preparation)
        cells += [duration(cost[0]), f"{cost[1] // 1024} MB"] if cost else ["failed", ""]
    return cells
