"""How far a jump goes from each cell, in a table that a change to the map spoils only locally.

A cell has an entry for each straight move: twice the steps to the next stop or wall, plus one for
a stop. The greatest entry says instead to look again one step short of its distance.

In the JPS table the bits above an entry hold a skip for the next move clockwise: how many diagonal
steps pass before there is anything to see, or 0 at a wall. Skips save time and change no answer.
They cannot be repaired locally, so after a change they are ignored until it pays to redo them.
"""

import numpy as np

from vereda.grid.moves import Moves, Window
from vereda.grid.rules import COL_STEPS, ROW_STEPS
from vereda.kernels.arrays import Array, unsigned
from vereda.kernels.jit import inline, kernel

JUMP_BITS = 9
FARTHER = (1 << JUMP_BITS) - 1
_LONGEST_SKIP = 127

SKIPS_ARE_FRESH = (0, 0)
"""A spare entry, in the padding: a mask of the skips' bits, or zero."""

_LEGAL = np.arange(256) >> np.arange(8)[:, None] & 1
HAS_CORNER = np.roll(_LEGAL, 1, axis=0) & ~_LEGAL & np.roll(_LEGAL, -1, axis=0) == 1
"""By a diagonal move and a cell's byte of moves: it is walled, but the steps beside it are not."""

_JUMP_POINTS = np.array([HAS_CORNER[move - 3] | HAS_CORNER[move - 5] for move in range(0, 8, 2)])


class JumpTable:
    def __init__(self, moves: Moves, whole: Window) -> None:
        self._moves = moves
        self.entries = np.zeros((len(moves.forward), 4), np.uint16)
        self.repair(whole)
        self.redo_skips()

    def repair(self, changed: Window) -> None:
        self.entries[SKIPS_ARE_FRESH] = 0
        # Redoing the skips takes as long as one expansion for about every sixteen cells.
        self.expansions_before_skips: float = len(self.entries) // 16
        moves = self._moves
        fill_jumps(self.entries, FARTHER, moves.forward, moves.offsets, changed, _JUMP_POINTS)

    def redo_skips(self) -> None:
        _fill_skips(self.entries, self._moves.forward, self._moves.offsets)
        self.entries[SKIPS_ARE_FRESH] = _LONGEST_SKIP << JUMP_BITS
        self.expansions_before_skips = np.inf


@kernel
def fill_jumps(
    table: Array, farther: int, moves: Array, offsets: Array, changed: Window, stops: Array
) -> None:
    """Bring the table up to date after the moves inside `changed` did.

    `stops` says, by half the move and a cell's byte of moves, whether a jump ends there.
    """
    width = offsets[4]
    for move in range(0, 8, 2):
        down, right = ROW_STEPS[move], COL_STEPS[move]
        # Each entry builds on the one ahead of it, so sweep against the move: through the window,
        # and on behind it for as long as entries change.
        first_row = changed.bottom - 1 if down > 0 else changed.top
        first = first_row * width + (changed.right - 1 if right > 0 else changed.left)
        rows, cols = changed.bottom - changed.top, changed.right - changed.left
        row_stride, col_stride = (-width if down > 0 else width), (-1 if right > 0 else 1)
        for row in range(rows):
            for col in range(cols):
                _refresh(
                    table,
                    farther,
                    moves,
                    first + row * row_stride + col * col_stride,
                    move,
                    offsets[move],
                    stops,
                )
        for line in range(cols if down else rows):
            cell = first + line * (col_stride if down else row_stride)
            cell -= (rows if down else cols) * offsets[move]
            while moves[unsigned(cell)] >> move & 1 or table[unsigned(cell), move >> 1] & farther:
                if not _refresh(table, farther, moves, cell, move, offsets[move], stops):
                    break
                cell -= offsets[move]


@inline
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
            is_dull = moves[ahead] >> move & ~(table[ahead, left] | table[ahead, right]) & 1
            skip = min(1 + is_dull * (table[ahead, left] >> JUMP_BITS), _LONGEST_SKIP)
            skip *= moves[unsigned(cell)] >> move & 1
            table[unsigned(cell), left] = table[unsigned(cell), left] & FARTHER | skip << JUMP_BITS
