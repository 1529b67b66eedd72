"""How far a jump goes from each cell, in a table that a change to the map spoils only locally.

A cell has an entry for each straight move: twice the steps to the next stop or wall, plus one for
a stop. The greatest entry says instead to look again one step short of its distance.

In the JPS table the bits above an entry hold a skip for the next move clockwise: how many diagonal
steps pass before there is anything to see, or 0 at a wall. Skips save time and change no answer.
They cannot be repaired locally, so after a change they are ignored until it pays to redo them.
"""

import numpy as np

from vereda.grid.map.indices import Window
from vereda.grid.map.moves import Moves
from vereda.grid.map.rules import COL_STEPS, ROW_STEPS
from vereda.kernels import kernel
from vereda.kernels.arrays import Array, unsigned

JUMP_BITS = 9
FARTHER = (1 << JUMP_BITS) - 1
_LONGEST_SKIP = 127

SKIPS_ARE_FRESH = (0, 0)
"""A spare entry, in the padding: a mask of the skips' bits, or zero."""

_LEGAL = np.arange(256) >> np.arange(8)[:, None] & 1
HAS_CORNER = np.roll(_LEGAL, 1, axis=0) & ~_LEGAL & np.roll(_LEGAL, -1, axis=0) == 1
"""By a diagonal move and a cell's byte of moves: it is walled, but the steps beside it are not."""

JUMP_POINTS = np.array([HAS_CORNER[move - 3] | HAS_CORNER[move - 5] for move in range(0, 8, 2)])


class JumpTable:
    def __init__(self, moves: Moves, whole: Window) -> None:
        self._moves = moves
        self.entries = np.zeros((len(moves.forward), 4), np.uint16)
        self.repair(whole)
        self.redo_skips()

    def repair(self, changed: Window) -> None:
        self.entries[SKIPS_ARE_FRESH] = 0
        moves = self._moves
        fill_jumps(self.entries, FARTHER, moves.forward, moves.offsets, changed, JUMP_POINTS)

    def redo_skips(self) -> None:
        _fill_skips(self.entries, self._moves.forward, self._moves.offsets)
        self.entries[SKIPS_ARE_FRESH] = _LONGEST_SKIP << JUMP_BITS


@kernel
def fill_jumps(
    table: Array, farther: int, moves: Array, offsets: Array, changed: Window, stops: Array
) -> None:
    """Bring the table up to date after the moves inside `changed` did.

    `stops` says, by half the move and a cell's byte of moves, whether a jump ends there.
    """
    top, bottom, left, right = changed
    width, rows, cols = offsets[4], bottom - top, right - left
    for move in range(0, 8, 2):
        is_down, is_right, offset = ROW_STEPS[move] > 0, COL_STEPS[move] > 0, offsets[move]
        # Each entry builds on the one ahead of it, so sweep against the move: through the window,
        # and on behind it for as long as entries change.
        first = (bottom - 1 if is_down else top) * width + (right - 1 if is_right else left)
        row_stride, col_stride = (-width if is_down else width), (-1 if is_right else 1)
        for row in range(rows):
            for col in range(cols):
                cell = first + row * row_stride + col * col_stride
                _refresh(table, farther, moves, cell, move, offset, stops)
        lines, stride, depth = (
            (cols, col_stride, rows) if ROW_STEPS[move] else (rows, row_stride, cols)
        )
        for line in range(lines):
            cell = first + line * stride - depth * offset
            while moves[unsigned(cell)] >> move & 1 or table[unsigned(cell), move >> 1] & farther:
                if not _refresh(table, farther, moves, cell, move, offset, stops):
                    break
                cell -= offset


def scan(moves: Array, cell: int, move: int, offset: int) -> int:
    """The entry that a JPS table would have, for a map not yet asked enough to need one."""
    entry = 0
    while entry < FARTHER and moves[unsigned(cell)] >> move & 1:
        cell, entry = cell + offset, entry + 2
        if JUMP_POINTS[unsigned(move >> 1), moves[unsigned(cell)]]:
            return min(entry + 1, FARTHER)
    return min(entry, FARTHER)


def _refresh(
    table: Array, farther: int, moves: Array, cell: int, move: int, offset: int, stops: Array
) -> bool:
    """Returns whether the entry changed."""
    here, ahead, column = unsigned(cell), unsigned(cell + offset), unsigned(move >> 1)
    entry = 3 if stops[column, moves[ahead]] else min((table[ahead, column] & farther) + 2, farther)
    entry *= moves[here] >> move & 1
    has_changed = entry != table[here, column] & farther
    table[here, column] = entry
    return bool(has_changed)


@kernel
def _fill_skips(table: Array, moves: Array, offsets: Array) -> None:
    margin = offsets[4] + 1
    for move in range(1, 8, 2):
        left, right = unsigned(move >> 1), unsigned((move + 1) >> 1 & 3)
        for index in range(margin, len(moves) - margin):
            cell = index if offsets[move] < 0 else len(moves) - 1 - index
            ahead = unsigned(cell + offsets[move])
            sees_nothing = moves[ahead] >> move & ~(table[ahead, left] | table[ahead, right]) & 1
            skip = min(1 + sees_nothing * (table[ahead, left] >> JUMP_BITS), _LONGEST_SKIP)
            skip *= moves[unsigned(cell)] >> move & 1
            table[unsigned(cell), left] = table[unsigned(cell), left] & FARTHER | skip << JUMP_BITS
