"""Builds a pattern database by breadth-first search back from the goal.

An entry is the fewest moves of the group's own tiles that bring them all home. Other tiles move
for free, so the entries of disjoint groups add up to an admissible estimate. For the same reason
the blank is anywhere in its region: the connected cells that the group leaves free. A set of
cells is an integer with a bit for each.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vereda.kernels import kernel
from vereda.puzzle.estimators import Integers
from vereda.puzzle.patterns import DatabaseLayout

_SLICE = 1 << 21

CellSets = NDArray[np.unsignedinteger[Any]]


class _Geometry(NamedTuple):
    cols: int
    cells: int
    has_left: int  # the cells outside the first column
    has_right: int


def fill_table(
    table: NDArray[np.uint8], layout: DatabaseLayout, group: tuple[int, ...]
) -> Iterator[float]:
    """Fill a table of zeros, a slice at a time. Yields the share of placements reached so far."""
    cells, cols = layout.cells, layout.cols
    has_left = sum(1 << cell for cell in range(cells) if cell % cols)
    geometry = _Geometry(cols, cells, has_left, has_right=has_left >> 1)
    # For each placement of the group: where the blank has been, is now, and will be next.
    seen, layer, next_layer = np.zeros((3, len(table)), np.uint16 if cells <= 16 else np.uint32)
    layer[sum(home * cells**digit for digit, home in enumerate(group))] = 1 << layout.blank
    placement = np.zeros(len(group), np.int64)
    depth = reached = 0
    while layer.any():
        for first in range(0, len(table), _SLICE):
            stop = min(first + _SLICE, len(table))
            reached += _expand(
                geometry, table, seen, layer, next_layer, placement, depth, first, stop
            )
            yield reached / math.perm(cells, len(group))
        layer, next_layer = next_layer, layer
        depth += 1


@kernel
def _expand(
    geometry: _Geometry,
    table: NDArray[np.uint8],
    seen: CellSets,
    layer: CellSets,
    next_layer: CellSets,
    placement: Integers,
    depth: int,
    first: int,
    stop: int,
) -> int:
    """Expand and clear part of a layer. Returns how many placements were new."""
    new_placements = 0
    for index in range(first, stop):
        if layer[index] == 0:
            continue
        blanks = int(np.int64(layer[index]) & ~np.int64(seen[index]))
        layer[index] = 0
        if blanks == 0:
            continue
        if seen[index] == 0:
            table[index] = depth
            new_placements += 1
        region = _flood(geometry, blanks, _unpack(index, geometry.cells, placement))
        seen[index] |= region
        place_value = 1
        for cell in placement:
            tile = 1 << cell
            if (tile >> geometry.cols) & region:
                next_layer[index - geometry.cols * place_value] |= tile
            if (tile << geometry.cols) & region:
                next_layer[index + geometry.cols * place_value] |= tile
            if ((tile & geometry.has_left) >> 1) & region:
                next_layer[index - place_value] |= tile
            if ((tile & geometry.has_right) << 1) & region:
                next_layer[index + place_value] |= tile
            place_value *= geometry.cells
    return new_placements


def _unpack(index: int, cells: int, placement: Integers) -> int:
    """Write each tile's cell into `placement`, and return the free cells."""
    free = (1 << cells) - 1
    for digit in range(len(placement)):
        index, cell = divmod(index, cells)
        placement[digit] = cell
        free &= ~(1 << cell)
    return free


def _flood(geometry: _Geometry, region: int, free: int) -> int:
    while True:
        vertical = (region << geometry.cols) | (region >> geometry.cols)
        horizontal = ((region & geometry.has_left) >> 1) | ((region & geometry.has_right) << 1)
        grown = region | ((vertical | horizontal) & free)
        if grown == region:
            return region
        region = grown
