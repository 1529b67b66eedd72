"""CSV that opens in the user's spreadsheet, and in which names stay text."""

import csv
import io
from collections.abc import Iterable
from typing import NamedTuple

_FORMULA_STARTS = ("=", "+", "-", "@")


class Dialect(NamedTuple):
    separator: str = ","
    decimal_mark: str = "."


def table_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator)
    writer.writerows([_defused(cell) for cell in row] for row in rows)
    return stream.getvalue()


def _defused(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
