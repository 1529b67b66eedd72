"""Random graphs, and checks of paths that owe nothing to Vereda."""

import math
import random
from itertools import pairwise

import pytest


def random_edges(seed, node_count=30, edge_count=80):
    """With loops, parallel edges, zero and fractional costs, and usually unreachable pairs."""
    chance = random.Random(seed)
    return [
        (
            chance.randrange(node_count),
            chance.randrange(node_count),
            chance.choice([0, chance.randrange(1, 9), chance.uniform(0, 9)]),
        )
        for _ in range(edge_count)
    ]


def lattice_edges(side, seed=0):
    chance = random.Random(seed)
    return [
        (node, node + step, chance.randrange(1, 20))
        for node in range(side * side)
        for step in (1, side)
        if node + step < side * side and (step == side or (node + 1) % side)
    ]


def cheapest_arcs(edges):
    cheapest = {}
    for start, end, cost in edges:
        cheapest[start, end] = min(cost, cheapest.get((start, end), math.inf))
    return cheapest


def assert_cheapest(result, start, goal, arcs, optimum):
    assert result.cost == pytest.approx(optimum, rel=1e-9)
    assert result.guarantee == "optimal"
    if optimum == math.inf:
        assert (result.status, result.path) == ("unreachable", [])
    else:
        assert (result.status, result.path[0], result.path[-1]) == ("found", start, goal)
        assert sum(arcs[step] for step in pairwise(result.path)) == pytest.approx(optimum, rel=1e-9)


def outcome(result):
    return result.status, result.cost, [*map(str, result.path)], result.expanded
