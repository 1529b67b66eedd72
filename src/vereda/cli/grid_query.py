"""A grid and its ends, from the arguments of a command."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from vereda.cli.summary import flag_for
from vereda.core.errors import InputError
from vereda.core.options import SearchKeywords, SearchOptions
from vereda.core.points import XY
from vereda.core.result import Result
from vereda.formats.grids import read_grid
from vereda.formats.source import Source
from vereda.formats.tiled import tiled_cells
from vereda.grid.grid import Grid
from vereda.grid.rules import Cell

_WORDS = ("format", "values", "unknown", "corner_cutting", "terrain", "stagger")
_AS_GIVEN = ("moves", "wall", "radius", "clearance", "layer", "wall_property", "cost_property")


@dataclass(frozen=True)
class Query:
    grid: Grid
    starts: list[Cell | XY]
    goals: list[Cell | XY]

    def find_path(self, **options: Any) -> Any:
        start, goal = (ends[0] if len(ends) == 1 else ends for ends in (self.starts, self.goals))
        return self.grid.find_path(start, goal, **options)

    def trace(self, result: Result, options: Mapping[str, Any]) -> Any:
        """The events of the search that gave `result`, which ran untraced to keep its time true."""
        if self.grid.is_prepared and SearchOptions(**_search_part(options)).algorithm == "auto":
            # A traced search never uses the index, so it would show other work than was done.
            return []
        again = {**options, "algorithm": result.algorithm, "trace": True, "time_limit": None}
        if result.reason == "time_limit":
            again["max_expansions"] = result.expanded
        return self.find_path(**again).trace

    def cells(self, ends: list[Cell | XY]) -> list[Cell]:
        frame = self.grid.frame
        return [frame.cell(e) if frame and isinstance(e, XY) else cast(Cell, e) for e in ends]


def read_query(arguments: Mapping[str, Any]) -> Query:
    """`arguments` are a command's own, named as in `vereda solve`."""
    file = arguments["map_file"]
    grid = read_grid(file, **_reading_options(arguments))
    for text in arguments.get("block") or []:
        if _is_name(file, text):
            grid.block(tiled_cells(file, text))
        else:
            place, radius = _disc("--block", text, "4,12 or 4,12,2")
            grid.block(_whole("--block", text, place), radius)
    for text in arguments.get("block_xy") or []:
        _require_frame(grid, "--block")
        place, radius = _disc("--block-xy", text, "-1.5,2 or -1.5,2,0.4")
        grid.cells_at(XY(*place), "obstacle")  # a typed point off the map is a slip
        grid.block(XY(*place), radius)
    starts = _ends(file, grid, "--from", arguments["start"], arguments["start_xy"], grid.start)
    goals = _ends(file, grid, "--to", arguments["goal"], arguments["goal_xy"], grid.goal)
    return Query(grid, starts, goals)


def _search_part(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: options[name] for name in SearchKeywords.__annotations__ if name in options}


def _reading_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in arguments.items() if value not in (None, [], ())}
    options = {name: given[name] for name in _AS_GIVEN if name in given}
    options |= {name: given[name].lower().replace("-", "_") for name in _WORDS if name in given}
    if "step_costs" in given:
        options["step_costs"] = _numbers(flag_for("step_costs"), given["step_costs"], "1,1,1.5")
    if "wall_tile" in given:
        options["wall_tiles"] = given["wall_tile"]
    if "layer_cost" in given:
        options["layer_costs"] = dict(map(_layer_cost, given["layer_cost"]))
    return options


def _layer_cost(text: str) -> tuple[str, float]:
    name, _, cost = text.rpartition("=")
    try:
        return name, float(cost)
    except ValueError:
        raise InputError(f"--layer-cost {text!r} must be like Mud=3.") from None


def _ends(
    file: str,
    grid: Grid,
    flag: str,
    cells: list[str] | None,
    points: list[str] | None,
    own: Cell | None,
) -> list[Cell | XY]:
    if points:
        _require_frame(grid, flag)
    ends: list[Cell | XY] = []
    for text in cells or []:
        ends += _named(file, grid, text) if _is_name(file, text) else [_cell(grid, flag, text)]
    ends += [XY(*_pair(f"{flag}-xy", text, "-1.5,2")) for text in points or []]
    if ends:
        return ends
    if own is None:
        end = "start" if flag == "--from" else "goal"
        in_metres = f", or {flag}-xy X,Y in metres" if grid.frame else ""
        rows, cols = grid.shape
        raise InputError(
            f"This map of {rows} x {cols} cells marks no {end}. Give {flag} ROW,COL{in_metres}."
        )
    return [own]


def _require_frame(grid: Grid, flag: str) -> None:
    if grid.frame is None:
        raise InputError(f"This map has no scale in metres for {flag}-xy. Use {flag} ROW,COL.")


def _is_name(file: str, text: str) -> bool:
    is_tiled = Source(Path(file)).suffix in (".tmx", ".tmj", ".json", ".xml")
    return is_tiled and any(map(str.isalpha, text))


def _named(file: str, grid: Grid, name: str) -> list[Cell]:
    """An area may take in walls, on which no path starts."""
    cells = tiled_cells(file, name)
    if not cells:
        raise InputError(f"{name!r} covers no cell of {file}. Give ROW,COL.")
    return [cell for cell in cells if grid.cost_at(cell) < math.inf] or cells


def _disc(flag: str, text: str, example: str) -> tuple[tuple[float, ...], float]:
    numbers = _numbers(flag, text, example)
    if len(numbers) not in (2, 3) or sum(numbers[2:]) < 0:
        raise InputError(f"{flag} {text!r} must be a point, then any radius from 0 up: {example}.")
    return numbers[:2], sum(numbers[2:])


def _cell(grid: Grid, flag: str, text: str) -> Cell:
    place = _pair(flag, text, "4,12")
    if grid.frame and re.search(r"[-.]", text):
        raise InputError(f"{flag} takes a cell as ROW,COL. For metres, use {flag}-xy {text}.")
    return _whole(flag, text, place)


def _whole(flag: str, text: str, place: tuple[float, ...]) -> Cell:
    row, col = place
    if not (row.is_integer() and col.is_integer()):
        raise InputError(f"{flag} {text!r} must be a row and a column in whole numbers.")
    return int(row), int(col)


def _pair(flag: str, text: str, example: str) -> tuple[float, ...]:
    numbers = _numbers(flag, text, example)
    if len(numbers) != 2:
        raise InputError(f"{flag} {text!r} must be two numbers, such as {example}.")
    return numbers


def _numbers(flag: str, text: str, example: str) -> tuple[float, ...]:
    bare = text.strip("()[] ")
    # With a semicolon between the numbers, a comma is a decimal mark.
    fields = bare.replace(",", ".").split(";") if ";" in bare else re.split(r"\s*,\s*|\s+", bare)
    try:
        numbers = tuple(map(float, fields))
    except ValueError:
        numbers = (math.nan,)
    if not all(map(math.isfinite, numbers)):
        raise InputError(f"{flag} {text!r} must be numbers, such as {example}.")
    return numbers
