"""What a trace says besides its steps: why it fails, the expressions asked for, and as few rows as will do."""
from __future__ import annotations

import json
import unittest
from typing import Any

from program import ProgramTest

SHOP = """
    enum Colour { red, green }
    record Order { size: 0..3, colour: Colour }
    var stock: (0..3)[3] = 0
    var open: set of 0..2 = {}
    var order: Order? = none
    machine Till[t in 0..2] {
      states idle, busy; initial idle
      events FILL, WAIT, DONE
      def low = stock[t] < 2
      idle + FILL [t > 0 and stock[t] < 3] -> busy { stock[t] := stock[t] + 1; open := open + {t} }
      busy + WAIT
      busy + DONE -> idle { order := Order(stock[t], green) }
    }
    def atMost(x, most) = x <= most
    """
CLOCK = """
    machine Clock {
      states up, down; initial up
      events TICK, TOCK, BEAT
      var n: 0..500 = 0
      var m: 0..20 = 0
      up + BEAT [n < 500] { n := n + 1 }
      up + TICK [n == 500 and m < 20] -> down
      down + TOCK -> up { m := m + 1 }
    }
    """
PUMP = """
    var level: 0..40 = 0
    machine Pump {
      states idle, filling; initial idle
      events START, DONE
      clock x
      invariant filling: x <= 7
      idle + START -> filling { x := 0 }
      filling + DONE [x >= 5 and level < 40] -> idle { level := level + 1 }
    }
    machine Lamp[i in 1..12] {
      states off, on, hot; initial off
      events ON, HEAT, OFF
      clock y
      off + ON [level < 40] -> on { y := 0 }
      on + HEAT [y >= i] -> hot
      hot + OFF [y <= 20 + i] -> off
    }
    """


class Failures(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("shop.fsm", SHOP)
        self.write("clock.fsm", CLOCK)

    def failure(self, formula: str, file: str = "shop.fsm") -> Any:
        return self.result("assert", formula, file, exits=1)["trace"]["failure"]

    def test_it_names_the_part_the_step_and_the_quantifiers(self) -> None:
        for formula, message in [
            ("always (all t in 0..2: stock[t] < 2 and stock[0] == 0)",
             "At step 3, for t = 1, 'stock[t] < 2' is false: stock[1] = 2."),
            ("always (all a, b in 0..2: a < b implies not (Till[a].busy and Till[b].busy))",
             "At step 2, for a = 1, b = 2, 'Till[a].busy and Till[b].busy' is true, though 'a < b' holds."),
            ("always (count t in 0..2: Till[t].busy) <= 1",
             "At step 2, '(count t in 0..2: Till[t].busy) <= 1' is false: the count is 2 (t = 1, 2)."),
            ("always not (some t in open: t == 2)", "At step 1, for t = 2, 't == 2' is true."),
            ("always (all t in 0..2: Till[t].low)",
             "At step 3, for t = 1, 'stock[t] < 2' is false in 'Till[t].low': stock[1] = 2."),
            ("always atMost(stock[2], 0)", "At step 1, 'x <= most' is false in 'atMost(stock[2], 0)': stock[2] = 1."),
            ("all t in 0..2: Till[t].busy leadsto Till[t].idle",
             "At step 1, for t = 1, 'eventually Till[t].idle' is false, though 'Till[t].busy' holds: "
             "the loop puts it off for ever."),
            ("always (Till[2].FILL implies next (open == {}))",
             "At step 1, 'open == {}' is false, though 'Till[2].FILL' holds: open = {2}."),
            ("always (Till[1].busy implies next Till[1].busy)",
             "At step 2, 'Till[1].busy' is false, though 'Till[1].busy' holds at step 1."),
            ("always stock[2]' == stock[2]",
             "At step 1, 'stock[2]' == stock[2]' is false: stock[2]' = 1, stock[2] = 0."),
            ("(order == none) until Till[2].busy", "At step 2, 'order == none' is false: order = Order(1, green)."),
            ("always (Till[1].idle iff Till[2].idle)",
             "At step 1, 'Till[1].idle iff Till[2].idle' is false: Till[1].idle = false, Till[2].idle = true."),
            ("always possibly stock[1] == 0",
             "At step 1, 'possibly (stock[1] == 0)' is false: no trace from here gets there."),
            ("always (all t in 0..2: t == 2 or Till[t + 1].idle)",
             "At step 1, for t = 0, 't == 2 or Till[t + 1].idle' is false."),
            ("initially eventually Till[0].busy",
             "At step 0, 'eventually Till[0].busy' is false: the loop puts it off for ever."),
        ]:
            with self.subTest(formula):
                self.assertEqual(self.failure(formula)["message"], message)

    def test_a_trace_that_ends_leaves_something_owed(self) -> None:
        self.assertEqual(self.failure("always (TOCK implies eventually TICK)", "clock.fsm")["message"],
                         "At step 540, 'eventually TICK' is false, though 'TOCK' holds: the trace ends first.")

    def test_json_has_its_parts_and_text_its_sentence(self) -> None:
        self.write("asked.fsm", SHOP + "check Q {\n always true\n all t in 0..2: always Till[t].idle }")
        failure = self.failure("Q", "asked.fsm")
        self.assertEqual({key: failure[key] for key in ("step", "part", "bindings", "line")},
                         {"step": 1, "part": "Till[t].idle", "bindings": {"t": 1}, "line": 17})
        self.assertIn(failure["message"], self.call("check", "asked.fsm", exits=1).stdout)
        self.write("saved.json", json.dumps(self.json("assert", "Q", "asked.fsm", "--show", "open", exits=1)))
        self.call("replay", "asked.fsm", "saved.json")

    def test_show_takes_a_value_of_any_type(self) -> None:
        expected = {"stock[1] * 2": [0, 2, 2], "enabled Till[1].DONE": [False, True, False],
                    "order.size": ["(fault)", "(fault)", 1], "{2 - t: t in open} + {0}": ["{0}", "{0, 1}", "{0, 1}"],
                    "[size(open), 7]": [[0, 7], [1, 7], [1, 7]], "order": ["none", "none", "Order(1, green)"]}
        words = ["reach", "order != none", "shop.fsm", *(word for text in expected for word in ("--show", text))]
        self.assertEqual({each["expression"]: each["values"] for each in self.result(*words)["trace"]["shown"]},
                         expected)
        self.assertRegex(self.call(*words).stdout, r"stock\[1\] \* 2 .*\n.*\n(.|\n)*Order\(1, green\)")
        for result in self.json("run", "trace", "shop.fsm", "--count", "2", "--show", "open")["results"]:
            self.assertEqual(result["trace"]["shown"][0]["values"], [s["open"] for s in result["trace"]["states"]])

    def test_show_refuses_what_is_no_value_of_a_state_even_if_there_is_no_trace(self) -> None:
        for text, cause in (("stok", "did you mean 'stock'"), ("Till[0].FILL", "one state"), ("1 +", "expression:1")):
            self.assertIn(cause, self.refusal("assert", "always stock[0] == 0", "shop.fsm", "--show", text))

    def test_repeated_steps_fold(self) -> None:
        rows = [" ".join(row.split()) for row in self.call("reach", "m == 20", "clock.fsm").stdout.splitlines()[2:-1]]
        self.assertEqual(rows, ["0 (start) up 0 0", "1 BEAT up 1 · 6", "⋮ (498 more times)", "500 BEAT up 500 · 6",
                                "501 TICK down · · 7", "502 TOCK up · 1 8", "⋮ (the last 2, 18 more times)",
                                "539 TICK down · 19 7", "540 TOCK up · 20 8", "(last state) up 500 20"])
        self.assertEqual(len(self.call("reach", "m == 20", "clock.fsm", "--unfold").stdout.splitlines()), 545)

    def test_the_step_that_fails_is_never_folded_away(self) -> None:
        self.assertRegex(self.call("assert", "always (n == 77 implies eventually n == 3)", "clock.fsm", exits=1).stdout,
                         r"\n +77 +BEAT")

    def test_an_array_shows_the_elements_that_changed(self) -> None:
        self.write("a.fsm", "machine M { states s; initial s; events SET(i: 0..3); var a: bool[4] = false\n"
                            "s + SET { a[i] := true } }")
        self.assertRegex(self.call("reach", "a[2]", "a.fsm").stdout,
                         r"s +\[2\] = true .*\n.*\[false, false, true, false\]")

    def test_a_witness_keeps_no_detour(self) -> None:
        self.write("fischer.fsm", """
            var id: 0..3 = 0
            events DELAY(d: real)
            machine P[p in 1..3] {
              states idle, req, wait, cs; initial idle
              events TRY, SET, ENTER, LEAVE
              var x: real = 0
              idle, wait + TRY [id == 0] -> req { x := 0 }
              req + SET [x <= 2] -> wait { x := 0; id := p }
              wait + ENTER [id == p and x >= 2] -> cs
              cs + LEAVE -> idle { id := 0 }
              req + DELAY [d > 0 and x + d <= 2] { x := x + d }
              idle, wait, cs + DELAY [d > 0] { x := x + d }
            }""")
        found = self.result("assert", "always (count p in 1..3: P[p].cs) <= 1", "fischer.fsm", exits=1)
        self.assertEqual(len(found["trace"]["steps"]), 8)

    def test_nor_does_one_with_clocks(self) -> None:
        self.write("pump.fsm", PUMP)
        # Two steps for each filling, and two for each lamp.
        for formula, steps in [("always not (level == 30 and Lamp[3].hot and Lamp[9].hot)", 64),
                               ("always (level == 10 and Lamp[3].hot implies eventually within 2 Pump.filling)", 22)]:
            trace = self.result("assert", formula, "pump.fsm", exits=1)["trace"]
            self.assertEqual(sum(1 for step in trace["steps"] if step["event"]), steps, formula)

    def test_a_row_lists_the_clocks_that_it_resets_and_no_others(self) -> None:
        self.write("pump.fsm", PUMP)
        rows = self.call("reach", "level == 1 and Pump.filling", "pump.fsm").stdout
        self.assertRegex(rows, r"5  DONE +\d+ +Pump = idle, level = 1\n")
        self.assertRegex(rows, r"5  START +\d+ +Pump = filling, x = 0\n")


if __name__ == "__main__":
    unittest.main()
