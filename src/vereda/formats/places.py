"""Places as people type them, or list them in a spreadsheet."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.formats.reading.numerals import readings
from vereda.formats.reading.table import Dialect, Table, plain_title, read_table
from vereda.storage.atomic import FilePath

_NAME = {"name": ["name", "label", "place", "id", "nome", "nombre", "nom"]}
_DEGREES = {
    "latitude": ["latitude", "lat", "y", "latitud"],
    "longitude": ["longitude", "lon", "lng", "long", "x", "longitud"],
}
_CELL = {"row": ["row", "y"], "column": ["column", "col", "x"]}
_NODE = {"node": ["node", "id", "osmid", "name"]}

# The comma comes last, because it may also be the decimal mark.
_SEPARATORS = (r"\s*;\s*", r"\s*,\s+", r"\s+,\s*", r"\s+", ",")


class Places(NamedTuple):
    """The rows of a file of places: each one's label, and where it is."""

    names: list[str]
    places: list[Any]
    dialect: Dialect


def parse_lat_lon(text: str, option: str) -> LatLon:
    for separator in _SEPARATORS:
        parts = re.split(separator, " ".join(text.strip(" ()[]").split()))
        values = [
            list(readings(part.removesuffix("°"), thousands=False).values()) for part in parts
        ]
        if len(values) == 2 and all(values):
            return LatLon(values[0][0], values[1][0])
    raise InputError(f"{option} {text!r} must be LAT,LON in degrees, such as -30.03,-51.22.")


def read_points(file: FilePath, check: Callable[[LatLon], object] = lambda point: None) -> Places:
    """The `names` and `places` in a CSV file with columns of latitude and longitude.

    Args:
        check: called with each point, such as `roads.snap`. What it raises is blamed on the row.
    """
    table = read_table(file, _DEGREES, _NAME)
    columns = (table.numbers(column, thousands=False) for column in _DEGREES)
    return _places(table, list(map(LatLon, *columns)), check)


def read_cells(file: FilePath, check: Callable[[Any], object], has_frame: bool) -> Places:
    """Rows and columns. On a map with a world frame, columns titled `x` and `y` are metres."""
    table = read_table(file, _CELL, _NAME)
    in_metres = has_frame and plain_title(table.header[table.columns["row"]]) == "y"
    pairs = zip(*(table.numbers(column, thousands=not in_metres) for column in _CELL), strict=True)
    cells = [XY(x, y) if in_metres else (_whole(y), _whole(x)) for y, x in pairs]
    return _places(table, cells, check)


def read_nodes(file: FilePath, find: Callable[[str], Any]) -> Places:
    """Nodes by name. `find` turns the text into the graph's own name."""
    table = read_table(file, _NODE, {"name": ["name", "label", "node", "id", "osmid"]})
    return Places(_names(table), _each_row(table, table.texts("node"), find), table.dialect)


def _whole(value: float) -> float:
    return int(value) if value.is_integer() else value


def _places(table: Table, places: list[Any], check: Callable[[Any], object]) -> Places:
    _each_row(table, places, check)
    return Places(_names(table), places, table.dialect)


def _names(table: Table) -> list[str]:
    """From the name column, or else the first one that is not a coordinate, or else by number."""
    spare = [place for place in range(len(table.header)) if place not in table.columns.values()]
    if "name" not in table and spare:
        table.columns["name"] = spare[0]
    names = table.texts("name") if "name" in table else [""] * len(table)
    return [name or str(row) for row, name in enumerate(names, 1)]


def _each_row(table: Table, values: Sequence[Any], work: Callable[[Any], Any]) -> list[Any]:
    if not values:
        raise InputError(f"{table.file} has no rows below its header.")
    answers = []
    for row, value in enumerate(values):
        try:
            answers.append(work(value))
        except InputError as error:
            raise InputError(f"{table.where(row)}: {error}") from None
    return answers
