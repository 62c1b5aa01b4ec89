"""fsmcheck lint on folders: finding machines, what fails, silencing and baselines."""
from __future__ import annotations

import json
import random
import subprocess
import unittest
import xml.etree.ElementTree as ET
from typing import Any

from program import ProgramTest

SOUND = "createMachine({ id: 'sound', initial: 'a', states: { a: { on: { GO: 'a' } } } });\n"
STRAY = """createMachine({ id: 'stray', initial: 'a', states: {
  a: { on: { GO: 'a' } },
  b: { on: { GO: 'a' } },
} });
"""
GATED = """createMachine({ id: 'gated', initial: 'a', states: {
  a: { on: { STAY: 'a', GO: { guard: () => Math.random() > 0.5, target: 'b' } } },
  b: {},
} });
"""


class Codebase(ProgramTest):
    def code(self, name: str, *machines: str) -> None:
        self.write(name, "import { createMachine } from 'xstate';\n" + "".join(machines))

    def places(self, report: Any) -> list[tuple[str, int, str]]:
        return [(each["file"], each["line"], each["rule"]) for each in report["findings"]]

    def searched(self, *words: str) -> list[str]:
        return [machine["file"] for machine in self.json("lint", *words, "--allow-empty").get("machines", [])]

    def test_it_finds_every_machine_of_every_format(self) -> None:
        self.code("src/two.ts", SOUND, STRAY)
        self.write("src/plain.ts", "export const states = 1;")
        self.write("a.fsm", "machine M { states a, b; initial a; events X; a + X }")
        self.write("doc/chart.scxml", """
            <scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
              <state id="a"><transition event="go" target="a"/></state>
              <state id="b"/>
            </scxml>""")
        report = self.json("lint", exits=1)
        self.assertEqual([machine["name"] for machine in report["machines"]], ["a", "chart", "sound", "stray"])
        self.assertEqual(self.places(report), [("a.fsm", 1, "unreachable-state"),
                                               ("doc/chart.scxml", 3, "unreachable-state"),
                                               ("src/two.ts", 5, "unreachable-state")])
        self.assertEqual(self.json("lint", ".", "src", "src/two.ts", "-j", "1", exits=1), report)
        self.assertTrue(self.call("lint", exits=1).stdout.endswith("4 machines in 3 files: 3 findings\n"))

    def test_a_file_with_several_machines_needs_no_choice(self) -> None:
        self.code("two.ts", SOUND, STRAY)
        self.assertEqual([each["machine"] for each in self.json("lint", "two.ts", exits=1)["findings"]], ["stray"])
        self.call("lint", "two.ts", "--machine", "sound")

    def test_no_machine_is_an_error_unless_allowed(self) -> None:
        self.write("src/plain.ts", "export const x = 1;")
        self.assertIn("there is no machine in src", self.refusal("lint", "src"))
        self.refusal("lint", "src/plain.ts")
        self.call("lint", "src/plain.ts", "--allow-empty")
        self.assertIn("missing.ts", self.refusal("lint", "missing.ts", "--allow-empty"))

    def test_a_machine_that_cannot_be_read_is_never_passed_over(self) -> None:
        self.code("good.ts", SOUND)
        self.code("bad.ts", "createMachine({ initial: 'a', states: { a: { on: { GO: 'nowhere' } } } });")
        [unread] = self.json("lint", exits=3)["undecided"]
        self.assertEqual((unread["rule"], unread["file"], unread["line"]), ("unread", "bad.ts", 2))
        self.assertIn("nowhere", self.call("lint", "good.ts", "bad.ts", exits=2).stderr)
        self.call("lint", "--rule", "unread=warn")

    def test_declarations_that_a_spec_imports_need_no_machine(self) -> None:
        self.write("shared.fsm", "const N = 2")
        self.write("a.fsm", 'import "shared.fsm"\nmachine M { states a; initial a; events X; a + X [N > 1] }')
        self.call("lint")
        self.call("lint", "-D", "N=1", exits=1)

    def test_it_leaves_out_what_git_does(self) -> None:
        names = ["a", "b", "gen", "x y"]
        pieces = [*names, "*", "**", "g?n", "[ab]", "*.fsm", "a.fsm", "m*"]
        subprocess.run(["git", "init", "-q", self.folder], check=True)
        files = [f"{a}/{b}{name}.fsm" for a in names for b in ("", "a/", "gen/b/") for name in ("a", "m")]
        for name in files:
            self.write(name, "machine M { states a; initial a; events X; a + X }")
        for seed in range(25):
            with self.subTest(seed=seed):
                pick = random.Random(seed)
                for place in (".gitignore", "a/.gitignore", ".git/info/exclude"):
                    lines = [pick.choice(["", "", "!", "/"]) + "/".join(pick.choices(pieces, k=pick.randint(1, 3)))
                             + pick.choice(["", "", "/", "  "]) for _ in range(3)]
                    (self.folder / place).write_text("\r\n".join(["# a", *lines, ""]), newline="")
                kept = subprocess.run(["git", "-c", "core.excludesFile=", "ls-files", "-oz", "--exclude-standard"],
                                      cwd=self.folder, check=True, capture_output=True, text=True).stdout
                wanted = sorted(name for name in kept.split("\0") if name.endswith(".fsm"))
                if len(wanted) != 1:
                    self.assertEqual(self.searched("."), wanted)

    def test_a_gitignore_above_the_folder_counts_and_a_named_file_is_always_read(self) -> None:
        (self.folder / ".git").mkdir()
        self.write(".gitignore", "built.ts")
        self.code("src/built.ts", STRAY)
        self.code("src/node_modules/p/index.js", STRAY)
        self.code("src/own.ts", SOUND)
        self.call("lint", "src")
        self.call("lint", "src/built.ts", exits=1)

    def test_only_sure_findings_fail_by_default(self) -> None:
        self.code("m.ts", GATED)
        [finding] = self.json("lint", "m.ts")["findings"]
        self.assertEqual((finding["rule"], finding["sure"], finding["fails"]), ("deadlock", False, False))
        self.assertRegex(self.call("lint", "m.ts").stdout, r"possible: (.|\n)*'Math.random\(\) > 0.5' is true")
        self.call("lint", "m.ts", "--fail-on", "possible", exits=1)

    def test_the_nearest_configuration_chooses_rules_and_files(self) -> None:
        for name in ("a/m.ts", "b/m.ts", "b/m.test.ts", "c/m.ts"):
            self.code(name, STRAY)
        self.write("fsmcheck.json", '{"rules": {"unreachable-state": "warn"}, "ignore": ["*.test.ts"]} // why')
        self.write("c/fsmcheck.json", '{"rules": {"unreachable-state": "off"}}')
        self.assertEqual([each["file"] for each in self.json("lint")["findings"]], ["a/m.ts", "b/m.ts"])
        self.call("lint", "--rule", "unreachable-state=error", exits=1)
        self.assertEqual(self.json("lint", "--config", "c/fsmcheck.json")["findings"], [])

    def test_a_bad_configuration_is_refused_at_its_place(self) -> None:
        self.code("m.ts", SOUND)
        for text, message in (('{"rules": {\n"dedlock": "off"}}', r"json:2:1: .*no rule(.|\n)*'deadlock'"),
                              ('{"rules": {"deadlock": 0}}', "off, warn or error"), ('{"rule": {}}', "no key 'rule'"),
                              ('{"ignore": "x"}', "list of patterns"), ("{\n,}", "json:2:1: .*not JSON"),
                              ("[]", "must be an object")):
            self.write("fsmcheck.json", text)
            self.assertRegex(self.refusal("lint"), message)

    def test_a_comment_silences_a_line_or_a_file(self) -> None:
        for comment, exits in (("// fsmcheck-disable-next-line", 0), ("// fsmcheck-disable-next-line deadlock", 1),
                               ("/* fsmcheck-disable-next-line deadlock, unreachable-state -- restored */", 0),
                               ("// fsmcheck-disable-line", 1), ("// fsmcheck-disable-file unreachable-state", 0),
                               ("meta: 'fsmcheck-disable-file',", 1)):
            anchor = "initial" if comment.startswith("meta") else "  b:"
            self.code("m.ts", STRAY.replace(anchor, f"{comment}\n{anchor}"))
            self.assertEqual(self.json("lint", "m.ts", exits=exits).get("silenced", 0), 1 - exits, comment)

    def test_a_baseline_outlasts_moved_lines_and_files_and_lets_nothing_new_through(self) -> None:
        self.code("src/m.ts", STRAY, GATED)
        self.call("lint", "--write-baseline", "known.json")
        self.code("src/m.ts", "\n\n", GATED, SOUND, STRAY.replace("  b:", "\n      b:"))
        self.assertEqual(self.json("lint", "--baseline", "known.json")["known"], 2)
        self.call("lint", "m.ts", "--baseline", "../known.json", cwd=self.folder / "src")
        (self.folder / "src/m.ts").rename(self.folder / "moved.ts")
        self.call("lint", "--baseline", "known.json")

        for more in (STRAY, STRAY.replace("b:", "c:")):
            self.code("moved.ts", STRAY, more)
            self.assertEqual(len(self.json("lint", "--baseline", "known.json", exits=1)["findings"]), 1)
        self.code("moved.ts", GATED.replace("guard: () => Math.random() > 0.5,", ""))
        report = self.json("lint", "--baseline", "known.json", exits=1)
        self.assertEqual((report["findings"][0]["sure"], report["gone"]), (True, 2))

    def test_writing_a_baseline_keeps_other_files_entries_and_spoils_nothing_else(self) -> None:
        self.code("a.ts", STRAY)
        self.code("b.ts", STRAY)
        for name in ("a.ts", "b.ts", "b.ts"):
            self.call("lint", name, "--write-baseline", "known.json")
        entries = json.loads((self.folder / "known.json").read_text())["findings"]
        self.assertEqual([entry["file"] for entry in entries], ["a.ts", "b.ts"])
        package = self.write("package.json", '{"name": "app"}')
        self.assertIn("not a baseline", self.call("lint", "--write-baseline", package, exits=2).stderr)
        self.assertEqual(package.read_text(), '{"name": "app"}')
        self.assertIn("none.json", self.refusal("lint", "--baseline", "none.json"))

    def test_reports_for_ci_tell_sure_from_possible(self) -> None:
        self.code("a.ts", STRAY)
        self.code("b.ts", GATED)
        self.code("c.ts", SOUND)
        text = self.call("lint", "--junit", "out.xml", "--sarif", "out.sarif", "--github", exits=1).stdout
        self.assertRegex(text, r"::error file=a.ts,line=4(.|\n)*::warning file=b.ts,line=4")
        results = json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([result["level"] for result in results], ["error", "warning"])
        suites = ET.parse(self.folder / "out.xml").getroot()
        self.assertEqual([suites.get(key) for key in ("tests", "failures", "errors")], ["3", "1", "0"])
        self.assertEqual(len(suites.findall(".//skipped")), 1)


if __name__ == "__main__":
    unittest.main()
