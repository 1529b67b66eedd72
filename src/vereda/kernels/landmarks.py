"""Landmarks (ALT): lower bounds from exact costs to and from a few far-flung nodes.

By the triangle inequality, cost(v, goal) is at least cost(v, L) - cost(goal, L), and at least
cost(L, goal) - cost(L, v). The table holds the costs from L negated, so both are one subtraction.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from vereda.core import progress
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.jit import inline_methods

LANDMARKS = 8
COLUMNS = 2 * LANDMARKS  # of four bytes each: a node's row is one cache line
_FAR = 2**30 - 1  # stands for every cost that is too large to hold, infinity too
_TASK = "Placing landmarks"


@inline_methods
class LandmarkTarget(NamedTuple):
    table: Array
    goal_row: Array
    unit: float
    goal: int

    def estimate(self, place: int) -> float:
        best = np.int32(1)
        if place != self.goal:
            row = unsigned(place)
            for column in range(COLUMNS):
                best = max(best, np.int32(self.table[row, column] - self.goal_row[column]))
        return float((best - 1) * self.unit)  # less one for the rounding in the table

    def is_reached(self, place: int) -> bool:
        return place == self.goal


class Landmarks(NamedTuple):
    """Rounding leaves the bounds a hair short of consistent, so a search must reopen nodes."""

    table: Array
    unit: float

    @classmethod
    def build(cls, costs_from: Callable[[int, bool], Array], seed: int) -> "Landmarks":
        """Each landmark is the node farthest from the earlier ones.

        `costs_from(node, backward)` gives every node's cost from `node`, or to it.
        """
        nearest = costs_from(seed, False)
        reach = float(np.max(nearest, where=np.isfinite(nearest), initial=0.0))
        unit = 2.0 ** math.ceil(math.log2(4 * reach / _FAR)) if reach > 1e-290 else 1.0
        table = _aligned_table(len(nearest))
        for index in range(LANDMARKS):
            progress.report(_TASK, index, LANDMARKS)
            landmark = int(np.argmax(np.where(np.isfinite(nearest), nearest, -1.0)))
            outward, inward = costs_from(landmark, False), costs_from(landmark, True)
            table[:, 2 * index] = np.minimum(inward, _FAR * unit) / unit
            table[:, 2 * index + 1] = np.minimum(outward, _FAR * unit) / -unit
            nearest = np.minimum(nearest, outward) if index else outward
        progress.report(_TASK, LANDMARKS, LANDMARKS)
        return cls(table, unit)

    @property
    def nbytes(self) -> int:
        return self.table.nbytes

    def toward(self, places: Iterable[int], goal: int) -> LandmarkTarget:
        """Bounds the cost to the nearest of `places`, and is reached at `goal`."""
        return LandmarkTarget(self.table, self.table[list(places)].max(axis=0), self.unit, goal)


def _aligned_table(rows: int) -> Array:
    raw = np.zeros((rows + 1) * COLUMNS, np.int32)
    skip = -raw.ctypes.data % 64 // raw.itemsize
    return raw[skip : skip + rows * COLUMNS].reshape(rows, COLUMNS)
