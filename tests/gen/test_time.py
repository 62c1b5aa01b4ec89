"""Code with clocks takes the time from its caller, and says when it next needs to run."""
from __future__ import annotations

import unittest

from compiling import CodeTest

PUMP = """
    machine Pump {
      states idle, priming, running, draining, empty; initial idle
      events START, KICK
      clock t
      invariant running: t < 500
      urgent empty
      idle     + START          -> priming
      priming  + after 100..120 -> running { t := 0 }
      running  + KICK [t > 10]  -> draining { t := 0 }
      draining [t > 30]         -> empty
      empty    + START          -> idle
    }
    """
MAIN = r"""
    #include <stdio.h>
    #include "m.h"
    static m_machine_t m;
    HOOKS
    static void show(m_result_t result) {
      const int64_t next = m_next_time(&m);
      printf("%s:%ld ", result == M_STEP_TAKEN ? "ok" : result == M_STEP_REFUSED ? "refused" : "bad",
             next == INT64_MAX ? -1L : (long)next);
    }
    int main(void) {
      m_init(&m, hooks);
      CALLS
      return 0;
    }
    """


class Time(CodeTest):
    def expect(self, calls: list[tuple[str, str]], hooks: str = "static const m_hooks_t *hooks;") -> None:
        """Each call comes with its result and the next time after it, which is -1 for never."""
        main = MAIN.replace("HOOKS", hooks)
        self.write("main.c", main.replace("CALLS", "".join(f"show(m_{call});" for call, _ in calls)))
        self.compile("main.c", "m.c")
        self.assertEqual(list(zip((call for call, _ in calls), self.run_program().split())), calls)

    def test_timeouts_guards_invariants_and_urgency(self) -> None:
        self.call("gen", self.write("m.fsm", PUMP))
        self.expect([
            ("set_time(&m, 1000)", "ok:-1"), ("set_time(&m, 999)", "bad:-1"), ("on_START(&m)", "ok:1100"),
            ("set_time(&m, 1099)", "ok:1100"), ("advance(&m)", "refused:1100"), ("set_time(&m, 1121)", "refused:1100"),
            ("set_time(&m, 1120)", "ok:1120"), ("advance(&m)", "ok:1619"), ("set_time(&m, 1620)", "refused:1619"),
            ("set_time(&m, 1130)", "ok:1619"), ("on_KICK(&m)", "refused:1619"),
            ("set_exact_time(&m, m_real(2261, 2))", "ok:1619"), ("on_KICK(&m)", "ok:1161"),
            ("set_time(&m, 1161)", "ok:1161"), ("advance(&m)", "ok:1161"), ("set_time(&m, 1162)", "refused:1161"),
            ("on_START(&m)", "ok:-1")])

    def test_no_step_leads_to_where_an_invariant_is_false(self) -> None:
        self.call("gen", self.write("m.fsm", "machine M { states a, b; initial a; events GO; clock t\n"
                                             "invariant b: t <= 5; a + GO -> b }"))
        self.expect([("set_time(&m, 6)", "ok:-1"), ("on_GO(&m)", "refused:-1")])

    def test_plain_timeouts_are_the_callers_unless_it_asks(self) -> None:
        self.write("m.js", "createMachine({ initial: 'red', states: {\n"
                           "  red: { after: { 300: 'green' } }, green: { after: { 50: 'red' } } } })")
        self.call("gen", "m.js")
        self.assertNotIn("next_time", self.read("m.h"))
        self.call("gen", "m.js", "-f", "--timed")
        self.expect([("advance(&m)", "refused:300"), ("set_time(&m, 310)", "ok:310"), ("advance(&m)", "ok:360")])

    def test_a_delayed_send_strikes_by_itself(self) -> None:
        self.write("m.scxml", """<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" name="m">
            <state id="a"><onentry><send event="t" delay="100ms"/></onentry><transition event="t" target="b"/></state>
            <state id="b"/></scxml>""")
        self.call("gen", "m.scxml", "--timed")
        self.expect([("advance(&m)", "refused:100"), ("set_time(&m, 100)", "ok:100"), ("advance(&m)", "ok:-1")],
                    """static int64_t choose(void *context, const m_choice_t *choice) { return !context && !choice; }
                       static const m_hooks_t hooks[] = {{.choose = choose}};""")


if __name__ == "__main__":
    unittest.main()
