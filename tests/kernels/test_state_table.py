"""A knight on an endless board, whose squares get their nodes as the search meets them."""

from typing import Any, NamedTuple

import numpy as np
import pytest

import vereda
from vereda.core.options import SearchOptions
from vereda.kernels.search.best_first import BestFirst, Policy
from vereda.kernels.search.driver import CompiledSearch
from vereda.kernels.search.parts import Chart, Space, Target, has_path_room, implements
from vereda.kernels.search.plans import Plan
from vereda.kernels.search.query import FOUND, NEEDS_ROOM, PAUSED
from vereda.kernels.search.states import has_room_for_states, pool_of_tables
from vereda.kernels.search.workspace import NO_MOVE, set_successor

LEAPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
POOL = pool_of_tables(key_words=2)
START, GOAL = 0, 1


@implements(Chart)
class Trip(NamedTuple):
    """The chart, and what makes the space. The two ends are the first keys of each search."""

    ends: np.ndarray

    def list_goals(self, workspace, query):
        workspace.extra.clear()
        for end in range(2):
            workspace.extra.node_of((self.ends[end, 0], self.ends[end, 1]))
        return PAUSED

    def toward(self, goals, workspace):
        return Leaps(workspace)

    def write_path(self, workspace, query, chain):
        if not has_path_room(workspace, len(chain)):
            return NEEDS_ROOM
        for step in range(len(chain)):
            for word in range(2):
                workspace.path[step, word] = workspace.extra.keys[chain[step], word]
        workspace.tally[0].length = len(chain)
        return FOUND


@implements(Space)
class Leaps(NamedTuple):
    workspace: Any

    def has_room(self, successors):
        return has_room_for_states(self.workspace, successors)

    def successors(self, node, nodes, out):
        table = self.workspace.extra
        for move in range(8):
            down, right = LEAPS[move]
            child = table.node_of((table.keys[node, 0] + down, table.keys[node, 1] + right))
            set_successor(out[move], child, node, nodes[node].g + 1, NO_MOVE)
        return 8


@implements(Target)
class Blind(NamedTuple):
    def toward(self, goals, workspace):
        return self

    def is_reached(self, place):
        return place == GOAL


class KnightSearch(CompiledSearch):
    def _path(self, rows):
        return list(map(tuple, rows.tolist()))


def leaps_from(square):
    return [((square[0] + down, square[1] + right), 1) for down, right in LEAPS]


@pytest.mark.parametrize("offset", [(1, 1), (90, -47), (3, 0), (-60, 61)])
@pytest.mark.parametrize("start", [(0, 0), (-(2**60), 2**40)])
def test_the_table_grows_with_the_search_and_is_reused(start, offset):
    goal = (start[0] + offset[0], start[1] + offset[1])
    trip = Trip(np.array([start, goal]))
    plan = Plan("dijkstra", BestFirst(trip, Blind(), trip, Policy(8, 2.0)), POOL)
    result = KnightSearch(None, {START: 0.0}, {GOAL: 0.0}, SearchOptions({}), plan).run()

    assert result.cost == vereda.find_path(start, goal, leaps_from).cost == len(result.path) - 1
    assert (result.path[0], result.path[-1]) == (start, goal)
    assert {tuple(leap) for leap in np.diff(result.path, axis=0).tolist()} <= set(LEAPS)
