"""Placing a grid in the world."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.core.points import XY
from vereda.grid.rules import Cell
from vereda.kernels.arrays import Array

# In cells. Keeps a point typed as lying on a cell's edge from rounding into the cell before.
_EDGE_SLACK = 1e-9


@dataclass(frozen=True)
class WorldFrame:
    """
    Attributes:
        resolution: metres per cell.
        origin: the grid's lower-left corner. Row 0 is the top row, as in the map's image.
        yaw: the grid's counter-clockwise turn about the origin, in radians.
        rows: the grid's height in cells.
    """

    resolution: float
    origin: XY
    yaw: float
    rows: int

    def __post_init__(self) -> None:
        if not (
            self.resolution > 0 and np.isfinite([self.resolution, *self.origin, self.yaw]).all()
        ):
            raise InputError(f"{self} needs finite numbers and a resolution above zero.")

    def cell(self, point: XY) -> Cell:
        """The cell that holds `point`. It may lie outside the grid."""
        try:
            east, north = point[0] - self.origin[0], point[1] - self.origin[1]
            cos, sin = math.cos(self.yaw), math.sin(self.yaw)
            col = math.floor((east * cos + north * sin) / self.resolution + _EDGE_SLACK)
            up = math.floor((north * cos - east * sin) / self.resolution + _EDGE_SLACK)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{point} must be two finite numbers, in metres.") from error
        return self.rows - 1 - up, col

    def point(self, cell: Cell) -> XY:
        """The centre of `cell`."""
        return XY(*self.points([cell])[0].tolist())

    def points(self, cells: Any) -> Array:
        """The centres of an (n, 2) array of cells, as rows of x and y."""
        rows, cols = np.asarray(cells).reshape(-1, 2).T
        along, up = (cols + 0.5) * self.resolution, (self.rows - rows - 0.5) * self.resolution
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        x, y = self.origin
        return np.column_stack([x + (along * cos - up * sin), y + (along * sin + up * cos)])
