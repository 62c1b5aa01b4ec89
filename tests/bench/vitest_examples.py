"""Writes `cover --vitest` for every XState machine under a folder, runs the tests, and counts the machines that pass.

    vitest_examples.py build/fsmcheck FOLDER

FOLDER is a scratch copy, such as that of XState's examples/, in which vitest, xstate and the machines' other imports
are installed. A machine passes if it loads and all its tests pass. It is whole if no test ends early either.
"""
from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

SUFFIX = ".fsmcheck.test.ts"


def sources(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in ("node_modules", ".git"))
        for path in (Path(parent, name) for name in sorted(files)):
            if path.suffix in (".ts", ".tsx", ".js", ".jsx", ".mjs") and not path.name.endswith(SUFFIX):
                if re.search(r"\bcreateMachine\s*[(<]", path.read_text(encoding="utf-8", errors="replace")):
                    yield path


def main() -> None:
    program, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()

    def call(*words: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run([program, *words, "--timeout", "20"], capture_output=True, text=True)

    problems: dict[Path, str] = {}
    cut = set()
    for source in sources(folder):
        several = re.search(r"holds (\d+) machines", call("draw", source, "-o", "-").stderr)
        for number in range(1, int(several[1]) + 1 if several else 2):
            tests = source.with_name(f"{source.stem}.{number}{SUFFIX}")
            tests.unlink(missing_ok=True)
            done = call("cover", source, *(["--machine", str(number)] if several else []), "--vitest", tests)
            problems[tests] = "it was not run" if tests.exists() else done.stderr
            if "ends before step" in done.stderr:
                cut.add(tests)

    report = folder / "vitest-report.json"
    subprocess.run([folder / "node_modules/.bin/vitest", "run", SUFFIX, "--silent", "--maxWorkers=1", "--reporter=json",
                    f"--outputFile={report}"], cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    results = json.loads(report.read_text(encoding="utf-8"))
    for file in results["testResults"]:
        failures = [message for test in file["assertionResults"] for message in test["failureMessages"]]
        problems[Path(file["name"])] = "" if file["status"] == "passed" else file["message"] or failures[0]
    for tests, problem in problems.items():
        if problem or tests in cut:
            print(f"{tests.relative_to(folder)}: {problem[:400] or 'a test ends early'}")
    passing = {tests for tests, problem in problems.items() if not problem}
    print(f"{len(passing)} of {len(problems)} machines pass, {len(passing - cut)} of them whole; "
          f"{results['numPassedTests']} of {results['numTotalTests']} tests pass")


if __name__ == "__main__":
    main()
