"""What the files show can happen is in the model of an XState machine, and a pass says what else it assumes."""
from __future__ import annotations

import re
import unittest
from pathlib import Path

from program import ProgramTest

HEAD = "import { createMachine, setup, assign, not } from 'xstate';\nimport { lookUp } from 'package';\n"


class JavaScriptTest(ProgramTest):
    def machine(self, a: str, context: str = "{ n: 0 }", before: str = "", after: str = "", name: str = "m.js") -> Path:
        """It starts in `a`, and has the states `good` and `bad`. In its code `C` stands for the usual parameters."""
        text = (f"{HEAD}{before}\nconst m = createMachine({{ id: 'M', context: {context}, initial: 'a',\n"
                f"  states: {{ good: {{}}, bad: {{}}, a: {a} }} }}){after};")
        return self.write(name, text.replace("C =>", "({ context: c, event: e }) =>"))

    def holds(self, formula: str, file: Path) -> list[str]:
        """Returns what the proof assumes."""
        text = self.call("assert", formula, file).stdout
        self.assertIn("proved", text)
        return re.findall(r"^  assumes that (.*) \(.*:\d+\)$", text, re.M)

    def fails(self, formula: str, file: Path, *options: str) -> None:
        self.assertEqual(self.result("assert", formula, file, *options, exits=1)["verdict"], "found")


def neither(value: str) -> str:
    """Transitions that lead to `bad` if the value is neither high nor low."""
    return f"[{{ guard: C => {value} >= 5, target: 'good' }}, {{ guard: C => {value} < 5, target: 'good' }}, 'bad']"


class WhatCanHappen(JavaScriptTest):
    def test_a_field_may_be_missing_unless_its_type_says_that_it_is_there(self) -> None:
        state = f"{{ on: {{ SET: {neither('e.v')} }} }}"
        self.fails("always not bad", self.machine(state))
        typed = "{}, types: { events: {} as { type: 'SET'; v%s: number } }"
        self.fails("always not bad", self.machine(state, typed % "?", name="m.ts"))
        self.holds("always not bad", self.machine(state, typed % "", name="m.ts"))

    def test_an_optional_input_may_be_missing(self) -> None:
        context = "({ input }) => ({ limit: input.limit }), types: { input: {} as { limit%s: number } }"
        state = f"{{ always: {neither('c.limit')} }}"
        self.fails("always not bad", self.machine(state, context % "?", name="m.ts"))
        self.holds("always not bad", self.machine(state, context % "", name="m.ts"))

    def test_parsing_may_give_nan(self) -> None:
        for parsed in ("parseInt(e.text)", "Number(e.text)", "+e.text", "parseFloat(e.text)"):
            self.fails("always not bad", self.machine(f"{{ on: {{ SET: {neither(parsed)} }} }}"))

    def test_texts_are_compared_by_their_letters_and_a_word_is_no_number(self) -> None:
        context = "{ word: 'a', blank: '' }"
        self.fails("always not bad", self.machine("{ always: { guard: C => c.word < 'b', target: 'bad' } }", context))
        self.fails("always not bad", self.machine(f"{{ always: {neither('c.word')} }}", context))
        self.holds("always good", self.machine(f"{{ always: {neither('c.blank')} }}", context))

    def test_a_sum_of_fractions_is_rounded(self) -> None:
        self.fails("always not bad", self.machine("""{ on: {
            PAY: { guard: C => e.v === 0.1 || e.v === 0.2, actions: assign({ n: C => c.n + e.v }) },
            CHECK: { guard: C => c.n > 0.3 && c.n < 0.35, target: 'bad' } } }"""))

    def test_code_that_throws_stops_the_machine(self) -> None:
        context = "{ user: null }"
        for state in ["{ on: { GO: { target: 'good', actions: () => { throw new Error('no'); } } } }",
                      "{ on: { GO: { target: 'good', guard: C => { const { id } = c.user; return true; } } } }",
                      "{ on: { GO: { target: 'good', actions: assign({ all: C => [...c.user] }) } } }",
                      "{ invoke: { src: 'load', data: { id: (c) => c.user.id }, onDone: 'good', onError: 'good' } }",
                      "{ invoke: { src: 'load', input: C => c.user.id, onDone: 'good', onError: 'good' } }"]:
            with self.subTest(state):
                self.fails("eventually good", self.machine(state, context), f"--dialect=v{5 - ('data' in state)}")

    def test_an_implementation_that_is_provided_elsewhere_counts(self) -> None:
        text = f"""{HEAD}const base = setup({{ guards: {{ allowed: () => false }} }}).createMachine({{ initial: 'a',
            states: {{ a: {{ on: {{ GO: {{ guard: 'allowed', target: 'bad' }} }} }}, bad: {{}} }} }});"""
        self.holds("always not bad", self.write("m.js", text))
        self.fails("always not bad", self.write("m.js", text + "base.provide({ guards: { allowed: () => true } });"))

    def test_a_placeholder_may_be_replaced_or_throw(self) -> None:
        file = self.write("m.js", f"""{HEAD}export default setup({{ guards: {{ ok: () => {{ throw new Error(); }} }} }})
            .createMachine({{ initial: 'a', states: {{ b: {{}},
                a: {{ on: {{ GO: {{ guard: 'ok', target: 'b' }} }} }} }} }});""")
        self.call("reach", "b", file)
        self.call("reach", "crashed", file)

    def test_a_parent_supplies_the_context_of_version_4(self) -> None:
        parent = "; createMachine({ invoke: { src: m, data: () => ({ dirty: true }) } })"
        state = "{ always: { cond: (c) => c.dirty, target: 'bad' } }"
        self.holds("always not bad", self.machine(state))
        self.fails("always not bad", self.machine(state, after=parent), "--machine", "M")


class Assumptions(JavaScriptTest):
    def test_a_machine_that_is_translated_whole_assumes_nothing(self) -> None:
        state = "{ on: { GO: { guard: C => c.n < 3, actions: assign({ n: C => c.n + 1 }) } } }"
        self.assertEqual(self.holds("always n <= 3", self.machine(state)), [])

    def test_only_a_proof_that_leans_on_a_type_says_so(self) -> None:
        file = self.machine("{ on: { SET: { actions: assign({ n: C => Math.abs(e.v) }) } } }",
                            "{ n: 0 }, types: { events: {} as { type: 'SET'; v: number } }", name="m.ts")
        self.assertEqual(self.holds("always not bad", file), [])
        [assumed] = self.holds("always n >= 0", file)
        self.assertIn("TypeScript types", assumed)
        self.assertIn(f"  assumes that {assumed} ({file}:4)", self.call("assert", "always n >= 0", file).stdout)
        [listed] = self.result("assert", "always n >= 0", file)["assumptions"]
        self.assertEqual((listed["message"], listed["line"]), (assumed, 4))
        self.call("convert", file, "-o", "m.fsm")
        self.assertIn(f"// This assumes that {assumed}.", (self.folder / "m.fsm").read_text())

    def test_only_progress_leans_on_a_package_not_throwing(self) -> None:
        file = self.machine("{ on: { GO: { target: 'good', actions: () => lookUp() } } }", "{}")
        self.assertEqual(self.holds("always not bad", file), [])
        for formula in ("eventually good", "always (deadlock implies good)"):
            self.assertRegex("".join(self.holds(formula, file)), "^packages.* throw")
        self.assertNotIn("assumptions", self.result("reach", "good", file))

    def test_an_import_keeps_its_assumptions(self) -> None:
        self.machine("{ on: { GO: 'good' } }", after="; createActor(m, { snapshot: lookUp() })")
        spec = self.write("spec.fsm", 'import "m.js" as Other\n')
        self.assertRegex("".join(self.holds("always not bad", spec)), "^a saved state")


class Lengths(JavaScriptTest):
    def queue(self, take: str, limit: int = 3) -> Path:
        return self.machine(f"""{{ on: {{
            PUT: {{ guard: C => c.rows.length < {limit}, actions: assign({{ rows: C => [...c.rows, e.row] }}) }},
            TAKE: {{ guard: C => c.rows.length > 0, actions: {take} }} }} }}""", "{ rows: [] }")

    def test_a_queue_stays_within_its_limit(self) -> None:
        for rest in ("c.rows.slice(1)", "c.rows.slice(0, -1)", "{ const [, ...rest] = c.rows; return rest; }",
                     "c.rows.filter((row) => row !== e.row)", "c.rows.concat(1).slice(-2)"):
            with self.subTest(rest):
                file = self.queue(f"assign({{ rows: C => {rest} }})")
                self.assertEqual(self.holds('always "rows.length" in 0..3', file), [])
                self.fails('always "rows.length" < 3', file)

    def test_a_list_that_is_only_asked_whether_it_is_empty_is_a_flag(self) -> None:
        file = self.machine("""{ on: { PUT: { actions: assign({ rows: C => [e.row, ...c.rows] }) },
            SEND: [{ guard: C => c.rows.length === 0, target: 'bad' }, 'good'] } }""", "{ rows: [] }")
        self.holds('always (good iff "rows.nonempty" and not a)', file)
        self.assertEqual(self.json("info", file)["free_choices"], [])

    def test_a_length_that_changes_in_place_is_not_known(self) -> None:
        go = "GO: { guard: C => c.rows.length > 0, target: 'bad' }"
        self.holds("always not bad", self.machine(f"{{ on: {{ {go} }} }}", "{ rows: [] }"))
        for change in ("c.rows.push(1)", "c.rows[0] = 1", "c.rows.length = 1", "grow(c.rows)"):
            with self.subTest(change):
                self.fails("always not bad", self.machine(f"{{ on: {{ {go}, ADD: {{ actions: C => {change} }} }} }}",
                                                          "{ rows: [] }", "const grow = (rows) => rows.unshift(1);"))


class SameCode(JavaScriptTest):
    GUARD = "C => c.rows.some((row) => row.done)"
    LOAD = "LOAD: { actions: assign({ rows: C => e.rows }) }"

    def test_a_pure_guard_has_one_value_in_a_state(self) -> None:
        for guard, is_pure in ((self.GUARD, True), ("() => lookUp()", False)):
            go = f"[{{ guard: {guard}, target: 'good' }}, {{ guard: not({guard}), target: 'good' }}, 'bad']"
            file = self.machine(f"{{ on: {{ GO: {go}, {self.LOAD} }} }}", "{ rows: [] }")
            self.call("convert", file, "-o", "m.fsm")
            for spec in (file, self.folder / "m.fsm"):
                if is_pure:
                    self.holds("always not bad", spec)
                else:
                    self.fails("always not bad", spec)
            self.call("equiv", file, "m.fsm")

    def test_a_pure_guard_keeps_its_value_until_its_data_is_assigned(self) -> None:
        def chart(between: str) -> Path:
            return self.machine(f"""{{ initial: 'x', on: {{ {between} }}, states: {{
                x: {{ on: {{ {self.LOAD}, GO: {{ guard: {self.GUARD}, target: 'y' }} }} }},
                y: {{ on: {{ GO: {{ guard: not({self.GUARD}), target: '#M.bad' }} }} }} }} }}""", "{ n: 0, rows: [] }")
        self.holds("always not bad", chart("COUNT: { actions: assign({ n: 1 }) }"))
        for between in (self.LOAD, "ANY: { actions: 'elsewhere' }", "ADD: { actions: C => c.rows.pop() }"):
            self.fails("always not bad", chart(between))

    def test_code_is_the_same_whatever_its_layout_and_no_longer_once_what_it_leans_on_changes(self) -> None:
        def version(name: str, helper: str = "(row) => row.done", load: str = self.LOAD) -> Path:
            state = f"{{ on: {{ {load}, GO: [{{ guard: C => c.rows.some(isDone), target: 'good' }}, 'bad'] }} }}"
            return self.machine(state.replace("'good'", "'a'"), "{ rows: [] }", f"const isDone = {helper};", name=name)
        old = version("old.js")
        self.call("equiv", old, version("same.js", "(item) => /* finished */\n item.done"))
        self.call("equiv", old, version("helper.js", "(row) => !row.done"), exits=3)
        self.call("equiv", old, version("data.js", load=self.LOAD.replace("e.rows", "e.others")), exits=3)

    def test_an_equivalence_says_what_it_assumes_and_what_it_leaves_out(self) -> None:
        old, new = (self.machine(f"{{ on: {{ GO: {{ actions: () => lookUp({key}) }} }} }}", name=f"m{key}.js")
                    for key in (1, 2))
        self.assertEqual(self.call("equiv", old, old).stderr, "")
        self.assertIn("what it does is not compared", self.call("equiv", old, new).stderr)
        self.assertIn("assumes that packages", self.call("equiv", old, new).stdout)
        self.assertEqual(len(self.json("equiv", old, new)["assumptions"]), 2)


if __name__ == "__main__":
    unittest.main()
