"""The straight-line heuristic, scaled from the arcs so that it never overestimates."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from vereda.graph.arcs import Arcs
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.jit import inline_methods

_ROUNDING = 1e-9


@inline_methods
class Ball(NamedTuple):
    """Estimates the cost to a ball that holds all the ends. With no positions it estimates zero."""

    positions: Array
    x: float
    y: float
    z: float
    radius: float
    goal: int

    def estimate(self, place: int) -> float:
        if place >= len(self.positions):
            return 0.0
        row = unsigned(place)
        x, y = self.positions[row, 0] - self.x, self.positions[row, 1] - self.y
        z = self.positions[row, 2] - self.z
        return max(math.sqrt(x * x + y * y + z * z) - self.radius, 0.0)

    def fetch(self, place: int) -> None:
        pass

    def is_reached(self, place: int) -> bool:
        return place == self.goal


NO_POSITIONS = np.empty((0, 3))


def scaled_positions(arcs: Arcs, points: Array, is_geographic: bool) -> Array:
    """Points in space, such that no arc costs less than the distance between its ends.

    On the Earth that distance is the chord. It bounds the great circle from below, and needs no
    trigonometry in the search.
    """
    if is_geographic:
        lat, lon = np.radians(points).T
        positions = np.column_stack(
            [np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)]
        )
    else:
        positions = np.column_stack([points, np.zeros(len(points))])
    if not len(arcs.heads):
        return NO_POSITIONS
    with np.errstate(all="ignore"):
        positions -= positions.mean(axis=0)
        lengths = np.linalg.norm(positions[arcs.tails] - positions[arcs.heads], axis=1)
        positions *= np.min(arcs.costs / lengths, where=lengths > 0, initial=np.inf) * (
            1 - _ROUNDING
        )
    return positions if np.abs(positions).max() < 1e150 else NO_POSITIONS


def ball_around(positions: Array, ends: Iterable[int], goal: int) -> Ball:
    if not len(positions):
        return Ball(positions, 0.0, 0.0, 0.0, 0.0, goal)
    inside = positions[list(ends)]
    centre = inside.mean(axis=0)
    radius = float(np.linalg.norm(inside - centre, axis=1).max()) * (1 + _ROUNDING)
    x, y, z = centre.tolist()
    return Ball(positions, x, y, z, radius, goal)
