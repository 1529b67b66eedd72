"""Maps that change: no answer is stale, and none depends on what was asked before."""

import itertools
import math
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.grid.reference import Model, random_costs, random_model
from vereda import Grid

SEQUENCES = int(os.environ.get("VEREDA_SEQUENCES", "120"))


def edit(rng, model, grid, keep):
    """Change a few cells, to walls and to costs above and below the old ones."""
    palette = [math.inf, math.inf, model.costs[keep]] + [0.05, 1, 7] * int(rng.integers(2))
    cells = {tuple(rng.integers(model.costs.shape).tolist()) for _ in range(rng.integers(1, 5))}
    changes = {cell: float(rng.choice(palette)) for cell in sorted(cells - {keep})}
    for cell, cost in changes.items():
        model.costs[cell] = cost
    grid.update(changes)


@pytest.mark.parametrize("seed", range(4))
def test_an_edited_grid_gives_the_very_path_of_a_fresh_one(seed):
    rng = np.random.default_rng(seed)
    for _ in range(15):
        model = random_model(rng, 8) if seed else Model(random_costs(rng, (9, 9), [1]), {})
        grid = model.grid().prepare()
        for _ in range(6):
            start = model.pick(rng)
            before = model.costs.copy()
            edit(rng, model, grid, start)
            if (before != model.costs).any():
                goal = tuple(rng.integers(model.costs.shape).tolist())
                model.check(
                    grid.find_path(start, goal), start, goal, model.distances()[start][goal]
                )
                for options in ({}, {"closest": True}):
                    paths = [g.find_path(start, goal, **options).path for g in (grid, model.grid())]
                    assert np.array_equal(*paths)


def test_jump_tables_are_repaired_far_from_the_change():
    rng, places = np.random.default_rng(0), [5, 6, 259, 260, 261, 262, 515, 1030]
    for shape in ((7, 1100), (1100, 7)):
        grid = Grid.from_walls(np.zeros(shape))
        corners = [(0, 0), (shape[0] - 1, shape[1] - 1), (3, 3), (shape[0] - 4, shape[1] - 4)]
        for _ in range(150):
            cell = (int(rng.integers(1, 6)), int(rng.choice(places)))[:: 1 if shape[0] == 7 else -1]
            grid.update({cell: math.inf if rng.random() < 0.5 else 1})
            fresh = grid.with_rules()
            for ends in itertools.permutations(corners, 2):
                result, expected = grid.find_path(*ends), fresh.find_path(*ends)
                assert np.array_equal(result.waypoints, expected.waypoints)
                assert result.generated == expected.generated


def test_uniform_again_means_jps_again():
    grid = Grid.from_text("...\n...")
    grid.update({(0, 1): 0.5})
    assert grid.find_path((0, 0), (0, 2)).algorithm == "astar"
    grid.update({(0, 1): 1})
    assert grid.find_path((0, 0), (0, 2)).algorithm == "jps"


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra", "ida"])
def test_an_unreachable_goal_is_answered_without_a_flood(algorithm):
    walls = np.zeros((60, 60), bool)
    walls[:, 30] = True
    grid = Grid.from_walls(walls)
    result = grid.find_path((0, 0), (5, 50), algorithm=algorithm)
    assert (result.status, result.expanded) == ("unreachable", 0)
    grid.update({(9, 30): 1})
    assert grid.find_path((0, 0), (5, 50))
    grid.update({(9, 30): math.inf})
    assert grid.find_path((0, 0), (5, 50), algorithm="astar").status == "unreachable"
    assert grid.find_path((0, 0), (5, 50), algorithm=algorithm).expanded == 0


def test_links_can_be_taken_away():
    grid = Grid.from_text("....", moves=4)
    grid.add_thin_wall((0, 1), (0, 2))
    assert not grid.find_path((0, 0), (0, 3))
    grid.add_portal((0, 0), (0, 3), 0.5)
    assert grid.find_path((0, 0), (0, 3)).cost == 0.5
    assert not grid.find_path((0, 3), (0, 0))
    grid.remove_portal((0, 0), (0, 3))
    grid.open_step((0, 1), (0, 2))
    assert grid.find_path((0, 0), (0, 3)).cost == 3


def test_the_replanner_always_equals_a_fresh_dijkstra():
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(SEQUENCES):
        model = random_model(rng, largest=8)
        grid, position, goal = model.grid(), model.pick(rng), model.pick(rng)
        planner, was_found = grid.replanner(position, goal), True
        for _ in range(8):
            result = planner.plan()
            model.check(result, position, goal, model.distances()[position][goal])
            outcomes.add((was_found, bool(result)))
            was_found = bool(result)
            if len(result.path) > 1:
                position = tuple(result.path[1].tolist()) if rng.random() < 0.8 else model.pick(rng)
                planner.move_to(position)
            edit(rng, model, grid, position)
    assert len(outcomes) == 4  # goals were cut off and joined again


def test_the_replanner_survives_costs_that_swallow_steps():
    grid = Grid.from_costs([[1, 1, 1, 1e30, 1], [1, 1, 1, math.inf, 1]])
    planner = grid.replanner((0, 0), (0, 4))
    assert planner.plan().cost == 1e30
    grid.update({(0, 3): math.inf})
    assert planner.plan().status == "unreachable"


def test_a_repair_expands_far_less_than_the_first_plan():
    grid = Grid.from_walls(np.random.default_rng(2).random((150, 150)) < 0.2)
    grid.update({(0, 0): 1, (149, 149): 1, (0, 1): 1, (149, 148): 1})
    planner = grid.replanner((0, 0), (149, 149))
    first = planner.plan()
    grid.update({tuple(first.path[8]): math.inf})
    repair = planner.plan(trace=True)
    assert repair.cost == pytest.approx(grid.find_path((0, 0), (149, 149)).cost)
    assert len(repair.trace) == repair.expanded < first.expanded / 10


def test_a_sliced_search_answers_for_the_map_as_it_ends():
    rng = np.random.default_rng(3)
    for _ in range(80):
        model = random_model(rng)
        grid, start, goal = model.grid(), model.pick(rng), model.pick(rng)
        search = grid.search(start, goal, algorithm=str(rng.choice(["auto", "bidirectional"])))
        for _ in range(4):
            search.step(int(rng.integers(1, 6)))
            edit(rng, model, grid, start)
        model.check(search.run(), start, goal, model.distances()[start][goal])


def test_a_far_change_does_not_restart_a_sliced_search():
    grid = Grid.from_walls(np.zeros((30, 30)))
    search = grid.search((0, 0), (0, 29))
    for step in range(29):
        assert search.step() is None
        grid.update({(20, step): math.inf})
    assert search.step().cost == 29


def test_eight_threads_give_the_single_thread_answers():
    rng = np.random.default_rng(4)
    walls = rng.random((120, 120)) < 0.25
    pairs = rng.choice(np.argwhere(~walls), (200, 2)).tolist()
    for prepare in (lambda grid: grid, Grid.prepare):
        shared, alone = (prepare(Grid.from_walls(walls)) for _ in range(2))
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(shared.find_path, *zip(*pairs, strict=True)))
        for pair, result in zip(pairs, results, strict=True):
            assert np.array_equal(result.path, alone.find_path(*pair).path)


def test_a_search_never_sees_half_an_update():
    walls = np.zeros((200, 200), bool)
    walls[1:, 100] = True
    grid, is_done = Grid.from_walls(walls, moves=4), threading.Event()

    def swing_the_doors():
        while not is_done.is_set():
            grid.update({(0, 100): math.inf, (199, 100): 1})
            grid.update({(199, 100): math.inf, (0, 100): 1})

    thread = threading.Thread(target=swing_the_doors)
    thread.start()
    try:
        costs = {grid.find_path((50, 0), (50, 199)).cost for _ in range(60)}
    finally:
        is_done.set()
        thread.join()
    assert costs <= {199 + 2 * 50, 199 + 2 * 149}
