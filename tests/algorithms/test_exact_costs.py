"""Integers and fractions are added exactly, so no rounding can pass off a dearer path."""

import random
from fractions import Fraction

import networkx as nx
import pytest

import vereda

BIG = 2**53
NEAR_TIE = [("a", "c", BIG + 1), ("a", "b", BIG - 1), ("b", "c", 1)]


def ways(graph):
    return (
        lambda node: [(to, data["weight"]) for to, data in graph.succ[node].items()],
        lambda node: [(to, data["weight"]) for to, data in graph.pred[node].items()],
    )


def digraph(edges):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(edges)
    return graph


def every_answer(graph, start, goal, h=None, **budget):
    ahead, behind = ways(graph)
    query, options = (start, goal, ahead), {"heuristic": h, **budget}
    for algorithm in ("astar", "dijkstra", "bidirectional", "ida"):
        yield vereda.find_path(*query, predecessors=behind, algorithm=algorithm, **options)
    yield vereda.find_path(*query, queue="fibonacci", **options)
    yield vereda.find_path(*query, max_nodes=50, **options)
    yield list(vereda.anytime(*query, **options))[-1]
    yield vereda.DStar(*query, behind).plan(**budget)
    yield vereda.DStarLite(*query, behind).plan(**budget)


def test_a_saving_of_one_in_2_to_the_53_is_found():
    graph = digraph(NEAR_TIE)
    for result in every_answer(graph, "a", "c"):
        assert (result.path, result.cost, type(result.cost)) == (["a", "b", "c"], BIG, int)
    assert vereda.astar_path(graph, "a", "c") == ["a", "b", "c"]
    assert vereda.astar_path_length(graph, "a", "c") == BIG


@pytest.mark.parametrize("estimate", ["none", "float zero", "float half", "true"])
@pytest.mark.parametrize(
    ("unit", "speck"), [(BIG, 1), (10**30, 1), (10**13, 1), (Fraction(1, 3), Fraction(1, 10**20))]
)
def test_near_ties_match_networkx(unit, speck, estimate):
    for seed in range(25):
        chance = random.Random(seed)
        pairs = [(a, b) for a in range(7) for b in range(a + 1, 7) if chance.random() < 0.6]
        pairs += [(a, a + 1) for a in range(6)]
        graph = digraph((a, b, (b - a) * unit + chance.randrange(4) * speck) for a, b in pairs)
        true = nx.single_source_dijkstra_path_length(graph.reverse(), 6)
        h = {
            "none": None,
            "float zero": lambda node: 0.0,
            "float half": lambda node, true=true: float(true[node]) / 2,
            "true": true.get,
        }[estimate]
        for result in every_answer(graph, 0, 6, h):
            assert result.cost == nx.path_weight(graph, result.path, "weight") == true[0], result
            assert result.guarantee == "optimal"
        assert vereda.astar_path_length(graph, 0, 6, h and (lambda a, _, h=h: h(a))) == true[0]


@pytest.mark.parametrize("cost", [10**12 + 1, BIG + 1, 10**30 + 1])
def test_a_whole_max_cost_is_exact(cost):
    graph = digraph([("a", "b", cost - 1), ("b", "c", 1)])
    assert all(every_answer(graph, "a", "c", max_cost=cost))
    assert {r.reason for r in every_answer(graph, "a", "c", max_cost=cost - 1)} == {"max_cost"}
    with pytest.raises(nx.NetworkXNoPath):
        vereda.astar_path(graph, "a", "c", cutoff=cost - 1)


def test_a_path_that_may_be_beaten_by_one_is_not_called_optimal():
    ahead, _ = ways(digraph(NEAR_TIE))
    short_of_memory = vereda.find_path("a", "c", ahead, max_nodes=2)
    assert (short_of_memory.cost, short_of_memory.guarantee) == (BIG + 1, "bounded")
    first = next(vereda.anytime("a", "c", ahead, heuristic={"a": 0, "b": 1, "c": 0}.get))
    assert (first.cost, first.guarantee) == (BIG + 1, "bounded")


def test_a_heuristic_is_checked_exactly():
    ahead, _ = ways(digraph(NEAR_TIE))
    assert vereda.check_heuristic("a", "c", ahead, {"a": BIG, "b": 1, "c": 0}.get)
    report = vereda.check_heuristic("a", "c", ahead, {"a": BIG + 1, "b": 1, "c": 0}.get)
    assert report.worst_state == "a"
