"""Judging each row of a scenario file."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from vereda.cli.summary import flag_for, format_cost
from vereda.core.options import SearchKeywords
from vereda.core.result import Guarantee, Result, Status
from vereda.formats.scenario import Query, Scenario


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
    def __init__(self, scenario: Scenario, keywords: SearchKeywords) -> None:
        self._scenario, self._keywords = scenario, keywords
        self._grid: Any = None
        self.algorithms: set[str] = set()

    def __call__(self, query: Query) -> Judged:
        grid = self._scenario.grid(query)
        if grid is not self._grid:
            self._grid, self._walls = grid, grid.walls
        if fault := self._fault_in_ends(query):
            return Judged(query, Verdict.BAD_REFERENCE, fault)
        result = grid.find_path(query.start, query.goal, **self._keywords)
        self.algorithms.add(result.algorithm)
        verdict, cause = self._verdict(query, result)
        return Judged(query, verdict, cause, result.cost, result.expanded, result.seconds)

    def _fault_in_ends(self, query: Query) -> str | None:
        rows, cols = self._walls.shape
        for name, (row, col) in (("start", query.start), ("goal", query.goal)):
            if not (0 <= row < rows and 0 <= col < cols):
                return f"the {name} (x {col}, y {row}) is outside the map"
            if self._walls[row, col]:
                return f"the {name} (x {col}, y {row}) is not on land"
        return None

    def _verdict(self, query: Query, result: Result) -> tuple[Verdict, str]:
        if self._scenario.matches(query, result.cost):
            return Verdict.MATCHED, ""
        if result.status is Status.UNREACHABLE and query.length == 0:
            return Verdict.BAD_REFERENCE, "the length 0 stands for a goal that cannot be reached"
        if result.status is Status.STOPPED:
            return Verdict.MISMATCHED, f"stopped by {flag_for(result.reason or 'budget')}"
        if result and result.guarantee is not Guarantee.OPTIMAL:
            # Only a path at any angle can be shorter than the optimum on the grid.
            least = 0 if result.algorithm == "theta" else float(query.length)
            best_case = result.cost / result.bound
            is_in_bound = best_case <= query.length or self._scenario.matches(query, best_case)
            if result.cost >= least and is_in_bound:
                return Verdict.WITHIN_GUARANTEE, ""
        found = f"cost {format_cost(result.cost)}" if result else "no path"
        return Verdict.MISMATCHED, f"found {found}, but {query.length} is published"
