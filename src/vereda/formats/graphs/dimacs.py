"""The 9th DIMACS Challenge's shortest-path files: arcs in `.gr`, coordinates in `.co`."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vereda.core.errors import InputError, Option
from vereda.core.progress import report
from vereda.formats.reading.files import MEGABYTE, read_text
from vereda.graph.coordinates import Placement, checked_placement
from vereda.graph.edges import Edges, checked_costs
from vereda.graph.names import Names, numbered
from vereda.storage.atomic import FilePath

_BLOCK_SIZE = 4 * MEGABYTE
_DEGREE = 1e6
# No map projection reaches these, in metres or feet, even with a zone's number before x.
_BEYOND_WEST, _BEYOND_EAST, _BEYOND_NORTH = -30e6, 61e6, 30e6

_GRAPH_PROBLEM = re.compile(r"\n[ \t]*p[ \t]+sp[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*\n", re.I)
_POINTS_PROBLEM = re.compile(r"\n[ \t]*p[ \t]+aux[ \t]+sp[ \t]+co[ \t]+(\d{1,18})[ \t]*\n", re.I)
_COMMENT = re.compile(r"\n[ \t]*[cC#%][^\n]*")
_NOT_A_RECORD = re.compile(r"\n(?![ \t]*[av][ \t]+[-+]?\d)[^\n]+", re.I)
_ARC = np.dtype([("kind", "U2"), ("tail", "i8"), ("head", "i8"), ("cost", "f8")])
_POINT = np.dtype([("kind", "U2"), ("node", "i8"), ("x", "f8"), ("y", "f8")])


def read_edges(
    file: FilePath, coordinates: FilePath | None, coordinate_system: str | None
) -> Edges:
    source = _File(file, _GRAPH_PROBLEM, "p sp NODES ARCS")
    node_count, arc_count = source.counts
    names = numbered(1, node_count)
    arcs = source.records(_ARC, "a FROM TO COST", arc_count)
    tails, heads = (source.ids(arcs[end], node_count) for end in ("tail", "head"))
    costs = checked_costs(arcs["cost"], source.where)
    if coordinates is None:
        return Edges(names, tails, heads, costs, False)
    placement = _read_placement(coordinates, names, coordinate_system)
    return Edges(names, tails, heads, costs, False, placement)


def _read_placement(file: FilePath, names: Names, coordinate_system: str | None) -> Placement:
    source = _File(file, _POINTS_PROBLEM, "p aux sp co NODES")
    (count,) = source.counts
    if count != len(names.array):
        raise InputError(
            f"{file} places {count:,} nodes, but the graph has {len(names.array):,}. "
            "Give the .co file that belongs to it."
        )
    records = source.records(_POINT, "v NODE X Y", count)
    nodes = source.ids(records["node"], count)
    for node in np.flatnonzero(np.bincount(nodes, minlength=count) == 0)[:1]:
        raise InputError(f"{file} does not place node {node + 1}, and places another twice.")
    points = np.empty((count, 2))
    points[nodes] = np.column_stack([records["x"], records["y"]])
    if (coordinate_system or _evident_system(file, points)) == "planar":
        return checked_placement(names, points, False)
    are_degrees = (np.abs(points) <= 360).all()
    return checked_placement(names, points[:, ::-1] / (1 if are_degrees else _DEGREE), True)


def _evident_system(file: FilePath, points: NDArray[np.float64]) -> str:
    """Road files hold longitude and latitude in millionths of a degree, and others a plane."""
    degrees = np.abs(points) / _DEGREE
    if (degrees > (180, 90)).any() or (degrees <= 1).all():  # off the Earth, or in the open sea
        return "planar"
    x, y = points.T
    if ((x < _BEYOND_WEST) | (x > _BEYOND_EAST) | (np.abs(y) > _BEYOND_NORTH)).all():
        return "geographic"
    raise InputError(
        "points such as ({x:.10g}, {y:.10g}) could be on a plane, or be longitude and latitude "
        "in millionths of a degree. Choose {planar} or {geographic}.",
        code="planar_or_geographic",
        x=x[0],
        y=y[0],
        planar=Option("coordinate_system", "planar"),
        geographic=Option("coordinate_system", "geographic"),
    ).at(file)


class _File:
    """A file's problem line and records. Other lines are emptied, so line numbers still hold."""

    def __init__(self, file: FilePath, problem: re.Pattern[str], problem_form: str) -> None:
        self._file = file
        text = read_text(file).replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
        text = _COMMENT.sub("\n", f"\n{text}\n")
        found = problem.search(text)
        if found is None:
            other = re.search(r"\n[ \t]*(p[ \t][^\n]*)", text, re.I)
            raise InputError(
                f"{file} lacks the line '{problem_form}' that DIMACS begins with."
                + (f" It has {other[1][:60]!r}." if other else "")
            )
        self.counts = [int(count) for count in found.groups()]
        untitled = _NOT_A_RECORD.sub("\n", text[: found.start()])
        self._text = f"{untitled}\n\n{text[found.end() :]}"

    def records(self, fields: np.dtype[Any], form: str, count: int) -> NDArray[Any]:
        parsed = [np.empty(0, fields)]
        for first_line, lines in self._blocks():
            if (block := _parse(lines, fields, form[0])) is None:
                offset = _first_bad_line(lines, fields, form[0])
                raise InputError(
                    f"{self._file}, line {first_line + offset}: {lines[offset][:60]!r} "
                    f"must be '{form}', or a comment that starts with 'c'."
                )
            parsed.append(block)
        records = np.concatenate(parsed)
        if len(records) != count:
            raise InputError(
                f"{self._file} has {len(records):,} '{form[0]}' lines, but its 'p' line promises "
                f"{count:,}. If the file is not cut short, correct that line."
            )
        return records

    def ids(self, nodes: NDArray[np.int64], node_count: int) -> NDArray[np.int32]:
        for index in np.flatnonzero((nodes < 1) | (nodes > node_count))[:1].tolist():
            raise InputError(
                f"{self.where(index)}: there is no node {nodes[index]}. "
                f"The 'p' line numbers them from 1 to {node_count}."
            )
        return (nodes - 1).astype(np.int32)

    def where(self, record: int) -> str:
        start = next(islice(re.finditer(r"\S[^\n]*", self._text), record, None)).start()
        line = self._text.count("\n", 0, start)
        return f"{self._file}, line {line}"

    def _blocks(self) -> Iterator[tuple[int, list[str]]]:
        text, start, first_line = self._text, 0, 0
        while start < len(text):
            end = text.find("\n", start + _BLOCK_SIZE) + 1 or len(text)
            lines = text[start : end - 1].split("\n")
            yield first_line, lines
            start, first_line = end, first_line + len(lines)
            if len(text) > 2 * _BLOCK_SIZE:
                report(f"Reading {Path(self._file).name}", end, len(text))


def _parse(lines: list[str], fields: np.dtype[Any], letter: str) -> NDArray[Any] | None:
    if not any(map(str.strip, lines)):
        return np.empty(0, fields)
    try:
        records = np.loadtxt(lines, fields, comments=None, ndmin=1)
    except ValueError:
        return None
    kinds = records["kind"]
    return records if ((kinds == letter) | (kinds == letter.upper())).all() else None


def _first_bad_line(lines: list[str], fields: np.dtype[Any], letter: str) -> int:
    low, high = 0, len(lines)
    while high - low > 1:
        middle = (low + high) // 2
        if _parse(lines[low:middle], fields, letter) is None:
            high = middle
        else:
            low = middle
    return low
