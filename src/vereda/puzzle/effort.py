"""Counts one query's work, shows it, and ends the query when a limit is reached."""

import time

from vereda.core import progress
from vereda.core.budget import Budget
from vereda.core.options import SearchOptions

SEARCHING = "Searching; boards expanded"

_QUIET_EXPANSIONS = 1_000_000
_UNLIMITED = SearchOptions({})


class OverBudgetError(Exception):
    """Unwinds a search. `reason` is the option that stopped it."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Effort:
    def __init__(self, budget: Budget = _UNLIMITED) -> None:
        self.expanded = self.generated = 0
        self.max_moves, self._budget, self._began = budget.cost_limit, budget, time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    def grant(self, expansions: int) -> int:
        """How many of the next `expansions` may be made: at least one, or it raises."""
        # The first slice runs even if loading took all the time, so an easy board never fails.
        self._check(self.expanded, self.seconds if self.expanded else 0.0)
        if self.expanded >= _QUIET_EXPANSIONS:
            progress.report(SEARCHING, self.expanded)
        return min(expansions, self._budget.max_expansions - self.expanded)

    def spend(self, expanded: int, generated: int) -> None:
        self.expanded += expanded
        self.generated += generated

    def check_time(self) -> None:
        self._check(-1, self.seconds)

    def _check(self, expanded: int, seconds: float) -> None:
        if reason := self._budget.spent(expanded, seconds):
            raise OverBudgetError(reason)

    def end_progress(self) -> None:
        if self.expanded >= _QUIET_EXPANSIONS:
            progress.report(SEARCHING, self.expanded, self.expanded)
