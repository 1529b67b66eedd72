"""A network as the compiled loop sees it. One more node, the sink, joins goals that have costs."""

from typing import Any, NamedTuple

from vereda.graph.network.topology import Arcs
from vereda.kernels.arrays import Array, signed, unsigned
from vereda.kernels.search.landmarks import Landmarks, LandmarkTarget
from vereda.kernels.search.parts import Chart, Space, implements, write_nodes
from vereda.kernels.search.query import Goals, Query
from vereda.kernels.search.workspace import NO_MOVE, Workspace, set_successor


def last_node(goals: Goals, sink: int) -> Any:
    """The node at which a search for these goals ends."""
    is_plain = len(goals.listed) == 1 and goals.listed[0].cost == 0
    return goals.listed[0].node if is_plain else sink


class ToGoals(NamedTuple):
    """`end_share` is 0 where g counts steps, and so leaves out what the ends cost."""

    arcs: Arcs
    end_share: float

    def toward(self, goals: Goals, workspace: Workspace) -> "_WithSink":
        sink = len(self.arcs.first) - 1
        return _WithSink(self.arcs, self.end_share, goals, last_node(goals, sink) == sink)

    def place(self, node: int) -> int:
        return node


@implements(Space)
class _WithSink(NamedTuple):
    arcs: Arcs
    end_share: float
    goals: Goals
    is_needed: bool

    def successors(self, node: int, nodes: Array, out: Array) -> int:
        count = self.arcs.successors(node, nodes, out)
        goal = self.goals.find(node) if self.is_needed else -1
        if goal >= 0:
            g = nodes[unsigned(node)].g + self.end_share * self.goals.listed[goal].cost
            set_successor(out[count], len(self.arcs.first) - 1, node, g, NO_MOVE)
        return count + (goal >= 0)

    def set_start(self, successor: Any, end: Any) -> None:
        set_successor(successor, end.node, end.node, self.end_share * end.cost, NO_MOVE)

    def fetch_around(self, node: int, nodes: Array, target: Any) -> None:
        self.arcs.fetch_around(node, nodes, target)


class ByLandmarks(NamedTuple):
    landmarks: Landmarks
    sink: int

    def toward(self, goals: Goals, workspace: Workspace) -> LandmarkTarget:
        bounds = self.landmarks.toward(goals, workspace).ends
        return LandmarkTarget(self.landmarks, bounds, last_node(goals, self.sink))


@implements(Chart)
class NetworkChart(NamedTuple):
    """If the search counted steps, it `reprices` the path by the `arcs`."""

    arcs: Arcs
    reprices: bool

    def write_path(self, workspace: Workspace, query: Query, chain: Array) -> int:
        first, heads, costs = self.arcs
        path = chain[: len(chain) - (chain[-1] == len(first) - 1)]
        if self.reprices:
            cost = _cost_of_end(query.starts, path[0])
            for step in range(1, len(path)):
                arc = signed(first[path[step - 1]])
                while heads[arc] != path[step]:
                    arc += 1
                cost += costs[arc]
            workspace.tally[0].cost = cost + _cost_of_end(query.goals, path[-1])
        return write_nodes(workspace, path)


def _cost_of_end(ends: Array, node: int) -> Any:
    position = 0
    while ends[position].node != node:
        position += 1
    return ends[position].cost
