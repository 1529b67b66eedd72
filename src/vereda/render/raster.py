"""Figures as pixels: a PNG, or a GIF that replays the search."""

import io
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from vereda.core.trace import EventKind
from vereda.render import palette
from vereda.render.canvas import Polygon, Shape, Stroke
from vereda.render.figure import Figure, font
from vereda.render.shading import Marking

MOST_FRAMES = 60
_FRAME_MS, _LAST_FRAME_MS = 80, 2500

_OVERSAMPLING = 2  # Pillow draws shapes with jagged edges


def png(figure: Figure) -> bytes:
    return encoded(_composed(figure, overlay((figure.width, figure.height), figure.shapes)), "PNG")


def gif(figure: Figure) -> bytes:
    shading, size = figure.canvas.shading, (figure.width, figure.height)
    last, backdrop = _composed(figure, overlay(size, figure.shapes)), overlay(size, figure.backdrop)
    colours, frames = _shared_colours(last, shading), []
    shading.marks[:] = 0
    for batch in _batches(figure.canvas.events):
        shading.replay(batch)
        frame = _composed(figure, backdrop)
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


def _shared_colours(last: Image.Image, shading: Marking) -> Image.Image:
    """One palette for all frames, so that nothing flickers."""
    marks = [palette.PAPER, palette.INK, palette.PATH, palette.START, palette.GOAL]
    exact = np.vstack([shading.colours, marks]).ravel().tolist()
    blended = last.quantize(255 - len(exact) // 3, Image.Quantize.MAXCOVERAGE).getpalette() or []
    holder = Image.new("P", (1, 1))
    holder.putpalette((exact + blended)[: 3 * 255])
    return holder


def _composed(figure: Figure, layer: Image.Image) -> Image.Image:
    page = Image.new("RGB", layer.size, palette.PAPER)
    page.paste(figure.canvas.image(), figure.corner)
    page.paste(layer, mask=layer)
    return page


def overlay(size: tuple[int, int], shapes: Iterable[Shape]) -> Image.Image:
    scale = _OVERSAMPLING
    layer = Image.new("RGBA", (size[0] * scale, size[1] * scale))
    pen = ImageDraw.Draw(layer)
    for shape in shapes:
        points = (shape.points * scale).ravel().tolist()
        if isinstance(shape, Stroke):
            pen.line(points, shape.colour, round(shape.width * scale), joint="curve")
        elif isinstance(shape, Polygon):
            pen.polygon(points, shape.colour)
        else:
            x, y = points
            pen.text((x, y), shape.text, palette.INK, font(shape.size * scale), anchor="lm")
    return layer.reduce(scale)
