"""One query on one state of a grid, and the second try that some queries need."""

from collections.abc import Sequence
from typing import Any

from vereda.core.result import Status
from vereda.core.trace import Event
from vereda.grid.map.rules import SLACK
from vereda.grid.result import GridResult
from vereda.grid.search.algorithms import GridPlan
from vereda.grid.search.cells import HEADING_BITS
from vereda.grid.search.options import GridOptions
from vereda.grid.search.planner import GridPlanner
from vereda.grid.trace import GridTrace
from vereda.kernels.arrays import Array
from vereda.kernels.search.driver import CompiledSearch
from vereda.kernels.search.floods import flood
from vereda.kernels.search.query import NEEDS_ROOM, NEW

_WORK_A_QUERY = 8  # in expansions


class GridSearch(CompiledSearch):
    """A search for the closest point that finds no way tries again, with a greater tolerance."""

    planner: GridPlanner
    plan: GridPlan
    options: GridOptions
    _first_try: tuple[GridOptions, GridPlan] | None = None

    def _new_result(self, rows: Array, cost: float) -> GridResult:
        plan, options, tables = self.plan, self.options, self.planner.tables
        tables.credit -= self.expanded + _WORK_A_QUERY
        if tables.credit < 0:
            self.planner.catch_up()
        result = GridResult(
            rows,
            cost,
            plan.algorithm,
            self.expanded,
            self.generated,
            self.seconds,
            plan.bound * options.weight,
            plan.short_form if cost < plan.short_cost else plan.context,
        )
        if options.is_partial and result:
            result.status = Status.PARTIAL
        return result

    def _goes_on(self, outcome: int) -> bool:
        if outcome == NEEDS_ROOM or not self.plan.is_provisional:
            return super()._goes_on(outcome)
        self.planner.want_tables()
        self._start_afresh()
        return True

    def _start_afresh(self) -> None:
        options = self._first_try[0] if self._first_try else self.options
        self.expanded, self.generated, self._events, self._first_try = 0, 0, (), None
        self._begin_again(options)

    def _end_without_path(self, reason: str | None) -> None:
        planner, options = self.planner, self.options
        planner.costmap.require_open(self.starts)
        first_options, first_plan = self._first_try or (options, self.plan)
        if reason is None:
            regions = self.plan.regions
            if self._has_searched() and regions and regions.is_worth_redoing(self.expanded):
                planner.forget_regions()
            if options.closest and (gap := self._least_gap()) > options.tolerance + SLACK:
                self._first_try = first_options, first_plan
                return self._begin_again(options.but(tolerance=gap, is_partial=True))
        elif options.closest:
            # The budget may have gone on cells that a fresh grid would know to be cut off.
            planner.forget_regions()
            gap = planner.closest(self.starts, self.goals)[1]
            if (
                first_plan.regions is not planner.tables.regions
                and gap > first_options.tolerance + SLACK
            ):
                return self._start_afresh()
        return super()._end_without_path(reason)

    def _has_searched(self) -> bool:
        return self.workspace is not None and self.workspace.tally[0].phase != NEW

    def _least_gap(self) -> float:
        """How near to a goal the starts can come, now that the search has found no way."""
        if not self._has_searched():
            return self.planner.closest(self.starts, self.goals)[1]
        search: Any = self if self.plan.floods else flood(self.planner, self.starts)
        return self.planner.closest(self.starts, self.goals, search.workspace.tree)[1]

    @property
    def _shift(self) -> int:
        """A node, shifted right by this many bits, is a cell's index."""
        return HEADING_BITS if self.options.turn_cost else 0

    def _trace(self, events: Array) -> Sequence[Event]:
        return GridTrace.from_kernel(events, self.planner.costmap.width, self._shift)

    def _states(self, nodes: Array) -> list[Any]:
        rows, cols = self.planner.costmap.cell_at(nodes >> self._shift)
        return list(zip(rows.tolist(), cols.tolist(), strict=True))

    def _nodes(self, state: Any) -> list[int]:
        first = self.planner.locator.index(state) << self._shift
        return list(range(first, first + (1 << self._shift)))
