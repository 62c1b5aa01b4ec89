"""run, assert and reach: finding the query, the verdicts in words and in JSON, and the exit codes."""
from __future__ import annotations

import unittest

from program import ROOT, SPECS, ProgramTest

COUNTER = """
    const LIMIT = 3
    machine Counter {
      states counting
      events UP
      initial counting
      var n: 0..9 = 0
      counting + UP [n < LIMIT] { n := n + 1 }
    }
    check Small { always n < 4 }
    """


class FlipFlop(ProgramTest):
    def test_a_trace_has_ten_steps_from_the_root_and_from_specs(self) -> None:
        for folder in (ROOT, SPECS):
            rows = self.call("run", "trace", "--steps", "10", "flipflop.fsm", cwd=folder).stdout.splitlines()[2:]
            self.assertEqual([row.split()[0] for row in rows], [str(step) for step in range(11)])
            self.assertTrue(all(row.split()[1] in ("CLOCK", "RESET") for row in rows[1:]))

    def test_a_query_is_found_by_name_from_the_root_and_from_specs(self) -> None:
        for folder in (ROOT, SPECS):
            passed = self.call("assert", "AlwaysOn", "--expect", "0", cwd=folder).stdout
            self.assertEqual(passed, "PASS  AlwaysOn  UNSAT at 10 steps: no instance of that length, as expected\n")
            self.assertIn("FAIL", self.call("assert", "AlwaysOn", "--expect", "1", exits=1, cwd=folder).stdout)

    def test_instances(self) -> None:
        self.assertEqual(self.result("run", "firstOn", cwd=ROOT)["trace"]["states"][0], {"FlipFlop": "ON"})
        result = self.result("run", "AlwaysOff", "--steps", "2", cwd=SPECS)
        expected = {"file": "flipflop.fsm", "name": "AlwaysOff", "kind": "run", "steps": 2, "expect": 1,
                    "verdict": "found", "ok": True, "proved": False, "vacuous": False}
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertEqual(result["trace"]["states"], [{"FlipFlop": "OFF"}] * 3)
        step = {"event": "RESET", "args": {}, "outputs": [], "by": [{"machine": "FlipFlop", "line": 9}]}
        self.assertEqual(result["trace"]["steps"], [step] * 2)
        self.assertIsNone(result["trace"]["loop"])

    def test_run_looks_for_a_formula_and_assert_checks_it(self) -> None:
        self.assertEqual(self.result("run", "always OFF", "flipflop.fsm", cwd=SPECS)["kind"], "run")
        result = self.result("assert", "always OFF", "flipflop.fsm", exits=1, cwd=SPECS)
        self.assertEqual((result["kind"], result["verdict"], result["steps"]), ("check", "found", None))


class Verdicts(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("counter.fsm", COUNTER)

    def test_only_a_proof_is_called_one(self) -> None:
        self.assertIn("UNSAT, proved", self.call("assert", "Small").stdout)
        bounded = self.call("assert", "Small", "-D", "LIMIT=9", "--steps", "3").stdout
        self.assertEqual(bounded, "PASS  Small  UNSAT, holds to 3 steps only: no counterexample that short\n")

    def test_a_bounded_pass_is_undecided_if_a_proof_is_required(self) -> None:
        text = self.call("assert", "Small", "-D", "LIMIT=9", "--steps", "3", "--require-proof", exits=3).stdout
        self.assertRegex(text, "^OPEN  Small  unknown")

    def test_a_failure_shows_its_trace_and_a_pass_does_not(self) -> None:
        self.assertEqual(len(self.call("assert", "Small", "-D", "LIMIT=4", exits=1).stdout.splitlines()), 9)
        self.assertEqual(len(self.call("assert", "Small", "-D", "LIMIT=4", "--expect", "1").stdout.splitlines()), 1)

    def test_a_fault_fails_and_shows_its_line(self) -> None:
        text = self.call("assert", "always n >= 0", "-D", "LIMIT=20", exits=1).stdout
        self.assertRegex(text, r"fault at step 10(.|\n)*FAULT(.|\n)*counter.fsm:7:")

    def test_a_vacuous_check_fails_unless_allowed(self) -> None:
        self.assertIn("vacuous", self.call("assert", "always (n > 5 implies n > 7)", exits=1).stdout)
        self.call("assert", "always (n > 5 implies n > 7)", "--allow-vacuous")

    def test_a_sweep_answers_for_each_value(self) -> None:
        results = self.json("assert", "Small", "-D", "LIMIT=2..5", exits=1)["results"]
        self.assertEqual([(r["constants"]["LIMIT"], r["ok"]) for r in results],
                         [(2, True), (3, True), (4, False), (5, False)])

    def test_reach_is_shortest_and_takes_odd_names_without_quotes(self) -> None:
        self.write("odd.dot", 'digraph { __start0 -> 1; 1 -> "on hold" [label="a/x"]; "on hold" -> 2 [label="b/y"] }')
        for state, steps in (("on hold", 1), ("2", 2)):
            result = self.result("reach", state, "odd.dot")
            self.assertEqual((len(result["trace"]["steps"]), result["shortest"]), (steps, True))

    def test_an_import_can_be_swapped(self) -> None:
        self.write("stuck.dot", """
            digraph { init -> idle [label=setup]; idle -> run; run -> run; idle -> stop }
            """)
        self.call("assert", "CanAlwaysStop", SPECS / "agent.fsm")
        self.call("assert", "CanAlwaysStop", SPECS / "agent.fsm", "--import", "Agent=stuck.dot", exits=1)


class Lookup(ProgramTest):
    def test_this_folder_goes_before_specs(self) -> None:
        self.write("specs/a.fsm", COUNTER)
        self.assertEqual(self.result("assert", "Small")["file"], "specs/a.fsm")
        self.write("B.FSM", COUNTER)
        self.assertEqual(self.result("assert", "Small")["file"], "B.FSM")

    def test_none_or_several_are_listed(self) -> None:
        self.assertIn("there is no .fsm file", self.refusal("assert", "Small"))
        self.write("a.fsm", COUNTER)
        self.write("b.fsm", COUNTER)
        self.assertIn("several specs have a query 'Small': a.fsm, b.fsm", self.refusal("assert", "Small"))
        self.assertIn("no spec declares a query 'Large': a.fsm, b.fsm", self.refusal("assert", "Large"))

    def test_a_broken_spec_matters_only_if_it_names_the_query(self) -> None:
        self.write("a.fsm", COUNTER)
        self.write("broken.fsm", "machine { check Other")
        self.call("assert", "Small")
        self.assertIn("broken.fsm:1:", self.refusal("assert", "Other"))

    def test_a_misspelled_query_gets_a_suggestion(self) -> None:
        self.write("a.fsm", COUNTER)
        self.assertIn("did you mean 'Small'?", self.refusal("assert", "Smal", "a.fsm"))


class BadCalls(ProgramTest):
    def test_each_is_refused_with_its_cause(self) -> None:
        self.write("a.fsm", COUNTER)
        for words, cause in [
            ("", "no command"),
            ("chek", "did you mean 'check'?"),
            ("--json check", "the command must come before --json"),
            ("run", "QUERY is required"),
            ("run trace a.fsm extra", "'extra' is one argument too many"),
            ("run trace missing.fsm", "cannot read missing.fsm"),
            ("info a", "did you mean 'a.fsm'?"),
            ("info a.fms", "did you mean 'a.fsm'?"),
            ("run a.fsm trace", "a.fsm is a file, and the question comes before it"),
            ("sim a.fsm UP", "the call is 'fsmcheck sim FILE'"),
            ("run trace --step 3", "did you mean '--steps'?"),
            ("run trace --steps -1", "--steps takes a whole number"),
            ("run trace --steps 99999999999999999999", "--steps takes a whole number"),
            ("run trace --steps 1 --steps 2", "--steps is given more than once"),
            ("run trace --steps", "--steps needs a value"),
            ("check a.fsm --jsno", "did you mean '--json'?"),
            ("run trace --expect 2", "--expect takes 0|1"),
            ("run trace --engine z3", "--engine takes auto|"),
            ("run trace --timeout nan", "--timeout takes"),
            ("run trace --memory lots", "--memory takes"),
            ("run trace --jobs 0", "--jobs takes"),
            ("run trace -D LIMIT", "NAME=VALUE"),
            ("run trace -D LIMIT=5..2", "from low to high"),
            ("run trace -D LIMIT=0..99999", "limit of 10000 cases"),
            ("run trace -D LIMITS=1", "LIMITS"),
            ("info a.fsm -D LIMIT=1..2", "cannot sweep"),
            ("check --shard 3/2", "--shard takes I/N"),
        ]:
            with self.subTest(words):
                self.assertIn(cause, self.refusal(*words.split()))

    def test_an_option_for_another_format_is_not_passed_over_in_silence(self) -> None:
        self.write("a.fsm", COUNTER)
        for option, value in [("-k", "stop"), ("--dialect", "drawn"), ("--machine", "M")]:
            self.assertIn(f"{option} has no effect on a.fsm", self.call("info", "a.fsm", option, value).stderr)
        self.assertEqual(self.call("info", SPECS / "agent.fsm", "-k", "stop", "--dialect", "gv2fsm").stderr, "")

    def test_the_dialect_may_be_a_version_of_xstate(self) -> None:
        self.write("a.json", '{"initial": "a", "states": {"a": {}}}')
        self.assertEqual(self.json("info", "a.json", "--dialect", "v4")["format"], "XState v4")

    def test_limits_in_their_usual_spellings(self) -> None:
        self.write("a.fsm", COUNTER)
        for words in ("--memory 4G", "--memory=1.5GiB", "--memory 900mb", "--timeout 30.5", "-j2",
                      "-DLIMIT=9 -D LIMIT=1"):
            self.call("assert", "Small", *words.split())

    def test_help_and_version(self) -> None:
        self.assertRegex(self.call("--version").stdout, r"^fsmcheck \d+\.\d+\.\d+\n$")
        self.assertIn("run QUERY [FILE]", self.call("--help").stdout)
        self.assertIn("--require-proof", self.call("assert", "--help").stdout)


if __name__ == "__main__":
    unittest.main()
