"""Mistakes that are common in other pathfinders, each with an input that would expose it."""

import math

import pytest

import vereda
from tests.algorithms.spaces import EXACT, GENERAL, Space, grid_steps, needs, octile

ROOT_2 = math.sqrt(2)
exact = pytest.mark.parametrize("algorithm", EXACT)


def solve(space, start, goal, algorithm, **keywords):
    keywords |= needs(algorithm, space.predecessors)
    return vereda.find_path(start, goal, space.successors, **keywords)


@exact
def test_a_closed_state_is_reopened(algorithm):
    space = Space({("S", "A"): 1, ("S", "B"): 4, ("A", "B"): 1, ("B", "G"): 4})
    result = solve(space, "S", "G", algorithm, heuristic=lambda state: 5 * (state == "A"))
    assert (result.path, result.cost, result.guarantee) == (list("SABG"), 6, "optimal")


@exact
def test_the_goal_is_tested_when_taken_not_when_generated(algorithm):
    space = Space({("S", "G"): 10, ("S", "A"): 1, ("A", "G"): 1})
    assert solve(space, "S", "G", algorithm).cost == 2


@exact
def test_h_is_not_added_into_g(algorithm):
    # Many short steps would gather many estimates, and lose to the one long step.
    space = Space({(0, 5): 6} | {(n, n + 1): 1 for n in range(5)})
    result = solve(space, 0, 5, algorithm, heuristic=lambda n: 5 - n, trace=True)
    assert (result.path, result.cost) == ([0, 1, 2, 3, 4, 5], 5)
    assert all(event.g == event.state for event in result.trace if event.state < 5 and event.h)


@pytest.mark.parametrize("algorithm", GENERAL)
def test_the_path_is_not_the_closed_list(algorithm):
    space = Space({("S", "dead end"): 1, ("S", "A"): 2, ("A", "G"): 2})
    result = solve(space, "S", "G", algorithm, trace=True)
    assert "dead end" in {event.state for event in result.trace}
    assert result.path == ["S", "A", "G"]


@pytest.mark.parametrize("queue", ["binary", "fibonacci"])
def test_the_open_list_is_never_scanned(queue):
    looks = [0]

    class Watched(int):
        def __hash__(self):
            looks[0] += 1
            return int(self)

        def __eq__(self, other):
            looks[0] += 1
            return int(self) == int(other)

    def fan(state):
        return [(Watched(n), n) for n in range(1, 2001)] if state == 0 else [(Watched(2000), 5000)]

    result = vereda.find_path(Watched(0), Watched(2000), fan, queue=queue)
    assert result.expanded == 2001
    assert looks[0] < 20 * result.expanded


def test_bidirectional_does_not_stop_at_first_contact():
    steps = grid_steps([".##.", ".#..", "...."], diagonal=ROOT_2)
    for heuristic in (None, lambda cell: octile(cell, (2, 3))):
        result = vereda.find_path(
            (0, 0), (2, 3), steps, heuristic=heuristic, **needs("bidirectional", steps)
        )
        assert result.cost == pytest.approx(3 + ROOT_2)
    # Here the halves touch first at M, on the dearer way.
    edges = {("S", "M"): 4, ("M", "G"): 4, ("S", "A"): 2, ("A", "B"): 3, ("B", "G"): 2}
    assert solve(Space(edges), "S", "G", "bidirectional").path == list("SABG")


def test_bidirectional_reverses_directed_edges():
    ring = Space({(n, (n + 1) % 6): 1 for n in range(6)} | {(0, 7): 9, (0, 8): 9})
    assert solve(ring, 0, 5, "bidirectional").path == [0, 1, 2, 3, 4, 5]
    with pytest.raises(vereda.InputError, match="predecessors=successors"):
        vereda.find_path(0, 5, ring.successors, algorithm="bidirectional")
    with pytest.raises(vereda.InputError, match=r"successors\(0\) gives no such step"):
        vereda.find_path(0, 5, ring.successors, **needs("bidirectional", ring.successors))


@exact
def test_no_zigzag_on_open_ground(algorithm):
    steps = grid_steps(["....."] * 3, diagonal=ROOT_2)
    result = vereda.find_path((1, 0), (1, 4), steps, **needs(algorithm, steps))
    assert (result.path, result.cost) == ([(1, col) for col in range(5)], 4)


def test_a_search_resumes_two_expansions_at_a_time():
    search = vereda.search((0, 0), (0, 5), grid_steps(["......"]))
    assert search.step(2) is None
    assert search.step(2) is None
    assert search.step(2).cost == 5


@pytest.mark.parametrize("algorithm", GENERAL)
def test_a_goal_cut_off_is_unreachable(algorithm):
    steps = grid_steps(["...#."] * 3)
    assert (
        vereda.find_path((0, 0), (2, 4), steps, **needs(algorithm, steps)).status == "unreachable"
    )


@pytest.mark.parametrize(
    ("diagonal", "heuristic", "worst"),
    [
        pytest.param(ROOT_2, sum, (4, 4), id="manhattan with diagonals"),
        pytest.param(0.5, lambda cell: math.hypot(*cell), (4, 4), id="euclid with cheap diagonals"),
    ],
)
def test_the_checker_catches_a_heuristic_made_for_other_moves(diagonal, heuristic, worst):
    report = vereda.check_heuristic((2, 2), (0, 0), grid_steps(["....."] * 5, diagonal), heuristic)
    assert (report.admissible, report.worst_state) == (False, worst)
