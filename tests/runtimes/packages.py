"""Where the build installs the packages of package.json."""
from pathlib import Path

from program import PROGRAM

NODE_MODULES = Path(PROGRAM).parent / "tests" / "runtimes" / "node_modules"
