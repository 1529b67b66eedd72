"""Routes and isochrones as GeoJSON."""

import json
from collections.abc import Iterable
from typing import Any

from vereda.core.errors import InputError
from vereda.roads.isochrone import Isochrone
from vereda.roads.route import Route
from vereda.storage.atomic import FilePath, write_atomically

Shapes = Route | Isochrone | Iterable[Route | Isochrone]


def feature_collection(shapes: Shapes) -> dict[str, Any]:
    listed = shapes if isinstance(shapes, Iterable) else [shapes]
    features = []
    for shape in listed:
        if not isinstance(shape, Route | Isochrone):
            raise InputError(
                f"Only routes and isochrones can be written as GeoJSON, not {shape!r}."
            )
        features.append(shape.__geo_interface__)
    return {"type": "FeatureCollection", "features": features}


def write_geojson(shapes: Shapes, file: FilePath) -> None:
    """Write a FeatureCollection. A route that was not found has a null geometry."""
    collection = feature_collection(shapes)
    with write_atomically(file) as stream:
        stream.write(json.dumps(collection, allow_nan=False, ensure_ascii=False).encode() + b"\n")
