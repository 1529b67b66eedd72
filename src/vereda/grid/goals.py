"""The cells at which a search may end: those near a goal, or the closest that can be reached."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from vereda.grid.layout import Layout
from vereda.grid.rules import HEX_SQUEEZE, Cell
from vereda.kernels.arrays import Array

_SLACK = 1e-9


class Goals(NamedTuple):
    """Sorted open `cells`, each within `radius` of one of the `centres`."""

    cells: Array
    centres: list[Cell]
    radius: float

    @property
    def margin(self) -> float:
        """The most rows or columns by which a cell may lie from its centre."""
        return math.floor(2 * self.radius / HEX_SQUEEZE + _SLACK) / 2


def within(layout: Layout, centres: list[Cell], radius: float) -> Goals:
    if radius == 0:
        cells = np.array([layout.index_of(centre) for centre in centres])
    else:
        near = (cells[gaps <= radius + _SLACK] for cells, gaps in _around(layout, centres, radius))
        cells = np.unique(np.concatenate(list(near)))
    return Goals(cells[layout.is_open[cells] > 0], centres, radius)


def closest(layout: Layout, centres: list[Cell], may_reach: Callable[[Array], Array]) -> Goals:
    """The open cells that `may_reach` accepts at the least straight-line distance from a centre."""
    radius = 2.0
    while True:
        least = radius + _SLACK
        best: list[Array] = []
        for cells, gaps in _around(layout, centres, radius):
            is_eligible = (layout.is_open[cells] > 0) & may_reach(cells)
            gap = float(gaps.min(where=is_eligible, initial=math.inf))
            if gap < least - _SLACK:
                least, best = gap, []
            if gap <= least + _SLACK:
                best.append(cells[is_eligible & (gaps <= least + _SLACK)])
        if best or radius > 2 * (layout.rows + layout.cols):
            return Goals(np.unique(np.concatenate([*best, np.empty(0, int)])), centres, least)
        radius *= 2


def _around(layout: Layout, centres: list[Cell], radius: float) -> Iterator[tuple[Array, Array]]:
    """For each centre, a square of cells that holds the circle, and their distances from it."""
    reach = math.ceil(radius / HEX_SQUEEZE) + 1
    for row, col in centres:
        rows = np.arange(max(row - reach, 0), min(row + reach + 1, layout.rows))[:, None]
        cols = np.arange(max(col - reach, 0), min(col + reach + 1, layout.cols))
        down, right = layout.rules.centres(rows, cols)
        centre_down, centre_right = layout.rules.centres(row, col)
        cells = (rows + 1) * layout.width + cols + 1
        yield cells, np.hypot(down - centre_down, right - centre_right)
