"""Random statecharts and events give the same states and context on the real XState as in `fsmcheck sim`.

FIRST_SEED and SEEDS widen the search.
"""
from __future__ import annotations

import json
import os
import subprocess
import unittest
from pathlib import Path
from typing import Any

from program import PROGRAM, ProgramTest
from random_chart import Chart
from real_xstate import run_xstate

FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", 120)))


def from_xstate(snapshot: Any) -> Any:
    return {"leaves": sorted(leaf.split(".")[-1] for leaf in snapshot["leaves"]), "context": snapshot["context"]}


def from_fsmcheck(state: Any) -> Any:
    context = {name: state[name] for name in ("n", "m", "on", "fuel")}
    context["mode"] = state["mode"].strip("'")
    context["slot"] = None if "null" in (state["slot"], state.get("slot.type")) else state["slot"]
    context["box"] = {"v": state["box.v"]}
    leaves = state["s0"] if isinstance(state["s0"], list) else [state["s0"]]
    return {"leaves": sorted(leaf.removesuffix(".(none)").split(".")[-1] for leaf in leaves), "context": context}


class XStateTest(ProgramTest):
    def agree(self, file: Path, run: Any) -> None:
        done = self.attempt("sim", file, "--events", ",".join(run["sent"]), "--json")
        states = json.loads(done.stdout)["trace"]["states"]
        if "XState 4 has a valid configuration" not in done.stdout:
            self.assertEqual((done.returncode, len(states)), (0, len(run["snapshots"])), done.stdout[-500:])
        for position, (ours, theirs) in enumerate(zip(states, run["snapshots"])):
            self.assertEqual(from_fsmcheck(ours), from_xstate(theirs), f"after {run['sent'][:position]}")

    def compare(self, version: int) -> int:
        """Returns how many charts were compared."""
        charts = [Chart(seed, version) for seed in SEEDS]
        compared = 0
        runs = run_xstate([{"version": version, "source": chart.source, "events": chart.events,
                            "timeouts": chart.timeouts} for chart in charts])
        for seed, chart, run in zip(SEEDS, charts, runs):
            if not run["sent"]:
                continue
            with self.subTest(seed=seed):
                file = self.write("chart.js", chart.source)
                converted = self.folder / f"chart{seed}.fsm"
                done = subprocess.run([PROGRAM, "convert", file, "-o", converted], capture_output=True, text=True)
                if f"not supported for XState {version}" in done.stderr:
                    continue
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn("not translated", done.stderr)
                self.agree(file, run)
                if seed % 3 == 0:
                    self.agree(converted, run)
                compared += 1
        print(f"XState {version}: {compared} of {len(SEEDS)} charts compared")
        return compared

    def test_version_5(self) -> None:
        self.assertGreater(self.compare(5), len(SEEDS) * 0.5)

    def test_version_4(self) -> None:
        self.assertGreater(self.compare(4), len(SEEDS) * 0.25)


if __name__ == "__main__":
    unittest.main()
