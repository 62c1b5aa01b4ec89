"""Input past a documented limit is refused, within a gigabyte of memory."""
from __future__ import annotations

import resource
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, SPECS, ProgramTest

FLIPFLOP = SPECS / "flipflop.fsm"
MACHINE = "machine M { states a; initial a; events X; a + X -> a }\n"
HUGE = str(10**12)


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


# A sanitized program reserves terabytes as it starts.
CAN_BE_CAPPED = subprocess.run([PROGRAM, "--version"], capture_output=True, preexec_fn=cap_memory).returncode == 0


class Limits(ProgramTest):
    def refused(self, cause: str, *words: str | Path) -> None:
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, text=True,
                              preexec_fn=cap_memory if CAN_BE_CAPPED else None)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(cause, done.stderr)

    def test_imports(self) -> None:
        for i in range(70):
            self.write(f"{i}.fsm", f'import "{i + 1}.fsm"')
        self.refused("imports are nested more than 64 deep", "info", "0.fsm")
        self.write("3.fsm", 'import "1.fsm"')
        self.refused("1.fsm imports itself", "info", "0.fsm")
        self.write("m.fsm", MACHINE + "//" + " " * 2**20 + ".")
        for count, cause in [(10_001, "at most 10000 imports"), (256, "at most 256 MiB in all")]:
            file = "m.fsm" if count < 1000 else "0.fsm"
            self.write("a.fsm", "".join(f'import "{file}" as M{i}\n' for i in range(count)))
            self.refused(cause, "info", "a.fsm")

    def test_a_file_that_many_ways_lead_to_is_followed_once(self) -> None:
        for i in range(40):
            self.write(f"{i}.fsm", f'import "{i + 1}.fsm" as A\nimport "{i + 1}.fsm" as B\n')
        self.write("40.fsm", 'import "m.dot" initial b')
        self.write("m.dot", "digraph { a -> b }")
        [machine] = self.json("info", "0.fsm")["machines"]
        self.assertEqual(machine["initial"], ["b"])

    def test_logs(self) -> None:
        for name, text, cause in [
            ("a.log", "CLOCK\n" + "x" * (2**24 + 1), "a.log:2:1: error: this line is longer than the limit of 16 MiB"),
            ("a.csv", "," * (2**24 + 1), "a.csv:1:1: error: this line is longer than the limit of 16 MiB"),
            ("a.csv", 'event\n"' + '""\n' * 2**19, "a.csv:2:1: error: a quote in this row is not closed within the"),
            ("a.json", "[" * 10**6, "nested more than 256 deep"),
            ("a.jsonl", '{"event": "CLOCK"}\n' + '{"event":' * 10**5, "nested more than 256 deep"),
        ]:
            (self.folder / name).write_text(text)
            self.refused(cause, "replay", FLIPFLOP, name)

    def test_steps_and_counts(self) -> None:
        self.refused("at most 1000000 steps", "check", self.write("a.fsm", f"{MACHINE} run R {{ a }} for {HUGE}"))
        self.refused("at most 1000000 steps", "run", "trace", FLIPFLOP, "--steps", HUGE)
        self.refused("from 1 to 1000000", "run", "trace", FLIPFLOP, "--count", HUGE)
        self.refused("from 0 to 1000000", "paths", FLIPFLOP, "--steps", HUGE)
        self.refused("at most 100000 steps", "convert", "a.fsm", "-o", "a.smt2", "--query", "R", "--steps", "100001")
        self.refused("from 0 to 10000", "gen", FLIPFLOP, "--walks", HUGE)
        self.refused("from 1 to 1024", "check", FLIPFLOP, "--jobs", HUGE)
        self.refused("limit of 10000 cases", "check", SPECS / "philosophers.fsm", "-D", f"N=2..{HUGE}")

    def test_any_bound_will_do_where_it_only_ends_a_search(self) -> None:
        self.assertEqual(self.result("assert", "always (ON or OFF)", FLIPFLOP, "--steps", HUGE)["verdict"], "none")
        self.assertEqual(self.json("equiv", FLIPFLOP, FLIPFLOP, "--steps", HUGE)["verdict"], "equivalent")


if __name__ == "__main__":
    unittest.main()
