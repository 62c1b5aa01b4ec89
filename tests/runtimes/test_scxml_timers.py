"""Whatever order SCION's timers strike in is a run of the model, and an order that no clock gives is none.

FIRST_SEED and SEEDS widen the search.
"""
from __future__ import annotations

import os
import random
import unittest
from typing import Any

from program import ProgramTest
from real_xstate import run_script

FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", 25)))
TIMERS = ["t0", "t1", "t2"]


def chart(inner: str) -> str:
    return f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">{inner}</scxml>'


def random_case(seed: int) -> dict[str, Any]:
    rng = random.Random(seed)

    def action() -> str:
        timer = rng.choice(TIMERS)
        if rng.random() < 0.3:
            return f'<cancel sendid="{timer}"/>'
        return f'<send id="{timer}" event="{timer}" delay="{rng.choice([10, 30, 70])}ms"/>'

    def state(region: str, number: int) -> str:
        rows = "".join(f'<transition event="{event}" target="{region}{rng.randrange(3)}"/>'
                       for event in rng.sample([*TIMERS, "go"], 2))
        entry = "".join(action() for _ in range(rng.randint(0, 2)))
        return f'<state id="{region}{number}"><onentry>{entry}</onentry>{rows}</state>'

    regions = "".join(f'<state id="{name}">{"".join(state(name, i) for i in range(3))}</state>' for name in "ab")
    return {"source": chart(f'<parallel id="all"><transition event="go {" ".join(TIMERS)}"/>{regions}</parallel>'),
            "script": [rng.choice(["go", 5, 15, 40, 80]) for _ in range(12)]}


class Timers(ProgramTest):
    def test_each_real_run_is_one_of_the_model(self) -> None:
        cases = [random_case(seed) for seed in SEEDS]
        struck = 0
        for seed, case, steps in zip(SEEDS, cases, run_script("run_scxml.js", given=cases)):
            formula = "true"
            for step in reversed(steps[:10]):
                struck += step["event"].startswith("timer.")
                # An event that is no timeout may come from the environment instead.
                taken = f"\"{step['event']}\" or {step['event'].removeprefix('timer.')}"
                formula = f"({taken}) and next ({' and '.join(step['active'])} and {formula})"
            with self.subTest(seed=seed):
                self.call("run", formula, self.write("chart.scxml", case["source"]))
                log = "".join(f"{step['time']} {step['event']}\n" for step in steps)
                self.call("replay", "chart.scxml", self.write("run.log", log))
        self.assertGreater(struck, len(SEEDS))

    def test_a_longer_timer_wins_only_if_it_started_first(self) -> None:
        long, short = '<send event="long" delay="1s"/>', '<send id="s" event="short" delay="100ms"/>'
        for first, second, can_be_late in ((long + short, "", False), (short, long, False), (long, short, True),
                                           (long + short, '<cancel sendid="s"/>', True)):
            with self.subTest(first=first, second=second):
                file = self.write("chart.scxml", chart(f"""<state id="waiting"><onentry>{first}</onentry>
                    <transition event="short" target="soon"/><transition event="long" target="late"/>
                    <state id="a"><transition event="go" target="b">{second}</transition></state><state id="b"/>
                    </state><final id="soon"/><final id="late"/>"""))
                self.call("reach", "late", file, exits=0 if can_be_late else 1)

    def test_a_delay_is_a_lower_bound_from_the_latest_start(self) -> None:
        file = self.write("chart.scxml", chart("""<state id="idle"><transition event="go" target="waiting"/></state>
            <state id="waiting"><onentry><send id="s" event="over" delay="1.5s"/></onentry>
            <onexit><cancel sendid="s"/></onexit>
            <transition event="go" target="waiting"/><transition event="over" target="idle"/></state>"""))
        self.call("assert", "always (go implies next always within 1499 waiting)", file)
        self.call("assert", "always (go implies next always within 1500 waiting)", file, exits=1)
        self.call("replay", file, self.write("a.log", "0 go\n100 go\n1600 timer.over"))
        early = self.call("replay", file, self.write("a.log", "0 go\n100 go\n1550 timer.over"), exits=1)
        self.assertIn("comes 50 too soon", early.stdout)


if __name__ == "__main__":
    unittest.main()
