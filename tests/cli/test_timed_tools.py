"""What lint, cover and a counterexample say of time."""
from __future__ import annotations

import unittest

from program import SPECS, ProgramTest

KETTLE = """
    machine Kettle {
      states cold, heating; initial cold
      events ON, BOILED
      clock t
      invariant heating: t <= 90
      cold + ON -> heating { t := 0 }
      heating + BOILED [t > 60] -> cold
    }
    """


class Timed(ProgramTest):
    def findings(self, text: str) -> list[tuple[str, int, str]]:
        self.write("a.fsm", text)
        found = self.json("lint", "a.fsm", exits=1)["findings"]
        return [(each["rule"], each["line"], each["message"]) for each in found]

    def test_a_bound_that_runs_out_stops_time_even_where_the_machine_may_stop(self) -> None:
        text = KETTLE.replace("t > 60", "t > 60 and t < 70").replace("initial cold", "initial cold; accepting heating")
        self.assertEqual(self.findings(text), [
            ("time-stops", 5, "time stops: the invariant 't <= 90' bounds it, and no step is possible")])

    def test_time_that_can_only_converge(self) -> None:
        [(rule, line, message)] = self.findings(KETTLE.replace("[t > 60] -> cold", ""))
        self.assertEqual((rule, line), ("time-stops", 5))
        self.assertIn("can only converge", message)

    def test_timeouts_that_never_strike(self) -> None:
        text = ("machine M {\n states a, b; initial a; events GO\n"
                "a + after 500 -> b\n a + after 100 -> b\n b + GO -> a }")
        self.assertEqual(self.findings(text), [("dead-timeout", 3, "a + after.500.a -> b never strikes: "
                                                "the shorter timeout on line 4 always leaves 'a' first")])
        [(rule, _, message)] = self.findings(KETTLE.replace("cold + ON", "heating + after 91 -> cold\ncold + ON"))
        self.assertEqual(rule, "dead-timeout")
        self.assertIn("never stays in 'heating' for that long", message)

    def test_overlapping_guards_are_read_after_the_wait(self) -> None:
        [(_, _, message)] = self.findings(KETTLE.replace("cold + ON", "heating + BOILED [t == 61]\ncold + ON"))
        self.assertIn("both enabled with t = 61", message)

    def test_cover_takes_a_transition_at_each_end_of_its_time(self) -> None:
        self.write("a.fsm", KETTLE)
        self.call("lint", "a.fsm")
        suite = self.json("cover", "a.fsm")
        self.assertEqual({each["condition"]: suite["tests"][each["test"]]["states"][-1]["time"]
                          for each in suite["boundaries"]}, {"t at 60": "61", "t at 90": "90"})
        self.write("b.fsm", "machine M { states a, b; initial a; accepting b; a + after 10..20 -> b }")
        self.assertRegex(self.call("cover", "b.fsm").stdout, r"at 10\n(.|\n)*at 20\n(.|\n)*2 boundaries: 2 covered")

    def test_a_missed_deadline_is_blamed_on_the_request_that_is_late(self) -> None:
        self.write("a.fsm", """
            machine P[i in 1..2] {
              states idle, busy; initial idle
              events ASK, DONE
              clock t
              invariant busy: t <= 5 * i
              idle + ASK -> busy { t := 0 }
              busy + DONE -> idle
            }""")
        trace = self.result("assert", "all i in 1..2: always (P[i].ASK implies eventually within 7 P[i].DONE)", "a.fsm",
                            "--show", "P[2].t > 7", exits=1)["trace"]
        self.assertEqual(trace["failure"]["message"], "At step 1, for i = 2, 'eventually within 7 P[i].DONE' is false, "
                         "though 'P[i].ASK' holds: it is still owed at time 8.")
        self.assertEqual(trace["shown"][0]["values"], [False, False, True])
        failure = self.result("assert", "always (P[1].ASK implies next always within 3 P[1].busy)", "a.fsm",
                              exits=1)["trace"]["failure"]
        self.assertEqual((failure["step"], failure["part"]), (2, "P[1].busy"))

    def test_a_state_that_is_left_late_is_blamed_for_what_must_last_after_it(self) -> None:
        self.write("a.fsm", "machine M { states a, b; initial a; events GO; clock t\n a + GO [t > 2] -> b }")
        failure = self.result("assert", "always (a implies always within 1 (not b))", "a.fsm",
                              exits=1)["trace"]["failure"]
        self.assertEqual((failure["step"], failure["part"]), (1, "b"))

    def test_the_time_stands_beside_the_step(self) -> None:
        self.assertRegex(self.call("check", SPECS / "watchdog.fsm", "-D", "WATCHDOG=450", exits=1).stdout,
                         r"step +time +event(.|\n)*\d +\d+ +\(wait\)")


if __name__ == "__main__":
    unittest.main()
