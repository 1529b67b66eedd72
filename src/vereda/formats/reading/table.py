"""CSV tables, read as spreadsheets save them and written so that names stay text."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from vereda.core.errors import InputError
from vereda.formats.files import MEGABYTE, read_text
from vereda.formats.reading.numerals import readings
from vereda.storage.atomic import FilePath

Titles = Mapping[str, Sequence[str]]
"""For each column that a reader wants, the titles it may have, the likeliest first."""

MAX_TABLE_BYTES = 128 * MEGABYTE

_SEPARATORS = (",", ";", "\t", "|", " ")
_HEADER_WITHIN_ROWS = 50
# A file with semicolons comes from a country with decimal commas, unless someone typed it.
_USUAL_DECIMAL_MARK = {";": ","}
_FORMULA_STARTS = ("=", "+", "-", "@")
_TOTAL = re.compile(r"(grand|sub)?tota(l|ls|is|les?)(geral|general)?|sum|soma|suma|summe|somme")
_ROUNDING_OF_A_TOTAL = 1e-3


class Dialect(NamedTuple):
    separator: str = ","
    decimal_mark: str = "."


@dataclass
class Table:
    """
    Attributes:
        header: the titles as written; empty if the file has none.
        columns: the place in a row of each wanted column that was found.
        rows: the cells, without the space around them. Empty rows are left out.
        lines: the line of the file that each row ends on.
    """

    file: FilePath
    separator: str
    header: list[str]
    columns: dict[str, int]
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    @property
    def dialect(self) -> Dialect:
        """How to write a table for the spreadsheet that saved this one."""
        if self.separator != ";":
            return Dialect()
        meanings = (readings(text) for column in self.columns for text in self.texts(column))
        return Dialect(";", "." if any(list(marks) == ["."] for marks in meanings) else ",")

    def where(self, row: int) -> str:
        """The start of a message about a row."""
        return f"{self.file}, line {self.lines[row]}"

    def texts(self, column: str) -> list[str]:
        place = self.columns[column]
        return [row[place] if place < len(row) else "" for row in self.rows]

    def numbers(self, column: str, *, thousands: bool = True) -> list[float]:
        """A column of numbers, with decimal points or commas.

        Args:
            thousands: False if no value can reach 1,000, as in degrees. Then `1,234` is clear.
        """
        texts = self.texts(column)
        meanings = {text: readings(text, thousands=thousands) for text in set(texts)}
        shown = {mark for values in meanings.values() if len(values) == 1 for mark in values}
        numbers = []
        for row, text in enumerate(texts):
            values = meanings[text]
            if not values:
                fault = f"{text!r} is not a number" if text else "is empty"
                raise InputError(f"{self.where(row)}: the {column} {fault}.")
            if len(set(values.values())) > 1:
                numbers.append(values[self._decimal_mark(row, text, shown)])
            else:
                numbers.append(next(iter(values.values())))
        return numbers

    def _decimal_mark(self, row: int, text: str, shown: set[str]) -> str:
        """Settles a number such as 1,234 by the marks that its column shows beyond doubt."""
        usual = _USUAL_DECIMAL_MARK.get(self.separator, ".")
        if len(shown) == 1:
            return next(iter(shown))
        if not shown and usual in text:
            return usual
        raise InputError(
            f"{self.where(row)}: the mark in {text!r} may be for decimals or for thousands. "
            "Write it without a thousands mark, or with a fourth decimal."
        )


def read_table(
    file: FilePath, required: Titles, optional: Titles | None = None, *, by_place: bool = False
) -> Table:
    """Read the rows below the first one that has a title for every `required` column.

    Titles match whatever their case, accents, punctuation and units in brackets. A last row of
    totals is left out.

    Args:
        by_place: if there is no header and the first row ends in a number, take the required
            and then the optional columns from left to right.
    """
    text = read_text(file, MAX_TABLE_BYTES)
    wanted = {**required, **(optional or {})}
    tops = {separator: _top_rows(text, separator) for separator in _SEPARATORS}
    for separator, top in tops.items():
        for line, cells in top:
            # `u,v,3` is an edge, and `# from a to b` a remark.
            is_data = by_place and len(cells) == len(required) + 1 and readings(cells[-1])
            if is_data or (separator == " " and _is_remark(cells)):
                continue
            if all(_place(titles, cells) is not None for titles in required.values()):
                columns = _columns(f"{file}, line {line}", wanted, cells)
                table = _filled(Table(file, separator, cells, columns), text, line + 1, len(cells))
                return _without_totals(table, required)
    # Semicolons first: with no header to go by, a comma may be a decimal mark.
    for separator in (";", "\t", "|", ",", " ") if by_place else ():
        line, cells = next((row for row in tops[separator] if not _is_remark(row[1])), (0, []))
        if len(required) <= len(cells) <= len(wanted) and readings(cells[-1]):
            columns = dict(zip(wanted, range(len(cells)), strict=False))
            table = _filled(Table(file, separator, [], columns), text, line, len(cells))
            return _without_totals(table, required)
    choices = "; ".join(" or ".join(titles[:3]) for titles in required.values())
    first_line = text.lstrip()[:80].splitlines()[:1]
    found = f"It begins {first_line[0]!r}" if first_line else "It is empty"
    raise InputError(f"{file} needs a header row with these columns: {choices}. {found}.")


def table_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    writer.writerows([_defused(cell) for cell in row] for row in rows)
    return stream.getvalue()


def plain_title(title: str) -> str:
    """`Distância (km)` as `distancia`."""
    without_unit = re.sub(r"(?<=.)[(\[].*", "", title)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", without_unit).casefold()))


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict)
    for row in reader:
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _top_rows(text: str, separator: str) -> list[tuple[int, list[str]]]:
    rows: list[tuple[int, list[str]]] = []
    with suppress(csv.Error):
        rows.extend(islice(_rows(text[: MEGABYTE // 4], separator), _HEADER_WITHIN_ROWS))
    return rows


def _place(titles: Sequence[str], header: list[str]) -> int | None:
    plain = [plain_title(cell) for cell in header]
    for title in titles:
        if title in header:
            return header.index(title)
        if plain_title(title) and plain_title(title) in plain:
            return plain.index(plain_title(title))
    return None


def _columns(where: str, wanted: Titles, header: list[str]) -> dict[str, int]:
    columns = {}
    for column, titles in wanted.items():
        if (place := _place(titles, header)) is not None:
            title = header[place]
            alike = sum(plain_title(cell) == plain_title(title) for cell in header)
            if header.count(title) > 1 or (alike > 1 and title not in titles):
                raise InputError(f"{where}: two columns are called {title!r}. Rename one.")
            columns[column] = place
    return columns


def _is_remark(cells: list[str]) -> bool:
    return re.match(r"[#%](\s|$)", cells[0]) is not None


def _without_totals(table: Table, required: Titles) -> Table:
    """Total is also a real place's name, so the row must lack a needed cell or else add up."""
    last = table.rows[-1] if len(table) > 1 else []
    label = next((cell for cell in last if _TOTAL.fullmatch(plain_title(cell))), None)
    if label is None:
        return table
    cells = {column: table.texts(column)[-1] for column in table.columns}
    others = [column for column, cell in cells.items() if cell not in ("", label)]
    adds_up = bool(others) and all(_ends_in_its_sum(table, column) for column in others)
    if adds_up or not all(cells[column] for column in required):
        del table.rows[-1], table.lines[-1]
    return table


def _ends_in_its_sum(table: Table, column: str) -> bool:
    for thousands in (False, True):
        with suppress(InputError):
            *parts, total = table.numbers(column, thousands=thousands)
            return math.isclose(sum(parts), total, rel_tol=_ROUNDING_OF_A_TOTAL)
    return False


def _filled(table: Table, text: str, first_line: int, width: int) -> Table:
    line = 0
    try:
        for line, cells in _rows(text, table.separator, strict=True):
            # Joined files repeat their header, but a row of just two names may be an edge.
            is_header = cells == table.header and width > 2
            if line < first_line or is_header or (not table.header and _is_remark(cells)):
                continue
            table.rows.append(cells)
            table.lines.append(line)
            if len(cells) > width:
                raise InputError(
                    f"{table.where(-1)}: {len(cells)} cells in a table of {width} columns. "
                    f"Put quotes around any cell that holds {table.separator!r}."
                )
    except csv.Error as error:
        raise InputError(
            f"{table.file}, after line {line}: {error}. Check that its quotation marks pair up."
        ) from error
    return table
