"""Obstacles, fields and planners through copies, saved files and forks."""

import copy
import math
import os
import pickle
import signal
import threading

import numpy as np
import pytest

from vereda import XY, Grid, InputError, WorldFrame, open_saved

COPIERS = [copy.deepcopy, lambda things: pickle.loads(pickle.dumps(things))]


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_door_opens_the_copied_grid_alone(copier):
    grid = Grid.from_text("S2G")
    door = grid.block((0, 1))
    twin, its_door = copier((grid, door))
    assert its_door.cells == [(0, 1)]
    its_door.remove()
    assert (twin.find_path().cost, twin.obstacles, its_door.cells) == (3, [], [])
    assert (grid.find_path().status, grid.obstacles) == ("unreachable", [door])


@pytest.mark.parametrize("way", ["file", "copy", "with_rules", "inflated"])
def test_every_separate_grid_keeps_overlapping_obstacles(way, tmp_path):
    grid = Grid.from_text("2345#")
    gone, _, _ = (grid.block(cells) for cells in ((0, 0), [(0, 1), (0, 2)], [(0, 2), (0, 4)]))
    gone.remove()
    grid.save(tmp_path / "doors.vereda")
    twin = {
        "file": lambda: open_saved(tmp_path / "doors.vereda"),
        "copy": lambda: copy.copy(grid),
        "with_rules": lambda: grid.with_rules(moves=4),
        "inflated": lambda: grid.inflated(0.4),
    }[way]()
    first, second = twin.obstacles
    assert (first.cells, second.cells) == ([(0, 1), (0, 2)], [(0, 2), (0, 4)])
    first.remove()
    assert twin.costs.tolist() == [[2, 3, math.inf, 5, math.inf]]
    second.remove()
    assert twin.costs.tolist() == [[2, 3, 4, 5, math.inf]]
    assert len(grid.obstacles) == 2


@pytest.mark.parametrize("copier", COPIERS)
def test_a_removed_door_never_stands_for_a_new_one(copier):
    grid = Grid.from_text("S.G")
    door = grid.block((0, 1))
    door.remove()
    twin, old_door = copier((grid, door))
    twin.block((0, 1))
    old_door.remove()
    assert not twin.find_path()


def test_an_obstacle_lists_its_cells_in_reading_order():
    cells = Grid.from_walls(np.zeros((40, 40))).block((20, 20), radius=3).cells
    assert cells == sorted(cells)
    assert len(cells) == 29


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("unit_size", [1, 2])
def test_copied_fields_and_planners_follow_the_copied_grid(copier, unit_size):
    grid = Grid.from_text("S...G.\n......")
    door = grid.block([(0, 2), (1, 2)])
    field, planner = grid.flow_field(unit_size=unit_size), grid.replanner(unit_size=unit_size)
    assert not planner.plan()
    its_door, its_field, its_planner = copier((door, field, planner))
    its_door.remove()
    assert its_field.costs[0, 0] == its_planner.plan().cost == 4
    assert field.costs[0, 0] == planner.plan().cost == math.inf


def test_shallow_copies_of_fields_and_planners_share_the_grid():
    grid = Grid.from_text("S..G")
    planner = grid.replanner()
    planner.plan()
    field, other = copy.copy(grid.flow_field()), copy.copy(planner)
    other.move_to((0, 1))
    grid.update({(0, 2): 5})
    assert (planner.plan().cost, other.plan().cost, field.costs[0, 0]) == (7, 6, 7)


@pytest.mark.parametrize("copier", COPIERS)
def test_a_search_refuses_to_be_copied(copier):
    with pytest.raises(InputError, match="cannot be copied"):
        copier(Grid.from_text("S.G").search())


def test_inflating_again_keeps_what_is_not_given(tmp_path):
    grid = Grid.from_text("\n".join(["......."] * 3 + ["###.###"] + ["......."] * 3))
    grid.frame = WorldFrame(0.5, XY(0, 0), 0, 7)
    grid.inflated(0.7, clearance_cost=8).save(tmp_path / "robot.vereda")
    robot = open_saved(tmp_path / "robot.vereda").inflated(clearance=0.5)
    assert (robot.radius, robot.clearance) == (0.7, 0.5)
    assert np.array_equal(robot.costs, grid.inflated(0.7, 0.5, 8).costs)
    assert robot.find_path((1, 3), (5, 3)).status == "unreachable"
    assert robot.inflated(radius=0).find_path((1, 3), (5, 3))
    assert (robot.inflated(0.1).clearance, grid.radius, grid.clearance) == (0.5, 0, 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_during_updates_sees_a_whole_map():
    grid, is_over = Grid.from_walls(np.zeros((30, 30)), moves=4), threading.Event()

    def set_column(cost):
        grid.update({(row, 15): cost for row in range(30)})

    def answers():
        costs = grid.find_path((0, 0), (0, 29)).cost, grid.search((29, 0), (29, 29)).run().cost
        grid.block((3, 3)).remove()
        return costs

    def churn():
        while not is_over.is_set():
            set_column(9)
            set_column(5)

    set_column(5)
    answers()
    thread = threading.Thread(target=churn)
    thread.start()
    try:
        for _ in range(10):
            if (child := os.fork()) == 0:
                try:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(20)
                    os._exit(answers() not in ((33, 33), (37, 37)))
                finally:
                    os._exit(2)
            assert os.waitpid(child, 0)[1] == 0
    finally:
        is_over.set()
        thread.join()
