"""What a picture holds besides its cells, as shapes that any format can paint."""

import functools
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFont

from vereda.grid.map.rules import Cell
from vereda.render import palette
from vereda.render.layout import Layout
from vereda.render.palette import Colour

MARGIN = 14
_LEAST_WIDTH = 440
_TITLE_SIZE, _KEY_SIZE = 16, 13
_LINE_HEIGHT = 22
_SWATCH = 6  # half its side
_MOST_TITLE_LINES, _LONGEST_TITLE = 3, 1000

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
_DIAMOND = 1.3 * np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
_CIRCLE = np.array([(np.cos(a), np.sin(a)) for a in np.linspace(0, 2 * np.pi, 32, endpoint=False)])
_KEY_RIM = (170, 175, 185)


class Stroke(NamedTuple):
    points: NDArray[np.float64]
    colour: Colour
    width: float


class Polygon(NamedTuple):
    points: NDArray[np.float64]
    colour: Colour


class Label(NamedTuple):
    """Text from `x` on, centred on the height `y`."""

    x: float
    y: float
    text: str
    size: int


Shape = Stroke | Polygon | Label
Ends = tuple[Sequence[Cell], Sequence[Cell]]
Step = tuple[Cell, Cell]


class Figure:
    """A title, the map with its path and ends, and a legend.

    Attributes:
        corner: where the map's top left corner lies.
        backdrop: the shapes that an animation shows from the outset.
        shapes: all of them, in the order to paint.
    """

    def __init__(
        self,
        layout: Layout,
        title: str,
        keys: Sequence[tuple[str, Colour]],
        path: NDArray[Any],
        ends: Ends,
        barred: Sequence[Step] = (),
        portals: Sequence[Step] = (),
    ) -> None:
        self.layout = layout
        self.title = "".join(c if c.isprintable() else " " for c in title[:_LONGEST_TITLE])
        self.width = max(layout.width, _LEAST_WIDTH) + 2 * MARGIN
        heading = self._heading()
        top = MARGIN + len(heading) * _LINE_HEIGHT + (6 if heading else 0)
        self.corner = ((self.width - layout.width) // 2, top)
        self.height = top + layout.height + MARGIN
        keys = [*keys, *([("portal", palette.PORTAL)] if portals else [])]
        legend = self._legend(keys, ends, has_path=len(path) > 1)
        links = [*self._bars(barred), *self._portals(portals)]
        self.backdrop: list[Shape] = [*heading, *legend, *links, *self._ends(ends)]
        self.shapes: list[Shape] = [*self._path(path), *self.backdrop]

    def _heading(self) -> list[Label]:
        letter_width = font(_TITLE_SIZE).getlength(self.title) / max(len(self.title), 1)
        letters_a_line = int(0.95 * (self.width - 2 * MARGIN) / max(letter_width, 1))
        lines = textwrap.wrap(self.title, letters_a_line, max_lines=_MOST_TITLE_LINES)
        return [
            Label(MARGIN, MARGIN + (index + 0.4) * _LINE_HEIGHT, line, _TITLE_SIZE)
            for index, line in enumerate(lines)
        ]

    def _place(self, cells: Any) -> NDArray[np.float64]:
        return np.asarray(self.layout.centres(*np.transpose(cells)) + self.corner)

    def _path(self, path: NDArray[Any]) -> list[Shape]:
        if len(path) < 2:
            return []
        # Thin enough on a fine map not to hide the corridors that it winds through.
        width = max(0.2 * self.layout.cell, 2.5 if len(path) < 2000 else 1.5, self.width / 600)
        points = self._place(path)
        return [Stroke(points, palette.PAPER, width * 1.6), Stroke(points, palette.PATH, width)]

    def _bars(self, barred: Sequence[Step]) -> Iterator[Shape]:
        """A line between two cells for a thin wall, and an arrowhead for a one-way step."""
        forbidden = set(barred)
        for here, there in barred:
            points = self._place([here, there])
            middle, ahead = points.mean(axis=0), points[1] - points[0]
            ahead *= self.layout.cell / np.hypot(*ahead)
            across = ahead[::-1] * (1, -1)
            if (there, here) in forbidden:
                half = across * (0.29 if self.layout.is_hex else 0.5)
                width = max(0.14 * self.layout.cell, 1)
                yield Stroke(np.array([middle - half, middle + half]), palette.WALL, width)
            else:
                corners = np.array([-ahead, ahead + across, ahead - across])
                yield Polygon(middle + 0.17 * corners, palette.WALL)

    def _portals(self, portals: Sequence[Step]) -> Iterator[Shape]:
        radius = max(0.36 * self.layout.cell, 4)
        for portal in portals:
            points = self._place(portal)
            yield Stroke(points, palette.PORTAL, 1.5)
            for centre in points:
                yield Stroke(centre + radius * np.vstack([_CIRCLE, _CIRCLE[:1]]), palette.PORTAL, 2)

    def _ends(self, ends: Ends) -> list[Shape]:
        radius = max(0.27 * self.layout.cell, 6)
        shapes: list[Shape] = []
        for cells, outline, colour in zip(
            ends, (_CIRCLE, _DIAMOND), (palette.START, palette.GOAL), strict=True
        ):
            for cell in cells:
                shapes.append(Polygon(self._place(cell) + outline * (radius + 2), palette.PAPER))
                shapes.append(Polygon(self._place(cell) + outline * radius, colour))
        return shapes

    def _legend(
        self,
        keys: Sequence[tuple[str, Colour]],
        ends: Ends,
        has_path: bool,
    ) -> list[Shape]:
        """Lay the keys out below the map, and make room for them."""
        entries = [
            *([("start", palette.START, _CIRCLE)] if ends[0] else []),
            *([("goal", palette.GOAL, _DIAMOND * 0.9)] if ends[1] else []),
            *([("path", palette.PATH, _SQUARE * (1.2, 0.3))] if has_path else []),
            *((name, colour, _SQUARE) for name, colour in keys),
        ]
        shapes: list[Shape] = []
        x = float(self.width)
        for name, colour, outline in entries:
            width = 3 * _SWATCH + 1.1 * font(_KEY_SIZE).getlength(name)
            if x + width > self.width - MARGIN:
                x = MARGIN
                self.height += _LINE_HEIGHT
            y = self.height - _LINE_HEIGHT + 2
            centre = np.array([x + _SWATCH, y])
            if outline is _SQUARE:
                shapes.append(Polygon(centre + outline * (_SWATCH + 1), _KEY_RIM))
            shapes.append(Polygon(centre + outline * _SWATCH, colour))
            shapes.append(Label(x + 3 * _SWATCH, y, name, _KEY_SIZE))
            x += width + MARGIN
        return shapes


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
