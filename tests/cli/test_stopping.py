"""--timeout, --memory and Ctrl-C hold in every phase. Nothing is timed: without its limit, no call here would end."""
from __future__ import annotations

import json
import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from program import PROGRAM, ProgramTest

# Z3 ignores an interrupt on this,
ROOTS = """
    machine M {
      states a; initial a; events SQUARE
      var x: real in 0..3
      var k: 0..40 = 0
      a + SQUARE [k < 40 and x * x < 2] -> a { x := x * x + 1 / 4; k := k + 1 }
    }
    reach Hard { k == 12 and x * 7 == 3 }
    check Easy { always (k <= 40) }
    """
# and takes gigabytes on this.
SQUARES = """
    machine M { states a; initial a; events SQUARE; var x: int; a + SQUARE [x > 1] -> a { x := x * x } }
    run Hard { always (x > 1) } for 40
    check Easy { always a }
    """
# One step has 2^3000 outcomes.
BROADCAST = """
    events T
    machine P[i in 0..2999] { states a, b; initial a; a + T -> b; a + T -> a; b + T -> a }
    reach Hard { P[0].b and P[1].a and P[2999].b and (count i in 0..2999: P[i].b) == 1500 }
    """
# One step has endlessly many ways to settle.
DICE = """
    machine Dice {
      events ROLL
      var d: 1..100 = 1
      states idle, rolling, won; initial idle
      idle + ROLL -> rolling { d := any }
      rolling + always [d != 100] -> rolling { d := any }
      rolling + always [d == 100] -> won
    }
    """
# The program is to have a quarter more than --memory at most. A sanitized one cannot be held to that.
IS_PLAIN = b"__asan_init" not in Path(PROGRAM).read_bytes()


def is_alive(group: int) -> bool:
    """Whether the process group has a member that is more than an exit code."""
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = path.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        if int(its_group) == group and state != "Z":
            return True
    return False


class Stopping(ProgramTest):
    def verdicts(self, *words: str | Path) -> list[tuple[str, str]]:
        results = json.loads(self.attempt("check", *words, "--json").stdout)["results"]
        return [(each["verdict"], each["method"] if each["verdict"] == "unknown" else "") for each in results]

    def test_a_solver_that_will_not_stop_leaves_the_next_query_its_turn(self) -> None:
        self.assertEqual(self.verdicts(self.write("a.fsm", ROOTS), "--timeout", "0.5"),
                         [("unknown", "out of time"), ("none", "")])

    def test_a_solver_is_held_to_the_memory_limit(self) -> None:
        spec = self.write("a.fsm", SQUARES)
        hard, easy = self.verdicts(spec, "--memory", "100M", "--engine", "smt", "--timeout", "5")
        self.assertRegex(hard[1], "out of (memory|time)")
        self.assertEqual(easy[0], "none")

    def test_a_single_step_is_cut_short_in_every_command(self) -> None:
        spec, log = str(self.write("a.fsm", BROADCAST)), str(self.write("a.log", "T\n"))
        other = str(self.write("b.fsm", BROADCAST + "\n"))
        for words in (["sim", spec, "--events", "T"], ["replay", spec, log], ["paths", spec, "--steps", "1"],
                      ["check", spec, "--engine", "explicit"], ["equiv", spec, other]):
            with self.subTest(words[0]):
                self.assertIn(self.attempt(*words, "--timeout", "0.3", "--memory", "500M").returncode, (0, 3))

    def test_sim_shows_the_steps_that_it_took(self) -> None:
        spec = self.write("a.fsm", """
            machine M { events ONE, ALL; var n: 0..1 = 0; var a: 0..999 = 0; var b: 0..999 = 0; var c: 0..999 = 0
              * + ONE { n := 1 }
              * + ALL { a := any; b := any; c := any } }""")
        events = "ONE" + ",ALL" * 10_000
        self.assertIn("1  ONE", self.call("sim", spec, "--events", events, "--timeout", "1", exits=3).stdout)
        cut = self.json("sim", spec, "--events", events, "--timeout", "1", exits=3)
        self.assertEqual((cut["ok"], cut["refused"], cut["trace"]["steps"][0]["event"]), (False, "ALL", "ONE"))

    def test_replay_judges_what_has_come_of_a_log_that_never_ends(self) -> None:
        spec = self.write("a.fsm", "machine M { states a, b; initial a; events X; a + X -> b }")
        log = "".join(f'{{"run": "{run}", "event": "X"}}\n' for run in "ppq")
        with subprocess.Popen([PROGRAM, "replay", spec, "-", "--timeout", "1"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, text=True) as child:
            assert child.stdin and child.stdout
            print(log, end="", file=child.stdin, flush=True)
            said = child.stdout.read()
        self.assertEqual(child.returncode, 1)
        self.assertIn("out of time", said)

    def test_a_layout_is_cut_short_and_the_page_is_still_written(self) -> None:
        rows = "".join(f"s{i % 50} + e{i} -> s{i * i * i % 47}\n" for i in range(195))
        states, events = (", ".join(f"{name}{i}" for i in range(count)) for name, count in (("s", 50), ("e", 195)))
        machines = f"machine M[i in 0..63] {{ states {states}; initial s0; events {events}\n{rows}}}"
        self.call("check", self.write("a.fsm", machines + "\nreach R { true }"), "--html", "a.html", "--timeout", "1")
        self.assertIn("the layout was cut short: out of time", (self.folder / "a.html").read_text())

    def test_lint_and_fmt_say_that_they_ran_out(self) -> None:
        spec = self.write("a.fsm", "machine M { states a; initial a; events X\n" + "a + X -> a\n" * 300_000 + "}")
        self.call("fmt", "--check", spec, "--timeout", "0.01", exits=3)
        self.write("out.xml", "old")
        self.call("lint", spec, "--timeout", "0.01", "--junit", "out.xml", exits=3)
        self.assertEqual([len(case) for case in ElementTree.parse(self.folder / "out.xml").iter("testcase")], [1])

    def test_gen_writes_no_test_program_that_a_limit_has_left_empty(self) -> None:
        spec = self.write("a.fsm", """
            machine M { states s; initial s; events E(a: int, b: int, c: int)
              s + E [a * a * a + b * b * b + c * c * c == 33] -> s }""")
        done = self.attempt("gen", spec, "--tests", "--timeout", "0.3")
        self.assertEqual((done.returncode, [path.name for path in self.folder.iterdir()]), (3, ["a.fsm"]))

    def test_a_graph_that_is_cut_short_leaves_the_next_one_readable(self) -> None:
        self.write("big.dot", "digraph {\n" + "".join(f"s{i} -> s{i + 1} [color=red]\n" for i in range(500_000)) + "}")
        self.write("small.dot", "digraph { a -> b }")
        for name, file in ("a", "big"), ("b", "small"):
            self.write(f"{name}.fsm", f'import "{file}.dot"\nreach R {{ b }}')
        self.assertRegex(self.call("check", "--timeout", "0.5", exits=3).stdout, "PASS +R")

    def test_a_step_that_never_settles_is_a_fault_and_needs_no_limit(self) -> None:
        spec = self.write("a.fsm", DICE)
        self.assertIn("never settles", self.call("sim", spec, "--events", "ROLL").stderr)

    def test_loading_is_limited_and_the_reports_are_still_written(self) -> None:
        self.write("a.fsm", "machine M { states a; initial a }\ncheck Easy { always a }")
        rows = "".join(f"s{i} + E{i % 7} -> s{i * 7 % 200_000}\n" for i in range(200_000))
        states = ", ".join(f"s{i}" for i in range(200_000))
        self.write("b.fsm", f"machine M {{ states {states}\ninitial s0\nevents E0, E1, E2, E3, E4, E5, E6\n{rows}}}")
        done = self.call("check", "--memory", "48M" if IS_PLAIN else "4G", "--timeout", "60" if IS_PLAIN else "0.2",
                         "--junit", "out.xml", exits=3)
        self.assertRegex(done.stderr, "undecided: out of (memory|time)")
        self.assertEqual([len(case) > 0 for case in ElementTree.parse(self.folder / "out.xml").iter("testcase")],
                         [False, True])

    @unittest.skipUnless(IS_PLAIN, "a sanitizer has memory of its own")
    def test_a_race_stays_within_a_quarter_over_the_limit(self) -> None:
        with subprocess.Popen([PROGRAM, "check", self.write("a.fsm", SQUARES), "--memory", "200M", "--timeout", "2"],
                              stdout=subprocess.DEVNULL) as child:
            usage: resource.struct_rusage = os.wait4(child.pid, 0)[2]
            child.returncode = 0
        self.assertLess(usage.ru_maxrss, 250 * 1024)

    def test_no_worker_outlives_the_program_however_it_ends(self) -> None:
        spec = self.write("a.fsm", ROOTS)
        for ending in signal.SIGINT, signal.SIGKILL:
            with subprocess.Popen([PROGRAM, "check", spec, "--engine", "smt", "--json"], stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, start_new_session=True) as child:
                tasks = Path(f"/proc/{child.pid}/task")
                while len(list(tasks.iterdir())) < 4:  # The race has begun, and the watchdog with it.
                    time.sleep(0.01)
                child.send_signal(ending)
                said = child.communicate()[0]
            if ending == signal.SIGINT:
                self.assertEqual(json.loads(said)["results"][0]["method"], "interrupted")
            while is_alive(child.pid):
                time.sleep(0.01)


if __name__ == "__main__":
    unittest.main()
