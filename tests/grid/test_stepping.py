"""A stepped search on a map that never stops changing."""

import itertools
import math

import numpy as np
import pytest

from tests.grid.reference import Model, random_costs
from vereda import Grid, InputError


def test_a_far_door_that_swings_every_frame_costs_nothing():
    grid = Grid.from_walls(np.zeros((100, 100)))
    search = grid.search((0, 0), (0, 60), tolerance=1)
    for _ in range(4):
        door = grid.obstacles[0].remove() if grid.obstacles else grid.block((90, 90))
        result = search.step(20)
    assert (door, result.cost, result.guarantee) == (None, 59, "optimal")


def change(rng, grid, model, doors, kind, start):
    """One change of this kind to both the grid and its model."""
    cell, other = (tuple(each) for each in rng.integers(model.costs.shape, size=(2, 2)).tolist())
    if kind == "doors" and doors and rng.random() < 0.7:
        cell = list(doors)[rng.integers(len(doors))]
        door, model.costs[cell] = doors.pop(cell)
        door.remove()
    elif kind == "doors" and cell != start and cell not in doors:
        doors[cell], model.costs[cell] = (grid.block(cell), model.costs[cell]), math.inf
    elif kind == "terrain" and cell not in doors:
        model.costs[cell] = rng.choice([0.5, 1, 7])
        grid.update({cell: model.costs[cell]})
    elif kind == "portals" and model.portals and rng.random() < 0.5:
        grid.remove_portal(*model.portals.popitem()[0])
    elif kind == "portals" and cell != other:
        model.portals[cell, other] = 0.5
        grid.add_portal(cell, other, 0.5)
    elif kind == "fences" and cell[1]:
        step = cell, (cell[0], cell[1] - 1)
        (grid.open_step if step in model.barred else grid.add_thin_wall)(*step)
        model.barred ^= {step, step[::-1]}


@pytest.mark.parametrize(
    "kinds", ["doors", "terrain", "portals", "fences", "doors terrain portals"]
)
@pytest.mark.parametrize(
    "options",
    [
        *({"algorithm": name} for name in ("astar", "dijkstra", "greedy", "bfs", "bidirectional")),
        *({"algorithm": name} for name in ("jps", "theta")),
        {"weight": 1.5},
        {"trace": True},
    ],
    ids=str,
)
def test_it_ends_with_an_answer_that_is_true_of_the_map_as_it_stands(options, kinds):
    algorithm = options.get("algorithm")
    # These two run only on some maps.
    kinds = {"jps": "doors", "theta": kinds.replace("portals", "fences")}.get(algorithm, kinds)
    for seed in range(12):
        rng, doors = np.random.default_rng(seed), {}
        is_flat = algorithm == "jps" or seed % 2
        model = Model(random_costs(rng, (12, 12), [1] if is_flat else [1, 1, 4]), {})
        grid, start, goal = model.grid(), model.open_cells()[0], model.open_cells()[-1]
        search = (grid.prepare() if seed % 3 == 0 else grid).search(start, goal, **options)
        for frame in itertools.count():
            assert frame < 6 * model.costs.size
            change(rng, grid, model, doors, rng.choice(kinds.split()), start)
            if (result := search.step(1 + seed % 4)) is not None:
                break
        optimum = model.distances()[start][goal]
        if result.algorithm == "theta" and optimum < math.inf:
            assert grid.smooth(result).cost <= result.cost * (1 + 1e-9)
        else:
            model.check(result, start, goal, optimum)


@pytest.mark.parametrize(
    "options", [{"closest": True}, {"tolerance": 2}, {"turn_cost": 2}], ids=str
)
def test_other_goals_and_turn_costs_end_honestly_too(options):
    for seed in range(40):
        rng, doors = np.random.default_rng(seed), {}
        model = Model(random_costs(rng, (12, 12), [1, 1, 4]), {})
        grid, start, goal = model.grid(), model.open_cells()[0], (11, 11)
        search = grid.search(start, goal, **options)
        for frame in itertools.count():
            assert frame < 50 * model.costs.size
            change(rng, grid, model, doors, rng.choice(["doors", "terrain"]), start)
            if (result := search.step(3)) is not None:
                break
        fresh = model.grid().find_path(start, goal, **options)
        assert result.status == fresh.status
        if len(result.path):
            turns = options.get("turn_cost", 0) * max(len(result.waypoints) - 2, 0)
            assert result.cost == pytest.approx(model.replay(result.path) + turns)
            assert result.guarantee == "none" or result.cost == pytest.approx(fresh.cost)


def test_a_start_that_is_shut_in_has_no_path():
    grid = Grid.from_text("S.....G")
    search = grid.search()
    search.step()
    grid.block((0, 0))
    with pytest.raises(InputError, match=r"start \(0, 0\) is a wall"):
        search.run()


@pytest.mark.parametrize("steps", [0, 1])
def test_an_algorithm_that_the_map_stops_suiting_refuses_until_it_does_again(steps):
    walls = np.indices((20, 20)).sum(axis=0) % 7 == 3
    walls[::3] = False
    grid = Grid.from_walls(walls)
    search = grid.search((0, 0), (18, 19), algorithm="jps")
    for _ in range(steps):
        search.step()
    grid.update({(9, col): 50 for col in range(20)})
    for _ in range(3):
        with pytest.raises(InputError, match="Jump Point Search needs"):
            search.run()
    grid.update({(9, col): 1 for col in range(20)})
    assert search.run().cost == pytest.approx(Model(grid.costs, {}).distances()[0, 0, 18, 19])


def test_no_path_within_max_cost_is_said_only_of_the_map_as_it_stands():
    grid = Grid.from_text("S9......G\n#.......#", moves=4)
    search = grid.search(algorithm="dijkstra", max_cost=12)
    for _ in range(5):
        search.step()
        grid.block((0, 1)).remove()
    search.step(2)
    grid.update({(0, 1): 2})
    assert search.run().cost == 9


@pytest.mark.parametrize("algorithm", ["astar", "bidirectional", "theta"])
def test_a_large_unit_ends_on_ground_that_it_fits(algorithm):
    for seed in range(20):
        rng, doors = np.random.default_rng(seed), {}
        model = Model(np.ones((16, 16)), {})
        grid = model.grid()
        search = grid.search((0, 0), (14, 14), unit_size=2, algorithm=algorithm)
        for frame in itertools.count():
            assert frame < 6 * model.costs.size
            change(rng, grid, model, doors, rng.choice(["doors", "terrain"]), (0, 0))
            if grid.walls[:2, :2].any():
                break
            if (result := search.step(2)) is not None:
                fresh = model.grid().find_path((0, 0), (14, 14), unit_size=2)
                assert result.status == fresh.status
                assert model.grid().smooth(result).cost <= result.cost * (1 + 1e-9)
                assert result.guarantee == "none" or result.cost == pytest.approx(fresh.cost)
                break


@pytest.mark.parametrize("algorithm", ["astar", "jps", "bidirectional"])
def test_a_listener_that_swings_a_door_at_every_event_cannot_keep_it_going(algorithm):
    grid, heard = Grid.from_text("S.....\n..#...\n..#..G"), itertools.count()

    def swing(_event):
        assert next(heard) < 1000
        grid.obstacles[0].remove() if grid.obstacles else grid.block((0, 2))

    result = grid.search(algorithm=algorithm, trace=swing).run()
    model = Model(grid.costs, {})
    model.check(result, (0, 0), (2, 5), model.distances()[0, 0, 2, 5])
