"""Judging each row of a scenario file."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np
from scipy import ndimage

from vereda.cli.summary import flag_for
from vereda.core.options import COST_TOLERANCE, SearchKeywords
from vereda.core.result import Guarantee, Result, Status
from vereda.formats.scenario import Query, Scenario
from vereda.grid.grid import Grid

_ROUNDING = 0.005  # of a length printed with two decimals


class Verdict(StrEnum):
    MATCHED = "matched"
    WITHIN_GUARANTEE = "within_guarantee"
    BAD_REFERENCE = "bad_reference"
    MISMATCHED = "mismatched"


@dataclass(frozen=True)
class Judged:
    query: Query
    verdict: Verdict
    cause: str = ""
    cost: float = math.inf
    expanded: int = 0
    seconds: float = 0.0

    def to_dict(self) -> dict[str, Any]:
        return {
            "line": self.query.line,
            "verdict": self.verdict.value,
            "cause": self.cause,
            "start": self.query.start,
            "goal": self.query.goal,
            "published": float(self.query.length),
            "cost": self.cost if self.cost < math.inf else None,
        }


class Judge:
    """Runs a scenario's queries. `algorithms` gathers the names of those that ran."""

    def __init__(self, scenario: Scenario, keywords: SearchKeywords) -> None:
        self._scenario, self._keywords = scenario, keywords
        self._map: _Map | None = None
        self.algorithms: set[str] = set()

    def __call__(self, query: Query) -> Judged:
        grid = self._scenario.grid(query)
        if self._map is None or self._map.grid is not grid:
            siblings = [q for q in self._scenario.queries if q.map_key == query.map_key]
            self._map = _Map(grid, siblings)
        if faults := self._map.faults_in_ends(query):
            return Judged(query, Verdict.BAD_REFERENCE, faults[0])
        result = grid.find_path(query.start, query.goal, **self._keywords)
        self.algorithms.add(result.algorithm)
        verdict, cause = self._verdict(self._map, query, result)
        return Judged(query, verdict, cause, result.cost, result.expanded, result.seconds)

    def _verdict(self, on: "_Map", query: Query, result: Result) -> tuple[Verdict, str]:
        if self._scenario.matches(query, result.cost):
            return Verdict.MATCHED, ""
        if result.status is Status.STOPPED:
            return Verdict.MISMATCHED, f"stopped by {flag_for(result.reason or 'budget')}"
        if not result:
            if query.length == 0:
                return Verdict.BAD_REFERENCE, "the length 0 stands for an unreachable goal"
            return Verdict.MISMATCHED, f"found no path, but {query.length} is published"
        best_case = result.cost / result.bound
        is_in_bound = best_case <= query.length or self._scenario.matches(query, best_case)
        # Only a path at any angle can be shorter than the optimum on the grid.
        is_possible = result.cost > query.length or result.algorithm == "theta"
        if result.guarantee is not Guarantee.OPTIMAL and is_in_bound and is_possible:
            return Verdict.WITHIN_GUARANTEE, ""
        if is_possible and on.is_outdated(query, best_case):
            cause = f"{query.length} needs a way through a thin wall that this map has"
            return Verdict.BAD_REFERENCE, cause
        cause = f"found cost {result.cost:.10g}, but {query.length} is published"
        return Verdict.MISMATCHED, cause


class _Map:
    """A grid, and what it shows to be wrong with the rows that name it."""

    def __init__(self, grid: Grid, queries: list[Query]) -> None:
        self.grid, self._queries, self._walls = grid, queries, grid.walls

    def faults_in_ends(self, query: Query) -> list[str]:
        rows, cols = self._walls.shape
        faults = []
        for name, (row, col) in (("start", query.start), ("goal", query.goal)):
            if not (0 <= row < rows and 0 <= col < cols):
                faults.append(f"the {name} (x {col}, y {row}) is outside the map")
            elif self._walls[row, col]:
                faults.append(f"the {name} (x {col}, y {row}) is not on land")
        return faults

    def is_outdated(self, query: Query, claimed_least: float) -> bool:
        """Whether the row's length is too short only because the map has gained thin walls.

        Plain Dijkstra must confirm `claimed_least`, so that a fault in the search under test
        is never excused.
        """
        if self._without_thin_walls is None:
            return False
        optimum = self.grid.find_path(query.start, query.goal, algorithm="dijkstra").cost
        earlier = self._without_thin_walls.find_path(query.start, query.goal).cost
        is_confirmed = claimed_least <= optimum * (1 + COST_TOLERANCE)
        return is_confirmed and earlier - _ROUNDING <= query.length < optimum

    @cached_property
    def _without_thin_walls(self) -> Grid | None:
        """The map less its walls of one cell's thickness, if other rows prove those to be new.

        They do so by giving a length from land to a cell inside such a wall.
        """
        thick = ndimage.binary_opening(self._walls, np.ones((2, 2)))
        earlier = _Map(Grid.from_walls(thick), [])
        for query in self._queries:
            is_on_wall = query.length > 0 and len(self.faults_in_ends(query)) == 1
            if is_on_wall and not earlier.faults_in_ends(query):
                return earlier.grid
        return None
