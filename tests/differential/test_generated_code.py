"""The C that `gen` makes of random specs takes the steps that the checker does."""
import unittest
from random import Random

from compiling import CodeTest
from generate import random_spec
from printing import text

SEEDS = range(12)


class GeneratedCode(CodeTest):
    def test_c_follows_random_specs(self) -> None:
        self.follow([self.write(f"s{seed}.fsm", text(random_spec(Random(seed)), [])) for seed in SEEDS], cpp=False)


if __name__ == "__main__":
    unittest.main()
