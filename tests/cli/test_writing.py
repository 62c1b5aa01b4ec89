"""Output that cannot be written, and files that must not be written over."""
from __future__ import annotations

import os
import resource
import shutil
import subprocess
import unittest
from typing import IO, Any

from program import PROGRAM, SPECS, ProgramTest

PRINTERS = [
    "--help", "--version", "run --help", "manual", "completion bash", "run trace a.fsm", "assert Stops a.fsm",
    "reach stop a.fsm --json", "check a.fsm", "info a.fsm", "sim a.fsm --events setup", "equiv a.fsm agent.dot",
    "cover a.fsm", "cover a.fsm --json", "replay a.fsm a.log", "paths a.fsm --steps 2", "lint a.fsm",
    "draw a.fsm -o -", "convert a.fsm -o -", "gen a.fsm -f",
]
# Each call writes that file under the folder `out`.
WRITERS = {
    "assert SetUpBeforeRunning a.fsm --engine smt --certificate out/f.smt2": "f.smt2",
    "check a.fsm --junit out/f.xml": "f.xml",
    "check a.fsm --sarif out/f.sarif": "f.sarif",
    "check a.fsm --html out/f.html": "f.html",
    "lint a.fsm --junit out/f.xml": "f.xml",
    "lint a.fsm --sarif out/f.sarif": "f.sarif",
    "cover a.fsm -o out/f.json": "f.json",
    "cover a.fsm --itf out": "test-1.itf.json",
    "draw a.fsm -o out/f.svg": "f.svg",
    "draw a.fsm -o out/f.mmd": "f.mmd",
    "convert a.fsm -o out/f.fsm": "f.fsm",
    "convert a.fsm --query Stops --steps 2 -o out/f.smt2": "f.smt2",
    "gen a.fsm -f -o out/f": "f.h",
    "gen agent.dot -f -s -o out/f": "f.c",
}
PRECIOUS = "// precious\n"
needs_full_device = unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")


class WithAgent(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(SPECS / "agent.dot", self.folder)
        shutil.copy(SPECS / "agent.fsm", self.folder / "a.fsm")
        self.write("a.log", "setup\n")

    def start(self, call: str, stdout: int | IO[str] = subprocess.PIPE, **how: Any) -> tuple[int, str]:
        done = subprocess.run([PROGRAM, *call.split()], cwd=self.folder, stdin=subprocess.DEVNULL, stdout=stdout,
                              stderr=subprocess.PIPE, text=True, **how)
        return done.returncode, done.stderr


class Failures(WithAgent):
    def expect_of_printers(self, stdout: int, cause: str) -> None:
        self.addCleanup(os.close, stdout)
        for call in PRINTERS:
            self.assertEqual(self.start(call, stdout), (2, f"error: cannot write to standard output: {cause}\n"), call)

    def test_a_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.expect_of_printers(writer, "Broken pipe")

    def test_a_closed_pipe_leaves_no_old_report(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in ("check", "lint"):
            report = self.write("old.xml", "old")
            self.assertEqual(self.start(f"{command} a.fsm --junit old.xml", writer),
                             (2, "error: cannot write to standard output: Broken pipe\n"))
            self.assertIn("<testsuites", report.read_text())

    def test_two_reports_may_not_share_a_file(self) -> None:
        self.assertIn("would both write", self.refusal("check", "a.fsm", "--junit", "z.xml", "--sarif", "./z.xml"))
        self.assertFalse((self.folder / "z.xml").exists())
        self.call("check", "a.fsm", "--junit", "/dev/null", "--sarif", "/dev/null")

    @needs_full_device
    def test_a_full_disk_for_standard_output(self) -> None:
        self.expect_of_printers(os.open("/dev/full", os.O_WRONLY), "No space left on device")

    @needs_full_device
    def test_a_full_device_for_a_report(self) -> None:
        self.assertEqual(self.start("check a.fsm --junit /dev/full"),
                         (2, "error: cannot write /dev/full: No space left on device\n"))

    def test_an_unwritable_path(self) -> None:
        self.write("out", PRECIOUS)
        for call in WRITERS:
            code, message = self.start(call)
            self.assertRegex(f"{code} {message}", r"\A2 error: cannot write out\S*: Not a directory\n\Z", call)

    def test_a_write_that_fails_midway_leaves_the_old_file_and_no_other(self) -> None:
        for call, name in WRITERS.items():
            old = self.write(f"out/{name}", PRECIOUS)
            code, message = self.start(call, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5)))
            self.assertRegex(f"{code} {message}", rf"\A2 error: cannot write out/{name}(\.bak)?: File too large\n\Z")
            self.assertEqual((old.read_text(), list(old.parent.iterdir())), (PRECIOUS, [old]), call)
            old.unlink()


class Replacing(WithAgent):
    def test_permissions_and_links_are_kept(self) -> None:
        target = self.write("target.fsm", "")
        target.chmod(0o640)
        (self.folder / "link.fsm").symlink_to("target.fsm")
        self.call("convert", "a.fsm", "-o", "link.fsm")
        self.assertIn("machine Agent", target.read_text())
        self.assertEqual(target.stat().st_mode & 0o777, 0o640)

    def test_a_log_that_standard_output_adds_to_is_kept(self) -> None:
        log = self.write("build.log", PRECIOUS)
        with log.open("a") as stream:
            self.assertEqual(self.start("check a.fsm --junit /dev/stdout", stream), (0, ""))
        self.assertRegex(log.read_text(), "(?s)^// precious.*6 passed.*</testsuites>")

    def test_no_spec_is_written_over_by_a_slip(self) -> None:
        self.write("b.fsm", 'import "a.fsm"')
        self.write("m.json", '{"initial": "a", "states": {"a": {}}}')
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        for call, cause in [("check --junit a.fsm b.fsm", "--junit takes a report's file"),
                            ("check --certificate a.fsm", "--certificate takes a report's file"),
                            ("lint --sarif agent.dot a.fsm", "--sarif takes a report's file"),
                            ("cover m.json -o ./m.json", "--output takes a report's file"),
                            ("check a.fsm --junit --json", "--junit needs a value before --json"),
                            ("convert agent.dot -o a.fsm", "a.fsm imports the spec, and would lose its queries"),
                            ("convert b.fsm -o b.fsm", "b.fsm is the spec itself")]:
            self.assertIn(cause, self.refusal(*call.split()))
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_no_imported_file_is_written_over(self) -> None:
        files = [self.write("sizes.fsm", "const N = 2"), self.write("m.json", '{"initial": "a", "states": {"a": {}}}')]
        before = [file.read_bytes() for file in files]
        self.write("b.fsm", 'import "sizes.fsm"\nimport "m.json"\nreach A { a }')
        self.assertIn("is imported by one", self.refusal("convert", "b.fsm", "-o", "sizes.fsm"))
        for call in ["cover b.fsm -o m.json", "check b.fsm --sarif m.json", "check a.fsm --junit m.json"]:
            self.assertIn("takes a report's file", self.refusal(*call.split()))
        for _ in range(2):
            self.call("cover", "b.fsm", "-o", "suite.json")
        self.assertEqual([file.read_bytes() for file in files], before)


if __name__ == "__main__":
    unittest.main()
