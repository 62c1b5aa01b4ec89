"""Random timed networks, judged by a brute force over regions."""
from __future__ import annotations

import contextlib
import io
import unittest
from unittest import mock

import regions
from compare_timed import by_plain_family, compare


class Time(unittest.TestCase):
    def agree(self, engine: str, seeds: range) -> None:
        tally = compare(seeds, engine)
        self.assertEqual(tally["wrong"], 0)
        self.assertGreaterEqual(tally["right"], 5 * len(seeds))

    def test_zones_agree_with_regions(self) -> None:
        self.agree("auto", range(80))

    def test_the_solvers_agree_with_regions(self) -> None:
        self.agree("smt", range(8))

    def test_symmetry_changes_no_answer(self) -> None:
        self.assertEqual(compare(range(20), "explicit", by_plain_family), {"right": 100})

    def test_a_judge_that_takes_strict_bounds_for_closed_ones_disagrees(self) -> None:
        planted = {"<": regions.RELATIONS["<="]}
        with mock.patch.dict(regions.RELATIONS, planted), contextlib.redirect_stdout(io.StringIO()):
            self.assertGreater(compare(range(15))["wrong"], 0)


if __name__ == "__main__":
    unittest.main()
