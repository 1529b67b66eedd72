"""The ground that objects and tiles take up, on the screen, as Tiled draws them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vereda.formats.tiled.documents import Node, pair
from vereda.formats.tiled.objects import MapObject
from vereda.formats.tiled.projection import NUDGE, UNIT_SQUARE, Points, Projection
from vereda.formats.tiled.tilesets import Tile
from vereda.formats.tiled.traits import Traits

_FLIPPED_X, _FLIPPED_Y, _FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
_SIDES_OF_A_QUARTER_CIRCLE = 12
_SLIP = 0.249  # in cells: so little of a tile or its shapes in the next cell is not meant to block


class Outline(NamedTuple):
    points: Points
    is_closed: bool = True

    def moved(self, by: Points) -> "Outline":
        return self._replace(points=self.points + by)


Parts = Iterator[tuple[Outline, Traits]]
"""The whole of something, then each of its collision shapes."""


def parts_of_tile(tile: Tile, gid: int, projection: Projection) -> Parts:
    """As it lies in cell (0, 0) of a tile layer."""
    fills_cell = tile.tileset.get("tilerendersize") == "grid"
    size = projection.cell_size if fills_cell else _own_size(tile, projection.cell_size)
    if not projection.is_flat and (projection.span(size) == 1).all():
        # Whatever its picture's size and offset, it stands in the cell where it was put.
        tile, size = tile._replace(tileset={}), projection.cell_size
    parts = _drawn(tile, gid, projection, projection.foot, size)
    whole, _ = next(parts)
    yield Outline(projection.trimmed(whole.points, _SLIP)), tile.traits
    for part, traits in parts:
        yield part, tile.traits + traits


def parts_of_object(thing: MapObject, projection: Projection) -> Parts:
    """Nothing for a point or a text."""
    node, tile = thing.node, thing.tile
    if tile is None:
        if shape := _shape(node):
            on_screen = shape._replace(points=projection.to_screen(shape.points))
            yield _placed(on_screen, node, _position(node, projection)), thing.traits
        return
    given = pair(node, "width", "height")
    size = np.array(given) if all(given) else _own_size(tile, projection.cell_size)
    alignment = tile.tileset.get("objectalignment", "unspecified")
    foot = size * (
        (0, 1) - _anchor(projection.alignment if alignment == "unspecified" else alignment)
    )
    for part, traits in _drawn(tile, int(node["gid"]), projection, foot, size):
        yield _placed(part, node, _position(node, projection)), thing.inherited + traits + thing.own


def spot(node: Node, projection: Projection) -> Outline:
    """For an object without an outline."""
    return Outline(projection.to_screen(np.array([pair(node, "x", "y")]) + NUDGE))


def _own_size(tile: Tile, if_unknown: Points) -> Points:
    return np.array(tile.size) if all(tile.size) else if_unknown


def _position(node: Node, projection: Projection) -> Points:
    return projection.to_screen(np.array(pair(node, "x", "y")))


def _anchor(alignment: str) -> Points:
    """The point of a unit square that `topleft`, `center` and the like name."""
    x = 0 if alignment.endswith("left") else 1 if alignment.endswith("right") else 0.5
    y = 0 if alignment.startswith("top") else 1 if alignment.startswith("bottom") else 0.5
    return np.array([x, y], float)


def _drawn(tile: Tile, gid: int, projection: Projection, foot: Points, size: Points) -> Parts:
    """A tile in a box whose lower left corner is `foot`. The traits are only the shapes' own."""
    native = _own_size(tile, size)
    scale = size / native
    if tile.tileset.get("fillmode") == "preserve-aspect-fit":
        scale[:] = scale.min()
    offset = scale * pair(tile.tileset.get("tileoffset", {}), "x", "y")
    if not projection.is_flat:
        base = Outline(projection.base(foot, size, offset))
        yield from ((base, traits) for traits in [(), *(traits for _, traits in tile.shapes)])
        return

    axes = slice(None, None, -1 if gid & _FLIPPED_DIAGONALLY else 1)
    flips = (-1 if gid & _FLIPPED_X else 1, -1 if gid & _FLIPPED_Y else 1)
    centre = foot + offset + size[axes] / (2, -2)

    def drawn(points: Points) -> Points:
        return np.asarray(centre + ((points - native / 2) * scale)[:, axes] * flips)

    yield Outline(drawn(UNIT_SQUARE * native)), ()
    for node, traits in tile.shapes:
        shape = _shape(node) or Outline(np.full((1, 2), NUDGE))
        points, is_closed = _placed(shape, node, np.array(pair(node, "x", "y")))
        within = np.clip(points, NUDGE, native - NUDGE)
        is_slip = abs(points - within) * abs(scale) < _SLIP * projection.cell_size
        yield Outline(drawn(np.where(is_slip, within, points)), is_closed), traits


def _shape(node: Node) -> Outline | None:
    """From the object's own position, before it is turned."""
    size = np.array(pair(node, "width", "height"))
    if corners := node.get("polygon") or node.get("polyline"):
        points = np.array([pair(corner, "x", "y") for corner in corners])
    elif node.get("point") or node.get("text") or not size.any():
        return None
    elif node.get("ellipse") or node.get("capsule"):
        points = _rounded(size, size / 2 if node.get("ellipse") else np.full(2, size.min() / 2))
    else:
        points = UNIT_SQUARE * size
    return Outline(points, not node.get("polyline") and bool(np.ptp(points, 0).all()))


def _rounded(size: Points, radii: Points) -> Points:
    """A rectangle whose corners are quarters of an ellipse."""
    quarter = np.linspace(0, math.tau / 4, _SIDES_OF_A_QUARTER_CIRCLE + 1)
    angles = quarter + np.arange(4)[:, None] * math.tau / 4
    centres = radii + UNIT_SQUARE[[2, 3, 0, 1], None] * (size - 2 * radii)
    arcs: Points = centres + radii * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return arcs.reshape(-1, 2)


def _placed(outline: Outline, node: Node, position: Points) -> Outline:
    turn = math.radians(float(node.get("rotation", 0)))
    clockwise = np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])
    return outline._replace(points=outline.points @ clockwise + position)
