"""The commands besides `check`, on random specs with data and channels."""
from __future__ import annotations

import json
import unittest
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random

from census import seeds
from compiling import CodeTest
from generate_protocols import deep_protocol, protocol_text
from judge import readings
from protocol import Protocol


@cache
def drawn(seed: int) -> Protocol:
    return deep_protocol(Random(seed), seed)


class Commands(CodeTest):
    def specs(self) -> Iterator[tuple[Protocol, Path]]:
        """Each file is named by its seed."""
        for seed in seeds(12):
            text = protocol_text(drawn(seed), [], Random(seed) if seed % 3 == 2 else None)
            yield drawn(seed), self.write(f"s{seed}.fsm", text)

    def test_info_counts_the_configurations_of_a_spec_and_of_its_copies(self) -> None:
        for spec, path in self.specs():
            with self.subTest(path.name):
                self.call("convert", path, "-o", converted := self.folder / f"converted_{path.name}")
                formatted = self.write("formatted.fsm", self.call("fmt", "-", stdin=path.read_text()).stdout)
                for each in (path, converted, formatted):
                    self.assertEqual(self.json("info", each)["reachable"], len(spec.depths))

    def test_a_suite_has_only_legal_traces_and_replays_from_json_and_itf(self) -> None:
        for spec, path in self.specs():
            with self.subTest(path.name):
                done = self.attempt("cover", path, "--json", "--itf", path.stem)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                tests = json.loads(done.stdout)["tests"]
                self.assertTrue(all(readings(spec, test) for test in tests))
                for log in [self.write("suite.json", done.stdout), Path(path.stem, "test-1.itf.json")] * bool(tests):
                    self.call("replay", path, log)

    def test_lint_finds_the_deadlocks_and_faults_that_there_are(self) -> None:
        for spec, path in self.specs():
            with self.subTest(path.name):
                done = self.attempt("lint", path, "--json")
                self.assertIn(done.returncode, (0, 1), done.stderr)
                findings = json.loads(done.stdout)["findings"]
                rules = {finding["rule"] for finding in findings}
                self.assertEqual("deadlock" in rules, not all(map(spec.steps, spec.depths)))
                self.assertEqual("fault" in rules, spec.nearest_fault(None) is not None)
                self.assertTrue(all(readings(spec, each["trace"]) for each in findings if each.get("trace")))

    def test_generated_c_follows_them(self) -> None:
        self.follow([path for _, path in self.specs()], cpp=False)


if __name__ == "__main__":
    unittest.main()
