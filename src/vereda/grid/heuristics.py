"""Distance formulas on a grid, and how far each can overestimate."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from vereda.grid.rules import Cell, Rules, StepCosts
from vereda.kernels.arrays import Array
from vereda.kernels.jit import inline_methods


@inline_methods
class Metric(NamedTuple):
    """The larger of two weighted sums of rows and columns, or their Euclidean length.

    Manhattan, Chebyshev, octile and hex distance all have the first form. The `flat` weights
    apply where the way runs mostly along the rows, the `steep` ones where it runs down them.
    """

    flat_row: float
    flat_col: float
    steep_row: float
    steep_col: float
    is_euclidean: bool = False
    row_shift: float = 0.0
    col_shift: float = 0.0

    def across(self, rows: float, cols: float) -> float:
        flat = self.flat_row * rows + self.flat_col * cols
        steep = self.steep_row * rows + self.steep_col * cols
        return math.sqrt(flat * flat + steep * steep) if self.is_euclidean else max(flat, steep)

    def position(self, row: Any, col: Any) -> tuple[Any, Any]:
        """Where a cell is once a hex grid's rows or columns are shifted."""
        return row + self.col_shift * (col & 1), col + self.row_shift * (row & 1)

    def between(self, row: int, col: int, other_row: int, other_col: int) -> float:
        down, right = self.position(row, col)
        other_down, other_right = self.position(other_row, other_col)
        return self.across(abs(down - other_down), abs(right - other_right))

    def between_arrays(self, rows: Array, cols: Array, other: Cell) -> Array:
        down, right = (
            np.abs(a - b)
            for a, b in zip(self.position(rows, cols), self.position(*other), strict=True)
        )
        flat = self.flat_row * down + self.flat_col * right
        steep = self.steep_row * down + self.steep_col * right
        return np.asarray(np.hypot(flat, steep) if self.is_euclidean else np.maximum(flat, steep))


def open_ground(rules: Rules, step_costs: StepCosts) -> Metric:
    """The tightest formula of this form that no path with these step costs can beat."""
    horizontal, vertical, diagonal = step_costs
    if rules.stagger is not None:
        half = horizontal / 2
        row_shift, col_shift = rules.shifts
        weights = (
            (half, horizontal, vertical, 0.0) if row_shift else (0.0, horizontal, vertical, half)
        )
        return Metric(*weights, False, row_shift, col_shift)
    if rules.moves == 4 or diagonal > horizontal + vertical:
        return Metric(vertical, horizontal, vertical, horizontal)
    # Where diagonals are cheap, a zigzag beats a straight line.
    horizontal, vertical = min(horizontal, diagonal), min(vertical, diagonal)
    return Metric(diagonal - horizontal, horizontal, vertical, diagonal - vertical)


def straight_line(horizontal: float, vertical: float) -> Metric:
    return Metric(0.0, horizontal, vertical, 0.0, is_euclidean=True)


ZERO = Metric(0.0, 0.0, 0.0, 0.0)

HEURISTICS: dict[str, Callable[[float], Metric]] = {
    "manhattan": lambda root_two: Metric(1.0, 1.0, 1.0, 1.0),
    "euclidean": lambda root_two: straight_line(1.0, 1.0),
    "chebyshev": lambda root_two: Metric(0.0, 1.0, 1.0, 0.0),
    "octile": lambda root_two: Metric(root_two - 1, 1.0, 1.0, root_two - 1),
    "zero": lambda root_two: ZERO,
}
"""The textbook formulas, in cells. Each takes sqrt 2 as precisely as the search reckons it."""
