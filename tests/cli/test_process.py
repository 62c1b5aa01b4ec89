"""Terminals and signals."""
from __future__ import annotations

import os
import pty
import select
import signal
import subprocess
import unittest

from program import PROGRAM, SPECS, ProgramTest

FLIPFLOP = SPECS / "flipflop.fsm"
# Whether the Collatz sequence has another cycle is an open problem, so no engine settles this.
ENDLESS = """
    machine M {
      states s; initial s; events STEP, NEXT
      var start: int = 1
      var n: int = 1
      s + STEP [n != 1] { n := if n % 2 == 0 then n div 2 else 3 * n + 1 }
      s + NEXT [n == 1] { start := start + 1; n := start }
    }
    reach Cycle { start > 2 and STEP and n' == start }
    """


class Terminal(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.screen, self.terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, self.terminal)

    def read_until(self, wanted: bytes) -> bytes:
        seen = b""
        while wanted not in seen:
            self.assertTrue(select.select([self.screen], [], [], 60)[0], f"the terminal shows only {seen!r}")
            seen += os.read(self.screen, 4096)
        return seen

    def test_colour_needs_a_terminal_and_follows_no_color(self) -> None:
        self.assertNotIn("\033", self.call("assert", "AlwaysOn", FLIPFLOP).stdout)
        for no_color, has_colour in (("", True), ("1", False)):
            subprocess.run([PROGRAM, "assert", "AlwaysOn", FLIPFLOP], stdout=self.terminal, check=True,
                           env=os.environ | {"TERM": "xterm", "NO_COLOR": no_color})
            self.assertEqual(b"\033[" in self.read_until(b"\n"), has_colour)

    def test_long_work_shows_progress_and_ctrl_c_says_how_far_it_got(self) -> None:
        command = [PROGRAM, "assert", "Cycle", str(self.write("a.fsm", ENDLESS)), "--timeout", "60"]
        with subprocess.Popen(command, text=True, stdout=subprocess.PIPE, stderr=self.terminal,
                              env=os.environ | {"TERM": "xterm"}) as child:
            self.read_until(b"nothing within")
            child.send_signal(signal.SIGINT)
            self.assertRegex(child.communicate()[0], r"^OPEN  Cycle  unknown: interrupted.* within [\d,]+ steps?\n$")
            self.assertEqual(child.returncode, 3)

    def test_a_timeout_is_undecided_and_a_pipe_gets_no_progress(self) -> None:
        done = self.call("assert", "Cycle", self.write("a.fsm", ENDLESS), "--timeout", "1", exits=3)
        self.assertRegex(done.stdout, "^OPEN  Cycle  unknown: out of time")
        self.assertEqual(done.stderr, "")


if __name__ == "__main__":
    unittest.main()
