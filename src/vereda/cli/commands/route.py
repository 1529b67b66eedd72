"""`vereda route`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vereda.cli import options, spaces, travel
from vereda.cli.console import print_json
from vereda.cli.summary import exit_unless_path, print_summary
from vereda.core.errors import InputError

if TYPE_CHECKING:
    from vereda.roads.route import Route

_MOST_NAMES_SHOWN = 24


def command(
    file: Annotated[
        str,
        typer.Argument(
            help="An OpenStreetMap extract, a graph, a saved file, or the built-in town."
        ),
    ],
    start: Annotated[
        str | None,
        typer.Option("--from", metavar="LAT,LON", help="The start; on a graph, a node's name."),
    ] = None,
    goal: Annotated[
        str | None,
        typer.Option("--to", metavar="LAT,LON", help="The goal; on a graph, a node's name."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help="Write the route as .geojson or .gpx."),
    ] = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
    profile: spaces.ProfileOption = None,
    optimize: spaces.OptimizeOption = None,
    snap_limit: spaces.SnapLimitOption = None,
    coordinates: spaces.CoordinatesOption = None,
    coordinate_system: spaces.CoordinateSystemOption = None,
    cost: spaces.CostOption = None,
    undirected: spaces.UndirectedOption = False,
    letter_case: spaces.LetterCaseOption = None,
    algorithm: options.AlgorithmOption = "auto",
    heuristic: options.HeuristicOption = None,
    weight: options.WeightOption = None,
    queue: options.QueueOption = "binary",
    max_cost: options.MaxCostOption = None,
    max_expansions: options.MaxExpansionsOption = None,
    time_limit: options.TimeLimitOption = None,
    max_nodes: options.MaxNodesOption = None,
) -> None:
    """Find a route on roads, or a path between two nodes of a graph. Try: vereda route town"""
    from vereda.formats.places import parse_lat_lon
    from vereda.roads.town import HARBOUR, HILLTOP, TOWN

    if file == TOWN:
        start, goal = (
            start or f"{HARBOUR.lat},{HARBOUR.lon}",
            goal or f"{HILLTOP.lat},{HILLTOP.lon}",
        )
    if start is None or goal is None:
        raise InputError("Give both --from and --to: LAT,LON on roads, or node names on a graph.")
    travel.check_suffix(out, (*travel.GEOJSON, *travel.GPX, *travel.PICTURES))
    travel.check_suffix(plot, travel.PICTURES)
    targets = [target for target in (out, plot) if target]
    for target in targets:
        spaces.refuse_overwrite(target, file, profile)
    keywords = options.search_keywords(
        algorithm,
        heuristic=heuristic,
        weight=weight,
        queue=queue,
        max_cost=max_cost,
        max_expansions=max_expansions,
        time_limit=time_limit,
        max_nodes=max_nodes,
    )
    space = spaces.open_space(
        file,
        ("roads", "graph"),
        profile=profile,
        optimize=optimize,
        snap_limit=snap_limit,
        coordinates=coordinates,
        coordinate_system=coordinate_system,
        cost=cost,
        undirected=undirected,
        letter_case=letter_case,
    )
    if spaces.kind_of(space) == "roads":
        ends = parse_lat_lon(start, "--from"), parse_lat_lon(goal, "--to")
        result = space.find_path(*ends, **keywords)
        details = _describe_route(result)
        for target in targets if result else ():
            travel.write_shape(space, result, target)
    elif targets:
        raise InputError(f"--out and --plot are for roads, and {file} is a graph. Use --json.")
    else:
        result = space.find_path(
            space.node_from_text(start), space.node_from_text(goal), **keywords
        )
        details = {"Path": _abridged([str(node) for node in result.path])} if result else {}
    if as_json:
        print_json(result.to_dict())
    else:
        print_summary(result, details)
    exit_unless_path(result)


def _describe_route(route: "Route") -> dict[str, str]:
    details = {"From": travel.describe_snap(route.start), "To": travel.describe_snap(route.goal)}
    if route:
        details["Distance"] = travel.format_metres(route.distance)
        details["Duration"] = travel.format_duration(route.duration)
        details["Along"] = _abridged(route.streets)
    details["Map"] = route.attribution
    return {label: text for label, text in details.items() if text}


def _abridged(names: list[str]) -> str:
    if len(names) > _MOST_NAMES_SHOWN:
        half = _MOST_NAMES_SHOWN // 2 - 1
        names = [*names[:half], f"({len(names) - 2 * half:,} more)", *names[-half:]]
    return " > ".join(names)
