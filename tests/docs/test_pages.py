"""The README and docs/ show what the program really prints. docs/testing.md gives the rules."""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (?P<file>\S+) -->\n)?```(?P<kind>\w*)\n(?P<text>.*?)^```$", re.M | re.S)
VARYING = re.compile(r"(?<=every length) \(.*\)|\b\d[\d.]* m?s\b")


def steady(output: str) -> list[str]:
    """The lines without what may differ from run to run: which method won the race to a proof, and times."""
    return [VARYING.sub("", line).rstrip() for line in output.strip("\n").splitlines()]


def texts_of(svg: Path) -> list[str]:
    return sorted(re.findall(r">([^<>]*)</text>", svg.read_text(encoding="utf-8")))


class Pages(ProgramTest):
    def edit(self, file: Path, diff: str) -> None:
        lines = diff.splitlines(keepends=True)
        old, new = ("".join(line[1:] or line for line in lines if line[0] != other) for other in "+-")
        text = file.read_text(encoding="utf-8")
        self.assertEqual(text.count(old), 1, old)
        file.write_text(text.replace(old, new), encoding="utf-8")

    def follow(self, page: Path, folder: Path) -> int:
        """Does what the page shows, and gives the number of its commands."""
        for name in ("specs", "examples"):
            shutil.copytree(ROOT / name, folder / name)
        environment = {**os.environ, "PATH": f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}"}
        commands = status = 0
        for block in BLOCK.finditer(page.read_text(encoding="utf-8")):
            if block["file"] and block["kind"] == "diff":
                self.edit(folder / block["file"], block["text"])
            elif block["file"] and (ROOT / block["file"]).exists():
                self.assertIn(block["text"], (ROOT / block["file"]).read_text(encoding="utf-8"))
            elif block["file"]:
                (folder / block["file"]).write_text(block["text"], encoding="utf-8")
            for call in re.split(r"^\$ ", block["text"], flags=re.M)[1:] if block["kind"] == "console" else []:
                command, shown = call.split("\n", 1)
                done = subprocess.run(["bash", "-c", f"(exit {status}); {command}"], cwd=folder, env=environment,
                                      input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
                commands, status = commands + 1, done.returncode
                with self.subTest(page=page.name, command=command):
                    self.assertEqual(steady(done.stdout), steady(shown), f"\nIt printed:\n{done.stdout}")
        return commands

    def test_commands_print_and_draw_what_is_shown(self) -> None:
        self.assertGreater(sum(self.follow(page, self.folder / page.stem) for page in PAGES), 0)
        for picture in (ROOT / "docs/images").glob("*.svg"):
            [drawn] = self.folder.glob(f"*/{picture.name}")
            self.assertEqual(texts_of(drawn), texts_of(picture), picture)

    def test_links_lead_somewhere(self) -> None:
        for page in PAGES:
            prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
            for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]+)', prose):
                with self.subTest(page=page.name, target=target):
                    self.assertTrue((page.parent / target).exists())

    def test_the_readme_lists_every_page(self) -> None:
        readme = PAGES[0].read_text(encoding="utf-8")
        self.assertEqual([page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme], [])


if __name__ == "__main__":
    unittest.main()
