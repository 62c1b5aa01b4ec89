"""Time in replay and sim, and the commands that refuse clocks."""
from __future__ import annotations

import json
import unittest
from typing import Any

from program import ProgramTest

PUMP = """
    machine Pump {
      states off, on; initial off; events START, STOP
      clock t
      invariant on: t <= 500
      off + START [t >= 100] -> on  { t := 0 }
      on  + STOP [t > 20 and t < 400] -> off { t := 0 }
    }
    reach Cycles { STOP }
    check Brief { always (START implies eventually within 300 STOP) } expect 1
    """
LAMP = """
    import { createMachine } from 'xstate';
    export const lamp = createMachine({ id: 'lamp', initial: 'off', states: {
      off: { on: { PRESS: 'on' } }, on: { after: { 100: 'off' } } } });
    """


class Case(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("pump.fsm", PUMP)


class Replay(Case):
    def finding(self, log: str, *flags: str, name: str = "a.log", spec: str = "pump.fsm") -> Any:
        [finding] = self.json("replay", spec, self.write(name, log), *flags, exits=1)["logs"][0]["findings"]
        return finding

    def test_too_soon_and_too_late(self) -> None:
        for log, message in [("70 START", "START comes 30 too soon"),
                             ("100 START\n110.5 STOP", "STOP comes more than 9.5 too soon"),
                             ("100 START\n550 STOP", "STOP comes more than 50 too late"),
                             ("100 START\n200 START", "START cannot happen here")]:
            self.assertEqual(self.finding(log)["message"], message)

    def test_a_missed_deadline_has_its_invariant(self) -> None:
        for log in ("100 START\n630 STOP", "100 START\n630"):
            finding = self.finding(log)
            self.assertEqual((finding["message"], finding["deadline"]["line"]), ("a deadline was missed by 30", 4))
        self.call("replay", "pump.fsm", self.write("a.log", "100 START\n600"))

    def test_every_format_has_stamps(self) -> None:
        for name, log in {
            "a.jsonl": '{"ts": 1000, "event": "START"}\n{"ts": "1010", "event": "STOP"}',
            "b.jsonl": '{"time": 1798761600000, "type": "START"}\n{"time": 1798761600010, "type": "STOP"}',
            "a.json": '[{"timestamp": "2027-12-31T23:59:59.995Z", "event": "START"},'
                      ' {"timestamp": "2028-01-01T01:00:00.005+01:00", "event": "STOP"}]',
            "a.csv": "Time;Event\r\n100,5;START\r\n105;\r\n110,5;STOP\r\n",
            "a.log": "2027-01-04 10:00:00 START\n2027-01-04 10:00:00,01 STOP",
        }.items():
            with self.subTest(name):
                self.assertRegex(self.finding(log, name=name)["message"], "^STOP comes more than 10 (ms )?too soon$")

    def test_when_a_run_starts(self) -> None:
        dated = "2027-01-04T10:00:00Z START\n2027-01-04T10:00:30Z STOP"
        self.call("replay", "pump.fsm", self.write("a.log", dated), "--time-unit", "s")
        self.assertEqual(self.finding(dated, "--time-unit", "s", "--start-time", "2027-01-04T09:59:00Z")["message"],
                         "START comes 40 s too soon")
        self.call("replay", "pump.fsm", self.write("a.log", "5 START"), "--start-time", "any")
        rows = [("a", 5, "START"), ("b", 900, "START"), ("b", 950, "STOP")]
        log = "\n".join(json.dumps({"run": run, "at": at, "event": event}) for run, at, event in rows)
        self.call("replay", "pump.fsm", self.write("a.jsonl", log), "--time-field", "at")

    def test_with_no_stamps_any_times_will_do(self) -> None:
        self.call("replay", "pump.fsm", self.write("a.log", "START\nSTOP\nSTART"))
        self.assertEqual(self.finding("START\nSTART")["line"], 2)
        self.call("replay", "pump.fsm", self.write("a.jsonl", '{"time": 1, "event": "START"}'), "--no-time")
        self.call("replay", "pump.fsm", self.write("a.log", "1 START\n5\n9 STOP"), "--no-time")
        self.call("replay", "pump.fsm", self.write("a.log", "1 START\n9 START"), "--no-time", exits=1)

    def test_bad_stamps(self) -> None:
        for log, message in [("200 START\n150 STOP", "earlier than"), ("2027-02-30T10:00:00Z START", "is no time"),
                             ("200 START\n2027-01-04T10:00:00Z STOP", "mixes dates and numbers")]:
            self.assertRegex(self.refusal("replay", "pump.fsm", self.write("a.log", log)), rf"a.log:\d:1: .*{message}")

    def test_a_record_that_lacks_its_event_is_no_wait(self) -> None:
        for name, log in [("a.jsonl", '{"time": 5, "evnt": "START"}'), ("a.csv", "time,event,outputs\n5,,DONE")]:
            self.assertRegex(self.refusal("replay", "pump.fsm", self.write(name, log)), 'no "?event')

    def test_a_timer_of_a_machine_that_ignores_events_cannot_strike_early(self) -> None:
        self.write("lamp.ts", LAMP)
        self.call("replay", "lamp.ts", self.write("a.log", "0 PRESS\n900 xstate.after.100.lamp.on"))
        finding = self.finding("10 PRESS\n70 xstate.after.100.lamp.on", spec="lamp.ts")
        self.assertRegex(finding["message"], "comes 40 too soon")

    def test_saved_traces_are_held_to_their_times(self) -> None:
        saved = self.write("a.json", self.call("check", "pump.fsm", "--json").stdout)
        self.assertEqual(self.json("replay", "pump.fsm", saved)["logs"][0]["runs"], 2)
        self.call("replay", self.write("b.fsm", PUMP.replace("t >= 100", "t >= 9999")), saved, "--expect", "illegal")
        for query in ("Cycles", "Brief"):
            self.assertIn("the end of the trace", self.call("sim", "pump.fsm", "--load", query, stdin=":end\n").stdout)


class Sim(Case):
    def test_it_waits(self) -> None:
        trace = self.json("sim", "pump.fsm", "--events", "wait 100,START,wait 20.5,STOP")["trace"]
        self.assertEqual([float(state["time"]) for state in trace["states"]], [0, 100, 100, 120.5, 120.5])
        self.assertIn("after 'wait 100'", self.call("sim", "pump.fsm", "--events", "START", exits=1).stdout)
        late = self.call("sim", "pump.fsm", "--events", "wait 100,START,wait 501", exits=1).stdout
        self.assertRegex(late, r"wait 501 cannot happen here.\npump.fsm:4:\d+: note: Pump must take a step")

    def test_a_refusal_tells_what_can_come_now_and_after_a_wait(self) -> None:
        self.write("a.fsm", "machine M { events E(n: 0..3), F, G; clock x; * + E [x > 5 and n == 2]; * + F [x < 2] }")
        for events, ending in [("G", "Possible: F\nAfter a wait: E(n)\n"), ("wait 6,G", "Possible: E(n)\n"),
                               ("wait 3,G", "No event is possible without a wait.\nAfter a wait: E(n)\n")]:
            self.assertTrue(self.call("sim", "a.fsm", "--events", events, exits=1).stdout.endswith(ending), events)
        ended = self.call("sim", "pump.fsm", "--events", "wait 100,START,wait 450,STOP", exits=1)
        self.assertIn("No event is possible.", ended.stdout)

    def test_a_numbered_step_waits_as_long_as_it_must(self) -> None:
        shown = self.call("sim", "pump.fsm", "--prompt", stdin="1\nwait 50\n").stdout.split("\n> ")
        self.assertRegex(shown[0], r"1  START +Pump = on, t = 0, time = 100")
        self.assertIn("t = 50, time = 150", shown[2])

    def test_timeouts_are_timed_once_there_is_a_wait(self) -> None:
        self.write("a.fsm", "machine M { states a, b; initial a; a + after 100 -> b }")
        [timeout] = self.json("sim", "a.fsm", "--events", "")["possible"]
        self.call("sim", "a.fsm", "--events", timeout)
        self.call("sim", "a.fsm", "--events", f"wait 100,{timeout}")
        self.call("sim", "a.fsm", "--events", f"wait 99,{timeout}", exits=1)


class Refusals(Case):
    def test_they_name_the_clock(self) -> None:
        for words in (["equiv", "pump.fsm", "pump.fsm"], ["paths", "pump.fsm"], ["paths", "pump.fsm", "--count"]):
            self.assertRegex(self.refusal(*words), rf"pump.fsm:3:\d+: error: {words[0]} cannot handle clocks, and 't'")
        self.call("diff", "pump.fsm", self.write("same.fsm", PUMP))
        changed = self.call("diff", "pump.fsm", self.write("new.fsm", PUMP.replace("500", "450")), exits=3)
        self.assertIn("diff cannot handle clocks", changed.stdout)


if __name__ == "__main__":
    unittest.main()
