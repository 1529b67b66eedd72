"""`vereda matrix`."""

import math
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vereda.cli.console import print_json, tell
from vereda.cli.grid_options import FewGridFlags
from vereda.cli.groups import option
from vereda.cli.maps import GraphFlags, Kind, RoadFlags, open_map
from vereda.cli.options import Json, out_option
from vereda.cli.table_options import PointsFlags, renamed
from vereda.core.errors import InputError
from vereda.formats.reading.files import WORKBOOKS, suffix_of

if TYPE_CHECKING:
    from vereda.formats.geo.places import Places

_UNITS = {"fastest": "seconds", "shortest": "metres"}
# Without a hierarchy each row is a search of the whole map, so many rows repay building one.
_ROWS_WORTH_PREPARING = 200


def command(
    file: Annotated[str, typer.Argument(help="Roads, a graph, a grid, or a saved file.")],
    points: Annotated[
        Path,
        typer.Argument(
            help="A table with name and: lat, lon (roads); node (graphs); row, col (grids)."
        ),
    ],
    on_roads: RoadFlags,
    on_graphs: GraphFlags,
    on_grids: FewGridFlags,
    on_points: PointsFlags,
    targets: Path | None = option(
        "FILE", "A second file, if the targets are other points.", "--to"
    ),
    out: Path | None = out_option("Write the CSV here, not to the screen."),
    as_json: Json = False,
    workers: int | None = option(None, "How many threads. By default, one for each core."),
    scheduler: str | None = option("ADDRESS", "Run on this Dask scheduler's cluster."),
    kind: Kind = None,
) -> None:
    """Find the cost from each point to each other, as CSV with a row for each start."""
    from vereda.batch.cluster import connect
    from vereda.maps.matrix import check_matrix_size

    if scheduler and workers is not None:
        raise InputError(
            "Give --workers for threads here, or --scheduler for a cluster, not both.", code="clash"
        )
    if out and suffix_of(out) in WORKBOOKS:
        raise InputError(
            "The costs are written as CSV. Give {out} a name that ends in .csv.",
            code="not_csv",
            out=out,
        )
    space = open_map(file, on_roads, on_graphs, on_grids, kind=kind)
    rows = columns = _read_places(space, points, on_points, "points_sheet")
    if targets or on_points.to_sheet:
        columns = _read_places(space, targets or points, on_points, "to_sheet")
    check_matrix_size(len(rows.places), len(columns.places))
    with connect(scheduler) if scheduler else nullcontext() as client:
        if len(rows.places) >= _ROWS_WORTH_PREPARING and space.KIND != "grid":
            space.prepare()
        costs = space.cost_matrix(rows.places, columns.places, workers=workers, client=client)

    unit = _UNITS[space.optimize] if space.KIND == "roads" else "cost"
    if out or not as_json:
        _write_csv([unit, *columns.names], rows, costs, out)
    if as_json:
        strict = [[c if c < math.inf else None for c in row] for row in costs.tolist()]
        print_json({"unit": unit, "sources": rows.names, "targets": columns.names, "costs": strict})
    if unreachable := int((costs == math.inf).sum()):
        tell(f"No path for {unreachable:,} of the {costs.size:,} pairs.")


def _read_places(space: Any, file: Path, options: PointsFlags, sheet_option: str) -> "Places":
    from vereda.formats.geo import places
    from vereda.formats.reading.sheet import Hints

    own = {"sheet": sheet_option, "header": "points_header", "decimal": "points_decimal"}
    try:
        hints = Hints(**{name: getattr(options, own[name]) for name in own})
        match space.KIND:
            case "roads":
                return places.read_points(file, space.snap, sheet=hints.sheet, header=hints.header)
            case "graph":
                return places.read_nodes(file, space.node_from_text, hints)
            case _:
                has_frame = space.frame is not None
                return places.read_cells(file, lambda c: space.find_path(c, c), has_frame, hints)
    except InputError as error:
        raise renamed(error, lambda o: replace(o, name=own.get(o.name, o.name))) from None


def _write_csv(header: list[str], rows: "Places", costs: Any, file: Path | None) -> None:
    from vereda.formats.csv_writer import Dialect, table_text
    from vereda.storage.atomic import write_atomically

    # A file goes back to the spreadsheet that the points came from, and a pipe to a program.
    separator, mark = rows.dialect if file else Dialect()
    with write_atomically(file) if file else nullcontext(sys.stdout.buffer) as stream:
        # Without a byte-order mark, Excel misreads accents.
        stream.write(table_text([header], separator).encode("utf-8-sig" if file else "utf-8"))
        for name, row in zip(rows.names, costs, strict=True):
            # Twelve digits hide the rounding that depends on the order of a sum.
            cells = (f"{cost:.12g}".replace(".", mark) for cost in row.tolist())
            stream.write(table_text([[name, *cells]], separator).encode())
