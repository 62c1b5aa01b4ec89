"""What `--vitest` writes passes on the real XState, and fails once the machine is changed.

FIRST_SEED and SEEDS widen the search over random charts.
"""
from __future__ import annotations

import json
import os
import subprocess
import unittest
from pathlib import Path

from packages import NODE_MODULES
from program import ProgramTest
from random_chart import Chart

FIRST_SEED = int(os.environ.get("FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SEEDS", 4)))

CHECKOUT = """
    import { assign, fromPromise, setup } from 'xstate';
    export const checkout = setup({
      types: {} as { events: { type: 'ADD'; count: number } | { type: 'PAY'; card: string } },
      actors: { charge: fromPromise(async () => fetch('pay')) },
      guards: { isValid: ({ event }) => /^\\d{16}$/.test(event.card) },
      actions: { track: () => analytics.track('paid') },
    }).createMachine({
      id: 'checkout',
      context: { items: 0 },
      initial: 'cart',
      states: {
        cart: { on: {
          ADD: { guard: ({ event }) => event.count === 2, actions: assign({ items: ({ event }) => event.count }) },
          PAY: [{ guard: ({ context }) => context.items === 0 }, { guard: 'isValid', target: 'paying' }],
        } },
        paying: { invoke: { src: 'charge', onDone: "it's paid", onError: 'cart' }, after: { 60000: 'cart' } },
        "it's paid": { type: 'final', entry: 'track' },
      },
    });
    """
CONFIG = "{ initial: 'off', states: { off: { on: { FLIP: 'on' } }, on: { after: { 10: 'off' } } } }"
IMPORT = "import { createMachine, interpret } from 'xstate';\n"
HOLDS = {
    "default.js": f"{IMPORT}export default createMachine({CONFIG});",
    "renamed.js": f"{IMPORT}const lamp = createMachine({CONFIG});\nexport {{ lamp as other }};",
    "factory.js": f"{IMPORT}export function make(options) {{ return createMachine({CONFIG}); }}",
    "hidden.js": f"{IMPORT}export const actor = interpret(createMachine({CONFIG}));",
    "config.json": json.dumps({"initial": "off", "states": {"off": {"on": {"FLIP": "on"}}, "on": {}}}),
}


class Vitest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "node_modules").symlink_to(NODE_MODULES)
        (self.folder / "v4/node_modules").mkdir(parents=True)
        (self.folder / "v4/node_modules/xstate").symlink_to(NODE_MODULES / "xstate4")
        self.write("v4/package.json", '{"dependencies": {"xstate": "4.38.3"}}')

    def failures(self, files: int) -> dict[str, str]:
        """Runs every test, and gives the first message of each file that fails."""
        subprocess.run([NODE_MODULES / ".bin/vitest", "run", "--no-cache", "--pool=threads", "--maxWorkers=1",
                        "--reporter=json", "--outputFile=report.json"], cwd=self.folder, capture_output=True)
        results = json.loads((self.folder / "report.json").read_text(encoding="utf-8"))["testResults"]
        self.assertEqual(len(results), files)
        return {Path(file["name"]).name: file["message"] or
                next(message for test in file["assertionResults"] for message in test["failureMessages"])
                for file in results if file["status"] != "passed"}

    def test_a_suite_and_a_counterexample_follow_the_machine_until_it_changes(self) -> None:
        changes = {"same": ("", ""), "target": ("onError: 'cart'", "onError: 'paying'"),
                   "guard": ("count === 2", "count === 3"), "data": ("=> event.count })", "=> event.count + 1 })")}
        for name, (old, new) in changes.items():
            self.write(f"{name}.ts", CHECKOUT)
            done = self.call("cover", f"{name}.ts", "--vitest", f"{name}.test.ts")
            self.assertNotIn("ends before", done.stderr)
            self.write(f"{name}.ts", CHECKOUT.replace(old, new))
        self.write("rules.fsm", 'import "same.ts" as Shop\ncheck NeverPays { always not paying }')
        (self.folder / "tests").mkdir()
        self.call("check", "rules.fsm", "--vitest", "tests/check.test.ts", exits=1)
        self.call("reach", "terminal", "same.ts", "--vitest", "reach.test.ts")
        self.assertIn("states: ['paying']", (self.folder / "tests/check.test.ts").read_text(encoding="utf-8"))

        failures = self.failures(6)
        self.assertEqual(sorted(failures), ["data.test.ts", "guard.test.ts", "target.test.ts"], failures)
        self.assertIn("context.items", failures["data.test.ts"])

    def test_each_way_to_get_hold_of_a_machine(self) -> None:
        for folder in (".", "v4"):
            for name, text in HOLDS.items():
                self.call("cover", self.write(f"{folder}/{name}", text), "--vitest", f"{folder}/{name}.test.js")
        self.assertEqual(self.failures(2 * len(HOLDS)), {})

    def test_random_charts(self) -> None:
        for version, folder in ((5, "."), (4, "v4")):
            for seed in SEEDS:
                chart = self.write(f"{folder}/chart{version}-{seed}.cjs", Chart(seed, version).source)
                self.attempt("cover", chart, "--vitest", chart.with_suffix(".test.js"), "--timeout", "2")
        written = len([*self.folder.glob("*.test.js"), *self.folder.glob("v4/*.test.js")])
        self.assertGreaterEqual(written, len(SEEDS) * 0.75)
        self.assertEqual(self.failures(written), {})

    def test_refusals(self) -> None:
        self.write("checkout.ts", CHECKOUT)
        own = self.write("mine.test.ts", "// Mine.")
        self.assertIn("was not written by fsmcheck", self.refusal("cover", "checkout.ts", "--vitest", own))
        self.assertEqual(own.read_text(encoding="utf-8"), "// Mine.")
        for name in "ab":
            self.write(f"{name}.fsm", 'import "checkout.ts"\ncheck NeverPays { always not paying }')
        self.assertIn("tests of one spec", self.call("check", "--vitest", "both.test.ts", exits=2).stderr)
        self.write("lamp.fsm", "machine Lamp { states on; initial on }")
        self.assertIn("one XState machine", self.refusal("cover", "lamp.fsm", "--vitest", "lamp.test.ts"))


if __name__ == "__main__":
    unittest.main()
