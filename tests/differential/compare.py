#!/usr/bin/env python3
"""Asks fsmcheck random questions and judges each verdict and trace by brute force. Failing specs are kept."""
from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from definitions import text_with_definitions
from generate import case
from generate_protocols import protocol_case, protocol_text
from judge import objection
from semantics import Behaviour
from traces import Query

ENGINES = ["auto", "explicit", "smt", "sat", "bdd", "all"]


def ask(program: str, path: Path, spec: Behaviour, queries: list[Query], engine: str, tally: Counter[str]) -> list[str]:
    """Counts the verdicts, and gives what is wrong with them."""
    may_go_on = engine == "smt" and spec.has_ints and any(q.bound is None for q in queries)
    command = [program, "check", str(path), "--json", "--engine", engine, "--timeout", "3" if may_go_on else "60"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (0, 1, 3) or not done.stdout:
        return [f"exit {done.returncode}: {done.stderr}"]
    results = json.loads(done.stdout)["results"]
    if [r["name"] for r in results] != [q.name for q in queries]:
        return ["the answers are not those of the queries"]
    tally.update(r["verdict"] for r in results)
    complaints = [f"{q.name}: {why}" for q, r in zip(queries, results) if (why := objection(spec, q, r, engine))]
    failed = {r["verdict"] for r in results if not r["ok"]}
    if done.returncode != (0 if not failed else 3 if failed == {"unknown"} else 1):
        complaints.append(f"exit {done.returncode} does not follow from the answers")
    return complaints


def drawn(seed: int, with_data: bool, bounded: bool) -> tuple[Behaviour, list[Query], str]:
    def asked(queries: list[Query]) -> list[Query]:
        return [q for q in queries if q.bound is not None or not bounded]

    if with_data:
        protocol, queries = protocol_case(seed)
        return protocol, asked(queries), protocol_text(protocol, asked(queries), as_charts=seed % 3 == 2)
    spec, queries = case(seed)
    return spec, asked(queries), text_with_definitions(spec, asked(queries), Random(seed))


def compare(program: str, engines: list[str], seeds: range, bounded: bool = False,
            with_data: bool = False) -> Counter[str]:
    """Prints each complaint. Gives the number of each verdict, and of complaints under "wrong"."""
    folder, tally = Path(tempfile.mkdtemp(prefix="fsmcheck-differential-")), Counter[str]()
    for seed in seeds:
        spec, queries, text = drawn(seed, with_data, bounded)
        for engine in engines if queries else []:
            path = folder / f"{seed}-{engine}.fsm"
            path.write_text(text)
            complaints = ask(program, path, spec, queries, engine, tally)
            tally["wrong"] += len(complaints)
            for complaint in complaints:
                print(f"{path} {complaint}", flush=True)
            if not complaints:
                path.unlink()
    if not tally["wrong"]:
        folder.rmdir()
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fsmcheck", help="the program")
    parser.add_argument("--engine", choices=ENGINES, action="append", help="by default auto; it may be repeated")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--specs", type=int, default=100, help="how many seeds")
    parser.add_argument("--bounded", action="store_true", help="leave out the queries that have no bound")
    parser.add_argument("--data", action="store_true", help="draw specs with data types and channels")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.specs)
    tally = compare(options.fsmcheck, options.engine or ["auto"], seeds, options.bounded, options.data)
    wrong = tally.pop("wrong", 0)
    print(f"{wrong} wrong of {tally.total()} answers ({', '.join(f'{n} {verdict}' for verdict, n in tally.items())})")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
