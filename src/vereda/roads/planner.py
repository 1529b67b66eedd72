"""One query on roads: from two points to a search, and from its states to a route."""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from vereda.core.options import Heuristic, SearchOptions
from vereda.core.result import Result
from vereda.core.trace import Event
from vereda.kernels.jit import bind
from vereda.roads.arrays import Floats
from vereda.roads.ends import End, Ends
from vereda.roads.follow import Spot, follow
from vereda.roads.layout import Layout
from vereda.roads.route import NO_COURSE, Course, Route
from vereda.roads.snapping import Snap, Snapper


class Planner:
    """Holds what is bound to this process, so it is made anew rather than pickled."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self.snapper = Snapper(layout.streets, layout.snap_index, layout.names)
        self.ends = Ends(layout.streets, layout.turns, layout.by_time)
        spot = (0, 0.0, 0.0)
        self._follow = bind(
            follow, layout.streets, layout.turns, True, np.empty(0, np.int64), spot, spot
        )

    def route(self, start: Snap, goal: Snap, options: SearchOptions | None) -> Route:
        source, target = self.ends.between(start, goal)
        if options is None:
            result = self._layout.network.find_path(source.costs, target.costs)
        else:
            result = self._search_by_node(source, target, goal, options)
        course = self._course(result.path, start, source, goal, target) if result else NO_COURSE
        route: Route = Route.like(result, course)
        route.start, route.goal, route.attribution = start, goal, self._layout.attribution
        return route

    def matrix_rows(self, goals: Sequence[Snap]) -> Callable[[Sequence[Snap]], Floats]:
        targets = [self.ends.goal(goal) for goal in goals]
        network_rows = self._layout.network.matrix_rows([target.costs for target in targets])
        columns_near: defaultdict[int, list[int]] = defaultdict(list)
        for column, (goal, target) in enumerate(zip(goals, targets, strict=True)):
            for segment in _segments(goal, target):
                columns_near[segment].append(column)

        def rows(starts: Sequence[Snap]) -> Floats:
            sources = [self.ends.start(start) for start in starts]
            costs: Floats = network_rows([source.costs for source in sources])
            for row, (start, source) in enumerate(zip(starts, sources, strict=True)):
                for segment in _segments(start, source):
                    for column in columns_near.get(segment, ()):
                        if direct := self.ends.direct(source, targets[column]):
                            costs[row, column] = min(costs[row, column], direct[0])
            return costs

        return rows

    def _search_by_node(
        self, source: End, target: End, goal: Snap, options: SearchOptions
    ) -> Result:
        """Search with the caller's heuristics and trace, which speak of OSM nodes, not states."""
        streets, points = self._layout.streets, self._layout.turns.point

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
        result = self._layout.network.find_path(source.costs, target.costs, options)
        if result.trace is not None:
            result.trace = [by_node(event) for event in result.trace]
        return result

    def _course(self, path: list[int], start: Snap, source: End, goal: Snap, target: End) -> Course:
        layout = self._layout
        first_lane, last_lane = source.lanes[path[0]], target.lanes[path[-1]]
        if first_lane < 0:  # both ends are on one junction
            point = [int(start.mark)]
            streets = layout.streets
            return Course(
                streets.node[point], streets.position[point], [start.street], np.zeros((1, 2))
            )
        nodes, positions, names, totals = self._follow(
            layout.streets,
            layout.turns,
            layout.by_time,
            np.array([] if path[0] == self.ends.shortcut else path, np.int64),
            _spot(start, source, first_lane),
            _spot(goal, target, last_lane),
        )
        return Course(nodes, positions, [layout.names[name] for name in names.tolist()], totals)


def _spot(snap: Snap, end: End, lane: int) -> Spot:
    return lane, snap.mark if end.junction < 0 else -1.0, end.offsets[lane]


def _segments(snap: Snap, end: End) -> set[int]:
    return {snap.segment, *(lane >> 1 for lane in end.offsets)}
