"""Data and channels in each command. tests/differential holds their meaning to brute force."""
from __future__ import annotations

import json
import unittest

from program import SPECS, ProgramTest

BUGS = {"cache": "Coherent", "hotel": "NoIntruder", "paxos": "Agreement", "raft": "OneLeaderPerTerm",
        "retransmission": "InOrder", "saga": "NothingOrAll"}
POLL = """
    enum Color { red, green }
    record Vote { ballot: 0..1, color: Color }
    channel post: fifo 1 lossy { CAST(vote: Vote) }
    machine Voter {
      events VOTE(v: Vote, with: set of 0..2)
      var friends: set of 0..2 = {}
      * + VOTE [friends == {}] { friends := with; send post.CAST(v) }
    }
    machine Box {
      var latest: Vote? = none
      var colors: list 2 of Color = []
      * + post.CAST [size(colors) < 2] { latest := vote; colors := colors + [vote.color] }
    }
    reach Counted { latest == Vote(1, green) and friends == {0, 2} }
    """


class Data(ProgramTest):
    def reachable(self, text: str) -> int:
        return int(self.json("info", self.write("a.fsm", text))["reachable"])

    def rules(self, text: str) -> dict[str, str]:
        done = self.attempt("lint", self.write("a.fsm", text), "--json")
        return {finding["rule"]: finding["message"] for finding in json.loads(done.stdout)["findings"]}

    def test_each_protocol_has_a_bug_that_a_constant_switches_on(self) -> None:
        for name, query in BUGS.items():
            result = self.result("assert", query, SPECS / f"{name}.fsm", "-D", "BUG=true", exits=1)
            self.assertEqual(result["verdict"], "found", name)

    def test_unused_room_and_the_order_of_a_bag_make_no_difference(self) -> None:
        self.assertEqual(self.reachable("machine M { var l: list 2 of (1..3)?; * { l := any } }"), 1 + 4 + 16)
        for high in (2, 600):  # A bag is stored as counts, or as a sorted list.
            self.assertEqual(self.reachable(f"""
                channel c: bag 2 blocking {{ M(n: 0..{high}) }}
                machine M {{ events PUT(k: 0..2); * + PUT {{ send c.M(k) }}; * + c.M }}
                """), 1 + 3 + 6)

    def test_an_empty_list_may_stand_before_an_operator_that_is_a_word(self) -> None:
        self.call("check", self.write("a.fsm", """
            machine M { var l: list 1 of bool = []; var s: set of list 1 of bool = {}; * { l := [true]; s := {l} } }
            check Absent { always [] not in s }
            check Fills { l == [] leadsto l != [] }
            """))

    def test_the_capacity_of_a_lossy_fifo_does_not_slow_a_proof(self) -> None:
        self.write("window.fsm", """
            const W = 4, M = W + 1, D = 2 * W + 1
            channel frames: fifo 50 lossy duplicating { FRAME(s: 0..M-1, d: 0..D-1) }
            channel acks: fifo 50 lossy { ACK(s: 0..M-1) }
            machine Sender {
              events SEND(k: 0..W-1)
              var base: 0..M-1 = 0; var data: 0..D-1 = 0
              * + SEND { send frames.FRAME((base + k) % M, (data + k) % D) }
              * + acks.ACK { data := (data + (s - base) % M) % D; base := s }
            }
            machine Receiver {
              var expected: 0..M-1 = 0; var want: 0..D-1 = 0
              * + frames.FRAME(expected, _) { assert d == want; want := (want + 1) % D; expected := (s + 1) % M }
              * + frames.FRAME [else] { send acks.ACK(expected) }
            }
            check WithinWindow { always (want - data) % D <= W }
            """)
        question = ["assert", "WithinWindow", "window.fsm"]
        self.assertIn("summaries", self.result(*question, "--engine", "explicit")["method"])
        self.assertEqual(self.result(*question, "-D", "W=2", "-D", "M=2", exits=1)["verdict"], "fault")

    def test_init_is_not_a_filter_on_every_combination(self) -> None:
        self.assertEqual(self.reachable("""
            machine M { var a: (0..39)[8]; init a[0] < 3 and (all i in 1..7: a[i] == a[i - 1] + 1) }
            """), 3)

    def test_init_relates_numbers_with_no_bound(self) -> None:
        spec = self.write("a.fsm", "machine M { var x: int; var y: int; init x > y + 1000; * { y := y - 1 } }")
        self.assertTrue(self.result("assert", "always x > y", spec)["proved"])
        [start] = self.result("reach", "x == 5000", spec)["trace"]["states"]
        self.assertLess(start["y"], 4000)

    def test_equiv_tells_starts_apart(self) -> None:
        text = "machine M {{ events SAY(n: 0..4); var x: 0..2; var y: 0..2; init {}; * + SAY(x + y) }}"
        less, greater, equal = (self.write(f"{i}.fsm", text.format(f"x {sign} y")) for i, sign in
                                enumerate(["<", ">", "=="]))
        self.call("equiv", less, greater)
        self.call("equiv", less, equal, exits=1)

    def test_bits_bind_tighter_than_comparisons_and_looser_than_sums(self) -> None:
        spec = self.write("a.fsm", "machine M { var x: 0..7 = 0b110 }")
        for claim in ("x & 3 == 2", "1 | x ^ 7 & 4 == 3", "1 << 1 + 1 == 0x4", "pow(x, 2) >> 2 == 9"):
            self.call("assert", f"initially ({claim})", spec)

    def test_json_shows_values_as_written_and_lists_messages(self) -> None:
        trace = self.result("reach", "Counted", self.write("a.fsm", POLL))["trace"]
        self.assertEqual(trace["steps"][0]["args"], {"v": "Vote(1, green)", "with": "{0, 2}"})
        self.assertEqual(trace["states"][1:], [
            {"post": ["CAST(Vote(1, green))"], "friends": "{0, 2}", "latest": "none", "colors": []},
            {"post": [], "friends": "{0, 2}", "latest": "Vote(1, green)", "colors": ["green"]}])
        self.assertEqual(trace["messages"], [{"channel": "post", "message": "CAST(Vote(1, green))", "from": "Voter",
                                              "step": 0, "lost": False, "received": [{"by": "Box", "step": 1}]}])

    def test_itf_has_sets_and_records_and_can_be_replayed(self) -> None:
        spec = self.write("a.fsm", POLL)
        self.call("cover", spec, "--itf", ".")
        itf = json.loads((self.folder / "test-1.itf.json").read_text())
        last = itf["states"][-1]
        self.assertEqual((list(last["friends"]), list(last["latest"])), (["#set"], ["ballot", "color"]))
        self.call("replay", spec, "test-1.itf.json")
        last["friends"]["#set"] = [] if last["friends"]["#set"] else [{"#bigint": "1"}]
        self.call("replay", spec, self.write("b.itf.json", json.dumps(itf)), exits=1)

    def test_a_log_gives_values_as_written(self) -> None:
        spec = self.write("a.fsm", POLL)
        log = "VOTE(Vote(color = red, ballot = 1), {{2, 0}})\npost.CAST(Vote({}, red))\n"
        self.call("replay", spec, self.write("a.txt", log.format(1)))
        self.call("replay", spec, self.write("a.txt", log.format(0)), exits=1)

    def test_a_long_set_shows_what_it_gains(self) -> None:
        shown = self.call("assert", "Agreement", SPECS / "paxos.fsm", "-D", "BUG=true", exits=1).stdout
        self.assertRegex(shown, r"promises \+= \{Promise\(\d, \d, none\)\}")

    def test_fairness_gets_a_message_past_loss_and_past_a_repeat(self) -> None:
        for options in ("fifo 1 lossy", "bag 2 lossy duplicating", "fifo 2 blocking duplicating", "set"):
            text = f"""
                channel c: {options} {{ A, B }}
                machine S {{ states a, b; initial a; events GO; a + GO -> b {{ send c.A }}; b + GO {{ send c.B }} }}
                machine R {{ events IDLE; * + IDLE; * + c }}
                fair GO
                """
            self.call("assert", "eventually c.B", self.write("a.fsm", text), exits=1)
            self.assertTrue(self.result("assert", "eventually c.B", self.write("a.fsm", text + "fair c"))["proved"])

    def test_lint_finds_a_message_that_blocks_its_channel(self) -> None:
        text = """
            channel c: {kind} blocking {{ M(n: 0..1) }}
            machine S {{ events PUT(k: 0..1), IDLE; * + IDLE; * + PUT {{ send c.M(k) }} }}
            machine R {{ events WAIT; * + WAIT; * + c.M(0) {more} }}
            """
        self.assertEqual(self.rules(text.format(kind="fifo 2", more="")),
                         {"blocked-channel": "M(1) can block 'c' for good: nothing will ever receive it"})
        self.assertIn("M(1), M(1) can block", self.rules(text.format(kind="bag 2", more=""))["blocked-channel"])
        self.assertEqual(self.rules(text.format(kind="fifo 2", more="; * + c.M [else]")), {})

    def test_lint_finds_a_message_that_nothing_receives(self) -> None:
        self.assertEqual(self.rules("""
            channel c[0..1]: set { A, B }
            machine M { events GO; * + GO { send c[0].A; send c[1].B }; * + c[0].A }
            """), {"unreceived-message": "nothing receives 'c[0].B'"})

    def test_a_statechart_sends_as_it_enters_and_exits(self) -> None:
        spec = self.write("a.fsm", """
            channel log: fifo 4 { IN(n: 0..1), OUT }
            machine M {
              state a { entry { send log.IN(0) }; exit { send log.OUT } }
              state b { entry { send log.IN(1) } }
              initial a
              a + log.IN(0) -> b
            }
            """)
        trace = self.result("reach", "b", spec)["trace"]
        self.assertEqual([state["log"] for state in trace["states"]], [["IN(0)"], ["OUT", "IN(1)"]])
        self.assertEqual([message["step"] for message in trace["messages"]], [None, 0, 0])

    def test_a_machine_that_only_receives_a_rendezvous_is_neither_stuck_nor_unused(self) -> None:
        self.assertEqual(self.rules("""
            channel c: sync { M }
            machine S { events GO; * + GO { send c.M } }
            machine R { * + c.M }
            reach Meets { R }
            """), {})
        done = self.call("check", "a.fsm")
        self.assertNotIn("never happens", done.stdout + done.stderr)


if __name__ == "__main__":
    unittest.main()
