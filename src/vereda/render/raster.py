"""Figures as pixels: a PNG, or a GIF that replays the search."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from vereda.core.trace import EventKind
from vereda.render import palette
from vereda.render.figure import Figure, Polygon, Shape, Stroke, font
from vereda.render.layout import Layout
from vereda.render.shading import Shading

MOST_FRAMES = 60
_FRAME_MS, _LAST_FRAME_MS = 80, 2500

_OVERSAMPLING = 2  # Pillow draws shapes with jagged edges
_LEAST_SHAPED_CELL, _LEAST_RULED_CELL = 4, 8  # pixels


class CellPainter:
    """Paints the map alone."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._cells = layout.cell_of_pixels() if layout.cell >= _LEAST_SHAPED_CELL else None

    def paint(self, shading: Shading) -> Image.Image:
        if self._cells is None:
            image = Image.fromarray(shading.codes)
            image.putpalette(shading.colours.tobytes())
            size = self._layout.width, self._layout.height
            return image.convert("RGB").resize(size, Image.Resampling.BOX)
        cells = self._cells
        pixels = shading.colours[shading.codes.ravel()[cells]]
        if self._layout.cell >= _LEAST_RULED_CELL:
            is_edge = np.diff(cells, axis=0, prepend=-1) != 0
            is_edge |= np.diff(cells, axis=1, prepend=-1) != 0
            is_edge[-1] = is_edge[:, -1] = True
            pixels[is_edge] = pixels[is_edge] * palette.RULE_LIGHTNESS
        pixels[cells < 0] = palette.PAPER
        return Image.fromarray(pixels)


def png(figure: Figure, shading: Shading) -> bytes:
    cells = CellPainter(figure.layout).paint(shading)
    return encoded(_composed(figure, cells, _overlay(figure, figure.shapes)), "PNG")


def gif(figure: Figure, shading: Shading, events: NDArray[Any]) -> bytes:
    """`shading` must show the whole of `events`, which are then replayed from the start."""
    painter = CellPainter(figure.layout)
    last = _composed(figure, painter.paint(shading), _overlay(figure, figure.shapes))
    colours = _shared_colours(last, shading)
    backdrop = _overlay(figure, figure.backdrop)
    shading.marks[:] = 0
    frames = []
    for batch in _batches(events):
        shading.replay(batch)
        frame = _composed(figure, painter.paint(shading), backdrop)
        frames.append(frame.quantize(palette=colours, dither=Image.Dither.NONE))
    frames.append(last.quantize(palette=colours, dither=Image.Dither.NONE))
    durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    return encoded(
        frames[0], "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def _batches(events: NDArray[Any]) -> list[NDArray[Any]]:
    """The events of each frame: whole expansions, each with the cells that it opens."""
    expansions = np.flatnonzero(events["kind"] == list(EventKind).index(EventKind.EXPANDED))
    per_frame = max(1, -(-len(expansions) // MOST_FRAMES))
    return np.split(events, expansions[::per_frame])


def _shared_colours(last: Image.Image, shading: Shading) -> Image.Image:
    """One palette for all frames, so that nothing flickers."""
    marks = [palette.PAPER, palette.INK, palette.PATH, palette.START, palette.GOAL]
    exact = np.vstack([shading.colours, marks]).ravel().tolist()
    blended = last.quantize(255 - len(exact) // 3, Image.Quantize.MAXCOVERAGE).getpalette() or []
    holder = Image.new("P", (1, 1))
    holder.putpalette((exact + blended)[: 3 * 255])
    return holder


def _composed(figure: Figure, cells: Image.Image, overlay: Image.Image) -> Image.Image:
    page = Image.new("RGB", overlay.size, palette.PAPER)
    page.paste(cells, figure.corner)
    page.paste(overlay, mask=overlay)
    return page


def _overlay(figure: Figure, shapes: Sequence[Shape]) -> Image.Image:
    scale = _OVERSAMPLING
    layer = Image.new("RGBA", (figure.width * scale, figure.height * scale))
    pen = ImageDraw.Draw(layer)
    for shape in shapes:
        if isinstance(shape, Stroke):
            points = (shape.points * scale).ravel().tolist()
            pen.line(points, shape.colour, round(shape.width * scale), joint="curve")
        elif isinstance(shape, Polygon):
            pen.polygon((shape.points * scale).ravel().tolist(), shape.colour)
        else:
            place = shape.x * scale, shape.y * scale
            pen.text(place, shape.text, palette.INK, font(shape.size * scale), anchor="lm")
    return layer.reduce(scale)
