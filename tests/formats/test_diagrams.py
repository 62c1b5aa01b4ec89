"""What the constructs of a diagram mean once they run."""
import unittest

from program import ProgramTest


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


if __name__ == "__main__":
    unittest.main()
