"""What the constructs of a diagram mean once they run."""
import unittest
from pathlib import Path

from program import ProgramTest

START = "start [shape=point]; start -> a; "


class Diagrams(ProgramTest):
    def test_a_join_waits_for_every_branch_of_its_fork(self) -> None:
        self.write("build.mmd", """
            stateDiagram-v2
              state split <<fork>>
              state merge <<join>>
              [*] --> split
              split --> Compiling
              split --> Writing
              Compiling --> Testing : compile
              Testing --> merge : test
              Writing --> merge : write
              merge --> Released : release
              Released --> [*]
            """)
        waits = "always (Released implies once test and once write)"
        self.assertTrue(self.result("assert", waits, "build.mmd")["proved"])
        self.assertTrue(self.result("assert", "eventually terminal", "build.mmd")["proved"])
        self.assertEqual(self.result("reach", "Testing and Writing", "build.mmd")["verdict"], "found")
        self.assertEqual(len(self.result("reach", "Released", "build.mmd")["trace"]["steps"]), 4)

    def test_a_guard_may_block_unless_its_opposite_is_drawn(self) -> None:
        for other, exits in (("[y]", 1), ("[!x]", 0), ("[else]", 0)):
            with self.subTest(other):
                self.write("m.dot", f'digraph {{ a -> a [label="go [x]"]; a -> a [label="go {other}"] }}')
                self.call("assert", "always not deadlock", "m.dot", "--initial", "a", exits=exits)

    def test_the_way_of_a_failed_test_can_be_taken(self) -> None:
        self.write("m.mmd", "stateDiagram-v2\n[*] --> Valid\nValid --> Ok : [true]\nValid --> Bad : [false]\n")
        self.call("reach", "Bad", "m.mmd")

    def test_a_node_that_can_be_read_two_ways_gets_a_warning(self) -> None:
        for graph, warning in [("legend2 [shape=plaintext]; legend2 -> b; a -> b", "marking an initial state"),
                               ("subgraph cluster_on { a } a -> b; cluster_on -> c", "not as the cluster")]:
            self.assertIn(warning, self.call("reach", "b", self.write("m.dot", f"digraph {{ {graph} }}")).stderr)
        self.write("m.dot", "digraph { Start [shape=plaintext]; Start -> a; a -> b }")
        self.assertEqual(self.call("reach", "b", "m.dot").stderr, "")

    def test_what_the_picture_shows_differently_is_heeded_or_said(self) -> None:
        self.call("assert", "always possibly a", self.dot(START + "a -> b; b -> a [color=transparent]"), exits=1)
        self.call("reach", "c", self.dot(START + 'a -> c [label="1/0 | 2/1"]'))
        self.assertIn("a + 2", self.call("convert", "m.dot", "-o", "-").stdout)
        box = self.dot(START + 'a [shape=Mrecord, label="{a|entry / on|exit / off}"]; a -> b')
        self.assertRegex(self.call("convert", box, "-o", "-").stdout, r"exit \{ output off \}")
        for graph, warning in [('a -> b; a2 [label="a"]; b -> a2', "drawn again"),
                               ("a -> b; n [shape=note]; b -> n [style=dashed]", "the note 'n'"),
                               ('a -> b [label="x/0 y/1"]; b -> a [label="x/1"]', "holds a slash")]:
            self.assertIn(warning, self.call("reach", "b", self.dot(START + graph)).stderr)
        drawn_in = self.mermaid("[*] --> a; a --> on; state on {; [*] --> b; b --> a; }")
        self.assertIn("'a' is read as a state within 'on'", self.call("reach", "b", drawn_in).stderr)
        self.assertIn("has a colon", self.refusal("info", self.dot('directed=true; "strict"=false; a -> job:run')))

    def dot(self, statements: str) -> Path:
        return self.write("m.dot", f"digraph {{ {statements} }}")

    def mermaid(self, statements: str) -> Path:
        return self.write("m.mmd", "stateDiagram-v2\n" + statements.replace("; ", "\n"))

    def messages(self, file: Path) -> str:
        """The warnings, without the notes."""
        return self.call("reach", "true", file).stderr

    def test_an_arrow_from_any_state_leaves_every_state(self) -> None:
        for file in [self.mermaid("[*] --> a; a --> b : go; AnyState --> failed : crash"),
                     self.dot(START + 'a -> b [label=go]; subgraph cluster_key { "*" } "*" -> failed [label=crash]')]:
            with self.subTest(file.name):
                self.assertIn("standing for every state", self.call("sim", file, "--events", "go,crash").stderr)
                self.assertEqual(self.json("info", file)["machines"][0]["states"], ["a", "b", "failed"])

    def test_an_arrow_from_any_state_stays_within_what_it_is_drawn_in(self) -> None:
        for file in [self.mermaid("[*] --> a; a --> B : go; state B {; [*] --> b; Any --> c : crash; }"),
                     self.dot(START + "a -> b [label=go]; subgraph cluster_B { b; any -> c [label=crash] }")]:
            with self.subTest(file.name):
                self.call("sim", file, "--events", "go,crash")
                self.call("sim", file, "--events", "crash", exits=1)

    def test_a_state_called_any_is_one_if_an_arrow_enters_it(self) -> None:
        self.assertEqual(self.call("reach", "Any", self.mermaid("[*] --> Any; Any --> b : go")).stderr, "")

    def test_what_only_helps_the_drawing_is_no_state(self) -> None:
        for statements in [
            START + "p [shape=point]; a -> p [arrowhead=none, label=go]; p -> b",
            START + "p [style=invis]; q [style=invis]; q -> b [label=go]; a -> p -> q [dir=none]",
            START + "a -> b [label=go]; n [shape=note]; n -> b [arrowhead=none]",
            "i [shape=circle, style=filled, fillcolor=black]; i -> a; a -> b [label=go]",
        ]:
            with self.subTest(statements):
                self.assertEqual(self.messages(self.dot(statements)), "")
                info = self.json("info", "m.dot")
                self.assertEqual((sorted(info["machines"][0]["states"]), info["names"]["events"]), (["a", "b"], ["go"]))

    def test_a_cluster_that_is_not_seen_bounds_nothing(self) -> None:
        graph = self.dot("compound=true; " + START + """a -> c [label=go, lhead=cluster_on]
            subgraph cluster_on { b; subgraph cluster_row { peripheries=0; p [shape=point] } c; p -> b }""")
        self.call("assert", "always (go implies next b)", graph)

    def test_a_double_octagon_accepts(self) -> None:
        self.assertTrue(self.json("sim", self.dot(START + "b [shape=doubleoctagon]; a -> b [label=x]"), "--events",
                                  "x")["accepting"])

    def test_a_graph_that_can_be_read_two_ways_says_how_it_was_read(self) -> None:
        automaton = START + "b [shape=doublecircle]; a -> a [label=0]; a -> b "
        for statements, warning in [
            (automaton, "an arrow with no label is read as an event of its own"),
            (automaton + "[label=Eps]", "'Eps' is read as the empty word"),
            (automaton + "[label=other]", "'other' is read as an event of that name"),
            (automaton + '[label="0+1"]', "'0+1' is read as one event"),
            (automaton + '[label="{0,1}"]', "'{0,1}' is read as one event"),
            (automaton + '[label="Σ-0"]', "'Σ-0' is read as one event"),
            (automaton + '[label="[^0]"]', "'[^0]' is read as a guard"),
            (START + 'a -> b [label="*"]', "'*' is read as an event of that name"),
            (START + 'a -> b [label="τ"]', "'τ' is read as an event, and not as a silent step"),
            (START + "a -> H; subgraph cluster_on { H; b } H -> b", "remembers no history"),
            (START + 'f [shape=box, style=filled, label=""]; a -> f -> {b c}', "its edges are alternatives"),
            (START + "b [style=invis]; a -> b", "'b' cannot be seen, but is read as a state"),
            ("t [shape=box]; a -> t -> {b c}", "its edges are alternatives"),
            ('a -> b -> a [label="go on"]; stray -> b', "so it is 'stray', which no edge enters"),
            ("subgraph cluster_1 { s [shape=point]; s -> a } subgraph cluster_2 { t [shape=point]; t -> b }",
             "'t' is read as another way for the one machine to start"),
            ('__start0 -> a; a [label="a|x"]; b [label="b|y"]; a -> b [label=go]', "its output 'x' is left out"),
        ]:
            with self.subTest(statements):
                self.assertIn(warning, self.messages(self.dot(statements)))

    def test_a_diagram_that_can_be_read_two_ways_says_how_it_was_read(self) -> None:
        for statements, warning in [
            ("a --> b : stop or quit", "'stop or quit' is read as the name of one event"),
            ("a --> b : stop;quit", "'stop;quit' is read as the name of one event"),
            ("a --> b : 停止，退出", "'停止，退出' is read as the name of one event"),
            ("a --> b：停止", "'b：停止' is read as the name of one state"),
            ("a --> b & c", "this one ends after 'b'"),
            ("[*] --> b : crash", "this label is no event"),
            ("state a {; [*] --> b; b --> c; }; state d {; [*] --> e; e --> c; }",
             "'c' is read as the state within 'd'"),
            ('state a {; [*] --> b; state "H" as h; b --> h; }', "remembers no history"),
        ]:
            with self.subTest(statements):
                self.assertIn(warning, self.messages(self.mermaid("[*] --> a; " + statements)))

    def test_words_among_the_labels_mean_that_a_graph_is_no_textbooks(self) -> None:
        graph = self.dot(START + 'c [shape=doublecircle]; a -> b [label=pay]; b -> c; b -> a [label="x>1"]')
        self.assertEqual(self.messages(graph), "")

    def test_an_arrow_is_read_though_its_line_starts_like_decoration(self) -> None:
        for word in "Title", "Hide", "Click", "Note":
            self.call("reach", "Menu", self.mermaid(f"[*] --> Screen; {word} Screen --> Menu"))

    def test_a_composite_state_with_an_arrow_inwards_starts_in_no_substate(self) -> None:
        self.call("reach", "On and not Busy", self.mermaid("[*] --> On; state On {; Busy; }; On --> Busy : work"))

    def test_what_would_be_misread_is_refused(self) -> None:
        self.assertIn("a second diagram", self.refusal("info", self.mermaid("[*] --> a; stateDiagram-v2; [*] --> b")))
        self.assertIn("parallel regions", self.refusal("info", self.dot("""subgraph cluster_p { p [style=invis]
            subgraph cluster_1 { style=dashed; a -> b } subgraph cluster_2 { style=dashed; c -> d } }""")))

    def test_a_learned_input_may_hold_a_slash_where_the_outputs_are_set_apart(self) -> None:
        names = self.json("info", self.dot('__start0 -> a; a -> a [label="GET/x / ok"]'))["names"]
        self.assertEqual((names["events"], names["outputs"]), (["GET/x"], ["ok"]))

    def test_a_pass_says_what_a_generated_drawing_cannot_show(self) -> None:
        def assumed(file: Path) -> str:
            [assumption] = self.result("assert", "always (a or b)", file)["assumptions"]
            return str(assumption["message"])

        self.assertIn("every condition", assumed(self.dot("directed=true; \"strict\"=false; a -> b [label=go]")))
        self.assertIn("every condition",
                      assumed(self.mermaid("classDef s_default fill:white; [*] --> a; a --> b : go")))
        self.assertIn("destinations that are drawn", assumed(self.mermaid(
            "[*] --> a; state Decision1 <<choice>>; a --> Decision1 : go; Decision1 --> b : go")))

    def test_a_machine_with_a_state_called_star_or_with_none_can_be_compared(self) -> None:
        bare = "machine M { events A; var x: 0..2 = 0; * + A [x < %d] { x := x + 1 } }"
        self.call("diff", self.write("a.fsm", bare % 1), self.write("b.fsm", bare % 2), exits=1)
        old = self.write("old/m.dot", 'digraph { a -> "*" [label=x] }')
        self.call("diff", old, self.write("new/m.dot", 'digraph { a -> "*" [label=y] }'), exits=1)


if __name__ == "__main__":
    unittest.main()
