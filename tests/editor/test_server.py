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
            words = [word for word in re.finditer(r"\b[A-Za-z_]\w*", text)
                     if self.client.ask("definition", self.path, word.start() + 1)]
            for number, word in enumerate(rng.sample(words, 6)):
                if re.search(rf'\.{word[0]}"', text):
                    continue  # It is part of a timeout's name, and that renaming is refused.
                changes = self.client.ask("rename", self.path, word.start() + 1, newName=f"fresh{number}")["changes"]
                with self.subTest(spec=spec.name, name=word[0]):
                    renamed = self.write("renamed.fsm", edited(text, changes[self.path.as_uri()]))
                    self.call("convert", renamed, "-o", "-")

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
        while len(lenses := self.client.ask("codeLens", self.path)) < 3:
            self.client.wait_for(lambda message: message.get("method") == "workspace/codeLens/refresh")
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
