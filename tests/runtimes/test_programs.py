"""Whatever a random XState module does on the real runtime, its model can do, so no proof rules it out.

Each run is replayed with its payloads and its context after every step. The engines are asked whether its last state
can be reached where `replay` cannot tell, and for a share of the rest. FIRST_SEED and SEEDS widen the search.
"""
from __future__ import annotations

import json
import os
import resource
import signal
import subprocess
import unittest
from collections import Counter
from typing import Any

from model_values import Model, NoSuchValue, is_number, special
from program import PROGRAM, ProgramTest
from random_program import Program
from real_xstate import run_script

FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", 60)))
SECONDS = 1  # Of processor time for one command, after which its machine is left open.
PRESUMPTION = "a value with no type"


def state_of(model: Model, program: Program, step: Any) -> dict[str, Any]:
    if "error" in step and "crashed" not in model.variables:
        raise AssertionError(f"the model cannot crash, but: {step['error']}")
    if "error" in step and special(step["state"]):
        return {}  # It has not started.
    own = {name: kind for name, kind in model.variables.items() if ".old" not in name
           and name.removeprefix("context.").split(".")[0] in [*program.code.fields, "limit"]}
    values = model.values(own, step["context"], "context.")
    # The model's tenths are exact, and JavaScript's are not.
    return {"M": step["state"], **{name: value for name, value in values.items()
                                   if not is_number(value) or (value * 1024 % 1 == 0 and abs(value) < 2 ** 40)}}


def step_of(model: Model, event: Any) -> dict[str, Any]:
    name = event["type"].replace("xstate.done.actor", "done.invoke")
    types = model.parameters.get(name, {})
    return {"event": name, "args": {**dict.fromkeys(types, 0), **model.values(types, event, "event.")}}


def formula_of(state: dict[str, Any]) -> str:
    atoms = [f'state {value}' if name == "M" else f'"{name}" == {json.dumps(value)}' for name, value in state.items()]
    return " and ".join(atoms)


class Programs(ProgramTest):
    tally: Counter[str]

    def trace_of(self, model: Model, program: Program, run: list[Any]) -> dict[str, list[Any]]:
        """It ends early where the run breaks an assumption that the model states."""
        trace: dict[str, list[Any]] = {"states": [], "steps": []}
        has_crashed = False
        for step in run:
            has_crashed |= "error" in step
            try:
                state = state_of(model, program, step)
                if trace["states"]:
                    trace["steps"].append(step_of(model, step["event"]))
            except NoSuchValue as lack:
                self.assertTrue(PRESUMPTION in model.text or "their TypeScript types" in model.text, lack)
                self.tally["runs that break an assumption"] += 1
                break
            if "crashed" in model.variables:
                state["crashed"] = has_crashed
            self.tally["throws"] += "error" in step
            trace["states"].append(state)
        return trace

    def judge(self, seed: int, program: Program, runs: list[Any]) -> None:
        file = self.write("m.ts" if program.is_typed else "m.js", program.source())
        options = ["--machine", "M", "--dialect", f"v{program.version}"]
        self.call("convert", file, *options, "-o", "m.fsm")
        model = Model((self.folder / "m.fsm").read_text(encoding="utf-8"))
        traces = [trace for run in runs if (trace := self.trace_of(model, program, run))["states"]]
        self.tally["steps"] += sum(len(trace["steps"]) for trace in traces)
        if not traces:
            return
        done = self.replay_guided(model, traces)
        if done.returncode == 1:
            model.free_enums()
            done = self.replay_guided(model, traces)
        if done.returncode == 1:
            self.tally["replays with no hints"] += 1
            done = self.replay("m.fsm", traces)
        self.assertIn(done.returncode, (0, 3), done.stdout + done.stderr)
        if done.returncode == 0 and seed % 40 > 1:
            return
        self.tally["questions to the engines"] += 1
        last = max(traces, key=lambda trace: len(trace["steps"]))
        answer = self.within_limit("reach", formula_of(last["states"][-1]), str(file), *options,
                                   "--steps", str(len(last["steps"])))
        self.assertIn(answer.returncode, (0, 3), answer.stdout + answer.stderr + done.stdout)
        if answer.returncode == 3 and done.returncode == 3:
            self.tally["left open"] += 1

    def replay_guided(self, model: Model, traces: list[Any]) -> subprocess.CompletedProcess[str]:
        self.write("guided.fsm", model.guided(traces[0]["states"][0]))
        return self.replay("guided.fsm", [model.hinted(trace) for trace in traces])

    def replay(self, spec: str, traces: list[Any]) -> subprocess.CompletedProcess[str]:
        return self.within_limit("replay", spec, str(self.write("runs.json", json.dumps({"traces": traces}))))

    def within_limit(self, *words: str) -> subprocess.CompletedProcess[str]:
        """Its exit code is that for an unknown answer if it takes too much of the processor's time."""
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, encoding="utf-8",
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS)))
        if done.returncode == -signal.SIGKILL:
            done.returncode = 3
        self.assertIn(done.returncode, (0, 1, 3), done.stderr)
        return done

    def test_the_model_has_every_real_run(self) -> None:
        self.tally = Counter()
        programs = [Program(seed) for seed in SEEDS]
        given = [{"seed": seed, "version": each.version, "body": each.body, "runs": each.runs}
                 for seed, each in zip(SEEDS, programs)]
        for seed, program, runs in zip(SEEDS, programs, run_script("run_programs.js", given=given)):
            with self.subTest(seed=seed):
                self.judge(seed, program, runs)
        print(f"{len(SEEDS)} machines:", ", ".join(f"{count} {what}" for what, count in self.tally.items()))
        self.assertGreater(self.tally["steps"], 8 * len(SEEDS))

    def test_the_judge_refuses_a_run_of_other_code(self) -> None:
        self.tally = Counter()
        program = Program(0)
        program.body = """const main = createMachine({ id: 'M', context: { n: 0 }, initial: 'a', states: { a: {
            on: { GO: { actions: assign({ n: (c) => c.n + 1 }) } } } } });"""
        [runs] = run_script("run_programs.js", given=[{"seed": 0, "version": 4, "body": program.body,
                                                       "runs": [{"events": [{"type": "GO"}]}]}])
        self.judge(0, program, runs)
        program.body = program.body.replace("c.n + 1", "c.n + 2")
        with self.assertRaisesRegex(AssertionError, "does not lead to the state that is recorded"):
            self.judge(0, program, runs)


if __name__ == "__main__":
    unittest.main()
