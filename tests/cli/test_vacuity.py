"""A query does not pass in silence for want of a premise, or past a state that a step only passes through."""
from __future__ import annotations

import unittest
from typing import Any

from program import ProgramTest

COUNTER = """
    machine C {
      states up, goal; initial up
      events INC, NOOP
      var n: 0..5 = 0
      var x: 0..3
      fair INC
      up + INC [n < 5] { n := n + 1 }
      * + NOOP
    }
    def given(p, q) = p implies q
    """
WIPER = """
    import { createMachine } from 'xstate';
    export const m = createMachine({ initial: 'boot', context: { user: { age: 0 } }, states: {
      boot: { always: 'idle' },
      idle: { on: { GO: 'wipe', OPEN: 'door' } },
      wipe: { entry: () => console.log('wiped'), always: 'idle' },
      door: { initial: 'idle', states: { idle: { on: { PUSH: 'ajar' } }, ajar: {} } } } });
    """


class Premises(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("c.fsm", COUNTER)

    def test_each_kind_that_no_run_meets_is_named(self) -> None:
        for formula, premise in [
            ("always (n > 5 implies goal)", "n > 5"),
            ("(always n < 3) implies (eventually goal)", "always n < 3"),
            ("(initially (x > 1 and x < 2)) implies (always goal)", "initially (x > 1 and x < 2)"),
            ("always (up and (goal implies n == 9))", "goal"),
            ("always (n == 1 implies (n == 2 implies goal))", "n == 2"),
            ("always (n == 5 implies next (INC implies goal))", "INC"),
            ("always (n >= 0) and always (goal implies eventually n == 9)", "goal"),
            ("always (all i in 6..8: n == i implies goal)", "n == i"),
            ("always given(n > 7, goal)", "n > 7"),
            ("always (goal implies possibly n == 0)", "goal"),
        ]:
            with self.subTest(formula):
                text = self.call("assert", formula, "c.fsm", exits=1).stdout
                self.assertRegex(text, r"vacuous: no fair run meets its premise")
                self.assertIn(premise, text.partition("its premise")[2])
                self.assertIn("--allow-vacuous", text)
                self.assertIn(premise, self.result("assert", formula, "c.fsm", "--allow-vacuous")["vacuity"]["message"])

    def test_one_that_some_run_meets_or_that_is_denied_is_not(self) -> None:
        for formula in ("(always n < 6) implies (eventually n == 5)", "always (all i in 4..8: n == i implies up)",
                        "always ((goal implies n == 9) implies up)", "always (n == 1 implies (x == 2 implies up))"):
            with self.subTest(formula):
                self.assertFalse(self.result("assert", formula, "c.fsm")["vacuous"])

    def test_setting_crashes_aside_cannot_set_every_run_aside(self) -> None:
        self.write("m.js", """
            import { createMachine } from 'xstate';
            export const m = createMachine({ initial: 'a', states: {
              a: { on: { GO: { target: 'b', actions: () => { throw new Error('no'); } } } }, b: {} } });
            """)
        self.assertIn("always not crashed", self.result("assert", "(always not crashed) implies (always b)", "m.js",
                                                        exits=1)["vacuity"]["message"])


class PassingStates(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("m.js", WIPER)

    def test_a_pass_that_rests_on_one_is_vacuous(self) -> None:
        for formula in ("always not wipe", "always not boot", "always (GO implies next not wipe)"):
            with self.subTest(formula):
                self.assertRegex(self.call("assert", formula, "m.js", exits=1).stdout, "vacuous: .* entered and left")

    def test_a_reach_that_expects_none_passes_with_a_note(self) -> None:
        self.assertIn("'entered wipe'", self.call("reach", "wipe", "m.js", "--expect", "0").stdout)
        [note] = self.result("reach", "wipe", "m.js", "--expect", "0")["notes"]
        self.assertIn("entered and left within one step", note["message"])

    def events(self, *words: str, exits: int = 0) -> list[Any]:
        return [step["event"] for step in self.result(*words, exits=exits)["trace"]["steps"]]

    def test_entered_sees_it(self) -> None:
        self.assertEqual(self.events("assert", "always not entered wipe", "m.js", exits=1), ["GO"])
        self.call("assert", "always (entered wipe iff GO)", "m.js")

    def test_a_flat_machine_enters_the_target_of_a_transition(self) -> None:
        self.write("a.fsm", "machine M { states a, b; initial a; events STAY, LOOP, GO; a + STAY; a + LOOP -> a; "
                            "a + GO -> b }")
        self.call("assert", "always ((entered a iff LOOP) and (entered b iff GO))", "a.fsm")

    def test_a_formula_takes_the_names_that_code_has(self) -> None:
        self.assertEqual(self.events("reach", "door.ajar", "m.js"), ["OPEN", "PUSH"])
        self.assertEqual(self.events("reach", "door.idle", "m.js"), ["OPEN"])
        self.write("n.js", """
            import { createMachine, assign } from 'xstate';
            export const m = createMachine({ id: 'm', context: { n: 0, box: { size: 0 } }, on: {
              UP: { guard: ({ context }) => context.n < 2, actions: assign({ n: ({ context }) => context.n + 1 }) },
              GROW: { guard: ({ context }) => context.box.size < 1, actions: assign({ box: { size: 1 } }) } } });
            """)
        self.assertEqual(self.events("reach", "context.n == 2", "n.js"), ["UP", "UP"])
        self.assertEqual(self.events("reach", "m.context.box.size == 1", "n.js"), ["GROW"])
        self.assertIn("did you mean 'box.size'", self.refusal("reach", "context.box.sise == 1", "n.js"))


if __name__ == "__main__":
    unittest.main()
