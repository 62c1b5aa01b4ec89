"""What is not known about a JADE behaviour never gives a proof."""
import unittest

from program import ProgramTest


class Jade(ProgramTest):
    def behaviour(self, statements: str, members: str = "") -> None:
        self.write("M.java", f"""
            class M extends FSMBehaviour {{
              M() {{
                registerFirstState(new Step(), "A");
                registerState(new Step(), "B");
                registerLastState(new Step(), "Z");
                registerDefaultTransition("B", "A");
                {statements}
              }}
              {members}
            }}
            """)

    def test_a_proof_says_what_it_assumes(self) -> None:
        for event, count in (("1", 1), ("Codes.STOP", 2)):
            self.behaviour(f'registerTransition("A", "B", {event});')
            text = self.call("assert", "always not Z", "M.java").stdout
            self.assertEqual(text.count("assumes that"), count)
            self.assertIn("assumes that only the source tree", text)

    def test_a_constant_may_replace_another_event_until_its_value_is_found(self) -> None:
        self.behaviour('registerTransition("A", "B", 1); registerTransition("A", "Z", Codes.STOP);')
        formula = 'always ("1" implies next not Z)'
        self.call("assert", formula, "M.java", exits=1)
        self.write("Codes.java", "interface Codes { int STOP = 2; }")
        self.assertTrue(self.result("assert", formula, "M.java")["proved"])

    def test_a_state_in_another_file_may_change_the_machine(self) -> None:
        self.behaviour('registerDefaultTransition("A", "B");')
        for action, formula in (('registerTransition("B", "Z", 1)', "always not Z"),
                                ('deregisterState("B")', "always not deadlock")):
            with self.subTest(action):
                self.write("Step.java", "class Step extends OneShotBehaviour { public void action() {} }")
                self.assertTrue(self.result("assert", formula, "M.java")["proved"])
                self.write("Step.java", "class Step extends OneShotBehaviour { public void action() {"
                           f" ((FSMBehaviour) parent).{action}; }} }}")
                self.call("assert", formula, "M.java", exits=1)

    def test_a_transition_that_may_be_replaced_never_blocks(self) -> None:
        self.behaviour('registerDefaultTransition("A", "B");', 'void redo() { registerDefaultTransition("A", "A"); }')
        self.assertTrue(self.result("assert", "always not deadlock", "M.java")["proved"])

    def test_a_forced_transition_overrides_the_one_for_the_event(self) -> None:
        self.behaviour('registerTransition("A", "B", 1);', 'void stop() { forceTransitionTo("Z"); }')
        self.call("assert", 'always ("1" implies next not Z)', "M.java", exits=1)

    def test_sim_and_replay_take_any_exit_value(self) -> None:
        self.behaviour('registerTransition("A", "Z", ACLMessage.AGREE); registerDefaultTransition("A", "B");')
        steps = self.json("sim", "M.java", "--events", "7,-3,1")["trace"]["steps"]
        self.assertEqual([step["event"] for step in steps], ["other", "other", "ACLMessage.AGREE"])
        self.call("replay", "M.java", self.write("log.txt", "7\n-3\n1\n"))
        self.behaviour('registerTransition("A", "Z", Codes.STOP); registerDefaultTransition("A", "B");')
        self.assertIn("there is no event '7'", self.refusal("sim", "M.java", "--events", "7"))


if __name__ == "__main__":
    unittest.main()
