"""The man page and the completion scripts, tried in the programs that read them."""
import re
import subprocess
import unittest

from program import ProgramTest

# zsh completes only on a terminal, so this gives it one, types a line and a tab, and prints what comes back.
ZSH = r"""
zmodload zsh/zpty
zpty shell zsh -f
zpty -w shell "fpath=($PWD \$fpath); autoload compinit; compinit -u -D; bindkey -e; print REA''DY"
zpty -r shell seen '*READY*'
zpty -w shell "$1"$'\t\C-a'"print -r -- DO''NE "$'\C-e'" EN''D"
zpty -r shell seen '*END*'
print -r -- ${${seen##*DONE }% END*}
"""

CASES = {"fsmcheck dr": "draw", "fsmcheck check --ht": "--html", "fsmcheck run --engine ex": "explicit",
         "fsmcheck info do": "door.fsm", "fsmcheck draw x -o do": "door.fsm", "fsmcheck completion z": "zsh"}


class Manuals(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("door.fsm", "")

    def shell(self, *words: str) -> str:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, encoding="utf-8", timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_the_man_page_has_every_option_of_every_command(self) -> None:
        self.write("fsmcheck.1", self.call("manual").stdout)
        page = self.shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", "fsmcheck.1")
        commands = re.findall(r"^  ([a-z]+)", self.call("--help").stdout, re.MULTILINE)
        self.assertIn("draw", commands)
        for command in commands:
            self.assertRegex(page, rf"\n   {command}\b")
            for option in re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.call(command, "--help").stdout, re.MULTILINE):
                self.assertIn(option, page)

    def test_bash(self) -> None:
        self.write("script", self.call("completion", "bash").stdout)
        ask = 'source ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _fsmcheck; echo "${COMPREPLY[*]}"'
        for line, word in CASES.items():
            # Offered nothing, bash completes a file's name itself.
            self.assertEqual(self.shell("bash", "-c", ask, "bash", *line.split()).strip(), word.replace("door.fsm", ""))

    def test_fish(self) -> None:
        self.write("script", self.call("completion", "fish").stdout)
        for line, word in CASES.items():
            offered = self.shell("fish", "--no-config", "-c", f"source script; complete -C '{line}'")
            self.assertEqual([each.split("\t")[0] for each in offered.splitlines()][:1], [word])

    def test_zsh(self) -> None:
        self.write("_fsmcheck", self.call("completion", "zsh").stdout)
        for line, word in CASES.items():
            self.assertEqual(self.shell("zsh", "-f", "-c", ZSH, "zsh", line).split(), [*line.split()[:-1], word])


if __name__ == "__main__":
    unittest.main()
