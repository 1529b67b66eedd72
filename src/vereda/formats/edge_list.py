"""CSV edge lists, and CSV lists of where their nodes lie."""

import re
from typing import Any

import numpy as np

from vereda.core.errors import InputError
from vereda.core.points import XY, LatLon
from vereda.formats.edge_fields import direction, tidy_name, typed_names
from vereda.formats.reading.table import Table, plain_title, read_table
from vereda.graph.coordinates import place
from vereda.graph.edges import Edges, named_edges
from vereda.storage.atomic import FilePath

_SOURCE = "source from u src origin start tail node1 from_node from_id source_id origem origen de"
_TARGET = "target to v dst destination end head node2 to_node to_id target_id dest destino para"
_COST = "cost weight custo peso"
_MEASURES = (
    "length distance dist km miles metres meters time travel_time duration seconds minutes "
    "distancia metros tempo minutos"
)
_NOT_COSTS = "id key index name label type oneway"
_NODE = "id node node_id osmid name"
# As a node, a failed look-up would join up rows that have nothing to do with each other.
_MISSING = re.compile(r"|#[A-Z/0]+[!?]|#N/[AD]|[nN]/[aA]|NaN|NULL")
# Looser than a number, so that a column of `5 km` is refused rather than ignored.
_AMOUNT = re.compile(r"(\w{0,2}[$€£]\s?)?[-+]?[.,]?\d[\d.,:'\s]*+([eE][-+]?\d+|[^\d\s]{0,7})")


def read_edges(
    file: FilePath,
    coordinates: FilePath | None,
    weight: str | None,
    source: str | None,
    target: str | None,
    letter_case: str | None,
) -> Edges:
    required = {
        "source": [source] if source else _SOURCE.split(),
        "target": [target] if target else _TARGET.split(),
    }
    optional = {"cost": _COST.split(), "oneway": ["oneway"], "type": ["type"]}
    if weight not in ("auto", None):
        del optional["cost"]
        required["cost"] = [str(weight)]
    table = read_table(
        file, required, optional, by_place=not (source or target or required.get("cost"))
    )
    if not table.header and "oneway" in table:
        raise InputError(
            f"{file} has over three columns, so it needs a header: source, target, cost."
        )
    if not len(table):
        raise InputError(f"{file} has a header but no edges.")

    spellings = _Spellings(letter_case)
    starts, ends = spellings.names(table, "source"), spellings.names(table, "target")
    directions = _directions(table)
    for row in np.flatnonzero(directions < 0):
        starts[row], ends[row] = ends[row], starts[row]
    points = {} if coordinates is None else _read_points(coordinates, spellings)
    name = typed_names([*starts, *ends, *points])
    edges = named_edges(
        [name[text] for text in starts],
        [name[text] for text in ends],
        _costs(table, weight),
        table.where,
        [name[text] for text in points],
    )._replace(two_way=directions == 0)
    if coordinates is None:
        return edges
    return edges._replace(placement=place(edges.names, {name[key]: points[key] for key in points}))


class _Spellings:
    """Gives each node one name, in whichever column or file it appears."""

    def __init__(self, letter_case: str | None) -> None:
        self._letter_case = letter_case
        self._first_seen: dict[str, str] = {}

    def names(self, table: Table, column: str) -> list[str]:
        texts, names = table.texts(column), {}
        for text in dict.fromkeys(texts):
            try:
                names[text] = self._name(text, column)
            except InputError as error:
                raise InputError(f"{table.where(texts.index(text))}: {error}") from None
        return [names[text] for text in texts]

    def _name(self, text: str, column: str) -> str:
        if _MISSING.fullmatch(text):
            fault = repr(text) if text else "empty"
            raise InputError(f"the {column} is {fault}. Name a node, or delete the row.")
        name = tidy_name(text)
        if self._letter_case == "keep":
            return name
        first = self._first_seen.setdefault(name.casefold(), name)
        if first != name and self._letter_case is None:
            raise InputError(
                f"{name!r} and {first!r} differ only in letter case. If they are one node, spell "
                'them alike or give letter_case="ignore" (--letter-case ignore). '
                'If they are two, give "keep".'
            )
        return first


def _directions(table: Table) -> Any:
    if "oneway" in table:
        marks = enumerate(table.texts("oneway"))
        return np.array([direction(mark, table.where(row)) for row, mark in marks])
    if "type" in table:  # as Gephi writes it
        return np.array([int(kind.lower() != "undirected") for kind in table.texts("type")])
    return np.ones(len(table))


def _costs(table: Table, weight: str | None) -> list[float]:
    if weight == "auto" and "cost" not in table:
        _find_cost_column(table)
    if weight is None or "cost" not in table:
        return [1.0] * len(table)
    return table.numbers("cost")


def _find_cost_column(table: Table) -> None:
    """With no column called cost, take the one distance or time, or else the only other column."""
    ignored = ["", *_NOT_COSTS.split()]
    others = {
        column: plain_title(title)
        for column, title in enumerate(table.header)
        if column not in table.columns.values() and plain_title(title) not in ignored
    }
    numeric = [
        column
        for column in others
        if any(_AMOUNT.fullmatch(row[column]) for row in table.rows if column < len(row))
    ]
    measures = [
        column for column in others if others[column] in map(plain_title, _MEASURES.split())
    ]
    if len(measures) == 1 or len(others) == len(numeric) == 1:
        table.columns["cost"] = (measures or numeric)[0]
    elif measures or numeric:
        titles = ", ".join(repr(table.header[column]) for column in measures or numeric)
        raise InputError(
            f"{table.file} has no column called 'cost'. These could be the cost: {titles}. "
            "Rename one, or choose it with weight=. With weight=None every edge costs 1."
        )


def _read_points(file: FilePath, spellings: _Spellings) -> dict[str, LatLon | XY]:
    axes = {
        "latitude": ["lat", "latitude"],
        "longitude": ["lon", "longitude", "lng", "long"],
        "x": ["x"],
        "y": ["y"],
    }
    table = read_table(file, {"node": _NODE.split()}, axes)
    points: list[LatLon | XY]
    if "latitude" in table and "longitude" in table:
        degrees = (table.numbers(axis, thousands=False) for axis in ("latitude", "longitude"))
        points = list(map(LatLon, *degrees))
    elif "x" in table and "y" in table:
        points = list(map(XY, table.numbers("x"), table.numbers("y")))
    else:
        raise InputError(f"{file} needs the columns lat and lon, or x and y.")
    placed: dict[str, LatLon | XY] = {}
    for row, (name, point) in enumerate(zip(spellings.names(table, "node"), points, strict=True)):
        if placed.setdefault(name, point) != point:
            raise InputError(f"{table.where(row)}: node {name!r} already has another place.")
    return placed
