"""Jump Point Search: successors that skip the cells where no cheapest path needs to turn.

Of the equal paths across open ground it keeps the one that takes its diagonal steps first. Such a
path turns only at a jump point: a cell just past the end of a wall beside it. Straight jumps come
from a table. Diagonals are walked, and the jump points seen from them are reported directly.
"""

from typing import Any, NamedTuple

import numpy as np

from vereda.grid.jps.table import HAS_CORNER, JUMP_BITS, SKIPS_ARE_FRESH, scan
from vereda.grid.map.indices import displacement, legs
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.intrinsics import lowest_bit, prefetch
from vereda.kernels.search.parts import Space, implements
from vereda.kernels.search.query import Goals
from vereda.kernels.search.workspace import NO_MOVE, Workspace, move_into, set_successor

NO_TABLE = np.empty((0, 4), np.uint16)

_LONGEST_WALK = 127
FAN_OUT = 4 * (2 * _LONGEST_WALK + 2) + 8
KEY_SPAN_FACTOR = 64  # how much farther keys spread than with single steps
EFFORT = 4  # how much longer an expansion takes
# A jump stops this far beyond the goal's distance, so a short query never scans a large map.
OVERSHOOT = 24


def _onward_moves(move: int) -> Array:
    """By a cell's byte of moves, those worth trying if `move` entered it."""
    legal = np.arange(256)
    if move == NO_MOVE:
        return legal
    if move % 2:
        return legal & sum(1 << (move + turn) % 8 for turn in (-1, 0, 1))
    # A side that was walled one step back can be reached no other way as cheaply.
    left, right = (
        HAS_CORNER[(move + 3 * side) % 8] * (1 << (move + side) % 8 | 1 << (move + 2 * side) % 8)
        for side in (-1, 1)
    )
    return np.asarray(legal & (1 << move | left | right))


_ONWARD = np.array([_onward_moves(move) for move in range(NO_MOVE + 1)], np.uint8)


@implements(Space)
class Jumps(NamedTuple):
    """`table` is explained in its own module, and may be empty. `farther` is its greatest entry."""

    moves: Array
    table: Array
    farther: int
    offsets: Array
    step_costs: Array
    goal: int

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        here, width = nodes[unsigned(node)], self.offsets[4]
        down, right = displacement(node, self.goal, width)
        entered_by = move_into(here)
        untried = signed(_ONWARD[entered_by, self.moves[unsigned(node)]])

        slant, diagonal_steps, _, straight_steps = legs(down, right)
        # Elsewhere the diagonal walks find the goal, and a second walk toward it would be wasted.
        if (entered_by == NO_MOVE or diagonal_steps == 0) and is_clear(self, node, down, right):
            return _offer_goal(self, node, node, here.g, out, 0)

        reach = diagonal_steps + straight_steps + OVERSHOOT
        count, straights, diagonals = 0, untried & 0b01010101, untried & 0b10101010
        while straights:
            count = _jump(self, node, node, here.g, lowest_bit(straights), reach, out, count)
            straights &= straights - 1
        while diagonals:
            move = lowest_bit(diagonals)
            diagonals &= diagonals - 1
            level_at = diagonal_steps * (move == slant)
            count = _walk_diagonal(self, node, here.g, move, reach, level_at, out, count)
        return count

    def toward(self, goals: Goals, workspace: Workspace) -> "Jumps":
        goal = goals.asked[0].node
        return Jumps(self.moves, self.table, self.farther, self.offsets, self.step_costs, goal)

    def fetch_around(self, node: int, nodes: Array, target: Any) -> None:
        prefetch(self.table, 4 * node)
        prefetch(self.moves, node)


def entry_at(jumps: Jumps, cell: int, move: int) -> Any:
    if len(jumps.table) == 0:
        return scan(jumps.moves, cell, move, jumps.offsets[unsigned(move)])
    return signed(jumps.table[unsigned(cell), unsigned(move >> 1)] & jumps.farther)


def _skip_at(jumps: Jumps, cell: int, move: int, mask: int) -> Any:
    return (
        signed(jumps.table[unsigned(cell), unsigned(move >> 1)] & mask) >> JUMP_BITS if mask else 0
    )


def is_clear(jumps: Jumps, cell: int, down: int, right: int) -> bool:
    """Whether the diagonal-first path with this displacement meets no wall."""
    slant, diagonal_steps, straight, steps_left = legs(down, right)
    for _ in range(diagonal_steps):
        if not jumps.moves[unsigned(cell)] >> slant & 1:
            return False
        cell += jumps.offsets[slant]
    while steps_left > 0:
        steps = entry_at(jumps, cell, straight) >> 1
        if steps == 0:
            return False
        steps_left -= steps
        cell += steps * jumps.offsets[straight]
    return True


def _jump(
    jumps: Jumps, parent: int, cell: int, g: float, move: int, reach: int, out: Array, count: int
) -> int:
    offset, entry = jumps.offsets[unsigned(move)], entry_at(jumps, cell, move)
    steps = entry >> 1
    while entry == jumps.farther:
        steps -= 1
        entry = entry_at(jumps, cell + steps * offset, move) if steps < reach else 1
        steps += entry >> 1
    # Written whether or not it is a jump point, and kept by counting it: that saves a branch.
    cost = steps * jumps.step_costs[unsigned(move)]
    set_successor(out[unsigned(count)], cell + steps * offset, parent, g + cost, move)
    return count + int(entry & 1)


def _offer_goal(jumps: Jumps, parent: int, cell: int, g: float, out: Array, count: int) -> int:
    down, right = displacement(cell, jumps.goal, jumps.offsets[4])
    _, diagonal_steps, straight, straight_steps = legs(down, right)
    cost = diagonal_steps * jumps.step_costs[1] + straight_steps * jumps.step_costs[straight]
    set_successor(out[count], jumps.goal, parent, g + cost, NO_MOVE)
    return count + 1


def _walk_diagonal(
    jumps: Jumps, node: int, g: float, move: int, reach: int, level_at: int, out: Array, count: int
) -> int:
    """After `level_at` steps the walk is in the goal's row or column."""
    cell, walked, offset = node, 0, jumps.offsets[unsigned(move)]
    longest, skip_mask = (
        min(reach, _LONGEST_WALK),
        jumps.table[SKIPS_ARE_FRESH] if len(jumps.table) else 0,
    )
    skip = _skip_at(jumps, cell, move, skip_mask)
    while True:
        walked = min(walked + max(skip, 1), level_at if walked < level_at else longest, longest)
        cell, here_g = node + walked * offset, g + walked * jumps.step_costs[1]
        if walked == level_at:
            down, right = displacement(cell, jumps.goal, jumps.offsets[4])
            if is_clear(jumps, cell, down, right):
                return _offer_goal(jumps, node, cell, here_g, out, count)
        count = _jump(jumps, node, cell, here_g, move - 1, reach, out, count)
        count = _jump(jumps, node, cell, here_g, (move + 1) & 7, reach, out, count)
        skip = _skip_at(jumps, cell, move, skip_mask)
        if (skip if skip_mask else jumps.moves[unsigned(cell)] >> move & 1) == 0:
            return count
        if walked == longest:
            set_successor(out[unsigned(count)], cell, node, here_g, move)
            return count + 1
