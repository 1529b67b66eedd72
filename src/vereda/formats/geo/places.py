"""Places as people list them in a spreadsheet."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.formats.csv_writer import Dialect
from vereda.formats.reading.numerals import readings
from vereda.formats.reading.sheet import Hints
from vereda.formats.reading.table import Table, plain_title, read_table
from vereda.storage.atomic import FilePath

_NAME = {"name": ["name", "label", "place", "id", "nome", "nombre", "nom"]}
_DEGREES = {
    "latitude": ["latitude", "lat", "y", "latitud"],
    "longitude": ["longitude", "lon", "lng", "long", "x", "longitud"],
}
_CELL = {"row": ["row", "y"], "column": ["column", "col", "x"]}
_NODE = {"node": ["node", "id", "osmid", "name"]}


class Places(NamedTuple):
    """The rows of a file of places: each one's label, and where it is."""

    names: list[str]
    places: list[Any]
    dialect: Dialect


def read_points(
    file: FilePath,
    check: Callable[[LatLon], object] = lambda point: None,
    *,
    sheet: str | None = None,
    header: str | None = None,
) -> Places:
    """The `names` and `places` in a CSV file or workbook with columns of latitude and longitude.

    Args:
        check: called with each point, such as `roads.snap`. What it raises is blamed on the row.
        sheet: which sheet of a workbook, if several have such columns.
        header: `"row"` skips rows above the header that look like points.
    """
    table = read_table(file, Hints(sheet, header), _DEGREES, _NAME)
    return _places(table, lat_lons(table), check)


def read_cells(
    file: FilePath, check: Callable[[Any], object], has_frame: bool, hints: Hints
) -> Places:
    """Rows and columns. On a map with a world frame, columns titled `x` and `y` are metres."""
    table = read_table(file, hints, _CELL, _NAME)
    in_metres = has_frame and plain_title(table.header.cells[table.columns["row"]]) == "y"
    pairs = zip(*(table.numbers(column, thousands=not in_metres) for column in _CELL), strict=True)
    cells = [XY(x, y) if in_metres else (_whole(y), _whole(x)) for y, x in pairs]
    return _places(table, cells, check)


def read_nodes(file: FilePath, find: Callable[[str], Any], hints: Hints) -> Places:
    """Nodes by name. `find` turns the text into the graph's own name."""
    table = read_table(file, hints, _NODE, {"name": ["name", "label", "node", "id", "osmid"]})
    return Places(_names(table), _each_row(table, table.texts("node"), find), _dialect(table))


def lat_lons(table: Table) -> list[LatLon]:
    points = list(map(LatLon, *(table.numbers(column, thousands=False) for column in _DEGREES)))
    for row, (lat, lon) in enumerate(points):
        if abs(lat) > 90 or abs(lon) > 360:
            raise InputError(
                f"{table.where(row)}: ({lat:g}, {lon:g}) is no latitude and longitude in degrees. "
                "Are the columns swapped, or in metres?"
            )
    return points


def _whole(value: float) -> float:
    return int(value) if value.is_integer() else value


def _places(table: Table, places: list[Any], check: Callable[[Any], object]) -> Places:
    _each_row(table, places, check)
    return Places(_names(table), places, _dialect(table))


def _names(table: Table) -> list[str]:
    """From the name column, or else the first one that is not a coordinate, or else by number."""
    spare = [at for at in range(len(table.header.cells)) if at not in table.columns.values()]
    if "name" not in table and spare:
        table.columns["name"] = spare[0]
    names = table.texts("name") if "name" in table else [""] * len(table.rows)
    return [str(name or row) for row, name in enumerate(names, 1)]


def _dialect(table: Table) -> Dialect:
    """How to write a table for the spreadsheet that saved this one."""
    if table.sheet.separator != ";":
        return Dialect()
    meanings = (readings(text) for column in table.columns for text in table.texts(column))
    return Dialect(";", "." if any(list(marks) == ["."] for marks in meanings) else ",")


def _each_row(table: Table, values: Sequence[Any], work: Callable[[Any], Any]) -> list[Any]:
    if not values:
        raise InputError(f"{table.sheet.name} has no rows below its header.")
    answers = []
    for row, value in enumerate(values):
        try:
            answers.append(work(value))
        except InputError as error:
            raise error.at(table.where(row)) from None
    return answers
