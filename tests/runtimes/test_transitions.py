"""Machines of Python's `transitions` behave as fsmcheck reads their graphs. SEEDS sets how many there are."""
import importlib.util
import os
import subprocess
import sys
import unittest
from pathlib import Path

from program import ProgramTest

# Only Debian's own Python sees Debian's packages.
PYTHON = sys.executable if importlib.util.find_spec("transitions") else "/usr/bin/python3"


class Transitions(ProgramTest):
    def test_random_machines(self) -> None:
        seeds, compared = int(os.environ.get("SEEDS", 40)), 0
        script = Path(__file__).resolve().with_name("draw_transitions.py")
        subprocess.run([PYTHON, "-B", script, str(seeds)], cwd=self.folder, check=True)
        for run in self.folder.glob("run*.dot"):
            drawn = run.with_name(run.name.replace("run", "drawn"))
            done = self.attempt("equiv", drawn, run)
            if done.returncode == 2 and "region" in done.stderr:
                continue
            compared += 1
            with self.subTest(run.name):
                self.assertEqual(done.returncode, 0, done.stdout + done.stderr + drawn.read_text())
        self.assertGreater(compared, seeds // 2)


if __name__ == "__main__":
    unittest.main()
