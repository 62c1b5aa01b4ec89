"""Runs clang-tidy on every unit of a build, in parallel, and skips those that passed before as they are now."""
from __future__ import annotations

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE_FOLDERS = [ROOT / "src", ROOT / "include", ROOT / "tests"]


@functools.cache
def includes(file: Path) -> list[Path]:
    names = re.findall(r'^#\s*include\s*"([^"]+)"', file.read_text(encoding="utf-8"), re.MULTILINE)
    return [folder / name for name in names for folder in [file.parent, *INCLUDE_FOLDERS] if (folder / name).is_file()]


def fingerprint(source: Path, settings: str) -> str:
    """A hash of the settings, the source and every header of the project that it reaches."""
    reached, pending = {source}, [source]
    while pending:
        fresh = set(includes(pending.pop())) - reached
        reached |= fresh
        pending += fresh
    digest = hashlib.sha256(settings.encode())
    for file in sorted(reached):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def flags_of(command: str) -> list[str]:
    """Without the precompiled header, which is the compiler's own and would hide a missing include."""
    return [word for word in shlex.split(command.replace("-isystem ", "-isystem"))
            if word.startswith(("-I", "-isystem", "-D", "-std="))]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    passed = build / "tidy-passed"
    passed.mkdir(exist_ok=True)
    version = subprocess.run(["clang-tidy", "--version"], capture_output=True, text=True, check=True).stdout
    settings = version + (ROOT / ".clang-tidy").read_text()
    stamps, flags = {}, {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.name.startswith("unity_") or any(source.is_relative_to(folder) for folder in INCLUDE_FOLDERS):
            flags[source] = flags_of(entry["command"])
            stamps[source] = passed / fingerprint(source, settings + entry["command"])

    def is_clean(source: Path) -> bool:
        done = subprocess.run(["clang-tidy", f"--config-file={ROOT}/.clang-tidy", "--quiet", source, "--",
                               *flags[source]], capture_output=True, text=True)
        if done.returncode == 0:
            stamps[source].touch()
        else:
            print(done.stdout + done.stderr, end="", flush=True)
        return done.returncode == 0

    due = [source for source, stamp in stamps.items() if not stamp.exists()]
    print(f"clang-tidy: {len(due)} of {len(stamps)} files to check", flush=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(is_clean, due))) else 1


if __name__ == "__main__":
    sys.exit(main())
