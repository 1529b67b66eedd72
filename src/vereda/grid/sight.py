"""Straight lines across a grid: Theta*'s successors, and smoothing."""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.grid.jumps import displacement, legs
from vereda.grid.spaces import Cells
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.best_first import Target
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline, inline_methods, kernel
from vereda.kernels.workspace import stamp_of

# A line and the steps along it cost the same but for rounding, and then the line should win.
_TIE = 1 + 1e-12
# Theta* reopens a cell only for a real gain.
_GAIN = 1 - 1e-10


@inline_methods
class Sight(NamedTuple):
    """
    Attributes:
        is_wide: the cells are where a body may stand, so a line needs open cells on both sides.
    """

    cells: Cells
    is_open: Array
    has_diagonals: bool
    is_wide: bool
    cheapest: float

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        """Theta*: each neighbour comes straight from this cell's parent, if that is no dearer."""
        here = nodes[node]
        origin, origin_g = signed(here.parent), nodes[here.parent].g
        count = self.cells.steps(node, here.g, out)
        for index in range(count):
            step = out[index]
            neighbour = nodes[step.node]
            is_reached = neighbour.mark >= stamp_of(here)
            to_beat = neighbour.g * _GAIN if is_reached else math.inf
            down, right = displacement(origin, signed(step.node), self.cells.offsets[4])
            if origin_g + _length(self, down, right) * self.cheapest < to_beat:
                g = origin_g + line_cost(self, origin, signed(step.node))
                if g <= step.g * _TIE:
                    step.g, step.parent = g, origin
            if step.g >= to_beat:
                step.g = math.inf
        return count

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        prefetch(nodes, node)

    def place(self, node: int) -> int:
        return node


@inline
def _length(sight: Sight, down: int, right: int) -> Any:
    costs = sight.cells.step_costs
    if sight.has_diagonals and abs(down) == abs(right):
        return abs(down) * min(costs[1], math.hypot(costs[0], costs[2]))
    return math.hypot(down * costs[0], right * costs[2])


@inline
def line_cost(sight: Sight, start: int, end: int) -> float:
    """The cost of the line between two cells' centres; `inf` if it is blocked.

    Each cell charges for the length of line inside it. Along a row, column or diagonal that
    equals the cost of the steps. Every crossing from cell to cell must be a legal move.
    """
    cells = sight.cells
    down, right = displacement(start, end, cells.offsets[4])
    rows, cols = abs(down), abs(right)
    if rows + cols == 0:
        return 0.0
    if sight.is_wide and max(rows, cols) > 1 and not _has_width(sight, start, down, right):
        return math.inf
    slant = legs(down, right)[0]
    vertical, horizontal = (4 if down > 0 else 0), (2 if right > 0 else 6)
    # Progress is counted in whole units, so passing exactly through a corner is seen exactly.
    whole = 2 * max(rows, 1) * max(cols, 1)
    next_row, next_col = (max(cols, 1) if rows else whole), (max(rows, 1) if cols else whole)
    cell, progress, charged = start, 0, 0.0
    while cell != end:
        crossing = min(next_row, next_col)
        move = slant if next_row == next_col else vertical if next_row < next_col else horizontal
        if move == slant and not sight.has_diagonals:
            is_legal = _can_step(cells, cell, vertical, horizontal) and _can_step(
                cells, cell, horizontal, vertical
            )
        else:
            is_legal = cells.moves[unsigned(cell)] >> move & 1 == 1
        if not is_legal:
            return math.inf
        if len(cells.terrain):
            charged += cells.terrain[unsigned(cell)] * (crossing - progress)
        next_row += 2 * max(cols, 1) * (next_row == crossing)
        next_col += 2 * max(rows, 1) * (next_col == crossing)
        cell, progress = cell + cells.offsets[move], crossing
    if len(cells.terrain) == 0:
        return float(_length(sight, down, right))
    last_stretch = whole - progress
    charged += cells.terrain[end] * last_stretch
    # Where a step costs the cell entered, the stretch in the first cell is charged at the last.
    shifted = (1 - 2 * cells.left_share) * last_stretch
    charged += (cells.terrain[end] - cells.terrain[start]) * shifted
    return float(_length(sight, down, right) * charged / whole)


@inline
def _can_step(cells: Cells, cell: int, first: int, second: int) -> bool:
    return bool(cells.moves[cell] >> first & cells.moves[cell + cells.offsets[first]] >> second & 1)


@inline
def _has_width(sight: Sight, start: int, down: int, right: int) -> bool:
    """Whether every square of four cell centres that the line enters is open at all four."""
    along, across = np.sign(right), np.sign(down) * sight.cells.offsets[4]
    length, drift = abs(right), abs(down)
    if drift > length:
        along, across, length, drift = across, along, drift, length
    for step in range(length):
        for aside in range(step * drift // length, -(-(step + 1) * drift // length) + 1):
            cell = start + step * along + aside * across
            if not (sight.is_open[cell] and sight.is_open[cell + along]):
                return False
    return True


@kernel
def price_lines(sight: Sight, points: Array, totals: Array) -> None:
    """Write the cost up to each point."""
    totals[0] = 0.0
    for index in range(1, len(points)):
        totals[index] = totals[index - 1] + line_cost(sight, points[index - 1], points[index])


@kernel
def pull_straight(sight: Sight, points: Array, totals: Array) -> int:
    """Drop points that a line can skip at no greater cost. Returns how many are left."""
    count, anchor, last = 1, 0, len(points) - 1
    while anchor < last:
        # Gallop ahead while the line holds, then close in on where it stops holding.
        reached, stride, is_growing = anchor + 1, 1, True
        while stride > 0 and reached < last:
            probe = min(reached + stride, last)
            cost = line_cost(sight, points[anchor], points[probe])
            if cost <= (totals[probe] - totals[anchor]) * _TIE + totals[probe] * 1e-15:
                reached = probe
            else:
                is_growing = False
            stride = 2 * stride if is_growing else stride // 2
        points[count], anchor = points[reached], reached
        count += 1
    return count
