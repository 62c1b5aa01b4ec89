"""Files as editors and spreadsheets save them give the clean file's result, or a message that names the cause."""
from __future__ import annotations

import json
import re
import unittest
from collections.abc import Callable

from program import ROOT, SPECS, ProgramTest


def example(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


# Each keeps the numbers of the lines.
WAYS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "mixed endings": lambda text: text.replace("\n", "\r", 1).replace("\n", "\r\n", 2),
    "byte order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: re.sub("(?m)^ +", "\t", text),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "blank lines": lambda text: text + "\n \n\n",
}
# Each spec's text, and one of its states.
MACHINES = {
    "a.fsm": (example("specs/triage.fsm"), "classifying"),
    "gv2fsm.dot": (example("examples/gv2fsm/logger.dot"), "flush"),
    "learned.dot": ('digraph {\n  // A\n  __start0 -> s0\n  s0 -> busy [label="a/x"]\n  busy -> s0 [label="b/y"]\n}\n',
                    "busy"),
    "drawn.gv": ('# A\ndigraph {\n  i [shape=point]\n  i -> shut\n  shut -> ajar [label="push / creak"]\n}\n', "ajar"),
    "a.md": (example("examples/mermaid/order.md"), "Shipped"),
    "a.mmd": (example("examples/mermaid/order.md").split("```")[1].removeprefix("mermaid\n"), "Shipped"),
    "a.java": (example("examples/jade/Recognizer.java"), "odd0"),
    "a.js": (example("examples/xstate/triage.js"), "classifying"),
    "a.ts": (example("tests/gen/specs/checkout.ts"), "sorry"),
    "a.json": ('{"initial": "dark",\n "states": {\n  "dark": {"on": {"GO": "lit"}},\n  "lit": {}}}\n', "dark"),
    "a.scxml": (example("examples/scxml/microwave.scxml"), "cooking"),
}
# Runs of specs/triage.fsm whose second step, on the fourth line, is illegal.
LOGS = {
    "a.log": "# Monday\nINPUT_RECEIVED(0.5)\n\n  COMPLEX\n",
    "a.jsonl": '\n{"event": "INPUT_RECEIVED", "score": 0.5, "by": "Zoë"}\n\n{"event": "COMPLEX"}\n',
    "a.json": '[\n  {"event": "INPUT_RECEIVED",\n   "score": 0.5},\n  {"event": "COMPLEX"}\n]\n',
    "a.csv": 'event,score,note\nINPUT_RECEIVED,0.5,"two\nlines"\nCOMPLEX,,\n',
    "sheet.csv": "Журнал;;\nWhen;Event;Score\n9:00;INPUT_RECEIVED;0,5\n9:01;COMPLEX;\n",
}


class SavedFiles(ProgramTest):
    def save(self, name: str, text: str, encoding: str = "utf-8") -> str:
        self.write(name, "").write_bytes(text.encode(encoding))
        return name

    def transitions(self, path: str) -> str:
        rows = self.json("replay", path, self.save("empty.log", ""))["never_taken"]
        self.assertTrue(rows)
        return json.dumps([[row[key] for key in ("source", "event", "target", "line")] for row in rows],
                          ensure_ascii=False)

    def test_specs(self) -> None:
        for name, (text, state) in MACHINES.items():
            with self.subTest(name):
                clean = self.transitions(self.save(name, text))
                for way, resave in WAYS.items():
                    self.assertEqual(self.transitions(self.save(name, resave(text))), clean, way)
                self.assertEqual(self.transitions(self.save(f"mes données/{name.upper()}", text)), clean)
                self.assertIn(state, clean)
                renamed = text.replace(state, "prêt待機")
                self.assertEqual(self.transitions(self.save(name, renamed)), clean.replace(state, "prêt待機"))

    def test_specs_in_other_encodings_are_refused(self) -> None:
        for name, (text, state) in MACHINES.items():
            with self.subTest(name):
                self.assertIn("UTF-16", self.refusal("info", self.save(name, text, "utf-16")))
                latin = text.replace("→", "->").replace(state, "prêt")
                self.assertRegex(self.refusal("info", self.save(name, latin, "latin-1")), rf"(?s){name}:\d.* not UTF-8")

    def test_a_comment_may_be_in_any_encoding(self) -> None:
        for name in ["gv2fsm.dot", "a.java", "a.js"]:
            text = MACHINES[name][0]
            self.assertEqual(self.transitions(self.save(name, text + "// prêt\n", "latin-1")),
                             self.transitions(self.save(name, text)))

    def test_code_in_latin_1_that_is_only_shown_converts(self) -> None:
        drawn = self.save("a.mmd", "stateDiagram\n[*] --> a\na --> b : go [prêt]\n", "latin-1")
        self.call("convert", drawn, "-o", "a.fsm")
        self.assertEqual([choice["text"] for choice in self.json("info", "a.fsm")["free_choices"]], ["pr?t"])

    def test_logs(self) -> None:
        def stop(path: str) -> tuple[int, str]:
            [finding] = self.json("replay", SPECS / "triage.fsm", path, exits=1)["logs"][0]["findings"]
            return finding["line"], finding["message"]

        expected = (4, "COMPLEX cannot happen here")
        for name, text in LOGS.items():
            with self.subTest(name):
                for way, resave in WAYS.items():
                    self.assertEqual(stop(self.save(name, resave(text))), expected, way)
                self.assertEqual(stop(self.save(f"mes données/{name.upper()}", text)), expected)
                self.assertIn("UTF-16", self.refusal("replay", SPECS / "triage.fsm", self.save(name, text, "utf-16")))
        self.assertEqual(stop(self.save("joined.log", "\ufeffINPUT_RECEIVED(0.5)\n\n\n\ufeffCOMPLEX\n")), expected)

    def test_a_log_in_latin_1_is_not_ignored(self) -> None:
        spec = self.save("a.json", MACHINES["a.json"][0].replace("GO", "ARRÊT"))
        self.assertIn("a.log:1:1: error: this event's name is not UTF-8",
                      self.refusal("replay", spec, self.save("a.log", "ARRÊT\n", "latin-1")))

    def test_a_crlf_counts_once_wherever_a_block_ends(self) -> None:
        for start in ["", " "]:
            log = self.save("a.log", start + "\r\n" * 100_000 + "SIMPLE")
            self.assertIn("a.log:100001:1:", self.call("replay", SPECS / "triage.fsm", log, exits=1).stdout)

    def test_events_for_sim(self) -> None:
        for way, resave in WAYS.items():
            shown = self.call("sim", SPECS / "triage.fsm", stdin=resave("INPUT_RECEIVED(0.9)\nCOMPLEX\n")).stdout
            self.assertIn("classified_complex", shown, way)

    def test_hand_written_code(self) -> None:
        graph = example("specs/agent.dot")
        self.call("gen", self.save("a.dot", graph))
        source = self.folder / "a.c"
        written = source.read_text() + "// prêt\n"
        self.save("a.dot", graph.replace("}", "run -> fail\n}"))
        for way, resave in WAYS.items():
            self.save("a.c", resave(written))
            self.assertIn("Updated a.c, adding stubs for do_fail\n", self.call("gen", "a.dot", "-f").stdout, way)
            self.assertIn("// prêt", source.read_text(encoding="utf-8"))
        self.save("a.c", written, "utf-16")
        self.assertIn("UTF-16", self.refusal("gen", "a.dot", "-f"))
        self.assertEqual(source.read_text(encoding="utf-16"), written)


if __name__ == "__main__":
    unittest.main()
