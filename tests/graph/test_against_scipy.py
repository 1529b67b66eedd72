"""Every way to search a graph, between several ends, against SciPy's Dijkstra."""

import math
import random

import numpy as np
import pytest
from scipy.sparse import csgraph

import vereda
from tests.graph.samples import assert_cheapest, cheapest_arcs, random_edges

WAYS = [
    {},
    *({"algorithm": name} for name in ("astar", "dijkstra", "bidirectional")),
    *({"heuristic": name} for name in ("straight_line", "landmarks", "zero")),
    {"heuristic": "landmarks", "queue": "fibonacci"},
    {"algorithm": "bidirectional", "queue": "fibonacci"},
]


@pytest.mark.parametrize("seed", range(12))
def test_lists_of_ends_under_every_option(seed):
    chance, edges = random.Random(seed), random_edges(seed, edge_count=40 + 5 * seed)
    arcs, dense = cheapest_arcs(edges), np.full((30, 30), math.inf)
    for step, cost in arcs.items():
        dense[step] = cost
    true = csgraph.dijkstra(csgraph.csgraph_from_dense(dense, null_value=math.inf))
    places = {node: (chance.random(), chance.random()) for node in range(30)}
    graph = vereda.Graph.from_edges(edges, coordinates=places)
    for _ in ("plain", "prepared"):
        for rows, columns in ((30, 30), (30, 1), (2, 30)):
            matrix = graph.cost_matrix(range(rows), range(columns))
            assert matrix == pytest.approx(true[:rows, :columns])
        for _ in range(15):
            starts, goals = (chance.sample(range(30), chance.choice([1, 1, 3])) for _ in "ab")
            optimum = true[np.ix_(starts, goals)].min()
            for way in WAYS:
                stepped = [] if "queue" in way else [graph.search(starts, goals, **way).run()]
                for result in (graph.find_path(starts, goals, **way), *stepped):
                    ends = result.path or [starts[0], goals[0]]
                    assert ends[0] in starts and ends[-1] in goals and type(result.cost) is float
                    assert_cheapest(result, ends[0], ends[-1], arcs, optimum)
                if 0 < optimum < math.inf:
                    assert graph.find_path(starts, goals, max_cost=optimum, **way)
                    assert not graph.find_path(starts, goals, max_cost=0.999 * optimum, **way)
            assert graph.find_path(starts, goals, weight=2).cost <= 2 * optimum + 1e-9
            assert vereda.find_path(graph.problem(starts, goals)).cost == pytest.approx(optimum)
        graph.prepare()
