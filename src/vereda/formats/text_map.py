"""Maps drawn as text: `#` is a wall, `.` or a digit a cost, `S` and `G` the ends."""

import re

from vereda.core.errors import InputError
from vereda.formats.reading.numerals import readings
from vereda.formats.source import Line, Source
from vereda.grid.grid import Grid

_CELL = re.compile(r"[#.0-9SGsg]")


def is_text_map(source: Source) -> bool:
    """Whether the cells are single letters with nothing between them."""
    rows = _rows(source)
    if not rows or (source.is_spreadsheet and readings(rows[-1].text)):
        return False
    is_separated = all(re.search(r"[^,;|\s][,;|\s]+[^,;|\s]", row.text) for row in rows[:2])
    has_zeros = any("0" in row.text for row in rows)
    return not is_separated and (not has_zeros or any("#" in row.text for row in rows))


def read_text_map(source: Source) -> Grid:
    rows = _rows(source) or source.lines
    source.check_size(len(rows), len(rows[0].text))
    # Each row stays on its own line of the file, so that a fault is reported there.
    lines = [""] * rows[-1].number
    for number, text in rows:
        lines[number - 1] = text
    try:
        return Grid.from_text("\n".join(lines), **source.rules)
    except InputError as error:
        joint = "," if str(error).startswith("line ") else ":"
        raise InputError(f"{source.path}{joint} {error}") from None


def _rows(source: Source) -> list[Line]:
    lines = source.lines
    width = len(lines[-1].text)
    first = next((i for i, line in enumerate(lines) if not _is_title(line, width)), len(lines))
    return [Line(number, text.strip('\t ,;"')) for number, text in lines[first:]]


def _is_title(line: Line, width: int) -> bool:
    """A row with a slip of the hand in it must be refused, not dropped as a title."""
    if not line.has_words or (len(line.text) == width and len(set(line.text)) == 1):
        return False
    is_like_a_row = len(line.text) == width or " " not in line.text
    return not (is_like_a_row and 2 * len(_CELL.findall(line.text)) >= len(line.text))
