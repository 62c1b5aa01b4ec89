"""Specs that only one engine can answer."""
from __future__ import annotations

import unittest

from program import ProgramTest

BARRIER = """
    const N = 24
    var arrived: 0..N = 0
    machine Gate { states shut, open, cancelled; initial shut; shut [arrived == N] -> open; shut -> cancelled }
    machine Worker[i in 0..N-1] {
      states coming, waiting, through, gone; initial coming
      coming [arrived < N] -> waiting { arrived := arrived + 1 }
      coming -> gone
      waiting [Gate.open] -> through
      waiting [Gate.cancelled] -> gone
    }
    check AllOrNone { always not (Worker.through and Worker.gone) }
    reach Through { Worker[3].through }
    """
# Each toss has 2^40 outcomes, and one coin never shows heads twice in a row.
COINS = """
    events TOSS
    machine Coin[i in 0..39] {
      states tails, heads; initial tails
      tails + TOSS -> heads
      tails + TOSS -> tails
      heads + TOSS [i != 7] -> heads
      heads + TOSS -> tails
    }
    check NotTwice { always (Coin[7].heads implies not previously Coin[7].heads) }
    check WayBack { always possibly (all i in 0..39: Coin[i].tails) }
    reach Mixed { all i in 0..39: (Coin[i].heads iff i % 3 == 0) }
    """
# Each bid must leave room for the total that is asked for 40 steps on.
AUCTION = """
    machine Auction {
      states open, closed; initial open
      events BID(v: 0..1000000), RETRACT, PAUSE, CLOSE
      var last: 0..1000000 = 0
      var total: int = 0
      var n: 0..40 = 0
      var paused: bool = false
      open + BID [not paused and n < 40 and v > last + 100 and v <= last + 20000] {
        last := v; total := total + v; n := n + 1
      }
      open + RETRACT [n > 0 and total >= last] { total := total - last; n := n - 1 }
      open + PAUSE { paused := not paused }
      open + CLOSE [n == 40 and total == 7654321] -> closed
    }
    check StaysOpen { always open }
    """


class DecisionDiagrams(ProgramTest):
    def test_machines_that_count_one_another(self) -> None:
        proof, witness = self.json("check", self.write("a.fsm", BARRIER), "--engine", "bdd")["results"]
        self.assertEqual((proof["proved"], proof["checked_by"]), (True, "closure"))
        self.assertEqual((len(witness["trace"]["steps"]), witness["shortest"]), (26, True))

    def test_a_broadcast_costs_the_sum_of_its_listeners(self) -> None:
        twice, back, mixed = self.json("check", self.write("a.fsm", COINS), "--engine", "bdd")["results"]
        self.assertTrue(twice["proved"])
        self.assertEqual(back["method"], "a decision diagram of about 1.1e12 states")
        self.assertEqual((len(mixed["trace"]["steps"]), mixed["trace"]["ends"]), (1, False))


class SymbolicExecution(ProgramTest):
    def test_early_arguments_suit_a_late_condition(self) -> None:
        result = self.result("assert", "StaysOpen", self.write("a.fsm", AUCTION), "--timeout", "60", exits=1)
        self.assertEqual(result["trace"]["states"][-1]["total"], 7654321)


if __name__ == "__main__":
    unittest.main()
