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
        self.assertRegex(text, r"(?s)Event 2 of 3: GO cannot happen here.\n.*Guesser is in left, and takes GO only in "
                               r"start\n.*Possible: LEFT, RIGHT, a, b\n$")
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
        self.assertRegex(done.stdout,
                         r"(?s)1  GO +Guesser = left\n.*GO cannot happen here.*Guesser = done.*Guesser = left"
                         r".*\(silent\) +ready.*RIGHT +done")


class Prompt(ProgramTest):
    MAIL = """
        record Note { n: 0..999, urgent: bool }
        channel post: fifo 1 lossy { LETTER(note: Note) }
        machine Writer { events WRITE(n: 0..999); * + WRITE [n == 417] { send post.LETTER(Note(n, true)) } }
        machine Reader {
          states idle, reading; initial idle; var seen: set of 0..1 = {}; var letters: 0..1 = 0
          idle + post.LETTER [note.urgent] -> reading { seen := seen + {1}; letters := letters + 1 }
          reading -> idle
        }
        reach Read { Reader.idle and letters == 1 }
        """

    def typed(self, *lines: str, spec: str = MAIL, flags: tuple[str, ...] = ("--prompt",)) -> list[str]:
        """What it prints at first, and then for each line."""
        self.done = self.call("sim", self.write("a.fsm", spec), *flags, stdin="".join(f"{line}\n" for line in lines))
        return self.done.stdout.split("\n> ")

    def test_steps_are_numbered_with_real_arguments_and_silent_ones_are_taken_singly(self) -> None:
        start, sent, *_ = self.typed("1", "9")
        self.assertRegex(start,
                         r"1  WRITE\(n = 417\) +post = \[LETTER\(Note\(417, true\)\)\]\n +2  WRITE.*loses LETTER")
        self.assertRegex(sent, r"\d  post.LETTER\(note = Note\(417, true\)\)")
        self.assertIn("there is no step 9", self.done.stderr)
        *_, read, rested, _ = self.typed("WRITE(417)", "post.LETTER(Note(417, true))", ":2")
        self.assertRegex(read, r"(?s)Reader = reading.*seen = \{1\}.*\(Reader, line 7\) +Reader = idle")

    def test_expressions(self) -> None:
        shown = self.typed("WRITE(417), post.LETTER(Note(417, true))", "? seen + {0}", "? Reader.reading", "? sen")
        self.assertEqual(shown[2:4], ["{0, 1}", "true"])
        self.assertIn("did you mean 'seen'?", self.done.stderr)

    def test_other_states(self) -> None:
        _, first, second, _ = self.typed("GO", ":other", spec=GUESSER)
        self.assertRegex(first, r"Guesser = left.*1 other state.*\n +1  LEFT")
        self.assertRegex(second, r"Guesser = right.*\n +1  \(Guesser, line")

    def test_an_event_that_is_a_number_is_not_taken_for_a_step(self) -> None:
        start, one, _, first, _ = self.typed("1", ":undo", ":1", spec=(SPECS / "recognizer.fsm").read_text())
        self.assertRegex(start, r":1  0 ")
        self.assertIn("Recognizer = odd1", one.splitlines()[0])
        self.assertIn("Recognizer = odd0", first.splitlines()[0])

    def test_why_an_event_is_refused(self) -> None:
        _, guard, absent, fine, _ = self.typed("WRITE(3)", ":why post.LETTER(Note(1, true))", ":why WRITE(417)")
        self.assertRegex(guard, r"a.fsm:3:\d+: note: Writer: \* \+ WRITE \[n == 417\].* is not enabled")
        self.assertIn("not there to be received, since post = []", absent)
        self.assertIn("Nothing keeps", fine)
        self.assertIn("since paid = 0", self.typed("GO, LEFT, PAY(1, tails, true)",
                                                   spec=GUESSER.replace("coin == tails", "paid > 0"))[1])

    def test_a_trace_is_stepped_through(self) -> None:
        self.write("bug.json", self.call("check", self.write("a.fsm", self.MAIL), "--json").stdout)
        for trace in ("Read", "bug.json", "bug.json Read"):
            start, first, back, rest, _ = self.typed("", ":undo", ":end", flags=("--load", trace))
            self.assertIn("3 steps of the trace to go", start)
            self.assertRegex(first, r"Step 1:  WRITE\(n = 417\)")
            self.assertIn("3 steps of the trace to go", back)
            self.assertRegex(rest, r"(?s)Step 3:  \(Reader, line 7\).*letters = 1.*the end of the trace")
        changed = self.typed(":end", spec=self.MAIL.replace("[note.urgent]", "[false]"), flags=("--load", "bug.json"))
        self.assertIn("does not take the next step, post.LETTER", changed[1])
        self.assertIn("no run called 'Red'", self.refusal("sim", "a.fsm", "--load", "bug.json Red"))


if __name__ == "__main__":
    unittest.main()
