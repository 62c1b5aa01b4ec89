"""The speed of search alone, beside other programs that list the same states. Their start-up is not counted."""
from __future__ import annotations

import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import families
import features
import inputs
import peers
import printers
from race import duration

HEADING = ["Space", "States", "Peer", "Its search", "fsmcheck, whole process", "Its memory", "Lead"]
EXPLORE = """import { getAdjacencyMap } from 'xstate/graph';
import { machine } from './machine.mjs';
const start = performance.now();
const states = Object.keys(getAdjacencyMap(machine, {})).length;
console.log(`${states} states, stored; elapsed time ${(performance.now() - start) / 1000} seconds`);
"""


def compare(program: str, command: str, files: features.Files, peer: str, script: str) -> list[str]:
    with tempfile.TemporaryDirectory() as path:
        for name, text in files.items():
            (Path(path) / name).write_text(text)
        for name in "package.json", "package-lock.json":
            shutil.copy(features.ROOT / "tests" / "runtimes" / name, path)
        said = subprocess.run(script, shell=True, cwd=path, check=True, capture_output=True, text=True).stdout
    found = re.search(r"(\d+) states, stored.*elapsed time ([\d.]+)", said, re.DOTALL)
    ours = features.measure(f"{shlex.quote(program)} {command}", files, 60)
    assert found and ours, said
    states, seconds = int(found[1]), float(found[2])
    memory = f"{ours[1] / 1024:.0f} MB"
    return [f"{states:,}", peer, duration(seconds), duration(ours[0]), memory, f"{seconds / ours[0]:.0f}x"]


def against_spin(program: str) -> list[str]:
    model = families.filter_lock(5)
    files = {"m.fsm": printers.fsm(model), "m.pml": printers.promela(model)}
    return compare(program, "run Target m.fsm --engine explicit --expect 0", files, "SPIN", peers.SPIN)


def against_xstate(program: str) -> list[str]:
    files = {"machine.mjs": inputs.counters(100), "explore.mjs": EXPLORE}
    script = "npm ci --prefer-offline --ignore-scripts --no-audit --no-fund && node explore.mjs"
    return compare(program, "info machine.mjs", files, "`xstate/graph`", script)


SPACES: dict[str, Callable[[str], list[str]]] = {"rate-filter-5": against_spin, "rate-xstate": against_xstate}
