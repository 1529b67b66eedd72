import math
import random

import networkx as nx
import pytest

import vereda
from vereda import Graph, InputError

BIG = 2**53
NEAR_TIE = [("a", "c", BIG + 1), ("a", "b", BIG - 1), ("b", "c", 1)]
OPTIMAL = ["auto", "astar", "dijkstra", "bidirectional", "ida"]


@pytest.mark.parametrize("is_prepared", [False, True])
def test_whole_costs_that_floats_would_round_are_refused(is_prepared):
    graph = Graph.from_edges(NEAR_TIE)
    if is_prepared:
        graph.prepare()
    for ask in (
        *(lambda name=name: graph.find_path("a", "c", algorithm=name) for name in OPTIMAL),
        lambda: graph.find_path("a", ["c"], heuristic=lambda node: 0),
        lambda: graph.search("a", "c").run(),
        lambda: graph.find_paths([("a", "b"), ("a", "c")]),
        lambda: graph.cost_matrix(["a", "b"], ["a", "b", "c", "c"]),
        lambda: vereda.find_path(graph.problem("a", "c")),
    ):
        with pytest.raises(InputError, match=r"2\*\*53"):
            ask()
    assert graph.find_path("a", "b").cost == BIG - 1
    assert graph.cost_matrix(["b", "c"], ["c", "a"]).tolist() == [[1, math.inf], [0, math.inf]]


def test_an_integer_past_64_bits_is_refused_and_a_float_is_not():
    with pytest.raises(InputError, match=r"edges\[0\].*exactly"):
        Graph.from_edges([("a", "c", 2**70 + 1), ("a", "b", 2**70 - 1), ("b", "c", 1)])
    assert Graph.from_edges([("a", "b", 1e30)]).find_path("a", "b").cost == 1e30


def test_a_whole_max_cost_is_exact():
    graph = Graph.from_edges([("a", "b", 10**12), ("b", "c", 1)])
    assert graph.find_path("a", "c", max_cost=10**12 + 1)
    assert graph.find_path("a", "c", max_cost=10**12).reason == "max_cost"


@pytest.mark.parametrize("tiny", [1e-9, 0])
@pytest.mark.parametrize("seed", range(6))
def test_a_chain_of_tiny_and_huge_costs_has_no_node_twice(seed, tiny):
    chance = random.Random(seed)
    edges = [(node, node + 1, chance.choice([tiny, tiny, 1, 1e9])) for node in range(20)]
    graph, chain = Graph.from_edges(edges, directed=False).prepare(), nx.path_graph(21)
    for start, paths in nx.all_pairs_shortest_path(chain):
        for goal, path in paths.items():
            for algorithm in OPTIMAL:
                assert graph.find_path(start, goal, algorithm=algorithm).path == path, algorithm
            assert (
                vereda.find_path(graph.problem(start, goal), algorithm="bidirectional").path == path
            )
