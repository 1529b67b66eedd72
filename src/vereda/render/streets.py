"""A route or an isochrone, drawn over the streets."""

import io
import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vereda.core.errors import InputError
from vereda.render.picture import Picture, format_of
from vereda.roads.arrays import Floats
from vereda.roads.isochrone import Isochrone
from vereda.roads.roads import Roads
from vereda.roads.route import Route
from vereda.roads.sphere import to_plane
from vereda.storage.atomic import FilePath

FORMATS = ("png", "svg")
WIDTH, HEIGHT = 1000, 750

_PAPER, _INK, _WHITE = "#f7f5f0", "#33373d", "#ffffff"
_MINOR, _MAJOR, _ROUTE, _START, _GOAL = "#cfcbc2", "#a39e93", "#1f66d0", "#1a9850", "#d73027"
_MAJOR_SPEED = 45 / 3.6
_SMALLEST_VIEW_METRES = 600.0
_FOOTER = 28
_FONT_SIZE = 13
_OVERSAMPLING = 2  # Pillow draws lines without antialiasing


class _Stroke(NamedTuple):
    """Lines in pixels. A line of one point is a dot."""

    lines: list[Floats]
    colour: str
    width: float


class _Label(NamedTuple):
    text: str
    x: float
    is_right_aligned: bool = False


class _View:
    """Fits the given positions into the picture."""

    def __init__(self, positions: Floats) -> None:
        self._centre = (positions[0, 0], positions[0, 1])
        metres = to_plane(positions, self._centre)
        low, high = metres.min(axis=0), metres.max(axis=0)
        self._middle = (low + high) / 2
        self._size = np.array([WIDTH, HEIGHT - _FOOTER])
        span = np.maximum(high - low, _SMALLEST_VIEW_METRES)
        self.pixels_per_metre = float(0.86 * (self._size / span).min())

    def pixels(self, positions: Floats) -> Floats:
        metres = (to_plane(positions, self._centre) - self._middle) * (1, -1)
        return np.asarray(metres * self.pixels_per_metre + self._size / 2)


def plot_route(
    roads: Roads, route: Route | Isochrone | None = None, file: FilePath | None = None
) -> Picture:
    """Draw a route or an isochrone, or with neither the whole map. `file` is a PNG or an SVG."""
    kind = "png" if file is None else format_of(file, FORMATS)
    lines, ends = _subject(route)
    view = _View(np.vstack([*lines, *ends] or [roads.network.streets.position]))
    strokes = list(_streets(roads, view))
    width = 4.5 if isinstance(route, Route) else 2
    drawn = [view.pixels(line) for line in lines]
    strokes += [_Stroke(drawn, _WHITE, width * 1.6), _Stroke(drawn, _ROUTE, width)]
    for end, colour in zip(ends, (_START, _GOAL), strict=False):
        strokes += [
            _Stroke([view.pixels(end)], _WHITE, 19),
            _Stroke([view.pixels(end)], colour, 14),
        ]
    footer, labels = _footer(view, roads.network.attribution)
    picture = Picture((_png if kind == "png" else _svg)(strokes + footer, labels), kind)
    if file is not None:
        picture.save(file)
    return picture


def _subject(route: object) -> tuple[list[Floats], list[Floats]]:
    """Its lines and its ends."""
    if route is None:
        return [], []
    if isinstance(route, Isochrone):
        return route.lines, [np.array([route.start.point])]
    if isinstance(route, Route):
        ends = [np.array([route.start.point]), np.array([route.goal.point])]
        return [np.array(route.geometry)] if route else [], ends
    raise InputError(
        "Roads are drawn with a route or an isochrone, not with {route!r}.",
        code="not_drawable",
        route=route,
    )


def _streets(roads: Roads, view: _View) -> Iterator[_Stroke]:
    streets = roads.network.streets
    pixels, first = view.pixels(streets.position), streets.first_point
    low, high = np.minimum.reduceat(pixels, first[:-1]), np.maximum.reduceat(pixels, first[:-1])
    is_in_view = ((high >= 0) & (low <= (WIDTH, HEIGHT))).all(axis=1)
    is_major = streets.speed.reshape(-1, 2).max(axis=1) >= _MAJOR_SPEED
    width = min(max(6 * view.pixels_per_metre, 0.8), 3)
    for chosen, colour, scale in ((~is_major, _MINOR, 1), (is_major, _MAJOR, 1.5)):
        lines = [pixels[first[s] : first[s + 1]] for s in np.flatnonzero(is_in_view & chosen)]
        yield _Stroke(lines, colour, width * scale)


def _footer(view: _View, attribution: str) -> tuple[list[_Stroke], list[_Label]]:
    """A strip with a scale bar and the map's credit."""
    longest = 150 / view.pixels_per_metre
    power = 10 ** math.floor(math.log10(longest))
    metres = max(step * power for step in (1, 2, 5) if step * power <= longest)
    y, bar_end = HEIGHT - _FOOTER / 2, 12 + metres * view.pixels_per_metre
    strokes = [
        _Stroke([np.array([(0, y), (WIDTH, y)])], _WHITE, _FOOTER),
        _Stroke([np.array([(12, y), (bar_end, y)])], _INK, 2),
    ]
    scale = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    return strokes, [_Label(scale, bar_end + 8), _Label(attribution, WIDTH - 12, True)]


def _png(strokes: list[_Stroke], labels: list[_Label]) -> bytes:
    zoom = _OVERSAMPLING
    image = Image.new("RGB", (WIDTH * zoom, HEIGHT * zoom), _PAPER)
    pen = ImageDraw.Draw(image)
    for lines, colour, width in strokes:
        for line in lines:
            points = (line * zoom).tolist()
            if len(points) == 1:
                pen.circle(points[0], width * zoom / 2, colour)
            else:
                pen.line([tuple(p) for p in points], colour, round(width * zoom), joint="curve")
    font = ImageFont.load_default(_FONT_SIZE * zoom)
    for text, x, is_right_aligned in labels:
        anchor = "rm" if is_right_aligned else "lm"
        pen.text((x * zoom, (HEIGHT - _FOOTER / 2) * zoom), text, _INK, font, anchor)
    stream = io.BytesIO()
    image.reduce(zoom).save(stream, "png")
    return stream.getvalue()


def _svg(strokes: list[_Stroke], labels: list[_Label]) -> bytes:
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" stroke-linecap="round" stroke-linejoin="round" '
        f'font-family="sans-serif" font-size="{_FONT_SIZE}">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="{_PAPER}"/>',
    ]
    for lines, colour, width in strokes:
        # The closing step of no length makes a lone point show as a dot.
        path = "".join(f"M{' '.join(f'{x:.1f},{y:.1f}' for x, y in line)}h0" for line in lines)
        parts.append(f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.2f}"/>')
    for text, x, is_right_aligned in labels:
        anchor = "end" if is_right_aligned else "start"
        parts.append(
            f'<text x="{x:.1f}" y="{HEIGHT - _FOOTER / 2}" fill="{_INK}" text-anchor="{anchor}" '
            f'dominant-baseline="middle">{escape(text)}</text>'
        )
    return "\n".join([*parts, "</svg>\n"]).encode()
