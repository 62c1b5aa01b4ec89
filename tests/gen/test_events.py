"""Event-driven code follows the spec."""
from __future__ import annotations

import unittest
from pathlib import Path

from compiling import CodeTest
from program import ROOT, SPECS

OWN = Path(__file__).parent / "specs"
EXAMPLES = ROOT / "examples"
EVERY_SPEC = sorted([*SPECS.glob("*.fsm"), *EXAMPLES.glob("*/*.fsm"), *OWN.iterdir()])


class Events(CodeTest):
    def test_c_follows_every_spec(self) -> None:
        self.follow(EVERY_SPEC, cpp=False)

    def test_cpp_follows_every_spec(self) -> None:
        self.follow(EVERY_SPEC, cpp=True)

    def test_the_test_program_notices_a_wrong_machine(self) -> None:
        self.write("gate.fsm", (EXAMPLES / "gen/turnstile.fsm").read_text())
        self.call("gen", "gate.fsm", "--tests")
        self.edit("gate.fsm", "-> locked / LOCK", "-> locked / BUZZ")
        self.call("gen", "gate.fsm", "-f", "-s")
        self.compile("gate.c", "gate_test.c")
        self.assertIn("an output is not as the spec has it", self.run_program(exits=1))

    def test_a_walk_of_the_code_is_what_sim_shows(self) -> None:
        self.call("gen", SPECS / "player.fsm")
        self.write("main.c", r"""
            #include <stdio.h>
            #include "player.h"
            int main(void) {
              player_machine_t m;
              uint32_t seed = 7;
              player_init(&m, NULL);
              for (int i = 0; i < 2000; ++i) {
                seed = seed * 1664525 + 1013904223;
                const player_event_t event = (player_event_t)((seed >> 16) % PLAYER_NUM_EVENTS);
                if ((event == PLAYER_EVENT_DRAIN && i < 1900) || player_send(&m, event) != PLAYER_STEP_TAKEN) continue;
                printf("%s %d %d %d\n", player_event_names[event], m.state.track, m.state.volume, player_in_Paused(&m));
              }
              return 0;
            }
            """)
        self.compile("main.c", "player.c")
        rows = [line.split() for line in self.run_program().splitlines()]
        states = self.json("sim", SPECS / "player.fsm", "--events", ",".join(row[0] for row in rows))["trace"]["states"]
        self.assertGreater(len(rows), 300)
        self.assertEqual([[int(value) for value in row[1:]] for row in rows],
                         [[each["track"], each["volume"], "Paused" in each["Player"]] for each in states[1:]])

    def test_the_example_runs(self) -> None:
        self.call("gen", EXAMPLES / "gen/turnstile.fsm")
        self.compile(EXAMPLES / "gen/main.c", "turnstile.c")
        self.assertEqual(self.run_program(), "BUZZ\ncredit 100\nUNLOCK\ncoin returned\nLOCK\n")

    def test_a_step_that_cannot_be_exact_changes_nothing(self) -> None:
        self.write("m.fsm", """
            machine M {
              states s
              initial s
              events SQUARE, THIRD, SET(r: real in 0..1), DROP, PICK, ASK
              var n: int = 2
              var x: real = 1
              var k: 0..1 = 0
              s + SQUARE { n := n * n }
              s + THIRD { x := x / 3 }
              s + SET [r > 0.1] { x := r }
              s + DROP { n := 0; k := k - 1 }
              s + PICK { k := any }
              s + ASK [unknown "ready()"]
            }
            """)
        self.assertIn("asks a hook", self.call("gen", "m.fsm", "--cpp", "-p", "a::b").stderr)
        self.write("main.cpp", """
            #include <cassert>
            #include <cstring>
            #include "m.hpp"
            using namespace a::b;
            int main() {
              Machine m;
              assert(m.init() == STEP_BAD_VALUE);
              int64_t answer = 0;
              hooks_t hooks{};
              hooks.context = &answer;
              hooks.choose = [](void *context, const choice_t *) { return *static_cast<int64_t *>(context); };
              assert(m.init(&hooks) == STEP_TAKEN && m.on_ASK() == STEP_REFUSED);
              answer = 1;
              assert(m.on_ASK() == STEP_TAKEN);
              answer = 2;
              assert(m.on_PICK() == STEP_BAD_VALUE && m.state.k == 0);
              for (int i = 0; i < 5; ++i) assert(m.on_SQUARE() == STEP_TAKEN);
              assert(m.on_SQUARE() == STEP_OVERFLOW && m.state.n == 4294967296);
              for (int i = 0; i < 39; ++i) assert(m.on_THIRD() == STEP_TAKEN);
              assert(m.on_THIRD() == STEP_OVERFLOW && m.state.x.den == 4052555153018976267);
              assert(m.on_SET(real(3, 2)) == STEP_BAD_VALUE && m.on_SET(real(1, 0)) == STEP_BAD_VALUE);
              assert(m.on_SET(real(10, 100)) == STEP_REFUSED);
              assert(m.on_SET(real(INT64_MAX / 10 + 1, INT64_MAX)) == STEP_TAKEN);
              assert(m.on_DROP() == STEP_FAULT && m.state.n == 4294967296 && std::strstr(m.error, "m.fsm:11"));
            }
            """)
        self.compile("main.cpp", "m.cpp")
        self.run_program()

    def test_a_number_that_does_not_fit_is_refused_with_its_line(self) -> None:
        start = "machine M {\n states s\n initial s\n events E\n"
        self.write("a.fsm", start + " var x: 0..99999999999999999999 = 0\n s + E -> s\n}")
        self.assertRegex(self.refusal("gen", "a.fsm"), r"a.fsm:5:.*'x' do not fit")
        self.write("b.fsm", start + " var x: int = 0\n s + E { x := x + 99999999999999999999 }\n}")
        self.assertRegex(self.refusal("gen", "b.fsm"), r"b.fsm:6:.*99999999999999999999 does not fit")
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.fsm", "b.fsm"])

    def test_an_edited_file_is_saved_before_it_is_replaced(self) -> None:
        self.call("gen", SPECS / "flipflop.fsm")
        for backup in ("flipflop.c.bak", "flipflop.c.2.bak"):
            self.edit("flipflop.c", "#include", f"// {backup}\n#include")
            self.assertIn(backup, self.call("gen", SPECS / "flipflop.fsm", "-f").stdout)
        self.assertIn("// flipflop.c.bak", self.read("flipflop.c.bak"))
        self.assertIn("// flipflop.c.2.bak", self.read("flipflop.c.2.bak"))
        self.assertFalse((self.folder / "flipflop.h.bak").exists())


if __name__ == "__main__":
    unittest.main()
