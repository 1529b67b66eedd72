"""The grid, and the questions that it answers."""

import math
from collections.abc import Callable, Mapping, Sequence
from operator import index as whole
from typing import Any, Self, Unpack

import numpy as np

from vereda.algorithms.heuristic_report import HeuristicReport
from vereda.batch.space import BatchSpace
from vereda.core.checks import number, whole_number
from vereda.core.errors import InputError
from vereda.core.options import Heuristic, SearchOptions
from vereda.core.problem import Problem
from vereda.grid import any_angle, fields, general, indexes, saved
from vereda.grid.board import Board
from vereda.grid.bodies import Disc
from vereda.grid.direct import DirectSearch
from vereda.grid.heuristic_check import HeuristicCheck
from vereda.grid.query import PLAIN_POINTS, GridKeywords, Locator, Query, require_open
from vereda.grid.replanner import Replanner
from vereda.grid.result import GridResult
from vereda.grid.rules import Cell, Rules
from vereda.grid.search import GridSearch
from vereda.grid.stepping import SteppedSearch
from vereda.grid.subgoal_index import SubgoalIndex
from vereda.kernels.arrays import Array
from vereda.storage import container
from vereda.storage.atomic import FilePath


class Grid(Board, BatchSpace):
    """A map of square or hex cells. Cells are (row, col). Threads may share a grid.

    Make one with `from_walls`, `from_costs`, `from_text` or `vereda.read_grid`.
    """

    def __init__(self, costs: Array, rules: Rules, robot: Disc | None = None) -> None:
        super().__init__(costs, rules, robot)
        self._direct: dict[str, DirectSearch] = {}

    def find_path(
        self, start: Any = None, goal: Any = None, **keywords: Unpack[GridKeywords]
    ) -> GridResult:
        """A cheapest path. Either end may be a cell, an `XY` or a list of them.

        Besides the options of every search, it takes:
            closest: if no goal can be reached, end as near to one as possible (`partial`).
            tolerance: end anywhere within this distance of a goal: in cells, or metres for `XY`.
            unit_size: the side of a square unit, whose top-left cell follows the path.
            turn_cost: added for each change of direction.
        """
        if type(start) in PLAIN_POINTS and type(goal) in PLAIN_POINTS:
            algorithm = _sole_algorithm(keywords) if keywords else "auto"
            if algorithm and (result := self._find_directly(start, goal, algorithm)) is not None:
                return result
        locator, query, options = self._read_request(start, goal, dict(keywords))
        is_simple = len(query.starts) == 1 and query == Query(query.starts, query.goals[:1])
        if is_simple and options.is_plain:
            result = self._find_directly(query.starts[0], query.goals[0], options.algorithm)
            if result is not None:
                return result
        return _find(locator, query, options)

    def search(
        self, start: Any = None, goal: Any = None, **keywords: Unpack[GridKeywords]
    ) -> SteppedSearch:
        """The search of `find_path`, paused, to be advanced a slice at a time with `step`."""
        locator, query, options = self._read_request(start, goal, dict(keywords))
        if options.runs_in_python:
            raise InputError(
                "grid.search steps the compiled algorithms only. "
                "For the others, use vereda.search(grid.problem(start, goal), ...)."
            )
        return SteppedSearch(locator, query, options)

    def replanner(self, start: Any = None, goal: Any = None, unit_size: int = 1) -> Replanner:
        """A planner for one agent that repairs its path as it moves and the map changes."""
        return Replanner(self._sized(unit_size), *self._ends(start, goal))

    def smooth(self, result: GridResult) -> GridResult:
        """The path pulled straight where that touches no wall and costs no more."""
        if not isinstance(result, GridResult):
            raise InputError(f"smooth takes the result of find_path, not {type(result).__name__}.")
        layout = self._locator(result.unit_size).layout
        with layout.lock:
            return any_angle.smooth(layout, result)

    def distance_field(
        self, goal: Any = None, max_cost: float = math.inf, unit_size: int = 1
    ) -> Array:
        """Each cell's cost to the nearest goal; `inf` if there is no way within `max_cost`."""
        locator, limit = self._sized(unit_size), number("max_cost", max_cost, finite=False)
        layout, goals = locator.layout, self._goal_indices(goal)
        return layout.read_steadily(lambda: fields.distance_field(layout, goals, limit))

    def flow_field(self, goal: Any = None, unit_size: int = 1) -> fields.FlowField:
        """One search that steers any number of units to the nearest goal."""
        return fields.FlowField(self._sized(unit_size), self._goal_indices(goal))

    def movement_range(self, start: Any, max_cost: float, unit_size: int = 1) -> dict[Cell, float]:
        """The cells that a unit can reach for at most `max_cost`, and what each costs."""
        locator, limit = self._sized(unit_size), number("max_cost", max_cost, finite=False)
        layout, starts = locator.layout, locator.cells(start, "start")
        require_open(layout, starts)
        indices = [layout.index_of(cell) for cell in starts]
        return layout.read_steadily(lambda: fields.movement_range(layout, indices, limit))

    def problem(
        self, start: Any = None, goal: Any = None, heuristic: str | Heuristic | None = None
    ) -> Problem:
        """This query for `vereda.find_path`, `search` and `anytime`. States are cells."""
        locator, query, _ = self._read_request(start, goal, {"heuristic": heuristic})
        return general.problem_on(locator.layout, query, heuristic)

    def check_heuristic(
        self, goal: Any = None, heuristic: str | Heuristic | None = None
    ) -> HeuristicReport:
        """Whether a heuristic is admissible and consistent on this map, and where it is worst."""
        return self._check(goal, heuristic).report()

    def overestimates(self, goal: Any = None, heuristic: str | Heuristic | None = None) -> Array:
        """A boolean array of the cells at which a heuristic exceeds the true cost."""
        return self._check(goal, heuristic).overestimates

    @property
    def is_prepared(self) -> bool:
        return self._layout.index is not None

    @property
    def index_bytes(self) -> int:
        """The memory that `prepare` has added."""
        return 0 if self._layout.index is None else int(self._layout.index.nbytes)

    def prepare(self) -> Self:
        """Build the fastest exact index for this map. Any change to the map discards it."""
        with self._layout.lock:
            if self._layout.index is None:
                self._layout.index = indexes.build_index(self._layout)
        return self

    def save(self, file: FilePath) -> None:
        """Write the map, its rules and any index to a file that `vereda.open_saved` opens."""
        container.save(file, "grid", *saved.to_saved(self))

    @classmethod
    def from_saved(cls, meta: Mapping[str, Any], arrays: Mapping[str, Array]) -> Self:
        return saved.from_saved(cls, meta, arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_saved, saved.to_saved(self)

    def __repr__(self) -> str:
        return f"<Grid {self.shape[0]} x {self.shape[1]}, {self.rules.moves} moves>"

    def _find_directly(self, start: Any, goal: Any, algorithm: str) -> GridResult | None:
        """The answer to a plain query, or None if it needs the general way or an error."""
        layout = self._layout
        try:
            (start_row, start_col), (goal_row, goal_col) = start, goal
            start_row, start_col = whole(start_row), whole(start_col)
            goal_row, goal_col = whole(goal_row), whole(goal_col)
        except (TypeError, ValueError):
            return None
        rows, cols, version = layout.rows, layout.cols, layout.version
        if not (0 <= start_row < rows > goal_row >= 0 <= start_col < cols > goal_col >= 0):
            return None
        direct = self._direct_search(algorithm)
        if direct is None:
            return None
        width = layout.width
        result = direct.find(
            (start_row + 1) * width + start_col + 1, (goal_row + 1) * width + goal_col + 1
        )
        if result is None or version & 1 or version != layout.version:
            return None
        result.frame = self.frame
        return result

    def _find_each(self, pairs: Sequence[Any], options: dict[str, Any]) -> list[Any]:
        layout, algorithm = self._layout, _sole_algorithm(options) if options else "auto"
        version, ends = layout.version, self._locator().plain_pairs(pairs)
        direct = self._direct_search(algorithm) if algorithm and ends is not None else None
        found = [] if direct is None or ends is None else direct.find_each(ends)
        if not found or version & 1 or version != layout.version:
            return super()._find_each(pairs, options)
        for index, result in enumerate(found):
            if result is None:
                found[index] = self.find_path(*pairs[index], **options)
            else:
                result.frame = self.frame
        return found

    def _direct_search(self, asked: str) -> DirectSearch | SubgoalIndex | None:
        layout, index = self._layout, self._layout.index
        if asked == "auto" and index is not None:
            if type(index) is not SubgoalIndex:
                return None
            if index.answers_queries:
                return index
        direct = self._direct.get(asked)
        if direct is None or direct.is_outdated():
            with layout.lock:
                exact = ["astar"] if layout.prices.obstacle_to_jumps else ["jps", "astar"]
                if layout.portals or layout.rules.stagger or asked not in ("auto", *exact):
                    return None
                direct = DirectSearch(layout, exact[0] if asked == "auto" else asked)
                self._direct[asked] = direct
        return direct

    def _read_request(
        self, start: Any, goal: Any, keywords: dict[str, Any]
    ) -> tuple[Locator, Query, SearchOptions]:
        query = self._locator().query(*self._ends(start, goal), keywords)
        return self._locator(query.unit_size), query, SearchOptions(**keywords)

    def _ends(self, start: Any, goal: Any) -> tuple[Any, Any]:
        return self.start if start is None else start, self.goal if goal is None else goal

    def _sized(self, unit_size: int) -> Locator:
        return self._locator(whole_number("unit_size", unit_size, 1))

    def _goal_indices(self, goal: Any) -> list[int]:
        goals = self._locator().cells(self._ends(None, goal)[1], "goal")
        return [self._layout.index_of(cell) for cell in goals]

    def _check(self, goal: Any, heuristic: str | Heuristic | None) -> HeuristicCheck:
        SearchOptions(heuristic=heuristic)
        cell = self._locator().cell(self._ends(None, goal)[1], "goal")
        with self._layout.lock:
            return HeuristicCheck(self._layout, cell, heuristic)

    def _matrix_rows(self, targets: Sequence[Any]) -> Callable[[Sequence[Any]], Array]:
        layout, locator = self._layout, self._locator()
        goals = np.array([locator.index(target, "target") for target in targets], np.int64)
        by_version: dict[int, Callable[[Sequence[int]], Array]] = {}

        def current_rows(sources: Sequence[Any]) -> Array:
            starts = [locator.cell(source, "source") for source in sources]
            require_open(layout, starts)
            with layout.lock:
                if layout.version not in by_version:
                    by_version.clear()
                    by_version[layout.version] = indexes.matrix_rows(layout, goals)
                rows = by_version[layout.version]
            return rows([layout.index_of(start) for start in starts])

        return lambda sources: layout.read_steadily(lambda: current_rows(sources))


def _sole_algorithm(keywords: Mapping[str, Any]) -> str | None:
    """The algorithm, if that is all that the caller chose."""
    algorithm = keywords.get("algorithm")
    return algorithm if len(keywords) == 1 and isinstance(algorithm, str) else None


def _find(locator: Locator, query: Query, options: SearchOptions) -> GridResult:
    layout = locator.layout

    def find() -> GridResult:
        if options.runs_in_python:
            return general.find_in_python(locator, query, options)
        result = GridSearch(locator, query, options).advance()
        assert result is not None
        return result

    if not any(map(callable, (options.trace, options.heuristic, options.reverse_heuristic))):
        return layout.read_steadily(find)
    # The caller's functions must see one search, so other threads' changes wait for it.
    with layout.lock:
        version, result = layout.version, find()
        if version != layout.version:
            raise InputError(
                "The grid was changed from inside its own search. Change it afterwards."
            )
        return result
