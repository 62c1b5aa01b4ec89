"""Writes a machine's states and transitions flat, or as a random statechart that has the same steps."""
from __future__ import annotations

from random import Random

from data_code import block
from protocol import Process, Row


def row_text(row: Row, source: str, target: str | None, action: str) -> str:
    parts = [source + row.text.removeprefix(row.source), target and f"-> {target}", row.output and f"/ {row.output}"]
    text = " ".join(filter(None, [*parts, action]))
    return f"for j in {row.over} {{ {text} }}" if row.over else text


def flat_layout(process: Process) -> list[str]:
    states = [f"states {', '.join(process.states)}; initial {process.states[0]}"] if process.states else []
    return states + [row_text(row, row.source, row.target, block(row.action)) for row in process.rows]


def chart_layout(process: Process, rng: Random) -> list[str]:
    """States nest, and an action may run on entry, on exit, or in a later micro-step."""
    if not process.states:
        return flat_layout(process)
    inside, lines, names = [], [], {"*": [rng.choice(["*", "Around"])]}
    for state in process.states:
        names[state] = [state] + [f"Over_{state}"] * rng.randrange(2)
        inside.append(f"state Over_{state} {{ states {state} }}" if names[state][1:] else f"states {state}")
    sources = {state: rng.choice(options) for state, options in names.items()}  # One each, to keep the tiers.
    for n, row in enumerate(process.rows):
        source, action = sources[row.source], block(row.action)
        target = row.target and rng.choice(names[row.target])
        ways = ["entry", "exit", "always", "done"] * bool(target) + ["raise"] * (" + " in row.text.partition(" [")[0])
        way = rng.choice(ways) if ways and row.may_be_deferred and rng.random() < 0.8 else None
        if way == "raise":
            lines += [f"internal events Go{n}", f"{source} + Go{n} {f'-> {target} ' * bool(target)}{action}"]
            target, action = None, f"{{ raise Go{n} }}"
        elif way and target:
            held = {"entry": f"entry {action}", "exit": f"exit {action}", "done": f"final End{n}"}
            inside.append(f"state Via{n} {{ {held.get(way, '')} }}")
            lines.append(f"Via{n} + {'done' if way == 'done' else 'always'} -> {target} "
                         f"{action * (way not in ('entry', 'exit'))}")
            target, action = f"Via{n}", ""
        lines.append(row_text(row, source, target, action))
    states = f"state Around {{ {'; '.join(inside)} }}"
    if rng.random() < 0.3:
        states = f"parallel Both {{ {states}; states Beside }}"
    return [f"{states}; initial {process.states[0]}", *lines]
