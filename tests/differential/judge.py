"""Holds one of the checker's answers against brute force."""
from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from expressions import mentions, parts
from semantics import Behaviour, Json, Step, remembered
from traces import (DEEPEST, FUTURE, MOST_TRACES, PAST, STEP_ATOMS, Query, Trace, plain, shortest_witness,
                    traces_of_length)


def readings(spec: Behaviour, shown: Json) -> list[Trace]:
    """Every legal trace that prints as `shown`, less a last step that faults."""
    states = [spec.state_shown(state) for state in shown["states"]]
    found = [Trace(spec, states[:1], [])] if states[0] in spec.initial() else []
    for i, said in enumerate(shown["steps"]):
        after = states[i + 1] if i + 1 < len(states) else None
        steps = [s for s in spec.steps(states[i]) if s.after == after and spec.is_shown_as(s, shown, i)]
        if after is None:
            return found if steps else []
        movers = {taken["machine"] for taken in said["by"]}
        steps = [s for s in steps if s.outputs == set(said["outputs"]) and set(s.movers) == movers]
        found = [Trace(spec, t.states + [after], t.steps + [s]) for t in found for s in steps]
    return found


def repetitions(trace: Trace, loop: int) -> Iterator[tuple[Trace, list[int]]]:
    """Its loop taken more often, with where each round starts. With no bound it need not close on every variable."""
    def likes(t: Trace, model: Step) -> Iterator[Trace]:
        return (Trace(t.spec, t.states + [s.after], t.steps + [s]) for s in t.spec.steps(t.states[-1])
                if s.after and (s.event, s.arguments, s.movers) == (model.event, model.arguments, model.movers))

    longer, turn = [trace], trace.steps[loop:]
    for _ in range(DEEPEST):
        for model in turn:
            longer = list(islice((like for t in longer for like in likes(t, model)), MOST_TRACES))
        yield from ((t, list(range(loop, len(t.steps), len(turn)))) for t in longer)


@remembered
def is_vacuous(spec: Behaviour, query: Query) -> bool | None:
    """None where the language leaves it open, or brute force cannot tell."""
    if query.kind != "check":
        return False
    op, *operands = query.formula
    if op != "always" or operands[0][0] != "implies" or mentions(premise := operands[0][1], *FUTURE):
        return None
    is_met = shortest_witness(spec, Query("", "reach", premise, query.bound), query.bound) is not None
    if is_met:  # Then a premise within it or within its conclusion may still not be.
        return None if sum(part[0] in ("implies", "leadsto") for part in parts(query.formula)) > 1 else False
    return None if query.bound is None and mentions(premise, *PAST) else True


def objection_to_failure(query: Query, shown: Json, trace: Trace) -> str | None:
    """An invariant fails at the first state where it is false."""
    if ("failure" in shown) != (query.kind == "check"):
        return "just a counterexample says which part fails"
    op, *operands = query.formula
    if query.kind != "check" or op != "always" or mentions(operands[0], "possibly", *FUTURE, *PAST, *STEP_ATOMS):
        return None
    due = next(i for i in range(len(trace.states)) if not trace.finite(plain(operands[0]), i))
    return None if shown["failure"]["step"] == due else f"it fails at step {due}"


def objection_to_none(spec: Behaviour, query: Query, result: Json) -> str | None:
    bound = None if result["proved"] and query.kind != "run" else query.bound
    if query.bound is None and not result["proved"]:
        return "none, with no bound and no proof"
    if (length := shortest_witness(spec, query, bound)) is not None:
        return f"none, but a witness of {length} steps exists"
    if spec.nearest_fault(bound):
        return "none, but a fault is within reach"
    return None if is_vacuous(spec, query) in (None, result["vacuous"]) else "`vacuous` is wrong"


def objection_to_trace(spec: Behaviour, query: Query, result: Json) -> str | None:
    verdict, shown = result["verdict"], result["trace"]
    length = len(shown["steps"])
    if query.bound is not None and length > query.bound:
        return "the trace is longer than the bound"
    legal = readings(spec, shown)
    if not legal or (verdict == "fault") != (len(shown["states"]) == length):
        return "the spec has no such trace"
    if (fault := spec.nearest_fault(query.bound)) and query.kind != "check":
        witness = shortest_witness(spec, query, fault - 1) if query.kind == "reach" else None
        if verdict != (due := "fault" if witness is None else "found"):
            return f"{verdict}, but the answer is {due}"
    if verdict == "fault":
        return None
    loops = [] if shown["loop"] is None else [shown["loop"]]
    is_open = any(shown["states"][loop] != shown["states"][-1] for loop in loops)
    if any(loop not in range(length) for loop in loops) or (is_open and query.bound is not None):
        return "the loop does not close"
    if shown["ends"] and not legal[0].ends:
        return "the trace is said to end where a step is enabled"
    lassos = (repetitions(t, loops[0]) if is_open else [(t, loops)] for t in legal)
    if not any(t.is_witness(query, starts) for each in lassos for t, starts in each):
        return "the trace is no witness"
    if problem := objection_to_failure(query, shown, legal[0]):
        return problem
    if query.kind == "run":
        full = traces_of_length(spec, query.bound) if query.bound and length < query.bound else []
        return "a trace of the full length exists" if any(t.finite(plain(query.formula)) for t in full) else None
    least = shortest_witness(spec, query, query.bound) if result["shortest"] else None
    return f"called shortest, but {least} steps suffice" if least is not None and least < length else None


def may_be_unknown(spec: Behaviour, query: Query, engine: str) -> bool:
    """What an engine on its own need not decide."""
    if engine == "bdd":  # It has no lassos, and no runs of an exact length.
        is_about_states = query.kind == "reach" and not mentions(query.formula, *FUTURE)
        return spec.has_ints or spec.has_reals or not is_about_states
    if mentions(query.formula, "possibly"):
        return engine in ("smt", "sat") and spec.has_ints or spec.has_reals
    if spec.has_ints and (engine == "sat" or (engine == "smt" and query.bound is None)):
        return True
    if engine == "explicit":  # Search need not decide whether some fair lasso fits within a bound.
        return spec.has_reals or (query.kind == "check" and query.bound is not None)
    return engine == "sat" and spec.has_reals


def objection(spec: Behaviour, query: Query, result: Json, engine: str) -> str | None:
    verdict = result["verdict"]
    if result["ok"] != (verdict == ("none" if query.kind == "check" else "found") and not result["vacuous"]):
        return "`ok` does not follow from the verdict"
    if verdict == "unknown":
        return None if may_be_unknown(spec, query, engine) else f"unknown: {result['method']}"
    return (objection_to_none if verdict == "none" else objection_to_trace)(spec, query, result)
