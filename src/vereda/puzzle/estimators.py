"""The heuristics, in the form that compiled code runs.

An estimator follows one board. `measure(board)` starts from scratch. `after_slide(board, h, tile,
source, target)` is told of each move once it is made, and updates the estimate `h` from before it.
Every estimator is admissible, and gives 0 on the goal alone.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vereda.kernels import kernel
from vereda.puzzle.frame import BLANK

Integers = NDArray[np.int64]


class TileCosts(NamedTuple):
    """A sum over tiles, each taken alone: misplaced tiles, or Manhattan distance."""

    costs: Integers  # [tile, cell]

    def measure(self, board: Integers) -> int:
        return _total_cost(self.costs, board)

    def after_slide(self, board: Integers, h: int, tile: int, source: int, target: int) -> int:
        change: int = self.costs[tile, target] - self.costs[tile, source]
        return h + change


class LinearConflict(NamedTuple):
    """Manhattan distance, plus two moves for each tile that must step out of its own row or column
    to let others pass. A line is a row or a column; an axis is 0 for rows and 1 for columns.
    """

    distances: Integers  # [tile, cell]
    home_lines: Integers  # [axis, tile]; -1 for the blank
    cell_lines: Integers  # [axis, cell]
    line_cells: Integers  # [line]: the start, stop and step of its cells
    homes: Integers  # [tile]
    detours: Integers  # [line], on the current board
    run_ends: Integers  # scratch

    def measure(self, board: Integers) -> int:
        h = _total_cost(self.distances, board)
        for line in range(len(self.detours)):
            axis = 0 if line < self.cell_lines[1, 0] else 1
            self.detours[line] = _detour(self, board, axis, line)
            h += self.detours[line]
        return h

    def after_slide(self, board: Integers, h: int, tile: int, source: int, target: int) -> int:
        change: int = self.distances[tile, target] - self.distances[tile, source]
        # A move along a line keeps its order, so only entering or leaving the home line counts.
        axis = 1 if self.cell_lines[0, source] == self.cell_lines[0, target] else 0
        line = self.home_lines[axis, tile]
        if line == self.cell_lines[axis, source] or line == self.cell_lines[axis, target]:
            detour = _detour(self, board, axis, line)
            change += detour - self.detours[line]
            self.detours[line] = detour
        return h + change


class PatternDatabases(NamedTuple):
    """The sum of the tables' entries for disjoint groups of tiles, in the best of several views.

    A view is a way to turn or mirror the board onto the one that the tables were built for.
    """

    entries: NDArray[np.uint8]  # all the tables, end to end
    table_starts: Integers  # [group]
    groups: Integers  # [view, tile]
    offsets: Integers  # [view, tile, cell]: what the tile in that cell adds to its group's index
    indexes: Integers  # [view, group], on the current board
    totals: Integers  # [view], on the current board

    def measure(self, board: Integers) -> int:
        h = 0
        for view in range(len(self.totals)):
            for group, start in enumerate(self.table_starts):
                self.indexes[view, group] = start
            for cell, tile in enumerate(board):
                self.indexes[view, self.groups[view, tile]] += self.offsets[view, tile, cell]
            self.totals[view] = 0
            for group in range(len(self.table_starts)):
                self.totals[view] += self.entries[self.indexes[view, group]]
            h = max(h, self.totals[view])
        return h

    def after_slide(self, board: Integers, h: int, tile: int, source: int, target: int) -> int:
        h = 0
        for view in range(len(self.totals)):
            group = self.groups[view, tile]
            before = self.indexes[view, group]
            after = before + self.offsets[view, tile, target] - self.offsets[view, tile, source]
            self.indexes[view, group] = after
            self.totals[view] += np.int64(self.entries[after]) - np.int64(self.entries[before])
            h = max(h, self.totals[view])
        return h


Estimator = TileCosts | LinearConflict | PatternDatabases


@kernel
def measure(estimator: Estimator, board: Integers) -> int:
    return estimator.measure(board)


@kernel
def measure_each(estimator: Estimator, boards: NDArray[Any], estimates: Integers) -> None:
    for index in range(len(boards)):
        estimates[index] = estimator.measure(boards[index])


def move_tile(estimator: Estimator, board: Integers, h: int, source: int, blank: int) -> int:
    """Slide the tile in `source` into the blank, and return the new estimate."""
    tile = board[source]
    board[blank] = tile
    board[source] = BLANK
    return estimator.after_slide(board, h, tile, source, blank)


def _total_cost(costs: Integers, board: Integers) -> int:
    total = 0
    for cell, tile in enumerate(board):
        total += costs[tile, cell]
    return total


def _detour(estimator: LinearConflict, board: Integers, axis: int, line: int) -> int:
    """Two moves for each of the line's own tiles outside their longest run in goal order.

    Counting every reversed pair instead would overestimate.
    """
    run_ends = estimator.run_ends  # [n]: the least home that ends a run of n + 1 tiles
    own_tiles = longest_run = 0
    lines = estimator.line_cells
    cell, stop, step = lines[line, 0], lines[line, 1], lines[line, 2]
    while cell < stop:
        tile = board[cell]
        cell += step
        if estimator.home_lines[axis, tile] == line:
            own_tiles += 1
            length = 0
            while length < longest_run and run_ends[length] < estimator.homes[tile]:
                length += 1
            run_ends[length] = estimator.homes[tile]
            longest_run = max(longest_run, length + 1)
    return 2 * (own_tiles - longest_run)
