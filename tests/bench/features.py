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


def table(states: int) -> Files:
    return {"a.fsm": fsm(random_table(states))}


def twins(states: int) -> Files:
    return table(states) | {"b.fsm": fsm(inputs.renamed(random_table(states)))}


def learned_twins(states: int) -> Files:
    return {"a.dot": inputs.dot(random_table(states)), "b.dot": inputs.dot(inputs.renamed(random_table(states)))}


def foreign(extension: str, states: int) -> Files:
    return {f"a.{extension}": inputs.FORMATS[extension](random_table(states))}


def log(count: int) -> Files:
    return table(100) | {"run.log": "\n".join(inputs.events(count)) + "\n"}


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


JOBS = {
    "run": Job("run trace a.fsm --steps {}", 10, "steps of the flip-flop", flipflop),
    "check-table": Job("check a.fsm", 10_000, "states, 10 events", table),
    "check-invariants": Job("check a.fsm", 5, "invariants of one ring", invariants),
    "check-liveness": Job("check a.fsm", 3, "nodes of a ring", liveness),
    "check-regions": Job("check a.fsm", 3, "parallel regions", lambda n: {"a.fsm": inputs.regions(n)}),
    "check-html": Job("check a.fsm --html a.html", 3, "states, 10 events", table),
    "mutate": Job("check a.fsm --mutate", 5, "states, 10 events", table),
    "info": Job("info a.fsm", 10_000, "states, 10 events", table),
    "sim": Job("sim a.fsm --events $(cat run)", 2_000, "events", word),
    "equiv": Job("equiv a.fsm b.fsm", 10_000, "states, 10 events", twins),
    "equiv-learned": Job("equiv a.dot b.dot", 18, "states, 10 events", learned_twins),
    "cover": Job("cover a.fsm", 10_000, "states, 10 events", table),
    "replay": Job("replay a.fsm run.log", 1_000_000, "events", log),
    "paths": Job("paths a.fsm --steps {} --count", 20, "steps of 100 states", lambda _: table(100)),
    "lint": Job("lint a.fsm", 1_000, "states, 10 events", table),
    "convert": Job("convert a.dot -o a.fsm", 10_000, "states, 10 events", partial(foreign, "dot")),
    "draw": Job("draw a.fsm -o a.svg", 3, "states, 10 events", table),
    "gen": Job("gen a.fsm -f -o out", 100, "states, 10 events", table),
} | {
    f"read-{extension}": Job(f"info a.{extension}", 1_000, "states, 10 events", partial(foreign, extension))
    for extension in inputs.FORMATS
}


def measure(script: str, files: Files, limit: float) -> tuple[float, int] | None:
    """Seconds and peak kilobytes; nothing if it fails or is late. Findings, which exit with 1, are no failure."""
    with tempfile.TemporaryDirectory() as path:
        for name, text in files.items():
            (Path(path) / name).write_text(text)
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
        cost = measure(f"{shlex.quote(program)} {job.command.format(size)}", job.files(size), limit)
        cells += [duration(cost[0]), f"{cost[1] // 1024} MB"] if cost else ["failed", ""]
    return cells
