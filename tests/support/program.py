"""Runs the built program for the tests. FSMCHECK names it; by default it is build/fsmcheck."""
from __future__ import annotations

import json
import os
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
SPECS = ROOT / "specs"
PROGRAM = str(Path(os.environ.get("FSMCHECK", ROOT / "build" / "fsmcheck")).resolve())
os.environ.pop("GITHUB_ACTIONS", None)  # It would add annotations to the output.


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder, in which the program runs unless it is told otherwise."""

    maxDiff = None

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def attempt(self, *words: str | Path, cwd: Path | None = None, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run([PROGRAM, *words], cwd=cwd or self.folder, input=stdin, capture_output=True,
                              encoding="utf-8", timeout=300)

    def call(self, *words: str | Path, exits: int = 0, cwd: Path | None = None,
             stdin: str = "") -> subprocess.CompletedProcess[str]:
        """Fails the test unless the program exits with that code."""
        done = self.attempt(*words, cwd=cwd, stdin=stdin)
        self.assertEqual(done.returncode, exits, f"fsmcheck {' '.join(map(str, words))}\n{done.stdout}{done.stderr}")
        return done

    def json(self, *words: str | Path, exits: int = 0, cwd: Path | None = None) -> Any:
        return json.loads(self.call(*words, "--json", exits=exits, cwd=cwd).stdout)

    def result(self, *words: str | Path, exits: int = 0, cwd: Path | None = None) -> Any:
        """The one result of `run`, `assert` or `reach`."""
        [result] = self.json(*words, exits=exits, cwd=cwd)["results"]
        return result

    def refusal(self, *words: str | Path, cwd: Path | None = None) -> str:
        """The message for a bad call or bad input."""
        done = self.call(*words, exits=2, cwd=cwd)
        self.assertEqual(done.stdout, "")
        return done.stderr
