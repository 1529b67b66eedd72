"""Theta* and smoothing, checked segment by segment with exact geometry."""

import itertools
import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import shapely

from tests.grid.reference import Model, random_costs, random_model
from vereda import Grid, InputError

HALF = Fraction(1, 2)


def cells_crossed(start, end):
    """Each cell whose inside the segment enters, with the share of the segment in it."""
    cuts = {Fraction(0), Fraction(1)}
    for a, b in zip(start, end, strict=True):
        cuts |= {(edge + HALF - a) / (b - a) for edge in range(min(a, b), max(a, b))}
    for before, after in itertools.pairwise(sorted(cuts)):
        middle = (before + after) / 2
        cell = tuple(
            math.floor(a + (b - a) * middle + HALF) for a, b in zip(start, end, strict=True)
        )
        yield cell, after - before


def assert_legal(model, start, end):
    for cell, other in itertools.pairwise(cell for cell, _ in cells_crossed(start, end)):
        if model.rules["moves"] == 4 and cell[0] != other[0] and cell[1] != other[1]:
            for side in ((cell[0], other[1]), (other[0], cell[1])):
                assert model.step(cell, side) + model.step(side, other) < math.inf
        else:
            assert model.step(cell, other) < math.inf


@pytest.mark.parametrize("seed", range(3))
def test_lines_obey_the_rules_and_never_cost_more(seed):
    rng, shortened = np.random.default_rng(seed), 0
    for _ in range(80):
        model = random_model(rng, largest=14, hexes=False)
        model.portals = {}
        grid, start, goal = model.grid(), model.pick(rng), model.pick(rng)
        stepwise = grid.find_path(start, goal)
        for result in (grid.smooth(stepwise), grid.find_path(start, goal, algorithm="theta")):
            assert result.status == stepwise.status
            if result:
                points = [tuple(point) for point in result.path.tolist()]
                assert (points[0], points[-1], result.guarantee) == (start, goal, "none")
                assert np.array_equal(result.path, result.waypoints)
                assert result.cost <= stepwise.cost * (1 + 1e-8)
                shortened += result.cost < stepwise.cost * 0.999
                for segment in itertools.pairwise(points):
                    assert_legal(model, *segment)
    assert shortened > 10


def test_a_line_costs_the_terrain_along_it():
    rng = np.random.default_rng(0)
    for _ in range(30):
        model = Model(random_costs(rng, (14, 14), [1, 1, 1, 1.2, 3]), {"terrain": "mean"})
        result = model.grid().find_path(model.pick(rng), model.pick(rng), algorithm="theta")
        along = sum(
            math.dist(start, end) * share * model.costs[cell]
            for start, end in itertools.pairwise(result.path.tolist())
            for cell, share in cells_crossed(start, end)
        )
        assert not result or result.cost == pytest.approx(along)


def test_a_robot_keeps_its_radius_along_every_line():
    rng, checked = np.random.default_rng(1), 0
    for _ in range(20):
        walls = rng.random((40, 40)) < 0.01
        squares = shapely.union_all(
            [shapely.box(*(c - 0.5), *(c + 0.5)) for c in np.argwhere(walls)]
        )
        robot = Grid.from_walls(walls).inflated(1.7)
        start, goal = rng.choice(np.argwhere(~robot.walls), 2, replace=False)
        stepwise = robot.find_path(start, goal)
        for result in (
            stepwise,
            robot.smooth(stepwise),
            robot.find_path(start, goal, algorithm="theta"),
        ):
            if result:
                checked += 1
                assert shapely.LineString(result.path).distance(squares) >= 1.7
    assert checked > 40


def test_smoothing_keeps_portals_and_refuses_a_stale_path():
    grid = Grid.from_text("...#...\n...#...")
    grid.add_portal((1, 2), (1, 4), 0.5)
    result = grid.find_path((0, 0), (0, 6))
    smoothed = grid.smooth(result)
    assert smoothed.path.tolist() == [[0, 0], [1, 2], [1, 4], [0, 6]]
    assert smoothed.cost == pytest.approx(2 * math.sqrt(5) + 0.5)
    grid.update({tuple(result.path[1]): math.inf})
    with pytest.raises(InputError, match="again"):
        grid.smooth(result)


def test_a_large_units_path_is_smoothed_for_that_unit_whoever_found_it():
    walls = np.zeros((8, 8))
    walls[3, 3] = 1
    grid, trip = Grid.from_walls(walls), ((0, 0), (4, 6))
    for result in (
        grid.replanner(*trip, unit_size=2).plan(),
        grid.search(*trip, unit_size=2).run(),
        grid.find_paths([trip], unit_size=2)[0],
        grid.find_path(*trip, unit_size=2, queue="fibonacci"),
        pickle.loads(pickle.dumps(grid.find_path(*trip, unit_size=2))),
    ):
        lines = grid.smooth(grid.smooth(result)).path
        assert not shapely.LineString(lines).crosses(shapely.box(1.5, 1.5, 3.5, 3.5))
    assert grid.smooth(grid.replanner(*trip, 2).plan()).path.tolist() == [[0, 0], [1, 4], [4, 6]]


@pytest.mark.parametrize("dear", [1e12, 1e17, 1e100])
def test_a_dear_cell_that_a_line_only_leaves_adds_nothing(dear):
    for costs, goal, optimum in (([[dear, 0.3]], (0, 1), 0.3), ([[dear, 0.3, 0.5]], (0, 2), 0.8)):
        grid = Grid.from_costs(costs)
        assert grid.smooth(grid.find_path((0, 0), goal)).cost == pytest.approx(optimum, rel=1e-12)
        assert grid.find_path((0, 0), goal, algorithm="theta").cost == pytest.approx(optimum)
