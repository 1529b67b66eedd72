"""Figures as SVG."""

from html import escape

from vereda.render import palette
from vereda.render.canvas import Pixels, Polygon, Shape, Stroke
from vereda.render.figure import Figure
from vereda.render.palette import as_hex


def svg(figure: Figure) -> bytes:
    canvas, (left, top) = figure.canvas, figure.corner
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{figure.width}" height="{figure.height}" '
        f'viewBox="0 0 {figure.width} {figure.height}" role="img" '
        'fill="none" stroke-linejoin="round" font-family="Helvetica, Arial, sans-serif">',
        f"<title>{escape(figure.title or 'A map')}</title>",
        f'<rect width="100%" height="100%" fill="{as_hex(palette.PAPER)}"/>',
        f'<svg x="{left}" y="{top}" width="{canvas.width}" height="{canvas.height}">',
        *canvas.elements(),
        "</svg>",
        *map(element, figure.shapes),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def element(shape: Shape) -> str:
    if isinstance(shape, Stroke):
        return (
            f'<polyline stroke="{as_hex(shape.colour)}" stroke-width="{shape.width:.3g}" '
            f'points="{coordinates(shape.points)}"/>'
        )
    if isinstance(shape, Polygon):
        return f'<polygon fill="{as_hex(shape.colour)}" points="{coordinates(shape.points)}"/>'
    x, y = shape.points
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * shape.size:.1f}" font-size="{shape.size}" '
        f'fill="{as_hex(palette.INK)}">{escape(shape.text)}</text>'
    )


def coordinates(points: Pixels) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in points.reshape(-1, 2).round(2).tolist())
