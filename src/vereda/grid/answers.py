"""Turning what a one-call search returns into results, for one query or a chunk of them."""

from time import perf_counter
from typing import Any

import numpy as np

from vereda.core.result import Status
from vereda.grid.result import GridResult
from vereda.kernels.arrays import Array, record, unsigned
from vereda.kernels.jit import kernel

_ANSWER = record(end="i8", cost="f8", expanded="i8", generated="i8")
_WAYPOINTS_A_QUERY = 256


def answer_each(solver: Any, ends: Array, algorithm: str) -> list[GridResult | None]:
    """Answer rows of a start and a goal. None marks those that need a call of their own.

    A query can be as short as a hand-over of the GIL, so threads gain only if one call does many.
    `solver` has `answer(start, goal)`, which returns as `subgoals.route` does, and `waypoints`.
    """
    began, answers = perf_counter(), np.empty(len(ends), _ANSWER)
    waypoints = np.empty((_WAYPOINTS_A_QUERY * (len(ends) + 8), 2), np.int64)
    _answer_each(solver, ends, answers, waypoints)
    waypoints = waypoints[: answers["end"][-1]].copy()
    first, seconds = 0, (perf_counter() - began) / len(ends)
    results: list[GridResult | None] = []
    for end, cost, expanded, generated in answers.tolist():
        result = None
        if end > first:
            result = GridResult(Status.FOUND, None, cost, algorithm, expanded, generated, seconds)
            result.waypoints, first = waypoints[first:end], end
        results.append(result)
    return results


@kernel
def _answer_each(solver: Any, ends: Array, answers: Array, waypoints: Array) -> None:
    end = 0
    for pair in range(len(ends)):
        answer = answers[pair]
        count, answer.cost, answer.expanded, answer.generated = solver.answer(
            ends[pair, 0], ends[pair, 1]
        )
        if count > 0 and end + count <= len(waypoints):
            for index in range(count):
                for axis in range(2):
                    waypoints[unsigned(end + index), axis] = solver.waypoints[index, axis]
            end += count
        answer.end = end
