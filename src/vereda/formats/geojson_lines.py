"""GeoJSON lines as a graph. Every vertex is a node, so lines join wherever they share one."""

import json
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.formats.edge_fields import direction
from vereda.formats.files import MEGABYTE, read_text
from vereda.formats.reading.numerals import readings
from vereda.graph.coordinates import MAX_COORDINATE, Placement, great_circle_metres, is_in_degrees
from vereda.graph.edges import Edges, Where, checked_costs
from vereda.graph.names import index_names
from vereda.storage.atomic import FilePath

MAX_GEOJSON_BYTES = 256 * MEGABYTE


def read_edges(file: FilePath, weight: str | None) -> Edges:
    document = _parse(file)
    features = _features(file, document)

    def where(feature: int) -> str:
        return f"{file}, feature {feature + 1}"

    lines, owners, directions = _lines(features, where)
    if not lines:
        raise InputError(f"{file} holds no LineString or MultiLineString to make a graph from.")
    geographic = _is_geographic(document, lines, lambda line: where(owners[line]))
    points = np.concatenate(lines)[:, :: -1 if geographic else 1]
    names, ids = index_names(list(map((LatLon if geographic else XY)._make, points.tolist())))
    node_points = np.empty((len(names.array), 2))
    node_points[ids] = points

    # A segment leads from each vertex to the next one of the same line.
    line_of_vertex = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
    firsts = np.flatnonzero(line_of_vertex[:-1] == line_of_vertex[1:])
    line_of_segment = line_of_vertex[firsts]
    starts, ends = points[firsts], points[firsts + 1]
    costs = great_circle_metres(starts, ends) if geographic else np.hypot(*(ends - starts).T)
    if weight is None:
        costs = np.ones(len(firsts))
    elif weight != "auto":
        costs = _shared_out(features, weight, np.array(owners)[line_of_segment], costs, where)
    two_way = np.array(directions)[line_of_segment] == 0
    placement = Placement(node_points, geographic)
    return Edges(names, ids[firsts], ids[firsts + 1], costs, two_way, placement)


def _parse(file: FilePath) -> Any:
    text = read_text(file, MAX_GEOJSON_BYTES)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not JSON that can be read: {error}.") from error


def _features(file: FilePath, document: Any) -> list[Any]:
    match document:
        case {"features": list(features)}:
            return features
        case {"geometry": _}:
            return [document]
        case {"coordinates": _} | {"geometries": _}:
            return [{"geometry": document}]
    raise InputError(f"{file} is not GeoJSON: it holds no features and no geometry.")


def _lines(features: list[Any], where: Where) -> tuple[list[NDArray[Any]], list[int], list[int]]:
    """Each line's (x, y) vertices in the direction of travel, its feature and its direction."""
    lines, owners, directions = [], [], []
    for index, feature in enumerate(features):
        if not isinstance(feature, dict):
            raise InputError(f"{where(index)} is not an object.")
        for positions in _line_strings(feature.get("geometry"), where(index)):
            way = direction(_property(feature, "oneway"), where(index))
            lines.append(_vertices(positions, where(index))[:: way or 1])
            owners.append(index)
            directions.append(way)
    return lines, owners, directions


def _line_strings(geometry: Any, where: str) -> Iterator[Any]:
    pending = [geometry]
    while pending:
        match pending.pop():
            case {"type": "LineString", "coordinates": list(positions)}:
                yield from filter(None, [positions])
            case {"type": "MultiLineString", "coordinates": list(parts)}:
                yield from filter(None, parts)
            case {"type": "GeometryCollection", "geometries": list(members)}:
                pending += reversed(members)
            case None | {"type": "Point" | "MultiPoint" | "Polygon" | "MultiPolygon"}:
                pass
            case other:
                raise InputError(f"{where}: {str(other)[:60]} is not a GeoJSON geometry.")


def _vertices(positions: Any, where: str) -> NDArray[np.float64]:
    try:
        vertices = np.array([(x, y) for x, y, *_ in positions], np.float64)
        if vertices.ndim == 2 and (np.abs(vertices) <= MAX_COORDINATE).all():
            return vertices
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{where}: each position of a line must be [longitude, latitude].")


def _is_geographic(document: Any, lines: list[NDArray[Any]], where: Where) -> bool:
    """GeoJSON is in degrees, but GIS programs also write projected lines, and name their system."""
    match document:
        case {"crs": {"properties": {"name": name}}} if not is_in_degrees(name):
            return False
    for index, line in enumerate(lines):
        for x, y in line[(np.abs(line) > (360, 90)).any(axis=1)][:1].tolist():
            raise InputError(
                f"{where(index)}: [{x}, {y}] is not [longitude, latitude]. Export the lines in "
                'WGS 84, or with a "crs" member that names their projection.'
            )
    return True


def _property(feature: dict[str, Any], name: str) -> Any:
    properties = feature.get("properties")
    if not isinstance(properties, dict):
        return None
    alike = (value for key, value in properties.items() if key.lower() == name.lower())
    return properties[name] if name in properties else next(alike, None)


def _shared_out(
    features: list[Any], weight: str, owners: NDArray[Any], lengths: NDArray[Any], where: Where
) -> NDArray[np.float64]:
    """Divides each feature's cost among its segments, by their lengths."""
    used, owner_index = np.unique(owners, return_inverse=True)
    given = [_property(features[index], weight) for index in used]
    for index, cost in zip(used.tolist(), given, strict=True):
        if cost is None:
            known = features[index].get("properties")
            others = ", ".join(known) if isinstance(known, dict) and known else "none"
            raise InputError(f"{where(index)} has no {weight!r}. Its properties are: {others}.")
    numbers = [
        readings(cost, thousands=False).get(".", cost) if isinstance(cost, str) else cost
        for cost in given
    ]
    totals = checked_costs(numbers, lambda index: where(used[index]))[owner_index]
    whole = np.bincount(owner_index, lengths)[owner_index]
    shares = np.divide(lengths, whole, out=np.zeros(len(lengths)), where=whole > 0)
    is_open = totals < math.inf
    costs: NDArray[np.float64] = np.multiply(totals, shares, out=totals, where=is_open)
    return costs
