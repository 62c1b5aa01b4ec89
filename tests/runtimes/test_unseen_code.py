"""What the real XState does through unseen code, a change in place, a failure or rounding is never proved away."""
from __future__ import annotations

import subprocess
import unittest
from pathlib import Path
from typing import Any

from program import ProgramTest
from real_xstate import run_script, run_xstate

HEAD = ("const { createMachine, assign, raise, stateIn, fromPromise, fromCallback, sendTo, sendParent, spawnChild } = "
        "require('xstate');\nmodule.exports = ")


def last_snapshot(source: str, *events: dict[str, str], version: int = 5) -> Any:
    [run] = run_xstate([{"version": version, "source": HEAD + source,
                         "events": [{"text": event["type"], "event": event} for event in events]}])
    return run["snapshots"][-1]


class UnseenCode(ProgramTest):
    def test_no_trap_is_proved_safe(self) -> None:
        """Each reaches `bad` in a way that is easy to miss. One whose chart is changed by code may be refused."""
        traps = sorted(Path(__file__).with_name("traps").glob("*.js"))
        self.assertEqual(run_script("run_traps.js", *traps), ["bad"] * len(traps))
        for trap in traps:
            with self.subTest(trap.name):
                status = self.attempt("assert", "always not bad", trap).returncode
                self.assertIn(status, (1, 2) if trap.name.startswith("config") else (1,))

    def test_a_missing_field_throws_wherever_it_has_gone(self) -> None:
        bodies = {"copied": "on: { SET: { actions: assign({ list: ({ event }) => event.items }) }, "
                            "GO: { guard: ({ context }) => context.list.length > 0 } }",
                  "looped over": "on: { SET: { guard: ({ event }) => { for (const item of event.items); } } }",
                  "spread": "on: { SET: { actions: assign(() => ({ ...(Math.random() > 0 && { list: null }) })) }, "
                            "GO: { guard: ({ context }) => context.list.length > 0 } }",
                  "in a result": "invoke: { src: 'load', onError: 'b', "
                                 "onDone: { guard: ({ event }) => event.output.user.id > 0 } }"}
        for way, body in bodies.items():
            with self.subTest(way):
                file = self.write("m.js", "setup({}).createMachine({ context: { list: [] }, initial: 'a', "
                                          f"states: {{ b: {{}}, a: {{ {body} }} }} }})")
                self.call("assert", "always not crashed", file, "--dialect", "v5", exits=1)

    def test_a_pass_says_that_it_takes_a_result_to_be_there(self) -> None:
        file = self.write("m.js", """createMachine({ context: { n: 0 }, initial: 'a', states: { b: { type: 'final' },
            a: { invoke: { src: 'load', onError: 'b',
                           onDone: { target: 'b', actions: assign({ n: ({ event }) => event.output.n }) } } } } })""")
        self.assertIn("is not missing where code reads a property", self.call("assert", "eventually b", file).stdout)

    def test_a_field_that_also_holds_text_may_get_any_number_from_outside(self) -> None:
        file = self.write("m.js", """createMachine({ context: { limit: 0 }, initial: 'a', states: { a: { on: {
            CLEAR: { actions: assign({ limit: '' }) },
            SET: { actions: assign({ limit: ({ event }) => event.limit }) } } } } })""")
        self.call("reach", "limit == 5", file)

    def test_sending_to_a_child_that_has_stopped_crashes(self) -> None:
        source = """createMachine({ initial: 'a', on: { PING: { actions: sendTo('kid', { type: 'X' }) } },
            states: { a: { invoke: { id: 'kid', src: fromCallback(() => {}) }, on: { GO: 'b' } }, b: {} } })"""
        self.assertFalse(last_snapshot(source, {"type": "PING"})["crashed"])
        self.assertRaises(subprocess.CalledProcessError, last_snapshot, source, {"type": "GO"}, {"type": "PING"})
        trace = self.result("assert", "always not crashed", self.write("m.js", HEAD + source), exits=1)["trace"]
        self.assertEqual([step["event"] for step in trace["steps"]], ["GO", "PING"])

    def test_a_callback_is_never_done(self) -> None:
        file = self.write("m.js", HEAD + """createMachine({ initial: 'a', states: { b: {},
            a: { invoke: { src: fromCallback(() => {}), onDone: 'b' } } } })""")
        self.call("assert", "always possibly b", file, exits=1)
        self.assertIn("is never done", self.attempt("lint", file).stdout)

    def test_a_pass_says_what_it_assumes_of_other_actors(self) -> None:
        for action, assumed in [("spawnChild('kid')", "no spawned actor fails"),
                                ("assign({ kid: ({ spawn }) => spawn('kid') })", "no spawned actor fails"),
                                ("sendParent({ type: 'X' })", "sends to is running")]:
            file = self.write("m.js", HEAD + "createMachine({ initial: 'a', states: { b: { type: 'final' }, "
                                             f"a: {{ on: {{ GO: {{ target: 'b', actions: {action} }} }} }} }} }})")
            self.assertIn(assumed, self.call("assert", "eventually b", file, "--dialect", "v5").stdout)

    def test_a_timeout_that_finds_its_guard_false_does_not_come_again(self) -> None:
        file = self.write("m.js", """createMachine({ context: { ready: false }, initial: 'a', states: { end: {},
            a: { after: { 10: { guard: ({ context }) => context.ready, target: 'end' } },
                 on: { READY: { actions: assign({ ready: true }) } } } } })""")
        trace = self.result("assert", "always possibly end", file, exits=1)["trace"]
        self.assertEqual([step["event"] for step in trace["steps"]], ["after.10.a"])

    def test_xstates_own_names_are_not_taken_for_a_wildcard(self) -> None:
        file = self.write("m.js", """createMachine({ id: 'm', initial: 'a', on: { '*': '.other' }, states: { other: {},
            a: { invoke: { src: 'load', onDone: 'b' } }, b: { after: { 10: 'c' } },
            c: { id: 'own', after: { 5: 'a' } } } })""")
        events = "xstate.init,xstate.done.actor.0.m.a,xstate.after.10.m.b"
        self.assertEqual(self.json("sim", file, "--events", events)["trace"]["states"][-1]["m"], "c")
        self.assertIn("there is no event", self.refusal("sim", file, "--events", events + ",xstate.after.5.own"))

    def test_version_4_keeps_an_error_from_a_wildcard(self) -> None:
        machine = """Machine({ id: 'M', initial: 'loading', states: { other: {}, done: {},
            loading: { invoke: { id: 'load', src: () => new Promise(() => {}), onDone: 'done' },
                       on: { '*': 'other' } } } })"""
        file = self.write("m.js", machine)
        states = self.json("sim", file, "--events", "error.platform.load")["trace"]["states"]
        self.assertEqual([state["M"] for state in states], ["loading", "loading"])

    def test_opposite_guards_that_are_not_translated_settle(self) -> None:
        file = self.write("m.js", """createMachine({ initial: 'empty', states: {
            empty: { always: { guard: () => localStorage.length > 0, target: 'filled' } },
            filled: { always: { guard: () => localStorage.length === 0, target: 'empty' } } } })""")
        self.call("assert", "always (empty or filled)", file)
        self.call("run", "empty and next (filled and next (empty and next filled))", file)

    def test_an_invocation_ends_once(self) -> None:
        file = self.write("m.js", """createMachine({ context: { ok: false }, initial: 'a', states: { failed: {},
            a: { invoke: { src: 'load', onDone: { actions: assign({ ok: true }) }, onError: 'failed' } } } })""")
        self.call("assert", "always not (failed and ok)", file)
        self.call("assert", "eventually failed", file, exits=1)

    def expect_overtaking(self, states: str, leaf: str) -> None:
        """`notify` leads to that leaf if it raises X, and nothing else does."""
        machine = f"createMachine({{ id: 'M', initial: 'p', states: {{ good: {{}}, bad: {{}}, {states} }} }})"
        raising = machine + ".provide({ actions: { notify: raise({ type: 'X' }) } })"
        self.assertEqual(last_snapshot(raising, {"type": "GO"})["leaves"], [leaf])
        self.call("reach", leaf, self.write("unseen.js", HEAD + machine))
        self.call("convert", "unseen.js", "-o", "unseen.fsm")
        self.call("reach", leaf, "unseen.fsm")
        plain = self.write("plain.js", HEAD + machine + ".provide({ actions: { notify() {} } })")
        self.call("reach", leaf, plain, exits=1)

    def test_a_raised_event_overtakes_a_completion(self) -> None:
        self.expect_overtaking("""p: { initial: 'a', onDone: 'good', states: {
            a: { on: { GO: { target: 'f', actions: 'notify' } } },
            f: { type: 'final', on: { X: '#M.bad' } } } }""", "bad")

    def test_a_raised_event_overtakes_another(self) -> None:
        self.expect_overtaking("""p: { on: { GO: { target: 'q', actions: ['notify', raise({ type: 'Y' })] } } },
            q: { on: { X: 'bad', Y: 'good' } }""", "bad")

    def test_a_completion_comes_after_its_state_has_moved_on(self) -> None:
        self.expect_overtaking("""p: { initial: 'a', onDone: [{ guard: stateIn('#b'), target: 'bad' }, 'good'],
            states: { a: { on: { GO: { target: 'f', actions: 'notify' } } }, b: { id: 'b' },
                      f: { type: 'final', on: { X: 'b' } } } }""", "bad")

    def test_a_failure_that_nothing_takes_crashes_version_5(self) -> None:
        machine = """createMachine({ id: 'M', initial: 'loading', states: {
            loading: { invoke: { id: 'load', src: fromPromise(() => new Promise(() => {})), onDone: 'ready' },
                       on: { CANCEL: 'ready' } },
            ready: { type: 'final' } } })"""
        real = last_snapshot(machine, {"type": "xstate.error.actor.load", "error": "failure"}, {"type": "CANCEL"})
        file = self.write("m.js", HEAD + machine)
        ours = self.json("sim", file, "--events", "error.invoke.load,CANCEL")["trace"]["states"][-1]
        self.assertEqual(ours, {"M": real["leaves"][0], "crashed": real["crashed"]})
        trace = self.result("assert", "eventually ready", file, exits=1)["trace"]
        self.assertEqual([step["event"] for step in trace["steps"]], ["error.invoke.load"])
        self.call("assert", "(always not crashed) implies eventually ready", file)

    def test_version_4_goes_on_but_is_never_done(self) -> None:
        file = self.write("m.js", """Machine({ id: 'M', initial: 'loading', states: {
            loading: { invoke: { id: 'load', src: 'load', onDone: 'ready' }, on: { RETRY: 'loading' } },
            ready: { type: 'final' } } })""")
        for events, state in [("error.invoke.load,done.invoke.load", "loading"),
                              ("error.invoke.load,RETRY,done.invoke.load", "ready")]:
            self.assertEqual(self.json("sim", file, "--events", events)["trace"]["states"][-1]["M"], state)

    def test_ten_tenths_fall_short_of_one(self) -> None:
        machine = """createMachine({ context: { p: 0 }, on: { ADD: {
            guard: ({ context }) => context.p < 1, actions: assign({ p: ({ context }) => context.p + 0.1 }) } } })"""
        self.assertGreater(last_snapshot(machine, *[{"type": "ADD"}] * 11)["context"]["p"], 1.05)
        file = self.write("m.js", HEAD + machine)
        self.assertEqual(len(self.result("assert", "always p <= 1.05", file, exits=1)["trace"]["steps"]), 11)
        self.call("assert", "always p <= 1.15", file)

    def test_the_mean_of_nothing_is_neither_high_nor_low(self) -> None:
        machine = """createMachine({ context: { sum: 0, count: 0, mean: 0 }, initial: 'adding', states: { judged: {},
            adding: { on: { ADD: { guard: ({ context: c }) => c.count < 3,
                                   actions: assign(({ context: c }) => ({ sum: c.sum + 4, count: c.count + 1 })) },
                            END: { target: 'ended',
                                   actions: assign({ mean: ({ context: c }) => c.sum / c.count }) } } },
            ended: { always: [{ guard: ({ context: c }) => c.mean > 3, target: 'judged' },
                              { guard: ({ context: c }) => c.mean <= 3, target: 'judged' }] } } })"""
        self.assertEqual(last_snapshot(machine, {"type": "END"})["leaves"], ["ended"])
        trace = self.result("reach", "ended", self.write("m.js", HEAD + machine))["trace"]
        self.assertEqual([step["event"] for step in trace["steps"]], ["END"])


if __name__ == "__main__":
    unittest.main()
