"""Clocks, invariants, urgency, timeouts and deadlines. tests/differential/test_time.py holds them to a brute force."""
from __future__ import annotations

import re
import unittest
from typing import Any

from program import SPECS, ProgramTest

LAMP = """
    machine Lamp {
      states off, on; initial off
      events PRESS, DIM
      clock x
      invariant on: x <= 30
      off + PRESS         -> on { x := 0 }
      on  + DIM [x >= 20] -> off
    }
    """


class TimedTest(ProgramTest):
    def answer(self, spec: str, query: str, *options: str) -> Any:
        self.write("m.fsm", f"{spec}\n{query.replace(' ', ' Q ', 1)}\n")
        done = self.attempt("check", "m.fsm", "--json", *options)
        self.assertIn(done.returncode, (0, 1), done.stdout + done.stderr)
        return self.json("check", "m.fsm", *options, exits=done.returncode)["results"][0]

    def proves(self, spec: str, formula: str) -> None:
        result = self.answer(spec, f"check {{ {formula} }}")
        self.assertEqual((result["proved"], result["vacuous"]), (True, False), formula)

    def refutes(self, spec: str, formula: str) -> Any:
        result = self.answer(spec, f"check {{ {formula} }}")
        self.assertEqual(result["verdict"], "found", formula)
        return result

    def times(self, result: Any) -> list[str]:
        return [str(state["time"]) for state in result["trace"]["states"]]


class Specs(TimedTest):
    def test_each_holds_until_its_bug_is_switched_on(self) -> None:
        for name, query, bug in [("watchdog", "StopsInTime", "WATCHDOG=450"),
                                 ("train_gate", "EveryTrainCrosses", "BUG=true"),
                                 ("pacemaker", "NeverTooFast", "BUG=true")]:
            with self.subTest(name):
                results = self.json("check", SPECS / f"{name}.fsm")["results"]
                self.assertTrue(all(result["proved"] for result in results))
                self.assertEqual(self.result("assert", query, SPECS / f"{name}.fsm", "-D", bug, exits=1)["verdict"],
                                 "found")

    def test_conversion_keeps_every_form(self) -> None:
        for name in "watchdog", "train_gate", "pacemaker":
            self.call("convert", SPECS / f"{name}.fsm", "-o", "copy.fsm")
            methods = [[result["method"] for result in self.json("check", path, "--engine", "explicit")["results"]]
                       for path in (SPECS / f"{name}.fsm", self.folder / "copy.fsm")]
            self.assertEqual(*methods)

    def test_the_unit_of_time_changes_no_count(self) -> None:
        def zones(factor: int) -> Any:
            return self.result("assert", "NeverStuck", SPECS / "watchdog.fsm", "-D", f"POLL={100 * factor}",
                               "-D", f"BRAKING={50 * factor}", "-D", f"WATCHDOG={200 * factor}")["method"]
        self.assertEqual(zones(1), zones(1_000_000))

    def test_info_counts_configurations_apart_from_clocks(self) -> None:
        self.assertIn("2 configurations, apart from the clocks", self.call("info", self.write("m.fsm", LAMP)).stdout)


class Deadlines(TimedTest):
    def test_the_end_is_included(self) -> None:
        self.proves(LAMP, "always (on implies eventually within 30 off)")
        self.proves(LAMP, "always (PRESS implies next always within 19 on)")
        self.refutes(LAMP, "always (PRESS implies next always within 20 on)")

    def test_a_miss_says_by_how_much_and_ends_in_a_wait(self) -> None:
        result = self.refutes(LAMP, "always (on implies eventually within 25 off)")
        self.assertEqual(result["tightest"], 30)
        self.assertEqual([step.get("wait") for step in result["trace"]["steps"]], [None, True])
        self.assertIn("it is missed by 5: the tightest bound is 30", self.call("check", "m.fsm", exits=1).stdout)

    def test_a_pass_gives_its_tightest_bound_on_request(self) -> None:
        query = "check { always (on implies eventually within 1000 off) }"
        self.assertNotIn("tightest", self.answer(LAMP, query))
        self.assertEqual(self.answer(LAMP, query, "--tightest")["tightest"], 30)

    def test_no_time_is_enough_for_a_wait_or_a_loop_without_end(self) -> None:
        for spec, formula in [(LAMP, "eventually within 5 on"),
                              (LAMP.replace("-> off", "-> off\n on + PRESS { x := 0 }"),
                               "always (on implies eventually within 30 off)")]:
            self.assertNotIn("tightest", self.refutes(spec, formula))
            self.assertIn("no time is long enough", self.call("check", "m.fsm", exits=1).stdout)

    def test_each_of_several_is_checked(self) -> None:
        self.proves(LAMP, "all d in 30..32: always (on implies eventually within d off)")
        self.refutes(LAMP, "always (on implies (eventually within 30 off) and (eventually within 29 off))")

    def test_time_that_stops_meets_no_deadline(self) -> None:
        stuck = self.refutes(LAMP.replace("x >= 20", "x > 30"), "always (on implies eventually within 99 off)")
        self.assertTrue(stuck["trace"]["ends"])
        busy = LAMP.replace("[x >= 20] -> off", "")
        for formula in "eventually within 99 off", "eventually off":
            result = self.answer(busy, f"check {{ always (on implies {formula}) }}")
            self.assertEqual((result["vacuous"], result["ok"]), (True, False))

    def test_within_is_still_a_name(self) -> None:
        self.proves("machine M { states a, within; initial a; events E; a + E -> within }", "eventually within")


class Witnesses(TimedTest):
    def test_times_are_the_roundest_that_work(self) -> None:
        for guard, time in [("x > 1000 and x < 3000", "2000"), ("x > 100 and x < 200", "150"), ("x >= 7", "7")]:
            spec = f"machine M {{ states a, b; initial a; clock x; a [{guard}] -> b }}"
            self.assertEqual(self.times(self.answer(spec, "reach { b }")), ["0", time])

    def test_a_condition_is_judged_within_a_wait(self) -> None:
        self.assertEqual(self.times(self.refutes(LAMP, "always not (on and x == 13)")), ["0", "0", "13"])

    def test_a_clock_that_goes_below_zero_faults(self) -> None:
        spec = "machine M { events E(n: -1..1); clock x; * + E { x := n } }"
        self.assertEqual(self.answer(spec, "check { always not deadlock }")["verdict"], "fault")

    def test_the_solvers_take_data_without_end(self) -> None:
        spec = "machine M { events E(n: int); clock x; var sum: int = 0; * + E [x > 2] { sum := sum + 3 * n; x := 0 } }"
        self.assertEqual(self.answer(spec, "reach { sum == 3000003 }")["verdict"], "found")


class Waits(TimedTest):
    WINDOW = """machine A { states s, t; initial s; events GO, LATE; clock x; invariant s: x <= 5
        s + GO [x < 2] -> t; s + LATE [x == 5] { x := 0 }; t + GO }"""

    def test_a_condition_that_holds_early_in_a_wait_counts(self) -> None:
        for formula in "always (s and x < 1 implies next t)", "always (x < 2 implies GO)":
            self.refutes(self.WINDOW, formula)
        self.proves(self.WINDOW, "always (LATE implies x == 5)")

    def test_an_event_is_enabled_for_part_of_a_wait(self) -> None:
        for formula in "always (enabled GO implies eventually GO)", "always (LATE implies not once enabled GO)":
            self.refutes(self.WINDOW, formula)
        self.proves(self.WINDOW, "initially enabled GO")

    def test_only_strong_fairness_takes_a_chance_that_passes(self) -> None:
        self.refutes(f"{self.WINDOW}\nfair GO", "eventually t")
        self.proves(f"{self.WINDOW}\nstrong fair GO", "eventually t")

    def test_a_deadline_may_read_clocks(self) -> None:
        for formula, tightest in [("(on and x >= 10) implies eventually within {} off", 20),
                                  ("(on and x > 10) implies eventually within {} off", 20),
                                  ("PRESS implies next eventually within {} x >= 15", 15),
                                  ("PRESS implies next eventually within {} x > 15", 16)]:
            with self.subTest(formula):
                self.proves(LAMP, f"always ({formula.format(tightest)})")
                self.assertEqual(self.refutes(LAMP, f"always ({formula.format(tightest - 1)})")["tightest"], tightest)


class Symmetry(TimedTest):
    FISCHER = """
        var id: Member? = none
        machine P[p in Member] {
          states idle, req, wait, cs; initial idle; clock x; invariant req: x <= 2
          idle, wait [id == none] -> req { x := 0 }
          req -> wait { x := 0; id := p }
          wait [id == p and x > 2] -> cs
          cs -> idle { id := none }
        }"""
    EXCLUSIVE = "always all p in Member: all q in Member: (P[p].cs and P[q].cs implies p == q)"

    def test_members_that_are_alike_are_searched_once(self) -> None:
        plain, reduced = (self.answer(f"type Member = {members}{self.FISCHER}", f"check {{ {self.EXCLUSIVE} }}",
                                      "--engine", "explicit")["method"] for members in ("1..5", "symmetric 5"))
        self.assertLess(10 * int(re.sub(r"\D", "", reduced)), int(re.sub(r"\D", "", plain)))

    def test_a_witness_is_a_real_run(self) -> None:
        result = self.refutes("type Member = symmetric 4" + self.FISCHER.replace("x > 2", "x >= 2"), self.EXCLUSIVE)
        self.assertEqual((len(result["trace"]["steps"]), self.times(result)[-1]), (6, "4"))


class Timeouts(TimedTest):
    CHART = "machine M {{ state top {{ states a, b }}; states soon, late; events E; var n: 0..1 = 0\n{}\n}}"

    def reaches_late(self, rows: str) -> bool:
        return bool(self.answer(self.CHART.format(rows), "reach { late }")["verdict"] == "found")

    def test_a_longer_one_strikes_only_if_the_shorter_may_not_leave(self) -> None:
        for shorter, strikes in [("a + after 100 -> soon", False), ("top + after 100 -> soon", False),
                                 ("a + after 100 -> a", False), ("a + after 100..499 -> soon", False),
                                 ("a + after 100..500 -> soon", True), ("a + after 500 -> soon", True),
                                 ("a + after 100 [n == 1] -> soon", True), ("a + after 100 { n := 1 }", True),
                                 ("a + after UNKNOWN -> soon", True), ("b + after 100 -> soon", True)]:
            with self.subTest(shorter):
                self.assertEqual(self.reaches_late(f"{shorter}\na + after 500 -> late"), strikes)

    def test_a_shorter_one_that_an_invariant_forbids_stops_no_other(self) -> None:
        self.assertTrue(self.reaches_late("clock x; invariant soon: x < 9\na + after 50 -> soon\na + after 99 -> late"))

    def test_an_invariant_that_cannot_forbid_it_changes_nothing(self) -> None:
        for rows in ("invariant b: x < 9\na + after 50 -> soon", "invariant a: x < 999\na + after 50 -> soon",
                     "invariant soon: x < 9\na + after 50 -> soon { x := 0 }"):
            with self.subTest(rows):
                self.assertFalse(self.reaches_late(f"clock x; {rows}\na + after 99 -> late"))

    def test_an_invariant_may_forbid_where_it_settles_or_what_it_assigns(self) -> None:
        for rows in ("invariant b: x < 9\na + after 50 -> soon\nsoon + always -> b",
                     "invariant *: n == 1 implies x < 9\na + after 50 -> soon { n := 1 }"):
            with self.subTest(rows):
                self.assertTrue(self.reaches_late(f"clock x; {rows}\na + after 99 -> late"))

    def test_a_shorter_one_inside_does_not_stop_an_outer_one(self) -> None:
        self.assertTrue(self.reaches_late("a + after 100 -> b\ntop + after 500 -> late"))

    def test_one_with_no_upper_end_may_be_late_but_never_early(self) -> None:
        spec = self.CHART.format("a + after 100 -> soon")
        self.proves(spec, "always within 99 a")
        self.refutes(spec, "eventually within 1000000 soon")

    def test_it_counts_from_entry_and_from_when_it_last_struck(self) -> None:
        spec = "const K = 5\n" + self.CHART.format("a + E -> b\nb + E -> a\ntop + after K..(2 * K) [n == 1] -> soon\n"
                                                   "b + after 7..7 { n := 1 }")
        self.proves(spec, "always ((top and n == 1) implies eventually within 10 soon)")
        self.assertEqual(self.times(self.answer(spec, "reach { soon }"))[-1], "7")

    def test_time_is_tracked_only_where_it_matters(self) -> None:
        untimed = self.answer(self.CHART.format("a + after 100 -> soon"), "reach { soon }")
        self.assertNotIn("time", untimed["trace"]["states"][0])
        self.assertFalse(self.reaches_late("urgent E\na + E -> soon\na + after 1 -> late"))


class Atomicity(TimedTest):
    def test_a_committed_state_needs_no_clock(self) -> None:
        spec = """
            var n: 0..2 = 0
            machine P[i in 0..1] {{
              states idle, read, done; initial idle; terminal done; var seen: 0..2 = 0; {}
              idle -> read {{ seen := n }}
              read -> done {{ n := min(seen + 1, 2) }}
            }}"""
        self.refutes(spec.format(""), "always (terminal implies n == 2)")
        self.proves(spec.format("committed read"), "always (terminal implies n == 2)")

    def test_a_committed_receiver_lets_its_sender_go(self) -> None:
        spec = """
            channel c: sync { M }
            machine S { states a, b; initial a; clock x; a -> b { send c.M } }
            machine R { states a, b; initial a; committed a; a + c.M -> b }
            machine Other { states a, b; initial a; a -> b }"""
        self.proves(spec, "eventually within 0 R.b")
        self.proves(spec, "always (Other.b implies R.b)")


class Misuse(TimedTest):
    def test_each_has_its_place_and_cause(self) -> None:
        for line, message in [
            ("a + E [x < y] -> b", "a clock cannot be compared with another"),
            ("a + E [x * n < 3] -> b", "a clock cannot be compared with another, nor be part of a product"),
            ("a + E [x < 1.5] -> b", "a clock can only be compared with a whole number"),
            ("a + E [x < 10000000000000] -> b", "a time can be at most 1000000000000"),
            ("a + E { x := y }", "a clock's value cannot be stored"),
            ("a + E { let t = x }", "a clock's value cannot be stored"),
            ("a + E { x := 0.5 }", "a clock can only be assigned a whole number"),
            ("a + always [x > 1] -> b", "an eventless transition cannot read a clock"),
            ("urgent E; a + E [x > 1] -> b", "the guards of an urgent event cannot read a clock"),
            ("invariant a: x >= 3", "an invariant gives upper bounds on clocks"),
            ("invariant a: n < 2", "write 'check Name { always p }'"),
            ("invariant x <= 3", "write 'invariant S: x <= 5'"),
            ("invariant a: x < n", "the invariants are false at every start"),
            ("clock z = 0", "a clock has no type, and starts at 0"),
            ("a + after 5..3 -> b", "the range 5..3 is empty"),
            ("a + after 2 * 3 -> b", "in parentheses"),
            ("} check Q { always x' > 1 } machine N {", "a clock takes no prime"),
            ("} reach Q { eventually within 3 b } machine N {", "'within' cannot stand here"),
            ("} check Q { not eventually within 3 b } machine N {", "'within' cannot stand here"),
            ("} check Q { eventually within 3 (always b) } machine N {", "this looks forward"),
            ("} check Q { eventually within (0 - 1) b } machine N {", "a time cannot be negative"),
        ]:
            with self.subTest(line):
                self.write("m.fsm", "machine M { states a, b; initial a; events E; clock x, y; var n: 0..3 = 0\n"
                           f"{line}\n}}")
                refusal = self.refusal("info", "m.fsm")
                self.assertIn("m.fsm:2:", refusal)
                self.assertIn(message, refusal)

    def test_what_cannot_handle_clocks_refuses_by_name(self) -> None:
        self.write("m.fsm", LAMP + "reach Q { on }")
        self.assertIn("cannot handle clocks, and 'x' is one", self.refusal("convert", "m.fsm", "-o", "m.smt2"))


if __name__ == "__main__":
    unittest.main()
