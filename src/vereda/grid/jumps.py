"""Jump Point Search: successors that skip the cells where no cheapest path needs to turn.

Of the equal paths across open ground it keeps the one that takes its diagonal steps first. Such a
path turns only at a jump point: a cell just past the end of a wall beside it. Straight jumps come
from a table. Diagonals are walked, and the jump points seen from them are reported directly.
"""

from typing import Any, NamedTuple

import numpy as np

from vereda.grid.moves import Window
from vereda.grid.rules import COL_STEPS, ROW_STEPS
from vereda.kernels.arrays import Array, lowest_bit, signed, unsigned
from vereda.kernels.jit import inline, inline_methods, kernel
from vereda.kernels.workspace import NO_MOVE, move_into, set_successor

# A table entry is twice the steps to the next jump point or wall, plus one for a jump point.
# FARTHER says to look again LONGEST steps on, which keeps the repair after a change local.
LONGEST = 127
FARTHER = 2 * LONGEST
FAN_OUT = 4 * (2 * LONGEST + 2) + 8
KEY_SPAN_FACTOR = 64  # how much farther keys spread than with single steps
_LEGAL = np.arange(256) >> np.arange(8)[:, None] & 1
HAS_CORNER = np.roll(_LEGAL, 1, axis=0) & ~_LEGAL & np.roll(_LEGAL, -1, axis=0) == 1
"""By a diagonal move and a cell's byte of moves: it is walled, but the steps beside it are not."""

JUMP_POINTS = np.array([HAS_CORNER[move - 3] | HAS_CORNER[move - 5] for move in range(0, 8, 2)])

# A jump stops this far beyond the goal's distance, so a short query never scans a large map.
OVERSHOOT = 24


@inline_methods
class Jumps(NamedTuple):
    moves: Array
    table: Array
    offsets: Array
    step_costs: Array
    goal: int

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        here, width = nodes[unsigned(node)], self.offsets[4]
        down, right = displacement(node, self.goal, width)
        entered_by = move_into(here)
        if entered_by == NO_MOVE:
            todo = signed(self.moves[unsigned(node)])
        else:
            behind = self.moves[unsigned(node - self.offsets[entered_by])]
            todo = self.moves[unsigned(node)] & _onward_moves(entered_by, behind)

        slant, diagonal_steps, straight, straight_steps = legs(down, right)
        first_move = slant if diagonal_steps else straight
        if todo >> first_move & 1 and is_clear(self, node, down, right):
            cost = diagonal_steps * self.step_costs[1] + straight_steps * self.step_costs[straight]
            set_successor(out[0], self.goal, node, here.g + cost, NO_MOVE)
            return 1

        reach = diagonal_steps + straight_steps + OVERSHOOT
        count = 0
        while todo:
            move = lowest_bit(todo)
            todo &= todo - 1
            if move & 1:
                count = _walk_diagonal(self, node, here.g, move, reach, out, count)
            else:
                count = _jump(self, node, node, here.g, move, reach, out, count)
        return count

    def place(self, node: int) -> int:
        return node

    def toward(self, goal: int) -> "Jumps":
        return Jumps(self.moves, self.table, self.offsets, self.step_costs, goal)


@inline
def displacement(cell: int, other: int, width: int) -> tuple[Any, Any]:
    """How far `other` lies below and to the right of `cell`."""
    rows = signed(np.uint32(other) // np.uint32(width)) - np.uint32(cell) // np.uint32(width)
    down = signed(rows)
    return down, other - cell - down * width


@inline
def legs(down: int, right: int) -> tuple[int, int, int, int]:
    """The diagonal move and its steps, then the straight move and its steps, of a shortest path."""
    slant = (3 if down > 0 else 1) if right > 0 else (5 if down > 0 else 7)
    rows, cols = abs(down), abs(right)
    straight = (2 if right > 0 else 6) if cols > rows else (4 if down > 0 else 0)
    return slant, min(rows, cols), straight, abs(rows - cols)


@inline
def is_clear(jumps: Jumps, cell: int, down: int, right: int) -> bool:
    """Whether the diagonal-first path with this displacement meets no wall."""
    slant, diagonal_steps, straight, steps_left = legs(down, right)
    for _ in range(diagonal_steps):
        if not jumps.moves[unsigned(cell)] >> slant & 1:
            return False
        cell += jumps.offsets[slant]
    while steps_left > 0:
        steps = jumps.table[unsigned(cell), straight >> 1] >> 1
        if steps == 0:
            return False
        steps_left -= steps
        cell += steps * jumps.offsets[straight]
    return True


@inline
def _onward_moves(move: int, moves_behind: int) -> Any:
    if move & 1:
        fan = 0b111 << (move - 1)
    else:
        # A side that was walled one step back can be reached no other way as cheaply.
        left_was_wall = ~moves_behind >> ((move + 6) & 7) & 1
        right_was_wall = ~moves_behind >> ((move + 2) & 7) & 1
        fan = (0b00100 | 0b00011 * left_was_wall | 0b11000 * right_was_wall) << ((move + 6) & 7)
    return signed(fan | fan >> 8)


@inline
def _jump(
    jumps: Jumps, parent: int, cell: int, g: float, move: int, reach: int, out: Array, count: int
) -> int:
    offset, column = jumps.offsets[unsigned(move)], unsigned(move >> 1)
    entry = signed(jumps.table[unsigned(cell), column])
    steps = entry >> 1
    while entry == FARTHER:
        entry = signed(jumps.table[unsigned(cell + steps * offset), column] if steps < reach else 1)
        steps += entry >> 1
    # Written whether or not it is a jump point, and kept by counting it: that saves a branch.
    cost = steps * jumps.step_costs[unsigned(move)]
    set_successor(out[unsigned(count)], cell + steps * offset, parent, g + cost, move)
    return count + int(entry & 1)


@inline
def _walk_diagonal(
    jumps: Jumps, node: int, g: float, move: int, reach: int, out: Array, count: int
) -> int:
    cell = node
    for _ in range(min(reach, LONGEST)):
        cell += jumps.offsets[unsigned(move)]
        g += jumps.step_costs[1]
        count = _jump(jumps, node, cell, g, move - 1, reach, out, count)
        count = _jump(jumps, node, cell, g, (move + 1) & 7, reach, out, count)
        if not jumps.moves[unsigned(cell)] >> move & 1:
            return count
    set_successor(out[unsigned(count)], cell, node, g, move)
    return count + 1


@kernel
def fill_jump_table(
    table: Array, moves: Array, offsets: Array, changed: Window, stops: Array
) -> None:
    """Bring the table up to date after the moves inside `changed` did.

    `stops` says, by half the move and a cell's byte of moves, whether a jump ends there.
    """
    width = offsets[4]
    last_row, last_col = len(moves) // width - 2, width - 2
    for move in range(0, 8, 2):
        down, right = ROW_STEPS[move], COL_STEPS[move]
        top = max(changed.top - (LONGEST + 1) * (down > 0), 1)
        bottom = min(changed.bottom - 1 + (LONGEST + 1) * (down < 0), last_row)
        left = max(changed.left - (LONGEST + 1) * (right > 0), 1)
        right_end = min(changed.right - 1 + (LONGEST + 1) * (right < 0), last_col)
        # Each entry builds on the one ahead of it, so sweep against the move.
        for row_index in range(bottom - top + 1):
            row = bottom - row_index if down > 0 else top + row_index
            for col_index in range(right_end - left + 1):
                cell = row * width + (right_end - col_index if right > 0 else left + col_index)
                here, ahead = unsigned(cell), unsigned(cell + offsets[move])
                entry = table[ahead, move >> 1] + 2
                if entry > FARTHER + 1:
                    entry = FARTHER
                if stops[move >> 1, moves[ahead]]:
                    entry = 3
                table[here, move >> 1] = entry * (moves[here] >> move & 1)
