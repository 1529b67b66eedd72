"""`vereda compare`: several algorithms on one query."""

import math
import re
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich import box
from rich.table import Table

from vereda.cli import grid_options as on_grid
from vereda.cli import options, summary
from vereda.cli.console import NO_PATH, output, print_json
from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import one_of
from vereda.core.errors import InputError
from vereda.core.progress import report
from vereda.core.result import Result, Status

if TYPE_CHECKING:
    from vereda.cli.grid_query import Query

DEFAULT_MAX_NODES = 10_000
# A search this short is run again, so that its time holds no loading or table building.
_REPEAT_BELOW_SECONDS = 1.0
_QUIET_CELLS = 1000

AlgorithmsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--algorithm",
        "-a",
        metavar="NAMES",
        help=f"Some of: auto, {', '.join(CATALOGUE)}. By default all but auto.",
        rich_help_panel="Search",
    ),
]


def command(
    map_file: on_grid.MapArgument,
    start: on_grid.FromOption = None,
    goal: on_grid.ToOption = None,
    start_xy: on_grid.FromXyOption = None,
    goal_xy: on_grid.ToXyOption = None,
    algorithms: AlgorithmsOption = None,
    heuristic: options.HeuristicOption = None,
    weight: options.WeightOption = None,
    max_expansions: options.MaxExpansionsOption = None,
    time_limit: options.TimeLimitOption = None,
    max_nodes: options.MaxNodesOption = DEFAULT_MAX_NODES,
    moves: on_grid.MovesOption = None,
    corner_cutting: on_grid.CornerCuttingOption = None,
    step_costs: on_grid.StepCostsOption = None,
    terrain: on_grid.TerrainOption = None,
    stagger: on_grid.StaggerOption = None,
    radius: on_grid.RadiusOption = 0.0,
    clearance: on_grid.ClearanceOption = 0.0,
    format: on_grid.FormatOption = None,
    wall: on_grid.WallOption = None,
    values: on_grid.ValuesOption = None,
    unknown: on_grid.UnknownOption = None,
    layer: on_grid.LayerOption = None,
    wall_property: on_grid.WallPropertyOption = None,
    wall_tile: on_grid.WallTileOption = None,
    cost_property: on_grid.CostPropertyOption = None,
    layer_cost: on_grid.LayerCostOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Run several algorithms side by side on a grid: cost, expansions and time."""
    arguments = dict(locals())
    from vereda.cli.grid_query import read_query

    names = _names(algorithms)
    query = read_query(arguments)
    # Bad ends or options are the user's to mend, unlike an algorithm that does not apply.
    query.find_path(
        algorithm="astar",
        heuristic=_keywords("astar", arguments)["heuristic"],
        weight=weight,
        max_expansions=0,
    )
    results: dict[str, Result] = {}
    skipped: dict[str, str] = {}
    for index, name in enumerate(names):
        try:
            results[name] = _run(query, _keywords(name, arguments))
        except InputError as refusal:
            skipped[name] = str(refusal)
        if math.prod(query.grid.shape) > _QUIET_CELLS:
            report("Comparing", index + 1, len(names))
    if not results:
        raise InputError(skipped[names[0]])
    if as_json:
        print_json({"results": [each.to_dict() for each in results.values()], "skipped": skipped})
    else:
        _print_table(map_file, results, skipped)
    if not any(results.values()):
        raise typer.Exit(NO_PATH)


def _names(given: list[str] | None) -> list[str]:
    names = re.findall(r"[^,\s]+", ",".join(given or []).lower()) or list(CATALOGUE)
    return [one_of("algorithm", name, ["auto", *CATALOGUE]) for name in dict.fromkeys(names)]


def _keywords(name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """The options that this algorithm takes."""
    taken = CATALOGUE[name].options if name in CATALOGUE else ()
    wanted = [option for option in ("heuristic", "weight", "max_nodes") if option in taken]
    given = {option: arguments[option] for option in (*wanted, "max_expansions", "time_limit")}
    return dict(options.search_keywords(name, **given))


def _run(query: "Query", keywords: dict[str, Any]) -> Result:
    # The first, tiny search compiles or loads the algorithm's kernels.
    query.find_path(**{**keywords, "max_expansions": 1})
    result: Result = query.find_path(**keywords)
    return query.find_path(**keywords) if result.seconds < _REPEAT_BELOW_SECONDS else result


def _print_table(map_file: str, results: dict[str, Result], skipped: dict[str, str]) -> None:
    from vereda.formats.builtin import BUILTIN_MAPS
    from vereda.formats.grids import is_builtin

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("Algorithm")
    for heading in ("Cost", "Expanded", "Time"):
        table.add_column(heading, justify="right")
    table.add_column("Guarantee")
    for name, result in results.items():
        title = summary.algorithm_title(result.algorithm)
        table.add_row(
            f"auto: {title}" if name == "auto" else title,
            summary.format_cost(result.cost) if result else "-",
            f"{result.expanded:,}",
            summary.format_seconds(result.seconds),
            _verdict(result),
        )
    output.print(table)
    # A refusal gives its reason first, and then advice that is meant for a single search.
    notes = [f"Skipped {name}: {why.split('. ')[0].rstrip('.')}." for name, why in skipped.items()]
    if is_builtin(map_file):
        notes.append(BUILTIN_MAPS[map_file].notice)
    if notes:
        output.print("\n" + "\n".join(notes))


def _verdict(result: Result) -> str:
    if result.status is Status.STOPPED:
        return f"stopped by {summary.flag_for(result.reason or 'budget')}"
    if not result:
        return "no path"
    is_any_angle = result.algorithm == "theta"
    return "any angle, no guarantee" if is_any_angle else summary.describe_guarantee(result)
