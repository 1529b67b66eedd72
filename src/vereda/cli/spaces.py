"""Opening roads, a graph or a grid, for the commands that take more than one of them."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from vereda.cli.console import errors
from vereda.cli.spelling import in_command_terms
from vereda.cli.summary import flag_for
from vereda.core.checks import one_of
from vereda.core.errors import InputError

_ROADS, _GRAPHS = "OpenStreetMap", "Graphs"

ProfileOption = Annotated[
    str | None,
    typer.Option(
        "--profile",
        metavar="NAME",
        help="car (the default), bike, foot, or a profile's TOML file.",
        rich_help_panel=_ROADS,
    ),
]
OptimizeOption = Annotated[
    str | None,
    typer.Option(
        "--optimize",
        metavar="NAME",
        help="fastest (the default; costs are seconds) or shortest (metres).",
        rich_help_panel=_ROADS,
    ),
]
SnapLimitOption = Annotated[
    float | None,
    typer.Option(
        "--snap-limit",
        metavar="METRES",
        help="How far a point may be from a road. The default is 2000.",
        rich_help_panel=_ROADS,
    ),
]
CoordinatesOption = Annotated[
    Path | None,
    typer.Option(
        "--coordinates",
        metavar="FILE",
        help="Where the nodes lie: a DIMACS .co file or a CSV.",
        rich_help_panel=_GRAPHS,
    ),
]
CoordinateSystemOption = Annotated[
    str | None,
    typer.Option(
        "--coordinate-system",
        metavar="NAME",
        help="planar or geographic, if a .co or GeoJSON file does not show which.",
        rich_help_panel=_GRAPHS,
    ),
]
CostOption = Annotated[
    str | None,
    typer.Option(
        "--cost",
        metavar="NAME",
        help="The column or attribute that holds each edge's cost; none for a cost of 1.",
        rich_help_panel=_GRAPHS,
    ),
]
UndirectedOption = Annotated[
    bool,
    typer.Option("--undirected", help="Open every edge both ways.", rich_help_panel=_GRAPHS),
]
LetterCaseOption = Annotated[
    str | None,
    typer.Option(
        "--letter-case",
        metavar="NAME",
        help="keep or ignore, for an edge list with names such as Luz and LUZ.",
        rich_help_panel=_GRAPHS,
    ),
]
KindOption = Annotated[
    str | None,
    typer.Option("--kind", metavar="NAME", help="graph or grid, if the file could be either."),
]

KINDS = ("roads", "graph", "grid")
_OPTIONS = {
    "roads": ("profile", "optimize", "snap_limit"),
    "graph": ("coordinates", "coordinate_system", "cost", "undirected", "letter_case"),
    "grid": ("moves", "corner_cutting", "stagger", "wall", "values", "layer", "radius"),
    "saved": ("snap_limit",),
}
_TITLES = {
    "roads": "a road map",
    "graph": "a graph",
    "grid": "a grid",
    "saved": "which keeps the settings that it was saved with",
}
_ALSO_FOR_GRIDS = (".csv", ".tsv", ".txt", ".json")


def open_space(
    file: str, kinds: Collection[str] = KINDS, kind: str | None = None, **options: Any
) -> Any:
    """The map in `file`, which must be one of `kinds`. Options that were not given are None."""
    given = {
        name: value for name, value in options.items() if value is not None and value is not False
    }
    readers = [one_of("--kind", kind.lower(), kinds)] if kind else _readers(file, kinds)
    # The name of a table does not say what it holds, so each reader has a try.
    spaces, faults = [], {}
    for reader in readers:
        try:
            spaces.append(_read(reader, file, given))
        except InputError as error:
            faults[reader] = str(error)
    if len(set(faults.values())) > 1:
        raise InputError("\n".join(f"As a {reader}: {fault}" for reader, fault in faults.items()))
    if not spaces:
        raise InputError(faults[readers[0]])
    if len(spaces) > 1:
        raise InputError(f"{file} reads as a graph and as a grid. Add --kind graph or --kind grid.")
    space = spaces[0]
    if kind_of(space) not in kinds:
        advice = "solve" if kind_of(space) == "grid" else "route"
        raise InputError(f"{file} holds a {kind_of(space)}. Use `vereda {advice}` on it.")
    if "snap_limit" in given:
        if kind_of(space) != "roads":
            raise InputError(f"--snap-limit is for roads, and {file} holds a {kind_of(space)}.")
        space.snap_limit = given["snap_limit"]
    return space


def kind_of(space: object) -> str:
    return type(space).__name__.lower()


def refuse_overwrite(target: Path | None, *sources: str | Path | None) -> None:
    """A link or another spelling of an input is that input too."""
    for source in sources:
        if (
            target
            and source
            and target.exists()
            and Path(source).exists()
            and target.samefile(source)
        ):
            raise InputError(f"{target} is an input of this command. Write to another file.")


def _readers(file: str, kinds: Collection[str]) -> list[str]:
    from vereda.formats.graphs import is_graph_file
    from vereda.formats.osm import is_osm
    from vereda.formats.saved import is_saved

    if is_saved(file):
        return ["saved"]
    if is_osm(file):
        return ["roads"]
    if is_graph_file(file) and "graph" in kinds:
        may_be_grid = file.lower().removesuffix(".gz").endswith(_ALSO_FOR_GRIDS)
        return ["graph", "grid"] if may_be_grid and "grid" in kinds else ["graph"]
    return ["grid"] if "grid" in kinds else ["roads"]


def _read(reader: str, file: str, given: dict[str, Any]) -> Any:
    import vereda

    for option in given:
        if option not in _OPTIONS[reader]:
            raise InputError(f"{flag_for(option)} does not apply to {file}, {_TITLES[reader]}.")
    match reader:
        case "saved":
            return vereda.open_saved(file)
        case "graph":
            return _read_graph(file, given)
        case "grid":
            return vereda.read_grid(file, **given)
        case _:
            optimize = given.get("optimize", "fastest").lower()
            roads = vereda.read_roads(file, given.get("profile", "car"), optimize)
            _tell_losses(roads.counts.missing_nodes, roads.counts.dropped_restrictions)
            return roads


def _read_graph(file: str, given: dict[str, Any]) -> Any:
    import vereda

    cost = given.get("cost", "auto")
    try:
        return vereda.read_graph(
            file,
            given.get("coordinates"),
            weight=None if cost.lower() == "none" else cost,
            directed=False if "undirected" in given else None,
            coordinate_system=given.get("coordinate_system"),
            letter_case=given.get("letter_case"),
        )
    except InputError as error:
        # On the command line, --weight is the heuristic's.
        raise InputError(in_command_terms(str(error), {"weight": "--cost"}, [file])) from error


def _tell_losses(nodes: int, restrictions: int) -> None:
    if nodes or restrictions:
        errors.print(
            f"Left out of this extract: missing road nodes, {nodes:,}; "
            f"incomplete turn restrictions, {restrictions:,}."
        )
