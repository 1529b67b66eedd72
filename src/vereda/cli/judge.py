"""Judging each row of a scenario file."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from vereda.cli.summary import flag_for
from vereda.core.result import Guarantee, Result, Status

if TYPE_CHECKING:
    from vereda import Grid
    from vereda.formats.scenario import Query, Scenario


class Verdict(StrEnum):
    MATCHED = "matched"
    WITHIN_GUARANTEE = "within_guarantee"
    BAD_REFERENCE = "bad_reference"
    MISMATCHED = "mismatched"


@dataclass(frozen=True)
class Judged:
    query: "Query"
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

    def __init__(self, scenario: "Scenario", keywords: dict[str, Any]) -> None:
        self._scenario, self._keywords = scenario, keywords
        self.algorithms: set[str] = set()

    def __call__(self, query: "Query") -> Judged:
        grid = self._scenario.grid(query)
        if fault := _fault_in_ends(grid, query):
            return Judged(query, Verdict.BAD_REFERENCE, fault)
        result = grid.find_path(query.start, query.goal, **self._keywords)
        self.algorithms.add(result.algorithm)
        verdict, cause = self._verdict(query, result)
        return Judged(query, verdict, cause, result.cost, result.expanded, result.seconds)

    def _verdict(self, query: "Query", result: Result) -> tuple[Verdict, str]:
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
        cause = f"found cost {result.cost:.10g}, but {query.length} is published"
        return Verdict.MISMATCHED, cause


def _fault_in_ends(grid: "Grid", query: "Query") -> str | None:
    rows, cols = grid.shape
    for name, (row, col) in (("start", query.start), ("goal", query.goal)):
        if not (0 <= row < rows and 0 <= col < cols):
            return f"the {name} (x {col}, y {row}) is outside the map"
        if grid.cost_at((row, col)) == math.inf:
            return f"the {name} (x {col}, y {row}) is not on land"
    return None
