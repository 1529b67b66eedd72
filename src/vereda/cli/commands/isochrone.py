"""`vereda isochrone`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from vereda.cli import road_report as report
from vereda.cli.console import print_json, say
from vereda.cli.groups import Without, option
from vereda.cli.maps import RoadFlags, open_map
from vereda.cli.options import Json, Plot, out_option
from vereda.cli.typed import parse_lat_lon
from vereda.core.checks import number
from vereda.core.errors import InputError


def command(
    file: Annotated[
        str, typer.Argument(help="An OpenStreetMap extract, saved roads, or the built-in town.")
    ],
    start: Annotated[str, typer.Option("--from", metavar="LAT,LON", help="The start.")],
    reading: Annotated[RoadFlags, Without("optimize")],
    minutes: list[float] | None = option(None, "The travel time. Repeat it for several areas."),
    metres: list[float] | None = option(
        None, "The distance by road, in place of a time.", "--metres", "--meters"
    ),
    out: Path | None = out_option("Write a .geojson file."),
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """Find everywhere that can be reached by road within a time or a distance."""
    from vereda.formats.geo.geojson_writer import feature_collection
    from vereda.storage.container import is_saved

    if bool(minutes) == bool(metres):
        raise InputError("Give either --minutes or --metres.", code="no_limit")
    limits = [60 * number("minutes", m) for m in minutes or ()]
    limits += [number("metres", m) for m in metres or ()]
    point = parse_lat_lon(start, "--from")
    report.check_suffix(out, report.GEOJSON)
    report.check_suffix(plot, report.PICTURES)
    wanted = "fastest" if minutes else "shortest"
    roads = open_map(file, reading if is_saved(file) else replace(reading, optimize=wanted))
    if roads.optimize != wanted:
        raise InputError(
            "{file} was saved for the {saved} routes. "
            "Give {other}, or prepare it with --optimize {wanted}.",
            code="other_objective",
            file=file,
            saved=roads.optimize,
            other="--metres" if minutes else "--minutes",
            wanted=wanted,
        )

    # The largest comes first, so that a map draws the smaller ones over it.
    areas = [roads.isochrone(point, limit) for limit in sorted(limits, reverse=True)]
    if out:
        report.write_shape(roads, areas, out)
    if plot:
        report.write_shape(roads, areas[0], plot)
    if as_json:
        print_json(feature_collection(areas))
        return
    say(f"From {report.describe_snap(areas[0].start)}", bold=True)
    in_words = report.format_duration if minutes else report.format_metres
    for area in reversed(areas):
        say(f"  Within {in_words(area.limit)}: {report.format_metres(area.length)} of road")
    if areas[0].attribution:
        say(f"  {areas[0].attribution}")
