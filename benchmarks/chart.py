"""A bar chart of query times, as SVG."""

import math
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

LEFT, WIDTH, ROW, TOP = 230, 480, 26, 44
OURS, THEIRS, INK = "#0b6e62", "#9aa5b1", "#1f2933"


def write_chart(file: Path, title: str, microseconds: Mapping[str, float]) -> None:
    """The scale is logarithmic, from 10 microseconds. Names that begin with Vereda stand out."""
    decades = math.ceil(math.log10(max(microseconds.values()))) - 1
    bottom = TOP + ROW * len(microseconds)

    def x_of(time: float) -> float:
        return LEFT + WIDTH * max(math.log10(time) - 1, 0) / decades

    def text(x: float, y: float, words: str, anchor: str = "start") -> str:
        return f'<text x="{x:.0f}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', text(12, 24, title)]
    for time in (10**power for power in range(1, decades + 2)):
        parts.append(f'<path d="M{x_of(time):.0f} {TOP - 4}V{bottom}" stroke="#e4e7eb"/>')
        parts.append(text(x_of(time), bottom + 16, f"{time:,}", "middle"))
    for index, (name, time) in enumerate(sorted(microseconds.items(), key=lambda pair: pair[1])):
        y, colour = TOP + ROW * index, OURS if name.startswith("Vereda") else THEIRS
        size = f'width="{x_of(time) - LEFT:.0f}" height="{ROW - 8}"'
        parts.append(f'<rect x="{LEFT}" y="{y}" {size} fill="{colour}"/>')
        parts.append(text(LEFT - 8, y + 14, name, "end"))
        parts.append(text(x_of(time) + 6, y + 14, f"{time:,.0f}"))
    size = f'width="{LEFT + WIDTH + 50}" height="{bottom + 30}"'
    font = f'font-family="sans-serif" font-size="13" fill="{INK}"'
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>', *parts, "</svg>", ""]
    file.write_text("\n".join(lines))
