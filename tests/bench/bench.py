"""Races fsmcheck against the installed peers, and times each command. docs/performance.md has the method."""
from __future__ import annotations

import argparse
import fnmatch
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import features
import printers
import race
import rates
import timed

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "performance.md"


def table(heading: list[str], rows: Iterable[list[str]]) -> str:
    """Prints each row as it comes, and gives the whole as Markdown."""
    lines = []
    for cells in (heading, ["---"] * len(heading)), rows:
        for row in cells:
            lines.append(f"| {' | '.join(row)} |")
            print(lines[-1], flush=True)
    return "\n".join(lines)


def publish(section: str, text: str) -> None:
    """Replaces what stands between the page's two markers for `section`."""
    start, end = f"<!-- {section} -->", f"<!-- /{section} -->"
    PAGE.write_text(re.sub(f"{start}.*{end}", lambda _: f"{start}\n{text}\n{end}", PAGE.read_text(), flags=re.DOTALL))


def run_races(cases: list[str], options: argparse.Namespace) -> bool:
    rows: list[race.Row] = []

    def each() -> Iterable[list[str]]:
        for case in cases:
            model = race.CASES[case]()
            rows.append(race.race(case, model, options.program, options.flags, options.limit, not options.alone))
            yield rows[-1].cells()

    if options.alone:  # There is no lead to show or publish.
        table(["Case", "Answer", "fsmcheck"], ([case, answer, ours] for case, answer, _, _, ours, _ in each()))
        print()
        return all(row.ours.verdict == row.truth for row in rows)
    text = table(race.HEADING, each())
    print(f"\n{race.summary(rows)}\n")
    if options.publish and len(cases) == len(race.CASES):
        publish("races", f"{text}\n\n{race.summary(rows)}")
    return all(row.lead >= options.lead for row in rows)


def run_rates(spaces: list[str], options: argparse.Namespace) -> None:
    text = table(rates.HEADING, ([f"`{space}`", *rates.SPACES[space](options.program)] for space in spaces))
    print()
    if options.publish and len(spaces) == len(rates.SPACES):
        publish("rates", text)


def run_timed(cases: list[str], options: argparse.Namespace) -> bool:
    if not timed.has_peer():
        print("The timed families are left out: TChecker's tck-reach is not on the path.\n")
        return True
    leads: list[float] = []
    text = table(timed.HEADING, timed.rows(cases, options.program, options.limit, leads))
    print(f"\n{timed.summary(leads)}\n")
    if options.publish and len(cases) == len(timed.CASES):
        publish("timed", f"{text}\n\n{timed.summary(leads)}")
    return bool(min(leads) >= options.lead)


def run_jobs(jobs: list[str], options: argparse.Namespace) -> bool:
    text = table(features.HEADING, (features.row(job, options.program, options.limit) for job in jobs))
    if options.publish and len(jobs) == len(features.JOBS):
        publish("commands", text)
    return "failed" not in text


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"],
                        help="rows to run, such as 'filter-*', or whole tables: races, timed, rates, commands")
    parser.add_argument("--program", default=str(ROOT / "build" / "fsmcheck"),
                        type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--flags", default="", help="more flags for fsmcheck in a race, as in --flags='--engine smt'")
    parser.add_argument("--limit", type=float, default=10, help="seconds for one run")
    parser.add_argument("--lead", type=float, default=2, help="exit 1 if any case leads by less")
    parser.add_argument("--alone", action="store_true", help="time fsmcheck without the peers")
    parser.add_argument("--publish", action="store_true", help="rewrite each table that was run whole in the docs")
    parser.add_argument("--write", type=Path, help="write the races' models as .fsm files to this folder and stop")
    options = parser.parse_args()

    def chosen(section: str, names: Iterable[str]) -> list[str]:
        return [name for name in names
                if any(pattern == section or fnmatch.fnmatch(name, pattern) for pattern in options.patterns)]

    cases, spaces, jobs = chosen("races", race.CASES), chosen("rates", rates.SPACES), chosen("commands", features.JOBS)
    networks = chosen("timed", timed.CASES)
    if not cases + networks + spaces + jobs:
        every = [*race.CASES, *timed.CASES, *rates.SPACES, *features.JOBS]
        parser.error(f"nothing matches; there are {', '.join(every)}")
    if options.write:
        options.write.mkdir(parents=True, exist_ok=True)
        for case in cases:
            (options.write / f"{case}.fsm").write_text(printers.fsm(race.CASES[case]()))
        for case in networks:
            (options.write / f"{case}.fsm").write_text(timed.to_fsm(timed.network_of(case)))
        return 0
    won = not cases or run_races(cases, options)
    won = (not networks or run_timed(networks, options)) and won
    if spaces:
        run_rates(spaces, options)
    finished = not jobs or run_jobs(jobs, options)
    return 0 if won and finished else 1


if __name__ == "__main__":
    sys.exit(main())
