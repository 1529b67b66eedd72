"""What a caller asks of a grid, checked against it."""

import itertools
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.options import SearchKeywords
from vereda.core.points import XY, LatLon
from vereda.grid.frame import WorldFrame
from vereda.grid.layout import Layout
from vereda.grid.rules import GREATEST_COST, Cell
from vereda.kernels.arrays import Array

PLAIN_POINTS = frozenset({tuple, list, np.ndarray})
"""The types that can only mean (row, col). A named tuple may be in another frame."""

_NOT_CELLS = (LatLon, bytes, set, frozenset, dict)  # though they may unpack as two numbers


class GridKeywords(SearchKeywords, total=False):
    closest: bool
    tolerance: float
    unit_size: int
    turn_cost: float


@dataclass(frozen=True)
class Query:
    """`tolerance` is in cells."""

    starts: list[Cell]
    goals: list[Cell]
    closest: bool = False
    tolerance: float = 0.0
    unit_size: int = 1
    turn_cost: float = 0.0

    @property
    def has_one_goal(self) -> bool:
        return len(self.goals) == 1 and self.tolerance == 0


@dataclass(frozen=True, eq=False)
class Locator:
    """Reads callers' points as cells of a grid."""

    layout: Layout
    frame: WorldFrame | None

    def query(self, start: Any, goal: Any, keywords: dict[str, Any]) -> Query:
        """Takes the grid's own options out of `keywords`."""
        starts, goals = self.cells(start, "start"), self.cells(goal, "goal")
        tolerance = number("tolerance", keywords.pop("tolerance", 0))
        first_goal = goal[0] if isinstance(goal, list | tuple) and not _is_point(goal) else goal
        if self.frame is not None and isinstance(first_goal, XY):
            tolerance /= self.frame.resolution
        closest = keywords.pop("closest", False)
        if not (closest is None or isinstance(closest, Integral | np.bool_)):
            raise InputError(f"closest={closest!r} must be True or False.")
        return Query(
            starts,
            goals,
            bool(closest),
            min(tolerance, 2.0 * (self.layout.rows + self.layout.cols)),
            whole_number("unit_size", keywords.pop("unit_size", 1), 1),
            min(number("turn_cost", keywords.pop("turn_cost", 0)), GREATEST_COST),
        )

    def cells(self, points: Any, role: str) -> list[Cell]:
        """One point, or any number of them."""
        if points is None:
            raise InputError(
                f"The {role} is missing, and the map holds none. Give it as (row, col)."
            )
        if _is_point(points):
            return [self.cell(points, role)]
        cells = sorted({self.cell(point, role) for point in points})
        if not cells:
            raise InputError(f"The list of {role}s is empty. Give at least one (row, col).")
        return cells

    def cell(self, point: Any, role: str = "cell") -> Cell:
        row, col = self._read(point, role)
        rows, cols = self.layout.rows, self.layout.cols
        if not (0 <= row < rows and 0 <= col < cols):
            shown = f"{point}, at cell {row, col}," if isinstance(point, XY) else f"{row, col}"
            raise InputError(
                f"The {role} {shown} is outside the {rows} x {cols} grid. Cells are (row, col), "
                f"with rows 0 to {rows - 1} and columns 0 to {cols - 1}."
            )
        return row, col

    def index(self, point: Any, role: str = "cell") -> int:
        return int(self.layout.index_of(self.cell(point, role)))

    def plain_pairs(self, pairs: Sequence[Any]) -> Array | None:
        """The indices of many starts and goals, if all are plainly cells of the grid."""
        points = list(itertools.chain.from_iterable(pairs))
        if not set(map(type, points)) <= PLAIN_POINTS:
            return None
        try:
            cells = np.array(points)
        except ValueError:
            return None
        if cells.dtype.kind != "i" or cells.shape != (2 * len(pairs), 2):
            return None
        if cells.min() < 0 or (cells >= (self.layout.rows, self.layout.cols)).any():
            return None
        indices: Array = self.layout.index_of(tuple(cells.astype(np.int64).T))
        return indices.reshape(-1, 2)

    def _read(self, point: Any, role: str) -> Cell:
        if isinstance(point, XY):
            if self.frame is None:
                raise InputError(
                    f"The {role} {point} is in metres, but this grid has no world frame. "
                    "Give (row, col), or set grid.frame."
                )
            return self.frame.cell(point)
        try:
            if not isinstance(point, _NOT_CELLS):
                row, col = point
                return operator.index(row), operator.index(col)
        except (TypeError, ValueError):
            pass
        in_metres = "" if self.frame is None else ", or vereda.XY(x, y) in metres"
        raise InputError(f"The {role} {point!r} must be (row, col) in whole numbers{in_metres}.")


def require_open(layout: Layout, starts: Iterable[Cell]) -> None:
    for cell in starts:
        if layout.is_open[layout.index_of(cell)]:
            continue
        if layout.holds_body:
            raise InputError(
                f"The start {cell} is too close to a wall for the unit to fit. "
                "grid.nearest_open(start) gives a cell where it fits."
            )
        raise InputError(f"The start {cell} is a wall. Choose an open cell.")


def _is_point(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim < 2
    if isinstance(value, list | tuple):
        return len(value) > 0 and not isinstance(value[0], list | tuple | np.ndarray)
    return isinstance(value, str | bytes) or not isinstance(value, Iterable)
