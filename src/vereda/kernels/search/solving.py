"""The two kernels that run a solver: for one query, and for many."""

from typing import Any, Protocol

from vereda.kernels import kernel
from vereda.kernels.arrays import Array, record, unsigned
from vereda.kernels.search.query import EXHAUSTED, FOUND, NEW, OVER_COST, Query
from vereda.kernels.search.workspace import Workspace

ANSWER = record(outcome="i8", path_end="i8", cost="f8", expanded="i8", generated="i8")


class Solver(Protocol):
    """A NamedTuple of all that a kind of query needs from a map."""

    def solve(self, workspace: Workspace, query: Query, until: int) -> int:
        """Go on from the tally's phase for at most `until` expansions, and return the outcome."""


@kernel
def solve(
    solver: Solver,
    workspace: Workspace,
    starts: Any,
    goals: Any,
    weight: float,
    cost_limit: float,
    tolerance: float,
    traces: bool,
    is_new: bool,
    until: int,
) -> tuple[int, Array, float, int, int]:
    """The outcome, the path's rows and cost, and the nodes that were expanded and generated."""
    query, tally = Query(starts, goals, weight, cost_limit, tolerance, traces), workspace.tally[0]
    outcome = _advance(solver, workspace, query, is_new, until)
    return outcome, workspace.path[: tally.length], tally.cost, tally.expanded, tally.generated


@kernel
def solve_each(
    solver: Solver,
    workspace: Workspace,
    ends: Array,
    bounds: Array,
    weight: float,
    cost_limit: float,
    until: int,
    answers: Array,
    paths: Array,
) -> int:
    """Answer queries while each finds a path that fits in `paths`. Returns how many it began.

    `bounds` cuts `ends` into each one's starts and goals. The last is still in the workspace.
    """
    tally, written = workspace.tally[0], 0
    for index in range(len(answers)):
        first, middle, last = bounds[2 * index], bounds[2 * index + 1], bounds[2 * index + 2]
        query = Query(ends[first:middle], ends[middle:last], weight, cost_limit, 0.0, False)
        answer = answers[index]
        answer.outcome = _advance(solver, workspace, query, True, until)
        answer.cost, answer.expanded, answer.generated = tally.cost, tally.expanded, tally.generated
        answer.path_end = written + tally.length
        if answer.outcome != FOUND or answer.path_end > len(paths):
            return index + 1
        for row in range(tally.length):
            for column in range(paths.shape[1]):
                paths[unsigned(written + row), column] = workspace.path[row, column]
        written = answer.path_end
    return len(answers)


def _advance(solver: Solver, workspace: Workspace, query: Query, is_new: bool, until: int) -> int:
    tally = workspace.tally[0]
    tally.expanded = tally.generated = tally.events = tally.length = 0
    if is_new or tally.phase == NEW:
        tally.phase, tally.goals, tally.goals_closed, tally.was_cut = NEW, 0, 0, 0
    if not len(query.starts):
        return EXHAUSTED
    outcome = solver.solve(workspace, query, until)
    return OVER_COST if outcome == FOUND and tally.cost > query.cost_limit else outcome
