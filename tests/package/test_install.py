"""What `cmake --install` and the Debian package give works where it lands, with no use of the checkout."""
from __future__ import annotations

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest

BUILD = Path(PROGRAM).parent
USES_SYSTEM_LIBRARIES = "GVC_LIBRARY:FILEPATH=/usr/lib" in (BUILD / "CMakeCache.txt").read_text(encoding="utf-8")
ALL_PASS = r"100% tests passed.* out of 2"


class Installed(ProgramTest):
    def shell(self, *words: str | Path, exits: int = 0) -> str:
        done = subprocess.run(words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode, exits, done.stdout)
        return done.stdout

    def check_prefix(self, prefix: Path) -> None:
        program, documents = prefix / "bin/fsmcheck", prefix / "share/doc/fsmcheck"
        for name in ("man/man1/fsmcheck.1", "bash-completion/completions/fsmcheck.bash", "zsh/site-functions/_fsmcheck",
                     "fish/vendor_completions.d/fsmcheck.fish"):
            self.assertIn("timeout", (prefix / "share" / name).read_text(encoding="utf-8"), name)
        for file in prefix.rglob("*.cmake"):
            for folder in (ROOT, BUILD):
                self.assertNotIn(f"{folder}/", file.read_text(encoding="utf-8"), file)

        output = self.shell(program, "check", documents / "specs/triage.fsm", "--html", "report.html")
        self.assertIn("3 queries: 3 passed", output)
        self.assertIn("classified_complex", (self.folder / "report.html").read_text(encoding="utf-8"))
        self.shell(program, "check", documents / "examples/jade")
        self.shell(program, "draw", documents / "specs/player.fsm", "-o", "player.png")

    def test_another_project_uses_a_prefix_that_has_moved(self) -> None:
        self.shell("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = (self.folder / "first").rename(self.folder / "second place")
        self.check_prefix(prefix)

        shutil.copytree(prefix / "share/doc/fsmcheck/examples/library", self.folder / "project")
        self.shell("cmake", "-S", "project", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.shell("cmake", "--build", "build")
        self.assertEqual(self.shell("build/ask", "project/turnstile.fsm", "open"), "COIN\nCOIN\n")
        self.assertEqual(self.shell("build/ask", "project/turnstile.fsm", "open and credit == 0", exits=1),
                         "out of reach\n")
        self.assertRegex(self.shell("ctest", "--test-dir", "build"), ALL_PASS)
        spec = self.folder / "project/turnstile.fsm"
        spec.write_text(spec.read_text(encoding="utf-8").replace("credit + 1 < FARE", "false")
                        .replace("{ credit := FARE }", ""), encoding="utf-8")
        self.assertIn("2 tests failed out of 2", self.shell("ctest", "--test-dir", "build", exits=8))

        self.write("plain/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.22)
            project(plain NONE)
            find_package(fsmcheck REQUIRED COMPONENTS program)
            enable_testing()
            fsmcheck_add_tests(flipflop.fsm QUERIES AlwaysOn "always (RESET implies next OFF)")
            """)
        shutil.copy(prefix / "share/doc/fsmcheck/specs/flipflop.fsm", self.folder / "plain")
        self.shell("cmake", "-S", "plain", "-B", "plain/build", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assertRegex(self.shell("ctest", "--test-dir", "plain/build"), ALL_PASS)

        headers = sorted(header.name for header in (ROOT / "include/fsmcheck").iterdir())
        self.write("all.cpp", "".join(f"#include <fsmcheck/{name}>\n" for name in headers))
        self.shell("c++", "-std=c++20", "-fsyntax-only", "-I", prefix / "include", "all.cpp")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps") and USES_SYSTEM_LIBRARIES, "the libraries are not Debian's")
    def test_the_debian_package_names_what_it_needs(self) -> None:
        self.shell("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", "out")
        [package] = (self.folder / "out").glob("fsmcheck_*.deb")
        depends = re.findall(r"(?:^|, )([\w.+-]+)", self.shell("dpkg-deb", "--field", package, "Depends"))
        owned = self.shell("dpkg-query", "--listfiles", *depends)
        for library in ("libz3.so", "libcgraph.so", "libgvc.so", "libgvplugin_dot_layout.so", "libgvplugin_pango.so"):
            self.assertIn(library, owned)
        self.shell("dpkg-deb", "--extract", package, "root")
        self.check_prefix(self.folder / "root/usr")
        self.assertTrue(list((self.folder / "root/usr/lib").rglob("libfsmcheck.a")))


if __name__ == "__main__":
    unittest.main()
