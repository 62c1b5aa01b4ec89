"""fsmcheck equiv, and the equiv queries of a spec."""
from __future__ import annotations

import unittest
from pathlib import Path
from typing import Any

from program import ROOT, SPECS, ProgramTest

RECOGNIZER = SPECS / "recognizer.fsm"
ENGINES = ("auto", "smt")


def events(result: Any) -> list[str]:
    return [step["event"] for step in result["word"]]


class Case(ProgramTest):
    def machine(self, name: str, body: str, top: str = "") -> Path:
        return self.write(f"{name}.fsm", f"{top}\nmachine M {{\n{body}\n}}\n")

    def same(self, *words: str | Path) -> None:
        for engine in ENGINES:
            self.assertEqual(self.json("equiv", *words, "--engine", engine)["verdict"], "equivalent")

    def told_apart(self, *words: str | Path) -> Any:
        first, second = (self.json("equiv", *words, "--engine", engine, exits=1) for engine in ENGINES)
        self.assertEqual((first["verdict"], second["verdict"]), ("different", "different"))
        self.assertEqual(len(first["word"]), len(second["word"]))
        self.assertTrue(first["shortest"])
        return first


class Regexes(Case):
    def test_the_recognizer(self) -> None:
        self.same(RECOGNIZER, "--regex", "(00)+|(11)+")
        self.assertEqual(events(self.told_apart(RECOGNIZER, "--regex", "(00)*|(11)*")), [])
        self.assertEqual(events(self.told_apart(RECOGNIZER, "--regex", "(00|11)+")), ["0", "0", "1", "1"])
        self.same(RECOGNIZER, "--regex", "(00|11)+", "--refines")

    def test_the_java_recognizer(self) -> None:
        java = ROOT / "examples" / "jade" / "Recognizer.java"
        self.same(java, "--accepting", "even0,even1", "--regex", "(00)+|(11)+")
        self.same(java, RECOGNIZER, "--accepting", "even0,even1", "--by", "language")
        self.assertEqual(events(self.told_apart(java, RECOGNIZER, "--accepting", "even0,even1")), ["other"])

    def test_long_names_and_arguments(self) -> None:
        shop = self.machine("shop", """states out, inside; initial out; accepting out; var sum: int = 0
            events "user.login", PAY(n: int), "log out"
            out + "user.login" -> inside; inside + PAY { sum := sum + n }; inside + "log out" -> out""")
        self.same(shop, "--regex", "(user.login PAY* 'log out')*")
        self.assertEqual(len(self.told_apart(shop, "--regex", '(user.login PAY{0,2} "log out")*')["word"]), 5)

    def test_mistakes_have_a_place(self) -> None:
        for regex, message in [("(00", "1:1: error: this '(' is never closed"),
                               ("0|2", "1:3: error: there is no event '2'"),
                               ("0{3,1}", "1:2: error: this is no count"), ("*0", "1:1: error: expected the name"),
                               ("(" * 999, "nested more than 256"), ("(0{9999}){9999}", "more than 1000000")]:
            self.assertIn(message, self.refusal("equiv", RECOGNIZER, "--regex", regex))
        self.assertIn("give a second file", self.refusal("equiv", RECOGNIZER))


class Machines(Case):
    def test_the_word_is_shown_side_by_side(self) -> None:
        head = "states a, b; initial a; events GO, ASK; outputs YES, NO\na + GO -> b\n"
        self.machine("one", head + "b + ASK / YES")
        self.machine("two", head + "b + ASK -> a / NO")
        self.assertEqual(self.call("equiv", "one.fsm", "two.fsm", exits=1).stdout.splitlines(), [
            "different: a word of 2 steps tells them apart, the shortest",
            "  step  event  one.fsm  two.fsm",
            "     0         a        a",
            "     1  GO     b        b",
            "     2  ASK    b / YES  a / NO",
            "  At the last step one.fsm can give YES, where two.fsm gives NO."])

    def test_choices_and_silent_steps_are_sets_of_states(self) -> None:
        head = "states s, p, q, e; initial s; terminal e; events A, B, C\n"
        late = self.machine("late", head + "s + A -> p; p + B, C -> e")
        early = self.machine("early", head + "s + A -> p; s + A -> q; p + B -> e; q + C -> e")
        silent = self.machine("silent", head + "s + A -> p; p -> q; q -> p; p + B -> e; q + C -> e")
        fewer = self.machine("fewer", head + "s + A -> p; p + B -> e")
        self.same(late, early)
        self.same(silent, early)
        self.same(fewer, silent, "--refines")
        self.assertEqual(events(self.told_apart(silent, fewer, "--refines")), ["A", "C"])

    def test_stored_reals(self) -> None:
        triage = (SPECS / "triage.fsm").read_text(encoding="utf-8")
        lax = self.write("lax.fsm", triage.replace("[confidence > 0.8]", "[confidence >= 0.8]"))
        result = self.told_apart(SPECS / "triage.fsm", lax)
        self.assertEqual(events(result), ["INPUT_RECEIVED", "COMPLEX"])
        self.assertEqual(result["word"][0]["args"], {"score": "0.8"})
        self.same(SPECS / "triage.fsm", lax, "--refines")
        scaled = self.write("scaled.fsm", triage.replace("[confidence > 0.8]", "[5 * confidence > 4]"))
        self.same(SPECS / "triage.fsm", scaled)

    def test_a_free_real_is_proved_not_to_help(self) -> None:
        triage = (SPECS / "triage.fsm").read_text(encoding="utf-8").replace("0..1 = 0", "0..1")
        strict = self.write("strict.fsm", triage)
        lax = self.write("lax.fsm", triage.replace("[confidence > 0.8]", "[confidence >= 0.8]"))
        self.assertEqual(self.json("equiv", strict, lax, exits=1)["word"][0]["args"], {"score": "0.8"})
        lucky = self.machine("lucky", "states s; initial s; events A; var x: real; s + A [x == 0.123]")
        plain = self.machine("plain", "states s; initial s; events A; s + A")
        self.assertEqual(self.json("equiv", plain, lucky, "--timeout", "2", exits=3)["verdict"], "unknown")

    def test_arguments_are_matched_by_name_and_value(self) -> None:
        body = "states s; initial s; events E({})\ns + E [c == red and n > 5]"
        one = self.machine("one", body.format("c: Hue, n: 0..999999"), "enum Hue { red, green }")
        self.same(one, self.machine("two", body.format("n: 0..999999, c: Hue"), "enum Hue { blue, red }"))
        wider = self.machine("wider", body.format("c: Hue, n: 0..1000000"), "enum Hue { red }")
        self.assertEqual(self.told_apart(one, wider)["word"][0]["args"], {"c": "red", "n": 1000000})
        real = self.machine("real", body.format("c: Hue, n: real"), "enum Hue { red }")
        self.assertIn("E has another type for 'n'", self.refusal("equiv", one, real))

    def test_counters_are_proved_or_bounded(self) -> None:
        body = """states s; initial s; events UP, DOWN; var n: int = 0
            s + UP {{ n := n + {0} }}; s + DOWN [{1}] {{ n := n - {0} }}"""
        one = self.machine("one", body.format(1, "n > 0"))
        self.same(one, self.machine("two", body.format(2, "n > 0")))
        capped = self.machine("capped", body.format(1, "n > 0 and n != 12"))
        self.assertEqual(len(self.told_apart(one, capped)["word"]), 13)
        result = self.json("equiv", one, capped, "--steps", "12", exits=3)
        self.assertEqual((result["verdict"], result["cleared"], result["proved"]), ("unknown", 12, False))

    def test_a_fault_is_never_dropped(self) -> None:
        body = "states s; initial s; events UP; var n: 0..2 = 0\ns + UP { n := n + 1 }"
        one = self.machine("one", body)
        idle = self.machine("idle", "states s; initial s; events UP")
        for engine in ENGINES:
            for first, flags in (one, ["--by", "traces"]), (idle, ["--refines"]):
                result = self.json("equiv", first, one, *flags, "--engine", engine, exits=1)
                self.assertEqual((result["verdict"], len(result["word"])), ("fault", 3))

    def test_untranslated_guards(self) -> None:
        head = "states s, t; initial s; events A, B, C\n"
        vague = self.machine("vague", head + 's + A [unknown "isReady()"] -> t; s + B -> t')
        plain = self.machine("plain", head + "s + A, B -> t")
        for engine in ENGINES:
            result = self.json("equiv", vague, plain, "--engine", engine, exits=3)
            self.assertIn("isReady()", result["method"])
        self.same(vague, plain, "--refines")
        more = self.machine("more", head + "s + A, B -> t; t + C -> t")
        self.assertEqual(events(self.json("equiv", vague, more, exits=1))[1:], ["C"])

    def test_the_same_untranslated_code_is_the_same_code(self) -> None:
        rows = ['s + A [unknown "f()"] -> t { n := unknown "g()" }', "s + A [else] -> u", "t + B [n > 2.5] -> s",
                'u + always [ok and unknown "h()"] -> t', "u + C -> s"]
        head = 'events A, B, C; initial s; var n: real = 0; var ok: bool = unknown "k()"\n'
        one = self.machine("one", head + "states s, t, u\n" + "\n".join(rows))
        body = head + "states u, t, s\n" + "\n".join(reversed(rows))
        self.same(one, one)
        self.same(one, self.machine("two", body))
        for old, new in [("f()", "f2()"), ("g()", "g2()"), ("h()", "h2()"), ("k()", "k2()"), ("2.5", "2.6"),
                         ('unknown "h()"', 'not unknown "h()"')]:
            with self.subTest(new):
                result = self.json("equiv", one, self.machine("two", body.replace(old, new)), exits=3)
                self.assertEqual(events(result)[0], "A")
                self.assertIn(new if new.endswith("2()") else "could not be translated", result["method"])

    def test_free_values_are_paired(self) -> None:
        body = "states s; initial s; events SET, GET; var n: int\ns + SET {{ n := any }}; s + GET [{}]"
        self.same(self.machine("one", body.format("n > 7")), self.machine("two", body.format("2 * n > 15")))

    def test_a_statechart_and_its_flat_form(self) -> None:
        chart = self.machine("chart", """events GO, NEXT, STOP; outputs BYE; initial off
            state off
            state on { exit { output BYE }; states one, two }
            off + GO -> on; one + NEXT -> two; on + STOP -> off""")
        flat = """states off, one, two; initial off; events GO, NEXT, STOP; outputs BYE
            off + GO -> one; one + NEXT -> two; one + STOP -> off / BYE; two + STOP -> off"""
        self.same(chart, self.machine("flat", flat + " / BYE"))
        self.assertEqual(events(self.told_apart(chart, self.machine("mute", flat))), ["GO", "NEXT", "STOP"])


class Refinement(Case):
    LINK = """
        const SLOPPY = false; const LOSSY = false
        events PUT(v: 0..1), GET(v: 0..1)
        channel data: fifo 1 blocking { FRAME(d: 0..1) }
        channel acks: fifo 1 blocking { ACK }
        machine Sender {
          states idle, full, waiting; initial idle; events SEND, RESEND; var held: 0..1 = 0
          idle + PUT -> full { held := v }
          full + SEND -> waiting { send data.FRAME(held) }
          waiting + acks.ACK -> idle
          waiting + RESEND [LOSSY]
        }
        machine Receiver {
          states empty, full; initial empty; var got: 0..1 = 0
          empty + data.FRAME -> full { got := if SLOPPY then 0 else d }
          full + GET [v == got] -> empty { send acks.ACK }
        }
        machine Buffer {
          states empty, full; initial empty; var held: 0..1 = 0
          empty + PUT -> full { held := v }
          full + GET [v == held] -> empty
        }
        equiv Delivers { Sender, Receiver hiding SEND, RESEND, data, acks.ACK refines Buffer by failures }
        """
    VENDOR = "states idle, paid, tea, coffee; initial idle; events COIN, TEA, COFFEE\nidle + COIN -> paid\n"

    def test_a_protocol_refines_a_buffer(self) -> None:
        spec = self.write("link.fsm", self.LINK)
        self.assertTrue(self.result("check", spec)["proved"])
        self.assertFalse(self.result("check", self.write("b.fsm", self.LINK.replace("SEND, RESEND, data", "data")),
                                     exits=1)["ok"])

    def test_a_counterexample_shows_hidden_steps_by_name(self) -> None:
        shown = self.call("check", self.write("link.fsm", self.LINK), "-D", "SLOPPY=true", exits=1).stdout
        self.assertRegex(shown, r"(?s)1  PUT\(v = 1\).*\(SEND\) .*\(data.FRAME\(d = 1\)\) .*refuse GET\(v = 1\)")
        self.assertLessEqual(max(len(line) for line in shown.splitlines() if " then " not in line), 120)

    def test_it_says_which_arguments_the_reference_allows(self) -> None:
        spec = self.write("link.fsm", self.LINK.replace(" by failures", ""))
        self.assertIn("Buffer cannot; it can take GET(v = 1).",
                      self.call("check", spec, "-D", "SLOPPY=true", exits=1).stdout)

    def test_divergence(self) -> None:
        spec = self.write("link.fsm", self.LINK)
        found = self.result("check", spec, "-D", "LOSSY=true", exits=1)["comparison"]
        steps = [step["event"] for step in found["sides"][0]["trace"]["steps"]]
        self.assertEqual((events(found), steps[found["repeats_from"]:]), (["PUT"], ["RESEND"]))
        self.assertRegex(self.call("check", spec, "-D", "LOSSY=true", exits=1).stdout, r"│ +\(RESEND\)")
        self.call("check", self.write("b.fsm", self.LINK.replace(" by failures", "")), "-D", "LOSSY=true")

    def test_who_chooses(self) -> None:
        polite = self.machine("polite", self.VENDOR + "paid + TEA, COFFEE -> idle")
        moody = self.machine("moody", self.VENDOR + """paid -> tea; paid -> coffee
            tea + TEA -> idle; coffee + COFFEE -> idle""")
        spinning = self.machine("spinning", self.VENDOR + "paid + TEA, COFFEE -> idle; paid -> paid")
        self.same(polite, moody)
        self.same(polite, moody, "--by", "failures", "--refines")
        self.same(moody, spinning, "--by", "failures", "--refines")
        found = self.told_apart(moody, polite, "--by", "failures", "--refines")
        self.assertEqual((events(found), len(found["refused"])), (["COIN"], 1))
        self.assertEqual(self.told_apart(polite, spinning, "--by", "failures")["shown_by"], 1)

    def test_failures_over_endless_data(self) -> None:
        body = """states s; initial s; events UP, DOWN; var n: int = 0
            s + UP {{ n := n + {0} }}; s + DOWN [{1}] {{ n := n - {0} }}"""
        one, flags = self.machine("one", body.format(1, "n > 0")), ["--by", "failures", "--refines"]
        self.same(one, self.machine("two", body.format(2, "n > 0")), *flags)
        found = self.told_apart(self.machine("capped", body.format(1, "n > 0 and n != 12")), one, *flags)
        self.assertEqual((len(found["word"]), found["refused"][0]["event"]), (12, "DOWN"))

    def test_families_outputs_and_regexes(self) -> None:
        spec = self.write("a.fsm", """
            const N = 2
            events DONE, C[0..N-1]; outputs LOG
            machine W[i in 0..N-1] { states a, b, c; initial a; accepting a; events WORK
                                     a + WORK -> b / LOG; b + C[i] -> c; c + DONE -> a }
            machine Clock { states s; initial s; accepting s; s + DONE }
            equiv Whole { W hiding WORK, C, LOG == Clock by failures }
            equiv Each { W hiding W[0].WORK, W[N - 1].WORK, C[0], C[N - 1], LOG == Clock }
            equiv Some { W hiding WORK, C[0], LOG == Clock } expect 1
            equiv Loud { W hiding WORK, C == Clock } expect 1
            equiv Words { W hiding WORK, C == regex ".*" }
            """)
        self.call("check", spec)
        self.assertIn("'DONE' is hidden", self.refusal("equiv", spec, "--regex", "DONE*", "--hide", "DONE"))

    def test_what_cannot_be_hidden(self) -> None:
        for name, hint in [("SENT", "did you mean 'SEND'?"), ("idle", "to hide"), ("PUT(v == 1)", "hidden whole")]:
            refusal = self.refusal("assert", "Delivers",
                                   self.write("a.fsm", self.LINK.replace("hiding SEND", f"hiding {name}")))
            self.assertRegex(refusal, r"a\.fsm:22:\d+: error: there is no event, channel or output")
            self.assertIn(hint, refusal)

    def test_structured_arguments_need_one_type(self) -> None:
        body = "states s; initial s; events E(v: set of {})\ns + E [1 in v]"
        one = self.machine("one", body.format("0..1"))
        self.same(one, self.machine("two", body.format("0..1").replace("1 in v", "v != {} and v != {0}")))
        self.assertIn("another type for 'v'", self.refusal("equiv", one, self.machine("two", body.format("1..2"))))


class Queries(Case):
    SPEC = """
        machine Impl { states a, b, c; initial a; accepting a, c; events X, Y; a, c + X -> b; b + Y -> c }
        machine Ref  { states p, q; initial p; accepting p; events X, Y; p + X -> q; q + Y -> p }
        machine Any  { states s; initial s; accepting s; events X, Y; s + X, Y }
        def both = Impl.a and Ref.p
        equiv Same { Impl == Ref }
        equiv Within { Impl refines Any }
        equiv NotAll { Any refines Impl by language } expect 1
        equiv Words { regex "(XY)*" == Impl }
        equiv Outside { Impl == file "ref.fsm" } for 5
        """

    def setUp(self) -> None:
        super().setUp()
        self.machine("ref", "states p, q; initial p; accepting p; events X, Y; p + X -> q; q + Y -> p")

    def test_check_gates_on_them(self) -> None:
        results = self.json("check", self.write("a.fsm", self.SPEC))["results"]
        self.assertEqual([(r["kind"], r["verdict"], r["proved"]) for r in results],
                         [("equiv", "none", True)] * 2 + [("equiv", "found", False)] + [("equiv", "none", True)] * 2)
        shown = self.call("assert", "Same", self.write("b.fsm", self.SPEC.replace("b + Y -> c", "b + Y -> b")), exits=1)
        self.assertIn("FAIL  Same  different: a word of 2 steps", shown.stdout)
        self.assertIn("Ref accepts this word, and Impl does not.", shown.stdout)

    def test_a_reference_stays_out_of_other_queries(self) -> None:
        spec = """events REQ, RSP
            machine Impl { states idle, busy; initial idle; idle + REQ -> busy; busy + RSP -> idle; busy + RSP }
            machine Ref  { states idle, busy; initial idle; idle + REQ -> busy; busy + RSP -> idle }
            fair Ref
            check NoDouble { always (RSP implies not next RSP) }
            equiv Conforms { Impl refines Ref } expect 1
            equiv Back { Ref refines Impl }
            """
        results = self.json("check", self.write("a.fsm", spec), exits=1)["results"]
        self.assertEqual([r["verdict"] for r in results], ["found", "found", "none"])
        self.assertIn("Ref is the reference", self.refusal("check", self.write("b.fsm", spec + "reach R { Ref.busy }")))
        self.assertIn("no state",
                      self.refusal("check", self.write("c.fsm", spec.replace("RSP -> idle }", "RSP -> x }"))))

    def test_constants_reach_the_other_file(self) -> None:
        counter = "machine M {{ states a; initial a; events GO; var n: 0..9 = 0; a + GO [n < {}] {{ n := n + 1 }} }}\n"
        self.write("limit.fsm", "const N = 3; const EXTRA = 0\n" + counter.format("N + EXTRA"))
        spec = self.write("a.fsm", "const N = 3\n" + counter.format(3) + 'equiv R { M refines file "limit.fsm" }')
        self.call("check", spec)
        self.call("check", spec, "-D", "N=2", exits=1)
        self.call("check", spec, "-D", "N=2", "-D", "EXTRA=1")
        self.assertIn("no constant 'OTHER'", self.refusal("check", spec, "-D", "OTHER=1"))

    def test_they_are_printed_as_they_are_read(self) -> None:
        self.call("convert", self.write("a.fsm", self.SPEC), "-o", "b.fsm")
        lines = [line.strip() for line in self.SPEC.splitlines() if "equiv" in line]
        self.assertEqual([line for line in (self.folder / "b.fsm").read_text().splitlines() if "equiv" in line], lines)

    def test_mistakes_have_a_place(self) -> None:
        for body, message in [("Impl == Reff", "did you mean 'Ref'?"), ("Impl Ref", "expected '==' or 'refines'"),
                              ("", "compares nothing"), ('regex "X" == regex "Y"', "only one side"),
                              ('Impl == regex "X Z"', "there is no event 'Z'"), ('Impl == file "no.fsm"', "no.fsm")]:
            spec = self.write("a.fsm", self.SPEC + f"equiv Bad {{ {body} }}")
            self.assertRegex(refusal := self.refusal("assert", "Bad", spec), r"a\.fsm:10:\d+: error")
            self.assertIn(message, refusal)


if __name__ == "__main__":
    unittest.main()
