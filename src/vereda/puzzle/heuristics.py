"""Makes each named heuristic for one puzzle."""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from vereda.kernels.jit import bind
from vereda.puzzle.database_cache import load_tables
from vereda.puzzle.estimators import (
    Estimator,
    Integers,
    LinearConflict,
    PatternDatabases,
    TileCosts,
    measure,
)
from vereda.puzzle.frame import BLANK, Board, Frame, as_board
from vereda.puzzle.patterns import layout_and_views

# Estimators of one puzzle share their tables, but each search gets its own working arrays.
_shared = lru_cache(maxsize=32)


def make_estimator(frame: Frame, name: str, deadline: float = math.inf) -> Estimator:
    """Raises TimeoutError if databases cannot be built by `deadline`, a `perf_counter` time."""
    if name == "misplaced":
        return TileCosts(np.minimum(_distances(frame), 1))
    if name == "manhattan":
        return TileCosts(_distances(frame))
    if name == "linear_conflict":
        detours, run_ends = integers(frame.rows + frame.cols), integers(frame.cells)
        return LinearConflict(_distances(frame), *_lines(frame), detours, run_ends)
    layout, views = layout_and_views(frame)
    return PatternDatabases(
        load_tables(layout, deadline),
        np.array(layout.table_starts, np.int64),
        *_group_indexing(frame),
        indexes=integers(len(views), len(layout.groups)),
        totals=integers(len(views)),
    )


def as_function(frame: Frame, name: str) -> Callable[[Board], int]:
    """The heuristic as `h(board)`, for the general algorithms."""
    estimator = make_estimator(frame, name)
    compiled = bind(measure, estimator, integers(frame.cells))
    tiles = sorted(frame.goal)

    def estimate(board: Board) -> int:
        if sorted(board) != tiles:  # the kernel checks no bounds
            as_board(board, frame.rows, frame.cols)
        return compiled(estimator, np.array(board, np.int64))

    return estimate


def integers(*shape: int) -> Integers:
    return np.zeros(shape, np.int64)


@_shared
def _distances(frame: Frame) -> Integers:
    cells = range(frame.cells)
    distances = np.array([[frame.distance(home, cell) for cell in cells] for home in frame.homes])
    distances[BLANK] = 0
    return distances.astype(np.int64)


@_shared
def _lines(frame: Frame) -> tuple[Integers, Integers, Integers, Integers]:
    cells, homes = np.arange(frame.cells, dtype=np.int64), np.array(frame.homes, np.int64)
    cell_lines = np.array([cells // frame.cols, frame.rows + cells % frame.cols])
    home_lines = np.ascontiguousarray(cell_lines[:, homes])
    home_lines[:, BLANK] = -1
    rows = [(first, first + frame.cols, 1) for first in range(0, frame.cells, frame.cols)]
    cols = [(first, frame.cells, frame.cols) for first in range(frame.cols)]
    return home_lines, cell_lines, np.array(rows + cols, np.int64), homes


@_shared
def _group_indexing(frame: Frame) -> tuple[Integers, Integers]:
    layout, views = layout_and_views(frame)
    groups = integers(len(views), frame.cells)
    offsets = integers(len(views), frame.cells, frame.cells)
    for view, seen_as in enumerate(views):
        for group, homes in enumerate(layout.groups):
            for digit, home in enumerate(homes):
                tile = frame.goal[seen_as.index(home)]
                groups[view, tile] = group
                offsets[view, tile] = np.array(seen_as) * frame.cells**digit
    return groups, offsets
