"""The examples give their expected answers, and `convert` keeps the meaning of a diagram or a JADE behaviour."""
import unittest

from program import ROOT, ProgramTest

EXAMPLES = ROOT / "examples"
MACHINES = [EXAMPLES / "jade/Recognizer.java", EXAMPLES / "gv2fsm/logger.dot", EXAMPLES / "mermaid/order.md"]


class Examples(ProgramTest):
    def test_every_query_is_answered_as_expected(self) -> None:
        results = self.json("check", EXAMPLES)["results"]
        for machine in MACHINES:
            self.assertTrue(any(str(machine.parent) in result["file"] for result in results), machine)
        self.assertEqual([result["name"] for result in results if not result["ok"]], [])

    def test_a_formula_is_asked_of_the_file_itself(self) -> None:
        trace = self.result("reach", "even1", MACHINES[0])["trace"]
        self.assertEqual([state["Recognizer"] for state in trace["states"]], ["start", "odd1", "even1"])
        self.assertEqual([step["by"][0]["line"] for step in trace["steps"]], [30, 33])

    def test_a_converted_file_is_the_same_machine(self) -> None:
        for machine in MACHINES:
            with self.subTest(machine.name):
                self.call("convert", machine, "-o", f"{machine.stem}.fsm")
                original, converted = self.json("info", machine), self.json("info", f"{machine.stem}.fsm")
                for key in ("states", "events", "transitions", "reachable", "depth"):
                    self.assertEqual(original[key], converted[key], key)


if __name__ == "__main__":
    unittest.main()
