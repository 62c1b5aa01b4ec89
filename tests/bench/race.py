"""Times fsmcheck beside every installed peer, on the same models, and gives its lead over the fastest of them."""
from __future__ import annotations

import statistics
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import families
import peers
import protocols
from model import Model
from peers import Outcome

CASES = families.CASES | protocols.CASES
HEADING = ["Case", "Answer", "Fastest peer", "Its time", "fsmcheck", "Lead"]


@dataclass
class Row:
    case: str
    truth: str
    peer: str | None  # None if no peer answered within the limit
    peer_seconds: float
    ours: Outcome

    @property
    def lead(self) -> float:
        return self.peer_seconds / self.ours.seconds if self.ours.verdict == self.truth else 0

    def cells(self) -> list[str]:
        over = "" if self.peer else "over "
        ours = duration(self.ours.seconds) if self.ours.verdict == self.truth else self.ours.verdict
        lead = f"{self.lead:.{1 if self.lead < 20 else 0}f}x"
        theirs = over + duration(self.peer_seconds)
        return [f"`{self.case}`", self.truth, self.peer or "none", theirs, ours, over + lead]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.02 else 0}f} ms"


def best_of_three(run: Callable[[], Outcome | None]) -> Outcome | None:
    """Short runs are noisy, so they are repeated."""
    outcome = run()
    if outcome is None or not outcome.decided or outcome.seconds > 1:
        return outcome
    return min([outcome, run() or outcome, run() or outcome], key=lambda o: o.seconds)


def race(case: str, model: Model, program: str, flags: str, limit: float, with_peers: bool) -> Row:
    truth = "found" if model.reachable else "none"
    with tempfile.TemporaryDirectory() as path:
        folder, fastest, seconds = Path(path), None, limit
        for peer, run in peers.installed().items() if with_peers else []:
            # A peer is stopped once it is slower than an earlier one, since it can no longer change the lead.
            outcome = best_of_three(partial(run, model, folder, min(limit, seconds + 0.1)))
            if outcome and outcome.decided and outcome.verdict != truth:
                sys.exit(f"{case}: {peer} did not answer {truth}; the model or its printer is at fault")
            if outcome and outcome.decided and outcome.seconds < seconds:
                fastest, seconds = peer, outcome.seconds
        ours = best_of_three(partial(peers.fsmcheck, model, folder, limit, program, flags))
    assert ours
    return Row(case, truth, fastest, seconds, ours)


def summary(rows: list[Row]) -> str:
    mean = statistics.geometric_mean(max(row.lead, 0.01) for row in rows)
    worst = min(rows, key=lambda row: row.lead)
    lost = ", ".join(f"`{row.case}`" for row in rows if row.lead < 1) or "none"
    return f"Geometric mean of the leads: {mean:.0f}x. Least: {worst.lead:.1f}x, on `{worst.case}`. Cases lost: {lost}."
