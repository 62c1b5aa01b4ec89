"""`fsmcheck sim` gives the configurations that @scion-scxml/test-framework expects."""
from __future__ import annotations

import json
import unittest
from pathlib import Path
from typing import Any

from packages import NODE_MODULES
from program import ProgramTest

SUITE = NODE_MODULES / "@scion-scxml" / "test-framework" / "test"
CASES = {f"{path.parent.name}/{path.stem.removesuffix('.txml')}": path
         for path in sorted(SUITE.glob("*/*.scxml")) if path.with_suffix(".json").exists()}

# These expect a transition from a region to itself not to exit the <parallel>. The W3C's domain is a compound state,
# and the suite keeps that answer as "legacySemantics".
DEPART_FROM_W3C = {"more-parallel/test10", "more-parallel/test10b"}

# These wait for a timer or rest on code that is not translated, so the expected run is one among several.
OPEN = {"delayedSend/send1", "delayedSend/send2", "delayedSend/send3", "error/error", "script-src/test3",
        "send-data/send1", "send-idlocation/test0", "send-internal/test0"}
# A person must judge the first three, and in the last 'pass' names an event too.
UNJUDGED = {"w3c-ecma/test230", "w3c-ecma/test250", "w3c-ecma/test307", "w3c-ecma/test207"}


class ScxmlTest(ProgramTest):
    def configurations(self, chart: Path, script: Any) -> list[list[str]]:
        events = ",".join(step["event"]["name"] for step in script["events"])
        states = self.json("sim", chart, "--events", events)["trace"]["states"]
        actives = [next(iter(state.values())) for state in states]
        return [active if isinstance(active, list) else [active] for active in actives]

    def test_configurations(self) -> None:
        names = [name for name in CASES if not name.startswith("w3c")]
        self.assertEqual(len(names), 127)
        for position, name in enumerate(names):
            with self.subTest(case=name):
                script = json.loads(CASES[name].with_suffix(".json").read_text(encoding="utf-8"))
                script = script["legacySemantics"] if name in DEPART_FROM_W3C else script
                expected = [sorted(script["initialConfiguration"])]
                expected += [sorted(step["nextConfiguration"]) for step in script["events"]]
                if name in OPEN:
                    self.call("reach", " and ".join(expected[-1]), CASES[name])
                    continue
                self.assertEqual(self.configurations(CASES[name], script), expected)
                self.call("convert", CASES[name], "-o", f"{position}.fsm")
                self.assertEqual(self.configurations(self.folder / f"{position}.fsm", script), expected)

    def test_the_charts_of_the_w3c_can_pass_and_those_with_no_choice_must(self) -> None:
        names = [name for name in CASES if name.startswith("w3c") and name not in UNJUDGED]
        self.assertEqual(len(names), 185)
        forced = 0
        for name in names:
            with self.subTest(case=name):
                self.call("reach", "pass", CASES[name])
                forced += self.attempt("assert", "always pass", CASES[name]).returncode == 0
        self.assertGreaterEqual(forced, 50)


if __name__ == "__main__":
    unittest.main()
