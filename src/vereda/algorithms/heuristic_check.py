"""Checks a heuristic against the true costs to the goal."""

import math
from collections.abc import Callable, Hashable
from heapq import heappop, heappush
from typing import Any, NamedTuple

from vereda.algorithms.arguments import as_problem
from vereda.algorithms.callables import checked_estimate, checked_steps, goal_test
from vereda.algorithms.heuristic_report import HeuristicReport, Inconsistency, Overestimate
from vereda.algorithms.rounding import is_cheaper, plus_estimate
from vereda.core.budget import COST_TOLERANCE
from vereda.core.checks import whole_number
from vereda.core.errors import InputError
from vereda.core.options import Heuristic
from vereda.core.problem import Problem, Successors
from vereda.core.progress import report

DEFAULT_LIMIT = 200_000
STATES_PER_REPORT = 50_000
TASK = "Checking the heuristic"


class Region(NamedTuple):
    """States, numbered as met, and for each the `(number, cost)` of the steps that enter it."""

    states: list[Any]
    steps_into: list[list[tuple[int, float]]]
    complete: bool


def check_heuristic(
    start: Hashable | Problem,
    goal: Hashable = None,
    successors: Successors | None = None,
    heuristic: str | Heuristic | None = None,
    *,
    is_goal: Callable[[Any], bool] | None = None,
    limit: int = DEFAULT_LIMIT,
) -> HeuristicReport:
    """Whether `heuristic` is admissible and consistent on the states that `start` can reach.

    It checks the `limit` states fewest steps from the start. If there are more, it can still prove
    a fault, but otherwise leaves the verdict None. `start` may be a whole `Problem`.
    """
    problem = as_problem(start, goal, successors, is_goal, None, heuristic)
    if problem.heuristic is None and heuristic is None:
        raise InputError(
            "There is no heuristic to check. Pass a function h(state) as {heuristic:option}.",
            code="no_heuristic",
        )
    return check_problem(problem, limit)


def check_problem(problem: Problem, limit: int = DEFAULT_LIMIT) -> HeuristicReport:
    region = _explore(problem, whole_number("limit", limit, 1))
    states = region.states
    heuristic, is_goal = problem.heuristic, goal_test(problem)
    h = [0 if heuristic is None else checked_estimate(heuristic(s), s) for s in states]
    goals = [number for number, state in enumerate(states) if is_goal(state)]

    overestimate = max(
        (
            Overestimate(state, float(estimate), float(true_cost))
            for state, estimate, true_cost in zip(states, h, _costs_to(goals, region), strict=True)
            if _exceeds(estimate, true_cost)
        ),
        key=lambda fault: fault.estimate - fault.true_cost,
        default=None,
    )
    inconsistency = max(
        (
            Inconsistency(states[tail], states[head], *map(float, (cost, h[tail], h[head])))
            for head, steps in enumerate(region.steps_into)
            for tail, cost in steps
            if _exceeds(h[tail], plus_estimate(cost, h[head]))
        ),
        key=lambda fault: fault.estimate - fault.successor_estimate - fault.cost,
        default=None,
    )
    if len(states) > STATES_PER_REPORT:
        report(TASK, len(states), len(states))
    if_faultless = True if region.complete else None
    return HeuristicReport(
        admissible=False if overestimate else if_faultless,
        consistent=False if overestimate or inconsistency else if_faultless,
        states=len(states),
        complete=region.complete,
        overestimate=overestimate,
        inconsistency=inconsistency,
    )


def _exceeds(estimate: float, cost: float) -> bool:
    return is_cheaper(cost, estimate, COST_TOLERANCE)


def _explore(problem: Problem, limit: int) -> Region:
    states, numbers = [problem.start], {problem.start: 0}
    steps_into: list[list[tuple[int, float]]] = [[]]
    complete = True
    for tail, state in enumerate(states):  # The list grows as it is read: breadth first.
        if tail and tail % STATES_PER_REPORT == 0:
            report(TASK, tail)
        for successor, cost in checked_steps(problem.successors, state):
            if successor not in numbers:
                if len(states) == limit:
                    complete = False
                    continue
                numbers[successor] = len(states)
                states.append(successor)
                steps_into.append([])
            steps_into[numbers[successor]].append((tail, cost))
    return Region(states, steps_into, complete)


def _costs_to(goals: list[int], region: Region) -> list[float]:
    """Each state's least cost to a goal, by Dijkstra's algorithm against the steps."""
    costs = [math.inf] * len(region.states)
    heap: list[tuple[float, int]] = [(0, goal) for goal in goals]
    while heap:
        cost, head = heappop(heap)
        if cost < costs[head]:
            costs[head] = cost
            for tail, step_cost in region.steps_into[head]:
                if costs[tail] == math.inf:
                    heappush(heap, (cost + step_cost, tail))
    return costs
