import math

import pytest

import vereda
from vereda.grid.generate import generate_grid


@pytest.mark.parametrize("budget", [1, 7])
def test_a_stopped_plan_carries_on_through_changes(budget):
    for seed in range(5):
        grid = generate_grid("looped_maze", 15, 21, seed)
        planner = grid.replanner(grid.start, grid.goal)
        first = planner.plan(trace=True, max_expansions=budget)
        assert (first.status, first.reason, len(first.path)) == ("stopped", "max_expansions", 0)
        assert first.expanded == len(first.trace) == budget
        route = grid.find_path().path
        for cost in (9, math.inf, 1):
            grid.update({tuple(route[len(route) // 2]): cost})
            while (result := planner.plan(max_expansions=budget)).status == "stopped":
                assert result.expanded == budget
            assert result.cost == pytest.approx(grid.find_path(algorithm="dijkstra").cost)


@pytest.mark.parametrize("budget", [-1, 2.5, "9"])
def test_a_bad_budget_is_named(budget):
    with pytest.raises(vereda.InputError, match="max_expansions"):
        vereda.Grid.from_text("..").replanner((0, 0), (0, 1)).plan(max_expansions=budget)
