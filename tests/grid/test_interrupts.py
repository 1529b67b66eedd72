"""Ctrl-C leaves a grid whole."""

import math
import signal

import numpy as np
import pytest

from vereda import Grid
from vereda.grid.map.moves import Moves

WALL = [(row, 4) for row in range(9)]


def press_ctrl_c_before_moves_are_refreshed(monkeypatch):
    refresh = Moves.refresh

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        refresh(*arguments)

    monkeypatch.setattr(Moves, "refresh", interrupted)


@pytest.mark.parametrize(
    "close",
    [lambda grid: grid.update(dict.fromkeys(WALL, math.inf)), lambda grid: grid.block(WALL)],
)
def test_an_interrupted_change_opens_no_way_through_its_walls(close, monkeypatch):
    grid, handler = Grid.from_walls(np.zeros((9, 9))), signal.getsignal(signal.SIGINT)
    assert all(grid.find_path((0, 0), (0, 7), unit_size=size) for size in (1, 2))
    press_ctrl_c_before_moves_are_refreshed(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        close(grid)
    assert grid.walls.sum() == len(WALL)
    assert not any(grid.find_path((0, 0), (0, 7), unit_size=size) for size in (1, 2))
    assert signal.getsignal(signal.SIGINT) is handler


def test_an_interrupted_thin_wall_holds(monkeypatch):
    grid = Grid.from_text("...")
    press_ctrl_c_before_moves_are_refreshed(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        grid.add_thin_wall((0, 0), (0, 1))
    assert grid.find_path((0, 0), (0, 2)).status == "unreachable"
