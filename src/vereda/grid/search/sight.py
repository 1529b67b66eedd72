"""Straight lines across a grid: Theta*'s successors, and smoothing."""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.grid.map.indices import displacement, legs, row_and_col
from vereda.grid.search.cells import Cells
from vereda.grid.search.chart import GridChart
from vereda.kernels import kernel
from vereda.kernels.arrays import Array, sign, signed, unsigned
from vereda.kernels.search.parts import Space, has_path_room, implements
from vereda.kernels.search.query import FOUND, NEEDS_ROOM, Query
from vereda.kernels.search.workspace import SUCCESSOR, Workspace, stamp_of

# A line and the steps along it cost the same but for rounding, and then the line should win.
_TIE = 1 + 1e-12
# Theta* reopens a cell only for a real gain.
_GAIN = 1 - 1e-10


@implements(Space)
class Sight(NamedTuple):
    """
    Attributes:
        is_wide: the cells are where a body may stand, so a line needs open cells on both sides.
    """

    cells: Cells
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


class LineChart(NamedTuple):
    """Theta*'s chart, which pulls each path as straight as it will go."""

    chart: GridChart
    sight: Sight

    def list_goals(self, workspace: Workspace, query: Query) -> int:
        return self.chart.list_goals(workspace, query)

    def write_path(self, workspace: Workspace, query: Query, chain: Array) -> int:
        tally, workspace.wanted[0].offers = workspace.tally[0], len(chain)
        if not has_path_room(workspace, len(chain)) or len(workspace.offers) < len(chain):
            return NEEDS_ROOM
        tally.length, tally.cost = _straighten(self.sight, chain, workspace.offers, workspace.path)
        return FOUND


def straightened(sight: Sight, chain: Array) -> tuple[Array, float]:
    """The waypoints and cost of a chain of cells. The cost is `inf` if the chain is broken."""
    waypoints = np.empty((len(chain), 2), np.int64)
    count, cost = _straighten_once(sight, chain, np.empty(len(chain), SUCCESSOR), waypoints)
    return waypoints[:count].copy(), cost


def _length(sight: Sight, down: int, right: int) -> Any:
    costs = sight.cells.step_costs
    if sight.has_diagonals and abs(down) == abs(right):
        return abs(down) * min(costs[1], math.hypot(costs[0], costs[2]))
    return math.hypot(down * costs[0], right * costs[2])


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
        if len(cells.terrain) and cell != start:
            charged += cells.terrain[unsigned(cell)] * (crossing - progress)
        next_row += 2 * max(cols, 1) * (next_row == crossing)
        next_col += 2 * max(rows, 1) * (next_col == crossing)
        cell, progress = cell + cells.offsets[move], crossing
    if len(cells.terrain) == 0:
        return float(_length(sight, down, right))
    # The stretches in the two end cells are as long as each other, and are charged as a step is.
    ends = cells.left_share * cells.terrain[start] + (1 - cells.left_share) * cells.terrain[end]
    charged += 2 * (whole - progress) * ends
    return float(_length(sight, down, right) * charged / whole)


def _can_step(cells: Cells, cell: int, first: int, second: int) -> bool:
    return bool(cells.moves[cell] >> first & cells.moves[cell + cells.offsets[first]] >> second & 1)


def _has_width(sight: Sight, start: int, down: int, right: int) -> bool:
    """Whether every square of four cell centres that the line enters is open at all four."""
    along, across = sign(right), sign(down) * sight.cells.offsets[4]
    length, drift = abs(right), abs(down)
    if drift > length:
        along, across, length, drift = across, along, drift, length
    for step in range(length):
        for aside in range(step * drift // length, -(-(step + 1) * drift // length) + 1):
            cell = start + step * along + aside * across
            if not (sight.cells.is_open[cell] and sight.cells.is_open[cell + along]):
                return False
    return True


def _straighten(sight: Sight, chain: Array, links: Array, out: Array) -> tuple[int, float]:
    """`links` is room for each point, with the cost of the line or the portal that leads to it."""
    count, before, cost = len(chain), len(chain) + 1, 0.0
    for index in range(count):
        links[index].node = chain[index]
    while count < before:
        cost = 0.0
        for index in range(1, count):
            start, end = signed(links[index - 1].node), signed(links[index].node)
            links[index].g = min(line_cost(sight, start, end), sight.cells.portal_cost(start, end))
            cost += links[index].g
        before, count = count, _pull_straight(sight, links[:count]) if cost < math.inf else count
    for index in range(count):
        row, col = row_and_col(links[index].node, sight.cells.offsets[4])
        out[index, 0], out[index, 1] = row - 1, col - 1
    return count, cost


_straighten_once = kernel(_straighten)


def _pull_straight(sight: Sight, links: Array) -> int:
    """Drop points that a line can skip at no greater cost. Returns how many are left."""
    count, anchor, last = 1, 0, len(links) - 1
    while anchor < last:
        # Gallop ahead while the line holds, then close in on where it stops holding.
        reached, stride, is_growing = anchor + 1, 1, True
        so_far = links[reached].g
        while stride > 0 and reached < last:
            probe, along = min(reached + stride, last), so_far
            for index in range(reached + 1, probe + 1):
                along += links[index].g
            if line_cost(sight, links[anchor].node, links[probe].node) <= along * _TIE:
                reached, so_far = probe, along
            else:
                is_growing = False
            stride = 2 * stride if is_growing else stride // 2
        links[count].node, anchor = links[reached].node, reached
        count += 1
    return count
