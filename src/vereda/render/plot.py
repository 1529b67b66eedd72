"""Pictures of maps and searches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import one_of, whole_number
from vereda.core.errors import InputError
from vereda.core.result import Result, Status
from vereda.core.trace import Event
from vereda.grid.grid import Grid
from vereda.grid.map.rules import Cell
from vereda.render import raster
from vereda.render.figure import Figure
from vereda.render.layout import Layout
from vereda.render.picture import FORMATS, Picture, format_of
from vereda.render.shading import Shading, records
from vereda.render.svg import svg
from vereda.storage.atomic import FilePath

MAX_SIZE = 2048
_STILL_SIZE, _ANIMATION_SIZE = 1024, 640
_TITLES = {name: entry.title for name, entry in CATALOGUE.items()} | {"dstar_lite": "D* Lite"}


def plot(
    space: Any,
    result: Result | None = None,
    file: FilePath | None = None,
    *,
    format: str | None = None,
    trace: Sequence[Event] | None = None,
    field: ArrayLike | None = None,
    start: Any = None,
    goal: Any = None,
    title: str | None = None,
    size: int | None = None,
) -> Picture:
    """Draw a grid with a result's path, or roads with a route. A notebook shows what it returns.

    A result found with `trace=True` also shows the cells explored, and can be animated.

    Args:
        file: where to save it. Its ending gives the format.
        format: `png` (the default), `svg`, or `gif` for an animation.
        trace: the events to show, if not the result's own.
        field: a value for each cell to colour it by, such as a distance field.
        start, goal: what to mark, if not the ends of the path: a cell, an `XY` or a list.
        title: by default the algorithm, cost and expansions.
        size: about how many pixels the map's longer side takes.
    """
    if not isinstance(space, Grid):
        return _plot_roads(space, result, file)
    if result is not None and not isinstance(result, Result):
        raise InputError(
            "{result:option} must be what find_path returned. For a file, use {file:option}.",
            code="not_a_result",
            result=result,
        )
    format = _format(file, format)
    if trace is None and result is not None:
        trace = result.trace
    if format == "gif" and trace is None:
        raise InputError(
            "An animation replays a search. Find the path with {trace:option}.",
            code="needs_trace",
            trace=True,
        )
    events = records([] if trace is None else trace, space.shape)
    shading = Shading(space, None if field is None else _field(field, space))
    shading.replay(events)

    path = _path(space, result)
    usual_start, usual_goal = ends_to_mark(space, result, events)
    figure = Figure(
        Layout(space.shape, space.rules, _size(size, format)),
        _title(result) if title is None else title,
        shading.keys,
        path,
        (_marks(space, start, usual_start, "start"), _marks(space, goal, usual_goal, "goal")),
        space.barred_steps,
        list(space.portals),
    )
    if format == "gif":
        picture = Picture(raster.gif(figure, shading, events), format)
    else:
        picture = Picture((svg if format == "svg" else raster.png)(figure, shading), format)
    if file is not None:
        picture.save(file)
    return picture


def ends_to_mark(
    grid: Grid, result: Result | None, events: NDArray[Any]
) -> tuple[Cell | None, Cell | None]:
    """The start and goal as far as a result shows them. Without one, the grid's own."""
    if result is None:
        return grid.start, grid.goal
    if len(result.path):
        start, end = (tuple(cell) for cell in result.path[[0, -1]].tolist())
        return start, end if result.status is Status.FOUND else None
    return ((int(events["row"][0]), int(events["col"][0])) if len(events) else None), None


def _marks(grid: Grid, points: Any, usual: Cell | None, role: str) -> list[Cell]:
    if points is None:
        return [] if usual is None else [usual]
    return grid.cells_at(points, role)


def _plot_roads(space: Any, route: Any, file: FilePath | None) -> Picture:
    from vereda.render.streets import plot_route
    from vereda.roads.roads import Roads

    if not isinstance(space, Roads):
        raise InputError(
            "plot draws a Grid or Roads, not {kind}.",
            code="not_drawable",
            kind=type(space).__name__,
        )
    return plot_route(space, route, file)


def _format(file: FilePath | None, format: str | None) -> str:
    choices = FORMATS if format is None else [one_of("format", format, FORMATS)]
    return choices[0] if file is None else format_of(file, choices)


def _size(size: int | None, format: str) -> int:
    if size is None:
        return _ANIMATION_SIZE if format == "gif" else _STILL_SIZE
    if whole_number("size", size, 16) > MAX_SIZE:
        raise InputError(
            "{size:option} is over the limit of {limit} pixels.",
            code="picture_too_large",
            size=size,
            limit=MAX_SIZE,
        )
    return size


def _field(field: ArrayLike, grid: Grid) -> NDArray[np.float64]:
    values = np.asarray(field)
    if values.shape != grid.shape or values.dtype.kind not in "biuf":
        raise InputError(
            "{field:option} must be an array of numbers with the grid's shape {shape}.",
            code="field_shape",
            shape=grid.shape,
        )
    return values.astype(np.float64)


def _path(grid: Grid, result: Any) -> NDArray[Any]:
    if result is None:
        return np.empty((0, 2), int)
    if not hasattr(result, "waypoints") or (np.asarray(result.waypoints) >= grid.shape).any():
        raise InputError(
            "This result is not of this grid. Plot it on the map that was searched.",
            code="other_grid",
        )
    return np.asarray(result.waypoints if grid.rules.stagger is None else result.path)


def _title(result: Result | None) -> str:
    if result is None:
        return ""
    name = _TITLES.get(result.algorithm, result.algorithm)
    outcome = {
        Status.FOUND: f"cost {result.cost:,.6g}",
        Status.PARTIAL: f"cost {result.cost:,.6g} to the closest point",
        Status.UNREACHABLE: "no path",
        Status.STOPPED: "stopped",
    }[result.status]
    return f"{name}: {outcome} ({result.expanded:,} expanded)"
