"""Traces, budgets, stepping and the heuristic check on grids."""

import _thread
import math

import numpy as np
import pytest

import vereda
from tests.grid.reference import random_model
from vereda import Grid, InputError
from vereda.grid.search.distances import HEURISTICS


def cluttered(side=150):
    walls = np.random.default_rng(0).random((side, side)) < 0.2
    walls[:2, :2] = walls[-2:, -2:] = False
    return Grid.from_walls(walls), (0, 0), (side - 1, side - 1)


@pytest.mark.parametrize(
    "algorithm", [a.name for a in vereda.CATALOGUE.values() if not a.exponential]
)
def test_a_trace_tells_the_search_that_ran(algorithm):
    grid, start, goal = cluttered()
    plain, heard = grid.find_path(start, goal, algorithm=algorithm), []
    traced = grid.find_path(start, goal, algorithm=algorithm, trace=True)
    grid.find_path(start, goal, algorithm=algorithm, trace=heard.append)
    assert plain.trace is None and list(traced.trace) == heard
    assert np.array_equal(plain.path, traced.path)
    expanded = [event for event in heard if event.kind == "expanded"]
    assert (len(expanded), len(heard) - len(expanded)) == (plain.expanded, plain.generated)
    assert (heard[0].kind, heard[0].state, heard[0].parent) == ("opened", start, None)


@pytest.mark.parametrize("options", [{}, {"weight": 2}, {"algorithm": "greedy"}])
def test_each_expansion_takes_the_least_f_and_the_newest_among_equals(options):
    grid, start, goal = cluttered(40)
    waiting = {}
    for order, event in enumerate(grid.find_path(start, goal, trace=True, **options).trace):
        if event.kind == "expanded":
            assert waiting.pop(event.state) < min(waiting.values(), default=(math.inf, 0))
        else:
            assert (event.kind == "improved") == (event.state in waiting)
            waiting[event.state] = (event.f, -order)


def test_ties_lead_straight_across_open_ground():
    result = Grid.from_walls(np.zeros((300, 700))).find_path((5, 3), (290, 690), algorithm="astar")
    assert result.expanded == len(result.path)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "bidirectional"])
def test_budgets(algorithm):
    grid, start, goal = cluttered()
    needed = grid.find_path(start, goal, algorithm=algorithm).expanded
    assert grid.find_path(start, goal, algorithm=algorithm, max_expansions=needed)
    for budget in ({"max_expansions": needed - 1}, {"max_expansions": 0}, {"time_limit": 0}):
        result = grid.find_path(start, goal, algorithm=algorithm, **budget)
        assert (result.status, result.reason, len(result.path)) == ("stopped", *budget, 0)
        assert result.expanded == budget.get("max_expansions", 0)


def test_a_callable_heuristic_is_the_callers_word():
    grid, start, goal = cluttered(20)
    result = grid.find_path(start, goal, heuristic=lambda cell: math.dist(cell, goal), trace=True)
    assert (result.algorithm, result.assumes) == ("astar", "admissible")
    assert result.cost == pytest.approx(grid.find_path(start, goal).cost)
    assert result.trace[-1].state == goal


def test_ctrl_c_stops_a_search_and_leaves_the_grid_usable():
    grid, start, goal = cluttered()
    expected = grid.find_path(start, goal).cost
    with pytest.raises(KeyboardInterrupt):
        grid.find_path(start, goal, algorithm="dijkstra", trace=lambda _: _thread.interrupt_main())
    assert grid.find_path(start, goal).cost == expected


def test_a_listener_may_not_change_the_map_under_its_search():
    grid, start, goal = cluttered(20)
    with pytest.raises(InputError, match="inside its own search"):
        grid.find_path(start, goal, trace=lambda _: grid.update({(5, 5): 3}))


def test_a_paused_search_can_be_inspected():
    search = Grid.from_text("....\n....", moves=4).search((0, 0), (0, 3))
    search.step(2)
    assert search.closed == {(0, 0), (0, 1)} and search.open[0] == (0, 2)
    assert (search.g((1, 1)), search.h((1, 1)), search.f((1, 1))) == (2, 3, 5)
    assert search.path_to((1, 1)) == [(0, 0), (0, 1), (1, 1)]
    assert search.result is None and search.step(seconds=60).cost == 3


def test_the_heuristic_check_agrees_with_brute_force():
    formulas = {
        "manhattan": lambda a, b: a + b,
        "euclidean": math.hypot,
        "chebyshev": max,
        "octile": lambda a, b: max(a, b) + (math.sqrt(2) - 1) * min(a, b),
        "zero": lambda a, b: 0,
    }
    assert formulas.keys() == HEURISTICS.keys()
    rng = np.random.default_rng(0)
    for _ in range(40):
        model = random_model(rng, largest=7)
        grid, goal = model.grid(), model.pick(rng)
        truth, arcs = model.distances()[..., goal[0], goal[1]], model.arcs()
        default = grid.check_heuristic(goal)
        assert default.admissible and default.consistent
        for name, formula in formulas.items():
            h = {c: formula(abs(c[0] - goal[0]), abs(c[1] - goal[1])) for c in model.open_cells()}
            over = {cell for cell in h if h[cell] > truth[cell] + 1e-9}
            is_consistent = all(h[a] <= cost + h[b] + 1e-9 for (a, b), cost in arcs.items())
            for report in (grid.check_heuristic(goal, name), grid.check_heuristic(goal, h.get)):
                assert (report.admissible, report.consistent) == (not over, is_consistent)
                assert not over or report.worst_state in over
            assert set(map(tuple, np.argwhere(grid.overestimates(goal, name)).tolist())) == over
