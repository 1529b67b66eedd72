"""A grid search that is advanced a little at a time, while the map may change."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.grid.query import Locator, Query
from vereda.grid.result import GridResult
from vereda.grid.rules import Cell
from vereda.grid.search import GridSearch
from vereda.kernels.arrays import Array
from vereda.kernels.runs import Run
from vereda.kernels.workspace import CLOSED


class SteppedSearch:
    """Its answer is always for the map as it stands. A change to a part of the map that the
    search has not yet come to costs nothing; any other begins the search again.
    """

    def __init__(self, locator: Locator, query: Query, options: SearchOptions) -> None:
        if options.algorithm == "auto":
            options = replace(options, algorithm="astar")  # its slices are even, unlike JPS's
        self._locator, self._query, self._options = locator, query, options
        self._layout = locator.layout
        with self._layout.lock:
            self._changes = self._layout.watch()
            self._begin()

    def step(
        self, expansions: int | None = None, seconds: float | None = None
    ) -> GridResult | None:
        """Go on for this many expansions or this long; by default one. None until it is over."""
        count = 1 if seconds is None else math.inf
        if expansions is not None:
            count = whole_number("expansions", expansions)
        return self._advance(count, math.inf if seconds is None else number("seconds", seconds))

    def run(self) -> GridResult:
        result = self._advance(math.inf, math.inf)
        assert result is not None
        return result

    @property
    def result(self) -> GridResult | None:
        return self._advance(0, math.inf)

    @property
    def open(self) -> list[Cell]:
        """The cells waiting to be expanded, least f first."""
        return sorted(self._cells(is_closed=False), key=self.f)

    @property
    def closed(self) -> set[Cell]:
        return set(self._cells(is_closed=True))

    def g(self, cell: Any) -> float:
        """The cost of the best path so far to `cell`; `inf` if the search has not come there."""
        return float(self._run().workspace.costs(self._locator.index(cell)))

    def h(self, cell: Any) -> float:
        return float(self._run().target.estimate(self._locator.index(cell)))

    def f(self, cell: Any) -> float:
        policy, g = self._run().policy, self.g(cell)
        return g if g == math.inf else policy.g_weight * g + policy.h_weight * self.h(cell)

    def path_to(self, cell: Any) -> list[Cell]:
        """The chain of parents that leads to `cell`; empty if the search has not come there."""
        if self.g(cell) == math.inf:
            return []
        chain = self._run().path_to(self._locator.index(cell))
        return [self._layout.cell_at(index) for index in chain.tolist()]

    def _begin(self) -> None:
        self._prices = self._layout.prices
        self._search = GridSearch(self._locator, self._query, self._options)
        self._changes.take()

    def _advance(self, expansions: float, seconds: float) -> GridResult | None:
        with self._layout.lock:
            while True:
                if self._changes.cells and self._is_disturbed(np.array(list(self._changes.cells))):
                    self._begin()
                self._changes.take()
                result = self._search.advance(expansions, seconds)
                if not self._changes.cells:  # or a trace listener changed the map
                    return result
                self._begin()

    def _is_disturbed(self, changed: Array) -> bool:
        search, query, layout = self._search, self._query, self._layout
        looks_only_at_neighbours = not (
            search.plan.algorithm in ("jps", "theta") or search.plan.shift or layout.portals
        )
        has_fixed_goals = not (query.closest or query.tolerance) and search.run is not None
        if not (looks_only_at_neighbours and has_fixed_goals and layout.prices is self._prices):
            return True
        if np.isin(changed, [layout.index_of(goal) for goal in query.goals]).any():
            return True
        around = changed[:, None] + np.append(layout.offsets, 0)
        return any(workspace.was_reached(around).any() for workspace in search.workspaces)

    def _run(self) -> Run:
        run = self._search.run
        if not isinstance(run, Run) or self._search.plan.shift:
            raise InputError(
                "There is nothing to inspect: this search is bidirectional, has turn costs, or "
                "was answered without searching. Use trace= to watch it."
            )
        return run

    def _cells(self, is_closed: bool) -> list[Cell]:
        workspace = self._run().workspace
        closed = workspace.memory.nodes["mark"] & CLOSED == CLOSED
        indices = np.flatnonzero(workspace.was_reached() & (closed == is_closed))
        return [self._layout.cell_at(index) for index in indices.tolist()]
