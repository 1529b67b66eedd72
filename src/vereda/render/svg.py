"""Figures as SVG."""

import base64
from collections.abc import Iterator
from html import escape

import numpy as np
from numpy.typing import NDArray

from vereda.render import palette
from vereda.render.figure import Figure, Polygon, Shape, Stroke
from vereda.render.palette import as_hex
from vereda.render.raster import CellPainter, encoded
from vereda.render.shading import Shading

MOST_VECTOR_CELLS = 10_000
"""A larger map is embedded as pixels, under a path that is still a line."""


def svg(figure: Figure, shading: Shading) -> bytes:
    is_small = shading.marks.size <= MOST_VECTOR_CELLS and figure.layout.cell >= 1
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{figure.width}" height="{figure.height}" '
        f'viewBox="0 0 {figure.width} {figure.height}" role="img" '
        'font-family="Helvetica, Arial, sans-serif">',
        f"<title>{escape(figure.title or 'A grid map')}</title>",
        f'<rect width="100%" height="100%" fill="{as_hex(palette.PAPER)}"/>',
        f'<g transform="translate({figure.corner[0]} {figure.corner[1]})">',
        *(_vector_cells(figure, shading) if is_small else [_pixel_cells(figure, shading)]),
        "</g>",
        *map(_element, figure.shapes),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _vector_cells(figure: Figure, shading: Shading) -> Iterator[str]:
    """One path for all the cells of each colour."""
    layout, codes = figure.layout, shading.codes
    sides = f"l{_points(np.diff(layout.corners, axis=0))}z"
    width = min(1, layout.cell / 12)
    for code in np.unique(codes):
        firsts = layout.centres(*np.nonzero(codes == code)) + layout.corners[0]
        outlines = "".join(f"M{_points(first)}{sides}" for first in firsts)
        colour = shading.colours[code]
        fill, rule = as_hex(colour), as_hex(colour * palette.RULE_LIGHTNESS)
        yield f'<path fill="{fill}" stroke="{rule}" stroke-width="{width:.2g}" d="{outlines}"/>'


def _pixel_cells(figure: Figure, shading: Shading) -> str:
    image = CellPainter(figure.layout).paint(shading)
    data = base64.b64encode(encoded(image, "PNG")).decode()
    return (
        f'<image width="{image.width}" height="{image.height}" '
        f'style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
    )


def _element(shape: Shape) -> str:
    if isinstance(shape, Stroke):
        return (
            f'<polyline fill="none" stroke="{as_hex(shape.colour)}" '
            f'stroke-width="{shape.width:.3g}" stroke-linejoin="round" '
            f'points="{_points(shape.points)}"/>'
        )
    if isinstance(shape, Polygon):
        return f'<polygon fill="{as_hex(shape.colour)}" points="{_points(shape.points)}"/>'
    return (
        f'<text x="{shape.x:.1f}" y="{shape.y + 0.35 * shape.size:.1f}" font-size="{shape.size}" '
        f'fill="{as_hex(palette.INK)}">{escape(shape.text)}</text>'
    )


def _points(points: NDArray[np.float64]) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points.reshape(-1, 2).round(2).tolist())
