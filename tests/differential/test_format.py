"""`fmt` on random specs whose blanks and comments are scrambled: one result, with the same meaning and comments."""
from __future__ import annotations

import re
import textwrap
import unittest
from random import Random

import printing
from generate import random_spec
from generate_protocols import protocol_case, protocol_text
from program import ROOT, SPECS, ProgramTest
from timed_networks import generate, to_fsm

COMMENT = re.compile(r"//.*|/\*(?s:.*?)\*/")


def spec_text(seed: int, rng: Random) -> str:
    if seed % 3 == 0:
        return printing.text(random_spec(rng), [])
    return protocol_text(*protocol_case(seed)) if seed % 3 == 1 else to_fsm(generate(rng, plain=False))


def respaced(text: str, rng: Random) -> str:
    return re.sub(r" +|^", lambda _: rng.choice([" ", "  ", "\t", "     "]), text, flags=re.MULTILINE)


def commented(text: str, rng: Random) -> str:
    text = re.sub(r" ", lambda _: " /* in  line */ " if rng.random() < 0.02 else " ", text)
    ends = ["\n"] * 6 + [" // é -> {\n", "\n\n\n", "\n// alone\n", "\n/* two\n   lines */\n"]
    return re.sub(r"\n", lambda _: rng.choice(ends), text)


class Format(ProgramTest):
    def formatted(self, text: str) -> str:
        return self.call("fmt", "-", stdin=text).stdout

    def test_random_specs(self) -> None:
        for seed in range(48):
            with self.subTest(seed=seed):
                rng = Random(seed)
                plain = spec_text(seed, rng)
                self.assertEqual(self.formatted(respaced(plain, rng)), self.formatted(plain))
                text = commented(respaced(plain, rng), rng)
                tidy = self.formatted(text)
                self.assertEqual(self.formatted(tidy), tidy)
                self.assertEqual(COMMENT.findall(tidy), COMMENT.findall(text))
                before, after = (self.attempt("convert", self.write("a.fsm", each), "-o", "-") for each in (text, tidy))
                self.assertEqual((after.returncode, after.stdout), (before.returncode, before.stdout))

    def test_the_style(self) -> None:
        self.assertEqual(self.formatted(
            "\n\nconst N=3//size\nvar a:(0..N - 1)[ N ]=-1+1// all\nmachine M[i in 0 .. N-1]{\n\nstates s,longer\n"
            "events E , C[0..1];initial s\ns+E[!(a[i]>0)]->longer{a[i]:=1}\n// Back.\nlonger+C [0]->s\n"
            "*+C[1][a[0]<1]{if true{a[0]:=0}else{\na[1]:=0}\n}\n\n}\ncheck Q{always(M[0].s\nor next (M.s))}"),
            "const N = 3                  //size\nvar a: (0..N-1)[N] = -1 + 1  // all\nmachine M[i in 0..N-1] {\n"
            "  states s, longer\n  events E, C[0..1]; initial s\n"
            "  s      + E [!(a[i] > 0)] -> longer { a[i] := 1 }\n  // Back.\n  longer + C[0]            -> s\n"
            "  *      + C[1] [a[0] < 1] { if true { a[0] := 0 } else {\n    a[1] := 0 }\n  }\n}\n"
            "check Q { always (M[0].s\n    or next (M.s)) }\n")

    def test_the_style_of_data_channels_and_time(self) -> None:
        tidy = textwrap.dedent("""\
            type Node = symmetric 2
            record Vote { ballot: 0..2, by: Node? }
            record Long {
              votes: list 2 of Vote?[Node]
              seen: (set of Node)[0..1]
            }
            channel link[Node]: fifo 2 lossy { ASK(v: Vote), NO }
            var s: set of 0..3 = {}
            var l: list 2 of 0..3 = [1]
            action pass(i, v) { send link[i].ASK(v) }
            machine M[i in Node] {
              init size(s & {0, 1..2}) <= 0x1F >> 2
              * + link[i].ASK(_) [v.by != none] { let t = {x + 1: x in s}; s := {y in t: y < 3} }
              * + link[i].NO                    { pass(i, Vote(ballot = 0, by = none)); l := [] }
              * + link[i] [l == [1]]            { assert 1 in [1, 2] + rest(l) }
            }
            check Q { (all i, j in Node: sent link[i].ASK(v.ballot == 0)) leadsto s == {} }
            machine T {
              states a, b; clock x, y[2]; urgent b
              invariant *: x <= 2 * K
              a + after 1..(K + 1) [y[0] > 1] -> b
              b + after (2 * K)               -> a { x := 0 }
            }
            check D { always (a implies eventually within (K + 1) b) }
            """)
        scattered = re.sub(r" +|(?<=[(\[{.])(?!\.)|(?=[])},?])", "  ", tidy).replace("  \n", "\n")
        self.assertEqual(self.formatted(scattered), tidy)

    def test_the_examples_are_in_that_style(self) -> None:
        self.call("fmt", "--check", SPECS, ROOT / "examples")

    def test_files_are_rewritten_in_place_unless_they_have_errors(self) -> None:
        windows, broken = self.folder / "a.fsm", self.write("b.fsm", "machine   M { states }")
        windows.write_bytes(b"\xef\xbb\xbfconst  N=1\r\n")
        self.assertEqual(self.call("fmt", "--check", "a.fsm", exits=1).stdout, "a.fsm\n")
        self.assertIn("b.fsm:1:", self.refusal("fmt", "."))
        self.assertEqual((windows.read_bytes(), broken.read_text()),
                         (b"\xef\xbb\xbfconst N = 1\r\n", "machine   M { states }"))
        self.call("fmt", "--check", "a.fsm")
        self.assertIn("not a .fsm file", self.refusal("fmt", self.write("a.dot", "digraph {}")))


if __name__ == "__main__":
    unittest.main()
