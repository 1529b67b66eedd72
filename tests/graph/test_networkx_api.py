import inspect
from fractions import Fraction

import networkx as nx
import pytest

from tests.graph.samples import random_edges
from vereda import InputError, astar_path, astar_path_length


def answer(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except nx.NetworkXException as error:
        return type(error)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
@pytest.mark.parametrize("cutoff", [None, 6, -1])
@pytest.mark.parametrize(
    "weight", ["weight", "absent", None, lambda u, v, data: None if u == v + 1 else len(data) + u]
)
def test_lengths_and_exceptions_match_networkx(kind, cutoff, weight):
    graph = kind()
    graph.add_weighted_edges_from((u, v, int(cost)) for u, v, cost in random_edges(3, 20, 45))
    for source in range(21):
        arguments = (graph, source, source * 7 % 20, None, weight)
        expected = answer(nx.astar_path_length, *arguments, cutoff=cutoff)
        assert repr(answer(astar_path_length, *arguments, cutoff=cutoff)) == repr(expected)
        if isinstance(expected, int):
            path = astar_path(*arguments, cutoff=cutoff)
            assert nx.is_path(graph, path) and (path[0], path[-1]) == arguments[1:3]


@pytest.mark.parametrize("ours", [astar_path, astar_path_length])
def test_the_arguments_are_networkx_s(ours):
    def arguments(function):
        parameters = inspect.signature(function).parameters.values()
        return [(each.name, each.kind, each.default) for each in parameters][:6]

    assert arguments(ours) == arguments(getattr(nx, ours.__name__))


def test_an_inconsistent_heuristic_still_gives_the_cheapest_path():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("S", "A", 1), ("S", "B", 4), ("A", "B", 1), ("B", "G", 4)])
    estimates = {("A", "G"): 5}
    assert astar_path(graph, "S", "G", lambda *pair: estimates.get(pair, 0)) == list("SABG")


def test_edits_and_views_are_seen():
    ring = nx.cycle_graph(7)
    assert astar_path(ring, 0, 2) == [0, 1, 2]
    assert astar_path(nx.restricted_view(ring, [1], []), 0, 2) == [0, 6, 5, 4, 3, 2]
    ring[0][1]["weight"] = Fraction(1, 3)
    assert astar_path_length(ring, 0, 2) == Fraction(4, 3)
    ring[0][1]["weight"] = -1
    with pytest.raises(InputError, match="-1"):
        astar_path(ring, 0, 2)


def test_only_the_edges_near_a_short_path_are_read():
    read = set()
    astar_path(nx.path_graph(1000), 500, 501, weight=lambda u, v, data: read.add(u) or 1)
    assert read <= {499, 500}


def test_a_cutoff_of_zero_is_a_cutoff():
    with pytest.raises(nx.NetworkXNoPath):
        astar_path(nx.path_graph(2), 0, 1, cutoff=0)


def test_a_view_is_asked_only_about_the_nodes_that_the_search_meets():
    asked = set()
    view = nx.subgraph_view(nx.path_graph(500), filter_node=lambda node: not asked.add(node))
    assert astar_path(view, 0, 3) == [0, 1, 2, 3]
    assert max(asked) < 10
