"""Finds private functions that two sources of one folder both define.

A folder is compiled as one unit, where such functions become overloads, and a call may silently pick the other file's.
"""
from __future__ import annotations

import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RAW_STRING = re.compile(r'R"(\w*)\(.*?\)\1"', re.DOTALL)
PRIVATE_PART = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.DOTALL | re.MULTILINE)
FUNCTION = re.compile(r"^[A-Za-z\[][^(=;\n]*[ &*](\w+)\(", re.MULTILINE)


def main() -> int:
    owners = defaultdict(set)
    for source in (ROOT / "src").rglob("*.cpp"):
        for part in PRIVATE_PART.findall(RAW_STRING.sub("", source.read_text(encoding="utf-8"))):
            for name in FUNCTION.findall(part):
                owners[source.parent.relative_to(ROOT), name].add(source.name)
    clashes = sorted((folder, name, sorted(files)) for (folder, name), files in owners.items() if len(files) > 1)
    for folder, name, files in clashes:
        print(f"{folder}: {' and '.join(files)} each define {name}; share it, or name them apart")
    return int(bool(clashes))


if __name__ == "__main__":
    sys.exit(main())
