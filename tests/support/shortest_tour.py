"""The length of the shortest tour of a graph's edges, as a minimum-cost flow. It shares nothing with the checker."""
from __future__ import annotations

from collections import Counter

RESTART, END = "(restart)", "(end)"


def shortest_tour(start: str, edges: list[tuple[str, str]]) -> int:
    """Every edge must be reachable. A restart costs a step, and the tour may end anywhere."""
    surplus: Counter[str] = Counter({start: 1, END: -1})
    for source, target in edges:
        surplus[source] -= 1
        surplus[target] += 1
    nodes = [node for node in surplus if node != END]
    costs = dict.fromkeys(edges, 1) | {(RESTART, start): 1} | {(n, to): 0 for n in nodes for to in (RESTART, END)}
    flow: Counter[tuple[str, str]] = Counter()
    while distance := {node: 0 for node in surplus if surplus[node] > 0}:
        hops = [(a, b, cost, (a, b), 1) for (a, b), cost in costs.items()]
        hops += [(b, a, -costs[a, b], (a, b), -1) for (a, b), amount in flow.items() if amount]
        came: dict[str, tuple[str, tuple[str, str], int]] = {}
        has_changed = True
        while has_changed:  # Bellman and Ford
            has_changed = False
            for a, b, cost, arc, sign in hops:
                if a in distance and (b not in distance or distance[a] + cost < distance[b]):
                    distance[b], came[b], has_changed = distance[a] + cost, (a, arc, sign), True
        node = min((node for node in surplus if surplus[node] < 0), key=distance.__getitem__)
        sink, path = node, []
        while node in came:
            node, arc, sign = came[node]
            path.append((arc, sign))
        amount = min(surplus[node], -surplus[sink], *(flow[arc] for arc, sign in path if sign < 0))
        surplus.update({node: -amount, sink: amount})
        flow.update({arc: sign * amount for arc, sign in path})
    return len(edges) + sum(costs[arc] * amount for arc, amount in flow.items())
