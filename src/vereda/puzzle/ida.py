"""Runs compiled IDA*: thresholds, budgets, progress, and the change to pattern databases."""

import math
import time
from functools import lru_cache

import numpy as np

from vereda.core import progress
from vereda.core.options import SearchOptions
from vereda.core.result import Result, Status
from vereda.puzzle.estimators import Estimator, Integers, measure
from vereda.puzzle.frame import BLANK, Board, Frame, slide
from vereda.puzzle.heuristics import integers, make_estimator
from vereda.puzzle.ida_kernel import FOUND, NO_THRESHOLD, PAUSED, Descent, Position, descend
from vereda.puzzle.patterns import MAX_DATABASE_CELLS

SEARCHING = "Searching; boards expanded"

_SLICE = 1 << 20
_MAX_WEIGHT = 10


def solve_with_ida(frame: Frame, start: Board, options: SearchOptions) -> Result:
    """`start` must be solvable, and the heuristic a name or None.

    Moves are tried in a fixed order, so every admissible heuristic gives the same shortest
    solution: the first in that order.
    """
    search = _Search(frame, start, options)
    try:
        if isinstance(options.heuristic, str):
            search.run(options.heuristic)
        elif not search.run("linear_conflict", _patience(frame, options)):
            search.run("pattern_database")
    except TimeoutError:
        search.reason = "time_limit"
    finally:
        progress.report(SEARCHING, 1, 1)
    return search.result()


def _patience(frame: Frame, options: SearchOptions) -> float:
    """The expansions after which a board is hard enough to be worth databases.

    What is in the cache has no say in this, so a query always does the same work.
    """
    if options.factor > 1 or not 9 < frame.cells <= MAX_DATABASE_CELLS:
        return math.inf
    return 15_000 if frame.cells <= 16 else 2_000_000


class _Search:
    def __init__(self, frame: Frame, start: Board, options: SearchOptions) -> None:
        self.frame, self.start, self.options = frame, start, options
        self.began = time.perf_counter()
        time_limit = math.inf if options.time_limit is None else options.time_limit
        self.deadline = self.began + time_limit
        self.budget = math.inf if options.max_expansions is None else options.max_expansions
        self.max_moves = int(min(options.cost_limit, NO_THRESHOLD))
        self.weighted = _weighted_estimates(frame, min(options.factor, _MAX_WEIGHT))
        self.threshold = self.expanded = self.generated = 0
        self.boards: list[Board] = []
        self.reason: str | None = None

    def run(self, heuristic: str, patience: float = math.inf) -> bool:
        """Deepen until the search is over, or return False once `patience` expansions are spent."""
        estimator = make_estimator(self.frame, heuristic, self.deadline)
        h = measure(estimator, np.array(self.start, np.int64))
        self.threshold = max(self.threshold, int(self.weighted[h]))
        if h > self.max_moves:
            self.reason = "max_cost"
        while not (self.boards or self.reason):
            if self.expanded >= patience:
                return False
            self._pass(estimator, h, patience)
        return True

    def _pass(self, estimator: Estimator, h: int, patience: float) -> None:
        descent = Descent(
            _neighbours(self.frame),
            board=np.array(self.start, np.int64),
            blanks=integers(self.threshold + 1),
            choices=integers(self.threshold + 1),
        )
        descent.blanks[0] = self.start.index(BLANK)
        position = Position(PAUSED, 0, h, self.expanded, self.generated + 1, NO_THRESHOLD)
        while position.outcome == PAUSED:
            self.reason = self._spent_budget()
            if self.reason or self.expanded >= patience:
                return
            if self.expanded >= _SLICE:
                progress.report(SEARCHING, self.expanded)
            pause_at = int(min(self.expanded + _SLICE, self.budget, patience))
            limits = (self.threshold, self.max_moves, pause_at)
            position = descend(estimator, descent, position, self.weighted, *limits)
            self.expanded, self.generated = position.expanded, position.generated

        if position.outcome == FOUND:
            self.boards = [self.start]
            for cell in descent.blanks[1 : position.depth + 1].tolist():
                self.boards.append(slide(self.boards[-1], cell))
        elif position.next_threshold == NO_THRESHOLD:
            self.reason = "max_cost"
        else:
            self.threshold = position.next_threshold

    def _spent_budget(self) -> str | None:
        if self.expanded >= self.budget:
            return "max_expansions"
        return "time_limit" if time.perf_counter() >= self.deadline else None

    def result(self) -> Result:
        return Result(
            Status.FOUND if self.boards else Status.STOPPED,
            self.boards,
            float(len(self.boards) - 1) if self.boards else math.inf,
            "ida",
            self.expanded,
            self.generated,
            time.perf_counter() - self.began,
            bound=self.options.factor,
            reason=self.reason,
        )


@lru_cache(maxsize=32)
def _neighbours(frame: Frame) -> Integers:
    return np.array([[*cells, *[-1] * (5 - len(cells))] for cells in frame.neighbours], np.int64)


def _weighted_estimates(frame: Frame, weight: float) -> Integers:
    """`weight * h` for every possible h. Rounding down keeps the bound, and the passes few."""
    greatest = frame.cells * max(frame.rows + frame.cols + 4, 256)
    return (np.arange(greatest) * weight).astype(np.int64)
