"""Specs too large for the short search, which `auto` must race or reason about, and specs past the limits."""
from __future__ import annotations

import resource
import subprocess
import unittest

from program import PROGRAM, SPECS, ProgramTest

PHILOSOPHERS = SPECS / "philosophers.fsm"
DIALS = """
    const N = 5
    machine Dial[i in 0..N-1] {
      states turning
      events TURN
      initial turning
      var at: 0..9 = 0
      turning + TURN { at := (3 * at + 1 + (if at % 2 == 0 then 0 else i)) % 10 }
    }
    """
COUNTDOWN = """
    machine Job {
      states working, done
      events WORK, ADD(n: int), FINISH
      initial working
      terminal done
      var left: int = 3
      working + WORK [left > 0] { left := left - 1 }
      working + ADD [n > 0] { left := left + n }
      working + FINISH [left == 0] -> done
    }
    """


class Race(ProgramTest):
    def test_a_hundred_repeats_give_one_verdict_and_one_exit_code(self) -> None:
        for _ in range(100):
            result = self.result("assert", "Exclusive", PHILOSOPHERS, "-D", "N=14")
            self.assertEqual((result["verdict"], result["proved"]), ("none", True))

    def test_a_deep_deadlock_is_found_among_more_states_than_can_be_listed(self) -> None:
        result = self.result("run", "Stuck", PHILOSOPHERS, "-D", "N=30")
        self.assertEqual(list(result["trace"]["states"][-1].values()).count("hungry"), 30)
        self.assertEqual(len(result["trace"]["steps"]), 30)

    def test_past_the_memory_limit_the_answer_is_unknown_and_the_process_lives(self) -> None:
        words = ["assert", "Exclusive", str(PHILOSOPHERS), "-D", "N=30", "--engine", "explicit", "--memory", "40M"]
        result = self.result(*words, exits=3)
        self.assertEqual(result["verdict"], "unknown")
        self.assertIn("out of memory", result["method"])

    def test_shortest_insists(self) -> None:
        spec = self.write("a.fsm", DIALS)
        goal = "(sum i in 0..N-1: Dial[i].at) == 31"
        lengths = set()
        for engine in "auto", "explicit", "sat":
            result = self.result("reach", goal, spec, "-D", "N=6", "--shortest", "--engine", engine)
            self.assertTrue(result["shortest"])
            lengths.add(len(result["trace"]["steps"]))
        self.assertEqual(len(lengths), 1)

    def test_a_certificate_convinces_another_solver(self) -> None:
        self.call("assert", "Exclusive", PHILOSOPHERS, "-D", "N=8", "--certificate", "proof.smt2")
        said = subprocess.run(["z3", self.folder / "proof.smt2"], capture_output=True, text=True, check=True).stdout
        self.assertEqual({line for line in said.split() if line.endswith("sat")}, {"unsat"})


class Unbounded(ProgramTest):
    def test_an_invariant_over_int_is_proved(self) -> None:
        self.assertTrue(self.result("assert", "always left >= 0", self.write("a.fsm", COUNTDOWN))["proved"])

    def test_a_stranded_state_is_found_among_endlessly_many(self) -> None:
        spec = self.write("a.fsm", COUNTDOWN.replace("[n > 0]", "[n != 0]").replace("ADD [", "ADD [left > 0 and "))
        result = self.result("assert", "always possibly done", spec, exits=1)
        self.assertLess(result["trace"]["states"][-1]["left"], 0)


class Tables(ProgramTest):
    MIXED = """
        machine M {
          a + GO -> b; b + GO [n < 2] -> c { n := n + 1 }
          states a, b
          state c { states d, e; d + GO -> e }
          var n: 0..2 = 0
          e + GO -> a /* a remark */
          for k in 0..1 { a + SET[k] { n := k } }
          * + else
          events GO, SET[0..1]
          initial a
        }
        """

    def test_a_spec_means_the_same_alone_and_imported(self) -> None:
        self.write("a.fsm", self.MIXED)
        self.write("top.fsm", 'import "a.fsm"')
        for command in ["convert", "-o", "-"], ["paths", "--steps", "4"], ["cover"]:
            self.assertEqual(self.call(*command, "a.fsm").stdout, self.call(*command, "top.fsm").stdout)

    def test_each_bad_row_is_reported(self) -> None:
        said = self.refusal("info", self.write("a.fsm", "machine M { states a; initial a\na + X\na -> a\na + Y\n}"))
        self.assertRegex(said, r"(?s):2:5: error: unknown event 'X'.*:4:5: error: unknown event 'Y'")

    def test_a_fault_is_placed_in_the_row_that_makes_it(self) -> None:
        spec = self.write("a.fsm", """
            machine M { states a, b; events E; initial a; var n: 0..1 = 0
              a + E -> b { n := n + 1 }
              b + E -> a { n := n + 1 }
            }
            """)
        self.assertIn("a.fsm:3:", self.call("assert", "always n >= 0", spec, exits=1).stdout)

    def test_traces_are_counted_as_they_are_listed(self) -> None:
        twins = """
            events TICK, SET(to: 0..2)
            outputs HIGH
            machine M[i in 0..1] {
              states a, b, end
              initial a, b
              terminal end
              var n: 0..2 = 0
              a -> a
              a + TICK -> b
              a + TICK -> b / HIGH
              a, b + SET [to > n] { if to == 2 { output HIGH } }
              b + TICK { n := any in 0..1 }
              b + TICK -> b { n := 1 }
              b [n == 1] -> end
            }
            """
        for spec in self.write("a.fsm", twins), self.write("b.fsm", self.MIXED), PHILOSOPHERS:
            listed = self.call("paths", spec, "--steps", "3").stdout.splitlines()
            self.assertEqual(self.call("paths", spec, "--steps", "3", "--count").stdout.splitlines(), listed[-1:])


def machine(body: str) -> str:
    return f"machine M {{ states a; events E; outputs O; initial a; var x: int = 0; var v: bool[1000]\n{body}\n}}\n"


def names(count: int) -> str:
    return ", ".join(f"s{i}" for i in range(count))


def doubling(first: str, step: str, count: int = 40) -> str:
    return machine("") + "\n".join([first, *(step.format(i=i, j=i - 1) for i in range(1, count))]) + "\n"


class Limits(ProgramTest):
    def load(self, text: str = "", megabytes: int = 1000) -> subprocess.CompletedProcess[str]:
        """Loads a.fsm with that much memory."""
        def confine() -> None:
            resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10 ** 6, resource.RLIM_INFINITY))

        if text:
            self.write("a.fsm", text)
        if subprocess.run([PROGRAM, "--version"], preexec_fn=confine, capture_output=True).returncode != 0:
            self.skipTest("a build with sanitizers reserves far more than it uses")
        return subprocess.run([PROGRAM, "convert", "a.fsm", "-o", "-"], cwd=self.folder, preexec_fn=confine,
                              capture_output=True, text=True, timeout=300)

    def assert_refused(self, message: str, *texts: str) -> None:
        for text in texts:
            with self.subTest(text[-200:]):
                done = self.load(text)
                self.assertEqual(done.returncode, 2, done.stderr[:500])
                self.assertIn(message, done.stderr.splitlines()[0])

    def test_the_size_of_a_file(self) -> None:
        with open(self.folder / "a.fsm", "wb") as file:
            file.truncate(2 ** 28 + 1)
        self.assert_refused("larger than the limit of 256", "")

    def test_nesting(self) -> None:
        self.assert_refused("nested more than 256 levels",
                            machine(f"a + E [{'(' * 10 ** 5}true{')' * 10 ** 5}]"),
                            machine(f"a + E [x{'*x' * 10 ** 5} > 0]"),
                            machine(f"var q: {'(' * 10 ** 6}bool{')' * 10 ** 6}"),
                            machine("a + E " + "{ if true " * 10 ** 4))
        self.assert_refused("nested more than 600 levels",
                            doubling("def f0 = x", "def f{i} = f{j} + 1", 5000) + "reach R { f4999 > 0 }")

    def test_machines_variables_and_events(self) -> None:
        regions = "".join(f"state r{i} {{ states a{i}, b{i} }}\n" for i in range(20))
        self.assert_refused("at most 10000 machines", "machine F[i in 0..10000] { states a; initial a }")
        self.assert_refused("at most 100000 variables", machine("var q: bool[1000][1000]"),
                            "machine F[i in 0..9999] { states a; var v: bool[100]; initial a }",
                            f"machine F[i in 0..9999] {{ parallel p {{ {regions} }} }}")
        self.assert_refused("at most 1000000 events",
                            "machine F[i in 0..9999] { states a; events E[0..999]; initial a }")

    def test_transitions(self) -> None:
        head = f"machine M {{ states {names(10 ** 4)}; events E[0..99999]; initial s0\n"
        self.assert_refused("at most 5000000 transitions", machine("a+E\n" * 5_000_001),
                            f"{head}{names(10 ** 4)} + E }}",
                            "machine F[i in 0..9999] { states a; events E; initial a\n" + "a + E\n" * 2000 + "}")
        self.assert_refused("more than 20000000 transitions", head + "* + else }", head + "* + else [false] }",
                            head + "state P { states inner }; * + else }")

    def test_expansion(self) -> None:
        self.assert_refused(
            "expands to more than 2000000 parts",
            machine("for i in 0..9999 { for j in 0..9999 { a + E [x == i * 10000 + j] } }"),
            machine("for i in 0..9999 { for j in 0..99 { " + "a + E [true]\n" * 20 + "} }"),
            machine("for i in 0..99999 { " + "".join(f"def d{i} = 1\n" for i in range(10 ** 4)) + "}"),
            machine("a + E { for i in 0..999999 { " + "output O;" * 20 + "} }"),
            machine("a + E { for i in 0..99999 { v[x + i] := true } }"),
            machine("a + E [all i in 0..9999: 1 div (x + i) > 0]"),
            doubling("def f0(n) = n + 1", "def f{i}(n) = f{j}(n) + f{j}(n + 1)") + "reach R { f39(x) > 0 }",
            doubling("def f0 = next a", "def f{i} = f{j} until f{j}") + "check C { f39 }",
            f"machine F[i in 0..9999] {{ state t {{ states {names(5000)} }} }}",
            "machine F[i in 0..9999] { states a; initial " + "a, " * 1000 + "a }")

    def test_running_out_of_memory_is_one_line(self) -> None:
        done = self.load(f"machine M {{ states a; initial a; events {'E' * 10 ** 4}[0..99999] }}", megabytes=400)
        self.assertEqual((done.returncode, done.stderr), (3, "error: undecided: out of memory while loading a.fsm\n"))


if __name__ == "__main__":
    unittest.main()
