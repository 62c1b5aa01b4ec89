"""sim, with given events and at its prompt."""
from __future__ import annotations

import os
import pty
import subprocess
import unittest

from program import PROGRAM, SPECS, ProgramTest

GUESSER = """
    enum Coin { heads, tails }
    machine Guesser {
      states start, left, right, ready, done
      events GO, LEFT, RIGHT, "a, b"
      events PAY(amount: 1..9, coin: Coin, urgent: bool)
      initial start
      accepting done
      var paid: 0..9 = 0
      start + GO -> left
      start + GO -> right
      left + LEFT -> done
      right -> ready
      ready + RIGHT, "a, b" -> done
      done + PAY [coin == tails] { paid := paid + amount }
    }
    """


class Sim(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("g.fsm", GUESSER)

    def visited(self, events: str) -> list[str]:
        return [state["Guesser"] for state in self.json("sim", "g.fsm", "--events", events)["trace"]["states"]]

    def test_the_recognizer(self) -> None:
        run = self.json("sim", "recognizer.fsm", "--events", "0,0,0,0,1,0,0,0", cwd=SPECS)
        self.assertEqual([state["Recognizer"] for state in run["trace"]["states"]],
                         ["start", "odd0", "even0", "odd0", "even0", "fail", "fail", "fail", "fail"])
        self.assertFalse(run["accepting"])
        self.assertTrue(self.json("sim", "recognizer.fsm", "--events", "1, 1", cwd=SPECS)["accepting"])

    def test_any_run_will_do_with_silent_steps_where_they_fit(self) -> None:
        self.assertEqual(self.visited("GO,LEFT"), ["start", "left", "done"])
        self.assertEqual(self.visited("Guesser.GO,RIGHT"), ["start", "right", "ready", "done"])
        self.assertEqual(self.visited('GO,"a, b"')[-1], "done")

    def test_an_impossible_event_stops_it_and_the_possible_ones_are_listed(self) -> None:
        text = self.call("sim", "g.fsm", "--events", "GO,GO,LEFT", exits=1).stdout
        self.assertTrue(text.endswith("Event 2 of 3: GO cannot happen here.\nPossible: LEFT, RIGHT, a, b\n"), text)
        run = self.json("sim", "g.fsm", "--events", "GO,LEFT,PAY(1,heads,true)", exits=1)
        self.assertEqual((run["refused"], run["possible"]), ("PAY(1,heads,true)", ["PAY(amount, coin, urgent)"]))

    def test_arguments_go_by_position_or_name(self) -> None:
        events = "GO,LEFT,PAY(2,tails,true),PAY(urgent = false, amount = 3, coin = tails)"
        trace = self.json("sim", "g.fsm", "--events", events)["trace"]
        self.assertEqual(trace["states"][-1]["paid"], 5)
        self.assertEqual(trace["steps"][-1]["args"], {"amount": 3, "coin": "tails", "urgent": False})
        trace = self.json("sim", SPECS / "triage.fsm", "--events", "INPUT_RECEIVED(5/6),COMPLEX")["trace"]
        self.assertEqual(trace["states"][-1], {"Triage": "classified_complex", "confidence": "5/6"})

    def test_bad_events_are_bad_input(self) -> None:
        for events, cause in [("GOO", "did you mean 'GO'?"), ("PAY", "write PAY(amount, coin, urgent)"),
                              ("PAY(0,tails,true)", "a whole number in 1..9"), ("PAY(1,edge,true)", "heads, tails"),
                              ("PAY(1,amount=1,true)", "twice"), ("GO(1)", "takes 0 arguments")]:
            with self.subTest(events):
                self.assertIn(cause, self.refusal("sim", "g.fsm", "--events", events))

    def test_a_fault_fails(self) -> None:
        trace = self.json("sim", "g.fsm", "--events", "GO,LEFT,PAY(9,tails,true),PAY(1,tails,true)", exits=1)["trace"]
        self.assertEqual((len(trace["states"]), len(trace["steps"]), trace["fault"]["line"]), (4, 4, 14))

    def test_a_sampled_choice_never_makes_an_event_impossible(self) -> None:
        self.write("wide.fsm", """
            machine M {
              states s; initial s; events PICK, HIT; var n: int = 0
              s + PICK { n := any }
              s + HIT [n == 987654]
            }
            """)
        self.assertIn("undecided", self.call("sim", "wide.fsm", "--events", "PICK,HIT", exits=3).stdout)

    def test_a_machine_that_ignores_unhandled_events_lets_them_pass(self) -> None:
        self.write("g.fsm", GUESSER.replace("initial start", "initial start; ignores unhandled"))
        trace = self.json("sim", "g.fsm", "--events", "LEFT,GO,UNHEARD_OF,LEFT")["trace"]
        self.assertEqual([state["Guesser"] for state in trace["states"]], ["start", "start", "left", "left", "done"])
        self.assertEqual([(step["event"], len(step["by"])) for step in trace["steps"]],
                         [("LEFT", 0), ("GO", 1), ("UNHEARD_OF", 0), ("LEFT", 1)])

    def test_events_come_from_a_pipe(self) -> None:
        self.assertIn("It is in an accepting state", self.call("sim", "g.fsm", stdin="GO\r\n\nLEFT\n").stdout)

    def test_the_prompt(self) -> None:
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"GO\nNOPE\nGO\nLEFT\n:undo\nRIGHT\n:trace\n:quit\n")
        done = subprocess.run([PROGRAM, "sim", "g.fsm"], cwd=self.folder, stdin=terminal, capture_output=True,
                              encoding="utf-8", timeout=60, check=True)
        self.assertIn("there is no event 'NOPE'", done.stderr)
        self.assertRegex(done.stdout, r"(?s)Possible: GO\n.*GO cannot happen here.*Guesser = done.*Guesser = left"
                                      r".*\(silent\) +ready.*RIGHT +done")


if __name__ == "__main__":
    unittest.main()
