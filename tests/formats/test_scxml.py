"""What an SCXML chart may do beyond what its own elements say."""
import unittest
from pathlib import Path

from program import ProgramTest

GATE = """<datamodel><data id="n" expr="0"/><data id="m" expr="0"/></datamodel>
    <state id="a"><transition event="go" cond="n > 0" target="b"/>
      <transition event="go" cond="m > 0" target="c"/></state>
    <state id="b"/><state id="c"/>"""


class Scxml(ProgramTest):
    def chart(self, body: str) -> Path:
        return self.write("m.scxml", f'<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{body}</scxml>')

    def assumed(self, formula: str, chart: Path) -> str:
        [assumption] = self.result("assert", formula, chart)["assumptions"]
        return str(assumption["message"])

    def test_an_invoked_chart_may_have_any_value_that_its_parent_gives(self) -> None:
        for attribute, child in [("", '<param name="n" expr="1"/>'), ('namelist="n"', "")]:
            chart = self.chart(f"""<datamodel><data id="n" expr="1"/></datamodel><state id="s">
                <invoke id="child" {attribute}>{child}<content><scxml>{GATE}</scxml></content></invoke></state>""")
            self.call("reach", "b", chart, "--machine", "child")
            self.call("assert", "always not c", chart, "--machine", "child")

    def test_a_pass_says_what_it_assumes_of_the_program_around_the_chart(self) -> None:
        self.assertIn("sets its data", self.assumed("always not b", self.chart(GATE)))
        self.assertIn("<send> sends 'late'", self.assumed("always not b", self.chart("""
            <state id="a"><onentry><send id="t" event="late" delay="1s"/><cancel sendid="t"/></onentry>
              <transition event="late" target="b"/></state><state id="b"/>""")))

    def test_an_error_ends_its_block_though_nothing_waits_for_it(self) -> None:
        def chart(first: str) -> Path:
            return self.chart(f"""<datamodel><data id="u" expr="null"/></datamodel><state id="s">
                <transition event="set" target="a">{first}<raise event="on"/></transition></state>
                <state id="a"><transition event="on" target="b"/></state><state id="b"/>""")
        self.call("reach", "a", chart('<log expr="u.x"/>'))
        for code in "_event.data.x", "cuont", "JSON.parse('')":
            assumptions = self.result("assert", "always not a", chart(f'<log expr="{code}"/>'),
                                      "--allow-vacuous")["assumptions"]
            self.assertIn("code finds the names", str(assumptions))

    def test_a_timer_that_is_started_once_leaves_no_doubt(self) -> None:
        self.assertEqual(self.json("lint", self.chart("""<state id="a"><onentry><send event="t" delay="1s"/></onentry>
            <transition event="t" target="b"/></state><final id="b"/>"""))["findings"], [])

    def test_a_block_may_end_or_go_on_after_a_condition_throws(self) -> None:
        chart = self.chart("""<script>function bad() { throw 1; }</script>
            <state id="a"><onentry><if cond="bad()"><log/></if><raise event="on"/></onentry><onentry>
              <raise event="off"/></onentry><transition event="on" target="b"/><transition event="off" target="c"/>
            </state><state id="b"/><state id="c"/>""")
        self.call("reach", "b", chart)
        self.call("reach", "c", chart)

    def test_a_part_of_the_chart_is_not_passed_over_for_its_namespace(self) -> None:
        for part, cause in [('<include xmlns="http://www.w3.org/2001/XInclude" href="b.xml"/>', "XInclude"),
                            ('<transition xmlns="" target="a"/>', "not in SCXML's namespace")]:
            self.assertIn(cause, self.refusal("info", self.chart(f'<state id="a">{part}</state>')))


if __name__ == "__main__":
    unittest.main()
