"""The C that `gen` makes of random specs takes the steps that the checker does."""
import unittest
from random import Random

from compiling import CodeTest
from generate import random_spec
from printing import text
from timed_networks import generate, to_fsm

SEEDS = range(14)
# The generator picks its C by the operands' ranges.
TYPES = ["0..9", "-9..9", "-40000..40000", "-3000000000..3000000000", "int"]
WHOLE = ["a + b", "a - b", "a * b", "-a", "a div b", "a % b", "a div 4", "a % 4", "a div -3", "a % -3", "abs(a)",
         "min(a, b)", "max(a, b)", "if a <= b then 2 * a else b - 1"]
FRACTIONAL = ["a / b", "a / 3 + b / 7", "(a / 5) * (b / 2)", "if a / 3 < b / 2 then 0.5 else a"]


def calculator(operands: str) -> str:
    """Each event stores what one operator makes of its arguments."""
    rows = [("n", value) for value in WHOLE] + [("r", value) for value in FRACTIONAL]
    return "\n".join([
        "machine M {", "states s", "initial s", "var n: int = 0", "var r: real = 0",
        *(f"events E{i}(a: {operands}, b: {operands}); s + E{i} {{ {name} := {value} }}"
          for i, (name, value) in enumerate(rows)), "}"])


class GeneratedCode(CodeTest):
    def test_c_follows_random_specs(self) -> None:
        specs = [random_spec(Random(seed)) for seed in SEEDS]
        lively = [spec for spec in specs if any(step.after for start in spec.initial() for step in spec.steps(start))]
        self.assertGreater(len(lively), len(SEEDS) // 2)
        self.follow([self.write(f"s{i}.fsm", text(spec, [])) for i, spec in enumerate(lively)], cpp=False)

    def test_c_follows_random_timed_networks(self) -> None:
        specs = [self.write(f"s{seed}.fsm", to_fsm(generate(Random(seed), plain=False))) for seed in SEEDS]
        lively = [spec for spec in specs if self.attempt("run", "next true", spec).returncode == 0]
        self.assertGreater(len(lively), len(SEEDS) // 2)
        self.follow(lively, cpp=False)

    def test_c_gives_each_operator_its_exact_value(self) -> None:
        self.follow([self.write(f"s{i}.fsm", calculator(operands)) for i, operands in enumerate(TYPES)], cpp=False)


if __name__ == "__main__":
    unittest.main()
