"""What a grid search aims at."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from vereda.grid.heuristics import Metric
from vereda.kernels.arrays import Array, contains, signed
from vereda.kernels.jit import inline, inline_methods

# Beyond this many boxes, testing each costs more than the looser estimate of one around them all.
_MOST_BOXES = 16

Box = tuple[float, float, float, float, float]
"""Top, bottom, left, right, and the least cost from inside it to a goal."""


@inline_methods
class OneCell(NamedTuple):
    """A single goal on a square grid. Its row and column count the padding."""

    metric: Metric
    width: int
    goal: int
    row: int
    col: int

    def estimate(self, place: int) -> float:
        row, col = row_and_col(place, self.width)
        return self.metric.across(abs(row - self.row), abs(col - self.col))

    def fetch(self, place: int) -> None:
        pass

    def is_reached(self, place: int) -> bool:
        return place == self.goal


@inline_methods
class AnyCell(NamedTuple):
    """Any of the sorted `goals`. Every path to one passes through one of the `boxes`."""

    metric: Metric
    width: int
    goals: Array
    boxes: Array

    def estimate(self, place: int) -> float:
        row, col = row_and_col(place, self.width)
        down, right = self.metric.position(row - 1, col - 1)
        best = np.inf
        for box in range(len(self.boxes)):
            rows = max(self.boxes[box, 0] - down, down - self.boxes[box, 1], 0.0)
            cols = max(self.boxes[box, 2] - right, right - self.boxes[box, 3], 0.0)
            best = min(best, self.metric.across(rows, cols) + self.boxes[box, 4])
        return best

    def fetch(self, place: int) -> None:
        pass

    def is_reached(self, place: int) -> bool:
        return contains(self.goals, place)


@inline
def row_and_col(cell: int, width: int) -> tuple[Any, Any]:
    row = signed(np.uint32(cell) // np.uint32(width))
    return row, cell - row * width


def boxes_around(
    metric: Metric, cells: Sequence[tuple[int, int]], margin: float, costs: Sequence[float]
) -> list[Box]:
    centres = (metric.position(*cell) for cell in cells)
    boxes = [
        (down - margin, down + margin, right - margin, right + margin, cost)
        for (down, right), cost in zip(centres, costs, strict=True)
    ]
    if len(boxes) <= _MOST_BOXES:
        return boxes
    tops, bottoms, lefts, rights, _ = zip(*boxes, strict=True)
    return [(min(tops), max(bottoms), min(lefts), max(rights), min(costs))]
