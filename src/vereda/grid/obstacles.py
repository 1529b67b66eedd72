"""Walls that come and go: doors, towers, and what a robot's sensors see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vereda.core.points import XY
from vereda.grid.map.costmap import Costmap
from vereda.grid.map.points import Locator, listed
from vereda.grid.map.rules import SLACK, Cell
from vereda.kernels.arrays import Array


@dataclass(frozen=True)
class Obstacle:
    """Cells that `grid.block` has closed. Copied or pickled with its grid, it is the copy's."""

    grid: Any
    number: int

    @property
    def cells(self) -> list[Cell]:
        """Empty once it has been removed."""
        indices = self.grid._obstacles.covered.get(self.number, ())
        return [self.grid._ground.costmap.cell_at(index) for index in sorted(indices)]

    def remove(self) -> None:
        """Give back the ground under those of its cells that no other obstacle covers."""
        self.grid._remove(self.number)


class Obstacles:
    """
    Attributes:
        covered: the indices under each obstacle, by its number.
        under: what each of those cells will cost once it is clear.
        count: how many obstacles there have ever been.
    """

    def __init__(self) -> None:
        self.covered: dict[int, list[int]] = {}
        self.under: dict[int, float] = {}
        self.count = 0
        self._depths: dict[int, int] = {}

    def add(self, number: int, ground: Mapping[int, float]) -> None:
        """Cover cells, given what each costs now."""
        self.covered[number], self.count = list(ground), max(self.count, number + 1)
        for index, cost in ground.items():
            self.under.setdefault(index, cost)
            self._depths[index] = self._depths.get(index, 0) + 1

    def remove(self, number: int) -> dict[int, float]:
        """Returns the costs to set."""
        costs = {}
        for index in self.covered.pop(number, ()):
            self._depths[index] -= 1
            if not self._depths[index]:
                del self._depths[index]
                costs[index] = self.under.pop(index)
        return costs


def footprint(costmap: Costmap, locator: Locator, points: Any, radius: float) -> set[int]:
    """The cells within `radius` of one point, or of any number of them."""
    frame, indices = locator.frame, set()
    for point in listed(points):
        if frame is not None and isinstance(point, XY):
            row, col = frame.cell(point)
            if 0 <= row < costmap.rows and 0 <= col < costmap.cols:
                indices.add(costmap.index_of((row, col)))
            if radius > 0:
                disc = frame.position(point), radius / frame.resolution
                indices.update(_under_disc(costmap, *disc))
        elif radius > 0:
            indices.update(_near_cell(costmap, locator.cell(point, "obstacle"), radius))
        else:
            indices.add(locator.index(point, "obstacle"))
    return indices


def _near_cell(costmap: Costmap, cell: Cell, radius: float) -> Iterable[int]:
    """The cells whose centres are within `radius` of this one's."""
    rows, cols = _box(costmap, cell, 2 * radius + 1)  # rows of hexes are less than a cell apart
    (down, right), centre = (
        costmap.rules.tiling.centre(rows, cols),
        costmap.rules.tiling.centre(*cell),
    )
    is_near = np.hypot(down - centre[0], right - centre[1]) <= radius + SLACK
    return map(int, costmap.index_of((rows, cols))[is_near])


def _under_disc(costmap: Costmap, centre: tuple[float, float], radius: float) -> Iterable[int]:
    """The cells that a disc touches. Part or all of it may lie off the map."""
    rows, cols = _box(costmap, centre, radius)
    down, right = abs(rows + 0.5 - centre[0]), abs(cols + 0.5 - centre[1])
    gaps = np.hypot(np.maximum(down - 0.5, 0), np.maximum(right - 0.5, 0))
    return map(int, costmap.index_of((rows, cols))[gaps <= radius])


def _box(costmap: Costmap, centre: tuple[float, float], reach: float) -> tuple[Array, Array]:
    """The rows, as a column, and the columns of the map within `reach` of `centre`."""
    rows, cols = (
        np.arange(*np.clip([middle - reach, middle + reach + 1], 0, size).astype(int))
        for middle, size in zip(centre, (costmap.rows, costmap.cols), strict=True)
    )
    return rows[:, None], cols
