"""Which cells the objects of a Tiled layer cover."""

import itertools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_ELLIPSE_SIDES = 48
# In cells. A shape that was snapped to the grid does not spill into the next cell.
_SLACK = 1e-6
_NUDGE = 0.01  # pixels


def outline(shape: Any) -> tuple[Points, bool] | None:
    """The corners of one of pytiled-parser's objects in pixels, and whether they enclose it."""
    kind = type(shape).__name__
    size = np.array(shape.size, float)
    if kind in ("Polygon", "Polyline"):
        points = np.array(shape.points, float).reshape(-1, 2)
    elif kind in ("Point", "Text") or not size.any():
        return None
    elif kind == "Ellipse":
        angles = np.linspace(0, math.tau, _ELLIPSE_SIDES, endpoint=False)
        points = size / 2 * (1 + np.column_stack([np.cos(angles), np.sin(angles)]))
    else:
        points = size * [(0, 0), (1, 0), (1, 1), (0, 1)]
        if kind == "Tile":
            points[:, 1] -= size[1]  # a tile object is placed by its bottom left corner
    turn = math.radians(shape.rotation)
    clockwise = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    return points @ clockwise + shape.coordinates, kind != "Polyline" and bool(
        np.ptp(points, 0).all()
    )


def spot(shape: Any) -> tuple[Points, bool]:
    """An outline for an object without one. On a border, it is in the cell below or right."""
    return np.array([shape.coordinates], float) + _NUDGE, True


def cover(covered: NDArray[np.bool_], points: Points, is_closed: bool) -> None:
    """Mark every cell that the shape overlaps. `points` are (x, y) in cells."""
    low = np.clip(np.floor(points.min(axis=0)) - 1, 0, covered.shape[::-1]).astype(int)
    high = np.clip(np.ceil(points.max(axis=0)) + 1, 0, covered.shape[::-1]).astype(int)
    window = covered[low[1] : high[1], low[0] : high[0]]
    x = np.arange(low[0], high[0]) + 0.5
    y = np.arange(low[1], high[1])[:, None] + 0.5
    is_inside = np.zeros_like(window)
    # A line along the border between cells has no area, so it blocks both sides.
    reach = 0.5 - _SLACK if is_closed else 0.5 + _SLACK
    for (x0, y0), (x1, y1) in itertools.pairwise([*points, points[0]] if is_closed else points):
        side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
        is_near = (abs(2 * x - x0 - x1) <= abs(x1 - x0) + 2 * reach) & (
            abs(2 * y - y0 - y1) <= abs(y1 - y0) + 2 * reach
        )
        window |= is_near & (abs(side) <= reach * (abs(x1 - x0) + abs(y1 - y0)))
        is_inside ^= ((y0 <= y) != (y1 <= y)) & ((side > 0) == (y1 > y0))
    if is_closed:
        window |= is_inside
