"""What one search is asked, as kernels see it, and the ways in which it can come out."""

from typing import Any, NamedTuple

import numpy as np

from vereda.kernels.arrays import END, Array, unsigned
from vereda.kernels.search.workspace import Workspace

# Why a kernel returned. OVER_COST is EXHAUSTED, but only because of the cost limit.
PAUSED, FOUND, EXHAUSTED, OVER_COST, NEEDS_ROOM = range(5)
# How far a search has got.
NEW, SEARCHING, ARRIVED = range(3)

Ends = dict[int, float]
"""The nodes at which a path may start or finish, each with the cost of doing so."""

_FEW_GOALS = 4


class Query(NamedTuple):
    """`starts` and `goals` are END records. A path may end within `tolerance` of a goal."""

    starts: Array
    goals: Array
    weight: float
    cost_limit: float
    tolerance: float
    traces: bool


class Goals(NamedTuple):
    """
    Attributes:
        asked, tolerance: those of the query.
        listed: the END records at which the search may end.
        slots: for a listed node its position, if there are more than a few. The rest is garbage.
        scratch, bounds: the target's own to write in.
    """

    asked: Array
    tolerance: float
    listed: Array
    slots: Array
    scratch: Array
    bounds: Array

    def find(self, node: int) -> Any:
        """The position of `node` among the listed, or -1."""
        return _position(self.listed, len(self.listed), self.slots, node)


def goals_of(workspace: Workspace, query: Query) -> Goals:
    listed, scratch = workspace.goals[: workspace.tally[0].goals], workspace.scratch[0]
    return Goals(
        query.goals, query.tolerance, listed, workspace.goal_slots, scratch, workspace.bounds
    )


def goals_to_estimate(ends: Ends, tolerance: float = 0.0) -> Goals:
    """For a target that runs uncompiled, and is not asked whether it has been reached."""
    asked, slots = np.array(list(ends.items()), END), np.empty(0, np.uint32)
    return Goals(asked, tolerance, asked, slots, np.empty((32, 5)), np.empty(32, np.int32))


def list_goal(workspace: Workspace, node: int, cost: float) -> bool:
    """Let the search end at `node`. False if there is no room for that."""
    tally, goals, slots = workspace.tally[0], workspace.goals, workspace.goal_slots
    count = tally.goals
    if count == len(goals) or (count == _FEW_GOALS and len(slots) < len(workspace.tree.nodes)):
        workspace.wanted[0].goals = count + 1
        workspace.wanted[0].goal_slots = len(workspace.tree.nodes)
        return False
    if _position(goals, count, slots, node) < 0:
        goals[count].node, goals[count].cost, tally.goals = node, cost, count + 1
        if count >= _FEW_GOALS:
            for position in range(count * (count > _FEW_GOALS), count + 1):
                slots[goals[position].node] = position
    return True


def _position(goals: Array, count: int, slots: Array, node: int) -> Any:
    if count > _FEW_GOALS:
        slot = np.int64(slots[unsigned(node)])
        return slot if slot < count and goals[slot].node == node else -1
    for position in range(count):
        if goals[position].node == node:
            return position
    return -1
