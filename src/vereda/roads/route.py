"""What a search on roads returns."""

import math
from itertools import groupby
from typing import Any, NamedTuple

from vereda.core.lazy import lazy
from vereda.core.points import LatLon
from vereda.core.result import Result, Status
from vereda.roads import geojson
from vereda.roads.snapping import Snap
from vereda.roads.unpacking import Itinerary


class Step(NamedTuple):
    """A stretch along one street, in metres and seconds. `street` is "" if it has no name."""

    street: str
    distance: float
    duration: float


class RouteEnds(NamedTuple):
    start: Snap
    goal: Snap
    cut_off: tuple[str, ...]
    attribution: str


class Route(Result):
    """A `Result` whose path is the OSM nodes passed, and whose cost is seconds or metres."""

    _path: Itinerary
    _context: RouteEnds

    @property
    def start(self) -> Snap:
        """The place on the road, with the `distance` that it was moved."""
        return self._context.start

    @property
    def goal(self) -> Snap:
        return self._context.goal

    @property
    def cut_off(self) -> tuple[str, ...]:
        """If there is no route, those of `start` and `goal` that the main network misses."""
        return self._context.cut_off if self.status is Status.UNREACHABLE else ()

    @property
    def attribution(self) -> str:
        """The credit that the map's licence asks for."""
        return self._context.attribution

    @lazy
    def path(self) -> list[int]:
        """The OSM node ids passed: none, if both ends lie between the same two nodes."""
        return list(self._path.nodes.tolist())

    @lazy
    def geometry(self) -> list[LatLon]:
        """The line, always with both ends; empty if there is no route."""
        if not self:
            return []
        inner = [LatLon(*position) for position in self._path.positions.tolist()]
        first = 1 if inner[:1] == [self.start.point] else 0
        stop = -1 if inner[-1:] == [self.goal.point] else None
        return [self.start.point, *inner[first:stop], self.goal.point]

    @property
    def distance(self) -> float:
        """In metres; `inf` if there is no route."""
        return float(self._path.totals[:, 0].sum()) if self else math.inf

    @property
    def duration(self) -> float:
        """In seconds; `inf` if there is no route."""
        return float(self._path.totals[:, 1].sum()) if self else math.inf

    @property
    def steps(self) -> list[Step]:
        itinerary = self._path
        return [
            Step(s, *t) for s, t in zip(itinerary.streets, itinerary.totals.tolist(), strict=True)
        ]

    @property
    def streets(self) -> list[str]:
        """The names of the streets in order, less those that have none."""
        return [name for name, _ in groupby(filter(None, self._path.streets))]

    def to_dict(self) -> dict[str, Any]:
        return {
            **super().to_dict(),
            **self._summary(),
            "steps": [step._asdict() for step in self.steps],
            "geometry": [list(point) for point in self.geometry],
        }

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON Feature, as Shapely, GeoPandas and Folium take it."""
        line = geojson.line(self.geometry) if self else None
        return geojson.feature(line, status=self.status.value, **self._summary())

    def __repr__(self) -> str:
        ends = "".join(f", the {end} is cut off" for end in self.cut_off)
        return f"{super().__repr__().removesuffix('>')}{ends}>"

    def _summary(self) -> dict[str, Any]:
        return {
            "distance": self.distance if self else None,
            "duration": self.duration if self else None,
            "streets": self.streets,
            "start_snap_distance": self.start.distance,
            "goal_snap_distance": self.goal.distance,
            "cut_off": list(self.cut_off),
            "attribution": self.attribution,
        }
