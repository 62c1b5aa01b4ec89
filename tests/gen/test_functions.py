"""State functions from a DOT graph, with gv2fsm's flags and names."""
from __future__ import annotations

import re
import unittest

from compiling import CodeTest
from program import ROOT, SPECS

# A chain, a node label, a label on two edges, `#`, parallel edges, and a first node that is not the initial one.
GRAPH = """
digraph {
  work [label="toil"]
  init -> idle -> work [label="setup"]
  idle -> idle
  work -> work [label="first"]
  work -> work [label="again"]
  work -> rest [label="#"]
  rest -> stop
}
"""

ODD = r"""
digraph {
  "*/ x" [label="while"]
  start -> "*/ x" [label="int"]
  "*/ x" -> "say \"hi\"" [label="exit"]
  "say \"hi\"" -> "two
lines" [label="a b"]
  "two
lines" -> idle [label="a_b"]
  idle -> IDLE [label="do_idle"]
  IDLE -> "i-dle" [label="run_state"]
  "i-dle" -> i_dle [label="EOF"]
  i_dle -> "??/" [label="T"]
  "??/" -> 1 [label="#"]
  1 -> città [label="main"]
  città -> "$@%STEM%" [label="log"]
  "$@%STEM%" -> "$@%STEM%" [label="STATE_IDLE"]
}
"""

# Laid out as gv2fsm does: the data is declared in the header, and the tables in the source file.
OLD_HEADER = """
#ifndef FSM_H
#define FSM_H
#ifdef __cplusplus
extern "C" {
#endif
#include <stdlib.h>
typedef struct { int ticks; } state_data_t;
// NOTHING SHALL BE CHANGED AFTER THIS LINE!
#define MINE 1
"""
OLD_SOURCE = """
#include <stdio.h>
#include "fsm.h"
const char *state_names[] = { "a", "b" };
state_func_t *const state_table[NUM_STATES] = { do_a, do_b, };
transition_func_t *const transition_table[NUM_STATES][NUM_STATES] = { { NULL, go }, { NULL, NULL }, };
state_t do_a(state_data_t *data) { ++data->ticks; return STATE_B; }
state_t do_b(state_data_t *data) { return ++data->ticks == 3 ? NUM_STATES - 1 : STATE_B; }
void go(state_data_t *data) { printf("go %d\\n", data->ticks); }
state_t run_state(state_t cur_state, state_data_t *data) {
  state_t next = state_table[cur_state](data);
  if (transition_table[cur_state][next]) transition_table[cur_state][next](data);
  return next;
};
int main(void) {
  state_data_t data = {0};
  puts(state_names[run_state(run_state(run_state(STATE_A, &data), &data), &data)]);
}
"""


class Functions(CodeTest):
    def implement(self, name: str, bodies: dict[str, str]) -> None:
        for function, body in bodies.items():
            stub = re.findall(rf" {function}\([^;]*?\{{.*?/\* Your Code Here \*/", self.read(name), re.S)[0]
            self.edit(name, stub, stub.replace("/* Your Code Here */", body))

    def live_through_a_change(self, source: str, *flags: str) -> None:
        """Implements the stubs, adds a state, generates again, and runs the skeleton main."""
        self.write("fsm.dot", GRAPH)
        call = ["gen", *flags, "-k", "stop", "-o", "src/fsm", "-f", "fsm.dot"]
        self.assertIn("the code calls again and not first", self.call(*call).stderr)
        self.assertIn("Legal next states: NO_CHANGE, STATE_WORK, STATE_REST", self.read(source))
        self.implement(source, {
            "do_init": "next_state = STATE_IDLE;",
            "do_idle": 'next_state = getenv("ILLEGAL") ? STATE_STOP : STATE_WORK;',
            "toil": """static int turns = 0;
                       next_state = ++turns < 2 ? NO_CHANGE : STATE_REST;
                       if (getenv("INTERRUPT")) raise(SIGINT);""",
            "do_rest": "next_state = (STATE_STOP);",
            "do_stop": 'puts("stop"); next_state = NO_CHANGE; // state_t do_nap(state_data_t *data) {}',
            **{name: f'puts("{name}");' for name in ("setup", "again", "work_to_rest")}})
        edited = self.read(source)
        self.assertIn(f"Kept {source}", self.call(*call).stdout)
        self.assertEqual(self.read(source), edited)

        self.edit("fsm.dot", "rest -> stop", 'rest -> stop\n rest -> nap -> stop [label="yawn"]')
        self.assertIn("adding stubs for do_nap", self.call(*call).stdout)
        remaining = iter(self.read(source).splitlines())
        self.assertTrue(all(line in remaining for line in edited.splitlines()))
        self.edit(source, "(STATE_STOP)", "STATE_NAP")
        self.edit(source, "// state_t do_nap(", "// (")
        self.implement(source, {"do_nap": "next_state = STATE_STOP;", "yawn": 'puts("yawn");'})

        self.compile("-DTEST_MAIN", *(["-x", "c++"] if flags else []), source)
        self.assertEqual(self.calls(), "setup setup again work_to_rest yawn yawn stop")
        self.assertEqual(self.calls("INTERRUPT"), "setup setup stop")
        self.assertIn("illegal transition from idle to stop", self.calls("ILLEGAL", exits=1).lower())
        self.assertEqual(list(self.folder.glob("src/*.bak")), [])

    def calls(self, switch: str = "NOTHING", exits: int = 0) -> str:
        lines = self.run_program(switch, exits=exits).splitlines()
        return " ".join(line for line in lines if not line.startswith("State: "))

    def test_c_lives_through_a_change(self) -> None:
        self.live_through_a_change("src/fsm.c")

    def test_cpp_lives_through_a_change(self) -> None:
        self.live_through_a_change("src/fsm_impl.hpp", "--cpp")

    def test_odd_names_a_prefix_and_no_sink_compile(self) -> None:
        self.write("1 odd.dot", ODD)
        words = ["-l", "-k", "$@%STEM%", "-d", "a */ b\nc\\", "1 odd.dot"]
        self.call("gen", "-o", "plain", *words)
        self.compile("-fsyntax-only", "-std=gnu11", "-DTEST_MAIN", "plain.c")
        self.call("gen", "-x", "my", *words)
        self.assertIn("my_state_t my_do_idle(my_state_data_t *data);", self.read("1 odd.h"))
        self.compile("-fsyntax-only", "-DTEST_MAIN", "1 odd.c")
        self.call("gen", "--cpp", "-p", "new", *words)
        self.call("gen", "--cpp", "-x", "my", "-p", "my app", "-o", "other", *words)
        self.write("main.cpp", """
            #include "1 odd.hpp"
            #include "other.hpp"
            template class new_::FiniteStateMachine<int>;
            template class my_app::FiniteStateMachine<int>;
            static_assert(my_app::MY_STATE_START != my_app::MY_NO_CHANGE);
            """)
        self.compile("-fsyntax-only", "main.cpp")

    def test_the_shipped_graphs_compile(self) -> None:
        for graph in [*SPECS.glob("*.dot"), *ROOT.glob("examples/*/*.dot")]:
            self.call("gen", graph, "-k", "stop")
            self.compile("-fsyntax-only", "-DTEST_MAIN", f"{graph.stem}.c")
            self.call("gen", graph, "--cpp")
            self.compile("-fsyntax-only", "-DTEST_MAIN", "-x", "c++", f"{graph.stem}_impl.hpp")

    def test_a_c_file_with_its_own_tables_runs_and_follows_the_graph(self) -> None:
        self.write("fsm.dot", "digraph { a -> b [label=go]; b -> b }")
        self.write("fsm.h", OLD_HEADER)
        (self.folder / "fsm.c").write_bytes(OLD_SOURCE.replace("\n", "\r\n").encode())
        self.assertIn("Kept fsm.c", self.call("gen", "-f", "fsm.dot").stdout)
        self.assertIn("#define MINE", self.read("fsm.h.bak"))
        self.compile("-Wno-pedantic", "fsm.c")
        self.assertEqual(self.run_program(), "go 1\nb\n")

        self.edit("fsm.dot", "b -> b", "b -> b -> c")
        self.assertIn("no longer match the graph", self.call("gen", "-f", "fsm.dot").stderr)
        self.assertNotRegex(self.read("fsm.c"), "[^\r]\n")
        self.compile("fsm.c")
        self.assertEqual(self.run_program(), "go 1\nc\n")
        self.compile("-fsyntax-only", "-x", "c++", "-include", "fsm.h", self.write("empty.cpp", ""))
        self.assertEqual(self.call("gen", "-f", "fsm.dot").stdout, "Unchanged fsm.h\nKept fsm.c\n")

    def test_only_a_definition_counts_as_a_function(self) -> None:
        self.write("fsm.dot", "digraph { a -> b [label=reset]; b -> c [label=go]; c -> d }")
        self.write("fsm_impl.hpp", """
            struct Data { void reset() {} const char *text = R"(")}; state_t do_b(T &) {)"; };
            namespace other { void go() {} }
            namespace FSM {
            template <class T> auto do_a(T &data) -> state_t { if (1'0) { reset(data); } return STATE_B; }
            #if 0
            template <class T> state_t do_c(T &) { return STATE_D; }
            #endif
            }
            template <class T> FSM::state_t FSM::do_d(T &) { return NO_CHANGE; }""")
        said = self.call("gen", "--cpp", "-f", "fsm.dot").stdout
        self.assertEqual(re.findall(r"\b(?:do_\w|reset|go)\b", said), ["do_b", "do_c", "reset", "go"])

    def test_an_untouched_file_follows_the_graph(self) -> None:
        self.write("fsm.dot", "digraph { a -> b }")
        self.call("gen", "fsm.dot")
        self.write("fsm.dot", "digraph { a -> c }")
        self.assertIn("fsm.h exists already", self.refusal("gen", "fsm.dot"))
        self.call("gen", "fsm.dot", "-f", "-e")
        self.assertIn("do_b", self.read("fsm.c"))
        self.call("gen", "fsm.dot", "-f", "-s")
        self.assertNotIn("do_b", self.read("fsm.c") + self.read("fsm.h"))

    def test_arduino(self) -> None:
        self.call("gen", "--ino", "-l", SPECS / "agent.dot")
        self.write("Arduino.h", """
            static struct { void print(const char *) {} void println(const char *) {} void flush() {} } Serial;
            """)
        self.compile("-fsyntax-only", "agent.cpp")
        self.assertIn("no SIGINT", self.refusal("gen", "--ino", "-k", "stop", SPECS / "agent.dot"))

    def test_the_style_follows_the_graph(self) -> None:
        for graph, wanted in (('a -> b [label="x/y"]', "run_state"), ("a -> b -> a [label=x]", "run_state"),
                              ('a -> b -> a [label="x/y"]', "g_on_x"), ("s [shape=point]; s -> a -> b", "g_init")):
            self.call("gen", "-f", self.write("g.dot", f"digraph {{ {graph} }}"))
            self.assertIn(wanted, self.read("g.h"), graph)

    def test_bad_calls(self) -> None:
        self.assertIn("--style events", self.refusal("gen", "--tests", SPECS / "agent.dot"))
        self.assertIn("did you mean 'stop'", self.refusal("gen", "-k", "stpo", SPECS / "agent.dot"))
        self.assertIn("cannot name files", self.refusal("gen", "-o", "src/", SPECS / "agent.dot"))
        self.assertIn("only a DOT graph", self.refusal("gen", "--style", "functions", SPECS / "tcp.fsm"))
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
