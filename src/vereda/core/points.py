"""Named points, so that no frame can be mistaken for (row, col) or for another frame."""

from typing import NamedTuple

EARTH_RADIUS = 6_371_008.8


class XY(NamedTuple):
    """A point in a map's world frame, in metres."""

    x: float
    y: float


class LatLon(NamedTuple):
    """A point on the Earth, in WGS 84 degrees."""

    lat: float
    lon: float
