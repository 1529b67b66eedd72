"""What `solve` shows of a search on a grid."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vereda.cli.console import errors, output
from vereda.cli.grid_query import Query
from vereda.core.result import Result, Status
from vereda.render import terminal

MOST_WAYPOINTS = 12


def show_search(
    query: Query,
    found: Result,
    shown: Result,
    options: Mapping[str, Any],
    plot_file: Path | None,
    in_terminal: bool,
) -> None:
    """Draw the cells that the search for `found` explored, under the path of `shown`."""
    in_terminal = in_terminal and terminal.fits(query.grid, output.width)
    if not (in_terminal or plot_file):
        return
    trace = query.trace(found, options)
    starts, goals = query.cells(query.starts), query.cells(query.goals)
    if plot_file:
        from vereda.render.plot import plot

        plot(query.grid, shown, plot_file, trace=trace, start=starts, goal=goals)
        errors.print(f"Wrote {plot_file}")
    if in_terminal:
        output.print(terminal.draw(query.grid, shown, trace, starts, goals))
        output.print()


def path_details(query: Query, result: Any) -> dict[str, str]:
    waypoints = result.waypoints
    if not len(waypoints):
        return _why_no_path(query, result)
    details = {"Path": _abridged([f"{row},{col}" for row, col in waypoints.tolist()])}
    if frame := query.grid.frame:
        points = frame.points(waypoints)
        details["In metres"] = _abridged([f"{x:g},{y:g}" for x, y in points.round(4).tolist()])
        details["Length"] = f"{frame.length(waypoints):.2f} m"
    return details


def _why_no_path(query: Query, result: Result) -> dict[str, str]:
    goals = query.cells(query.goals)
    if result.status is not Status.UNREACHABLE or any(
        query.grid.cost_at(goal) < math.inf for goal in goals
    ):
        return {}
    cause = "within the radius of a wall" if query.grid.margin[goals[0]] else "a wall"
    return {"Goal": f"{cause}. --closest or --tolerance ends near it."}


def _abridged(points: list[str]) -> str:
    if len(points) <= MOST_WAYPOINTS:
        return " > ".join(points)
    ends = " > ".join([*points[:3], "...", *points[-2:]])
    return f"{ends} ({len(points):,} waypoints; --json lists them)"
