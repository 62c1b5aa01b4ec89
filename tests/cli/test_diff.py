"""fsmcheck diff, on files, folders and git revisions."""
from __future__ import annotations

import os
import subprocess
import unittest
from typing import Any

from program import ProgramTest

DOOR = """
    machine Door {
      states shut, open, locked; initial shut
      events OPEN, CLOSE, LOCK, UNLOCK
      shut + OPEN -> open; open + CLOSE -> shut
      shut + LOCK -> locked; locked + UNLOCK -> shut
    }
    """
LAMP = "machine Lamp { states off, on; initial off; events FLIP; off + FLIP -> on; on + FLIP -> off }"
FETCH = """
    import { createMachine } from 'xstate';
    export const fetcher = createMachine({
      id: 'fetcher', initial: 'idle', context: { rows: [] },
      states: {
        idle: { on: { GO: [{ guard: ({ context }) => context.rows.includes(1), target: 'busy' }, 'idle'] } },
        busy: { invoke: { src: 'load', onDone: 'success', onError: 'failure' }, after: { 500: 'idle' } },
        success: { type: 'final' },
        failure: { type: 'final' },
      },
    });
    """


def words(machine: Any) -> list[list[str]]:
    return [[step["event"] for step in word["word"]] for word in machine["words"]]


def edits(machine: Any) -> list[tuple[str, str]]:
    return [(edit["kind"], edit["text"]) for edit in machine["edits"]]


class Files(ProgramTest):
    def compare(self, old: str, new: str, status: str, extension: str = "fsm") -> Any:
        files = self.write(f"old/m.{extension}", old), self.write(f"new/m.{extension}", new)
        [machine] = self.json("diff", *files, exits={"same": 0, "unknown": 3}.get(status, 1))["machines"]
        self.assertEqual(machine["status"], status)
        return machine

    def test_a_change_has_its_edits_and_a_word_each_way(self) -> None:
        machine = self.compare(DOOR, DOOR.replace("UNLOCK -> shut", "UNLOCK -> open"), "changed")
        self.assertEqual(edits(machine), [("removed", "locked + UNLOCK -> shut"), ("added", "locked + UNLOCK -> open")])
        self.assertEqual(machine["edits"][0]["line"], 5)
        self.assertEqual({word["shown_by"]: word["word"][-1]["event"] for word in machine["words"]},
                         {0: "OPEN", 1: "CLOSE"})

    def test_a_refactoring_passes(self) -> None:
        self.assertEqual(edits(self.compare(DOOR, DOOR.replace("locked", "bolted"), "same")),
                         [("renamed", "state locked is now bolted")])
        unrolled = LAMP.replace("on;", "on, dark;", 1).replace("FLIP -> off", "FLIP -> dark; dark + FLIP -> on")
        self.assertIn(("added", "state dark"), edits(self.compare(LAMP, unrolled, "same")))

    def test_faults_and_arguments(self) -> None:
        counter = """machine M {{ states s; initial s; events UP(by: {}); var n: 0..{} = 0
                                  s + UP [n < 3] {{ n := n + 1 }} }}"""
        fine, faulty = counter.format("bool", 3), counter.format("bool", 2)
        self.assertEqual(self.compare(fine, faulty, "changed")["words"][0]["verdict"], "fault")
        self.assertEqual(self.compare(faulty, fine, "changed")["words"][0]["shown_by"], 0)
        self.compare(faulty, faulty, "same")
        self.compare(faulty, faulty.replace("n < 3", "n < 2 or by"), "unknown")
        self.assertIn("another type", self.compare(fine, counter.format("0..9", 3), "changed")["reason"])

    def test_xstate(self) -> None:
        self.compare(FETCH, "// A comment.\n" + FETCH, "same", "ts")
        self.compare(FETCH, FETCH.replace("busy", "loading"), "same", "ts")
        other = self.compare(FETCH, FETCH.replace("includes(1)", "includes(2)"), "possibly_changed", "ts")
        self.assertEqual([edit["kind"] for edit in other["edits"] if edit["subject"] == "untranslated"],
                         ["removed", "added"])
        careless = FETCH.replace("onError: 'failure'", "onError: 'success'")
        [word] = self.compare(FETCH, careless, "possibly_changed", "ts")["words"]
        self.assertIn(word["state"], ("success", "failure"))
        self.assertEqual(len(word["word"]), 2)
        sure = self.compare(FETCH, FETCH.replace("on: { GO", "on: { QUIT: 'failure', GO"), "changed", "ts")
        self.assertEqual(words(sure), [["QUIT"]])

    def test_names_stay_text_in_markdown(self) -> None:
        files = self.write("a`.fsm", LAMP), self.write("b`.fsm", LAMP.replace("FLIP", '"```<b>"'))
        text = self.call("diff", *files, "--markdown", exits=1).stdout
        self.assertRegex(text, r"### changed: `` \S+b`\.fsm ``\n\n````diff\n- off \+ FLIP -> on\n")

    def test_bad_calls(self) -> None:
        door = self.write("door.fsm", DOOR)
        self.assertIn("two versions", self.refusal("diff", door))
        self.assertIn("is a folder", self.refusal("diff", door, "."))
        self.assertIn("no.fsm", self.refusal("diff", door, "no.fsm"))
        self.assertIn("no constant 'N'", self.refusal("diff", door, door, "-D", "N=1").replace("file has a ", ""))

    def test_folders(self) -> None:
        for name, text in [("old/door.fsm", DOOR), ("new/parts/gate.fsm", DOOR.replace("open + CLOSE", "open + LOCK")),
                           ("old/lamp.fsm", LAMP), ("new/m.ts", FETCH), ("old/bad.fsm", "machine"),
                           ("new/bad.fsm", "machine"), ("new/notes.md", "No machine.")]:
            self.write(name, text)
        machines = self.json("diff", "old", "./new/", exits=1)["machines"]
        self.assertEqual([(m["status"], m["renamed"]) for m in machines],
                         [("skipped", False), ("added", False), ("changed", True), ("removed", False)])
        self.write("new/bad.fsm", "machine M")
        self.assertIn("unreadable  new/bad.fsm", self.call("diff", "old", "new", exits=2).stdout)


class Revisions(ProgramTest):
    def git(self, *words: str) -> str:
        environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        return subprocess.check_output(["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *words],
                                       cwd=self.folder, env=environment, encoding="utf-8")

    def setUp(self) -> None:
        super().setUp()
        self.write(".gitignore", "made.ts")
        self.write("lib/made.ts", "export const FIRST = 'a';")
        self.write("lib/names.ts", "export const NEXT = 'b';")
        self.write("src/two.ts", """
            import { createMachine } from 'xstate';
            import { FIRST } from '../lib/made';
            import { NEXT } from '../lib/names';
            export const one = createMachine({ id: 'one', initial: FIRST, states: { a: { on: { GO: NEXT } }, b: {} } });
            export const two = createMachine({ id: 'two', initial: 'x', states: { x: { on: { ON: 'y' } }, y: {} } });
            """)
        self.write("src/the door.fsm", DOOR)
        self.git("init", "-q")
        self.git("add", ".")
        self.git("commit", "-qm", "Start")

    def statuses(self, *paths: str, exits: int, cwd: str = ".") -> list[str]:
        machines = self.json("diff", "--base", "HEAD", *paths, exits=exits, cwd=self.folder / cwd)["machines"]
        return [machine["status"] for machine in machines]

    def test_imports_are_read_at_the_revision(self) -> None:
        self.assertEqual(self.call("diff", "--base", "HEAD").stdout, "3 machines: 3 same\n")
        self.write("lib/names.ts", "export const NEXT = 'a';")
        before = self.git("status", "--porcelain")
        self.assertEqual(self.statuses(exits=1), ["same", "changed", "same"])
        self.assertEqual(self.statuses("two.ts", exits=1, cwd="src"), ["changed", "same"])
        self.assertEqual(self.statuses("../src/the door.fsm", exits=0, cwd="lib"), ["same"])
        text = self.call("diff", "--base", "HEAD", "--json", exits=1).stdout
        self.assertIn('"HEAD:src/two.ts"', text)
        self.assertNotIn("fsmcheck-", text)
        self.assertEqual(self.git("status", "--porcelain"), before)

    def test_files_come_go_and_move(self) -> None:
        (self.folder / "src/the door.fsm").rename(self.folder / "lib/gate.fsm")
        self.assertIn("same  lib/gate.fsm, which was HEAD:src/the door.fsm", self.call("diff", "--base", "HEAD").stdout)
        (self.folder / "src/two.ts").unlink()
        self.write("lamp.fsm", LAMP)
        self.assertEqual(self.statuses(exits=1), ["added", "same", "removed", "removed"])

    def test_bad_calls(self) -> None:
        self.assertIn("no revision 'nope'", self.refusal("diff", "--base", "nope"))
        self.assertIn("no file under nowhere", self.refusal("diff", "--base", "HEAD", "nowhere"))


if __name__ == "__main__":
    unittest.main()
