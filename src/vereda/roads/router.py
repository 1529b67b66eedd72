"""One query on roads: from two points to a search, and from its states to a route."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.core.options import SearchOptions
from vereda.graph.network.algorithms import NetworkOptions
from vereda.graph.network.search import NetworkSearch
from vereda.kernels.arrays import Array
from vereda.roads.arrays import Floats
from vereda.roads.endpoints import Endpoint, Endpoints
from vereda.roads.network import RoadNetwork
from vereda.roads.route import Route, RouteEnds
from vereda.roads.snapping import Snap, Snapper
from vereda.roads.unpacking import NO_ITINERARY, Itinerary, Spot, unpack_route

Choices = Sequence[Snap]
"""The places for one end, best first. A trip takes the first start and goal that a route joins."""

_QUICKEST = NetworkOptions({})
_FROM_BOTH_ENDS = NetworkOptions({"algorithm": "bidirectional"})


class Router:
    def __init__(self, network: RoadNetwork) -> None:
        self.network = network
        self.snapper = Snapper(network.streets, network.snap_index, network.names)
        self.endpoints = Endpoints(network.streets, network.turns, network.by_time)

    def choose(self, starts: Choices, goals: Choices) -> tuple[Snap, Snap]:
        first = starts[0], goals[0]
        if len(starts) == len(goals) == 1:
            return first
        return next(filter(self._is_joined, product(starts, goals)), first)

    def cut_off(self, starts: Choices, goals: Choices) -> tuple[str, ...]:
        return tuple(
            end
            for end, choices in (("start", starts), ("goal", goals))
            if all(self.snapper.is_cut_off(snap.segment, end == "start") for snap in choices)
        )

    def matrix(self, starts: Sequence[Choices], goals: Sequence[Choices], between: Any) -> Floats:
        sources = [(start, self.endpoints.start(start)) for start in chain(*starts)]
        targets = [(goal, self.endpoints.goal(goal)) for goal in chain(*goals)]
        costs = between(*([end.costs for _, end in ends] for ends in (sources, targets)))
        # A trip within one lane passes no state, so no search can find it.
        columns_near: defaultdict[int, list[int]] = defaultdict(list)
        for column, target in enumerate(targets):
            for segment in _segments(*target):
                columns_near[segment].append(column)
        for row, (start, source) in enumerate(sources):
            for segment in _segments(start, source):
                for column in columns_near.get(segment, ()):
                    if direct := self.endpoints.direct(source, targets[column][1]):
                        costs[row, column] = min(costs[row, column], direct[0])
        return _first_finite(_first_finite(costs.T, goals).T, starts)

    def _is_joined(self, trip: tuple[Snap, Snap]) -> bool:
        if not self.cut_off(trip[:1], trip[1:]):
            return True
        graph, (source, target) = self.network.graph, self.endpoints.between(*trip)
        # A search from both ends stops as soon as the end that is cut off runs out of roads.
        options = _FROM_BOTH_ENDS if graph.index is None else _QUICKEST
        return bool(NetworkSearch(graph, source.costs, target.costs, options).run())


class RouteSearch(NetworkSearch):
    """To the caller, a state is the OSM node at which it lies."""

    def __init__(
        self, router: Router, starts: Choices, goals: Choices, options: SearchOptions
    ) -> None:
        self._router, self._choices = router, (starts, goals)
        self._start, self._goal = router.choose(starts, goals)
        self._departure, self._arrival = router.endpoints.between(self._start, self._goal)
        super().__init__(router.network.graph, self._departure.costs, self._arrival.costs, options)

    def name_of(self, node: int) -> Any:
        return self._states(np.array([node]))[0]

    def _new_result(self, rows: Array, cost: float) -> Route:
        router, plan = self._router, self.plan
        cut_off = () if len(rows) else router.cut_off(*self._choices)
        trip = RouteEnds(self._start, self._goal, cut_off, router.network.attribution)
        itinerary = self._itinerary(rows[:, 0]) if len(rows) else NO_ITINERARY
        effort = self.expanded, self.generated, self.seconds
        return Route(
            itinerary, cost, plan.algorithm, *effort, plan.bound * self.options.weight, trip
        )

    def _states(self, nodes: Array) -> list[Any]:
        streets, points = self._router.network.streets, self._router.network.turns.point
        at = np.where(nodes < len(points), points.take(nodes, mode="clip"), int(self._goal.mark))
        states: list[int] = streets.node[at].tolist()
        return states

    def _nodes(self, state: Any) -> list[int]:
        network = self._router.network
        nodes: list[int] = np.flatnonzero(
            network.streets.node[network.turns.point] == state
        ).tolist()
        if state == self.name_of(self._router.endpoints.shortcut):
            nodes.append(self._router.endpoints.shortcut)
        if not nodes:
            raise InputError(f"Node {state!r} is not a junction that a search can come to.")
        return nodes

    def _itinerary(self, states: Array) -> Itinerary:
        network, first, last = self._router.network, states.item(0), states.item(-1)
        first_lane, last_lane = self._departure.lanes[first], self._arrival.lanes[last]
        if first_lane < 0:  # both ends are on one junction
            point, streets = [int(self._start.mark)], network.streets
            return Itinerary(
                streets.node[point], streets.position[point], [self._start.street], np.zeros((1, 2))
            )
        ends = (
            _spot(self._start, self._departure, first_lane),
            _spot(self._goal, self._arrival, last_lane),
        )
        return unpack_route(
            network, states[: len(states) * (first != self._router.endpoints.shortcut)], *ends
        )


def _first_finite(costs: Floats, ends: Sequence[Choices]) -> Floats:
    """From a row for each choice to a row for each end."""
    if len(costs) == len(ends):
        return costs
    sizes = np.array([len(choices) for choices in ends])
    firsts = np.cumsum(sizes) - sizes
    best: Floats = costs[firsts]
    for rank in range(1, sizes.max()):
        rows = np.flatnonzero(sizes > rank)
        best[rows] = np.where(np.isinf(best[rows]), costs[firsts[rows] + rank], best[rows])
    return best


def _spot(snap: Snap, end: Endpoint, lane: int) -> Spot:
    return Spot(lane, snap.mark if end.junction < 0 else -1.0, end.offsets[lane])


def _segments(snap: Snap, end: Endpoint) -> set[int]:
    return {snap.segment, *(lane >> 1 for lane in end.offsets)}
