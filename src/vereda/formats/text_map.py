"""Maps drawn as text: `#` is a wall, `.` or a digit a cost, `S` and `G` the ends."""

import re

from vereda.formats.source import Line, Source
from vereda.grid.grid import Grid

_STRAY = re.compile(r"[^#.1-9SG]")
_CELL = re.compile(r"[#.0-9SGsg]")


def is_text_map(source: Source) -> bool:
    """Whether the cells are single letters with nothing between them."""
    rows = _rows(source)
    if not rows:
        return False
    is_separated = all(re.search(r"[^,;|\s][,;|\s]+[^,;|\s]", row.text) for row in rows[:2])
    has_zeros = any("0" in row.text for row in rows)
    return not is_separated and (not has_zeros or any("#" in row.text for row in rows))


def read_text_map(source: Source) -> Grid:
    rows = _rows(source) or source.lines
    width = len(rows[0].text)
    source.check_size(len(rows), width)
    unseen_ends = {"S": 1, "G": 1}
    for number, text in rows:
        if stray := _STRAY.search(text):
            raise source.error(
                f"{stray[0]!r} in column {stray.start() + 1} is no cell. Use # for a wall, "
                ". for open ground, 1 to 9 for a cost, and S and G for the ends.",
                number,
            )
        if len(text) != width:
            raise source.error(
                f"{len(text)} cells, but line {rows[0].number} has {width}. "
                "Give every row the same number.",
                number,
            )
        for end in unseen_ends:
            unseen_ends[end] -= text.count(end)
            if unseen_ends[end] < 0:
                raise source.error(f"a second {end}. Mark each end once.", number)
    return Grid.from_text("\n".join(row.text for row in rows), **source.rules)


def _rows(source: Source) -> list[Line]:
    lines = source.lines
    width = len(lines[-1].text)
    first = next((i for i, line in enumerate(lines) if not _is_title(line, width)), len(lines))
    return [
        Line(number, text.strip('\t ,;"').replace("s", "S").replace("g", "G"))
        for number, text in lines[first:]
    ]


def _is_title(line: Line, width: int) -> bool:
    """A row with a slip of the hand in it must be refused, not dropped as a title."""
    if not line.has_words:
        return False
    is_like_a_row = len(line.text) == width or " " not in line.text
    return not (is_like_a_row and 2 * len(_CELL.findall(line.text)) >= len(line.text))
