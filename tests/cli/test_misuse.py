"""Each misuse of data or of a channel, and each spelling from another tool, is an error with its place and its fix."""
from __future__ import annotations

import unittest

from program import ProgramTest

REST = """
type Node = symmetric 3; enum Light { red, green }; record Vote { ballot: 0..3, who: Node }
channel c: fifo 2 { M(n: 0..3), ACK }; channel r: sync { HI }; channel box[Node]: bag 2 { M }
var me: Node; var x: 0..3 = 0; var y: -1..1 = 0; var s: set of 0..3 = {}; var l: list 2 of 0..3 = []
var o: (0..3)? = none
var v: Vote; var seen: bool[Node] = false; def d = 1; action act(p) { p := 1 }
machine P[i in Node] { states idle; initial idle }
machine Q { states a, b; initial a; events GO(n: 0..3), STOP
"""
AT_TOP = {
    "var z: Node = 0": "no number or position names a value of Node",
    "reach R { P[0].idle }": "no number names a value of Node; range over them with 'all i in Node:' or 'some i",
    "reach R { all i, j in Node: i < j }": "that would tell the values of Node apart; compare them with '==' or",
    "reach R { me == 0 }": "no number names a value of Node",
    "var z: bool[Node] = [true, false, true]": "no number or position names a value of Node",
    "var z: set of int = {}": "'int' has no end of values, so they cannot be listed",
    "var z: set of 0..1000000 = {}": "'0..1000000' has 1000001 values, which is too many to list",
    "var z: set of set of 0..40 = {}": "'set of 0..40' has 2199023255552 values, which is too many to list",
    "var z: list 1000000 of bool = []": "this type alone needs 1000001",
    "var z: list of bool": "write 'list 3 of T'",
    "var z: list 0 of bool": "a list cannot have room for 0 values",
    "var z: bool??": "leave out the '?'",
    "var z: 0..3 = none": "to allow that, declare it as '(0..3)?'",
    "var z: set of 0..3 = [1]": "a set is written '{a, b}'",
    "var z: set of 0..3 = {4}": "4 is outside 0..3, the range of 'z'",
    "var z: list 2 of bool = {true}": "a list is written '[a, b]'",
    "var z: list 2 of bool = [true, true, true]": "this list has 3 values, but 'z' holds at most 2",
    "var z: symmetric 3": "declare it: 'type Node = symmetric 3'",
    "var z: Seq(0..3)": "for up to 3 values, write 'list 3 of T'",
    "var z: SUBSET 0..3": "write 'set of T', or 'list 3 of T' for up to 3 values",
    "var z: set<0..3>": "write 'set of T', or 'list 3 of T' for up to 3 values",
    "var z: byte": "write '0..255'",
    "type T = T": "'T' is defined in terms of itself",
    "type T = { a, b }": "write 'enum T { a, b }' or 'record T { field: 0..3 }'",
    "record R { next: R? }": "'R' is defined in terms of itself",
    "record R { a: bool, a: bool }": "'a' is declared twice",
    "const K = 2^5": "write 'pow(2, 5)'; for the bits, write the number with '0x' or '0b'",
    "const K = 2**5": "write 'pow(a, b)'",
    "check C { x == 0 ~> x == 1 }": "write 'leadsto'",
    "check C { []<> x == 1 }": "in a formula, write 'always'",
    "check C { [](x == 1) }": "in a formula, write 'always'",
    "reach R { \\E k \\in s: k > 0 }": "write 'x in s', 'all x in s: c', 's + t' or 's - t'",
    "reach R { forall k in s: k > 0 }": "write 'all k in s: condition'",
    "reach R { all k: s | k > 0 }": "write 'all k in s: condition'",
    "reach R { len(l) > 0 }": "write 'size(x)'",
    "reach R { l.size > 0 }": "write 'size(l)'",
    "reach R { #s > 0 }": "write 'size(s)', or '//' for a comment",
    "reach R { head(l) > 0 }": "write 'first(l)'",
    "reach R { o == null }": "write 'none'",
    "reach R { o }": "write 'o != none'",
    "reach R { s }": "expected a condition, found a set of 0..3",
    "reach R { s | s == s }": "write '+' for a union, '-' for a difference and '&' for an intersection",
    "reach R { s + 1 == s }": "write '{1}'",
    "reach R { first(s) == 1 }": "a set has no order; write 'x := any in s'",
    "reach R { s[0] }": "write '0 in s'",
    "reach R { max(s) == 1 }": "for a set or a list, write 'max x in s: x'",
    "reach R { y & 1 == 1 }": "give it a range that starts at 0 or above",
    "reach R { x > 0 & x < 2 }": "'&' is for bits and sets; write 'and'",
    "reach R { v.balot == 1 }": "did you mean 'ballot'?",
    "reach R { v == Vote(1) }": "write 'Vote(ballot, who)'",
    "reach R { v == Vote(ballot = 1, whom = me) }": "did you mean 'who'?",
    "reach R { empty(c) }": "write 'size(x)'",
    "reach R { c.N }": "it carries M, ACK",
    "reach R { sent GO }": "write 'sent channel.MESSAGE'",
    "reach R { entered x }": "expected a state after 'entered', found a variable",
    "reach R { x == (y > 0 ? 1 : 2) }": "write 'if c then a else b'",
    "chan k = [2] of { byte }": "write 'channel c: fifo 2 { MESSAGE(n: 0..3) }'",
    "mtype = { a, b }": "write 'enum E { a, b }'",
    "#define N 3": "write 'const N = 3', or a 'def'",
    "reach R { x /= 1 }": "for '/=', write '!='",
    "reach R { s union s == s }": "write '+' for a union and '&' for an intersection",
    "reach R { let k = 1 in k > x }": "write it on a line before this one, or name the value with 'def'",
    "reach R { v == Vote(ballot: 1, who: me) }": "write 'ballot = value'",
    "reach R { v == {ballot: 1, who: me} }": "a record is written 'Name(field = value)'",
    "var z: seq of bool": "for up to 3 values, write 'list 3 of T'",
    "var z: map<Node, bool>": "write an array, 'Value[Key]', or 'Value?[Key]' if a key may have no value",
    "channel k: fifo 2 of bool": "name its messages: '{ MESSAGE(n: 0..3) }'",
    "equiv E { P \\ {GO} refines Q }": "write 'hiding A, B'",
    "equiv E { Q [T= P }": "write 'Implementation refines Reference', and perhaps 'by failures'",
    "VARIABLES a, b": "write 'var x: 0..3 = 0'",
    "sig Node {}": "write 'record R { field: 0..3 }'",
    "channel k: fifo { M }": "write 'fifo 2'",
    "channel k: fifo 0 { M }": "for one that stores nothing, write 'sync'",
    "channel k: queue 2 { M }": "expected 'fifo', 'bag', 'set' or 'sync', found 'queue'",
    "channel k: set 2 { M }": "it already loses, delays and repeats its messages",
    "channel k: set { M(n: int) }": "'M' has no end of values, so they cannot be listed",
    "channel k: fifo 2 lossy blocking { M }": "a send to a full channel either waits or is lost",
    "channel k: fifo 2 { M, M }": "'M' is declared twice",
    "channel k: fifo 1000000000 { M(n: 0..1) }": "this type alone needs 1000000001",
    "channel k: bag 2 { M(n: int) }; fair k": "'k.M' has more than 1024 values, which is too many for fairness",
    "init x == 1": "the spec has no start",
    "init 1 div x == 1": "rule that out with 'and' before it",
    "init { x == 0 }": "write 'init x < y', with no braces",
    "action loop { loop }; machine W { * { loop } }": "'loop' is defined in terms of itself",
}
IN_MACHINE = {
    "a + STOP { for j in Node { me := j } }": "let each turn change its own element, or add to a count or a set;",
    "a + STOP { for j in Node { send c.ACK } }": "let each turn change its own element, or add to a count or a",
    "a + STOP { c!M(1) }": "write 'send channel.MESSAGE(1)'",
    "a + STOP { c?M(x) }": "receiving is a transition: 'source + channel.MESSAGE -> target'",
    "a + STOP { receive c.M }": "receiving is a transition: 'source + channel.MESSAGE -> target'",
    "a + c?M(x) -> b": "receive with 'source + channel.MESSAGE', and send with '{ send channel.MESSAGE(1) }'",
    "a + STOP { send c }": "write 'send c.M'",
    "a + STOP { send c.M }": "write 'M(n)'",
    "a + STOP { send c.M(true) }": "'n' holds an integer, but this is a condition",
    "a + STOP { send M(1) }": "write 'c.M'",
    "a + STOP { send box.M }": "pick one member, or use 'for'",
    "a + STOP { c.M(1) }": "write 'send c.M(1)'",
    "a + STOP { c := [] }": "write 'send channel.MESSAGE'",
    "a + STOP { x := 1; send r.HI }": "put its condition in the guard, and give each send a transition of its own",
    "a + r.HI { send r.HI }": "send in a step of its own",
    "a + M -> b": "write 'c.M'",
    "a + c.N -> b": "it carries M, ACK",
    "a + box[me].M -> b": "expected a constant, found a variable",
    "a + GO(n) -> b": "its guard and action read them by their declared names; here stands a value that one must",
    "a + GO(1, 2) -> b": "write 'GO(n)', with '_' for any value",
    "a + GO(n > 1) -> b": "a condition goes in the guard: '[n > 1]'",
    "a + STOP { let k = 1; k := 2 }": "it cannot be assigned or indexed",
    "a + STOP { var k = 1 }": "write 'let name = value'",
    "a + STOP { let k := 1 }": "write 'let k = value'",
    "a + STOP { act(x, y) }": "'act' takes 1 argument, not 2",
    "a + STOP { d }": "expected an action, found a def",
    "a + STOP { skip }": "to do nothing, write nothing",
    "a + STOP { s += {1} }": "write 's := s + {x}'",
    "a + STOP { s.add(1) }": "a set has no methods; write 'x in s' or 's := s + {x}'",
    "a + STOP { l.push(1) }": "a list has no methods; write 'first(l)' or 'l := l + [x]'",
    "a + STOP { l := Append(l, 1) }": "write 'l + [x]'",
    "a + STOP { l := l + 1 }": "write '[1]'",
    "a + STOP { l := <<1, 2>> }": "a list is written '[a, b]'",
    "a + STOP { x' = 1 }": "write 'x := value'",
    "a + STOP { while x > 0 { x := x - 1 } }": "a loop is 'for x in D { ... }', or a transition that is taken",
    "a + STOP [sent c.M] -> b": "they read variables, arguments and machines' states",
    "a + STOP [c.M] -> b": "they read variables, arguments and machines' states",
    "listens c": "one machine receives each message; to watch for it, use a formula",
    "channel k: fifo 1 { M }": "move it to the top level, or close the machine with '}' before it",
}


class Misuse(ProgramTest):
    def refused(self, text: str, line: int, fix: str) -> None:
        self.write("a.fsm", text)
        message = self.refusal("info", "a.fsm")
        self.assertIn(fix, message)
        self.assertIn(f"a.fsm:{line}:", message)

    def test_at_the_top(self) -> None:
        for line, fix in AT_TOP.items():
            with self.subTest(line):
                self.refused(line + REST + "}", 1, fix)

    def test_in_a_machine(self) -> None:
        for line, fix in IN_MACHINE.items():
            with self.subTest(line):
                self.refused(REST + line + "\n}", REST.count("\n"), fix)


if __name__ == "__main__":
    unittest.main()
