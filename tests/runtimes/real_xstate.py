"""Runs machines on the real XState."""
from __future__ import annotations

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from packages import NODE_MODULES


def run_script(name: str, *arguments: Path, given: Any = None) -> Any:
    return json.loads(subprocess.run(["node", Path(__file__).with_name(name), *arguments], input=json.dumps(given),
                                     stdout=subprocess.PIPE, encoding="utf-8", check=True,
                                     env={**os.environ, "NODE_PATH": str(NODE_MODULES)}).stdout)


def run_xstate(cases: list[dict[str, Any]]) -> Any:
    """Each case has a version, a source and events. run_xstate.js says what comes back."""
    return run_script("run_xstate.js", given=cases)
