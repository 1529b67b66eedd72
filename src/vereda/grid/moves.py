"""The byte of legal moves that each cell carries, so that searches test no walls or corners."""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from vereda.grid.rules import COL_STEPS, CORNER_RULES, MOVE_OF, ROW_STEPS, Rules
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.jit import kernel


class Window(NamedTuple):
    """A rectangle of the padded grid. `bottom` and `right` lie just outside it."""

    top: int
    bottom: int
    left: int
    right: int

    def widened(self, within: "Window") -> "Window":
        """Larger by a cell on each side, as far as `within` allows."""
        return Window(
            max(self.top - 1, within.top),
            min(self.bottom + 1, within.bottom),
            max(self.left - 1, within.left),
            min(self.right + 1, within.right),
        )


class Moves:
    """
    Attributes:
        forward: a bit for each legal move out of a cell.
        backward: a bit for each neighbour that can step in. The same array, until steps are barred.
        barred: a bit for each move that a thin wall or a one-way step forbids.
    """

    def __init__(self, is_open: Array, offsets: Array, rules: Rules, whole: Window) -> None:
        self.is_open, self.offsets, self._rules, self._whole = is_open, offsets, rules, whole
        self.forward = self.backward = np.zeros_like(is_open)
        self.barred: Array | None = None
        self._barred_count = 0
        self.refresh([whole])

    @property
    def has_bars(self) -> bool:
        return self._barred_count > 0

    def set_bars(self, steps: Mapping[tuple[int, int], bool]) -> None:
        if self.barred is None:
            self.barred, self.backward = np.zeros_like(self.forward), self.forward.copy()
        for (index, move), is_barred in steps.items():
            if is_barred != self.barred[index] >> move & 1:
                self.barred[index] ^= 1 << move
                self._barred_count += 1 if is_barred else -1

    def refresh(self, windows: Sequence[Window]) -> None:
        rules = self._rules
        table = _move_table(rules.moves, rules.corner_cutting, rules.stagger)
        for window in windows:
            _find_moves(self.is_open, table, self.offsets[4], window, self.forward)
        if self.barred is None:
            return
        ways_needed = 0 if rules.stagger else 2 if rules.corner_cutting == "never" else 1
        corners = (ways_needed, int(rules.corner_cutting == "always"))
        for window in windows:
            _apply_bars(self.barred, self.is_open, self.offsets, corners, window, self.forward)
        for window in windows:
            _reverse_moves(self.forward, self.offsets, window.widened(self._whole), self.backward)


def offsets_for(width: int) -> Array:
    """What each move adds to a cell's index."""
    return np.array([down * width + right for down, right in MOVE_OF])


@functools.cache
def _move_table(moves: int, corner_cutting: str, stagger: str | None) -> Array:
    """The legal moves by the parity of the padded row and column, and by the open neighbours."""
    rules = Rules.checked(moves, corner_cutting, stagger=stagger)
    sides_needed = 0 if stagger else 2 - CORNER_RULES.index(corner_cutting)
    is_open = (np.arange(256)[:, None] >> np.arange(8)) & 1
    table = np.zeros((2, 2, 256), np.uint8)
    for row, col in np.ndindex(2, 2):
        for move in rules.moves_at(row - 1, col - 1):
            sides = is_open[:, move - 1] + is_open[:, (move + 1) % 8]
            is_legal = is_open[:, move] & (move % 2 == 0 or sides >= sides_needed)
            table[row, col] |= (is_legal << move).astype(np.uint8)
    return table


@kernel
def _find_moves(is_open: Array, table: Array, width: int, window: Window, moves: Array) -> None:
    for row in range(window.top, window.bottom):
        for col in range(window.left, window.right):
            cell = row * width + col
            around = 0
            for move in range(8):
                around |= (
                    is_open[unsigned(cell + ROW_STEPS[move] * width + COL_STEPS[move])] << move
                )
            moves[unsigned(cell)] = table[row & 1, col & 1, around & 255] * is_open[unsigned(cell)]


@kernel
def _apply_bars(
    barred: Array,
    is_open: Array,
    offsets: Array,
    corners: tuple[int, int],
    window: Window,
    moves: Array,
) -> None:
    """Take out barred steps, and the diagonals that would slip past them.

    `corners` holds how many of a diagonal's two ways round must be clear, and whether a wall cell
    leaves a way round clear.
    """
    ways_needed, ignores_walls = corners
    for row in range(window.top, window.bottom):
        for col in range(window.left, window.right):
            cell = row * offsets[4] + col
            legal = signed(moves[cell] & ~barred[cell])
            for move in range(1, 8, 2):
                clear_ways = 0
                for first, second in ((move - 1, (move + 1) & 7), ((move + 1) & 7, move - 1)):
                    side = cell + offsets[first]
                    is_barred = (barred[cell] >> first | barred[side] >> second) & 1
                    clear_ways += (is_barred == 0) & (is_open[side] | ignores_walls)
                if clear_ways < ways_needed:
                    legal &= ~(1 << move)
            moves[cell] = legal


@kernel
def _reverse_moves(moves: Array, offsets: Array, window: Window, reverse: Array) -> None:
    """Mark for each cell the moves that lead to a neighbour which can step into it."""
    for row in range(window.top, window.bottom):
        for cell in range(row * offsets[4] + window.left, row * offsets[4] + window.right):
            legal = 0
            for move in range(8):
                legal |= (moves[cell + offsets[move]] >> (move ^ 4) & 1) << move
            reverse[cell] = legal
