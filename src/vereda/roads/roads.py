"""A road map for one way of travelling."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self, Unpack

import numpy as np

from vereda.batch.jobs import MatrixRows
from vereda.batch.space import BatchSpace
from vereda.core.checks import number
from vereda.core.errors import InputError
from vereda.core.options import SearchKeywords, SearchOptions
from vereda.core.points import LatLon
from vereda.roads import saving
from vereda.roads.arrays import Floats, Ints
from vereda.roads.isochrone import Isochrone, build_isochrone
from vereda.roads.network import Counts, RoadNetwork
from vereda.roads.route import Route
from vereda.roads.router import Router
from vereda.roads.snapping import Snap
from vereda.storage import container
from vereda.storage.atomic import FilePath

SNAP_LIMIT_METRES = 2000.0

Point = LatLon | tuple[float, float]


class Roads(BatchSpace):
    """Made by `read_roads`. Every answer obeys one-way rules, access, barriers and turn
    restrictions, and any number of threads may ask at once."""

    def __init__(self, network: RoadNetwork, snap_limit: float = SNAP_LIMIT_METRES) -> None:
        self.network = network
        self.snap_limit = snap_limit

    @classmethod
    def from_saved(cls, meta: dict[str, Any], arrays: container.Arrays) -> Self:
        """For `open_saved`."""
        return cls(saving.from_saved(meta, arrays))

    def find_path(self, start: Point, goal: Point, **options: Unpack[SearchKeywords]) -> Route:
        """The best legal route between the places on a road that are nearest to two points.

        `heuristic=` is `"straight_line"`, `"landmarks"`, `"zero"` or a function of an OSM node
        id. Traces hold such ids too.
        """
        router = self._router
        return router.route(
            router.snapper.choices(start, "start", self._snap_limit, is_start=True),
            router.snapper.choices(goal, "goal", self._snap_limit, is_start=False),
            SearchOptions(**options) if options else None,
        )

    def snap(self, point: Point) -> Snap:
        """The place on a usable road at which a route from `point` starts."""
        return self._router.snapper.lone_start(point, "point", self._snap_limit)

    def isochrone(self, start: Point, limit: float) -> Isochrone:
        """Everywhere within `limit` of `start`: seconds, or metres if routes are the shortest."""
        limit = number("limit", limit)
        snap = self._router.snapper.lone_start(start, "start", self._snap_limit)
        return build_isochrone(self.network, snap, self._router.endpoints.start(snap), limit)

    def prepare(self) -> Self:
        """Build a contraction hierarchy, which later routes and matrices use."""
        self.network.graph.prepare()
        return self

    def save(self, file: FilePath) -> None:
        """Write the roads, with their hierarchy if they are prepared, for `open_saved`."""
        container.save(file, "roads", *saving.to_saved(self.network))

    def coordinates(self, node: int) -> LatLon:
        """Where an OSM node of a usable road lies."""
        nodes, points = self._points_by_node
        place = np.searchsorted(nodes, node) if isinstance(node, int | np.integer) else len(nodes)
        if place == len(nodes) or nodes[place] != node:
            raise InputError(f"Node {node!r} is not on a road that this profile can use.")
        return LatLon(*self.network.streets.position[points[place]].tolist())

    @property
    def snap_limit(self) -> float:
        """A point more than this many metres from every usable road is bad input."""
        return self._snap_limit

    @snap_limit.setter
    def snap_limit(self, metres: float) -> None:
        self._snap_limit = number("snap_limit", metres, finite=False)

    @property
    def is_prepared(self) -> bool:
        return self.network.graph.is_prepared

    @property
    def optimize(self) -> str:
        """`fastest` if costs are seconds, `shortest` if they are metres."""
        return self.network.optimize

    @property
    def counts(self) -> Counts:
        return self.network.counts

    @cached_property
    def bounds(self) -> tuple[LatLon, LatLon]:
        """The least latitude and longitude of any road, and the greatest."""
        positions: Floats = self.network.streets.position
        return LatLon(*positions.min(axis=0).tolist()), LatLon(*positions.max(axis=0).tolist())

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.network, self._snap_limit)

    def __repr__(self) -> str:
        prepared = ", prepared" if self.is_prepared else ""
        return f"<Roads of {self.counts.ways:,} ways, {self.optimize}{prepared}>"

    @cached_property
    def _router(self) -> Router:
        return Router(self.network)

    @cached_property
    def _points_by_node(self) -> tuple[Ints, Ints]:
        return np.unique(self.network.streets.node, return_index=True)

    def _matrix_rows(self, targets: Sequence[Any]) -> MatrixRows:
        choices, limit = self._router.snapper.choices, self._snap_limit
        rows = self._router.matrix_rows(
            [
                choices(p, f"point targets[{i}] =", limit, is_start=False)
                for i, p in enumerate(targets)
            ]
        )
        return lambda sources: rows([choices(p, "point", limit, is_start=True) for p in sources])
