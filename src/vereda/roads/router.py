"""One query on roads: from two points to a search, and from its states to a route."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from vereda.core.options import Heuristic, SearchOptions
from vereda.core.result import Result, Status
from vereda.core.trace import Event
from vereda.kernels.jit import bind
from vereda.roads.arrays import Floats
from vereda.roads.endpoints import Endpoint, Endpoints
from vereda.roads.network import RoadNetwork
from vereda.roads.route import NO_ITINERARY, Itinerary, Route
from vereda.roads.snapping import Snap, Snapper
from vereda.roads.unpacking import Spot, unpack_route

Choices = Sequence[Snap]
"""The places for one end, best first. A trip takes the first start and goal that a route joins."""


class Router:
    """Holds what is bound to this process, so it is made anew rather than pickled."""

    def __init__(self, network: RoadNetwork) -> None:
        self._network = network
        self.snapper = Snapper(network.streets, network.snap_index, network.names)
        self.endpoints = Endpoints(network.streets, network.turns, network.by_time)
        spot = (0, 0.0, 0.0)
        self._unpack = bind(
            unpack_route, network.streets, network.turns, True, np.empty(0, np.int64), spot, spot
        )

    def route(self, starts: Choices, goals: Choices, options: SearchOptions | None) -> Route:
        start, goal = starts[0], goals[0]
        if len(starts) > 1 or len(goals) > 1:
            start, goal = next(filter(self._is_joined, product(starts, goals)), (start, goal))
        source, target = self.endpoints.between(start, goal)
        if options is None:
            result = self._network.graph.find_path(source.costs, target.costs)
        else:
            result = self._search_by_node(source, target, goal, options)
        itinerary = (
            self._itinerary(result.path, start, source, goal, target) if result else NO_ITINERARY
        )
        route: Route = Route.like(result, itinerary)
        route.start, route.goal, route.attribution = start, goal, self._network.attribution
        route.cut_off = self._cut_off(starts, goals) if result.status is Status.UNREACHABLE else ()
        return route

    def matrix_rows(self, goals: Sequence[Choices]) -> Callable[[Sequence[Choices]], Floats]:
        rows_by_place = self._rows_by_place(list(chain(*goals)))

        def rows(starts: Sequence[Choices]) -> Floats:
            costs = rows_by_place(list(chain(*starts)))
            return _first_finite(_first_finite(costs.T, goals).T, starts)

        return rows

    def _is_joined(self, trip: tuple[Snap, Snap]) -> bool:
        if not self._cut_off(trip[:1], trip[1:]):
            return True
        source, target = self.endpoints.between(*trip)
        graph = self._network.graph
        # A search from both ends stops as soon as the end that is cut off runs out of roads.
        options = None if graph.is_prepared else SearchOptions(algorithm="bidirectional")
        return bool(graph.find_path(source.costs, target.costs, options))

    def _cut_off(self, starts: Choices, goals: Choices) -> tuple[str, ...]:
        return tuple(
            end
            for end, choices in (("start", starts), ("goal", goals))
            if all(self.snapper.is_cut_off(snap.segment, end == "start") for snap in choices)
        )

    def _rows_by_place(self, goals: Sequence[Snap]) -> Callable[[Sequence[Snap]], Floats]:
        targets = [self.endpoints.goal(goal) for goal in goals]
        graph_rows = self._network.graph.matrix_rows([target.costs for target in targets])
        columns_near: defaultdict[int, list[int]] = defaultdict(list)
        for column, (goal, target) in enumerate(zip(goals, targets, strict=True)):
            for segment in _segments(goal, target):
                columns_near[segment].append(column)

        def rows(starts: Sequence[Snap]) -> Floats:
            sources = [self.endpoints.start(start) for start in starts]
            costs: Floats = graph_rows([source.costs for source in sources])
            for row, (start, source) in enumerate(zip(starts, sources, strict=True)):
                for segment in _segments(start, source):
                    for column in columns_near.get(segment, ()):
                        if direct := self.endpoints.direct(source, targets[column]):
                            costs[row, column] = min(costs[row, column], direct[0])
            return costs

        return rows

    def _search_by_node(
        self, source: Endpoint, target: Endpoint, goal: Snap, options: SearchOptions
    ) -> Result:
        """Search with the caller's heuristics and trace, which speak of OSM nodes, not states."""
        streets, points = self._network.streets, self._network.turns.point

        def node(state: int) -> int:
            return streets.node.item(points[state] if state < len(points) else int(goal.mark))

        def by_state(estimate: Heuristic) -> Heuristic:
            return lambda state: estimate(node(state)) if state < len(points) else 0.0

        def by_node(event: Event) -> Event:
            parent = None if event.parent is None else node(event.parent)
            return event._replace(state=node(event.state), parent=parent)

        changes: dict[str, Any] = {}
        if callable(options.heuristic):
            changes["heuristic"] = by_state(options.heuristic)
        if options.reverse_heuristic is not None:
            changes["reverse_heuristic"] = by_state(options.reverse_heuristic)
        if callable(listener := options.trace):
            changes["trace"] = lambda event: listener(by_node(event))
        if changes:
            options = dataclasses.replace(options, **changes)
        result = self._network.graph.find_path(source.costs, target.costs, options)
        if result.trace is not None:
            result.trace = [by_node(event) for event in result.trace]
        return result

    def _itinerary(
        self, path: list[int], start: Snap, source: Endpoint, goal: Snap, target: Endpoint
    ) -> Itinerary:
        network = self._network
        first_lane, last_lane = source.lanes[path[0]], target.lanes[path[-1]]
        if first_lane < 0:  # both ends are on one junction
            point = [int(start.mark)]
            streets = network.streets
            return Itinerary(
                streets.node[point], streets.position[point], [start.street], np.zeros((1, 2))
            )
        nodes, positions, names, totals = self._unpack(
            network.streets,
            network.turns,
            network.by_time,
            np.array([] if path[0] == self.endpoints.shortcut else path, np.int64),
            _spot(start, source, first_lane),
            _spot(goal, target, last_lane),
        )
        return Itinerary(nodes, positions, [network.names[name] for name in names.tolist()], totals)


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
    return lane, snap.mark if end.junction < 0 else -1.0, end.offsets[lane]


def _segments(snap: Snap, end: Endpoint) -> set[int]:
    return {snap.segment, *(lane >> 1 for lane in end.offsets)}
