"""Counts one query's work, shows it, and ends the query when a limit is reached."""

import math
import time

from vereda.core import progress
from vereda.core.options import SearchOptions

SEARCHING = "Searching; boards expanded"

_QUIET_EXPANSIONS = 1_000_000


class OverBudgetError(Exception):
    """Unwinds a search. `reason` is the option that stopped it."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Budget:
    def __init__(self, options: SearchOptions | None = None) -> None:
        options = options or SearchOptions()
        self.expanded = self.generated = 0
        self.max_moves = options.cost_limit
        self._max_expansions = _or_no_limit(options.max_expansions)
        self._time_limit = _or_no_limit(options.time_limit)
        self._began = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    def grant(self, expansions: int) -> int:
        """How many of the next `expansions` may be made: at least one, or it raises."""
        if self.expanded >= self._max_expansions:
            raise OverBudgetError("max_expansions")
        # The first slice runs even if compiling took all the time, so an easy board never fails.
        if self.expanded or self._time_limit == 0:
            self.check_time()
        if self.expanded >= _QUIET_EXPANSIONS:
            progress.report(SEARCHING, self.expanded)
        return int(min(expansions, self._max_expansions - self.expanded))

    def spend(self, expanded: int, generated: int) -> None:
        self.expanded += expanded
        self.generated += generated

    def check_time(self) -> None:
        if self.seconds >= self._time_limit:
            raise OverBudgetError("time_limit")

    def end_progress(self) -> None:
        if self.expanded >= _QUIET_EXPANSIONS:
            progress.report(SEARCHING, self.expanded, self.expanded)


def _or_no_limit(limit: float | None) -> float:
    return math.inf if limit is None else limit
