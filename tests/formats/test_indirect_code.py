"""JavaScript that changes data, or a timer, in a roundabout way."""
from __future__ import annotations

import unittest
from pathlib import Path

from program import ProgramTest


class IndirectCode(ProgramTest):
    def machine(self, config: str, before: str = "", name: str = "m.js") -> Path:
        return self.write(name, f"import {{ createMachine, assign, cancel }} from 'xstate'; {before}\n"
                                f"createMachine({{ id: 'm', initial: 'a', {config} }});")

    def test_a_borrowed_method_changes_its_object(self) -> None:
        for change in ["Array.prototype.push.call(c.rows, 1)", "[].push.apply(c.rows, [1])", "c.rows['push'](1)",
                       "c.rows.push.apply(c.rows, [1])", "globalThis.Object.assign(c, { rows: [1, 2] })"]:
            with self.subTest(change):
                self.call("reach", "hit", self.machine(f"""context: {{ rows: [1] }}, states: {{ hit: {{}},
                    a: {{ on: {{ GO: {{ target: 'b', actions: ({{ context: c }}) => {{ {change} }} }} }} }},
                    b: {{ on: {{ GO: {{ target: 'hit', guard: ({{ context: c }}) => c.rows.length === 2 }} }} }} }}"""))

    def test_a_longer_timeout_strikes_once_a_shorter_is_cancelled(self) -> None:
        for timer, exits in ("xstate.after.5.m.a", 0), ("mine", 1):
            self.call("reach", "hit", self.machine(f"""states: {{ soon: {{}}, hit: {{}},
                a: {{ on: {{ GO: {{ actions: cancel('{timer}') }} }}, after: {{ 5: 'soon', 20: 'hit' }} }} }}"""),
                      exits=exits)

    def test_a_guard_is_not_the_same_on_other_data(self) -> None:
        chart = """context: { s: 'x' }, states: { b: {}, a: { on: { SET: { actions: assign({ s: 'WORD' }) },
            GO: { target: 'b', guard: ({ context, event }) => GUARD } } } }"""
        for guard, stored, before in [("context.s.startsWith('a')", "WORD", ""),
                                      ("OK.includes(event.role)", "y", "const OK = []; OK.push('WORD');"),
                                      ("OK.has(event.role)", "y", "const OK = new Set(); OK.add('WORD');")]:
            with self.subTest(guard):
                config = chart.replace("GUARD", guard).replace("WORD", stored)
                first, same, other = (self.machine(config.replace("WORD", word), before.replace("WORD", word),
                                                   f"m{i}.js")
                                      for i, word in enumerate(["ab", "ab", "bb"]))
                self.call("equiv", first, same)
                self.assertIn(self.attempt("equiv", first, other).returncode, (1, 3))


if __name__ == "__main__":
    unittest.main()
