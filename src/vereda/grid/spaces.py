"""The grid as the compiled loop sees it."""

import functools
from typing import Any, NamedTuple

import numpy as np

from vereda.grid.rules import COL_STEPS, MOVE_OF, ROW_STEPS
from vereda.kernels.arrays import Array, first_at_least, lowest_bit, signed, unsigned
from vereda.kernels.best_first import Target
from vereda.kernels.intrinsics import prefetch
from vereda.kernels.jit import inline, inline_methods
from vereda.kernels.workspace import NO_MOVE, improves, move_into, set_successor, stamp_of


@inline_methods
class Cells(NamedTuple):
    """
    Attributes:
        terrain: each cell's cost. Empty if all are alike, and then part of `step_costs`.
        left_share: how much of a step is charged at the cell that it leaves.
        offered: see `offered_moves`.
    """

    moves: Array
    offsets: Array
    step_costs: Array
    terrain: Array
    left_share: float
    offered: Array

    def steps(self, cell: int, g: float, out: Array) -> int:
        return _write_steps(self, cell, g, self.moves[unsigned(cell)], out)

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        here = nodes[unsigned(node)]
        offered = self.offered[move_into(here), self.moves[here.parent]]
        moves, g, stamp = signed(self.moves[unsigned(node)] & ~offered), here.g, stamp_of(here)
        count = 0
        while moves:
            move = lowest_bit(moves)
            moves &= moves - 1
            cell, reached = node + self.offsets[unsigned(move)], g + _step_cost(self, node, move)
            set_successor(out[unsigned(count)], cell, node, reached, move)
            count += improves(nodes[unsigned(cell)], stamp, reached)
        return count

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        above, below = node - self.offsets[4], node + self.offsets[4]
        for cell in (above, node, below):
            prefetch(nodes, cell)
            if len(self.terrain):
                prefetch(self.terrain, cell)
        for cell in (above, node - 1, node + 1, below):
            target.fetch(cell)
        prefetch(self.moves, node)

    def place(self, node: int) -> int:
        return node

    def toward(self, goal: int) -> "Cells":
        return self


@inline_methods
class WithPortals(NamedTuple):
    """Adds portals, sorted by entry, to `Cells`."""

    cells: Cells
    is_open: Array
    entries: Array
    exits: Array
    costs: Array

    def steps(self, cell: int, g: float, out: Array) -> int:
        count = self.cells.steps(cell, g, out)
        portal = first_at_least(self.entries, cell)
        while portal < len(self.entries) and self.entries[portal] == cell:
            if self.is_open[cell] and self.is_open[self.exits[portal]]:
                set_successor(out[count], self.exits[portal], cell, g + self.costs[portal], NO_MOVE)
                count += 1
            portal += 1
        return count

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        return self.steps(node, nodes[unsigned(node)].g, out)

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        prefetch(nodes, node)

    def place(self, node: int) -> int:
        return node


@inline_methods
class Headings(NamedTuple):
    """Charges for turns. A node is a cell and the move that entered it: `8 * cell + move`."""

    cells: Cells
    turn_cost: float

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        here = nodes[node]
        count = self.cells.steps(node >> 3, here.g, out)
        for index in range(count):
            step = out[index]
            if here.parent != node and step.move != node & 7:
                step.g += self.turn_cost
            step.node, step.parent = 8 * step.node + step.move, node
        return count

    def fetch_around(self, node: int, nodes: Array, target: Target) -> None:
        prefetch(nodes, node)

    def place(self, node: int) -> int:
        return node >> 3


@inline
def _step_cost(cells: Cells, cell: int, move: int) -> Any:
    cost = cells.step_costs[unsigned(move)]
    if len(cells.terrain) == 0:
        return cost
    entered = cells.terrain[unsigned(cell + cells.offsets[unsigned(move)])]
    if cells.left_share:
        left = cells.terrain[unsigned(cell)]
        return cost * (cells.left_share * left + (1 - cells.left_share) * entered)
    return cost * entered


@inline
def _write_steps(cells: Cells, cell: int, g: float, legal: int, out: Array) -> int:
    count, moves = 0, signed(legal)
    while moves:
        move = lowest_bit(moves)
        moves &= moves - 1
        neighbour = cell + cells.offsets[unsigned(move)]
        set_successor(
            out[unsigned(count)], neighbour, cell, g + _step_cost(cells, cell, move), move
        )
        count += 1
    return count


@functools.lru_cache(maxsize=64)
def offered_moves(step_costs: tuple[float, ...], is_uniform: bool, left_share: float) -> Array:
    """The moves not worth trying, by the move that entered a cell and its parent's legal moves.

    They lead back to the parent, or to cells that the parent offered at no greater cost.
    Skipping them changes nothing but speed.
    """
    table = np.zeros((NO_MOVE + 1, 256), np.uint8)
    for first, second in np.ndindex(8, 8):
        both = (ROW_STEPS[first] + ROW_STEPS[second], COL_STEPS[first] + COL_STEPS[second])
        if both == (0, 0):
            table[first] |= 1 << second
        elif both in MOVE_OF and (is_uniform or not left_share):
            direct = MOVE_OF[both]
            detour = step_costs[second] + (step_costs[first] if is_uniform else 0)
            if step_costs[direct] <= detour:
                table[first, np.arange(256) >> direct & 1 == 1] |= 1 << second
    return table
