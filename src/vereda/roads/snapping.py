"""From a user's point to a place on a road."""

import math
from typing import Any, NamedTuple

import numpy as np

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.roads.arrays import Flags
from vereda.roads.network import Setting, SnapIndex, Streets
from vereda.roads.snap_index import nearest

MOVE_METRES = 250.0
"""How far from its point an end is put, to get it off a road that is cut off."""

# An island loses to any other road that is within this much of twice as far.
_ISLAND_SLACK_METRES = 40.0
# A point is on a bridge or a motorway if it is this near, and other roads this many times as far.
_ON_ROAD_METRES, _ON_ROAD_RATIO = 15.0, 4.0


class Snap(NamedTuple):
    """A place on a road.

    Attributes:
        point: where it is.
        distance: metres from the point that was asked for.
        street: the road's name, or "".
    """

    point: LatLon
    distance: float
    street: str
    segment: int
    mark: float  # the index of the point before it, plus the share of the way to the next
    along: float  # metres from the start of the segment


class _Found(NamedTuple):
    """What `nearest` gives."""

    segment: int
    point_before: int
    share: float
    lat: float
    lon: float
    distance: float


class Snapper:
    def __init__(self, streets: Streets, index: SnapIndex, names: list[str]) -> None:
        self._streets, self._index, self._names = streets, index, names
        self._any = np.ones(len(index.setting), bool)
        self._ground = index.setting == Setting.GROUND
        self._mainland = self._ground & ~index.is_island
        self._main_starts = self._ground & index.reaches_main
        self._main_goals = self._ground & index.is_reached

    def choices(self, point: object, role: str, limit: float, is_start: bool) -> list[Snap]:
        """The places for an end of a trip, best first. There are several only if the first is cut
        off from the main network: then come the nearest off an island, and on that network."""
        lat, lon = _degrees(point, role)
        found = [self._best(lat, lon, role, limit)]
        if self.is_cut_off(found[0].segment, is_start):
            within = min(limit, MOVE_METRES)
            for wanted in (self._mainland, self._main_starts if is_start else self._main_goals):
                other = self._nearest(lat, lon, wanted, within)
                if other.distance <= within and other not in found:
                    found.append(other)
        return [self._snap(place) for place in found]

    def lone_start(self, point: object, role: str, limit: float) -> Snap:
        """The place for a start that has no goal to decide by: off an island if it can be."""
        choices = self.choices(point, role, limit, is_start=True)
        return next((c for c in choices if not self._index.is_island[c.segment]), choices[0])

    def is_cut_off(self, segment: int, is_start: bool) -> bool:
        return not (self._index.reaches_main if is_start else self._index.is_reached)[segment]

    def _best(self, lat: float, lon: float, role: str, limit: float) -> _Found:
        if abs(lat) > 90 or abs(lon) > 180:
            problem = "is not on the Earth: latitudes end at 90 and longitudes at 180"
            raise self._refusal(lat, lon, role, limit, problem, "Give degrees, latitude first.")
        found = self._where_one_can_stand(lat, lon, limit)
        if found.distance > limit:
            problem = f"is {found.distance / 1000:,.2f} km from the nearest usable road"
            advice = f"Choose a point on the map, or raise the snap limit of {limit:g} m."
            raise self._refusal(lat, lon, role, limit, problem, advice)
        if self._index.is_island[found.segment]:
            within = min(limit, 2 * found.distance + _ISLAND_SLACK_METRES)
            if (mainland := self._nearest(lat, lon, self._mainland, within)).distance <= within:
                return mainland
        return found

    def _where_one_can_stand(self, lat: float, lon: float, limit: float) -> _Found:
        found = self._nearest(lat, lon, self._any)
        setting = self._index.setting[found.segment]
        if setting == Setting.GROUND or (setting == Setting.FERRY and self._is_terminus(found)):
            return found
        ground = self._nearest(lat, lon, self._ground)
        is_on_it = found.distance < min(_ON_ROAD_METRES, ground.distance / _ON_ROAD_RATIO)
        is_all_there_is = ground.distance > limit and found.distance <= MOVE_METRES
        if (is_on_it and setting == Setting.SEPARATED) or is_all_there_is or ground.segment < 0:
            return found
        return ground

    def _is_terminus(self, found: _Found) -> bool:
        """Whether the place is an end of its segment, from which nothing else goes on."""
        streets, segment = self._streets, found.segment
        ends = streets.first_point[segment : segment + 2] - (0, 1)
        junctions = streets.origin[2 * segment : 2 * segment + 2]
        roads = streets.first_exit[junctions + 1] - streets.first_exit[junctions]
        return found.point_before + found.share in ends[roads == 1]

    def _nearest(self, lat: float, lon: float, wanted: Flags, within: float = math.inf) -> _Found:
        return _Found(*nearest(self._index, lat, lon, wanted, within))

    def _snap(self, found: _Found) -> Snap:
        segment, before, share, lat, lon, distance = found
        streets = self._streets
        along = streets.along.item(before)
        if share:
            along += share * (streets.along.item(before + 1) - along)
        else:
            lat, lon = streets.position[before].tolist()
        street = self._names[streets.name.item(segment)]
        return Snap(LatLon(lat, lon), distance, street, segment, before + share, along)

    def _refusal(
        self, lat: float, lon: float, role: str, limit: float, problem: str, advice: str
    ) -> InputError:
        if abs(lon) <= 90 and self._nearest(lon, lat, self._any).distance <= limit:
            advice = f"Latitude and longitude look swapped: try {lon},{lat}."
        return InputError(f"The {role} {lat},{lon} {problem}. {advice}")


def _degrees(point: Any, role: str) -> tuple[float, float]:
    try:
        lat, lon = point
        if math.isfinite(lat) and math.isfinite(lon) and not isinstance(point, XY | bytes):
            return float(lat), float(lon)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"The {role} {point!r} must be LatLon(latitude, longitude), in degrees.")
