"""What `solve` shows of a search on a grid."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vereda.cli.console import errors, output
from vereda.cli.grid_query import Query
from vereda.core.result import Result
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

        start = starts[0] if len(starts) == 1 else None
        goal = goals[0] if len(goals) == 1 else None
        plot(query.grid, shown, plot_file, trace=trace, start=start, goal=goal)
        errors.print(f"Wrote {plot_file}")
    if in_terminal:
        output.print(terminal.draw(query.grid, shown, trace, starts, goals))
        output.print()


def path_details(query: Query, result: Any) -> dict[str, str]:
    waypoints = result.waypoints
    if not len(waypoints):
        return {}
    details = {"Path": _abridged([f"{row},{col}" for row, col in waypoints.tolist()])}
    if frame := query.grid.frame:
        points = frame.points(waypoints)
        details["In metres"] = _abridged([f"{x:g},{y:g}" for x, y in points.round(4).tolist()])
        details["Length"] = f"{np.hypot(*np.diff(points, axis=0).T).sum():.2f} m"
    return details


def _abridged(points: list[str]) -> str:
    if len(points) <= MOST_WAYPOINTS:
        return " > ".join(points)
    ends = " > ".join([*points[:3], "...", *points[-2:]])
    return f"{ends} ({len(points):,} waypoints; --json lists them)"
