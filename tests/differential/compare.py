#!/usr/bin/env python3
"""Asks fsmcheck random questions and judges each verdict and trace by brute force. Failing specs are kept."""
from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from definitions import text_with_definitions
from generate import case as plain_case
from generate_protocols import protocol_case, protocol_text
from judge import objection
from refinement import Comparison, comparison
from semantics import Behaviour, Json
from traces import Query

ENGINES = ["auto", "explicit", "smt", "sat", "bdd", "all"]
JUDGED = ["name", "verdict", "ok", "proved", "vacuous", "shortest", "trace"]  # all that the judge reads of an answer


@dataclass
class Case:
    spec: Behaviour
    queries: list[Query]
    text: str
    comparison: Comparison | None = None  # the last query
    known: dict[str, str | None] = field(default_factory=dict)  # objections by answer, since engines often agree

    def objection(self, query: Query, result: Json, engine: str) -> str | None:
        claim = repr([result.get(key) for key in JUDGED]) + engine * (result["verdict"] == "unknown")
        if claim not in self.known:
            self.known[claim] = objection(self.spec, query, result, engine)
        return self.known[claim]


def ask(program: str, path: Path, case: Case, engine: str, tally: Counter[str]) -> list[str]:
    """Counts the verdicts, and gives what is wrong with them."""
    may_go_on = engine == "smt" and case.spec.has_ints and any(q.bound is None for q in case.queries)
    command = [program, "check", str(path), "--json", "--engine", engine, "--timeout", "3" if may_go_on else "60"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        return [f"exit {done.returncode}: {done.stderr}"]
    results = json.loads(done.stdout)["results"]
    if [r["name"] for r in results] != [q.name for q in case.queries] + ["E"] * bool(case.comparison):
        return ["the answers are not those of the queries"]
    tally.update(r["verdict"] for r in results)
    objections = [case.objection(query, result, engine) for query, result in zip(case.queries, results)]
    objections += [case.comparison.objection(results[-1], engine)] if case.comparison else []
    is_beyond = engine == "bdd" and re.search(r"\+ (always|done)|raise", case.text)  # It takes no micro-steps.
    complaints = [f"{result['name']}: {why}" for result, why in zip(results, objections)
                  if why and not (is_beyond and result["verdict"] == "unknown")]
    failed = {r["verdict"] for r in results if not r["ok"]}
    if done.returncode != (0 if not failed else 3 if failed == {"unknown"} else 1):
        complaints.append(f"exit {done.returncode} does not follow from the answers")
    return complaints


def drawn(seed: int, kind: str, bounded: bool) -> Case:
    def asked(queries: list[Query]) -> list[Query]:
        return [q for q in queries if q.bound is not None or not bounded]

    if kind == "data":
        protocol, queries = protocol_case(seed)
        compared = comparison(protocol, Random(seed)) if seed % 4 == 1 and not bounded else None
        text = protocol_text(protocol, asked(queries), Random(seed) if seed % 3 == 2 else None)
        return Case(protocol, asked(queries), text + (compared.text if compared else ""), compared)
    spec, queries = plain_case(seed)
    return Case(spec, asked(queries), text_with_definitions(spec, asked(queries), Random(seed)))


def compare(program: str, engines: list[str], seeds: range, kind: str = "plain",
            bounded: bool = False) -> dict[str, Counter[str]]:
    """Prints each complaint. Gives for each engine the number of each verdict, and of complaints under "wrong"."""
    tallies = {engine: Counter[str]() for engine in engines}
    for seed in seeds:
        case = drawn(seed, kind, bounded)
        folder = Path(tempfile.mkdtemp(prefix=f"fsmcheck-differential-{seed}-"))
        path, is_wrong = folder / "spec.fsm", False
        path.write_text(case.text)
        if case.comparison and case.comparison.reference:
            (folder / "reference.fsm").write_text(case.comparison.reference)
        for engine in engines if case.queries else []:
            for complaint in ask(program, path, case, engine, tallies[engine]):
                print(f"{path} {engine} {complaint}", flush=True)
                tallies[engine]["wrong"] += 1
                is_wrong = True
        if not is_wrong:
            shutil.rmtree(folder)
    return tallies


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsmcheck", help="the program")
    parser.add_argument("--engine", choices=ENGINES, action="append", help="by default auto; it may be repeated")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--specs", type=int, default=100, help="how many seeds")
    parser.add_argument("--bounded", action="store_true", help="leave out the queries that have no bound")
    parser.add_argument("--data", action="store_const", dest="kind", const="data", default="plain",
                        help="draw specs with data types, channels and refinement")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.specs)
    tallies = compare(options.fsmcheck, options.engine or ["auto"], seeds, options.kind, options.bounded)
    is_wrong = any(tally["wrong"] for tally in tallies.values())
    for engine, tally in tallies.items():
        wrong = tally.pop("wrong", 0)
        verdicts = ", ".join(f"{n} {verdict}" for verdict, n in sorted(tally.items()))
        print(f"{engine}: {wrong} wrong of {tally.total()} answers ({verdicts})")
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
