"""A compiled search on a grid, run to its end or a slice at a time."""

import math
from collections.abc import Callable
from time import perf_counter

import numpy as np

from vereda.core.options import SearchOptions
from vereda.core.result import Status
from vereda.grid import any_angle, goals
from vereda.grid.layout import Layout
from vereda.grid.paths import outline
from vereda.grid.plan import Plan
from vereda.grid.query import Locator, Query, require_open
from vereda.grid.regions import regions_of
from vereda.grid.result import GridResult
from vereda.grid.trace import GridTrace
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import EXHAUSTED, FOUND, Policy
from vereda.kernels.runs import BidirectionalRun, Run, drive, settle
from vereda.kernels.workspace import Workspace


class GridSearch:
    """One search on one state of the map.

    A search for the closest point has stages: each that finds no way picks new cells to aim at.
    """

    def __init__(self, locator: Locator, query: Query, options: SearchOptions) -> None:
        self.workspaces: list[Workspace] = []
        self.layout: Layout = locator.layout
        self._frame, self.query, self._options = locator.frame, query, options
        self.result: GridResult | None = None
        self._seconds = 0.0
        require_open(self.layout, query.starts)
        self._begin()

    def __del__(self) -> None:
        self._give_back_workspaces()

    @property
    def expanded(self) -> int:
        return self._earlier_expanded + (self.run.expanded if self.run else 0)

    def advance(self, expansions: float = math.inf, seconds: float = math.inf) -> GridResult | None:
        options = self._options
        budget = math.inf if options.max_expansions is None else options.max_expansions
        time_limit = math.inf if options.time_limit is None else options.time_limit
        until, pause = min(self.expanded + expansions, budget), self._seconds + seconds
        while self.result is None and self.run is not None:
            run, began = self.run, perf_counter()
            deadline = began + min(pause, time_limit) - self._seconds
            sink = self._take_events if options.is_traced else None
            drive(run, until - self._earlier_expanded, deadline, sink)
            self._seconds += perf_counter() - began
            if run.outcome == FOUND:
                self._finish_with_path(run.path() >> self.plan.shift)
            elif run.outcome == EXHAUSTED:
                self._finish_or_aim_closer(run)
            elif self.expanded >= budget:
                self._stop("max_expansions")
            elif self._seconds >= time_limit:
                self._finish_without_path("time_limit")
            else:
                break
        return self.result

    def _begin(self) -> None:
        self._give_back_workspaces()
        self.run: Run | BidirectionalRun | None = None
        self._earlier_expanded = self._earlier_generated = 0
        self._is_partial = False
        self._events: list[GridTrace] = []
        self._aim(goals.within(self.layout, self.query.goals, self.query.tolerance))
        self._first_aim = self.plan.goals.cells

    def _stop(self, reason: str) -> None:
        """End at a budget, unless it went on cells that a fresh grid would know to be cut off."""
        if self.query.closest:
            self.layout.regions.forget_if_changed()
            if not self._may_reach(self._first_aim).any():
                return self._begin()
        return self._finish_without_path(reason)

    def _aim(self, ends: goals.Goals) -> None:
        layout, query = self.layout, self.query
        self.plan = Plan(layout, query, self._options, ends)
        # Someone who watches a search wants to see it fail, too.
        is_watched = self._options.is_traced and not query.closest
        if (is_watched and len(ends.cells)) or self._may_reach(ends.cells).any():
            self.run = self.plan.start(self.workspaces)
        elif query.closest and not self._is_partial:
            self._is_partial = True
            self._aim(goals.closest(layout, query.goals, self._may_reach))
        else:
            self._finish_without_path(None)

    def _may_reach(self, cells: Array) -> Array:
        forest = self.layout.region_forest()
        starts = np.array([self.layout.index_of(cell) for cell in self.query.starts])
        regions, start_regions = regions_of(forest, cells), regions_of(forest, starts)
        return regions == start_regions[0] if len(starts) == 1 else np.isin(regions, start_regions)

    def _finish_or_aim_closer(self, run: Run | BidirectionalRun) -> None:
        if run.was_cut:
            return self._stop("max_cost")
        self.layout.regions.note_flood(run.expanded)
        if not self.query.closest:
            return self._finish_without_path(None)
        ends = goals.closest(self.layout, self.query.goals, self._flooded())
        self._earlier_expanded += run.expanded
        self._earlier_generated += run.generated
        self._is_partial, self.run = True, None
        self._give_back_workspaces()
        return self._aim(ends)

    def _flooded(self) -> Callable[[Array], Array]:
        """A test of which cells the start can reach, from a search that has just run dry."""
        workspace, prices = self.workspaces[0], self.layout.prices
        if self.plan.shift:
            return lambda cells: workspace.was_reached(8 * cells[..., None] + np.arange(8)).any(-1)
        if self.plan.algorithm in ("jps", "bidirectional"):  # they do not come to every cell
            starts = {self.layout.index_of(cell): 0.0 for cell in self.query.starts}
            settle(prices.space(), workspace, Policy(prices.key_span), starts, prices.fan_out)
        return workspace.was_reached

    def _finish_with_path(self, chain: Array) -> None:
        layout = self.layout
        path: Array | None
        if self.plan.algorithm == "theta":
            waypoints, cost = any_angle.straightened(layout, chain)
            path = waypoints
        else:
            path, waypoints, cost = outline(layout, chain)
            cost += self.query.turn_cost * max(len(waypoints) - 2, 0)
        if cost > self._options.cost_limit:
            return self._finish_without_path("max_cost")
        status = Status.PARTIAL if self._is_partial else Status.FOUND
        result = GridResult(status, path, cost, self.plan.algorithm, bound=self.plan.bound)
        result.waypoints = waypoints
        return self._finish(result)

    def _finish_without_path(self, reason: str | None) -> None:
        self._finish(GridResult.without_path(self.plan.algorithm, reason))

    def _finish(self, result: GridResult) -> None:
        result.expanded, result.seconds = self.expanded, self._seconds
        result.generated = self._earlier_generated + (self.run.generated if self.run else 0)
        result.frame, result.unit_size = self._frame, self.query.unit_size
        if self._options.trace is True:
            result.trace = GridTrace.joined(self._events)
        self.result = result

    def _take_events(self, events: Array, is_backward: Array) -> None:
        trace = GridTrace.from_kernel(self.layout, events, is_backward, self.plan.shift)
        listener = self._options.trace
        if callable(listener):
            for event in trace:
                listener(event)
        else:
            self._events.append(trace)

    def _give_back_workspaces(self) -> None:
        while self.workspaces:
            self.plan.pool.give_back(self.workspaces.pop())
