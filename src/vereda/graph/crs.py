"""What the name of a coordinate reference system says about a file's x and y."""

import math
import re
import warnings
from typing import Any, NamedTuple

from numpy.typing import NDArray

from vereda.core.errors import import_extra

# By far the commonest system, and the one that needs no extra.
_WGS_84 = re.compile(r"([^\[]*[:/#])?(crs:?84|4326)\W*|wgs ?84", re.IGNORECASE)


class System(NamedTuple):
    """
    Attributes:
        geographic: whether x and y are longitude and latitude, and not on a plane.
        unit, meridian: in degrees, the unit of angles and where longitude starts from Greenwich.
    """

    geographic: bool
    unit: float = 1.0
    meridian: float = 0.0

    def points(self, xy: NDArray[Any]) -> NDArray[Any]:
        """Rows of x and y as a placement holds them: (lat, lon) in degrees, or unchanged."""
        return (xy * self.unit + (self.meridian, 0))[:, ::-1] if self.geographic else xy


PLANE, DEGREES = System(geographic=False), System(geographic=True)


def system_named(name: str) -> System | None:
    """None if the name is unknown, or if its first two axes do not span the ground."""
    if _WGS_84.fullmatch(name.strip()):
        return DEGREES
    if not re.search(r"[\d+]", name):  # PROJ would match a bare word to any title that holds it
        return None
    pyproj = import_extra("pyproj", "geo")
    try:
        with warnings.catch_warnings(action="ignore"):  # about the old form, +init=epsg:4258
            crs = pyproj.CRS(name.strip())
    except pyproj.exceptions.CRSError:
        return None
    if not crs.is_geographic:
        return PLANE if crs.is_projected or crs.is_engineering else None
    meridian = crs.prime_meridian.longitude * crs.prime_meridian.unit_conversion_factor
    unit = crs.axis_info[0].unit_conversion_factor
    return System(True, round(math.degrees(unit), 12), math.degrees(meridian))
