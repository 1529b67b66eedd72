"""The grid, and the questions that it answers."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.options import Heuristic, SearchOptions
from vereda.grid import fields
from vereda.grid.editing import EditableGrid
from vereda.grid.map.indices import cell_at
from vereda.grid.map.rules import Cell
from vereda.grid.queries import GridSearch
from vereda.grid.result import GridResult
from vereda.grid.search.options import GridKeywords, GridOptions
from vereda.grid.search.planner import GridPlanner
from vereda.grid.search.sight import straightened
from vereda.grid.stepping import SteppedSearch
from vereda.kernels.arrays import Array
from vereda.kernels.search.plans import Index
from vereda.kernels.search.query import Ends

if TYPE_CHECKING:
    from vereda.algorithms.heuristic_report import HeuristicReport
    from vereda.core.problem import Problem
    from vereda.grid.heuristic_check import HeuristicCheck
    from vereda.grid.replanner import Replanner


class Grid(EditableGrid):
    """A map of square or hex cells. Cells are (row, col). Threads may share a grid.

    Make one with `from_walls`, `from_costs`, `from_text` or `vereda.read_grid`.

    Either end of a search may be a cell, an `XY` or a list of them. Besides the options of every
    search, `find_path` and `search` take:
        closest: if no goal can be reached, end as near to one as possible (`partial`).
        tolerance: end anywhere within this distance of a goal: in cells, or metres for `XY`.
        unit_size: the side of a square unit, whose top-left cell follows the path.
        turn_cost: added for each change of direction.
    """

    KIND = "grid"
    _Options = GridOptions

    if TYPE_CHECKING:

        def find_path(  # type: ignore[override]
            self, start: Any = None, goal: Any = None, **keywords: Unpack[GridKeywords]
        ) -> GridResult: ...

    def replanner(self, start: Any = None, goal: Any = None, unit_size: int = 1) -> "Replanner":
        """A planner for one agent that repairs its path as it moves and the map changes."""
        from vereda.grid.replanner import Replanner

        start, goal = self.start if start is None else start, self.goal if goal is None else goal
        return Replanner(self, self._sized(unit_size), start, goal)

    def smooth(self, result: GridResult) -> GridResult:
        """The path pulled straight where that touches no wall and costs no more."""
        if not isinstance(result, GridResult):
            raise InputError(f"smooth takes the result of find_path, not {type(result).__name__}.")
        planner, path = self._unit_planner(result.unit_size), result.path
        if not len(path):
            return GridResult.like(result, path, planner.form(True, True))
        with self._lock:
            cost = math.inf
            if (path >= 0).all() and (path < self.shape).all():
                chain = planner.costmap.index_of(path.T)
                waypoints, cost = straightened(planner.tables.pricing.sight(), chain)
        if cost == math.inf:
            raise InputError("This path does not fit the grid as it is now. Find the path again.")
        return GridResult.like(
            result, waypoints, planner.form(True, True), cost=cost, bound=math.inf
        )

    def nearest_open(self, point: Any, unit_size: int = 1) -> Cell:
        """`point`'s cell if the unit or robot fits there, and else the nearest where it does.

        From open floor, that is the cheapest to walk to, so it is never behind a wall.
        """
        planner, index = self._sized(unit_size), self._locator.index(point, "point")
        with self._lock:
            return cell_at(fields.nearest_open(self._ground, planner, index), planner.costmap.width)

    def distance_field(
        self, goal: Any = None, max_cost: float = math.inf, unit_size: int = 1
    ) -> Array:
        """Each cell's cost to the nearest goal; `inf` if there is no way within `max_cost`."""
        planner, limit = self._sized(unit_size), number("max_cost", max_cost, finite=False)
        goals = self._goals(goal)
        return self._read_steadily(lambda: fields.distance_field(planner, goals, limit))

    def flow_field(self, goal: Any = None, unit_size: int = 1) -> fields.FlowField:
        """One search that steers any number of units to the nearest goal."""
        return fields.FlowField(self, self._sized(unit_size), self._goals(goal))

    def movement_range(self, start: Any, max_cost: float, unit_size: int = 1) -> dict[Cell, float]:
        """The cells that a unit can reach for at most `max_cost`, and what each costs."""
        planner, limit = self._sized(unit_size), number("max_cost", max_cost, finite=False)
        starts = self._locator.ends(start, "start")
        planner.costmap.require_open(starts)
        return self._read_steadily(lambda: fields.movement_range(planner, starts, limit))

    def check_heuristic(
        self, goal: Any = None, heuristic: str | Heuristic | None = None
    ) -> "HeuristicReport":
        """Whether a heuristic is admissible and consistent on this map, and where it is worst."""
        return self._check(goal, heuristic).report()

    def overestimates(self, goal: Any = None, heuristic: str | Heuristic | None = None) -> Array:
        """A boolean array of the cells at which a heuristic exceeds the true cost."""
        return self._check(goal, heuristic).overestimates

    @classmethod
    def from_saved(cls, meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        """For `open_saved`."""
        from vereda.grid.saving import from_saved

        return from_saved(cls, meta, arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_saved, self._to_saved()

    def __repr__(self) -> str:
        return f"<Grid {self.shape[0]} x {self.shape[1]}, {self.rules.moves} moves>"

    def _search(self, start: Any, goal: Any, options: Any, kind: Any = GridSearch) -> Any:
        locator = self._locator
        starts = locator.ends(self.start if start is None else start, "start")
        goals = locator.ends(self.goal if goal is None else goal, "goal")
        if options.tolerance and locator.frame:
            options = options.but(tolerance=locator.in_cells(options.tolerance, goal))
        planner = self._planner if options.unit_size == 1 else self._unit_planner(options.unit_size)
        return kind(planner, starts, goals, options)

    def _stepped_search(self, start: Any, goal: Any, options: SearchOptions) -> Any:
        return self._search(start, goal, options, SteppedSearch)

    def _ends(self, point: Any, role: str, is_start: bool) -> Ends:
        ends = {self._locator.index(point, role): 0.0}
        self._planner.costmap.require_open(ends if is_start else ())
        return ends

    def _problem(self, start: Any, goal: Any, options: SearchOptions) -> "Problem":
        from vereda.grid.problem import problem_on

        problem: Problem = self._search(start, goal, options, problem_on)
        return problem

    def _find_in_python(self, start: Any, goal: Any, options: SearchOptions) -> Any:
        from vereda.grid.problem import find_in_python

        return self._search(start, goal, options, find_in_python)

    def _new_index(self) -> Index:
        from vereda.grid.index.choice import build_index

        return build_index(self._planner)

    def _to_saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        from vereda.grid.saving import to_saved

        return to_saved(self)

    def _matrix_planner(self) -> GridPlanner:
        self._planner.want_tables()
        return self._planner

    def _sized(self, unit_size: int) -> GridPlanner:
        return self._unit_planner(whole_number("unit_size", unit_size, 1))

    def _goals(self, goal: Any) -> Ends:
        return self._locator.ends(self.goal if goal is None else goal, "goal")

    def _check(self, goal: Any, heuristic: str | Heuristic | None) -> "HeuristicCheck":
        from vereda.grid.heuristic_check import HeuristicCheck

        GridOptions({"heuristic": heuristic})
        cell = self._locator.cell(self.goal if goal is None else goal, "goal")
        with self._lock:
            return HeuristicCheck(self._planner, cell, heuristic)
