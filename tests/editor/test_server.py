"""What `fsmcheck lsp` tells an editor."""
from __future__ import annotations

import random
import re
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from client import Client, edited, position, text_in
from program import SPECS, ProgramTest

DOOR = """\
const MOST = 2  // How often it may be kicked.
enum Colour { red, green }
events PUSH(force: 0..3), KICK(force: 0..3)
machine Door {
  states shut, "🚪 ajar", gone
  initial shut
  var kicks: 0..MOST = 0
  shut + PUSH, KICK [force > 1] -> "🚪 ajar" { kicks := min(kicks + 1, MOST) }
  "🚪 ajar" -> shut
}
machine Lamp { states shut, on; initial shut; shut + PUSH -> on }
check Gentle { always Door.kicks < MOST }
check Lit { always (Lamp.on or Lamp.shut) }
"""
# Each `name#N` means the `name#N!` of the same number. Without the marks, many of the names are spelled alike.
MARKED = """\
type Node#1! = symmetric 2
type Seq#1! = 0..2
record Vote#1! { n#1!: Seq#1, by#1!: Node#1? }
record Note#1! {
  n#2!: bool
  last#1!: Vote#1
}
type Spare#1! = Vote#1?
channel ask#1![Node#1]: fifo 2 lossy { ASK#1!(n#3!: Seq#1, by#2!: Node#1), STOP#1! }
channel tell#1!: bag 2 { TELL#1!(n#4!: Seq#1, v#1!: Vote#1), STOP#2! }
var seen#1!: set of Seq#1 = {}
var note#1!: Note#1 = Note#1(n#2 = true, last#1 = Vote#1(n#1 = 0, by#1 = none))
action keep#1!(n#5!) { seen#1 := seen#1 + {n#5} }
machine M#1![i#1! in Node#1] {
  events GO#1!(k#1!: Seq#1)
  var n#6!: Seq#1 = 0
  var votes#1!: Spare#1[Node#1] = none
  init n#6 < 2
  * + GO#1(n#6) [k#1 < 2] { send ask#1[i#1].ASK#1(n#6, i#1); send tell#1.STOP#2 }
  * + ask#1[i#1].ASK#1 [n#3 > 0] { send tell#1.TELL#1(n#4 = n#3, v#1 = Vote#1(n#3, by#2)) }
  * + tell#1.TELL#1 [v#1.n#1 == n#4] { let x#1! = note#1.last#1.n#1; keep#1(x#1); votes#1[i#1] := v#1 }
  * + tell#1.STOP#2 [votes#1[i#1] != none and votes#1[i#1].n#1 == n#6 and note#1.n#2] {
    seen#1 := {x#2! in seen#1: x#2 > 0} + {x#3 div 2: x#3! in seen#1}
  }
}
const K#1! = 3
machine T#1! {
  states a#2!, b#2!, c#1!; initial a#2
  clock x#5!, y#1![2]
  invariant a#2, b#2: x#5 <= K#1 and y#1[0] < 9
  urgent c#1; committed b#2
  a#2 + after K#1..(2 * K#1) [x#5 > 1] -> b#2 { y#1[0] := 0 }
  b#2 -> c#1
}
check D#1! { always (a#2 implies eventually within K#1 c#1) }
check Q#1! { always all a#1!, b#1! in Node#1, x#4! in seen#1: a#1 == b#1 or M#1[a#1].n#6 <= x#4 + 2 }
check R#1! { sent tell#1.TELL#1(n#4 == 1) leadsto tell#1.STOP#2 }
"""


class Server(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.client = Client(self.folder)
        self.addCleanup(lambda: self.assertEqual(self.client.close(), 0))
        self.path = self.folder / "my door é.fsm"

    def at(self, topic: str, marked: str, **params: Any) -> Any:
        """Asks at the ‸ in the text."""
        self.client.type(self.path, marked.replace("‸", ""))
        return self.client.ask(topic, self.path, marked.index("‸"), **params)

    def lines(self, locations: list[Any]) -> list[int]:
        return [each["range"]["start"]["line"] + 1 for each in locations]

    def fixes(self, text: str) -> dict[str, str]:
        """The text after each quick fix."""
        self.client.type(self.path, text)
        everything = {"start": position(text, 0), "end": position(text, len(text))}
        return {action["title"]: edited(text, action["edit"]["changes"][self.path.as_uri()])
                for action in self.client.ask("codeAction", self.path, range=everything)}

    def test_errors_come_as_it_is_typed_and_go_again(self) -> None:
        text = DOOR.replace('ajar" -> shut', 'ajar" -> shot').replace("\n", "\r\n")
        self.client.type(self.path, text)
        [error] = self.client.diagnostics(self.path, 1)
        self.assertEqual((text_in(text, error["range"]), error["severity"]), ("shot", 1))
        self.client.type(self.path, DOOR)
        self.client.diagnostics(self.path, 0)

    def test_quick_fixes_cure_their_errors(self) -> None:
        self.assertEqual(self.fixes(DOOR.replace('ajar" -> shut', 'ajar" -> shot')), {
            "Change to 'shut'": DOOR,
            "Declare the state shot": DOOR.replace('ajar" -> shut', 'ajar" -> shot').replace("gone", "gone, shot")})
        self.assertEqual(self.fixes(DOOR.replace("or Lamp.shut", "or shut"))["Change to 'Lamp.shut'"], DOOR)
        self.assertEqual(self.fixes(DOOR.replace("(Lamp.on or Lamp.shut)", "Lamp.on or Lamp.shut"))[
            "Change to 'always (Lamp.on or Lamp.shut)'"], DOOR)
        self.assertEqual(self.fixes(DOOR), {})

    def test_names_lead_to_their_declarations_despite_errors(self) -> None:
        for text in (DOOR, DOOR.replace("  initial shut\n", "  initial + ) ?\n"), DOOR.replace("0..MOST", "0..")):
            self.assertEqual(self.lines(self.at("definition", text.replace("Lamp.shut", "Lamp.‸shut"))), [11])
            self.assertEqual(self.lines(self.at("definition", text.replace('" -> shut', '" -> shut‸'))), [5])
            self.assertEqual(self.lines(self.at("definition", text.replace("[force", "[‸force"))), [3, 3])
            self.assertEqual(self.lines(self.at("references", text.replace("var kicks", "var ki‸cks"))), [7, 8, 8, 12])

    def test_data_channels_and_clocks_have_their_scopes(self) -> None:
        def plain(marked: str) -> str:
            return re.sub(r"#\d!?", "", marked)

        # With its marks as parts of its names it is the same spec, so the marks are right.
        apart, alike = (self.call("convert", self.write("a.fsm", text), "-o", "-").stdout
                        for text in (re.sub(r"#(\d)!?", r"_\1_", MARKED), plain(MARKED)))
        self.assertEqual(re.sub(r"_\d_|\s", "", apart), re.sub(r"\s", "", alike))
        for marked in (MARKED, MARKED.replace("  init ", "  var ) = ?\n  init ")):
            text = plain(marked)
            self.client.type(self.path, text)
            for use in re.finditer(r"\w+#\d", marked):
                with self.subTest(use=use[0], line=marked[:use.start()].count("\n") + 1):
                    found = self.client.ask("definition", self.path, len(plain(marked[:use.start()])) + 1)
                    declared = re.search(rf"\b{use[0]}!", marked)
                    assert declared
                    self.assertEqual([each["range"]["start"] for each in found],
                                     [position(text, len(plain(marked[:declared.start()])))])

    def test_completion_knows_data_channels_and_clocks(self) -> None:
        def labels(line: str, before: str = "  init ") -> set[str]:
            items = self.at("completion", re.sub(r"#\d!?", "", MARKED).replace(before, f"{line}\n{before}"))
            return {item["label"] for item in items if item["kind"] != 14} or {item["label"] for item in items}
        self.assertEqual(labels("  * + ‸"), {"GO", "ask", "tell"})
        self.assertEqual(labels("  * + ask[i].‸"), {"ASK", "STOP"})
        self.assertEqual(labels("  * + GO { send ‸ }"), {"ask", "tell"})
        self.assertEqual(labels("  * + GO { send tell.‸ }"), {"TELL", "STOP"})
        self.assertEqual(labels("  * + GO [note.‸]"), {"n", "last"})
        self.assertEqual(labels("  * + GO [votes[i].‸]"), {"n", "by"})
        self.assertEqual(labels("  * + tell [‸]") & {"v", "by", "k"}, {"v"})
        self.assertEqual(labels("record R { a: ‸ }", "var seen"), {"Node", "Seq", "Vote", "Note", "Spare", "R", "K"})
        self.assertEqual(labels("  invariant a, ‸", "  urgent"), {"a", "b", "c"})
        self.assertEqual(labels("  a + after ‸", "  urgent"), {"K"})
        self.assertLessEqual({"x", "y", "K"}, labels("  invariant a: ‸", "  urgent"))
        self.assertEqual(labels("channel c: ‸", "var seen"), {"fifo", "bag", "set", "sync"})

    def test_names_lead_into_a_foreign_import(self) -> None:
        door = self.write("door.js", "createMachine({ initial: 'shut', states: {\n shut: { on: { OPEN: 'ajar' } },\n"
                                     " ajar: {} } })")
        spec = 'import "door.js" as Door\ncheck Q { always not Door.‸ajar }\n'
        [found] = self.at("definition", spec)
        self.assertEqual((found["uri"], self.lines([found])), (door.as_uri(), [3]))
        self.assertEqual({item["label"] for item in self.at("completion", spec.replace("ajar", ""))},
                         {"shut", "ajar"})
        self.client.type(self.path, spec.replace("‸", ""))
        place = self.client.place(self.path, spec.index("ajar"))
        reply = self.client.reply("textDocument/rename", newName="x", **place)
        self.assertIn("rename it there", reply["error"]["message"])

    def test_hover_outline_and_colours(self) -> None:
        hover = self.at("hover", DOOR.replace("< MOST", "< MO‸ST"))["contents"]["value"]
        self.assertEqual(hover, "constant MOST\n\nconst MOST = 2\n\nHow often it may be kicked.")
        outline = {each["name"]: [child["name"] for child in each["children"]]
                   for each in self.client.ask("documentSymbol", self.path)}
        self.assertEqual(outline, {"MOST": [], "Colour": ["red", "green"], "PUSH": [], "KICK": [], "Gentle": [],
                                   "Lit": [], "Door": ["shut", "🚪 ajar", "gone", "kicks"], "Lamp": ["shut", "on"]})
        types = self.client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"]
        data, line, column, colours = self.client.ask("semanticTokens/full", self.path)["data"], 0, 0, {}
        for down, along, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, along + (0 if down else column)
            span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
            colours[text_in(DOOR, span)] = types[kind]
        self.assertEqual([colours[each] for each in ('"🚪 ajar"', "kicks", "PUSH", "force", "initial", "Door", "2")],
                         ["enumMember", "variable", "event", "parameter", "keyword", "class", "number"])

    def test_completion_fits_the_place(self) -> None:
        def names(line: str, after: str = "  initial shut\n") -> set[str]:
            items = self.at("completion", DOOR.replace(after, after + line + "\n"))
            return {item["label"] for item in items if item["kind"] != 14}
        self.assertEqual(names("  shut + ‸"), {"PUSH", "KICK"})
        self.assertEqual(names("  shut + PUSH -> g‸"), {"shut", '"🚪 ajar"', "gone"})
        self.assertEqual(names("  ‸"), {"shut", '"🚪 ajar"', "gone"})
        self.assertEqual(names("check X { always Lamp.‸ }", after="< MOST }\n"), {"shut", "on"})
        self.assertEqual(names("  shut + PUSH [‸]") & {"force", "kicks", "MOST", "PUSH"}, {"force", "kicks", "MOST"})
        self.assertEqual(names("  // shut + ‸"), set())

    def test_rename_reaches_the_files_that_import_and_refuses_a_clash(self) -> None:
        user = self.write("deep/user.fsm", f'import "../{self.path.name}"\nreach Hit {{ Door.kicks == 1 }}\n')
        changes = self.at("rename", DOOR.replace("var kicks", "var ‸kicks"), newName="hard knocks")["changes"]
        self.assertEqual(edited(DOOR, changes[self.path.as_uri()]), DOOR.replace("kicks", '"hard knocks"'))
        self.assertIn('Door."hard knocks" == 1', edited(user.read_text(), changes[user.as_uri()]))
        for clash in ("force", "MOST"):
            reply = self.client.reply("textDocument/rename", newName=clash,
                                      **self.client.place(self.path, DOOR.index("kicks")))
            self.assertIn("error", reply)

    def test_renaming_any_name_of_the_examples_keeps_their_meaning(self) -> None:
        rng = random.Random(1)
        for spec in sorted(SPECS.glob("*.fsm")):
            text = spec.read_text(encoding="utf-8")
            if "import " in text or 'file "' in text or "regex" in text:
                continue
            self.client.type(self.path, text)
            meaning = self.call("convert", spec, "-o", "-").stdout.replace(";", "").split()
            words = [word for word in re.finditer(r"\b[A-Za-z_]\w*", text)
                     if self.client.ask("definition", self.path, word.start() + 1)]
            for number, word in enumerate(rng.sample(words, 6)):
                if re.search(rf'\.{word[0]}"', text):
                    continue  # It is part of a timeout's name, and that renaming is refused.
                changes = self.client.ask("rename", self.path, word.start() + 1, newName=f"fresh{number}")["changes"]
                with self.subTest(spec=spec.name, name=word[0]):
                    renamed = self.write("renamed.fsm", edited(text, changes[self.path.as_uri()]))
                    converted = self.call("convert", renamed, "-o", "-").stdout.replace(";", "")
                    self.assertEqual(converted.replace(f"fresh{number}", word[0]).split(), meaning)

    def test_an_unsaved_import_counts(self) -> None:
        user = self.folder / "user.fsm"
        self.client.type(self.path, DOOR)
        self.client.type(user, f'import "{self.path.name}"\nreach Open {{ on }}\n')
        [found] = self.client.ask("definition", user, self.client.texts[user].index(" on") + 1)
        self.assertEqual(found["uri"], self.path.as_uri())
        self.client.type(self.path, re.sub(r"\bon\b", "lit", DOOR))
        self.assertIn("unknown name 'on'", self.client.diagnostics(user, 1)[0]["message"])

    def test_verdicts_stand_at_their_lines_and_open_their_traces(self) -> None:
        self.client.type(self.path, DOOR)
        [failure] = self.client.diagnostics(self.path, 1)
        self.assertEqual((text_in(DOOR, failure["range"]), len(failure["relatedInformation"])), ("Gentle", 3))
        self.assertIn("'Door.kicks < MOST' is false", failure["message"])
        while len(lenses := self.client.ask("codeLens", self.path)) < 3:
            self.client.wait_for(lambda message: bool(message.get("method") == "workspace/codeLens/refresh"))
        self.assertEqual([(self.lines([lens])[0], lens["command"]["title"].split()[0]) for lens in lenses],
                         [(12, "✗"), (12, "step"), (13, "✓")])
        for lens, shown in zip(lenses, ("(last state)", "<!DOCTYPE html>")):
            command = {key: lens["command"][key] for key in ("command", "arguments")}
            uri = self.client.call("workspace/executeCommand", **command)["uri"]
            self.assertIn(shown, Path(unquote(uri.removeprefix("file://"))).read_text(encoding="utf-8"))

    def test_a_keystroke_ends_a_check_that_would_not_end(self) -> None:
        endless = ("machine M { states s; initial s; events GO; var n: int = 27\n"
                   "  s + GO { n := if n % 2 == 0 then n div 2 else 5 * n + 1 } }\n"
                   "check First { always false }\ncheck Falls { eventually n == 1 }\n")
        self.client.type(self.path, endless)
        self.client.diagnostics(self.path, 1)
        self.client.type(self.path, DOOR)
        self.assertIn("Gentle", self.client.diagnostics(self.path, 1)[0]["message"])

    def test_lint_shows_in_a_foreign_file(self) -> None:
        path = self.folder / "machine.ts"
        self.client.type(path, "createMachine({ initial: 'a', states: {\n a: { type: 'final' },\n"
                               " lost: { type: 'final' } } })")
        [finding] = self.client.diagnostics(path, 1)
        self.assertEqual((self.lines([finding]), finding["code"]), ([3], "unreachable-state"))

    def test_no_text_and_no_message_stops_the_server(self) -> None:
        self.client.send_bytes(b"{")
        self.assertEqual(self.client.reply("no/such")["error"]["code"], -32601)
        self.assertEqual(self.client.reply("textDocument/hover")["error"]["code"], -32602)
        rng = random.Random(2)
        pieces = re.findall(r"\w+|\W", DOOR)
        for _ in range(150):
            damaged = [piece for piece in pieces[:rng.randrange(len(pieces))] if rng.random() > 0.1]
            text = "".join(rng.choice(pieces) if rng.random() < 0.1 else piece for piece in damaged)
            self.client.type(self.path, text)
            for topic in ("completion", "hover", "documentSymbol", "semanticTokens/full", "formatting"):
                self.client.ask(topic, self.path, rng.randint(0, len(text)))


if __name__ == "__main__":
    unittest.main()
