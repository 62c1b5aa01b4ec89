"""What `draw` writes, read back as XML, by Graphviz's own program and by the Mermaid importer."""
from __future__ import annotations

import json
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from typing import Any

from program import PROGRAM, ROOT, SPECS, ProgramTest

SVG = "{http://www.w3.org/2000/svg}"
DOOR = """
    machine Door {
      states shut, ajar, gone
      events PUSH, PULL, KICK, SLAM
      initial shut
      terminal gone
      var kicks: 0..1 = 0
      shut + PUSH, PULL -> ajar
      shut + KICK -> ajar { kicks := 1 }
      ajar + SLAM -> shut
      ajar + KICK [kicks > 1] -> gone
    }
    reach Again { shut and kicks == 1 }
    """
ODD_NAMES = ["<b>&amp;</b>", "]", "a\\N\\", 'say "hi"', "node", "--> [*]", "состояние", "x; y: #z {"]


class Draw(ProgramTest):
    def parts(self, kind: str, *words: str | Path) -> list[list[str]]:
        """The lines of text of each node, edge or cluster that has any."""
        self.assertEqual(self.call("draw", *words, "-o", "out.svg").stderr, "")
        groups = ElementTree.parse(self.folder / "out.svg").iterfind(f".//{SVG}g[@class='{kind}']")
        return sorted(filter(None, ([line.text or "" for line in group.findall(f"{SVG}text")] for group in groups)))

    def graph(self, *words: str | Path) -> Any:
        dot = self.call("draw", *words, "-o", "-").stdout
        return json.loads(subprocess.run(["dot", "-Tdot_json"], input=dot, capture_output=True, text=True).stdout)

    def test_parallel_transitions_share_an_arrow(self) -> None:
        door = self.write("door.fsm", DOOR)
        self.assertEqual(self.parts("node", door), [["ajar"], ["gone ◉"], ["shut"]])
        self.assertEqual(self.parts("edge", door),
                         [["KICK [kicks > 1]"], ["PUSH, PULL", "KICK", "kicks := 1"], ["SLAM"]])

    def test_a_trace_numbers_the_transitions_that_it_takes(self) -> None:
        edges = self.parts("edge", self.write("door.fsm", DOOR), "--trace", "Again")
        self.assertEqual(edges, [["(2) SLAM"], ["KICK [kicks > 1]"], ["PUSH, PULL", "(1) KICK", "kicks := 1"]])

    def test_a_trace_may_be_asked_for_by_a_condition(self) -> None:
        door = self.write("door.fsm", DOOR)
        self.assertEqual(self.parts("graph", door, "--trace", "ajar"), [["ajar: reached in 1 step, the shortest"]])
        self.call("draw", door, "--trace", "ajar", "--steps", "0", "-o", "-", exits=1)

    def test_no_trace_is_no_picture(self) -> None:
        done = self.call("draw", self.write("door.fsm", DOOR), "--trace", "gone", "-o", "out.svg", exits=1)
        self.assertIn("there is no trace", done.stderr)
        self.assertFalse((self.folder / "out.svg").exists())

    def test_coverage_marks_what_is_dead(self) -> None:
        door = self.write("door.fsm", DOOR)
        self.assertIn(["(dead) KICK [kicks > 1]"], self.parts("edge", door, "--cover"))
        self.assertEqual(self.parts("graph", door, "--cover"), [["5 transitions: 4 covered, 1 dead, 0 unknown"]])

    def test_states_nest_as_in_the_spec(self) -> None:
        objects = self.graph(SPECS / "player.fsm")["objects"]

        def within(name: str) -> set[str]:
            [cluster] = [each for each in objects if f"<b>{name}</b>" in each["label"]]
            return {objects[index]["label"] for index in cluster["nodes"] if objects[index]["shape"] == "box"}

        self.assertEqual({label.split("<br/>")[0] for label in within("Album")},
                         {"Playing", "Paused", "Between", "Finished ◉"})
        self.assertIn("entry / motor := true", "".join(within("Album")))
        self.assertEqual(within("On"), within("Album") | {"Stopped", "Audible", "Silent"})

    def test_an_xstate_machine_is_drawn_in_the_words_of_its_author(self) -> None:
        self.write("a.js", """
            import { assign, setup } from 'xstate';
            const isOpen = ({ context }) => context.n < 2;
            setup({ guards: { isValid: ({ event }) => event.count > 0 }, actions: { track() {} } }).createMachine({
              context: { n: 0 }, initial: 'a',
              states: {
                a: { initial: 'idle', entry: 'track', states: { idle: {} },
                     on: { GO: { guard: 'isValid', target: 'b', actions: assign({ n: 1 }) } } },
                b: { initial: 'idle', states: { idle: { exit: { type: 'track' } } },
                     invoke: { src: 'load', onDone: { guard: isOpen, target: 'a' }, onError: 'a' } },
              },
            });
            """)
        lines = {line for kind in ("node", "edge", "cluster") for part in self.parts(kind, "a.js") for line in part}
        self.assertEqual(lines, {"a", "b", "idle", "entry / track", "exit / track", "GO [isValid]", "n = 1",
                                 "onDone [isOpen]", "onError"})

    def test_scxml_shows_its_own_code(self) -> None:
        self.write("a.scxml", """
            <scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript">
              <datamodel><data id="n" expr="0"/></datamodel>
              <state id="a">
                <onentry><assign location="n" expr="1"/></onentry>
                <transition event="go" cond="n == 1 &amp;&amp; isOk()" target="a"/>
              </state>
            </scxml>""")
        self.assertEqual(self.parts("node", "a.scxml"), [["a", "entry / n := 1"]])
        self.assertEqual(self.parts("edge", "a.scxml"), [["go [n == 1 and isOk()]"]])
        self.assertIn("note right of a : entry / n", self.call("draw", "a.scxml", "--format", "mmd", "-o", "-").stdout)

    def test_each_machine_has_a_frame(self) -> None:
        self.assertEqual(self.parts("cluster", SPECS / "philosophers.fsm", "-D", "N=2"), [["Phil[0]"], ["Phil[1]"]])

    def test_every_spec_and_example_is_drawn(self) -> None:
        for spec in [*SPECS.glob("*.fsm"), *(ROOT / "examples").rglob("*.fsm")]:
            with self.subTest(spec.name):
                shown = {line.removesuffix(" ◉") for kind in ("node", "cluster") for part in self.parts(kind, spec)
                         for line in part}
                machines = self.json("info", spec, "--timeout", "2")["machines"]
                missing = {state for machine in machines for state in machine["states"]} - shown - {"*"}
                self.assertLessEqual(len(missing), len(shown & {"H", "H*"}), missing)

    def test_names_stay_text(self) -> None:
        quoted = [json.dumps(name, ensure_ascii=False) for name in ODD_NAMES]
        moves = "\n".join(f"{name} + {name} -> {name}" for name in quoted)
        names = ", ".join(quoted)
        spec = self.write("odd.fsm", f"machine M {{\nstates {names}\nevents {names}\ninitial {quoted[0]}\n{moves}\n}}")
        for kind in ("node", "edge"):
            lines = [part[0].replace("\xa0", " ") for part in self.parts(kind, spec)]
            self.assertEqual(lines, sorted(ODD_NAMES))
        self.call("draw", spec, "-o", "odd.mmd")
        info = self.json("info", "odd.mmd")
        self.assertEqual((info["states"], info["transitions"]), (len(ODD_NAMES), len(ODD_NAMES)))

    def test_mermaid_reads_back_as_the_same_machine(self) -> None:
        self.call("draw", SPECS / "agent.dot", "-o", "agent.mmd")
        drawn, original = self.json("info", "agent.mmd"), self.json("info", SPECS / "agent.dot")
        for key in ("states", "transitions", "reachable", "depth"):
            self.assertEqual(drawn[key], original[key], key)

    def test_no_line_of_mermaid_is_taken_for_a_direction(self) -> None:
        self.write("m.fsm", """
            machine M {
              states idle, btnDown, "Direction LR"
              events change_direction, release
              initial idle
              idle + change_direction -> btnDown
              btnDown + release -> "Direction LR"
            }
            """)
        self.call("draw", "m.fsm", "-o", "m.mmd")
        self.assertNotRegex((self.folder / "m.mmd").read_text(), r"(?i)direction\s+(TB|BT|RL|LR)")  # Mermaid's rule.
        self.call("equiv", "m.fsm", "m.mmd")

    def test_png(self) -> None:
        self.call("draw", SPECS / "flipflop.fsm", "-o", "OUT.PNG")
        self.assertEqual((self.folder / "OUT.PNG").read_bytes()[:8], b"\x89PNG\r\n\x1a\n")

    def test_it_never_writes_over_what_it_draws(self) -> None:
        source = self.write("a.dot", "digraph { a -> b [label=go] }")
        self.write("a.fsm", 'import "a.dot"')
        for spec in ("a.dot", "a.fsm"):
            self.assertIn("is not written over", self.refusal("draw", spec, "-o", "./a.dot"))
        self.assertEqual(source.read_text(), "digraph { a -> b [label=go] }")

    def test_what_is_too_large_to_lay_out_is_still_written_as_text(self) -> None:
        self.write("long.dot", "digraph {" + "".join(f"s{i} -> s{i + 1} [label=go]\n" for i in range(600)) + "}")
        self.assertIn("over the limit of 1000", self.refusal("draw", "long.dot", "-o", "out.svg"))
        self.assertEqual(len(self.graph("long.dot")["edges"]), 601)

    def test_bad_calls(self) -> None:
        self.assertIn(".svg, .png, .dot or .mmd", self.refusal("draw", SPECS / "tcp.fsm", "-o", "out.pdf"))
        self.assertIn("not both", self.refusal("draw", SPECS / "tcp.fsm", "-o", "-", "--cover", "--trace", "trace"))

    def test_the_html_report_never_replaces_a_spec(self) -> None:
        self.assertIn("ends in .html", self.refusal("check", "--html", self.write("door.fsm", DOOR)))

    def test_other_commands_do_not_pay_for_loading_graphviz(self) -> None:
        self.assertNotIn("libgvc", subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout)

    def test_a_sequence_chart_shows_who_takes_part(self) -> None:
        self.write("a.fsm", """
            events "<ping>"
            machine A { states idle, sent; initial idle; idle + "<ping>" -> sent; sent -> idle }
            machine B { states on; initial on; on + "<ping>" }
            check Rests { eventually always idle }
            """)
        words = ["draw", "a.fsm", "--trace", "Rests", "--sequence", "-o", "-", "--format"]
        self.assertEqual(self.call(*words, "mmd").stdout.splitlines()[1:], [
            "sequenceDiagram", "  participant m0 as A", "  participant m1 as B", "  loop for ever",
            "  m0->m1: 1. #60;ping#62;", "  Note right of m0: sent", "  Note over m0: 2. (silent)",
            "  Note right of m0: idle", "  end"])
        svg = self.call(*words, "svg").stdout
        self.assertIn("&lt;ping&gt;", svg)
        self.assertIn("repeats from here", svg)
        self.assertIn("--trace", self.refusal("draw", "a.fsm", "--sequence", "-o", "a.svg"))

    def test_a_sequence_chart_shows_who_told_whom(self) -> None:
        self.write("a.fsm", """
            channel post: fifo 2 lossy { LETTER(n: 0..3) }
            channel phone: sync { CALL }
            machine A {
              events WRITE; var n: 0..3 = 0
              * + WRITE [n < 3] { send post.LETTER(n); n := n + 1 }
              * + phone.CALL
            }
            machine B {
              states away, read, done; initial away
              away + post.LETTER [n == 1 and size(post) == 2] -> read
              read -> done { send phone.CALL }
            }
            reach Done { done }
            """)
        words = ["draw", "a.fsm", "--trace", "Done", "--sequence", "-o", "-", "--format"]
        self.assertEqual([line.strip() for line in self.call(*words, "mmd").stdout.splitlines()[4:]], [
            "Note over m0: 1. WRITE", "m0--xm0: post.LETTER(0) is lost", "Note over m0: 2. WRITE",
            "Note over m0: 3. WRITE", "m0--)m0: post.LETTER(2) is under way",
            "m0-)m1: 4. post.LETTER(n = 1), sent at step 2", "Note right of m1: read",
            "m1->>m0: 5. phone.CALL", "Note right of m1: done"])
        self.assertIn("post.LETTER(0) is lost", self.call(*words, "svg").stdout)

    def test_invariants_are_drawn_and_a_sequence_chart_has_the_times(self) -> None:
        self.write("a.fsm", """
            machine A {
              states a, b, c; initial a; events GO; clock x
              invariant a: x <= 7; urgent b; committed c
              a + GO [x == 7] -> b
              b -> c
            }
            machine B { clock y; invariant *: y < 9 }
            reach Done { c }
            """)
        self.assertEqual(self.parts("node", "a.fsm"),
                         [["a", "x <= 7"], ["any state", "y < 9"], ["b", "urgent"], ["c", "committed"]])
        words = ["draw", "a.fsm", "--trace", "Done", "--sequence", "-o", "-", "--format"]
        self.assertIn("Note over m0: 1. GO at time 7", self.call(*words, "mmd").stdout)
        self.assertEqual(self.call(*words, "svg").stdout.count(">at time 7<"), 2)


if __name__ == "__main__":
    unittest.main()
