"""Compiles generated code with every warning an error, and runs it under sanitizers. CC and CXX pick the compilers."""
from __future__ import annotations

import os
import subprocess
from pathlib import Path

from program import ProgramTest

FLAGS = ["-Wall", "-Wextra", "-Werror", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
C = [os.environ.get("CC", "cc"), "-std=c99", "-pedantic"]
CPP = [os.environ.get("CXX", "c++"), "-std=c++17"]


class CodeTest(ProgramTest):
    def read(self, name: str) -> str:
        return (self.folder / name).read_bytes().decode()

    def edit(self, name: str, old: str, new: str) -> None:
        """Replaces the first `old`."""
        text = self.read(name)
        self.assertIn(old, text)
        (self.folder / name).write_bytes(text.replace(old, new, 1).encode())

    def compile(self, *words: str | Path) -> None:
        compiler = CPP if any(str(word).endswith("pp") for word in words) else C
        done = subprocess.run([*compiler, *FLAGS, "-I.", *words, "-o", "program"], cwd=self.folder,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr[:4000])

    def run_program(self, switch: str = "NOTHING", exits: int = 0) -> str:
        """Gives what it prints, errors last. `switch` is a variable to set in its environment."""
        done = subprocess.run([self.folder / "program"], capture_output=True, text=True, timeout=60,
                              env={**os.environ, "ASAN_OPTIONS": "detect_leaks=0", switch: "1"})
        self.assertEqual(done.returncode, exits, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def follow(self, specs: list[Path], cpp: bool) -> None:
        """Runs each spec's suite and walks. All go into one program, since starting a compiler costs the most."""
        kind = "cpp" if cpp else "c"
        for number, spec in enumerate(specs):
            self.call("gen", spec, "-f", "-o", f"m{number}", "--walks", "4", *(["--cpp"] if cpp else []))
            self.edit(f"m{number}_test.{kind}", "int main(", f"int main{number}(")
        numbers = range(len(specs))
        self.write(f"main.{kind}", "".join(f"int main{n}(void);\n" for n in numbers) +
                   f"int main(void) {{ return {' + '.join(f'main{n}()' for n in numbers)}; }}\n")
        self.compile(f"main.{kind}", *(f"m{n}{part}.{kind}" for n in numbers for part in ("", "_test")))
        self.assertEqual(self.run_program().count("Passed."), len(specs))
