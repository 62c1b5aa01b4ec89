"""Writes N random machines of Python's `transitions`: each as the package draws it, and as it is found to behave.

BACKEND=pygraphviz draws with that package in place of `graphviz`.
"""
from __future__ import annotations

import contextlib
import copy
import inspect
import os
import random
import sys
from pathlib import Path
from typing import Any

from transitions.extensions import GraphMachine, HierarchicalGraphMachine, HierarchicalMachine  # type: ignore

TRIGGERS = ["a", "b", "c", "d"]
BACKEND = os.environ.get("BACKEND", "graphviz")


def random_states(rng: random.Random, prefix: str, depth: int, paths: list[str]) -> list[dict[str, Any]]:
    states = []
    for name in "xyz"[:rng.randint(2, 3)]:
        paths.append(prefix + name)
        state: dict[str, Any] = {"name": name}
        if depth > 0 and rng.random() < 0.4:
            state["children"] = random_states(rng, f"{prefix}{name}_", depth - 1, paths)
            names = [child["name"] for child in state["children"]]
            if initial := rng.choice([rng.choice(names), rng.choice(names), names, None]):
                state["initial"] = initial
        states.append(state)
    return states


def random_machine(rng: random.Random) -> tuple[dict[str, Any], list[str]]:
    """Each state S also has an internal trigger `in_S`, so two machines with the same traces have the same states."""
    paths: list[str] = []
    states = random_states(rng, "", 2, paths)
    rows: list[list[str | None]] = [[f"in_{path}", path, None] for path in paths]
    for source in paths:
        near = [path for path in paths if source.startswith(path[:-1]) or path.startswith(source)]
        rows += [[trigger, source, rng.choice([None, *near, *near])] for trigger in TRIGGERS if rng.random() < 0.3]
    arguments = {"states": states, "transitions": rows, "initial": rng.choice(states)["name"],
                 "auto_transitions": False, "ignore_invalid_triggers": True}
    return arguments, [*TRIGGERS, *(f"in_{path}" for path in paths)]


def drawn(arguments: dict[str, Any]) -> str:
    old = "graph_engine" not in inspect.signature(GraphMachine).parameters
    backend: dict[str, Any] = {"use_pygraphviz": BACKEND == "pygraphviz"} if old else {"graph_engine": BACKEND}
    graph = HierarchicalGraphMachine(**arguments, **backend).get_graph()
    return str(graph.string() if BACKEND == "pygraphviz" else graph.source)


def explored(machine: Any, triggers: list[str]) -> str:
    """All that the machine does, as a learned model."""
    states, lines = [machine.state], ["__start0 -> 0"]
    for number, state in enumerate(states):
        for trigger in triggers:
            machine.state = state
            if machine.trigger(trigger):
                if machine.state not in states:
                    states.append(machine.state)
                lines.append(f"{number} -> {states.index(machine.state)} [label={trigger}]")
    return "digraph {\n" + "\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    for seed in range(int(sys.argv[1])):
        config, events = random_machine(random.Random(seed))
        # The package fails on some parallel states that lie in others.
        with contextlib.suppress(ValueError):
            Path(f"drawn{seed}.dot").write_text(drawn(copy.deepcopy(config)))
            Path(f"run{seed}.dot").write_text(explored(HierarchicalMachine(**config), events))
