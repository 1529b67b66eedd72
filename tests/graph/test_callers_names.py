"""Errors speak of the caller's own nodes and keywords."""

from functools import partial

import pytest

import vereda
from vereda import Graph, InputError
from vereda.roads.town import HARBOUR, HILLTOP

GRAPH = Graph.from_edges([("home", "bridge", 1), ("bridge", "work", 1)])
LACKS_BRIDGE = {"home": 0, "work": 0}.get


def onward(number):
    return [(number + 1, 1)]


CALLS = {
    "find_path": lambda: partial(vereda.find_path, 0, 3, onward),
    "search": lambda: partial(vereda.search, 0, 3, onward),
    "anytime": lambda: partial(vereda.anytime, 0, 3, onward),
    "plan": lambda: vereda.DStarLite(0, 3, onward, onward).plan,
    "graph": lambda: partial(GRAPH.find_path, "home", "work"),
    "graph search": lambda: partial(GRAPH.search, "home", "work"),
    "graph batch": lambda: partial(GRAPH.find_paths, [("home", "work")]),
    "roads": lambda: partial(vereda.read_roads("town").find_path, HARBOUR, HILLTOP),
    "puzzle": lambda: partial(vereda.SlidingPuzzle(2, 2).solve, [1, 2, 3, 0]),
}


@pytest.mark.parametrize("call", CALLS)
def test_an_unknown_keyword_gets_a_suggestion(call):
    with pytest.raises(
        InputError, match=r"no option max_expansion=\. Did you mean max_expansions="
    ):
        CALLS[call]()(max_expansion=5)


@pytest.mark.parametrize("function", [vereda.find_path, vereda.search, vereda.anytime])
def test_the_named_arguments_are_suggested_too(function):
    with pytest.raises(InputError, match="Did you mean is_goal="):
        function(0, None, onward, isgoal=bool)
    with pytest.raises(InputError, match="Did you mean successors="):
        function(0, 3, succesors=onward)


def test_anytime_refuses_predecessors_by_name():
    with pytest.raises(InputError, match="no option predecessors="):
        vereda.anytime(0, 3, onward, predecessors=onward)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "greedy", "bidirectional", "ida"])
def test_a_heuristic_that_lacks_a_node_is_told_its_name(algorithm):
    with pytest.raises(InputError, match=r"^heuristic\('bridge'\) returned None"):
        GRAPH.find_path("home", "work", heuristic=LACKS_BRIDGE, algorithm=algorithm)


def test_so_are_a_check_a_reverse_heuristic_and_roads():
    with pytest.raises(InputError, match=r"^heuristic\('bridge'\)"):
        GRAPH.check_heuristic("home", "work", LACKS_BRIDGE)
    with pytest.raises(InputError, match=r"^reverse_heuristic\('work'\)"):
        GRAPH.find_path("home", "work", reverse_heuristic={}.get)
    asked = []
    with pytest.raises(InputError) as refusal:
        vereda.read_roads("town").find_path(HARBOUR, HILLTOP, heuristic=asked.append)
    assert f"heuristic({asked[-1]}) returned None" in str(refusal.value)
