"""Matrices of numbers, as spreadsheets and `numpy.savetxt` write them."""

import csv
import math
import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from vereda.core.progress import report
from vereda.formats.reading.numerals import readings
from vereda.formats.source import Line, Source, excerpt
from vereda.formats.values import grid_from_numbers
from vereda.grid.grid import Grid

# S and G are open cells, whatever number stands for that, so they are NaN until that is known.
_SYMBOLS = {"#": math.inf, ".": 1.0, "s": math.nan, "g": math.nan, "true": 1.0, "false": 0.0}
_PACKED_DIGITS = ""
_WHITESPACE = " "
_LONG_READ = 2_000_000  # cells


def read_matrix(source: Source, values: str | None = None, wall: float | None = None) -> Grid:
    table = _Table(source)
    cells = table.numbers()
    if table.ends:
        cells[tuple(np.transpose(list(table.ends.values())))] = _open_value(cells, values, wall)
    grid = grid_from_numbers(source, cells, values, wall, [line.number for line in table.body])
    grid.start, grid.goal = table.ends.get("s"), table.ends.get("g")
    return grid


def _open_value(cells: NDArray[np.float64], values: str | None, wall: float | None) -> float:
    zero_is_open = values == "walls" or wall == 1 or (wall not in (None, 0) and (cells == 0).any())
    return 0.0 if zero_is_open else 1.0


class _Table:
    """The rows of a matrix, without the titles above them and the labels to their left."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.ends: dict[str, tuple[int, int]] = {}
        self._separator = _separator(source)
        self._margin = 0
        self.body = self._without_headings(source.lines)
        self._mark = self._decimal_mark()

    def numbers(self) -> NDArray[np.float64]:
        width = len(self._fields(self.body[0]))
        self._source.check_size(len(self.body), width)
        cells = np.empty((len(self.body), width))
        for row, line in enumerate(self.body):
            fields = self._fields(line)
            if len(fields) != width:
                raise self._source.error(
                    f"{len(fields)} cells, but line {self.body[0].number} has {width}. "
                    "Give every row the same number.",
                    line.number,
                )
            try:
                cells[row] = [self._plain(field) for field in fields]
            except ValueError:
                cells[row] = [self._spelled(field, row, col) for col, field in enumerate(fields)]
            if cells.size > _LONG_READ:
                report("Reading the matrix", row + 1, len(cells))
        return cells

    def _plain(self, field: str) -> float:
        return float(field if self._mark == "." else field.replace(".", "?").replace(",", "."))

    def _spelled(self, field: str, row: int, col: int) -> float:
        symbol, line = field.lower(), self.body[row].number
        if symbol in ("s", "g") and self.ends.setdefault(symbol, (row, col)) != (row, col):
            raise self._source.error(f"a second {symbol.upper()}. Mark each end once.", line)
        if symbol in _SYMBOLS:
            return _SYMBOLS[symbol]
        if (value := readings(field).get(self._mark)) is not None:
            return value
        try:
            return self._plain(field)
        except ValueError:
            found = excerpt(field) if field else "empty"
            cause = f"cell ({row}, {col}) is {found}. Write a number, or # for a wall."
            raise self._source.error(cause, line) from None

    def _fields(self, line: Line) -> list[str]:
        if self._separator == _PACKED_DIGITS:
            return list(line.text.strip())
        if self._separator == _WHITESPACE:
            return line.text.split()[self._margin :]
        try:
            fields = next(csv.reader([line.text], delimiter=self._separator, skipinitialspace=True))
        except csv.Error as error:
            raise self._source.error(f"{error}.", line.number) from error
        fields = [field.strip() for field in fields[self._margin :]]
        while fields and not fields[-1]:
            fields.pop()
        return fields

    def _without_headings(self, lines: list[Line]) -> list[Line]:
        last = self._fields(lines[-1])
        first = next(
            (index for index, line in enumerate(lines) if not self._is_heading(line, last)), None
        )
        if first is None:
            raise self._source.error("it has no row of numbers, and is no other kind of map.")
        top = self._fields(lines[first])
        if last[0] and top[:1] == [""] and _is_numbering(top[1:]):
            # An empty corner above a column of labels, as pandas writes it.
            first += 1
            self._margin = 1
        elif first > 0 and not self._fields(lines[first - 1])[0] and all(top):
            self._margin = int(len(self._fields(lines[first - 1])) == len(top))
        else:
            self._margin = next((col for col, field in enumerate(last) if _is_cell(field)), 0)
            if any(map(_is_cell, top[: self._margin])):
                self._margin = 0
        return lines[first:]

    def _is_heading(self, line: Line, last_row: list[str]) -> bool:
        """A row with a slip of the hand in it must be refused, not dropped as a title."""
        if self._separator == _PACKED_DIGITS:
            return line.has_words and 2 * sum(map(str.isdigit, line.text)) < len(line.text)
        fields = self._fields(line)
        cell_count = sum(map(_is_cell, fields))
        if len(fields) != len(last_row):
            return cell_count == 0 or line.has_words
        return 2 * cell_count < sum(map(bool, fields))

    def _decimal_mark(self) -> str:
        undecided: tuple[int, str] | None = None
        for line, field in self._fields_with_commas():
            marks = readings(field)
            if len(marks) == 1:
                return next(iter(marks))
            if marks and undecided is None:
                undecided = (line, field)
        if undecided is not None:
            line, field = undecided
            raise self._source.error(
                f"the comma in {excerpt(field)} could mark decimals or thousands. "
                "Save the numbers with a decimal point and no thousands separator.",
                line,
            )
        return "."

    def _fields_with_commas(self) -> Iterator[tuple[int, str]]:
        for line in self.body:
            if ('"' if self._separator == "," else ",") in line.text:
                yield from ((line.number, field) for field in self._fields(line) if "," in field)


def _separator(source: Source) -> str:
    row = source.lines[-1].text
    for separator in ";|":
        if separator in row:
            return separator
    if "\t" in row.strip() and not re.search(r",\s|[\d.] +[\d.]", row):
        return "\t"
    if re.search(r'[^,\s"]\s+[^,\s"]', row) and not re.search(r",\s|[^\d\s],|,\d+,", row):
        return _WHITESPACE
    return _PACKED_DIGITS if row.strip().isdigit() and not source.is_spreadsheet else ","


def _is_numbering(fields: list[str]) -> bool:
    counts = ([str(first + step) for step in range(len(fields))] for first in (0, 1))
    return len(fields) > 1 and fields in counts


def _is_cell(field: str) -> bool:
    is_word = field.lower().lstrip("+-") in ("inf", "infinity", "nan")
    return is_word or field.lower() in _SYMBOLS or bool(readings(field))
