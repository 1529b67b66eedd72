"""A graph's arcs with what searches derive from them, each made when first needed."""

import functools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from vereda.core.checks import one_of
from vereda.core.errors import InputError
from vereda.core.options import COST_TOLERANCE
from vereda.graph.arcs import Arcs, ArcSpace
from vereda.graph.straight_line import NO_POSITIONS, Ball, ball_around, scaled_positions
from vereda.kernels.arrays import Array
from vereda.kernels.best_first import Policy
from vereda.kernels.landmarks import Landmarks, LandmarkTarget
from vereda.kernels.runs import settle
from vereda.kernels.workspace import Workspace, WorkspacePool

End = int | dict[int, float]
HEURISTICS = ("straight_line", "landmarks", "zero")


def as_costs(end: End) -> dict[int, float]:
    if isinstance(end, dict):
        return {int(node): float(cost) for node, cost in end.items()}
    return {int(end): 0.0}


class Searchable:
    """Workspaces have one node more than the graph: the sink that joins several ends."""

    def __init__(self, arcs: Arcs, points: Array | None, geographic: bool) -> None:
        self.forward, self.points, self.geographic = arcs, points, geographic
        self.node_count = arcs.node_count
        self.workspaces = WorkspacePool(self.node_count + 1)

    @functools.cached_property
    def backward(self) -> Arcs:
        return self.forward.reversed()

    @functools.cached_property
    def unit_costs(self) -> Array:
        return np.ones_like(self.forward.costs)

    @functools.cached_property
    def fan_out(self) -> int:
        most_out = np.diff(self.forward.first).max(initial=0)
        return int(max(most_out, np.bincount(self.forward.heads).max(initial=0))) + 1

    @functools.cached_property
    def key_span(self) -> float:
        costs = self.forward.costs
        return min(max(64 * float(costs.mean()), 1e-100), 1e300) if len(costs) else 1.0

    @functools.cached_property
    def positions(self) -> Array:
        if self.points is None:
            return NO_POSITIONS
        return scaled_positions(self.forward, self.points, self.geographic)

    @functools.cached_property
    def landmarks(self) -> Landmarks:
        from scipy.sparse import csgraph, csr_array

        first, heads, _ = self.forward
        shape = (self.node_count, self.node_count)
        _, parts = csgraph.connected_components(
            csr_array((np.ones(len(heads)), heads, first), shape), connection="strong"
        )
        seed = int(np.argmax(parts == np.bincount(parts).argmax()))
        return Landmarks.build(
            lambda node, backward: self.costs_from({node: 0.0}, backward=backward),
            seed,
            self.backward is self.forward,
        )

    def target(self, heuristic: Any, ends: dict[int, float], goal: int) -> Ball | LandmarkTarget:
        """Steers toward `ends` by a named heuristic, or else by the straight line, if any."""
        if isinstance(heuristic, str):
            one_of("heuristic", heuristic, HEURISTICS)
        if heuristic == "straight_line" and self.points is None:
            raise InputError(
                "heuristic='straight_line' needs coordinates, and this graph has none. "
                "Use heuristic='landmarks'."
            )
        if heuristic == "landmarks":
            return self.landmarks.toward(ends, goal)
        return ball_around(NO_POSITIONS if heuristic == "zero" else self.positions, ends, goal)

    def distances(self, source: End, max_cost: float = math.inf) -> Array:
        """Every node's cost from `source`; `inf` beyond `max_cost`."""
        return self.costs_from(as_costs(source), max_cost=max_cost)[:-1]

    def costs_from(
        self,
        starts: dict[int, float],
        nodes: Array | None = None,
        backward: bool = False,
        max_cost: float = math.inf,
    ) -> Array:
        """The costs of `nodes`, or of all nodes and the sink."""
        if not starts:
            return np.full(self.node_count + 1 if nodes is None else len(nodes), math.inf)
        with self.flood(starts, nodes, backward, max_cost) as workspace:
            return workspace.costs(slice(None) if nodes is None else nodes)

    @contextmanager
    def flood(
        self,
        starts: dict[int, float],
        until: Array | None = None,
        backward: bool = False,
        max_cost: float = math.inf,
    ) -> Iterator[Workspace]:
        """Run Dijkstra, and lend the workspace that holds its costs."""
        workspace = self.workspaces.borrow()
        policy = Policy(self.key_span, cost_limit=max_cost * (1 + COST_TOLERANCE))
        space = space_of(self.backward if backward else self.forward, {})
        settle(space, workspace, policy, starts, self.fan_out, () if until is None else until)
        yield workspace
        self.workspaces.give_back(workspace)


def space_of(arcs: Arcs, exits: dict[int, float]) -> ArcSpace:
    nodes = sorted(exits)
    return ArcSpace(
        arcs, np.array(nodes, np.int64), np.array([exits[node] for node in nodes], float)
    )
