"""The tarball and the npm package of `./dev package` work outside the checkout, on none of the system's libraries."""
from __future__ import annotations

import os
import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

from program import PROGRAM, ROOT, ProgramTest
from test_install import USES_SYSTEM_LIBRARIES

DOOR = """
    import { createMachine } from 'xstate';
    export const door = createMachine({
      initial: 'shut',
      states: { shut: { on: { OPEN: 'open' } }, open: { on: { CLOSE: 'shut' } } },
    });
    """


@unittest.skipUnless(shutil.which("dpkg-query") and USES_SYSTEM_LIBRARIES, "the libraries are not Debian's")
class Bundle(ProgramTest):
    tarball: str
    npm_package: str

    @classmethod
    def setUpClass(cls) -> None:
        out = tempfile.TemporaryDirectory()
        cls.addClassCleanup(out.cleanup)
        cls.tarball, cls.npm_package = subprocess.check_output(
            [ROOT / "src/package/bundle.sh", Path(PROGRAM).parent, out.name], text=True).splitlines()

    def shell(self, script: str, exits: int = 0) -> str:
        environment = {**os.environ, "XDG_CACHE_HOME": str(self.folder / "cache"), "npm_config_offline": "true"}
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=environment, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True)
        self.assertEqual(done.returncode, exits, done.stdout[-3000:])
        return done.stdout

    def test_the_tarball_loads_only_its_own_libraries_and_has_their_licences(self) -> None:
        self.shell(f"tar xf '{self.tarball}'; mv fsmcheck-* 'any place'; ln -s 'any place/bin/fsmcheck' linked")
        top = self.folder.resolve() / "any place"
        shutil.copytree(top / "share/doc/fsmcheck/specs", self.folder / "specs")
        for words in ("check specs/triage.fsm --engine smt", "draw specs/player.fsm -o player.png",
                      "draw specs/triage.fsm --trace classified_complex --sequence -o triage.svg"):
            log = self.shell(f"LD_DEBUG=files ./linked {words}")
            loaded = re.findall(r"calling init: (.*)", log[log.index(f"calling init: {top}"):])
            self.assertEqual([path for path in loaded if not path.startswith(f"{top}/lib/")], [])
        self.assertIn("classified_complex", (self.folder / "triage.svg").read_text(encoding="utf-8"))
        self.assertEqual((self.folder / "player.png").read_bytes()[1:4], b"PNG")

        licences = " ".join(path.parent.name for path in top.glob("share/doc/fsmcheck/licences/*/*"))
        for name in ("abseil", "cadical", "cli11", "fonts-dejavu", "libc6", "libgmp", "libgvc", "libz3", "nlohmann",
                     "pugixml", "tree-sitter-java"):
            self.assertIn(name, licences)

    def test_the_workflow_and_the_hook_gate_a_project_that_has_the_npm_package(self) -> None:
        self.write("package.json", '{"private": true}')
        self.write(".gitignore", "node_modules\ncache\nreports\n")
        self.write("src/door.js", DOOR)
        self.write("specs/door.fsm", 'import "../src/door.js" as Door\ncheck Shuts { always possibly shut }')
        self.shell(f"""mkdir tools; cp '{self.npm_package}' tools; npm install --save-dev --no-audit ./tools/*.tgz
                       git init -q; git config user.name A; git config user.email a@example.com
                       cp '{ROOT}/examples/ci/pre-commit' .git/hooks; git add .; git commit -qm Start
                       git commit -qm Again --allow-empty""")
        workflow = (ROOT / "examples/ci/fsmcheck.yml").read_text(encoding="utf-8")
        steps = [textwrap.dedent(each) for each in re.findall(r"\brun: (?:\|\n)?(.*\n(?: {10}.*\n)*)", workflow)]
        script = "".join(steps)
        self.assertIn("1 passed", self.shell(f"GITHUB_STEP_SUMMARY=/dev/null\n{script}"))
        self.assertEqual(len(list(self.folder.glob("reports/*.sarif"))), 2)

        self.write("src/door.js", DOOR.replace("OPEN: 'open'", "OPEN: 'shut'"))
        self.assertIn("[unreachable-state]", self.shell("git commit -am Jam", exits=1))
        self.assertIn("[unreachable-state]", self.shell(script, exits=1))


if __name__ == "__main__":
    unittest.main()
