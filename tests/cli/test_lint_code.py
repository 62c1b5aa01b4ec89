"""Lint on XState and SCXML: findings are about what the author wrote, in its words, and once for their cause."""
from __future__ import annotations

import json
import unittest
from typing import Any

from program import ProgramTest

PRELUDE = "import { createMachine, setup, assign, fromPromise, not } from 'xstate'; import { ready, find } from 'p';\n"


class CodeTest(ProgramTest):
    def code(self, text: str) -> None:
        self.write("m.ts", PRELUDE + text)

    def findings(self, text: str, exits: int = 1) -> list[Any]:
        self.code(text)
        report = self.json("lint", "m.ts", exits=exits)
        self.assertEqual(report["undecided"], [])
        return list(report["findings"])

    def rules(self, text: str, exits: int = 1) -> list[tuple[str, int, bool]]:
        return [(each["rule"], each["line"], each["sure"]) for each in self.findings(text, exits)]


class Causes(CodeTest):
    def test_a_dead_transition_stands_for_the_states_behind_it(self) -> None:
        [finding] = self.findings("""createMachine({ initial: 'a', states: {
            a: { on: { STAY: 'a', GO: { guard: () => false, target: 'b' } } },
            b: { on: { GO: 'c' } },
            c: { initial: 'd', states: { d: { on: { GO: 'e' } }, e: {} }, on: { BACK: 'a' } } } });""")
        self.assertEqual((finding["line"], finding["message"]),
                         (3, "the transition on 'GO' in 'a' is never taken: its guard never holds there, "
                             "so 'b' and 'c' are unreachable"))

    def test_an_invoke_with_no_on_error_is_no_deadlock_too(self) -> None:
        [finding] = self.findings("""setup({ actors: { load: fromPromise(async () => { throw new Error('x'); }) } })
            .createMachine({ initial: 'a', states: { a: { on: { OPEN: 'b' } },
              b: { invoke: { src: 'load', onDone: 'a' } } } });""")
        self.assertEqual((finding["rule"], finding["line"]), ("no-on-error", 4))
        self.assertIn("onError", finding["message"])

    def test_in_version_4_it_explains_the_wait_that_follows(self) -> None:
        self.assertEqual(self.rules("""createMachine({ predictableActionArguments: true, initial: 'a', states: {
            a: { invoke: { src: () => find(), onDone: 'b' } }, b: { on: { AGAIN: 'a' } } } });""", 0),
                         [("no-on-error", 3, False)])

    def test_in_version_4_an_importer_may_supply_what_a_guard_needs(self) -> None:
        self.assertEqual(self.rules("""createMachine({ predictableActionArguments: true, context: { isNew: false },
            initial: 'a', states: { a: { on: { GO: [{ cond: (context) => context.isNew, target: 'a' }, 'a'] } } } });
            """, 0), [("dead-transition", 3, False)])

    def test_a_timeout_that_never_strikes_is_no_dead_transition_too(self) -> None:
        self.assertEqual(self.rules("""createMachine({ initial: 'a', states: {
            a: { after: { 100: 'b', 500: 'c' } }, b: { on: { GO: 'a' } }, c: { on: { GO: 'a' } } } });"""),
                         [("dead-timeout", 3, True)])

    def test_with_endless_data_a_trap_is_what_the_arrows_show(self) -> None:
        text = """setup({ types: { input: {} as { limit: number } } }).createMachine({ initial: 'work',
            context: ({ input }) => ({ tries: 0, limit: input.limit }), states: {
            work: { on: { FAIL: [{ guard: ({ context }) => context.tries < context.limit,
                                   actions: assign({ tries: ({ context }) => context.tries + 1 }) }, 'over'], MORE } },
            over: { type: 'final' }, OTHERS } });"""
        self.assertEqual(self.rules(text.replace("MORE", "").replace("OTHERS", ""), 0), [])
        trapped = text.replace("MORE", "SPIN: 'spin'").replace("OTHERS", "spin: { on: { SPIN: 'spin' } }")
        self.assertEqual(self.rules(trapped), [("cannot-finish", 6, True)])

    def test_a_type_of_events_may_serve_other_machines(self) -> None:
        self.assertEqual(self.findings("""type E = { type: 'GO' } | { type: 'OTHER' };
            createMachine({ types: {} as { events: E }, initial: 'a', states: { a: { on: { GO: 'a' } } } });""", 0), [])


class Added(CodeTest):
    MACHINE = """createMachine({ initial: 'boot', states: {
        boot: { always: [{ guard: () => ready(), target: 'a' }, { target: 'b' }] },
        a: { invoke: { src: fromPromise(() => find()), onDone: { actions: () => {} }, onError: 'b' },
             after: { 5: { actions: () => {} } }, on: { GO: 'b' } },
        b: { always: { guard: () => find(), target: 'a' }, on: { BACK: 'a' } } } });"""

    def test_nothing_that_the_reader_added_is_shown(self) -> None:
        self.assertEqual(self.findings(self.MACHINE, 0), [])
        converted = self.call("convert", "m.ts", "-o", "-").stdout
        shown = [self.call("cover", "m.ts").stdout, json.dumps(self.json("cover", "m.ts")),
                 self.call("draw", "m.ts", "-o", "m.dot") and (self.folder / "m.dot").read_text()]
        for bookkeeping in ("spent.", '"*"'):
            self.assertIn(bookkeeping, converted)
            for text in shown:
                self.assertNotIn(bookkeeping, str(text))
        self.assertEqual(len(self.json("cover", "m.ts")["transitions"]), 8)

    def test_many_free_choices_do_not_hide_what_lies_deep(self) -> None:
        fields = ", ".join(f"f{i}: () => Boolean(find({i}))" for i in range(16))
        flags = ", ".join(f"f{i}: false" for i in range(16))
        states = "".join(f"s{i}: {{ on: {{ MIX: {{ actions: assign({{ {fields} }}) }}, "
                         f"GO: {{ target: 's{(i + 1) % 16}', guard: ({{ context }}) => context.f{i} }} }} }},"
                         for i in range(16))
        self.code(f"createMachine({{ initial: 's0', context: {{ {flags} }}, states: {{ {states} }} }});")
        self.assertEqual({row["status"] for row in self.json("cover", "m.ts")["transitions"]}, {"covered"})


class FreeChoices(CodeTest):
    def test_a_trace_gives_the_truth_of_a_guard_as_it_is_written(self) -> None:
        for guard, said in (("context.user !== find(event.name)", "'context.user !== find(event.name)' is true"),
                            ("!ready()", "'ready()' is false"), ("!(find() > 1)", "'find() > 1' is false")):
            self.code(f"""createMachine({{ initial: 'out', context: {{ user: null }}, states: {{
                out: {{ on: {{ GO: {{ guard: ({{ context, event }}) => {guard}, target: 'inside' }} }} }},
                inside: {{ type: 'final' }} }} }});""")
            self.assertIn(said, self.call("reach", "inside", "m.ts").stdout)

    def test_a_deadlock_that_rests_on_a_guard_says_so(self) -> None:
        [finding] = self.findings("""createMachine({ initial: 'a', states: {
            a: { on: { GO: { guard: () => ready(), target: 'b' } } }, b: { type: 'final' } } });""", 0)
        self.assertEqual((finding["sure"], finding["trace"]["assumptions"][0]["message"]),
                         (False, "'ready()' is false"))

    def test_a_proof_is_not_sure_where_the_runtime_goes_on_past_a_fault(self) -> None:
        self.write("m.js", """import { createMachine } from 'xstate';
            export const m = createMachine({ predictableActionArguments: true, initial: 'a', states: {
              a: { on: { R: { target: ['b', 'c'] }, G: 'b' } }, b: { on: { B: 'a' } }, c: { on: { B: 'a' } } } });""")
        findings = self.json("lint", "m.js", exits=1)["findings"]
        self.assertEqual({each["rule"] for each in findings if each["sure"]}, {"fault"})

    def test_a_parent_may_give_a_chart_other_data(self) -> None:
        self.write("m.scxml", """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
            <datamodel><data id="v" expr="0"/></datamodel><state id="a">
            <transition cond="v === 1" target="f"><send target="#_parent" event="e"/></transition>
            <transition target="f"/></state><final id="f"/></scxml>""")
        [finding] = self.json("lint", "m.scxml")["findings"]
        self.assertEqual((finding["rule"], finding["sure"]), ("dead-transition", False))

    def test_a_transition_with_no_rival_is_not_said_to_have_one(self) -> None:
        self.write("m.scxml", """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0"><state id="a">
            <transition event="done.state.x" target="b"/><transition event="go" target="b"/></state>
            <final id="b"/></scxml>""")
        [finding] = self.json("lint", "m.scxml", exits=1)["findings"]
        self.assertIn("its event never comes there", finding["message"])

    def test_a_chart_may_start_at_a_history(self) -> None:
        self.write("m.scxml", """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" initial="h"><state id="b">
            <history id="h"><transition target="d"/></history><state id="c"/><state id="d"/></state></scxml>""")
        self.call("assert", "initially d", "m.scxml")

    def test_a_way_that_needs_no_free_choice_makes_it_sure(self) -> None:
        [finding] = self.findings("""createMachine({ initial: 'a', states: {
            a: { on: { JUMP: { guard: () => ready(), target: 'c' }, GO: 'b' } }, b: { on: { GO: 'c' } }, c: {} } });""")
        self.assertEqual([step["event"] for step in finding["trace"]["steps"]], ["GO", "GO"])

    def test_a_loop_within_a_step_that_only_counts_is_not_dead(self) -> None:
        self.write("a.fsm", """
            machine M { states a, b; initial a; events GO, BACK; var n: int = 0
              a + GO -> b
              b + always [unknown "more()"] { n := n + 1 }
              b + BACK -> a }""")
        report = json.loads(self.attempt("lint", "a.fsm", "--json", "--rule", "fault=off", "--timeout", "5").stdout)
        self.assertNotIn("dead-transition", [each["rule"] for each in report["findings"]])

    def test_lint_is_as_unsure_of_a_way_out_as_check(self) -> None:
        self.write("a.fsm", """
            machine Job { states busy, over; events POLL, END; initial busy; terminal over
              busy + POLL -> busy
              busy + END [unknown "ready()"] -> over }""")
        self.call("assert", "always possibly terminal", "a.fsm", exits=3)
        [question] = self.json("lint", "a.fsm", exits=3)["undecided"]
        self.assertEqual(question["rule"], "cannot-finish")
        self.assertIn("ready()", question["message"])


if __name__ == "__main__":
    unittest.main()
