"""fsmcheck replay."""
from __future__ import annotations

import json
import unittest
from typing import Any

from program import SPECS, ProgramTest

SHOP = """
    machine Shop {
      states idle, open, paid
      events OPEN, PAY(amount: real in 0..5000, gift: bool), CLOSE
      outputs THANKS, ASK
      initial idle
      idle + OPEN -> open
      open + PAY [amount > 0.8] -> paid / THANKS
      open + PAY [amount <= 0.8 and gift] / ASK
      open, paid + CLOSE -> idle
    }
    """


class Logs(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("shop.fsm", SHOP)

    def log(self, name: str, content: str, *flags: str, exits: int = 0, spec: str = "shop.fsm") -> Any:
        (self.folder / name).write_bytes(content.encode())
        result = self.json("replay", spec, name, *flags, exits=exits)
        return result["logs"][0] | {"missed": [row["line"] for row in result["never_taken"]]}

    def test_every_format_reads_alike(self) -> None:
        for name, content in {
            "a.txt": "# a day\r\nOPEN\r\n\r\nPAY(0.8, true)\r\n  PAY(gift = false, amount = 0.81)",
            "a.jsonl": '\ufeff{"t": [1, {}], "event": "OPEN"}\n'
                       '{"event": "P\\u0041Y", "args": [0.8, true], "outputs": ["ASK"]}\n'
                       '{"type": "PAY", "amount": 0.8000000000000000000001, "gift": false}\n',
            "a.json": '[\n"OPEN", "PAY(0.8, true)",\n{"event": "PAY", "args": {"amount": "9/10", "gift": false}}]',
            "a.csv": 'event,amount,gift,outputs,note\nOPEN,,,,"a ""long""\nnote, this"\n'
                     'PAY,0.8,true,ASK,\nPAY,1,false,THANKS,\n',
            "b.CSV": '\ufeffShop log;;\r\n;;\r\n"Event";Amount;Gift\r\n'
                     'OPEN;;\r\nPAY;0,8;TRUE\r\n;;\r\n"PAY";"0,9";FALSE\r\n',
            "a.tsv": "OPEN\nPAY\t0.8\ttrue\nPAY\t2\ttrue\n",
        }.items():
            with self.subTest(name):
                log = self.log(name, content)
                self.assertEqual((log["steps"], log["missed"]), (3, [9, 9]))

    def test_a_compound_argument_may_stand_beside_the_event(self) -> None:
        self.write("data.fsm", "record R { a: 0..2, b: bool }\n"
                               "machine M { events PUT(s: set of 0..2, r: R, o: (0..2)?); * + PUT [r.b and 1 in s] }")
        for log, exits in [('{"event": "PUT", "s": [0, 1], "r": {"a": 1, "b": true}, "o": null}', 0),
                           ('{"event": "PUT", "s": [0, 1], "r": {"a": 1, "b": false}, "o": 2}', 1)]:
            self.call("replay", "data.fsm", self.write("data.jsonl", log + "\n"), exits=exits)

    def test_the_first_illegal_step_is_named(self) -> None:
        self.write("a.log", "OPEN\nPAY(1, true)\n\nOPEN\nNONSENSE\n")
        shown = self.call("replay", "shop.fsm", "a.log", exits=1).stdout
        for line in ["FAIL  a.log  2 legal steps", "a.log:4:1: error: step 3: OPEN cannot happen here",
                     "State:   Shop = paid", "Allowed: CLOSE", "5 transitions: 3 never taken",
                     "shop.fsm:9  Shop: paid + CLOSE -> idle"]:
            self.assertIn(line, shown)

    def test_causes(self) -> None:
        for record, cause in [("OPNE", "there is no event 'OPNE'"),
                              ("PAY(0.8, false)", "PAY(0.8, false) cannot happen here"),
                              ("PAY(-1, true)", "'amount' of PAY is a number in 0..5000, not '-1'"),
                              ('{"event": "PAY(1, true)", "output": "ASK"}', "gives THANKS here, but the log has ASK")]:
            [finding] = self.log("a.log", f"OPEN\n{record}\n", exits=1)["findings"]
            self.assertIn(cause, finding["message"])
            self.assertEqual((finding["line"], finding["allowed"]), (2, ["PAY(amount, gift)", "CLOSE"]))

    def test_runs_may_be_interleaved(self) -> None:
        log = self.log("a.csv", "id,event\n1,OPEN\n2,OPEN\n3,CLOSE\n1,CLOSE\n3,OPEN\n2,CLOSE\n",
                       "--run-field", "id", exits=1)
        self.assertEqual((log["runs"], log["steps"]), (3, 4))
        self.assertEqual([(finding["run"], finding["line"]) for finding in log["findings"]], [("3", 4)])

    def test_bad_logs_are_refused_with_their_place(self) -> None:
        for name, content, message in [
            ("a.jsonl", '{"event": "OPEN"}\n{"event": "CLOSE"', "a.jsonl:2:18: error: expected ',' or '}'"),
            ("a.jsonl", '{"name": "OPEN"}', 'this record has no "event"'),
            ("a.json", "[" * 9999, "nested more than 256"),
            ("a.csv", "what,when\nx,1\n", "no column called 'event'"),
            ("a.csv", 'event\n"OPEN\n', "a.csv:2:1: error: a quote"),
            ("a.csv", "event;amount;gift\nOPEN\nPAY;1,250;true\n", "may group thousands"),
            ("a.log", "O\0P\0", "not UTF-8"),
        ]:
            self.assertIn(message, self.refusal("replay", "shop.fsm", self.write(name, content)))
        self.assertIn("cannot read", self.refusal("replay", "shop.fsm", "missing.log"))

    def test_standard_input(self) -> None:
        self.assertIn("2 legal steps", self.call("replay", "shop.fsm", "-", stdin="OPEN\nCLOSE\n").stdout)

    def test_only_runs_that_fit_the_whole_log_cover(self) -> None:
        self.write("fork.fsm", """
            machine M { states s, l, r, m; events A, L, R; initial s
              s + A -> l
              s + A -> r
              l -> m
              m + L -> s
              r + R -> s
            }""")
        self.assertEqual(self.log("a.log", "A\nL\n", spec="fork.fsm")["missed"], [3, 6])
        self.assertEqual(self.log("a.log", "A\nR\n", spec="fork.fsm")["missed"], [2, 4, 5])

    def test_a_machine_may_ignore_events(self) -> None:
        self.write("lax.fsm", SHOP.replace("initial idle", "initial idle; ignores unhandled"))
        self.assertEqual(self.log("a.log", "CLOSE\nWHAT\nOPEN\nOPEN\nWHO\n", spec="lax.fsm")["steps"], 5)
        warnings = self.call("replay", "lax.fsm", "a.log").stderr
        self.assertIn("a.log:2:1: warning: there is no event 'WHAT', so the machine ignores it", warnings)
        self.assertNotIn("WHO", warnings)

    def test_a_run_field_that_no_record_has_is_named(self) -> None:
        self.write("a.csv", "id,event\n1,OPEN\n")
        self.assertIn("has a 'di', so all are one", self.call("replay", "shop.fsm", "a.csv", "--run-field=di").stderr)
        self.assertEqual(self.call("replay", "shop.fsm", "a.csv", "--run-field=id").stderr, "")

    def test_steps_that_never_recur_are_judged_like_others(self) -> None:
        start = "OPEN\n" + "".join(f"PAY(0.{i:06}, true)\n" for i in range(150_000))
        good = self.log("a.log", start + '{"event": "PAY(1, true)", "output": "THANKS"}\nCLOSE\n')
        self.assertEqual((good["steps"], good["missed"]), (150_003, [9]))
        [finding] = self.log("a.log", start + '{"event": "PAY(1, true)", "output": "ASK"}\n', exits=1)["findings"]
        self.assertEqual(finding["message"], "PAY(1, true) gives THANKS here, but the log has ASK")

    def test_a_long_log_of_new_states_ends_in_its_fault(self) -> None:
        self.write("up.fsm",
                   "machine M { states s; events UP; initial s; var n: 0..150000 = 0; s + UP { n := n + 1 } }")
        [finding] = self.log("a.log", "UP\n" * 150_005, spec="up.fsm", exits=1)["findings"]
        self.assertEqual((finding["verdict"], finding["line"], finding["state"]["n"]), ("fault", 150_001, 150_000))


class SavedTraces(ProgramTest):
    def test_witnesses_and_suites_pass(self) -> None:
        for name in ["flipflop", "triage", "player", "tcp", "philosophers", "llm_workflow", "recognizer"]:
            spec = SPECS / f"{name}.fsm"
            with self.subTest(name):
                self.call("replay", spec, self.write("check.json", self.call("check", spec, "--json").stdout))
                self.attempt("cover", spec, "-o", "suite.json", "--itf", name)
                replayed = self.json("replay", spec, "suite.json")
                self.assertGreater(replayed["logs"][0]["steps"], 0)
                itf = self.json("replay", spec, *sorted((self.folder / name).iterdir()))
                self.assertEqual(itf["never_taken"], replayed["never_taken"])

    def test_a_trace_from_quint_wraps_its_picks(self) -> None:
        self.write("m.fsm", """
            enum Colour { Red, Blue }
            machine M {
              states a
              events put(n: 0..3, c: Colour), clear
              var x: 0..3 = 0
              initial a
              a + put [c == Blue] { x := n }
              a + clear { x := 0 }
            }
            """)

        def variant(tag: str, value: object = None) -> object:
            return {"tag": tag, "value": value or {"#tup": []}}

        def state(action: str, x: int, n: object, c: object) -> object:
            return {"x": {"#bigint": str(x)}, "mbt::actionTaken": action, "mbt::nondetPicks": {"n": n, "c": c}}

        none, two, blue = variant("None"), variant("Some", {"#bigint": "2"}), variant("Some", variant("Blue"))
        for x, exits in ((2, 0), (3, 1)):
            states = [state("init", 0, none, none), state("put", x, two, blue), state("clear", 0, two, none)]
            trace = self.write("t.itf.json", json.dumps({"vars": ["x"], "states": states}))
            self.call("replay", "m.fsm", trace, exits=exits)

    def test_a_recorded_state_must_be_reached(self) -> None:
        saved = self.call("run", "AlwaysOff", SPECS / "flipflop.fsm", "--json").stdout
        wrong = self.write("a.json", '"ON"'.join(saved.rsplit('"OFF"', 1)))
        [finding] = self.json("replay", SPECS / "flipflop.fsm", wrong, exits=1)["logs"][0]["findings"]
        self.assertEqual((finding["run"], finding["step"]), ("AlwaysOff", 10))

    def test_free_values_are_solved_for_or_unknown(self) -> None:
        spec = self.write("a.fsm", """
            machine M { states s, t, u; events PICK, HIT; initial s; var x: real; var y: int = 0
              s + PICK [x == 0.123] -> t { y := any }
              t + HIT [y == 987654] -> u }""")
        self.call("replay", spec, self.write("a.json", self.call("reach", "u", spec, "--json").stdout))
        self.assertEqual(self.json("replay", spec, self.write("a.log", "PICK\nHIT\n"), exits=3)["verdict"], "unknown")


class Regressions(ProgramTest):
    DOOR = """
        const BUG = true
        machine Door { states shut, open, locked; initial shut; events OPEN, LOCK; var n: 0..1 = 0
          shut + LOCK -> locked; shut + OPEN -> open; locked + OPEN [BUG] -> open { n := 1 } }
        check Safe { always (LOCK implies not next OPEN) }
        """

    def setUp(self) -> None:
        super().setUp()
        self.write("bug.json", self.call("check", self.write("a.fsm", self.DOOR), "--json", exits=1).stdout)

    def test_a_counterexample_must_stay_impossible(self) -> None:
        self.assertIn("Safe is legal to its end",
                      self.call("replay", "a.fsm", "bug.json", "--expect", "illegal", exits=1).stdout)
        for word in ("illegal", "0"):
            result = self.json("replay", "a.fsm", "bug.json", "--expect", word, "-D", "BUG=false")
            self.assertEqual((result["verdict"], result["ok"], result["logs"][0]["unexpected"]), ("illegal", True, 0))
        self.call("replay", "a.fsm", "bug.json", "--expect", "legal")
        self.call("replay", "a.fsm", "bug.json", "--expect", "1", "-D", "BUG=false", exits=1)

    def test_every_run_must_come_to_it(self) -> None:
        rows = [("a", "OPEN"), ("a", "LOCK"), ("b", "LOCK")]
        log = self.write("a.jsonl", "\n".join(json.dumps({"run": run, "event": event}) for run, event in rows))
        self.assertIn("b is legal", self.call("replay", "a.fsm", log, "--expect", "illegal", exits=1).stdout)

    def test_a_fault_is_not_an_illegal_step(self) -> None:
        spec = self.write("b.fsm", self.DOOR.replace("n := 1", "n := n - 1"))
        log = self.write("a.log", "LOCK\nOPEN\n")
        self.call("replay", spec, log, "--expect", "fault")
        self.call("replay", spec, log, "--expect", "illegal", exits=1)

    def test_a_stale_or_empty_trace_tests_nothing(self) -> None:
        for old, new in [("LOCK", "BOLT"), ("shut", "closed"), ("locked", "bolted")]:
            spec = self.write("b.fsm", self.DOOR.replace(old, new))
            self.assertIn("out of date", self.call("replay", spec, "bug.json", "--expect", "illegal", exits=1).stdout)
        self.call("replay", "a.fsm", self.write("empty.log", ""), "--expect", "illegal", exits=1)


if __name__ == "__main__":
    unittest.main()
