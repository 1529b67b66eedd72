"""Which cells might be joined, so that a hopeless query is answered without a search.

Regions are a union-find forest. Opening a cell merges regions at once. Closing one splits none,
so two cells in different regions are surely apart, and two in the same are only likely joined.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from vereda.grid.moves import Moves, Window
from vereda.kernels.arrays import Array, lowest_bit, unsigned
from vereda.kernels.jit import inline, kernel

_ALL_MOVES = 0b11111111
_EARLIER_NEIGHBOURS = 0b11000011  # enough for a whole map on which every step can be reversed

# Splitting regions afresh takes as long as one expansion for about this many cells.
_CELLS_PER_EXPANSION = 256


class Regions:
    def __init__(self, moves: Moves, portals: Collection[tuple[int, int]]) -> None:
        self._moves, self._portals = moves, portals
        self.forest: Array | None = None
        self._may_have_split = False
        self._wasted = 0

    def build(self, whole: Window) -> Array:
        moves = self._moves
        forest = np.arange(len(moves.forward), dtype=np.uint32)
        mask = _ALL_MOVES if moves.has_bars else _EARLIER_NEIGHBOURS
        _join_neighbours(forest, moves.forward, moves.offsets, whole, mask)
        for ends in self._portals:
            _join_cells(forest, *ends)
        self.forest, self._may_have_split, self._wasted = forest, False, 0
        return forest

    def merge(self, changed: Window) -> None:
        self._may_have_split = True
        if (forest := self.forest) is not None:
            _join_neighbours(forest, self._moves.forward, self._moves.offsets, changed, _ALL_MOVES)

    def join(self, one: int, other: int) -> None:
        self._may_have_split = True
        if (forest := self.forest) is not None:
            _join_cells(forest, one, other)

    def note_flood(self, expanded: int) -> None:
        """Count a search that found no path. Once they have cost as much as a rebuild, do one."""
        self._wasted += expanded
        if self._wasted * _CELLS_PER_EXPANSION >= len(self._moves.forward):
            self.forget_if_changed()

    def forget_if_changed(self) -> None:
        """Make the next query see the regions of a fresh map."""
        if self._may_have_split:
            self.forest = None


@inline
def region_of(regions: Array, cell: Any) -> Any:
    root = np.uint32(cell)
    while regions[root] != root:
        root = regions[root]
    return root


@inline
def _join(regions: Array, one: int, other: int) -> None:
    root = min(region_of(regions, one), region_of(regions, other))
    for start in (np.uint32(one), np.uint32(other)):
        cell = start
        while regions[cell] != root:
            above = regions[cell]
            regions[cell] = root
            cell = above


@kernel
def _join_neighbours(
    regions: Array, moves: Array, offsets: Array, window: Window, mask: int
) -> None:
    """Merge each cell of the window with the cells that its moves in `mask` lead to."""
    for row in range(window.top, window.bottom):
        for cell in range(row * offsets[4] + window.left, row * offsets[4] + window.right):
            todo = moves[unsigned(cell)] & mask
            while todo:
                neighbour = cell + offsets[unsigned(lowest_bit(todo))]
                todo &= todo - 1
                if regions[unsigned(cell)] != regions[unsigned(neighbour)]:
                    _join(regions, cell, neighbour)


@kernel
def _join_cells(regions: Array, one: int, other: int) -> None:
    _join(regions, one, other)


def regions_of(regions: Array, cells: Array) -> Array:
    roots: Array = regions[cells]
    while ((above := regions[roots]) != roots).any():
        roots = above
    return roots
