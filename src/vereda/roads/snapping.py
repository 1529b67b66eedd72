"""From a user's point to a place on a road."""

import math
from typing import Any, NamedTuple

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.kernels.jit import bind
from vereda.roads.snap_index import SnapIndex, nearest
from vereda.roads.streets import Streets

# The main network is preferred to an island if it is within this much of twice as far.
ISLAND_SLACK_METRES = 40.0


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


class Snapper:
    def __init__(self, streets: Streets, index: SnapIndex, names: list[str]) -> None:
        self._streets, self._index, self._names = streets, index, names
        self._nearest = bind(nearest, index, 0.0, 0.0, False)

    def snap(self, point: object, role: str, limit: float) -> Snap:
        lat, lon = _degrees(point, role)
        if abs(lat) > 90 or abs(lon) > 180:
            problem = "is not on the Earth: latitudes end at 90 and longitudes at 180"
            raise self._refusal(lat, lon, role, limit, problem, "Give degrees, latitude first.")
        found = self._nearest(self._index, lat, lon, False)
        if found[-1] > limit:
            problem = f"is {found[-1] / 1000:,.2f} km from the nearest usable road"
            advice = f"Choose a point on the map, or raise the snap limit of {limit:g} m."
            raise self._refusal(lat, lon, role, limit, problem, advice)
        if self._index.is_island[found[0]]:
            mainland = self._nearest(self._index, lat, lon, True)
            if mainland[-1] <= min(limit, 2 * found[-1] + ISLAND_SLACK_METRES):
                found = mainland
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
        if abs(lon) <= 90 and self._nearest(self._index, lon, lat, False)[-1] <= limit:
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
