"""Which tiles share a pattern database, and which goals share the same databases.

A table knows its tiles only by their home cells, so of the whole goal just the blank's home
matters. Turning and mirroring the board leaves few of those: three on a 4 x 4 board.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import numpy as np

from vereda.core.errors import InputError
from vereda.puzzle.frame import BLANK, Frame

MAX_DATABASE_CELLS = 25

View = tuple[int, ...]
"""For each cell of a puzzle, the cell that it becomes on the board of the databases."""

_MAX_ENTRIES = 16**6
_MAX_GROUP = 6
_MAX_VIEWS = 2  # each one costs a look-up per move

# Tiles that get in each other's way belong together. One letter per group; rows are apart.
_DRAWN_GROUPS = (
    "_abb aabb aabb accc",
    "c_cc aabb aabb aabb",
    "aabb a_bb aabb accc",
    "_aabb aaabb ccddb ccdde ceeee",
)


@dataclass(frozen=True)
class DatabaseLayout:
    """One set of databases. Each group lists its tiles' home cells.

    A table's index has one digit, in base `cells`, for the cell of each tile of its group. That
    wastes the entries where two tiles would share a cell, but a move updates it with one addition.
    """

    rows: int
    cols: int
    blank: int
    groups: tuple[tuple[int, ...], ...]

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def table_sizes(self) -> list[int]:
        return [self.cells ** len(group) for group in self.groups]

    @property
    def table_starts(self) -> list[int]:
        return [0, *accumulate(self.table_sizes[:-1])]


@lru_cache(maxsize=32)
def layout_and_views(frame: Frame) -> tuple[DatabaseLayout, list[View]]:
    """The databases that serve a puzzle, and the views of it that may be looked up in them.

    A view is valid exactly when it takes the goal's blank to the layout's. With two, the second
    gives the reflected look-up.
    """
    if frame.cells > MAX_DATABASE_CELLS:
        raise InputError(
            "Pattern databases are for puzzles of up to {limit} cells, and "
            "{rows} x {cols} has {cells}. Use the linear_conflict heuristic.",
            code="too_large_for_database",
            limit=MAX_DATABASE_CELLS,
            rows=frame.rows,
            cols=frame.cols,
            cells=frame.cells,
        )
    rows, cols = sorted((frame.rows, frame.cols))
    symmetries = _symmetries(frame)
    blank = min(view[frame.homes[BLANK]] for view in symmetries)
    views = [view for view in symmetries if view[frame.homes[BLANK]] == blank]
    return DatabaseLayout(rows, cols, blank, _groups(rows, cols, blank)), views[:_MAX_VIEWS]


def _symmetries(frame: Frame) -> list[View]:
    """Every way to lay the board down with no more rows than columns."""
    cells = np.arange(frame.cells).reshape(frame.rows, frame.cols)
    laid = [
        turned[::row_step, ::col_step]
        for row_step in (1, -1)
        for col_step in (1, -1)
        for turned in (cells, cells.T)
        if turned.shape[0] <= turned.shape[1]
    ]
    return list(dict.fromkeys(tuple(np.argsort(board, axis=None).tolist()) for board in laid))


def _groups(rows: int, cols: int, blank: int) -> tuple[tuple[int, ...], ...]:
    for drawing in _DRAWN_GROUPS:
        letters = drawing.replace(" ", "")
        if (len(drawing.split()), len(letters), letters.index("_")) == (rows, rows * cols, blank):
            return tuple(
                tuple(cell for cell, letter in enumerate(letters) if letter == name)
                for name in sorted(set(letters) - {"_"})
            )
    # Otherwise wind down and up the columns, so that each group is a connected patch.
    winding = [row * cols + col for col in range(cols) for row in range(rows)[:: (-1) ** col]]
    winding.remove(blank)
    size = max(n for n in range(1, _MAX_GROUP + 1) if (rows * cols) ** n <= _MAX_ENTRIES)
    return tuple(tuple(winding[first : first + size]) for first in range(0, len(winding), size))
