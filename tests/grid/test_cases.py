"""Small inputs that pathfinders are known to get wrong."""

import math

import numpy as np
import pytest

from vereda import XY, Grid, InputError
from vereda.grid.map.frame import WorldFrame


def drawn(rows, moves=4, **rules):
    return Grid.from_text(rows.replace("/", "\n"), moves=moves, **rules)


def test_terrain_cheaper_than_one():
    grid = Grid.from_costs([[1, 1, 0.25, 0.25], [0.25, 1, 1, 1]], moves=4)
    assert grid.find_path((0, 0), (1, 3)).cost == 2.5
    assert grid.find_path((0, 0), (1, 3), heuristic="manhattan").guarantee == "bounded"


def test_cheap_diagonals():
    grid = Grid.from_walls(np.zeros((3, 5)), step_costs=(10, 10, 1))
    assert grid.find_path((1, 0), (1, 4)).cost == 4


def test_manhattan_with_diagonals_loses_the_guarantee():
    grid = Grid.from_walls(np.zeros((3, 5)))
    result = grid.find_path((0, 0), (2, 4), heuristic="manhattan")
    assert (result.guarantee, result.bound) == ("bounded", pytest.approx(math.sqrt(2)))
    for name in ("octile", "euclidean", "chebyshev", "zero"):
        assert grid.find_path((0, 0), (2, 4), heuristic=name).guarantee == "optimal"


def test_the_diagonal_is_the_full_square_root():
    assert Grid.from_walls(np.zeros((2, 2))).find_path((0, 0), (1, 1)).cost == math.sqrt(2)


def test_bidirectional_does_not_stop_at_first_contact():
    grid = drawn(".##./.#../....", 8, corner_cutting="always")
    assert grid.find_path((0, 0), (2, 3), algorithm="bidirectional").cost == 3 + math.sqrt(2)


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "bidirectional", "jps"])
def test_no_zigzag_on_open_ground(algorithm):
    result = Grid.from_walls(np.zeros((3, 5))).find_path((1, 0), (1, 4), algorithm=algorithm)
    assert (result.cost, result.waypoints.tolist()) == (4, [[1, 0], [1, 4]])


def test_corners():
    assert drawn(".#/..", 8).find_path((0, 0), (1, 1)).cost == 2
    assert drawn(".#/#.", 8).find_path((0, 0), (1, 1)).status == "unreachable"


@pytest.mark.parametrize("algorithm", ["auto", "astar"])
def test_a_short_query_does_the_same_work_on_any_map(algorithm):
    results = [
        Grid.from_walls(np.zeros((side, side), bool)).find_path((0, 0), (0, 1), algorithm=algorithm)
        for side in (8, 600)
    ]
    assert len({(result.expanded, result.generated) for result in results}) == 1


def test_no_stale_map():
    grid = drawn(".../...")
    assert grid.find_path((0, 0), (0, 2)).cost == 2
    grid.update({(0, 1): math.inf})
    assert grid.find_path((0, 0), (0, 2)).cost == 4


def test_zero_meant_as_a_wall():
    costs = [[1, 0, 1], [1, 0, 1], [1, 1, 1]]
    with pytest.raises(InputError, match="wall=0"):
        Grid.from_costs(costs)
    assert Grid.from_costs(costs, wall=0, moves=4).find_path((0, 0), (0, 2)).cost == 6


COSTS = np.array([[1, 9, 1], [1, 9, 1], [1, 1, 1]])


@pytest.mark.parametrize(
    "convert",
    [
        lambda array: array.astype(np.uint8),
        lambda array: array.astype(np.int64),
        lambda array: array.astype(np.float32),
        lambda array: array.astype(">f8"),
        np.asfortranarray,
        lambda array: array.repeat(2, axis=1)[:, ::2],
        lambda array: array.tolist(),
    ],
)
def test_array_types(convert):
    for grid in (
        Grid.from_costs(convert(COSTS), moves=4),
        Grid.from_walls(convert(COSTS == 9), moves=4),
    ):
        assert grid.find_path((0, 0), (0, 2)).cost == 6


def test_goal_cut_off():
    grid = drawn("...#./...#./...#.")
    assert grid.find_path((0, 0), (2, 4)).status == "unreachable"
    result = grid.find_path((0, 0), (2, 4), closest=True)
    assert (result.status, result.path[-1].tolist(), result.cost) == ("partial", [2, 2], 4)
    assert not result


def test_resumed_two_expansions_at_a_time():
    search = drawn("......").search((0, 0), (0, 5))
    assert [search.step(2), search.step(2)] == [None, None]
    assert search.step(2).cost == 5


def test_large_unit():
    grid = drawn("..#../...../..#../..#../...../.....")
    assert grid.find_path((0, 0), (0, 3)).cost == 5
    assert grid.find_path((0, 0), (0, 3), unit_size=2).cost == 11


def test_turn_cost():
    assert drawn("..#./..../#.../....").find_path((0, 0), (3, 3), turn_cost=2).cost == 10


def test_smoothing():
    grid = Grid.from_walls(np.zeros((5, 5)))
    assert grid.smooth(grid.find_path((0, 0), (4, 4))).path.tolist() == [[0, 0], [4, 4]]
    grid = drawn(".../.#./...", 8)
    assert len(grid.smooth(grid.find_path((0, 0), (2, 2))).path) > 2
    assert len(grid.find_path((0, 0), (2, 2), algorithm="theta").path) > 2


def test_nearest_goal():
    result = drawn("..#./..#./....").find_path((0, 1), [(0, 3), (2, 0)])
    assert (result.path[-1].tolist(), result.cost) == ([2, 0], 3)


def test_field_toward_a_goal():
    grid = drawn(".../.#3/...")
    field = grid.distance_field((0, 2))
    assert (field[2, 2], field[1, 2], grid.find_path((0, 2), (1, 2)).cost) == (4, 1, 3)


@pytest.mark.parametrize(("stagger", "cost"), [("odd_rows", 3), ("even_rows", 2)])
def test_hex(stagger, cost):
    assert Grid.from_text("...\n.#.\n...", stagger=stagger).find_path((0, 0), (1, 2)).cost == cost


def test_metres_to_cells():
    grid = Grid.from_walls(np.zeros((4, 4)))
    grid.frame = WorldFrame(0.5, XY(-1, -1), 0.0, 4)
    result = grid.find_path(XY(-0.4, -0.9), (0, 0))
    assert (result.path[0].tolist(), result.points[0].tolist()) == ([3, 1], [-0.25, -0.75])
    with pytest.raises(InputError, match="outside"):
        grid.find_path(XY(-1.1, -0.9), (0, 0))
