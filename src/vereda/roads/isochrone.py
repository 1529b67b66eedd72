"""Everywhere that can be reached within a cost."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from vereda.core.errors import import_extra
from vereda.roads import geojson
from vereda.roads.arrays import Floats
from vereda.roads.ends import End
from vereda.roads.layout import Layout
from vereda.roads.snapping import Snap
from vereda.roads.sphere import METRES_PER_DEGREE, to_plane
from vereda.roads.streets import Streets

MARGIN_METRES = 40.0
SMALLEST_HOLE_SQUARE_METRES = 250_000.0


@dataclass(frozen=True, eq=False)
class Isochrone:
    """
    Attributes:
        limit: in `unit`, which is `seconds` or `metres`, as the roads' costs are.
        length: the metres of road within reach.
        lines: those roads, exactly: each an array of latitudes and longitudes.
    """

    start: Snap
    limit: float
    unit: str
    length: float
    attribution: str
    lines: list[Floats] = field(repr=False)

    @cached_property
    def area(self) -> Any:
        """The land along the lines with its blocks filled in, as a Shapely MultiPolygon."""
        shapely = import_extra("shapely", "geo")
        centre = self.start.point
        shapes = [shapely.linestrings(to_plane(line, centre)) for line in self.lines]
        shapes = shapely.simplify([shapely.Point(0, 0), *shapes], MARGIN_METRES / 8)
        land = shapely.union_all(shapely.buffer(shapes, MARGIN_METRES, quad_segs=3))
        filled = []
        for part in shapely.get_parts(land):
            holes = [
                h for h in part.interiors if shapely.Polygon(h).area > SMALLEST_HOLE_SQUARE_METRES
            ]
            filled.append(shapely.Polygon(part.exterior, holes))
        scale = np.array([math.cos(math.radians(centre.lat)), 1]) * METRES_PER_DEGREE
        # A copy a turn to each side, cut to the world, wraps what crosses the antimeridian.
        merged, world = shapely.union_all(filled), shapely.box(-180, -90, 180, 90)
        origins = [(centre.lon + turn, centre.lat) for turn in (-360, 0, 360)]
        copies = [shapely.transform(merged, lambda xy, at=at: xy / scale + at) for at in origins]
        parts = shapely.get_parts(
            shapely.intersection(copies, world, grid_size=10**-geojson.DECIMALS)
        )
        # Normalized rings run clockwise, and GeoJSON's the other way.
        return shapely.MultiPolygon([part for part in parts if part.area]).normalize().reverse()

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The area as a GeoJSON Feature, as Shapely, GeoPandas and Folium take it."""
        return geojson.feature(
            self.area.__geo_interface__,
            limit=self.limit,
            unit=self.unit,
            road_length=self.length,
            attribution=self.attribution,
        )


def build_isochrone(layout: Layout, snap: Snap, start: End, limit: float) -> Isochrone:
    streets = layout.streets
    metres_per_cost = streets.speed if layout.by_time else (streets.speed > 0).astype(float)
    spare = np.maximum(limit - _costs_of_entry(layout, start, limit), 0)
    ahead, behind = (
        np.minimum(spare * metres_per_cost, np.repeat(streets.length, 2)).reshape(-1, 2).T
    )
    # Each stretch is a segment, with the metres along it at which the stretch starts and ends.
    stretches = [(s, 0.0, ahead[s]) for s in np.flatnonzero(ahead).tolist()]
    stretches += [
        (s, streets.length[s] - behind[s], streets.length[s])
        for s in np.flatnonzero(behind).tolist()
    ]
    for lane, offset in start.offsets.items():
        length = streets.length[lane // 2]
        far = min(length, offset + limit * metres_per_cost[lane])
        stretches.append(
            (lane // 2, length - far, length - offset) if lane & 1 else (lane // 2, offset, far)
        )
    merged = _merge(stretches)
    return Isochrone(
        start=snap,
        limit=limit,
        unit="seconds" if layout.by_time else "metres",
        length=float(sum(high - low for _, low, high in merged)),
        attribution=layout.attribution,
        lines=[_cut(streets, *stretch) for stretch in merged],
    )


def _costs_of_entry(layout: Layout, start: End, limit: float) -> Floats:
    """By lane, the least cost of turning into it."""
    streets, turns = layout.streets, layout.turns
    costs = np.full(len(streets.speed), np.inf)
    state_costs = layout.network.distances(start.costs, limit)
    np.minimum.at(costs, turns.move_lane, state_costs[turns.move_tail])
    return costs + streets.delay[streets.origin] if layout.by_time else costs


Stretch = tuple[int, float, float]


def _merge(stretches: list[Stretch]) -> list[Stretch]:
    merged: list[Stretch] = []
    for segment, low, high in sorted(stretches):
        if merged and merged[-1][0] == segment and low <= merged[-1][2] + 1e-6:
            merged[-1] = (segment, merged[-1][1], max(high, merged[-1][2]))
        elif high > low:
            merged.append((segment, low, high))
    return merged


def _cut(streets: Streets, segment: int, low: float, high: float) -> Floats:
    points = slice(*streets.first_point[segment : segment + 2])
    along, positions = streets.along[points], streets.position[points]
    if low == 0 and high == along[-1]:
        return positions.copy()
    stops = np.concatenate(([low], along[(low < along) & (along < high)], [high]))
    lons = np.interp(stops, along, np.unwrap(positions[:, 1], period=360))
    return np.column_stack((np.interp(stops, along, positions[:, 0]), (lons + 180) % 360 - 180))
