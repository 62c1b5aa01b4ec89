"""XState's versions and keys, the parts of a configuration that are not known, and the order of timeouts."""
from __future__ import annotations

import json
import unittest

from program import ProgramTest

WILDCARD = """{ initial: 'shut', context: { badge: false }, on: { 'key.turn': '.forced' }, states: {
    shut: { on: { 'key.turn': { guard: ({ context }) => context.badge, target: 'open' }, 'key.*': 'alarm' } },
    open: {}, alarm: { on: { 'key.turn': {} } }, forced: {} } }"""


class XStateTest(ProgramTest):
    def machine(self, config: str, options: str = "{}") -> None:
        self.write("m.js", f"""import {{ createMachine, assign, actions }} from 'xstate';
            import {{ hidden }} from 'elsewhere';
            createMachine({config}, {options});""")

    def depend_on(self, version: str) -> None:
        self.write("package.json", json.dumps({"dependencies": {"xstate": version}}))

    def can(self, formula: str) -> bool:
        done = self.attempt("reach", formula, "m.js")
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.returncode == 0

    def reached(self, states: str) -> str:
        return " ".join(state for state in states.split() if self.can(state))


class Versions(XStateTest):
    def test_a_wildcard_follows_a_failed_guard_only_from_5_32_2(self) -> None:
        self.machine(WILDCARD)
        for version, outcomes in (("5.32.1", ["forced"]), ("~5.20.0", ["forced"]), (">=5.1.0 <5.30.0", ["forced"]),
                                  ("^5.32.2", ["alarm"]), ("latest", ["alarm"]), ("^5.19.0", ["forced", "alarm"])):
            with self.subTest(version=version):
                self.depend_on(version)
                self.assertEqual([state for state in ("forced", "alarm")
                                  if self.can(f"shut and \"key.turn\" and next {state}")], outcomes)

    def test_what_is_installed_or_locked_narrows_a_range(self) -> None:
        self.machine(WILDCARD)
        self.depend_on("^5.19.0")
        for name, text in (("node_modules/xstate/package.json", '{"version": "5.20.1"}'),
                           ("package-lock.json", '{"packages": {"node_modules/xstate": {"version": "5.20.1"}}}'),
                           ("yarn.lock", '#\nxstate@^4.0.0:\n  version "4.38.3"\nxstate@^5.19.0:\n  version "5.20.1"'),
                           ("pnpm-lock.yaml", "packages:\n  '@xstate/react@5.40.0': {}\n  xstate@5.20.1: {}")):
            with self.subTest(name=name):
                file = self.write(name, text)
                self.assertFalse(self.can('shut and "key.turn" and next alarm'))
                file.unlink()

    def test_version_6_is_refused_by_its_package_or_its_forms(self) -> None:
        for state in ("{ timeout: 5, onTimeout: 'a' }", "{ on: { E: { to: () => ({}) } } }", "{ on: { E: () => 1 } }",
                      "{ entry: () => { return { context: {} }; } }"):
            self.machine(f"{{ initial: 'a', states: {{ a: {state} }} }}")
            self.assertIn("XState 6", self.refusal("info", "m.js"))
        self.machine("{}")
        self.depend_on("^6.0.0-alpha.1")
        self.assertRegex(self.refusal("info", "m.js"), r"package.json:1:\d+: error: XState 6 is not supported")
        self.call("info", "m.js", "--dialect", "v5")

    def test_a_key_of_the_other_version_is_ignored_as_the_runtime_ignores_it(self) -> None:
        self.machine("{ initial: 'a', states: { a: { on: { E: { guard: () => false, target: 'b' } } }, b: {} } }")
        self.depend_on("^4.38.0")
        self.assertRegex(self.call("reach", "b", "m.js").stderr, "(?s)XState 4 ignores 'guard'.*did you mean 'cond'")

    def test_each_part_knows_its_keys(self) -> None:
        self.machine("{ inital: 1, initial: 'a', states: { a: { onEntry: 'x', on: { E: { taget: 'a' } }, "
                     "invoke: { src: 's', onFail: 'a', onError: {} } } } }", "{ services: {} }")
        self.depend_on("5.33.0")
        messages = self.call("info", "m.js").stderr
        for key in ("inital", "onEntry", "taget", "onFail", "services"):
            self.assertIn(f"XState 5 ignores '{key}'", messages)

    def test_all_faults_are_reported_at_once(self) -> None:
        self.machine("{ initial: 'x', states: { a: { on: { E: 'y', F: '.z' } }, b: { type: 'fianl' } } }")
        self.assertEqual(self.refusal("info", "m.js").count("error:"), 4)

    def test_routes(self) -> None:
        self.machine("{ initial: 'a', states: { a: {}, b: { id: 'b', route: {} }, c: { id: 'c' } } }")
        self.assertEqual(self.reached("b c"), "b")

    def test_version_4_faults_only_where_regions_do_clash(self) -> None:
        chart = """{ predictableActionArguments: true, initial: 'p', states: { out: {}, p: { type: 'parallel', states: {
            l: { initial: 'l1', states: { l1: { on: { GO: 'l2' } }, l2: { on: { E: '#(machine).out' } } } },
            r: { initial: 'r1', states: { r1: { on: { %s E: 'r2' } }, r2: {} } } } } } }"""
        self.machine(chart % "GO: 'r2',")
        self.call("assert", "always (l2 implies r2)", "m.js")
        self.machine(chart % "")
        self.assertIn("valid configuration", self.call("assert", "always (p or out)", "m.js", exits=1).stdout)

    def test_version_4_moves_its_own_region_and_another(self) -> None:
        self.machine("""{ predictableActionArguments: true, type: 'parallel', states: {
            l: { initial: 'l1', states: { l1: { on: { E: { target: ['#r2', 'l2'] } } }, l2: {} } },
            m: { initial: 'm1', states: { m1: { on: { F: 'm2' } }, m2: {} } },
            r: { initial: 'r1', states: { r1: {}, r2: { id: 'r2' } } } } }""")
        self.call("assert", "always (m2 and E implies next (l2 and m2 and r2))", "m.js")

    def test_version_4_runs_choose_after_plain_assignments(self) -> None:
        choose, assign = "actions.choose([{ actions: assign({ n: 1 }) }])", "assign({ n: 2 })"
        self.machine(f"{{ context: {{ n: 0 }}, on: {{ E: {{ actions: [{assign}, {choose}] }} }} }}")
        self.assertEqual((self.can("n == 1"), self.can("n == 2")), (True, False))
        self.machine(f"{{ context: {{ n: 0 }}, on: {{ E: {{ actions: [{choose}, {assign}] }} }} }}")
        self.assertIn("predictableActionArguments", self.refusal("info", "m.js"))


class UnknownParts(XStateTest):
    def test_a_choice_leads_to_its_alternatives_and_an_unknown_part_anywhere(self) -> None:
        for version in ("4.38.3", "5.33.0"):
            self.depend_on(version)
            for state, reached in (("{ on: { E: { target: hidden ? 'b' : 'c' } } }", "b c"),
                                   ("{ on: { ...(hidden && { E: 'b' }), ...(hidden.x ? { F: 'c' } : {}) } }", "b c"),
                                   ("hidden ? { always: 'b' } : { on: { E: 'd' } }", "b d"),
                                   ("{ invoke: hidden ? [] : [{ src: 's', onDone: 'c' }] }", "c"),
                                   ("{ on: { E: { target: hidden } } }", "b c d"),
                                   ("{ on: { E: hidden() } }", "b c d"),
                                   ("{ on: { ...hidden, E: 'b' } }", "b c d"),
                                   ("{ invoke: hidden() }", "b c d"),
                                   ("{ always: hidden() }", "b c d"),
                                   ("hidden()", "b c d")):
                with self.subTest(version=version, state=state):
                    self.machine(f"{{ initial: 'a', states: {{ a: {state}, b: {{}}, c: {{}}, d: {{}} }} }}")
                    self.assertEqual(self.reached("b c d"), reached)

    def test_an_unknown_state_may_be_final_and_may_assign(self) -> None:
        self.machine("{ initial: 'a', context: { n: 0 }, states: { ...hidden, a: { on: { E: 'elsewhere' } } } }")
        self.assertTrue(self.can("terminal") and self.can("n == 7"))
        self.assertIn("cannot work out", self.call("info", "m.js").stderr)

    def test_an_initial_state_that_is_not_known(self) -> None:
        for initial, reached in (("hidden ? 'a' : 'b'", "a b"), ("hidden", "a b c")):
            self.machine(f"{{ initial: {initial}, states: {{ a: {{}}, b: {{}}, c: {{}} }} }}")
            self.assertEqual(self.reached("a b c"), reached)


class Timeouts(XStateTest):
    def late(self, state: str, options: str = "{}") -> bool:
        self.machine(f"{{ initial: 'a', context: {{ n: 0 }}, states: {{ a: {state}, soon: {{}}, late: {{}} }} }}",
                     options)
        return self.can("late and n == 0")

    def test_a_shorter_one_of_the_same_state_strikes_first(self) -> None:
        self.assertFalse(self.late("{ after: { 100: 'soon', 500: 'late' } }"))
        self.assertFalse(self.late("{ after: { 100: { actions: assign({ n: 1 }) }, 500: 'late' } }"))
        self.assertTrue(self.can("late"))
        self.assertTrue(self.late("{ after: { 100: { guard: () => hidden(), target: 'soon' }, 500: 'late' } }"))

    def test_named_delays(self) -> None:
        state = "{ after: { LONG: 'late', SHORT: 'soon' } }"
        self.assertFalse(self.late(state, "{ delays: { LONG: 5 * 60, SHORT: 20 } }"))
        self.assertTrue(self.late(state, "{ delays: { LONG: () => hidden(), SHORT: 20 } }"))

    def test_an_inner_one_strikes_first_unless_it_starts_later(self) -> None:
        state = ("{ after: { 500: 'late' }, initial: '%s', states: { "
                 "x: { on: { GO: 'y' }, after: { 1: 'y' } }, y: { after: { 100: '#(machine).soon' } } } }")
        self.assertFalse(self.late(state % "y"))
        self.assertTrue(self.late(state % "x"))


if __name__ == "__main__":
    unittest.main()
