"""Walls that come and go: doors, towers, and what a robot's sensors see."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from vereda.core.points import XY
from vereda.grid.layout import Layout
from vereda.grid.query import Locator
from vereda.grid.rules import Cell
from vereda.kernels.arrays import Array


class Obstacle:
    """Cells that `grid.block` has closed."""

    def __init__(self, indices: list[int], lift: Callable[["Obstacle"], None]) -> None:
        self.indices, self._lift = indices, lift

    def remove(self) -> None:
        """Give their earlier costs back to those cells that no other obstacle covers."""
        self._lift(self)


class Underlay:
    """The cost that lies under each blocked cell, and the obstacles on it."""

    def __init__(self, ground: Layout) -> None:
        self._ground = ground
        self._under: dict[int, tuple[float, set[Obstacle]]] = {}

    def cover(self, obstacle: Obstacle) -> dict[int, float]:
        """Returns the costs to set."""
        for index in obstacle.indices:
            self._under.setdefault(index, (self._ground.cost_of(index), set()))[1].add(obstacle)
        return dict.fromkeys(obstacle.indices, math.inf)

    def uncover(self, obstacle: Obstacle) -> dict[int, float]:
        """Returns the costs to set."""
        costs = {}
        for index in filter(self._under.__contains__, obstacle.indices):
            obstacles = self._under[index][1]
            obstacles.discard(obstacle)
            if not obstacles:
                costs[index] = self._under.pop(index)[0]
        return costs

    def forget(self, indices: Iterable[int]) -> None:
        for index in indices:
            self._under.pop(index, None)


def footprint(locator: Locator, points: Any, radius: float) -> list[int]:
    """The cells within `radius` of one point, or of any number of them."""
    layout, frame = locator.layout, locator.frame
    indices: set[int] = set()
    for point in listed(points):
        if frame is not None and isinstance(point, XY):
            row, col = frame.cell(point)
            if 0 <= row < layout.rows and 0 <= col < layout.cols:
                indices.add(layout.index_of((row, col)))
            if radius > 0:
                disc = frame.position(point), radius / frame.resolution
                indices.update(_under_disc(layout, *disc))
        else:
            indices.update(_near_cell(layout, locator.cell(point, "obstacle"), radius))
    return sorted(indices)


def listed(points: Any) -> list[Any]:
    """One point, or any number of them, as a list."""
    parts = list(points) if np.iterable(points) and not isinstance(points, str) else [points]
    return parts if all(map(np.iterable, parts)) else [points]


def _near_cell(layout: Layout, cell: Cell, radius: float) -> Iterable[int]:
    """The cells whose centres are within `radius` of this one's."""
    if radius == 0:
        return [layout.index_of(cell)]
    rows, cols = _box(layout, cell, 2 * radius + 1)  # rows of hexes are less than a cell apart
    (down, right), centre = layout.rules.centres(rows, cols), layout.rules.centres(*cell)
    is_near = np.hypot(down - centre[0], right - centre[1]) <= radius + 1e-9
    return map(int, layout.index_of((rows, cols))[is_near])


def _under_disc(layout: Layout, centre: tuple[float, float], radius: float) -> Iterable[int]:
    """The cells that a disc touches. Part or all of it may lie off the map."""
    rows, cols = _box(layout, centre, radius)
    down, right = abs(rows + 0.5 - centre[0]), abs(cols + 0.5 - centre[1])
    gaps = np.hypot(np.maximum(down - 0.5, 0), np.maximum(right - 0.5, 0))
    return map(int, layout.index_of((rows, cols))[gaps <= radius])


def _box(layout: Layout, centre: tuple[float, float], reach: float) -> tuple[Array, Array]:
    """The rows, as a column, and the columns of the map within `reach` of `centre`."""
    rows, cols = (
        np.arange(*np.clip([middle - reach, middle + reach + 1], 0, size).astype(int))
        for middle, size in zip(centre, (layout.rows, layout.cols), strict=True)
    )
    return rows[:, None], cols
