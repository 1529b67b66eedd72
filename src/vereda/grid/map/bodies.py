"""The map as something larger than a point sees it."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from vereda.core.errors import InputError
from vereda.grid.map.arrays import read_costs
from vereda.grid.map.costmap import Costmap
from vereda.grid.map.indices import Window, widened
from vereda.kernels.arrays import Array


class Square(NamedTuple):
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


class Disc(NamedTuple):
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


Body = Square | Disc
"""It feels a change from `reach` cells away. `costs_on` takes all outside the costs for a wall."""


def costmap_for(body: Body, source: Costmap) -> Costmap:
    if source.rules.stagger or source.moves.has_bars or source.portals:
        raise InputError(
            "A unit size or robot radius needs square cells, and a map without thin walls, "
            "one-way steps or portals.",
            code="body_needs_plain_cells",
        )
    return Costmap(read_costs(body.costs_on(source.costs()), greatest=math.inf), source.rules, body)


def costs_to_follow(costmap: Costmap, source: Costmap, changed: Iterable[int]) -> dict[int, float]:
    """What must change in a body's costmap, now that these cells of its source have."""
    body = costmap.body
    costs: dict[int, float] = {}
    for window in _gathered(changed, source.width, max(4 * body.reach, 32)):
        felt, seen = (_slices(widened(window, n * body.reach, source.whole)) for n in (1, 2))
        inner = tuple(
            slice(part.start - whole.start, part.stop - whole.start)
            for part, whole in zip(felt, seen, strict=True)
        )
        new = body.costs_on(source.costs(seen))[inner]
        rows, cols = np.nonzero(new != costmap.costs(felt))
        cells = costmap.index_of((rows + felt[0].start, cols + felt[1].start))
        costs.update(zip(cells.tolist(), new[rows, cols].tolist(), strict=True))
    return costs


def _gathered(cells: Iterable[int], width: int, side: int) -> Iterator[Window]:
    """Windows round changes that lie close together, so that their surroundings are redone once."""
    tiles: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for row, col in (divmod(cell, width) for cell in cells):
        tiles.setdefault((row // side, col // side), []).append((row, col))
    for tile in tiles.values():
        rows, cols = zip(*tile, strict=True)
        yield min(rows), max(rows) + 1, min(cols), max(cols) + 1


def _slices(window: Window) -> tuple[slice, slice]:
    top, bottom, left, right = window
    return slice(top - 1, bottom - 1), slice(left - 1, right - 1)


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
