"""Holds each of lint's rules to brute force. A finding is compared as its rule and its subject."""
from __future__ import annotations

import itertools
import re
import unittest
from collections import Counter
from collections.abc import Iterator

from census import Census, seeds
from judge import readings
from program import ProgramTest
from semantics import Json, Machine, State

Finding = tuple[str, object]


def unused(census: Census) -> Iterator[Finding]:
    visited = {state for _, state in census.visited()}
    yield from (("unreachable-state", s) for m in census.spec.machines for s in m.states if s not in visited)
    yield from (("dead-transition", n) for n in set(census.lines) - {census.lines[t] for t in census.taken()})
    happening = {(step.event or "").rpartition(".")[2] for s in census.steps for step in census.sound_steps(s)}
    declared = census.spec.shared + [event for m in census.spec.declared for event in m.events]
    yield from (("unused-event", event) for event in declared if event not in happening)


def overlaps(census: Census) -> Iterator[Finding]:
    for step in (step for state in census.steps for step in census.sound_steps(state)):
        for machine, taken in step.taken.items():
            offered = step.offered[machine]
            for other in offered if taken.guard != ("else",) else []:
                if other and other is not taken and (other.guard or taken.guard):
                    yield "overlapping-guards", tuple(sorted(census.lines[census.number(t)] for t in (taken, other)))


def standstills(census: Census, m: Machine) -> Iterator[Finding]:
    may_stop = census.where(lambda s: census.state_of(m, s) in m.terminal + m.accepting)
    moves = census.where(lambda s: any(m.name in step.movers for step in census.steps[s]))
    named = {t.event for t in m.transitions} - {"else"}
    takes_all = any(t.event == "else" for t in m.transitions)
    own = {*m.events, *(census.spec.shared if len(census.spec.machines) == 1 else [])} if takes_all else set()
    if m.listens and named | own <= set(m.listens):
        return
    if any(census.steps[s] for s in census.steps.keys() - may_stop - census.leading_to(moves)):
        yield "stuck-machine", m.name[:2]
    if m.terminal and moves - census.leading_to(may_stop):
        yield "cannot-finish", m.name[:2]


def has_silent_loop(census: Census) -> bool:
    looping: set[State] = set(census.steps)
    while over := {s for s in looping if not any(not e.event and e.after in looping for e in census.steps[s])}:
        looping -= over
    return bool(looping)


def expected(census: Census) -> set[Finding]:
    whole = {"deadlock": any(census.spec.holds(("deadlock",), state) for state in census.steps),
             "fault": census.faults(), "silent-loop": has_silent_loop(census)}
    return {*unused(census), *overlaps(census), *((rule, None) for rule, holds in whole.items() if holds),
            *itertools.chain(*(standstills(census, m) for m in census.spec.machines))}


def subject(finding: Json) -> object:
    message = finding["message"]
    match finding["rule"]:
        case "unreachable-state" | "unused-event":
            return message.split("'")[1].rpartition(".")[2]
        case "dead-transition":
            return finding["line"]
        case "overlapping-guards":
            return int(re.findall(r"on line (\d+)", message)[0]), finding["line"]
        case "stuck-machine" | "cannot-finish":
            return message[:2]
    return None


class Lint(ProgramTest):
    def test_every_rule_finds_what_brute_force_does(self) -> None:
        rules: Counter[str] = Counter()
        for seed in seeds(80):
            with self.subTest(seed=seed):
                census = Census(seed)
                wanted = expected(census)
                unfair = re.sub(r"(?m)^(strong )?fair .*", "", census.text)  # Fairness may rule a silent loop out.
                report = self.json("lint", self.write("a.fsm", unfair), exits=int(bool(wanted)))
                self.assertEqual({(f["rule"], subject(f)) for f in report["findings"]}, wanted)
                for finding in report["findings"]:
                    self.assertTrue(finding.get("proof") or readings(census.spec, finding["trace"]))
                rules.update({rule for rule, _ in wanted})
        self.assertEqual(len(rules), 9, rules)


if __name__ == "__main__":
    unittest.main()
