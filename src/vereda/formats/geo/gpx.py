"""Routes as GPX 1.1 tracks."""

import re
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from vereda.core.errors import InputError
from vereda.roads.route import Route
from vereda.storage.atomic import FilePath, write_atomically

_NAMESPACE = "http://www.topografix.com/GPX/1/1"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_gpx(route: Route, file: FilePath) -> None:
    """Write a track, which devices follow as it is; they would plan a GPX route anew."""
    if not isinstance(route, Route) or not route:
        raise InputError(f"Only a route that was found can be written as GPX, not {route!r}.")
    gpx = Element("gpx", xmlns=_NAMESPACE, version="1.1", creator="Vereda")
    if route.attribution:
        SubElement(SubElement(gpx, "metadata"), "copyright", author=route.attribution)
    track = SubElement(gpx, "trk")
    name = f"{route.start.street or 'Start'} to {route.goal.street or 'goal'}"
    SubElement(track, "name").text = _NOT_IN_XML.sub(" ", name)
    points = SubElement(track, "trkseg")
    for lat, lon in route.geometry:
        # The schema's longitudes stop short of 180.
        SubElement(
            points, "trkpt", lat=f"{lat:.7f}", lon=f"{(round(lon, 7) + 180) % 360 - 180:.7f}"
        )
    indent(gpx)
    with write_atomically(file) as stream:
        ElementTree(gpx).write(stream, encoding="utf-8", xml_declaration=True)
