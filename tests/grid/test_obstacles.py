"""Obstacles that come and go, and getting clear of them."""

import math

import numpy as np
import pytest
import shapely

from vereda import XY, Grid, InputError, WorldFrame, plot


def room(yaw=0.0):
    grid = Grid.from_walls(np.zeros((20, 30)))
    grid.frame = WorldFrame(0.1, XY(-1, 2), yaw, 20)
    return grid


def test_overlapping_obstacles_in_any_order_give_the_map_that_is_left():
    random = np.random.default_rng(3)
    costs = random.choice([1, 2, math.inf], (14, 14), p=[0.6, 0.37, 0.03])
    robot, standing = Grid.from_costs(costs).inflated(0.8, 1), []
    rows, cols = np.indices(costs.shape)
    for _ in range(60):
        if standing and random.random() < 0.5:
            obstacle = standing.pop(random.integers(len(standing)))[0]
            obstacle.remove()
            obstacle.remove()
        else:
            (row, col), radius = random.integers(14, size=2), random.integers(4)
            covered = np.hypot(rows - row, cols - col) <= radius
            standing.append((robot.block((row, col), radius), covered))
        expected = costs.copy()
        for _, covered in standing:
            expected[covered] = math.inf
        assert np.allclose(robot.costs, Grid.from_costs(expected).inflated(0.8, 1).costs)


def test_an_update_outlasts_the_obstacle_over_it():
    grid = Grid.from_text("23")
    door = grid.block([(0, 0), (0, 1)])
    grid.update({(0, 0): math.inf})
    door.remove()
    assert grid.costs.tolist() == [[math.inf, 3]]


@pytest.mark.parametrize("yaw", [0, 0.7])
def test_a_disc_in_metres_closes_the_cells_that_it_touches(yaw):
    random, grid = np.random.default_rng(5), room(yaw)
    centres = grid.frame.points(np.argwhere(~grid.walls))
    turns = yaw + np.pi / 4 + np.arange(4) * np.pi / 2
    corners = 0.1 / math.sqrt(2) * np.column_stack([np.cos(turns), np.sin(turns)])
    squares = shapely.polygons(centres[:, None] + corners)
    for x, y, radius in random.uniform((-2, 1, 0), (3, 5, 0.8), (40, 3)):
        obstacle = grid.block(XY(x, y), radius)
        assert (
            grid.walls.ravel() == (shapely.distance(squares, shapely.Point(x, y)) <= radius)
        ).all()
        obstacle.remove()


def test_a_scan_may_be_empty_or_run_off_the_map():
    grid = room()
    grid.block([])
    grid.block(map(XY._make, [(-0.95, 2.05), (50, 0), (-1e300, 1e300)]))
    assert np.argwhere(grid.walls).tolist() == [[19, 0]]


def test_a_radius_on_hexes_counts_their_distances():
    grid = Grid.from_walls(np.zeros((9, 9)), stagger="odd_rows")
    grid.block((4, 4), 2)
    assert grid.walls.sum() == 19


def test_backing_off_never_crosses_a_wall():
    walls = np.zeros((21, 12), bool)
    walls[:15, 2] = True  # a passage too narrow for the robot, with room just behind its wall
    robot = Grid.from_walls(walls).inflated(1.2)
    assert robot.margin[3, 1] and not robot.margin[3, 2] and not robot.walls[3, 4]
    cell = robot.nearest_open((3, 1))
    assert cell[0] >= 15 and not robot.walls[cell]
    assert robot.nearest_open((3, 6)) == (3, 6)
    assert robot.nearest_open((3, 2)) == (3, 4)


def test_backing_off_a_long_way_or_not_at_all():
    walls = np.zeros((2, 100), bool)
    walls[1, :98] = True
    grid = Grid.from_walls(walls)
    assert grid.nearest_open((0, 0), unit_size=2) == (0, 98)
    for cell in [(0, 0), (1, 0)]:
        with pytest.raises(InputError, match="no way"):
            grid.nearest_open(cell, unit_size=3)


def test_length_is_in_metres():
    assert room(0.7).frame.length([(0, 0), (3, 4), (3, 9)]) == pytest.approx(1)


BAD_POINTS = [
    *("door", 5, (1,), (1, 2, 3), (1.5, 2), (-1, 0), (20, 0), {1: 2}, b"ab", ["ab"], np.array(3)),
    *([(0, 0), (99, 0)], [(0, 0), 4], np.ones((3, 2)), XY(math.nan, 0), XY("a", 0), XY(1e308, 0)),
]


@pytest.mark.parametrize("point", BAD_POINTS, ids=repr)
def test_a_bad_point_is_refused_and_changes_nothing(point):
    grid = room()
    for call in (grid.block, grid.nearest_open, lambda start: plot(grid, start=start)):
        with pytest.raises(InputError):
            call(point)
    assert not grid.walls.any()


@pytest.mark.parametrize("radius", [-1, math.nan, math.inf, "1", None])
def test_a_bad_radius_is_refused(radius):
    with pytest.raises(InputError, match="radius"):
        room().block((0, 0), radius)


@pytest.mark.parametrize("point", [(0, 0), XY(0, 0)])
def test_a_huge_radius_closes_everything(point):
    grid = room()
    grid.block(point, 1e308)
    assert grid.walls.all()


@pytest.mark.parametrize("radius", [0, 0.4])
def test_an_update_under_a_door_waits_for_it_to_open(radius):
    grid = Grid.from_text("S.G").inflated(radius) if radius else Grid.from_text("S.G")
    doors, planner = [grid.block((0, 1)), grid.block((0, 1))], grid.replanner()
    grid.update({(0, 1): 3, (0, 2): 2})
    for door in doors:
        assert (grid.find_path().cost, planner.plan().cost) == (math.inf, math.inf)
        door.remove()
    assert (grid.find_path().cost, planner.plan().cost) == (5, 5)
