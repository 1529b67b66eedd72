"""What a search on roads returns."""

import math
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from vereda.core.points import LatLon
from vereda.core.result import Result
from vereda.roads import geojson
from vereda.roads.arrays import Floats, Ints
from vereda.roads.snapping import Snap


class Step(NamedTuple):
    """A stretch along one street, in metres and seconds. `street` is "" if it has no name."""

    street: str
    distance: float
    duration: float


class Itinerary(NamedTuple):
    nodes: Ints
    positions: Floats
    streets: list[str]
    totals: Floats  # by street: metres, seconds


NO_ITINERARY = Itinerary(np.empty(0, np.int64), np.empty((0, 2)), [], np.empty((0, 2)))


class Route(Result):
    """A `Result` whose path is the OSM nodes passed, and whose cost is seconds or metres.

    Attributes:
        start, goal: the places on the road, each with the `distance` that it was moved.
        cut_off: if there is no route, those of `start` and `goal` that the main network misses.
        attribution: the credit that the map's licence asks for.
    """

    start: Snap
    goal: Snap
    cut_off: tuple[str, ...]
    attribution: str
    _path: Itinerary

    @cached_property
    def path(self) -> list[int]:
        """The OSM node ids passed: none, if both ends lie between the same two nodes."""
        return list(self._path.nodes.tolist())

    @cached_property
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
