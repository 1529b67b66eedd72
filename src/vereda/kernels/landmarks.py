"""Landmarks (ALT): lower bounds from exact costs to and from a few far-flung nodes.

By the triangle inequality, cost(v, goal) is at least cost(v, L) - cost(goal, L), and at least
cost(L, goal) - cost(L, v). Rounding leaves these bounds a hair short of consistent, so a search
that uses them must reopen nodes.
"""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from vereda.core import progress
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.intrinsics import LANES, greatest_difference, prefetch
from vereda.kernels.jit import inline, inline_methods

LANDMARKS = LANES
FAR = 2**29  # stands for every cost that is too large to hold, infinity too
_TASK = "Placing landmarks"


class Landmarks(NamedTuple):
    """
    Attributes:
        table: for each node its costs to the landmarks and then from them, in whole `unit`s.
            Where the two are the same, they are held once.
        slack: 1 if any cost was rounded, which a bound must allow for.
    """

    table: Array
    unit: float
    slack: int

    @classmethod
    def build(
        cls, costs_from: Callable[[int, bool], Array], seed: int, is_two_way: bool
    ) -> "Landmarks":
        """Each landmark is far from the earlier ones, and on the rim: one in the middle bounds little.

        `costs_from(node, backward)` gives every node's cost from `node`, or to it.
        """
        nearest = farthest = costs_from(seed, False)
        reach = float(np.max(nearest, where=np.isfinite(nearest), initial=0.0))
        unit = 2.0 ** math.ceil(math.log2(3 * reach / FAR)) if reach > 1e-290 else 1.0
        table, slack = _aligned_table(len(nearest), LANDMARKS * (1 if is_two_way else 2)), 0
        for index in range(LANDMARKS):
            progress.report(_TASK, index, LANDMARKS)
            merit = np.where(np.isfinite(farthest + nearest), nearest, -1.0)
            if index >= LANDMARKS // 2:
                merit[merit > 0] *= (farthest[merit > 0] - min(farthest.min(), reach * 4)) / unit
            landmark = int(merit.argmax())
            outward = costs_from(landmark, False)
            columns = {index - LANDMARKS: outward}
            if not is_two_way:
                columns[index] = costs_from(landmark, True)
            for column, costs in columns.items():
                units = np.minimum(costs, FAR * unit) / unit
                table[:, column] = whole = units.astype(np.int32)
                slack |= int((whole != units).any())
            if np.isfinite(outward[seed]):  # or it lies down a one-way street, and says little
                nearest = np.minimum(nearest, outward) if index else outward
                farthest = np.maximum(farthest, outward) if index else outward
            else:
                nearest = np.where(np.isfinite(outward), 0.0, nearest)
        progress.report(_TASK, LANDMARKS, LANDMARKS)
        return cls(table, unit, slack)

    @property
    def nbytes(self) -> int:
        return self.table.nbytes

    def toward(self, places: Iterable[int], goal: int) -> "LandmarkTarget":
        """Bounds the cost to the nearest of `places`, and is reached at `goal`."""
        rows = self.table[list(places)]
        ends = np.concatenate([rows[:, :LANDMARKS].max(axis=0), rows[:, -LANDMARKS:].min(axis=0)])
        return LandmarkTarget(self, ends, goal)


@inline_methods
class LandmarkTarget(NamedTuple):
    """`ends` holds the goals' greatest cost to each landmark, and their least from it."""

    landmarks: Landmarks
    ends: Array
    goal: int

    def estimate(self, place: int) -> float:
        if place == self.goal:
            return 0.0
        table, unit, slack = self.landmarks
        row = place * table.shape[1]
        past_the_goal = greatest_difference(table, row, self.ends, 0)
        short_of_it = greatest_difference(
            self.ends, LANDMARKS, table, row + table.shape[1] - LANDMARKS
        )
        return max(max(past_the_goal, short_of_it) - slack, 0) * unit

    def fetch(self, place: int) -> None:
        prefetch(self.landmarks.table, place * self.landmarks.table.shape[1])

    def is_reached(self, place: int) -> bool:
        return place == self.goal


@inline
def clear_ends(ends: Array) -> None:
    for index in range(LANDMARKS):
        ends[index], ends[LANDMARKS + index] = -FAR, 2 * FAR


@inline
def add_end(landmarks: Landmarks, ends: Array, place: int, cost: float) -> None:
    """Count `place` as an end, from which the goal costs a further `cost`."""
    table, units = landmarks.table, int(min(cost / landmarks.unit, FAR))
    for index in range(LANDMARKS):
        outward = table[unsigned(place), unsigned(table.shape[1] - LANDMARKS + index)]
        ends[index] = max(ends[index], table[unsigned(place), index] - units)
        ends[LANDMARKS + index] = min(ends[LANDMARKS + index], outward + units)


def _aligned_table(rows: int, columns: int) -> Array:
    """No row straddles two cache lines."""
    raw = np.zeros(rows * columns + 16, np.int32)
    skip = -raw.ctypes.data % 64 // raw.itemsize
    return raw[skip : skip + rows * columns].reshape(rows, columns)
