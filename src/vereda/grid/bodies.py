"""The map as something larger than a point sees it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from vereda.core.errors import InputError
from vereda.grid.layout import Layout
from vereda.grid.rules import Cell
from vereda.kernels.arrays import Array


class Body(Protocol):
    @property
    def reach(self) -> int:
        """How many cells away a change can be felt."""

    def costs_on(self, costs: Array) -> Array:
        """What each cell costs this body, taking everything outside `costs` for a wall."""


@dataclass(frozen=True)
class Square:
    """A unit anchored at its top-left cell. It pays for the dearest cell under it."""

    size: int

    @property
    def reach(self) -> int:
        return self.size - 1

    def costs_on(self, costs: Array) -> Array:
        from scipy import ndimage

        size = min(self.size, min(costs.shape) + 1)
        dearest: Array = ndimage.maximum_filter(
            costs, size, mode="constant", cval=math.inf, origin=-(size // 2)
        )
        return dearest


@dataclass(frozen=True)
class Disc:
    """A round robot; lengths are in cells.

    A cell is open if a disc at its centre overlaps no wall. Within `clearance` of that, its cost
    is multiplied by a factor that falls evenly from `clearance_cost` to 1.
    """

    radius: float
    clearance: float
    clearance_cost: float

    @property
    def reach(self) -> int:
        return math.ceil(self.radius + self.clearance) + 1

    def costs_on(self, costs: Array) -> Array:
        gap = _distance_to_walls(np.isinf(costs)) - self.radius
        nearness = np.clip(1 - gap / self.clearance, 0, 1) if self.clearance else 0.0
        return np.where(gap < -1e-9, math.inf, costs * (1 + (self.clearance_cost - 1) * nearness))


class Follower:
    """A layout for a body, kept in step with the layout that it was made from."""

    def __init__(self, source: Layout, body: Body) -> None:
        if source.rules.stagger or source.moves.has_bars or source.portals:
            raise InputError(
                "A unit size or robot radius needs square cells, and a map without thin walls, "
                "one-way steps or portals."
            )
        self.source, self.body = source, body
        self.layout = Layout(body.costs_on(source.costs()), source.rules, holds_body=True)

    def follow(self, changed: list[int]) -> list[int]:
        """Catch up with these cells of the source. Returns the cells that changed here."""
        costs: dict[int, float] = {}
        for first, last in self._boxes([self.source.cell_at(index) for index in changed]):
            felt, seen = (self._widened(first, last, n * self.body.reach) for n in (1, 2))
            inner = tuple(
                slice(part.start - whole.start, part.stop - whole.start)
                for part, whole in zip(felt, seen, strict=True)
            )
            new = self.body.costs_on(self.source.costs(seen))[inner]
            rows, cols = np.nonzero(new != self.layout.costs(felt))
            indices = (rows + felt[0].start + 1) * self.layout.width + cols + felt[1].start + 1
            costs.update(zip(indices.tolist(), new[rows, cols].tolist(), strict=True))
        return self.layout.set_costs(costs)

    def _boxes(self, cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
        """Gathers changes that lie close together, so that their surroundings are redone once."""
        side = max(4 * self.body.reach, 32)
        tiles: dict[Cell, list[Cell]] = {}
        for row, col in cells:
            tiles.setdefault((row // side, col // side), []).append((row, col))
        for tile in tiles.values():
            rows, cols = zip(*tile, strict=True)
            yield (min(rows), min(cols)), (max(rows), max(cols))

    def _widened(self, first: Cell, last: Cell, margin: int) -> tuple[slice, slice]:
        return (
            slice(max(first[0] - margin, 0), min(last[0] + margin + 1, self.source.rows)),
            slice(max(first[1] - margin, 0), min(last[1] + margin + 1, self.source.cols)),
        )


def _distance_to_walls(walls: Array) -> Array:
    """From each cell's centre to the nearest edge of a wall cell, or of the map."""
    from scipy import ndimage

    # That nearest point is a corner or the middle of an edge, so a grid twice as fine holds it.
    rows, cols = walls.shape
    is_free = np.zeros((2 * rows + 1, 2 * cols + 1), bool)
    is_free[1:-1, 1:-1] = True
    for down, right in np.ndindex(3, 3):
        is_free[down : down + 2 * rows : 2, right : right + 2 * cols : 2] &= ~walls
    nearest = ndimage.distance_transform_edt(is_free, return_distances=False, return_indices=True)
    down, right = nearest[:, 1::2, 1::2] - (2 * np.indices(walls.shape) + 1)
    distances: Array = np.hypot(down, right) / 2
    return distances
