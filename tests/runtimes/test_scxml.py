"""`fsmcheck sim` gives the configurations that @scion-scxml/test-framework expects, or refuses the chart by name."""
from __future__ import annotations

import json
import re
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

# What each refusal names, besides those of <script>, <send> and <invoke>.
REFUSED = {
    "raises error.execution": "assign/assign_invalid",
    "expected an ECMAScript expression": "data/data_invalid",
    "'item'": "152 457",
    "no <data> declares": "156",
    "'return' cannot stand": "277 309 312 313 314 344 487",
    'binding="late"': "280 307",
    "<donedata>": "294 343 488 527 528 529",
    "_event": "318 319 335 337 339",
    "system variable": "321 322 323 324 325 326 329 500 569",
    "changes data": "444",
    "<data> with 'src'": "446 552 557 558",
    "a function": "453",
    "<foreach>": "460 525",
}
CAUSES = {f"w3c-ecma/test{case}" if case.isdigit() else case: cause
          for cause, cases in REFUSED.items() for case in cases.split()}


def cause_of_refusal(name: str) -> str | None:
    text = re.sub(r"<!--.*?-->", "", CASES[name].read_text(encoding="utf-8"), flags=re.DOTALL)
    return "<(script|send|invoke|cancel|donedata)>" if re.search("<(script|send|invoke)", text) else CAUSES.get(name)


class ScxmlTest(ProgramTest):
    def configurations(self, chart: Path, script: Any) -> list[list[str]]:
        events = ",".join(step["event"]["name"] for step in script["events"])
        states = self.json("sim", chart, "--events", events)["trace"]["states"]
        actives = [next(iter(state.values())) for state in states]
        return [active if isinstance(active, list) else [active] for active in actives]

    def test_configurations(self) -> None:
        names = [name for name in CASES if not cause_of_refusal(name)]
        self.assertEqual(len(names), 146)
        for position, name in enumerate(names):
            with self.subTest(case=name):
                script = json.loads(CASES[name].with_suffix(".json").read_text(encoding="utf-8"))
                script = script["legacySemantics"] if name in DEPART_FROM_W3C else script
                expected = [sorted(script["initialConfiguration"])]
                expected += [sorted(step["nextConfiguration"]) for step in script["events"]]
                self.assertEqual(self.configurations(CASES[name], script), expected)
                self.call("convert", CASES[name], "-o", f"{position}.fsm")
                self.assertEqual(self.configurations(self.folder / f"{position}.fsm", script), expected)

    def test_refusals(self) -> None:
        for name, chart in CASES.items():
            if cause := cause_of_refusal(name):
                with self.subTest(case=name):
                    self.assertRegex(self.refusal("info", chart), rf"\.scxml:\d+:\d+: error: .*({cause})")


if __name__ == "__main__":
    unittest.main()
