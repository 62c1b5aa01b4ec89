"""JUnit, SARIF and GitHub's annotations."""
from __future__ import annotations

import json
import os
import subprocess
import unittest
from typing import Any
from unittest import mock
from xml.etree import ElementTree

from program import PROGRAM, ProgramTest

ODD = "<a> & {b} 100%, ]]> ü"
SPEC = f"""
machine M {{
  states off, "{ODD}"; initial off; events GO
  off + GO -> "{ODD}"
}}
reach Goes {{ not off }}
check "{ODD}" {{ always off }}
"""


class Ci(ProgramTest):
    def sarif_results(self) -> Any:
        log = json.loads((self.folder / "r.sarif").read_text(encoding="utf-8"))
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        self.assertEqual({rule["id"] for rule in run["tool"]["driver"]["rules"]}, {r["ruleId"] for r in run["results"]})
        for rule in run["tool"]["driver"]["rules"]:
            self.assertTrue(all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help")), rule)
        return run["results"]

    def test_junit(self) -> None:
        self.write("a.fsm", SPEC)
        self.write("bad.fsm", "machine {")
        self.call("check", "--junit", "r.xml", exits=2)
        root = ElementTree.parse(self.folder / "r.xml").getroot()
        self.assertEqual([root.get(count) for count in ("tests", "failures", "errors")], ["3", "1", "1"])
        passed, failed, unread = root.iter("testcase")
        self.assertEqual((passed.get("name"), len(passed)), ("Goes", 0))
        self.assertEqual((failed.get("name"), failed.get("line"), failed[0].tag), (ODD, "6", "failure"))
        self.assertRegex(failed[0].text or "", r"1  GO +<a> & \{b\}")
        self.assertEqual(unread[0].get("type"), "bad-input")

    def test_junit_stays_xml_whatever_a_name_holds(self) -> None:
        name = "a\x01\uffff.fsm"
        self.call("check", self.write(name, SPEC), "--junit", "r.xml", exits=1)
        suite = ElementTree.parse(self.folder / "r.xml").getroot()[0]
        self.assertTrue(suite.get("name", "").endswith(r"a\x01\uffff.fsm"))

    def test_junit_stays_xml_whatever_a_bad_line_holds(self) -> None:
        (self.folder / "a.fsm").write_bytes(b"machine M { caf\xe9 \x1b \xf4\x90\x80\x80 \xed\xa0\x80 }")
        done = subprocess.run([PROGRAM, "check", "a.fsm", "--junit", "r.xml"], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 2)
        [error] = ElementTree.parse(self.folder / "r.xml").iter("error")
        self.assertIn("machine M { caf", error.text or "")

    def test_junit_names_each_case_apart_and_times_each_suite(self) -> None:
        self.write("b.fsm", """
            machine M { states a, b, c, d; initial a; events GO; var x: bool = true
              a + GO [x] -> b; a + GO [x] -> c; a + GO [x] -> d }
            """)
        self.call("lint", "b.fsm", "--junit", "r.xml", exits=1)
        root = ElementTree.parse(self.folder / "r.xml").getroot()
        names = [case.get("name", "") for case in root.iter("testcase")]
        self.assertEqual(len(names), len(set(names)))
        self.assertTrue(any(name.endswith(" (2)") for name in names), names)
        self.assertRegex(root.attrib["time"], r"^\d+\.\d{3}$")
        self.assertEqual(root.get("time"), root[0].get("time"))

    def test_sarif_gives_a_whole_file_a_region_and_any_path_a_uri(self) -> None:
        self.call("check", "a:b/é #1.fsm", self.write("a.fsm", SPEC), "--sarif", "r.sarif", exits=2)
        failed, missing = (result["locations"][0]["physicalLocation"] for result in self.sarif_results())
        self.assertEqual(missing, {"artifactLocation": {"uri": "a%3Ab/%C3%A9%20%231.fsm"},
                                   "region": {"startLine": 1, "startColumn": 1}})
        self.assertEqual(failed["artifactLocation"]["uri"], (self.folder / "a.fsm").as_uri())

    def test_sarif_keeps_the_ends_of_a_long_trace(self) -> None:
        self.write("a.fsm", """
            machine M { states a; initial a; events UP; var n: 0..12000 = 0; a + UP [n < 12000] -> a { n := n + 1 } }
            check Low { always n < 12000 }
            """)
        self.call("check", "--sarif", "r.sarif", exits=1)
        flow = self.sarif_results()[0]["codeFlows"][0]["threadFlows"][0]["locations"]
        self.assertEqual([step["executionOrder"] for step in flow], [*range(500), *range(11502, 12001)])
        self.assertTrue(flow[500]["location"]["message"]["text"].startswith("(11,002 steps left out) UP"))

    def test_sarif_has_the_trace_as_a_code_flow(self) -> None:
        self.write("my specs/a.fsm", SPEC)
        self.call("check", "--sarif", "r.sarif", exits=1)
        [result] = self.sarif_results()
        self.assertTrue(result["message"]["text"].format().startswith(ODD + ": counterexample of 1 step"))
        self.assertEqual(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "my%20specs/a.fsm")
        flow = result["codeFlows"][0]["threadFlows"][0]["locations"]
        self.assertEqual([step["location"]["physicalLocation"]["region"]["startLine"] for step in flow], [6, 3])
        self.assertEqual([step["state"]["M"]["text"].format() for step in flow], ["off", ODD])

    def test_annotations(self) -> None:
        self.write("a.fsm", SPEC)
        with mock.patch.dict(os.environ, GITHUB_ACTIONS="true"):
            [line] = [line for line in self.call("check", exits=1).stdout.splitlines() if line.startswith("::")]
        self.assertTrue(line.startswith("::error file=a.fsm,line=6,col=7,title=<a> & {b} 100%25%2C ]]> ü::"), line)
        self.assertIn("%0A", line)
        done = self.call("check", "--github", "--json", exits=1)
        self.assertEqual((len(json.loads(done.stdout)["results"]), done.stderr), (2, line + "\n"))
        self.assertNotIn("::", self.call("check", exits=1).stdout)

    def test_lint_writes_them_too(self) -> None:
        self.write("a.fsm", SPEC)
        done = self.call("lint", "a.fsm", "--junit", "r.xml", "--sarif", "r.sarif", "--github", exits=1)
        self.assertEqual([result["ruleId"] for result in self.sarif_results()], ["deadlock"])
        self.assertEqual([each.get("type") for each in ElementTree.parse(self.folder / "r.xml").iter("failure")],
                         ["deadlock"])
        self.assertIn("\n::error file=", done.stdout)

    def test_an_unnoticed_change_is_a_note(self) -> None:
        self.write("a.fsm", "machine M { states a, b; initial a; events GO; a + GO -> b }\nreach Starts { a }")
        self.call("check", "--mutate", "--sarif", "r.sarif")
        self.assertEqual([(r["ruleId"], r["level"]) for r in self.sarif_results()], [("unnoticed-change", "note")])


if __name__ == "__main__":
    unittest.main()
