"""check: the project's own specs, folders, shards and warnings."""
from __future__ import annotations

import unittest

from program import ROOT, SPECS, ProgramTest

DOOR = """
    machine Door {
      states shut, open
      events OPEN, SHUT
      initial shut
      shut + OPEN -> open
      open + SHUT -> shut
    }
    reach Opens { open }
    """


class Specs(ProgramTest):
    def test_every_spec_gives_its_expected_answers_with_no_warning(self) -> None:
        done = self.call("check", "specs/", cwd=ROOT)
        self.assertEqual(done.stderr, "")
        for spec in SPECS.glob("*.fsm"):
            self.assertIn(f"specs/{spec.name}\nPASS", done.stdout)


class Check(ProgramTest):
    def test_folders_are_searched_and_each_spec_is_checked_once(self) -> None:
        for name in ("a.fsm", "deep/er/b.fsm", ".hidden/c.fsm", "node_modules/d.fsm"):
            self.write(name, DOOR)
        self.assertEqual([r["file"] for r in self.json("check")["results"]], ["a.fsm", "deep/er/b.fsm"])
        self.assertEqual(len(self.json("check", "deep", "deep/er/b.fsm", "./deep/")["results"]), 1)

    def test_odd_paths_are_taken_as_they_are(self) -> None:
        self.write("[id]/a.fsm", DOOR)
        self.write("-b.fsm", DOOR)
        self.assertIn("2 passed", self.call("check", "[id]", "--steps", "5", "--", "-b.fsm").stdout)

    def test_finding_no_query_is_an_error(self) -> None:
        self.assertIn("there is no .fsm file in .", self.refusal("check"))
        self.write("a.fsm", DOOR.replace("reach", "// reach"))
        self.assertIn("there is no query in a.fsm", self.refusal("check", "a.fsm"))

    def test_a_broken_spec_does_not_hide_the_others(self) -> None:
        self.write("a.fsm", "machine {")
        self.write("b.fsm", DOOR)
        done = self.call("check", exits=2)
        self.assertIn("PASS  Opens", done.stdout)
        self.assertRegex(done.stderr, "a.fsm:1:(.|\n)*1 spec could not be checked")

    def test_a_failure_is_counted_and_shown(self) -> None:
        self.write("a.fsm", DOOR + "check StaysShut { always shut }")
        self.assertRegex(self.call("check", exits=1).stdout, "FAIL  StaysShut(.|\n)*OPEN(.|\n)*1 passed, 1 failed\n$")

    def test_a_constant_is_overridden_in_the_specs_that_have_it(self) -> None:
        self.write("a.fsm", DOOR)
        self.write("b.fsm", DOOR + "const N = 1")
        results = self.json("check", "-D", "N=1..2")["results"]
        self.assertEqual([(r["file"], r.get("constants")) for r in results],
                         [("a.fsm", None), ("b.fsm", {"N": 1}), ("b.fsm", {"N": 2})])
        self.assertIn("no spec has a constant 'M'", self.call("check", "-D", "M=1", exits=2).stderr)

    def test_shards_split_the_queries_the_same_way_from_any_folder(self) -> None:
        self.write("sub/a.fsm", DOOR + "".join(f"reach Q{i} {{ open }}\n" for i in range(29)))

        def names(*words: str) -> list[str]:
            return [r["name"] for r in self.json("check", *words)["results"]]

        shards = [names("--shard", f"{i}/3") for i in (1, 2, 3)]
        self.assertEqual(sorted(name for shard in shards for name in shard), sorted(names()))
        self.assertGreater(min(map(len, shards)), 4)
        self.assertEqual(names(str(self.folder / "sub"), "--shard", "2/3"), shards[1])
        self.assertEqual(names("--shard", "1/1000000"), [])

    def test_it_warns_of_an_event_that_never_happens(self) -> None:
        self.write("a.fsm", DOOR.replace("open + SHUT", "open + SHUT [shut]"))
        self.assertRegex(self.call("check").stderr, "^a.fsm:3:16: warning: the event 'SHUT' never happens\n")


if __name__ == "__main__":
    unittest.main()
