"""`vereda compare`: several algorithms on one query."""

import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vereda.cli import grid_options as on_grid
from vereda.cli import options
from vereda.cli.comparison import Comparison, Entrant
from vereda.cli.console import NO_PATH, print_json
from vereda.core.catalogue import CATALOGUE
from vereda.core.checks import one_of
from vereda.core.errors import InputError
from vereda.core.progress import report
from vereda.core.result import Guarantee, Result

if TYPE_CHECKING:
    from vereda.algorithms.heuristic_report import HeuristicReport
    from vereda.cli.grid_query import Query

DEFAULT_MAX_NODES = 10_000
# A search this short is run again, so that its time holds no loading or table building.
_REPEAT_BELOW_SECONDS = 1.0
_QUIET_CELLS = 1000
_MAX_CHECKED_CELLS = 2048**2  # checking a heuristic visits every cell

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
HeuristicsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--heuristic",
        metavar="NAMES",
        help="One or more to try, and to check. The default never overestimates.",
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
    heuristics: HeuristicsOption = None,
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

    names, estimates = _names(algorithms), _listed(heuristics)
    query = read_query(arguments)
    # Bad ends or options are the user's to mend, unlike an algorithm that does not apply.
    for name, estimate in _entrants("astar", estimates):
        query.find_path(algorithm=name, heuristic=estimate, weight=weight, max_expansions=0)
    entrants = [each for name in names for each in _entrants(name, estimates)]
    comparison = Comparison()
    for index, entrant in enumerate(entrants):
        try:
            comparison.results[entrant] = _run(query, _keywords(entrant, arguments))
        except InputError as refusal:
            comparison.skipped[entrant] = str(refusal)
        if math.prod(query.grid.shape) > _QUIET_CELLS:
            report("Comparing", index + 1, len(entrants))
    if not comparison.results:
        raise InputError(comparison.skipped[entrants[0]])
    if any(comparison.results.values()):
        comparison.optimum = _optimum(query, comparison.results.values(), arguments)
        comparison.checks = _checks(query, estimates)
    if as_json:
        print_json(comparison.to_dict())
    else:
        comparison.show(map_file)
    if not any(comparison.results.values()):
        raise typer.Exit(NO_PATH)


def _listed(given: list[str] | None) -> list[str]:
    return list(dict.fromkeys(re.findall(r"[^,\s]+", ",".join(given or []).lower())))


def _names(given: list[str] | None) -> list[str]:
    # Spaces may separate names, but some titles hold spaces too.
    parts = [options.algorithm_named(part.strip()) for part in ",".join(given or []).split(",")]
    names = dict.fromkeys(map(options.algorithm_named, _listed(parts) or CATALOGUE))
    return [one_of("algorithm", name, ["auto", *CATALOGUE]) for name in names]


def _options_of(name: str) -> tuple[str, ...]:
    return CATALOGUE[name].options if name in CATALOGUE else ()


def _entrants(name: str, heuristics: list[str]) -> list[Entrant]:
    if heuristics and "heuristic" in _options_of(name):
        return [Entrant(name, heuristic) for heuristic in heuristics]
    return [Entrant(name, None)]


def _keywords(entrant: Entrant, arguments: dict[str, Any]) -> dict[str, Any]:
    """The options that this algorithm takes."""
    name, heuristic = entrant
    wanted = [option for option in ("weight", "max_nodes") if option in _options_of(name)]
    given = {option: arguments[option] for option in (*wanted, "max_expansions", "time_limit")}
    return dict(options.search_keywords(name, heuristic=heuristic, **given))


def _run(query: "Query", keywords: dict[str, Any]) -> Result:
    # The first, tiny search compiles or loads the algorithm's kernels.
    query.find_path(**{**keywords, "max_expansions": 1})
    result: Result = query.find_path(**keywords)
    return query.find_path(**keywords) if result.seconds < _REPEAT_BELOW_SECONDS else result


def _optimum(query: "Query", results: Iterable[Result], arguments: dict[str, Any]) -> float | None:
    """The cost of a cheapest path, unless the budget is too small to find it."""
    proven = [result for result in results if result and result.guarantee is Guarantee.OPTIMAL]
    best = proven[0] if proven else query.find_path(**_keywords(Entrant("auto", None), arguments))
    return best.cost if best else None


def _checks(query: "Query", heuristics: list[str]) -> dict[str, "HeuristicReport"]:
    if len(query.goals) > 1 or math.prod(query.grid.shape) > _MAX_CHECKED_CELLS:
        return {}
    return {name: query.grid.check_heuristic(query.goals[0], name) for name in heuristics}
